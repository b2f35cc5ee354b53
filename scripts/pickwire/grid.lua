-- A ground grid with no end. Its step goes in powers of ten with the zoom, and the finest lines fade in and out.
-- Each view has lines of its own, which follow its camera.
local PerView = require "pickwire.tool.per_view"
local geometry = require "pickwire.common.geometry"
local pw = require "pickwire"
local tool = require "pickwire.tool"
local views = require "pickwire.common.views"

local PLANES = { xz = { 1, 3, 2 }, xy = { 1, 2, 3 }, yz = { 2, 3, 1 } } -- Two axes in the plane, then its normal.
local AXIS_COLORS = { pw.color "#e5534be0", pw.color "#57ab5ae0", pw.color "#4c8eeae0" }
local ON_DARK, ON_LIGHT = pw.color "#8b95a73c", pw.color "#4a5568a0"
local FINEST = 8 -- Points between lines when they start to show.
local MOST_LINES = 200 -- On each side of the centre.
local FADE_GAPS = 36 -- How many of its own gaps a line reaches from the centre, in perspective.
local STOPS = { -1, -0.8, -0.6, -0.3, 0, 0.3, 0.6, 0.8, 1 } -- Where a line has vertices, to carry its fade.
local OFF_CENTRE = 0.25 -- Of the view's height: how far from its middle the grid's centre may be.
local ALONG_AXIS = 1 - 1e-6 -- The least cosine between an axis and a line of sight that counts as following it.
local SUNK = 3 -- Points behind the plane, so that what lies in the plane covers the grid.

---All that the grid's lines depend on.
---@class pw.GridLayout
---@field plane string
---@field u number The centre, along the plane's first axis.
---@field v number
---@field radius number
---@field point number The world length of a window point at the centre.
---@field step number Between the finest lines.
---@field even boolean Whether the grid keeps its strength until near its rim, as a drawing's should.
---@field color pw.Color
---@field axes boolean

---@param settings table
---@param view pw.View
---@return pw.Color
local function line_color(settings, view)
  if settings.color then return pw.color(settings.color) end
  local background = view.background and view.background.a > 0.5 and view.background or pw.window.background
  return 0.3 * background.r + 0.6 * background.g + 0.1 * background.b > 0.5 and ON_LIGHT or ON_DARK
end

---An orthographic camera that looks along an axis may see the grid's plane edge on. It gets the plane that faces it.
---@param camera pw.Camera
---@param plane string
---@return string plane
local function plane_for(camera, plane)
  if camera.projection ~= "orthographic" then return plane end
  local forward = geometry.axes(camera)
  for name, axes in pairs(PLANES) do
    if math.abs(forward[axes[3]]) >= ALONG_AXIS then return name end
  end
  return plane
end

---The point of the plane below the camera's target, which stays put as the camera orbits. Where that is far from the
---middle of the view, as when the camera looks at something close and high up, it is a point further ahead.
---@param camera pw.Camera
---@param normal pw.Vec3
---@return pw.Vec3
local function centre_of(camera, normal)
  local target, eye = camera.target, camera.position
  local below, forward = target - normal * target:dot(normal), (target - eye):normalized()
  local rise = forward:dot(normal)
  local level = forward - normal * rise
  if camera.projection == "orthographic" then
    local offset = target:dot(normal) * level:length() -- How far from the middle it shows.
    local excess = math.abs(offset) - OFF_CENTRE * camera.height
    if excess <= 0 or math.abs(rise) < 1e-3 then return below end
    return below - level:normalized() * ((offset < 0 and -excess or excess) / rise)
  end
  local height, margin = eye:dot(normal), math.rad(OFF_CENTRE * camera.fov)
  local dip = math.max(math.atan(height < 0 and rise or -rise, level:length()), 0)
  local shortfall = math.abs(height) / math.tan(dip + margin) - (target - eye):dot(level:normalized())
  return shortfall > 0 and below + level:normalized() * shortfall or below
end

---@param settings table
---@param view pw.View
---@return pw.GridLayout layout
---@return pw.Vec3 centre
local function layout_of(settings, view)
  local camera, _, _, width, height = view.camera, view:rect()
  local plane = plane_for(camera, settings.plane)
  local axes, normal = PLANES[plane], { 0, 0, 0 }
  normal[axes[3]] = 1
  local centre, even = centre_of(camera, pw.vec3(normal)), camera.projection == "orthographic"
  local point = math.max(geometry.point_size(camera, camera.position:distance(centre)), 1e-30)
  local step = settings.unit * 10 ^ math.ceil(math.log(FINEST * point / settings.unit, 10))
  local reach = point * math.sqrt(width ^ 2 + height ^ 2) * (even and 0.75 or 1.1)
  return {
    plane = plane,
    u = centre[axes[1]],
    v = centre[axes[2]],
    radius = math.min(reach, MOST_LINES * step),
    point = point,
    step = step,
    even = even,
    color = line_color(settings, view),
    axes = settings.axes,
  },
    centre
end

---A chord of a disc, fading towards its rim.
---@param shape {vertices: number[][], colors: number[][], lines: integer[][]}
---@param even boolean
---@param axes integer[] The axis that it follows, and the one across it.
---@param offset number From the centre.
---@param radius number The disc's.
---@param color pw.Color
local function add_line(shape, even, axes, offset, radius, color)
  local r, g, b, alpha = color:unpack()
  local half, line = math.sqrt(1 - (offset / radius) ^ 2), {}
  for i, stop in ipairs(STOPS) do
    local vertex, inside = { 0, 0, 0 }, half ^ 2 * (1 - stop ^ 2)
    vertex[axes[1]], vertex[axes[2]] = stop * half * radius, offset
    line[i] = #shape.vertices + 1
    shape.vertices[line[i]] = vertex
    shape.colors[line[i]] = { r, g, b, alpha * (even and math.min(2 * inside, 1) or inside ^ 3) }
  end
  shape.lines[#shape.lines + 1] = line
end

---A line's strength and length follow the gap between it and its like, so nothing jumps when the step changes.
---In perspective, fine lines end sooner than coarse ones, before they crowd together in the distance.
---@param shape table
---@param layout pw.GridLayout
---@param axes integer[]
---@param middle number The centre, on the axis across the lines.
local function add_lines(shape, layout, axes, middle)
  local first = math.ceil((middle - layout.radius) / layout.step)
  for count = 0, math.floor(2 * layout.radius / layout.step) do
    local index = first + count
    local gap = layout.step * (index % 100 == 0 and 100 or index % 10 == 0 and 10 or 1)
    local strength = math.max(0, math.min(math.log(gap / layout.point / FINEST, 10) / 1.7, 1))
    local offset = (index * layout.step - middle) / layout.radius
    local radius = layout.even and 1 or math.min(FADE_GAPS * gap / layout.radius, 1)
    local color = index == 0 and layout.axes and AXIS_COLORS[axes[1]] or layout.color
    if math.abs(offset) < radius then
      add_line(shape, layout.even, axes, offset, radius, color:with_alpha(color.a * strength))
    end
  end
end

---The lines on a disc of radius 1.
---@param layout pw.GridLayout
---@return pw.Mesh?
local function mesh_of(layout)
  local shape, axes = { vertices = {}, colors = {}, lines = {} }, PLANES[layout.plane]
  add_lines(shape, layout, { axes[1], axes[2] }, layout.v)
  add_lines(shape, layout, { axes[2], axes[1] }, layout.u)
  return shape.lines[1] and pw.mesh.new(shape)
end

---Turning the camera leaves the layout as it was but for rounding, and must not build the lines again.
---@param old table
---@param new pw.GridLayout
local function same_layout(old, new)
  for key, value in pairs(new) do
    local slack = key == "point" and 1e-3 * value or key == "step" and 0 or 1e-3 * new.point
    if old[key] ~= value and not (math.type(old[key]) and math.abs(old[key] - value) < slack) then return false end
  end
  return true
end

---Moves the disc back along the lines of sight, which changes its depth and not its picture.
---@param camera pw.Camera
---@param lines pw.Object
---@param layout pw.GridLayout
---@param centre pw.Vec3
local function place(camera, lines, layout, centre)
  local eye = camera.position
  local back = layout.even and camera.target - eye or centre - eye
  local fraction = SUNK * layout.point / math.max(back:length(), layout.point)
  local position, scale = centre + back * fraction, layout.radius * (layout.even and 1 or 1 + fraction)
  if lines.position ~= position or lines.scale.x ~= scale then lines:set { position = position, scale = scale } end
end

---A plane that only stands in for the grid's own is a backdrop: it goes behind the scene, so as not to cut through it.
---@param camera pw.Camera
---@param centre pw.Vec3
---@param layout pw.GridLayout
---@return pw.Vec3 centre
local function behind_scene(camera, centre, layout)
  local _, farthest = camera:depth_range()
  local depth = math.min(farthest or camera:depth(camera.target), (camera.far or math.huge) - 2 * SUNK * layout.point)
  return centre + geometry.axes(camera) * (depth - camera:depth(centre))
end

---@class pw.GridSettings
---@field plane? "xz"|"xy"|"yz"
---@field unit? number Steps are this times a power of ten.
---@field color? string|pw.Color With none, it suits the background.
---@field axes? boolean Whether the lines through the origin have their axes' colours.
---@field visible? boolean

---@class pw.Grid: pw.Tool, pw.GridSettings
---@field step fun(): number The world distance between the finest lines that show clearly in the pointer's view.

local SETTINGS = {
  plane = { "xz", "xy", "yz" },
  unit = { type = "size", default = 1 },
  color = { type = "color" },
  axes = { type = "boolean", default = true },
  visible = { type = "boolean", default = true },
}

---@type fun(settings?: pw.GridSettings): pw.Grid
local start = tool("pickwire.grid", SETTINGS, function(scope, settings)
  local grids = PerView.new(scope, function(own, root)
    local props = { parent = root, pick = false, lit = false, color = "white", alpha_mode = "blend", layer = -1e6 }
    return { lines = own:add(props), layout = {} }
  end)
  local function is_wanted(view) return settings.visible and views.shows_scene(view) end
  PerView.each_frame(function()
    for view, grid in pairs(grids:update(is_wanted)) do
      local layout, centre = layout_of(settings, view)
      if not same_layout(grid.layout, layout) then
        grid.layout, grid.lines.mesh = layout, mesh_of(layout)
      end
      if layout.plane ~= settings.plane then centre = behind_scene(view.camera, centre, layout) end
      place(view.camera, grid.lines, grid.layout, centre)
    end
  end)
  return {
    step = function()
      local view = pw.pointer.view
      local layout = layout_of(settings, view and views.shows_scene(view) and view or pw.main_view)
      return layout.step / layout.point < 1.5 * FINEST and 10 * layout.step or layout.step
    end,
  }
end)

return start
