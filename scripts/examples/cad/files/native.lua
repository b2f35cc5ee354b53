-- The editor's own format, for files and the clipboard: JSON with a version, and a line for each shape.
local pw = require "pickwire"
local shapes = require "shapes"

local native = {}

local FORMAT, VERSION = "pickwire-cad", 1

---@param list cad.Shape[]
---@return string
function native.encode(list)
  local lines = {}
  for i, shape in ipairs(list) do
    local points = {}
    for j, point in ipairs(shape.points) do
      points[j] = { point.x, point.y }
    end
    lines[i] = pw.json.encode(shapes.with(shape, { points = points }))
  end
  return ('{"format":"%s","version":%d,"shapes":[\n%s\n]}\n'):format(FORMAT, VERSION, table.concat(lines, ",\n"))
end

---@param value any
---@return boolean
local function is_list(value) return type(value) == "table" and (value[1] ~= nil or next(value) == nil) end

---@param value any
---@return boolean
local function is_color(value) return type(value) == "string" and value:find "^#%x%x%x%x%x%x$" ~= nil end

---@param entry any
---@return cad.Shape? shape
---@return string? fault
local function read_shape(entry)
  if type(entry) ~= "table" or not shapes.KINDS[entry.kind] then
    return nil, 'its "kind" must be "line", "polygon", "circle" or "dimension"'
  end
  if not is_color(entry.color) then return nil, 'its "color" must be like "#1a2b3c"' end
  if entry.fill ~= nil and not is_color(entry.fill) then return nil, 'its "fill" must be like "#1a2b3c"' end
  if entry.fill and not shapes.is_closed(entry) then return nil, ("a %s cannot be filled"):format(entry.kind) end
  if entry.name ~= nil and type(entry.name) ~= "string" then return nil, 'its "name" must be text' end
  if entry.direction ~= nil and not (entry.kind == "dimension" and math.type(entry.direction)) then
    return nil, 'only a dimension has a "direction", and that is a number'
  end
  if not is_list(entry.points) then return nil, 'its "points" must be a list' end
  local points = {}
  for i, pair in ipairs(entry.points) do
    if not (is_list(pair) and #pair == 2 and math.type(pair[1]) and math.type(pair[2])) then
      return nil, ("point %d must be two numbers"):format(i)
    end
    points[i] = pw.vec3(shapes.limited(pair[1]), shapes.limited(pair[2]))
  end
  local shape = shapes.with(entry, { points = points })
  return shape, shapes.fault(shape)
end

---What other programs' files start with, or have near their start.
local FOREIGN = {
  { "^%s*0%s+SECTION%s", "a DXF file" },
  { "^%s*999%s.*%s0%s+SECTION%s", "a DXF file" },
  { "^AutoCAD Binary DXF", "a DXF file" },
  { "^AC10%d%d", "a DWG file" },
  { "^%s*<.*<?svg[%s>]", "an SVG file" },
  { "^%%PDF", "a PDF file" },
}

---@param text string A file's contents, or the start of them.
---@return string? reason Why it cannot be opened, if it is plain that it is none of this editor's.
function native.why_foreign(text)
  text = text:sub(1, 4096):gsub("^\239\187\191", "")
  if text:find "^%s*[{[]" or text:find "^\255\254{" then return nil end -- Then JSON's own errors say more.
  local what = text:find "%S" and "not a drawing of this editor" or "empty"
  for _, format in ipairs(FOREIGN) do
    if text:find(format[1]) then what = format[2] end
  end
  local advice = "The editor opens only its own .cad drawings; it can export DXF and SVG, but not import them."
  return ("this is %s. %s"):format(what, advice)
end

---@param entry table
---@param known table
---@param unknown table<string, true> Gets the keys of `entry` that are not in `known`.
local function note_unknown(entry, known, unknown)
  for key in pairs(entry) do
    if known[key] == nil then unknown[key] = true end
  end
end

---Raises unless all of the text is good.
---@param text string
---@param name string For errors to name.
---@return cad.Shape[]
---@return string[] unknown The names of the members that it has left out, in order.
function native.decode(text, name)
  local function refuse(cause, ...) error(name .. ": " .. cause:format(...), 0) end
  local reason = native.why_foreign(text)
  if reason then refuse("%s", reason) end
  local file, list, unknown, names = pw.json.decode(text, name), {}, {}, {}
  if type(file) ~= "table" or file.format ~= FORMAT then refuse "this is not a drawing" end
  if type(file.version) ~= "number" or file.version < 1 then refuse 'its "version" must be a number from 1 up' end
  if file.version > VERSION then
    refuse("it is of version %s, and this editor reads up to %d", file.version, VERSION)
  end
  if not is_list(file.shapes) then refuse 'its "shapes" must be a list' end
  for i, entry in ipairs(file.shapes) do
    local shape, fault = read_shape(entry)
    if fault then refuse("shape %d: %s", i, fault) end
    list[i] = shape
    note_unknown(entry, shape --[[@as table]], unknown)
  end
  note_unknown(file, { format = true, version = true, shapes = true }, unknown)
  for key in pairs(unknown) do
    names[#names + 1] = key
  end
  table.sort(names)
  return list, names
end

return native
