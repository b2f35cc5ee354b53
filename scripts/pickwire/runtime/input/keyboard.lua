-- Sends keys and text to the focused object, then to the hovered one, then to the scene.
local dispatch = require "pickwire.runtime.input.dispatch"
local drag = require "pickwire.runtime.input.drag"
local focus = require "pickwire.runtime.input.focus"
local hover = require "pickwire.runtime.input.hover"
local route = require "pickwire.runtime.input.route"

local keyboard = {}

---@type table<string, true>
local held = {}

---@param event_type string
---@param fields table
local function send(event_type, fields)
  local hit, hovered = hover.target()
  local modal = focus.modal()
  local first = route.from(focus.get() or modal)
  local way = table.move(first, 1, #first, 1, { scene = not modal, last = not modal })
  for _, link in ipairs(hovered) do
    if not route.find(way, link.object) then way[#way + 1] = link end
  end
  -- To the scene, a tool's handle under the pointer is nothing that a key could act on.
  local e = hover.event(event_type, hovered.scene and hit or nil)
  for key, value in pairs(fields) do
    e[key] = value
  end
  dispatch.send(e, way)
end

---@param input {key: string, repeated: boolean?}
function keyboard.key_down(input)
  if input.key == "escape" and drag.cancel() then return end
  held[input.key] = true
  send("key_down", { key = input.key, repeated = input.repeated or false })
end

---@param input {key: string}
function keyboard.key_up(input)
  if not held[input.key] then return end
  held[input.key] = nil
  send("key_up", { key = input.key })
end

---@param input {text: string}
function keyboard.text(input) send("text", { text = input.text }) end

---Lets go of every key, as when the window loses the focus.
function keyboard.abandon()
  local keys = {}
  for key in pairs(held) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  for _, key in ipairs(keys) do
    keyboard.key_up { key = key }
  end
end

function keyboard.reset() held = {} end

return keyboard
