-- Saving, loading, and whole runs of the program.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local QUIETLY = { on_warning = function() end } -- Not every format can hold all of a built-in mesh.

local function run(...)
  local command = { pw.executable, ... }
  for i, word in ipairs(command) do
    command[i] = "'" .. word:gsub("'", "'\\''") .. "'"
  end
  assert(os.execute(table.concat(command, " ") .. " >/dev/null"))
end

local function saved_torus(size, extension)
  local path, torus = t.folder() .. "/torus." .. extension, scenes.torus(size)
  pw.save(path, nil, QUIETLY)
  torus:remove()
  return path
end

local function torus_package(size)
  local packages, torus = dofile(pw.files.path "../lua/models/packages.lua"), scenes.torus(size)
  local mesh, lines = torus.mesh, { '<object id="1"><mesh><vertices>' }
  for i = 1, mesh.vertex_count do
    lines[#lines + 1] = ('<vertex x="%.6f" y="%.6f" z="%.6f"/>'):format(torus:to_world(mesh:vertex(i)):unpack())
  end
  lines[#lines + 1] = "</vertices><triangles>"
  for i = 1, mesh.face_count do
    local face = mesh:face(i)
    for k = 3, #face do
      lines[#lines + 1] = ('<triangle v1="%d" v2="%d" v3="%d"/>'):format(face[1] - 1, face[k - 1] - 1, face[k] - 1)
    end
  end
  lines[#lines + 1] = "</triangles></mesh></object>"
  torus:remove()
  return t.write(t.folder() .. "/torus.3mf", packages.zip(packages.parts(packages.model(table.concat(lines, "\n")))))
end

-- Points on a slope, a metre apart.
local function saved_cloud(size)
  local across, along, side = pw.array.zeros(size), pw.array.zeros(size), math.ceil(size ^ 0.5)
  for i = 1, size do
    across[i], along[i] = i % side, i // side
  end
  local mesh = pw.mesh.new { vertices = pw.array.stack(across + 500000, along + 5600000, across / 4) }
  mesh:set_vertex_data("point_source_id", across)
  local path, cloud = t.folder() .. "/cloud.las", pw.add { mesh = mesh }
  pw.camera:fit(cloud)
  pw.save(path)
  cloud:remove()
  return path
end

local function saved_volume(size)
  local vtk, side = dofile(pw.files.path "../lua/models/vtk_files.lua"), math.floor(size ^ (1 / 3) + 0.5)
  local block = vtk.block(side, side, side)
  block.PointData = { { "U", "Float32", block.points } }
  return t.write(t.folder() .. "/block.vtu", vtk.xml(block))
end

local function loading(path)
  local model, copy = nil, path
  return function()
    model = pw.load(copy)
    pw.pick(420, 360)
  end, function(round)
    if model then model:remove() end
    local renamed = path:gsub("%.%w+$", round .. "%0") -- A file that has been read before comes from a cache.
    assert(os.rename(copy, renamed))
    copy = renamed
  end
end

return function(bench)
  for _, extension in ipairs { "glb", "ply", "stl", "obj", "vtp" } do
    bench("save ." .. extension, "triangles", 2000, 2000000, function(size)
      local path = t.folder() .. "/torus." .. extension
      scenes.torus(size)
      return function() pw.save(path, nil, QUIETLY) end
    end)
    bench(
      "load and pick ." .. extension,
      "triangles",
      2000,
      2000000,
      function(size) return loading(saved_torus(size, extension)) end
    )
  end
  bench("load and pick .3mf", "triangles", 2000, 2000000, function(size) return loading(torus_package(size)) end)
  bench("load and pick ASCII .vtu", "cells", 1000, 125000, function(size) return loading(saved_volume(size)) end)
  bench("load and pick .las", "points", 2000, 2000000, function(size) return loading(saved_cloud(size)) end)
  bench("save .las", "points", 2000, 2000000, function(size)
    local path = saved_cloud(size)
    pw.load(path)
    return function() pw.save(path) end
  end)
  bench("save objects", "objects", 100, 100000, function(size)
    local path = t.folder() .. "/boxes.glb"
    scenes.boxes(size)
    return function() pw.save(path) end
  end)
  bench("save objects that all differ", "objects", 100, 100000, function(size)
    local path = t.folder() .. "/boxes.glb"
    for i, box in ipairs(scenes.boxes(size)) do
      box:set { name = "bin " .. i, color = ("#%06x"):format(i), data = { level = math.random() } }
    end
    return function() pw.save(path) end
  end)
  bench("load objects", "objects", 100, 100000, function(size)
    local path, group = t.folder() .. "/boxes.glb", pw.add {}
    scenes.boxes(size, { parent = group })
    pw.save(path)
    group:remove()
    return loading(path)
  end)
  bench("JSON there and back", "records", 100, 100000, function(size)
    local records = {}
    for i = 1, size do
      records[i] = { name = "bin " .. i, level = math.random() }
    end
    return function() pw.json.decode(pw.json.encode(records)) end
  end)
  bench("pickwire render SCENE", "objects", 5, 100000, function(size)
    local source = [[
      local pw = require "pickwire"
      for i = 0, %d do
        pw.add { mesh = "box", position = { i %% 50, i // 50 %% 50, i // 2500 }, scale = 0.6, style = "solid_wire" }
      end
    ]]
    local path = t.write(t.folder() .. "/main.lua", source:format(size - 1))
    return function() run("render", path, "-o", path .. ".png") end
  end)
  bench("pickwire info MODEL", "triangles", 2000, 2000000, function(size)
    local path = saved_torus(size, "ply")
    return function() run("info", path) end
  end)
end
