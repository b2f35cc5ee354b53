-- The frame, and the loop that sleeps between frames.
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local interaction = require "pickwire.runtime.interaction"
local processes = require "pickwire.runtime.processes"
local quit = require "pickwire.runtime.quit"
local watcher = require "pickwire.runtime.watcher"
local window = require "pickwire.runtime.window"

local loop = {}

---When the frame in progress began, on `core.clock`.
loop.frame_start = 0

-- Refinement waits until the picture has really stopped changing, or its work would be thrown away.
local REFINE_AFTER = 0.08
-- How soon to look again whether the graphics card has finished a step of it.
local CARD_POLL = 0.002

local deferred = {} ---@type function[]
local virtual_time = 0

---Runs `fn` before the next frame's events, outside any handler or action.
---@param fn function
function loop.defer(fn) deferred[#deferred + 1] = fn end

---@param now number
---@return boolean
local function has_news(now) return watcher.update(now) or processes.ended() ~= nil or #deferred > 0 end

---@param now number
local function deliver_news(now)
  if not has_news(now) then return end
  local waiting = deferred
  deferred = {}
  for _, fn in ipairs(waiting) do
    errors.call(fn)
  end
  watcher.deliver()
  processes.deliver()
end

---Runs one frame in virtual time, without sleeping.
---@param dt number
---@return boolean changed
function loop.frame(dt)
  virtual_time = virtual_time + dt
  if watcher.active() or processes.active() then core.poll() end
  deliver_news(virtual_time)
  interaction.step(dt)
  return core.draw()
end

local holds = 0

---Keeps `loop.busy` true, for work on another thread, until the function that it returns is called.
---@return fun() release
function loop.hold()
  holds = holds + 1
  return function() holds = holds - 1 end
end

---@return boolean
function loop.is_held() return holds > 0 end

---For a caller of `loop.frame`: true while more is on its way. Gives a child process a moment of real time.
---@return boolean
function loop.busy()
  local awaited = holds > 0 or processes.awaited()
  if awaited then core.wait(0.01) end
  if watcher.active() then core.poll() end
  return awaited or has_news(virtual_time) or watcher.next_wake(virtual_time) ~= nil
end

---A fault in one stage is reported like a script's, and costs neither the other stages nor the user's work.
---@param dt number
---@param refine boolean
---@return boolean changed
local function live_frame(dt, refine)
  errors.call(deliver_news, core.clock())
  errors.call(interaction.step, dt, refine)
  errors.call(window.settle_size)
  if core.minimised() or quit.exit_code then return false end
  local ok, changed = errors.call(core.draw, refine)
  return ok and changed
end

---@param period number The display's.
---@return number seconds
local function time_to_next_frame(period)
  local now = core.clock()
  local wake = interaction.next_wake()
  if #deferred > 0 or processes.ended() then return 0 end
  watcher.update(now)
  local until_wake = wake and loop.frame_start + (wake > 0 and wake or period) - now
  return math.min(until_wake or math.huge, watcher.next_wake(now) or math.huge)
end

---Runs frames, as they are needed, until the program is to end.
---@param rate number Frames a second at most, while something moves by itself.
---@param refine boolean Whether there is a window: idle time goes into a better picture, and no frame waits for a card.
---@return integer exit_code
function loop.run(rate, refine)
  local last_frame, last_change = core.clock(), 0
  while not quit.exit_code do
    local now = core.clock()
    loop.frame_start = now
    if core.signalled() then
      quit.request("signal", 1, true)
      break
    end
    local changed = live_frame(now - last_frame, refine)
    last_frame, last_change = now, changed and core.clock() or last_change

    local refining = refine and not core.minimised() and core.refining()
    local card_busy = false
    if refining and core.clock() >= last_change + REFINE_AFTER then
      changed, card_busy = core.refine(true)
    end
    core.present(changed)
    local sleep = time_to_next_frame(1 / rate)
    if refining then sleep = math.min(sleep, card_busy and CARD_POLL or last_change + REFINE_AFTER - core.clock()) end
    if not quit.exit_code then core.wait(sleep) end
  end
  return quit.exit_code
end

return loop
