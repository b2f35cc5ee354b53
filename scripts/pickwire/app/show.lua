-- A Lua value on one line, for the F12 panel, the console and the messages of tests.

local BRIEF = { depth = 2, items = 12, float = "%.7g" }
local FULL = { depth = 4, items = 24, float = "%.14g" }

---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) == "number" and type(b) == "number" then return a < b end
  return type(a) .. tostring(a) < type(b) .. tostring(b)
end

---@param value any
---@param in_full? boolean With more digits, items and levels.
---@param depth? integer
---@return string
local function show(value, in_full, depth)
  local limits = in_full and FULL or BRIEF
  if math.type(value) == "float" then return limits.float:format(value) end
  if getmetatable(value) == "pw.color" and not in_full then return ("%q"):format(value:hex()) end
  if getmetatable(value) == "pw.vec3" and not in_full then return ("{%.7g, %.7g, %.7g}"):format(value:unpack()) end
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  local metatable = debug.getmetatable(value)
  if type(value) ~= "table" or metatable and rawget(metatable, "__tostring") then
    return tostring(select(2, pcall(tostring, value)))
  end
  if (depth or 0) >= limits.depth then return "{…}" end
  value = metatable and rawget(metatable, "__contents") or value -- A proxy, such as `obj.tags`.
  local keys, parts = {}, {}
  for key in next, value do
    keys[#keys + 1] = key
    if #keys > limits.items then break end
  end
  table.sort(keys, key_order)
  for i, key in ipairs(keys) do
    local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$"
    local label = key == i and "" or is_name and key .. " = " or ("[%s] = "):format(show(key, in_full, limits.depth))
    parts[i] = i > limits.items and "…" or label .. show(rawget(value, key), in_full, (depth or 0) + 1)
  end
  return ("{%s}"):format(table.concat(parts, ", "))
end

return show
