-- What a load of an OBJ or PLY file leaves out, and what a save to OBJ, PLY or STL cannot hold, is said by name.
local helpers = require "helpers"
local pw = require "pickwire"
local t = require "pickwire.test"

local TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
local POINT = "element vertex 1; float x; float y; float z"

local function save(ending, root)
  local path = t.folder() .. "/copy." .. ending
  return pw.collect_warnings(pw.save, path, root, { on_warning = function() end }), path
end

t.case("a PLY's other elements and properties are named at the load, and again at a save", function()
  local header = POINT
    .. "; float confidence; float confidence; list uchar int none; element camera 1; float focal; element grid 0; int n"
  local model = helpers.load("m.ply", helpers.ply(header, "0 0 0 1 1 0\n35\n"))
  helpers.warned(helpers.warnings, "vertex properties are left out: confidence, none", "elements are left out: camera")
  model:clone({ parent = model }).mesh:set_vertex(1, { 1, 1, 1 })
  for _, ending in ipairs { "ply", "glb" } do
    t.contains(save(ending, model)[1], "not saved either: vertex properties confidence, none; elements camera")
  end
end)

t.case("a PLY's comments come through any number of saves", function()
  local comments = "comment crs  EPSG:32633\nobj_info shift 4500000 0 0\ncomment Units mm\n"
  local model = helpers.load("m.ply", helpers.ply(comments:gsub("\n", ";") .. POINT, "0 0 0\n"))
  for _ = 1, 2 do
    model:set { color = "red", x = 5 }
    local warnings, path = save("ply", model)
    helpers.warned(warnings)
    local header = "comment Written by Pickwire\n" .. comments .. "comment pickwire_color ff0000ff\nelement"
    t.contains(t.read(path), "1.0\n" .. header)
    model = pw.load(path)
  end
  t.equal(pw.model_info(pw.load((select(2, save("obj", model))))).unit, "mm")
  helpers.warned(save("glb", model), "cannot hold the comments")
  model.scale = 0.001
  local warnings, path = save("ply", model)
  helpers.warned(warnings, "'comment Units mm' is left out")
  t.equal({ t.read(path):match "EPSG", pw.model_info(pw.load(path)).unit }, { "EPSG" })
end)

t.case("an OBJ's curves, other statements and smoothing groups are named", function()
  local curve = "v 9 9 9\ncstype bezier\ndeg 1\ncurv 0 1 1 4\nend\n"
  local model = helpers.load("m.obj", TRIANGLE .. "f 1 2 3\nusemap a\nlod 5\nusemap b\n" .. curve)
  helpers.warned(helpers.warnings, "surfaces are left out: curv", "statements are left out: usemap, lod")
  t.equal({ model:bounds() }, { { 0, 0, 0 }, { 1, 1, 0 } })
  helpers.refuses("m.obj", TRIANGLE .. curve, "free-form curves")
  helpers.load("m.obj", TRIANGLE .. "s 1\nf 1 2 3\ns 2\nf 3 2 1\n")
  helpers.warned(helpers.warnings, "smoothing groups")
  helpers.load("m.obj", TRIANGLE .. "s off\ns 1\nf 1 2 3\ns 1\nf 3 2 1\ns off\n")
  helpers.warned(helpers.warnings)
  helpers.load("m.obj", TRIANGLE .. "vn 0 0 1\ns 1\nf 1//1 2//1 3//1\ns 2\nf 3//1 2//1 1//1\n")
  helpers.warned(helpers.warnings)
end)

t.case("the maps of the materials in use are named, unless they repeat map_Kd", function()
  local function load(materials)
    local folder = t.folder()
    t.write(folder .. "/a.ppm", "P6 1 1 255\n\0\255\0")
    t.write(folder .. "/m.mtl", materials:gsub("; ", "\n") .. "\nnewmtl unused\nmap_Ks a.ppm\n")
    local path = t.write(folder .. "/m.obj", "mtllib m.mtl\n" .. TRIANGLE .. "usemtl a\nf 1 2 3\n")
    return (pw.collect_warnings(pw.load, path, nil, { on_warning = function() end }))
  end
  helpers.warned(load "newmtl a; Ke 0 0 0; map_d a.ppm; map_Kd a.ppm; map_Ka a.ppm")
  helpers.warned(
    load "newmtl a; Ke 1 0 0; bump -bm 2 n.png; map_d -s 2 mask.png; map_Kd a.ppm",
    "MTL maps and settings are left out: Ke, bump, map_d"
  )
end)

t.case("a save names what its format cannot hold", function()
  local vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }
  local plain = pw.add { name = "plain", mesh = "box" }
  for _, ending in ipairs { "obj", "ply", "stl" } do
    helpers.warned((save(ending, plain)))
  end
  local colors = { "#ff000080", "red", "blue" }
  local face = pw.add { mesh = pw.mesh.new { vertices = vertices, faces = { { 1, 2, 3 } }, colors = colors } }
  face.mesh:set_face_data("wear", 1, 2)
  plain.texture = t.write(t.folder() .. "/a.ppm", "P6 1 1 255\n\0\255\0")
  pw.add { mesh = pw.mesh.new { vertices = vertices, lines = { { 1, 2 } } } }
  pw.add { mesh = pw.mesh.new { vertices = vertices } }
  pw.add { mesh = "rect", space = "screen" }
  helpers.warned(
    save "stl",
    "hold: colours, textures, lines, points among other meshes, the names of parts, meshes in screen space",
    "face data: wear"
  )
  helpers.warned(save "obj", "hold: the alpha of vertex colours, meshes in screen space", "face data: wear")
  helpers.warned(save "ply", "hold: points among other meshes, the names of parts, meshes in screen space")
end)

t.case("a save names the labels, tags and data that only a saved scene holds", function()
  local box = pw.add { mesh = "box", tags = { "part" }, data = { id = 1 }, tooltip = tostring, style = "wire" }
  pw.add { text = "lid", parent = box }
  for _, ending in ipairs { "obj", "ply", "stl" } do
    helpers.warned(save(ending), "only .glb holds the objects' labels, tags, data")
  end
  helpers.warned((save "glb"))
  box.tags = {}
  box.children[1]:remove()
  helpers.warned((pw.collect_warnings(pw.save, t.folder() .. "/a.ply", box, { data = box.data })))
end)

t.case("a small part far from the origin is refused as STL, and exact in OBJ and PLY", function()
  for _, props in ipairs {
    { position = { 4.5e6, 5.4e6, 0 }, scale = 0.1 },
    { position = { 1234567.25, 0, 0 }, scale = 0.25 }, -- Its corners are floats, but take ten digits to write.
  } do
    local box = pw.add({ name = "bolt", mesh = "box" }):set(props)
    for _, ending in ipairs { "obj", "ply" } do
      t.near({ pw.load((select(2, save(ending, box)))):bounds() }, { box:bounds() }, 1e-7, ending)
    end
  end
  local path = t.write(t.folder() .. "/old.stl", "old")
  t.raises(
    function() pw.save(path, pw.find "bolt") end,
    "old.stl",
    "'bolt'",
    "too far from the origin",
    "32-bit floats"
  )
  t.equal(t.read(path), "old")
  helpers.warned(save("stl", pw.add { mesh = "box", position = { 4.5e6, 5.4e6, 0 }, scale = 100.4 }), "by up to 0.2")
  helpers.warned((save("stl", pw.add { mesh = "sphere", position = { 100, 200, 0 } })))
end)
