-- What dragging each handle does to the objects. Every step starts from how they stood at the press, so none drifts.
local Frame = require "pickwire.gizmo.frame"
local numbers = require "pickwire.tool.numbers"
local poses = require "pickwire.gizmo.poses"
local pw = require "pickwire"

local ZERO = pw.vec3(0, 0, 0)
local EDGE_ON = 0.25 -- Below this cosine, a ring's plane is too slanted to follow the pointer in.
local SMALLEST_FACTOR = 0.01

---Applies the drag to the end of a path of window points, in steps of `step` unless that is 0. Returns what to tell the
---user, and the pivot if that has moved.
---@alias pw.Motion fun(path: number[][], step: number): string?, pw.Vec3?

---@type table<string, fun(frame: pw.GizmoFrame, handle: pw.Handle, x: number, y: number, size: number): pw.Motion>
local motions = {}

local function rounded(value, step) return step > 0 and math.floor(value / step + 0.5) * step or value end

---@param value number
---@param fineness number The least difference that matters.
---@return string
local function shown(value, fineness) return numbers.format(value, numbers.decimals_for(fineness, 1), true) end

---@param fn fun(unit: pw.Vec3): pw.Vec3
---@return pw.Vec3[]
local function for_units(fn) return { fn(Frame.UNITS[1]), fn(Frame.UNITS[2]), fn(Frame.UNITS[3]) } end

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
  local families, normal = poses.of(frame), plane_of(frame, handle)
  local start = frame:reach(x, y, normal) or ZERO
  return function(path, step)
    local reached = frame:reach(path[#path][1], path[#path][2], normal)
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
    for _, siblings in ipairs(families) do
      poses.move(siblings, way)
    end
    return table.concat(words, "   "), frame.pivot + way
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
  local families, axis, rotations = poses.of(frame), plane_of(frame, handle), {}
  local follow = angle_follower(frame, axis, x, y, size)
  for _, siblings in ipairs(families) do
    rotations[siblings] = poses.values(siblings, "rotation")
  end
  return function(path, step)
    local degrees = 0
    for _, point in ipairs(path) do -- Turns add up on the way.
      degrees = rounded(follow(point[1], point[2]), step)
    end
    local turn = pw.quat(axis, degrees)
    local swing = for_units(function(unit) return turn * unit - unit end)
    for _, siblings in ipairs(families) do
      local before, own_turn, from, to = rotations[siblings], nil, nil, ZERO
      poses.move(siblings, ZERO, swing, function(object, i)
        own_turn = own_turn or turn_within(siblings.parent, axis, degrees)
        if not rawequal(from, before[i]) then
          from, to = before[i], (own_turn * pw.quat(before[i])):euler()
        end
        object.rotation = to
      end)
    end
    return shown(degrees, 0.1) .. "°"
  end
end

---Objects cannot be sheared, so each is stretched along its own axis that lies nearest to the gizmo's.
---@param siblings pw.Siblings
---@param axis pw.Vec3
---@return integer[]
local function nearest_axes(siblings, axis)
  local rotations, nearest = poses.values(siblings, "rotation"), {}
  for i, object in ipairs(siblings.objects) do
    if rawequal(rotations[i], rotations[i - 1]) then
      nearest[i] = nearest[i - 1]
    else
      local axes, best = Frame.axes_of(object), 1
      for k = 2, 3 do
        if math.abs(axes[k]:dot(axis)) > math.abs(axes[best]:dot(axis)) then best = k end
      end
      nearest[i] = best
    end
  end
  return nearest
end

function motions.scale(frame, handle, x, y, size)
  local families, axis, normal = poses.of(frame), frame.axes[handle.axis], plane_of(frame, handle)
  local start, scales, stretched, scale = frame:reach(x, y, normal), {}, {}, {}
  for _, siblings in ipairs(families) do
    scales[siblings], stretched[siblings] = poses.values(siblings, "scale"), axis and nearest_axes(siblings, axis)
  end
  return function(path, step)
    local to_x, to_y = table.unpack(path[#path])
    local reached = frame:reach(to_x, to_y, normal)
    if not (start and reached) then return nil end
    local factor = axis and reached:dot(axis) / start:dot(axis) or 2 ^ ((to_x - x + y - to_y) / size)
    factor = math.max(step > 0 and math.min(step, 1) or SMALLEST_FACTOR, 1 + rounded(factor - 1, step))
    local spread = for_units(function(unit) return (axis and axis * unit:dot(axis) or unit) * (factor - 1) end)
    for _, siblings in ipairs(families) do
      local before, only = scales[siblings], stretched[siblings]
      poses.move(siblings, ZERO, spread, function(object, i)
        scale[1], scale[2], scale[3] = before[i]:unpack()
        for k = only and only[i] or 1, only and only[i] or 3 do
          scale[k] = scale[k] * factor
        end
        object.scale = scale
      end)
    end
    return "× " .. shown(factor, 0.01)
  end
end

return motions
