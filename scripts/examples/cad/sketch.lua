-- Feeds the current tool with points, clicked or typed, and makes its edit once it has them all.
local TOOLS = require "drafting_tools" ---@type cad.Tool[]
local drawing = require "drawing"
local preview = require "preview"
local pw = require "pickwire"
local shapes = require "shapes"
local snap = require "snap"
local state = require "state"
local typing = require "typing"
local ui = require "pickwire.ui"

local sketch = {}

local selector =
  require "pickwire.select" { tag = "shape", drag = "box", through = true, keys = false, highlight = false }

local ANGLE_STEP = 15 -- While shift is down.

---All that the preview was made from. While that stays the same so does the picture, and the window can rest.
---@type string?
local shown

---@return cad.Tool? tool None while selecting.
local function current()
  for _, tool in ipairs(TOOLS) do
    if tool.name == state.tool then return tool end
  end
end

---@param name string
function sketch.choose(name)
  state.tool, state.points, state.typed = name, {}, ""
  local tool = current()
  if tool and tool.shape then pw.selection:clear() end
  if tool and tool.motion and not pw.selection:list(1)[1] then
    state.tool = "select"
    ui.notify(("Select what to %s first"):format(name))
  end
  preview.hide()
  shown = nil
end

---@return string?
function sketch.prompt()
  local tool = current()
  return tool and tool.prompts[math.min(#state.points + 1, #tool.prompts)]
end

---@param point pw.Vec3
---@return pw.Vec3[]
local function points_and(point)
  local points = table.move(state.points, 1, #state.points, 1, {})
  points[#points + 1] = point
  return points
end

---@param tool cad.Tool
---@param points pw.Vec3[]
---@return cad.Shape
local function new_shape(tool, points)
  local kind, corners = tool.shape(points)
  local shape = { kind = kind, points = corners, color = state.color }
  shape.fill = state.filled and shapes.is_closed(shape) and state.fill or nil
  return shapes.mapped(shape, function(point) return point end)
end

---Where the next point would go.
---@return pw.Vec3 point
---@return string? kind What it has snapped to.
local function aim()
  local free, last = snap.free(pw.pointer.x or 0, pw.pointer.y or 0), state.points[#state.points]
  local point, kind = snap.point(free)
  if not (last and pw.pointer.shift) then
    if state.points[3] and state.points[1]:distance(free) < snap.reach() then return state.points[1], "close" end
    return point, kind
  end
  last = assert(current()).name == "turn" and state.points[1] or last
  local direction = shapes.polar(1, math.floor(shapes.angle(free - last) / ANGLE_STEP + 0.5) * ANGLE_STEP)
  return shapes.tidy(last + direction * (point - last):dot(direction))
end

local function finish()
  local tool, points = assert(current()), state.points
  if #points < #tool.prompts then return end
  state.points = {}
  if tool.shape then return drawing.add { new_shape(tool, points) } end
  drawing.move_selection(tool.motion(points))
  sketch.choose "select"
end

---@param point pw.Vec3
local function take(point)
  local tool, points = assert(current()), state.points
  state.typed = ""
  if tool.endless and point == points[#points] then return finish() end
  if point == points[1] and not tool.endless then return end
  local closes = points[3] and point == points[1]
  if not (closes and tool.name == "polygon") then state.points = points_and(point) end
  if closes or not tool.endless then finish() end
end

---@return cad.Typed?
local function read_typed() return typing.read(state.typed, #state.points == 1 and assert(current()).one_number) end

local function take_typed()
  local tool, last, typed = assert(current()), state.points[#state.points], read_typed() or {}
  if typed.offset then return take(shapes.tidy((last or pw.vec3(0, 0)) + typed.offset)) end
  local points
  if typed.number and last then
    if not tool.number then return take(shapes.tidy(last + shapes.polar(typed.number, shapes.angle(aim() - last)))) end
    points = tool.number(typed.number, state.points)
  end
  if not points then return ui.notify(("“%s” does not fit here. %s"):format(state.typed, sketch.prompt())) end
  state.points, state.typed = points, ""
  finish()
end

---@param tool cad.Tool
local function show(tool)
  local point, kind = aim()
  local points, last = points_and(point), state.points[#state.points]
  local text = ("%s, %s"):format(shapes.numeral(point.x), shapes.numeral(point.y))
  if last then
    local complete = #points >= #tool.prompts
    text = complete and tool.reading and tool.reading(points) or preview.length_and_angle(point - last)
    local guide = { kind = "line", points = tool.motion and { points[1], point } or points, color = state.color }
    preview.shape(complete and tool.shape and new_shape(tool, points) or guide)
    if complete and tool.motion then preview.motion(tool.motion(points)) end
  end
  if state.typed == "" then return preview.point(point, kind, text) end
  local typed = read_typed()
  local reading = typed and typed.reading ~= state.typed and (" (%s)"):format(typed.reading) or ""
  preview.point(point, nil, state.typed .. "▏" .. reading)
end

local function step_back()
  if state.typed == "" then table.remove(state.points) end
  state.typed = state.typed:gsub(utf8.charpattern .. "$", "")
end

local function cancel()
  if state.typed ~= "" then
    state.typed = ""
  else
    sketch.choose(state.points[1] and state.tool or "select")
  end
end

local function in_use() return current() ~= nil end
local function under_way() return state.points[1] ~= nil or state.typed ~= "" end

-- Points are taken on the press, so a click that slips a little still counts. A drag gives a second point at its end.
local function press() take((aim())) end
local function release(e)
  local dragged_far = math.abs(e.x - e.start_x) + math.abs(e.y - e.start_y) > 16
  if dragged_far and state.points[1] and not e.cancelled then press() end
end
for name, place in pairs { press = press, drag_end = release } do
  pw.on(name, function(e)
    if in_use() and e.button == "left" then pw.undoable(state.tool, place, e) end
  end)
end

pw.on("drag_start", function(e)
  if in_use() and e.button == "left" then e:stop() end -- Else the camera would take it.
end)

local function enter() return (state.typed ~= "" and take_typed or finish)() end
pw.bind("return", enter, { when = under_way, label = "Take what is typed, or finish" })
pw.bind("right_click", finish, { when = under_way, label = "Finish the shape" })
pw.bind("backspace", step_back, { when = under_way, label = "Take back a digit or a point" })
pw.bind("ctrl+z", step_back, { when = under_way, label = "Take back a digit or a point" })
pw.bind("escape", cancel, { when = in_use, label = "Drop the shape, then the tool" })
pw.bind("v", function() sketch.choose "select" end, { label = "Select" })
for _, tool in ipairs(TOOLS) do
  pw.bind(tool.key, function() sketch.choose(tool.name) end, { label = (tool.name:gsub("^.", string.upper)) })
end

-- Once a number has begun, every character belongs to it. To leave one out would make "1e3" or "1/2" another number.
local on_decimal_key = false
pw.on("key_down", function(e)
  on_decimal_key = e.physical == "pad_."
  if state.typed ~= "" and utf8.len(e.key) == 1 and not (e.ctrl or e.alt or e.super) then e:stop() end
end)
pw.on("text", function(e)
  local text = on_decimal_key and "." or e.text
  if in_use() and #state.typed < 80 and (state.typed ~= "" or text:find "^[%d.,(+-]") then
    state.typed = state.typed .. text
  end
end)

pw.on("before_draw", function()
  local tool, pointer = current(), pw.pointer
  local on_paper = tool and snap.pointer()
  local inputs = ("%s %s %s %d %q %s %s"):format(
    state.tool,
    on_paper,
    pw.camera.height,
    #state.points,
    state.typed,
    pointer.shift,
    pointer.ctrl
  )
  if inputs == shown then return end
  shown = inputs
  selector.enabled = not tool
  pw.window:set { cursor = on_paper and "crosshair" or "arrow" }
  if tool then preview.hide() end
  if tool and on_paper then show(tool) end
end)

return sketch
