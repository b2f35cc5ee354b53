-- Three labelled arms that show which way X, Y and Z point: in a corner of the window, or at the world's origin.
local geometry = require "pickwire.common.geometry"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local tool = require "pickwire.tool"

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
---@return fun(tip: pw.Vec3, size: number) point_at `tip` is in the window's frame, with z away from the viewer.
local function add_arm(scope, root, axis)
  local stem = scope:add { parent = root, mesh = "rect", color = axis.color }
  local ball = scope:add { parent = root, mesh = "circle", scale = BALL, color = axis.color }
  local letter = scope:add { parent = root, text = axis.name, font_size = 11, align = "center", color = "#10131a" }
  return function(tip, size)
    local x, y, layer = tip.x * size, tip.y * size, layers.AXES - 100 * math.floor(10 * tip.z)
    local length, angle = math.sqrt(x ^ 2 + y ^ 2), math.deg(math.atan(y, x))
    stem:set { position = { x / 2, y / 2 }, scale = { math.max(length, 1), 2, 1 }, rotation = angle, layer = layer }
    local middle = { math.floor(x + 0.5), math.floor(y + 0.5) }
    ball:set { position = middle, layer = layer + 1 }
    letter:set { position = middle, layer = layer + 2 }
  end
end

---@param point pw.Vec3
---@return pw.Vec3 seen Its window point, and in z its distance in front of the camera.
local function project(point)
  local x, y = pw.camera:project(point)
  return pw.vec3(x, y, pw.camera:depth(point))
end

---Where the arms start, in the window and in the world. Nothing if the origin is behind the camera.
---@param settings table
---@return pw.Vec3? point
---@return pw.Vec3 anchor
local function start_of(settings)
  local corner, inset = CORNERS[settings.place], settings.size + MARGIN
  if corner then
    local window = pw.window
    local width = window.width - window.margin_left - window.margin_right - 2 * inset
    local height = window.height - window.margin_top - window.margin_bottom - 2 * inset
    local x, y = window.margin_left + corner[1] * width, window.margin_top + corner[2] * height
    return pw.vec3(inset + x, inset + y, 0), pw.camera.target
  end
  local origin = pw.vec3(0, 0, 0)
  local seen = project(origin)
  local in_sight = seen.z > 0 or pw.camera.projection == "orthographic"
  return in_sight and pw.vec3(seen.x, seen.y, 0) or nil, origin
end

---A world direction as it is seen at `anchor`, with a length of about 1.
---@param anchor pw.Vec3
---@param direction pw.Vec3
---@return pw.Vec3
local function seen_at(anchor, direction)
  local from = project(anchor)
  local nudge = geometry.point_size(pw.camera, math.max(math.abs(from.z), 1e-9))
  local step = project(anchor + direction * nudge) - from
  return pw.vec3(step.x, step.y, step.z / nudge)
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
  local root = scope:add { space = "screen", pick = false, visible = false }
  local arms, shown = {}, {}
  for i, axis in ipairs(AXES) do
    arms[i] = add_arm(scope, root, axis)
  end
  pw.on("before_draw", function()
    local point, anchor = start_of(settings)
    local visible = settings.visible and point ~= nil
    if root.visible ~= visible then root.visible = visible end
    if not (point and visible) then return end
    if root.position ~= point then root.position = point end
    for i, axis in ipairs(AXES) do
      local tip = seen_at(anchor, axis.direction)
      if shown[i] ~= tip * settings.size then arms[i](tip, settings.size) end
      shown[i] = tip * settings.size
    end
  end)
  return {}
end)

return start
