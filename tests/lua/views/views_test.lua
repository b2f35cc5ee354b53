-- Where views lie, what they show, and what a pick in them finds.
local pw = require "pickwire"
local stage = dofile(pw.files.path "../looks/stage.lua")
local t = require "pickwire.test"

-- A camera that shows one unit as one point, in a view of that height.
local function facing(height, position, up)
  return { projection = "orthographic", height = height, position = position, target = { 0, 0, 0 }, up = up }
end

-- A red square that faces +Z, and a blue one that faces +Y.
local function two_squares()
  return stage.add { color = "red", scale = 40, z = 30, tags = { "red" } },
    stage.add { color = "blue", scale = 40, y = 30, rotation = { -90, 0, 0 } }
end

local function beside()
  pw.main_view.area = { 0, 0, 0.5, 1 }
  return pw.view { name = "top", area = { 0.5, 0, 0.5, 1 }, camera = facing(240, { 0, 300, 0 }, { 0, 0, -1 }) }
end

for _, scale in ipairs(stage.SCALES) do
  t.case("two views side by side show and pick in window points, at scale " .. scale, function()
    stage.open("orthographic", scale)
    local red, blue = two_squares()
    local top = beside()
    stage.shows(80, 120, "red")
    stage.shows(240, 120, "blue")
    stage.shows(160, 120, "black")
    local left, right = pw.pick(80, 120), pw.pick(250, 125)
    t.equal({ left.object, left.view, right.object, right.view }, { red, pw.main_view, blue, top })
    t.near(right.position, { 10, 30, 5 }, 0.51)
    t.near({ top.camera:project { 10, 0, 5 } }, { 250, 125 })
    t.near(top.camera:unproject(250, 125, "xz"), { 10, 0, 5 })
    t.equal({ pw.view_at(159.9, 0), pw.view_at(160, 0), pw.view_at(320, 0) }, { pw.main_view, top })
    t.equal({ top:rect() }, { 160, 0, 160, 240 })
    t.equal({ pw.main_view.camera, top.camera.view }, { pw.camera, top })
  end)
end

stage.case("thirds of a window meet with no gap, and the rest has the window's background", function()
  t.resize(100, 50, 1.5)
  pw.main_view:set { area = { 0, 0, 1 / 3, 0.5 }, background = "white" }
  pw.view { area = { 1 / 3, 0, 1 / 3, 0.5 }, background = "white" }
  pw.view { area = { 2 / 3, 0, 1 / 3, 0.5 }, background = "white" }
  t.near(stage.ink(), 100 * 38 / 1.5)
  stage.shows(50, 40, "black")
  t.equal(pw.view_at(50, 40), nil)
end)

stage.case("later views cover earlier ones, and screen objects cover all", function()
  local red = two_squares()
  local inset = pw.view { area = { 0.25, 0.25, 0.25, 0.5 }, background = "lime", tag = "nothing" }
  stage.shows(150, 120, "lime")
  t.equal({ stage.picked(150, 120), stage.picked(170, 120) }, { nil, red })
  t.equal(pw.pick_area { rect = { 130, 100, 25, 40 }, view = pw.main_view }, {})
  t.equal(pw.pick_area { rect = { 130, 100, 35, 40 }, view = pw.main_view }, { red })
  local panel = stage.add { space = "screen", position = { 160, 120 }, scale = 10, color = "gold" }
  for _, x in ipairs { 157, 163 } do
    stage.shows(x, 120, "gold")
    t.equal(stage.picked(x, 120), panel)
  end
  panel:remove()
  stage.shows(157, 120, "lime")
  inset.visible = false
  stage.shows(150, 120, "red")
  inset.visible = true
  stage.shows(150, 120, "lime")
  inset:remove()
  stage.shows(150, 120, "red")
  t.equal({ inset.removed, pw.views() }, { true, { pw.main_view } })
  t.raises(function() return inset.area end, "removed")
end)

stage.case("the view below shows, and is picked, through a transparent background", function()
  local red = two_squares()
  local above = pw.view { background = "transparent", tag = "nothing", camera = facing(240, { 0, 0, 300 }) }
  local dot = stage.add { view = above, scale = 10, z = -100, color = "lime" }
  stage.shows(160, 120, "lime")
  stage.shows(170, 120, "red")
  t.equal({ stage.picked(160, 120), stage.picked(170, 120) }, { dot, red })
  t.equal(pw.raycast({ 0, 0, -200 }, { 0, 0, 1 }).object, red)
  above.background = { 0, 0, 1, 0.5 }
  stage.shows(170, 120, { stage.byte(0.5), 0, stage.byte(0.5) }, 2)
end)

stage.case("a tag chooses what a view shows and frames, children included", function()
  local red = two_squares()
  local child = stage.add { parent = red, scale = 0.2, z = 0.1, color = "lime" }
  local far = stage.add { x = 5000 }
  pw.main_view.area = { 0, 0, 0.5, 1 }
  local view = pw.view { area = { 0.5, 0, 0.5, 1 }, tag = "red" }
  stage.shows(240, 120, "lime")
  t.equal({ view:shows(child), view:shows(far) }, { true, false })
  t.equal(pw.pick_area { rect = { 160, 0, 160, 240 }, through = true }, { red, child })
  red.tags = {}
  stage.shows(240, 120, "black")
  t.equal(stage.picked(240, 120), nil)
  red.tags = { "blue", "red" }
  stage.shows(240, 120, "lime")
end)

stage.case("a view's style replaces every object's, in picks too", function()
  local red = two_squares()
  red.wire_width = 20
  pw.main_view.area = { 0, 0, 0.5, 1 }
  pw.view { area = { 0.5, 0, 0.5, 1 }, style = "wire", tag = "red", camera = facing(240, { 0, 0, 300 }) }
  red.scale = 120
  stage.shows(240, 120, "black")
  stage.shows(307, 120, "red")
  t.equal({ stage.picked(80, 120), stage.picked(240, 120), stage.picked(307, 120) }, { red, nil, red })
  red.y = 200
  stage.shows(307, 120, "black")
end)

stage.case("a change repaints only the views that it shows in", function()
  local ball = stage.add { mesh = pw.mesh.sphere { segments = 40, rings = 20 }, scale = 100 }
  local top = beside()
  top.tag = "card"
  local card = stage.add { view = top, rotation = { -90, 0, 0 } }
  local panel = stage.add { space = "screen", position = { 80, 120 } }
  for _, change in ipairs {
    function() card.color = "red" end,
    function() top.camera.height = 200 end,
    function() panel.color = "blue" end,
  } do
    t.frame()
    change()
    t.frame()
    t.ok(pw.stats().triangles_drawn <= 2)
  end
  ball.color = "red"
  t.frame()
  t.ok(pw.stats().triangles_drawn > 100)
end)

stage.case("an off-screen view is a texture, upright and always current", function()
  local mark = stage.add { color = "red", scale = 50, position = { -1025, 25 }, tags = { "far" } }
  local view = pw.view { size = { 100, 100 }, tag = "far", background = "blue" }
  view.camera = { projection = "orthographic", height = 100, position = { -1000, 0, 10 }, target = { -1000, 0, 0 } }
  local screen = stage.add { texture = view }
  stage.shows(135, 95, "red")
  stage.shows(135, 145, "blue")
  t.equal({ screen.texture, stage.picked(135, 95), stage.picked(25, 25, { view = view }) }, { view, screen, mark })
  mark.color = "lime"
  stage.shows(135, 95, "lime")
  view.background = "transparent"
  t.equal({ stage.picked(135, 95), stage.picked(135, 145) }, { screen })
  view:remove()
  t.equal(stage.ink(), 0)
end)

stage.case("views that show each other come to rest", function()
  local first = pw.view { size = { 64, 64 }, background = "red", camera = facing(240, { 0, 0, 300 }) }
  local second = pw.view { size = { 64, 64 }, background = "blue", camera = facing(240, { 0, 0, 300 }) }
  stage.add { texture = first, x = -60 }
  stage.add { texture = second, x = 60 }
  pw.window.antialias = true
  t.settle()
  stage.shows(125, 120, "red", nil, "the older view has neither square")
  stage.shows(195, 120, "red", nil, "the newer one has the older one's")
  stage.shows(245, 120, "blue")
  local frames = pw.stats().frames
  t.frame(3)
  t.equal(pw.stats().frames, frames)
end)

stage.case("a screen object hosts a view, which takes its place and its picks", function()
  local red = two_squares()
  pw.main_view.tag = "nothing"
  local view = pw.view { size = { 10, 10 }, background = "lime", camera = facing(100, { 0, 0, 300 }) }
  stage.add { space = "screen", position = { 100, 70 }, scale = { 120, 100, 1 }, texture = view, view = view }
  stage.shows(100, 70, "red")
  stage.shows(45, 25, "lime")
  t.equal({ view:rect() }, { 40, 20, 120, 100 })
  t.equal({ pw.pick(110, 70).object, pw.pick(110, 70).view, stage.picked(45, 25) }, { red, view })
  local menu = stage.add { space = "screen", position = { 110, 70 }, scale = 6 }
  t.equal(stage.picked(110, 70), menu)
end)

stage.case("the ID display covers all views", function()
  two_squares()
  beside().tag = "nothing"
  pw.view { area = { 0.5, 0.5, 0.5, 0.5 }, camera = facing(120, { 0, 0, 300 }) }
  pw.window.view = "ids"
  t.frame()
  t.equal({ stage.hex(240, 180), stage.hex(240, 110) }, { stage.hex(80, 120), "#000000" })
  t.ok(stage.hex(80, 120) ~= "#000000")
end)

stage.case("a screenshot of one view has that view's size and picture", function()
  two_squares()
  local path = t.folder() .. "/view.png"
  pw.screenshot(path, { view = pw.view { size = { 60, 30 }, camera = facing(30, { 0, 300, 0 }, { 0, 0, -1 }) } })
  t.equal({ (">I4I4"):unpack(t.read(path), 17) }, { 60, 30, 25 })
  stage.add { texture = path, z = 100 }
  stage.shows(160, 120, "blue")
end)

stage.case("a save says that it leaves views out", function()
  local said = {}
  stage.add { texture = pw.view { size = { 8, 8 } } }
  pw.save(t.folder() .. "/a.glb", nil, { on_warning = function(text) said[#said + 1] = text end })
  t.contains(table.concat(said), "holds no views")
end)

stage.case("mistakes are named, and add no view", function()
  t.raises(function() pw.view { aera = { 0, 0, 1, 1 } } end, "aera", "area")
  t.raises(function() pw.view { area = { 0, 0, 640, 480 } } end, "share of the window")
  t.raises(function() pw.view { size = { 1 } } end, "{width, height}")
  t.raises(function() pw.view { camera = { up = { 0, 0, 0 } } } end, "up must not be zero")
  t.raises(function() pw.main_view:remove() end, "main view")
  t.raises(function() pw.pick(1, 1, { view = "top" }) end, "a view")
  t.equal(#pw.views(), 1)
  for _ = 2, 1024 do
    pw.view { size = { 1, 1 } }
  end
  t.raises(pw.view, "1024")
end)

local function run(start, source) return start('local pw = require "pickwire"; pw.add { mesh = "box" }; ' .. source) end

t.case("a reload keeps a view, and takes what was edited", function()
  run(t.scene, 'pw.view { name = "a", style = "wire", area = { 0, 0, 0.5, 1 }, camera = { fov = 30 } }')
  local a, mine = pw.views()[2], pw.view { name = "mine" }
  a:set { style = "points", camera = { position = { 1, 2, 3 } } }
  run(t.edit, 'pw.view {}; pw.view { name = "a", style = "wire", area = { 0, 0, 0.25, 1 }, camera = { fov = 60 } }')
  local views = pw.views()
  t.equal({ #views, views[3], views[4] }, { 4, a, mine })
  t.equal({ a.style, a.area, a.camera.fov, a.camera.position }, { "points", { 0, 0, 0.25, 1 }, 60, { 1, 2, 3 } })
  run(t.edit, "pw.view {}")
  t.equal({ a.removed, pw.views() }, { true, { pw.main_view, views[2], mine } })
end)

t.case("a view that was removed at run time stays removed, and a failed reload changes no view", function()
  local source = 'pw.view { name = "a" }.style = "wire"; pw.view { name = "b" }'
  run(t.scene, source)
  local a, b = pw.views()[2], pw.views()[3]
  a:remove()
  run(t.edit, source .. " -- A comment.")
  t.equal(pw.views(), { pw.main_view, b })
  t.equal(
    run(t.edit, 'pw.view { name = "c" }; pw.view { name = "b", tag = "x" }; pw.main_view.tag = "y"; error "no"'),
    false
  )
  t.errors()
  t.equal({ pw.views(), b.tag, pw.main_view.tag }, { { pw.main_view, b } })
end)

stage.case("undo leaves views alone, and restores an object's view", function()
  local box, view = stage.add {}, pw.view { size = { 8, 8 } }
  pw.undoable("confine", function()
    box.view, view.tag = view, "x"
  end)
  stage.shows(160, 120, "black")
  pw.undo()
  stage.shows(160, 120, "white")
  t.equal({ box.view, view.tag }, { nil, "x" })
end)
