local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

-- As version 1 wrote it. Every later version must open this.
-- luacheck: push no max string line length
local VERSION_1 = [=[
{"format":"pickwire-cad","version":1,"shapes":[
{"color":"#243447","fill":"#ff0000","kind":"polygon","name":"plate","points":[[0.0,0.0],[100.0,0.0],[100.0,60.0],[0.0,60.0]]},
{"color":"#243447","fill":"#0000ff","kind":"circle","points":[[53.0,33.0],[78.0,33.0]]},
{"color":"#c0392b","kind":"line","points":[[107.0,3.0],[147.0,83.0],[190.0,83.0]]},
{"color":"#1f6fc5","kind":"dimension","points":[[0.0,0.0],[100.0,0.0],[50.0,-20.0]]}
]}
]=]
-- luacheck: pop

local path

-- The view has four points to a millimetre, and a grid of 10 mm.
local function open(text, script)
  path = t.folder() .. "/part.cad"
  if text then t.write(path, text) end
  t.open(script or "main.lua", path)
  t.frame(2)
  pw.camera:set { position = { 120, 40, 1000 }, target = { 120, 40, 0 }, height = 180 }
  t.frame()
end

local function click(x, y, how)
  local window_x, window_y = t.at { x, y }
  t.click(window_x, window_y, how)
end

local function drag(x1, y1, x2, y2)
  local x, y = t.at { x1, y1 }
  t.drag(x, y, t.at { x2, y2 })
end

local function enter(...)
  for _, text in ipairs { ... } do
    t.type(text)
    t.key "return"
  end
end

local function saved()
  t.key "ctrl+s"
  return pw.json.decode(t.read(path)).shapes
end

local function export(kind)
  u.click "File"
  u.click(("Export %s…"):format(kind:upper()))
  u.choose_file(path .. "." .. kind)
  return t.read(path .. "." .. kind)
end

t.case("with no file it shows a sample, with nothing to save", function()
  t.open "main.lua"
  t.frame(2)
  t.ok(#pw.all "shape" > 10 and not pw.history.dirty)
  t.key "ctrl+n"
  t.ok(t.reload())
  t.frame()
  t.equal(pw.all "shape", {})
end)

t.case("each kind of shape is drawn on the grid and saved", function()
  open()
  u.set("Tool", "Rectangle")
  drag(1, -1, 79, 42)
  t.key "c"
  click(120, 20)
  click(139, 21)
  t.key "p"
  for _, point in ipairs { { 0, 60 }, { 40, 60 }, { 50, 70 }, "backspace", { 20, 90 }, { 1, 61 } } do
    if point == "backspace" then
      t.key(point)
    else
      click(table.unpack(point))
    end
  end
  t.key "l"
  click(60, 60)
  click(100, 63, "shift")
  click(100, 90)
  t.key "return"
  t.equal(saved(), {
    { kind = "polygon", color = "#243447", points = { { 0, 0 }, { 80, 0 }, { 80, 40 }, { 0, 40 } } },
    { kind = "circle", color = "#243447", points = { { 120, 20 }, { 140, 20 } } },
    { kind = "polygon", color = "#243447", points = { { 0, 60 }, { 40, 60 }, { 20, 90 } } },
    { kind = "line", color = "#243447", points = { { 60, 60 }, { 100, 60 }, { 100, 90 } } },
  })
  t.key "ctrl+z"
  t.equal(#saved(), 3, "a shape is one step")
  click(0, -20)
  local frames = pw.stats().frames
  t.frame(5)
  t.equal(pw.stats().frames, frames, "a still preview draws nothing")
end)

t.case("measures are typed, while drawing and afterwards", function()
  open()
  t.key "r"
  enter("1.5,2", "33.25,-10")
  t.key "l"
  click(0, 50)
  t.move(t.at { 30, 90 })
  enter("12.5", "20<90", "1..2")
  t.ok(u.shows "“1..2” does not fit here")
  t.key "escape"
  t.key "return"
  t.key "c"
  enter("100,50", "7.5")
  t.key "v"
  click(107.5, 50)
  t.equal(u.value "Diameter", 15)
  u.set("Diameter", "25.4 * 2")
  click(10, 2)
  u.set("Width", 40)
  local shapes = saved()
  t.equal(shapes[1].points, { { 1.5, 2 }, { 41.5, 2 }, { 41.5, -8 }, { 1.5, -8 } })
  t.equal(shapes[2].points, { { 0, 50 }, { 7.5, 60 }, { 7.5, 80 } })
  t.equal(shapes[3].points, { { 100, 50 }, { 125.4, 50 } })
end)

t.case("points snap to vertices, midpoints, centres, quadrants and crossings", function()
  open(VERSION_1)
  t.key "c"
  enter("83,33", "25") -- It crosses the other circle at x = 68, 20 above and below their centres.
  t.key "l"
  for _, point in ipairs { { 108, 4 }, { 128, 42 }, { 54, 34 }, { 52, 57 }, { 69, 52 }, { 101, 52 } } do
    click(table.unpack(point))
  end
  t.key "return"
  t.near(saved()[6].points, { { 107, 3 }, { 127, 43 }, { 53, 33 }, { 53, 58 }, { 68, 53 }, { 100, 33 + 336 ^ 0.5 } })
end)

t.case("shapes are moved, turned and scaled, and a dimension keeps to its shape", function()
  open(VERSION_1)
  drag(10, 10, 21, 29)
  t.equal(saved()[1].points[1], { 10, 20 })
  t.key "t"
  enter("10,20", "90")
  t.key "s"
  enter("10,20", "0.5")
  t.key "m"
  enter("0,0", "3,4")
  local shapes = saved()
  t.equal(shapes[1].points, { { 13, 24 }, { 13, 74 }, { -17, 74 }, { -17, 24 } })
  t.equal(shapes[4].points, { { 13, 24 }, { 13, 74 }, { 33, 49 } })
  t.equal(pw.all("dimension")[1].children[1].text, " 50 ")
  for _ = 1, 4 do
    t.key "ctrl+z"
  end
  t.key "ctrl+s"
  t.equal(t.read(path), VERSION_1)
end)

t.case("a dimension across a circle follows its diameter", function()
  open(VERSION_1)
  t.key "d"
  click(28, 33)
  click(78, 33)
  click(50, 80)
  t.key "v"
  click(45, 22)
  u.set("Diameter", 31)
  t.equal(saved()[5].points, { { 37.5, 33 }, { 68.5, 33 }, { 50, 80 } })
end)

t.case("vertices are dragged, added and deleted", function()
  open(VERSION_1)
  click(10, 10)
  drag(0, 60, -11, 79)
  drag(100, 30, 121, 9)
  t.double_click(t.at { 100, 60 })
  t.equal(saved()[1].points, { { 0, 0 }, { 100, 0 }, { 120, 10 }, { -10, 80 } })
  for _, point in ipairs { { 120, 10 }, { -10, 80 } } do
    t.double_click(t.at(point))
  end
  t.ok(u.shows "a polygon needs at least 3 points")
  t.press(t.at { 0, 0 })
  t.move(t.at { -20, -20 })
  t.key "escape"
  t.release(t.at { -20, -20 })
  t.equal(saved()[1].points, { { 0, 0 }, { 100, 0 }, { -10, 80 } })
end)

t.case("a dimension is drawn, and the view pans and zooms", function()
  open(VERSION_1)
  t.key "d"
  click(0, 0)
  click(0, 60)
  click(-20, 30)
  t.equal(pw.all("dimension")[2].children[1].text, " 60 ")
  click(107, 3)
  click(147, 83)
  click(190, 40)
  t.key "v"
  click(190, 40)
  t.equal(pw.all("dimension")[3].children[1].text, " 89.44 ")
  u.set("Measures", "Vertically")
  t.equal(pw.all("dimension")[3].children[1].text, " 80 ")
  t.equal(saved()[6].direction, 90)
  local x, y = t.at { 0, 0 }
  t.wheel(x, y, 3)
  t.ok(pw.camera.height < 150)
  t.drag(x, y, x + 50, y - 30, "right")
  t.near({ t.at { 0, 0 } }, { x + 50, y - 30 }, 0.01)
  t.equal(#saved(), 6)
end)

t.case("colour, order, copy and paste", function()
  open(VERSION_1)
  local function shown() return { t.pixel(t.at { 45, 25 }) } end
  t.equal(shown(), { 0, 0, 255 })
  click(10, 10)
  u.set("Fill", "#00ff00")
  click(10, 50)
  t.key "page_up"
  t.equal(shown(), { 0, 255, 0 })
  t.equal(saved()[2].name, "plate")
  t.key "end"
  t.equal(shown(), { 0, 0, 255 })
  drag(200, 100, 140, 50)
  u.set("Ink", "#123456")
  click(200, 0)
  click(170, 83)
  t.key "ctrl+x"
  t.move(t.at { 151, -9 })
  t.key "ctrl+v"
  t.equal(saved()[4], { kind = "line", color = "#123456", points = { { 150, -10 }, { 190, 70 }, { 233, 70 } } })
  pw.clipboard.set "words"
  t.key "ctrl+v"
  t.ok(u.shows "The clipboard holds no shapes")
end)

t.case("exports hold the geometry, and names stay text", function()
  open((VERSION_1:gsub('"plate"', [["</title>\"A&B\"\n0\nEOF^\\ é"]])))
  local svg, dxf = export "svg", export("dxf"):gsub(" *(%d+)\r\n(.-)\r\n", "%1=%2|")
  t.contains(svg, '<polygon points="0,0 100,0 100,-60 0,-60" stroke="#243447" fill="#ff0000">')
  t.contains(svg, '<title>&lt;/title&gt;"A&amp;B"\n0\nEOF^\\ é</title>')
  t.contains(svg, '<circle cx="53" cy="-33" r="25"')
  t.contains(svg, ">100</text>")
  t.contains(dxf, '|1000=</title>"A&B"^J0^JEOF^ \\U+005C \\U+00E9|')
  t.contains(dxf, "|0=CIRCLE|8=0|62=7|10=53|20=33|30=0|40=25|")
  t.equal(select(2, dxf:gsub("|0=EOF|", "")), 1)
end)

t.case("a bad file is refused with its cause, and the drawing stays", function()
  open(VERSION_1)
  local bad = t.folder() .. "/bad.cad"
  for cause, text in pairs {
    ["bad.cad: line 3"] = VERSION_1:sub(1, 200),
    ["bad.cad: this is not a drawing"] = "[1, 2]",
    ["it is of version 2"] = VERSION_1:gsub('"version":1', '"version":2'),
    ['shape 2: its "kind" must be'] = VERSION_1:gsub("circle", "blob"),
    ['shape 3: its "color" must be'] = VERSION_1:gsub("#c0392b", '\\"/>'),
    ["shape 3: point 2 must be two numbers"] = VERSION_1:gsub("147.0", "null"),
    ["shape 2: the circle has no size"] = VERSION_1:gsub("78.0", "53.0"),
    ["shape 2: a point lies more than"] = VERSION_1:gsub("78.0", "1e300"),
  } do
    t.write(bad, text)
    t.drop_files { bad }
    t.ok(u.shows(cause), cause)
    t.key "escape"
  end
  t.key "ctrl+s"
  t.equal(t.read(path), VERSION_1)
end)

t.case("unsaved work outlasts a reload and a crash, and quitting asks", function()
  open(VERSION_1)
  t.key "p"
  enter("0,70", "30,0")
  t.ok(t.reload())
  enter("0,20", "")
  t.equal(#pw.all "shape", 5)
  t.close()
  t.ok(u.shows "Save the changes to part.cad?")
  u.click "Cancel"
  t.wait(2.5)
  t.open "main.lua"
  t.frame()
  u.click "Recover"
  t.equal(saved()[5].points, { { 0, 70 }, { 30, 70 }, { 30, 90 } })
end)

t.case("typed numbers may have decimal commas and be sums, and no character is dropped", function()
  open()
  t.move(600, 400)
  t.key "c"
  enter("1,5;2,5", "2,5")
  t.key "l"
  enter("2,5", "2,5<90", "1e1;1/2")
  t.type "1"
  t.key_down(",", false, "pad_.")
  t.text ","
  t.key_up ","
  enter("5,0", "3x4")
  t.key "escape"
  enter("0;5 mm", "")
  local circle, line = table.unpack(saved())
  t.equal(circle.points, { { 1.5, 2.5 }, { 4, 2.5 } })
  t.equal(line.points, { { 2, 5 }, { 2, 7.5 }, { 12, 8 }, { 13.5, 8 }, { 13.5, 13 } })
end)
