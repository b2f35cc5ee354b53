-- The three-way merge of objects' `data` at a reload, key by key and to any depth.
--
-- common/merge.lua has the rule for one value. The difficulty here is that tables have identities: the new code holds
-- the new run's tables in its locals, so those must become the objects' data. Each old table is therefore paired with
-- its successor, the new table declared in its place, and what has changed at run time is written into the successor.
-- The old tables may have changed since they were declared, so a copy of their declared contents is kept.
-- An Array is merged like a table whose keys are the places of its numbers.
local Patch = require "pickwire.runtime.data.patch"
local merge = require "pickwire.common.merge"
local tables = require "pickwire.common.tables"

---What a reload has done to the data. Objects go by their place among the declarations.
---@class pw.DataRevision
---@field changed table<integer, true> The objects whose data is declared otherwise.
---@field merged table<integer, [any]> The data of those that do not get what is declared now.
---@field successors table<any, any> For a table or an Array of the last run, the one in its place.
---@field redeclared table<any, table<any, true>> The keys that are declared otherwise, by the table in use now.

local next, rawequal, rawget, type = next, rawequal, rawget, type -- This runs for every key of every object.
local is_array = tables.is_array

local reload = {}

local COPIES = { __keeps_code = true } -- They are only compared, so a reload need not look through them.

local roots = {} ---@type table<integer, any> Each object's data as the last run declared it.
local contents = {} ---@type pw.Copies What was in those tables then.
-- Most data is one table with no others in it, and looking each up by its address would take longer than the script
-- did. So those are left out of `contents` until they turn out to need merging.
local flat_contents = {} ---@type table<integer, table>

---@class pw.DataMerge: pw.DataRevision
---@field contents pw.Copies What the new run has put in its tables.
---@field last_contents pw.Copies What the tables had in them when they were last declared.
---@field waiting table[] Old tables whose successors are still to be filled.
---@field kept {[1]: table, [2]: any}[] Places where a table made or chosen at run time was kept.
---@field found_change boolean

---Makes the new run's Array the successor of the old one, with the numbers that have changed at run time.
---@param self pw.DataMerge
---@param old pw.Array
---@param new pw.Array
---@return boolean redeclared
local function merge_array(self, old, new)
  if self.successors[old] or rawequal(old, new) then return false end
  if old.type ~= new.type or table.concat(old.shape, " ") ~= table.concat(new.shape, " ") then return true end
  local declared = self.last_contents[old] or old
  Patch.carry_over(new, declared, old)
  self.successors[old] = new
  self.redeclared[new] = Patch.carry_over(new, declared, self.contents[new]) and {} or nil
  return self.redeclared[new] ~= nil
end

---@param self pw.DataMerge
---@return any value
---@return boolean? redeclared
local function merge_value(self, old, new, live)
  if type(old) == "table" and type(new) == "table" and rawequal(old, live) then
    if not self.successors[old] and not rawequal(old, new) then
      self.successors[old], self.waiting[#self.waiting + 1] = new, old
    end
    return new
  end
  if rawequal(old, live) and is_array(old) and is_array(new) then return new, merge_array(self, old, new) end
  return merge.value(old, new, live, self.last_contents, self.contents)
end

---@param self pw.DataMerge
---@param target table
local function merge_key(self, target, key, old, new, live)
  local value, redeclared = merge_value(self, old, new, live)
  rawset(target, key, value)
  if redeclared then
    self.redeclared[target] = self.redeclared[target] or {}
    self.redeclared[target][key], self.found_change = true, true
  elseif (type(value) == "table" or is_array(value)) and not rawequal(value, new) then
    self.kept[#self.kept + 1] = { target, key }
  end
end

---Gives `target` the merge of three versions of a table's contents.
---@param self pw.DataMerge
---@param target table Either `live` or the table that `new` is a copy of.
local function merge_keys(self, target, old, new, live)
  for key, value in next, live do
    if old[key] == nil and new[key] == nil then merge_key(self, target, key, nil, nil, value) end
  end
  for key, value in next, old do
    local declared, current = new[key], rawget(live, key)
    if not (rawequal(value, declared) and rawequal(value, current)) then
      merge_key(self, target, key, value, declared, current)
    end
  end
  for key, value in next, new do
    if old[key] == nil then merge_key(self, target, key, nil, value, rawget(live, key)) end
  end
end

---@param self pw.DataMerge
local function fill_successors(self)
  while #self.waiting > 0 do
    local original = table.remove(self.waiting)
    local successor = self.successors[original]
    merge_keys(self, successor, self.last_contents[original] or {}, self.contents[successor], original)
  end
end

---@param self pw.DataMerge
---@return any
local function merge_root(self, old, new, live)
  local value, redeclared = merge_value(self, old, new, live)
  if redeclared and type(new) == "table" and type(live) == "table" and not rawequal(live, new) then
    -- The whole table was replaced at run time. It stays, and takes the keys that have changed.
    value = live
    merge_keys(self, live, type(old) == "table" and self.last_contents[old] or {}, self.contents[new], live)
  end
  self.found_change = self.found_change or redeclared or false
  fill_successors(self)
  return value
end

---Values that were kept may refer to tables that now have successors, as in `data.owner = players[2]`.
---@param self pw.DataMerge
local function follow_successors(self)
  local seen = {}
  for _, place in ipairs(self.kept) do
    local holder, key = place[1], place[2]
    local value = rawget(holder, key)
    if self.successors[value] then
      rawset(holder, key, self.successors[value])
    elseif type(value) == "table" and not seen[value] then
      seen[value] = true
      for inner_key, inner in next, value do
        if type(inner) == "table" or is_array(inner) then self.kept[#self.kept + 1] = { value, inner_key } end
      end
    end
  end
end

---@param value any
---@return table? copy Nil unless it is a table with no tables or Arrays in it.
local function flat_copy(value)
  if type(value) ~= "table" then return nil end
  local copy = {}
  for key, item in next, value do
    local kind = type(item)
    if kind == "table" or kind == "userdata" and is_array(item) then return nil end
    copy[key] = item
  end
  return copy
end

---Whether a table is still like its flat copy, and the new run has declared the same again.
---@param copy table
---@param live table
---@param new any
---@return boolean
local function is_untouched(copy, live, new)
  if type(new) ~= "table" then return false end
  local balance = 0
  for key, value in next, live do
    if not rawequal(value, copy[key]) then return false end
    balance = balance + 2
  end
  for key, value in next, new do
    if not rawequal(value, copy[key]) then return false end
    balance = balance - 1
  end
  for _ in next, copy do
    balance = balance - 1
  end
  return balance == 0
end

---Has `successors` learn of the untouched tables too, once it is asked for one that it does not know.
---@param successors table<table, table>
---@param untouched table[] Each table of the last run, followed by its successor.
local function add_on_demand(successors, untouched)
  setmetatable(successors, {
    __index = function(_, wanted)
      if type(wanted) ~= "table" then return nil end
      setmetatable(successors, nil)
      for i = 1, #untouched, 2 do
        local old, new = untouched[i], untouched[i + 1]
        if not rawequal(old, new) then successors[old] = successors[old] or new end
      end
      return successors[wanted]
    end,
  })
end

---@return pw.DataMerge
function reload.begin()
  return {
    changed = {},
    merged = {},
    successors = {},
    redeclared = {},
    contents = {},
    last_contents = contents,
    waiting = {},
    kept = {},
    found_change = false,
  }
end

---Merges one object's data, for a kind. `self.contents` must have what is in `new`.
---@param self pw.DataMerge
---@param last_contents pw.Copies
---@return any value
---@return boolean changed
function reload.merge_one(self, last_contents, old, new, live)
  self.last_contents, self.found_change = last_contents, false
  return merge_root(self, old, new, live), self.found_change
end

---The same for a table that stays the object's data, and has been declared afresh in place.
---@param self pw.DataMerge
---@param last_contents pw.Copies
---@param old table What it held when it was last declared.
---@param target table
---@param live table What it held until now.
---@return boolean changed
function reload.merge_in_place(self, last_contents, old, target, live)
  self.last_contents, self.found_change = last_contents, false
  merge_keys(self, target, old, self.contents[target], live)
  fill_successors(self)
  return self.found_change
end

reload.finish = follow_successors

---@param place integer Among the last run's declarations.
---@return table? old What the object's data held then, if it was a table.
---@return pw.Copies contents The same for the tables in it.
function reload.last_declared(place)
  local root = roots[place]
  return flat_contents[place] or type(root) == "table" and contents[root] or nil, contents
end

---@param count integer
---@param declared table<integer, any> Each object's data as the new run has it.
---@param live table<integer, any>
---@param earlier table<integer, integer> Its place in the last run, or 0. Nil if it has never had data.
---@return pw.DataRevision
function reload.merge(count, declared, live, earlier)
  local self = reload.begin()
  local flat, untouched, to_merge = {}, {}, {}
  for i = 1, count do
    local place, new = earlier[i], declared[i]
    local old, copy = roots[place], flat_contents[place]
    if copy and rawequal(old, live[i]) and is_untouched(copy, old, new) then
      flat[i], untouched[#untouched + 1] = copy, old
      untouched[#untouched + 1] = new
    elseif place then
      flat[i] = flat_copy(new)
      if not flat[i] then tables.remember(new, self.contents) end
      if old ~= nil or live[i] ~= nil then
        to_merge[#to_merge + 1] = i
      else
        self.changed[i] = true
      end
    end
  end
  for _, i in ipairs(to_merge) do
    local old, new = roots[earlier[i]], declared[i]
    if flat_contents[earlier[i]] then contents[old] = flat_contents[earlier[i]] end
    if flat[i] then self.contents[new] = flat[i] end
    self.found_change = false
    local value = merge_root(self, old, new, live[i])
    self.changed[i] = self.found_change or nil
    if not rawequal(value, new) then
      self.merged[i] = { value }
      if type(value) == "table" then self.kept[#self.kept + 1] = { self.merged[i], 1 } end
    end
  end
  add_on_demand(self.successors, untouched)
  follow_successors(self)
  roots, contents, flat_contents = declared, self.contents, setmetatable(flat, COPIES)
  return self
end

function reload.reset()
  roots, contents, flat_contents = {}, {}, {}
end

return reload
