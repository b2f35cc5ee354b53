-- `pw.selection`: a set of objects, in the order they were selected, with a `selection` event after each change.
local actions = require "pickwire.runtime.actions"
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local dispatch = require "pickwire.runtime.input.dispatch"
local errors = require "pickwire.runtime.errors"
local handlers = require "pickwire.runtime.input.handlers"
local scope = require "pickwire.runtime.scope"

---@class pw.Selection
local Selection = {}

-- The selection is kept as a log that only grows, so that a change costs the same however much is selected. An earlier
-- state is known by the log's length at that time, and is turned into a list only for a handler that asks for one.

---@class pw.SelectionLog
---@field objects pw.Object[] An entry for each joining and each leaving.
---@field ends table<integer, integer> For each entry that no longer counts, the length of the log when it ceased to.
---@field leavings integer

---@type pw.SelectionLog
local log = { objects = {}, ends = {}, leavings = 0 }
---@type table<pw.Object, integer> Each member's entry.
local members = {}

local function nothing() return {} end
local function unknown() return { false } end -- Differs from every selection, so that the next change sends an event.

---@type function Gives the selection as the last event had it.
local announced = nothing
local announcing = false
---@type {object: pw.Object, was_member: boolean}? The first change since then, for a quick test of a difference.
local first_change

---@param a pw.Object[]
---@param b (pw.Object|false)[]
---@return boolean
local function same(a, b)
  for i = 1, math.max(#a, #b) do
    if a[i] ~= b[i] then return false end
  end
  return true
end

---@param list pw.Object[]
local function replace(list)
  local ends = {}
  members, log = {}, { objects = table.move(list, 1, #list, 1, {}), ends = ends, leavings = 0 }
  for i, object in ipairs(list) do
    if members[object] then
      ends[i] = i
    else
      members[object] = i
    end
  end
end

---@param from pw.SelectionLog
---@param length integer
---@param keep_removed? boolean
---@param limit? integer
---@return pw.Object[] members As they were when the log had that length.
local function replay(from, length, keep_removed, limit)
  local list, count, objects, ends = {}, 0, from.objects, from.ends
  for i = 1, length do
    if count == limit then break end
    if not (ends[i] and ends[i] <= length) and (keep_removed or not objects[i].removed) then
      count = count + 1
      list[count] = objects[i]
    end
  end
  return list
end

---@return boolean
local function differs_from_announced()
  if first_change and Selection:has(first_change.object) ~= first_change.was_member then return true end
  return not same(Selection:list(), announced())
end

local function announce()
  local is_heard = handlers.exist_in_scene "selection"
  local is_due = is_heard and differs_from_announced()
  announcing, first_change = false, nil
  if not is_heard then announced = unknown end
  if not is_due then return end
  local from, length, told = log, #log.objects, nil
  announced = function() return told or replay(from, length, true) end
  local e = dispatch.event "selection"
  local methods = getmetatable(e)
  local function lazily(_, key)
    if key ~= "objects" then return methods[key] end
    told = replay(from, length)
    e.objects = table.move(told, 1, #told, 1, {})
    return e.objects
  end
  local function fields() return next, e.objects and e end -- A copy of the event has the list too.
  dispatch.send(setmetatable(e, { __index = lazily, __pairs = fields }))
end

-- The event waits for a running action to end, so that highlights set by its handlers stay out of the undo step.
local function changed()
  if announcing then return end
  announcing = true
  actions.afterwards(announce)
end

local function check_call(self, method)
  if self ~= Selection then errors.raise("call it with a colon: pw.selection:%s(...)", method) end
end

---@param objects pw.Object|pw.Object[]
---@param method string
---@return pw.Object[]
local function as_list(self, objects, method)
  check_call(self, method)
  local list = type(objects) == "table" and objects or { objects or false }
  local what = ("pw.selection:%s: the argument"):format(method)
  for _, object in ipairs(list) do
    if not (method == "remove" and arguments.is_object(object)) then arguments.object(object, what) end
  end
  return list
end

---@param limit? integer The most that are wanted. `list(1)[1]` is quick, however much is selected.
---@return pw.Object[] A new list, oldest first.
function Selection:list(limit)
  check_call(self, "list")
  if limit ~= nil and not (math.type(limit) and limit >= 0 and limit % 1 == 0) then
    core.raise_type(limit, "pw.selection:list: the limit", "a whole number, 0 or more")
  end
  return replay(log, #log.objects, false, limit)
end

---@param object? pw.Object
---@return boolean
function Selection:has(object)
  check_call(self, "has")
  return object ~= nil and members[object] ~= nil and not object.removed
end

---@param objects pw.Object|pw.Object[]
function Selection:set(objects)
  local list = as_list(self, objects, "set")
  if same(list, self:list(#list + 1)) then return end
  replace(list)
  changed()
end

function Selection:clear()
  check_call(self, "clear")
  self:set {}
end

---@param list pw.Object[]
---@param wanted fun(is_member: boolean): boolean
local function update(list, wanted)
  local objects, ends, any = log.objects, log.ends, false
  for _, object in ipairs(list) do
    local entry, length = members[object], #objects + 1
    if wanted(entry ~= nil) ~= (entry ~= nil) then
      if not (any or announcing or object.removed) then
        first_change = { object = object, was_member = entry ~= nil }
      end
      objects[length], members[object], any = object, not entry and length or nil, true
      if entry then
        ends[entry], ends[length], log.leavings = length, length, log.leavings + 1
      end
    end
  end
  if 4 * log.leavings > #objects then replace(replay(log, #objects, true)) end -- Half of the log is out of date.
  if any then changed() end
end

local function never() return false end

---@param objects pw.Object|pw.Object[]
function Selection:add(objects)
  update(as_list(self, objects, "add"), function() return true end)
end

---@param objects pw.Object|pw.Object[]
function Selection:remove(objects) update(as_list(self, objects, "remove"), never) end

---@param objects pw.Object|pw.Object[]
function Selection:toggle(objects)
  update(as_list(self, objects, "toggle"), function(is_member) return not is_member end)
end

local selection = { public = Selection }

-- A frame looks through a large selection only if the scene's count of objects has changed, or after an edit. A drag
-- is an edit in every frame, so for that it waits until the end.
local LARGE = 1000
local size, objects_seen, edited = 0, nil, false

table.insert(actions.edit_hooks, { before = function() end, after = function() edited = true end })

---Lets go of objects that have been removed.
---@param dragging boolean
function selection.prune(dragging)
  local objects = size > LARGE and core.stats().objects
  if objects and objects == objects_seen and (dragging or not edited) then return end
  local gone = {}
  size, objects_seen, edited = 0, objects, false
  for object in pairs(members) do
    if object.removed then
      gone[#gone + 1] = object
    else
      size = size + 1
    end
  end
  update(gone, never)
end

-- A reload's run starts with nothing selected, like a cold start. The user's selection comes back afterwards, unless
-- the script now selects something other than it did.
local live, declared = {}, {}

table.insert(scope.run_hooks, {
  begin = function(is_reload)
    if not is_reload then return end
    live, announced, first_change = Selection:list(), nothing, nil
    replace {}
  end,
  commit = function(is_reload)
    local before = declared
    declared = Selection:list()
    if not is_reload then return end
    if same(before, declared) then replace(live) end
    announced = same(live, Selection:list()) and announced or unknown
    changed()
  end,
  abort = function(is_reload)
    local restored = is_reload and live or {}
    replace(restored)
    announced, first_change = function() return restored end, nil
  end,
})

function selection.reset()
  announced, announcing, first_change, live, declared, size = nothing, false, nil, {}, {}, 0
  replace {}
end

return selection
