-- A Lua value on one line, for people.

local MAX_DEPTH, MAX_ITEMS = 2, 12

---@param a any
---@param b any
---@return boolean
local function key_order(a, b)
  if type(a) == "number" and type(b) == "number" then return a < b end
  return type(a) .. tostring(a) < type(b) .. tostring(b)
end

---@param value any
---@param depth? integer
---@return string
local function show(value, depth)
  if math.type(value) == "float" then return ("%.7g"):format(value) end
  if getmetatable(value) == "pw.color" then return ("%q"):format(value:hex()) end
  if getmetatable(value) == "pw.vec3" then return ("{%.7g, %.7g, %.7g}"):format(value:unpack()) end
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  local metatable = debug.getmetatable(value)
  if type(value) ~= "table" or metatable and rawget(metatable, "__tostring") then
    return tostring(select(2, pcall(tostring, value)))
  end
  if (depth or 0) >= MAX_DEPTH then return "{…}" end
  local keys, parts = {}, {}
  for key in next, value do
    keys[#keys + 1] = key
    if #keys > MAX_ITEMS then break end
  end
  table.sort(keys, key_order)
  for i, key in ipairs(keys) do
    local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$"
    local label = key == i and "" or is_name and key .. " = " or ("[%s] = "):format(show(key, MAX_DEPTH))
    parts[i] = i > MAX_ITEMS and "…" or label .. show(rawget(value, key), (depth or 0) + 1)
  end
  return ("{%s}"):format(table.concat(parts, ", "))
end

return show
