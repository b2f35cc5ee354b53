-- Moves the camera of the view under the pointer with the input that nothing else has taken, as its `controls` say.
local geometry = require "pickwire.common.geometry"
local pw = require "pickwire"
local views = require "pickwire.common.views"

local TURN_PER_VIEW = 300 -- Degrees for a drag as long as the view is high.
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
-- Where a view is searched for what it shows, in thirds from its middle.
local CELLS = { { 0, 0 }, { 0, 1 }, { -1, 0 }, { 1, 0 }, { 0, -1 }, { -1, 1 }, { 1, 1 }, { -1, -1 }, { 1, -1 } }
local LAST = { phase = "last" }

---The point that a gesture works on: the surface under the pointer, if there is one.
---@param hit? pw.Hit
---@return pw.Vec3?
local function surface(hit) return hit and not geometry.is_on_screen(hit.object) and hit.position or nil end

---@param camera pw.Camera
local function is_perspective(camera) return camera.projection == "perspective" end

---@param view? pw.View
---@return pw.Camera? camera Nil unless the view is on screen and its camera has controls.
local function controlled(view)
  if view and views.is_on_screen(view) and view.camera.controls then return view.camera end
end

---@param camera pw.Camera
---@return number points
local function height_of(camera) return (select(4, camera.view:rect())) end

---The least distance or height at which the camera still has a direction, where it now stands.
---@param camera pw.Camera
---@return number
local function smallest(camera) return math.max(SMALLEST, RESOLUTION * camera.position:length()) end

---Moves the camera, unless that would take it out of the range of coordinates.
---@param camera pw.Camera
---@param position pw.Vec3
---@param target pw.Vec3
---@return boolean moved
local function place(camera, position, target)
  local fits = position:length() <= OUTERMOST and target:length() <= OUTERMOST
  if fits then camera:set { position = position, target = target } end
  return fits
end

---@param camera pw.Camera
---@param step pw.Vec3
---@return boolean moved
local function shift(camera, step) return place(camera, camera.position + step, camera.target + step) end

---The depth of the nearest thing that the view shows, or of the first that is no deeper than `enough`.
---@param camera pw.Camera
---@param enough number
---@return number? depth Nil if it shows nothing.
local function nearest_in_view(camera, enough)
  local left, top, width, height = camera.view:rect()
  local nearest
  local function look(cell, radius)
    local x, y = left + (0.5 + cell[1] / 3) * width, top + (0.5 + cell[2] / 3) * height
    local point = surface(geometry.pick(x, y, { radius = radius, view = camera.view }))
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
---@param camera pw.Camera
---@param share number
---@return number
local function working_depth(camera, share)
  local depth = camera:depth(camera.target)
  if not is_perspective(camera) then return depth end
  local near, far = camera:depth_range()
  if not (near and far) then return depth < smallest(camera) and math.max(1, smallest(camera)) or depth end
  -- Searching the view can cost as much as a frame, so it is spared while the target is well into the scene.
  local extent = math.max(-near, far)
  if depth >= extent * math.min(share, 0.5) then return math.max(depth, smallest(camera)) end
  return math.max(depth, (nearest_in_view(camera, depth / share) or extent * SLOWEST) * share, smallest(camera))
end

---@param camera pw.Camera
---@param depth number
---@return pw.Vec3
local function ahead(camera, depth) return camera.position + geometry.axes(camera) * depth end

---@param camera pw.Camera
---@param pivot pw.Vec3
---@param yaw number Degrees about `up`.
---@param pitch number Degrees towards `up`.
local function turn(camera, pivot, yaw, pitch)
  local forward, right = geometry.axes(camera)
  local up = camera.up / camera.up:length()
  local elevation = math.deg(math.asin(math.max(-1, math.min(1, forward:dot(up)))))
  pitch = math.max(-STEEPEST, math.min(STEEPEST, elevation + pitch)) - elevation
  if math.max(camera.position:distance(pivot), camera.target:distance(pivot)) > OUTERMOST then return end
  local rotation = pw.quat(up, yaw) * pw.quat(right, pitch)
  local function moved(point) return pivot + rotation * (point - pivot) end
  place(camera, moved(camera.position), moved(camera.target))
  camera:back_off()
end

---@type table<string, fun(camera: pw.Camera, e: pw.Event, pivot: pw.Vec3)>
local motions = {}

function motions.orbit(camera, e, pivot)
  local rate = TURN_PER_VIEW / math.max(1, height_of(camera))
  turn(camera, pivot, -e.dx * rate, -e.dy * rate)
end

function motions.look(camera, e)
  local rate = 2 * camera.fov / math.max(1, height_of(camera))
  -- Where an orthographic camera stands does not show, so it looks around from its target.
  turn(camera, is_perspective(camera) and camera.position or camera.target, -e.dx * rate, -e.dy * rate)
end

function motions.pan(camera, e, pivot)
  local _, right, up = geometry.axes(camera)
  shift(camera, (up * e.dy - right * e.dx) * geometry.point_size(camera, camera:depth(pivot)))
end

---@param camera pw.Camera
---@param e pw.Event
---@return function
local function motion_for(camera, e)
  local turns = (e.button == "left") ~= e.shift
  if camera.controls == "fly" then return e.button == "middle" and motions.pan or motions.look end
  return camera.controls == "orbit" and turns and motions.orbit or motions.pan
end

---A size of the view times a factor, as far as the limits let it go.
---@param camera pw.Camera
---@param size number
---@param factor number
---@return number
local function scaled(camera, size, factor)
  return math.max(math.min(size, smallest(camera)), math.min(size * factor, math.max(size, LARGEST)))
end

---Scales an orthographic view about a window point.
---@param camera pw.Camera
---@param x number
---@param y number
---@param factor number
local function magnify(camera, x, y, factor)
  local height = scaled(camera, camera.height, factor)
  -- A camera far closer to its target than the view is wide would lose its direction to rounding as it pans.
  local lacking = height * FLATTEST - camera:depth(camera.target)
  if lacking > 0 and not (camera.near or camera.far) then place(camera, ahead(camera, -lacking), camera.target) end
  if shift(camera, (camera:ray(x, y) - camera.position) * (1 - height / camera.height)) then camera.height = height end
end

---Keeps the point under the pointer where it is in the window, and the target at its depth.
---@param camera pw.Camera
---@param e pw.Event
local function zoom(camera, e)
  local point = surface(e.hit)
  local depth = point and camera:depth(point) or working_depth(camera, SLOWEST)
  local factor = ZOOM_PER_STEP ^ math.max(-50, math.min(50, e.dy))
  if not is_perspective(camera) then
    if point and depth > smallest(camera) then place(camera, camera.position, ahead(camera, depth)) end
    return magnify(camera, e.x, e.y, factor)
  end
  depth = math.max(depth, smallest(camera))
  local left = scaled(camera, depth, factor)
  local forward, _, direction = geometry.axes(camera), camera:ray(e.x, e.y)
  local position = camera.position + direction * ((depth - left) / direction:dot(forward))
  place(camera, position, position + forward * left)
end

---A camera that stands at its target has no direction to turn, and no speed.
---@param camera pw.Camera
local function part_from_target(camera)
  if camera:depth(camera.target) >= smallest(camera) / 2 then return end
  place(
    camera,
    camera.position,
    ahead(camera, is_perspective(camera) and working_depth(camera, 1) or math.max(camera.height, smallest(camera)))
  )
end

local function start_dragging()
  local held
  pw.on("drag_start", function(e)
    local camera = controlled(e.view)
    if not camera then return end
    held = { view = e.view, motion = motion_for(camera, e), position = camera.position, target = camera.target }
    part_from_target(camera)
    held.pivot = surface(e.hit)
      or held.motion == motions.pan and ahead(camera, working_depth(camera, 1))
      or camera.target
    e:stop()
  end, LAST)
  pw.on("drag", function(e)
    local camera = held and controlled(held.view)
    if camera then held.motion(camera, e, held.pivot) end
  end, LAST)
  pw.on("drag_end", function(e)
    if held and e.cancelled and not held.view.removed then
      held.view.camera:set { position = held.position, target = held.target }
    end
    held = nil
  end, { phase = "first" })
end

-- The speed is the distance to the target each second, so it suits the scene's size, and zooming in slows it.
-- An orthographic camera covers its height instead, and zooms where the other would advance.
local function start_flying()
  local down, view, stop_updates = {}, nil, nil -- The flight stays in its view until all its keys are up.
  local function fly(e)
    local camera = controlled(view)
    if not camera or camera.controls ~= "fly" then return end
    local forward, right = geometry.axes(camera)
    local axes, step = { forward, right, camera.up / camera.up:length() }, forward * 0
    for key in pairs(down) do
      step = step + axes[FLY_KEYS[key][1]] * FLY_KEYS[key][2]
    end
    if step:length() < 1e-9 then return end
    step = step * (e.dt * (pw.pointer.shift and HURRY or 1) / step:length())
    if is_perspective(camera) then return shift(camera, step * camera:depth(camera.target)) end
    local advance = step:dot(forward)
    shift(camera, (step - forward * advance) * camera.height)
    local left, top, width, height = camera.view:rect()
    magnify(camera, left + width / 2, top + height / 2, math.exp(-advance))
  end
  pw.on("key_down", function(e)
    if not FLY_KEYS[e.physical] or e.ctrl or e.alt or e.super or down[e.physical] then return end
    view = next(down) and view or e.view
    local camera = controlled(view)
    if not camera or camera.controls ~= "fly" then return end
    part_from_target(camera)
    if is_perspective(camera) then place(camera, camera.position, ahead(camera, working_depth(camera, SLOWEST))) end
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
    local camera = controlled(e.view)
    if camera and e.dy ~= 0 and height_of(camera) > 0 then zoom(camera, e) end
  end, LAST)
end
