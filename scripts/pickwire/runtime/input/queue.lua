-- Drains the queue of raw input, in order. Only runs of moves are merged.
local core = require "pickwire.core"
local dispatch = require "pickwire.runtime.input.dispatch"
local gestures = require "pickwire.runtime.input.gestures"
local hover = require "pickwire.runtime.input.hover"
local keyboard = require "pickwire.runtime.input.keyboard"
local pointer = require "pickwire.runtime.input.pointer"
local quit = require "pickwire.runtime.quit"

local queue = {}

---Sees each raw event before it is handled.
---@type fun(input: table)?
queue.tap = nil

---@type table<string, fun(input: table)>
local HANDLE = {
  press = pointer.press,
  release = pointer.release,
  wheel = pointer.wheel,
  exit = pointer.exit,
  file_drop = pointer.file_drop,
  key_down = keyboard.key_down,
  key_up = keyboard.key_up,
  text = keyboard.text,
  blur = function()
    pointer.abandon()
    keyboard.abandon()
  end,
  resize = function(input)
    core.set_canvas(input.width, input.height, input.scale)
    dispatch.emit("resize", { width = input.width, height = input.height, scale = input.scale })
  end,
  close = function() quit.request "close" end,
}

function queue.drain()
  local state = hover.state
  local path
  for input in core.poll_input do
    if queue.tap then queue.tap(input) end
    if path and input.type ~= "move" then
      pointer.move(path)
      path = nil
    end
    gestures.copy_modifiers(input, state)
    if input.type == "move" then
      path = path or {}
      path[#path + 1] = { input.x, input.y }
    else
      HANDLE[input.type](input)
    end
  end
  if path then pointer.move(path) end
end

return queue
