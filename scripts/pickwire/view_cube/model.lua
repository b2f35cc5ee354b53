-- What the view cube is made of: 6 faces, 12 bevelled edges and 8 corners, in a view of their own. The faces' names are
-- labels in an off-screen view, which is their texture, so that they turn with the faces.
local pw = require "pickwire"

local NOBODY = "pickwire.view_cube" -- No object has this tag, so a view with it shows only what is given to it.
local FLAT = 0.72 -- The share of a side that is its face. The rest is bevel.
local CELL = 60 -- Points for each name in the texture. Near the size on screen, the letters stay sharp.
local COLORS = { "#dfe3ea", "#aeb6c4", "#8d97a8" } -- Of a face, an edge and a corner.
local HOVERED, INK, WIRE = "#7fb4ff", "#0c0e12", "#4a5261"
local NAMES = { ["0 0 1"] = "FRONT", ["0 0 -1"] = "BACK", ["1 0 0"] = "RIGHT", ["-1 0 0"] = "LEFT" }
NAMES["0 1 0"], NAMES["0 -1 0"] = "TOP", "BOTTOM"

---A vertex has one coordinate of 1 or -1, and the others are FLAT or -FLAT. A facet has those that lie farthest out
---in its direction.
---@param direction pw.Vec3 Of -1, 0 and 1.
---@return pw.Vec3[] vertices Anticlockwise; a face's from its name's bottom left.
local function facet(direction)
  local steps, vertices = direction:dot(direction), {}
  for i = 0, 23 do
    local vertex = { FLAT, FLAT, FLAT }
    vertex[i // 8 + 1] = 1
    for axis = 1, 3 do
      if i >> (axis - 1) & 1 == 1 then vertex[axis] = -vertex[axis] end
    end
    if direction:dot(vertex) > 1 + (steps - 1) * FLAT - 1e-9 then vertices[#vertices + 1] = pw.vec3(vertex) end
  end
  local is_level = direction.x == 0 and direction.z == 0
  local right = is_level and pw.vec3(1, 0, 0) or pw.vec3(0, 1, 0):cross(direction)
  local up = direction:cross(right)
  local function angle(vertex) return math.atan(vertex:dot(up), vertex:dot(right)) end
  table.sort(vertices, function(a, b) return angle(a) < angle(b) end)
  return vertices
end

---@param scope pw.Scope
---@param props table
---@return pw.View view One that ends with the scope.
local function add_view(scope, props)
  local view = pw.view(props)
  view:set { tag = NOBODY, camera = { projection = "orthographic", target = { 0, 0, 0 }, controls = false } }
  scope:defer(function() view:remove() end)
  return view
end

---Writes a name in the next cell of the texture.
---@param scope pw.Scope
---@param names pw.View
---@param cell integer From 0.
---@param name string
---@return number[][] uvs
local function write_name(scope, names, cell, name)
  scope:add { view = names, x = cell - 2.5, text = name, font_size = 13, align = "center", color = INK }
  local left, right = cell / 6, (cell + 1) / 6
  return { { left, 0 }, { right, 0 }, { right, 1 }, { left, 1 } }
end

---@param scope pw.Scope
---@return pw.View view
---@return pw.Object cube Each of its children has its `direction` in its data.
return function(scope)
  local names = add_view(scope, { name = "view cube's names", size = { 6 * CELL, CELL }, background = "white" })
  names.camera:set { position = { 0, 0, 10 }, height = 1 }
  local view = add_view(scope, { name = "view cube", background = "transparent", visible = false })
  view.camera:set { position = { 0, 0, 10 }, height = 3.1 }
  local cube, cell = scope:add { view = view, cursor = "hand" }, 0
  for i = 0, 26 do
    local x, y, z = i % 3 - 1, i // 3 % 3 - 1, i // 9 - 1
    local direction, name = pw.vec3(x, y, z), NAMES[("%d %d %d"):format(x, y, z)]
    local color = COLORS[x * x + y * y + z * z]
    if color then
      local vertices = facet(direction)
      local faces, uvs = { { 1, 2, 3, vertices[4] and 4 } }, name and write_name(scope, names, cell, name)
      cell = cell + (name and 1 or 0)
      local part = scope:add {
        parent = cube,
        mesh = pw.mesh.new { vertices = vertices, faces = faces, uvs = uvs },
        texture = name and names,
        color = color,
        lit = false,
        style = "solid_wire",
        wire_color = WIRE,
        cull = "back",
        data = { direction = direction },
      }
      part:on("enter", function() part.color = HOVERED end)
      part:on("leave", function() part.color = color end)
    end
  end
  return view, cube
end
