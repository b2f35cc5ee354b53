-- Where the gizmo stands for a selection, and how the pointer's position reaches into that space.
local geometry = require "pickwire.common.geometry"
local pw = require "pickwire"
local slide = require "pickwire.common.slide"
local tables = require "pickwire.common.tables"

local ZERO = pw.vec3(0, 0, 0)
local UNITS = { pw.vec3(1, 0, 0), pw.vec3(0, 1, 0), pw.vec3(0, 0, 1) }

---@class pw.GizmoFrame
---@field objects pw.Object[] The selected objects that no other selected one carries along.
---@field pivot pw.Vec3
---@field turn pw.Quat From the world's axes to the gizmo's.
---@field axes pw.Vec3[]
---@field on_screen boolean Whether its coordinates are window points.
---@field camera pw.Camera The viewer. Only a frame from `seen_in` has one.
local Frame = {}
Frame.__index = Frame
Frame.UNITS = UNITS

---The directions of an object's axes in the world. One that is scaled to nothing is square to the other two.
---@param object pw.Object
---@return pw.Vec3[]
function Frame.axes_of(object)
  local x, y, z = object:axes()
  local axes = { x:normalized(), y:normalized(), z:normalized() }
  for i = 1, 3 do
    if axes[i]:length() == 0 then axes[i] = axes[i % 3 + 1]:cross(axes[(i + 1) % 3 + 1]) end
  end
  return axes
end

---The turn that takes X to the first of two directions, and Y as near to the second as it can be.
---@param axes pw.Vec3[]
---@return pw.Quat
local function orientation(axes)
  local normal = axes[1]:cross(axes[2])
  if normal:length() < 1e-6 then return pw.quat() end
  local swing = pw.quat(UNITS[1], axes[1])
  local z = swing * UNITS[3]
  return pw.quat(axes[1], math.deg(math.atan(z:cross(normal):dot(axes[1]), z:dot(normal)))) * swing
end

---The point of an object that the gizmo holds, in the object's own space: its origin or, where that lies away from the
---shape, as in many models, the middle of its bounds.
---@param object pw.Object
---@return pw.Vec3
function Frame.grip(object)
  local low, high = object:bounds()
  local low_x, low_y, low_z = low:unpack()
  local high_x, high_y, high_z = high:unpack()
  local x, y, z = object:to_world(ZERO):unpack()
  local outside = math.max(low_x - x, x - high_x, low_y - y, y - high_y, low_z - z, z - high_z)
  if outside <= 0 or outside <= high:distance(low) * 0.01 then return ZERO end
  local ok, middle = pcall(object.to_local, object, (low + high) / 2)
  return ok and middle or ZERO
end

---@param selected pw.Object[] The selection.
---@param tag? string
---@return pw.Object[] objects In the space of the newest, and without those whose parents are selected.
function Frame.subjects(selected, tag)
  local objects, on_screen = {}, geometry.is_on_screen(selected[#selected])
  local parent, carried, parent_on_screen = nil, false, false -- Neighbours in the list tend to be siblings.
  local function counts(object) return not tag or object:has_tag(tag) end
  for _, object in ipairs(selected) do
    if object.parent ~= parent then
      parent = object.parent
      local above = parent
      while above and not (pw.selection:has(above) and counts(above)) do
        above = above.parent
      end
      carried, parent_on_screen = above ~= nil, geometry.is_on_screen(parent)
    end
    if not carried and counts(object) and (parent_on_screen or object.space == "screen") == on_screen then
      objects[#objects + 1] = object
    end
  end
  return objects
end

---@param objects pw.Object[] At least one.
---@param grips table<pw.Object, pw.Vec3>
---@return pw.Vec3 pivot The mean of the grips, in the world.
function Frame.pivot_of(objects, grips)
  local first, x, y, z = objects[1]:to_world(grips[objects[1]]), 0, 0, 0
  local first_x, first_y, first_z = first:unpack()
  for i = 2, #objects do
    local at_x, at_y, at_z = objects[i]:to_world(grips[objects[i]]):unpack()
    x, y, z = x + (at_x - first_x), y + (at_y - first_y), z + (at_z - first_z)
  end
  return first + { x / #objects, y / #objects, z / #objects }
end

---@param objects pw.Object[] At least one.
---@param pivot pw.Vec3
---@param is_local boolean Whether the axes are those of the last object.
---@return pw.GizmoFrame
function Frame.new(objects, pivot, is_local)
  local turn = is_local and orientation(Frame.axes_of(objects[#objects])) or pw.quat()
  return setmetatable({
    objects = objects,
    pivot = pivot,
    turn = turn,
    axes = { turn * UNITS[1], turn * UNITS[2], turn * UNITS[3] },
    on_screen = geometry.is_on_screen(objects[1]),
  }, Frame)
end

---The same frame, with a view's camera as its viewer.
---@param view pw.View
---@return pw.GizmoFrame
function Frame:seen_in(view) return setmetatable(tables.copy(self, { camera = view.camera }), Frame) end

---The direction in which the viewer sees the pivot.
---@return pw.Vec3
function Frame:sight() return self.on_screen and UNITS[3] or geometry.sight(self.camera, self.pivot) end

---@return boolean
function Frame:is_behind_viewer()
  return not self.on_screen and self.camera.projection == "perspective" and self.camera:depth(self.pivot) <= 0
end

---The turn from the world's axes to the viewer's.
---@return pw.Quat
function Frame:upright()
  if self.on_screen then return pw.quat() end
  local _, right, up = geometry.axes(self.camera)
  return orientation { right, up }
end

---The length of one window point at the pivot.
---@return number
function Frame:point_size()
  if self.on_screen then return 1 end
  return geometry.point_size(self.camera, self.camera:depth(self.pivot))
end

---@param point pw.Vec3
---@return number x, number y
function Frame:project(point)
  if self.on_screen then return point.x, point.y end
  return self.camera:project(point)
end

---From the pivot to where the pointer meets a plane through it.
---@param x number
---@param y number
---@param normal pw.Vec3
---@return pw.Vec3? way Nil past the plane's horizon.
function Frame:reach(x, y, normal)
  if self.on_screen then return pw.vec3(x - self.pivot.x, y - self.pivot.y, 0) end
  return slide.reach(self.camera, self.pivot, normal, x, y)
end

---The axis that a handle follows or turns about, or that is square to its plane.
---@param handle pw.Handle
---@return pw.Vec3
function Frame:axis_of(handle) return self.axes[handle.axis] or self:upright() * UNITS[3] end

---How the pivot follows a drag of a handle that begins at a window point.
---@param handle pw.Handle
---@param x number
---@param y number
---@return pw.Slide
function Frame:slide(handle, x, y)
  if self.on_screen then return slide.on_screen(x, y) end
  return (handle.kind == "axis" and slide.along or slide.in_plane)(self.camera, self.pivot, self:axis_of(handle), x, y)
end

return Frame
