-- The camera's geometry, as tools need it.
local pw = require "pickwire"

local view = {}

---The camera's directions in the world. They come from its rays, so they hold even when it looks along `up`.
---@return pw.Vec3 forward, pw.Vec3 right, pw.Vec3 up
function view.axes()
  local width, height = pw.window.width, pw.window.height
  local middle, forward = pw.camera:ray(width / 2, height / 2)
  local side, slanted = pw.camera:ray(width / 2 + height, height / 2)
  local right = pw.camera.projection == "perspective" and slanted - forward * slanted:dot(forward) or side - middle
  right = right / right:length()
  return forward, right, right:cross(forward)
end

---How far a world point lies in front of the camera.
---@param point pw.Vec3
---@return number
function view.depth(point) return (point - pw.camera.position):dot((view.axes())) end

---The length in the world of one window point, at a depth.
---@param depth number
---@return number
function view.point_size(depth)
  local camera = pw.camera
  local seen = camera.projection == "perspective" and 2 * depth * math.tan(math.rad(camera.fov) / 2) or camera.height
  return seen / math.max(1, pw.window.height)
end

---Turns a vector about a unit axis.
---@param vector pw.Vec3
---@param axis pw.Vec3
---@param degrees number
---@return pw.Vec3
function view.turned(vector, axis, degrees)
  local cos, sin = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  return vector * cos + axis:cross(vector) * sin + axis * (axis:dot(vector) * (1 - cos))
end

---@param object? pw.Object
---@return boolean
function view.is_on_screen(object)
  while object and not object.removed do
    if object.space == "screen" then return true end
    object = object.parent
  end
  return false
end

return view
