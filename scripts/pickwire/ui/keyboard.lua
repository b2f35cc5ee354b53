-- Which widget has the keyboard. To the engine it is the widget's pane that has it.
local pw = require "pickwire"

local keyboard = {}

---@type {surface: pw.ui.Surface, node: pw.ui.Node, by_key: boolean?}?
local holder

---@param node pw.ui.Node
---@return boolean
function keyboard.is_on(node)
  if not holder then return false end
  return holder.surface == node.surface and holder.node.key == node.key
end

---@param node pw.ui.Node
---@return boolean ringed Whether the keyboard came to it by a key, so that the user needs to be shown where it is.
function keyboard.is_ringed(node) return holder ~= nil and holder.by_key == true and keyboard.is_on(node) end

---Lets a node that is being drawn have the keyboard, in its turn.
---@param node pw.ui.Node
function keyboard.offer(node)
  if not node.enabled then return end
  table.insert(node.surface.stops, node)
  if holder and keyboard.is_on(node) then holder.node = node end
end

---@param surface? pw.ui.Surface Only if the holder is on this one.
function keyboard.release(surface)
  local old = holder
  if not old or surface and old.surface ~= surface then return end
  holder = nil
  if pw.focused() == old.surface.group then pw.focus(nil) end
  if old.node.kind.blur then old.node.kind.blur(old.node) end
end

---Has the holder hand what has been typed to the app, and keep the keyboard.
---@return boolean accepted
function keyboard.commit() return not (holder and holder.node.kind.commit) or holder.node.kind.commit(holder.node) end

---@param node pw.ui.Node
---@param by_key? boolean
function keyboard.take(node, by_key)
  if keyboard.is_on(node) then return end
  keyboard.release()
  pw.focus(node.surface.group)
  holder = { surface = node.surface, node = node, by_key = by_key }
  node.surface.reveal = by_key and node.key or nil
  if node.kind.focus then node.kind.focus(node) end
end

---Takes the keyboard from a widget that is no longer drawn. What was typed into it goes nowhere.
---@param surface pw.ui.Surface
function keyboard.check(surface)
  if not holder or holder.surface ~= surface then return end
  for _, node in ipairs(surface.stops) do
    if node == holder.node then return end
  end
  holder.node.state.editor = nil
  keyboard.release()
end

---@param surface pw.ui.Surface
---@param direction 1|-1
local function step(surface, direction)
  local stops, at = surface.stops, direction > 0 and 0 or 1
  for i, node in ipairs(stops) do
    if keyboard.is_on(node) then at = i end
  end
  if stops[1] then keyboard.take(stops[(at - 1 + direction) % #stops + 1], true) end
end

---Gives a `key_down` or `text` event to the holder.
---@param surface pw.ui.Surface The one that the event has come to.
---@param e pw.Event
---@param is_modal boolean
---@return boolean used
function keyboard.deliver(surface, e, is_modal)
  local node = holder and holder.surface == surface and holder.node
  if e.key == "tab" and (node or is_modal) then
    step(surface, e.shift and -1 or 1)
    return true
  end
  local answer = node and node.kind[e.type == "text" and "type" or "key"]
  if answer and answer(node, e) then return true end
  if not node or e.key ~= "escape" or is_modal then return false end
  keyboard.release()
  return true
end

function keyboard.reset() holder = nil end

return keyboard
