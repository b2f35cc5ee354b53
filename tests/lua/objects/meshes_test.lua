local pw = require "pickwire"
local t = require "pickwire.test"

-- 4 5 6
-- 1 2 3
local function two_quads()
  return pw.mesh.new {
    vertices = { { 0, 0 }, { 1, 0 }, { 2, 0 }, { 0, 1 }, { 1, 1 }, { 2, 1 } },
    faces = { { 1, 2, 5, 4 }, { 2, 3, 6, 5 } },
    lines = { { 1, 2, 3 } },
  }
end

t.case("a mesh gives back what it was made of", function()
  local mesh = two_quads()
  t.equal({ mesh.vertex_count, mesh.face_count, mesh.triangle_count, mesh.line_count }, { 6, 2, 4, 1 })
  t.equal({ mesh:vertex(6), mesh:face(2), mesh:line(1) }, { { 2, 1, 0 }, { 2, 3, 6, 5 }, { 1, 2, 3 } })
  t.equal({ mesh:faces_around(2), mesh:faces_around(6), mesh:neighbours(1) }, { { 1, 2 }, { 2 }, { 2 } })
  t.equal({ mesh:face_normal(1), mesh:face_numbers() }, { { 0, 0, 1 }, { 1, 2 } })
  t.ok(pw.add({ mesh = mesh }).mesh == mesh)
end)

t.case("vertices keep their doubles", function()
  local mesh = pw.mesh.new { vertices = { { 1e10 + 0.001, 0.1, 0 }, { 1e10, 0.2, 0 } } }
  mesh:set_vertex(2, { 1e10 + 0.002, 0.3, 1 / 3 })
  t.equal({ mesh:vertex(1), mesh:vertex(2) }, { { 1e10 + 0.001, 0.1, 0 }, { 1e10 + 0.002, 0.3, 1 / 3 } })
end)

t.case("a wrong description names the entry", function()
  local corners = {}
  for i = 1, 120 do
    corners[i] = { i, i % 2 }
  end
  t.raises(
    function() pw.mesh.new { vertices = corners, faces = { { 1, 2, 3 }, { 0, 1, 2 } } } end,
    "faces[2]",
    "vertex 0"
  )
  t.raises(function() pw.mesh.new { vertices = corners, faces = { { 1, 2 } } } end, "faces[1]", "at least 3")
  t.raises(function() pw.mesh.new { vertices = corners, colors = { "red" } } end, "colors has 1", "120 vertices")
  t.raises(function() pw.mesh.new { vertices = corners, face = {} } end, "did you mean 'faces'")
  t.raises(function() pw.mesh.new { faces = {} } end, "vertices must be a list")
  corners[110] = { 1, 0 / 0 }
  t.raises(function() pw.mesh.new { vertices = corners } end, "the y of vertices[110]")
  t.raises(function() pw.mesh.shpere() end, "did you mean 'sphere'")
  t.raises(function() pw.mesh.sphere { segments = 1e9, rings = 1e9 } end)
  t.raises(function() two_quads():vertex(7) end, "no vertex 7", "from 1 to 6")
end)

t.case("an edit shows in all that were given the mesh, and in none that named the same built-in", function()
  local a, b = pw.add { mesh = "box" }, pw.add { mesh = "box" }
  local c = pw.add { mesh = a.mesh }
  a.mesh:set_vertex(1, { -3, -3, -3 })
  t.equal({ (a:bounds()), (b:bounds()), (c:bounds()) }, { { -3, -3, -3 }, { -0.5, -0.5, -0.5 }, { -3, -3, -3 } })
  t.equal(pw.add({ mesh = "box" }).mesh:vertex(1), b.mesh:vertex(1))
  a.mesh = "box"
  t.equal({ (a:bounds()), (c:bounds()) }, { { -0.5, -0.5, -0.5 }, { -3, -3, -3 } })
end)

t.case("faces take colours and data, one at a time or by the list", function()
  local mesh = pw.mesh.box { segments = 2 }
  mesh:set_face_color({ 1, 24 }, "gold")
  mesh:set_face_color(1, nil)
  t.raises(function() mesh:set_face_color({ 2, 25 }, "red") end, "no face 25")
  t.equal({ mesh:face_color(24), mesh:face_color(1), mesh:face_color(2) }, { pw.color "gold" })
  t.equal(mesh:face_data("label", 1), nil)
  mesh:set_face_data("label", { 3, 9 }, 2)
  mesh:set_face_data("label", 4, 0.5)
  t.equal({ mesh:face_data("label", 9), mesh:face_data("label", 1) }, { 2, 0 })
  t.equal({ mesh:faces_by_data "label", mesh:face_data_names() }, { { [2] = { 3, 9 }, [0.5] = { 4 } }, { "label" } })
end)

t.case("set replaces what it is given, and keeps what still fits", function()
  local mesh = two_quads()
  local object, version = pw.add { mesh = mesh }, mesh.version
  mesh:set_face_color(2, "red")
  mesh:set { vertices = { { 0, 0 }, { 2, 0 }, { 4, 0 }, { 0, 2 }, { 2, 2 }, { 4, 2 } } }
  t.equal({ select(2, object:bounds()), mesh:face_color(2) }, { { 4, 2, 0 }, pw.color "red" })
  t.ok(mesh.version ~= version)
  t.raises(function() mesh:set { vertices = { { 0, 0 } } } end)
  t.equal(mesh.vertex_count, 6)
  mesh:set { faces = { { 1, 3, 6 } }, lines = {} }
  t.equal({ mesh.face_count, mesh.line_count, mesh:face_color(1) }, { 1, 0 })
end)

t.case("a model's part counts in the file's own numbers", function()
  local obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nv 6 0 0\nv 5 1 0\nv 6 1 0\no a\nf 1 2 3\no b\nf 4 5 6\nf 5 7 6\n"
  local mesh = pw.load(t.write(t.folder() .. "/parts.obj", obj)).children[2].mesh
  t.equal({ mesh:face_numbers(), mesh:vertex_numbers() }, { { 2, 3 }, { 4, 5, 6, 7 } })
  t.equal({ mesh:face(3), mesh:vertex(7), mesh:neighbours(2) }, { { 5, 7, 6 }, { 6, 1, 0 }, { 3 } })
  t.raises(function() mesh:face(1) end, "no face 1", "from 2 to 3")
end)
