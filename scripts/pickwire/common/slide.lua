-- Turns the pointer's movement into movement in the world, in a plane or along an axis.
--
-- The grabbed point stays under the pointer where it can. Near a plane's horizon, and for a plane seen edge on or an
-- axis seen end on, one pixel covers an endless stretch of the world. There the movement is limited or found another
-- way, so that a drag never sends anything out of reach. Past the horizon the point stays where it last was.
local core = require "pickwire.core"
local geometry = require "pickwire.common.geometry"

local FARTHEST = 20 -- Times its distance from the eye: how far off one drag can take a point.
-- The sine of the least angle between the line of sight and a plane that can be followed. In perspective the ground is
-- often seen at a small one, and the horizon puts a limit on the way.
local GRAZING = { perspective = 0.03, orthographic = 0.1 }
local END_ON = 0.1 -- Likewise for an axis.

---Gives the whole way from where the drag began, for a window point.
---@alias pw.Slide fun(x: number, y: number): pw.Vec3

local slide = {}

---From a point of a plane to where the pointer meets that plane, or as far as one drag may go in that direction.
---It works relative to the anchor, so unlike `camera:unproject` it takes anchors beyond the range of positions.
---@param camera pw.Camera
---@param anchor pw.Vec3
---@param normal pw.Vec3 Of length 1.
---@param x number
---@param y number
---@return pw.Vec3? way Nil past the plane's horizon.
function slide.reach(camera, anchor, normal, x, y)
  local origin, direction = camera:ray(x, y)
  local is_perspective = camera.projection == "perspective"
  local start = (is_perspective and camera.position or origin) - anchor
  local height, slope = start:dot(normal), direction:dot(normal)
  if not is_perspective then -- The camera may have turned the plane edge on since the drag began.
    return math.abs(slope) > GRAZING.orthographic / 2 and start - direction * (height / slope) or nil
  end
  if height * slope >= 0 then return nil end
  local farthest = FARTHEST * start:length()
  if math.abs(height) < farthest * math.abs(slope) then return start - direction * (height / slope) end
  return start - normal * height + (direction - normal * slope):normalized() * math.sqrt(farthest ^ 2 - height ^ 2)
end

---@param camera pw.Camera
---@param anchor pw.Vec3
---@param normal pw.Vec3
---@param x number
---@param y number
---@return pw.Slide
local function follow(camera, anchor, normal, x, y)
  local start = slide.reach(camera, anchor, normal, x, y) or core.vec3(0, 0, 0)
  local last = start
  return function(to_x, to_y)
    last = slide.reach(camera, anchor, normal, to_x, to_y) or last
    return last - start
  end
end

---In a plane. Seen edge on, that is a line, and the way is along it.
---@param camera pw.Camera
---@param anchor pw.Vec3 The point that is grabbed.
---@param normal pw.Vec3 Of length 1.
---@param x number Where the drag begins.
---@param y number
---@return pw.Slide
function slide.in_plane(camera, anchor, normal, x, y)
  local sight = geometry.sight(camera, anchor)
  if math.abs(sight:dot(normal)) >= GRAZING[camera.projection] then return follow(camera, anchor, normal, x, y) end
  return slide.along(camera, anchor, sight:cross(normal):normalized(), x, y)
end

---Along an axis. Seen end on, it is followed away from the viewer as the pointer goes up.
---@param camera pw.Camera
---@param anchor pw.Vec3 The point that is grabbed.
---@param axis pw.Vec3 Of length 1.
---@param x number Where the drag begins.
---@param y number
---@return pw.Slide
function slide.along(camera, anchor, axis, x, y)
  local sight, depth = geometry.sight(camera, anchor), camera:depth(anchor)
  local facing = sight - axis * sight:dot(axis) -- The normal of the plane through the axis that is best seen.
  if facing:length() >= END_ON then
    local across = follow(camera, anchor, facing:normalized(), x, y)
    return function(to_x, to_y) return axis * across(to_x, to_y):dot(axis) end
  end
  local away, point_size = sight:dot(axis) < 0 and -axis or axis, geometry.point_size(camera, depth)
  local least, most = -math.huge, math.huge
  if camera.projection == "perspective" then
    least, most = depth / FARTHEST - depth, depth * FARTHEST - depth
  end
  return function(_, to_y) return away * math.max(least, math.min((y - to_y) * point_size, most)) end
end

---In the window, for things in screen space.
---@param x number Where the drag begins.
---@param y number
---@return pw.Slide
function slide.on_screen(x, y)
  return function(to_x, to_y) return core.vec3(to_x - x, to_y - y, 0) end
end

return slide
