-- Lays rows of coloured, fixed-width text out on a card. The error card, F5 and F12 are made of it.
local card = require "pickwire.tool.card"
local pw = require "pickwire"
local typeset = require "pickwire.tool.typeset"

---A line of a card: a list of spans, each `{text, colour}`.
---@class pw.CardRow
---@field [integer] string[]
---@field fill? string A colour behind the row.
---@field gap? boolean It stands a little apart from the row above.
---@field on_click? fun()

---@class pw.CardLayout
---@field rows pw.CardRow[]
---@field columns integer The width in characters. Longer rows are cut short.
---@field anchor number[] Where it sits in the window: 0 to 1 across, and down.
---@field accent string

---@class pw.Card
---@field root pw.Object
---@field scope pw.Scope Ends with the card.
---@field package content? pw.Scope
---@field package drawn? string
---@field package rows pw.CardRow[]
---@field package tops number[]
local Card = {}
Card.__index = Card

local text_card = {}

text_card.colors = {
  text = card.TEXT,
  dim = card.FAINT,
  blue = "#7db8ff",
  green = "#7fd99a",
  yellow = card.ACCENT,
  red = card.ERROR,
  red_fill = "#47232a",
  field = "#2a2f3b",
}

local FONT = { font = "mono", font_size = card.FONT.font_size }
local ROW, GAP, PADDING, MARGIN = 18, 8, 12, 12
local ADVANCE = FONT.font_size * 1233 / 2048 -- The width of every character of the font.

---@param text string
---@return string text With spaces for its tabs and other control characters.
local function printable(text) return (text:gsub("\t", "  "):gsub("[\0-\31\127]", " ")) end

---Breaks text into at most `most` lines, and leaves out the empty ones.
---@param text string
---@param columns integer
---@param most integer
---@return string[]
function text_card.wrap(text, columns, most)
  local lines = {}
  for paragraph in text:sub(1, 4 * columns * most):gmatch "[^\n]+" do
    local wrapped = typeset.wrap(printable(paragraph), columns * ADVANCE, FONT)
    table.move(wrapped, 1, math.min(#wrapped, most - #lines), #lines + 1, lines)
  end
  return lines
end

---How much fits on a card in a share of the window.
---@param across number
---@param down number
---@return integer columns
---@return integer rows
function text_card.room(across, down)
  local frame = 2 * (MARGIN + PADDING)
  local columns, rows = (pw.window.width * across - frame) / ADVANCE, (pw.window.height * down - frame) / ROW
  return math.max(math.floor(columns), 8), math.max(math.floor(rows), 1)
end

---@param layer number
---@param solid boolean Whether it takes the pointer. If not, the scene under it stays usable.
---@return pw.Card
function text_card.new(layer, solid)
  local scope = pw.scope { lasting = true }
  local root = card.new(scope, layer, solid, true)
  local self = setmetatable({ scope = scope, root = root, rows = {}, tops = {} }, Card)
  root:on("click", function(e)
    for i, row in ipairs(self.rows) do
      local below_top = e.y - root.y - self.tops[i]
      if row.on_click and below_top >= 0 and below_top < ROW then return row.on_click() end
    end
  end)
  return self
end

---@param layout pw.CardLayout
---@return string
local function summary_of(layout)
  local parts = { layout.columns, layout.accent }
  for _, row in ipairs(layout.rows) do
    parts[#parts + 1] = ("\n%s%s"):format(row.fill, row.gap)
    for _, span in ipairs(row) do
      parts[#parts + 1] = span[1] .. span[2]
    end
  end
  return table.concat(parts, "\0")
end

---@param row pw.CardRow
---@param top number
---@param width number
---@package
function Card:add_row(row, top, width)
  if row.fill then
    local fill = self.content:add { parent = self.root, layer = self.root.layer + 1, color = row.fill }
    fill:set { mesh = card.shape(width - PADDING, ROW + 2), position = { PADDING / 2, top - 1 } }
  end
  local x = PADDING
  for _, span in ipairs(row) do
    local room = width - PADDING - x
    if room < ADVANCE then break end
    local text = typeset.cut(printable(span[1]), room, FONT)
    local props = { text = text, position = { x, top + ROW / 2 }, color = span[2], font = FONT.font, align = "left" }
    props.layer = self.root.layer + 2
    card.label(self.content, self.root, props)
    x = x + typeset.width(text, FONT)
  end
end

---Costs little, and changes no pixel, if the layout is the same as last time.
---@param layout pw.CardLayout
function Card:draw(layout)
  local width, height = math.ceil(layout.columns * ADVANCE) + 2 * PADDING, PADDING
  self.rows = layout.rows
  for i, row in ipairs(layout.rows) do
    self.tops[i] = height + (row.gap and GAP or 0)
    height = self.tops[i] + ROW
  end
  height = height + PADDING
  local x = MARGIN + math.floor(layout.anchor[1] * (pw.window.width - 2 * MARGIN - width))
  local y = MARGIN + math.floor(layout.anchor[2] * (pw.window.height - 2 * MARGIN - height))
  if self.root.x ~= x or self.root.y ~= y then self.root.position = { x, y } end

  local summary = summary_of(layout)
  if summary == self.drawn then return end
  if self.content then self.content:close() end
  self.drawn, self.content = summary, self.scope:run(pw.scope)
  self.root:set { mesh = card.shape(width, height), style = "solid_wire", wire_color = layout.accent }
  for i, row in ipairs(layout.rows) do
    self:add_row(row, self.tops[i], width)
  end
end

function Card:close() self.scope:close() end

---@return boolean
function Card:is_open() return not self.scope.closed end

return text_card
