-- Frames in virtual time, and input through the queue that a window's input takes.
local animate = require "pickwire.runtime.time.animate"
local arguments = require "pickwire.common.arguments"
local clock = require "pickwire.runtime.time.clock"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local gestures = require "pickwire.runtime.input.gestures"
local loop = require "pickwire.runtime.loop"
local pw = require "pickwire"
local tables = require "pickwire.common.tables"

---@class pw.TestInput
local input = {}

local DRAG_STEPS = 4
local SETTLE_SECONDS = 120 -- Real ones for background work, virtual ones for animations.

---Runs frames of 1/60 s, and returns when their pixels are finished.
---@param count? integer 1 by default.
function input.frame(count)
  if count ~= nil then arguments.check(count, "number", "t.frame: the count") end
  for _ = 1, count or 1 do
    loop.frame(clock.FRAME)
  end
end

---Runs the frames that fill some seconds.
---@param seconds number
function input.wait(seconds)
  arguments.seconds(seconds, "t.wait: the time")
  input.frame(math.ceil(seconds / clock.FRAME - clock.SLACK))
end

---Runs frames until background work and animations are done.
function input.settle()
  local deadline, animated = core.clock() + SETTLE_SECONDS, 0
  repeat
    input.frame()
    while core.refining() and not animate.running() do
      core.refine()
    end
    animated = animated + (animate.running() and clock.FRAME or 0)
    if animated > SETTLE_SECONDS or core.clock() > deadline then
      errors.raise("t.settle: the scene is still busy after %d seconds", SETTLE_SECONDS)
    end
  until not (animate.running() or loop.busy() or core.background_busy())
end

---@param event_type string
---@param fields? table
local function push(event_type, fields)
  core.push_input(tables.copy(fields or {}, { type = event_type, time = clock.now }))
end

---@param x number
---@param y number
---@param how? string
---@return table
local function at(x, y, how)
  for _, value in ipairs { x or false, y or false } do
    if type(value) ~= "number" or value * 0 ~= 0 then
      errors.raise("a window point is two numbers, got %s, %s", tostring(x), tostring(y))
    end
  end
  local fields = gestures.button(how) --[[@as table]]
  fields.x, fields.y = x, y
  return fields
end

---@param fields table
---@param ... string The types of the events to send with them.
local function send(fields, ...)
  for _, event_type in ipairs { ... } do
    push(event_type, fields)
  end
  input.frame()
end

---@param x number
---@param y number
---@param held? string Modifiers, such as "shift".
function input.move(x, y, held) send(at(x, y, held), "move") end

---Takes the pointer out of the window.
function input.exit() send({}, "exit") end

---@param x number
---@param y number
---@param how? string Such as "right" or "ctrl+left".
function input.press(x, y, how) send(at(x, y, how), "press") end

---@param x number
---@param y number
---@param how? string
function input.release(x, y, how) send(at(x, y, how), "release") end

---@param x number
---@param y number
---@param how? string
function input.click(x, y, how) send(at(x, y, how), "press", "release") end

---@param x number
---@param y number
---@param how? string
function input.double_click(x, y, how) send(at(x, y, how), "press", "release", "press", "release") end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param how? string
function input.drag(x1, y1, x2, y2, how)
  local from, to = at(x1, y1, how), at(x2, y2, how)
  push("press", from)
  for i = 1, DRAG_STEPS - 1 do
    push("move", at(x1 + (x2 - x1) * i / DRAG_STEPS, y1 + (y2 - y1) * i / DRAG_STEPS, how))
  end
  send(to, "move", "release")
end

---@param x number
---@param y number
---@param steps number Positive is away from the user.
---@param held? string Modifiers.
---@param sideways? number Steps to the side.
function input.wheel(x, y, steps, held, sideways)
  local fields = at(x, y, held)
  arguments.check(steps, "number", "t.wheel: the steps")
  fields.dx, fields.dy = sideways or 0, steps
  send(fields, "wheel")
end

---@param key string
---@param down boolean
---@return table
local function key_fields(key, down)
  local fields = gestures.key(key) --[[@as table]]
  if type(fields[fields.key]) == "boolean" then fields[fields.key] = down end -- It is a modifier itself.
  return fields
end

---Presses and releases a key.
---@param key string Such as "ctrl+z".
function input.key(key)
  push("key_down", key_fields(key, true))
  send(key_fields(key, false), "key_up")
end

---@param key string
---@param repeated? boolean As a key that is held sends it.
---@param physical? string The key in its place on a US keyboard, for another layout.
---@param symbol? string What shift makes of it.
function input.key_down(key, repeated, physical, symbol)
  local fields = key_fields(key, true)
  fields.repeated, fields.physical, fields.symbol = repeated, physical, symbol
  send(fields, "key_down")
end

---@param key string
function input.key_up(key) send(key_fields(key, false), "key_up") end

---@param text string
function input.text(text)
  arguments.check(text, "string", "t.text: the text")
  send({ text = text }, "text")
end

---Types text key by key: each character sends its key's press, its text and the release.
---@param text string
function input.type(text)
  arguments.check(text, "string", "t.type: the text")
  for character in text:gmatch(utf8.charpattern) do
    local key = { key = character == " " and "space" or character:lower(), shift = character:find "%u" ~= nil }
    push("key_down", key)
    push("text", { text = character, shift = key.shift })
    push("key_up", key)
  end
  input.frame()
end

---@param paths string[]
function input.drop_files(paths)
  arguments.check(paths, "table", "t.drop_files: the paths")
  send({ paths = paths }, "file_drop")
end

---@param width number In points.
---@param height number
---@param scale? number Pixels a point; as before if absent.
function input.resize(width, height, scale)
  arguments.check(width, "number", "t.resize: the width")
  arguments.check(height, "number", "t.resize: the height")
  send({ width = width, height = height, scale = scale or pw.window.scale }, "resize")
end

---Takes the keyboard's focus from the window.
function input.blur() send({}, "blur") end

---Asks the window to close, as its close button does.
function input.close() send({}, "close") end

return input
