-- Writes a drawing as SVG, at true size. A shape's name becomes its title.
local shapes = require "shapes"
local sheet = require "files.sheet"

local n = sheet.numeral
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ["\r"] = "&#13;" }

---XML has no way to write most control characters, nor U+FFFE and U+FFFF.
---@param text string
---@return string
local function escaped(text)
  return (
    text:gsub("[&<>\r]", ENTITIES):gsub("[\0-\8\11\12\14-\31]", "\u{FFFD}"):gsub("\239\191[\190\191]", "\u{FFFD}")
  )
end

---SVG's y runs down.
---@param points pw.Vec3[]
---@return string
local function coordinates(points)
  local words = {}
  for i, point in ipairs(points) do
    words[i] = n(point.x) .. "," .. n(-point.y)
  end
  return table.concat(words, " ")
end

---@param shape cad.Shape
---@param text_height number
---@return string
local function dimension(shape, text_height)
  local path = {}
  for i, stroke in ipairs(shapes.dimension(shape).strokes) do
    path[i] = "M" .. coordinates(stroke)
  end
  local text, position, angle = sheet.lettering(shape, text_height)
  return ('<path d="%s" stroke-width="%s"/>'):format(table.concat(path, " "), n(text_height / 20))
    .. ('<text transform="translate(%s) rotate(%s)" '):format(coordinates { position }, n(-angle))
    .. ('fill="%s" stroke="none">%s</text>'):format(shape.color, text)
end

---@param shape cad.Shape
---@param text_height number
---@return string
local function element(shape, text_height)
  local name, geometry = "g", ""
  local content = shape.name and ("<title>%s</title>"):format(escaped(shape.name)) or ""
  if shape.kind == "dimension" then
    content = content .. dimension(shape, text_height)
  elseif shape.kind == "circle" then
    local centre = shape.points[1]
    name, geometry = "circle", (' cx="%s" cy="%s" r="%s"'):format(n(centre.x), n(-centre.y), n(shapes.span(shape)))
  else
    name, geometry =
      shape.kind == "line" and "polyline" or "polygon", (' points="%s"'):format(coordinates(shape.points))
  end
  return ('<%s%s stroke="%s" fill="%s">%s</%s>'):format(
    name,
    geometry,
    shape.color,
    shape.fill or "none",
    content,
    name
  )
end

---@param list cad.Shape[]
---@return string
return function(list)
  local least, greatest, text_height = sheet.measure(list)
  local width, height = n(greatest.x - least.x), n(greatest.y - least.y)
  local lines = {
    '<?xml version="1.0" encoding="UTF-8"?>',
    ('<svg xmlns="http://www.w3.org/2000/svg" width="%smm" height="%smm"'):format(width, height),
    ('  viewBox="%s %s %s %s"'):format(n(least.x), n(-greatest.y), width, height),
    ('  stroke-width="%s" stroke-linecap="round" stroke-linejoin="round"'):format(n(text_height / 10)),
    ('  font-family="sans-serif" font-size="%s" text-anchor="middle">'):format(n(text_height)),
  }
  for _, shape in ipairs(list) do
    lines[#lines + 1] = element(shape, text_height)
  end
  return table.concat(lines, "\n") .. "\n</svg>\n"
end
