-- Makes moves, clicks, double clicks and drags out of the pointer's raw input.
local bindings = require "pickwire.runtime.input.bindings"
local dispatch = require "pickwire.runtime.input.dispatch"
local drag = require "pickwire.runtime.input.drag"
local focus = require "pickwire.runtime.input.focus"
local handlers = require "pickwire.runtime.input.handlers"
local hover = require "pickwire.runtime.input.hover"
local route = require "pickwire.runtime.input.route"

local pointer = {}

local DRAG_DISTANCE = 4 -- Points.
local DOUBLE_CLICK_SECONDS = 0.4

local state = hover.state

---@class pw.Press
---@field e pw.Event
---@field route pw.Route
---@field moved? boolean Whether it has gone too far to be a click.

---The buttons that are down.
---@type table<string, pw.Press>
local presses = {}
---@type {e: pw.Event, time: number, beneath: pw.Object?}?
local last_click

---@param e pw.Event
---@param x number
---@param y number
---@return boolean
local function is_far(e, x, y) return (x - e.x) ^ 2 + (y - e.y) ^ 2 > DRAG_DISTANCE ^ 2 end

---An event on what is under the pointer now, and its route.
---@param event_type string
---@param button? string
---@return pw.Event, pw.Route
local function event_here(event_type, button)
  local hit, way = hover.target()
  local e = hover.event(event_type, hit)
  e.button = button --[[@as "left"]]
  return e, way
end

---The pressed objects are held, since a drag on them may still end after they have been removed.
---@param button string
---@param press? pw.Press
local function set_press(button, press)
  for _, link in ipairs(press and press.route or {}) do
    route.hold(link.object, 1)
  end
  for _, link in ipairs(presses[button] and presses[button].route or {}) do
    route.hold(link.object, -1)
  end
  presses[button] = press
  state.pressed = next(presses) ~= nil
end

---@param path number[][]
local function start_drags(path)
  for _, button in ipairs { "left", "middle", "right" } do
    local press = presses[button]
    for i = 1, press and not press.moved and #path or 0 do
      press.moved = press.moved or is_far(press.e, path[i][1], path[i][2])
      if press.moved then
        if not drag.button() and press.route ~= route.NOWHERE then drag.begin(press.e, press.route) end
        break
      end
    end
  end
end

---@param path number[][] A run of moves, merged. The pointer ends at the last point.
function pointer.move(path)
  local x, y = path[#path][1], path[#path][2]
  local dx, dy = x - (state.x or x), y - (state.y or y)
  state.x, state.y, state.inside = x, y, true
  if state.pressed then
    start_drags(path)
    drag.move(path)
  end
  local e, way = event_here "move"
  e.dx, e.dy = dx, dy
  dispatch.send(e, way)
end

---@param input {x: number, y: number}
local function arrive(input)
  if input.x ~= state.x or input.y ~= state.y then pointer.move { { input.x, input.y } } end
  state.inside = true
end

---@param input {x: number, y: number, button: string}
function pointer.press(input)
  if drag.button() == input.button then drag.finish() end -- Its release was lost.
  set_press(input.button, nil)
  arrive(input)
  local focused = focus.get()
  if focused then
    local hit = hover.pick()
    if not route.within(hit and hit.object, focused) then focus.set(nil) end
  end
  local e, way = event_here("press", input.button)
  set_press(input.button, { e = dispatch.event("press", e), route = way })
  local modal = way == route.NOWHERE and focus.modal()
  if modal then
    dispatch.send_only(dispatch.event("dismiss", e), modal, route.tags_of(modal))
  else
    dispatch.send(e, way)
  end
end

---Whether the route is that of a tool's handle: an overlay in the world.
---@param way pw.Route
---@return boolean
local function is_handle(way) return way.last and not way.scene end

---The same event as it would be with no handles in the way. A handle may come up under the pointer because of the very
---press or click that selects an object, and must not take the rest of that gesture from it.
---@param e pw.Event
---@param way pw.Route
---@return pw.Event, pw.Route
local function beneath_handles(e, way)
  local hit, ignored = e.hit, {} ---@type pw.Hit?, pw.Object[]
  while is_handle(way) do
    ignored[#ignored + 1] = way[1].object
    hit, way = hover.pick(ignored)
  end
  e = dispatch.event(e.type, e)
  e.hit, e.object = hit, hit and hit.object ---@diagnostic disable-line: assign-type-mismatch
  return e, way
end

---@param e pw.Event
---@param way pw.Route
---@return boolean
local function is_handled_by_objects(e, way)
  for _, link in ipairs(way) do
    if handlers.exist(link.object, link.tags, e.type) or bindings.find(e.type, link.tags, e) then return true end
  end
  return false
end

---The double click that a click completes, if it does. A tool's handle gets it only if it got both clicks and has
---a handler for it; otherwise it goes to what lies beneath.
---@param click pw.Event
---@param way pw.Route
---@param time number
---@return pw.Event?, pw.Route?
local function completed_double(click, way, time)
  local first, double = last_click, dispatch.event("double_click", click)
  local beneath, way_beneath = beneath_handles(double, way)
  last_click = nil
  if
    first
    and time - first.time <= DOUBLE_CLICK_SECONDS
    and first.e.button == click.button
    and not is_far(first.e, click.x, click.y)
  then
    if is_handle(way) and first.e.object == click.object and is_handled_by_objects(double, way) then
      return double, way
    end
    if first.beneath == beneath.object then return beneath, way_beneath end
  end
  last_click = { e = double, time = time, beneath = beneath.object }
end

---@param input {x: number, y: number, button: string, time: number}
local function release_button(input)
  local press = presses[input.button]
  if press and press.route == route.NOWHERE then return end -- That press only dismissed a modal object.
  local release, way = event_here("release", input.button)
  local click = dispatch.event("click", release)
  dispatch.send(release, way)
  if drag.button() == input.button then return drag.finish() end
  if not press or press.moved then return end
  if press.e.object ~= click.object then
    click, way = beneath_handles(click, way)
    if press.e.object ~= click.object then return end
  end
  local double, its_way = completed_double(click, way, input.time)
  dispatch.send(click, way)
  if double then dispatch.send(double, its_way) end
end

---@param input {x: number, y: number, button: string, time: number}
function pointer.release(input)
  arrive(input)
  release_button(input)
  set_press(input.button, nil)
end

---@param input {x: number, y: number, dx: number, dy: number}
function pointer.wheel(input)
  arrive(input)
  local e, way = event_here "wheel"
  e.dx, e.dy = input.dx or 0, input.dy or 0
  dispatch.send(e, way)
end

function pointer.exit()
  state.inside = false
  hover.refresh()
end

---@param input {paths: string[]}
function pointer.file_drop(input)
  local e, way = event_here "file_drop"
  e.paths = input.paths
  -- Files are for the program, whichever of its panels they land on.
  dispatch.send(e, (way.scene or focus.modal()) and way or table.move(way, 1, #way, 1, { scene = true, last = true }))
end

---Gives up the presses under way, as when the window loses the focus.
function pointer.abandon()
  drag.cancel()
  for _, press in pairs(presses) do
    press.moved = true
  end
end

function pointer.reset()
  presses, last_click = {}, nil
end

return pointer
