-- A script's access to files: `pw.read`, `pw.write`, `pw.watch` and `pw.files`.
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local path = require "pickwire.runtime.path"
local scope = require "pickwire.runtime.scope"
local watcher = require "pickwire.runtime.watcher"

---@class pw.FileInfo
---@field name string
---@field path string Absolute.
---@field type "file"|"folder"|"other"
---@field size integer Bytes.
---@field modified number Seconds since 1970, like `os.time`.

local files = {}

---@param file string
---@param folder? string Where a relative path starts; by default the script's folder.
---@return string absolute
function files.path(file, folder)
  local absolute = core.resolve(file)
  return folder and path.absolute(file, core.resolve(folder)) or absolute
end

---@generic T
---@param result T?
---@param problem? string
---@return T
local function or_raise(result, problem) return result or errors.raise("%s", problem) end

---@param file string
---@return string
function files.read(file)
  core.depend(file)
  return or_raise(core.read(file))
end

---@param file string
---@param text string
function files.write(file, text)
  arguments.check(text, "string", "pw.write: the text")
  or_raise(core.write(file, text))
end

---@param file string
---@return integer fingerprint The same for the same bytes, within one release of the program.
function files.fingerprint(file) return core.fingerprint(or_raise(core.read(file))) end

---@param file string
---@param on_change fun(path: string)
---@return fun() stop
function files.watch(file, on_change)
  local absolute = core.resolve(file)
  arguments.check(on_change, "function", "pw.watch: the callback")
  local watch = watcher.new(function() errors.call(on_change, file) end, false)
  local forget = scope.own(function() watch:close() end)
  watch:add(absolute)
  return function()
    forget()
    watch:close()
  end
end

---@param file string
---@return pw.FileInfo? info Nil if there is no such file.
function files.stat(file)
  local absolute = core.resolve(file)
  local kind, size, modified = core.stat(absolute)
  return kind and { name = path.name(absolute), path = absolute, type = kind, size = size, modified = modified }
end

---@param folder string
---@return pw.FileInfo[] entries By name. A broken link is left out.
function files.list(folder)
  local absolute, entries = core.resolve(folder), {}
  for _, name in ipairs(or_raise(core.list(absolute))) do
    entries[#entries + 1] = files.stat(path.join(absolute, name))
  end
  return entries
end

---Makes a folder, and those above it that are missing.
---@param folder string
function files.mkdir(folder) or_raise(core.make_folder(folder)) end

---Removes a file or an empty folder.
---@param file string
---@return boolean existed
function files.remove(file)
  local absolute = core.resolve(file)
  if not core.stat(absolute) and not core.read_link(absolute) then return false end
  local ok, problem = os.remove(absolute)
  or_raise(ok, problem and ("cannot remove '%s': %s"):format(absolute, problem:sub(#absolute + 3)))
  core.wrote(absolute)
  return true
end

local locks = {} ---@type table<file*, true> Held here, so that only a release or the program's end frees one.

---Takes a lock that lasts until it is released or the program ends, however that happens. The file is made if missing.
---@param file string
---@return fun()? release Nil if the lock is taken.
function files.lock(file)
  local handle, problem = core.lock(file)
  if handle == false then return nil end
  locks[or_raise(handle, problem)] = true
  return function()
    if locks[handle] then handle:close() end
    locks[handle] = nil
  end
end

---Gives the folder that stands in for the user's state folder, while tests run.
---@type (fun(): string)?
files.state_stand_in = nil

---A folder of the user's in which an app can keep things between runs. It is made if it is missing.
---@param app string
---@return string
function files.state_folder(app)
  if not arguments.text(app, "the app's name"):find "^[^/.][^/]*$" then
    errors.raise("'%s' cannot name a folder", app)
  end
  local root = files.state_stand_in and files.state_stand_in() or os.getenv "XDG_STATE_HOME" or ""
  if not root:find "^/" then root = or_raise(os.getenv "HOME", "HOME is not set") .. "/.local/state" end
  local folder = core.resolve(("%s/pickwire/%s"):format(root, app))
  or_raise(core.make_folder(folder, true)) -- It may get copies of files that others must not read.
  return folder
end

return files
