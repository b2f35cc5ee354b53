-- A cube in a corner of the window that turns with the camera. A click on a face, an edge or a corner looks from there.
--
-- The cube never moves. It has an inset view to itself, whose camera circles it as the main camera circles its target.
local model = require "pickwire.view_cube.model"
local pw = require "pickwire"
local tool = require "pickwire.tool"

local MARGIN = 4 -- Points.
local STEEPEST = 89.99 -- Degrees. Straight along `up`, a camera has no sides.
local TURN_SECONDS = 0.25
local TURN_PER_CUBE = 120 -- Degrees for a drag as long as the inset is wide.
local CUBE_AXES = { right = pw.vec3(1, 0, 0), up = pw.vec3(0, 1, 0), front = pw.vec3(0, 0, 1) }

local camera = pw.camera

---@alias pw.CubeAxes table<"right"|"up"|"front", pw.Vec3>

---Where the cube's sides face in the world. The front is towards +Z or, where Z is up or down, towards -Y.
---@return pw.CubeAxes
local function world_axes()
  local up = camera.up:normalized()
  local right = up:cross(math.abs(up.z) > 0.7 and pw.vec3(0, -1, 0) or pw.vec3(0, 0, 1)):normalized()
  return { right = right, up = up, front = right:cross(up) }
end

---@param direction pw.Vec3
---@param axes pw.CubeAxes
---@return number azimuth Degrees from the front towards the right.
---@return number elevation Degrees towards the top.
local function angles_of(direction, axes)
  local x, y, z = direction:dot(axes.right), direction:dot(axes.up), direction:dot(axes.front)
  return math.deg(math.atan(x, z)), math.deg(math.atan(y, math.sqrt(x ^ 2 + z ^ 2)))
end

---@param axes pw.CubeAxes
---@param azimuth number
---@param elevation number
---@return pw.Vec3
local function direction_at(axes, azimuth, elevation)
  local around, above = math.rad(azimuth), math.rad(math.max(-STEEPEST, math.min(STEEPEST, elevation)))
  return (axes.right * math.sin(around) + axes.front * math.cos(around)) * math.cos(above) + axes.up * math.sin(above)
end

---@return number azimuth, number elevation Of the main camera, as seen from its target.
local function camera_angles() return angles_of(camera.position - camera.target, world_axes()) end

---@param azimuth number
---@param elevation number
local function look_from(azimuth, elevation)
  local target = camera.target
  camera.position = target + direction_at(world_axes(), azimuth, elevation) * camera.position:distance(target)
  camera:back_off()
end

---Turns the camera smoothly, the short way round, until it arrives or something else moves it.
---@param direction pw.Vec3 In the cube's frame.
local function turn_to(direction)
  local from_azimuth, from_elevation = camera_angles()
  local azimuth, elevation = angles_of(direction, CUBE_AXES)
  local swing, done, last = (azimuth - from_azimuth + 180) % 360 - 180, 0, camera.position
  local stop
  stop = pw.on("update", function(e)
    if camera.position ~= last then return stop() end
    done = math.min(1, done + e.dt / TURN_SECONDS)
    local eased = 1 - (1 - done) ^ 3
    look_from(from_azimuth + swing * eased, from_elevation + (elevation - from_elevation) * eased)
    last = camera.position
    if done == 1 then stop() end
  end)
end

---@param scope pw.Scope
---@param cube pw.Object
---@param settings table
local function take_input(scope, cube, settings)
  local turning, start = nil, nil
  cube:on("click", function(e)
    if e.button ~= "left" then return end
    if turning then turning:close() end
    turning = scope:run(pw.scope)
    turning:run(turn_to, e.hit.object.data.direction)
  end)
  cube:on("drag_start", function(e)
    start = camera.position
    e:stop()
  end)
  cube:on("drag", function(e)
    local azimuth, elevation = camera_angles()
    local rate = TURN_PER_CUBE / settings.size
    look_from(azimuth - e.dx * rate, elevation + e.dy * rate)
  end)
  cube:on("drag_end", function(e)
    if e.cancelled and start then camera.position = start end
  end)
end

---Slides a square from one end of the window's free width towards the other, until no panel covers it.
---@param panels number[][] The left, top, right and bottom of each.
---@param from_right boolean
---@param y number
---@param size number
---@return number? x Nil if there is no room at that height.
local function free_x(panels, from_right, y, size)
  local first, last = pw.window.margin_left + MARGIN, pw.window.width - pw.window.margin_right - MARGIN - size
  local x = from_right and last or first
  for _ = 1, #panels do
    for _, panel in ipairs(panels) do
      if x < panel[3] and x + size > panel[1] and y < panel[4] and y + size > panel[2] then
        x = from_right and panel[1] - MARGIN - size or panel[3] + MARGIN
      end
    end
  end
  return x >= first and x <= last and x or nil
end

---As near its corner as the panels allow: along the same edge of the window or, failing that, the opposite one.
---@param settings table
---@param panels number[][]
---@return number[]? area Nil if it fits nowhere.
local function free_area(settings, panels)
  local window, size = pw.window, settings.size
  local top, bottom = window.margin_top + MARGIN, window.height - window.margin_bottom - MARGIN - size
  for _, y in ipairs(top > bottom and {} or settings.place:find "top" and { top, bottom } or { bottom, top }) do
    local x = free_x(panels, settings.place:find "right" ~= nil, y, size)
    if x then return { x / window.width, y / window.height, size / window.width, size / window.height } end
  end
end

---@class pw.ViewCubeSettings
---@field place? "top_right"|"top_left"|"bottom_left"|"bottom_right"
---@field size? number The inset's side in points.
---@field visible? boolean

---@class pw.ViewCube: pw.Tool, pw.ViewCubeSettings
---@field view pw.View The inset.

local SETTINGS = {
  place = { "top_right", "top_left", "bottom_left", "bottom_right" },
  size = { type = "size", default = 124 },
  visible = { type = "boolean", default = true },
}

---@type fun(settings?: pw.ViewCubeSettings): pw.ViewCube
local start = tool("pickwire.view_cube", SETTINGS, function(scope, settings)
  local view, cube = model(scope)
  local panels = {}
  take_input(scope, cube, settings)
  local function follow()
    local area = settings.visible and free_area(settings, panels)
    view:set { visible = area and true or false, area = area or view.area }
    if area then view.camera.position = direction_at(CUBE_AXES, camera_angles()) * 10 end
  end
  pw.on("before_draw", follow)
  pw.on("ui:placed", function(e)
    panels = e.floating
    follow()
  end)
  return { view = view }
end)

return start
