-- Where the warnings of loads and saves go, and `pw.collect_warnings`.
local arguments = require "pickwire.common.arguments"

local warnings = {}

---The lists that are being collected, innermost last. Each coroutine has its own, so that a task which waits does not
---collect the warnings of whatever runs meanwhile.
local collecting = setmetatable({}, { __mode = "k" }) ---@type table<thread, string[][]?>

---@param message string
local function print_warning(message) io.stderr:write("pickwire: warning: ", message, "\n") end

---@param messages string[]
---@param on_warning? fun(message: string) In place of printing them.
function warnings.report(messages, on_warning)
  for _, list in ipairs(collecting[coroutine.running()] or {}) do
    table.move(messages, 1, #messages, #list + 1, list)
  end
  for _, message in ipairs(messages) do
    (on_warning or print_warning)(message)
  end
end

---Calls `fn(...)`, and notes what every `pw.load` and `pw.save` in it left out. The warnings are reported as usual too.
---@param fn function
---@param ... any
---@return string[] warnings
---@return any ... What `fn` returned.
function warnings.collect(fn, ...)
  arguments.check(fn, "function", "pw.collect_warnings: the function")
  local thread = coroutine.running()
  local lists, list = collecting[thread] or {}, {}
  collecting[thread], lists[#lists + 1] = lists, list
  local _ <close> = setmetatable({}, { __close = function() table.remove(lists) end })
  return list, fn(...)
end

return warnings
