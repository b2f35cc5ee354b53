-- Functions called after a delay or at an interval.
local arguments = require "pickwire.common.arguments"
local clock = require "pickwire.runtime.time.clock"
local errors = require "pickwire.runtime.errors"
local scope = require "pickwire.runtime.scope"

local timers = {}

---@class pw.Timer: pw.Owned
---@field time number
---@field number integer Timers due at the same time run in the order they were made.
---@field fn function
---@field interval? number
---@field owner? pw.Scope

---@type pw.Timer[], pw.Timer[]
local heap, fresh = {}, {} -- New timers wait for the next frame, or one that sets itself again could loop for ever.
local count = 0

---The owner of the `pw.after` or task that is running. It also owns the timers and tasks which that starts; else a
---timer that sets itself again would be doubled by each reload.
---@type pw.Scope?
timers.heir = nil

local function earlier(a, b) return a.time < b.time or a.time == b.time and a.number < b.number end

local function push(timer)
  local i = #heap + 1
  while i > 1 and earlier(timer, heap[i // 2]) do
    heap[i], i = heap[i // 2], i // 2
  end
  heap[i] = timer
end

local function pop()
  local top, last = heap[1], table.remove(heap)
  local i, size = 1, #heap
  while 2 * i <= size do
    local child = 2 * i < size and earlier(heap[2 * i + 1], heap[2 * i]) and 2 * i + 1 or 2 * i
    if not earlier(heap[child], last) then break end
    heap[i], i = heap[child], child
  end
  if size > 0 then heap[i] = last end
  return top
end

local function stop(timer)
  timer.stopped, timer.fn = true, nil
end

---@param delay number
---@param fn function
---@param interval? number
---@return fun() cancel
local function start(delay, fn, interval)
  count = count + 1
  local timer = { number = count, fn = fn, interval = interval, stop = stop, owner = scope.current() or timers.heir }
  fresh[#fresh + 1] = clock.set(timer, delay)
  scope.adopt(timer, timer.owner)
  return function() stop(timer) end
end

---Calls `fn` once, after a delay.
---@param seconds number
---@param fn fun()
---@return fun() cancel
function timers.after(seconds, fn)
  arguments.seconds(seconds, "pw.after: the delay")
  arguments.check(fn, "function", "pw.after: the callback")
  return start(seconds, fn)
end

---Calls `fn` at an interval, at most once a frame.
---@param seconds number
---@param fn fun()
---@return fun() cancel
function timers.every(seconds, fn)
  arguments.seconds(seconds, "pw.every: the interval")
  arguments.check(fn, "function", "pw.every: the callback")
  return start(seconds, fn, seconds)
end

---@param timer pw.Timer
local function fire(timer)
  local interval = timer.interval
  if interval then
    -- Beats that a slow frame has missed are dropped; the rest stay in time.
    local beats = interval > 0 and (clock.now + clock.SLACK - timer.time) // interval + 1 or 0
    timer.time = timer.time + beats * interval
    fresh[#fresh + 1] = timer
  end
  timers.heir = not interval and timer.owner or nil
  errors.call(timer.fn)
  timers.heir = nil
end

function timers.run_due()
  for i = #fresh, 1, -1 do
    if not fresh[i].stopped then push(fresh[i]) end
    fresh[i] = nil
  end
  while heap[1] and heap[1].time <= clock.now + clock.SLACK do
    local timer = pop()
    if not timer.stopped then fire(timer) end
  end
end

---@return number? seconds Until the next timer is due.
function timers.next_due()
  while heap[1] and heap[1].stopped do
    pop()
  end
  local soonest = heap[1] and heap[1].time
  for _, timer in ipairs(fresh) do
    if not timer.stopped then soonest = math.min(soonest or timer.time, timer.time) end
  end
  return soonest and math.max(0, soonest - clock.now)
end

function timers.reset()
  heap, fresh, timers.heir = {}, {}, nil
end

return timers
