-- The three-way merge of one value at a reload, for objects' `data` and tools' settings. It compares the old
-- declaration, the new one and the live value: an edit of the script wins, and otherwise the live value stays.
local tables = require "pickwire.common.tables"

local next, rawequal, type = next, rawequal, type -- This runs for every key of every object.

local merge = {}

---Whether two runs have declared the same. Each makes its own functions and tables, so any two functions count as the
---same, and tables and Arrays go by their contents.
---@param old_copies? pw.Copies
---@param new_copies? pw.Copies
---@param has_aged? boolean A table that is in both may have changed in between.
---@return boolean
local function alike(old, new, old_copies, new_copies, has_aged)
  if type(old) ~= type(new) then return false end
  if tables.is_array(old) and tables.is_array(new) then
    old, new = old_copies and old_copies[old] or old, new_copies and new_copies[new] or new
    return old.type == new.type and old == new
  end
  if type(old) ~= "table" then return tables.same(old, new) or type(old) == "function" or type(old) == "thread" end
  local waiting, paired = { old }, { [old] = new }
  while #waiting > 0 do
    local before = table.remove(waiting)
    local after = paired[before]
    if has_aged or not rawequal(before, after) then
      if old_copies and new_copies then
        before, after = old_copies[before] or {}, new_copies[after]
      end
      for key in next, after do
        if before[key] == nil then return false end
      end
      for key, value in next, before do
        if type(value) ~= "table" or type(after[key]) ~= "table" then
          if not alike(value, after[key], old_copies, new_copies) then return false end
        elseif not paired[value] then
          paired[value], waiting[#waiting + 1] = after[key], value
        end
      end
    end
  end
  return true
end

---@param old_copies? pw.Copies What the tables in `old` held when they were declared, if that may have changed since.
---@param new_copies? pw.Copies The same for `new`.
---@return any value
---@return boolean? redeclared
function merge.value(old, new, live, old_copies, new_copies)
  if not alike(old, new, old_copies, new_copies) then return new, true end
  if tables.same(old, live) then return new end
  return live
end

---Whether a live value is still as it was declared, to any depth.
---@param declared any
---@param live any
---@param copies pw.Copies What the tables in `declared` held then.
---@return boolean
function merge.is_as_declared(declared, live, copies)
  local now = {}
  tables.remember(live, now)
  return alike(declared, live, copies, now, true)
end

return merge
