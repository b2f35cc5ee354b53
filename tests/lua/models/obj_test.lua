local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
local SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"

t.case("picks give the file's face and vertex across seams and materials", function()
  local cube = helpers.load("cube.obj", nil, { lit = false })
  t.equal(helpers.faces_of(cube.mesh), samples.CUBE_FACES)
  t.equal(helpers.vertices_of(cube.mesh), samples.CUBE_VERTICES)
  helpers.look_at(0.5, 0.5, 2)
  t.equal(pw.pick(t.at { 0.8, 0.3, 1 }).face, 4)
  t.equal(pw.pick(t.at { 0.2, 0.7, 1 }).face, 4)
  t.equal(pw.pick(t.at { 0.95, 0.95, 1 }).vertex, 7)
  t.equal(helpers.pixel_at { 0.5, 0.5, 1 }, { 0, 0, 255 })
  pw.camera.position = { 0.5, 0.5, -20 }
  t.equal(helpers.pixel_at { 0.5, 0.5, 0 }, { 255, 0, 0 })
end)

t.case("a colour given to pw.load replaces the materials'", function()
  helpers.load("cube.obj", nil, { lit = false, color = "#00ff00" })
  helpers.look_at(0.5, 0.5, 2)
  t.equal(helpers.pixel_at { 0.5, 0.5, 1 }, { 0, 255, 0 })
end)

t.case("parts keep the file's numbers, also when a name comes back", function()
  local model = helpers.load "parts.obj"
  t.equal(helpers.names_of(model.children), { "lid", "body", "wire" })
  t.equal(helpers.names_of(pw.find("body").children), { "front", "back" })
  t.equal(helpers.faces_of(pw.find("lid").mesh), { [1] = { 5, 6, 7, 8 }, [4] = { 4, 3, 2 } })
  t.equal(helpers.faces_of(pw.find("back").mesh), { [3] = { 3, 4, 8 } })
  t.equal(pw.find("back").mesh:vertex(8), { 0, 1, 1 })
  local line, points = table.unpack(pw.find("wire").children)
  t.equal(line.mesh:line(1), { 1, 2, 3 })
  t.equal(points.mesh:vertex_numbers(), { 7, 8 })
end)

t.case("the look goes to every part, and the rest to the model", function()
  local model = helpers.load("parts.obj", nil, { name = "mine", x = 5, tags = { "big" }, style = "wire" })
  t.equal({ model.name, model.x, model.tags }, { "mine", 5, { "big" } })
  t.equal({ pw.find("back").style, pw.find("back").x, pw.find("back").tags }, { "wire", 0, {} })
end)

t.case("textures split a part, and are found under Windows names", function()
  local folder = t.folder()
  pw.files.mkdir(folder .. "/art")
  helpers.write_image(folder .. "/art/two tone.png")
  t.write(
    folder .. "/my colours.mtl",
    "newmtl a\r\nmap_Kd -o 0 0 0 C:\\me\\art\\Two Tone.PNG\r\nnewmtl b\r\nKd 0 1 0\r\n"
  )
  local text = "mtllib my colours.mtl\n" .. SQUARE .. "usemtl b\nf 1 3 4\nusemtl a\nf 1/1 2/2 3/3\n"
  pw.load(t.write(folder .. "/m.obj", text), { lit = false })
  helpers.look_at(0.5, 0.5, 2)
  t.near(helpers.pixel_at { 0.75, 0.1, 0 }, { 0, 0, 255 }, 20)
  t.equal(helpers.pixel_at { 0.1, 0.75, 0 }, { 0, 255, 0 })
  local hit = pw.pick(t.at { 0.75, 0.1, 0 })
  t.equal({ hit.object.name, hit.face }, { "a", 2 })
end)

t.case("a missing MTL, material or texture is reported, and the model opens", function()
  local body = TRIANGLE .. "usemtl a\nf 1 2 3\n"
  t.equal(helpers.load("m.obj", "mtllib gone.mtl\n" .. body).mesh.face_count, 1)
  t.contains(helpers.warnings[1], "gone.mtl: no such file")
  helpers.load("cube.obj", "mtllib cube.mtl\n" .. body)
  t.contains(helpers.warnings[1], "material 'a' is in none")
  t.equal(helpers.load("cube.obj", "mtllib cube.mtl\n" .. TRIANGLE .. "usemtl unused\nf 1 2 3").texture, nil)
  t.contains(helpers.warnings[1], "a b.png: no such file")
end)

t.case("a concave face is one face from whichever corner it starts", function()
  local corners = "v 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\nf"
  helpers.look_at(1.5, 1.5, 4)
  for start = 0, 7 do
    local model = helpers.load(
      "u.obj",
      corners .. samples.each({ 0, 1, 2, 3, 4, 5, 6, 7 }, function(k) return " " .. (start + k) % 8 + 1 end)
    )
    local area = 0
    for cell = 0, 8 do
      local hit = pw.pick(t.at { cell % 3 + 0.4, cell // 3 + 0.5, 0 })
      area = area + (hit and hit.face == 1 and 1 or 0)
    end
    t.equal({ area, pw.pick(t.at { 1.5, 2, 0 }) }, { 7 })
    model:remove()
  end
end)

t.case("a disc of 300 corners is one face", function()
  local lines, face = {}, {}
  for i = 1, 300 do
    lines[i], face[i] = ("v %.6f %.6f 0\n"):format(math.cos(i * math.pi / 150), math.sin(i * math.pi / 150)), i
  end
  local mesh = helpers.load("disc.obj", table.concat(lines) .. "f " .. table.concat(face, " ")).mesh
  t.equal({ mesh.face_count, mesh.triangle_count, mesh:face(1) }, { 1, 298, face })
end)

t.case("a millimetre part ten thousand kilometres out keeps its digits", function()
  local text = "o a\nv 10000000.001 0 0\nv 10000000.002 0 0\nv 10000000.001 0.001 0\nf 1 2 3\n"
  helpers.load("far.obj", text .. "o b\nv -1e7 0 0\nv -1e7 1 0\nv -1e7 0 1\nf 4 5 6\n")
  t.equal(pw.find("a").mesh:vertex(2), { 10000000.002, 0, 0 })
  local hit = pw.raycast({ 10000000.0012, 0.0002, 1 }, { 0, 0, -1 })
  t.near(hit.position, { 10000000.0012, 0.0002, 0 }, 1e-8)
  t.equal(pw.raycast({ 10000000.0019, 0.0009, 1 }, { 0, 0, -1 }), nil)
end)

t.case("a file of several megabytes has every line once, and errors name theirs", function()
  local lines, count = {}, 40000
  for i = 1, count do
    lines[i] = ("v %d.5 0 0\r\nv 0 %d \\\r\n 0\r\nv 0 0 -%d # a remark\r\nf -3 -2 -1\r\n"):format(i, i, i)
  end
  local mesh = helpers.load("long.obj", table.concat(lines)).mesh
  t.equal({ mesh.vertex_count, mesh.face_count }, { 3 * count, count })
  for i = 1, count do
    local a, b, c = table.unpack(mesh:face(i))
    t.ok(a == 3 * i - 2 and mesh:vertex(a).x == i + 0.5 and mesh:vertex(b).y == i and mesh:vertex(c).z == -i)
  end
  helpers.refuses("long.obj", table.concat(lines) .. "v 1 x 3", ("line %d:"):format(5 * count + 1), "found 'x'")
end)

t.case("vertices alone are a point cloud", function()
  local mesh = helpers.load("cloud.obj", TRIANGLE).mesh
  t.equal({ mesh.vertex_count, mesh.face_count }, { 3, 0 })
  t.equal(helpers.warnings, {})
  helpers.load("cut.obj", SQUARE:sub(1, -2))
  t.contains(helpers.warnings[1], "may be cut off")
end)

t.case("mistakes are refused with their line", function()
  helpers.refuses("m.obj", TRIANGLE .. "f 1 2 4\nf 1 2 3\n", "line 4:", "no vertex 4")
  helpers.refuses("m.obj", TRIANGLE .. "f 0 1 2\n", "line 4:", "no vertex 0")
  helpers.refuses("m.obj", TRIANGLE .. "f -4 1 2\n", "line 4:", "no vertex -4")
  helpers.refuses("m.obj", TRIANGLE .. "\nf 1 2", "line 5:", "fewer than 3")
  helpers.refuses("m.obj", SQUARE .. "f 1/1 2/2 3/5\n", "line 9:", "no texture coordinate 5")
  helpers.refuses("m.obj", "v 1,5 2 3\n", "line 1:", "'1,5'")
  helpers.refuses("m.obj", "v 1 2 nan\n", "NaN or infinite")
  helpers.refuses("m.obj", "v 1 2 none\n", "line 1:", "'none'")
  helpers.refuses("m.obj", "v 1 2 1e999\n", "line 1:", "'1e999'")
  helpers.refuses("m.obj", TRIANGLE .. "v 1 2 3e38\nf 1 2 4\n", "vertex 4", "beyond 1e+18")
  helpers.refuses("m.obj", TRIANGLE .. "v 1 2", "line 4:", "the line ends")
  helpers.refuses("m.obj", SQUARE .. "f 1/1 2/2 3/", "line 9:", "cut off")
  helpers.refuses("m.obj", "<html>\n", "line 1:", "OBJ statement")
  helpers.refuses("m.obj", "# nothing\n", "no faces, lines or points")
  helpers.refuses("m.obj", "", "empty")
end)

t.case("Windows's spellings of NaN pass in a normal, and are no comment in a vertex", function()
  local triangle = "v 0 0 0\nv 1 0 0\nv 0 1 %s\nvn -1.#IND00 1.#QNAN0 -1.#INF\nf 1//1 2//1 3//1\n"
  t.equal(helpers.load("m.obj", triangle:format "2.# a comment").mesh:vertex(3), { 0, 1, 2 })
  helpers.refuses("m.obj", triangle:format "-1.#IND00", "NaN or infinite")
end)

t.case("a texture's scale and offset move its own faces' uvs", function()
  local folder = t.folder()
  t.write(folder .. "/a.ppm", "P6 1 1 255\n\0\255\0")
  t.write(folder .. "/m.mtl", "newmtl moved\nmap_Kd -s 2 4 1 -o 0.25 a.ppm\nnewmtl still\nmap_Kd a.ppm\n")
  local vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nvt 1 1\n"
  local faces = "usemtl moved\nf 1/1 2/2 3/3\nusemtl still\nf 3/3 2/2 4/4\n"
  pw.load(t.write(folder .. "/m.obj", "mtllib m.mtl\n" .. vertices .. faces))
  t.near(pw.raycast({ 0.25, 0.125, 1 }, { 0, 0, -1 }).uv, { 0.75, 0.5, 0 }, 1e-6)
  t.near(pw.raycast({ 0.75, 0.875, 1 }, { 0, 0, -1 }).uv, { 0.75, 0.875, 0 }, 1e-6)
end)
