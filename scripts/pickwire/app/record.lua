-- `--record`: writes a run's input as a test file that plays it again.
local clock = require "pickwire.runtime.time.clock"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local gestures = require "pickwire.runtime.input.gestures"
local queue = require "pickwire.runtime.input.queue"

local record = {}

local SHORTEST_WAIT = 0.05 -- Seconds. Shorter pauses add up until they are worth a line.
local LONGEST_CLICK = 0.5
local PREAMBLE = "-- A recorded run. `pickwire test` plays it again; add checks where you like.\n"
  .. 'local t = require "pickwire.test"\n\n'

---A call of the test driver: its name, then its arguments.
---@class pw.RecordedCall
---@field [integer] any
---@field time number

---@type {file: string, stream: file*, head: string, calls: pw.RecordedCall[], began: number}?
local recording

---A value as Lua source. Whatever text holds, it comes back as that text.
---@param value any
---@return string
local function literal(value)
  if type(value) == "number" then return (("%.4f"):format(value):gsub("%.?0+$", "")) end
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) ~= "table" then return tostring(value) end
  local items = {}
  for i, item in ipairs(value) do
    items[i] = literal(item)
  end
  return "{ " .. table.concat(items, ", ") .. " }"
end

---@param call any[]
---@return string
local function line(call) return ("t.%s(%s)\n"):format(call[1], literal({ table.unpack(call, 2) }):sub(3, -3)) end

---@param input table
---@param button? string
---@return string?
local function how(input, button)
  local text = (gestures.prefix(input) .. (button ~= "left" and button or "")):gsub("%+$", "")
  return text ~= "" and text or nil
end

---@param input table
---@return string
local function key_name(input)
  local held = gestures.copy_modifiers(input, {})
  held[input.key] = nil
  return gestures.prefix(held) .. input.key
end

---@type table<string, fun(input: table): any[]>
local CALLS = {
  move = function(e) return { "move", e.x, e.y, how(e) } end,
  press = function(e) return { "press", e.x, e.y, how(e, e.button) } end,
  release = function(e) return { "release", e.x, e.y, how(e, e.button) } end,
  wheel = function(e)
    return { "wheel", e.x, e.y, e.dy, how(e) or e.dx ~= 0 and "left" or nil, e.dx ~= 0 and e.dx or nil }
  end,
  key_down = function(e)
    if (e.physical or e.key) == e.key and not e.symbol then return { "key_down", key_name(e), e.repeated or nil } end
    return { "key_down", key_name(e), e.repeated or false, e.physical or e.key, e.symbol }
  end,
  key_up = function(e) return { "key_up", key_name(e) } end,
  text = function(e) return { "text", e.text } end,
  file_drop = function(e) return { "drop_files", e.paths } end,
  resize = function(e) return { "resize", e.width, e.height, e.scale } end,
  exit = function() return { "exit" } end,
  blur = function() return { "blur" } end,
  close = function() return { "close" } end,
}

---The one call that says what the last two or three of `calls` say, and how many it replaces.
---@param calls pw.RecordedCall[]
---@return any[]?, integer?
local function shorter(calls)
  local a, b, c = calls[#calls - 2] or {}, calls[#calls - 1] or { time = 0 }, calls[#calls]
  local pair, brief = ("%s %s"):format(b[1], c[1]), c.time - b.time < LONGEST_CLICK
  local same_place = b[2] == c[2] and b[3] == c[3] and b[4] == c[4]
  if pair == "press release" and same_place and brief then return { "click", c[2], c[3], c[4] }, 2 end
  if pair == "key_down key_up" and same_place and brief then return { "key", c[2] }, 2 end
  if pair == "move move" and b[4] == c[4] and c.time - b.time < clock.FRAME then return c, 2 end
  if pair == "type type" and brief then return { "type", b[2] .. c[2] }, 2 end
  local typed = pair == "text key_up" and a[1] == "key_down" and not a[3] and not a[4] and a[2] == c[2]
  if typed and b[2] == (c[2] == "space" and " " or c[2]) then return { "type", b[2] }, 3 end
end

---@param calls pw.RecordedCall[]
---@return pw.RecordedCall[]
local function tidy(calls)
  local result = {}
  for _, call in ipairs(calls) do
    result[#result + 1] = call
    local merged, count = shorter(result)
    while merged and count do
      local time = merged[1] == "type" and call.time or result[#result - count + 1].time
      for _ = 1, count do
        result[#result] = nil
      end
      result[#result + 1] = table.move(merged, 1, #merged, 1, { time = time })
      merged, count = shorter(result)
    end
  end
  return result
end

---Makes the function that gives each call's lines, with a wait where the run paused. A call itself takes a frame.
---@param began number
---@return fun(call: pw.RecordedCall): string
local function writer(began)
  local last, behind = began, 0
  return function(call)
    last, behind = call.time, math.max(0, behind + call.time - last - clock.FRAME)
    if behind < SHORTEST_WAIT then return call[1] and line(call) or "" end
    local wait = behind // SHORTEST_WAIT * SHORTEST_WAIT
    behind = behind - wait
    return line { "wait", wait } .. (call[1] and line(call) or "")
  end
end

---@param file string Absolute.
---@param from string An absolute path of a file.
---@return string
local function relative(file, from)
  local folder, up = from:match "^.*/", ""
  while file:sub(1, #folder) ~= folder do
    folder, up = folder:match "^(.*/)[^/]*/$", up .. "../"
  end
  return up .. file:sub(#folder + 1)
end

local OTHER_CALLS = { open = true, wait = true, click = true, key = true, type = true, drop_files = true }

---@param text string
---@return boolean bare Whether there is nothing in it that someone has written by hand.
local function is_bare_recording(text)
  if text ~= "" and text:sub(1, #PREAMBLE) ~= PREAMBLE then return false end
  for row in text:gmatch("[^\n]+", #PREAMBLE) do
    local name = row:match "^t%.([%w_]+)%(.*%)$"
    if not (CALLS[name] or OTHER_CALLS[name]) then return false end
  end
  return true
end

---@param file string
---@param scene string
---@param arguments string[]
function record.start(file, scene, arguments)
  if core.stat(file) == "file" and not is_bare_recording(core.read(file) or "?") then
    errors.raise("cannot record to '%s': it holds more than an earlier recording, which would be lost", file)
  end
  local head = PREAMBLE
    .. line { "resize", core.window.width, core.window.height, core.window.scale }
    .. line { "open", relative(scene, file), table.unpack(arguments) }
  local stream, problem = io.open(file, "wb")
  if not stream then return errors.raise("cannot record to %s", problem) end
  local calls, began = {}, core.clock()
  local lines_of = writer(began)
  recording = { file = file, stream = stream, head = head, calls = calls, began = began }
  -- Each event is on the disk before it is handled, so a run that crashes still leaves the way to the crash.
  stream:setvbuf "no"
  stream:write(head)
  function queue.tap(input)
    local call = CALLS[input.type](input) --[[@as pw.RecordedCall]]
    call.time, calls[#calls + 1] = input.time, call
    stream:write(lines_of(call))
  end
end

---Writes the file again, in fewer and plainer lines.
function record.stop()
  if not recording then return end
  local done = recording
  recording, queue.tap = nil, nil
  done.stream:close()
  local lines, lines_of = { done.head }, writer(done.began)
  for _, call in ipairs(tidy(done.calls)) do
    lines[#lines + 1] = lines_of(call)
  end
  lines[#lines + 1] = lines_of { time = core.clock() }
  local ok, problem = core.write(done.file, table.concat(lines))
  if not ok then errors.raise("%s", problem) end
end

return record
