-- Shows the `tooltip` of the hovered object, or of its nearest parent that has one.
local card = require "pickwire.tool.card"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"

local DELAY = 0.3 -- Seconds. From one tooltip to the next there is none.

---@return pw.Object?
local function hovered_owner()
  local hit = pw.pointer.hit
  local object = hit and not pw.pointer.pressed and hit.object or nil
  while object and not object.removed do
    if object.tooltip then return object end
    object = object.parent
  end
end

return function()
  local scope = pw.scope()
  local note = card.note(scope, layers.TOOLTIP)
  local ready, stop_waiting = false, nil
  pw.on("before_draw", function()
    local owner = hovered_owner()
    if not owner then
      if stop_waiting then stop_waiting() end
      ready, stop_waiting = false, nil
      return note.hide()
    end
    stop_waiting = stop_waiting or scope:run(pw.after, DELAY, function() ready = true end)
    if not ready then return end
    local text = owner.tooltip
    if type(text) == "function" then text = text(pw.pointer.hit) end
    if not text or text == "" then return note.hide() end
    note.show(tostring(text), card.beside_pointer)
  end, { phase = "last" })
end
