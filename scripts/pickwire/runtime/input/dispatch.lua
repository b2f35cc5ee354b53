-- Delivers one event to handlers and bindings, until one stops it. It goes to the scene's "first" handlers, bubbles
-- from the hit object up through its parents, and then reaches the scene's "normal" handlers, bindings and "last" ones.
local bindings = require "pickwire.runtime.input.bindings"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local handlers = require "pickwire.runtime.input.handlers"
local object_handlers = require "pickwire.runtime.input.object_handlers"
local route = require "pickwire.runtime.input.route"
local tables = require "pickwire.common.tables"

local dispatch = {}

---@class pw.Event
---@field type string
---@field object pw.Object The one whose handler or tag matched. Scene-wide it is the hit object, or nil.
---@field hit pw.Hit What lies under the pointer, or nil.
---@field view pw.View The one under the pointer, or nil. A drag stays in the one where it began.
---@field x number In window points.
---@field y number
---@field dx number How far the pointer moved, or how many steps the wheel turned.
---@field dy number
---@field button "left"|"right"|"middle"
---@field ctrl boolean
---@field shift boolean
---@field alt boolean
---@field super boolean The Windows or Command key.
---@field start_x number Drags: where the press was.
---@field start_y number
---@field start_hit pw.Hit Drags: what was pressed, or nil.
---@field position pw.Vec3 Drags: the pointer in the drag plane.
---@field delta pw.Vec3 Drags: the step in the world since the last event.
---@field path number[][] `drag`: every window point passed since the last event.
---@field dragged pw.Object Drags and `drop`: the object that is dragged, or nil.
---@field key string What the user's layout makes of the key, shift aside.
---@field physical string The key that is in its place on a US keyboard.
---@field symbol string `key_down`: what shift makes of the key, such as "+" of "=", or nil.
---@field repeated boolean `key_down`: the key is being held.
---@field text string
---@field paths string[] `file_drop`
---@field dt number `update`: seconds since the last frame.
---@field objects pw.Object[] `change`, `selection`
---@field width number `resize`
---@field height number
---@field scale number
---@field stopped? boolean
---@field cancelled? boolean
---@field [string] any
local Event = {}
Event.__index = Event

---@param e any
---@return pw.Event
local function check_self(e)
  if type(e) ~= "table" then errors.raise "call an event's methods with a colon, as in e:stop()" end
  return e
end

---Keeps the event from the handlers, bindings and camera that have not had it yet.
function Event:stop() check_self(self).stopped = true end

---Rolls back the drag that the event belongs to. On `quit`, keeps the program running.
function Event:cancel() check_self(self).cancelled = true end

---@param event_type string
---@param fields? table Copied.
---@return pw.Event
function dispatch.event(event_type, fields)
  local e = fields and tables.copy(fields) or {}
  e.type = event_type
  return setmetatable(e, Event)
end

-- These come in pairs, so even an object that has been removed in the meantime gets them.
local PAIRED = { enter = true, leave = true, drag_start = true, drag_end = true, blur = true }
-- If these could be stopped, a handler could get an `enter` without its `leave`.
local UNSTOPPABLE = { enter = true, leave = true }

---One event on its way.
---@class pw.Delivery
---@field e pw.Event
---@field type string
---@field probe? fun(object: pw.Object?): pw.Event What bindings are matched against, if not the event itself.
---@field verdicts? table<pw.Binding, boolean> See `bindings.find`.
---@field seen? boolean Whether a script has had `e`.
---@field stopped_at? integer The place in the route of the object that stopped it.
---@field failed? boolean Whether its binding raised.

---Sets the event's `object`. A script may keep an event, so one that a script has seen is copied first.
---@param delivery pw.Delivery
---@param object? pw.Object
---@return pw.Event
local function addressed_to(delivery, object)
  local e = delivery.e
  if e.object ~= object then
    if delivery.seen then e = dispatch.event(delivery.type, e) end
    delivery.e, e.object = e, object --[[@as pw.Object]]
  end
  delivery.seen = true
  return e
end

---@param delivery pw.Delivery
---@param object? pw.Object
---@param call fun(what: any, e: pw.Event): boolean
---@param what any
---@return boolean ok
local function hand_over(delivery, object, call, what)
  if not (object and object.removed) then return call(what, addressed_to(delivery, object)) end
  if not PAIRED[delivery.type] then return call(what, addressed_to(delivery, nil)) end
  core.allow_removed(true)
  local ok = call(what, addressed_to(delivery, object))
  core.allow_removed(false)
  return ok
end

---@param delivery pw.Delivery
---@return boolean
local function is_stopped(delivery) return delivery.e.stopped == true and not UNSTOPPABLE[delivery.type] end

---@param delivery pw.Delivery
---@param object pw.Object
---@return boolean
local function is_gone(delivery, object) return object.removed and not PAIRED[delivery.type] end

---@param delivery pw.Delivery
---@param list? pw.Listeners
---@param object? pw.Object
---@param own? boolean Whether the handlers are the object's, and so have no use without it.
local function call_handlers(delivery, list, object, own)
  if not list then return end
  for i = 1, #list do
    if
      is_stopped(delivery) or own and is_gone(delivery, object --[[@as pw.Object]])
    then
      return
    end
    if not list[i].off then hand_over(delivery, object, errors.call, list[i].fn) end
  end
end

---@param delivery pw.Delivery
---@param object? pw.Object
---@param tags? string[]
local function call_binding(delivery, object, tags)
  if is_stopped(delivery) or not bindings.exist(delivery.type) then return end
  local usable = object and not object.removed and object or nil
  local probe = delivery.probe and delivery.probe(usable) or addressed_to(delivery, usable)
  local binding = bindings.find(delivery.type, tags, probe, delivery.verdicts)
  if not binding then return end
  delivery.failed = not hand_over(delivery, object, bindings.fire, binding)
  delivery.e.stopped = true
end

---@param delivery pw.Delivery
---@param object pw.Object
---@param tags string[]
local function visit(delivery, object, tags)
  local by_tag = handlers.of_tag[delivery.type]
  for fn in object_handlers.each(object, delivery.type) do
    if is_stopped(delivery) or is_gone(delivery, object) then break end
    hand_over(delivery, object, errors.call, fn)
  end
  for i = 1, by_tag and #tags or 0 do
    call_handlers(delivery, by_tag[tags[i]], object, true)
  end
  if tags[1] and not is_gone(delivery, object) then call_binding(delivery, object, tags) end
end

local NO_PHASES = {}

---@param delivery pw.Delivery
---@param way pw.Route
---@return pw.Event e As its last handler left it.
function dispatch.deliver(delivery, way)
  local phases, subject = handlers.of_scene[delivery.type] or NO_PHASES, delivery.e.object
  call_handlers(delivery, phases.first, subject)
  for i = 1, #way do
    if is_stopped(delivery) then break end
    visit(delivery, way[i].object, way[i].tags)
    if is_stopped(delivery) then delivery.stopped_at = i end
  end
  if way.scene then
    call_handlers(delivery, phases.normal, subject)
    call_binding(delivery, subject)
  end
  if way.last then call_handlers(delivery, phases.last, subject) end
  return delivery.e
end

---@param e pw.Event Its `object` is what scene-wide handlers get.
---@param way? pw.Route Scene-wide if absent.
---@return pw.Event e As its last handler left it.
function dispatch.send(e, way) return dispatch.deliver({ e = e, type = e.type }, way or route.SCENE) end

---Sends a scene-wide event.
---@param event_type string
---@param fields? table
---@return pw.Event e As its last handler left it.
function dispatch.emit(event_type, fields) return dispatch.send(dispatch.event(event_type, fields)) end

---Sends an event to one object's handlers and those of `tags`, and to nothing else.
---@param e pw.Event
---@param object pw.Object
---@param tags string[]
function dispatch.send_only(e, object, tags) visit({ e = e, type = e.type }, object, tags) end

return dispatch
