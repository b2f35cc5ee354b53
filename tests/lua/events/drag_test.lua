local core = require "pickwire.core"
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

t.case("a drag's steps add up to the whole way, and the camera stays still", function()
  stage.look "orbit"
  local cube, sum, last = stage.box "cube", pw.vec3(0, 0, 0), nil
  cube:on("drag", function(e)
    sum, last = sum + e.delta, e
  end)
  t.press(640, 360)
  for _, x in ipairs { 642, 650, 900, 840 } do
    t.move(x, 360 - (x - 640) / 2)
  end
  t.release(840, 260)
  t.near(sum, { 2, 1, 0 })
  t.near(last.position, { 2, 1, 0.5 })
  t.equal({ last.start_x, last.start_y, last.dx, last.dy, last.object }, { 640, 360, -60, 30, cube })
  t.equal(pw.camera.position, { 0, 0, 10 })
end)

t.case("in perspective, the grabbed point stays under the pointer in every plane", function()
  for _, limit in ipairs { true, "xy", "xz", "yz" } do
    pw.camera.position, pw.camera.target = { 1e7 + 4, 5, 6 }, { 1e7, 0, 0 }
    local cube = stage.box("cube", 1e7, 0, { draggable = limit })
    local grabbed = cube:to_local(pw.pick(640.5, 360.5).position)
    t.drag(640.5, 360.5, 750, 400)
    t.near({ t.at(cube:to_world(grabbed)) }, { 750, 400 }, 1e-3, limit)
    local fixed = ({ xy = cube.z, xz = cube.y, yz = cube.x - 1e7 })[limit]
    t.equal(fixed or 0, 0, limit)
    cube:remove()
  end
end)

t.case("an axis limits the way, under a turned and scaled parent too", function()
  stage.look()
  local parent = pw.add { rotation = 90, scale = 2 }
  local cube = stage.box("cube", 0, 0, { parent = parent, draggable = "x" })
  t.drag(640, 360, 840, 100)
  t.near(cube:to_world { 0, 0, 0 }, { 2, 0, 0 })
end)

t.case("a parent that is scaled flat still lets its children be dragged", function()
  stage.look()
  local tile = stage.box("tile", 0, 0, { mesh = "rect", parent = pw.add { scale = { 2, 2, 0 } }, draggable = true })
  t.drag(640, 360, 840, 260)
  t.near(tile.position, { 1, 0.5, 0 })
end)

t.case("past a plane's horizon the object waits", function()
  pw.camera.position, pw.camera.target = { 0, 1, 10 }, { 0, 0, 0 }
  local cube = stage.box("cube", 0, 0, { draggable = "xz" })
  t.press(640, 360)
  t.move(640, 380)
  local reached = cube.position
  t.move(640, 10)
  t.equal(cube.position, reached)
end)

t.case("screen objects are dragged in points", function()
  local knob = pw.add { space = "screen", mesh = "rect", position = { 100, 100 }, scale = 20, draggable = "y" }
  local delta
  knob:on("drag", function(e) delta = e.delta end)
  t.drag(105, 95, 300, 145)
  t.equal({ knob.position, delta }, { { 100, 150 }, { 0, 50 } })
end)

t.case("a handler that snaps a draggable object loses none of the way", function()
  stage.look()
  local cube = stage.box("cube", 0, 0, { draggable = true })
  cube:on("drag", function() cube.x = math.floor(cube.x + 0.5) end)
  t.press(640, 360)
  for x = 650, 800, 10 do
    t.move(x, 360)
  end
  t.equal(cube.x, 2)
end)

t.case("drop goes to what lies under the dragged object, and all of it is one undo step", function()
  stage.look()
  local piece = pw.add { name = "piece", draggable = true }
  stage.box("its body", 0, 0, { parent = piece, z = 2 })
  local bin = stage.box("bin", 3, 0)
  bin:on("drop", function(e)
    e.dragged.data, bin.color = "binned", "red"
  end)
  local log = stage.log "drag_start release drop drag_end click"
  t.drag(640, 360, 940, 360)
  t.equal(log(), "drag_start its body, release its body, drop bin, drag_end its body")
  t.equal(piece.data, "binned")
  t.ok(pw.undo())
  t.equal({ piece.x, piece.data, bin.color == pw.color "red" }, { 0, nil, false })
  t.ok(not pw.undo())
end)

for _, failing in ipairs { "drag_start", "drag", "drop", "drag_end", "a pick" } do
  t.case(("an error in %s leaves no undo step open"):format(failing), function()
    stage.look()
    local cube, bystander = stage.box("cube", 0, 0, { draggable = true }), stage.box("other", 0, 2)
    local pick = core.pick
    local _ <close> = setmetatable({}, { __close = function() core.pick = pick end })
    pw.on(failing == "a pick" and "drag_start" or failing, function()
      if failing ~= "a pick" then error "broken" end
      function core.pick()
        core.pick = pick
        error "broken"
      end
    end)
    t.drag(640, 360, 740, 360)
    t.contains(table.concat(t.errors()), "broken")
    t.ok(not pw.pointer.dragging)
    bystander.y = 3 -- An open step would take this in, and the action too.
    pw.undoable("paint", function() bystander.color = "red" end)
    t.equal(pw.history.undo_label, "paint")
    while pw.undo() do
      t.equal(bystander.y, 3)
    end
    t.equal({ cube.x, bystander.color == pw.color "red" }, { 0, false })
  end)
end

t.case("turning the camera from an object drops nothing", function()
  stage.look "orbit"
  stage.box "cube"
  local log = stage.log_of(stage.box("bin", 0, 0, { z = -30, scale = 40 }), "drop")
  t.drag(640, 360, 650, 360)
  t.equal(log(), "")
end)

for name, cancel in pairs {
  escape = function() t.key "escape" end,
  ["losing the focus"] = t.blur,
  ["e:cancel() in a drag"] = function(cube)
    cube:on("drag", function(e) e:cancel() end)
    t.move(800, 360)
  end,
  ["e:cancel() in a drop"] = function()
    pw.on("drop", function(e) e:cancel() end)
  end,
  ["an action that raises"] = function()
    pw.bind("drag", function() error "broken" end)
    t.move(800, 360)
    t.equal(#t.errors(), 1)
  end,
} do
  t.case(name .. " rolls a drag back", function()
    stage.look()
    local cube, bystander, ends = stage.box("cube", 0, 0, { draggable = true }), stage.box("other", 0, 2), {}
    cube:on("drag_end", function(e) ends[#ends + 1] = { e.cancelled, cube.x } end)
    local log = stage.log "click"
    t.press(640, 360)
    t.move(740, 360)
    pw.after(0, function() bystander.y = 3 end)
    t.frame()
    cancel(cube)
    t.move(640, 460)
    t.release(640, 460)
    t.equal({ ends, cube.position, bystander.y, log(), pw.undo() }, { { { true, 0 } }, { 0, 0, 0 }, 3, "", false })
  end)
end

t.case("a binding keeps its drag when the modifier is let go or its condition ends", function()
  stage.look "orbit"
  local steps, allowed = 0, true
  pw.bind("alt+drag", function() steps = steps + 1 end, { when = function() return allowed end })
  t.press(100, 100, "alt")
  t.move(120, 100, "alt")
  allowed = false
  t.move(140, 100)
  t.release(140, 100)
  t.equal({ steps, pw.camera.position }, { 2, { 0, 0, 10 } })
  t.drag(100, 100, 140, 100, "alt")
  t.equal(steps, 2)
  t.ok(pw.camera.position.x ~= 0)
end)

t.case("a binding with a modifier takes the place of draggable", function()
  stage.look()
  local cube = stage.box("cube", 0, 0, { draggable = true })
  pw.bind("alt+drag", function(e) cube.layer = cube.layer + e.dx end)
  t.drag(640, 360, 660, 360, "alt")
  t.equal({ cube.x, cube.layer }, { 0, 20 })
  t.drag(640, 360, 660, 360, "shift")
  t.near(cube.x, 0.2)
end)

t.case("a child that stops the start keeps the drag from its draggable parent", function()
  stage.look()
  local panel = stage.box("panel", 0, 0, { draggable = true })
  local slider = stage.box("slider", 1, 0, { parent = panel })
  slider:on("drag_start", function(e) e:stop() end)
  t.drag(740, 360, 840, 360)
  t.equal(panel.x, 0)
end)

t.case("a drag whose object is removed still ends once", function()
  stage.look()
  local cube = stage.box("cube", 0, 0, { draggable = true })
  local log = stage.log_of(cube, "drag_end")
  t.press(640, 360)
  t.move(700, 360)
  cube:remove()
  collectgarbage()
  t.move(720, 360)
  t.release(720, 360)
  t.equal(log(), "drag_end cube")
end)

t.case("other buttons and undo do not disturb a drag", function()
  stage.look "orbit"
  local cube = stage.box("cube", 0, 0, { draggable = true })
  t.drag(640, 360, 740, 360)
  t.press(740, 360)
  t.move(800, 360)
  t.drag(800, 360, 820, 360, "right")
  t.key "ctrl+z"
  t.release(840, 360)
  t.near({ cube.x, pw.camera.position }, { 2, { 0, 0, 10 } })
  t.key "ctrl+z"
  t.near(cube.x, 1)
end)
