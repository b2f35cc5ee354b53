-- Remembers a table and every table and Array that it leads to, to put them back as they were, in place.
local Patch = require "pickwire.runtime.data.patch"
local core = require "pickwire.core"
local tables = require "pickwire.common.tables"

---@param root table
---@return fun() restore
---@return table<table, table> contents A copy of each table, by the table.
return function(root)
  local contents, metatables, arrays, waiting = { [root] = {} }, {}, {}, { root }
  local function visit(value)
    if tables.is_array(value) then arrays[value] = core.array(value) end
    if type(value) ~= "table" or contents[value] then return end
    contents[value], waiting[#waiting + 1] = {}, value
  end
  while #waiting > 0 do
    local original = table.remove(waiting)
    local saved = contents[original]
    metatables[original] = debug.getmetatable(original)
    for key, value in next, original do
      saved[key] = value
      visit(key)
      visit(value)
    end
  end

  return function()
    for array, saved in next, arrays do
      Patch.carry_over(array, array, saved)
    end
    for original, saved in next, contents do
      for key in next, original do
        if saved[key] == nil then rawset(original, key, nil) end
      end
      for key, value in next, saved do
        rawset(original, key, value)
      end
      debug.setmetatable(original, metatables[original])
    end
  end,
    contents
end
