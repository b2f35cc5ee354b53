-- Where the pointer is and what lies under it. Keeps `enter` and `leave` in pairs.
local core = require "pickwire.core"
local dispatch = require "pickwire.runtime.input.dispatch"
local focus = require "pickwire.runtime.input.focus"
local geometry = require "pickwire.common.geometry"
local route = require "pickwire.runtime.input.route"

local hover = {}

local REACH = 4 -- Points from which the pointer hits lines, points and wires.

---@class pw.Pointer
---@field x? number In window points; nil until the pointer has been in the window.
---@field y? number
---@field inside boolean
---@field hit? pw.Hit
---@field view? pw.View The one that it is in, or left the window from. A drag keeps it in the one where that began.
---@field ctrl boolean
---@field shift boolean
---@field alt boolean
---@field super boolean
---@field pressed boolean Whether a button is down.
---@field dragging boolean
local state =
  { inside = false, ctrl = false, shift = false, alt = false, super = false, pressed = false, dragging = false }
state.view = core.main_view
hover.state = state

local FLAGS = { "inside", "ctrl", "shift", "alt", "super", "pressed", "dragging" }
hover.FIELDS = { x = true, y = true, hit = true, view = true }
for _, flag in ipairs(FLAGS) do
  hover.FIELDS[flag] = true
end

---@type pw.View? The view that a drag keeps the pointer in.
local captor

---@param view? pw.View Nil lets the pointer go.
function hover.capture(view)
  captor, state.view = view, view or state.view
end

---The pointer's view, unless that has been removed since the last pick.
---@return pw.View?
function hover.view()
  local view = state.view
  return view and not view.removed and view or nil
end

---The route of the last pick.
---@type pw.Route
hover.route = route.SCENE

---The tags that each hovered object had when it was entered. Its `leave` goes to the same ones.
---@type table<pw.Object, string[]>
local entered_as = {}

---An event at the pointer.
---@param event_type string
---@param hit? pw.Hit
---@return pw.Event
function hover.event(event_type, hit)
  return dispatch.event(event_type, {
    x = state.x,
    y = state.y,
    dx = 0,
    dy = 0,
    ctrl = state.ctrl,
    shift = state.shift,
    alt = state.alt,
    super = state.super,
    hit = hit,
    view = hover.view(),
    object = hit and hit.object,
  })
end

---@class pw.Picker
---@field pick fun(x: number, y: number, options: table): pw.Hit?
---@field view_at fun(x: number, y: number): pw.View?

---@param picker pw.Picker
---@return pw.View?
local function view_at_pointer(picker)
  if not state.x then return core.main_view end
  local window = core.window
  local x, y = math.max(0, math.min(state.x, window.width - 1)), math.max(0, math.min(state.y, window.height - 1))
  return picker.view_at(state.x, state.y) or picker.view_at(x, y)
end

local PLAIN_PICK = { reach = REACH }

---Picks at the pointer, and notes its view. A drag meets nothing in other views, but does meet screen objects.
---@param ignore? pw.Object
---@param picker pw.Picker
---@return pw.Hit?
local function pick_in_view(ignore, picker)
  local options = ignore and { reach = REACH, ignore = ignore } or PLAIN_PICK
  local hit = state.inside and picker.pick(state.x, state.y, options) or nil
  state.view = hit and hit.view or view_at_pointer(picker)
  if not captor or captor == state.view or captor.removed then return hit end
  state.view = captor
  if not state.inside or hit and geometry.is_on_screen(hit.object) then return hit end
  return picker.pick(state.x, state.y, { reach = REACH, ignore = ignore, view = captor })
end

---What the pointer would act on now. While an object is modal, nothing else is there but the views that it hosts.
---@param ignore? pw.Object
---@param picker? pw.Picker The exact one by default.
---@return pw.Hit?, pw.Route
function hover.pick(ignore, picker)
  local hit, modal = pick_in_view(ignore, picker or core --[[@as pw.Picker]]), focus.modal()
  local is_within = modal and hit and route.within(hit.object, modal)
  if modal and not is_within and not (state.view and route.within(state.view:host(), modal)) then
    return nil, route.NOWHERE
  end
  local way = route.from(hit and hit.object or nil)
  if is_within then
    way.scene, way.last = false, false
  end
  return hit, way
end

---@param way pw.Route
---@return pw.Object? object The one that scene-wide handlers take to be hovered.
local function subject(way) return way.scene and way[1] and way[1].object or nil end

---@param event_type "enter"|"leave"
---@param hit? pw.Hit
---@param object pw.Object
local function tell_scene(event_type, hit, object)
  local e = hover.event(event_type, hit)
  e.object = object
  dispatch.send(e)
end

---@param a pw.Route
---@param b pw.Route
---@return boolean
local function is_same(a, b)
  if #a ~= #b or subject(a) ~= subject(b) then return false end
  for i = 1, #a do
    if a[i].object ~= b[i].object then return false end
  end
  return true
end

---Sends `leave` and `enter` for whatever a pick changes.
---@param hit? pw.Hit
---@param new pw.Route
---@return boolean changed
local function change_to(hit, new)
  local old, old_hit = hover.route, state.hit
  hover.route, state.hit = new, hit
  if is_same(old, new) then return false end
  for _, link in ipairs(new) do
    route.hold(link.object, 1)
  end
  for _, link in ipairs(old) do
    if not route.find(new, link.object) then
      local tags = entered_as[link.object]
      entered_as[link.object] = nil
      dispatch.send_only(hover.event("leave", old_hit), link.object, tags)
    end
  end
  local left, entered = subject(old), subject(new)
  if left and left ~= entered then tell_scene("leave", old_hit, left) end
  for i = #new, 1, -1 do
    local object, tags = new[i].object, new[i].tags
    if not entered_as[object] then
      entered_as[object] = tags
      dispatch.send_only(hover.event("enter", hit), object, tags)
    end
  end
  if entered and left ~= entered then tell_scene("enter", hit, entered) end
  for _, link in ipairs(old) do
    route.hold(link.object, -1)
  end
  return true
end

-- Goes up with each exact pick of the hover, so that no older read-back can undo that.
local ticket = 1

---Picks, and sends `leave` and `enter` for whatever that changes.
---@return boolean changed
function hover.refresh()
  ticket = ticket + 1
  return change_to(hover.pick())
end

local is_known, is_current = true, true

---@generic T
---@param answer T
---@param lateness string
---@return T
local function note_lateness(answer, lateness)
  is_known, is_current = is_known and lateness ~= "unknown", is_current and lateness == "current"
  return answer
end

---@type pw.Picker
local late_picker = {
  pick = function(x, y, options) return note_lateness(core.pick_late(x, y, options, ticket)) end,
  view_at = function(x, y) return note_lateness(core.view_at_late(x, y, ticket)) end,
}

---Like `hover.refresh`, but without waiting for a graphics card, so it may be a frame or two behind the scene.
---@return boolean unsettled Whether it has changed, or may still.
function hover.follow()
  is_known, is_current = true, true
  local view = state.view
  local hit, new = hover.pick(nil, late_picker)
  if is_known then return change_to(hit, new) or not is_current end
  state.view = view
  return true
end

---Refreshes the hover, and returns what an event at the pointer goes to.
---@return pw.Hit?, pw.Route
function hover.target()
  if hover.refresh() then return hover.pick() end -- Its handlers may have changed anything.
  return state.hit, hover.route
end

function hover.reset()
  ticket = ticket + 1
  entered_as, captor, state.view = {}, nil, core.main_view
  hover.route, state.hit, state.x, state.y = route.SCENE, nil, nil, nil
  for _, flag in ipairs(FLAGS) do
    state[flag] = false
  end
end

return hover
