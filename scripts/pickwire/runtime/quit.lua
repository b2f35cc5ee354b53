-- Ending the program, which a script can object to.
local dispatch = require "pickwire.runtime.input.dispatch"
local errors = require "pickwire.runtime.errors"

local quit = {}

---Set once the program is to end.
---@type integer?
quit.exit_code = nil

---True while the `quit` event's handlers run.
quit.asking = false

---Ends the program after this frame, unless a handler of the `quit` event cancels that.
---@param reason "script"|"close"|"signal"
---@param code? integer
---@param force? boolean The handlers run, but cannot cancel.
function quit.request(reason, code, force)
  if quit.exit_code then return end
  if not quit.asking then
    quit.asking = true
    local ok, event = errors.call(dispatch.emit, "quit", { reason = reason, forced = force or false })
    quit.asking = false
    if ok and event and event.cancelled and not force then return end
  end
  quit.exit_code = quit.exit_code or code or 0
end

return quit
