-- One measurement as it is shown: its points, the lines between them, an angle's arc, and its value on a card.
local card = require "pickwire.tool.card"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"

local ARC_STEPS, ARC_SHARE = 24, 0.3 -- The arc's radius is this share of the shorter leg.
local CURSOR_SIZE = { vertex = 16, edge = 11 } -- Points.

---@class pw.MeasureDrawing
---@field private scope pw.Scope
---@field private line pw.Object
---@field private dots pw.Object
---@field private cursor pw.Object
---@field private note pw.Note
---@field private points pw.Vec3[]
---@field private middle? pw.Vec3 Where the card goes.
local Drawing = {}
Drawing.__index = Drawing

---@param scope pw.Scope The drawing's own.
---@return pw.MeasureDrawing
function Drawing.new(scope)
  local function add(props)
    props.pick, props.lit, props.depth_test, props.layer = false, false, "always", layers.TOOLS - 4
    props.depth_write = false
    return scope:add(props)
  end
  local self = { scope = scope, points = {}, note = card.note(scope, layers.TOOLS - 2) }
  self.line, self.dots = add { wire_width = 2 }, add { point_size = 7 }
  self.cursor = add { space = "screen", mesh = "rect", style = "wire", wire_width = 1.5, visible = false }
  return setmetatable(self, Drawing)
end

---@param points pw.Vec3[] Three.
---@return pw.Vec3[] arc Empty if the legs lie in one line.
local function arc_of(points)
  local corner, arc = points[2], {}
  local a, b = points[1] - corner, points[3] - corner
  local normal = a:cross(b)
  if normal:length() <= 1e-9 * a:length() * b:length() then return arc end
  local degrees = math.deg(math.atan(normal:length(), a:dot(b)))
  local radius = a:normalized() * (ARC_SHARE * math.min(a:length(), b:length()))
  for i = 0, ARC_STEPS do
    arc[i + 1] = corner + pw.quat(normal:normalized(), degrees * i / ARC_STEPS) * radius
  end
  return arc
end

---@param points pw.Vec3[]
function Drawing:shape(points)
  local arc = points[3] and arc_of(points) or {}
  local vertices, lines = {}, {}
  for _, run in ipairs { points, arc } do
    local line = {}
    for i, point in ipairs(run) do
      vertices[#vertices + 1] = point
      line[i] = #vertices
    end
    if line[2] then lines[#lines + 1] = line end
  end
  self.line.mesh = lines[1] and pw.mesh.new { vertices = vertices, lines = lines }
  self.dots.mesh, self.points = pw.mesh.new { vertices = points }, points
  self.middle = points[3] and (arc[ARC_STEPS // 2 + 1] or points[2]) or points[2] and points[1]:lerp(points[2], 0.5)
end

---@param point? pw.Vec3
---@return number? x Nil unless the point is in the window.
---@return number y
local function in_window(point)
  if not point or pw.camera.projection == "perspective" and pw.camera:depth(point) <= 0 then return nil, 0 end
  local x, y = pw.camera:project(point)
  return x >= 0 and x <= pw.window.width and y >= 0 and y <= pw.window.height and x or nil, y
end

---@param points pw.Vec3[] One to three.
---@param text? string
---@param color any
---@param snapped? "vertex"|"edge" What the last point has snapped to, while it follows the pointer.
function Drawing:show(points, text, color, snapped)
  local old = self.points
  if points[1] ~= old[1] or points[2] ~= old[2] or points[3] ~= old[3] then self:shape(points) end
  self.line.color, self.dots.color, self.cursor.color = color, color, color
  local x, y = in_window(snapped and points[#points])
  self.cursor.visible = x ~= nil
  if x then
    self.cursor:set { position = { x, y }, scale = CURSOR_SIZE[snapped], rotation = snapped == "edge" and 45 or 0 }
  end
  x, y = in_window(text and self.middle)
  if not (x and text) then return self.note.hide() end
  self.note.show(text, function(width, height) return x - width / 2, y - height - 8 end)
end

function Drawing:close() self.scope:close() end

return Drawing
