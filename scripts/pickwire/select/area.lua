-- The box or lasso that a drag draws, and what lies in it.
local geometry = require "pickwire.common.geometry"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local views = require "pickwire.common.views"

---@class pw.Area
---@field private scope pw.Scope
---@field private view pw.View
---@field private is_lasso boolean
---@field private points number[][]
---@field private fill pw.Object
---@field private line pw.Object
local Area = {}
Area.__index = Area

local LASSO_STEP = 3 -- Points. Closer ones add work and no shape.

---@param scope pw.Scope The area's own; closing it takes the drawing away.
---@param shape "box"|"lasso"
---@param e pw.Event Of the drag.
---@param color pw.Color
---@return pw.Area
function Area.new(scope, shape, e, color)
  local view = e.view or pw.main_view
  local layer = views.layer_over(view, layers.TOOLS)
  local fill = scope:add { space = "screen", pick = false, layer = layer, color = color:with_alpha(0.04) }
  local line = scope:add { parent = fill, layer = layer + 1, color = color, wire_width = 1.5 }
  local area = { scope = scope, view = view, is_lasso = shape == "lasso", fill = fill, line = line }
  area.points = { { e.start_x, e.start_y } }
  return setmetatable(area, Area)
end

---The corners as they are drawn. The area takes nothing from outside its view, so it stops at the view's edges.
---@return number[][]
---@private
function Area:outline()
  local left, top, width, height = self.view:rect()
  local corners = {}
  for i, point in ipairs(self.points) do
    local x, y = math.min(point[1], left + width), math.min(point[2], top + height)
    corners[i] = { math.max(left, x), math.max(top, y) }
  end
  return corners
end

---@param path number[][] The points that the pointer has passed since the last call.
function Area:extend(path)
  if self.view.removed then return end
  local points, first, last = self.points, self.points[1], path[#path]
  if self.is_lasso then
    for _, point in ipairs(path) do
      local tip = points[#points]
      if (point[1] - tip[1]) ^ 2 + (point[2] - tip[2]) ^ 2 >= LASSO_STEP ^ 2 then points[#points + 1] = point end
    end
  else
    points[2], points[3], points[4] = { last[1], first[2] }, last, { first[1], last[2] }
    self.fill.mesh = pw.mesh.new { vertices = self:outline(), faces = { { 1, 2, 3, 4 } } }
  end
  local loop = {}
  for i = 1, #points + 1 do
    loop[i] = (i - 1) % #points + 1
  end
  if #points > 1 then self.line.mesh = pw.mesh.new { vertices = self:outline(), lines = { loop } } end
end

---Takes the drawing away.
function Area:close() self.scope:close() end

---What `pw.pick_area` finds in it, with the handles of tools out of the way.
---@param options table For `pw.pick_area`, less the shape.
---@return table
function Area:pick(options)
  local a, b = self.points[1], self.points[3]
  if not b or self.view.removed then return {} end
  if self.is_lasso then
    options.lasso = self.points
  else
    local width, height = math.max(1, math.abs(b[1] - a[1])), math.max(1, math.abs(b[2] - a[2]))
    options.rect = { math.min(a[1], b[1]), math.min(a[2], b[2]), width, height }
  end
  options.ignore, options.view = {}, self.view
  while true do
    local found, ignored = pw.pick_area(options), #options.ignore
    for _, item in ipairs(found) do
      options.ignore[#options.ignore + 1] = geometry.overlay_of(options.element and item.object or item)
    end
    if #options.ignore == ignored then return found end
  end
end

return Area
