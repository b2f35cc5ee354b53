-- One frame of behaviour: input, timers, animations, hover. Also puts events, actions and time into `pw`.
local actions = require "pickwire.runtime.actions"
local animate = require "pickwire.runtime.time.animate"
local arguments = require "pickwire.runtime.arguments"
local bindings = require "pickwire.runtime.input.bindings"
local clock = require "pickwire.runtime.time.clock"
local core = require "pickwire.core"
local cursor = require "pickwire.runtime.input.cursor"
local dispatch = require "pickwire.runtime.input.dispatch"
local drag = require "pickwire.runtime.input.drag"
local errors = require "pickwire.runtime.errors"
local focus = require "pickwire.runtime.input.focus"
local handlers = require "pickwire.runtime.input.handlers"
local history = require "pickwire.runtime.history"
local hover = require "pickwire.runtime.input.hover"
local keyboard = require "pickwire.runtime.input.keyboard"
local pointer = require "pickwire.runtime.input.pointer"
local queue = require "pickwire.runtime.input.queue"
local route = require "pickwire.runtime.input.route"
local scope = require "pickwire.runtime.scope"
local selection = require "pickwire.runtime.selection"
local tasks = require "pickwire.runtime.time.tasks"
local timers = require "pickwire.runtime.time.timers"

local interaction = {}

local RESETTABLE =
  { actions, animate, bindings, drag, focus, handlers, hover, keyboard, pointer, route, selection, timers }

---@type fun()[]
local starters = {}
local started = false
local hover_changed, was_updating = false, false

---Sends a scene-wide event.
---@param event_type string
---@param fields? table
---@return pw.Event e As its last handler left it.
function interaction.emit(event_type, fields) return dispatch.send(dispatch.event(event_type, fields)) end

---@param dt number Seconds since the last step.
function interaction.step(dt)
  clock.begin_frame(dt)
  queue.drain()
  timers.run_due()
  animate.step()
  if handlers.exist_in_scene "update" then
    -- The pause before the first of a run of updates is not time that the script has missed.
    interaction.emit("update", { dt = was_updating and dt or math.min(dt, clock.FRAME) })
  end
  selection.prune(hover.state.dragging)
  focus.get()
  hover_changed = hover.state.inside and hover.refresh()
  if handlers.exist_in_scene "before_draw" then interaction.emit "before_draw" end
  errors.call(core.check_camera)
  cursor.refresh()
  was_updating = handlers.exist_in_scene "update"
  clock.end_frame()
end

---@return number? seconds Until a step is needed with no input: 0 for the next frame, nil for never.
function interaction.next_wake()
  -- An `enter` or `leave` handler may have changed what lies under the pointer once more.
  if hover_changed or clock.unsettled() or animate.running() or handlers.exist_in_scene "update" then return 0 end
  return timers.next_due()
end

---@return boolean
function interaction.animating() return animate.running() end

---Has `fn` set up part of the program's own behaviour, now if the program has started, and at each cold start.
---@param fn fun()
function interaction.at_start(fn)
  starters[#starters + 1] = fn
  if started then scope.new(true):run(fn) end
end

---Forgets everything that scripts have set up.
function interaction.reset()
  scope.reset()
  for _, part in ipairs(RESETTABLE) do
    part.reset()
  end
  started, hover_changed, was_updating = true, false, false
  for _, fn in ipairs(starters) do
    scope.new(true):run(fn)
  end
end

---Sends an event of the script's own to an object, its parents and the scene, or with no object to the scene alone.
---@param event_type string Has a colon, as in "game:won".
---@param fields? table Copied into the event.
---@param object? pw.Object
---@return pw.Event e As its last handler left it.
local function emit_custom(event_type, fields, object)
  if not handlers.check_type(event_type) then
    errors.raise("pw.emit sends only a script's own events, whose names have a colon, as in 'my:%s'", event_type)
  end
  if fields ~= nil then arguments.check(fields, "table", "pw.emit: the fields") end
  if object ~= nil then arguments.object(object, "pw.emit: the object") end
  local e, way = dispatch.event(event_type, fields), route.from(object)
  e.object = object or e.object
  return dispatch.send(e, table.move(way, 1, #way, 1, { scene = true, last = true }))
end

---Runs a named action.
---@param name string
---@param e? table The event, or the fields of one.
---@return any ... What the action returns.
local function run(name, e)
  arguments.check(name, "string", "pw.run: the action's name")
  if type(e) == "table" and not getmetatable(e) then e = dispatch.event(e.type or "run", e) end
  return actions.perform(actions.get(name), e or hover.event("run", hover.route.scene and hover.state.hit or nil))
end

---A scope for a tool. It closes with the run of the script that made it, or, if it is lasting, at a cold start.
---@param options? {lasting?: boolean}
---@return pw.Scope
local function new_scope(options)
  return scope.new(arguments.options(options, { lasting = "boolean" }, "pw.scope").lasting)
end

---@param travel fun(): boolean `pw.undo` or `pw.redo` as the history gives them.
---@return fun(): boolean
local function as_edit(travel)
  return function()
    if drag.button() then return false end -- The drag's own step is still open.
    local _ <close> = actions.edit()
    local moved = travel()
    return moved
  end
end

---@type pw.Pointer
local pointer_view = setmetatable({}, {
  __index = function(_, key)
    if not hover.FIELDS[key] then arguments.unknown("field of pw.pointer", key, hover.FIELDS) end
    local value = hover.state[key]
    -- The hover is brought up to date once a frame, and until then must not hand out what has been removed.
    if key == "hit" and value and value.object.removed then return nil end
    return value
  end,
  __newindex = function() errors.raise "pw.pointer can only be read" end,
})

---@param pw table
function interaction.install(pw)
  pw.on, pw.emit, pw.handlers = handlers.on, emit_custom, handlers.list
  pw.action, pw.run, pw.bind, pw.bindings = actions.define, run, bindings.bind, bindings.list
  pw.undoable, pw.unrecorded = actions.undoable, actions.unrecorded
  pw.after, pw.every, pw.task, pw.wait = timers.after, timers.every, tasks.start, tasks.wait
  pw.focus, pw.focused, pw.modal = focus.set, focus.get, focus.begin_modal
  pw.selection, pw.pointer, pw.scope = selection.public, pointer_view, new_scope
  pw.undo, pw.redo = as_edit(pw.undo), as_edit(pw.redo)
  core.object_methods.on, core.object_methods.animate = handlers.on_object, animate.start
  function history.on_change(objects)
    actions.afterwards(function() interaction.emit("change", { objects = objects }) end)
  end
  interaction.at_start(function()
    pw.bind("ctrl+z", function() pw.undo() end, { undo = false, priority = -2, label = "Undo" })
    pw.bind("ctrl+shift+z", function() pw.redo() end, { undo = false, priority = -2, label = "Redo" })
    pw.bind("ctrl+y", function() pw.redo() end, { undo = false, priority = -2, label = "Redo" })
    require "pickwire.tool" -- Loaded here, it outlasts reloads, and with it the state of the tools.
    require "pickwire.controls"()
    require "pickwire.tooltip"()
    require "pickwire.help"()
  end)
end

return interaction
