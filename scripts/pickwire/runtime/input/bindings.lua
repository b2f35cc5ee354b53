-- Which action a gesture runs.
local actions = require "pickwire.runtime.actions"
local arguments = require "pickwire.common.arguments"
local errors = require "pickwire.runtime.errors"
local gestures = require "pickwire.runtime.input.gestures"
local listeners = require "pickwire.runtime.input.listeners"
local scope = require "pickwire.runtime.scope"

local bindings = {}

---@class pw.BindOptions
---@field when? fun(e: pw.Event): any The binding counts only while this returns true.
---@field undo? boolean `false`: a bound function leaves no undo step.
---@field priority? number Among bindings of one gesture the highest wins. 0 by default; the engine's own have less.
---@field label? string What the list of bindings calls it.

---@class pw.Binding: pw.Listener
---@field gesture pw.Gesture
---@field tag? string
---@field action string|pw.Action
---@field when? fun(e: pw.Event): any
---@field priority number
---@field label? string
---@field number integer

local OPTIONS = { when = "function", undo = "boolean", priority = "number", label = "string" }
local SCENE = false

---By event type, then by tag.
---@type table<string, table<string|false, pw.Listeners>>
local shelves = {}
local count = 0

---Names that the loading script has bound ahead of their actions.
---@type {name: string, place: string?}[]
local promised = {}

table.insert(scope.run_hooks, { begin = function() promised = {} end })

---@param name string
local function check_name(name)
  if not scope.loading() then
    actions.get(name)
  elseif not actions.find(name) then
    promised[#promised + 1] = { name = name, place = errors.place() }
  end
end

---For the end of a run: raises, at the binding's line, if an action has still not been defined.
function bindings.check_promised()
  for _, early in ipairs(promised) do
    if not actions.find(early.name) then
      error(("%s: %s"):format(early.place or "pw.bind", actions.unknown(early.name)), 0)
    end
  end
end

---Binds a gesture to an action, over objects with a tag or everywhere.
---@param gesture string Such as "click", "alt+drag" or "ctrl+d".
---@param tag string
---@param action string|fun(e: pw.Event)
---@param options? pw.BindOptions
---@return fun() unbind
---@overload fun(gesture: string, action: string|fun(e: pw.Event), options?: pw.BindOptions): fun()
function bindings.bind(gesture, tag, action, options)
  local binding = { gesture = gestures.parse(gesture) }
  if action == nil or type(action) == "table" then
    binding.action, options = tag, action --[[@as table]]
  else
    arguments.check(tag, "string", "pw.bind: the tag")
    binding.action, binding.tag = action, tag
  end
  options = arguments.options(options, OPTIONS, "pw.bind")
  if type(binding.action) == "function" then
    binding.action = { name = options.label or binding.gesture.name, fn = binding.action, undo = options.undo ~= false }
  elseif type(binding.action) == "string" then
    check_name(binding.action --[[@as string]])
    if options.undo ~= nil then errors.raise "pw.bind: for a named action, give 'undo' to pw.action" end
  else
    errors.raise("pw.bind: the action must be a name or a function, got %s", type(binding.action))
  end
  count = count + 1
  binding.when, binding.label = options.when, options.label
  binding.priority, binding.number = options.priority or 0, count
  return listeners.add(listeners.shelf(shelves, binding.gesture.type), binding.tag or SCENE, binding)
end

---@param a pw.Binding
---@param b pw.Binding
---@return boolean
local function outranks(a, b)
  if a.priority ~= b.priority then return a.priority > b.priority end
  -- Both match only if shift makes a character. "1" must then win over "shift+1", or a French user could not reach it.
  if a.gesture.shift ~= b.gesture.shift then return b.gesture.shift end
  if (a.when == nil) ~= (b.when == nil) then return a.when ~= nil end
  return a.number > b.number
end

---@param binding pw.Binding
---@param e pw.Event
---@param verdicts? table<pw.Binding, boolean>
---@return boolean
local function applies(binding, e, verdicts)
  if not binding.when then return true end
  if verdicts and verdicts[binding] ~= nil then return verdicts[binding] end
  local ok, verdict = errors.call(binding.when, e)
  verdict = ok and verdict and true or false
  if verdicts then verdicts[binding] = verdict end
  return verdict
end

---@param list? pw.Listeners
---@param e pw.Event
---@param found? pw.Binding[]
---@return pw.Binding[]?
local function collect(list, e, found)
  for i = 1, list and #list or 0 do
    local binding = list and list[i]
    if not binding.off and gestures.matches(binding.gesture, e) then
      found = found or {}
      found[#found + 1] = binding
    end
  end
  return found
end

---@return table<string, table<string|false, pw.Listeners>> shelves By event type, then by tag.
function bindings.shelves() return shelves end

---@param event_type string
---@return boolean
function bindings.exist(event_type) return shelves[event_type] ~= nil end

---@param event_type string
---@param tags string[]
---@return boolean
function bindings.exist_for(event_type, tags)
  local shelf = shelves[event_type]
  for i = 1, shelf and #tags or 0 do
    if shelf[tags[i]] then return true end
  end
  return false
end

---The binding that an event fires on an object with these tags or, with no tags given, scene-wide.
---@param event_type string
---@param tags? string[]
---@param e pw.Event Its button, key and modifiers are matched, and `when` gets it.
---@param verdicts? table<pw.Binding, boolean> Remembers what each `when` has answered.
---@return pw.Binding?
function bindings.find(event_type, tags, e, verdicts)
  local shelf = shelves[event_type]
  if not shelf then return nil end
  local found = not tags and collect(shelf[SCENE], e) or nil
  for i = 1, tags and #tags or 0 do
    found = collect(shelf[tags and tags[i]], e, found)
  end
  if not found then return nil end
  table.sort(found, outranks)
  for _, binding in ipairs(found) do
    if applies(binding, e, verdicts) and not binding.off then return binding end -- A `when` may have unbound it.
  end
end

---@param binding pw.Binding
---@param e pw.Event
local function perform(binding, e)
  local action = binding.action
  actions.perform(type(action) == "string" and actions.get(action) or action --[[@as pw.Action]], e)
end

---@param binding pw.Binding
---@param e pw.Event
---@return boolean ok
function bindings.fire(binding, e) return (errors.call(perform, binding, e)) end

---@class pw.BindingInfo
---@field gesture string
---@field tag? string
---@field action? string The name of its action; nil for a bound function.
---@field label? string
---@field priority number
---@field conditional boolean Whether it has a `when`.
---@field source? string The "file:line" of its function.

---@param binding pw.Binding
---@return pw.BindingInfo
local function describe(binding)
  local name = type(binding.action) == "string" and binding.action --[[@as string]] or nil
  local action = not name and binding.action or name and actions.find(name)
  return {
    gesture = binding.gesture.name,
    tag = binding.tag,
    action = name,
    label = binding.label,
    priority = binding.priority,
    conditional = binding.when ~= nil,
    source = action and arguments.source(action.fn) or nil,
  }
end

---Every binding, oldest first.
---@return pw.BindingInfo[]
function bindings.list()
  local all = {}
  for _, shelf in pairs(shelves) do
    for _, list in pairs(shelf) do
      table.move(list, 1, #list, #all + 1, all)
    end
  end
  table.sort(all, function(a, b) return a.number < b.number end)
  local infos = {}
  for _, binding in ipairs(all) do
    if not binding.off then infos[#infos + 1] = describe(binding) end
  end
  return infos
end

function bindings.reset() shelves = {} end

return bindings
