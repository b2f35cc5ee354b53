-- The gizmo's arrows, rings and knobs. They are modelled 1 long, and the root's scale makes that its size in points.
local Frame = require "pickwire.gizmo.frame"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"

local COLORS = { "#f0506e", "#7ed348", "#4a9bff" }
local NEUTRAL, HOT = "#eceff4", "#ffe14d"
local WIDTH = 3 -- Points.
local END_ON, EDGE_ON, FACE_ON = 0.985, 0.2, 0.95 -- Cosines between an axis and the line of sight.
local UNITS = Frame.UNITS

---@class pw.Handle
---@field kind "axis"|"plane"|"ring"|"centre"|"rim" The last two face the viewer.
---@field axis? integer Along it, or square to it.
---@field object pw.Object A group, whose Z is the axis.
---@field parts table<pw.Object, number> Each with its alpha.
---@field color pw.Color
---@field painted? pw.Color

---@class pw.Handles
---@field root pw.Object
---@field list pw.Handle[]
---@field private scope pw.Scope
---@field ring pw.Mesh
---@field half_ring pw.Mesh
local Handles = {}
Handles.__index = Handles

---@param degrees number How much of a circle, centred on +X.
---@return pw.Mesh
local function arc(degrees)
  local vertices, line, steps = {}, {}, degrees // 5
  for i = 0, steps do
    local angle = math.rad(degrees * (i / steps - 0.5))
    vertices[i + 1], line[i + 1] = { math.cos(angle), math.sin(angle), 0 }, i + 1
  end
  if degrees == 360 then line[#line] = 1 end
  return pw.mesh.new { vertices = vertices, lines = { line } }
end

---@param kind string
---@param axis? integer
---@param parts table[] Properties of each part, with an `alpha`, if less than 1.
function Handles:add(kind, axis, parts)
  local group = self.scope:add { parent = self.root, name = axis and kind .. " " .. ("xyz"):sub(axis, axis) or kind }
  local handle = { kind = kind, axis = axis, object = group, parts = {}, color = pw.color(COLORS[axis] or NEUTRAL) }
  for _, props in ipairs(parts) do
    local alpha = props.alpha or 1
    props.alpha, props.parent, props.lit, props.depth_test = nil, group, false, "always"
    props.depth_write = false
    props.layer, props.wire_width = layers.TOOLS + (kind == "plane" and 0 or 1), props.wire_width or WIDTH
    handle.parts[self.scope:add(props)] = alpha
  end
  self.list[#self.list + 1] = handle
end

---@param tip table
function Handles:add_axes(tip)
  local shaft = pw.mesh.new { vertices = { { 0, 0, 0.2 }, { 0, 0, tip.position[3] } }, lines = { { 1, 2 } } }
  for axis = 1, 3 do
    local own = { mesh = tip.mesh, position = tip.position, rotation = { 90, 0, 0 }, scale = tip.scale }
    self:add("axis", axis, { { mesh = shaft }, own })
  end
end

local BUILD = {}

---@param self pw.Handles
function BUILD.move(self)
  local corners = { { 0.28, 0.28 }, { 0.5, 0.28 }, { 0.5, 0.5 }, { 0.28, 0.5 } }
  local square = pw.mesh.new { vertices = corners, faces = { { 1, 2, 3, 4 } } }
  local border = pw.mesh.new { vertices = corners, lines = { { 1, 2, 3, 4, 1 } } }
  for axis = 1, 3 do
    self:add("plane", axis, { { mesh = square, alpha = 0.45 }, { mesh = border, wire_width = 1.5 } })
  end
  self:add_axes { mesh = "cone", position = { 0, 0, 0.9 }, scale = { 0.15, 0.24, 0.15 } }
  self:add(
    "centre",
    nil,
    { { mesh = "circle", scale = 0.22, alpha = 0.3 }, { mesh = self.ring, scale = 0.11, wire_width = 1.5 } }
  )
end

---@param self pw.Handles
function BUILD.turn(self)
  self:add("rim", nil, { { mesh = self.ring, scale = 1.18, wire_width = 2 } })
  for axis = 1, 3 do
    self:add("ring", axis, { { mesh = self.half_ring } })
  end
end

---@param self pw.Handles
function BUILD.scale(self)
  self:add_axes { mesh = "box", position = { 0, 0, 0.93 }, scale = 0.13 }
  self:add("centre", nil, { { mesh = "rect", scale = 0.17 } })
end

---@param scope pw.Scope The handles' own.
---@param parent pw.Object
---@param mode "move"|"turn"|"scale"
---@return pw.Handles
function Handles.new(scope, parent, mode)
  local root = scope:add { name = "gizmo", parent = parent, visible = false }
  local self = setmetatable({ scope = scope, root = root, list = {}, ring = arc(360), half_ring = arc(180) }, Handles)
  BUILD[mode](self)
  return self
end

---The turns that take a handle's X, Y and Z to the axis after next, the next and its own.
local TO_AXIS = { pw.quat(pw.vec3(1, 1, 1), 120), pw.quat(pw.vec3(1, 1, 1), -120), pw.quat() }

---@param handle pw.Handle
---@param eye pw.Vec3 Towards the viewer, in the gizmo's axes.
---@param upright pw.Quat The viewer's own axes, likewise.
---@return boolean usable
function Handles:pose(handle, eye, upright)
  if not handle.axis then
    handle.object.rotation = upright
    return true
  end
  local turn = TO_AXIS[handle.axis]
  local seen = turn:inverse() * eye
  local facing = math.abs(seen.z)
  if handle.kind == "ring" then -- Only the half on the viewer's side shows.
    turn = turn * pw.quat(UNITS[3], math.deg(math.atan(seen.y, seen.x)))
    next(handle.parts).mesh = facing > FACE_ON and self.ring or self.half_ring
  end
  handle.object.rotation = turn
  if handle.kind == "plane" then return facing > EDGE_ON end
  return handle.kind == "ring" or facing < END_ON
end

---@param frame pw.GizmoFrame
---@param size number In points.
---@param hot_index? integer That of the handle under the pointer, or being dragged.
---@param alone boolean Whether only that one shows.
function Handles:show(frame, size, hot_index, alone)
  local hot, space = self.list[hot_index], frame.on_screen and "screen" or "world"
  self.root:set { visible = true, space = space, fixed_size = not frame.on_screen, scale = size }
  self.root:set { position = frame.pivot, rotation = frame.turn }
  local back = frame.turn:inverse()
  local eye, upright = back * -frame:sight(), back * frame:upright()
  for _, handle in ipairs(self.list) do
    local usable = self:pose(handle, eye, upright)
      and not (frame.on_screen and handle.kind == "ring" and handle.axis ~= 3)
    handle.object.visible = handle == hot and alone or usable and not alone
    local color = handle == hot and pw.color(HOT) or handle.color
    for part, alpha in pairs(color ~= handle.painted and handle.parts or {}) do
      part.color = color:with_alpha(alpha)
    end
    handle.painted = color
  end
end

function Handles:hide() self.root.visible = false end

---@param object? pw.Object
---@return integer? index In the list, of the handle that the object is a part of.
function Handles:find(object)
  for i, handle in ipairs(self.list) do
    if handle.parts[object] then return i end
  end
end

return Handles
