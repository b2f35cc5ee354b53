-- Says what a reload has done.
local text_card = require "pickwire.app.devtools.text_card"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"

local notice = {}

local SECONDS = 1.5

local shown ---@type pw.Card?

---@param counts table<"added"|"changed"|"removed", integer>
---@return string
function notice.describe(counts)
  local parts = {}
  for _, what in ipairs { "added", "changed", "removed" } do
    if counts[what] > 0 then parts[#parts + 1] = ("%d %s"):format(counts[what], what) end
  end
  return #parts > 0 and table.concat(parts, ", ") or "no object changed"
end

---@param counts table<"added"|"changed"|"removed", integer>
function notice.show(counts)
  if shown then shown:close() end
  local own = text_card.new(layers.RELOADED, false)
  local title, detail = "Reloaded  ", notice.describe(counts)
  local row = { { title, text_card.colors.green }, { detail, text_card.colors.text } }
  own:draw { rows = { row }, columns = #title + #detail, anchor = { 0.5, 1 }, accent = text_card.colors.green }
  own.scope:run(pw.after, SECONDS, function() own:close() end)
  shown = own
end

return notice
