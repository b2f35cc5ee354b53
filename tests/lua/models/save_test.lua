local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local ODD_NAME = 'a "name"\nv 9 9 9 \\'

local function picture()
  local path = t.folder() .. "/picture.png"
  pw.screenshot(path)
  return t.read(path)
end

local function clear()
  for _, object in ipairs(pw.all()) do
    if not object.removed then object:remove() end
  end
end

-- Saves the scene or a root, clears the scene and loads the file.
local function round_trip(ending, root, options)
  local path = t.folder() .. "/saved" .. ending
  pw.save(path, root)
  clear()
  return pw.load(path, nil, options), path
end

local function add_rich_scene()
  local roof = pw.mesh.new {
    vertices = { { 1e7, 0, 0.1 }, { 1e7 + 2, 0, 0.1 }, { 1e7 + 2, 1, 0.1 }, { 1e7 + 1, 0.4, 0.1 }, { 1e7, 1, 0.1 } },
    faces = { { 1, 2, 3, 4, 5 }, { 5, 4, 3 } },
    lines = { { 1, 3, 5 } },
  }
  roof:set_face_color(2, "gold")
  roof:set_face_data("höhe m", 1, 0.1)
  local house = pw.add { name = ODD_NAME, rotation = { 10, 20, 370 }, tags = { "a", "b" }, outline = "red" }
  local first = pw.add { name = "roof", parent = house, mesh = roof, x = -1e7, style = "solid_wire", wire_width = 2.5 }
  pw.add { name = "twin", parent = house, mesh = roof, position = { -1e7, 2, 0 }, color = { 0.1, 0.2, 0.3, 0.5 } }
  pw.add {
    name = "\255",
    mesh = "box",
    x = -2,
    scale = { 1, -2, 1 },
    texture = helpers.write_image(t.folder() .. "/i.png"),
  }
  pw.add { name = "hidden", mesh = "sphere", visible = false, pick = "block", tooltip = "tip", draggable = "xz" }
  pw.add {
    name = "cut",
    mesh = "torus",
    y = -2,
    clip = { { point = { 0, 0, 0 }, normal = { 1, 0, 0 } } },
    winding = "cw",
  }
  pw.add { name = "label", text = "Grüße", space = "screen", position = { 20, 20 }, font_size = 30, align = "left" }
  pw.add { name = "cloud", mesh = pw.mesh.new { vertices = { { 0, 3, 0 } }, colors = { "teal" } }, point_size = 9 }
  house.data = {
    whole = 1,
    float = 1.0,
    third = 1 / 3,
    large = math.maxinteger,
    endless = -math.huge,
    bytes = "\0\255",
    [7] = { pw.vec3(1, 2, 3), pw.color "peru", { ["$vec3"] = true }, {} },
    part = first,
  }
  return house
end

local function describe_all()
  local described = {}
  for _, object in ipairs(pw.all()) do
    local properties, mesh = object:properties(), object.mesh
    properties.parent = object.parent and object.parent.name ~= "saved" and object.parent.name or nil
    properties.mesh = mesh and { helpers.vertices_of(mesh), helpers.faces_of(mesh), mesh.line_count }
    properties.texture, properties.data = properties.texture and true, nil
    if object.name ~= "saved" then described[#described + 1] = properties end
  end
  return described
end

t.case("a .glb gives back every object, property and pixel", function()
  add_rich_scene()
  pw.camera:set { position = { 0, 0, 12 }, target = { 0, 0, 0 } }
  local before, pixels = describe_all(), picture()
  round_trip ".glb"
  t.equal(describe_all(), before)
  t.ok(picture() == pixels)
  local roof, data = pw.find "roof", pw.find(ODD_NAME).data
  t.equal(
    { roof.mesh:face_data("höhe m", 1), roof.mesh:face_color(2), roof.mesh:line(1) },
    { 0.1, pw.color "gold", { 1, 3, 5 } }
  )
  t.ok(roof.mesh == pw.find("twin").mesh and data.part == roof)
  t.equal({ math.type(data.whole), math.type(data.float), data.third }, { "integer", "float", 1 / 3 })
  t.equal({ data.large, data.endless, data.bytes }, { math.maxinteger, -math.huge, "\0\255" })
  t.equal(data[7], { pw.vec3(1, 2, 3), pw.color "peru", { ["$vec3"] = true }, {} })
  t.equal(getmetatable(data[7][1]), "pw.vec3")
end)

t.case("a scene that version 1 of the format saved keeps opening", function()
  pw.load "../../data/saved_version_1.glb"
  local house, roof = pw.find(ODD_NAME), pw.find "roof"
  t.equal(
    { house.rotation, house.tags, house.data.third, house.data.part },
    { { 10, 20, 370 }, { "a", "b" }, 1 / 3, roof }
  )
  t.equal({ roof.parent, roof.style, roof.mesh:vertex(4) }, { house, "solid_wire", { 1e7 + 1, 0.4, 0.1 } })
  t.equal(
    { roof.mesh:face(1), roof.mesh:face_data("höhe m", 1), roof.mesh:face_color(2) },
    { { 1, 2, 3, 4, 5 }, 0.1, pw.color "gold" }
  )
  t.equal({ pw.find("\255").texture.width, pw.find("label").text, pw.find("cut").winding }, { 2, "Grüße", "cw" })
  local bytes = t.read(pw.files.path "../../data/saved_version_1.glb")
  helpers.refuses("m.glb", (bytes:gsub('"version":1,', '"version":9,')), "newer Pickwire", "version 9")
end)

t.case("rewritten by another program, a saved scene is plain glTF with the same shape", function()
  add_rich_scene()
  pw.find("hidden"):remove()
  local path, min, max = t.folder() .. "/m.glb", pw.find(ODD_NAME):bounds()
  pw.save(path)
  clear()
  helpers.load("m.glb", (t.read(path):gsub('"generator":"Pickwire', '"generator":"Reworked')))
  t.near({ pw.find("roof").parent:bounds() }, { min, max }, 0.7) -- A float quaternion, ten thousand kilometres out.
  t.near({ pw.find("cut"):bounds() }, { { -0.5, -2.125, -0.5 }, { 0.5, -1.875, 0.5 } }, 0.05)
end)

t.case("a root comes back as itself, where it was in the world, without what is transient", function()
  local root = pw.add { name = "root", parent = pw.add { x = 10 }, x = 1, data = { 1 } }
  pw.add { name = "part", parent = root, mesh = "box" }
  pw.add { name = "below", mesh = "box", parent = pw.add { parent = root, transient = true } }
  local loaded, path = round_trip(".glb", root)
  t.equal({ loaded.x, helpers.names_of(pw.all()) }, { 11, { "root", "part" } })
  t.equal(pw.load(path, { y = 2 }).position, { 11, 2, 0 })
  t.equal(pw.load(path, { x = 5 }).position, { 5, 0, 0 })
end)

t.case("a child made before its parent, and an empty scene", function()
  local child = pw.add { name = "child", mesh = "box" }
  child.parent = pw.add { name = "parent" }
  round_trip ".glb"
  t.equal(pw.find("child").parent.name, "parent")
  clear()
  t.equal(round_trip(".glb").children, {})
end)

t.case("a write that runs out of room leaves the old file, in every format", function()
  local folder, printed = t.folder(), nil
  local script = t.write(
    t.folder() .. "/main.lua",
    [[local pw = require "pickwire"
      pw.add { mesh = "sphere" }
      for _, path in ipairs(arg) do io.write(tostring((pcall(pw.save, path))), " ") end]]
  )
  local paths = {}
  for i, ending in ipairs { "glb", "obj", "ply", "stl" } do
    paths[i] = t.write(folder .. "/m." .. ending, "old")
  end
  local command =
    { "sh", "-c", 'ulimit -f 4; exec "$@"', "sh", pw.executable, "test", script, "--", table.unpack(paths) }
  pw.spawn(command, function(_, out) printed = out end)
  t.settle()
  t.contains(printed, "false false false false")
  t.equal(
    { #pw.files.list(folder), samples.each(paths, function(path) return t.read(path) end) },
    { 4, "oldoldoldold" }
  )
end)

t.case("what cannot be saved is an error, and the old file stays", function()
  local path, box, cycle = t.write(t.folder() .. "/m.glb", "old"), pw.add { name = "box", mesh = "box" }, {}
  cycle.again = { cycle }
  box.data = { list = { 1, print } }
  t.raises(function() pw.save(path) end, "save_test.lua:", "in 'box', data.list[2] is a function")
  box.data = cycle
  t.raises(function() pw.save(path) end, "contains itself")
  box.data = { pw.add {} }
  t.raises(function() pw.save(path, box) end, "not being saved")
  t.raises(function() pw.save(path .. ".fbx") end, ".glb, .obj, .ply, .stl")
  t.raises(function() pw.save(path .. ".stl", box.data[1]) end, "no mesh")
  t.equal({ t.read(path), #pw.files.list(path:match ".*/") }, { "old", 1 })
end)

t.case("a saved shader is only used if the script hands it over", function()
  local source = "vec4 surface(Surface s) { return vec4(1.0); }"
  local shader, warnings = pw.shader(t.write(t.folder() .. "/white.glsl", source)), {}
  pw.add { mesh = "box", shader = shader }
  local model, path = round_trip(".glb", nil, { on_warning = function(text) table.insert(warnings, text) end })
  t.equal(model.shader, nil)
  t.contains(warnings[1], "'white.glsl' is left out")
  pw.save(path, model)
  t.equal(pw.load(path, nil, { shaders = { ["white.glsl"] = shader } }).shader, shader)
end)

t.case("extras cannot make a scene read other files", function()
  local path = t.folder() .. "/m.glb"
  pw.save(path, pw.add { mesh = "box", tooltip = helpers.write_image(t.folder() .. "/private.png") })
  t.equal(helpers.load("m.glb", (t.read(path):gsub('"tooltip"', '"texture"'))).texture, nil)
end)

t.case("PLY has face colours and face data, in the numbers of the file that the parts came from", function()
  helpers.load "parts.obj"
  pw.find("wire"):remove()
  pw.find("back").mesh:set_face_color(3, "#102030")
  pw.find("lid").mesh:set_face_data("red", 4, -7)
  pw.find("front").mesh:set_face_data("my\nlabel", 2, 0.1)
  local mesh = round_trip(".ply").mesh
  t.equal(helpers.faces_of(mesh), { { 5, 6, 7, 8 }, { 1, 2, 6, 5 }, { 3, 4, 8 }, { 4, 3, 2 } })
  t.equal(helpers.vertices_of(mesh), samples.CUBE_VERTICES)
  t.equal({ mesh:face_color(3), mesh:face_color(2) }, { pw.color "#102030" })
  t.equal({ mesh:face_data("red", 4), mesh:face_data("red", 1), mesh:face_data("my\nlabel", 2) }, { -7, 0, 0.1 })
end)

t.case("OBJ has parts, numbers and doubles, and a name stays a name", function()
  helpers.load("parts.obj", nil, { x = 1e7 + 0.001 })
  pw.find("lid").name = ODD_NAME
  local lid = round_trip(".obj").children[1]
  t.equal(lid.name, 'a "name" v 9 9 9 /')
  t.equal({ lid.mesh:face(4), lid.mesh:vertex(4) }, { { 4, 3, 2 }, { 1e7 + 0.001, 1, 0 } })
end)

t.case("a mirrored object keeps its outside in every format", function()
  for _, ending in ipairs { ".glb", ".obj", ".ply", ".stl" } do
    clear()
    pw.add { mesh = "box", scale = { -2, 1, 1 }, x = 3 }
    t.equal({ round_trip(ending):bounds() }, { { 2, -0.5, -0.5 }, { 4, 0.5, 0.5 } }, ending)
    t.ok(pw.raycast({ 3.1, 0.2, 5 }, { 0, 0, -1 }).front, ending)
  end
end)

t.case("a PLY file carries the data that it is given, and no other", function()
  local path, box = t.folder() .. "/noted.ply", pw.add { mesh = "box", data = { private = true } }
  local data = { name = "end_header\nSäntis 100%", long = ("a b "):rep(400), at = { 0.1, 2, 3 } }
  pw.save(path, box, { data = data })
  t.equal(pw.load(path).data, data)
  for line in t.read(path):match("^(.-)\nend_header\n"):gmatch "[^\n]+" do
    t.ok(#line < 256)
  end
  t.raises(function() pw.save(path, box, { data = { ("x"):rep(600000) } }) end, "too much for a PLY header")
  t.equal(pw.load(path).data, data)
  t.raises(function() pw.save(t.folder() .. "/a.stl", box, { data = data }) end, "only a .ply")
  pw.save(path, box)
  t.equal(pw.load(path).data, nil)
end)

t.case("a group is saved in the order that is drawn, also after a reload has put a part before the others", function()
  local source = [[
    local pw = require "pickwire"
    local group = pw.add { name = "group" }
    %s
    pw.add { name = "over", mesh = "rect", parent = group }
  ]]
  t.scene(source:format "")
  t.ok(t.edit(source:format 'pw.add { name = "under", mesh = "rect", parent = group }'))
  local path = t.folder() .. "/order.glb"
  pw.save(path, pw.find "group")
  local parts = pw.load(path).children
  t.equal({ parts[1].name, parts[2].name }, { "under", "over" })
end)

t.case("a shear is kept in every format, under a parent that is not saved, and for other programs", function()
  local function add()
    clear()
    local above = pw.add { scale = { 1, 2, 1 }, rotation = 20 }
    local root =
      pw.add { name = "root", parent = above, mesh = "box", shear = { 0.5, -1, 0.25 }, rotation = { 10, 0, 30 } }
    local far = pw.mesh.new { vertices = { { 100, 0, 0 }, { 101, 0, 0 }, { 100, 1, 1 } }, faces = { { 1, 2, 3 } } }
    pw.add { parent = root, mesh = far, x = -98, shear = { 0, 0, 2 } }
    return root
  end
  local expected = { add():bounds() }
  for _, ending in ipairs { ".obj", ".ply", ".stl", ".glb" } do
    local model, path = round_trip(ending, add())
    t.near({ model:bounds() }, expected, 1e-5, ending)
    if ending == ".glb" then
      t.equal({ model.name, model.children[1].shear }, { "root", { 0, 0, 2 } })
      local plain = helpers.load("m.glb", (t.read(path):gsub('"generator":"Pickwire', '"generator":"Reworked')))
      t.near({ plain:bounds() }, expected, 1e-3)
    end
  end
end)

t.case("what lies too far out to be read again is not written", function()
  pw.add { mesh = "box", scale = 1e15, parent = pw.add { scale = 1e5 } }
  t.raises(function() pw.save(t.folder() .. "/a.obj") end, "too far out")
end)

t.case("a table that many objects share is saved once, and loads shared", function()
  local steel = { notes = ("x"):rep(10000) }
  local catalog = { steel, steel }
  for i = 1, 100 do
    catalog[i + 2] = pw.add { name = "part" .. i, data = i == 1 and catalog or { from = catalog, [steel] = i } }
  end
  local _, path = round_trip ".glb"
  t.ok(#t.read(path) < 40000)
  local loaded, last = pw.find("part1").data, pw.find "part100"
  t.ok(rawequal(loaded, last.data.from) and rawequal(loaded[1], loaded[2]) and loaded[102] == last)
  t.equal({ loaded[1], last.data[loaded[1]] }, { steel, 100 })
  t.ok(not rawequal(pw.load(path).children[1].data, loaded))
  loaded[1].notes = print
  t.raises(function() pw.save(path) end, "in 'part1', a table that data shares, notes is a function")
end)

t.case("a measurement is saved as a line and a label, and the tool takes it back", function()
  local measure = require "pickwire.measure" { unit = "m" }
  local root = pw.add { x = 1, scale = 2 }
  measure.add(pw.add { name = "box", parent = root, mesh = "box" }, { { 0, 0, 1 }, { 2, 0, 1 } })
  measure.add(pw.add { mesh = "box" }, { { 0, 0, 0 }, { 0, 9, 0 } })
  local _, path = round_trip(".glb", root)
  t.equal({ #pw.all(), #measure.list(), measure.list()[1].text }, { 2, 1, "2 m" })
  pw.find("box").scale = 2
  t.equal(measure.list()[1].text, "4 m")
  measure.stop()
  clear()
  pw.load(path)
  local line = pw.find "Measurement 2 m"
  t.equal({ { line:bounds() }, line.children[1].text }, { { { 0, 0, 1 }, { 2, 0, 1 } }, "2 m" })
  clear()
  t.scene(('require("pickwire").load %q\nrequire("pickwire").state.tool = require "pickwire.measure" {}'):format(path))
  t.ok(t.reload())
  t.equal({ #pw.state.tool.list(), #pw.all() }, { 1, 2 })
end)

t.case("a screenshot is what its ending says, or an error", function()
  local folder = t.folder()
  pw.window.background = "#3060c0"
  local png, jpeg = "\x89PNG", "\xFF\xD8\xFF"
  for name, start in pairs { a = png, ["b.PNG"] = png, ["c.jpg"] = jpeg, ["d.JPEG"] = jpeg } do
    pw.screenshot(folder .. "/" .. name)
    t.equal(t.read(folder .. "/" .. name):sub(1, #start), start)
  end
  t.raises(function() pw.screenshot(folder .. "/e.pdf") end, "e.pdf", ".png or .jpg")
  t.raises(function() pw.screenshot(folder .. "/f.jpg", { ids = true }) end, "exact colours")
  t.equal(#pw.files.list(folder), 4)
  pw.window.background = "black"
  pw.add { mesh = "rect", texture = folder .. "/c.jpg", lit = false }
  helpers.look_at(0, 0, 2)
  t.near(helpers.pixel_at { 0, 0, 0 }, { 0x30, 0x60, 0xc0 }, 2)
end)
