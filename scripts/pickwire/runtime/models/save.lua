-- `pw.save`
local arguments = require "pickwire.runtime.arguments"
local cache = require "pickwire.runtime.models.cache"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local json = require "pickwire.runtime.json"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local warnings = require "pickwire.runtime.models.warnings"

local save = {}

local NONE = {}

---An object and all below it, in the order of `pw.all`, which after a reload is not that of their ids. An overlay is
---not in that list, and stays in the order of the walk.
---@param root pw.Object
---@return pw.Object[]
local function family_of(root)
  local family, is_member, ordered = { root }, {}, {}
  for _, object in ipairs(family) do
    local children = object.children
    table.move(children, 1, #children, #family + 1, family)
    is_member[object] = true
  end
  for _, object in ipairs(family[2] and pw.all() or {}) do
    if is_member[object] then ordered[#ordered + 1] = object end
  end
  return ordered[1] and ordered or family
end

---Parents first, and otherwise in the order they were made, which settles what is drawn on top.
---@param root? pw.Object
---@return pw.Object[] objects
---@return table<pw.Object, integer?> places
local function list_objects(root)
  local objects, places, waiting = {}, {}, {}
  local function list(object)
    if object == root or not object.transient then
      objects[#objects + 1], places[object] = object, #objects + 1
    end
  end
  for _, candidate in ipairs(root and family_of(root) or pw.all()) do
    local parent, next_listed = candidate ~= root and candidate.parent, #objects + 1
    if parent and not places[parent] then
      waiting[parent] = waiting[parent] or {}
      table.insert(waiting[parent], candidate)
    else
      list(candidate)
    end
    while objects[next_listed] do
      for _, child in ipairs(waiting[objects[next_listed]] or NONE) do
        list(child)
      end
      next_listed = next_listed + 1
    end
  end
  return objects, places
end

---@param object pw.Object
---@param properties table
---@param id_of fun(object: pw.Object): integer?
---@return string?
local function pack(object, properties, id_of)
  if type(properties.tooltip) == "function" then properties.tooltip = nil end -- Behaviour, as a handler is.
  properties.shader = object.shader and path.name(object.shader.path) or cache.unapplied_shaders[object]
  if not next(properties) then return nil end
  local text, problem = json.try_encode(properties, id_of)
  if text then return text end
  local owner = object.name and ("'%s'"):format(object.name) or "an object with no name"
  return errors.raise("pw.save: nothing was written: in %s, %s", owner, (assert(problem):gsub("^%.", "")))
end

---@param record string? The JSON of an object that has members.
---@param name string
---@param id integer
---@return string
local function with_id(record, name, id)
  local rest = record and "," .. record:sub(2) or "}"
  return ('{"%s":%d%s'):format(name, id, rest)
end

---The JSON of the properties that the model itself does not hold.
---@param objects pw.Object[]
---@param places table<pw.Object, integer?>
---@return table<integer, string?>
local function extras_for(objects, places)
  local extras, first_user, referred = {}, {}, {}
  local function id_of(object)
    if places[object] then referred[places[object]] = true end
    return places[object]
  end
  for i, object in ipairs(objects) do
    local properties, mesh = core.saved_properties(object)
    if properties or cache.unapplied_shaders[object] then extras[i] = pack(object, properties or {}, id_of) end
    if mesh and first_user[mesh] then
      extras[i], referred[first_user[mesh]] = with_id(extras[i], "$mesh", first_user[mesh]), true
    elseif mesh then
      first_user[mesh] = i
    end
  end
  for id in pairs(referred) do
    extras[id] = with_id(extras[id], "$id", id)
  end
  return extras
end

---@class pw.SaveOptions
---@field data? table What a PLY file carries in its header, and gives its model as `data`.
---@field on_warning? fun(message: string) Hears what the file could not hold, in place of printing it.

---@param file string
---@param root? pw.Object
---@param options? pw.SaveOptions
function save.save(file, root, options)
  local absolute = core.resolve(file)
  local checked = arguments.options(options, { data = "table", on_warning = "function" }, "pw.save")
  local data = checked.data
  if data and path.extension(absolute) ~= "ply" then
    errors.raise "pw.save: only a .ply file takes the option 'data'"
  end
  if root ~= nil then arguments.object(root, "pw.save: the root") end
  local objects, places = list_objects(root)
  local is_scene = path.extension(absolute) == "glb"
  local extras = is_scene and extras_for(objects, places) or { data and json.encode(data) }
  local left_out, problem, materials = core.write_model(absolute, objects, places, extras, is_scene, root ~= nil)
  if problem then errors.raise("%s", problem) end
  core.wrote(absolute)
  if materials then core.wrote(path.join(path.folder(absolute), materials)) end
  warnings.report(left_out, checked.on_warning)
end

return save
