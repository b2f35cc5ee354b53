-- The way that an event takes: from an object up through its parents, to the scene and on to the camera.
local core = require "pickwire.core"

local route = {}

---@class pw.Route
---@field [integer] {object: pw.Object, tags: string[]} The object first, then its parents, as they were at the start.
---@field scene boolean Whether scene-wide handlers and bindings get the event.
---@field last boolean Whether handlers of the last phase do.
---@field on_screen? boolean Whether the object is in screen space.

---@type pw.Route
route.SCENE = { scene = true, last = true }
---@type pw.Route
route.NOWHERE = { scene = false, last = false }

local NO_TAGS = {}

---The names by which handlers and bindings reach an object: its kind, and its tags.
---@param object pw.Object
---@return string[]
function route.tags_of(object)
  local tags, kind = object.tags or NO_TAGS, object.kind
  if not kind then return tags end
  local names = { kind }
  for _, tag in ipairs(tags) do
    if tag ~= kind then names[#names + 1] = tag end
  end
  return names
end

---A tool's overlay keeps events from the scene. One in the world, such as a handle, leaves the camera working.
---@param object? pw.Object
---@return pw.Route
function route.from(object)
  if not object then return route.SCENE end
  local way, overlay, screen = {}, false, false
  while object do
    way[#way + 1] = { object = object, tags = route.tags_of(object) }
    overlay, screen = overlay or object.overlay, screen or object.space == "screen"
    object = object.parent
  end
  way.scene, way.last, way.on_screen = not overlay, not (overlay and screen), screen
  return way
end

---@param way pw.Route
---@param object pw.Object
---@return integer? index
function route.find(way, object)
  for i = 1, #way do
    if way[i].object == object then return i end
  end
end

---@param object pw.Object?
---@param ancestor pw.Object
---@return boolean
function route.within(object, ancestor)
  while object and object ~= ancestor do
    object = object.parent
  end
  return object ~= nil
end

---@type table<pw.Object, integer>
local holds = {}

---Keeps an object's properties readable, even if it is removed, until it has had its `leave`, `blur` or `drag_end`.
---@param object pw.Object
---@param change 1|-1 To hold it, or to let it go.
function route.hold(object, change)
  local count = (holds[object] or 0) + change
  holds[object] = count > 0 and count or nil
  core.pin(object, count > 0)
end

function route.reset()
  for object in pairs(holds) do
    core.pin(object, false)
  end
  holds = {}
end

return route
