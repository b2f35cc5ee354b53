-- Saves, in all the ways that editors make them, reach a running program.
local pw = require "pickwire"
local support = require "support"
local t = require "pickwire.test"

local function version(number) return support.PRELUDE .. ('print "version %s"\n'):format(number) end

local function save_by_rename(file, text) assert(os.rename(t.write(file .. ".tmp", text), file)) end

local function start(files, name)
  local folder = support.project(files, name)
  local scene = support.scene(folder)
  scene:ask "return 'up'"
  return scene, folder .. "/main.lua", folder
end

-- Nothing announces that a reload has not happened, so this allows time for one.
local function expect_reloads(scene, count)
  support.sleep(0.15)
  scene:ask "return 'still up'"
  t.equal(scene:count "reloaded", count, scene:output())
end

t.case("each way to save reloads once, and backup and swap files never", function()
  local scene <close>, main = start { ["main.lua"] = version(0) }
  for i = 1, 3 do
    save_by_rename(main, version(i))
    scene:expect("version " .. i)
  end
  assert(os.rename(main, main .. "~"))
  support.sleep(0.05)
  t.write(main, version(4))
  assert(os.remove(main .. "~"))
  scene:expect "version 4"
  t.write(main .. ".swp", "swap")
  t.write(main .. ".bak", "backup")
  expect_reloads(scene, 4)
  t.equal(scene:count "pickwire: [^r]", 0, scene:output())
end)

t.case("saves of one size in the same second each reload", function()
  local scene <close>, main = start { ["main.lua"] = version(0) }
  for i = 1, 5 do
    t.write(main, version(i))
    scene:expect("version " .. i)
  end
end)

t.case("the old handlers work while the file is empty", function()
  local source = support.PRELUDE .. 'pw.add { name = "kept", mesh = "box" }\npw.bind("a", function() print "%s" end)'
  local scene <close>, main = start { ["main.lua"] = source:format "old handler" }
  scene:ask "pw.find('kept').x = 3"
  local file = assert(io.open(main, "w"))
  support.sleep(0.2)
  scene:ask "key 'a'"
  scene:expect "old handler"
  file:write(source:format "new handler"):close()
  scene:expect "reloaded"
  scene:ask "key 'a'"
  scene:expect "new handler"
  t.equal(scene:ask "return pw.find('kept').x", "3.0")
  expect_reloads(scene, 1)
end)

t.case("handlers are replaced and never doubled", function()
  local plain = support.PRELUDE .. "pw.state.clicks = pw.state.clicks or 0\n"
  local bound = plain .. 'pw.on("click", function() pw.state.clicks = pw.state.clicks + 1 end)\n'
  local scene <close>, main = start { ["main.lua"] = bound }
  for _ = 1, 5 do
    t.write(main, bound)
    scene:expect "reloaded"
  end
  scene:ask "click(10, 10)"
  t.equal(scene:ask "return pw.state.clicks", "1")
  t.write(main, plain)
  scene:expect "reloaded"
  scene:ask "click(300, 300)"
  t.equal(scene:ask "return pw.state.clicks", "1")
end)

t.case("the camera, the selection and pw.state survive", function()
  local source = support.PRELUDE .. 'pw.add { name = "a", mesh = "box" }\npw.state.count = pw.state.count or 0\n'
  local scene <close>, main = start { ["main.lua"] = source }
  scene:ask "pw.camera.position = { 9, 8, 7 }; pw.selection:add(pw.find 'a'); pw.state.count = 7"
  t.write(main, source .. 'pw.state.mode = pw.state.mode or "draw"')
  scene:expect "reloaded"
  local query = "return pw.camera.position.x, pw.selection:has(pw.find 'a'), pw.state.count, pw.state.mode, #pw.all()"
  t.equal(scene:ask(query), "9.0 true 7 draw 1")
end)

t.case("an edit deep among the modules reloads, and a broken one leaves the old code running", function()
  local scene <close>, _, folder = start {
    ["main.lua"] = support.PRELUDE .. 'local a = require "a"\npw.bind("a", function() print("got " .. a()) end)',
    ["a.lua"] = 'local b = require "lib.b"\nreturn function() return b end',
    ["lib/b.lua"] = 'return "one"',
  }
  t.write(folder .. "/lib/b.lua", "\nreturn = 2")
  scene:expect "lib/b.lua:2:"
  scene:ask "key 'a'"
  scene:expect "got one"
  t.write(folder .. "/lib/b.lua", 'return "two"')
  scene:expect "reloaded"
  scene:ask "key 'a'"
  scene:expect "got two"
end)

t.case("a script that is broken at launch recovers on the first good save", function()
  local folder = support.project { ["main.lua"] = "\n\nlocal = 1" }
  local scene <close> = support.scene(folder)
  scene:expect "main.lua:3:"
  t.write(folder .. "/main.lua", support.PRELUDE .. 'require "later.module"')
  scene:expect "main.lua:2: module 'later.module' not found"
  t.write(folder .. "/later/module.lua", 'require("pickwire").add { mesh = "box", position = { 50, 0, 0 } }')
  scene:expect "reloaded: 1 added"
  t.equal(scene:ask "return pw.pick(640, 360) ~= nil", "true", "the camera frames it")
end)

t.case("data files reload however they were read, but only if that was while loading", function()
  local scene <close>, _, folder = start {
    ["main.lua"] = support.PRELUDE .. 'print(pw.read "a.txt" .. io.open("b.txt"):read "a" .. io.lines "c.txt"())',
    ["a.txt"] = "a",
    ["b.txt"] = "b",
    ["c.txt"] = "c",
    ["late.txt"] = "late",
  }
  for name, expected in ("a Xbc b XXc c XXX"):gmatch "(%a) (%a+)" do
    t.write(("%s/%s.txt"):format(folder, name), "X")
    scene:expect(expected)
  end
  scene:ask "return pw.read 'late.txt'"
  t.write(folder .. "/late.txt", "later")
  expect_reloads(scene, 3)
end)

t.case("the program's own writes do not reload, and a save after them does", function()
  local scene <close>, _, folder = start {
    ["main.lua"] = support.PRELUDE .. 'print("read " .. pw.read "data.txt")',
    ["data.txt"] = "1",
  }
  scene:ask "pw.write('data.txt', '22')"
  scene:ask "io.open('data.txt', 'w'):write('333'):close()"
  scene:ask "io.open('next.txt', 'w'):write('4444'):close(); os.rename('next.txt', 'data.txt')"
  expect_reloads(scene, 0)
  t.write(folder .. "/data.txt", "mine")
  scene:expect "read mine"
end)

t.case("saving a loaded .obj does not reload for its MTL file", function()
  local scene <close>, _, folder = start {
    ["main.lua"] = support.PRELUDE .. [[
      if not pw.files.stat "a.obj" then pw.save("a.obj", pw.add { mesh = "box", color = "red" }) end
      print("read " .. pw.load("a.obj").color:hex())]],
  }
  scene:ask "pw.save('a.obj', pw.add { mesh = 'box', color = 'blue' })"
  expect_reloads(scene, 0)
  t.write(folder .. "/a.mtl", "newmtl material1\nKd 0 1 0\n")
  scene:expect "read #00ff00"
end)

t.case("a file that is written without a pause does not hold reloads off", function()
  local scene <close>, main, folder = start { ["main.lua"] = version(0) .. 'pw.read "log"', log = "" }
  local log <close> = assert(io.open(folder .. "/log", "a"))
  t.write(main, version(1) .. 'pw.read "log"')
  support.eventually(function()
    log:write("."):flush()
    return scene:count "version 1" > 1
  end, "two reloads")
end)

t.case("symbolic links are followed, also when they are pointed elsewhere", function()
  local folder = support.project { ["one/real.lua"] = version(1), ["two/real.lua"] = version(3) }
  t.equal(support.run({ "sh", "-c", "ln -s one current && ln -s current/real.lua main.lua" }, { folder = folder }), 0)
  local scene <close> = support.scene(folder)
  scene:expect "version 1"
  save_by_rename(folder .. "/one/real.lua", version(2))
  scene:expect "version 2"
  t.equal(support.run({ "ln", "-sfn", "two", "current" }, { folder = folder }), 0)
  scene:expect "version 3"
  t.write(folder .. "/two/real.lua", version(4))
  scene:expect "version 4"
end)

t.case("a folder that is deleted or moved, and then restored, is watched again", function()
  local root = support.project { ["a/b/main.lua"] = version(0) }
  local scene <close> = support.scene(root, { script = "a/b/main.lua" })
  scene:expect "version 0"
  for round, removal in ipairs { "rm -r a", "mv a/b a/old", "rm -r a/b" } do
    t.equal(support.run({ "sh", "-c", removal }, { folder = root }), 0)
    if round == 1 then scene:expect "cannot read '[^\n]*main.lua'" end
    t.write(root .. "/a/b/main.lua", version(round))
    scene:expect("version " .. round)
    t.write(root .. "/a/b/main.lua", version(round .. " again"))
    scene:expect "again"
  end
end)

t.case("a script, a model and a texture reload in a folder with any name", function()
  local triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n"
  local source = support.PRELUDE .. 'require "m"\npw.load("m.obj", { name = "m", texture = "t.png" })'
  local folder =
    support.project({ ["main.lua"] = source, ["m.obj"] = triangle, ["m.lua"] = "" }, "модели 模型 ä;?%")
  t.resize(8, 8)
  pw.screenshot(folder .. "/t.png")
  local scene <close> = support.scene(folder)
  t.equal(scene:ask "return pw.find('m').mesh.face_count", "1")
  t.write(folder .. "/m.obj", triangle .. "f 2 4 3\n")
  scene:expect "reloaded: 1 changed"
  t.equal(scene:ask "return pw.find('m').mesh.face_count", "2")
  pw.window.background = "red"
  pw.screenshot(folder .. "/t.png")
  scene:expect "reloaded: 1 changed"
end)

t.case("a broken shader changes nothing, and a good one moves the picks", function()
  local shader = "vec3 displace(vec3 p) {\n  return p + vec3(%s, 0, 0);\n}"
  local scene <close>, _, folder = start {
    ["main.lua"] = support.PRELUDE .. [[
      pw.camera.position, pw.camera.target = { 0, 0, 10 }, { 0, 0, 0 }
      pw.add { mesh = "rect", shader = pw.shader "move.glsl" }]],
    ["move.glsl"] = shader:format "0",
  }
  local query = "return pw.pick(640, 360) ~= nil, pw.pick(pw.camera:project { 2, 0, 0 }, 360) ~= nil"
  t.write(folder .. "/move.glsl", shader:format "nonsense")
  scene:expect "move.glsl:2"
  t.equal(scene:ask(query), "true false")
  t.write(folder .. "/move.glsl", shader:format "2")
  scene:expect "reloaded"
  t.equal(scene:ask(query), "false true")
end)

t.case("a change to a model that was loaded at run time reloads, and the model follows", function()
  local function triangle(width) return ("v 0 0 0\nv %d 0 0\nv 0 1 0\nf 1 2 3\n"):format(width) end
  local scene <close>, _, folder = start { ["main.lua"] = version(0), ["m.obj"] = triangle(1) }
  scene:ask "pw.load('m.obj', { name = 'm' })"
  for width = 2, 3 do
    save_by_rename(folder .. "/m.obj", triangle(width))
    scene:expect "1 model read again"
    t.equal(scene:ask "return math.tointeger(pw.find('m').mesh:vertex(2).x)", tostring(width))
  end
end)
