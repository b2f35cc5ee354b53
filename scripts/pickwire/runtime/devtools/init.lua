-- What every scene has for its author: the error card, F5 and F12. Each part is loaded when it is first needed.
local errors = require "pickwire.runtime.errors"
local pw = require "pickwire"

---@param name string
---@return any
local function part(name) return (require("pickwire.runtime.devtools." .. name)) end

---Call at each cold start.
return function()
  pw.bind("f5", function() part "restart"() end, { undo = false, priority = -2, label = "Start afresh" })
  pw.bind("f12", function() part "panel"() end, { undo = false, priority = -2, label = "Inspect objects, run Lua" })

  local on_screen
  pw.on("before_draw", function()
    if errors.shown or on_screen then part("error_card").show(errors.shown) end
    on_screen = errors.shown
  end, { phase = "last" })
  pw.on("key_down", function(e)
    if e.key == "escape" and on_screen and not e.repeated then errors.shown = nil end
  end, { phase = "last" })
end
