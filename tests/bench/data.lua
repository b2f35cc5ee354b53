-- Named data on meshes, and meshes that deform.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local function positions_of(mesh)
  local rows = {}
  for i = 1, mesh.vertex_count do
    rows[i] = mesh:vertex(i)
  end
  return pw.array(rows, { type = "f32" })
end

local function cloud(size)
  local mesh = pw.add({ mesh = pw.mesh.new { vertices = pw.array.zeros(size, 3, "f32") }, visible = false }).mesh
  mesh:set_vertex_data("class", pw.array.zeros(size, "u8"))
  return mesh
end

return function(bench)
  bench("set all of a mesh's vertex data", "vertices", 1000, 500000, function(size)
    local mesh, steps = cloud(size), pw.array.zeros(2, size, "f32")
    return function(round) mesh:set_vertex_data("T", steps[round % 2 + 1]) end
  end)
  bench("relabel half of a cloud, undoably", "points", 1000, 4000000, function(size)
    local mesh = cloud(size)
    local half = mesh:vertex_numbers({ array = true }):slice(1, size // 2)
    return function(round) pw.undoable("label", mesh.set_vertex_data, mesh, "class", half, round + 1) end
  end)
  bench("move all of a mesh's vertices, and draw", "triangles", 2000, 500000, function(size)
    local mesh = scenes.torus(size).mesh
    local rest = positions_of(mesh)
    local shapes = { rest, rest * 0.9 }
    return function(round)
      mesh:set { vertices = shapes[round % 2 + 1] }
      t.frame()
    end
  end)
end
