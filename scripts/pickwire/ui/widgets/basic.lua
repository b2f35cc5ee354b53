-- Widgets that only show something, and those that arrange others.
local layout = require "pickwire.ui.layout"
local paint = require "pickwire.ui.paint"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local widget = require "pickwire.ui.widget"

local basic = {}

local GAP, HEIGHT = theme.GAP, theme.HEIGHT
local ALIGN = { left = 0, center = 0.5, right = 1 }

---@param node pw.ui.Node
---@return pw.ui.Font
local function font_of(node) return { font = node.font, font_size = node.size } end

---@param node pw.ui.Node
---@return string[]
local function lines_of(node, width)
  if node.inline or node.options.value ~= nil then return { node.label or "" } end
  if node.wrapped_to ~= width then
    node.wrapped_to, node.lines = width, typeset.wrap(node.label or "", width, font_of(node))
  end
  return node.lines
end

---@param node pw.ui.Node
---@return string
local function reading(node) return node.value == nil and "" or tostring(node.value) end

---Text, broken into lines as needed. With a `value` it is a name and a reading, lined up with the controls around it.
basic.label = widget.define("label", {
  options = {
    value = "any",
    color = "any",
    faint = "any",
    size = "number",
    font = { "sans", "mono" },
    align = { "left", "center", "right" },
  },
  defaults = { size = theme.FONT.font_size },
  width = function(node)
    if node.options.value == nil then return typeset.width(node.label or "", font_of(node)) end
    return layout.label_width(node) + typeset.width(reading(node), font_of(node))
  end,
  height = function(node, width) return #lines_of(node, width) * typeset.line_height(font_of(node)) end,
  draw = function(node, x, y, width, height)
    local font, faint = font_of(node), node.faint or node.parent.kind.quiet and node.options.value == nil
    local color = not node.enabled and theme.DISABLED or node.color or faint and theme.FAINT or theme.TEXT
    local lines, line_height = lines_of(node, width), typeset.line_height(font)
    if node.tooltip then paint.region(node, "tip", x, y, width, height, node.ground) end
    paint.name(
      node,
      node.label,
      x,
      y,
      width,
      height,
      { value = node.options.value ~= nil and reading(node) or node.label }
    )
    if node.options.value ~= nil then
      lines, x, width = { reading(node) }, layout.label(node, x, y + (line_height - HEIGHT) / 2, width)
    end
    for i, line in ipairs(lines) do
      paint.text(node, line, x, y + (i - 1) * line_height, width, line_height, color, ALIGN[node.align], font)
    end
  end,
})

---A bar that is filled to a `value` from 0 to 1.
basic.progress = widget.define("progress", {
  options = { value = "number" },
  width = function(node) return layout.label_width(node) + 120 end,
  draw = function(node, x, y, width, height)
    x, width = layout.label(node, x, y + (height - HEIGHT) / 2, width)
    paint.box(node, x, y + height / 2 - 3, width, 6, theme.CONTROL, 3)
    paint.box(node, x, y + height / 2 - 3, width * math.max(0, math.min(node.value or 0, 1)) // 1, 6, theme.ACCENT, 3)
    paint.name(node, node.label, x, y, width, height, { value = node.value })
  end,
})

---A thin line between groups.
basic.separator = widget.define("separator", {
  fills_row = true,
  width = function() return GAP + 1 end,
  height = function() return GAP + 1 end,
  draw = function(node, x, y, width, height)
    if node.inline then return paint.box(node, x + width // 2, y + 3, 1, height - 6, theme.LINE) end
    paint.box(node, x, y + height // 2, width, 1, theme.LINE)
  end,
})

---Takes the room that is left, and so pushes what follows to the far end.
basic.spacer = widget.define("spacer", {
  options = { height = "number" },
  defaults = { grow = true, height = 0 },
  height = function(node) return node.height end,
  draw = function() end,
})

---Widgets side by side.
basic.row = widget.define("row", {
  container = "plain",
  width = function(node) return layout.row_width(node.nodes, GAP) end,
  height = function(node, width)
    local height = 0
    for i, own in ipairs(layout.share(node.nodes, width, GAP, true)) do
      height = math.max(height, layout.height(node.nodes[i], own))
    end
    return height
  end,
  draw = function(node, x, y, width, height)
    layout.row(node.nodes, layout.share(node.nodes, width, GAP, true), x, y, height, GAP, node.clip)
  end,
})

---Widgets one below the other: a group to hide or disable together, or a part of a row.
basic.column = widget.define("column", {
  container = "plain",
  stacks = true,
  fills_row = true,
  width = function() return 100 end,
  height = function(node, width) return layout.column_height(node.nodes, width) end,
  draw = function(node, x, y, width, height) layout.column(node.nodes, x, y, width, height, node.clip) end,
})

---@param node pw.ui.Node
---@return boolean
local function is_open(node)
  if node.state.open == nil then return node.open end
  return node.state.open
end

---A column under a heading that folds it.
basic.section = widget.define("section", {
  container = "titled",
  stacks = true,
  options = { title = "string", open = "boolean" },
  defaults = { open = true },
  expanded = is_open,
  height = function(node, width)
    local content = layout.column_height(node.nodes, width)
    return HEIGHT + (node.nodes[1] and content + GAP or 0)
  end,
  draw = function(node, x, y, width, height)
    local open = is_open(node)
    paint.region(
      node,
      "heading",
      x,
      y,
      width,
      HEIGHT,
      node.ground,
      0,
      { click = function() node.state.open = not open end }
    )
    local title = math.min(typeset.width(node.label or ""), width - 16)
    paint.icon(
      node,
      open and "down" or "right",
      x + 4,
      y + HEIGHT / 2,
      paint.is_hovered(node, "heading") and theme.TEXT or theme.FAINT
    )
    paint.text(node, node.label, x + 16, y, title, HEIGHT, node.enabled and theme.TEXT or theme.DISABLED)
    paint.box(node, x + 24 + title, y + HEIGHT / 2, width - 24 - title, 1, theme.LINE)
    paint.name(node, node.label, x, y, width, HEIGHT, { value = open })
    layout.column(node.nodes, x, y + HEIGHT + GAP, width, height - HEIGHT - GAP, node.clip)
  end,
})

return basic
