-- Checks on what scripts pass to the functions, tools and widgets written in Lua. The tests are made here, and the
-- errors are worded and raised by engine/lua/check.c, so they read like those of the functions written in C.
local core = require "pickwire.core"

local arguments = {}

---@param value any
---@param expected string A Lua type.
---@param what string Such as "pw.on: the handler".
function arguments.check(value, expected, what)
  if type(value) ~= expected then core.raise_type(value, what, "a " .. expected) end
end

---A string that the system can take.
---@param value any
---@param what string
---@return string
function arguments.text(value, what)
  arguments.check(value, "string", what)
  if value:find("\0", 1, true) then core.raise(what .. " must not hold a zero byte") end
  return value
end

---@param value any
---@param what string
function arguments.seconds(value, what)
  if type(value) ~= "number" or not (value >= 0 and value < math.huge) then
    core.raise_type(value, what, "a number of seconds, 0 or more")
  end
end

---@param value any
---@return boolean
function arguments.is_object(value) return getmetatable(value) == "pw.Object" and type(value) == "userdata" end

---@param value any
---@return boolean
function arguments.is_view(value) return getmetatable(value) == "pw.View" and type(value) == "userdata" end

---@param value any
---@param what string
function arguments.object(value, what)
  if not arguments.is_object(value) then core.raise_type(value, what, "an object") end
  if value.removed then core.raise(what .. " has been removed") end
end

---Raises for a name that is not among the keys of a table, and offers the nearest that is.
arguments.unknown = core.raise_unknown

---What an option takes: one of a list of strings; or Lua types and "view", with "|" between them; or "any", "color",
---"size" or "list", which is a table or an Array.
---A "callback" is a function. Widgets tell it from a function that they call for the option's value.
---@alias pw.OptionType string|string[]

local TYPE_NAMES = { boolean = "true or false", callback = "a function", color = "a colour", size = "a number above 0" }

---@param value any
---@param wanted string
---@return boolean
local function is_of_type(value, wanted)
  if wanted == "color" then return (pcall(core.color, value)) end
  if wanted == "list" then return type(value) == "table" or getmetatable(value) == "pw.Array" end
  if wanted == "size" then return type(value) == "number" and value > 0 and value < 1e15 end
  if arguments.is_view(value) and wanted:find "view" then return true end
  if type(value) == "function" and wanted:find "callback" then return true end
  return wanted == "any" or wanted:find(type(value), 1, true) ~= nil and value == value
end

---@param key any
---@param value any With nil, only the key is checked.
---@param types table<string, pw.OptionType> By each valid key.
---@param what string The function's name.
function arguments.option(key, value, types, what)
  local wanted = types[key] or arguments.unknown(what .. " option", key, types)
  if value == nil then return end
  if type(wanted) == "table" then
    local choices = {}
    for _, choice in ipairs(wanted) do
      if value == choice then return end
      choices[choice] = true
    end
    arguments.unknown(("%s %s"):format(what, key), value, choices)
  elseif not is_of_type(value, wanted) then
    local names = wanted:gsub("%a+", function(name) return TYPE_NAMES[name] or ("a " .. name) end):gsub("|", " or ")
    core.raise_type(value, ("%s: '%s'"):format(what, key), names)
  end
end

---Gives a copy, so that nothing unchecked comes in later: through a metatable, or by a change to the script's table.
---@param options any
---@param types table<string, pw.OptionType> By each valid key.
---@param what string The function's name.
---@return table
function arguments.options(options, types, what)
  if options == nil then return {} end
  arguments.check(options, "table", what .. ": the options")
  local checked = {}
  for key, value in pairs(options) do
    arguments.option(key, value, types, what)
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
