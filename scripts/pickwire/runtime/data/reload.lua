-- The reload merge of objects' `data`, key by key.
--
-- The new run's tables become the objects' data, since the new code has them in its locals. The values that have
-- changed at run time are written into them.
local tables = require "pickwire.runtime.data.tables"

---What a reload has done to the data, for the undo history.
---@class pw.DataRevision
---@field changed table<integer, true> The objects, by their place in the list, whose data is declared otherwise.
---@field successors table<table, table> For a table of the last run, the one in its place.
---@field redeclared table<table, table<any, true>> The keys that are declared otherwise, by the table in use now.

local next, rawequal, rawget, type = next, rawequal, rawget, type -- This runs for every key of every object.

local reload = {}

local roots = {} ---@type table<pw.Object, any> Each object's data as the last run declared it.
local contents = {} ---@type pw.Copies What was in those tables then.

---Whether two runs have declared the same. Each makes its own functions and tables, so those go by contents.
---@param old any
---@param new any
---@param new_contents pw.Copies
---@return boolean
local function alike(old, new, new_contents)
  if type(old) ~= type(new) then return false end
  if type(old) ~= "table" then return tables.same(old, new) or type(old) == "function" or type(old) == "thread" end
  local waiting, paired = { old }, { [old] = new }
  while #waiting > 0 do
    local original = table.remove(waiting)
    local before, after = contents[original] or {}, new_contents[paired[original]]
    for key in next, rawequal(original, paired[original]) and {} or after do
      if before[key] == nil then return false end
    end
    for key, value in next, rawequal(original, paired[original]) and {} or before do
      if type(value) ~= "table" or type(after[key]) ~= "table" then
        if not alike(value, after[key], new_contents) then return false end
      elseif not paired[value] then
        paired[value], waiting[#waiting + 1] = after[key], value
      end
    end
  end
  return true
end

---@class pw.DataMerge: pw.DataRevision
---@field contents pw.Copies What the new run has put in its tables.
---@field waiting table[] Old tables whose successors are still to be filled.
---@field kept {[1]: table, [2]: any}[] Places where a table made or chosen at run time was kept.
---@field found_change boolean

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
  if not alike(old, new, self.contents) then return new, true end
  if tables.same(old, live) then return new end
  return live
end

---@param self pw.DataMerge
---@param target table
local function merge_key(self, target, key, old, new, live)
  local value, redeclared = merge_value(self, old, new, live)
  rawset(target, key, value)
  if redeclared then
    self.redeclared[target] = self.redeclared[target] or {}
    self.redeclared[target][key], self.found_change = true, true
  elseif type(value) == "table" and not rawequal(value, new) then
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
---@return any
local function merge_root(self, old, new, live)
  local value, redeclared = merge_value(self, old, new, live)
  if redeclared and type(new) == "table" and type(live) == "table" and not rawequal(live, new) then
    -- The whole table was replaced at run time. It stays, and takes the keys that have changed.
    value = live
    merge_keys(self, live, type(old) == "table" and contents[old] or {}, self.contents[new], live)
  end
  self.found_change = self.found_change or redeclared or false
  while #self.waiting > 0 do
    local original = table.remove(self.waiting)
    local successor = self.successors[original]
    merge_keys(self, successor, contents[original] or {}, self.contents[successor], original)
  end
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
        if type(inner) == "table" then self.kept[#self.kept + 1] = { value, inner_key } end
      end
    end
  end
end

---@param objects pw.Object[]
---@param declared any[] Each object's data as the new run has it. The merged data takes its place.
---@param live any[]
---@return pw.DataRevision
function reload.merge(objects, declared, live)
  ---@type pw.DataMerge
  local self =
    { changed = {}, successors = {}, redeclared = {}, contents = {}, waiting = {}, kept = {}, found_change = false }
  local new_roots = {}
  for i, object in ipairs(objects) do
    new_roots[object] = declared[i]
    tables.remember(declared[i], self.contents)
  end
  for i, object in ipairs(objects) do
    if roots[object] ~= nil or live[i] ~= nil then
      self.found_change = false
      declared[i] = merge_root(self, roots[object], declared[i], live[i])
      self.changed[i] = self.found_change or nil
      if type(declared[i]) == "table" and not rawequal(declared[i], new_roots[object]) then
        self.kept[#self.kept + 1] = { declared, i }
      end
    else
      self.changed[i] = true
    end
  end
  follow_successors(self)
  roots, contents = new_roots, self.contents
  return self
end

function reload.reset()
  roots, contents = {}, {}
end

return reload
