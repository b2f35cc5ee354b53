-- The meshes that widgets are made of. Each is kept for as long as something shows it.
local card = require "pickwire.tool.card"
local pw = require "pickwire"

local shapes = {}

local STROKE = 0.8 -- Half the width of an icon's line.

-- Lines through points in a square of 16.
local ICONS = {
  check = { { 4, 8.5 }, { 7, 11.5 }, { 12, 5 } },
  down = { { 4.5, 6.5 }, { 8, 10 }, { 11.5, 6.5 } },
  right = { { 6.5, 4.5 }, { 10, 8 }, { 6.5, 11.5 } },
}

---@type table<string, pw.Mesh>
local made = setmetatable({}, { __mode = "v" })

---@param key string
---@param build fun(...): table What `pw.mesh.new` takes.
---@return pw.Mesh
local function kept(key, build, ...)
  local mesh = made[key] or pw.mesh.new(build(...))
  made[key] = mesh
  return mesh
end

---@return pw.Mesh mesh From the origin to the size.
function shapes.rounded(width, height, radius)
  return kept(("ddd"):pack(width, height, radius), card.rounded, width, height, radius)
end

local function stroke(points)
  local vertices, faces = {}, {}
  for i = 2, #points do
    local from, to = pw.vec3(points[i - 1]), pw.vec3(points[i])
    local along = (to - from):normalized() * STROKE
    local across = pw.vec3(-along.y, along.x, 0)
    local corners = { from - along - across, to + along - across, to + along + across, from - along + across }
    faces[i - 1] = { #vertices + 1, #vertices + 2, #vertices + 3, #vertices + 4 }
    table.move(corners, 1, 4, #vertices + 1, vertices)
  end
  return { vertices = vertices, faces = faces }
end

---@param name "check"|"down"|"right"
---@return pw.Mesh
function shapes.icon(name) return kept(name, stroke, ICONS[name]) end

local function grid(columns, rows, color_at)
  local vertices, colors, uvs, faces = {}, color_at and {}, {}, {}
  for row = 0, rows do
    for column = 0, columns do
      local i, x, y = #vertices + 1, column / columns, row / rows
      vertices[i], uvs[i] = { x, y }, { x, y }
      if colors then colors[i] = color_at(x, y) end
      if row > 0 and column > 0 then faces[#faces + 1] = { i - columns - 2, i - columns - 1, i, i - 1 } end
    end
  end
  return { vertices = vertices, colors = colors, uvs = uvs, faces = faces }
end

---A unit square whose colour varies over it.
---@param key string Names the colours.
---@param color_at? fun(x: number, y: number): number[]
---@return pw.Mesh
function shapes.square(key, columns, rows, color_at) return kept("square " .. key, grid, columns, rows, color_at) end

---A unit square of upright stripes.
---@param colors pw.Color[]
---@return pw.Mesh
function shapes.stripes(colors)
  local vertices, faces, corners = { { 0, 0 }, { 0, 1 } }, {}, {}
  for i, color in ipairs(colors) do
    vertices[2 * i + 1], vertices[2 * i + 2] = { i / #colors, 0 }, { i / #colors, 1 }
    faces[i] = { 2 * i - 1, 2 * i + 1, 2 * i + 2, 2 * i }
    table.move({ color, color, color, color }, 1, 4, #corners + 1, corners)
  end
  return pw.mesh.new { vertices = vertices, faces = faces, colors = corners }
end

return shapes
