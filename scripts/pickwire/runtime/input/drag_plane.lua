-- Where in the world a drag starts, and the plane or axis that it follows.
local core = require "pickwire.core"
local geometry = require "pickwire.common.geometry"
local slide = require "pickwire.common.slide"

local NORMALS = { xy = core.vec3(0, 0, 1), xz = core.vec3(0, 1, 0), yz = core.vec3(1, 0, 0) }
local AXES = { x = core.vec3(1, 0, 0), y = core.vec3(0, 1, 0), z = core.vec3(0, 0, 1) }

---@param press pw.Event
---@param limit string|boolean|nil
---@return pw.Vec3 start
---@return pw.Slide
local function in_world(press, limit)
  local camera = (press.view or core.main_view).camera
  local anchor, forward = press.hit and press.hit.position or camera.target, geometry.axes(camera)
  local start = anchor + (slide.reach(camera, anchor, forward, press.x, press.y) or { 0, 0, 0 })
  if AXES[limit] then return start, slide.along(camera, start, AXES[limit], press.x, press.y) end
  return start, slide.in_plane(camera, start, NORMALS[limit] or forward, press.x, press.y)
end

---@param press pw.Event With no hit, the plane goes through the target of its view's camera.
---@param is_on_screen? boolean
---@param limit string|boolean|nil A value of `draggable`.
---@return pw.Vec3 start
---@return pw.Slide travel
return function(press, is_on_screen, limit)
  local start, travel = core.vec3(press.x, press.y, 0), slide.on_screen(press.x, press.y)
  if not is_on_screen then
    start, travel = in_world(press, limit)
  end
  local free = type(limit) == "string" and limit or "xyz"
  local mask = core.vec3(free:find "x" and 1 or 0, free:find "y" and 1 or 0, free:find "z" and 1 or 0)
  return start, function(x, y) return travel(x, y) * mask + { 0, 0, 0 } end -- Adding turns -0 into 0.
end
