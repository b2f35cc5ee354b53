-- Copies and comparisons of scripts' own tables. All but `copy` is raw: no metamethod of a script's runs.
local core = require "pickwire.core"

local tables = {}

---@param value any
---@return boolean
local function is_array(value) return type(value) == "userdata" and getmetatable(value) == "pw.Array" end
tables.is_array = is_array

---Copies what `pairs` lists for a table, into a new table unless one is given.
---@param from table
---@param into? table
---@return table into
function tables.copy(from, into)
  into = into or {}
  for key, value in pairs(from) do
    into[key] = value
  end
  return into
end

---A shallow copy of each table, by the table; and a copy of each Array, which costs nothing until one is written to.
---@alias pw.Copies table<any, any>

---Adds a copy of `root`, and of every table and Array that it leads to, to `copies`. Those that are there stay.
---@param root any
---@param copies pw.Copies
---@param owners? table<any, any> Gets `owner` for each one added.
---@param owner? any
function tables.remember(root, copies, owners, owner)
  if is_array(root) and not copies[root] then
    copies[root] = core.array(root)
    if owners then owners[root] = owner end
  end
  if type(root) ~= "table" or copies[root] then return end
  local waiting, count, original = nil, 0, root
  copies[root] = {}
  while original do
    local copy = copies[original]
    if owners then owners[original] = owner end
    for key, value in next, original do
      copy[key] = value
      local kind = type(value)
      if kind == "table" and not copies[value] then
        waiting, count = waiting or {}, count + 1
        copies[value], waiting[count] = {}, value
      elseif kind == "userdata" then
        tables.remember(value, copies, owners, owner)
      end
    end
    original, count = count > 0 and waiting and waiting[count], count - 1
  end
end

---Whether a value is still the same. NaN is, and so is a vector or colour with the same numbers.
---Another Array is not, for the same reason as another table: it can be changed.
---@param a any
---@param b any
---@return boolean
function tables.same(a, b)
  if rawequal(a, b) then return true end
  local kind = type(a)
  if kind == "userdata" then return type(b) == kind and not is_array(a) and a == b end
  return kind == "number" and a ~= a and type(b) == kind and b ~= b
end

---A copy of `value` and the plain tables and Arrays in it. An inner table that has a metatable is shared, not copied.
---@generic T
---@param value T
---@param copies pw.Copies Those made so far, so that what was shared stays shared among the copies.
---@return T
function tables.deep_copy(value, copies)
  if is_array(value) then copies[value] = copies[value] or core.array(value) end
  if type(value) ~= "table" or copies[value] then return copies[value] or value end
  local waiting = { value }
  copies[value] = {}
  while #waiting > 0 do
    local original = table.remove(waiting)
    for key, item in next, original do
      if type(item) == "table" and not copies[item] and not debug.getmetatable(item) then
        copies[item], waiting[#waiting + 1] = {}, item
      end
      copies[original][key] = is_array(item) and tables.deep_copy(item, copies) or copies[item] or item
    end
  end
  return debug.setmetatable(copies[value], debug.getmetatable(value))
end

return tables
