-- What the exports share: the size of the sheet, and the lettering on it.
local pw = require "pickwire"
local shapes = require "shapes"

local sheet = {}

---@param number number
---@return string
function sheet.numeral(number) return shapes.numeral(number, 9) end

---@param list cad.Shape[]
---@return pw.Vec3 least A corner, with room for lettering.
---@return pw.Vec3 greatest
---@return number text_height In proportion to the drawing.
function sheet.measure(list)
  local least, greatest = pw.vec3(0, 0), pw.vec3(100, 100)
  if list[1] then
    least, greatest = shapes.bounds(list)
  end
  local text_height = tonumber(("%.1e"):format(least:distance(greatest) / 70)) or 1
  local margin = pw.vec3(2, 2) * text_height
  return least - margin, greatest + margin, text_height
end

---Puts a dimension's text beside its line, to be read from below or from the right.
---@param shape cad.Shape
---@param text_height number
---@return string text
---@return pw.Vec3 position Of the middle of the baseline.
---@return number degrees
function sheet.lettering(shape, text_height)
  local dimension = shapes.dimension(shape)
  local angle = 90 - (90 - shapes.angle(dimension.along)) % 180
  local up = shapes.polar(text_height, angle + 90)
  return dimension.text, dimension.middle + up * (up:dot(dimension.outward) > 0 and 0.4 or -1.3), angle
end

return sheet
