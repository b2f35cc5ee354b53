-- Checks on what scripts pass to the functions written in Lua. Each raises at the script's line.
local errors = require "pickwire.runtime.errors"

local arguments = {}

---@param value any
---@param expected string A Lua type.
---@param what string Such as "pw.on: the handler".
function arguments.check(value, expected, what)
  if type(value) ~= expected then errors.raise("%s must be a %s, got %s", what, expected, type(value)) end
end

---A string that the system can take.
---@param value any
---@param what string
---@return string
function arguments.text(value, what)
  arguments.check(value, "string", what)
  if value:find("\0", 1, true) then errors.raise("%s must not hold a zero byte", what) end
  return value
end

---@param value any
---@param what string
function arguments.seconds(value, what)
  if type(value) ~= "number" or not (value >= 0 and value < math.huge) then
    errors.raise("%s must be a number of seconds, 0 or more, got %s", what, tostring(value))
  end
end

---@param value any
---@return boolean
function arguments.is_object(value) return getmetatable(value) == "pw.Object" and type(value) == "userdata" end

---@param value any
---@param what string
function arguments.object(value, what)
  if not arguments.is_object(value) then errors.raise("%s must be an object, got %s", what, type(value)) end
  if value.removed then errors.raise("%s has been removed", what) end
end

---Raises for a name that is not among the keys of `valid`, and offers the nearest that is.
---@param kind string Such as "event".
---@param name any
---@param valid table<string, any>
---@param hint? string
function arguments.unknown(kind, name, valid, hint)
  local offer = errors.suggest(name, valid)
  errors.raise("unknown %s '%s'%s%s", kind, tostring(name), offer, hint and (" (%s)"):format(hint) or "")
end

local NO_OPTIONS = {}

---Gives a copy, so that nothing unchecked comes in later: through a metatable, or by a change to the script's table.
---@param options any
---@param types table<string, string> The Lua type of each valid key.
---@param what string The function's name.
---@return table
function arguments.options(options, types, what)
  if options == nil then return NO_OPTIONS end
  arguments.check(options, "table", what .. ": the options")
  local checked = {}
  for key, value in pairs(options) do
    if not types[key] then arguments.unknown(what .. " option", key, types) end
    arguments.check(value, types[key], ("%s: '%s'"):format(what, key))
    checked[key] = value
  end
  return checked
end

---Where a function is written, as "file:line".
---@param fn function
---@return string
function arguments.source(fn)
  local info = debug.getinfo(fn, "S")
  return ("%s:%d"):format(info.source:sub(2), info.linedefined)
end

return arguments
