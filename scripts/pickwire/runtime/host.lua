-- The part of `pw` that deals with the program and its surroundings.
local arguments = require "pickwire.runtime.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local files = require "pickwire.runtime.files"
local loop = require "pickwire.runtime.loop"
local path = require "pickwire.runtime.path"
local processes = require "pickwire.runtime.processes"

local host = {}

---@param code? integer
---@param options? {force?: boolean}
local function quit(code, options)
  if type(code) == "table" then return quit() end -- An event: the function has been bound as it is.
  local whole = code == nil and 0 or type(code) == "number" and math.tointeger(code)
  if not whole or whole < 0 or whole > 255 then
    errors.raise("the exit code must be a whole number from 0 to 255, not %s", tostring(code))
  end
  loop.quit("script", whole or 0, arguments.options(options, { force = "boolean" }, "pw.quit").force)
end

---@param file string
---@param options? {ids?: boolean}
local function screenshot(file, options)
  local absolute = core.resolve(file)
  core.screenshot(absolute, arguments.options(options, { ids = "boolean" }, "pw.screenshot").ids or false)
  core.wrote(absolute)
end

---@param format string
local function raise(format, ...)
  arguments.check(format, "string", "pw.raise: the message")
  local ok, message = pcall(string.format, select("#", ...) > 0 and format or format:gsub("%%", "%%%%"), ...)
  errors.raise("%s", ok and message or "pw.raise: " .. message)
end

---@param name any
---@param valid table
---@return string
local function suggest(name, valid)
  arguments.check(valid, "table", "pw.suggest: the valid names")
  return errors.suggest(name, valid)
end

---@return string folder With the examples and the editor's stubs: in the build folder, or beside an installed bin.
local function find_resources()
  local bin = path.folder(core.executable)
  local built = path.join(bin, "share/pickwire")
  return core.stat(built) and built or path.join(path.folder(bin), "share/pickwire")
end

---@param pw table
function host.install(pw)
  pw.version, pw.executable, pw.clock, pw.state = core.version, core.executable, core.clock, {}
  pw.raise, pw.suggest = raise, suggest
  pw.resources = find_resources()
  pw.quit, pw.screenshot, pw.stats = quit, screenshot, core.stats
  pw.read, pw.write, pw.watch, pw.spawn = files.read, files.write, files.watch, processes.spawn
  pw.files = {
    path = files.path,
    stat = files.stat,
    fingerprint = files.fingerprint,
    list = files.list,
    mkdir = files.mkdir,
    remove = files.remove,
    lock = files.lock,
    state_folder = files.state_folder,
    working_folder = core.working_folder,
  }
  pw.clipboard = {
    get = core.clipboard,
    set = function(text) core.set_clipboard(arguments.text(text, "the clipboard's text")) end,
  }
end

return host
