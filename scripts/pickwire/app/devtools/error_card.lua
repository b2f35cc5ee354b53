-- Shows an error in the window: its message, the source around it and the calls that led there.
local text_card = require "pickwire.app.devtools.text_card"
local core = require "pickwire.core"
local layers = require "pickwire.tool.layers"
local path = require "pickwire.runtime.path"

local error_card = {}

local MAX_COLUMNS, MAX_SOURCE_BYTES, CONTEXT = 110, 4 << 20, 2
local colors = text_card.colors

local shown ---@type {card: pw.Card, failure: pw.Failure, source: pw.CardRow[]}?

---The last "file:line" on the first line that names a real file: a shader's comes after the script's.
---@param text string
---@return string? file
---@return integer line
local function find_place(text)
  local file, line = nil, 0
  for name, number in (text:match "[^\n\0]*"):gmatch "%s*(.-):(%d+):" do
    local kind, size = core.stat(path.absolute(name == "" and "." or name))
    if kind == "file" and size < MAX_SOURCE_BYTES then
      file, line = path.absolute(name), tonumber(number) --[[@as integer]]
    end
  end
  return file, line
end

---@param failure pw.Failure
---@return pw.CardRow[]
local function source_rows(failure)
  local file, line = find_place(failure.message)
  if not file then
    file, line = find_place(failure.traceback)
  end
  local rows, number = {}, 0
  local source = (file and core.read(file) or ""):gsub("^\xEF\xBB\xBF", "")
  for text in source:gmatch "([^\r\n]*)\r?\n?" do
    number = number + 1
    if number > line + CONTEXT then break end
    if number >= line - CONTEXT and file then
      local here = number == line
      rows[#rows + 1] = {
        { ("%4d  "):format(number), here and colors.red or colors.dim },
        { text, here and colors.text or colors.dim },
        fill = here and colors.red_fill or nil,
        gap = #rows == 0,
      }
    end
  end
  return rows
end

---@param failure pw.Failure
---@param source pw.CardRow[]
---@return pw.CardLayout
local function layout_of(failure, source)
  local columns, most = text_card.room(1, 0.5)
  columns = math.min(columns, MAX_COLUMNS)
  local rows = {}
  for _, line in ipairs(text_card.wrap(failure.message, columns, 6)) do
    rows[#rows + 1] = { { line, colors.red } }
  end
  table.move(source, 1, #source, #rows + 1, rows)
  local first_call = #rows + 1
  for call in failure.traceback:gmatch "[^\n]+" do
    local place, what = call:match "^(.*:%d+): (.*)"
    rows[#rows + 1] = { { place or call, colors.blue }, { "  " .. (what or ""), colors.dim }, gap = #rows < first_call }
  end
  rows = table.move(rows, 1, math.min(#rows, math.max(most - 2, 2)), 1, {})
  rows[#rows + 1] = { { "Save a fix to carry on. Escape hides this.", colors.dim }, gap = true }
  return { rows = rows, columns = columns, anchor = { 0, 1 }, accent = colors.red }
end

---@param failure pw.Failure? Nil takes the card away.
function error_card.show(failure)
  if shown and (shown.failure ~= failure or not shown.card:is_open()) then
    shown.card:close()
    shown = nil
  end
  if not failure then return end
  shown = shown or { card = text_card.new(layers.ERROR, false), failure = failure, source = source_rows(failure) }
  shown.card:draw(layout_of(failure, shown.source))
end

return error_card
