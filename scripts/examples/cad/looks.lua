-- How shapes appear in the window.
local pw = require "pickwire"
local shapes = require "shapes"

local looks = {}

local UNIT = { kind = "circle", points = { pw.vec3(0, 0), pw.vec3(1, 0) }, color = "#000000" }
local CENTRE_MARK = { { { -0.08, 0 }, { 0.08, 0 } }, { { 0, -0.08 }, { 0, 0.08 } } }
-- The side of a label that faces its dimension line, for each eighth of a turn that the label may lie towards.
local FACING = { [0] = "left", "bottom_left", "bottom", "bottom_right", "right", "top_right", "top", "top_left" }

---@param strokes pw.Vector[][]
---@param filled? boolean Whether the first stroke, which ends where it starts, has a face inside it.
---@return pw.Mesh
function looks.mesh(strokes, filled)
  local vertices, lines = {}, {}
  for i, stroke in ipairs(strokes) do
    lines[i] = {}
    for j, point in ipairs(stroke) do
      vertices[#vertices + 1] = point
      lines[i][j] = #vertices
    end
  end
  local faces = filled and { table.move(lines[1], 1, #lines[1] - 1, 1, {}) } or nil
  return pw.mesh.new { vertices = vertices, lines = lines, faces = faces }
end

---Circles of the same fill and fineness share a mesh.
---@type table<string, pw.Mesh>
local circles = setmetatable({}, { __mode = "v" })

---@param shape cad.Shape
---@return pw.Mesh
local function mesh_of(shape)
  local is_circle, sides = shape.kind == "circle", shapes.span(shape) < 10 and 48 or 144
  local key = sides .. (shape.fill or "")
  if is_circle and circles[key] then return circles[key] end
  local strokes = shapes.strokes(is_circle and UNIT or shape, sides)
  if is_circle then table.move(CENTRE_MARK, 1, 2, 2, strokes) end
  local mesh = looks.mesh(strokes, shape.fill ~= nil)
  if shape.fill then mesh:set_face_color(1, shape.fill) end
  if is_circle then circles[key] = mesh end
  return mesh
end

---@param shape cad.Shape
---@return pw.Props
function looks.body(shape)
  local is_circle = shape.kind == "circle"
  return {
    mesh = mesh_of(shape),
    position = is_circle and shape.points[1] or { 0, 0 },
    scale = is_circle and shapes.span(shape) or 1,
    color = shape.color,
    lit = false,
    wire_width = shape.kind == "dimension" and 1 or 2,
  }
end

---@param shape cad.Shape A dimension.
---@return pw.Props
function looks.label(shape)
  local dimension = shapes.dimension(shape)
  return {
    text = " " .. dimension.text .. " ",
    position = dimension.middle,
    align = FACING[math.floor(shapes.angle(dimension.outward) / 45 + 0.5) % 8],
    color = shape.color,
    font_size = 13,
  }
end

return looks
