-- Models that are loaded at run time follow their files.
--
-- Such a model is treated like an instance of a kind whose function builds the model. When the file has changed, a
-- reload builds it again in place, and the merge keeps what has been done to its parts since.
local actions = require "pickwire.runtime.actions"
local assets = require "pickwire.runtime.assets"
local build = require "pickwire.runtime.kinds.build"
local cache = require "pickwire.runtime.models.cache"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local findings = require "pickwire.runtime.findings"
local models = require "pickwire.runtime.models.build"
local path = require "pickwire.runtime.path"
local records = require "pickwire.runtime.kinds.records"
local scope = require "pickwire.runtime.scope"
local tables = require "pickwire.common.tables"
local warnings = require "pickwire.runtime.models.warnings"

---@class pw.FollowedModel
---@field request pw.ModelRequest
---@field stamps table<string, string?> Of the file and its side files, as they were read.
---@field shaders table<string, pw.Shader?>
---@field place? string The "file:line" of the load.
---@field load {follows: boolean} Shared by all the loads of that file so far.
---@field update fun(record: pw.Instance)

local follow = {}

local loads = setmetatable({}, { __mode = "v" }) ---@type table<string, {follows: boolean}?> By path.

---@param model pw.FollowedModel
---@param file pw.ModelFile
---@param meshes table<integer, pw.Mesh>
---@param props table
---@param old? pw.Instance
---@return pw.Object model
---@return string[] warnings
local function assemble(model, file, meshes, props, old)
  local record, left_out = records.new(nil, nil, build.keep_given(props), 0), {}
  record.model = model
  build.assemble(function()
    record.object, left_out = models.add(file, meshes, props, model.shaders)
    records.put(record)
  end, record, old)
  return record.object, left_out
end

---Has a change to the model's file, or to a side file, reload the script.
---@param model pw.ModelFile|pw.FollowedModel
function follow.watch(model)
  for file in pairs(model.stamps) do
    assets.watch(file)
  end
end

---@param model pw.FollowedModel
---@return boolean
local function has_changed(model)
  for file, stamp in pairs(model.stamps) do
    if core.stamp(file) ~= stamp then return true end
  end
  return false
end

---@param request pw.ModelRequest
---@return pw.ModelFile
---@return table<integer, pw.Mesh>? meshes They belong to no run of the script.
local function read(request)
  local owner = scope.new(true)
  local _ <close> = setmetatable({}, { __close = function() owner:close() end })
  return owner:run(cache.read, request)
end

---@param record pw.Instance
local function update(record)
  local model = record.model --[[@as pw.FollowedModel]]
  if not model.load.follows then return end
  follow.watch(model)
  if not has_changed(model) then return end
  local name = path.name(model.request.path)
  if core.has_mesh_edits(record.object) then
    return findings.left(model.place, ("%s has changed, but a model from it has edits to its mesh"):format(name))
  end
  local request = cache.request(model.request.path, model.request.plain)
  local file, meshes = read(request)
  if file.problem then return findings.left(model.place, file.problem) end
  local now = tables.copy(model)
  now.request, now.stamps = request, file.stamps
  local ok, problem, left_out = errors.try(assemble, now, file, meshes or {}, record.given, record)
  if not ok then return findings.left(model.place, problem.message) end
  cache.keep(file, record.object)
  warnings.report(left_out)
  follow.watch(file) -- It may have other side files.
  findings.updated(1, "model read again", "models read again")
end

---Adds a model that follows its file.
---@param request pw.ModelRequest
---@param file pw.ModelFile
---@param meshes table<integer, pw.Mesh>
---@param props table
---@param shaders table<string, pw.Shader?>
---@return pw.Object model
---@return string[] warnings
function follow.add(request, file, meshes, props, shaders)
  local load = loads[request.path] or { follows = true }
  loads[request.path] = load
  local model = { request = request, stamps = file.stamps, shaders = shaders, load = load, update = update }
  local object, left_out = assemble(model, file, meshes, props)
  records.commit()
  model.place = object.source
  actions.afterwards(function() -- By then a document has said that the file is its own.
    if load.follows then follow.watch(file) end
  end)
  return object, left_out
end

---The models that have been loaded from a file so far stay as they are when it changes.
---@param file string
function follow.stop(file)
  file = core.resolve(file)
  if loads[file] then loads[file].follows = false end
  loads[file] = nil
end

return follow
