-- Views in panels and on tiles.
local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

-- A red box over a blue one, in a view in a section, in a panel that scrolls.
local SCENE = [[
local pw, ui = require "pickwire", require "pickwire.ui"
pw.add { name = "upper", mesh = "box", color = "red", lit = false, y = 0.6 }
pw.add { name = "lower", mesh = "box", color = "blue", lit = false, y = -0.6 }
local view = pw.view { name = "side", background = "lime", camera = { position = { 0, 0, 5 } }, %s }
pw.on("click", function(e) pw.state.clicked = e.hit and e.hit.object.name .. " in " .. tostring(e.view.name) end)
ui.panel {
  "Panel",
  side = "left",
  ui.section { "Preview", ui.view { view, id = "shown", height = 200 } },
  ui.spacer { height = 1000, grow = false },
}
]]

local function open(settings)
  t.scene(SCENE:format(settings or "size = { 50, 50 }"))
  t.frame()
  return ui.find "shown", pw.views()[2]
end

---The colours above the middle of a place, below it, and beside it.
local function colors_around(spot)
  local function at(dx, dy) return table.concat({ t.pixel(spot.x + dx, spot.y + dy) }, " ") end
  return { at(0, -0.15 * spot.height), at(0, 0.15 * spot.height), at(0.45 * spot.width, 0) }
end
local UPRIGHT = { "255 0 0", "0 0 255", "0 255 0" }

for _, settings in ipairs { "size = { 50, 50 }", "" } do
  t.case(("a view with {%s} takes the widget's place, and shows nowhere else"):format(settings), function()
    local spot, view = open(settings)
    t.equal({ view:rect() }, { spot.x - spot.width / 2, spot.y - 100, spot.width, 200 })
    t.equal(colors_around(spot), UPRIGHT)
    pw.find("upper").color = "white"
    t.frame()
    t.equal(colors_around(spot)[1], "255 255 255")
    u.click "Preview"
    t.equal({ pw.view_at(spot.x, spot.y), pw.view_at(1200, 50) }, { pw.main_view, pw.main_view })
    u.click "Preview"
    t.equal(pw.view_at(spot.x, spot.y), view)
  end)
end

t.case("clicks, drags and the wheel work in the view, and leave the main camera and the panel alone", function()
  local spot, view = open()
  local main = pw.camera.position
  t.click(spot.x, spot.y + 30)
  t.equal(pw.state.clicked, "lower in side")
  t.wheel(spot.x, spot.y + 30, 2)
  t.ok(view.camera.position.z < 4.5)
  t.drag(spot.x, spot.y + 30, spot.x + 400, spot.y + 30)
  t.ok(math.abs(view.camera.position.x) > 0.5)
  t.equal({ pw.camera.position, ui.find("shown").y }, { main, spot.y })
end)

t.case("it scrolls with the panel, and what has scrolled out of sight takes no input", function()
  local spot, view = open()
  t.wheel(spot.x, 600, -1)
  local moved = ui.find "shown"
  t.ok(moved.y < spot.y)
  t.equal(colors_around(moved), UPRIGHT)
  t.wheel(spot.x, 600, -1)
  t.ok(select(2, view:rect()) < 20)
  t.equal({ pw.view_at(spot.x, 25), pw.view_at(spot.x, 40) }, { pw.main_view, view })
  t.wheel(spot.x, 600, -100)
  t.wheel(spot.x, 600, 100)
  t.equal(colors_around(spot), UPRIGHT)
end)

t.case("a reload keeps the view in its place, with its camera as the user left it", function()
  local spot, view = open ""
  t.wheel(spot.x, spot.y, 1)
  local position = view.camera.position
  t.edit((SCENE:format(""):gsub('"red"', '"white"')))
  t.frame()
  t.equal({ pw.view_at(spot.x, spot.y), view.camera.position }, { view, position })
  t.equal(colors_around(spot)[1], "255 255 255")
end)

t.case("a view that has an area stays there, and the panel shows a copy", function()
  local spot, view = open "area = { 0.75, 0, 0.25, 0.25 }"
  t.equal({ view:rect() }, { 960, 0, 320, 180 })
  t.equal(colors_around { x = spot.x, y = spot.y, width = spot.width, height = 140 }, UPRIGHT)
  t.click(spot.x, spot.y + 20)
  t.equal(pw.state.clicked, nil)
end)

t.case("a view in a dialog takes input, and the window behind it none", function()
  pw.add { mesh = "box" }
  local view = pw.view { camera = { position = { 0, 0, 5 } } }
  ui.dialog { "Preview", ui.view { view, id = "shown" } }
  t.frame()
  local spot, main = ui.find "shown", pw.camera.position
  t.drag(spot.x, spot.y, spot.x + 60, spot.y)
  t.ok(view.camera.position.x < -0.5)
  t.wheel(20, 20, 1)
  t.equal(pw.camera.position, main)
end)

t.case("a function chooses the view, and a removed one leaves an empty place", function()
  local first, second =
    pw.view { size = { 2, 1 }, background = "red" }, pw.view { size = { 2, 1 }, background = "blue" }
  local chosen = first
  ui.panel { ui.view { function() return chosen end, id = "shown" } }
  t.frame()
  local spot = ui.find "shown"
  t.equal({ spot.height, t.pixel(spot.x, spot.y) }, { spot.width // 2, 255, 0, 0 })
  chosen = second
  t.frame()
  t.equal({ t.pixel(spot.x, spot.y) }, { 0, 0, 255 })
  second:remove()
  t.frame()
  t.ok(select(3, t.pixel(spot.x, spot.y)) < 50)
  t.ok(select(2, pcall(ui.view, { "side" })):find "must be a view")
end)

t.case("a tile's picture may be a view, whose shape it takes; a click there is the tile's", function()
  local _, view = open "size = { 300, 300 }"
  local clicked = false
  u.click "Preview"
  ui.panel { ui.tile { "Tile", picture = view, on_click = function() clicked = true end } }
  t.frame()
  local tile = ui.find "Tile"
  local picture = { x = tile.x, y = tile.y - tile.height / 2 + tile.width / 2, width = tile.width, height = tile.width }
  t.equal(colors_around(picture), UPRIGHT)
  t.click(picture.x, picture.y - 30)
  t.equal({ clicked, pw.state.clicked }, { true })
end)
