-- What `obj.tags` and `obj.clip` read as: a list whose edits reach the object, so that `table.insert(obj.tags, "x")`
-- works. It is an empty proxy, because Lua calls `__newindex` only for keys that have no value.

---The metatable of one such list, or of a table inside it.
---@class pw.LiveList
---@field __contents table The engine reads this when it is given the list.
---@field assign fun() Gives the object the whole list again.

local proxy

---@param live table
---@param key any
local function read(live, key)
  local meta = getmetatable(live) --[[@as pw.LiveList]]
  local value = meta.__contents[key]
  return type(value) == "table" and proxy(value, meta.assign) or value
end

---@param live table
local function write(live, key, value)
  local meta = getmetatable(live) --[[@as pw.LiveList]]
  local old = meta.__contents[key]
  meta.__contents[key] = value
  local ok, problem = pcall(meta.assign)
  if ok then return end
  meta.__contents[key] = old
  error(problem, 0)
end

---@param live table
local function following(live, key)
  key = next(getmetatable(live).__contents, key)
  if key ~= nil then return key, read(live, key) end
end

local function length(live) return #getmetatable(live).__contents end

local function iterate(live) return following, live end

---@param contents table
---@param assign fun()
---@return table
function proxy(contents, assign)
  local meta =
    { __contents = contents, assign = assign, __index = read, __newindex = write, __len = length, __pairs = iterate }
  return setmetatable({}, meta)
end

---@param object pw.Object
---@param property string
---@param contents table A copy of the property's value.
---@return table
return function(object, property, contents)
  return proxy(contents, function() object[property] = contents end)
end
