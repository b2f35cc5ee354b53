local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

local function undo_steps()
  local steps = 0
  while pw.undo() do
    steps = steps + 1
  end
  return steps
end

local function slide(name, from, to)
  local spot = ui.find(name)
  local left = spot.x - spot.width / 2
  t.press(left + from * spot.width, spot.y)
  for i = 1, 5 do
    t.move(left + (from + (to - from) * i / 5) * spot.width, spot.y)
  end
  return left + to * spot.width, spot.y
end

t.case("what is shown follows the state, and a widget bound to nothing is disabled", function()
  local a, b = pw.add { name = "a" }, pw.add { name = "b" }
  ui.panel {
    ui.text { "Name", bind = { pw.selection, "name" } },
    function() return pw.selection:has(b) and ui.button "Only for b" end,
    ui.label { "Count", value = function() return #pw.selection:list() end },
  }
  t.equal({ ui.find("Name").enabled, u.value "Count" }, { false, "0" })
  pw.selection:set { a }
  t.equal({ u.value "Name", ui.find "Only for b" }, { "a" })
  pw.selection:set { b }
  t.ok(u.value "Name" == "b" and ui.find "Only for b")
  t.equal(#pw.all(), 2)
end)

t.case("a button runs a function as one undo step, or an action; a disabled one does nothing", function()
  local box, free = pw.add {}, false
  pw.action("lift", function() box.y = box.y + 1 end)
  ui.toolbar {
    ui.button { "Shift", on_click = function() box:set { x = 1, z = 2 } end },
    ui.button { "Lift", on_click = "lift", enabled = function() return free end },
  }
  u.click "Shift"
  t.click(ui.find("Lift").x, ui.find("Lift").y)
  t.equal({ box.position, pw.history.undo_label }, { { 1, 0, 2 }, "Shift" })
  free = true
  u.click "Lift"
  t.equal({ box.y, undo_steps() }, { 1, 2 })
end)

t.case("toggles and choices, as buttons and as a menu", function()
  local box, state = pw.add {}, {}
  local many = {}
  for i = 1, 60 do
    many[i] = { i, "Layer " .. i }
  end
  ui.panel {
    ui.toggle { "Lit", bind = { box, "lit" } },
    ui.choice { "Cull", bind = { box, "cull" }, items = { "none", "back" } },
    ui.choice { "Layer", bind = { state, "layer" }, items = many },
  }
  u.set("Lit", false)
  u.click "Back"
  u.set("Layer", 55)
  t.equal({ box.lit, box.cull, state.layer, undo_steps() }, { false, "back", 55, 2 })
end)

t.case("a slider's drag is one undo step, and Escape takes it back", function()
  local box, state = pw.add {}, { a = 0, b = 0 }
  ui.panel {
    ui.slider { "X", bind = { box, "x" }, max = 10, step = 1 },
    ui.slider { "Z", bind = { box, "z" }, undo = false },
    ui.slider { "A", bind = { state, "a" }, undo = true },
    ui.slider { "B", bind = { state, "b" }, min = -0.123, max = 0.987 },
  }
  t.release(slide("X", 0.1, 0.7))
  t.release(slide("Z", 0.1, 0.5))
  t.release(slide("A", 0.1, 0.25))
  t.equal({ box.x, box.z, state.a }, { 7, 0.5, 0.25 })
  slide("B", 0.5, 1.5)
  t.equal(state.b, 0.987)
  t.key "escape"
  t.equal({ undo_steps(), box.x, box.z, state.a, state.b }, { 2, 0, 0.5, 0, 0 })
end)

t.case("a vector sets one component of each selected object", function()
  local a, b = pw.add { position = { 1, 2, 3 } }, pw.add { position = { 4, 5, 6 }, data = { mass = 1 } }
  pw.selection:set { a, b }
  ui.panel { ui.vector { "At", bind = { pw.selection, "position" } } }
  ui.panel { ui.number { "Mass", bind = { b, "data", "mass" } } }
  u.set("At y", 9)
  u.set("Mass", 8)
  t.equal({ a.position, b.position, b.data.mass }, { { 1, 9, 3 }, { 4, 9, 6 }, 8 })
  t.equal({ undo_steps(), a.y, b.y, b.data.mass }, { 2, 2, 5, 1 })
  u.set("At x", 1)
  t.equal(b.x, 1)
end)

t.case("the colour picker's plane, hues, presets and field", function()
  local box = pw.add { color = "#ff000080" }
  ui.panel { ui.color { "Colour", bind = { box, "color" } } }
  u.click "Colour"
  t.release(slide("Hue", 0.1, 1 / 3))
  t.equal(box.color, pw.color "#00ff0080")
  u.click "Shade"
  t.near(box.color, { 0.25, 0.5, 0.25, 0.5 }, 0.005)
  local shade = ui.find "Shade"
  t.near({ t.pixel(shade.x + shade.width / 2 - 0.5, shade.y) }, { 0, 127, 0 }, 6)
  u.click "#4d8dff"
  t.equal(box.color, pw.color "#4d8dff80")
  t.key "escape"
  u.set("Colour", "gold")
  t.equal({ box.color, undo_steps() }, { pw.color "gold", 4 })
end)

t.case("panes keep the pointer from the scene and the camera, but not keys", function()
  pw.add { mesh = "box", scale = 100 }
  local seen = {}
  for _, name in ipairs { "press", "click", "wheel", "drag", "key_down" } do
    pw.on(name, function() seen[#seen + 1] = name end)
  end
  ui.panel { "Side", side = "left", ui.button "Go" }
  t.frame()
  local position = pw.camera.position
  t.click(100, 400)
  t.wheel(100, 400, 2)
  t.drag(100, 400, 600, 300)
  u.click "Go"
  t.key "space"
  t.equal({ seen, pw.camera.position }, { { "key_down" }, position })
end)

t.case("panes share the window, follow its size, and have sharp edges at any scale", function()
  pw.window.background = "white"
  ui.panel { "Right", side = "right", width = 201 }
  ui.toolbar { ui.button "Go" }
  ui.status "Ready"
  for _, scale in ipairs { 1, 1.25, 2 } do
    t.resize(800, 600, scale)
    pw.window.antialias = true
    t.settle()
    t.equal({ ui.free_area() }, { 0, 39, 599, 537 })
    for x = 595, 605, 1 / scale do
      local red = t.pixel(x + 0.01, 300)
      t.ok(red == 255 or red == 0x2c or red == 0x12, ("%d at scale %g"):format(red, scale))
    end
  end
  for _, size in ipairs { 60, 1 } do
    t.resize(size, size, 1)
  end
end)

t.case("a tall panel scrolls, sections fold, and Tab reaches what is out of sight", function()
  local state, toggles = {}, {}
  for i = 1, 60 do
    toggles[i] = ui.toggle { "T" .. i, bind = { state, i } }
  end
  ui.panel { "All", ui.text { "First", bind = { state, "text" } }, ui.section { "Many", toggles } }
  u.click "First"
  t.key "shift+tab"
  t.ok(ui.find("T60").y < 720)
  t.key "space"
  u.click "T2"
  t.equal(state, { [2] = true, [60] = true })
  u.click "Many"
  t.equal(ui.find "T2", nil)
  u.click "All"
  t.equal(u.names(), { "All" })
end)

t.case("an error in one pane is reported once, and spares the others", function()
  ui.panel { function() error "broken" end }
  ui.status "Fine"
  t.frame(3)
  t.equal({ #t.errors(), u.shows "Fine" }, { 1, true })
end)

t.case("a wrong declaration raises at the script's line", function()
  local here = "widgets_test.lua:"
  t.raises(function() ui.slider { "A", bind = { {}, "a" }, mni = 1 } end, here, "option 'mni'", "'min'")
  t.raises(function() ui.slider { "A" } end, here, "needs 'bind")
  t.raises(function() ui.slider { "A", value = 1, min = "low" } end, here, "'min' must be a number")
  t.raises(function() ui.panel { side = "rihgt" } end, here, "'right'")
  t.raises(function() ui.button { "A", print } end, here, "only its text")
  t.raises(function() ui.menu { { "A", cheked = true } } end, here, "'checked'")
  t.raises(function() ui.confirm { "A", onok = print } end, here, "'on_ok'")
  t.raises(function() ui.buton "A" end, here, "did you mean 'button'")
end)

local SCENE = [[
local pw = require "pickwire"
local ui = require "pickwire.ui"
local items = {}
for i = 1, 200 do items[i] = { name = "Item " .. i, children = { { name = "Child " .. i } } } end
ui.panel { "Side", side = "left", %s,
  ui.text { "Name", value = "", on_change = function(text) pw.state.got = %q .. text end },
  ui.tree { items = items },
}
]]

t.case("a reload doubles nothing, and keeps what is scrolled, open and half typed", function()
  t.scene(SCENE:format("false", "old "))
  t.frame()
  t.wheel(100, 400, -10)
  u.expand "Item 35"
  u.click "Name"
  t.type "half"
  t.ok(not t.edit(SCENE:format("false", "broken ") .. "error 'late'"))
  t.errors()
  t.ok(t.edit(SCENE:format('ui.button "New"', "new ")))
  t.type " typed"
  t.key "return"
  t.equal(
    { pw.state.got, #ui.find_all "Side", #ui.find_all "Child 35", #ui.find_all "Item 1" },
    { "new half typed", 1, 1, 0 }
  )
  t.ok(t.edit "")
  t.frame()
  t.equal(pw.pick(100, 400), nil)
end)

t.case("the scene is framed in what docked panes leave", function()
  for _, projection in ipairs { "perspective", "orthographic" } do
    t.scene(([[
      local pw = require "pickwire"
      local ui = require "pickwire.ui"
      pw.camera.projection = %q
      pw.add { mesh = "box", scale = { 6, 1, 3 } }
      ui.panel { side = "right", width = 600 }
      ui.toolbar {}
    ]]):format(projection))
    t.frame()
    local left, right = math.huge, -math.huge
    for i = 0, 7 do
      local x, y = pw.camera:project { i & 1 == 0 and -3 or 3, i & 2 == 0 and -0.5 or 0.5, i & 4 == 0 and -1.5 or 1.5 }
      left, right = math.min(left, x), math.max(right, x)
      t.ok(x > 0 and x < 680 and y > 39 and y < 720, projection)
    end
    t.ok(right - left > 480, projection)
    t.near({ pw.camera:project { 0, 0, 0 } }, { 340, 379.5 }, 0.01)
  end
end)
