-- Functions that can wait, for a time or for an event, while the scene goes on.
local actions = require "pickwire.runtime.actions"
local arguments = require "pickwire.common.arguments"
local errors = require "pickwire.runtime.errors"
local handlers = require "pickwire.runtime.input.handlers"
local scope = require "pickwire.runtime.scope"
local timers = require "pickwire.runtime.time.timers"

local tasks = {}

---@class pw.Task: pw.Owned
---@field thread? thread
---@field owner? pw.Scope
---@field depth integer How many actions were under way when it last went on.
---@field stop_waiting? fun()

---@type table<thread, pw.Task>
local by_thread = setmetatable({}, { __mode = "k" })

---@param task pw.Task
local function stop(task)
  task.stopped, task.thread = true, nil -- A reload lists each waiting coroutine that it can reach.
  if task.stop_waiting then task.stop_waiting() end
end

---@param task pw.Task
---@param e? pw.Event
local function resume(task, e)
  if task.stopped or task.off then return end
  if task.stop_waiting then task.stop_waiting() end
  local owner, heir, thread = scope.current(), timers.heir, task.thread --[[@as thread]]
  task.depth, timers.heir, task.stop_waiting = actions.depth(), task.owner, nil
  local ok, problem = coroutine.resume(thread, e)
  scope.restore(owner)
  timers.heir = heir
  if not ok then error(problem, 0) end
  if coroutine.status(thread) == "suspended" and not task.stop_waiting then
    task.stop_waiting = timers.after(0, function() resume(task) end) -- A bare yield waits for one frame.
  end
end

---Starts `fn` now. Inside it, `pw.wait` pauses it.
---@param fn fun()
---@return fun() cancel
function tasks.start(fn)
  arguments.check(fn, "function", "pw.task: the task")
  local task = { stop = stop, owner = scope.current() or timers.heir, depth = 0 }
  task.thread = coroutine.create(function() errors.call(fn) end)
  by_thread[task.thread] = task
  scope.adopt(task, task.owner)
  resume(task)
  return function() stop(task) end
end

---Pauses the running task for some seconds, or until an event, which it returns. With neither, for one frame.
---@param what? number|string
---@return pw.Event
function tasks.wait(what)
  local task = by_thread[coroutine.running()]
  if not task then errors.raise "pw.wait works only inside a function given to pw.task" end
  if actions.depth() > task.depth then errors.raise "an action cannot wait; start a pw.task inside it" end
  if not coroutine.isyieldable() then errors.raise "pw.wait cannot pause a finaliser, or a function that C calls" end
  -- The task's own owner ends the wait, not whichever scope happens to be running.
  scope.restore(nil)
  local function go_on(e) resume(task, e) end
  if type(what) == "string" then
    task.stop_waiting = handlers.on(what, go_on)
  else
    arguments.seconds(what or 0, "pw.wait: the time")
    task.stop_waiting = timers.after(what or 0, go_on)
  end
  return coroutine.yield()
end

return tasks
