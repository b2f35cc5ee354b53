-- Measurements in a saved scene. There each is a line with a label, which any program can show, and whose data says
-- what it is anchored to.
local pw = require "pickwire"

local saved = {}

local TAG = "pickwire-measurement"

---@param parent? pw.Object
---@param point pw.Vec3 In the world.
---@return pw.Vec3
local function place_under(parent, point)
  if not parent then return point end
  local ok, own = pcall(parent.to_local, parent, point) -- It fails if the parent is scaled to no thickness.
  return ok and own or point
end

---Adds a measurement to the file, if all of its objects are going into that.
---@param e pw.Event The `scene:saving` event.
---@param anchors pw.Anchor[]
---@param measurement pw.Measurement
---@param color any
function saved.add(e, anchors, measurement, color)
  local points, line = {}, {}
  for i, anchor in ipairs(anchors) do
    if not e.includes(anchor.object) then return end
    points[i], line[i] = place_under(e.root, measurement.points[i]), i
  end
  local object = e.add {
    name = "Measurement " .. measurement.text,
    parent = e.root,
    mesh = pw.mesh.new { vertices = points, lines = { line } },
    color = color,
    lit = false,
    wire_width = 2,
    tags = { TAG },
    data = { anchors = anchors },
  }
  local middle = points[3] and points[2] or points[1]:lerp(points[2], 0.5)
  e.add { parent = object, text = measurement.text, position = middle, color = color, align = "bottom" }
end

---@param data any
---@return pw.Anchor[]? anchors Nil unless it is what `saved.add` wrote, and all of its objects have been loaded.
local function anchors_in(data)
  local anchors = type(data) == "table" and data.anchors
  if type(anchors) ~= "table" or #anchors < 2 or #anchors > 3 then return nil end
  for _, anchor in ipairs(anchors) do
    if type(anchor) ~= "table" or getmetatable(anchor.object) ~= "pw.Object" then return nil end
    if getmetatable(anchor.point or anchor.fixed) ~= "pw.vec3" then return nil end
  end
  return anchors
end

---Removes the objects that stand for measurements from the scene.
---@return pw.Anchor[][] measurements
function saved.take()
  local taken = {}
  for _, object in ipairs(pw.all(TAG)) do
    local anchors = not object.removed and anchors_in(object.data)
    if anchors then
      taken[#taken + 1] = anchors
      object:remove()
    end
  end
  return taken
end

return saved
