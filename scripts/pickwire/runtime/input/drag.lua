-- One drag, from `drag_start` to `drag_end`. The pressed object captures the pointer, so every event follows the route
-- of the press. All that the drag changes is one undo step, which is rolled back if the drag is cancelled.
local actions = require "pickwire.runtime.actions"
local bindings = require "pickwire.runtime.input.bindings"
local dispatch = require "pickwire.runtime.input.dispatch"
local drag_plane = require "pickwire.runtime.input.drag_plane"
local errors = require "pickwire.runtime.errors"
local geometry = require "pickwire.common.geometry"
local gestures = require "pickwire.runtime.input.gestures"
local handlers = require "pickwire.runtime.input.handlers"
local history = require "pickwire.runtime.history"
local hover = require "pickwire.runtime.input.hover"
local route = require "pickwire.runtime.input.route"
local views = require "pickwire.common.views"

local drag = {}

---@class pw.Drag
---@field press pw.Event
---@field route pw.Route
---@field view? pw.View The one that it stays in. A drag of a screen object belongs to none.
---@field verdicts table<pw.Binding, boolean> A binding's `when` is asked once a drag.
---@field probe fun(object: pw.Object?): pw.Event The press: bindings go by its modifiers, whatever is held later.
---@field dragged? pw.Object
---@field carried boolean Whether `dragged` can be dropped; not if the camera merely turns around it.
---@field mover? {object: pw.Object, from: pw.Vec3} The draggable object, and its position at the start.
---@field start pw.Vec3
---@field travel pw.Slide
---@field way pw.Vec3 From `start` to the pointer.
---@field x number
---@field y number

---@type pw.Drag?
local active

local DRAG_EVENTS = { "drag_start", "drag", "drag_end" }

---@param self pw.Drag
---@param object? pw.Object
---@param tags? string[] Absent for the scene.
---@return boolean
local function is_bound(self, object, tags)
  for _, event_type in ipairs(DRAG_EVENTS) do
    if bindings.find(event_type, tags, self.probe(object), self.verdicts) then return true end
  end
  return false
end

---@param self pw.Drag
---@return pw.Object? taker The nearest object that handles this drag.
---@return integer? draggable The place in the route of the nearest draggable one.
local function find_takers(self)
  local taker
  for i, link in ipairs(self.route) do
    local object, tags = link.object, link.tags
    if not object.removed then
      if object.draggable and self.press.button == "left" then return taker or object, i end
      for _, event_type in ipairs(DRAG_EVENTS) do
        taker = taker or handlers.exist(object, tags, event_type) and object or nil
      end
      taker = taker or is_bound(self, object, tags) and object or nil
    end
  end
  return taker, nil
end

---Whether a binding such as "alt+drag" gives the drag another meaning than moving a draggable object.
---@param self pw.Drag
---@param subject? pw.Object
---@return boolean
local function has_own_meaning(self, subject)
  if not (self.press.ctrl or self.press.shift or self.press.alt or self.press.super) then return false end
  for _, link in ipairs(self.route) do
    if not link.object.removed and bindings.find("drag", link.tags, self.probe(link.object), self.verdicts) then
      return true
    end
  end
  return self.route.scene and bindings.find("drag", nil, self.probe(subject), self.verdicts) ~= nil
end

---@param self pw.Drag
---@param event_type string
---@param hit? pw.Hit
---@return pw.Event
local function event(self, event_type, hit)
  local e, press = hover.event(event_type, hit), self.press
  e.button, e.start_x, e.start_y, e.start_hit = press.button, press.x, press.y, press.hit
  e.view = self.view or e.view
  e.object, e.dragged, e.cancelled =
    press.object,
    self.dragged, --[[@as pw.Object]]
    false
  e.position, e.delta = self.start + self.way, self.way * 0
  return e
end

---@param self pw.Drag
---@param e pw.Event
---@param way? pw.Route
---@return boolean go_on
---@return pw.Delivery
local function send(self, e, way)
  local delivery = { e = e, type = e.type, probe = self.probe, verdicts = self.verdicts }
  return not dispatch.deliver(delivery, way or self.route).cancelled and not delivery.failed, delivery
end

---Runs a part of the drag inside its undo step. Between the parts the step lies open, and records nothing.
---@param part fun(self: pw.Drag, ...): boolean Returns false to cancel the drag.
---@param is_last? boolean
local function within_step(part, is_last, ...)
  local self = active --[[@as pw.Drag]]
  do
    local _ <close> = actions.edit()
    history.resume()
    -- A pick can fail, as when memory is short. The step must not stay open and swallow all later changes.
    local ok, go_on = errors.call(actions.inside_step, part, self, ...)
    go_on = ok and go_on
    if go_on and not is_last then return history.suspend() end
    active, hover.state.dragging = nil, false
    hover.capture(nil)
    if go_on then return history.commit() end
    history.rollback()
  end
  if self.route == route.NOWHERE then return end
  local e = event(self, "drag_end", hover.state.hit)
  e.cancelled = true
  send(self, e)
end

---@param self pw.Drag
---@param draggable? integer
---@return boolean
local function start(self, draggable)
  local e = event(self, "drag_start", self.press.hit)
  e.x, e.y = self.press.x, self.press.y
  local object = draggable and self.route[draggable].object
  local mover = object and { object = object, from = object.position }
  local go_on, delivery = send(self, e)
  -- A child that stops the event, like a slider in a movable panel, keeps the drag to itself.
  if draggable and (delivery.stopped_at or draggable) >= draggable then
    self.mover, self.dragged = mover, object
  end
  self.carried = self.carried or not delivery.e.stopped or handlers.exist_in_scene("drag_start", "normal")
  return go_on
end

---Starts a drag from a press that has moved far enough.
---@param press pw.Event
---@param way pw.Route The route that the press took.
function drag.begin(press, way)
  if press.view and not way.on_screen and not views.is_on_screen(press.view) then return end
  local self = { press = press, route = table.move(way, 1, #way, 1, { scene = way.scene }), verdicts = {} }
  self.x, self.y, self.view = press.x, press.y, not way.on_screen and press.view or nil
  function self.probe(object)
    local probe = event(self, "drag", press.hit)
    probe.x, probe.y, probe.object = press.x, press.y, object
    gestures.copy_modifiers(press, probe)
    return probe
  end
  self.start = drag_plane(press, way.on_screen, true)
  self.way = self.start * 0
  local taker, draggable = find_takers(self)
  local subject = press.object and not press.object.removed and press.object or nil
  if draggable and has_own_meaning(self, subject) then draggable = nil end
  self.carried = taker ~= nil or way.scene and is_bound(self, subject)
  self.dragged, self.route.last = taker or subject, way.last and not self.carried
  self.start, self.travel = drag_plane(press, way.on_screen, draggable and way[draggable].object.draggable)
  active, hover.state.dragging = self, true
  hover.capture(self.view)
  history.begin "drag"
  history.suspend()
  within_step(start, false, draggable)
end

---Places the object by the whole movement since the start, so that a handler which snaps it causes no drift.
---@param self pw.Drag
local function move_draggable(self)
  local mover = self.mover
  if not mover or mover.object.removed then return end
  mover.object.position = mover.from + geometry.step_within(geometry.carrier_of(mover.object), self.way)
end

---@param self pw.Drag
---@param path number[][]
---@return boolean
local function move(self, path)
  local x, y, before = hover.state.x or self.x, hover.state.y or self.y, self.way
  self.way = self.travel(x, y)
  pcall(move_draggable, self) -- Under a tiny parent the position can be out of range; the object then stays put.
  local e = event(self, "drag", (hover.pick()))
  e.dx, e.dy, e.delta, e.path = x - self.x, y - self.y, self.way - before, path
  self.x, self.y = x, y
  return (send(self, e))
end

---@param path number[][] The points passed since the last move, ending at the pointer.
function drag.move(path)
  drag.check_view()
  if active then within_step(move, false, path) end
end

---@param self pw.Drag
---@return boolean
local function finish(self)
  if self.carried and self.dragged and not self.dragged.removed then
    local hit, way = hover.pick(self.dragged)
    local e = event(self, "drop", hit)
    e.object = hit and hit.object --[[@as pw.Object]]
    if not send(self, e, way) then return false end
  end
  local go_on = send(self, event(self, "drag_end", (hover.pick())))
  self.route = route.NOWHERE -- If that cancelled it, there is no second `drag_end`.
  return go_on
end

function drag.finish()
  drag.check_view()
  if active then within_step(finish, true) end
end

---@return boolean cancelled Whether there was a drag.
function drag.cancel()
  if not active then return false end
  within_step(function() return false end)
  return true
end

---Cancels a drag whose view has been removed or hidden.
function drag.check_view()
  if active and active.view and not views.is_on_screen(active.view) then drag.cancel() end
end

---@return string? button The one that is dragging.
function drag.button() return active and active.press.button end

function drag.reset() active = nil end

return drag
