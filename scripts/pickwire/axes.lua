-- Three labelled arms that show which way X, Y and Z point: in a corner of each view, or at the world's origin.
local PerView = require "pickwire.tool.per_view"
local geometry = require "pickwire.common.geometry"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local tool = require "pickwire.tool"
local views = require "pickwire.common.views"

local AXES = {
  { name = "X", direction = pw.vec3(1, 0, 0), color = "#ef6158" },
  { name = "Y", direction = pw.vec3(0, 1, 0), color = "#6cc26f" },
  { name = "Z", direction = pw.vec3(0, 0, 1), color = "#5b9cf5" },
}
local CORNERS = { bottom_left = { 0, 1 }, bottom_right = { 1, 1 }, top_left = { 0, 0 }, top_right = { 1, 0 } }
local BALL, MARGIN = 17, 22

---@param scope pw.Scope
---@param root pw.Object
---@param axis table
---@return fun(tip: pw.Vec3, size: number, base: number) point_at `tip` is in the window's frame, with z away from the
---viewer. The arm takes layers a little above `base`.
local function add_arm(scope, root, axis)
  local stem = scope:add { parent = root, mesh = "rect", color = axis.color }
  local ball = scope:add { parent = root, mesh = "circle", scale = BALL, color = axis.color }
  local letter = scope:add { parent = root, text = axis.name, font_size = 11, align = "center", color = "#10131a" }
  return function(tip, size, base)
    local x, y, layer = tip.x * size, tip.y * size, base + 3 * (11 - math.floor(10 * tip.z))
    local length, angle = math.sqrt(x ^ 2 + y ^ 2), math.deg(math.atan(y, x))
    stem:set { position = { x / 2, y / 2 }, scale = { math.max(length, 1), 2, 1 }, rotation = angle, layer = layer }
    local middle = { math.floor(x + 0.5), math.floor(y + 0.5) }
    ball:set { position = middle, layer = layer + 1 }
    letter:set { position = middle, layer = layer + 2 }
  end
end

---@param camera pw.Camera
---@param point pw.Vec3
---@return pw.Vec3 seen Its window point, and in z its distance in front of the camera.
local function project(camera, point)
  local x, y = camera:project(point)
  return pw.vec3(x, y, camera:depth(point))
end

---The edges of what docked panels leave of a view. One that is hosted lies on a panel, not under it.
---@param view pw.View
---@return number left, number top, number right, number bottom
local function free_part(view)
  local window, left, top, width, height = pw.window, view:rect()
  if view:host() then return left, top, left + width, top + height end
  return math.max(left, window.margin_left),
    math.max(top, window.margin_top),
    math.min(left + width, window.width - window.margin_right),
    math.min(top + height, window.height - window.margin_bottom)
end

---Where the arms start, in the window and in the world.
---@param settings table
---@param view pw.View
---@return pw.Vec3? point Nil if that place does not show, or if the arms would reach out of the view.
---@return pw.Vec3 anchor
local function start_of(settings, view)
  local corner, inset = CORNERS[settings.place], settings.size + MARGIN
  if not corner then
    local origin = pw.vec3(0, 0, 0)
    local x, y = views.locate(view, origin)
    return x and pw.vec3(x, y, 0), origin
  end
  local left, top, right, bottom = free_part(view)
  local spare_x, spare_y = right - left - 2 * inset, bottom - top - 2 * inset
  local x, y = left + inset + corner[1] * spare_x, top + inset + corner[2] * spare_y
  local shows = math.min(spare_x, spare_y) >= -MARGIN and pw.view_at(x, y) == view
  return shows and pw.vec3(x, y, 0) or nil, view.camera.target
end

---A world direction as it is seen at `anchor`, with a length of about 1.
---@param camera pw.Camera
---@param anchor pw.Vec3
---@param direction pw.Vec3
---@return pw.Vec3
local function seen_at(camera, anchor, direction)
  local from = project(camera, anchor)
  local nudge = geometry.point_size(camera, math.max(math.abs(from.z), 1e-9))
  local step = project(camera, anchor + direction * nudge) - from
  return pw.vec3(step.x, step.y, step.z / nudge)
end

---Adds the three arms for one view.
---@param scope pw.Scope
---@param view pw.View
---@param settings table
---@return fun() follow_camera
local function add_tripod(scope, view, settings)
  local root = scope:add { space = "screen", pick = false, visible = false }
  local arms, shown, shown_layer = {}, {}, nil
  for i, axis in ipairs(AXES) do
    arms[i] = add_arm(scope, root, axis)
  end
  return function()
    local point, anchor = start_of(settings, view)
    if root.visible ~= (point ~= nil) then root.visible = point ~= nil end
    if not point then return end
    if root.position ~= point then root.position = point end
    local layer = views.layer_over(view, layers.AXES)
    for i, axis in ipairs(AXES) do
      local tip = seen_at(view.camera, anchor, axis.direction)
      if shown[i] ~= tip * settings.size or layer ~= shown_layer then arms[i](tip, settings.size, layer) end
      shown[i] = tip * settings.size
    end
    shown_layer = layer
  end
end

---@class pw.AxesSettings
---@field place? "bottom_left"|"bottom_right"|"top_left"|"top_right"|"origin"
---@field size? number An arm's length in points.
---@field visible? boolean

---@class pw.Axes: pw.Tool, pw.AxesSettings

local SETTINGS = {
  place = { "bottom_left", "bottom_right", "top_left", "top_right", "origin" },
  size = { type = "size", default = 36 },
  visible = { type = "boolean", default = true },
}

---@type fun(settings?: pw.AxesSettings): pw.Axes
local start = tool("pickwire.axes", SETTINGS, function(scope, settings)
  local tripods = PerView.new(scope, function(own, _, view) return add_tripod(own, view, settings) end)
  local function is_wanted(view) return settings.visible and views.shows_scene(view) end
  PerView.each_frame(function()
    for _, follow_camera in pairs(tripods:update(is_wanted)) do
      follow_camera()
    end
  end)
  return {}
end)

return start
