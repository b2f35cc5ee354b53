-- Decides what becomes of the closures of one function at a reload: which code they take, and which variables.
local Source = require "pickwire.runtime.code.source"
local chunks = require "pickwire.runtime.code.chunks"

local plans = {}

---Its array part is for engine/lua/code/replace.c: what makes a new closure, or false; the number of closures, which
---that counts; and for each variable that is kept, its old and its new index among the upvalues, and its use.
---@class pw.Plan
---@field [integer] any

---A variable of a call, as a closure holds it.
---@class pw.HeldVariable
---@field name string
---@field owner integer The identity of the function that declared it.
---@field hides integer
---@field is_top_level boolean
---@field use integer
---@field index integer Among the closure's upvalues.

local ASSIGNED, FIXED, SPARE = 1, 2, 3
local MAX_SPARES = 50

---The plan that leaves closures as they are.
---@return pw.Plan
function plans.none() return { false, 0 } end

---The plan that puts one given closure in their place.
---@param closure function
---@return pw.Plan
function plans.constant(closure)
  return { function() return closure end, 0 }
end

---@param plan pw.Plan
---@return integer closures How many the walk has applied it to.
function plans.count(plan) return plan[2] end

---@param plan pw.Plan
---@return boolean
function plans.keeps_variables(plan) return #plan > 2 end

---@param closure function
---@return table<string, integer> indices
local function upvalues_of(closure)
  local indices = {}
  for index = 1, debug.getinfo(closure, "u").nups do
    indices[debug.getupvalue(closure, index)] = index
  end
  return indices
end

---@param chunk pw.Chunk
---@param variable pw.Variable
---@return boolean
local function is_top_level(chunk, variable) return variable.is_top_level and not chunk.repeated[variable] end

---The variables that a closure has to pass on: all but those that the new run has afresh.
---@param closure function
---@param target pw.Chunk
---@return pw.HeldVariable[]
local function held_by(closure, target)
  local fn, marker = chunks.identify(closure)
  local indices, held = upvalues_of(closure), {}
  local function add(variable, upvalue, owner, top_level, use)
    if top_level and (target.has_run or variable.name == "_ENV") then return end
    held[#held + 1] = { name = variable.name, hides = variable.hides, index = indices[upvalue], use = use }
    held[#held].owner, held[#held].is_top_level = owner, top_level
  end
  for _, variable in ipairs(fn and fn.upvalues or {}) do
    local use = variable.is_assigned and ASSIGNED or FIXED
    add(variable, variable.name, variable.owner.identity, is_top_level(marker.chunk, variable), use)
  end
  for i, spare in ipairs(marker.spares or {}) do
    add(spare, Source.spare_name(i), spare.owner, spare.is_top_level, spare.use)
  end
  return held
end

---@param fn pw.Function
---@param identity integer
---@return boolean
local function lies_in(fn, identity)
  return fn.parent ~= nil and (fn.parent.identity == identity or lies_in(fn.parent, identity))
end

---Takes the variable that `fn` needs off the list. A name is not enough, since a new declaration may have shadowed it,
---except where the function has moved out of the one that declared the variable.
---@param held pw.HeldVariable[]
---@param needed pw.Variable
---@param top_level boolean
---@param fn pw.Function
---@return pw.HeldVariable?
local function take(held, needed, top_level, fn)
  for i, variable in ipairs(held) do
    if variable.name == needed.name and variable.is_top_level == top_level then
      local is_same = variable.owner == needed.owner.identity and variable.hides == needed.hides
      if is_same or not lies_in(fn, variable.owner) then return table.remove(held, i) end
    end
  end
end

---The plan by which closures like this one become closures of `new`.
---@param closure function
---@param new pw.Function
---@param target pw.Chunk The one that `new` is in.
---@return pw.Plan? plan
---@return string? problem
function plans.new(closure, new, target)
  local held, kept, cells = held_by(closure, target), {}, {}
  for _, variable in ipairs(new.upvalues) do
    local name, top_level = variable.name, is_top_level(target, variable)
    cells[name] = top_level and target.cells[variable] or nil
    kept[name] = not cells[name] and take(held, variable, top_level, new) or nil
    if not (cells[name] or kept[name]) then
      local why = top_level and target.has_run and "this run has not declared" or "it never held"
      return nil, ("now needs '%s', which %s"):format(name, why)
    end
  end

  -- What the new code does not use is carried along, so that a line can be commented out and brought back.
  local spares, markers = table.move(held, 1, math.min(#held, MAX_SPARES), 1, {}), target.markers
  if spares[1] then
    markers = table.move(markers, 1, new.marker, 1, {})
    markers[new.marker] = chunks.new_marker(target, spares)
    markers[new.marker][new.last_line] = new
  end
  local start = target.source:compile_function(new, #spares)
  if not start then return nil, "uses too many variables to be updated" end
  local make = start(nil, table.unpack(markers, 1, new.marker))
  for name, index in pairs(upvalues_of(make)) do
    if cells[name] then debug.upvaluejoin(make, index, cells[name], 1) end
  end

  local plan, indices = { make, 0 }, upvalues_of(make())
  local function pass_on(variable, upvalue, use)
    table.move({ variable.index, indices[upvalue], use }, 1, 3, #plan + 1, plan)
  end
  for name, variable in pairs(kept) do
    pass_on(variable, name, variable.use)
  end
  for i, variable in ipairs(spares) do
    pass_on(variable, Source.spare_name(i), SPARE)
  end
  return plan
end

return plans
