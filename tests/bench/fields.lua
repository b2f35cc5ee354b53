-- Showing a mesh's named data: colours, warps and instances.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

-- A torus whose vertex data "U" is its own positions, and "T" their heights.
local function torus(triangles, props)
  local object, positions = scenes.torus(triangles), {}
  for i = 1, object.mesh.vertex_count do
    positions[i] = object.mesh:vertex(i)
  end
  local vectors = pw.array(positions, { type = "f32" })
  object.mesh:set_vertex_data("U", vectors)
  object.mesh:set_vertex_data("T", vectors:column(2))
  return object:set(props)
end

local function arrows(count)
  local position = {}
  for i = 1, count do
    position[i] = scenes.anywhere()
  end
  scenes.look(0)
  local instances = { position = position, direction = position, scale = 80 / count ^ (1 / 3) }
  return pw.add { mesh = "arrow", instances = instances }
end

return function(bench)
  for name, color_by in pairs { ["a colour map"] = "T", contours = { data = "T", bands = 10, contours = 10 } } do
    bench("frame: " .. name, "triangles", 2000, 1000000, function(size)
      torus(size, { color_by = color_by })
      return scenes.orbit
    end)
  end
  bench("new values, and a frame", "triangles", 2000, 1000000, function(size)
    local mesh = torus(size, { color_by = "T" }).mesh
    local values = mesh:vertex_data "T"
    return function(round)
      mesh:set_vertex_data("T", values * (round + 1))
      t.frame()
    end
  end)
  bench("a new warp scale, and a frame", "triangles", 2000, 1000000, function(size)
    local object = torus(size, { warp = "U" })
    return function(round)
      object.warp.scale = round / 100
      t.frame()
    end
  end)
  bench("frame: arrows", "instances", 100, 100000, function(size)
    arrows(size)
    return scenes.orbit
  end)
  bench("new directions, and a frame", "instances", 100, 100000, function(size)
    local object = arrows(size)
    local positions = object.instances.position
    return function(round)
      object.instances.direction = positions + round
      t.frame()
    end
  end)
end
