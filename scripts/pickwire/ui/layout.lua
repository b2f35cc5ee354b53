-- Places nodes in columns and rows, and scrolls what is too tall.
local paint = require "pickwire.ui.paint"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"

local layout = {}

local GAP = theme.GAP
local BAR, SHORTEST_THUMB = 6, 28
local LABEL_SHARE, WIDEST_LABEL = 0.34, 130

---@param node pw.ui.Node
---@return number
function layout.width(node) return node.width or node.kind.width and math.ceil(node.kind.width(node)) or 0 end

---@param node pw.ui.Node
---@param width number
---@return number
function layout.height(node, width) return node.kind.height and node.kind.height(node, width) or theme.HEIGHT end

---@param node pw.ui.Node
---@param clip? number[]
function layout.draw(node, x, y, width, height, clip)
  node.clip, node.ground = clip, node.parent and node.parent.ground
  if node.surface.reveal == node.key then node.surface.revealed = { y, y + height } end
  node.kind.draw(node, x, y, width, height)
end

---@param node pw.ui.Node
---@return boolean
local function grows(node)
  if node.options.grow ~= nil or node.kind.defaults.grow then return node.grow end
  for _, inner in ipairs(node.kind.stacks and node.nodes or {}) do
    if grows(inner) then return true end
  end
  return false
end

---@param nodes pw.ui.Node[]
---@param width number
---@return number
function layout.column_height(nodes, width)
  local height = -GAP
  for _, node in ipairs(nodes) do
    height = height + layout.height(node, width) + GAP
  end
  return math.max(0, height)
end

---Height that is left over goes to the nodes that grow.
---@param nodes pw.ui.Node[]
---@param clip? number[]
function layout.column(nodes, x, y, width, height, clip)
  local heights, spare, growing = {}, height + GAP, 0
  for i, node in ipairs(nodes) do
    heights[i] = layout.height(node, width)
    spare, growing = spare - heights[i] - GAP, growing + (grows(node) and 1 or 0)
  end
  for i, node in ipairs(nodes) do
    local own = heights[i] + (spare > 0 and grows(node) and spare // growing or 0)
    layout.draw(node, x, y, width, own, clip)
    y = y + own + GAP
  end
end

---@param nodes pw.ui.Node[]
---@param gap number
---@return number
function layout.row_width(nodes, gap)
  local width = -gap
  for _, node in ipairs(nodes) do
    node.inline = true
    width = width + layout.width(node) + gap
  end
  return math.max(0, width)
end

---Spare width goes to the nodes that grow or, if none does and the row is to be `filled`, to all that have no `width`.
---@param nodes pw.ui.Node[]
---@param filled boolean
---@return number[] widths
function layout.share(nodes, width, gap, filled)
  local spare, widths, growing, free, free_width = width - layout.row_width(nodes, gap), {}, 0, 0, 0
  for i, node in ipairs(nodes) do
    widths[i], growing = layout.width(node), growing + (node.grow and 1 or 0)
    if not node.width then
      free, free_width = free + 1, free_width + widths[i]
    end
  end
  for i, node in ipairs(nodes) do
    if spare < 0 then
      widths[i] = node.width or math.max(0, widths[i] + spare * widths[i] / math.max(1, free_width))
    elseif growing > 0 then
      widths[i] = widths[i] + (node.grow and spare / growing or 0)
    elseif filled and not node.width then
      widths[i] = widths[i] + spare / free
    end
  end
  return widths
end

---@param nodes pw.ui.Node[]
---@param widths number[]
---@param clip? number[]
function layout.row(nodes, widths, x, y, height, gap, clip)
  for i, node in ipairs(nodes) do
    local own = node.kind.fills_row and height or math.min(height, layout.height(node, widths[i]))
    layout.draw(node, x, y + (height - own) // 2, widths[i], own, clip)
    x = x + widths[i] + gap
  end
end

---@param node pw.ui.Node
---@return number width What a control's label takes in a row.
function layout.label_width(node) return node.label and math.ceil(typeset.width(node.label)) + GAP or 0 end

---Draws a control's label. In a column, all labels are equally wide.
---@param node pw.ui.Node
---@return number x, number width What is left for the control.
function layout.label(node, x, y, width)
  if not node.label then return x, width end
  local taken = node.inline and layout.label_width(node) or math.min(WIDEST_LABEL, width * LABEL_SHARE) // 1
  paint.text(node, node.label, x, y, taken - GAP, theme.HEIGHT, node.enabled and theme.FAINT or theme.DISABLED)
  return x + taken, width - taken
end

---Makes an area scroll by the wheel, and by a bar along its right edge.
---@param node pw.ui.Node
---@param content number The height of what it shows a part of.
---@return number offset How far it has scrolled.
function layout.scroll(node, x, y, width, height, content)
  local most, state = content - height, node.state
  state.scroll = math.max(0, math.min(state.scroll or 0, most))
  if most <= 0 then return 0 end
  local function by(points) state.scroll = math.max(0, math.min(state.scroll + points, most)) end
  table.insert(node.surface.scrollers, { area = paint.within(node.clip, x, y, width, height), by = by })

  local track = height - 4
  local thumb = math.min(track - 1, math.max(SHORTEST_THUMB, track * height // content))
  local top, left = y + 2 + (track - thumb) * state.scroll / most, x + width - BAR - 3
  local function follow(e) state.scroll = (e.y - state.grip - y - 2) / (track - thumb) * most end
  local function press(e)
    state.grip = e.y >= top and e.y <= top + thumb and e.y - top or thumb / 2
    follow(e)
  end
  local handlers = { press = press, drag = follow, keeps_keyboard = true, cursor = "arrow" }
  paint.region(node, "bar", left - 2, y + 2, BAR + 4, track, node.ground, 0, handlers)
  paint.box(node, left, top, BAR, thumb, paint.is_hovered(node, "bar") and theme.DISABLED or theme.HOVER, BAR / 2)
  return state.scroll // 1
end

---Draws what a node holds as a column with a margin, which scrolls if it is too tall.
---@param node pw.ui.Node
---@param margin number
function layout.scrolling_column(node, x, y, width, height, margin)
  local content = layout.column_height(node.nodes, width - 2 * margin) + 2 * margin
  local offset, surface = layout.scroll(node, x, y, width, height, content), node.surface
  local inner = width - margin - math.max(margin, content > height and theme.PAD or 0)
  local clip = paint.within(node.clip, x, y, width, height)
  layout.column(node.nodes, x + margin, y + margin - offset, inner, math.max(content, height) - 2 * margin, clip)
  local span = surface.revealed
  if not span then return end
  surface.reveal, surface.revealed = nil, nil
  node.state.scroll = offset + math.min(span[1] - margin - y, math.max(0, span[2] + margin - y - height))
  if node.state.scroll ~= offset then surface.unsettled = true end
end

return layout
