-- Runs a kind's function for an instance: for a new one, or again for one that is there.
--
-- The core matches what the function adds with the instance's parts, and merges their properties
-- (engine/scene/document/kinds/rebuild.h). This module adds the instance's data, its scope and its random numbers.
local core = require "pickwire.core"
local data = require "pickwire.runtime.kinds.data"
local history = require "pickwire.runtime.history"
local random = require "pickwire.runtime.kinds.random"
local records = require "pickwire.runtime.kinds.records"
local reload = require "pickwire.runtime.data.reload"
local scope = require "pickwire.runtime.scope"

---One of the core's rebuilds. The instances that a function makes are parts, and have none of their own.
---@class pw.Rebuild
---@field outer? pw.Rebuild
---@field old? pw.Instance
---@field mark integer
---@field owner? pw.Scope The scope that was running.
---@field is_finished boolean
---@field untouched? table The instance's data, if the function runs in it as it is. `as_found` has its contents.

local next, rawequal, type = next, rawequal, type -- This runs for every instance.

local build = {}

local NONE = {}
local current ---@type pw.Rebuild?
-- These are used again and again, since making tables is most of what a save with many instances would cost.
local part_data, scratch_props, as_found, spare_rebuild = {}, {}, {}, nil
setmetatable(scratch_props, { __keeps_code = true }) -- What is left in it must not be listed in the notice.

---@param scratch table
local function clear(scratch)
  for key in next, scratch do
    scratch[key] = nil
  end
end

---@return boolean running Whether a kind's function is.
function build.is_running() return current ~= nil end

local previews = {} ---@type table<table, pw.Overlaid|false>

---A function sees the run-time changes in the data of the script's own objects, as it does those in their properties.
---@param object pw.Object
---@param declared table
function core.hooks.preview_data(object, declared)
  if previews[declared] ~= nil then return end
  local live, place = core.live_data(object)
  local old, contents = reload.last_declared(place or 0)
  local is_other = old and type(live) == "table" and not rawequal(live, declared)
  previews[declared] = is_other and data.overlay(declared, old --[[@as table]], live, contents, NONE) or false
end

local function end_previews()
  for declared, overlaid in next, previews do
    if overlaid then data.take_off(overlaid, declared) end
    previews[declared] = nil
  end
end

local Rebuild = {
  ---@param self pw.Rebuild
  __close = function(self)
    current = self.outer
    scope.restore(self.owner)
    if not self.is_finished then
      core.abort_rebuild()
      records.roll_back(self.mark)
      if self.untouched then data.restore_contents(self.untouched, as_found) end
    end
    if self.untouched then clear(as_found) end
    if not current then end_previews() end
    spare_rebuild, self.outer, self.old, self.owner, self.untouched = self, nil, nil, nil, nil
  end,
}

local NO_DATA = data.new_base {}

---Merges the data of all the parts.
---@param record pw.Instance
---@param last pw.DataBase?
---@param count integer Of the values in `part_data`.
---@return table<pw.Object, true>? changed
local function merge_data(record, last, count)
  local merging, changed, list = records.merging(), nil, part_data
  local base, given = data.new_base(merging.contents), record.given.data
  given = type(given) == "table" and given or nil
  for i = 1, count, 3 do
    local object, new, live = list[i], list[i + 1], list[i + 2]
    local is_root = object == record.object
    base.roots[object] = new
    if data.merge(merging, last, object, new, live, is_root and given or nil, is_root and record.was or nil) then
      changed = changed or {}
      changed[object] = true
    end
  end
  local declared, defaults = base.contents[base.roots[record.object]], record.kind and record.kind.defaults.data
  if count == 3 and type(declared) == "table" and record.kind and not record.inputs then
    clear(scratch_props)
    base.is_plain = data.is_same(declared, data.fill(scratch_props, defaults, given))
  end
  record.data = base
  return changed
end

---@param rebuild pw.Rebuild
---@param record pw.Instance
---@return boolean done False if it has to be done again.
local function finish(rebuild, record)
  local count, last, changed = core.list_part_data(part_data), rebuild.old and rebuild.old.data, nil
  local is_done, untouched = count ~= nil, rebuild.untouched
  if untouched then
    is_done = count == 3 and rawequal(part_data[2], untouched) and data.is_same(untouched, as_found)
    record.data = last
  elseif count == 0 then
    record.data = NO_DATA
  elseif count then
    changed = merge_data(record, last, count)
  end
  for i = 1, count or 0 do
    part_data[i] = nil
  end
  if is_done then core.finish_rebuild(changed) end
  return is_done
end

---@param declare fun(record: pw.Instance, live: any)
---@param record pw.Instance
---@param old? pw.Instance
---@param assembly any
---@param repeating boolean
---@return boolean done
local function attempt(declare, record, old, assembly, repeating)
  local live = core.begin_rebuild(old and old.object, repeating, assembly)
  local rebuild <close> = spare_rebuild or setmetatable({}, Rebuild)
  rebuild.outer, rebuild.old, rebuild.mark, rebuild.owner = current, old, records.mark(), scope.current()
  current, spare_rebuild, rebuild.is_finished, record.scope = rebuild, nil, false, scope.of_instance()
  scope.restore(record.scope)
  declare(record, live)
  rebuild.is_finished = finish(rebuild, record)
  return rebuild.is_finished
end

---Calls `declare`, which adds an object and its parts and puts the record. It is all or nothing.
---@param declare fun(record: pw.Instance, live: any) Gets the object's live data too.
---@param record pw.Instance
---@param old? pw.Instance The object that is there already, if any...
---@param assembly? any ...and its parts, if they are not those that it has.
function build.assemble(declare, record, old, assembly)
  if not attempt(declare, record, old, assembly, false) then attempt(declare, record, old, assembly, true) end
end

---The kind's defaults with the given properties over them.
---@param kind pw.KindDefinition
---@param given table
---@return table props Valid until the next call.
local function props_of(kind, given)
  local props = scratch_props
  clear(props)
  for key, value in next, kind.defaults do
    props[key] = value
  end
  if given.position ~= nil then
    props.x, props.y, props.z = nil, nil, nil
  end
  for key, value in next, given do
    props[key] = value
  end
  props.kind = kind.name
  return props
end

---@param record pw.Instance
---@param table_given? table The caller's own table, of which the record has a copy.
---@return any
local function fresh_data(record, table_given)
  local defaults, given = record.kind.defaults.data, record.given.data
  if given ~= nil and type(given) ~= "table" then return given end
  if type(defaults) ~= "table" then return table_given or given and data.shallow_copy(given) or defaults end
  local metatable = table_given and debug.getmetatable(table_given) or debug.getmetatable(defaults)
  return debug.setmetatable(data.fill({}, defaults, given), metatable)
end

---Lays an instance's run-time changes over its freshly declared data.
---@param record pw.Instance
---@param declared table
---@return pw.Overlaid?
local function overlay(record, declared)
  local object, rebuild = record.object, current --[[@as pw.Rebuild]]
  local live, place = record.was, nil
  if not live then
    live, place = core.live_data(object)
  end
  if type(live) ~= "table" or rawequal(live, declared) then return nil end
  local inputs = record.replaces and record.replaces.inputs
  record.inputs = inputs and data.apply_inputs(declared, inputs) or nil
  local old, contents
  if place then
    old, contents = reload.last_declared(place)
  elseif rebuild.old then
    old, contents = data.last_declared(rebuild.old.data, object, live, declared), rebuild.old.data.contents
  end
  local given = record.given.data
  return old and data.overlay(declared, old, live, contents, type(given) == "table" and given or NONE)
end

---The function could change a live table that it is shown, and a failed run has to take that back.
---@param object pw.Object
---@param overlaid pw.Overlaid
local function watch_tables(object, overlaid)
  for i = 4, overlaid.count, 4 do
    if type(overlaid[i]) == "table" then history.watch_data(object, overlaid[i], true) end
  end
end

---Adds the instance's own object, and calls the function.
---@param record pw.Instance
---@param props table
local function run_body(record, props)
  local declared = props.data
  if record.object then records.put(record) end -- Its data has been emptied, which even a failed `add` must take back.
  local object = core.add(props)
  if not record.object then
    record.object = object
    records.put(record)
  end
  local is_live = current and rawequal(declared, current.untouched)
  local overlaid = type(declared) == "table" and not is_live and overlay(record, declared)
  if overlaid then watch_tables(record.object, overlaid) end
  core.call_body(record.kind.body, record.object, random.generator, record.seed)
  if overlaid then record.inputs = data.take_off(overlaid, declared, record.inputs) end
end

---A copy of properties that later changes to the caller's tables do not reach.
---@param props table
---@return table
local function keep_given(props)
  local given = {}
  for key, value in next, props do
    if type(value) == "table" then
      local metatable = debug.getmetatable(value)
      value = data.shallow_copy(key ~= "data" and metatable and rawget(metatable, "__contents") or value)
    end
    given[key] = value
  end
  given.parent = nil -- An instance is made again where it is.
  return given
end
build.keep_given = keep_given

local Part = {
  __close = function(self)
    scope.restore(self.owner)
    if self.is_finished then return end
    records.roll_back(self.mark)
    -- The outer function may catch the error. A part that it had before is left for the outer rebuild to put back.
    local object = self.record.object
    if object and not object.removed and not (current and current.old) then object:remove() end
  end,
}

---Makes a new instance.
---@param kind pw.KindDefinition
---@param given table
---@return pw.Object
function build.create(kind, given)
  local record = records.new(nil, kind, keep_given(given), random.new_seed())
  local function declare()
    local props = props_of(kind, given)
    props.data = fresh_data(record, type(given.data) == "table" and given.data or nil)
    run_body(record, props)
  end
  if not current then
    build.assemble(declare, record)
    records.commit()
    return record.object
  end
  local part <close> = setmetatable({ owner = scope.current(), mark = records.mark(), record = record }, Part)
  record.scope = scope.of_instance()
  scope.restore(record.scope)
  declare()
  part.is_finished = true
  return record.object
end

---The instance's data stays the table that it is, since handlers and the undo history hold it.
---@param record pw.Instance
---@param live any
local function declare_again(record, live)
  local props, defaults, given = props_of(record.kind, record.given), record.kind.defaults.data, record.given.data
  props.parent = nil
  if type(live) == "table" and type(given == nil and defaults or given) == "table" then
    record.refilled, record.was = live, data.take_contents(live)
    props.data = data.fill(live, defaults, given)
  else
    props.data = fresh_data(record)
  end
  run_body(record, props)
end

---Most functions only read the instance's data, and most saves leave its defaults alone. The function can then run in
---the data as it is, and there is nothing to merge. If it turns out to write after all, it is run again the long way.
---@param record pw.Instance
---@param live any
local function declare_in_live_data(record, live)
  if type(live) ~= "table" then return declare_again(record, live) end
  local props, given = props_of(record.kind, record.given), record.given.data or NONE
  for key, value in next, live do
    as_found[key] = value
    if type(value) == "table" and not rawequal(value, given[key]) then
      history.watch_data(record.object, value, true)
    end
  end
  props.parent, props.data, current.untouched = nil, live, live
  run_body(record, props)
end

---@param old pw.KindDefinition
---@param new pw.KindDefinition
---@return boolean
local function has_same_data(old, new)
  if new.same_data_as == old.defaults then return true end
  local before, now = old.defaults.data, new.defaults.data
  local is_same = before == nil and now == nil
    or type(before) == "table" and type(now) == "table" and data.is_same(before, now)
  if is_same then new.same_data_as = old.defaults end
  return is_same
end

---Runs the function again for an instance that is no part of another. The caller commits.
---@param old pw.Instance
---@param kind pw.KindDefinition
---@param assembly? any
function build.again(old, kind, assembly)
  local record = records.new(old.object, kind, old.given, old.seed)
  local is_plain = old.data.is_plain and not current and has_same_data(old.kind, kind)
  if is_plain and attempt(declare_in_live_data, record, old, assembly, false) then return end
  build.assemble(declare_again, record, old, assembly)
end

return build
