-- One step of the undo history: the core's changes, changes inside objects' data, and a script's own records.
--
-- The core journals its own changes, but a write to a plain Lua table cannot be seen. So a step copies an object's data
-- when a script first reads it, and later compares the tables with their copies to find what has changed. Arrays in
-- the data are treated likewise.
local Patch = require "pickwire.runtime.data.patch"
local core = require "pickwire.core"
local tables = require "pickwire.common.tables"

---@class pw.DataChange
---@field holder table
---@field key any
---@field before any
---@field after any
---@field object pw.Object Whose data leads to the table.

---@class pw.Step
---@field label string
---@field native pw.NativeStep
---@field data pw.DataChange[]
---@field patches pw.Patch[] Changes inside Arrays, oldest first.
---@field records {undo: function, redo: function}[]
---@field bytes integer About how much memory it keeps in use...
---@field large table<any, integer> ...besides these values, which other steps may hold too.
---@field copies? pw.Copies The data that has been read since the step last looked for changes, as it was then.
---@field readers? table<any, pw.Object>
---@field announced? boolean Scripts have heard of a part of it, while it was still open.
---@field places table<table, table<any, pw.DataChange>> Finds the entry for a key, while the step is open.
local Step = {}
Step.__index = Step

local DATA_CHANGE_BYTES, KEY_BYTES, LONG_STRING = 250, 32, 1000
local MAY_BE_LARGE = { table = true, string = true, userdata = true }

---@param label string
---@return pw.Step
function Step.new(label)
  local step = { label = label, native = core.new_step(), bytes = 0 }
  step.data, step.patches, step.records, step.places, step.large = {}, {}, {}, {}, {}
  return setmetatable(step, Step)
end

---Copies an object's data. Call it before a script can change the data.
---@param object pw.Object
---@param data table|pw.Array
function Step:watch(object, data)
  self.copies, self.readers = self.copies or {}, self.readers or {}
  tables.remember(data, self.copies, self.readers, object)
end

---@param change pw.DataChange
function Step:note(change)
  local places = self.places[change.holder] or {}
  self.places[change.holder] = places
  if places[change.key] then
    places[change.key].after = change.after
  else
    places[change.key], self.data[#self.data + 1] = change, change
  end
end

---@param holder table
---@param copy table
function Step:compare_table(holder, copy)
  local function compare(key)
    local before, after = copy[key], rawget(holder, key)
    if tables.same(before, after) then return end
    self:note { holder = holder, key = key, before = before, after = after, object = self.readers[holder] }
    copy[key] = after
  end
  for key in next, copy do
    compare(key)
  end
  for key in next, holder do
    if copy[key] == nil then compare(key) end
  end
end

---@param array pw.Array
---@param copy pw.Array
function Step:compare_array(array, copy)
  local patch = Patch.between(array, copy, array)
  if not patch then return end
  patch.object, self.patches[#self.patches + 1], self.copies[array] = self.readers[array], patch, core.array(array)
end

---Turns the differences between the watched data and its copies into changes, and goes on watching.
function Step:find_changes()
  for holder, copy in next, self.copies or {} do
    if type(holder) == "table" then
      self:compare_table(holder, copy)
    else
      self:compare_array(holder, copy)
    end
  end
end

---Takes the watched data as it is now for a new starting point: what has changed in it is not this step's doing.
---Tables that have been put into it meanwhile are watched too.
---@param successor_of? fun(holder: table): table After a reload, gives the table to watch in place of each.
function Step:watch_afresh(successor_of)
  local readers = self.readers
  self.copies, self.readers = nil, nil
  for holder, object in next, readers or {} do
    self:watch(object, successor_of and successor_of(holder) or holder)
  end
end

---Like `find_changes`, but only for the keys that an inner step has changed since. Comparing all the watched data
---after each inner step would make an action that runs many others take quadratic time.
---@param inner pw.Step
function Step:catch_up(inner)
  -- This step will find all changes to the Arrays that it watches, so the inner one's would come twice.
  inner:filter_patches(function(patch) return not (self.copies and self.copies[patch.array]) end)
  for _, change in ipairs(inner.data) do
    local holder, key = change.holder, change.key
    local copy = self.copies and self.copies[holder]
    if copy and not tables.same(copy[key], change.before) then
      self:note { holder = holder, key = key, before = copy[key], after = change.before, object = self.readers[holder] }
    end
  end
end

---Appends a step that ran inside this one, and frees it.
---@param inner pw.Step
function Step:absorb(inner)
  self.native:absorb(inner.native)
  inner:free()
  for _, change in ipairs(inner.data) do
    self:note(change)
    local copy = self.copies and self.copies[change.holder]
    if copy then copy[change.key] = change.after end
  end
  for holder, object in next, inner.readers or {} do
    self:watch(object, holder) -- The inner action may have returned this table to the outer one.
  end
  table.move(inner.patches, 1, #inner.patches, #self.patches + 1, self.patches)
  table.move(inner.records, 1, #inner.records, #self.records + 1, self.records)
end

---@param keep fun(change: pw.DataChange): boolean
function Step:filter_data(keep)
  local all = self.data
  self.data, self.places = {}, {}
  for _, change in ipairs(all) do
    if keep(change) then self:note(change) end
  end
end

---@param keep fun(patch: pw.Patch): boolean
function Step:filter_patches(keep)
  local kept = {}
  for _, patch in ipairs(self.patches) do
    kept[#kept + 1] = keep(patch) and patch or nil
  end
  self.patches = kept
end

---Estimates the memory of a replaced value, which only this step may now be keeping alive.
---@param value any
function Step:charge(value)
  local waiting = { value }
  while #waiting > 0 do
    value = table.remove(waiting)
    local copy = self.copies and self.copies[value]
    if type(value) == "string" and #value > LONG_STRING then
      self.large[value] = #value
    elseif tables.is_array(value) then
      self.large[value] = core.array_size(value)
    elseif copy and not self.large[value] then
      local keys = 0
      for _, item in next, copy do
        keys, waiting[#waiting + 1] = keys + 1, MAY_BE_LARGE[type(item)] and item or nil
      end
      self.large[value] = keys * KEY_BYTES
    end
  end
end

---Call when nothing more will be added.
function Step:finish()
  self:filter_data(function(change) return not tables.same(change.before, change.after) end)
  self.bytes, self.large = self.native:finish()
  self.bytes = self.bytes + DATA_CHANGE_BYTES * (#self.data + #self.records)
  for _, change in ipairs(self.data) do
    if MAY_BE_LARGE[type(change.before)] then self:charge(change.before) end
  end
  for _, patch in ipairs(self.patches) do
    self.bytes = self.bytes + DATA_CHANGE_BYTES + patch:bytes()
  end
  self.copies, self.readers, self.places = nil, nil, {}
end

---@return boolean
function Step:is_empty() return #self.data + #self.patches + #self.records == 0 and self.native:is_empty() end

---Undoes or redoes the step. A script's own records come last, so that they see the finished scene.
---@param forwards boolean
---@param call fun(fn: function) How to call those.
function Step:play(forwards, call)
  self.native:play(forwards)
  for _, change in ipairs(self.data) do
    rawset(change.holder, change.key, change[forwards and "after" or "before"])
  end
  for i = 1, #self.patches do
    self.patches[forwards and i or #self.patches + 1 - i]:play(forwards)
  end
  for i = 1, #self.records do
    call(forwards and self.records[i].redo or self.records[#self.records + 1 - i].undo)
  end
end

---@return pw.Object[]
function Step:objects()
  local objects = self.native:objects()
  local listed = {}
  for _, object in ipairs(#self.data + #self.patches > 0 and objects or {}) do
    listed[object] = true
  end
  for _, changes in ipairs { self.data, self.patches } do
    for _, change in ipairs(changes) do
      if not listed[change.object] then
        listed[change.object], objects[#objects + 1] = true, change.object
      end
    end
  end
  return objects
end

---Whether the two may have changed the same thing, so that the order in which they are undone matters.
---@param other pw.Step
---@return boolean
function Step:overlaps(other)
  if self:is_empty() then return false end
  if self.records[1] and other.records[1] then return true end -- There is no telling what those change.
  for _, change in ipairs(other.data) do
    if self.places[change.holder] then return true end
  end
  local own = {}
  for _, object in ipairs(self:objects()) do
    own[object] = true
  end
  for _, object in ipairs(other:objects()) do
    if own[object] then return true end
  end
  return false
end

---After a reload, points the changes at the new run's tables and Arrays, and drops those that the script has edited.
---@param revision pw.DataRevision
function Step:revise(revision)
  local function current(value) return revision.successors[value] or value end
  self:filter_data(function(change)
    change.holder, change.before, change.after = current(change.holder), current(change.before), current(change.after)
    local redeclared = revision.redeclared[change.holder]
    return not (redeclared and redeclared[change.key])
  end)
  self:filter_patches(function(patch)
    patch.array = current(patch.array)
    return not revision.redeclared[patch.array]
  end)
  self:watch_afresh(current)
end

function Step:free() self.native:free() end

return Step
