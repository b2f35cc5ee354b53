local pw = require "pickwire"
local t = require "pickwire.test"

-- One unit is 100 points, the origin is at (640, 360), and so is the gizmo, 100 points long.
local function stage(settings, ...)
  pw.camera.projection, pw.camera.height = "orthographic", 7.2
  pw.camera.position, pw.camera.target = { 0, 0, 10 }, { 0, 0, 0 }
  settings.size = 100
  local gizmo = require "pickwire.gizmo"(settings)
  pw.selection:set { ... }
  t.frame()
  return gizmo
end

local function box(props)
  props.mesh = "box"
  return pw.add(props)
end

t.case("an arrow moves along its axis, a square in its plane, each as one undo step", function()
  local a = box {}
  stage({}, a)
  t.drag(700, 360, 850, 200)
  t.near(a.position, { 1.5, 0, 0 })
  t.drag(830, 320, 780, 220)
  t.near(a.position, { 1, 1, 0 })
  t.key "ctrl+z"
  t.near({ a.position, pw.camera.position }, { { 1.5, 0, 0 }, { 0, 0, 10 } })
  t.key "ctrl+z"
  t.equal({ a.position, pw.undo(), pw.all() }, { { 0, 0, 0 }, false, { a } })
end)

t.case("snapping goes in steps, ctrl does the opposite, and Escape cancels", function()
  local a = box {}
  stage({ snap = true, move_step = 0.5 }, a)
  t.press(700, 360)
  t.move(770, 360)
  t.near(a.x, 0.5)
  t.move(771, 360, "ctrl")
  t.near(a.x, 0.71)
  t.key "escape"
  t.release(771, 360)
  t.equal(a.x, 0)
end)

t.case("local axes are the object's own", function()
  local a = box { rotation = 45 }
  stage({ space = "local" }, a)
  t.drag(690, 310, 790, 310)
  t.near(a.position, { 0.5, 0.5, 0 })
end)

t.case("several objects turn about their middle, and a selected child is not turned twice", function()
  local a, b = box { x = -2 }, box { x = 2 }
  local child = box { parent = b, y = 1 }
  stage({ mode = "turn", snap = true }, a, b, child)
  t.drag(711, 289, 570, 287) -- From 45 degrees to nearly 135.
  t.near({ a.position, b.position, a.rotation }, { { 0, -2, 0 }, { 0, 2, 0 }, { 0, 0, 90 } })
  t.near({ child:to_world { 0, 0, 0 }, child.rotation }, { { -1, 2, 0 }, { 0, 0, 0 } })
end)

t.case("under a turned, mirrored parent, an object still follows the pointer", function()
  local a = box { parent = pw.add { rotation = { 30, 40, 50 }, scale = { -2, 2, 2 } } }
  local corner = a:to_world { 1, 1, 1 }
  local gizmo = stage({ mode = "turn" }, a)
  t.drag(711, 289, 569, 289)
  t.near(a:to_world { 1, 1, 1 }, { -corner.y, corner.x, corner.z })
  gizmo.mode = "move"
  t.frame()
  t.drag(640, 300, 640, 200)
  t.near(a:to_world { 0, 0, 0 }, { 0, 1, 0 })
end)

t.case("a ring seen edge on rolls with the pointer", function()
  local a = box {}
  stage({ mode = "turn" }, a)
  t.drag(670, 360, 720, 360)
  t.near(a.rotation, { 0, math.deg(0.5), 0 }, 1e-3)
end)

t.case("scaling stretches along one axis, or evenly from the centre", function()
  local a, b = box { x = -1, rotation = 90 }, box { x = 1 }
  stage({}, a, b)
  t.key "r"
  t.drag(690, 360, 740, 360)
  t.near({ a.scale, b.scale, a.x, b.x }, { { 1, 2, 1 }, { 2, 1, 1 }, -2, 2 })
  t.drag(640, 360, 540, 360)
  t.near({ b.scale, b.x }, { { 1, 0.5, 0.5 }, 1 })
end)

t.case("it has the same size at any distance, and works far from the origin", function()
  require "pickwire.gizmo" { size = 100 }
  for _, distance in ipairs { 0.01, 1000 } do
    local a = box { x = 1e7, scale = distance / 100 }
    pw.camera.position, pw.camera.target = { 1e7, 0, distance }, { 1e7, 0, 0 }
    pw.selection:set { a }
    t.move(750, 360)
    t.equal(pw.pointer.hit, nil)
    t.drag(735, 360, 835, 360)
    t.near({ t.at(a) }, { 740, 360 }, 0.01)
    a:remove()
  end
end)

t.case("it holds a model by its middle when the origin lies elsewhere", function()
  local mesh = pw.mesh.new { vertices = { { 49, -1 }, { 51, -1 }, { 51, 1 } }, faces = { { 1, 2, 3 } } }
  local a = pw.add { mesh = mesh, x = -50 }
  stage({ mode = "turn" }, a)
  t.drag(711, 289, 569, 289)
  t.near(a:to_world { 51, -1, 0 }, { 1, 1, 0 })
end)

t.case("screen objects are moved and turned in the window", function()
  local a = pw.add { space = "screen", mesh = "rect", position = { 200, 200 }, scale = 40 }
  stage({}, a)
  t.drag(260, 200, 360, 250)
  t.near(a.position, { 300, 200, 0 })
  t.key "e"
  t.drag(400, 200, 300, 300)
  t.near(a.rotation, { 0, 0, 90 })
end)

t.case("a drag on it goes on through a reload", function()
  t.scene [[
    local pw = require "pickwire"
    pw.camera.projection, pw.camera.height, pw.camera.position = "orthographic", 7.2, { 0, 0, 10 }
    require "pickwire.gizmo" {}
    pw.selection:set { pw.add { name = "a", mesh = "box" } }
  ]]
  t.frame()
  t.press(700, 360)
  t.move(750, 360)
  t.ok(t.reload())
  t.release(800, 360)
  t.near(pw.find("a").x, 1)
end)

t.case("the handles follow a drag of very many objects, under any parents", function()
  local boxes, parents = {}, { pw.add { scale = 2 }, pw.add { rotation = 90 } }
  for i = 1, 600 do
    boxes[i] = box { parent = parents[i % 2 + 1], scale = 0.01, z = -1 }
  end
  stage({}, table.unpack(boxes))
  t.press(700, 360)
  t.move(900, 360)
  t.equal({ pw.pick(700, 360), pw.pick(900, 360).object ~= nil }, { nil, true })
  t.release(900, 360)
  t.near({ boxes[1].position, boxes[2].position }, { { 0, -2, -1 }, { 1, 0, -1 } })
end)

t.case("turning about Y changes only that angle, past a quarter and past a whole turn", function()
  for _, from in ipairs { 80, 170, 350, -100 } do
    local a = box { rotation = { 0, from, 0 } }
    stage({ mode = "turn", snap = true }, a)
    t.drag(660, 360, 712, 360) -- 52 points on a ring of 100 are 30 degrees.
    t.equal(a.rotation, { 0, from + 30, 0 })
    a:remove()
  end
end)

t.case("several objects are stretched as one, which shears those that lie askew", function()
  local askew, upright = box { x = -1, rotation = 30 }, box { x = 1 }
  local corner = askew:to_world { 1, 2, 3 }
  stage({ mode = "scale" }, askew, upright)
  t.drag(690, 360, 740, 360)
  t.near(askew:to_world { 1, 2, 3 }, { 2 * corner.x, corner.y, corner.z })
  t.equal(upright.shear, { 0, 0, 0 })
  t.drag(730, 360, 685, 360)
  t.near({ askew.rotation, askew.scale, askew.shear }, { { 0, 0, 30 }, { 1, 1, 1 }, { 0, 0, 0 } })
end)

t.case("under a stretched parent, an object keeps its shape as it turns", function()
  local a = box { parent = pw.add { scale = { 3, -1, 1 } }, rotation = 20 }
  local corner = a:to_world { 1, 2, 3 }
  stage({ mode = "turn" }, a)
  t.drag(711, 289, 569, 289)
  t.near(a:to_world { 1, 2, 3 }, { -corner.y, corner.x, corner.z })
end)

t.case("the handles take no double click, and no click whose press brought them up", function()
  local a, heard = box {}, {}
  stage {}
  a:on("press", function() pw.selection:set(a) end)
  for _, name in ipairs { "click", "double_click" } do
    a:on(name, function(e) heard[#heard + 1] = e.hit.object == a and name end)
  end
  for _ = 1, 4 do
    t.press(640, 360)
    t.release(640, 360)
  end
  t.equal(heard, { "click", "double_click", "double_click" })
end)

t.case("a handle that has a use for a double click gets one that is all its own", function()
  local a, heard = box {}, {}
  stage {}
  local handle = pw.add { mesh = "sphere", z = 2, overlay = true, visible = false }
  a:on("click", function() handle.visible = true end)
  for _, object in ipairs { a, handle } do
    object:on("double_click", function() heard[#heard + 1] = object end)
  end
  t.double_click(640, 360)
  t.double_click(640, 360)
  t.equal(heard, { a, handle })
end)
