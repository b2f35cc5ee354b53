-- `pw.kind`, and when its function runs again: on a save, and when undo brings an instance back.
local arguments = require "pickwire.common.arguments"
local build = require "pickwire.runtime.kinds.build"
local collector = require "pickwire.runtime.collector"
local copies = require "pickwire.runtime.kinds.copies"
local core = require "pickwire.core"
local definitions = require "pickwire.runtime.kinds.definitions"
local errors = require "pickwire.runtime.errors"
local findings = require "pickwire.runtime.findings"
local history = require "pickwire.runtime.history"
local records = require "pickwire.runtime.kinds.records"
local scope = require "pickwire.runtime.scope"
local tables = require "pickwire.common.tables"

local instances = {}

local NONE = {}
local DEFINITION = { __keeps_code = true } -- A reload replaces it whole, or else leaves it as it is.

local function nothing() end

---Raises at the line of `pw.kind` for a default that `pw.add` would refuse.
---@param defaults table
local function check_defaults(defaults)
  local trial = scope.new()
  local _ <close> = setmetatable({}, { __close = function() trial:close() end })
  trial:add(defaults)
end

---Declares a kind of object. Each instance has the defaults, and whatever the function makes of it. A save runs the
---function again for every instance, whenever it was made.
---@param name string
---@param defaults? pw.Props
---@param body? fun(self: pw.Object)
---@return fun(props?: pw.Props): pw.Object make
---@overload fun(name: string, body: fun(self: pw.Object)): fun(props?: pw.Props): pw.Object
function instances.define(name, defaults, body)
  if type(defaults) == "function" and body == nil then
    defaults, body = nil, defaults
  end
  arguments.check(name, "string", "pw.kind: the name")
  if defaults ~= nil then arguments.check(defaults, "table", "pw.kind: the defaults") end
  if body ~= nil then arguments.check(body, "function", "pw.kind: the function") end
  if defaults and next(defaults) then check_defaults(defaults) end
  local own = { name = name, defaults = build.keep_given(defaults or NONE), body = body or nothing }
  own.place = body and arguments.source(body) or nil
  if defaults then
    own.defaults.parent, own.defaults.data = defaults.parent, defaults.data
  end
  definitions.add(setmetatable(own, DEFINITION))
  return function(props)
    if props ~= nil then arguments.check(props, "table", ("the properties of a '%s'"):format(name)) end
    return build.create(definitions.find(name) or own, props or NONE)
  end
end

---Runs the function of the object's kind for it, or has a model follow its file.
---@param object pw.Object No part of another instance.
---@param record pw.Instance?
---@param kind pw.KindDefinition?
---@param is_bare? boolean It has no assembly of its own.
local function update(object, record, kind, is_bare)
  if not kind then return record and record.model and record.model.update(record) end
  local assembly
  if is_bare or not (record and record.data) or record.model then
    record, assembly = copies.assume(object, copies.describe({ object }, function(part) return part end)[object])
  end
  build.again(record, kind, assembly)
end

---@param object pw.Object
---@return boolean
local function refers_to_removed(object)
  local copies_of = {}
  tables.remember(object.data, copies_of)
  for holder in next, copies_of do
    for _, value in next, type(holder) == "table" and holder or NONE do
      if arguments.is_object(value) and value.removed then return true end
    end
  end
  return false
end

---A link whose node has been removed must not keep the user from saving. Any other failure is the script's.
---@param object pw.Object
---@param record pw.Instance?
---@param kind pw.KindDefinition?
---@param is_bare? boolean
local function update_or_list(object, record, kind, is_bare)
  local ok, failure = errors.try(update, object, record, kind, is_bare)
  if ok then return end
  if not (kind and not core.interrupting() and refers_to_removed(object)) then error(failure) end
  findings.left(kind.place, ("a '%s' has a removed object in its data, and its function failed"):format(kind.name))
end

---The end of a run of the script: does for the instances made at run time what the run has done for its own.
function instances.update_placed()
  local is_shown, objects, bare = false, core.outermost_instances()
  for _, object in ipairs(objects) do
    local record = records.of[object]
    if not (object.removed or record and record.run == records.run) then
      if not is_shown then
        core.show_placed_objects()
        collector.pause()
      end
      is_shown = true
      local name = object.kind
      local kind = definitions.find(name)
      update_or_list(object, record, kind, bare[object])
      collector.check()
      if not kind and name and record and record.kind then
        findings.left(record.kind.place, ("the script no longer declares the kind '%s'"):format(name))
      end
    end
  end
end

---@param objects pw.Object[]
function core.hooks.instances_removed(objects)
  -- A run that fails puts them back as they were, and one that succeeds stops them.
  for _, object in ipairs(scope.loading() and NONE or objects) do
    if records.of[object] then records.stop(records.of[object]) end
  end
end

---An instance that was out of the scene has missed the saves in between, and its timers have been stopped.
---@param objects pw.Object[]
local function update_returned(objects)
  for _, object in ipairs(objects) do
    local record = records.of[object]
    if record and not record.scope and not object.removed then
      local root, has_assembly = core.outermost_instance(object)
      record = records.of[root]
      local kind = definitions.find(root.kind) or root.kind and record and record.kind
      errors.call(update, root, record, kind, not has_assembly)
    end
  end
  records.commit(true)
end

table.insert(history.play_hooks, function(objects)
  if not next(records.of) or scope.loading() or build.is_running() then return end
  records.stop_removed()
  update_returned(objects)
end)

function instances.reset()
  records.reset()
  definitions.reset()
end

return instances
