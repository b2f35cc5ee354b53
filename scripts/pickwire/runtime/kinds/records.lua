-- What is known of each instance, and the transaction in which that changes.
--
-- Each run of a kind's function makes a new record, with a scope that owns the handlers, timers and tasks which the
-- function has set up. It stands in for the old record at once. The old scope is closed at the commit, or else the new
-- one is, and the old record comes back.
local core = require "pickwire.core"
local data = require "pickwire.runtime.kinds.data"
local history = require "pickwire.runtime.history"
local reload = require "pickwire.runtime.data.reload"
local scope = require "pickwire.runtime.scope"

---@class pw.Instance
---@field object pw.Object
---@field kind? pw.KindDefinition Nil for a model, and until the function has run.
---@field given table The properties that it was made with.
---@field seed integer
---@field scope? pw.Scope Nil while it is removed, and until the function has run.
---@field data? pw.DataBase That of all its parts, unless it is itself a part of another instance.
---@field inputs? table<any, [any, any]> See `data.take_off`.
---@field model? pw.FollowedModel
---@field run? integer The run of the script during which it was made.
---@field replaces? pw.Instance|false Until the commit.
---@field refilled? table Until the commit: its data, if the function has run in the live table...
---@field was? table ...and what was in that.

local records = {}

-- A reload need not look through every record for old functions. It finds those that matter in `given_with_code`.
local BY_OBJECT, UNWALKED = { __mode = "k", __keeps_code = true }, { __keeps_code = true }

records.of = setmetatable({}, BY_OBJECT) ---@type table<pw.Object, pw.Instance?>
---Counts the script's runs.
records.run = 0

local active = setmetatable({}, UNWALKED) ---@type table<pw.Object, pw.Instance?> Those whose scope is open.
local given_with_code = setmetatable({}, { __mode = "k" }) ---@type table<pw.Object, table?>
local pending = {} ---@type pw.Instance[]
local merging ---@type pw.DataMerge? One for the whole transaction.

---It has room for the usual fields, since a save makes one for each instance.
---@param object pw.Object?
---@param kind pw.KindDefinition?
---@param given table
---@param seed integer
---@return pw.Instance
function records.new(object, kind, given, seed)
  return {
    object = object,
    kind = kind,
    given = given,
    seed = seed,
    run = records.run,
    scope = nil,
    data = nil,
    replaces = nil,
  }
end

---@return pw.DataMerge
function records.merging()
  merging = merging or reload.begin()
  return merging
end

---Stops what an instance's function has set up.
---@param record pw.Instance
function records.stop(record)
  local own = record.scope
  if active[record.object] == record then active[record.object] = nil end
  record.scope = nil
  if own then own:close() end
end

---Stops the instances that are no longer in the scene, or are instances no longer.
function records.stop_removed()
  local gone = {}
  for object, record in next, active do
    if object.removed or record.run ~= records.run and not object.kind then gone[#gone + 1] = record end
  end
  for _, record in ipairs(gone) do
    records.stop(record)
  end
end

---@param given table
---@return boolean
local function may_hold_code(given)
  if type(given.tooltip) == "function" or type(given.data) == "function" then return true end
  if type(given.data) ~= "table" then return false end
  for _, value in next, given.data do
    if type(value) == "function" or type(value) == "table" then return true end
  end
  return false
end

---Puts a new record in the place of its object's.
---@param record pw.Instance
function records.put(record)
  record.replaces = records.of[record.object] or false
  local is_newly_given = not record.replaces or record.replaces.given ~= record.given
  if is_newly_given and may_hold_code(record.given) then given_with_code[record.object] = record.given end
  records.of[record.object], pending[#pending + 1] = record, record
  if record.scope then active[record.object] = record end
end

---@return integer mark For `roll_back`.
function records.mark() return #pending end

---@param mark integer
function records.roll_back(mark)
  while #pending > mark do
    local record = table.remove(pending)
    records.stop(record)
    if record.was then data.restore_contents(record.refilled, record.was) end
    local old = record.replaces or nil
    records.of[record.object] = old
    if old and old.scope then active[record.object] = old end
  end
end

---@param revises? boolean The instances are not new, so the undo history may hold their data.
---@param is_run? boolean The caller stops all that has been removed.
local function commit(revises, is_run)
  local list, revision = pending, merging
  pending, merging = {}, nil
  if revision then reload.finish(revision) end
  if revises and revision and (next(revision.successors) or next(revision.redeclared)) then history.revise(revision) end
  for i = 1, #list do
    local record = list[i]
    local old = record.replaces
    record.replaces = nil
    if record.was then
      record.refilled, record.was = nil, nil
    end
    if old then records.stop(old) end
    if not is_run and record.object.removed then records.stop(record) end
  end
end

---Commits what has been done so far, unless the script is loading: its run then decides.
---@param revises? boolean
function records.commit(revises)
  if scope.loading() then return end
  core.commit_rebuilds()
  commit(revises)
end

function records.reset()
  records.roll_back(0)
  for _, record in next, data.shallow_copy(active) do
    records.stop(record)
  end
  records.of, merging = setmetatable({}, BY_OBJECT), nil
end

table.insert(scope.run_hooks, {
  begin = function() records.run = records.run + 1 end,
  commit = function()
    commit(true, true)
    records.stop_removed()
  end,
  abort = function()
    records.roll_back(0)
    merging = nil
  end,
})

return records
