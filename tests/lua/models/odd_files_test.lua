-- OBJ, PLY, STL and OFF files that bend their formats as real programs do.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local NAN = 0 / 0
local XYZ = "float x; float y; float z"
local FACES = "list uchar int vertex_indices"
local SQUARE = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
local BINARY = "binary_little_endian"

local function warned(...) helpers.warned(helpers.warnings, ...) end
local function as_obj(vertices) return (vertices:gsub("[^\n]+", "v %0")) end
local function faces(name, bytes) return helpers.faces_of(helpers.load(name, bytes).mesh) end

t.case("points with no position are left out, and the others keep their numbers", function()
  local text, numbers = "nan nan nan\n1 2 3\n0 -INF 0\n-1.#IND00 0 0\n4 5 6\n", { NAN, NAN, NAN, 1, 2, 3 }
  table.move({ 0, -math.huge, 0, NAN, 0, 0, 4, 5, 6 }, 1, 9, 7, numbers)
  for _, file in ipairs {
    { "m.obj", as_obj(text) },
    { "m.obj", as_obj(text) .. "p 1 2 3 4 5\n" },
    { "m.off", "OFF\n5 0 0\n" .. text },
    { "m.ply", helpers.ply("element vertex 5;" .. XYZ, text) },
    { "m.ply", helpers.ply("element vertex 5;" .. XYZ, samples.pack("<f", numbers), BINARY) },
    { "m.ply", helpers.ply("element vertex 5; double x; double y; double z", samples.pack("<d", numbers), BINARY) },
  } do
    local cloud = helpers.load(file[1], file[2])
    t.equal(helpers.vertices_of(cloud.mesh), { [2] = { 1, 2, 3 }, [5] = { 4, 5, 6 } })
    t.equal({ cloud:bounds() }, { { 1, 2, 3 }, { 4, 5, 6 } })
    warned "NaN or infinite are left out: 3 of 5"
    for _, ending in ipairs { "ply", "obj" } do
      local path = t.folder() .. "/copy." .. ending
      pw.save(path, cloud)
      local copy = pw.load(path, nil, { on_warning = function() end })
      t.equal(helpers.vertices_of(copy.mesh), helpers.vertices_of(cloud.mesh))
    end
  end
end)

t.case("a face with such a vertex is left out, and the others keep their numbers", function()
  local vertices, rows = "0 0 0\n1 0 0\nnan 1 0\n0 1 0\n", "3 0 1 2\n3 0 1 3\n"
  local facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex %s 1 0\nendloop\nendfacet\n"
  for _, file in ipairs {
    { "m.obj", as_obj(vertices) .. "f 1 2 3\nf 1 2 4\n" },
    { "m.off", "OFF\n4 2 0\n" .. vertices .. rows },
    { "m.ply", helpers.ply(("element vertex 4; %s; element face 2; %s"):format(XYZ, FACES), vertices .. rows) },
    { "m.stl", "solid\n" .. facet:format "NaN" .. facet:format "0" .. "endsolid\n" },
    { "m.stl", helpers.stl("", { { 0, 0, 0, 1, 0, 0, NAN, 1, 0, 0 }, { 0, 0, 0, 1, 0, 0, 0, 1, 0, 0 } }) },
  } do
    t.equal(faces(file[1], file[2]), { [2] = { 1, 2, 4 } })
    warned "1 of 4, and the faces or lines that use them: 1"
    t.equal(pw.raycast({ 0.2, 0.2, 1 }, { 0, 0, -1 }).face, 2)
  end
end)

t.case("a face with two vertices keeps its number", function()
  local rows = "2 0 1\n3 0 2 3\n"
  for name, bytes in pairs {
    ["m.obj"] = as_obj(SQUARE) .. "f 1 2\nf 1 3 4\n",
    ["m.off"] = "OFF\n4 2 0\n" .. SQUARE .. rows,
    ["m.ply"] = helpers.ply(("element vertex 4; %s; element face 2; %s"):format(XYZ, FACES), SQUARE .. rows),
  } do
    t.equal(faces(name, bytes), { { 1, 2, 2 }, { 1, 3, 4 } })
    warned "fewer than 3 vertices"
  end
end)

t.case("PLY strips are triangles that all face one way", function()
  local header = ("element vertex 4; %s; element tristrips 1; list int %%s vertex_indices"):format(XYZ)
  local corners = samples.SQUARE:sub(1, 48)
  t.equal(faces("m.ply", helpers.ply(header:format "int", SQUARE .. "4 0 1 3 2\n")), { { 1, 2, 4 }, { 4, 2, 3 } })
  for _, bytes in ipairs {
    helpers.ply(header:format "int", SQUARE .. "8 0 1 2 -1 0 2 3 -1\n"),
    helpers.ply(header:format "int", SQUARE .. "9 0 1 2 2 2 0 0 2 3\n"),
    helpers.ply(header:format "uint", corners .. samples.pack("<i4", { 7, 0, 1, 2, -1, 0, 2, 3 }), BINARY),
  } do
    t.equal(faces("m.ply", bytes), { { 1, 2, 3 }, { 1, 3, 4 } })
    warned()
  end
  helpers.refuses("m.ply", helpers.ply(header:format "int", SQUARE .. "3 0 1 4\n"), "line 14:", "out of range")
end)

t.case("the numbers of an OFF or PLY file may be spread over lines in any way", function()
  local numbers = SQUARE .. "3 0 1 2\n3 0 2 3\n"
  local header = ("element vertex 4; %s; element face 2; %s"):format(XYZ, FACES)
  for _, body in ipairs { (numbers:gsub(" ", "\n")), (numbers:gsub("\n", " ")), (numbers:gsub("3 0", "3\n0")) } do
    for _, counts in ipairs { "OFF\n4 2 0\n", "OFF 4 2 5 ", "OFF\n4\n2\n0\n" } do
      t.equal(faces("m.off", counts .. body), { { 1, 2, 3 }, { 1, 3, 4 } })
      warned()
    end
    t.equal(faces("m.ply", helpers.ply(header, body)), { { 1, 2, 3 }, { 1, 3, 4 } })
    warned()
  end
  local mesh = helpers.load("m.off", "OFF\n4 2 0\n" .. SQUARE .. "3 0 1\n2 255 0 0\n3\n0 2 3\n").mesh
  t.equal({ mesh:face(2), mesh:face_color(1), mesh:face_color(2) }, { { 1, 3, 4 }, { 1, 0, 0, 1 } })
  helpers.refuses("m.off", "OFF\n4 2 0\n" .. SQUARE .. "3 0 1\n3 0 2 3\n", "line 7:", "the line ends")
end)

t.case("a text STL may have several statements on a line", function()
  local facet = "facet normal 0 0 1 outer loop vertex 0 0 0 vertex 1 0 0\nvertex 0 1 0 end loop endfacet "
  t.equal(faces("m.stl", "solid a\n" .. facet .. facet .. "endsolid a"), { { 1, 2, 3 }, { 1, 2, 3 } })
end)

t.case("lines and values that a header does not count are left out", function()
  t.equal(helpers.load("m.ply", helpers.ply("element vertex 3;" .. XYZ, SQUARE)).mesh.vertex_count, 3)
  warned "line 11: a line after those that the header counts"
  t.equal(faces("m.off", "OFF\n4 1 0\n" .. SQUARE .. "3 0 1 2\n3 0 2 3\n3 0 1 3\n"), { { 1, 2, 3 } })
  warned "line 8: a line after those that the header counts is left out (the first of 2)"
  t.equal(faces("m.off", "OFF\n4 1 0\n" .. SQUARE:gsub("\n", " 7\n") .. "3 0 1 2 5\n"), { { 1, 2, 3 } })
  warned("line 3: values that the header does not announce", "line 7: a face's colour is left out")
  local header = ("element vertex 4; %s; element face 1; %s; uchar red; uchar green; uchar blue"):format(XYZ, FACES)
  local mesh = helpers.load("m.ply", helpers.ply(header, SQUARE .. "3 0 1 2 9 1 1 1 1 1 1 1 1 1\n")).mesh
  t.equal({ mesh:face(1), mesh:face_color(1) }, { { 1, 2, 3 } })
  warned("more values than the header lists", "face properties are left out: red, green, blue")
end)

t.case("a stray line in an OBJ is left out, unless it is a damaged vertex or face", function()
  local vertices = as_obj(SQUARE)
  t.equal(faces("m.obj", "Exported by hand, 2020\n" .. vertices .. "-----\n// x\n12\nf 1 2 4\n\0"), { { 1, 2, 4 } })
  warned "line 1: a line that is no OBJ statement is left out (the first of 4)"
  helpers.refuses("m.obj", "v1 2 3\n" .. vertices .. "f 1 2 3\n", "line 1:", "'v1'")
  helpers.refuses("m.obj", vertices .. "0.5 2 3\nf 1 2 3\n", "line 5:", "'0.5'")
end)

t.case("OBJ continuations, joined files and references to nothing", function()
  local text = "o the \\\n  lid\n" .. as_obj(SQUARE) .. "\239\187\191v 2 2 2\nvt 0 0\nf 1/0/0 2/0/0 \\ \t\r\n5/0/0\n"
  local model = helpers.load("m.obj", text)
  t.equal({ model.name, model.mesh:face(1) }, { "the lid", { 1, 2, 5 } })
  warned()
end)

t.case("an MTL map's options come in any order, and its name may have blanks and digits", function()
  local obj = "mtllib m.mtl\n" .. as_obj(SQUARE) .. "vt 0 0\nvt 1 0\nvt 0 1\nusemtl a b\nf 1/1 2/2 4/3\n"
  for _, map in ipairs {
    "-s 2 4 1 -o 0.25 0 0 1 -a #2.ppm",
    "-clamp off -o 0.25 -bm 1 -S 2 4 -mm 0 1 1 -a #2.ppm",
    '-blendu on -s 2 4 -o 0.25 -imfchan r "1 -a #2.ppm"',
    "-o 0.25 b 1.ppm -s 2 4 1",
    "-o 0.25 \\\n -s 2 4 \\\n b 1.ppm",
  } do
    local folder = t.folder()
    t.write(folder .. "/1 -a #2.ppm", "P6 1 1 255\n\0\255\0")
    t.write(folder .. "/b 1.ppm", "P6 1 1 255\n\0\255\0")
    t.write(folder .. "/m.mtl", "newmtl a b\nmap_Kd " .. map .. "\n")
    local model = pw.load(t.write(folder .. "/m.obj", obj), nil, { on_warning = error })
    t.ok(model.texture, map)
    t.near(pw.raycast({ 0.25, 0.125, 1 }, { 0, 0, -1 }).uv, { 0.75, 0.5, 0 }, 1e-6, map)
    model:remove()
  end
end)

t.case("a map_d of its own cuts holes, which a save keeps", function()
  local uvs = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
  local obj = "mtllib m.mtl\n" .. as_obj(SQUARE) .. uvs .. "usemtl a\nf 1/1 2/2 3/3 4/4\n"
  local function check(path, color)
    local model = pw.load(path, { lit = false }, { on_warning = error })
    helpers.look_at(0.5, 0.5, 2)
    t.equal({ helpers.pixel_at { 0.75, 0.5, 0 }, pw.pick(t.at { 0.25, 0.5, 0 }) }, { color })
    return model
  end
  local folder = t.folder()
  t.write(folder .. "/green.ppm", "P6 1 1 255\n\0\255\0")
  t.write(folder .. "/mask.ppm", "P6 4 1 255\n" .. ("\0"):rep(6) .. ("\255"):rep(6))
  for material, color in pairs {
    ["map_d mask.ppm\nmap_Kd green.ppm"] = { 0, 255, 0 },
    ["Kd 1 0 0\nmap_d mask.ppm"] = { 255, 0, 0 },
  } do
    t.write(folder .. "/m.mtl", "newmtl a\n" .. material)
    local model = check(t.write(folder .. "/m.obj", obj), color)
    pw.save(folder .. "/copy.obj", model)
    model:remove()
    check(folder .. "/copy.obj", color):remove()
  end
  t.write(folder .. "/m.mtl", "newmtl a\nmap_Kd green.ppm\nmap_d gone.ppm\n")
  local warnings, model = pw.collect_warnings(pw.load, folder .. "/m.obj", nil, { on_warning = function() end })
  helpers.warned(warnings, "gone.ppm: no such file")
  t.ok(model.texture)
end)

t.case("a unit or an up axis that a comment declares is the model's", function()
  local function info(name, bytes)
    local found = pw.model_info(helpers.load(name, bytes))
    return { found.unit or "none", found.up }
  end
  local function obj(comment) return info("m.obj", comment .. "\n" .. as_obj(SQUARE)) end
  local function ply(comments) return info("m.ply", helpers.ply(comments .. "; element vertex 4;" .. XYZ, SQUARE)) end
  t.equal(obj "# This file uses centimeters as units for non-parametric coordinates.", { "cm", { 0, 1, 0 } })
  t.equal(obj "# Alias OBJ Model File\r\n#File units = inches", { "inch", { 0, 1, 0 } })
  t.equal(obj "# A unit cube in a box", { "none", { 0, 1, 0 } })
  t.equal(ply "comment Units in mm; comment Vertical Axis: z", { "mm", { 0, 0, 1 } })
  t.equal(ply "comment depth units mm; comment up axis -Y", { "none", { 0, -1, 0 } })
  t.equal(info("m.stl", helpers.stl("Part UNITS=in", { { 0, 0, 0, 1, 0, 0, 0, 1, 0, 0 } })), { "inch", { 0, 0, 1 } })
end)
