-- Decides when a script that has kept the program busy is to be stopped. The engine asks ten times a second.
local core = require "pickwire.core"
local loop = require "pickwire.runtime.loop"
local quit = require "pickwire.runtime.quit"
local script = require "pickwire.app.script"
local watcher = require "pickwire.runtime.watcher"

-- Seconds. A handler that is merely slow must not lose its work to an Escape that was meant for something else.
local PATIENCE = 1
-- For a script that saves its work before the program ends, and for a slow load of data that keeps changing.
local LONG_PATIENCE = 10

local since = 0

---Looks for Escape and the close button. Escape is used up; all other input stays in the queue.
---@return string?
local function reason_in_input()
  local events, reason = {}, nil
  for event in core.poll_input do
    if event.type == "key_down" and event.key == "escape" then
      reason = reason or "Escape"
    else
      events[#events + 1] = event
      if event.type == "close" then reason = "closing the window" end
    end
  end
  for _, event in ipairs(events) do
    core.push_input(event)
  end
  return reason
end

---@param script_is_running boolean
---@return string? message
return function(script_is_running)
  local now = core.clock()
  core.show_window()
  core.poll() -- Also tells the window manager that the program is alive.
  since = math.max(since, loop.frame_start, script_is_running and 0 or now)
  if not script_is_running then return end
  watcher.update(now)
  if now - since < (quit.asking and LONG_PATIENCE or PATIENCE) then return end
  local save = script.pending_save()
  local saved = save == "code" or save == "data" and now - since >= LONG_PATIENCE
  local reason = core.signalled() and "a signal" or reason_in_input() or saved and "a save" or nil
  if quit.exit_code then reason = reason or "the end of the program" end
  return reason and ("interrupted by %s after %.0f s without returning"):format(reason, now - since) or nil
end
