local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

-- A square of side 40 around the origin, whose vectors take its right side to the right and all of it up.
local function square(props)
  local mesh =
    pw.mesh.new { vertices = { { -20, -20 }, { 20, -20 }, { 20, 20 }, { -20, 20 } }, faces = { { 1, 2, 3, 4 } } }
  mesh:set_vertex_data("U", { { 0, 5, 0 }, { 4, 5, 0 }, { 4, 5, 0 }, { 0, 5, 0 } })
  return stage.add({ mesh = mesh, warp = { data = "U", scale = 10 } }):set(props or {})
end

stage.case("the picture, picks, areas, rays, wires and bounds follow, and the mesh stays", function()
  local object = square()
  t.near(stage.extent(), { 140, 50, 220, 90 }, 1e-9)
  t.equal({ object:bounds() }, { { -20, 30, 0 }, { 60, 70, 0 } })
  local hit = pw.pick(215, 55)
  t.equal({ hit.object, hit.face, hit.vertex, hit.instance }, { object, 1, 3 })
  t.near(hit.position, { 55.5, 64.5, 0 })
  t.equal(pw.pick(160, 120), nil)
  t.equal(pw.raycast({ 50, 50, 9 }, { 0, 0, -1 }).object, object)
  t.equal(pw.raycast({ 0, 0, 9 }, { 0, 0, -1 }), nil)
  t.near(pw.pick(224, 47, { radius = 9, element = "vertex" }).position, { 60, 70, 0 })
  t.equal(pw.pick_area { rect = { 200, 40, 40, 70 }, element = "vertex" }, { { object = object, elements = { 2, 3 } } })
  t.equal(pw.pick_area { rect = { 130, 40, 100, 60 }, inside = true }, { object })
  t.equal(object.mesh:vertex(3), { 20, 20, 0 })
  t.equal({ #pw.all(), pw.stats().objects, pw.stats().triangles }, { 1, 1, 2 })
  object:set { style = "wire", wire_width = 4 }
  t.near(stage.extent(), { 138, 48, 222, 92 }, 0.51)
end)

stage.case("it follows the scale, the vectors, the mesh and the object", function()
  local object = square()
  t.frame()
  object.warp.scale = -2
  t.near(stage.extent(), { 140, 110, 172, 150 }, 1e-9)
  object.mesh:set_vertex_data("U", { { 0, 0 }, { -10, 0 }, { 0 / 0, 0 }, { 0, 0 } })
  t.near(stage.extent(), { 140, 100, 200, 140 }, 1)
  object.mesh:set_vertex(1, { -50, -20 })
  t.near(stage.extent(), { 110, 100, 200, 140 }, 1)
  object.mesh:set_face_color(1, "red")
  stage.shows(160, 120, "red")
  object.x = 100
  t.near(stage.extent(), { 210, 100, 300, 140 }, 1)
  object.warp = nil
  t.near(stage.extent(), { 210, 100, 280, 140 }, 1)
  object.warp = "U"
  t.equal(object.warp, { data = "U", scale = 1 })
  object.mesh = "rect" -- It has no such data, and so stays at rest.
  t.equal({ object:bounds() }, { { 99.5, -0.5, 0 }, { 100.5, 0.5, 0 } })
end)

stage.case("the light falls on the moved shape", function()
  local object = square { lit = true }
  object.mesh:set_vertex_data("U", { { 0, 0, 2 }, { 0, 0, -2 }, { 0, 0, -2 }, { 0, 0, 2 } })
  pw.add { mesh = "rect", color = "white", scale = 40, x = 100, rotation = { 0, 45, 0 } }
  t.frame()
  stage.shows(160, 120, { t.pixel(260, 120) }, 1)
  t.near(pw.pick(160, 120).normal, { math.sqrt(0.5), 0, math.sqrt(0.5) })
end)

stage.case("a warped object is coloured by its data, as that changes", function()
  local object = square()
  object.mesh:set_vertex_data("T", { 0, 0, 0, 0 })
  object.color_by = { data = "T", map = { "blue", "red" }, range = { 0, 1 } }
  stage.shows(215, 55, "blue")
  object.mesh:set_vertex_data("T", { 1, 2, 3, 4 }, 1)
  stage.shows(215, 55, "red")
end)

stage.case("small movements far from the origin keep their precision", function()
  local mesh = pw.mesh.new { vertices = { { 5e6, 0 }, { 5e6 + 1, 0 }, { 5e6, 1 } }, faces = { { 1, 2, 3 } } }
  mesh:set_vertex_data("U", { { 1e-3, 0, 0 }, { 1e-3, 0, 0 }, { 1e-3, 0, 0 } })
  t.near(pw.add({ mesh = mesh, warp = "U" }):bounds(), { 5e6 + 1e-3, 0, 0 }, 1e-8)
end)

stage.case("a mistake is named, and changes nothing", function()
  local object = square()
  object.mesh:set_vertex_data("T", { 1, 2, 3, 4 })
  t.raises(function() object.warp = "u" end, "unknown vertex data 'u'", "'U'")
  t.raises(function() object:set { warp = "T" } end, "a vector for each vertex", "'T' has 1 number")
  t.raises(function() object.warp = { data = "U", scale = 0 / 0 } end, "warp's scale")
  t.raises(function() object.warp = true end, "warp must be")
  t.equal(object.warp, { data = "U", scale = 10 })
end)

stage.case("a warped object shows the data of a new mesh that has the same shape and vectors", function()
  local object = stage.add { mesh = "box" }
  local function fill(mesh, name, value)
    local values = {}
    for i = 1, mesh.vertex_count do
      values[i] = value
    end
    mesh:set_vertex_data(name, values)
  end
  fill(object.mesh, "U", { 0.1, 0, 0 })
  fill(object.mesh, "T", 0.5)
  object:set { warp = "U", color_by = { data = "T", map = { "blue", "red" }, range = { 0.5, 1.5 } } }
  local other = object:clone { visible = false }
  fill(other.mesh, "T", 1.5)
  stage.shows(160, 120, "blue")
  object.mesh = other.mesh
  stage.shows(160, 120, "red")
end)
