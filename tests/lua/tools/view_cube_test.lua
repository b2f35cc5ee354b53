local pw = require "pickwire"
local t = require "pickwire.test"
local ui = require "pickwire.ui"
local view_cube = require "pickwire.view_cube"

local function start(position, up)
  pw.add { name = "box", mesh = "box" }
  pw.camera:set { position = position, target = { 0, 0, 0 }, up = up }
  local cube = view_cube {}
  t.frame()
  return cube
end

---A window point, by its distance from the inset's middle as a share of the inset's side.
local function point(cube, across, down)
  local left, top, width, height = cube.view:rect()
  return left + width * (0.5 + across), top + height * (0.5 + down)
end

local function looks_from(...)
  local wanted = pw.vec3(...):normalized() * 5
  t.ok(pw.camera.position:distance(wanted) < 0.01, ("the camera is at %s, not %s"):format(pw.camera.position, wanted))
end

local function click(cube, across, down)
  t.click(point(cube, across, down))
  t.wait(0.5)
end

t.case("a click on an edge, a face or a corner looks from there, at the same distance", function()
  local cube = start { 0, 0, 5 }
  click(cube, 0.28, 0)
  looks_from(1, 0, 1)
  click(cube, 0.25, 0)
  looks_from(1, 0, 0)
  click(cube, -0.25, -0.25)
  looks_from(1, 1, 1)
  click(cube, 0, -0.25)
  looks_from(0, 1, 0)
  t.ok(select(2, pw.camera:project { 0, 0, 1 }) > pw.window.height / 2, "from the top, the front is below")
end)

t.case("where Z is up, the top is +Z and the front -Y", function()
  local cube = start({ 0, -5, 0 }, { 0, 0, 1 })
  click(cube, 0, -0.28)
  looks_from(0, -1, 1)
  click(cube, 0, -0.25)
  looks_from(0, 0, 1)
  click(cube, 0, 0.28)
  looks_from(0, -1, 1)
end)

t.case("a drag orbits, and Escape takes that back", function()
  local cube = start { 0, 0, 5 }
  local x, y = point(cube, 0, 0)
  t.drag(x, y, x - cube.size * 0.75, y)
  looks_from(1, 0, 0)
  t.press(x, y)
  t.move(x, y + 40)
  t.ok(pw.camera.position.y > 1)
  t.key "escape"
  looks_from(1, 0, 0)
end)

t.case("the part under the pointer lights up, and around the cube the scene shows and takes input", function()
  local cube = start { 0, 0, 5 }
  pw.add { name = "wall", mesh = "rect", scale = 100, color = "red", lit = false }
  local x, y = point(cube, 0, 0.15)
  t.frame()
  local plain = t.pixel(x, y)
  t.move(x, y)
  t.ok(t.pixel(x, y) < plain - 50)
  t.move(point(cube, 0.45, 0.45))
  t.equal({ t.pixel(x, y) == plain, pw.pointer.hit.object.name }, { true, "wall" })
  t.equal({ t.pixel(point(cube, 0.45, 0.45)) }, { 255, 0, 0 })
end)

t.case("it is no part of the scene, and stopping it leaves nothing", function()
  local cube = start { 0, 0, 5 }
  t.equal({ #pw.all(), pw.stats().triangles }, { 1, 12 })
  t.equal(pw.raycast({ 0.7, 0, 5 }, { 0, 0, -1 }), nil)
  t.equal({ pw.camera:depth_range() }, { 4.5, 5.5 })
  local file = t.folder() .. "/scene.obj"
  pw.save(file)
  t.equal(select(2, t.read(file):gsub("\nf ", "")), 6)
  cube.stop()
  t.frame()
  t.equal(pw.views(), { pw.main_view })
end)

t.case("it stays clear of panels, in a window of any size", function()
  local cube = start { 0, 0, 5 }
  ui.panel { "Floating", "Text", width = 300 }
  ui.panel { "Docked", side = "right", width = 200 }
  for _, case in ipairs { { width = 1280, right = 1280 - 500, top = 0 }, { width = 560, right = 360, top = 500 } } do
    t.resize(case.width, 720)
    t.frame()
    local left, top, width = cube.view:rect()
    t.ok(cube.view.visible and left + width <= case.right and left + width > case.right - 30 and top >= case.top)
  end
  t.resize(250, 720)
  t.frame()
  t.ok(not cube.view.visible)
end)

t.case("a reload keeps the one cube", function()
  t.scene 'require "pickwire.view_cube" {}'
  t.frame()
  local views = pw.views()
  t.edit 'require "pickwire.view_cube" { place = "top_left" }'
  t.frame()
  t.equal({ pw.views(), pw.view_at(66, 66).name }, { views, "view cube" })
end)

t.case("the inspector shows it with a model, and hides it with the panels", function()
  local file = t.folder() .. "/face.obj"
  t.write(file, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
  t.open(file)
  t.settle()
  local cube = view_cube {}
  t.key "1"
  t.key "u"
  t.key "1"
  click(cube, 0, -0.28)
  local direction = (pw.camera.position - pw.camera.target):normalized()
  t.ok(direction:distance(pw.vec3(0, -1, 1):normalized()) < 1e-6)
  t.key "tab"
  t.ok(not cube.view.visible)
end)
