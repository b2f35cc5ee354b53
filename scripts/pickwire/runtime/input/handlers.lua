-- Who listens to what: an object's own handlers, a tag's, and scene-wide ones in three phases.
local arguments = require "pickwire.common.arguments"
local errors = require "pickwire.runtime.errors"
local listeners = require "pickwire.runtime.input.listeners"
local object_handlers = require "pickwire.runtime.input.object_handlers"
local route = require "pickwire.runtime.input.route"

local handlers = {}

local function set_of(names, set)
  for name in names:gmatch "%S+" do
    set[name] = true
  end
  return set
end

---@alias pw.PointerEventName "enter"|"leave"|"move"|"press"|"release"|"click"|"double_click"|"wheel"
---@alias pw.DragEventName "drag_start"|"drag"|"drag_end"|"drop"
---@alias pw.OtherEventName "key_down"|"key_up"|"text"|"file_drop"|"focus"|"blur"|"dismiss"
---@alias pw.SceneEventName "resize"|"update"|"before_draw"|"change"|"selection"|"reload"|"quit"
---@alias pw.ObjectEventName pw.PointerEventName|pw.DragEventName|pw.OtherEventName|string
---@alias pw.EventName pw.ObjectEventName|pw.SceneEventName

local OF_OBJECTS = [[enter leave move press release click double_click wheel drag_start drag drag_end drop
  key_down key_up text file_drop focus blur dismiss]]
local OBJECT_EVENTS = set_of(OF_OBJECTS, {})
local EVENTS = set_of("resize update before_draw change selection reload quit", set_of(OF_OBJECTS, {}))
local PHASES = { "first", "normal", "last" }

-- Both are read by dispatch.lua. A list is absent while nothing listens.
---@type table<string, table<string, pw.Listeners>> By event type, then by tag.
handlers.of_tag = {}
---@type table<string, table<string, pw.Listeners>> By event type, then by phase.
handlers.of_scene = {}

---@param name any
---@return boolean custom
function handlers.check_type(name)
  arguments.check(name, "string", "an event's name")
  if name:find ".:." then return true end
  if not EVENTS[name] then
    local offer = errors.suggest(name, EVENTS)
    errors.raise("unknown event '%s'%s (one of your own has a colon, as in 'game:won')", name, offer)
  end
  return false
end

local function check_object_event(name)
  if not OBJECT_EVENTS[name] and not handlers.check_type(name) then
    errors.raise("'%s' never goes to an object or a tag; use pw.on(\"%s\", fn)", name, name)
  end
end

---Calls `fn` for events on objects with a tag or, with no tag, for every event of the type.
---@param event_type pw.EventName
---@param tag string
---@param fn fun(e: pw.Event)
---@return fun() unsubscribe
---@overload fun(event_type: pw.EventName, fn: fun(e: pw.Event), options?: {phase?: "first"|"normal"|"last"}): fun()
function handlers.on(event_type, tag, fn)
  if type(tag) == "string" then
    check_object_event(event_type)
    arguments.check(fn, "function", "pw.on: the handler")
    return listeners.add(listeners.shelf(handlers.of_tag, event_type), tag, { fn = fn })
  end
  handlers.check_type(event_type)
  if type(fn) == "function" then arguments.check(tag, "string", "pw.on: the tag") end
  arguments.check(tag, "function", "pw.on: the handler")
  local phase = arguments.options(fn, { phase = PHASES }, "pw.on").phase or "normal"
  return listeners.add(listeners.shelf(handlers.of_scene, event_type), phase, { fn = tag })
end

---Calls `fn` for events on this object and its children.
---@param object pw.Object
---@param event_type string
---@param fn fun(e: pw.Event)
---@return fun() unsubscribe
function handlers.on_object(object, event_type, fn)
  arguments.object(object, "obj:on: the object")
  check_object_event(event_type)
  arguments.check(fn, "function", "obj:on: the handler")
  return object_handlers.add(object, event_type, fn)
end

---Whether an object with these tags has a handler for the event.
---@param object pw.Object
---@param tags string[]
---@param event_type string
---@return boolean
function handlers.exist(object, tags, event_type)
  if object_handlers.each(object, event_type)() then return true end
  local by_tag = handlers.of_tag[event_type]
  for i = 1, by_tag and #tags or 0 do
    if by_tag[tags[i]] then return true end
  end
  return false
end

---@param event_type string
---@param phase? string Any phase if absent.
---@return boolean
function handlers.exist_in_scene(event_type, phase)
  local phases = handlers.of_scene[event_type]
  if not phases then return false end
  if phase then return phases[phase] ~= nil end
  return next(phases) ~= nil
end

---@class pw.HandlerInfo
---@field type string
---@field tag? string The tag through which it reaches the object.
---@field source string The "file:line" of its function.

---The handlers of an object and of its tags or, with no object, the scene-wide ones.
---@param object? pw.Object
---@return pw.HandlerInfo[]
function handlers.list(object)
  local infos = {}
  local function add(event_type, list, tag)
    for _, listener in ipairs(list or {}) do
      if not listener.off then
        infos[#infos + 1] = { type = event_type, tag = tag, source = arguments.source(listener.fn) }
      end
    end
  end
  if object == nil then
    for event_type, phases in pairs(handlers.of_scene) do
      for _, list in pairs(phases) do
        add(event_type, list)
      end
    end
  else
    arguments.object(object, "pw.handlers: the object")
    for fn, event_type in object_handlers.each(object) do
      add(event_type, { { fn = fn } })
    end
    for event_type, by_tag in pairs(handlers.of_tag) do
      for _, tag in ipairs(route.tags_of(object)) do
        add(event_type, by_tag[tag], tag)
      end
    end
  end
  table.sort(infos, function(a, b) return a.type .. " " .. a.source < b.type .. " " .. b.source end)
  return infos
end

function handlers.reset()
  handlers.of_tag, handlers.of_scene = {}, {}
end

return handlers
