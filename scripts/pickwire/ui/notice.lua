-- A message at the bottom of the free area, for as long as it takes to read. The pointer passes through it.
local desk = require "pickwire.ui.desk"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local widget = require "pickwire.ui.widget"

local PAD, LINE = theme.PAD, typeset.line_height(theme.FONT)
local SECONDS, SECONDS_A_BYTE, MOST_SECONDS = 1.5, 0.04, 8

local notice = widget.define("notice", {
  place = function(node, room)
    local lines, width = typeset.wrap(node.label, math.max(200, room.right - room.left - 4 * PAD)), 0
    for _, line in ipairs(lines) do
      width = math.max(width, math.ceil(typeset.width(line)) + 2 * PAD)
    end
    local height = #lines * LINE + PAD
    local x, y = (room.left + room.right - width) // 2, room.bottom - height - 2 * PAD
    paint.box(node, x - 1, y - 1, width + 2, height + 2, theme.HOVER, 7)
    paint.box(node, x, y, width, height, theme.POPUP, 6)
    for i, line in ipairs(lines) do
      paint.text(node, line, x, y + PAD / 2 + (i - 1) * LINE, width, LINE, theme.TEXT, 0.5)
    end
    paint.name(node, node.label, x, y, width, height)
  end,
})

local shown ---@type pw.ui.Pane?

---Shows a message for a moment, in place of the last.
---@param text string? With none, it only takes the last away.
return function(text)
  if shown then shown.close() end
  if text == nil then return end
  text = tostring(text)
  local home = desk.home()
  shown = home:run(desk.open, notice(text), desk.RANKS.notice)
  home:run(pw.after, math.min(SECONDS + #text * SECONDS_A_BYTE, MOST_SECONDS), shown.close)
end
