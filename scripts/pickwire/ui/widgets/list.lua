-- Lists and trees. Only the rows on the screen are read and drawn.
local buttons = require "pickwire.ui.widgets.buttons"
local items = require "pickwire.ui.items"
local keyboard = require "pickwire.ui.keyboard"
local layout = require "pickwire.ui.layout"
local menu = require "pickwire.ui.menu"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local rows = require "pickwire.ui.rows"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local ROW, MARGIN, INDENT, TICK = theme.ROW, 3, 16, 26
local LEAST_ROWS, LINE = 4, typeset.line_height(theme.FONT)

---@param node pw.ui.Node
---@param locate fun(e: {x: number, y: number}): integer, pw.ui.Row?, string? A row, and which of its parts.
---@return table
local function pointer_handlers(node, locate)
  local state = node.state
  local handlers = { keeps_keyboard = true, cursor = "arrow" }
  function handlers.press() keyboard.take(node) end
  function handlers.click(e)
    local number, row, part = locate(e)
    if not row then return node.selection and not (e.ctrl or e.shift) and node.selection:clear() end
    if part == "arrow" then return rows.toggle(row, node.source) end
    if part == "tick" then return value.act(node, node.on_check, row.item, not node.checked(row.item)) end
    items.select_row(node, number, e)
  end
  function handlers.double_click(e)
    local _, row, part = locate(e)
    if row and not part then items.activate(node, row) end
  end
  function handlers.right_click(e)
    local number, row = locate(e)
    if not (row and node.menu) then return end
    if not items.is_selected(node, row.item) then items.select_row(node, number, e) end
    local entries = node.menu(row.item)
    if entries then menu.open(entries) end
  end
  function handlers.drag_start(e) state.carried = node.on_drop and select(2, locate(e)) end
  function handlers.drag_end(e)
    local carried, _, target, part = state.carried, locate(e)
    state.carried = nil
    if not carried or e.cancelled or part == "outside" or target and target.item == carried.item then return end
    value.act(node, node.on_drop, carried.item, target and target.item)
  end
  return handlers
end

---@param node pw.ui.Node
---@param row pw.ui.Row
---@param hovered boolean
local function draw_row(node, row, hovered, x, y, width)
  local item, right = row.item, x + width - theme.INSET
  local selected, text, is_tree = items.is_selected(node, item), items.text_of(node, item), node.kind.name == "tree"
  local fill = hovered and node.state.carried and theme.MARKED
    or selected and theme.CHOSEN
    or hovered and theme.ROW_HOVER
  paint.box(node, x, y, width, ROW, fill, 3)
  local left = x + math.min(row.depth * INDENT, width // 2) + (is_tree and INDENT + 4 or theme.INSET)
  local spot = { kind = "row", value = selected, item = item, arrow = left - 10, open = row.branch ~= nil }
  if is_tree then
    paint.icon(
      node,
      row.branch and "down" or "right",
      left - 10,
      y + ROW / 2,
      items.has_children(node, row) and theme.FAINT
    )
  end
  if node.checked then
    spot.checked, spot.tick, right = node.checked(item) and true or false, x + width - TICK / 2, right - TICK + 4
    buttons.tick(node, x + width - TICK + 5, y + 4, spot.checked)
  end
  if node.color then
    local color = node.color(item)
    paint.box(node, left, y + 6, 12, 12, color, 3)
    left = left + (color and 19 or 0)
  end
  if node.detail then
    spot.detail = tostring(node.detail(item) or "")
    local wide = math.min(typeset.width(spot.detail), (right - left) / 2)
    paint.text(node, spot.detail, right - wide, y, wide, ROW, theme.FAINT, 1)
    right = right - wide - theme.GAP
  end
  local color = (not node.enabled or spot.checked == false) and theme.DISABLED
    or selected and theme.ACCENT_HOVER
    or theme.TEXT
  paint.text(node, text, left, y, right - left, ROW, color)
  paint.name(node, text, left, y, right - left, ROW, spot)
end

---@param node pw.ui.Node
local function draw(node, x, y, width, height)
  items.read(node)
  local state = node.state
  local content = state.root.size * ROW + 2 * MARGIN
  local inner = width - 2 * MARGIN - (content > height and 9 or 0)
  local function locate(e)
    if e.x < x or e.x > x + width or e.y < y or e.y > y + height then return 0, nil, "outside" end
    local number = math.floor((e.y - y - MARGIN + state.scroll // 1) / ROW) + 1
    local row = items.row_numbered(node, number)
    if row and node.checked and e.x >= x + MARGIN + inner - TICK then return number, row, "tick" end
    local on_arrow = row
      and e.x < x + MARGIN + math.min(row.depth * INDENT, inner // 2) + INDENT + 4
      and items.has_children(node, row)
    return number, row, on_arrow and "arrow" or nil
  end
  if state.show then
    state.scroll = math.max(state.show * ROW + 2 * MARGIN - height, math.min(state.scroll or 0, (state.show - 1) * ROW))
  end
  state.show, node.ground, node.page = nil, theme.WELL, math.max(1, math.floor(height / ROW) - 1)
  buttons.ring(node, x, y, width, height)
  paint.region(node, "rows", x, y, width, height, theme.WELL, theme.RADIUS, pointer_handlers(node, locate))
  paint.name(node, node.label, x, y, width, height, { value = node.current, rows = state.root.size })
  local offset = layout.scroll(node, x, y, width, height, content)
  local hovered = (state.carried or paint.is_hovered(node, "rows")) and locate(pw.pointer)
  for i, line in ipairs(typeset.wrap(state.root.size == 0 and node.empty or "", width - 2 * theme.PAD)) do
    paint.text(node, line, x, y + theme.PAD + (i - 1) * LINE, width, LINE, theme.DISABLED, 0.5)
  end
  node.clip = paint.within(node.clip, x, y + 1, width, height - 2)
  local skipped = math.floor(math.max(0, offset - MARGIN) / ROW)
  for i, row in ipairs(rows.slice(state.root, skipped, math.ceil(height / ROW) + 1)) do
    draw_row(node, row, hovered == skipped + i, x + MARGIN, y + MARGIN + (skipped + i - 1) * ROW - offset, inner)
  end
end

---@generic Options
---@param name pw.ui.`Options`
---@param options table Its own.
---@return fun(options: Options): pw.ui.Widget
local function define(name, options)
  for callback in ("text detail color selected checked menu on_select on_activate on_check on_drop"):gmatch "%S+" do
    options[callback] = "callback"
  end
  options.items, options.selection, options.rows, options.empty = "list", "table", "number", "string"
  return widget.define(name, {
    options = value.options(options),
    fills_row = true,
    check = function(given)
      if not given.items then return "it needs 'items'" end
      if (given.checked == nil) ~= (given.on_check == nil) then return "'checked' and 'on_check' go together" end
      if given.grow == nil then given.grow = not given.rows end
      return given.bind and value.check(given)
    end,
    width = function() return 160 end,
    height = function(node)
      local docked = not node.surface.root.side or not node.surface.root.side:find "_"
      return (node.rows or docked and LEAST_ROWS or 2 * LEAST_ROWS) * ROW + 2 * MARGIN
    end,
    key = items.on_key,
    draw = draw,
  })
end

return {
  ---Rows that scroll.
  list = define("list", {}),
  ---A list whose items open to show their children.
  tree = define("tree", { children = "callback", key = "callback", parent_of = "callback", open = "number" }),
}
