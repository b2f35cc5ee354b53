-- The ready-made tools work in every view, and stay out of those where they have no business.
local front_and_top = require "front_and_top"
local pw = require "pickwire"
local t = require "pickwire.test"

-- The pixels of a rectangle, as one string.
local function pixels(left, top, width, height)
  local rows = {}
  for y = top, top + height - 1, 2 do
    for x = left, left + width - 1 do
      rows[#rows + 1] = string.char(t.pixel(x, y))
    end
  end
  return table.concat(rows)
end

-- Whether `change` alters what a rectangle of the window shows.
local function alters(change, ...)
  t.frame()
  local before = pixels(...)
  change()
  t.frame()
  return pixels(...) ~= before
end

local function is_handle(x, y)
  local hit = pw.pick(x, y, { reach = 4 })
  return hit ~= nil and hit.object.parent ~= nil and hit.object.overlay
end

for _, is_hosted in ipairs { false, true } do
  local function case(name, fn)
    t.case(name .. (is_hosted and " (hosted)" or ""), function() fn(front_and_top(is_hosted)) end)
  end

  case("clicks, boxes and lassos select in the view where they begin", function()
    require "pickwire.select" {}
    local near = pw.add { mesh = "box", scale = 0.5, position = { -1.5, 0, 1 } } -- At (450, 300) from the top.
    local far = pw.add { mesh = "box", scale = 0.5, position = { -1.5, 0, -1 } } -- At (450, 100).
    pw.add { mesh = "box", scale = 0.5, position = { 1, 1, 0 } } -- At (300, 100) from the front.
    t.click(450, 100)
    t.equal(pw.selection:list(), { far })
    t.click(50, 200)
    t.equal(pw.selection:list(), { near })
    t.key "escape"
    t.press(520, 50, "shift")
    t.ok(alters(function() t.move(100, 150, "shift") end, 500, 40, 30, 30))
    t.ok(not alters(function() t.move(110, 160, "shift") end, 90, 140, 30, 30))
    t.release(110, 160, "shift")
    t.equal(pw.selection:list(), { far })
    t.press(520, 250, "alt")
    for _, point in ipairs { { 520, 350 }, { 20, 350 }, { 20, 250 } } do
      t.move(point[1], point[2], "alt")
    end
    t.release(20, 250, "alt")
    t.equal(pw.selection:list(), { near })
  end)

  case("a vertex is lit and selected where it shows in the pointer's view", function()
    local selector = require "pickwire.select" { mode = "vertex" }
    local mesh = pw.mesh.new { vertices = { { 0, 0, 0 }, { 1, 0, 1 }, { 1, 0, -1 } }, faces = { { 1, 2, 3 } } }
    local object = pw.add { mesh = mesh }
    t.ok(alters(function() t.move(703, 97) end, 690, 90, 20, 20))
    t.click(703, 97)
    t.equal(selector.elements(), { { object = object, elements = { 3 } } })
  end)

  case("each view has handles of the same size, which move the selection as that view sees it", function(_, top)
    require "pickwire.gizmo" {}
    top.camera.height = 8 -- 50 points to the unit.
    local box = pw.add { mesh = "box", scale = 0.2 }
    pw.selection:set(box)
    t.frame()
    t.ok(is_handle(280, 200) and is_handle(200, 120) and not is_handle(200, 280) and not is_handle(310, 200))
    t.ok(is_handle(680, 200) and is_handle(600, 280) and not is_handle(600, 120) and not is_handle(710, 200))
    t.drag(600, 270, 600, 320)
    t.near(box.position, { 0, 0, 1 }, 1e-6)
    t.drag(200, 130, 500, 80)
    t.near(box.position, { 0, 0.5, 1 }, 1e-6)
    t.press(670, 250)
    t.move(720, 250)
    top:remove()
    t.release(720, 250)
    t.near(box.position, { 0, 0.5, 1 }, 1e-6)
    t.ok(is_handle(280, 150))
  end)

  case("a measurement can begin in one view and end in another, and both show its card", function()
    local measure = require "pickwire.measure" {}
    pw.add { mesh = "box", scale = 2 }
    t.click(102, 102) -- The corner (-1, 1, 1).
    t.click(698, 102) -- The corner (1, 1, -1).
    t.near(measure.list()[1].value, math.sqrt(8), 1e-6)
    t.exit()
    for _, place in ipairs { { 190, 70 }, { 585, 168 } } do
      t.ok(alters(function() measure.scale = measure.scale * 3 end, place[1], place[2], 20, 16))
    end
  end)

  case("each view has a grid at its own step, and axes in its own corner", function(_, top)
    top.camera.height = 400
    local grid = require "pickwire.grid" {}
    local axes = require "pickwire.axes" {}
    t.move(200, 200)
    t.near(grid.step(), 1)
    t.move(600, 200)
    t.near(grid.step(), 100)
    for _, left in ipairs { 0, 400 } do
      t.ok(alters(function() grid.visible = not grid.visible end, left + 290, 90, 20, 20))
      t.ok(alters(function() axes.visible = not axes.visible end, left + 85, 335, 20, 14))
    end
  end)
end

t.case("the grid of a side view faces it, behind the scene", function()
  front_and_top()
  pw.add { mesh = "box", position = { 1, 1, -3 } }
  local grid = require "pickwire.grid" {}
  local function toggle() grid.visible = not grid.visible end
  t.ok(alters(toggle, 90, 90, 20, 20))
  t.ok(not alters(toggle, 290, 90, 20, 20))
end)

t.case("tools stay out of a view that does not show their subject, and out of one that is off screen", function()
  local _, top = front_and_top()
  local box = pw.add { mesh = "box" }
  pw.add { mesh = "cone", tags = { "exhibit" }, scale = 0.3, position = { 1.5, 1.5, 1.5 } }
  top.tag = "exhibit"
  local monitor = pw.view { size = { 200, 200 }, camera = { position = { 0, 2, 5 }, target = { 0, 0, 0 } } }
  local function picture()
    local path = t.folder() .. "/monitor.png"
    pw.screenshot(path, { view = monitor })
    return t.read(path)
  end
  local before = picture()
  local function start_tools()
    for _, name in ipairs { "grid", "axes", "gizmo" } do
      require("pickwire." .. name) {}
    end
    require "pickwire.measure"({ mode = "off" }).add(box, { { -1, 1, 0 }, { 1, 1, 0 } })
    pw.selection:set(box)
  end
  t.ok(not alters(start_tools, 400, 0, 400, 400))
  t.ok(picture() == before)
  t.ok(is_handle(280, 200))
  box.tags = { "exhibit" }
  t.frame()
  t.ok(is_handle(680, 200))
end)

t.case("an inset covers the axes and the cards of the view below", function()
  local _, top = front_and_top()
  local box = pw.add { mesh = "box" }
  top:set { area = { 0, 0.4, 0.5, 0.6 }, tag = "nothing" }
  t.ok(not alters(function()
    require "pickwire.axes" {}
    require "pickwire.measure"({ mode = "off" }).add(box, { { -1, -1, 0 }, { 1, -1, 0 } })
  end, 0, 160, 400, 240))
end)

t.case("tooltips and F12 follow the pointer into any view", function()
  local _, top = front_and_top(true)
  local asked_in
  local function tooltip(hit)
    asked_in = hit.view
    return "A box"
  end
  pw.add { mesh = "box", tooltip = tooltip, view = top }
  t.move(600, 200)
  t.ok(alters(function() t.wait(0.5) end, 615, 222, 20, 10))
  t.equal(asked_in, top)
  t.ok(alters(function() t.key "f12" end, 700, 10, 40, 40))
  t.equal(t.errors(), {})
end)
