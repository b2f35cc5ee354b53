-- Named commands, each run as one undo step that is rolled back if it raises.
local arguments = require "pickwire.common.arguments"
local errors = require "pickwire.runtime.errors"
local history = require "pickwire.runtime.history"
local listeners = require "pickwire.runtime.input.listeners"

local actions = {}

---@class pw.Action
---@field name string
---@field fn function
---@field undo boolean

---Every definition of each name. The newest counts; an older one comes back if the run that replaced it fails.
---@type table<string, pw.Listeners>
local definitions = {}

-- An edit is a stretch of code whose changes the history may record or take back: an action, a drag's event, an undo.
local depth = 0
---@type fun()[]
local postponed = {}

---Called as the outermost edit starts and after it has ended.
---@type {before: fun(), after: fun()}[]
actions.edit_hooks = {}

local function finish_edit()
  depth = math.max(0, depth - 1) -- A cold start may have come in between.
  if depth > 0 then return end
  for _, hooks in ipairs(actions.edit_hooks) do
    hooks.after()
  end
  while postponed[1] and depth == 0 do
    table.remove(postponed, 1)()
  end
end

local EDIT = setmetatable({}, { __close = finish_edit })

---Starts an edit, which lasts until the result is closed: `local _ <close> = actions.edit()`.
---@return table
function actions.edit()
  if depth == 0 then
    for _, hooks in ipairs(actions.edit_hooks) do
      hooks.before()
    end
  end
  depth = depth + 1
  return EDIT
end

---@return integer How many edits are under way, one inside another.
function actions.depth() return depth end

---Calls `fn` once no edit is under way, so that what it does is no part of an undo step.
---@param fn fun()
function actions.afterwards(fn)
  if depth == 0 then return fn() end
  postponed[#postponed + 1] = fn
end

-- Closing a variable, unlike catching the error and raising it again, keeps the error's traceback.
local Step = {
  __close = function(step)
    if step.done then
      history.commit()
    else
      history.rollback()
    end
  end,
}

local function finish(step, ...)
  step.done = true
  return ...
end

local open_steps = 0

local COUNTED = setmetatable({}, { __close = function() open_steps = math.max(0, open_steps - 1) end })

---Calls `fn` for a caller that has just begun or resumed a step of the history.
---@param fn function
---@return any ...
function actions.inside_step(fn, ...)
  open_steps = open_steps + 1
  local _ <close> = COUNTED
  return fn(...)
end

local Pause = {
  __close = function(pause)
    for _ = 1, pause.steps do
      history.resume()
    end
    open_steps = pause.steps
  end,
}

---Calls `fn` with the open steps set aside, so that none records what it does.
---@param fn function
---@return any ...
local function outside_steps(fn, ...)
  local _ <close> = setmetatable({ steps = open_steps }, Pause)
  for _ = 1, open_steps do
    history.suspend()
  end
  open_steps = 0
  return fn(...)
end

---@param action pw.Action
---@param ... any The event.
---@return any ...
function actions.perform(action, ...)
  if not action.undo then return outside_steps(action.fn, ...) end
  local _ <close> = actions.edit()
  history.begin(action.name)
  local step <close> = setmetatable({}, Step)
  return finish(step, actions.inside_step(action.fn, ...))
end

---@param name string
---@return pw.Action?
function actions.find(name)
  local list = definitions[name]
  for i = list and #list or 0, 1, -1 do
    if not list[i].off then return list[i] end
  end
end

---@param name string
---@return string message
function actions.unknown(name)
  local names = {}
  for other in pairs(definitions) do
    names[other] = actions.find(other)
  end
  return ("unknown action '%s'%s (pw.action defines one)"):format(name, errors.suggest(name, names))
end

---@param name string
---@return pw.Action
function actions.get(name)
  return actions.find(name) or errors.raise(actions.unknown(name)) --[[@as pw.Action]]
end

---Calls `fn` now, as an action that needs no name: what it changes is one undo step.
---@param label string What `pw.history` calls the step.
---@param fn function
---@return any ... What `fn` returns.
function actions.undoable(label, fn, ...)
  arguments.check(label, "string", "pw.undoable: the label")
  arguments.check(fn, "function", "pw.undoable: what to call")
  return actions.perform({ name = label, fn = fn, undo = true }, ...)
end

---Calls `fn` now, and keeps what it changes out of the undo step of any action or drag that is under way.
---@param fn function
---@return any ... What `fn` returns.
function actions.unrecorded(fn, ...)
  arguments.check(fn, "function", "pw.unrecorded: what to call")
  return outside_steps(fn, ...)
end

---Names a command. A name that is in use gets the new meaning, in its bindings too.
---@param name string
---@param fn fun(e: pw.Event): ...
---@param options? {undo?: boolean} With `undo = false` it leaves no undo step.
function actions.define(name, fn, options)
  arguments.check(name, "string", "pw.action: the name")
  arguments.check(fn, "function", "pw.action: the action")
  options = arguments.options(options, { undo = "boolean" }, "pw.action")
  listeners.add(definitions, name, { name = name, fn = fn, undo = options.undo ~= false })
end

function actions.reset()
  definitions, postponed, depth, open_steps = {}, {}, 0, 0
end

return actions
