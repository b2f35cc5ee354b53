-- The panes that stay: panels, the toolbar and the status line.
local desk = require "pickwire.ui.desk"
local layout = require "pickwire.ui.layout"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"
local widget = require "pickwire.ui.widget"

local panes = {}

local PAD, GAP = theme.PAD, theme.GAP
local WIDTH, TITLE, STATUS, STATUS_GAP = 270, 34, 24, 18
local DOCKED = { left = true, right = true, center = true }

---Draws the card that a floating pane lies on.
---@param node pw.ui.Node
---@param color string
function panes.card(node, x, y, width, height, color)
  node.ground = color
  paint.box(node, x - 3, y - 1, width + 6, height + 6, theme.SHADOW, 10)
  paint.region(node, "edge", x - 1, y - 1, width + 2, height + 2, theme.LINE, 7)
  paint.box(node, x, y, width, height, color, 6)
end

---@param node pw.ui.Node
---@param room pw.ui.Room
local function place_docked(node, room)
  local side, free = node.side, room.right - room.left
  local width, height = side == "center" and free or math.min(node.width, free), room.bottom - room.top
  local x, y = side == "right" and room.right - width or room.left, room.top
  node.ground = theme.PANEL
  paint.region(node, "back", x, y, width, height, theme.PANEL)
  if side == "left" then room.left = x + width end
  if side == "right" then room.right = x end
  paint.box(node, side == "left" and x + width - 1 or x, y, 1, height, side ~= "center" and theme.LINE)
  local title = node.label and TITLE or 0
  if node.label then
    paint.text(node, node.label, x + PAD, y, width - 2 * PAD, TITLE, theme.TEXT)
    paint.box(node, x, y + TITLE - 1, width, 1, theme.LINE)
  end
  paint.name(node, node.label, x, y, width, height)
  layout.scrolling_column(node, x, y + title, width, height - title, node.margin)
end

---The title of a floating panel folds it.
---@param node pw.ui.Node
local function draw_fold(node, x, y, width)
  local state = node.state
  paint.region(
    node,
    "title",
    x,
    y,
    width,
    TITLE,
    theme.PANEL,
    6,
    { click = function() state.folded = not state.folded end }
  )
  paint.text(node, node.label, x + PAD, y, width - 3 * PAD, TITLE, theme.TEXT)
  local color = paint.is_hovered(node, "title") and theme.TEXT or theme.FAINT
  paint.icon(node, state.folded and "right" or "down", x + width - PAD - 5, y + TITLE / 2, color)
  paint.box(node, x, y + TITLE - 1, width, 1, not state.folded and theme.LINE)
  paint.name(node, node.label, x, y, width, TITLE, { value = not state.folded })
end

---@param node pw.ui.Node
---@param room pw.ui.Room
local function place_floating(node, room)
  local side, title = node.side, node.label and TITLE or 0
  local used, width = (room[side] or 0) + PAD, math.min(node.width, pw.window.width - 2 * PAD)
  local content = node.state.folded and 0 or layout.column_height(node.nodes, width - 2 * node.margin) + 2 * node.margin
  local height = math.max(title, math.min(title + content, room.bottom - room.top - used - PAD))
  local x = side:find "left" and room.left + PAD or room.right - PAD - width
  x = math.max(PAD, math.min(x, pw.window.width - PAD - width))
  local y = side:find "top" and room.top + used or room.bottom - used - height
  room[side] = used + height
  table.insert(room.floating, { x, y, x + width, y + height })
  panes.card(node, x, y, width, height, theme.PANEL)
  if node.label then draw_fold(node, x, y, width) end
  if not node.state.folded then layout.scrolling_column(node, x, y + title, width, height - title, node.margin) end
end

local panel = widget.define("panel", {
  container = "titled",
  options = {
    title = "string",
    margin = "number",
    side = { "top_right", "top_left", "bottom_left", "bottom_right", "left", "right", "center" },
  },
  defaults = { width = WIDTH, margin = PAD },
  expanded = function(node) return DOCKED[node.side] or not node.state.folded end,
  place = function(node, room) (DOCKED[node.side] and place_docked or place_floating)(node, room) end,
})

---@param nodes pw.ui.Node[]
---@param width number
---@return pw.ui.Node[][] lines
local function wrapped(nodes, width)
  local lines, used = { {} }, 0
  for _, node in ipairs(nodes) do
    local own = layout.row_width({ node }, 0)
    if used > 0 and used + own > width then
      lines[#lines + 1], used = {}, 0
    end
    table.insert(lines[#lines], node)
    used = used + own + GAP
  end
  return lines
end

local toolbar = widget.define("toolbar", {
  container = "plain",
  place = function(node, room)
    local x, y, width = room.left, room.top, room.right - room.left
    local lines = wrapped(node.nodes, width - 2 * theme.INSET)
    local height = #lines * (theme.HEIGHT + GAP) + GAP + 1
    room.top, node.ground = y + height, theme.PANEL
    paint.region(node, "back", x, y, width, height, theme.PANEL)
    paint.box(node, x, y + height - 1, width, 1, theme.LINE)
    for i, line in ipairs(lines) do
      local widths = layout.share(line, width - 2 * theme.INSET, GAP, false)
      layout.row(line, widths, x + theme.INSET, y + GAP + (i - 1) * (theme.HEIGHT + GAP), theme.HEIGHT, GAP)
    end
  end,
})

local status = widget.define("status", {
  container = "plain",
  quiet = true,
  place = function(node, room)
    local x, y, width = room.left, room.bottom - STATUS, room.right - room.left
    room.bottom, node.ground = y, theme.PANEL
    paint.region(node, "back", x, y, width, STATUS, theme.PANEL)
    paint.box(node, x, y, width, 1, theme.LINE)
    local widths = layout.share(node.nodes, width - 2 * PAD, STATUS_GAP, false)
    layout.row(node.nodes, widths, x + PAD, y + 1, STATUS - 1, STATUS_GAP)
  end,
})

---The scene is framed before the first frame has laid anything out, so a pane says at once what it expects to cover.
---@param declared pw.ui.Widget
---@param rank integer
---@param side string
---@param points any
---@return pw.ui.Pane
local function dock(declared, rank, side, points)
  local margin = "margin_" .. side
  if math.type(points) then pw.window[margin] = math.min(pw.window[margin] + math.max(0, points), pw.window.width) end
  return desk.open(declared, rank)
end

---Shows a column of widgets in a corner of the window, or along one side.
---@param options pw.ui.panel
---@return pw.ui.Pane
function panes.panel(options)
  local declared = panel(options)
  local side = type(options) == "table" and widget.evaluate(options.side) or ""
  if side ~= "left" and side ~= "right" then return desk.open(declared, desk.RANKS.floating) end
  return dock(declared, desk.RANKS.docked, side, options.visible ~= false and (options.width or WIDTH))
end

---Shows a row of widgets along the top of the window.
---@param options pw.ui.toolbar
---@return pw.ui.Pane
function panes.toolbar(options) return dock(toolbar(options), desk.RANKS.bar, "top", theme.HEIGHT + 2 * GAP + 1) end

---Shows a row of texts along the bottom of the window.
---@param options table|string|function
---@return pw.ui.Pane
function panes.status(options) return dock(status(options), desk.RANKS.bar, "bottom", STATUS) end

return panes
