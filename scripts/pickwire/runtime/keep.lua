-- `pw.keep`: defaults for `pw.state` that a reload merges like anything else that is declared.
--
-- The tables in `pw.state` stay the tables that they are, since the undo history and run-time functions hold them. So
-- the merge writes into them, and at once, since the script reads them next. A failed run restores all of `pw.state`.
local arguments = require "pickwire.common.arguments"
local findings = require "pickwire.runtime.findings"
local merge = require "pickwire.common.merge"
local scope = require "pickwire.runtime.scope"
local tables = require "pickwire.common.tables"

---@class pw.KeptDefault
---@field value any
---@field contents pw.Copies What was in its tables when it was declared.

local keep = {}

local declared = {} ---@type table<any, pw.KeptDefault?> By key of `pw.state`.
local declaring ---@type table<any, pw.KeptDefault?>? The same for the run in progress.
local state = {} -- `pw.state`, once it has been given.

---Merges one value, and those in it.
---@param holder table
---@param key any
---@param old any
---@param new any
---@param last pw.Copies
---@param now pw.Copies
---@param seen table<table, true>
---@return boolean changed
local function merge_into(holder, key, old, new, last, now, seen)
  local live = rawget(holder, key)
  if not (type(old) == "table" and type(new) == "table" and type(live) == "table") then
    local value, redeclared = merge.value(old, new, live, last, now)
    -- An Array that is declared as before keeps its numbers.
    if redeclared or not tables.is_array(live) then rawset(holder, key, value) end
    return redeclared or false
  end
  if seen[live] then return false end
  seen[live] = true
  local changed, before, after = false, last[old], now[new]
  for inner in next, tables.copy(after, tables.copy(before)) do
    changed = merge_into(live, inner, before[inner], after[inner], last, now, seen) or changed
  end
  return changed
end

---@param into table `pw.state`
---@param defaults table
---@return table into
function keep.declare(into, defaults)
  arguments.check(defaults, "table", "pw.keep: the defaults")
  local noted, contents, changed = declaring or declared, {}, 0
  for key, value in next, defaults do
    tables.remember(value, contents)
    local last = noted[key] or declared[key]
    if last then
      changed = changed + (merge_into(into, key, last.value, value, last.contents, contents, {}) and 1 or 0)
    elseif rawget(into, key) == nil then
      rawset(into, key, value)
    end
    noted[key] = setmetatable({ value = value, contents = contents }, { __keeps_code = true })
  end
  if declaring then findings.updated(changed, "default of pw.keep changed", "defaults of pw.keep changed") end
  state = into
  return into
end

function keep.reset()
  declared, declaring = {}, nil
end

table.insert(scope.run_hooks, {
  begin = function() declaring = {} end,
  commit = function()
    for key, last in next, declared do
      -- A key that is no longer declared goes, unless it has been changed.
      local is_dropped = declaring and not declaring[key]
      if is_dropped and merge.is_as_declared(last.value, rawget(state, key), last.contents) then
        rawset(state, key, nil)
      end
    end
    declared, declaring = declaring or declared, nil
  end,
  abort = function() declaring = nil end,
})

return keep
