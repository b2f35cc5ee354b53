local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local function start(path)
  t.open("main.lua", path)
  t.frame(2)
end

local function add_at(point, shape)
  local x, y = t.at(point)
  t.click(x, y, "right")
  u.click(shape)
end

local function write_model()
  local path = t.folder() .. "/wedge.obj"
  t.write(path, "v 10 5 0\nv 11 5 0\nv 10 6 0\nv 10 5 1\no front\nf 1 2 3\no base\nf 1 4 2\n")
  return path
end

t.case("a scene is built, saved as GLB and opened again", function()
  local path = t.folder() .. "/yard.glb"
  start()
  t.key "ctrl+n"
  add_at({ 3, 0, 2 }, "Box")
  local box = pw.find "Box"
  t.near(box.position, { 3, 0.5, 2 }, 0.05)
  u.set("Name", "Crate")
  u.set("Colour", "#336699")
  u.set("Position", { 2, 0.5, 1 })
  add_at({ 2.3, 1, 1.3 }, "Sphere")
  local ball = pw.find "Sphere"
  t.near(ball.y, 1.5)
  local x, y = t.at(ball)
  t.drag(x, y - 60, x, y - 160) -- The gizmo's arrow that points up.
  t.ok(ball.y > 2.5)
  t.move(t.at { -2, 0, 0 })
  t.drop_files { write_model() }
  local low, high = pw.find("wedge"):bounds()
  t.near({ low, high }, { { -2.5, 0, -0.5 }, { -1.5, 1, 0.5 } }, 0.05)
  local lifted = ball.position
  t.key "ctrl+s"
  u.choose_file(path)

  start(path)
  t.equal({ pw.find("Crate").color, pw.find("Crate").position }, { pw.color "#336699", { 2, 0.5, 1 } })
  t.equal(pw.find("Sphere").position, lifted)
  t.equal({ pw.find("wedge"):bounds() }, { low, high })
  t.click(t.at(pw.find "Crate"))
  t.key "ctrl+d"
  t.key "ctrl+s"
  t.equal(#pw.load(path).children, 4)
end)

t.case("grouping, and dragging in the outliner, leave things where they are", function()
  start()
  local fir, house = pw.find "Fir 1", pw.find "House"
  local tip = fir:to_world { 0, 0.5, 0 }
  local ui = require "pickwire.ui"
  local from, to = ui.find "Fir 1", ui.find "House"
  t.drag(from.x, from.y, to.x, to.y)
  t.ok(fir.parent == house)
  t.near(fir:to_world { 0, 0.5, 0 }, tip)
  u.click "House"
  u.click("Island", "ctrl+left")
  t.key "ctrl+g"
  t.ok(house.parent == pw.find "Group")
  t.near(fir:to_world { 0, 0.5, 0 }, tip)
  t.key "ctrl+shift+g"
  t.equal({ pw.find "Group", house.parent.name }, { nil, "Scene" })
  t.key "delete"
  t.ok(fir.removed)
  for _ = 1, 4 do
    t.key "ctrl+z"
  end
  t.equal({ fir.parent.name, fir:to_world { 0, 0.5, 0 }, pw.history.dirty }, { "Scene", tip, false })
end)

t.case("a model is selected as a whole until it is ungrouped", function()
  start(write_model())
  t.click(t.at { 10.3, 5.3, 0 })
  t.equal(pw.selection:list(), { pw.find "wedge" })
  t.key "ctrl+shift+g"
  t.key "escape"
  t.wait(1)
  t.click(t.at { 10.2, 5.6, 0 })
  t.equal(pw.selection:list(), { pw.find "front" })
end)

t.case("a model that is opened is never saved over, and a bad one changes nothing", function()
  local folder = t.folder()
  local foreign = pw.add { name = "ring", mesh = "torus" }
  pw.save(folder .. "/ring.glb", foreign)
  start(folder .. "/ring.glb")
  t.write(folder .. "/cut.ply", "ply\nformat ascii 1.0\n")
  t.drop_files { folder .. "/cut.ply" }
  t.ok(u.shows "cut.ply" and not pw.history.dirty)
  t.key "return"
  t.key "ctrl+s"
  t.ok(u.shows "Save as")
end)

t.case("unsaved work outlasts a reload, a request to quit and a crash", function()
  start()
  u.click "Fir 2"
  u.set("Position", { 1, 2, 3 })
  t.ok(t.reload())
  t.equal({ #pw.all "item", pw.find("Fir 2").position }, { 14, { 1, 2, 3 } })
  t.close()
  u.click "Cancel"
  t.wait(5)
  start()
  u.click "Recover"
  t.equal({ #pw.all "item", pw.find("Fir 2").position }, { 14, { 1, 2, 3 } })
  t.ok(pw.history.dirty)
end)

t.case("a file that holds a saved scene inside it is opened, added and cleared", function()
  local folder = t.folder()
  start()
  t.key "ctrl+s"
  u.choose_file(folder .. "/island.glb")
  t.scene ""
  local outer = pw.add { name = "outer" }
  pw.load(folder .. "/island.glb", { parent = outer })
  pw.save(folder .. "/outer.glb", outer)
  start(folder .. "/outer.glb")
  t.drop_files { folder .. "/outer.glb" }
  t.equal(#pw.all "pickwire-scene", 1)
  t.key "ctrl+n"
  u.click "Don't save"
  t.equal({ pw.window.title, #pw.all "item" }, { "Untitled - Scene editor", 0 })
end)

---A GLB of one empty node, with a camera and a copyright, for which a scene has no place.
local function write_rich(folder)
  local json = '{"asset":{"version":"2.0","copyright":"Somebody"},"scene":0,"scenes":[{"nodes":[0]}],'
    .. '"nodes":[{"mesh":0,"camera":0}],"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":1}}],'
    .. '"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"buffers":[{"byteLength":36}],'
    .. '"bufferViews":[{"buffer":0,"byteLength":36}],"accessors":[{"bufferView":0,"componentType":5126,'
    .. '"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}]}'
  json = json .. (" "):rep(-#json % 4)
  local chunks = string.pack("<I4c4", #json, "JSON") .. json
  chunks = chunks .. string.pack("<I4c4fffffffff", 36, "BIN", 0, 0, 0, 1, 0, 0, 0, 1, 0)
  return t.write(folder .. "/rich.glb", string.pack("<c4I4I4", "glTF", 2, 12 + #chunks) .. chunks)
end

t.case("what an import drops is said before saving, and another name is proposed", function()
  local folder = t.folder()
  local path = write_rich(folder)
  local original = t.read(path)
  start(path)
  t.wait(10)
  t.key "ctrl+s"
  t.ok(u.shows "will not be saved" and u.shows "camera")
  t.key "return"
  t.equal({ t.read(path), pw.window.title }, { original, "rich-edited.glb - Scene editor" })

  t.drop_files { path }
  t.wait(10)
  t.key "ctrl+s"
  t.ok(u.shows "camera" and pw.history.dirty)
  u.click "Save anyway"
  t.ok(not pw.history.dirty)
end)

t.case("a model whose file name is not UTF-8 is added, saved and opened again", function()
  local folder = t.folder()
  start(folder .. "/yard.glb")
  t.drop_files { t.write(folder .. "/caf\xe9.obj", t.read(write_model())) }
  t.key "ctrl+s"
  start(folder .. "/yard.glb")
  t.equal(pw.all("item")[1].name, "caf\xe9")
end)

t.case("four views share what the panels leave, and each can place, select and move", function()
  t.resize(1200, 800)
  start()
  u.click "Four views"
  local perspective, top, front, side = table.unpack(pw.views())
  local function assert_fills_free_area()
    local x, y, width, height = require("pickwire.ui").free_area()
    for i, view in ipairs { top, perspective, front, side } do
      t.near({ view:rect() }, { x + (i - 1) % 2 * width / 2, y + (i - 1) // 2 * height / 2, width / 2, height / 2 }, 1)
    end
  end
  assert_fills_free_area()
  t.resize(1300, 700)
  assert_fills_free_area()

  t.key "ctrl+n"
  front.camera:set { position = { 0, 0, 10 }, target = { 0, 0, 0 }, height = 10 }
  side.camera:set { position = { 10, 0, 0 }, target = { 0, 0, 0 }, height = 10 }
  local x, y = t.at({ 2, 1, 0 }, front)
  t.click(x, y, "right")
  u.click "Box"
  local box = pw.find "Box"
  t.near(box.position, { 2, 1.5, 0 }, 0.05)
  t.key "escape"
  t.click(t.at(box, side))
  t.equal(pw.selection:list(), { box })
  x, y = t.at(box, side)
  t.drag(x - 70, y, x - 170, y) -- The gizmo's Z arrow points left there.
  t.near(box.position, { 2, 1.5, 100 * 10 / select(4, side:rect()) }, 0.05)

  t.reload()
  t.frame()
  assert_fills_free_area()
  t.key "q"
  t.equal({ u.value "Four views", top.visible, perspective:rect() }, { false, false, 0, 0, 1300, 700 })
end)

---Opens a copy of the editor, and returns its script and a function that edits its kinds and saves.
local function start_copy(path)
  local folder = t.folder()
  for _, file in ipairs(pw.files.list ".") do
    t.write(folder .. "/" .. file.name, t.read(file.name))
  end
  t.open(folder .. "/main.lua", path)
  t.frame(2)
  return folder .. "/main.lua",
    function(before, after)
      t.write(folder .. "/kinds.lua", (t.read(folder .. "/kinds.lua"):gsub(before, after)))
      t.ok(t.reload())
    end
end

t.case("an edit of a kind reaches what was placed, duplicated and opened, and leaves the user's changes", function()
  local path = t.folder() .. "/village.glb"
  local main, edit = start_copy(path)
  add_at({ 0, 0, 0 }, "House")
  t.key "ctrl+d"
  pw.selection:set(pw.find "Door")
  u.set("Colour", "#ff0000")
  t.key "ctrl+s"

  t.open(main, path)
  t.frame(2)
  edit("#b5654d", "#101010")
  local colors = {}
  for i, house in ipairs(pw.all "house") do
    colors[i] = { house.children[2].color, house.children[3].color }
  end
  local roof = pw.color "#101010"
  t.equal(colors, { { roof, pw.color "#ff0000" }, { roof, pw.color "#4a78a8" } })
end)

t.case("a scene of plain objects, as the editor saved them before it had kinds, opens whole", function()
  local path, root = t.folder() .. "/old.glb", pw.add { name = "Scene", tags = { "pickwire-scene" } }
  local house = pw.add { parent = root, name = "House", x = 2 }
  pw.add { parent = house, name = "Walls", mesh = "box", color = "red", scale = { 2, 1, 1 }, tags = { "item" } }
  pw.save(path, root)
  start(path)
  t.ok(t.reload())
  local walls = pw.find "Walls"
  t.click(t.at(walls))
  t.equal({ pw.selection:list(), pw.find("House").children, pw.find("House").x }, { { walls }, { walls }, 2 })
  t.equal({ walls.color, walls.scale, pw.history.dirty }, { pw.color "red", { 2, 1, 1 }, false })
end)
