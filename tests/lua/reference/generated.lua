-- The parts of the editor stubs and of the manual that come from the engine's property tables.
local pw = require "pickwire"

local WIDTH = 120

-- For each type of property: its LuaLS type, and its words in the manual.
local TYPES = {
  boolean = { "boolean", "`true`, `false`" },
  number = { "number", "a number" },
  vector = { "pw.Vector", "a vector" },
  scale = { "pw.Vector|number", "a vector or a number" },
  rotation = { "pw.Rotation", "a vector, a number or a `pw.quat`" },
  color = { "pw.ColorLike", "a colour" },
  effect = { "boolean|pw.ColorLike", "`true`, `false` or a colour" },
  object = { "pw.Object", "an object" },
  view = { "pw.View", "a view" },
  area = { "number[]", "four numbers" },
  size = { "number[]", "two numbers" },
  string = { "string", "a string" },
  tags = { "string[]", "a list of strings" },
  mesh = { "pw.Mesh|pw.MeshName", "a Mesh or a built-in's name" },
  texture = { "string|pw.Image|pw.View", "an image's path, or a view" },
  shader = { "pw.Shader", "a `pw.shader`" },
  uniforms = { "table<string, any>", "a table" },
  clip = { "pw.Plane[]", "a list of `{point =, normal =}`" },
  color_by = { "string|pw.ColorBy", "a name, or a [table](fields.md#colouring-by-data)" },
  warp = { "string|pw.Warp", "a name, or `{data =, scale =}`" },
  instances = { "pw.Instances", "a [table](fields.md#instances)" },
  tooltip = { "string|(fun(hit: pw.Hit): string?)", "a string or a function" },
  any = { "any", "any value" },
}

local function literal(value)
  local kind = getmetatable(value)
  if kind == "pw.color" then return ("%q"):format(value:hex()) end
  if kind == "pw.vec3" then return ("{%g, %g, %g}"):format(value:unpack()) end
  return type(value) == "table" and "{}" or type(value) == "string" and ("%q"):format(value) or tostring(value)
end

local function choices(property, format, separator)
  local list = {}
  for i, choice in ipairs(property.choices) do
    list[i] = format:format(literal(choice))
  end
  return table.concat(list, separator)
end

local function add_class(lines, name, of, optional)
  lines[#lines + 1] = "\n---@class " .. name
  for _, property in ipairs(pw.properties(of)) do
    local lua_type = property.choices and choices(property, "%s", "|") or TYPES[property.type][1]
    -- A field has one type for reading and writing. This keeps the completions of what is read, and lets a name in.
    if not optional then
      lua_type = ({ mesh = "pw.Mesh|any", texture = "string|pw.Image|pw.View|any" })[property.type] or lua_type
    end
    if #lua_type > 80 then lua_type = lua_type:gsub('|"bottom', '\n---|"bottom') end
    lines[#lines + 1] = "---" .. property.doc
    lines[#lines + 1] = ("---@field %s%s %s"):format(property.name, optional and "?" or "", lua_type)
    assert(#lines[#lines - 1] <= WIDTH, property.name)
  end
end

local generated = {}

function generated.stubs()
  local lines = {
    "---@meta _",
    "-- Generated from the engine's property tables: tests/lua/reference/reference_test.lua rewrites it.",
  }
  add_class(lines, "pw.Props", "object", true)
  add_class(lines, "pw.ObjectProperties", "object")
  add_class(lines, "pw.CameraProperties", "camera")
  add_class(lines, "pw.WindowProperties", "window")
  add_class(lines, "pw.ViewProperties", "view")
  return table.concat(lines, "\n") .. "\n"
end

local function option_type(wanted)
  if type(wanted) == "table" then return ('"%s"|function'):format(table.concat(wanted, '"|"')) end
  -- A list may be an Array, but with that class in the union LuaLS would ask every table for an Array's fields.
  if wanted == "any" or wanted == "list" then return "any" end
  return (("function|" .. wanted):gsub("|callback", ""))
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

function generated.widgets()
  local ui, kinds = require "pickwire.ui", require("pickwire.ui.widget").kinds
  local lines = {
    "---@meta _",
    "-- Generated from the widgets' option tables: tests/lua/reference/reference_test.lua rewrites it.",
    "\n---@class pw.ui.Options\n---@field [integer] any",
  }
  local function add_fields(options, inherited)
    for _, key in ipairs(sorted_keys(options)) do
      local field = ("---@field %s? %s"):format(key, (option_type(options[key]):gsub("|view$", "|pw.View")))
      if options[key] ~= inherited[key] then lines[#lines + 1] = field end
    end
  end
  local common = kinds.spacer.options -- It has none of its own.
  add_fields(common, {})
  for _, name in ipairs(sorted_keys(kinds)) do
    if rawget(ui, name) then
      lines[#lines + 1] = ("\n---@class pw.ui.%s: pw.ui.Options"):format(name)
      add_fields(kinds[name].options, common)
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

local AUTOMATIC = { position = true, target = true, height = true }

function generated.table(of)
  local lines = { "| property | takes | default | meaning |", "|---|---|---|---|" }
  for _, property in ipairs(pw.properties(of)) do
    local takes = property.choices and choices(property, "`%s`", ", ") or TYPES[property.type][2]
    if property.max and property.max < 1e7 then takes = ("%g to %g"):format(property.min, property.max) end
    local default = property.default ~= nil and ("`%s`"):format(literal(property.default)) or "none"
    if of == "camera" and AUTOMATIC[property.name] then default = "framed" end
    local meaning = property.doc .. (property.inherited and " Covers children." or "")
    takes = property.read_only and "read only" or takes
    lines[#lines + 1] = ("| `%s` | %s | %s | %s |"):format(property.name, takes, default, meaning)
  end
  return table.concat(lines, "\n") .. "\n"
end

return generated
