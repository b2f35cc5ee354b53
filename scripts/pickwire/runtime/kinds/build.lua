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

local next, rawequal, type = next, rawequal, type -- This runs for every instance.

local build = {}

local NONE = {}
local current ---@type pw.Rebuild?
local part_data = {} -- Scratch space.

---@return boolean running Whether a kind's function is.
function build.is_running() return current ~= nil end

local Rebuild = {
  ---@param self pw.Rebuild
  __close = function(self)
    current = self.outer
    scope.restore(self.owner)
    if self.is_finished then return end
    core.abort_rebuild()
    records.roll_back(self.mark)
  end,
}

---@param record pw.Instance
---@param last pw.DataBase?
---@return boolean done False if the parts were matched wrongly.
local function finish(record, last)
  local count = core.list_part_data(part_data)
  if not count then return false end
  local merging, changed, list = records.merging(), nil, part_data
  local base, given = data.new_base(merging.contents), record.given.data
  for i = 1, count, 3 do
    local object, new, live = list[i], list[i + 1], list[i + 2]
    list[i], list[i + 1], list[i + 2], base.roots[object] = nil, nil, nil, new
    local is_root = object == record.object
    local own = is_root and type(given) == "table" and given or nil
    if data.merge(merging, last, object, new, live, own, is_root and record.was or nil) then
      changed = changed or {}
      changed[object] = true
    end
  end
  record.data = base
  core.finish_rebuild(changed)
  return true
end

---@param declare fun(record: pw.Instance, live: any)
---@param record pw.Instance
---@param old? pw.Instance
---@param assembly any
---@param repeating boolean
---@return boolean done
local function attempt(declare, record, old, assembly, repeating)
  local live = core.begin_rebuild(old and old.object, repeating, assembly)
  local rebuild <close> = setmetatable(
    { outer = current, old = old, mark = records.mark(), owner = scope.current(), is_finished = false },
    Rebuild
  )
  current, record.scope = rebuild, scope.of_instance()
  scope.restore(record.scope)
  declare(record, live)
  rebuild.is_finished = finish(record, old and old.data)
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
---@return table
local function props_of(kind, given)
  local props = { kind = false, data = false, position = nil, mesh = nil }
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

local LEAVE_RANDOM = setmetatable({}, { __close = random.leave })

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
  local overlaid = type(declared) == "table" and overlay(record, declared)
  for i = 4, overlaid and overlaid.count or 0, 4 do
    -- The function could change such a table, and a failed run has to take that back.
    if type(overlaid[i]) == "table" then history.watch_data(record.object, overlaid[i], true) end
  end
  random.enter(record.seed)
  local _ <close> = LEAVE_RANDOM
  core.call_body(record.kind.body, record.object)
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
  local record = { kind = kind, given = keep_given(given), seed = random.new_seed(), run = records.run }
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

---Runs the function again for an instance that is no part of another. The caller commits.
---@param old pw.Instance
---@param kind pw.KindDefinition
---@param assembly? any
function build.again(old, kind, assembly)
  local record = { object = old.object, kind = kind, given = old.given, seed = old.seed, run = records.run }
  build.assemble(declare_again, record, old, assembly)
end

return build
