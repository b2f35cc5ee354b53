-- Runs inside a scene under test, and answers the questions that support.lua writes to a file.
local core = require "pickwire.core"
local pw = require "pickwire"

local question = os.getenv "QUESTION"
local helpers = setmetatable({ pw = pw, input = core.push_input }, { __index = _G })

function helpers.click(x, y)
  for _, type in ipairs { "move", "press", "release" } do
    core.push_input { type = type, x = x, y = y, button = "left", time = pw.clock() }
  end
end

function helpers.key(key)
  core.push_input { type = "key_down", key = key, time = pw.clock() }
  core.push_input { type = "key_up", key = key, time = pw.clock() }
end

local function answer()
  if not pw.files.stat(question) then return end
  local number, evaluate = assert(load(pw.read(question), "=question", "t", helpers))()
  if number == pw.state.answered then return end
  pw.state.answered = number
  local results = table.pack(evaluate())
  for i = 1, results.n do
    results[i] = tostring(results[i])
  end
  print(("answer %d: %s"):format(number, table.concat(results, " ")))
end

-- Timers run after a frame's input, so the input that one answer sends has been handled by the time of the next.
local function answer_soon() pw.after(0, answer) end

pw.watch(question, answer_soon)
answer_soon()
