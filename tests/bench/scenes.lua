-- What the benchmarks work on. Everything fits a cube of side 100 around the origin.
local pw = require "pickwire"
local t = require "pickwire.test"

local scenes = {}

local function anywhere() return { 100 * math.random() - 50, 100 * math.random() - 50, 100 * math.random() - 50 } end
scenes.anywhere = anywhere

function scenes.look(round)
  pw.camera.target, pw.camera.position = { 0, 0, 0 }, { 170 * math.sin(0.05 * round), 60, 170 * math.cos(0.05 * round) }
end

function scenes.orbit(round)
  scenes.look(round + 1)
  t.frame()
end

function scenes.boxes(count, props)
  local boxes, size = {}, 40 / count ^ (1 / 3)
  for i = 1, count do
    boxes[i] = pw.add { mesh = "box", position = anywhere(), scale = size, color = { 0.3 + i % 7 / 10, 0.6, 0.4 } }
    if props then boxes[i]:set(props) end
  end
  scenes.look(0)
  return boxes
end

-- Hills, as one patch of 10,000 points that is repeated with Arrays: ten million vectors would take gigabytes in Lua.
function scenes.cloud(count)
  local patch, parts = {}, {}
  for i = 1, 10000 do
    local x, z = 99 * math.random() - 50, 99 * math.random() - 50
    patch[i] = { x, 10 * math.sin(x / 9) * math.cos(z / 7), z }
  end
  patch = pw.array(patch, { type = "f32" })
  for i = 1, count // 10000 do
    local shift = pw.array({ math.random(), 0, math.random() }, { type = "f32" })
    parts[i] = (patch + shift):bytes()
  end
  local vertices = pw.array(table.concat(parts), { type = "f32", shape = { count, 3 } })
  return pw.add { mesh = pw.mesh.new { vertices = vertices }, point_size = 2 }
end

function scenes.torus(triangles, props)
  local rings = math.floor(math.sqrt(triangles / 8))
  local torus =
    pw.add { mesh = pw.mesh.torus { segments = 4 * rings, rings = rings }, scale = 120, rotation = { 50, 0, 0 } }
  scenes.look(0)
  return torus:set(props or {})
end

return scenes
