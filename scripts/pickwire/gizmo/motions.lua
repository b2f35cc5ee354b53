-- What dragging each handle does to the objects. Every step starts from how they stood at the press, so none drifts.
local Frame = require "pickwire.gizmo.frame"
local geometry = require "pickwire.common.geometry"
local numbers = require "pickwire.tool.numbers"
local poses = require "pickwire.gizmo.poses"
local pw = require "pickwire"

local ZERO = pw.vec3(0, 0, 0)
local EDGE_ON = 0.25 -- Below this cosine, a ring's plane is too slanted to follow the pointer in.
local SMALLEST_FACTOR, LARGEST_FACTOR = 0.01, 100 -- Of one drag.
local SHORTEST_LEVER = 0.2 -- Of an arrow's length: where its shaft begins.
local ROUNDING = 1e-9

---Applies the drag to the end of a path of window points, in steps of `step` unless that is 0. Returns what to tell the
---user, and the pivot if that has moved.
---@alias pw.Motion fun(path: number[][], step: number): string, pw.Vec3?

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

function motions.move(frame, handle, x, y)
  local families, slide = poses.of(frame), frame:slide(handle, x, y)
  return function(path, step)
    local reached = slide(table.unpack(path[#path]))
    local way, words = ZERO, {}
    for i, axis in ipairs(frame.axes) do
      local free = handle.kind == "centre" or (handle.kind == "axis") == (i == handle.axis)
      if free and not (frame.on_screen and i == 3) then
        local length = rounded(reached:dot(axis), step)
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
  local last, angle = (frame:reach(x, y, axis) or ZERO):normalized(), 0
  return function(to_x, to_y)
    local now = frame:reach(to_x, to_y, axis)
    now = now and now:length() > frame:point_size() / 2 and now:normalized() or last -- The pivot has no direction.
    angle, last = angle + math.deg(math.atan(last:cross(now):dot(axis), last:dot(now))), now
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

---Whether objects can be given any axes under this parent.
---@param parent? pw.Object
---@return boolean
local function has_volume(parent) return not (parent and geometry.is_flat(parent:axes())) end

---Whether a parent stretches or slants its children, so that a turn within it would change their shape in the world.
---@param parent? pw.Object
---@return boolean
local function distorts(parent)
  if not parent then return false end
  local axes = { parent:axes() }
  for i, axis in ipairs(axes) do
    local other, square = axes[i % 3 + 1], axis:dot(axis)
    if math.max(math.abs(other:dot(other) - square), math.abs(axis:dot(other))) > ROUNDING * square then return true end
  end
  return false
end

---Makes the function that turns or stretches an object in the world from how it is now, with a shear if that takes one.
---@param object pw.Object
---@return fun(map: fun(axis: pw.Vec3): pw.Vec3)
local function reshaper(object)
  local x, y, z = object:axes()
  return function(map) object:set_axes(map(x), map(y), map(z)) end
end

---Makes the function that gives each of the siblings its share of a turn.
---@param siblings pw.Siblings
---@param axis pw.Vec3
---@return fun(degrees: number): fun(object: pw.Object, i: integer)
local function turner(siblings, axis)
  local parent = siblings.parent
  if distorts(parent) and has_volume(parent) then
    local reshape = {}
    for i, object in ipairs(siblings.objects) do
      reshape[i] = reshaper(object)
    end
    return function(degrees)
      local turn = pw.quat(axis, degrees)
      local function turned(direction) return turn * direction end
      return function(_, i) reshape[i](turned) end
    end
  end
  local before = poses.values(siblings, "rotation")
  return function(degrees)
    local turn, from, to = nil, nil, ZERO
    return function(object, i)
      turn = turn or turn_within(parent, axis, degrees)
      if not rawequal(from, before[i]) then
        from, to = before[i], (turn * pw.quat(before[i])):euler(before[i])
      end
      object.rotation = to
    end
  end
end

function motions.turn(frame, handle, x, y, size)
  local families, axis, turners = poses.of(frame), frame:axis_of(handle), {}
  local follow = angle_follower(frame, axis, x, y, size)
  for i, siblings in ipairs(families) do
    turners[i] = turner(siblings, axis)
  end
  return function(path, step)
    local degrees = 0
    for _, point in ipairs(path) do -- Turns add up on the way.
      degrees = rounded(follow(point[1], point[2]), step)
    end
    local turn = pw.quat(axis, degrees)
    local swing = for_units(function(unit) return turn * unit - unit end)
    for i, siblings in ipairs(families) do
      poses.move(siblings, ZERO, swing, turners[i](degrees))
    end
    return shown(degrees, 0.1) .. "°"
  end
end

---@param object pw.Object
---@param direction pw.Vec3
---@return integer axis The object's own that lies nearest to the direction.
---@return boolean is_exact Whether a change of that one scale stretches it along the direction and no other.
local function nearest_axis(object, direction)
  local best, shares = 1, {}
  for i, axis in ipairs(Frame.axes_of(object)) do
    shares[i] = math.abs(axis:dot(direction))
    if shares[i] > shares[best] then best = i end
  end
  local others = shares[1] + shares[2] + shares[3] - shares[best]
  return best, others < ROUNDING and shares[best] > 1 - ROUNDING and object.shear == ZERO
end

---How each of the siblings is stretched along a direction: by one of its scales, or by taking a shear.
---@param siblings pw.Siblings
---@param direction pw.Vec3
---@return (integer|fun(map: function))[]
local function ways_to_stretch(siblings, direction)
  local rotations, shears, ways = poses.values(siblings, "rotation"), poses.values(siblings, "shear"), {}
  local may_shear, axis, is_exact = has_volume(siblings.parent), 1, true
  for i, object in ipairs(siblings.objects) do
    if not (rawequal(rotations[i], rotations[i - 1]) and rawequal(shears[i], shears[i - 1])) then
      axis, is_exact = nearest_axis(object, direction)
    end
    ways[i] = may_shear and not is_exact and reshaper(object) or axis
  end
  return ways
end

---Makes the function that gives the factor for a window point.
---@param frame pw.GizmoFrame
---@param handle pw.Handle
---@param size number The length of an arrow, in points.
---@return fun(x: number, y: number): number
local function factor_follower(frame, handle, x, y, size)
  local axis = frame.axes[handle.axis]
  if not axis then
    return function(to_x, to_y) return 2 ^ ((to_x - x + y - to_y) / size) end
  end
  local from_pivot = frame:slide(handle, frame:project(frame.pivot))
  local start = from_pivot(x, y):dot(axis)
  local lever = math.max(start, SHORTEST_LEVER * size * frame:point_size())
  return function(to_x, to_y) return 1 + (from_pivot(to_x, to_y):dot(axis) - start) / lever end
end

function motions.scale(frame, handle, x, y, size)
  local families, axis, follow = poses.of(frame), frame.axes[handle.axis], factor_follower(frame, handle, x, y, size)
  local scales, ways, scale = {}, {}, {}
  for _, siblings in ipairs(families) do
    scales[siblings], ways[siblings] = poses.values(siblings, "scale"), axis and ways_to_stretch(siblings, axis) or {}
  end
  return function(path, step)
    local factor = math.min(follow(table.unpack(path[#path])), LARGEST_FACTOR)
    factor = math.max(step > 0 and math.min(step, 1) or SMALLEST_FACTOR, 1 + rounded(factor - 1, step))
    local function gain(way) return (axis and axis * way:dot(axis) or way) * (factor - 1) end
    local function stretched(way) return way + gain(way) end
    local spread = for_units(gain)
    for _, siblings in ipairs(families) do
      local before, how = scales[siblings], ways[siblings]
      poses.move(siblings, ZERO, spread, function(object, i)
        local way = how[i]
        if type(way) == "function" then return way(stretched) end
        scale[1], scale[2], scale[3] = before[i]:unpack()
        for k = way or 1, way or 3 do
          scale[k] = scale[k] * factor
        end
        object.scale = scale
      end)
    end
    return "× " .. shown(factor, 0.01)
  end
end

return motions
