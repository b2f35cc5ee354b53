-- Who takes input ahead of the scene: the object with the keyboard's focus, and modal objects.
local arguments = require "pickwire.common.arguments"
local dispatch = require "pickwire.runtime.input.dispatch"
local route = require "pickwire.runtime.input.route"
local scope = require "pickwire.runtime.scope"

local focus = {}

---@type {object: pw.Object, tags: string[]}?
local focused
---@type {object: pw.Object, off: boolean?, stopped: boolean?}[]
local modals = {}

---Gives an object the keyboard: it and its parents get keys and text first. Nil takes it away.
---@param object? pw.Object
function focus.set(object)
  if object ~= nil then arguments.object(object, "pw.focus: the object") end
  local old = focused
  if (old and old.object) == object then return end
  focused = nil
  if old then
    dispatch.send_only(dispatch.event "blur", old.object, old.tags)
    route.hold(old.object, -1)
  end
  if focused or not object or object.removed then return end -- A blur handler may have moved the focus.
  focused = { object = object, tags = route.tags_of(object) }
  route.hold(object, 1)
  dispatch.send_only(dispatch.event "focus", object, focused.tags)
end

---The object that has the keyboard.
---@return pw.Object?
function focus.get()
  if focused and focused.object.removed then focus.set(nil) end
  return focused and focused.object
end

local function release(modal)
  modal.stopped, modal.off = true, true
end

---Keeps all input for an object and its children, until the result is called or the object is removed.
---A press anywhere else sends it `dismiss`.
---@param object pw.Object
---@return fun() release
function focus.begin_modal(object)
  arguments.object(object, "pw.modal: the object")
  local modal = { object = object, stop = release }
  modals[#modals + 1] = modal
  scope.adopt(modal)
  if not route.within(focus.get(), object) then focus.set(nil) end
  return function() release(modal) end
end

---The newest modal object.
---@return pw.Object?
function focus.modal()
  for i = #modals, 1, -1 do
    if modals[i].stopped or modals[i].object.removed then
      table.remove(modals, i)
    elseif not modals[i].off then
      return modals[i].object
    end
  end
end

function focus.reset()
  focused, modals = nil, {}
end

return focus
