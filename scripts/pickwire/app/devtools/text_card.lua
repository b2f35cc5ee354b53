-- A dark card of fixed-width text over the scene, which all the developer's overlays are made of.
local pw = require "pickwire"
local card = require "pickwire.tool.card"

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
---@field package back pw.Object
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

local BACKGROUND = pw.color(card.BACKGROUND):with_alpha(1) -- Cards overlap, and source must stay legible.
local FONT_SIZE, ROW, GAP, PADDING, MARGIN = 13, 18, 8, 12, 12
local ADVANCE = FONT_SIZE * 1233 / 2048 -- The width of every character of the font.
local CHARACTER = "[^\x80-\xBF][\x80-\xBF]*"

---@param text string
---@return string[]
function text_card.characters(text)
  local characters = {}
  for character in text:gsub("\t", "  "):gmatch(CHARACTER) do
    characters[#characters + 1] = character:find "^%c" and " " or character
  end
  return characters
end

---Breaks text into lines of at most `columns` characters, between words where it can.
---@param text string
---@param columns integer
---@param most integer
---@return string[]
function text_card.wrap(text, columns, most)
  local lines = {}
  for paragraph in text:sub(1, 4 * columns * most):gmatch "[^\n]+" do
    local characters, first = text_card.characters(paragraph), 1
    while first <= #characters and #lines < most do
      local last = math.min(first + columns - 1, #characters)
      for i = last < #characters and last or 0, first + columns // 2, -1 do
        if characters[i] == " " then
          last = i
          break
        end
      end
      lines[#lines + 1], first = table.concat(characters, "", first, last), last + 1
    end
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
  local root = scope:add { space = "screen", layer = layer, pick = solid }
  local back = scope:add { parent = root, color = BACKGROUND, style = "solid_wire", layer = layer }
  local self = setmetatable({ scope = scope, root = root, back = back, rows = {}, tops = {} }, Card)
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

---@param props table
---@param height integer Above the card's back.
---@package
function Card:add(props, height)
  props.parent, props.pick, props.layer = self.root, false, self.root.layer + height
  self.content:add(props)
end

---@param row pw.CardRow
---@param top number
---@param columns integer
---@param width number
---@package
function Card:add_row(row, top, columns, width)
  local middle, column = top + ROW / 2, 0
  if row.fill then
    self:add({ mesh = card.shape(width - PADDING, ROW + 2), position = { PADDING / 2, top - 1 }, color = row.fill }, 1)
  end
  for _, span in ipairs(row) do
    local characters, room = text_card.characters(span[1]:sub(1, 8 * columns)), columns - column
    if room <= 0 then break end
    if #characters > room then characters[room] = "…" end
    local text = table.concat(characters, "", 1, math.min(#characters, room))
    local position = { PADDING + column * ADVANCE, middle }
    self:add(
      { text = text, position = position, color = span[2], font = "mono", font_size = FONT_SIZE, align = "left" },
      2
    )
    column = column + #characters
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
  self.back:set { mesh = card.shape(width, height), wire_color = layout.accent }
  for i, row in ipairs(layout.rows) do
    self:add_row(row, self.tops[i], layout.columns, width)
  end
end

function Card:close() self.scope:close() end

---@return boolean
function Card:is_open() return not self.scope.closed end

return text_card
