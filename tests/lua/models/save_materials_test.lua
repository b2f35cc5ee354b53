local pw = require "pickwire"
local t = require "pickwire.test"

local GREEN = "P6 1 1 255\n\0\255\0"

local function names_in(folder)
  local names = {}
  for i, entry in ipairs(pw.files.list(folder)) do
    names[i] = entry.name
  end
  table.sort(names)
  return names
end

local function add_parts()
  local image, root = t.folder() .. "/green.ppm", pw.add {}
  t.write(image, GREEN)
  pw.add { parent = root, name = 'red "one"\nusemtl x', mesh = "box", color = "#ff000080" }
  pw.add { parent = root, name = "plain", mesh = "box" }
  pw.add { parent = root, name = "green", mesh = "box", texture = image }
  return root
end

t.case("colours and textures come back from an .obj of any name", function()
  local root = add_parts()
  for _, name in ipairs { "a", '-my "odd" #1.mtl \nv x\\', ("é"):rep(125) } do
    local folder, again = t.folder(), t.folder()
    local path = ("%s/%s.obj"):format(folder, name)
    pw.save(path, root)
    local loaded = pw.load(path)
    t.equal(loaded.children[1].color, root.children[1].color)
    t.equal(loaded.children[2].color, root.children[2].color)
    pw.save(again .. "/b.obj", loaded.children[3])
    t.equal(t.read(again .. "/" .. t.read(again .. "/b.mtl"):match "map_Kd (b%-%x+%.ppm)\n"), GREEN)
    t.equal(#names_in(folder), 3)
  end
end)

t.case("an .obj with no colours stands alone", function()
  local folder = t.folder()
  pw.save(folder .. "/a.obj", pw.add { mesh = "box" })
  t.equal(names_in(folder), { "a.obj" })
end)

t.case("a save replaces its own MTL file, and no other file", function()
  local folder, root = t.folder(), add_parts()
  local function save(name, color)
    root.children[1].color = color
    pw.save(folder .. name, root)
    t.equal(pw.load(folder .. name).children[1].color, pw.color(color))
    return t.read(folder .. name):match "mtllib (%S+)"
  end
  t.write(folder .. "/a_b.mtl", "mine")
  t.equal({ save("/a_b.obj", "red"), save("/a_b.obj", "blue") }, { "a_b-2.mtl", "a_b-2.mtl" })
  t.equal(save("/a b.obj", "red"), "a_b-3.mtl")
  local edited = t.read(folder .. "/a_b-2.mtl") .. "Ns 10\n"
  local image = folder .. "/" .. edited:match "map_Kd (%S+)"
  t.write(folder .. "/a_b-2.mtl", edited)
  t.write(image, "retouched")
  t.equal(save("/a_b.obj", "red"), "a_b-4.mtl")
  t.equal(t.read(folder .. "/" .. t.read(folder .. "/a_b-4.mtl"):match "map_Kd (%S+)"), GREEN)
  t.equal({ t.read(folder .. "/a_b.mtl"), t.read(folder .. "/a_b-2.mtl") }, { "mine", edited })
  t.equal(t.read(image), "retouched")
end)

local STRIP = "v 0 0 0 %s\nv 1 0 0 %s\nv 0 1 0 %s\nv 1 1 0 %s\nv 0 2 0 %s\nv 1 2 0 %s\nvt 0 0\n"
local PLAIN, TINTED = STRIP:gsub(" %%s", ""), STRIP:format("1 1 0", "1 1 1", "0 1 1", "1 0 1", ".5 .5 .5", "1 1 1")
local FACES = "%s\nf 1/1 2/1 3/1\nf 3/1 2/1 4/1\n%s\nf 3/1 4/1 5/1\nf 5/1 4/1 6/1\n"
local MATERIALS = "newmtl a\nKd 1 .2 .2\nnewmtl b\nKd .2 .4 1\nnewmtl green\nmap_Kd green.ppm\n"
  .. "newmtl dim\nKd .5 .5 .5\nmap_Kd pink.ppm\n"

local function colors_shown(model)
  local colors = {}
  t.frame()
  for i, at in ipairs { { 0.3, 0.3 }, { 0.7, 0.7 }, { 0.3, 1.3 }, { 0.7, 1.7 } } do
    colors[i] = { t.pixel(t.at { at[1], at[2], 0 }) }
  end
  model:remove()
  return colors
end

local function paint(model, color)
  for _, part in ipairs(pw.all()) do
    for _, face in ipairs(part.mesh and part.mesh:face_numbers() or {}) do
      if face == 2 or face == 3 then part.mesh:set_face_color(face, color) end
    end
  end
  return model
end

for name, source in pairs {
  ["no colour"] = PLAIN .. FACES:format("", ""),
  ["one material"] = PLAIN .. FACES:format("usemtl a", ""),
  ["two materials"] = PLAIN .. FACES:format("usemtl a", "usemtl b"),
  ["two parts"] = PLAIN .. FACES:format("o one\nusemtl a", "o two\nusemtl b"),
  ["vertex colours"] = TINTED .. FACES:format("usemtl a", ""),
  ["two textures"] = PLAIN .. FACES:format("usemtl green", "usemtl dim"),
  ["a texture and a colour"] = PLAIN .. FACES:format("usemtl a", "usemtl green"),
  ["a texture"] = PLAIN .. FACES:format("usemtl green", ""),
} do
  t.case(("with %s, .obj and .ply keep face colours and what lies under them"):format(name), function()
    local folder = t.folder()
    t.write(folder .. "/green.ppm", GREEN)
    t.write(folder .. "/pink.ppm", "P6 1 1 255\n\255\128\128")
    t.write(folder .. "/in.mtl", MATERIALS)
    local path = t.write(folder .. "/in.obj", "mtllib in.mtl\n" .. source)
    pw.camera:set { position = { 0.5, 1, 4 }, target = { 0.5, 1, 0 } }
    local plain, painted = colors_shown(pw.load(path)), colors_shown(paint(pw.load(path), "gold"))
    for _, copy in ipairs { t.folder() .. "/out.obj", t.folder() .. "/out.ply" } do
      local model = pw.load(path)
      pw.save(copy)
      model:remove()
      t.near(colors_shown(pw.load(copy)), plain, 2, copy)
      model = paint(pw.load(path), "gold")
      pw.save(copy)
      model:remove()
      t.near(colors_shown(pw.load(copy)), painted, 2, copy)
      t.near(colors_shown(paint(pw.load(copy), nil)), plain, 2, copy)
    end
  end)
end

t.case("a mesh of many faces comes back in order, with its exact positions and its colours", function()
  local torus = pw.add { mesh = pw.mesh.torus { segments = 400, rings = 200 }, rotation = { 50, 0, 0 } }
  local count = torus.mesh.face_count
  for face = 1, count, 7 do
    torus.mesh:set_face_color(face, ("#%06x"):format(face))
  end
  for _, path in ipairs { t.folder() .. "/a.obj", t.folder() .. "/a.ply" } do
    pw.save(path, torus)
    local mesh = pw.load(path).mesh
    for face = 1, count, 13 do
      t.equal({ mesh:face(face), mesh:face_color(face) }, { torus.mesh:face(face), torus.mesh:face_color(face) })
      t.equal(mesh:vertex(face), torus:to_world(torus.mesh:vertex(face)))
    end
  end
end)

t.case("a PLY of several textures keeps its data and its faces' data", function()
  local root, path = add_parts(), t.folder() .. "/a.ply"
  root.children[3].mesh:set_face_data("texnumber", 2, 7)
  pw.save(path, root, { data = { "note" } })
  local model = pw.load(path)
  t.equal({ model.name, model.data, #model.children }, { "a", { "note" }, 2 })
  t.equal({ model.children[2].texture.width, model.children[2].mesh:face_data("texnumber", 14) }, { 1, 7 })
end)
