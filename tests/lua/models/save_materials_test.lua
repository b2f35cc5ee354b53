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
