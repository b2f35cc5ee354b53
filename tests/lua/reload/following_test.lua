-- What was loaded or tagged at run time: files are followed, and tags that the script has dropped are listed.
local pw = require "pickwire"
local t = require "pickwire.test"

local EMPTY = 'local pw = require "pickwire"\n'

---An OBJ file with a triangle for each name, as wide as its number.
local function write_model(file, parts)
  local lines = {}
  for i, part in ipairs(parts) do
    lines[i] = ("o %s\nv 0 0 %d\nv %g 0 %d\nv 0 1 %d\nf -3 -2 -1\n"):format(part[1], i, part[2], i, i)
  end
  return t.write(file, table.concat(lines))
end

local function width(object)
  local low, high = object:bounds()
  return high.x - low.x
end

local function has(text) t.ok(t.notice():find(text, 1, true), t.notice()) end

t.case("a model follows its file, and keeps what has been done to it", function()
  t.scene(EMPTY)
  local file = write_model(t.folder() .. "/chair.obj", { { "seat", 1 }, { "back", 2 }, { "arm", 1 } })
  local chair = pw.load(file, { name = "mine", data = { price = 3 } })
  local seat, back, arm = table.unpack(chair.children)
  local copy = chair:clone { z = 5 }
  chair.x, back.color, chair.data.price = 4, "red", 5
  t.reload()
  t.equal(t.notice(), "no object changed")

  write_model(file, { { "back", 2.5 }, { "seat", 10 }, { "leg", 1 } })
  t.reload()
  has "2 models read again"
  t.equal({ width(seat), width(back), back.color, arm.removed }, { 10, 2.5, pw.color "red", true })
  t.equal({ chair.name, chair.x, chair.data, #chair.children }, { "mine", 4, { price = 5 }, 3 })
  t.equal({ width(copy), copy.z, #copy.children }, { 10, 5, 3 })

  write_model(file, { { "stool", 0.5 } })
  t.reload()
  t.equal({ width(chair), chair.children, chair.x }, { 0.5, {}, 4 })
end)

t.case("a model that undo holds follows when it comes back", function()
  t.scene(EMPTY)
  local file = write_model(t.folder() .. "/a.obj", { { "a", 1 } })
  local model = pw.undoable("load", pw.load, file)
  pw.undo()
  write_model(file, { { "a", 20 } })
  t.reload()
  pw.redo()
  t.equal(width(model), 20)
end)

t.case("a failed save leaves the model as it was", function()
  t.scene(EMPTY)
  local file = write_model(t.folder() .. "/a.obj", { { "a", 1 }, { "b", 1 } })
  local model = pw.load(file)
  write_model(file, { { "a", 20 }, { "c", 1 } })
  t.ok(not t.edit(EMPTY .. 'pw.bind("a", "no such action")'))
  t.errors()
  t.equal({ width(model), model.children[2].name, #pw.all() }, { 1, "b", 3 })
  t.edit(EMPTY)
  t.equal({ width(model), model.children[2].name, #pw.all() }, { 20, "c", 3 })
end)

t.case("a model with edits, and one whose file is broken or gone, stay and are listed", function()
  t.scene(EMPTY)
  local folder = t.folder()
  local painted = pw.load(write_model(folder .. "/painted.obj", { { "a", 1 } }))
  local gone = pw.load(write_model(folder .. "/gone.obj", { { "a", 1 } }))
  painted.mesh:set_face_color(1, "red")
  write_model(folder .. "/painted.obj", { { "a", 20 } })
  os.remove(folder .. "/gone.obj")
  t.ok(t.reload())
  has "painted.obj has changed, but a model from it has edits"
  has "gone.obj"
  t.equal({ width(painted), width(gone), painted.mesh:face_color(1) }, { 1, 1, pw.color "red" })
end)

t.case("what pw.load_async has read, and a file that the program has saved over, are not followed", function()
  t.scene(EMPTY)
  local folder, late = t.folder(), nil
  pw.load_async(write_model(folder .. "/late.obj", { { "a", 1 } }), {}, function(model) late = model end)
  t.settle()
  local saved = pw.load(write_model(folder .. "/saved.obj", { { "a", 1 } }), { scale = 2 })
  pw.save(folder .. "/saved.obj", saved)
  write_model(folder .. "/late.obj", { { "a", 20 } })
  t.reload()
  t.equal({ width(late), width(saved), t.notice() }, { 1, 2, "no object changed" })
end)

t.case("a document's own file is not followed", function()
  local file = write_model(t.folder() .. "/work.obj", { { "a", 1 } })
  t.scene(EMPTY .. [[require "pickwire.document" {
        name = "Following", extensions = { "obj" }, path = arg[1], clear = function() end, save = pw.save,
        load = function(path) pw.load(path, { name = "work" }) end,
      }]], file)
  t.frame()
  write_model(file, { { "a", 20 } })
  t.reload()
  t.equal(width(pw.find "work"), 1)
end)

t.case("a model that a kind's function loads follows too", function()
  local file = write_model(t.folder() .. "/a.obj", { { "a", 1 }, { "b", 1 } })
  t.scene(
    EMPTY .. ('pw.state.chair = pw.kind("chair", function(self) pw.load(%q, { parent = self }) end)'):format(file)
  )
  local chair = pw.state.chair {}
  pw.find("b").mesh:set_face_color(2, "red")
  write_model(file, { { "a", 20 }, { "b", 1 } })
  t.reload()
  t.equal({ width(chair), #pw.all(), pw.find("b").mesh:face_color(2) }, { 20, 4, pw.color "red" })
end)

t.case("a texture that was set at run time follows its file, and stays if that is broken", function()
  t.scene(EMPTY)
  t.resize(64, 64)
  local file = t.folder() .. "/a.png"
  local function picture(color)
    pw.window.background = color
    pw.screenshot(file)
    return t.read(file)
  end
  local blue = picture "blue"
  picture "red"
  local rect = pw.add { mesh = "rect", space = "screen", position = { 32, 32 }, scale = 64, texture = file }
  for _, bytes in ipairs { blue, "no picture" } do
    t.write(file, bytes)
    t.ok(t.reload())
    has(bytes == blue and "1 texture or shader read again" or "a.png")
    t.frame()
    t.equal({ rect.texture, t.pixel(32, 32) }, { file, 0, 0, 255 })
  end
end)

local TAGGED = EMPTY
  .. [[
pw.action("add", function() pw.add { tags = { "crate", "level " .. 1 } } end)
pw.on("click", "crate", print)
]]

t.case("a tag that objects have and the script no longer names is listed, until that is put right", function()
  t.scene(TAGGED)
  pw.run "add"
  pw.run "add"
  for _ = 1, 2 do
    t.edit((TAGGED:gsub("crate", "box")))
    has "main.lua:2: the script no longer names the tag 'crate' (2 of them)"
    t.ok(not t.notice():find "level")
  end
  t.edit(TAGGED)
  t.ok(not t.notice():find "tag")
end)

t.case("a tag is listed if its handlers have gone to another, but not if they have only been deleted", function()
  t.scene(TAGGED)
  pw.run "add"
  t.edit((TAGGED:gsub('"click", "crate"', '"click", "carte"')))
  has "nothing handles the tag 'crate' any more"
  t.edit(TAGGED)
  t.edit((TAGGED:gsub("pw.on[^\n]*", "")))
  t.ok(not t.notice():find "tag")
end)
