-- Moves the camera with the input that nothing else has taken, in the way that `pw.camera.controls` names.
local geometry = require "pickwire.common.geometry"
local pw = require "pickwire"

local TURN_PER_WINDOW = 300 -- Degrees for a drag as long as the window is high.
local STEEPEST = 89.9 -- Degrees. Straight along `up`, a camera has no sides.
local ZOOM_PER_STEP = 0.85
local SMALLEST, LARGEST = 1e-14, 1e14 -- How small and how large a zoom makes the view.
local OUTERMOST = 1e15 -- The largest coordinate that there is.
local FLATTEST = 1e-4 -- The least distance of an orthographic camera, as a share of its height.
local RESOLUTION = 1e-11 -- The share of a coordinate that doubles still tell apart, with room to spare.
local SLOWEST = 0.1 -- Zooming and flying take the target to be at least this share of the way to what is in view.
-- By their places, so on a French keyboard they are Z, S, D, Q, E and A.
local FLY_KEYS = { w = { 1, 1 }, s = { 1, -1 }, d = { 2, 1 }, a = { 2, -1 }, e = { 3, 1 }, q = { 3, -1 } }
local HURRY = 4
-- Where the window is searched for what it shows, in thirds from its middle.
local CELLS = { { 0, 0 }, { 0, 1 }, { -1, 0 }, { 1, 0 }, { 0, -1 }, { -1, 1 }, { 1, 1 }, { -1, -1 }, { 1, -1 } }
local LAST = { phase = "last" }

local camera = pw.camera

---The point that a gesture works on: the surface under the pointer, if there is one.
---@param hit? pw.Hit
---@return pw.Vec3?
local function surface(hit) return hit and not geometry.is_on_screen(hit.object) and hit.position or nil end

local function is_perspective() return camera.projection == "perspective" end

---The least distance or height at which the camera still has a direction, where it now stands.
---@return number
local function smallest() return math.max(SMALLEST, RESOLUTION * camera.position:length()) end

---Moves the camera, unless that would take it out of the range of coordinates.
---@param position pw.Vec3
---@param target pw.Vec3
---@return boolean moved
local function place(position, target)
  local fits = position:length() <= OUTERMOST and target:length() <= OUTERMOST
  if fits then camera:set { position = position, target = target } end
  return fits
end

---@param step pw.Vec3
---@return boolean moved
local function shift(step) return place(camera.position + step, camera.target + step) end

---The depth of the nearest thing that the window shows, or of the first that is no deeper than `enough`.
---@param enough number
---@return number? depth Nil if it shows nothing.
local function nearest_in_view(enough)
  local width, height, nearest = pw.window.width, pw.window.height, nil
  local function look(cell, radius)
    local point = surface(geometry.pick((0.5 + cell[1] / 3) * width, (0.5 + cell[2] / 3) * height, { radius = radius }))
    nearest = point and math.min(nearest or math.huge, camera:depth(point)) or nearest
    return nearest and nearest <= enough
  end
  if look(CELLS[1], 0) then return nearest end -- Most often this one pixel settles it.
  for _, cell in ipairs(CELLS) do
    if look(cell, math.sqrt(width ^ 2 + height ^ 2) / 6) then break end
  end
  return nearest
end

---The depth at which a gesture on the background works. It is the target's, unless zooming has left that so close
---that the picture would hardly move: then it is a share of the way to what is in view.
---@param share number
---@return number
local function working_depth(share)
  local depth = camera:depth(camera.target)
  if not is_perspective() then return depth end
  local near, far = camera:depth_range()
  if not (near and far) then return depth < smallest() and math.max(1, smallest()) or depth end
  -- Searching the window can cost as much as a frame, so it is spared while the target is well into the scene.
  local extent = math.max(-near, far)
  if depth >= extent * math.min(share, 0.5) then return math.max(depth, smallest()) end
  return math.max(depth, (nearest_in_view(depth / share) or extent * SLOWEST) * share, smallest())
end

---@param depth number
---@return pw.Vec3
local function ahead(depth) return camera.position + geometry.axes() * depth end

---@param pivot pw.Vec3
---@param yaw number Degrees about `up`.
---@param pitch number Degrees towards `up`.
local function turn(pivot, yaw, pitch)
  local forward, right = geometry.axes()
  local up = camera.up / camera.up:length()
  local elevation = math.deg(math.asin(math.max(-1, math.min(1, forward:dot(up)))))
  pitch = math.max(-STEEPEST, math.min(STEEPEST, elevation + pitch)) - elevation
  if math.max(camera.position:distance(pivot), camera.target:distance(pivot)) > OUTERMOST then return end
  local rotation = pw.quat(up, yaw) * pw.quat(right, pitch)
  local function moved(point) return pivot + rotation * (point - pivot) end
  place(moved(camera.position), moved(camera.target))
  camera:back_off()
end

---@type table<string, fun(e: pw.Event, pivot: pw.Vec3)>
local motions = {}

function motions.orbit(e, pivot)
  local rate = TURN_PER_WINDOW / math.max(1, pw.window.height)
  turn(pivot, -e.dx * rate, -e.dy * rate)
end

function motions.look(e)
  local rate = 2 * camera.fov / math.max(1, pw.window.height)
  -- Where an orthographic camera stands does not show, so it looks around from its target.
  turn(is_perspective() and camera.position or camera.target, -e.dx * rate, -e.dy * rate)
end

function motions.pan(e, pivot)
  local _, right, up = geometry.axes()
  shift((up * e.dy - right * e.dx) * geometry.point_size(camera:depth(pivot)))
end

---@param e pw.Event
---@return function
local function motion_for(e)
  local turns = (e.button == "left") ~= e.shift
  if camera.controls == "fly" then return e.button == "middle" and motions.pan or motions.look end
  return camera.controls == "orbit" and turns and motions.orbit or motions.pan
end

---A size of the view times a factor, as far as the limits let it go.
---@param size number
---@param factor number
---@return number
local function scaled(size, factor)
  return math.max(math.min(size, smallest()), math.min(size * factor, math.max(size, LARGEST)))
end

---Scales an orthographic view about a window point.
---@param x number
---@param y number
---@param factor number
local function magnify(x, y, factor)
  local height = scaled(camera.height, factor)
  -- A camera far closer to its target than the view is wide would lose its direction to rounding as it pans.
  local lacking = height * FLATTEST - camera:depth(camera.target)
  if lacking > 0 and not (camera.near or camera.far) then place(ahead(-lacking), camera.target) end
  if shift((camera:ray(x, y) - camera.position) * (1 - height / camera.height)) then camera.height = height end
end

---Keeps the point under the pointer where it is in the window, and the target at its depth.
---@param e pw.Event
local function zoom(e)
  local point = surface(e.hit)
  local depth = point and camera:depth(point) or working_depth(SLOWEST)
  local factor = ZOOM_PER_STEP ^ math.max(-50, math.min(50, e.dy))
  if not is_perspective() then
    if point and depth > smallest() then place(camera.position, ahead(depth)) end
    return magnify(e.x, e.y, factor)
  end
  depth = math.max(depth, smallest())
  local left = scaled(depth, factor)
  local forward, _, direction = geometry.axes(), camera:ray(e.x, e.y)
  local position = camera.position + direction * ((depth - left) / direction:dot(forward))
  place(position, position + forward * left)
end

---A camera that stands at its target has no direction to turn, and no speed.
local function part_from_target()
  if camera:depth(camera.target) >= smallest() / 2 then return end
  place(camera.position, ahead(is_perspective() and working_depth(1) or math.max(camera.height, smallest())))
end

local function start_dragging()
  local held
  pw.on("drag_start", function(e)
    if not camera.controls then return end
    held = { motion = motion_for(e), position = camera.position, target = camera.target }
    part_from_target()
    held.pivot = surface(e.hit) or held.motion == motions.pan and ahead(working_depth(1)) or camera.target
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
-- An orthographic camera covers its height instead, and zooms where the other would advance.
local function start_flying()
  local down, stop_updates = {}, nil
  local function fly(e)
    local forward, right = geometry.axes()
    local axes, step = { forward, right, camera.up / camera.up:length() }, forward * 0
    for key in pairs(camera.controls == "fly" and down or {}) do
      step = step + axes[FLY_KEYS[key][1]] * FLY_KEYS[key][2]
    end
    if step:length() < 1e-9 then return end
    step = step * (e.dt * (pw.pointer.shift and HURRY or 1) / step:length())
    if is_perspective() then return shift(step * camera:depth(camera.target)) end
    local advance = step:dot(forward)
    shift((step - forward * advance) * camera.height)
    magnify(pw.window.width / 2, pw.window.height / 2, math.exp(-advance))
  end
  pw.on("key_down", function(e)
    if camera.controls ~= "fly" or not FLY_KEYS[e.physical] or e.ctrl or e.alt or e.super or down[e.physical] then
      return
    end
    part_from_target()
    if is_perspective() then place(camera.position, ahead(working_depth(SLOWEST))) end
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
