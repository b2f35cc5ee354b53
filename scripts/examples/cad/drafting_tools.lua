-- The tools that work point by point. Each says what it asks for, and what it makes of the points.
local pw = require "pickwire"
local shapes = require "shapes"

---@class cad.Tool
---@field name string
---@field key string
---@field prompts string[] One for each point.
---@field endless? boolean Whether it takes more points until it is told to finish.
---@field shape? fun(points: pw.Vec3[]): string, pw.Vec3[] The kind and the points of the new shape.
---@field motion? fun(points: pw.Vec3[]): cad.Motion What it does to the selection, if it has no `shape`.
---@field reading? fun(points: pw.Vec3[]): string Replaces the length and angle of the last step.
---@field one_number? boolean Whether its second prompt asks for a single number, which may then have a decimal comma.
---@field number? fun(value: number, points: pw.Vec3[]): pw.Vec3[]? All the points, if a typed number is no length.

local START = "Click the first point, or type x,y"
local NEXT = "Click the next point, or type a length, length<angle or dx,dy"

---@param points pw.Vec3[]
---@return number
local function turn_of(points)
  return (shapes.angle(points[3] - points[1]) - shapes.angle(points[2] - points[1]) + 180) % 360 - 180
end

---@param points pw.Vec3[]
---@return number
local function factor_of(points) return points[3]:distance(points[1]) / points[2]:distance(points[1]) end

---@type cad.Tool[]
local TOOLS = {
  {
    name = "line",
    key = "l",
    prompts = { START, NEXT .. ". Return ends the line" },
    endless = true,
    shape = function(points) return "line", points end,
  },
  {
    name = "rectangle",
    key = "r",
    prompts = { "Click a corner, or type x,y", "Click the opposite corner, or type width,height" },
    shape = function(points)
      local a, b = points[1], points[2]
      return "polygon", { a, pw.vec3(b.x, a.y), b, pw.vec3(a.x, b.y) }
    end,
    reading = function(points)
      local size = points[2] - points[1]
      return ("%s × %s mm"):format(shapes.numeral(math.abs(size.x)), shapes.numeral(math.abs(size.y)))
    end,
    number = function(side, points) return { points[1], points[1] + { side, side } } end,
  },
  {
    name = "circle",
    key = "c",
    prompts = { "Click the centre, or type x,y", "Click a point of the rim, or type the radius" },
    shape = function(points) return "circle", points end,
    reading = function(points) return ("R %s mm"):format(shapes.numeral(points[1]:distance(points[2]))) end,
    one_number = true,
    number = function(radius, points) return { points[1], points[1] + { radius, 0 } } end,
  },
  {
    name = "polygon",
    key = "p",
    prompts = { START, NEXT, NEXT .. ". Return closes the polygon" },
    endless = true,
    shape = function(points) return "polygon", points end,
  },
  {
    name = "dimension",
    key = "d",
    prompts = { "Click one end of what to measure", "Click the other end", "Click where the dimension goes" },
    shape = function(points) return "dimension", points end,
    reading = function(points) return shapes.numeral(points[1]:distance(points[2])) .. " mm" end,
  },
  {
    name = "move",
    key = "m",
    prompts = { "Click the point to move from", "Click where it goes, or type a length, length<angle or dx,dy" },
    motion = function(points) return { from = points[1], to = points[2], angle = 0, factor = 1 } end,
  },
  {
    name = "turn",
    key = "t",
    prompts = { "Click the point to turn about", "Click a point to turn, or type degrees", "Click where it turns to" },
    motion = function(points) return { from = points[1], to = points[1], angle = turn_of(points), factor = 1 } end,
    reading = function(points) return shapes.numeral(turn_of(points), 1) .. "°" end,
    one_number = true,
    number = function(angle, points) return { points[1], points[1] + { 1, 0 }, points[1] + shapes.polar(1, angle) } end,
  },
  {
    name = "scale",
    key = "s",
    prompts = { "Click the point to scale about", "Click a point to pull, or type a factor", "Click where it goes" },
    motion = function(points) return { from = points[1], to = points[1], angle = 0, factor = factor_of(points) } end,
    reading = function(points) return "× " .. shapes.numeral(factor_of(points), 3) end,
    one_number = true,
    number = function(factor, points)
      return factor > 0 and { points[1], points[1] + { 1, 0 }, points[1] + { factor, 0 } } or nil
    end,
  },
}

return TOOLS
