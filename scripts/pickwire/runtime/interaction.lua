-- One frame of behaviour: input, timers, animations, hover. Also the functions of `pw` that join several of those.
local actions = require "pickwire.runtime.actions"
local animate = require "pickwire.runtime.time.animate"
local arguments = require "pickwire.common.arguments"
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
local timers = require "pickwire.runtime.time.timers"

local interaction = {}

local RESETTABLE =
  { actions, animate, bindings, drag, focus, handlers, hover, keyboard, pointer, route, selection, timers }

local hover_changed, was_updating = false, false

---@param dt number Seconds since the last step.
---@param live? boolean It is a window's step, which does not wait for a graphics card unless an event needs its hit.
function interaction.step(dt, live)
  clock.begin_frame(dt)
  queue.drain()
  timers.run_due()
  animate.step()
  if handlers.exist_in_scene "update" then
    -- The pause before the first of a run of updates is not time that the script has missed.
    dispatch.emit("update", { dt = was_updating and dt or math.min(dt, clock.FRAME) })
  end
  drag.check_view()
  selection.prune(hover.state.dragging)
  focus.get()
  hover_changed = hover.state.inside and (live and hover.follow or hover.refresh)()
  if handlers.exist_in_scene "before_draw" then dispatch.emit "before_draw" end
  errors.call(core.check_camera)
  if handlers.exist_in_scene "views:placed" then dispatch.emit "views:placed" end -- Tools follow the cameras last.
  cursor.refresh()
  was_updating = handlers.exist_in_scene "update"
  clock.end_frame()
end

---@return number? seconds Until a step is needed with no input: 0 for the next frame, nil for never.
function interaction.next_wake()
  -- An `enter` or `leave` handler may have changed what lies under the pointer once more, or a read-back is due.
  if hover_changed or clock.unsettled() or animate.running() or handlers.exist_in_scene "update" then return 0 end
  return timers.next_due()
end

---Forgets everything that scripts have set up.
function interaction.reset()
  scope.reset()
  for _, part in ipairs(RESETTABLE) do
    part.reset()
  end
  hover_changed, was_updating = false, false
end

---Sends an event of the script's own to an object, its parents and the scene, or with no object to the scene alone.
---@param event_type string Has a colon, as in "game:won".
---@param fields? table Copied into the event.
---@param object? pw.Object
---@return pw.Event e As its last handler left it.
function interaction.emit(event_type, fields, object)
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
function interaction.run(name, e)
  arguments.check(name, "string", "pw.run: the action's name")
  if type(e) == "table" and not getmetatable(e) then e = dispatch.event(e.type or "run", e) end
  return actions.perform(actions.get(name), e or hover.event("run", hover.route.scene and hover.state.hit or nil))
end

---A scope for a tool. It closes with the run of the script that made it, or, if it is lasting, at a cold start.
---@param options? {lasting?: boolean}
---@return pw.Scope
function interaction.new_scope(options)
  return scope.new(arguments.options(options, { lasting = "boolean" }, "pw.scope").lasting)
end

---@param travel fun(): boolean The history's undo or redo.
---@return fun(): boolean
local function as_edit(travel)
  return function()
    if drag.button() then return false end -- The drag's own step is still open.
    local _ <close> = actions.edit()
    local moved = travel()
    return moved
  end
end

interaction.undo, interaction.redo = as_edit(history.undo), as_edit(history.redo)

---@type pw.Pointer
interaction.pointer = setmetatable({}, {
  __index = function(_, key)
    if not hover.FIELDS[key] then arguments.unknown("field of pw.pointer", key, hover.FIELDS) end
    if key == "view" then return hover.view() end
    local value = hover.state[key]
    -- The hover is brought up to date once a frame, and until then must not hand out what has been removed.
    if key == "hit" and value and value.object.removed then return nil end
    return value
  end,
  __newindex = function() errors.raise "pw.pointer can only be read" end,
})

table.insert(history.change_hooks, function(objects)
  actions.afterwards(function() dispatch.emit("change", { objects = objects }) end)
end)

return interaction
