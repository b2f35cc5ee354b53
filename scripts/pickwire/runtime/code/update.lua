-- After a reload, gives the functions and instances that have outlived their run the new code, and lists those that
-- cannot take it. It runs once the new run is committed, and runs none of the script's code but modules that it needs.
local chunks = require "pickwire.runtime.code.chunks"
local core = require "pickwire.core"
local counterparts = require "pickwire.runtime.code.counterparts"
local environment = require "pickwire.runtime.environment"
local errors = require "pickwire.runtime.errors"
local findings = require "pickwire.runtime.findings"
local plans = require "pickwire.runtime.code.plans"
local tables = require "pickwire.common.tables"

---@class pw.Update
---@field run pw.Run
---@field stand_ins table<string, pw.Chunk|false> For the files that the run has not loaded.
---@field missing table<string, true> The modules to load before the next walk.
---@field tried table<string, boolean> Whether each of those has loaded.
---@field made table<integer, function> The run's own closure of each function that it makes once, by identity.
---@field holders table<integer, table> And the table that has it.
---@field refusals {plan: pw.Plan, place: string, text: string}[]

local MAX_NAME_BYTES = 40

---@param value any
---@return function closure Its one upvalue holds the value.
local function new_cell(value)
  return function() return value end
end

---A chunk that is never run, for functions whose file the new run has not loaded. They keep all their variables.
---@param self pw.Update
---@param old pw.Chunk
---@return pw.Chunk? chunk Nil if the file is gone.
local function stand_in(self, old)
  local key = ("%s %s %p"):format(old.file, old.is_call, old.environment)
  if self.stand_ins[key] == nil then
    local text = environment.read(old.file)
    local source = text and load(text, "", "t") and chunks.source(self.run, old.file, old.source.name, text)
    local chunk = source and chunks.new(self.run, old.file, source)
    if source and chunk then
      chunk.module, chunk.is_late, chunk.has_effects = old.module, old.is_late, old.has_effects
      chunk.is_call, chunk.environment = old.is_call, old.environment
      chunk.cells = { [source.variables[1]] = new_cell(old.environment or self.run.globals) }
      self.run.late[old.file] = true
      chunk.text_that_ran = old.text_that_ran or old.source.functions[0].own_text
      if not old.is_call and source.functions[0].own_text ~= chunk.text_that_ran then
        findings.left(source.name .. ":1", "the file was not run again, so its variables keep their values")
      end
    end
    self.stand_ins[key] = chunk or false
  end
  return self.stand_ins[key] or nil
end

---@param fn pw.Function
---@return string title Such as `the function in lamp:on("click", ...)`.
local function title(fn)
  local name = fn.name and fn.name:gsub("%s+", " ")
  if not name or #name > MAX_NAME_BYTES then return "the function" end
  if not fn.name_is_call then return ("'%s'"):format(name) end
  return ("the function in %s%s...)"):format(name, name:find "[\"']$" and ", " or "(")
end

---A plan that leaves the closures as they are, and has them listed.
---@param self pw.Update
---@param source pw.Source
---@param fn pw.Function
---@param problem string
---@return pw.Plan
local function refuse(self, source, fn, problem)
  local plan, place = plans.none(), ("%s:%d"):format(source.name, fn.line)
  table.insert(self.refusals, { plan = plan, place = place, text = title(fn) .. " " .. problem })
  return plan
end

---Whether the run has put an old closure where that function's new code calls it, as `local inner = t.f` does before
---`function t.f() inner() end`. A function that has always called itself does not count.
---@param self pw.Update
---@param closure function
---@param new pw.Function
---@param source pw.Source
---@return boolean
local function is_wrapped(self, closure, new, source)
  local places = self.run.namespace.functions[closure]
  if not places then return false end
  for index = 1, debug.getinfo(closure, "u").nups do
    if rawequal(select(2, debug.getupvalue(closure, index)), closure) then return false end
  end
  local body = source.text:sub(new.body_at + 1, new.end_at)
  for _, key in ipairs(places.keys) do
    local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$"
    if is_name and body:find("%f[%w_]" .. key .. "%s*[(),{\"']") then return true end
  end
  return false
end

---@param self pw.Update
---@param closure function
---@return pw.Plan|false plan False if the closure is not of an earlier run.
local function plan_for(self, closure)
  local fn, marker = chunks.identify(closure)
  if not fn or marker.chunk.run == self.run.number then return false end
  local old = marker.chunk
  if not chunks.is_of_this_scene(old) then return plans.none() end

  local target = self.run.chunks[old.file] ---@type pw.Chunk?
  if self.tried[old.module] == false then
    return refuse(self, old.source, fn, "is in a module that has failed to load")
  end
  if not target or target.is_call or old.is_call then
    -- A module that was required at run time is required again, unless that would add its objects or handlers twice.
    local can_load = old.module and old.is_late and not old.has_effects and core.stat(old.file) == "file"
    if can_load and self.tried[old.module] == nil then
      self.missing[old.module] = true
      return plans.none()
    end
    target = stand_in(self, old)
  end
  local new = target and counterparts.of(fn, old.source, target.source)
  if not (target and new) then
    return refuse(self, old.source, fn, fn.is_ambiguous and "has no sure match in the saved source" or "is gone")
  end
  if not fn.repeats and is_wrapped(self, closure, new, target.source) then
    return refuse(self, target.source, new, "wraps its own last version, which would otherwise call itself")
  end
  local plan, problem = plans.new(closure, new, target)
  if not plan then
    return refuse(self, target.source, new, problem --[[@as string]])
  end
  -- Where the run has made that very function itself, taking its closure keeps the two equal.
  local own = not fn.repeats and target.has_run and not plans.keeps_variables(plan) and self.made[new.identity]
  return own and plans.constant(own) or plan
end

---Lists a coroutine that waits inside code of an earlier run, at the line that is now where it waits.
---@param self pw.Update
---@param thread thread
local function list_if_old(self, thread)
  for level = 0, math.huge do
    local frame = debug.getinfo(thread, level, "fl")
    if not frame then return end
    local fn, marker = chunks.identify(frame.func)
    if fn and marker.chunk.run ~= self.run.number and chunks.is_of_this_scene(marker.chunk) then
      local source, target, line = marker.chunk.source, self.run.chunks[marker.chunk.file], frame.currentline
      local new = target and counterparts.of(fn, source, target.source)
      if new then line = new.line + (new.last_line - new.line == fn.last_line - fn.line and line - fn.line or 0) end
      return findings.left(("%s:%d"):format(source.name, line), "a task is waiting here, in its old code")
    end
  end
end

---@param self pw.Update
---@return thread[] waiting
local function walk(self)
  for closure, places in pairs(self.run.namespace.functions) do
    local fn, marker = chunks.identify(closure)
    if fn and marker.chunk.run == self.run.number and not fn.repeats then
      self.made[fn.identity], self.holders[fn.identity] = closure, #places.holders == 1 and places.holders[1] or nil
    end
  end
  local successors = self.run.namespace:successors(self.run.previous, function(method)
    local fn = chunks.identify(method)
    return fn and self.holders[fn.identity]
  end)
  tables.copy(chunks.old_globals(self.run), successors.anywhere)
  self.missing, self.refusals = {}, {}
  return core.replace_code(function(closure) return plan_for(self, closure) end, new_cell, successors)
end

---@param run pw.Run
return function(run)
  local self = { run = run, stand_ins = {}, tried = {}, made = {}, holders = {} }
  local waiting = walk(self)
  while next(self.missing) do
    for name in pairs(self.missing) do
      self.tried[name] = errors.call(run.globals.require, name)
    end
    waiting = walk(self)
  end
  for _, refusal in ipairs(self.refusals) do
    findings.left(refusal.place, refusal.text, plans.count(refusal.plan))
  end
  for _, thread in ipairs(waiting) do
    list_if_old(self, thread)
  end
end
