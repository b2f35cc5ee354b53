-- Says what a reload has changed, and lists what it could not.
local errors = require "pickwire.runtime.errors"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local text_card = require "pickwire.app.devtools.text_card"

local notice = {}

local SECONDS, SECONDS_WITH_LIST = 1.5, 10
local MAX_COLUMNS, MAX_LISTED, MAX_LINES = 100, 6, 3
local TITLE, HEADING = "Reloaded  ", "Not updated, and going on as before:"
local colors = text_card.colors

local shown ---@type pw.Card?

---@param report pw.ReloadReport
---@return string
local function summary(report)
  if #report.changes == 0 then return "no object changed" end
  return table.concat(report.changes, ", ")
end

---@param leftover pw.Leftover
---@return string
local function explain(leftover)
  return leftover.count > 1 and ("%s (%d of them)"):format(leftover.text, leftover.count) or leftover.text
end

---@param report pw.ReloadReport
---@return string text The summary, and then a line for each thing that was not updated.
function notice.describe(report)
  local lines = { summary(report) }
  for _, leftover in ipairs(report.leftovers) do
    lines[#lines + 1] = ("  not updated: %s%s"):format(
      leftover.place and leftover.place .. ": " or "",
      explain(leftover)
    )
  end
  return table.concat(lines, "\n")
end

---@param text string
---@return integer
local function width(text) return utf8.len(text) or #text end

---Adds rows that have a coloured head on the left, and text wrapped beside it.
---@param rows pw.CardRow[]
---@param head string[] A span.
---@param text string
---@param columns integer
local function add_entry(rows, head, text, columns)
  local indent = width(head[1])
  for i, line in ipairs(text_card.wrap(text, math.max(columns - indent, 8), MAX_LINES)) do
    rows[#rows + 1] = { i == 1 and head or { (" "):rep(indent), colors.dim }, { line, colors.text } }
  end
end

---@param rows pw.CardRow[]
---@param leftovers pw.Leftover[]
---@param columns integer
---@param most_rows integer
local function add_list(rows, leftovers, columns, most_rows)
  rows[#rows + 1] = { { HEADING, colors.yellow }, gap = true }
  local places, widest, listed = {}, 0, 0
  for i = 1, math.min(#leftovers, MAX_LISTED) do
    places[i] = (leftovers[i].place or ""):match "[^/\\]*$"
    widest = math.max(widest, width(places[i]))
  end
  repeat
    listed = listed + 1
    local head = places[listed] .. (" "):rep(widest > 0 and widest + 2 - width(places[listed]) or 0)
    add_entry(rows, { head, colors.blue }, explain(leftovers[listed]), columns)
  until listed == #places or #rows >= most_rows - MAX_LINES
  if listed < #leftovers then
    rows[#rows + 1] = { { ("and %d more, listed on standard error"):format(#leftovers - listed), colors.dim } }
  end
  rows[#rows + 1] = { { "F5 starts afresh. Escape hides this.", colors.dim }, gap = true }
end

---@param report pw.ReloadReport
---@return pw.CardLayout
local function layout_of(report)
  local room, most_rows = text_card.room(1, 0.5)
  room = math.min(room, MAX_COLUMNS)
  local rows, columns, has_list = {}, 0, report.leftovers[1] ~= nil
  add_entry(rows, { TITLE, colors.green }, summary(report), room)
  if has_list then add_list(rows, report.leftovers, room, most_rows) end
  for _, row in ipairs(rows) do
    columns = math.max(columns, width(row[1][1]) + (row[2] and width(row[2][1]) or 0))
  end
  local accent = has_list and colors.yellow or colors.green
  return { rows = rows, columns = math.min(columns, room), anchor = { 0.5, 1 }, accent = accent }
end

---@param report pw.ReloadReport
function notice.show(report)
  if shown then shown:close() end
  local own, error_before = text_card.new(layers.RELOADED, false), errors.shown
  own:draw(layout_of(report))
  own.scope:run(function()
    pw.after(report.leftovers[1] and SECONDS_WITH_LIST or SECONDS, function() own:close() end)
    pw.on("resize", function() own:draw(layout_of(report)) end)
    pw.on("before_draw", function()
      if errors.shown ~= error_before then own:close() end -- It must not cover a new error.
    end)
    pw.on("key_down", function(e)
      if e.key == "escape" then own:close() end
    end, { phase = "last" })
  end)
  shown = own
end

return notice
