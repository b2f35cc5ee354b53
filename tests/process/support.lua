-- Runs the real program, and others, in real time.
local core = require "pickwire.core"
local processes = require "pickwire.runtime.processes"
local pw = require "pickwire"
local t = require "pickwire.test"

local support = {}

local PATIENCE = 120 -- Seconds. Only a failing test waits this long.

function support.sleep(seconds)
  local deadline = pw.clock() + seconds
  repeat
    core.wait(deadline - pw.clock())
    processes.deliver()
  until pw.clock() >= deadline
end

-- Returns what `probe` returns, as soon as that is something.
function support.eventually(probe, describe)
  local deadline = pw.clock() + PATIENCE
  while true do
    local result = probe()
    if result then return result end
    if pw.clock() > deadline then
      error("gave up waiting for " .. (type(describe) == "function" and describe() or describe))
    end
    support.sleep(0.005)
  end
end

local Process = {}
Process.__index = Process

-- All that it has written to either stream.
function Process:output() return pw.files.stat(self.log) and pw.read(self.log) or "" end

-- Waits for a pattern in the output after the last one expected, and returns its first capture.
function Process:expect(pattern)
  return support.eventually(function()
    local ended = self.code
    local _, last, capture = self:output():find(pattern, self.seen + 1)
    assert(last or not ended, ("it ended with %s before '%s':\n%s"):format(ended, pattern, self:output()))
    self.seen = last or self.seen
    return last and (capture or true)
  end, function() return ("'%s' in:\n%s"):format(pattern, self:output()) end)
end

function Process:count(pattern) return select(2, self:output():gsub(pattern, "")) end

function Process:wait()
  return support.eventually(function() return self.code end, function() return "the end of:\n" .. self:output() end)
end

function Process:signal(name) self.child:kill(name) end

function Process:__close()
  self:signal(self.last_signal or "kill")
  self:wait()
  assert(not self:output():find "Sanitizer" and not self:output():find "runtime error:", self:output())
end

-- `options.env` is a list as `env` takes it. The program sees no display unless that gives it one.
function support.start(command, options)
  options = options or {}
  local process = setmetatable({ log = t.folder() .. "/log", seen = 0 }, Process)
  local words = { "sh", "-c", 'exec "$@" >"$0" 2>&1', process.log, "env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY" }
  for _, part in ipairs { options.env or {}, command } do
    table.move(part, 1, #part, #words + 1, words)
  end
  process.child = pw.spawn(words, function(code) process.code = code end, { folder = options.folder })
  return process
end

-- Runs a command to its end, and returns its exit code and output.
function support.run(command, options)
  local process <close> = support.start(command, options)
  return process:wait(), process:output()
end

function support.pickwire(folder, ...) return support.run({ pw.executable, ... }, { folder = folder }) end

-- Makes a folder with these files, by their relative paths.
function support.project(files, name)
  local folder = t.folder() .. "/" .. (name or "project")
  pw.files.mkdir(folder)
  for file, text in pairs(files) do
    t.write(folder .. "/" .. file, text)
  end
  return folder
end

-- A scene that begins with this line can be asked things. It is one line, so that line numbers are easy to count.
support.PRELUDE = 'local pw = require "pickwire"; dofile(os.getenv "PROBE")\n'
local PROBE = pw.files.path "../process/probe.lua"

-- Evaluates Lua in the scene, and returns the results as `print` shows them.
function Process:ask(code)
  self.questions = (self.questions or 0) + 1
  pw.write(self.question, ("return %d, function() %s end"):format(self.questions, code))
  local pattern = ("answer %d: ([^\n]*)\n"):format(self.questions)
  return support.eventually(function()
    assert(not self.code, "it has ended:\n" .. self:output())
    return self:output():match(pattern)
  end, function() return ("the answer to '%s' in:\n%s"):format(code, self:output()) end)
end

-- Starts main.lua in `folder`: in a window if `options.env` names a display, or else headless.
function support.scene(folder, options)
  options = options or {}
  local question = t.folder() .. "/question.lua"
  local env = { "PROBE=" .. PROBE, "QUESTION=" .. question, table.unpack(options.env or {}) }
  local command = { pw.executable, options.script or "main.lua", not options.window and "--headless" or nil }
  local process = support.start(command, { folder = folder, env = env })
  process.question = question
  return process
end

return support
