-- The `data` of an instance and of its parts, when the kind's function runs again.
--
-- The function sees the instance's data as it is live, so that a label shows today's number and a link joins today's
-- ends. What it *declares* is another matter: the defaults, what the instance was given, and what the function writes.
-- So the table is first filled as at a cold start, and the run-time changes are laid over it. Afterwards those that the
-- function has left alone are taken off again, which leaves the declaration, and data/reload.lua merges that.
local history = require "pickwire.runtime.history"
local merge = require "pickwire.common.merge"
local reload = require "pickwire.runtime.data.reload"
local tables = require "pickwire.common.tables"

---The data that one run of a function has declared for its parts.
---@class pw.DataBase
---@field roots table<pw.Object, any>
---@field contents pw.Copies What was in those tables then.
---@field is_plain? boolean Only the instance has data, and the function has not written to it.
---@field unchanged? table<pw.Object, any[]?> For a clone or a file, in place of both: the keys that were as declared.

---What has been laid over declared data: the table, the key, the declared value and the one shown, again and again.
---@alias pw.Overlaid {[integer]: any, count: integer}

local next, rawequal, rawget, rawset, type = next, rawequal, rawget, rawset, type -- This runs for every instance.

local data = {}

local NONE = {}

---@param contents pw.Copies
---@param unchanged? table<pw.Object, any[]?>
---@return pw.DataBase
function data.new_base(contents, unchanged)
  return { roots = {}, contents = contents, unchanged = unchanged, is_plain = false }
end

---@param from table
---@return table
local function shallow_copy(from)
  local copy = {}
  for key, value in next, from do
    copy[key] = value
  end
  return copy
end
data.shallow_copy = shallow_copy

---Fills an empty table as a cold start would. Each instance has its own copy of the tables in the defaults.
---@param into table
---@param defaults any
---@param given? table
---@return table into
function data.fill(into, defaults, given)
  local copies
  for key, value in next, type(defaults) == "table" and defaults or NONE do
    local kind = type(value)
    if kind == "table" and not debug.getmetatable(value) or kind == "userdata" and tables.is_array(value) then
      copies = copies or {}
      value = tables.deep_copy(value, copies)
    end
    rawset(into, key, value)
  end
  for key, value in next, given or NONE do
    rawset(into, key, value)
  end
  return into
end

---Whether two tables hold the very same values.
---@param a table
---@param b table
---@return boolean
function data.is_same(a, b)
  for key, value in next, a do
    if not rawequal(value, rawget(b, key)) then return false end
  end
  for key in next, b do
    if rawget(a, key) == nil then return false end
  end
  return true
end

---Empties a table, and returns what was in it.
---@param live table
---@return table
function data.take_contents(live)
  local contents = {}
  for key, value in next, live do
    contents[key] = value
    rawset(live, key, nil)
  end
  return contents
end

---@param live table
---@param contents table
function data.restore_contents(live, contents)
  data.take_contents(live)
  data.fill(live, nil, contents)
end

---A last declaration for data whose real one is not known. With it, the keys that had not changed take the new
---declaration, and all others keep their values.
---@param base pw.DataBase
---@param object pw.Object
---@param live table
---@param declared table
---@return table
local function assume_contents(base, object, live, declared)
  local old = {}
  for key, value in next, live do
    old[key] = rawget(declared, key)
    if type(value) == "table" and type(old[key]) == "table" then
      old[key], base.contents[value] = value, shallow_copy(old[key])
    end
  end
  for _, key in ipairs(base.unchanged[object] or NONE) do
    local value = rawget(live, key)
    if value ~= nil then
      old[key], base.contents[value] = value, nil
      tables.remember(value, base.contents)
    end
  end
  return old
end

---@param base pw.DataBase
---@param object pw.Object
---@param live table
---@param declared table
---@return table contents Of the object's data, as it was last declared.
function data.last_declared(base, object, live, declared)
  if base.unchanged then return assume_contents(base, object, live, declared) end
  return base.contents[base.roots[object]] or NONE
end

---@param overlaid pw.Overlaid
---@param holder table
local function lay(overlaid, holder, key, declared, shown)
  local count = overlaid.count
  overlaid[count + 1], overlaid[count + 2], overlaid[count + 3], overlaid[count + 4] = holder, key, declared, shown
  overlaid.count = count + 4
  rawset(holder, key, shown)
end

---Lays the run-time changes over freshly declared data, wherever the merge would keep them.
---@param declared table
---@param old table Its contents as last declared.
---@param live table
---@param contents pw.Copies The same for the tables in it.
---@param given table The tables in here are the caller's own, and are left alone.
---@param overlaid? pw.Overlaid
---@param seen? table<table, true>
---@return pw.Overlaid? overlaid Nil if there was nothing to lay.
function data.overlay(declared, old, live, contents, given, overlaid, seen)
  for key, value in next, live do
    local before, now = old[key], rawget(declared, key)
    if not rawequal(before, value) then
      if not rawequal(merge.value(before, now, value), now) then
        overlaid = overlaid or { count = 0 }
        lay(overlaid, declared, key, now, value)
      end
    elseif type(now) == "table" and type(value) == "table" and not rawequal(now, given[key]) then
      seen = seen or {}
      if contents[value] and not (seen[value] or rawequal(now, value)) then
        seen[value] = true
        overlaid = data.overlay(now, contents[value], value, contents, NONE, overlaid, seen)
      end
    end
  end
  for key, before in next, old do
    local now = rawget(live, key) == nil and rawget(declared, key) or nil
    if now ~= nil and merge.value(before, now, nil) == nil then
      overlaid = overlaid or { count = 0 }
      lay(overlaid, declared, key, now, nil)
    end
  end
  return overlaid
end

---Takes off what `overlay` has laid, but for what the function has changed. Those values are the function's input from
---now on: were it shown the default next time, a line such as `d.w = math.min(d.w, 9)` would declare something else.
---@param overlaid pw.Overlaid
---@param root table
---@param inputs? table<any, [any, any]> By key of `root`: the declared value, and the one to use while that stays.
---@return table<any, [any, any]>? inputs
function data.take_off(overlaid, root, inputs)
  for i = 1, overlaid.count, 4 do
    local holder, key, declared, shown = overlaid[i], overlaid[i + 1], overlaid[i + 2], overlaid[i + 3]
    local now = rawget(holder, key)
    if tables.same(now, shown) then
      rawset(holder, key, declared)
    elseif holder == root and type(shown) ~= "table" and not tables.same(now, declared) then
      inputs = inputs or {}
      inputs[key] = { inputs[key] and inputs[key][1] or declared, shown }
    end
  end
  return inputs
end

---@param declared table
---@param inputs table<any, [any, any]>
---@return table<any, [any, any]> inputs Those that still hold.
function data.apply_inputs(declared, inputs)
  local kept = {}
  for key, input in next, inputs do
    if tables.same(rawget(declared, key), input[1]) then
      rawset(declared, key, input[2])
      kept[key] = input
    end
  end
  return kept
end

---Notes what is declared in `root`. The tables that an instance was given stay the same tables from run to run, so
---nothing in them is merged, and they may be large.
---@param contents pw.Copies
---@param root any
---@param given? table
local function remember(contents, root, given)
  for _, value in next, given or NONE do
    if type(value) == "table" then contents[value] = contents[value] or NONE end
  end
  if root ~= nil then contents[root] = nil end
  tables.remember(root, contents)
end

---Merges the data of one part, and gives it the outcome.
---@param merging pw.DataMerge
---@param last pw.DataBase? Nil if there is nothing to merge with.
---@param object pw.Object
---@param new any
---@param live any
---@param given? table
---@param was table? If `new` is the live table, filled afresh: what was in it.
---@return boolean changed
function data.merge(merging, last, object, new, live, given, was)
  remember(merging.contents, new, given)
  if not last then return false end
  if was and rawequal(new, live) then
    return reload.merge_in_place(merging, last.contents, data.last_declared(last, object, was, new), new, was)
  end
  if was then data.restore_contents(live, was) end
  local old = last.roots[object]
  if last.unchanged and type(live) == "table" and type(new) == "table" then
    old, last.contents[live] = live, assume_contents(last, object, live, new)
  elseif last.unchanged and live ~= nil then
    old, last.contents = new, setmetatable(last.contents, { __index = merging.contents })
  end
  if type(live) == "table" and not rawequal(old, live) then history.watch_data(object, live, true) end
  local value, changed = reload.merge_one(merging, last.contents, old, new, live)
  if not rawequal(value, new) then object.data = value end
  return changed
end

---@param base pw.DataBase
---@param object pw.Object
---@return any[]? keys Those of the object's data that are still as they were declared, if a file can name them.
function data.unchanged_keys(base, object)
  if base.unchanged then return base.unchanged[object] end
  local old = base.contents[base.roots[object]]
  local live, keys = old and object.data, {}
  if type(old) ~= "table" or type(live) ~= "table" then return nil end
  for key, declared in next, old do
    local is_given = base.contents[declared] == NONE
    if type(key) == "string" and not is_given and merge.is_as_declared(declared, rawget(live, key), base.contents) then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys)
  return keys[1] and keys or nil
end

return data
