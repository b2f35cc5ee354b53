-- Geometry and picks, as tools need them.
local core = require "pickwire.core"

local geometry = {}

---The camera's directions in the world. When it looks along `up`, only its rays tell which way is right.
---@param camera pw.Camera
---@return pw.Vec3 forward, pw.Vec3 right, pw.Vec3 up
function geometry.axes(camera)
  local left, top, width, height = camera.view:rect()
  local x, y = left + width / 2, top + height / 2
  local middle, forward = camera:ray(x, y)
  local right = forward:cross(camera.up:normalized())
  if right:length() < 1e-12 then
    local side, slanted = camera:ray(x + math.max(1, height), y)
    right = camera.projection == "perspective" and slanted - forward * slanted:dot(forward) or side - middle
  end
  right = right:normalized()
  return forward, right, right:cross(forward)
end

---The direction in which the viewer sees a point.
---@param camera pw.Camera
---@param point pw.Vec3
---@return pw.Vec3
function geometry.sight(camera, point)
  local way = point - camera.position
  return camera.projection == "perspective" and way:length() > 0 and way:normalized() or (geometry.axes(camera))
end

---The length in the world of one window point, at a depth.
---@param camera pw.Camera
---@param depth number
---@return number
function geometry.point_size(camera, depth)
  local _, _, _, height = camera.view:rect()
  local seen = camera.projection == "perspective" and 2 * depth * math.tan(math.rad(camera.fov) / 2) or camera.height
  return seen / math.max(1, height)
end

---The object in whose frame another is placed: its parent, unless that is in the world and it is on the screen.
---@param object pw.Object
---@return pw.Object?
function geometry.carrier_of(object)
  local parent = object.parent
  if parent and (object.space ~= "screen" or geometry.is_on_screen(parent)) then return parent end
end

---Whether three axes span less than space, as those of a 2D thing may.
---@param x pw.Vec3
---@param y pw.Vec3
---@param z pw.Vec3
---@return boolean
function geometry.is_flat(x, y, z) return math.abs(x:normalized():cross(y:normalized()):dot(z:normalized())) < 1e-12 end

---A step in the world, as the children of `parent` count it.
---@param parent? pw.Object
---@param step pw.Vec3
---@return pw.Vec3
function geometry.step_within(parent, step)
  if not parent then return step end
  local axes, parts = { parent:axes() }, {}
  local is_flat = geometry.is_flat(table.unpack(axes)) -- Then they move along the axes that are left.
  for i, axis in ipairs(axes) do
    local across = is_flat and axis:normalized()
      or axes[i % 3 + 1]:normalized():cross(axes[(i + 1) % 3 + 1]:normalized())
    parts[i] = axis:length() > 0 and step:dot(across) / axis:dot(across) + 0 or 0
  end
  return core.vec3(parts)
end

---@param object? pw.Object
---@return boolean
function geometry.is_on_screen(object)
  while object and not object.removed do
    if object.space == "screen" then return true end
    object = object.parent
  end
  return false
end

---@param object? pw.Object
---@return pw.Object? overlay The outermost of the object and its parents that is one.
function geometry.overlay_of(object)
  local overlay
  while object do
    overlay, object = object.overlay and object or overlay, object.parent
  end
  return overlay
end

---`pw.pick` with the handles of tools out of the way.
---@param x number
---@param y number
---@param options table
---@return pw.Hit?
function geometry.pick(x, y, options)
  options.ignore = {}
  while true do
    local hit = core.pick(x, y, options)
    local overlay = hit and geometry.overlay_of(hit.object)
    if not overlay then return hit end
    table.insert(options.ignore, overlay)
  end
end

---The hit on the vertex or edge that shows nearest to a window point, if that is within `radius` points.
---@param view? pw.View
---@param x number
---@param y number
---@param element "vertex"|"edge"
---@param radius number
---@return pw.Hit?
function geometry.snap(view, x, y, element, radius)
  local hit = geometry.pick(x, y, { radius = radius, element = element, view = view })
  if not hit or not hit[element] then return nil end
  local at_x, at_y = hit.position.x, hit.position.y
  if not geometry.is_on_screen(hit.object) then
    at_x, at_y = hit.view.camera:project(hit.position)
  end
  return (at_x - x) ^ 2 + (at_y - y) ^ 2 <= (radius + 1) ^ 2 and hit or nil
end

return geometry
