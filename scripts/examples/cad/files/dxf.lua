-- Writes a drawing as DXF release 12, which CAD and cutting programs have in common. It has outlines only, in the
-- nearest of its 255 colours. Dimensions are lines and text on a layer of their own, and names are extended data.
local pw = require "pickwire"
local shapes = require "shapes"
local sheet = require "files.sheet"

local n = sheet.numeral
local APPLICATION = "PICKWIRE"
local LONGEST_STRING = 240 -- With room for one more character within the format's 255 bytes.

---The colours by number: 7 is black on paper, 10 to 249 are 24 hues in ten shades, and the rest are greys.
---@type table<integer, pw.Vec3>
local PALETTE = { [7] = pw.vec3(0, 0, 0) }
for number = 10, 249 do
  local hue, value = (number // 10 - 1) / 4, ({ 1, 0.8, 0.6, 0.5, 0.3 })[number % 10 // 2 + 1]
  local function channel(shift)
    local fall = math.max(0, math.min((shift + hue) % 6, 4 - (shift + hue) % 6, 1))
    return value * (1 - fall * (number % 2 == 0 and 1 or 0.5))
  end
  PALETTE[number] = pw.vec3(channel(5), channel(3), channel(1))
end
for number = 250, 255 do
  PALETTE[number] = pw.vec3(1, 1, 1) * (0.2 + 0.16 * (number - 250))
end

---@type table<string, integer>
local color_numbers = {}

---@param color string
---@return integer
local function color_number(color)
  if color_numbers[color] then return color_numbers[color] end
  local red, green, blue = pw.color(color):unpack()
  local rgb, best = pw.vec3(red, green, blue), 7
  -- Dark ink stays 7, which a program shows in white if its background is black.
  for number = 10, math.max(red, green, blue) > 0.3 and 255 or 0 do
    if PALETTE[number]:distance(rgb) < PALETTE[best]:distance(rgb) then best = number end
  end
  color_numbers[color] = best
  return best
end

---A value is one line of ASCII: control characters take a caret, and the rest a number.
---@param code integer
---@return string
local function escaped(code)
  if code < 32 then return "^" .. string.char(code + 64) end
  if code > 0xFFFF then return escaped(0xD7C0 + (code >> 10)) .. escaped(0xDC00 + (code & 0x3FF)) end
  if code > 126 or code == ("\\"):byte() then return ("\\U+%04X"):format(code) end
  return code == ("^"):byte() and "^ " or string.char(code)
end

---@param out string[]
---@param ... integer|string Group codes, each with its value.
local function put(out, ...)
  local groups = { ... }
  for i = 1, #groups, 2 do
    out[#out + 1] = ("%3d\r\n%s\r\n"):format(groups[i], groups[i + 1])
  end
end

---@param out string[]
---@param name? string
local function put_name(out, name)
  if not name then return end
  put(out, 1001, APPLICATION)
  local part = ""
  for _, code in utf8.codes(name) do
    if #part >= LONGEST_STRING then
      put(out, 1000, part)
      part = ""
    end
    part = part .. escaped(code)
  end
  put(out, 1000, part)
end

---@param shape cad.Shape
---@return string
local function layer_of(shape) return shape.kind == "dimension" and "DIMENSIONS" or "0" end

---@param out string[]
---@param shape cad.Shape
---@param entity string
---@param point pw.Vec3
---@param ... integer|string More groups.
local function put_entity(out, shape, entity, point, ...)
  put(out, 0, entity, 8, layer_of(shape), 62, color_number(shape.color))
  put(out, 10, n(point.x), 20, n(point.y), 30, "0", ...)
end

---@param out string[]
---@param shape cad.Shape
---@param points pw.Vec3[]
---@param name? string
local function put_path(out, shape, points, name)
  if #points == 2 then
    put_entity(out, shape, "LINE", points[1], 11, n(points[2].x), 21, n(points[2].y), 31, "0")
    return put_name(out, name)
  end
  put_entity(out, shape, "POLYLINE", pw.vec3(0, 0), 66, 1, 70, shape.kind == "polygon" and 1 or 0)
  put_name(out, name)
  for _, point in ipairs(points) do
    put_entity(out, shape, "VERTEX", point)
  end
  put(out, 0, "SEQEND", 8, layer_of(shape))
end

---@param out string[]
---@param shape cad.Shape
---@param text_height number
local function put_shape(out, shape, text_height)
  if shapes.has_edges(shape) then return put_path(out, shape, shape.points, shape.name) end
  if shape.kind == "circle" then
    put_entity(out, shape, "CIRCLE", shape.points[1], 40, n(shapes.span(shape)))
  else
    for _, stroke in ipairs(shapes.dimension(shape).strokes) do
      put_path(out, shape, stroke)
    end
    local text, position, angle = sheet.lettering(shape, text_height)
    put_entity(out, shape, "TEXT", position, 40, n(0.75 * text_height), 1, text, 50, n(angle))
    put(out, 72, 1, 11, n(position.x), 21, n(position.y), 31, "0") -- Centred on this point.
  end
  put_name(out, shape.name)
end

---Defines all that the entities name or take by default. The format does not ask for that, but some readers do.
---@param out string[]
---@param list cad.Shape[]
local function put_tables(out, list)
  local layers = { "0" }
  for _, shape in ipairs(list) do
    if layer_of(shape) ~= layers[1] then layers[2] = layer_of(shape) end
  end
  put(out, 0, "SECTION", 2, "TABLES", 0, "TABLE", 2, "LTYPE", 70, 1)
  put(out, 0, "LTYPE", 2, "CONTINUOUS", 70, 0, 3, "Solid line", 72, 65, 73, 0, 40, "0", 0, "ENDTAB")
  put(out, 0, "TABLE", 2, "LAYER", 70, #layers)
  for _, layer in ipairs(layers) do
    put(out, 0, "LAYER", 2, layer, 70, 0, 62, 7, 6, "CONTINUOUS")
  end
  put(out, 0, "ENDTAB", 0, "TABLE", 2, "STYLE", 70, 1)
  put(out, 0, "STYLE", 2, "STANDARD", 70, 0, 40, "0", 41, "1", 50, "0", 71, 0, 42, "2.5", 3, "txt", 4, "", 0, "ENDTAB")
  put(out, 0, "TABLE", 2, "APPID", 70, 1, 0, "APPID", 2, APPLICATION, 70, 0, 0, "ENDTAB", 0, "ENDSEC")
end

---@param list cad.Shape[]
---@return string
---@return string? caveat What the file cannot hold.
return function(list)
  local has_fills = false
  local out, least, greatest, text_height = {}, sheet.measure(list)
  put(out, 0, "SECTION", 2, "HEADER", 9, "$ACADVER", 1, "AC1009", 9, "$INSUNITS", 70, 4) -- Millimetres.
  put(out, 9, "$EXTMIN", 10, n(least.x), 20, n(least.y), 30, "0")
  put(out, 9, "$EXTMAX", 10, n(greatest.x), 20, n(greatest.y), 30, "0", 0, "ENDSEC")
  put_tables(out, list)
  put(out, 0, "SECTION", 2, "ENTITIES")
  for _, shape in ipairs(list) do
    put_shape(out, shape, text_height)
    has_fills = has_fills or shape.fill ~= nil
  end
  put(out, 0, "ENDSEC", 0, "EOF")
  return table.concat(out), has_fills and "without its fills: DXF holds outlines only" or nil
end
