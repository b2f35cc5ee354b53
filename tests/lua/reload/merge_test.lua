-- What a reload keeps and what it takes from the new script, rule by rule.
local pw = require "pickwire"
local t = require "pickwire.test"

local function open(source) assert(t.scene('local pw = require "pickwire"; ' .. source)) end
local function edit(source) assert(t.edit('local pw = require "pickwire"; ' .. source)) end

local function act(fn)
  pw.action("edit", fn)
  return pw.run "edit"
end

local function xs()
  local list = {}
  for i, object in ipairs(pw.all()) do
    list[i] = object.x
  end
  return list
end

t.case("what the declaration changed is taken, per component, and the rest stays", function()
  open 'pw.add { name = "a", position = { 1, 2, 3 }, color = "red", style = "wire", layer = 1 }'
  local a = pw.find "a"
  a:set { position = { 7, 8, 9 }, color = "gold", layer = 5 }
  edit '\n\npw.add { name = "a", position = { 1, 0, 3 }, color = "red", lit = false }.layer = 2'
  t.equal(a:properties(), { name = "a", position = { 7, 0, 9 }, color = pw.color "gold", lit = false, layer = 2 })
  t.contains(a.source, "main.lua:3")
  edit 'pw.add { name = "a", position = { 0, 0, 3 }, color = "red" }'
  t.equal(a:properties(), { name = "a", position = { 0, 0, 9 }, color = pw.color "gold" })
end)

t.case("the run sees a cold start", function()
  local source = [[
    local seen = { all = #pw.all(), found = pw.find "a" or pw.find "mine", fov = pw.camera.fov }
    local a = pw.add { name = "a", mesh = "box", data = { n = 1 } }
    seen.x, seen.n, seen.children, seen.face = a.x, a.data.n, #a.children, a.mesh:face_color(1)
    seen.removed, seen.objects, seen.high = a.removed, pw.stats().objects, select(2, a:bounds())
    pw.state.seen = seen]]
  open(source)
  local cold, a = pw.state.seen, pw.find "a"
  a.x, a.data.n, pw.camera.fov = 4, 2, 20
  a.mesh:set_face_color(1, "red")
  pw.add { name = "mine", mesh = "box", parent = a, y = 9 }
  edit(source)
  t.equal(pw.state.seen, cold)
  a:remove()
  edit(source)
  t.equal({ pw.state.seen, a.removed, pw.all() }, { cold, true, {} })
end)

t.case("unnamed objects are known by their arguments, then by their order", function()
  local function row(list) return ("for _, x in ipairs { %s } do pw.add { x = x } end"):format(list) end
  open(row "1, 2, 3")
  local one, two, three = table.unpack(pw.all())
  edit(row "3, 1, 2")
  t.equal(pw.all(), { three, one, two })
  edit(row "0, 3, 9, 1, 2")
  t.equal({ pw.all()[2], pw.all()[4], pw.all()[5], xs() }, { three, one, two, { 0, 3, 9, 1, 2 } })
  edit(row "3, 1, 2")
  edit(row "1, 20")
  t.equal({ pw.all(), three.removed }, { { one, two }, true })
  edit(row "5, 5, 5")
  local alike = pw.all()
  edit(row "6, 5, 5")
  t.equal(pw.all(), alike)
end)

t.case("names count within their parent", function()
  local source = 'for _, n in ipairs { %s } do pw.add { name = "leg", parent = pw.add { name = n } } end'
  open(source:format '"a", "b"')
  local leg = pw.find("b").children[1]
  edit(source:format '"b", "c"')
  t.ok(pw.find("b").children[1] == leg and pw.find "leg" == leg and #pw.all() == 4)
end)

t.case("children made at run time move up, and stay where they are", function()
  open 'pw.add { name = "b", x = 1, rotation = 90, scale = 2, parent = pw.add { name = "a", y = 5 } }'
  local b = pw.find "b"
  local mine = pw.add { parent = b, x = 1 }
  edit 'pw.add { name = "a", y = 5 }'
  t.ok(b.removed and mine.parent == pw.find "a")
  t.near({ mine:to_world { 0, 0, 0 }, mine:to_world { 1, 0, 0 } }, { { 1, 7, 0 }, { 1, 9, 0 } })
end)

t.case("data merges key by key into the new run's tables", function()
  local source = [[
    local players = { { name = "ann" }, { name = "bo" } }
    local piece = { hp = 3, max = %d, owner = players[1], stats = { moves = 0, speed = %d }, %s }
    function piece.version() return %d end
    pw.add { name = "a", data = piece }
    pw.add { name = "game", data = players }
    pw.state.piece = piece]]
  open(source:format(3, 1, "old = 1", 1))
  local a = pw.find "a"
  a.data.hp, a.data.max, a.data.mine, a.data.stats.moves, a.data.owner = 1, 9, { 1 }, 4, pw.find("game").data[2]
  edit(source:format(5, 2, "new = 1", 2))
  t.ok(a.data == pw.state.piece and a.data.version() == 2 and a.data.owner == pw.find("game").data[2])
  a.data.version = nil
  t.equal(a.data, { hp = 1, max = 5, mine = { 1 }, new = 1, owner = { name = "bo" }, stats = { moves = 4, speed = 2 } })
  a.data = { hp = 0 }
  edit(source:format(6, 2, "new = 1", 2))
  t.equal(a.data, { hp = 0, max = 6 })
end)

t.case("a tooltip function is the new run's, unless it was replaced at run time", function()
  local source = 'for _, n in ipairs { "a", "b" } do pw.add { name = n, tooltip = function() return %d end } end'
  open(source:format(1))
  pw.find("b").tooltip = function() return "mine" end
  edit(source:format(2))
  t.equal({ pw.find("a").tooltip(), pw.find("b").tooltip() }, { 2, "mine" })
end)

for kind, make in pairs {
  ["built-in"] = 'local a = pw.add { name = "a", mesh = "box" }',
  ["script's mesh"] = 'local a = pw.add { name = "a", mesh = pw.mesh.box {} }',
  model = 'local a = pw.load("m.obj", { name = "a" })',
} do
  t.case("edits to a " .. kind .. " stay, and merge with the script's own", function()
    local folder = t.folder()
    t.write(folder .. "/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n")
    make = make:gsub("m.obj", folder .. "/m.obj")
    local function painted(colors)
      return make .. (" for f, c in pairs { %s } do a.mesh:set_face_color(f, c) end"):format(colors)
    end
    local function colors(mesh)
      local list = {}
      for face = 1, 4 do
        list[face] = mesh:face_color(face) and mesh:face_color(face):hex() or "-"
      end
      return table.concat(list, " ")
    end
    open(painted '"red", "red", "red"')
    local mesh = pw.find("a").mesh
    act(function() mesh:set_face_color({ 1, 2, 4 }, "lime") end)
    act(function() mesh:set_vertex(1, { 9, 9, 9 }) end)
    edit(painted '"red", "red", "red"')
    t.equal(colors(pw.find("a").mesh), "#00ff00 #00ff00 #ff0000 #00ff00")
    edit(painted '"red", "blue"')
    t.equal({ pw.find("a").mesh, colors(mesh), mesh:vertex(1) }, { mesh, "#00ff00 #0000ff - #00ff00", { 9, 9, 9 } })
    t.ok(pw.undo() and pw.undo())
    t.equal(colors(mesh), "#ff0000 #0000ff - -")
    pw.redo()
    edit(make)
    t.equal(colors(pw.find("a").mesh), "- - - #00ff00")
  end)
end

t.case("a run sees a painted model unpainted, and the paint stays whether it fails or not", function()
  local file = t.write(t.folder() .. "/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n")
  local loading = ("pw.load(%q)"):format(file)
  local source = "local mesh = " .. loading .. ".mesh; pw.state.seen = { mesh:face_color(1), mesh:face_data('n', 1) } "
  open(source)
  local mesh = pw.all()[1].mesh
  mesh:set_face_color(1, "red")
  mesh:set_face_data("n", 1, 7)
  for _, ending in ipairs { "", "error 'no'", loading, "mesh:set_face_color(2, 'red')" } do
    t.edit('local pw = require "pickwire"; ' .. source .. ending)
    t.equal(
      { pw.state.seen, pw.all()[1].mesh, mesh:face_color(1), mesh:face_data("n", 1) },
      { {}, mesh, pw.color "red", 7 }
    )
    t.ok(#pw.all() == 1 or not pw.all()[2].mesh:face_color(1))
  end
end)

t.case("a mesh with another source starts afresh", function()
  open "pw.add { mesh = pw.mesh.sphere { segments = 8 } }"
  pw.all()[1].mesh:set_face_color(1, "red")
  edit "pw.add { mesh = pw.mesh.sphere { segments = 9 } }"
  t.equal(pw.all()[1].mesh:face_color(1), nil)
end)

t.case("undo survives, and never overwrites what is newly declared", function()
  local source = 'pw.add { name = "a", y = %d, color = %q, data = { hp = 3, max = %d } }; pw.add { name = %q }'
  open(source:format(0, "red", 3, "b"))
  local a, b = pw.find "a", pw.find "b"
  act(function()
    a.position, a.color, a.data.hp, a.data.max = { 5, 5, 5 }, "gold", 1, 4
  end)
  act(function() b:remove() end)
  edit(source:format(2, "blue", 9, "c"))
  t.ok(pw.undo() and not pw.undo() and b.removed)
  t.equal({ a.position, a.color, a.data }, { { 0, 2, 0 }, pw.color "blue", { hp = 3, max = 9 } })
  pw.redo()
  t.equal({ a.position, a.color, a.data }, { { 5, 2, 5 }, pw.color "blue", { hp = 1, max = 9 } })
end)

t.case("an object removed by an action comes back as it is now declared", function()
  open 'pw.add { name = "a", x = 1 }'
  local a = pw.find "a"
  act(function() a:remove() end)
  edit 'pw.add { name = "a", x = 2 }'
  t.ok(a.removed and pw.undo() and a.x == 2 and pw.find "a" == a)
end)

t.case("a drag goes on across a reload, and is still one step", function()
  local source = 'pw.add { name = "a", mesh = "box", draggable = "x", color = %q }'
  open(source:format "red")
  local a = pw.find "a"
  local x, y = t.at(a)
  t.press(x, y)
  t.move(x + 30, y)
  local halfway = a.x
  edit(source:format "blue")
  t.move(x + 60, y)
  t.release(x + 60, y)
  t.ok(a.x > halfway and halfway > 0 and pw.undo() and not pw.undo())
  t.equal({ a.x, a.color }, { 0, pw.color "blue" })
end)

t.case("a run can use objects kept in pw.state, and a failed one leaves them as they were", function()
  open ""
  local kept, other = pw.add { data = { n = 1 }, mesh = "box" }, pw.add()
  pw.state.kept, pw.state.other = kept, other
  local source = [[local pw = require "pickwire"; local kept = pw.state.kept
    kept.x, kept.data.n, kept.parent = 5, 2, pw.add { name = "new" }
    kept.mesh:set_face_color(1, "red")
    pw.state.other:remove()]]
  t.ok(not t.edit(source .. " error 'no'"))
  t.equal({ pw.all(), kept.x, kept.data, kept.parent, kept.mesh:face_color(1) }, { { kept, other }, 0, { n = 1 } })
  t.ok(t.edit(source))
  t.equal({ pw.all(), kept.x, kept.data, kept.parent }, { { pw.find "new", kept }, 5, { n = 2 }, pw.find "new" })
end)

t.case("the selection's highlight follows a reloaded script", function()
  local source = [[require "pickwire.select"()
    local a, b = pw.add { name = "a" }, pw.add { name = "b" }
    pw.selection:set { %s }]]
  open(source:format "a")
  edit(source:format "b")
  t.ok(pw.find("b").highlight and not pw.find("a").highlight)
  edit(source:format "b")
  t.ok(pw.find("b").highlight)
end)

t.case("a reload that changes nothing draws nothing, and one that looks at the scene leaves it whole", function()
  open 'pw.add { mesh = "box", parent = pw.add() }'
  t.frame()
  local frames, pixel = pw.stats().frames, { t.pixel(640, 360) }
  t.reload()
  t.frame()
  t.equal(pw.stats().frames, frames)
  for i = 1, 8 do
    edit 'assert(pw.stats().objects == 0 and not pw.pick(640, 360)); pw.add { mesh = "box", parent = pw.add() }'
    if i % 3 > 0 then t.frame() end
  end
  t.equal({ { t.pixel(640, 360) }, pw.stats().objects }, { pixel, 2 })
end)

t.case("overlays are replaced, never doubled", function()
  local source = 'pw.state.tool = pw.add { overlay = true, parent = pw.add { name = "a" } }'
  open(source)
  local old = pw.state.tool
  edit(source)
  t.ok(old.removed and pw.state.tool.parent == pw.find "a")
end)

t.case("camera and window merge like objects", function()
  local source = 'pw.camera:set { position = { 0, %d, 9 }, target = { 0, 0, 0 } }; pw.window.title = "t"; %s'
  open(source:format(1, "pw.camera.fov = 30; pw.window.width = 800"))
  pw.camera.position, pw.window.title = { 5, 5, 5 }, "mine"
  t.resize(640, 480)
  edit(source:format(2, "pw.window.width = 800; pw.window.background = 'red'"))
  t.equal({ pw.camera.position, pw.camera.fov }, { { 5, 2, 5 }, 45 })
  t.equal({ pw.window.title, pw.window.width, pw.window.background }, { "mine", 640, pw.color "red" })
  t.ok(not t.edit 'local pw = require "pickwire"; pw.camera.fov, pw.window.width = 10, 100; error "no"')
  t.equal({ pw.camera.fov, pw.window.width }, { 45, 640 })
end)

for _, placing in ipairs { "", "pw.camera:fit()" } do
  t.case("a camera that the user has moved stays: " .. placing, function()
    local source = 'pw.add { mesh = "box", x = %d }; ' .. placing
    open(source:format(0))
    edit(source:format(50))
    t.equal(pw.camera.target, { 50, 0, 0 })
    t.drag(10, 10, 100, 50)
    local position = pw.camera.position
    edit(source:format(70))
    edit(source:format(90))
    t.equal(pw.camera.position, position)
  end)
end

t.case("undo and kept references follow data that the reload found untouched", function()
  local source = 'pw.add { name = "a", data = { hits = 0 } }; pw.add { name = "b", data = {} }'
  open(source)
  local a, b = pw.find "a", pw.find "b"
  act(function() a.data.hits = 1 end)
  pw.undo()
  b.data.friend = a.data
  edit(source)
  pw.redo()
  t.equal({ a.data.hits, rawequal(b.data.friend, a.data) }, { 1, true })
  edit(source)
  t.equal({ a.data.hits, rawequal(b.data.friend, a.data) }, { 1, true })
end)

t.case("a child made at run time keeps its shape when its stretched parent goes", function()
  open 'pw.add { name = "a", scale = { 3, 1, 1 } }'
  local child = pw.add { parent = pw.find "a", rotation = 45 }
  edit ""
  t.near({ child:to_world { 1, 0, 0 }, child:to_world { 0, 1, 0 } }, {
    { 3 * 0.5 ^ 0.5, 0.5 ^ 0.5, 0 },
    { -3 * 0.5 ^ 0.5, 0.5 ^ 0.5, 0 },
  })
end)

t.case("near and far are never merged into the wrong order, and a script that ends so fails", function()
  open "pw.camera.near = 1"
  pw.camera.far = 5
  edit "pw.camera.near = 8"
  t.equal({ pw.camera.near, pw.camera.far }, { 8 })
  local ok, problem = t.edit 'local pw = require "pickwire"\npw.camera.far = 2\npw.camera.near = 3\nlocal _'
  t.equal({ ok, problem:match "main.lua:(%d+): the camera's near", pw.camera.near }, { false, "3", 8 })
end)
