local pw = require "pickwire"
local t = require "pickwire.test"

-- One unit is 100 points, and the origin is at (640, 360).
local function stage(settings)
  pw.camera.projection, pw.camera.height = "orthographic", 7.2
  pw.camera.position, pw.camera.target = { 0, 0, 10 }, { 0, 0, 0 }
  pw.window.background = "black"
  return require "pickwire.select"(settings)
end

local function box(x, z, tags)
  return pw.add { mesh = "box", position = { x, 0, z }, lit = false, color = "blue", tags = tags }
end

-- Two by two squares of one unit. Vertices and faces are numbered in rows from the bottom left.
local function sheet()
  local vertices = {}
  for i = 0, 8 do
    vertices[i + 1] = { i % 3 - 1, i // 3 - 1 }
  end
  local faces = { { 1, 2, 5, 4 }, { 2, 3, 6, 5 }, { 4, 5, 8, 7 }, { 5, 6, 9, 8 } }
  return pw.add { mesh = pw.mesh.new { vertices = vertices, faces = faces }, lit = false, color = "blue" }
end

local function is_marked(x, y) return t.pixel(x, y) > 100 end

t.case("click selects, shift adds, ctrl toggles, and nothing or Escape clears", function()
  stage()
  local a, b = box(0, 0), box(2, 0)
  for _, step in ipairs {
    { 640, "left", { a } },
    { 840, "left", { b } },
    { 640, "shift", { b, a } },
    { 100, "shift", { b, a } },
    { 840, "ctrl", { a } },
    { 100, "left", {} },
  } do
    t.click(step[1], 360, step[2])
    t.equal(pw.selection:list(), step[3])
  end
  t.key "ctrl+a"
  t.equal(pw.selection:list(), { a, b })
  t.key "escape"
  t.equal({ pw.selection:list(), pw.undo() }, { {}, false })
end)

t.case("the highlight shows, leaves outline alone, and is gone when undo brings an object back", function()
  stage()
  local a = box(0, 0)
  pw.bind("delete", function() a:remove() end)
  t.click(640, 360)
  t.ok(is_marked(690, 360))
  t.equal(a.outline, false)
  t.key "delete"
  t.key "ctrl+z"
  t.ok(not is_marked(690, 360))
end)

t.case("clicking again reaches what lies behind, through a gizmo too", function()
  stage()
  require "pickwire.gizmo" {}
  local stack = { box(0, 2), box(0, 0), box(0, -2) }
  for i = 0, 3 do
    t.click(640, 360)
    t.equal(pw.selection:list(), { stack[i % 3 + 1] })
  end
end)

t.case("with a tag, a click selects the tagged parent, and other things get in the way", function()
  stage { tag = "part" }
  local part = pw.add { tags = { "part" } }
  box(0, 0).parent = part
  t.click(640, 360)
  t.equal(pw.selection:list(), { part })
  box(0, 3)
  t.click(660, 360)
  t.equal(pw.selection:list(), {})
end)

t.case("a box adds or takes away what shows in it, or with settings what is hidden or wholly inside", function()
  local select = stage()
  local a, b, hidden = box(0, 0), box(2, 0), box(0, -2)
  t.drag(500, 250, 800, 450, "shift")
  t.equal({ pw.selection:list(), pw.camera.position }, { { a, b }, { 0, 0, 10 } })
  t.drag(900, 450, 800, 250, "ctrl")
  t.equal(pw.selection:list(), { a })
  select.drag, select.through, select.inside = "box", true, true
  t.drag(500, 250, 800, 450)
  t.equal(pw.selection:list(), { a, hidden })
  t.press(1000, 250)
  t.move(800, 450)
  t.key "escape"
  t.release(800, 450)
  t.equal(pw.selection:list(), { a, hidden })
end)

t.case("a lasso goes around what it is to leave out", function()
  stage()
  local a, _, c = box(-2, 0), box(0, 0), box(2, 0)
  t.press(400, 400, "alt")
  for _, point in ipairs { { 400, 200 }, { 880, 200 }, { 880, 400 }, { 800, 400 }, { 800, 250 }, { 480, 250 } } do
    t.move(point[1], point[2], "alt")
  end
  t.release(480, 400, "alt")
  t.equal(pw.selection:list(), { a, c })
end)

t.case("faces, edges and vertices are selected and marked, and the mesh is left as it is", function()
  local select, events = stage { mode = "face" }, 0
  local object = sheet()
  pw.on("select:elements", function() events = events + 1 end)
  t.click(690, 310)
  t.click(590, 410, "shift")
  t.exit()
  t.equal({ select.elements(), events }, { { { object = object, elements = { 1, 4 } } }, 2 })
  t.equal({ is_marked(690, 310), is_marked(590, 410), is_marked(590, 310) }, { true, true, false })
  t.equal({ object.mesh:face_color(1), object.children, #pw.all() }, { nil, {}, 1 })
  t.key "3"
  t.click(690, 357)
  t.exit()
  t.equal(select.elements()[1].elements, { { 5, 6 } })
  t.equal({ is_marked(690, 360), is_marked(690, 310) }, { true, false })
  select.mode = "vertex"
  t.drag(620, 240, 760, 380, "shift")
  t.click(743, 257, "ctrl") -- Just off the sheet's corner.
  t.exit()
  t.equal(select.elements()[1].elements, { 5, 6, 8 })
  t.equal({ is_marked(641, 361), is_marked(739, 261) }, { true, false })
end)

t.case("marks follow their object and its mesh, and go with it", function()
  local select = stage { mode = "vertex" }
  local object = sheet()
  select.set_elements { { object = object, elements = { 5 } } }
  t.frame()
  object.x = 2
  object.mesh:set_vertex(5, { 0, 0.5 })
  t.frame()
  t.ok(is_marked(840, 310))
  t.raises(function() select.set_elements { { object = object, elements = { 10 } } } end, "no vertex 10")
  object:remove()
  t.frame()
  t.equal(select.elements(), {})
end)

t.case("a reload keeps the tool's state, takes edited settings, and switches it off with its line", function()
  local source = 'local pw = require "pickwire" pw.add { mesh = "box" } %s'
  local on = 'pw.state.select = require "pickwire.select" { through = %s }'
  t.scene(source:format(on:format(false)))
  t.key "2"
  t.click(640, 360)
  local chosen = pw.state.select.elements()
  t.ok(t.edit(source:format(on:format(true))))
  t.ok(not t.edit(source:format(on:format(false) .. " error 'no'")))
  t.frame()
  t.equal(
    { pw.state.select.mode, pw.state.select.through, #chosen, pw.state.select.elements() },
    { "face", true, 1, chosen }
  )
  t.key "1"
  t.click(640, 360)
  t.ok(t.edit(source:format ""))
  t.equal(pw.all()[1].highlight, false)
  t.click(5, 5)
  t.equal(#pw.selection:list(), 1)
end)

t.case("a colour given as a table keeps its live value over a reload, until it is edited", function()
  local source = 'require("pickwire").state.select = require "pickwire.select" { color = { 1, 0, %d } }'
  t.scene(source:format(0))
  pw.state.select.color = "lime"
  t.ok(t.reload())
  t.equal(pw.state.select.color, "lime")
  t.ok(t.edit(source:format(1)))
  t.equal(pw.state.select.color, { 1, 0, 1 })
end)

t.case("wrong settings are named", function()
  t.raises(function() stage { mode = "faces" } end, "select_test.lua:", "'face'")
  t.raises(function() stage { colour = "red" } end, "'color'")
  t.raises(function() stage().through = 1 end, "true or false")
end)

t.case("mesh:extract copies just the chosen elements", function()
  local mesh = sheet().mesh
  local part = mesh:extract { faces = { 4, 2 } }
  t.equal({ part.face_count, part.vertex_count, part:vertex(part:face(2)[2]) }, { 2, 6, { 1, -1, 0 } })
  t.equal(mesh:extract({ edges = { { 1, 2 }, { 2, 5 } } }).vertex_count, 3)
  t.raises(function() mesh:extract { faces = { 5 } } end, "no face 5")
  t.raises(function() mesh:extract { faces = { 1 }, vertices = { 1 } } end, "one of")
  t.raises(function() mesh:extract { edges = { 1 } } end, "two vertex numbers")
end)

t.case("it can leave input to another tool, and the highlight to the script", function()
  local tool = stage { enabled = false, highlight = false }
  local a = box(0, 0)
  t.click(640, 360)
  t.key "ctrl+a"
  t.equal(pw.selection:list(), {})
  tool.enabled = true
  t.click(640, 360)
  t.equal({ pw.selection:list(), a.highlight }, { { a }, false })
  tool.highlight = true
  t.ok(a.highlight)
end)
