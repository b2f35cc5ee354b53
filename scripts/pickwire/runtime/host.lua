-- The functions of `pw` that deal with the program and its surroundings.
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local path = require "pickwire.runtime.path"
local quit = require "pickwire.runtime.quit"

local host = {}

---@param code? integer
---@param options? {force?: boolean}
function host.quit(code, options)
  if type(code) == "table" then return host.quit() end -- An event: the function has been bound as it is.
  local whole = code == nil and 0 or type(code) == "number" and math.tointeger(code)
  if not whole or whole < 0 or whole > 255 then
    errors.raise("the exit code must be a whole number from 0 to 255, not %s", tostring(code))
  end
  quit.request("script", whole or 0, arguments.options(options, { force = "boolean" }, "pw.quit").force)
end

---@param file string
---@param options? {ids?: boolean, view?: pw.View}
function host.screenshot(file, options)
  local absolute = core.resolve(file)
  local given = arguments.options(options, { ids = "boolean", view = "userdata" }, "pw.screenshot")
  core.screenshot(absolute, given.ids or false, given.view)
  core.wrote(absolute)
end

---@param format string
function host.raise(format, ...)
  arguments.check(format, "string", "pw.raise: the message")
  local ok, message = pcall(string.format, select("#", ...) > 0 and format or format:gsub("%%", "%%%%"), ...)
  errors.raise("%s", ok and message or "pw.raise: " .. message)
end

---@param name any
---@param valid table
---@return string
function host.suggest(name, valid)
  arguments.check(valid, "table", "pw.suggest: the valid names")
  return errors.suggest(name, valid)
end

---@return string folder With the examples and the editor's stubs: in the build folder, or beside an installed bin.
function host.find_resources()
  local bin = path.folder(core.executable)
  local built = path.join(bin, "share/pickwire")
  return core.stat(built) and built or path.join(path.folder(bin), "share/pickwire")
end

---@param text string
function host.set_clipboard(text) core.set_clipboard(arguments.text(text, "the clipboard's text")) end

return host
