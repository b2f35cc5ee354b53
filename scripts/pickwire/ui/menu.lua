-- Menus and other small panes that open at a point and close at a press outside them.
local desk = require "pickwire.ui.desk"
local layout = require "pickwire.ui.layout"
local paint = require "pickwire.ui.paint"
local panes = require "pickwire.ui.panes"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local menu = {}

---@class pw.ui.MenuItem
---@field [1] string Its text.
---@field [2] function|string|nil What it does: a function, or the name of an action.
---@field enabled? any
---@field checked? any
---@field shortcut? string Shown at the right. An action's comes from its binding.
---@field items? (pw.ui.MenuItem|"-"|false)[] A submenu.
---@field undo? boolean

---What a pane opens beside. A submenu with no room ends at `other_side`.
---@alias pw.ui.Anchor {x: number, y: number, width?: number, height?: number, other_side?: number}

local ITEM = { enabled = "any", checked = "any", shortcut = "string", items = "table", undo = "boolean" }
local ROW, RULE, MARGIN, TICK = 26, 9, 4, 26

---Below the anchor if there is room, else above it, and inside the window.
---@param anchor pw.ui.Anchor
---@return number x, number y, number height
local function beside(anchor, width, height)
  local window = pw.window
  height = math.min(height, window.height - 2 * MARGIN)
  local y = anchor.y + (anchor.height or 0)
  if y + height > window.height - MARGIN then
    y = anchor.y - height >= MARGIN and anchor.y - height or window.height - MARGIN - height
  end
  return math.max(MARGIN, math.min(anchor.x, window.width - MARGIN - width)) // 1, y // 1, height
end

---@param action any
---@return string?
local function shortcut_of(action)
  for _, binding in ipairs(type(action) == "string" and pw.bindings() or {}) do
    if binding.action == action and not binding.tag then return (binding.gesture:gsub("%f[%w]%l", string.upper)) end
  end
end

---Checks the items and reads their options, once, as the menu opens.
---@param items table
---@return table level
local function read_level(items)
  local level = { width = 120, height = 2 * MARGIN }
  for i = 1, #items do
    local item, row = items[i], nil
    if item == "-" then
      row = { rule = true, height = RULE }
    elseif item then
      widget.check("a menu item", ITEM, item)
      row = { label = tostring(widget.evaluate(item[1])), action = item[2], undo = item.undo, height = ROW }
      row.enabled, row.checked = item.enabled == nil or widget.evaluate(item.enabled), widget.evaluate(item.checked)
      row.shortcut, row.level =
        item.shortcut or shortcut_of(item[2]), item.items and read_level(widget.evaluate(item.items))
      level.width = math.max(level.width, typeset.width(row.label) + typeset.width(row.shortcut or "") + TICK + 44)
    end
    if row then
      level[#level + 1], row.top, level.height = row, level.height - MARGIN, level.height + row.height
    end
  end
  return level
end

---An open menu: its levels, each with the row that is `lit`.
---@class pw.ui.OpenMenu
---@field levels table[]
---@field anchor pw.ui.Anchor
---@field pane pw.ui.Pane
---@field pointer_y? number

---Lights a row, and closes the submenus of the others.
---@param open pw.ui.OpenMenu
local function light(open, depth, index, with_submenu)
  local level = open.levels[depth]
  open.levels, level.lit = table.move(open.levels, 1, depth, 1, {}), index
  local row = level[index]
  if with_submenu and row and row.enabled and row.level then
    open.levels[depth + 1], row.level.lit = row.level, nil
  end
end

---@param open pw.ui.OpenMenu
local function choose(open, depth, index)
  local row = open.levels[depth][index]
  if not (row and row.enabled) then return end
  if row.level then return light(open, depth, index, true) end
  open.pane.close()
  value.act(row, row.action)
end

---@param node pw.ui.Node
local function draw_row(node, row, lit, x, y, width)
  if row.rule then return paint.box(node, x + MARGIN, y + RULE // 2, width - 2 * MARGIN, 1, theme.LINE) end
  local color = row.enabled and theme.TEXT or theme.DISABLED
  paint.box(node, x, y, width, ROW, lit and row.enabled and theme.HOVER, theme.RADIUS)
  paint.icon(node, "check", x + TICK / 2, y + ROW / 2, row.checked and theme.ACCENT)
  paint.text(node, row.label, x + TICK, y, width - TICK - theme.INSET, ROW, color)
  paint.text(node, row.shortcut, x, y, width - theme.INSET, ROW, row.enabled and theme.FAINT or color, 1)
  paint.icon(node, "right", x + width - 12, y + ROW / 2, row.level and color)
  paint.name(node, row.label, x, y, width, ROW, { kind = "item", value = row.checked, enabled = not not row.enabled })
end

local level_widget = widget.define("menu level", {})

---@param node pw.ui.Node
---@param open pw.ui.OpenMenu
---@param anchor pw.ui.Anchor
---@return pw.ui.Anchor anchor Where its submenu opens.
local function draw_level(node, open, depth, anchor)
  local level = open.levels[depth]
  local width = math.min(math.max(level.width, anchor.width or 0), pw.window.width - 2 * MARGIN) // 1
  if anchor.other_side and anchor.x + width > pw.window.width then anchor.x = anchor.other_side - width end
  local x, y, height = beside(anchor, width, level.height)
  local shown, state = level.follow and level[level.lit], node.state
  if shown then
    state.scroll = math.max(shown.top + ROW + MARGIN - height, math.min(state.scroll or 0, shown.top - MARGIN))
  end
  local function row_at(at)
    for i, row in ipairs(level) do
      if at - y + state.scroll < row.top + row.height then return i end
    end
  end
  panes.card(node, x, y, width, height, theme.POPUP)
  local function click(e) choose(open, depth, row_at(e.y)) end
  paint.region(node, "rows", x, y, width, height, theme.POPUP, 6, { click = click, right_click = click })
  local offset = layout.scroll(node, x, y, width, height, level.height)
  if paint.is_hovered(node, "rows") and pw.pointer.y ~= open.pointer_y then
    open.pointer_y = pw.pointer.y -- A pointer at rest leaves the keys their say.
    if row_at(pw.pointer.y) ~= level.lit then light(open, depth, row_at(pw.pointer.y), true) end
  end
  node.clip, level.follow = { x, y, x + width, y + height }, nil
  for i, row in ipairs(level) do
    draw_row(node, row, i == level.lit, x + MARGIN, y + row.top - offset, width - (level.height > height and 16 or 8))
  end
  return { x = x + width, other_side = x, y = y - offset + (level[level.lit] and level[level.lit].top - MARGIN or 0) }
end

---@param open pw.ui.OpenMenu
---@param direction 1|-1
local function step(open, direction)
  local level = open.levels[#open.levels]
  local at = level.lit or (direction > 0 and 0 or 1)
  for _ = 1, #level do
    at = (at - 1 + direction) % #level + 1
    if level[at].enabled then break end
  end
  level.lit, level.follow = at, true
end

local menu_widget = widget.define("menu", {
  options = { open = "table" },
  place = function(node)
    local open, depth = node.open, 1
    local anchor = open.anchor
    while open.levels[depth] do
      local inner = widget.resolve(level_widget(), tostring(depth), node.surface, node)
      inner.depth = depth
      anchor, depth = draw_level(inner, open, depth, anchor), depth + 1
    end
  end,
  dismiss = function(node) node.open.pane.close() end,
  key = function(node, e)
    local open = node.open
    local depth = #open.levels
    local lit = open.levels[depth].lit
    if e.key == "down" or e.key == "up" then return step(open, e.key == "down" and 1 or -1) end
    if (e.key == "left" or e.key == "escape") and depth > 1 then return table.remove(open.levels) end
    if e.key == "escape" then return open.pane.close() end
    if e.key == "right" then light(open, depth, lit, true) end
    if e.key == "return" or e.key == "space" then choose(open, depth, lit) end
    if #open.levels > depth then step(open, 1) end
  end,
})

---Opens a menu at the pointer. `"-"` among the items is a line, and `false` is left out.
---@param items (pw.ui.MenuItem|"-"|false)[]
---@param anchor? pw.ui.Anchor Another place.
---@return pw.ui.Pane
function menu.open(items, anchor)
  if type(items) ~= "table" then pw.raise("ui.menu takes a list of items, got %s", type(items)) end
  local level = read_level(items)
  local open = { levels = { level }, anchor = anchor or { x = (pw.pointer.x or 0) + 2, y = (pw.pointer.y or 0) + 2 } }
  for i, row in ipairs(anchor and level or {}) do
    if row.checked and not level.lit and anchor and anchor.width then
      level.lit, level.follow = i, true
    end
  end
  open.pane = desk.open(menu_widget { open = open }, desk.RANKS.modal)
  return open.pane
end

local popup_widget = widget.define("popup", {
  container = "plain",
  options = { anchor = "table", close = "callback" },
  place = function(node)
    local content = layout.column_height(node.nodes, node.width - 2 * theme.PAD) + 2 * theme.PAD
    local x, y, height = beside(node.anchor, node.width, content)
    panes.card(node, x, y, node.width, height, theme.POPUP)
    layout.scrolling_column(node, x, y, node.width, height, theme.PAD)
  end,
  dismiss = function(node) node.close() end,
  key = function(node, e) return (e.key == "escape" or e.key == "return") and node.close() end,
})

---Opens a column of widgets beside an anchor.
---@param anchor pw.ui.Anchor
---@param width number
---@param content table
function menu.popup(anchor, width, content)
  local pane
  local function close() pane.close() end
  pane = desk.open(popup_widget { content, anchor = anchor, width = width, close = close }, desk.RANKS.modal)
end

return menu
