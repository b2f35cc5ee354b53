-- Checks of the arguments that scripts give to functions written in Lua. Each returns the value, or raises.
local errors = require "pickwire.runtime.errors"

local check = {}

---@generic T
---@param value T
---@param expected type
---@param what string
---@return T
function check.type(value, expected, what)
  if type(value) ~= expected then errors.raise("%s must be a %s, not %s", what, expected, type(value)) end
  return value
end

---A string that C can take.
---@param value any
---@param what string
---@return string
function check.text(value, what)
  if check.type(value, "string", what):find("\0", 1, true) then errors.raise("%s must not hold a zero byte", what) end
  return value
end

---@param value any
---@param names string[]
---@param what string
---@return string
function check.choice(value, names, what)
  for _, name in ipairs(names) do
    if name == value then return name end
  end
  errors.raise("unknown %s '%s'%s", what, tostring(value), errors.suggest(value, names))
  return value
end

---@param options table?
---@param types table<string, type>
---@param owner string
---@return table
function check.options(options, types, owner)
  if options == nil then return {} end
  for key, value in pairs(check.type(options, "table", owner .. "'s options")) do
    if not types[key] then errors.raise("%s has no option '%s'%s", owner, tostring(key), errors.suggest(key, types)) end
    check.type(value, types[key], key)
  end
  return options
end

return check
