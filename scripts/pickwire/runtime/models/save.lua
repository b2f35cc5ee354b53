-- `pw.save`
local arguments = require "pickwire.runtime.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local json = require "pickwire.runtime.json"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local values = require "pickwire.runtime.models.values"

local save = {}

-- The model itself holds these. The rest go into a node's extras.
local IN_THE_MODEL = { "parent", "mesh", "position", "rotation", "scale", "color", "texture", "winding" }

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
  for _, candidate in ipairs(root and family_of(root) or pw.all()) do
    local parent = candidate ~= root and candidate.parent
    local ready = (not parent or places[parent]) and { candidate } or {}
    if parent and not places[parent] then
      waiting[parent] = waiting[parent] or {}
      table.insert(waiting[parent], candidate)
    end
    for _, object in ipairs(ready) do
      if object == root or not object.transient then
        objects[#objects + 1], places[object] = object, #objects + 1
        if waiting[object] then table.move(waiting[object], 1, #waiting[object], #ready + 1, ready) end
      end
    end
  end
  return objects, places
end

---@param object pw.Object
---@param state pw.Packing
---@return table
local function pack_properties(object, state)
  local properties = object:properties() --[[@as table]]
  for _, name in ipairs(IN_THE_MODEL) do
    properties[name] = nil
  end
  properties.transient, properties.overlay = nil, nil
  if values.is_plain_text(properties.name) then properties.name = nil end
  if type(properties.tooltip) == "function" then properties.tooltip = nil end -- Behaviour, as a handler is.
  properties.shader = object.shader and path.name(object.shader.path)
  for name, value in pairs(properties) do
    if type(value) ~= "boolean" and not values.is_plain_text(value) then
      state.object, state.property = object, name
      properties[name] = values.pack(state, value)
    end
  end
  return properties
end

---@param objects pw.Object[]
---@param places table<pw.Object, integer?>
---@return table<integer, string?>
local function extras_for(objects, places)
  local state = { ids = places, referred = {}, keys = {}, open = {} } ---@type pw.Packing
  local records, first_user, extras = {}, {}, {}
  for i, object in ipairs(objects) do
    local mesh = object.mesh
    records[i] = pack_properties(object, state)
    if mesh and first_user[mesh] then
      records[i]["$mesh"], state.referred[objects[first_user[mesh]]] = first_user[mesh], true
    elseif mesh then
      first_user[mesh] = i
    end
  end
  for i, record in ipairs(records) do
    record["$id"] = state.referred[objects[i]] and i or nil
    extras[i] = next(record) and json.encode(record)
  end
  return extras
end

---@param file string
---@param root? pw.Object
---@param options? {data?: table} What a PLY file carries in its header, and gives its model as `data`.
function save.save(file, root, options)
  local absolute = core.resolve(file)
  local data = arguments.options(options, { data = "table" }, "pw.save").data
  if data and path.extension(absolute) ~= "ply" then
    errors.raise "pw.save: only a .ply file takes the option 'data'"
  end
  if root ~= nil then arguments.object(root, "pw.save: the root") end
  local objects, places = list_objects(root)
  local is_scene = path.extension(absolute) == "glb"
  local parents, names = {}, {}
  for i, object in ipairs(objects) do
    local name = object.name
    parents[i] = places[object.parent] or 0
    names[i] = (not is_scene or values.is_plain_text(name)) and name or nil
  end
  local extras = is_scene and extras_for(objects, places) or { data and json.encode(data) }
  local problem, materials = core.write_model(absolute, objects, parents, names, extras, root ~= nil)
  if problem then errors.raise("%s", problem) end
  core.wrote(absolute)
  if materials then core.wrote(path.join(path.folder(absolute), materials)) end
end

return save
