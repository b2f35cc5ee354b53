-- What dragging each handle does to the objects. Every step starts from how they stood at the press, so none drifts.
local Frame = require "pickwire.gizmo.frame"
local numbers = require "pickwire.tool.numbers"
local pw = require "pickwire"
local view = require "pickwire.tool.view"

local ZERO = pw.vec3(0, 0, 0)
local EDGE_ON = 0.25 -- Below this cosine, a ring's plane is too slanted to follow the pointer in.
local SMALLEST_FACTOR = 0.01

---Applies the drag as far as a window point, in steps of `step` unless that is 0. Returns what to tell the user.
---@alias pw.Motion fun(x: number, y: number, step: number): string?

---@type table<string, fun(frame: pw.GizmoFrame, handle: pw.Handle, x: number, y: number, size: number): pw.Motion>
local motions = {}

local function rounded(value, step) return step > 0 and math.floor(value / step + 0.5) * step or value end

---@param value number
---@param fineness number The least difference that matters.
---@return string
local function shown(value, fineness) return numbers.format(value, numbers.decimals_for(fineness, 1), true) end

---@class pw.Pose
---@field object pw.Object
---@field parent? pw.Object
---@field offset pw.Vec3 From the pivot to its origin, in the world.
---@field position pw.Vec3
---@field rotation pw.Vec3
---@field scale pw.Vec3
---@field nearest_axis? integer

---Makes the function that calls `change` for each object with its pose at the press, and shifts the object by the
---world step that `change` returns.
---@param frame pw.GizmoFrame
---@return fun(change: fun(pose: pw.Pose): pw.Vec3)
local function poser(frame)
  local poses = {}
  for i, object in ipairs(frame.objects) do
    poses[i] = { object = object, parent = object.parent, offset = object:to_world(ZERO) - frame.pivot }
    poses[i].position, poses[i].rotation, poses[i].scale = object.position, object.rotation, object.scale
  end
  return function(change)
    for _, pose in ipairs(poses) do
      if not pose.object.removed and pose.object.parent == pose.parent then
        pose.object.position = pose.position + view.step_within(pose.parent, change(pose))
      end
    end
  end
end

---The normal of the plane that a handle slides in.
---@param frame pw.GizmoFrame
---@param handle pw.Handle
---@return pw.Vec3
local function plane_of(frame, handle)
  local axis, sight = frame.axes[handle.axis], frame:sight()
  if handle.kind == "axis" then return sight - axis * sight:dot(axis) end
  return axis or frame:upright() * Frame.UNITS[3]
end

function motions.move(frame, handle, x, y)
  local each, normal = poser(frame), plane_of(frame, handle)
  local start = frame:reach(x, y, normal) or ZERO
  return function(to_x, to_y, step)
    local reached = frame:reach(to_x, to_y, normal)
    if not reached then return nil end
    local way, words = ZERO, {}
    for i, axis in ipairs(frame.axes) do
      local free = handle.kind == "centre" or (handle.kind == "axis") == (i == handle.axis)
      if free and not (frame.on_screen and i == 3) then
        local length = rounded((reached - start):dot(axis), step)
        way, words[#words + 1] =
          way + axis * length, ("%s %s"):format(("XYZ"):sub(i, i), shown(length, frame:point_size()))
      end
    end
    each(function() return way end)
    return table.concat(words, "   ")
  end
end

---Makes the function that gives the angle, in degrees, by which the pointer has gone around an axis.
---@param frame pw.GizmoFrame
---@param axis pw.Vec3
---@param size number The ring's radius in points.
---@return fun(x: number, y: number): number
local function angle_follower(frame, axis, x, y, size)
  local sight = frame:sight()
  if math.abs(axis:dot(sight)) < EDGE_ON then -- The ring's near side rolls with the pointer, like a wheel's.
    local from_x, from_y = frame:project(frame.pivot)
    local along_x, along_y = frame:project(frame.pivot + sight:cross(axis):normalized() * frame:point_size())
    return function(to_x, to_y)
      return math.deg(((to_x - x) * (along_x - from_x) + (to_y - y) * (along_y - from_y)) / size)
    end
  end
  local last, angle = frame:reach(x, y, axis), 0
  return function(to_x, to_y)
    local now = frame:reach(to_x, to_y, axis)
    if last and now then angle = angle + math.deg(math.atan(last:cross(now):dot(axis), last:dot(now))) end
    last = now or last
    return angle
  end
end

---The same turn, as an object's parent sees it. A mirror reverses its sense.
---@param parent? pw.Object
---@param axis pw.Vec3
---@param degrees number
---@return pw.Quat
local function turn_within(parent, axis, degrees)
  if not parent then return pw.quat(axis, degrees) end
  local x, y, z = table.unpack(Frame.axes_of(parent))
  local own = pw.vec3(axis:dot(x), axis:dot(y), axis:dot(z))
  if own:length() < 1e-9 then return pw.quat() end
  return pw.quat(own, x:cross(y):dot(z) < 0 and -degrees or degrees)
end

function motions.turn(frame, handle, x, y, size)
  local each, axis = poser(frame), plane_of(frame, handle)
  local follow = angle_follower(frame, axis, x, y, size)
  return function(to_x, to_y, step)
    local degrees = rounded(follow(to_x, to_y), step)
    local turn = pw.quat(axis, degrees)
    each(function(pose)
      pose.object.rotation = turn_within(pose.parent, axis, degrees) * pw.quat(pose.rotation)
      return turn * pose.offset - pose.offset
    end)
    return shown(degrees, 0.1) .. "°"
  end
end

---Objects cannot be sheared, so each is stretched along its own axis that lies nearest to `axis`.
---@param pose pw.Pose
---@param axis pw.Vec3
---@param factor number
---@return number[]
local function stretched(pose, axis, factor)
  local scale, nearest = { pose.scale:unpack() }, pose.nearest_axis or 1
  local axes = pose.nearest_axis and {} or Frame.axes_of(pose.object)
  for i = 2, #axes do
    if math.abs(axes[i]:dot(axis)) > math.abs(axes[nearest]:dot(axis)) then nearest = i end
  end
  pose.nearest_axis, scale[nearest] = nearest, scale[nearest] * factor
  return scale
end

function motions.scale(frame, handle, x, y, size)
  local each, axis, normal = poser(frame), frame.axes[handle.axis], plane_of(frame, handle)
  local start = frame:reach(x, y, normal)
  return function(to_x, to_y, step)
    local reached = frame:reach(to_x, to_y, normal)
    if not (start and reached) then return nil end
    local factor = axis and reached:dot(axis) / start:dot(axis) or 2 ^ ((to_x - x + y - to_y) / size)
    factor = math.max(step > 0 and math.min(step, 1) or SMALLEST_FACTOR, 1 + rounded(factor - 1, step))
    each(function(pose)
      pose.object.scale = axis and stretched(pose, axis, factor) or pose.scale * factor
      return (axis and axis * pose.offset:dot(axis) or pose.offset) * (factor - 1)
    end)
    return "× " .. shown(factor, 0.01)
  end
end

return motions
