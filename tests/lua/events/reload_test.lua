local pw = require "pickwire"
local t = require "pickwire.test"

local HEAD = [[
local pw = require "pickwire"
pw.camera.projection, pw.camera.height, pw.camera.position = "orthographic", 7.2, { 0, 0, 10 }
pw.state.count = pw.state.count or 0
local function add(n) return function() pw.state.count = pw.state.count + n end end
local cube = pw.add { name = "cube", mesh = "box", tags = { "crate" }, draggable = true }
]]

local function counted(fn)
  local before = pw.state.count
  fn()
  return pw.state.count - before
end

local function click() t.click(640, 360) end

t.case("handlers are replaced, never doubled, and the test's own stay", function()
  local own = 0
  pw.on("press", function() own = own + 1 end)
  t.scene(HEAD .. 'cube:on("click", add(1)) pw.on("press", "crate", add(10)) pw.bind("click", add(100))')
  for _ = 1, 5 do
    t.ok(t.reload())
  end
  t.equal(counted(click), 111)
  t.ok(t.edit(HEAD))
  t.equal({ counted(click), own }, { 0, 2 })
end)

t.case("a run that fails leaves the old handlers, actions, timers and selection, and none of its own", function()
  t.scene(HEAD .. 'pw.action("go", add(1)) pw.bind("click", "go") pw.after(1, add(10))')
  pw.selection:set { pw.find "cube" }
  t.ok(not t.edit(HEAD .. 'pw.action("go", add(100)) pw.on("click", add(100)) pw.after(0, add(100)) error "no"'))
  t.equal(counted(click), 1)
  t.equal(counted(function() t.wait(1) end), 10)
  t.equal(pw.selection:list(), { pw.find "cube" })
end)

t.case("a run sees nothing of the run before", function()
  t.scene(HEAD .. 'pw.action("old", add(1)) pw.on("my:event", add(1))')
  t.ok(t.edit(HEAD .. 'pw.emit "my:event"'))
  t.equal(pw.state.count, 0)
  t.ok(t.edit(HEAD .. 'pw.action("old", add(1))'))
  t.contains(select(2, t.edit(HEAD .. 'pw.run "old"')), "unknown action 'old'")
end)

t.case(
  "a handler attached at run time keeps the values it was made with; a binding follows its action's name",
  function()
    local source = HEAD
      .. 'pw.action("go", add(%d)) pw.bind("a", function() cube:on("click", add(%d)) pw.bind("b", "go") end)'
    t.scene(source:format(1, 10))
    t.key "a"
    t.ok(t.edit(source:format(2, 20)))
    t.equal({ counted(click), counted(function() t.key "b" end) }, { 10, 2 })
  end
)

for name, source in pairs {
  ["an interval"] = "pw.every(0.1, add(1))",
  ["a timer that sets itself again"] = "local function tick() add(1)() pw.after(0.1, tick) end pw.after(0.1, tick)",
  ["a task"] = "pw.task(function() while true do pw.wait(0.1) add(1)() end end)",
  ["an interval that a task starts"] = "pw.task(function() pw.wait(0.1) add(1)() pw.every(0.1, add(1)) end)",
} do
  t.case(name .. " is not doubled", function()
    t.scene(HEAD .. source)
    for _ = 1, 3 do
      t.equal(counted(function() t.wait(0.5) end), 5)
      t.ok(t.reload())
    end
  end)
end

t.case("hover, selection and a drag go on through a reload", function()
  local source = HEAD .. 'cube:on("enter", add(1)) cube:on("leave", add(1)) cube:on("drag_end", add(%d))'
  t.scene(source:format(10))
  local cube = pw.find "cube"
  pw.selection:add(cube)
  t.press(640, 360)
  t.move(740, 360)
  t.ok(t.edit(source:format(100)))
  t.move(840, 360)
  t.release(840, 360)
  t.near({ cube.x, pw.state.count, pw.selection:list() }, { 2, 101, { cube } })
  pw.undo()
  t.equal(cube.x, 0)
end)

t.case("the script's own selection counts at the start, and when it is edited", function()
  local source = HEAD .. 'local ball = pw.add { name = "ball" } pw.selection:set { %s }'
  t.scene(source:format "cube")
  t.equal(pw.selection:list(), { pw.find "cube" })
  pw.selection:clear()
  t.ok(t.reload())
  t.equal(pw.selection:list(), {})
  t.ok(t.edit(source:format "ball"))
  t.equal(pw.selection:list(), { pw.find "ball" })
end)

t.case("a scope ends with its run, with all that it has set up since; a lasting one goes on", function()
  t.scene(HEAD .. [[
    local scope = pw.scope()
    pw.state.panel = pw.state.panel or scope:add { mesh = "rect", space = "screen" }
    scope:defer(add(1000))
    pw.bind("a", function() scope:run(pw.on, "click", add(1)) end)
    pw.state.lasting = pw.state.lasting or pw.scope { lasting = true }
    pw.state.kept = pw.state.kept or pw.state.lasting:add {}
  ]])
  t.key "a"
  t.equal(counted(click), 1)
  t.equal(counted(t.reload), 1000)
  t.equal({ counted(click), pw.state.panel.removed, pw.state.kept.removed }, { 0, true, false })
  pw.state.lasting:close()
  t.ok(pw.state.kept.removed)
end)

t.case("what a scope has deferred runs while the old scene is still whole", function()
  local note = t.folder() .. "/note.txt"
  t.scene(
    [[
      local pw, path = require "pickwire", ...
      pw.state.word = "kept"
      local box = pw.add { name = "box" }
      pw.scope():defer(function() pw.write(path, pw.state.word .. " " .. box.name) end)
    ]],
    note
  )
  t.scene ""
  t.equal(t.read(note), "kept box")
end)
