-- Turns the pointer's way across the window into a way through the world, in a plane or along an axis.
local pw = require "pickwire"

local PARALLEL = 1e-9

local NORMALS = { xy = { 0, 0, 1 }, xz = { 0, 1, 0 }, yz = { 1, 0, 0 } }
local AXES = { x = { 1, 0, 0 }, y = { 0, 1, 0 }, z = { 0, 0, 1 } }

---@param limit string|boolean|nil A value of `draggable`.
---@return pw.Vec3
local function plane_normal(limit)
  if NORMALS[limit] then return pw.vec3(NORMALS[limit]) end
  local _, forward = pw.camera:ray(pw.window.width / 2, pw.window.height / 2)
  if not AXES[limit] then return forward end
  -- Of the planes through the axis, the one that faces the camera most.
  local axis = pw.vec3(AXES[limit])
  return forward - axis * forward:dot(axis)
end

---@param anchor pw.Vec3
---@param normal pw.Vec3
---@return fun(x: number, y: number): pw.Vec3?
local function in_world(anchor, normal)
  return function(x, y)
    local origin, direction = pw.camera:ray(x, y)
    local slope = direction:dot(normal)
    if math.abs(slope) < PARALLEL then return nil end
    local distance = (anchor - origin):dot(normal) / slope
    if distance < 0 and pw.camera.projection == "perspective" then return nil end
    return origin + direction * distance
  end
end

local function on_screen(x, y) return pw.vec3(x, y, 0) end

---@param press pw.Event With no hit, the plane goes through the camera's target.
---@param is_on_screen? boolean
---@param limit string|boolean|nil A value of `draggable`.
---@return pw.Vec3 start
---@return fun(x: number, y: number): pw.Vec3? travel The whole way from the start; nil past the plane's horizon.
return function(press, is_on_screen, limit)
  local anchor = press.hit and press.hit.position or pw.camera.target
  local locate = is_on_screen and on_screen or in_world(anchor, plane_normal(limit))
  local start = locate(press.x, press.y) or anchor
  local free = type(limit) == "string" and limit or "xyz"
  local mask = pw.vec3(free:find "x" and 1 or 0, free:find "y" and 1 or 0, free:find "z" and 1 or 0)
  return start,
    function(to_x, to_y)
      local point = locate(to_x, to_y)
      return point and (point - start) * mask + { 0, 0, 0 } -- Adding turns -0 into 0.
    end
end
