-- One measurement as a view shows it: its points, the lines between them, an angle's arc, and its value on a card.
local card = require "pickwire.tool.card"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local views = require "pickwire.common.views"

local ARC_STEPS, ARC_SHARE = 24, 0.3 -- The arc's radius is this share of the shorter leg.
local LAYER = layers.TOOLS - 4
local CURSOR_SIZE = { vertex = 16, edge = 11 } -- Points.

---@class pw.MeasureDrawing
---@field private scope pw.Scope
---@field private view pw.View
---@field private line pw.Object
---@field private dots pw.Object
---@field private cursor pw.Object
---@field private note pw.Note
---@field private points pw.Vec3[]
---@field private middle? pw.Vec3 Where the card goes.
local Drawing = {}
Drawing.__index = Drawing

---@param scope pw.Scope The drawing's own.
---@param parent pw.Object
---@param view pw.View
---@return pw.MeasureDrawing
function Drawing.new(scope, parent, view)
  local function add(props)
    props.pick, props.lit, props.depth_test, props.layer = false, false, "always", LAYER
    props.depth_write, props.parent = false, parent
    return scope:add(props)
  end
  local self = { scope = scope, view = view, points = {}, note = card.note(scope, LAYER) }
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

---@param points pw.Vec3[] One to three.
---@param text? string
---@param color any
---@param snapped? "vertex"|"edge" What the last point has snapped to, while it follows the pointer.
function Drawing:show(points, text, color, snapped)
  local old = self.points
  if points[1] ~= old[1] or points[2] ~= old[2] or points[3] ~= old[3] then self:shape(points) end
  self.line.color, self.dots.color, self.cursor.color = color, color, color
  local layer = views.layer_over(self.view, LAYER)
  self.cursor.layer, self.note.layer = layer, layer + 2
  self:show_cursor(points[#points], snapped)
  self:show_text(text)
end

---@param point pw.Vec3
---@param snapped? "vertex"|"edge"
---@private
function Drawing:show_cursor(point, snapped)
  local x, y
  if snapped then
    x, y = views.locate(self.view, point)
  end
  self.cursor.visible = x ~= nil
  if not x then return end
  self.cursor:set { position = { x, y }, scale = CURSOR_SIZE[snapped], rotation = snapped == "edge" and 45 or 0 }
end

---Shows the card above the middle of the measurement, and inside the view.
---@param text? string
---@private
function Drawing:show_text(text)
  if not (text and self.middle) then return self.note.hide() end
  local x, y = views.locate(self.view, self.middle)
  if not x then return self.note.hide() end
  local left, top, room = self.view:rect()
  self.note.show(
    text,
    function(width, height)
      return math.max(left + 2, math.min(x - width / 2, left + room - width - 2)), math.max(top + 2, y - height - 8)
    end
  )
end

function Drawing:close() self.scope:close() end

return Drawing
