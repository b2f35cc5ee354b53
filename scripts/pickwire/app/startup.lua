-- What every scene has from its start: undo keys, camera controls, tooltips, help, the error card, F5 and F12.
local errors = require "pickwire.runtime.errors"
local pw = require "pickwire"

---The overlays for a script's author are compiled when they are first needed, which keeps start-up short.
---@param name string
---@return any
local function part(name) return (require("pickwire.app.devtools." .. name)) end

---Call at each cold start.
return function()
  pw.bind("ctrl+z", function() pw.undo() end, { undo = false, priority = -2, label = "Undo" })
  pw.bind("ctrl+shift+z", function() pw.redo() end, { undo = false, priority = -2, label = "Redo" })
  pw.bind("ctrl+y", function() pw.redo() end, { undo = false, priority = -2, label = "Redo" })
  require "pickwire.tool" -- Loaded here, it outlasts reloads, and with it the state of the tools.
  require "pickwire.controls"()
  require "pickwire.tooltip"()
  require "pickwire.help"()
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
