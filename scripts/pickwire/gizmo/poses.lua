-- How the dragged objects stood at the press. A selection can be very large, so a step makes no garbage for each
-- object, and what depends on a parent alone is worked out once for all its children.
local geometry = require "pickwire.common.geometry"
local pw = require "pickwire"

local ZERO = pw.vec3(0, 0, 0)

---Objects that are placed in the frame of the same parent. Lists of numbers have three for each object.
---@class pw.Siblings
---@field parent? pw.Object
---@field objects pw.Object[]
---@field parents table<integer, pw.Object> Of each. That of one on the screen may be in the world, and not place it.
---@field positions number[]
---@field offsets number[] From the pivot to each origin, in the world.

local poses = {}

---@param list number[]
---@param vector pw.Vec3
local function append(list, vector)
  local last = #list
  list[last + 1], list[last + 2], list[last + 3] = vector:unpack()
end

---@param frame pw.GizmoFrame
---@return pw.Siblings[]
function poses.of(frame)
  local families, by_parent = {}, {}
  for _, object in ipairs(frame.objects) do
    local parent, position = geometry.carrier_of(object), object.position
    local siblings = by_parent[parent or false]
    if not siblings then
      siblings = { parent = parent, objects = {}, parents = {}, positions = {}, offsets = {} }
      families[#families + 1], by_parent[parent or false] = siblings, siblings
    end
    siblings.objects[#siblings.objects + 1] = object
    siblings.parents[#siblings.objects] = object.parent
    append(siblings.positions, position)
    append(siblings.offsets, object:to_world(ZERO) - frame.pivot)
  end
  return families
end

---The value that each of the siblings has for a property.
---@param siblings pw.Siblings
---@param property "rotation"|"scale"|"shear"
---@return pw.Vec3[] values Neighbours that are equal are the same Lua value.
function poses.values(siblings, property)
  local values = {}
  for i, object in ipairs(siblings.objects) do
    local value = object[property]
    values[i] = value == values[i - 1] and values[i - 1] or value
  end
  return values
end

local position = {}

---Moves each object that is still there, from where it stood, by a step in the world.
---@param siblings pw.Siblings
---@param shift pw.Vec3 The part of the step that all have in common.
---@param per_offset? pw.Vec3[] What each unit of its offset along X, Y and Z adds to that.
---@param change? fun(object: pw.Object, i: integer) Does more to each.
function poses.move(siblings, shift, per_offset, change)
  local parent, parents, from, offsets = siblings.parent, siblings.parents, siblings.positions, siblings.offsets
  if parent and parent.removed then return end
  local function within(step) return (step == ZERO and step or geometry.step_within(parent, step)):unpack() end
  local x, y, z = within(shift)
  per_offset = per_offset or { ZERO, ZERO, ZERO }
  local xx, xy, xz = within(per_offset[1])
  local yx, yy, yz = within(per_offset[2])
  local zx, zy, zz = within(per_offset[3])
  for i, object in ipairs(siblings.objects) do
    if not object.removed and object.parent == parents[i] then
      if change then change(object, i) end
      local at = 3 * i
      local a, b, c = offsets[at - 2], offsets[at - 1], offsets[at]
      position[1] = from[at - 2] + (x + a * xx + b * yx + c * zx)
      position[2] = from[at - 1] + (y + a * xy + b * yy + c * zy)
      position[3] = from[at] + (z + a * xz + b * yz + c * zz)
      object.position = position
    end
  end
end

return poses
