-- `pw.save`
local arguments = require "pickwire.common.arguments"
local cache = require "pickwire.runtime.models.cache"
local copies = require "pickwire.runtime.kinds.copies"
local core = require "pickwire.core"
local declared = require "pickwire.runtime.models.declared"
local dispatch = require "pickwire.runtime.input.dispatch"
local errors = require "pickwire.runtime.errors"
local find_shared = require "pickwire.runtime.models.sharing"
local follow = require "pickwire.runtime.models.follow"
local json = require "pickwire.runtime.json"
local overwritten = require "pickwire.runtime.models.overwritten"
local path = require "pickwire.runtime.path"
local scope = require "pickwire.runtime.scope"
local warnings = require "pickwire.runtime.models.warnings"

local save = {}

local NONE = {}
local IN_WORLD = { position = true, rotation = true, scale = true, shear = true, space = true }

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
  for _, object in ipairs(family[2] and core.all() or {}) do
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
  for _, candidate in ipairs(root and family_of(root) or core.all()) do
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

---@param value table
---@param id_of fun(value: pw.Object|table): integer?
---@param holder pw.Object For an error to name,
---@param prefix string and what it says ahead of the way to the fault.
---@return string?
local function encode(value, id_of, holder, prefix)
  local text, problem = json.try_encode(value, id_of)
  if text then return text end
  local owner = holder.name and ("'%s'"):format(holder.name) or "an object with no name"
  local place = prefix .. assert(problem):gsub("^%.", "")
  return errors.raise("pw.save: nothing was written: in %s, %s", owner, place)
end

---@param object pw.Object
---@param properties table
---@param id_of fun(value: pw.Object|table): integer?
---@return string?
local function pack(object, properties, id_of)
  if type(properties.tooltip) == "function" then properties.tooltip = nil end -- Behaviour, as a handler is.
  properties.shader = object.shader and path.name(object.shader.path) or cache.unapplied_shaders[object]
  return next(properties) and encode(properties, id_of, object, "") or nil
end

---@param record string? The JSON of an object that has members.
---@param name string
---@param id integer
---@return string
local function with_id(record, name, id)
  local rest = record and "," .. record:sub(2) or "}"
  return ('{"%s":%d%s'):format(name, id, rest)
end

---@param objects pw.Object[]
---@param places table<pw.Object, integer?>
---@return table<pw.Object, pw.InstanceDescription>
local function describe_instances(objects, places)
  local instances = {}
  for _, object in ipairs(objects) do
    if object.kind then instances[#instances + 1] = object end
  end
  local descriptions = copies.describe(instances, function(part) return places[part] and part end)
  for object, description in pairs(descriptions) do
    local own = description.parts[1]
    if own then own.object = nil end -- It is the node itself.
    -- The file has the root as it lies in the world.
    if object.parent and not places[object.parent] then copies.mark_changed(own, IN_WORLD) end
  end
  return descriptions
end

---The JSON of the properties that the model itself does not hold.
---@param objects pw.Object[]
---@param places table<pw.Object, integer?>
---@return table<integer, string?>
---@return string? tables The JSON list of those that are shared.
local function extras_for(objects, places)
  local extras, first_user, referred = {}, {}, {}
  local shared, tables, table_ids = find_shared(objects), {}, {}
  local function id_of(value)
    if places[value] then referred[places[value]] = true end
    if shared[value] and not table_ids[value] then
      tables[#tables + 1], table_ids[value] = value, #tables + 1
    end
    return places[value] or table_ids[value]
  end
  local descriptions = describe_instances(objects, places)
  for i, object in ipairs(objects) do
    local properties, mesh = core.saved_properties(object)
    if descriptions[object] then properties.instance = descriptions[object] end
    if properties or cache.unapplied_shaders[object] then extras[i] = pack(object, properties or {}, id_of) end
    if mesh and first_user[mesh] then
      extras[i], referred[first_user[mesh]] = with_id(extras[i], "$mesh", first_user[mesh]), true
    elseif mesh then
      first_user[mesh] = i
    end
  end
  local texts = {}
  for id, value in ipairs(tables) do -- The list grows as it is walked.
    texts[id] = encode(value, id_of, shared[value], "a table that data shares, ")
  end
  for id in pairs(referred) do
    extras[id] = with_id(extras[id], "$id", id)
  end
  return extras, texts[1] and ("[%s]"):format(table.concat(texts, ","))
end

---Lets tools put what they keep outside the scene, such as measurements, into the file as objects.
---@param objects pw.Object[]
---@param places table<pw.Object, integer?>
---@param root? pw.Object
---@param owner pw.Scope Removes those objects afterwards.
local function gather(objects, places, root, owner)
  dispatch.emit("scene:saving", {
    root = root,
    includes = function(object) return places[object] ~= nil end,
    add = function(props)
      arguments.check(props, "table", "scene:saving: the properties")
      if (props.parent or root) and not places[props.parent] then
        errors.raise "scene:saving: the object's parent must be one that is being saved"
      end
      local object = owner:add(props)
      objects[#objects + 1], places[object] = object, #objects + 1
      return object
    end,
  })
end

-- Content that only a saved scene holds: a property, and what a warning calls it.
local SCENE_CONTENT = {
  { "text", "labels" },
  { "tags", "tags" },
  { "kind", "kinds" },
  { "data", "data" },
  { "tooltip", "tooltips" },
  { "shader", "shaders" },
  { "color_by", "color_by" },
  { "warp", "warp" },
}

---What the objects have besides their meshes, of which the writers know nothing.
---@param objects pw.Object[]
---@param data? table What the file does carry.
---@return string[] names
local function scene_content(objects, data)
  local found, names = {}, {}
  for i, object in ipairs(objects) do
    local properties = core.saved_properties(object) or NONE
    for _, content in ipairs(SCENE_CONTENT) do
      local value = properties[content[1]]
      -- The option 'data' takes the place of the first object's, and a function is behaviour, as a handler is.
      local is_kept = data and content[1] == "data" and (i == 1 or value == data) or type(value) == "function"
      found[content] = found[content] or value ~= nil and not is_kept
    end
  end
  for _, content in ipairs(SCENE_CONTENT) do
    if found[content] then names[#names + 1] = content[2] end
  end
  return names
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
  local extras, tables = { data and json.encode(data) }, nil
  local owner = scope.new()
  local _ <close> = setmetatable({}, { __close = function() owner:close() end })
  if is_scene then
    gather(objects, places, root, owner)
    extras, tables = extras_for(objects, places)
  end
  overwritten.before_save(absolute)
  local left_out, problem, materials =
    core.write_model(absolute, objects, places, extras, is_scene, root ~= nil, tables)
  if problem then errors.raise("%s", problem) end
  core.wrote(absolute)
  follow.stop(absolute) -- The file now holds the changes that those models have, too.
  materials = materials and path.join(path.folder(absolute), materials)
  if materials then core.wrote(materials) end
  overwritten.after_save(absolute, materials)
  local content = is_scene and NONE or scene_content(objects, data)
  if content[1] then
    left_out[#left_out + 1] = ("%s: only .glb holds the objects' %s"):format(absolute, table.concat(content, ", "))
  end
  for _, declaration in ipairs(declared.lost_in(objects, path.extension(absolute))) do
    left_out[#left_out + 1] = ("%s: what a loaded model declared is not saved: %s"):format(absolute, declaration)
  end
  warnings.report(left_out, checked.on_warning)
end

return save
