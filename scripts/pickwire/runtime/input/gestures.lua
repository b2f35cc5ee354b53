-- Reads gestures such as "shift+right_click" and "ctrl+d".
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"

local gestures = {}

---@class pw.Modifiers
---@field ctrl boolean
---@field shift boolean
---@field alt boolean
---@field super boolean

---@class pw.Gesture: pw.Modifiers
---@field type string The event that it matches.
---@field button? string
---@field key? string
---@field name string Its one spelling.

local MODIFIERS = { ctrl = true, shift = true, alt = true, super = true }
local BUTTONS = { left = true, right = true, middle = true }

---@type table<string, {type: string, button: string?, key: string?}>
local triggers = {}
for name in ("enter leave move wheel"):gmatch "%S+" do
  triggers[name] = { type = name }
end
for name in ("press release click double_click drag_start drag drag_end drop"):gmatch "%S+" do
  triggers[name] = { type = name, button = "left" }
  for button in pairs(BUTTONS) do
    triggers[button .. "_" .. name] = { type = name, button = button }
  end
end
local keys = {}
for _, key in ipairs(core.key_names) do
  keys[key] = true
  triggers[key] = triggers[key] or { type = "key_down", key = key }
end

---Copies the modifiers of an event, or of raw input.
---@generic T: table
---@param from table
---@param to T
---@return T to
function gestures.copy_modifiers(from, to)
  for modifier in pairs(MODIFIERS) do
    to[modifier] = from[modifier] or false
  end
  return to
end

---Splits "ctrl+shift+x" into its modifiers and "x".
---@param text string
---@return pw.Modifiers held
---@return string rest
local function split(text)
  local held, rest = gestures.copy_modifiers({}, {}), text:lower():gsub("%s", "")
  while true do
    local modifier, after = rest:match "^(%w+)%+(.+)$"
    if not modifier then return held, rest end
    if not MODIFIERS[modifier] then arguments.unknown("modifier", modifier, MODIFIERS) end
    held[modifier], rest = true, after
  end
end

---The part of a gesture's name that its modifiers make: "ctrl+shift+".
---@param held table
---@return string
function gestures.prefix(held)
  return (held.ctrl and "ctrl+" or "")
    .. (held.shift and "shift+" or "")
    .. (held.alt and "alt+" or "")
    .. (held.super and "super+" or "")
end

---@param text string
---@return pw.Gesture
function gestures.parse(text)
  arguments.check(text, "string", "a gesture")
  local gesture, rest = split(text)
  ---@cast gesture table
  local trigger = triggers[rest] or utf8.len(rest) == 1 and { type = "key_down", key = rest }
  if not trigger then arguments.unknown("key or pointer event", rest, triggers) end
  gesture.type, gesture.button, gesture.key = trigger.type, trigger.button, trigger.key
  gesture.name = gestures.prefix(gesture) .. rest:gsub("^left_", "")
  if MODIFIERS[rest] then gesture[rest] = true end -- The press of a modifier key already has its flag set.
  return gesture
end

---Reads "ctrl+z" as the fields of a key event.
---@param text string
---@return pw.Modifiers|{key: string}
function gestures.key(text)
  arguments.check(text, "string", "a key")
  local fields, key = split(text)
  ---@cast fields table
  if not keys[key] and utf8.len(key) ~= 1 then arguments.unknown("key", key, keys) end
  fields.key = key
  return fields
end

---Reads "ctrl+right", or "ctrl" alone for the left button, as the fields of a pointer event.
---@param text? string
---@return pw.Modifiers|{button: string}
function gestures.button(text)
  if text ~= nil then arguments.check(text, "string", "a button") end
  local fields, button = split(text or "left")
  ---@cast fields table
  if MODIFIERS[button] then
    fields[button], button = true, "left"
  end
  if not BUTTONS[button] then arguments.unknown("button", button, BUTTONS) end
  fields.button = button
  return fields
end

---@param gesture pw.Gesture
---@param e pw.Event Of the gesture's type.
---@return boolean
function gestures.matches(gesture, e)
  -- A character that takes shift on the user's layout, as "+" does on a US one, is bound without it.
  local is_typed = gesture.key ~= nil and gesture.key == e.symbol
  return (is_typed or (gesture.key == nil or gesture.key == e.key) and gesture.shift == e.shift)
    and (gesture.button == nil or gesture.button == e.button)
    and gesture.ctrl == e.ctrl
    and gesture.alt == e.alt
    and gesture.super == e.super
end

return gestures
