-- Makes the objects of a model file. They are added as a script would add them, so reload and undo treat them alike.
local errors = require "pickwire.runtime.errors"
local json = require "pickwire.runtime.json"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local values = require "pickwire.runtime.models.values"

---@param names string
---@return table<string, boolean>
local function set_of(names)
  local set = {}
  for name in names:gmatch "%S+" do
    set[name] = true
  end
  return set
end

-- What a script gives to every part. All else goes to the model's own object.
local LOOK =
  set_of [[color texture alpha_mode alpha_cutoff lit style edges crease_angle wire_color wire_width point_size
  cull winding back_color back_style depth_test depth_write shader uniforms layer pick]]
-- A file may not set what would open another file, run code or hide the object from scripts.
local NEVER_FROM_FILES = set_of "mesh texture shader parent overlay transient data"

local known_properties = {}
for _, property in ipairs(pw.properties()) do
  known_properties[property.name] = property.saved and not NEVER_FROM_FILES[property.name]
end

---@class pw.ModelBuild
---@field file pw.ModelFile
---@field meshes table<integer, pw.Mesh>
---@field shaders table<string, pw.Shader?> Those that the script allows, by file name.
---@field missing_shaders table<string, boolean>
---@field look table
---@field root? pw.Object
---@field objects pw.Object[] By node.
---@field by_id table<integer, pw.Object>
---@field data {[1]: integer, [2]: any}[] Set last, since it may refer to any of the objects.

---@param build pw.ModelBuild
---@param index integer
---@param props table
---@return integer? id
local function restore(build, index, props)
  local record = json.decode(build.file.nodes[index][3])
  for name, value in pairs(record) do
    if known_properties[name] then props[name] = values.unpack(value, {}) end
  end
  if record["$mesh"] then props.mesh = build.by_id[record["$mesh"]].mesh end
  if record.data ~= nil then table.insert(build.data, { index, record.data }) end
  if type(record.shader) == "string" then
    props.shader = build.shaders[record.shader]
    build.missing_shaders[record.shader] = not props.shader or nil
  end
  return record["$id"]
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
  local node, id = build.file.nodes[index], nil
  local props = { parent = build.objects[node[1]] or build.root, mesh = build.meshes[index] }
  for name, value in next, node, node[3] and 3 or 2 do
    props[name] = value
  end
  if node[3] and build.file.saved then id = restore(build, index, props) end
  if node[3] and not build.file.saved then props.data = foreign_data(node[3]) end
  for name, value in pairs(own or build.look) do
    if own or props.mesh then props[name] = value end
  end
  build.objects[index] = pw.add(props)
  if id then build.by_id[id] = build.objects[index] end
end

---Whether the first node is the model: the root that was saved, or the only object.
---@param file pw.ModelFile
---@return boolean
local function is_rooted(file) return file.rooted or (#file.nodes == 1 and file.nodes[1][2] > 0) end

---@param build pw.ModelBuild
---@param name string
---@param own table
local function add_all(build, name, own)
  local nodes, rooted = build.file.nodes, is_rooted(build.file)
  if own.name == nil and not (rooted and (nodes[1].name or build.file.saved)) then own.name = name end
  if rooted then add_node(build, 1, own) end
  build.root = build.objects[1] or pw.add(own)
  for index = rooted and 2 or 1, #nodes do
    add_node(build, index)
  end
  for _, entry in ipairs(build.data) do
    local object = build.objects[entry[1]]
    if object ~= build.root or own.data == nil then object.data = values.unpack(entry[2], build.by_id) end
  end
end

---Adds all of the model or, if that raises, none of it.
---@param source string The file's path.
---@param file pw.ModelFile
---@param meshes table<integer, pw.Mesh>
---@param props table
---@param shaders table<string, pw.Shader?>
---@return pw.Object model
---@return string[] warnings
return function(source, file, meshes, props, shaders)
  ---@type pw.ModelBuild
  local build = {
    file = file,
    meshes = meshes,
    shaders = shaders,
    missing_shaders = {},
    look = {},
    objects = {},
    by_id = {},
    data = {},
  }
  local own = {}
  for name, value in pairs(props) do
    own[name] = value
    if LOOK[name] then build.look[name] = value end
  end
  local ok, problem = pcall(add_all, build, (path.name(source):gsub("%.[^.]*$", "")), own)
  if not ok then
    if build.root then build.root:remove() end
    errors.raise("%s: %s", source, (tostring(problem):gsub("^.-:%d+: ", "", 1)))
  end
  local warnings = table.move(file.warnings, 1, #file.warnings, 1, {})
  for name in pairs(build.missing_shaders) do
    local note = "%s: the shader '%s' is left out, since a model runs no code; pass it in the option 'shaders'"
    warnings[#warnings + 1] = note:format(source, (name:gsub("%c", "?")))
  end
  return build.root, warnings
end
