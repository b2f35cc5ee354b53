-- Tiles with a picture, and the grid that they stand in.
local arguments = require "pickwire.common.arguments"
local buttons = require "pickwire.ui.widgets.buttons"
local layout = require "pickwire.ui.layout"
local menu = require "pickwire.ui.menu"
local paint = require "pickwire.ui.paint"
local shapes = require "pickwire.ui.shapes"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local tiles = {}

local PAD, GAP, BORDER, TITLE = theme.PAD, 16, 4, 24
local LINE = typeset.line_height(theme.FONT)

---@param node pw.ui.Node
---@return (string|pw.View)? picture
local function picture_of(node)
  return not (arguments.is_view(node.picture) and node.picture.removed) and node.picture or nil
end

---@param node pw.ui.Node
---@return number height The picture's. Unless an `aspect` is given, a view keeps its shape.
local function picture_height(node, width)
  local picture, aspect = picture_of(node), 16 / 9
  if arguments.is_view(picture) then
    local _, _, wide, high = (picture --[[@as pw.View]]):rect()
    aspect = math.max(1, wide) / math.max(1, high)
  end
  return (width - 2 * BORDER) / (node.aspect or aspect) // 1
end

---@param node pw.ui.Node
---@return string[] lines
local function lines_of(node, width) return node.text and typeset.wrap(node.text, width - 2 * PAD) or {} end

---A large button: a `picture` from a file or a view, its title, and some `text`.
tiles.tile = widget.define("tile", {
  options = {
    picture = "string|view",
    aspect = "number",
    text = "string",
    on_click = "callback|string",
    menu = "table",
    undo = "boolean",
  },
  width = function() return 200 end,
  height = function(node, width)
    local text = #lines_of(node, width) * LINE
    return picture_height(node, width) + TITLE + text + 2 * PAD
  end,
  key = buttons.key,
  draw = function(node, x, y, width, height)
    function node.activate() value.act(node, node.on_click) end
    local handlers = { click = node.activate, right_click = node.options.menu and function() menu.open(node.menu) end }
    local hovered, high = paint.is_hovered(node, "tile"), picture_height(node, width)
    buttons.ring(node, x, y, width, height, 8)
    paint.region(node, "tile", x, y, width, height, hovered and theme.ACCENT or theme.LINE, 7, handlers)
    paint.box(node, x + 1, y + 1, width - 2, height - 2, hovered and theme.CONTROL or theme.POPUP, 6)
    local look = { stretch = true, texture = picture_of(node) }
    paint.mesh(
      node,
      x + BORDER,
      y + BORDER,
      width - 2 * BORDER,
      high,
      shapes.square("picture", 1, 1),
      look.texture and "white" or theme.WELL,
      look
    )
    paint.name(node, node.label, x, y, width, height, { value = node.text, picture = node.picture })
    y = y + high + PAD
    paint.text(
      node,
      node.label,
      x + PAD,
      y,
      width - 2 * PAD,
      TITLE,
      node.enabled and theme.TEXT or theme.DISABLED,
      0,
      theme.TITLE_FONT
    )
    for i, line in ipairs(lines_of(node, width)) do
      paint.text(node, line, x + PAD, y + TITLE + (i - 1) * LINE, width - 2 * PAD, LINE, theme.FAINT)
    end
  end,
})

---@param node pw.ui.Node
---@return integer columns, number cell_width, number[] row_heights
local function cells(node, width)
  local columns = math.max(1, math.floor((width + GAP) / (node.cell + GAP)))
  local cell, heights = (width + GAP) // columns - GAP, {}
  for i, inner in ipairs(node.nodes) do
    local row = (i - 1) // columns + 1
    heights[row] = math.max(heights[row] or 0, layout.height(inner, cell))
  end
  return columns, cell, heights
end

---Widgets in as many equal columns as fit, each at least `cell` wide.
tiles.grid = widget.define("grid", {
  container = "plain",
  options = { cell = "number" },
  defaults = { cell = 200 },
  height = function(node, width)
    local height = -GAP
    for _, own in ipairs((select(3, cells(node, width)))) do
      height = height + own + GAP
    end
    return math.max(0, height)
  end,
  draw = function(node, x, y, width)
    local columns, cell, heights = cells(node, width)
    for i, inner in ipairs(node.nodes) do
      local column, height = (i - 1) % columns, heights[(i - 1) // columns + 1]
      layout.draw(inner, x + column * (cell + GAP), y, cell, height, node.clip)
      if column == columns - 1 then y = y + height + GAP end
    end
  end,
})

return tiles
