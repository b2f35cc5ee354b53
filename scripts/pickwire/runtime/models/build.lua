-- Makes the objects of a model file. They are added as a script would add them, so reload and undo treat them alike.
local cache = require "pickwire.runtime.models.cache"
local copies = require "pickwire.runtime.kinds.copies"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local json = require "pickwire.runtime.json"
local path = require "pickwire.runtime.path"
local tables = require "pickwire.common.tables"
local unpack = require "pickwire.runtime.models.unpack"

local models = {}

local NONE = {}

-- What a file may set, and what a script gives to every part. All else goes to the model's own object.
local known_properties, for_parts = {}, {}
for _, property in ipairs(core.properties()) do
  known_properties[property.name] = property.saved and property.from_files
  for_parts[property.name] = property.for_parts
end

---@class pw.ModelBuild
---@field file pw.ModelFile
---@field name string The file's, for a model that has none.
---@field meshes table<integer, pw.Mesh>
---@field shaders table<string, pw.Shader?> Those that the script allows, by file name.
---@field missing_shaders table<string, boolean>
---@field look table
---@field props table Of the node that is being built.
---@field records table<string, table?> A cache by JSON text, since many nodes have the same record.
---@field root? pw.Object
---@field objects pw.Object[] By node.
---@field references pw.SavedReferences
---@field instances pw.Object[] Those that have a kind...
---@field descriptions table<pw.Object, any> ...and what the file says of their parts, still packed.
---@field data {[1]: integer, [2]: table}[] Nodes and their records. Set last, since it may refer to any object.

---@param build pw.ModelBuild
---@param extras string
---@return table record Its properties are unpacked, but not its `data`.
local function read_record(build, extras)
  local record = json.decode(extras)
  for name, value in pairs(record) do
    if known_properties[name] then record[name] = unpack(value, build.references) end
  end
  if record.data == nil and record["$extras"] == nil and record.instance == nil then build.records[extras] = record end
  return record
end

---@param build pw.ModelBuild
---@param index integer
---@param extras string
---@return table record
local function restore(build, index, extras)
  local props, record = build.props, build.records[extras] or read_record(build, extras)
  for name, value in pairs(record) do
    if known_properties[name] then props[name] = value end
  end
  if record["$mesh"] then props.mesh = build.references.objects[record["$mesh"]].mesh end
  if record.data ~= nil or record["$extras"] ~= nil then table.insert(build.data, { index, record }) end
  if type(record.shader) == "string" then
    props.shader = build.shaders[record.shader]
    build.missing_shaders[record.shader] = not props.shader or nil
  end
  return record
end

---Another program's extras are a convenience, not worth refusing its file for.
---@param extras string
---@return any
local function foreign_data(extras)
  local ok, data = pcall(json.decode, extras)
  if ok then return data end
end

---@param build pw.ModelBuild
---@param index integer
---@param own? table What the script gives the model, if this node is the model.
local function add_node(build, index, own)
  local props, record = build.props, NONE
  local parent, extras = build.file.reading:node(index, props)
  props.parent, props.mesh = build.objects[parent] or build.root, build.meshes[index]
  if extras and build.file.saved then record = restore(build, index, extras) end
  if extras and not build.file.saved then props.data = foreign_data(extras) end
  if own and not (props.name or build.file.saved) then props.name = build.name end
  for name, value in pairs(own or build.look) do
    if own or props.mesh then props[name] = value end
  end
  local object = core.add_part(props)
  build.objects[index] = object
  if props.kind then
    build.instances[#build.instances + 1], build.descriptions[object] = object, record.instance
  end
  if record["$id"] then build.references.objects[record["$id"]] = object end
  if build.missing_shaders[record.shader] and not props.shader then cache.unapplied_shaders[object] = record.shader end
end

---They are all made before any is filled, since they may hold each other.
---@param build pw.ModelBuild
local function unpack_shared_tables(build)
  local packed, shared = json.decode(build.file.tables or "[]"), build.references.tables
  for id in ipairs(packed) do
    shared[id] = {}
  end
  for id, content in ipairs(packed) do
    for key, value in pairs(unpack(content, build.references)) do
      shared[id][key] = value
    end
  end
end

---The extras that another program has given a node are its data, or go into the data that it was saved with.
---@param build pw.ModelBuild
---@param record table
---@return any
local function data_of(build, record)
  local data, extras = unpack(record.data, build.references), record["$extras"]
  if data == nil then return extras end
  if extras == nil then return data end
  local joined = type(data) == "table" and tables.copy(data) or { value = data }
  return tables.copy(type(extras) == "table" and extras or { extras = extras }, joined)
end

---Some parts may lack the data that the script asks to show. If they all do, this raises as assigning it would.
---@param build pw.ModelBuild
---@param name "color_by"|"warp"
local function check_data(build, name)
  local value, problem = build.look[name], nil
  if value == nil then return end
  for index in pairs(build.meshes) do
    local part = build.objects[index]
    local ok, cause = pcall(part.set, part, { [name] = value })
    if ok then return end
    problem = cause
  end
  if problem then error(problem, 0) end
end

---Left to itself each part would have a range of its own, and one colour would mean several values.
---@param build pw.ModelBuild
local function share_range(build)
  if build.look.color_by == nil then return end
  local options = type(build.look.color_by) == "table" and tables.copy(build.look.color_by)
    or { data = build.look.color_by }
  if options.range or options.colors then return end
  local parts, low, high = {}, math.huge, -math.huge
  for index in pairs(build.meshes) do
    local part = build.objects[index]
    local scale = part:color_scale()
    if scale then
      parts[#parts + 1], low, high = part, math.min(low, scale.range[1]), math.max(high, scale.range[2])
    end
  end
  options.range = { low, high }
  for _, part in ipairs(#parts > 1 and parts or NONE) do
    part.color_by = options
  end
end

---@param build pw.ModelBuild
---@param own table
local function add_all(build, own)
  if build.file.rooted then
    add_node(build, 1, own)
  elseif own.name == nil then
    own.name = build.name
  end
  build.root = build.objects[1] or core.add_part(own)
  for index = #build.objects + 1, build.file.count do
    add_node(build, index)
  end
  check_data(build, "color_by")
  check_data(build, "warp")
  share_range(build)
  unpack_shared_tables(build)
  for _, entry in ipairs(build.data) do
    local object = build.objects[entry[1]]
    if object ~= build.root or own.data == nil then object.data = data_of(build, entry[2]) end
  end
  for object, description in pairs(build.descriptions) do
    -- A part that another program has removed is no loss to warn of.
    build.descriptions[object] = unpack(description, { objects = build.references.objects, tables = {} })
  end
  local how = { root = build.root, props = own, look = build.look, is_edited = build.file.edited }
  if build.instances[1] then copies.after_load(build.instances, build.descriptions, how) end
end

---@param file pw.ModelFile
---@param meshes table<integer, pw.Mesh>
---@param props table
---@param shaders table<string, pw.Shader?>
---@param cleans_up boolean
---@return pw.Object model
---@return string[] warnings
local function add(file, meshes, props, shaders, cleans_up)
  local source = file.path
  ---@type pw.ModelBuild
  local build = {
    file = file,
    name = path.name(source):gsub("%.[^.]*$", ""),
    meshes = meshes,
    shaders = shaders,
    missing_shaders = {},
    look = {},
    props = {},
    records = {},
    objects = {},
    references = { objects = {}, tables = {} },
    instances = {},
    descriptions = {},
    data = {},
  }
  local own = {}
  for name, value in pairs(props) do
    own[name] = value
    if for_parts[name] then build.look[name] = value end
  end
  local ok, problem = pcall(add_all, build, own)
  if not ok then
    if build.root and cleans_up then build.root:remove() end
    errors.raise("%s: %s", source, (tostring(problem):gsub("^.-:%d+: ", "", 1)))
  end
  local warnings = table.move(file.warnings, 1, #file.warnings, 1, {})
  for name in pairs(build.missing_shaders) do
    local note = "%s: the shader '%s' is left out, since a model runs no code; pass it in the option 'shaders'"
    warnings[#warnings + 1] = note:format(source, (name:gsub("%c", "?")))
  end
  if build.references.broken then
    warnings[#warnings + 1] = source .. ": data is left out that refers to what another program has removed from it"
  end
  return build.root, warnings
end

---Adds the objects of a model, for a caller that takes them back if this raises. Returns the model and the warnings.
function models.add(file, meshes, props, shaders) return add(file, meshes, props, shaders, false) end

---The same, but adds all of the model or none of it.
function models.all_or_none(file, meshes, props, shaders) return add(file, meshes, props, shaders, true) end

---@param file pw.ModelFile
---@return boolean
function models.has_instances(file)
  local props = {}
  for index = 1, file.may_have_kinds and file.count or 0 do
    local _, extras = file.reading:node(index, props)
    if extras and extras:find('"kind"', 1, true) and json.decode(extras).kind then return true end
  end
  return false
end

return models
