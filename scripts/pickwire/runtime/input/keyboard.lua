-- Sends keys and text to the focused object, then to the hovered one, then to the scene.
local dispatch = require "pickwire.runtime.input.dispatch"
local drag = require "pickwire.runtime.input.drag"
local focus = require "pickwire.runtime.input.focus"
local hover = require "pickwire.runtime.input.hover"
local route = require "pickwire.runtime.input.route"
local tables = require "pickwire.common.tables"

local keyboard = {}

---The physical key behind each key that is down.
---@type table<string, string>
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
  -- A tool's handle is not reported as the hit, or a key such as Delete would act on the handle.
  dispatch.send(tables.copy(fields, hover.event(event_type, hovered.scene and hit or nil)), way)
end

---@class pw.KeyInput
---@field key string
---@field physical? string Its `key`, if absent.
---@field symbol? string
---@field repeated? boolean

---@param input pw.KeyInput
function keyboard.key_down(input)
  if input.key == "escape" and drag.cancel() then return end
  local physical = input.physical or input.key
  held[input.key] = physical
  send("key_down", { key = input.key, physical = physical, symbol = input.symbol, repeated = input.repeated or false })
end

---@param input pw.KeyInput
function keyboard.key_up(input)
  local physical = held[input.key]
  if not physical then return end
  held[input.key] = nil
  send("key_up", { key = input.key, physical = physical })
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
