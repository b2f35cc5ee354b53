-- Moves the camera with the input that nothing else has taken, in the way that `pw.camera.controls` names.
local pw = require "pickwire"
local view = require "pickwire.tool.view"

local TURN_PER_WINDOW = 300 -- Degrees for a drag as long as the window is high.
local STEEPEST = 89.9 -- Degrees. Straight along `up`, a camera has no sides.
local ZOOM_PER_STEP = 0.85
local NEAREST, FARTHEST = 1e-9, 1e15 -- What doubles can still tell apart, with room to spare.
-- By their places, so on a French keyboard they are Z, S, D, Q, E and A.
local FLY_KEYS = { w = { 1, 1 }, s = { 1, -1 }, d = { 2, 1 }, a = { 2, -1 }, e = { 3, 1 }, q = { 3, -1 } }
local HURRY = 4
local LAST = { phase = "last" }

local camera = pw.camera

---The point that a gesture works on: the surface under the pointer, if there is one.
---@param hit? pw.Hit
---@return pw.Vec3?
local function surface(hit) return hit and not view.is_on_screen(hit.object) and hit.position or nil end

---@param step pw.Vec3
local function shift(step)
  camera.position, camera.target = camera.position + step, camera.target + step
end

---@param pivot pw.Vec3
---@param yaw number Degrees about `up`.
---@param pitch number Degrees towards `up`.
local function turn(pivot, yaw, pitch)
  local forward, right = view.axes()
  local up = camera.up / camera.up:length()
  local elevation = math.deg(math.asin(math.max(-1, math.min(1, forward:dot(up)))))
  pitch = math.max(-STEEPEST, math.min(STEEPEST, elevation + pitch)) - elevation
  local rotation = pw.quat(up, yaw) * pw.quat(right, pitch)
  local function moved(point) return pivot + rotation * (point - pivot) end
  camera.position, camera.target = moved(camera.position), moved(camera.target)
end

---@type table<string, fun(e: pw.Event, pivot: pw.Vec3)>
local motions = {}

function motions.orbit(e, pivot)
  local rate = TURN_PER_WINDOW / math.max(1, pw.window.height)
  turn(pivot, -e.dx * rate, -e.dy * rate)
end

function motions.look(e)
  local rate = 2 * camera.fov / math.max(1, pw.window.height)
  turn(camera.position, -e.dx * rate, -e.dy * rate)
end

function motions.pan(e, pivot)
  local _, right, up = view.axes()
  shift((up * e.dy - right * e.dx) * view.point_size(camera:depth(pivot)))
end

---@param e pw.Event
---@return function
local function motion_for(e)
  local turns = (e.button == "left") ~= e.shift
  if camera.controls == "fly" then return e.button == "middle" and motions.pan or motions.look end
  return camera.controls == "orbit" and turns and motions.orbit or motions.pan
end

---Keeps the point under the pointer where it is in the window.
---@param e pw.Event
local function zoom(e)
  local forward = view.axes()
  local origin, direction = camera:ray(e.x, e.y)
  local perspective = camera.projection == "perspective"
  local depth = camera:depth(surface(e.hit) or camera.target)
  local size = perspective and depth or camera.height
  local nearest = NEAREST * math.max(1, camera.position:length() * 1e-3)
  local factor = ZOOM_PER_STEP ^ math.max(-50, math.min(50, e.dy))
  if factor < 1 and size * factor < nearest or factor > 1 and size * factor > FARTHEST then return end
  if perspective then
    local position = origin + direction * (depth / direction:dot(forward) * (1 - factor))
    camera.position, camera.target = position, position + forward * (depth * factor)
  else
    local offset = origin - camera.position
    shift((offset - forward * offset:dot(forward)) * (1 - factor))
    camera.height = size * factor
  end
end

local function start_dragging()
  local held
  pw.on("drag_start", function(e)
    if not camera.controls then return end
    local pivot = surface(e.hit) or camera.target
    held = { motion = motion_for(e), pivot = pivot, position = camera.position, target = camera.target }
    e:stop()
  end, LAST)
  pw.on("drag", function(e)
    if held and camera.controls then held.motion(e, held.pivot) end
  end, LAST)
  pw.on("drag_end", function(e)
    if held and e.cancelled then
      camera.position, camera.target = held.position, held.target
    end
    held = nil
  end, { phase = "first" })
end

-- The speed is the distance to the target each second, so it suits the scene's size, and zooming in slows it.
local function start_flying()
  local down, stop_updates = {}, nil
  local function fly(e)
    local forward, right = view.axes()
    local axes, step = { forward, right, camera.up / camera.up:length() }, forward * 0
    for key in pairs(camera.controls == "fly" and down or {}) do
      step = step + axes[FLY_KEYS[key][1]] * FLY_KEYS[key][2]
    end
    if step:length() == 0 then return end
    local speed = (camera.target - camera.position):length() * (pw.pointer.shift and HURRY or 1)
    shift(step * (speed * e.dt / step:length()))
  end
  pw.on("key_down", function(e)
    if camera.controls ~= "fly" or not FLY_KEYS[e.physical] or e.ctrl or e.alt or e.super then return end
    down[e.physical], stop_updates = true, stop_updates or pw.on("update", fly)
  end, LAST)
  pw.on("key_up", function(e)
    down[e.physical] = nil
    if next(down) or not stop_updates then return end
    stop_updates()
    stop_updates = nil
  end, { phase = "first" })
end

return function()
  start_dragging()
  start_flying()
  pw.on("wheel", function(e)
    if camera.controls and e.dy ~= 0 and pw.window.height > 0 then zoom(e) end
  end, LAST)
end
