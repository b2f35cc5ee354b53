-- `pw.load` and `pw.load_async`
local arguments = require "pickwire.common.arguments"
local build = require "pickwire.runtime.models.build"
local cache = require "pickwire.runtime.models.cache"
local core = require "pickwire.core"
local dispatch = require "pickwire.runtime.input.dispatch"
local errors = require "pickwire.runtime.errors"
local follow = require "pickwire.runtime.models.follow"
local kinds = require "pickwire.runtime.kinds.build"
local loop = require "pickwire.runtime.loop"
local overwritten = require "pickwire.runtime.models.overwritten"
local scope = require "pickwire.runtime.scope"
local timers = require "pickwire.runtime.time.timers"
local warnings = require "pickwire.runtime.models.warnings"

local load = {}

local POLL_SECONDS = 1 / 60

---@class pw.LoadOptions
---@field shaders? table<string, pw.Shader> The shaders that a saved scene may use, by their files' names.
---@field on_warning? fun(message: string) In place of printing it.

---@class pw.Loading
---@field progress number From 0 to 1.
---@field done boolean
---@field cancel fun()

---@param what string
---@param file any
---@param props any
---@param options any
---@return pw.ModelRequest
---@return table props
---@return pw.LoadOptions
local function check(what, file, props, options)
  local absolute = core.resolve(file)
  if props ~= nil then arguments.check(props, "table", what .. ": the properties") end
  props = props or {}
  if props.mesh ~= nil then errors.raise("%s: the mesh comes from the file, and cannot be given", what) end
  options = arguments.options(options, { shaders = "table", on_warning = "function" }, what)
  return cache.request(absolute, props.color ~= nil), props, options
end

---@param request pw.ModelRequest
---@param file pw.ModelFile
---@param meshes table<integer, pw.Mesh>?
---@param props table
---@param options pw.LoadOptions
---@param follows? boolean
---@return pw.Object
local function add(request, file, meshes, props, options, follows)
  if file.problem then errors.raise("%s", file.problem) end
  local model, left_out
  if follows then
    model, left_out = follow.add(request, file, meshes or {}, props, options.shaders or {})
  else
    model, left_out = build.all_or_none(file, meshes or {}, props, options.shaders or {})
  end
  cache.keep(file, model)
  if file.saved then dispatch.emit("scene:loaded", { model = model }) end
  warnings.report(left_out, options.on_warning)
  return model
end

---@param path string
---@param given_props? table
---@param given_options? pw.LoadOptions
---@return pw.Object
function load.now(path, given_props, given_options)
  local request, props, options = check("pw.load", path, given_props, given_options)
  core.depend(request.path)
  local file, meshes = overwritten.find(request)
  if not file then
    file, meshes = cache.read(request)
  end
  for _, side_file in ipairs(file.side_files) do
    core.depend(side_file)
  end
  -- What the script or a kind's function loads is loaded again by that. So are the instances in a saved scene.
  local is_declared = scope.loading() or kinds.is_running()
  if kinds.is_running() then follow.watch(file) end
  return add(request, file, meshes, props, options, not is_declared and not build.has_instances(file))
end

---@param path string
---@param given_props? table
---@param on_done fun(model: pw.Object?, problem: string?, files: string[])
---@param given_options? pw.LoadOptions
---@return pw.Loading
function load.in_background(path, given_props, on_done, given_options)
  local request, props, options = check("pw.load_async", path, given_props, given_options)
  arguments.check(on_done, "function", "pw.load_async: the callback")
  local reading, owner = core.read_model(request.path, request.plain, true), scope.new()
  local loading = { progress = 0, done = false, cancel = function() owner:close() end }
  local release = loop.hold()
  local is_taken = false
  owner:defer(function()
    if not is_taken then reading:close() end
    release()
    loading.done = true
  end)
  local function poll()
    local progress, done = reading:progress()
    loading.progress = done and 1 or math.max(loading.progress, progress)
    if not done then return end
    local file, meshes = cache.take(request, reading)
    is_taken = true
    owner:close()
    local files = { request.path, table.unpack(file.side_files) }
    if file.problem then return on_done(nil, file.problem, files) end
    local ok, result = pcall(add, request, file, meshes, props, options)
    if not ok then return on_done(nil, tostring(result), files) end
    on_done(result, nil, files)
  end
  owner:run(timers.every, POLL_SECONDS, poll)
  return loading
end

return load
