-- PLY, STL and OFF.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local function changed(name, from, to) return (samples.files[name]:gsub(from, to, 1)) end

for _, name in ipairs { "text.ply", "big.ply", "cube.off" } do
  t.case(name .. " keeps its polygons and numbers", function()
    local mesh = helpers.load(name).mesh
    t.equal(helpers.faces_of(mesh), samples.CUBE_FACES)
    t.equal(helpers.vertices_of(mesh), samples.CUBE_VERTICES)
  end)
end

for _, name in ipairs { "text.ply", "big.ply", "little.ply" } do
  t.case(name .. " has its vertex colours and face data", function()
    local mesh = helpers.load(name, nil, { lit = false }).mesh
    t.equal({ mesh:face_data("label", 1), mesh:face_data("label", 6) }, { 10, 60 })
    helpers.look_at(0.5, 0.5, 2)
    t.equal(helpers.pixel_at { 0.5, 0.5, 1 }, { 255, 0, 0 })
  end)
end

t.case("face colours and edges", function()
  local cube, triangle = helpers.load("cube.off").mesh, helpers.load("lines.ply").mesh
  t.equal({ cube:face_color(4), cube:face_color(3) }, { { 0, 1, 0, 1 } })
  t.near(triangle:face_color(1), { 1, 0.5, 0, 1 }, 0.003)
  t.equal(triangle:line(1), { 1, 3 })
end)

t.case("a binary PLY whose last face alone is a quad", function()
  local count, rows = 140000, {}
  for i = 1, count do
    rows[i] = i < count and ("<Bi4i4i4"):pack(3, 0, 1, 2 + i % 2) or ("<Bi4i4i4i4"):pack(4, 0, 1, 2, 3)
  end
  local header = "ply\r\nformat binary_little_endian 1.0\r\nelement vertex 4\r\nproperty float x\r\n"
    .. "property float y\r\nproperty float z\r\nelement face %d\r\nproperty list uchar int vertex_indices\r\n"
  local bytes = header:format(count) .. "end_header\r\n" .. samples.SQUARE:sub(1, 48) .. table.concat(rows)
  local mesh = helpers.load("m.ply", bytes).mesh
  t.equal({ mesh:face(1), mesh:face(count - 2), mesh:face(count) }, { { 1, 2, 4 }, { 1, 2, 3 }, { 1, 2, 3, 4 } })
end)

t.case("a binary STL that starts with 'solid' equals its text twin, with corners welded", function()
  t.equal(#samples.files["binary.stl"], 684)
  local binary, text = helpers.load "binary.stl", helpers.load "text.stl"
  t.equal({ binary.mesh.face_count, binary.mesh.vertex_count, binary:bounds() }, { 12, 8, { 0, 0, 0 }, { 1, 1, 1 } })
  t.equal(helpers.faces_of(text.mesh), helpers.faces_of(binary.mesh))
  t.equal(helpers.vertices_of(text.mesh), helpers.vertices_of(binary.mesh))
  t.equal(#binary.mesh:neighbours(7), 3)
  t.equal(helpers.load("binary.stl", samples.files["binary.stl"] .. "\n").mesh.face_count, 12)
end)

t.case("the solids of a text STL are parts, and their faces are numbered through", function()
  local model = helpers.load("m.stl", samples.files["text.stl"] .. changed("text.stl", "cube", "the lid"))
  t.equal(helpers.names_of(model.children), { "cube", "the lid" })
  t.equal(model.children[2].mesh:face_numbers()[1], 13)
end)

t.case("OFF with its counts on the keyword's line, or with no keyword", function()
  for _, header in ipairs { "OFF 3 1 0\n", "OFF3 1 0\n", "3 1 0\n" } do
    t.equal(helpers.load("m.off", header .. "0 0 0\n1 0 0\n0 1 0\n3 0 1 2").mesh:face(1), { 1, 2, 3 })
  end
end)

t.case("doubles far from the origin stay exact", function()
  local header = "ply\nformat binary_big_endian 1.0\nelement vertex 2\nproperty double x\nproperty double y\n"
  local bytes = header .. "property double z\nend_header\n" .. samples.pack(">d", { 1e7 + 0.001, 0, 0, 1e7, 0.1, 0 })
  t.equal(helpers.vertices_of(helpers.load("m.ply", bytes).mesh), { { 1e7 + 0.001, 0, 0 }, { 1e7, 0.1, 0 } })
end)

t.case("counts that the file is too short for are refused before any memory is taken", function()
  helpers.refuses("m.ply", changed("little.ply", "vertex 8", "vertex 200000000"), "cut off", "200000000")
  helpers.refuses("m.ply", changed("text.ply", "face 6", "face 99999999999"), "line 11:", "over the limit")
  helpers.refuses("m.off", changed("cube.off", "8 6", "200000000 6"), "line 3:", "cut off")
  helpers.refuses("m.stl", ("c80<I4"):pack("", 4000000000) .. ("\0"):rep(100), "byte offset 184", "cut off")
end)

t.case("mistakes are refused with their place", function()
  helpers.refuses("m.ply", changed("text.ply", "4 3 2 1 0", "4 3 2 1 8"), "line 23:", "index 8 is out of range")
  helpers.refuses("m.ply", changed("text.ply", "vertex 8", "vertex 7"), "line 22:")
  helpers.refuses("m.ply", changed("text.ply", "1 0 0 255", "1 0 0 0 255"), "line 16:", "the line to end")
  helpers.refuses("m.off", changed("cube.off", "8 6", "7 6"), "line 11:")
  helpers.refuses("m.ply", changed("text.ply", "1 0 0 255", "1 0 255"), "line 16:", "the line ends")
  helpers.refuses("m.ply", changed("text.ply", "float y", "real y"), "line 6:", "'real' is not a PLY type")
  helpers.refuses("m.ply", changed("little.ply", "\3\3\0\0\0", "\3\9\0\0\0"), "byte offset", "index 9")
  helpers.refuses("m.off", changed("cube.off", "4 3 2 1 0", "4 3 2 1 8"), "line 12:", "below 8")
  helpers.refuses("m.stl", changed("text.stl", "endloop", "loop"), "line 7:", "'loop'")
  helpers.refuses("m.step", "ISO-10303-21;", "not supported", ".obj")
  t.raises(function() pw.load "nowhere.stl" end, "mesh_formats_test.lua:", "nowhere.stl", "no such file")
end)

t.case("binary PLY faces that start out all of one size, and then stay so or do not", function()
  for _, order in ipairs { { "<", "little" }, { ">", "big" } } do
    for _, faces in ipairs {
      { { 1, 2, 3, 4 }, { 2, 3, 4, 5 }, { 5, 4, 2, 1 } },
      { { 1, 2, 3, 4 }, { 2, 3, 4 }, { 5, 4, 3, 2, 1 } },
      { { 1, 2, 3 }, { 2, 3, 4 }, { 5, 4, 3, 2, 1 } },
    } do
      local bytes = ("ply\nformat binary_%s_endian 1.0\nelement vertex 5\n"):format(order[2])
        .. "property double x\nproperty double y\nproperty double z\nelement face 3\n"
        .. "property list uchar short other\nproperty list uchar int vertex_indices\nproperty float size\nend_header\n"
      for i = 1, 5 do
        bytes = bytes .. (order[1] .. "ddd"):pack(i / 10, i * i, 0)
      end
      for _, face in ipairs(faces) do
        bytes = bytes .. (order[1] .. "BhB"):pack(1, 7, #face)
        for _, vertex in ipairs(face) do
          bytes = bytes .. (order[1] .. "i4"):pack(vertex - 1)
        end
        bytes = bytes .. (order[1] .. "f"):pack(#face)
      end
      local mesh = helpers.load("m.ply", bytes).mesh
      t.equal(
        { helpers.faces_of(mesh), mesh:vertex(3), mesh:face_data("size", 3) },
        { faces, { 0.3, 9, 0 }, #faces[3] }
      )
    end
  end
end)

t.case("a binary STL whose count was left at zero", function()
  local facet = ("<ffffffffffffI2"):pack(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0)
  t.equal(helpers.load("m.stl", ("\0"):rep(84) .. facet:rep(3)).mesh.face_count, 3)
end)
