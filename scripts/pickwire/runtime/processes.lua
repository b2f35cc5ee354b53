-- Child processes: `pw.spawn`.
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"

local processes = {}

local NOT_STARTED = 127 -- The exit code that shells give for this.
local SIGNALS = { interrupt = true, terminate = true, kill = true }

---@type {child?: table, problem?: string, on_exit?: function}[]
local running = {}

---@param command any
---@return string[]
local function words_of(command)
  if type(command) ~= "table" or #command == 0 then
    errors.raise 'pw.spawn takes a list of the program and its arguments, such as { "ls", "-l" }'
  end
  local words = {}
  for i = 1, #command do
    local word = command[i]
    words[i] = type(word) == "number" and tostring(word) or arguments.text(word, "pw.spawn: each word of the command")
  end
  return words
end

---@param command string[]
---@param on_exit? fun(code: integer, out: string, err: string)
---@param options? {folder?: string, detached?: boolean}
---@return {pid?: integer, kill: fun(self, signal?: string)}
function processes.spawn(command, on_exit, options)
  local words = words_of(command)
  if on_exit ~= nil then arguments.check(on_exit, "function", "pw.spawn: the callback") end
  options = arguments.options(options, { folder = "string", detached = "boolean" }, "pw.spawn")
  local child, detail = core.spawn(words, core.resolve(options.folder or "."), options.detached)
  running[#running + 1] = { child = child, problem = not child and detail or nil, on_exit = on_exit }
  return {
    pid = child and detail,
    kill = function(_, signal)
      signal = signal or "terminate"
      if not SIGNALS[signal] then arguments.unknown("signal", signal, SIGNALS) end
      if child then child:signal(signal) end
    end,
  }
end

---@return boolean
function processes.active() return #running > 0 end

---@return boolean waited_for True while a process runs whose end a script wants to hear of.
function processes.awaited()
  for _, process in ipairs(running) do
    if process.on_exit then return true end
  end
  return false
end

---@return integer? index Of the first process that has ended.
function processes.ended()
  for i, process in ipairs(running) do
    if not process.child or process.child:done() then return i end
  end
end

---@param child table
---@return integer code
---@return string out
---@return string err
local function result_of(child)
  local code, out, err, overflowed = child:result()
  child:free()
  if overflowed then return code, "", "the command was killed for writing more than 256 MiB\n" end
  return code, out, err
end

---Calls back for the processes that have ended.
function processes.deliver()
  for _ = 1, #running do -- A callback may start another that fails at once; that one waits for the next frame.
    local index = processes.ended()
    if not index then return end
    local process = table.remove(running, index)
    local code, out, err = NOT_STARTED, "", ("%s\n"):format(process.problem)
    if process.child then
      code, out, err = result_of(process.child)
    end
    if process.on_exit then
      errors.call(process.on_exit, code, out, err)
    elseif process.problem then
      errors.report(process.problem)
    end
  end
end

---Drops the callbacks of all processes. The processes themselves keep running.
function processes.forget()
  for _, process in ipairs(running) do
    process.on_exit, process.problem = nil, nil
  end
end

return processes
