-- Undo and redo. Whatever changes between `begin` and `commit` is one step.
--
-- Steps nest: an inner one is merged into the outer, and only the outermost enters the history. A drag's step is
-- suspended between its events, so that it does not record what timers and other handlers do meanwhile.
local Step = require "pickwire.runtime.step"
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"

local MAX_STEPS, MAX_BYTES = 1000, 512 << 20

local RECORD = { __keeps_code = true } -- A reload leaves it alone: it undoes what the code of its time has done.

local history = {}

---Each hears of every step that is made, undone or redone.
---@type fun(objects: pw.Object[])[]
history.change_hooks = {}

---Each hears of every step that has been undone, redone or rolled back, before the hooks above. What it does is not
---recorded.
---@type fun(objects: pw.Object[])[]
history.play_hooks = {}

local open = {} ---@type pw.Step[] Those being written, outermost first.
local suspended = {} ---@type pw.Step[] Left open between the events of a drag.
local steps, position, bytes = {}, 0, 0 ---@type pw.Step[], integer, integer The first `position` are done.
local held = {} ---@type table<any, {steps: integer, bytes: integer}?> Large values, each counted once.
local saved_at = 0 ---@type integer? The position at which the work was saved, while that can still be reached.
local outside_run ---@type pw.Step[]? While a script loads: the steps that were open when it began.
local run_step ---@type pw.Step? What that run does to the data of objects that it did not declare.
local replaying = false

local function redirect()
  local step = open[#open]
  core.record_into(not replaying and step and step.native or nil)
end

---@param step pw.Step
---@param sign 1|-1 Whether it joins the history or leaves it.
local function count_bytes(step, sign)
  bytes = bytes + sign * step.bytes
  for value, size in next, step.large do
    local hold = held[value] or { steps = 0, bytes = size }
    hold.steps = hold.steps + sign
    if hold.steps == 0 or not held[value] then bytes = bytes + sign * hold.bytes end
    held[value] = hold.steps > 0 and hold or nil
  end
end

---@param first integer
---@param last integer
local function drop_steps(first, last)
  for i = first, last do
    count_bytes(steps[i], -1)
    steps[i]:free()
  end
  local count = last - first + 1
  if count <= 0 then return end
  table.move(steps, last + 1, #steps + count, first)
  position = position >= last and position - count or math.min(position, first - 1)
end

---@param objects pw.Object[]
local function announce(objects)
  for _, hook in ipairs(history.change_hooks) do
    hook(objects)
  end
end

---@param step pw.Step
local function add_step(step)
  if saved_at and saved_at > position then saved_at = nil end
  drop_steps(position + 1, #steps)
  position = position + 1
  steps[position] = step
  count_bytes(step, 1)
  while #steps > MAX_STEPS or bytes > MAX_BYTES and #steps > 1 do
    drop_steps(1, 1)
    saved_at = saved_at and saved_at > 0 and saved_at - 1 or nil
  end
end

---@param label string What `pw.history` calls the step.
function history.begin(label)
  open[#open + 1] = Step.new(label)
  redirect()
end

---@return pw.Step? step Nil if the history has been reset since it began.
local function close_step()
  local step = table.remove(open)
  redirect()
  if step then step:find_changes() end
  return step
end

---A step that has changed what a drag under way has changed cannot be undone before the drag, nor after it. So it
---becomes a part of the drag's step. The same goes for an action that is set aside by `pw.unrecorded`.
---@param step pw.Step
---@return boolean joined
local function join_suspended(step)
  for i = #suspended, 1, -1 do
    local host = suspended[i]
    if host:overlaps(step) then
      local objects = step:objects()
      host:absorb(step)
      host.announced = true
      announce(objects)
      return true
    end
  end
  return false
end

---@param list pw.Step[]
---@return boolean
local function any_changes(list)
  for _, step in ipairs(list) do
    if not step:is_empty() then return true end
  end
  return false
end

---@return boolean changed Whether an action or a drag that is under way has changed anything so far.
local function is_mid_change()
  for _, step in ipairs(open) do
    step:find_changes()
  end
  return any_changes(open) or any_changes(suspended)
end

function history.commit()
  local step = close_step()
  if not step then return end
  if #open > 0 then
    open[#open]:catch_up(step)
    return open[#open]:absorb(step)
  end
  step:finish()
  if step:is_empty() or replaying then return step:free() end
  if outside_run then return step:free() end -- What a script does while it loads is part of the scene that it declares.
  if join_suspended(step) then return end
  add_step(step)
  announce(step:objects())
end

---Runs a script's undo or redo function. Nothing that it does is recorded, and its error does not stop the others.
---@param fn function
local function call_unrecorded(fn)
  local was_replaying, was_open = replaying, open
  replaying, open = true, {}
  redirect()
  errors.call(fn)
  replaying, open = was_replaying, was_open
  redirect()
end

---@param step pw.Step
---@param forwards boolean
---@return pw.Object[] objects
local function play(step, forwards)
  local objects = step:objects() -- The step may be gone after the script's own functions have run.
  step:play(forwards, call_unrecorded)
  for _, hook in ipairs(history.play_hooks) do
    call_unrecorded(function() hook(objects) end)
  end
  return objects
end

function history.rollback()
  local step = close_step()
  if not step then return end
  local objects = play(step, false)
  if step.announced then announce(objects) end
  step:free()
end

---Sets the innermost step aside. Until it is resumed, changes are no part of it.
function history.suspend() suspended[#suspended + 1] = close_step() end

function history.resume()
  local step = table.remove(suspended) or Step.new "drag"
  step:watch_afresh()
  open[#open + 1] = step
  redirect()
end

---@param object pw.Object
---@param data table
---@param is_live boolean A script is loading, and has not declared this object.
function history.watch_data(object, data, is_live)
  if is_live and run_step then run_step:watch(object, data) end
  local step = open[#open]
  if step then step:watch(object, data) end
end

---@param forwards boolean
---@return boolean moved
local function travel(forwards)
  if replaying or outside_run then return false end
  if is_mid_change() then
    errors.raise("pw.%s cannot run in an action that has changed something", forwards and "redo" or "undo")
  end
  local step = steps[forwards and position + 1 or position]
  if not step then return false end
  position = position + (forwards and 1 or -1)
  local objects = play(step, forwards)
  for _, still_open in ipairs(open) do
    still_open:watch_afresh()
  end
  announce(objects)
  return true
end

---@return boolean undone False if there was nothing to undo.
function history.undo() return travel(false) end

---@return boolean redone
function history.redo() return travel(true) end

---Adds a script's own state to the step of the running action. Outside an action it is a step by itself.
---@param record {undo: function, redo: function}
function history.record(record)
  record = arguments.options(record or false, { undo = "function", redo = "function" }, "pw.record")
  if not (record.undo and record.redo) then errors.raise "pw.record needs both an undo and a redo function" end
  history.begin "record"
  open[#open].records[1] = setmetatable(record, RECORD)
  history.commit()
end

function history.begin_run()
  outside_run, open, run_step = open, {}, Step.new "run"
  redirect()
end

local function end_run()
  if run_step then run_step:free() end
  open, outside_run, run_step = outside_run or open, nil, nil
  redirect()
end

function history.abort_run()
  if run_step then
    run_step:find_changes()
    run_step:play(false, call_unrecorded)
  end
  end_run()
end

---Points every step at the data that has been declared anew, and drops the steps that are left with nothing to do.
---@param revision pw.DataRevision
function history.revise(revision)
  for _, list in ipairs { open, suspended } do
    for _, step in ipairs(list) do
      step:revise(revision)
    end
  end
  for i = #steps, 1, -1 do
    steps[i]:revise(revision)
    steps[i].places = {}
    if steps[i]:is_empty() then
      saved_at = saved_at and saved_at >= i and saved_at - 1 or saved_at
      drop_steps(i, i)
    end
  end
end

---@param revision pw.DataRevision
function history.commit_run(revision)
  end_run()
  history.revise(revision)
end

local function is_dirty() return saved_at ~= position or any_changes(suspended) end

---A save halfway through a step matches no position of the history, so the work then stays unsaved.
local function mark_saved() saved_at = not is_mid_change() and position or nil end

local function mark_unsaved() saved_at = nil end

---Forgets every step, and what a drag under way has done so far. Unsaved work stays unsaved.
local function clear()
  saved_at = not is_dirty() and 0 or nil
  drop_steps(1, #steps)
  for i, step in ipairs(suspended) do
    suspended[i] = Step.new(step.label)
    step:free()
  end
end

local fields = {
  dirty = is_dirty,
  can_undo = function() return position > 0 end,
  can_redo = function() return position < #steps end,
  undo_label = function() return position > 0 and steps[position].label or nil end,
  redo_label = function() return position < #steps and steps[position + 1].label or nil end,
  max_steps = function() return MAX_STEPS end,
  max_bytes = function() return MAX_BYTES end,
  mark_saved = function() return mark_saved end,
  mark_unsaved = function() return mark_unsaved end,
  clear = function() return clear end,
}

---@type pw.History
history.public = setmetatable({}, {
  __index = function(_, key)
    if not fields[key] then arguments.unknown("field of pw.history", key, fields) end
    return fields[key]()
  end,
  __newindex = function() errors.raise "pw.history can only be read: use pw.history:mark_saved() or :clear()" end,
})

function history.reset()
  clear()
  end_run()
  open, suspended, saved_at, replaying = {}, {}, 0, false
  redirect()
end

return history
