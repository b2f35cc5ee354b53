-- One view, or four: from the top, the front and the side, and in perspective. They share what the panels leave free.
local pw = require "pickwire"
local ui = require "pickwire.ui"

local layout = {}

local DIVIDER, TITLE, PLATE = "#4a5364", "#c3cad6", "#12151ab0"

---@param name string
---@param position number[]
---@param up number[]
---@return pw.View
local function flat_view(name, position, up)
  local camera = { projection = "orthographic", controls = "pan", position = position, target = { 0, 0, 0 }, up = up }
  return pw.view { name = name, visible = false, camera = camera }
end

-- As on a drawing, the front lies below the top and beside the side.
local QUARTERS = {
  { title = "Top", column = 0, row = 0, view = flat_view("top", { 0, 10, 0 }, { 0, 0, -1 }) },
  { title = "Perspective", column = 1, row = 0, view = pw.main_view },
  { title = "Front", column = 0, row = 1, view = flat_view("front", { 0, 0, 10 }, { 0, 1, 0 }) },
  { title = "Side", column = 1, row = 1, view = flat_view("side", { 10, 0, 0 }, { 0, 1, 0 }) },
}

local scope = pw.scope()
local marks = scope:add { space = "screen", pick = false, visible = false }
local upright = scope:add { parent = marks, mesh = "rect", color = DIVIDER }
local level = scope:add { parent = marks, mesh = "rect", color = DIVIDER }
for _, quarter in ipairs(QUARTERS) do
  quarter.label = scope:add { parent = marks, text = quarter.title, color = TITLE, font_size = 13, align = "top_left" }
  quarter.label.back_color = PLATE
end

---A view keeps its `visible` over a reload, so the layout needs no state of its own.
---@return boolean
function layout.is_split() return QUARTERS[1].view.visible end

local function arrange()
  if not layout.is_split() then return end
  local left, top, width, height = ui.free_area()
  marks.visible = width >= 2 and height >= 2
  if not marks.visible then return end
  local xs, ys = { left, left + width // 2, left + width }, { top, top + height // 2, top + height }
  local across, down = pw.window.width, pw.window.height
  for _, quarter in ipairs(QUARTERS) do
    local x, y, right, bottom = xs[quarter.column + 1], ys[quarter.row + 1], xs[quarter.column + 2], ys[quarter.row + 2]
    quarter.view.area = { x / across, y / down, (right - x) / across, (bottom - y) / down }
    quarter.label.position = { x + 10, y + 8 }
  end
  upright:set { position = { xs[2], top + height / 2 }, scale = { 2, height, 1 } }
  level:set { position = { left + width / 2, ys[2] }, scale = { width, 2, 1 } }
end
pw.on("before_draw", arrange)

local flat_views_are_framed = false

---Frames objects, or everything, in each view that shows. The others frame everything when they next show.
---@param subject? pw.Object|pw.Object[]
function layout.frame(subject)
  flat_views_are_framed = layout.is_split()
  for _, quarter in ipairs(QUARTERS) do
    if quarter.view.visible then quarter.view.camera:fit(subject) end
  end
end

---@param on boolean
function layout.split(on)
  pw.main_view.area, marks.visible = { 0, 0, 1, 1 }, on
  for _, quarter in ipairs(QUARTERS) do
    quarter.view.visible = on or quarter.view == pw.main_view
  end
  arrange()
  if not on or flat_views_are_framed then return end
  flat_views_are_framed = true
  for _, quarter in ipairs(QUARTERS) do
    if quarter.view ~= pw.main_view then quarter.view.camera:fit() end
  end
end

---@return number x, number y The middle of what shows of the perspective view.
function layout.middle()
  local left, top, width, height = ui.free_area()
  if layout.is_split() then
    left, top, width, height = pw.main_view:rect()
  end
  return left + width / 2, top + height / 2
end

return layout
