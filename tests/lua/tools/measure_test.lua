local pw = require "pickwire"
local t = require "pickwire.test"

-- A triangle with its corners at the points (640, 360), (1040, 360) and (640, 60).
local function stage(settings)
  pw.camera.projection, pw.camera.height = "orthographic", 7.2
  pw.camera.position, pw.camera.target = { 0, 0, 10 }, { 0, 0, 0 }
  local mesh = pw.mesh.new { vertices = { { 0, 0 }, { 4, 0 }, { 0, 3 } }, faces = { { 1, 2, 3 } } }
  return require "pickwire.measure"(settings), pw.add { mesh = mesh, lit = false, color = "black" }
end

t.case("a distance snaps to vertices, is shown, follows its object and is undone", function()
  local measure, triangle = stage { unit = "mm", scale = 10, color = "red" }
  local told
  pw.on("measure:done", function(e) told = e.value end)
  t.click(1043, 364)
  t.click(10, 10)
  t.click(644, 66)
  t.near({ measure.list()[1].points, told }, { { { 4, 0, 0 }, { 0, 3, 0 } }, 50 })
  t.equal(measure.list()[1].text, "50 mm")
  t.ok(t.pixel(940, 285) > 150)
  triangle.scale = 2
  t.near(measure.list()[1].value, 100)
  t.key "ctrl+z"
  t.equal(measure.list(), {})
  t.key "ctrl+shift+z"
  t.equal(#measure.list(), 1)
  t.key "shift+m"
  t.equal(measure.list(), {})
end)

t.case("points snap to edges, and with ctrl to nothing", function()
  local measure = stage {}
  t.click(800, 357)
  t.click(643, 357, "ctrl")
  t.near(measure.list()[1].points, { { 1.6, 0, 0 }, { 0.03, 0.03, 0 } }, 0.011)
  t.near(measure.list()[1].points[1].y, 0)
end)

t.case("an angle has its corner at the second point, and Escape starts again", function()
  local measure = stage {}
  t.key "m"
  t.click(700, 300)
  t.key "escape"
  t.click(640, 359)
  t.click(1037, 359)
  t.click(641, 62)
  t.near(measure.list()[1].value, math.deg(math.atan(3, 4)))
  t.equal(measure.list()[1].text, "36.9°")
end)

t.case("clicks select only while it is off", function()
  local measure, triangle = stage {}
  require "pickwire.select" {}
  t.click(700, 300)
  t.equal(pw.selection:list(), {})
  measure.mode = "off"
  t.click(700, 300)
  t.equal(pw.selection:list(), { triangle })
end)

t.case("a script adds and removes measurements", function()
  local measure, box = require "pickwire.measure" { mode = "off" }, pw.add { mesh = "box" }
  measure.add(box, { { 0, 0, 0 }, { 3, 4, 0 } })
  measure.add(box, { { 1, 0, 0 }, { 0, 0, 0 }, { 0, 1, 0 } })
  box.scale = 2
  t.near({ measure.list()[1].value, measure.list()[2].value }, { 10, 90 })
  measure.remove(1)
  t.equal({ #measure.list(), measure.list()[1].kind }, { 1, "angle" })
  pw.undo()
  t.equal(#measure.list(), 2)
  t.raises(function() measure.remove(3) end, "no measurement 3")
  t.raises(function() measure.add(box, { { 0, 0, 0 } }) end, "two or three points")
end)
