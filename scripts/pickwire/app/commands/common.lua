-- What the commands share: how they fail, and how they find their input.
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local path = require "pickwire.runtime.path"

local command = {}

---Ends the command with a message and exit code 1.
---@param format string
---@param ... any
function command.fail(format, ...) error { message = format:format(...), exit_code = 1 } end

---Ends the command with exit code 2, for a command line that makes no sense.
---@param format string
---@param ... any
function command.misuse(format, ...)
  error { message = format:format(...) .. "\nRun 'pickwire --help' for the commands and options.", exit_code = 2 }
end

---Calls `fn`, and makes an error of it the command's failure.
---@param fn function
---@param ... any
---@return any result Its first.
function command.attempt(fn, ...)
  local ok, result = errors.try(fn, ...)
  if not ok then command.fail("%s", (result.message:gsub("^pickwire/[%w_/]+%.lua:%d+: ", ""))) end
  return result
end

function command.start_graphics() command.attempt(core.start_graphics) end

---@param given string A scene or a model, or a folder with a main.lua.
---@return string absolute_path
function command.find_input(given)
  local file = path.absolute(given)
  if core.stat(file) == "folder" then file = path.join(file, "main.lua") end
  if not core.stat(file) then command.fail("%s", select(2, core.read(file))) end
  return file
end

---@param input string
---@param output string
function command.protect_input(input, output)
  if core.stamp(input) == core.stamp(output) then command.misuse("'%s' would be overwritten", path.shown(input)) end
end

return command
