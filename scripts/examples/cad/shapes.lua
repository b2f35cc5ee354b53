-- The geometry of shapes. A shape is a few points and a look, and is never changed: an edit makes another.
local pw = require "pickwire"

local shapes = {}

---@class cad.Shape
---@field kind "line"|"polygon"|"circle"|"dimension"
---@field points pw.Vec3[] In mm. A circle's: the centre, one on the rim. A dimension's: the ends, one on its line.
---@field color string As "#rrggbb".
---@field fill? string
---@field name? string
---@field direction? number The degrees along which a dimension measures, if not straight from end to end.

---Takes `from` to `to`, and turns and scales about it.
---@class cad.Motion
---@field from pw.Vec3
---@field to pw.Vec3
---@field angle number
---@field factor number

---The fewest and the most points of each kind.
shapes.KINDS = { line = { 2, math.huge }, polygon = { 3, math.huge }, circle = { 2, 2 }, dimension = { 3, 3 } }
local FARTHEST = 1e9

---What is out of range stays so, for `fault` to find, but comes within what a vector can hold.
---@param number number
---@return number
function shapes.limited(number) return math.max(-2 * FARTHEST, math.min(number, 2 * FARTHEST)) end

---Rounds to a picometre, so that a quarter turn of (10, 0) is (0, 10) and points that should meet are equal.
---@param point pw.Vec3
---@return pw.Vec3
function shapes.tidy(point)
  return pw.vec3((shapes.limited(point.x) * 1e9 + 0.5) // 1 / 1e9, (shapes.limited(point.y) * 1e9 + 0.5) // 1 / 1e9)
end

---@param number number
---@param decimals? integer At most; 2 by default.
---@return string
function shapes.numeral(number, decimals)
  local text = ("%." .. (decimals or 2) .. "f"):format(number):gsub("%.?0+$", "")
  return text == "-0" and "0" or text
end

---@param step pw.Vec3
---@return number degrees
function shapes.angle(step) return math.deg(math.atan(step.y, step.x)) end

---@param length number
---@param degrees number
---@return pw.Vec3
function shapes.polar(length, degrees)
  local radians = math.rad(degrees)
  return pw.vec3(math.cos(radians), math.sin(radians)) * length
end

---The length of a straight line, what a dimension reads, or a circle's radius.
---@param shape cad.Shape
---@return number
function shapes.span(shape)
  local step = shape.points[2] - shape.points[1]
  return shape.direction and math.abs(step:dot(shapes.polar(1, shape.direction))) or step:length()
end

---@param shape cad.Shape
---@return boolean
function shapes.is_closed(shape) return shape.kind == "polygon" or shape.kind == "circle" end

---@param shape cad.Shape
---@return boolean
function shapes.has_edges(shape) return shape.kind == "polygon" or shape.kind == "line" end

---What is wrong with a shape, if anything. Edits and files meet the same test, so whatever is saved will open.
---@param shape cad.Shape
---@return string?
function shapes.fault(shape)
  local points, fewest, most = shape.points, table.unpack(shapes.KINDS[shape.kind])
  if #points < fewest or #points > most then
    return ("a %s needs %s%d points"):format(shape.kind, most > fewest and "at least " or "", fewest)
  end
  local has_size = shapes.span(shape) > 1e-9
  for _, point in ipairs(points) do
    local in_range = math.abs(point.x) <= FARTHEST and math.abs(point.y) <= FARTHEST
    if not in_range then return "a point lies more than 1,000 km from the origin" end
    has_size = has_size or shapes.has_edges(shape) and point ~= points[1]
  end
  return not has_size and ("the %s has no size"):format(shape.kind) or nil
end

---@param shape cad.Shape
---@param changes table A field that is `false` is dropped.
---@return cad.Shape
function shapes.with(shape, changes)
  local copy = { kind = shape.kind, points = shape.points, color = shape.color, fill = shape.fill, name = shape.name }
  copy.direction = shape.direction
  for key, value in pairs(changes) do
    copy[key] = value or nil
  end
  return copy
end

---@param shape cad.Shape
---@param place fun(point: pw.Vec3, index: integer): pw.Vec3
---@return cad.Shape
function shapes.mapped(shape, place)
  local points = {}
  for i, point in ipairs(shape.points) do
    points[i] = shapes.tidy(place(point, i))
  end
  return shapes.with(shape, { points = points })
end

---@param shape cad.Shape
---@param motion cad.Motion
---@return cad.Shape
function shapes.moved(shape, motion)
  local x_axis, y_axis = shapes.polar(motion.factor, motion.angle), shapes.polar(motion.factor, motion.angle + 90)
  local from, to = motion.from, motion.to
  local moved = shapes.mapped(shape, function(p) return to + x_axis * (p.x - from.x) + y_axis * (p.y - from.y) end)
  moved.direction = shape.direction and (shape.direction + motion.angle) % 180
  return moved
end

---The straight edges of a line or a polygon. Edge i starts at point i.
---@param shape cad.Shape
---@return pw.Vec3[][]
function shapes.edges(shape)
  local points, edges = shape.points, {}
  for i = 1, shapes.has_edges(shape) and #points - (shape.kind == "line" and 1 or 0) or 0 do
    edges[i] = { points[i], points[i % #points + 1] }
  end
  return edges
end

---@type table<integer, pw.Vec3[]> The points of a circle of radius 1, by their count.
local unit_rims = {}

---@param shape cad.Shape
---@param count integer
---@return pw.Vec3[] points Evenly around a circle, from its rightmost.
function shapes.rim(shape, count)
  local points, centre, radius, units = {}, shape.points[1], shapes.span(shape), unit_rims[count] or {}
  for i = 1, count do
    units[i] = units[i] or shapes.polar(1, 360 * (i - 1) / count)
    points[i] = centre + units[i] * radius
  end
  unit_rims[count] = units
  return points
end

---The points that a dimension can hold on to.
---@param shape cad.Shape
---@return pw.Vec3[]
function shapes.anchors(shape)
  if shape.kind ~= "circle" then return shapes.has_edges(shape) and shape.points or {} end
  local anchors = { shape.points[1] }
  for i, point in ipairs(shapes.rim(shape, 4)) do
    anchors[i + 1] = shapes.tidy(point)
  end
  return anchors
end

---How a dimension is drawn, in the window and in exports alike.
---@param shape cad.Shape
---@return {strokes: pw.Vec3[][], text: string, middle: pw.Vec3, along: pw.Vec3, outward: pw.Vec3}
function shapes.dimension(shape)
  local a, b, through = table.unpack(shape.points)
  local along = shapes.polar(1, shape.direction or shapes.angle(b - a))
  along = along:dot(b - a) < 0 and -along or along
  local across = pw.vec3(-along.y, along.x)
  local from, to = a + across * (through - a):dot(across), b + across * (through - b):dot(across)
  local offset = (through - a:lerp(b, 0.5)):dot(across)
  local outward = offset < 0 and -across or across
  local head = math.min(shapes.span(shape) / 5, math.max(math.abs(offset) / 4, shapes.span(shape) / 80))
  local back, barb = along * head, across * (head / 3.5)
  local strokes = {
    { from, to },
    { a, from + outward * (head / 2) },
    { b, to + outward * (head / 2) },
    { from + back + barb, from, from + back - barb },
    { to - back + barb, to, to - back - barb },
  }
  local text = shapes.numeral(shapes.span(shape))
  return { strokes = strokes, text = text, middle = from:lerp(to, 0.5), along = along, outward = outward }
end

---@param shape cad.Shape
---@param sides integer For a circle.
---@return pw.Vec3[][] polylines
function shapes.strokes(shape, sides)
  if shape.kind == "dimension" then return shapes.dimension(shape).strokes end
  local points = shape.kind == "circle" and shapes.rim(shape, sides)
    or table.move(shape.points, 1, #shape.points, 1, {})
  if shapes.is_closed(shape) then points[#points + 1] = points[1] end
  return { points }
end

---@param list cad.Shape[] Not empty.
---@return pw.Vec3 least
---@return pw.Vec3 greatest
function shapes.bounds(list)
  local left, bottom, right, top = math.huge, math.huge, -math.huge, -math.huge
  for _, shape in ipairs(list) do
    for _, stroke in ipairs(shapes.strokes(shape, 4)) do
      for _, point in ipairs(stroke) do
        local x, y = point:unpack()
        left, right, bottom, top =
          x < left and x or left, x > right and x or right, y < bottom and y or bottom, y > top and y or top
      end
    end
  end
  return pw.vec3(left, bottom), pw.vec3(right, top)
end

return shapes
