local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function family()
  stage.look()
  local parent = pw.add { name = "parent", tags = { "group" } }
  return stage.box("child", 0, 0, { parent = parent, tags = { "part" } }), parent
end

t.case("an event goes to the object, its tags, its parent, the scene and the last phase", function()
  local child, parent = family()
  local order, kept = {}, {}
  local function note(name)
    return function(e)
      order[#order + 1], kept[#kept + 1] = name, e
    end
  end
  pw.on("click", note "last", { phase = "last" })
  pw.on("click", note "scene")
  pw.on("click", "group", note "group")
  parent:on("click", note "parent")
  pw.on("click", "part", note "part")
  child:on("click", note "child")
  pw.on("click", note "first", { phase = "first" })
  t.click(640, 360, "shift+right")
  t.equal(order, { "first", "child", "part", "parent", "group", "scene", "last" })
  for i, object in ipairs { child, child, child, parent, parent, child, child } do
    local e = kept[i]
    t.equal({ e.object, e.hit.object }, { object, child }, order[i])
    t.equal({ e.type, e.x, e.y, e.button, e.ctrl, e.shift, e.alt }, { "click", 640, 360, "right", false, true, false })
  end
end)

t.case("stop ends the event, and so does a binding", function()
  local child, parent = family()
  local log = stage.log_of(parent, "press click")
  child:on("press", function(e) e:stop() end)
  pw.bind("click", "part", function() end)
  t.click(640, 360)
  t.equal(log(), "")
  t.click(640, 360, "right")
  t.equal(log(), "click parent")
end)

t.case("handlers may subscribe, unsubscribe and remove while an event is on its way", function()
  local child, parent = family()
  local calls, stop_second = {}, nil
  child:on("click", function()
    stop_second()
    child:on("click", function() calls[#calls + 1] = "new" end)
  end)
  stop_second = child:on("click", function() calls[#calls + 1] = "second" end)
  t.click(640, 360)
  t.equal(calls, {})
  child:on("click", function() child:remove() end)
  pw.on("click", "part", function(e) e.object.color = "red" end)
  local log = stage.log_of(parent, "click")
  t.click(640, 360)
  t.equal({ calls, log() }, { { "new" }, "click parent" })
end)

t.case("an object's handlers run in their order, whoever owns them and however many come and go", function()
  local object, scope, heard, stops = pw.add {}, pw.scope(), {}, {}
  for i = 1, 30 do
    local function add()
      return object:on(i % 2 == 0 and "my:even" or "my:odd", function() heard[#heard + 1] = i end)
    end
    stops[i] = i % 10 == 0 and scope:run(add) or add()
  end
  for i = 1, 24 do
    if i % 4 ~= 0 then stops[i]() end
  end
  pw.emit("my:even", {}, object)
  scope:close()
  pw.emit("my:even", {}, object)
  t.equal(table.concat(heard, " "), "4 8 12 16 20 24 26 28 30 4 8 12 16 24 26 28")

  collectgarbage()
  local before = collectgarbage "count"
  for _ = 1, 20000 do
    object:on("click", print)()
  end
  collectgarbage()
  t.ok(collectgarbage "count" < before + 50)
end)

t.case("a binding whose condition unbinds it does not fire", function()
  local unbind, fired
  unbind = pw.bind("a", function() fired = true end, { when = function() return not unbind() end })
  t.key "a"
  t.equal(fired, nil)
end)

t.case("an error in a handler is reported, and the event goes on", function()
  local child = family()
  child:on("click", function() error "broken" end)
  local log = stage.log "click"
  t.click(640, 360)
  t.equal(log(), "click child")
  t.contains(t.errors()[1], "dispatch_test.lua")
end)

t.case("a wall blocks a click until it lets picks through", function()
  stage.look()
  local log = stage.log_of(stage.box "button", "click")
  local wall = stage.box("wall", 0, 0, { z = 3, scale = 2, pick = "block" })
  t.click(640, 360)
  t.equal(log(), "")
  wall.pick = false
  t.click(640, 360)
  t.equal(log(), "click button")
end)

t.case("a button in an undrawn container takes its own clicks and no others", function()
  stage.look()
  stage.box("cube", 0, 0, { scale = 4 })
  local container =
    pw.add { space = "screen", mesh = "rect", position = { 640, 360 }, scale = 2000, color = "transparent" }
  pw.add { name = "button", parent = container, mesh = "rect", scale = 0.02 }
  local log = stage.log "click"
  t.click(640, 360)
  t.click(700, 360)
  t.equal(log(), "click button, click cube")
end)

t.case("lines and points are reached from 3 points away but not from 7, at any distance", function()
  for _, distance in ipairs { 1, 1000 } do
    pw.camera.position, pw.camera.target = { 0, 0, distance }, { 0, 0, 0 }
    local wall = pw.add { name = "wall", mesh = "rect", z = -distance / 10, scale = distance * 3 }
    local upright = pw.mesh.new { vertices = { { 0, -distance }, { 0, distance } }, lines = { { 1, 2 } } }
    local line = pw.add { name = "line", mesh = upright, wire_width = 1 }
    local point =
      pw.add { name = "point", mesh = pw.mesh.new { vertices = { { 0, 0 } } }, x = distance / 4, point_size = 1 }
    local log, x = stage.log "click", t.at(point)
    for _, at in ipairs { 643, 647, x - 3, x - 7 } do
      t.click(at, 360)
    end
    t.equal(log(), "click line, click wall, click point, click wall", distance)
    for _, object in ipairs { wall, line, point } do
      object:remove()
    end
  end
end)

t.case("an overlay keeps its events from the scene", function()
  stage.look "orbit"
  local panel =
    pw.add { name = "panel", overlay = true, space = "screen", mesh = "rect", position = { 100, 100 }, scale = 80 }
  local own, scene = stage.log_of(panel, "click wheel"), stage.log "enter click wheel drag_start"
  t.click(100, 100)
  t.wheel(100, 100, 1)
  t.drag(100, 100, 120, 100)
  t.equal({ own(), scene() }, { "click panel, wheel panel", "" })
  t.equal({ pw.camera.height, pw.camera.position }, { 7.2, { 0, 0, 10 } })
end)

t.case("a script's own events bubble, carry fields and can be cancelled", function()
  local child, parent = family()
  local log = stage.log_of(parent, "game:hit")
  pw.on("game:hit", function(e)
    if e.damage > 5 then e:cancel() end
  end)
  t.ok(not pw.emit("game:hit", { damage = 1 }, child).cancelled)
  t.ok(pw.emit("game:hit", { damage = 9 }).cancelled)
  t.equal(log(), "game:hit parent")
end)

t.case("the window's events arrive with their fields", function()
  local got = {}
  pw.on("resize", function(e) got.size = { e.width, e.height, e.scale, pw.window.width } end)
  pw.on("file_drop", function(e) got.paths = e.paths end)
  pw.on("text", function(e) got.text = e.text end)
  pw.on("wheel", function(e) got.wheel = { e.dx, e.dy } end)
  pw.on("quit", function(e)
    got.quit = true
    e:cancel()
  end)
  t.resize(400, 300, 2)
  t.drop_files { "/a b.stl" }
  t.text "é"
  t.wheel(5, 5, -2)
  t.close()
  t.equal(got, { size = { 400, 300, 2, 400 }, paths = { "/a b.stl" }, text = "é", wheel = { 0, -2 }, quit = true })
end)

t.case("an object's handlers can be listed", function()
  local child = family()
  child:on("wheel", function() end)
  pw.on("click", "part", function() end)
  pw.on("click", "group", function() end)
  local list = pw.handlers(child)
  t.equal({ #list, list[1].type, list[1].tag, list[2].type }, { 2, "click", "part", "wheel" })
  t.ok(list[1].source:find "dispatch_test.lua:%d+$")
end)

t.case("mistakes name the script's line and the nearest name", function()
  local child = family()
  t.raises(function() pw.on("clik", print) end, "dispatch_test.lua:", "'click'")
  t.raises(function() pw.on("click", "part") end, "must be a function")
  t.raises(function() child:on("update", print) end, "never goes to an object")
  t.raises(function() child.on("click", print) end, "must be an object")
  t.raises(function() pw.on("click", print, { phase = "lats" }) end, "'last'")
  t.raises(function() pw.emit "click" end, "colon")
  child:remove()
  t.raises(function() child:on("click", print) end, "removed")
end)
