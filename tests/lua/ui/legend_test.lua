-- pickwire.legend and ui.legend.
local legend = require "pickwire.legend"
local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

---A strip along X from 0 to 1, whose data T runs from `low` to `high`.
local function strip(low, high, color_by)
  t.resize(640, 360)
  local mesh = pw.mesh.new { vertices = { { 0, 0 }, { 1, 0 }, { 1, 0.2 }, { 0, 0.2 } }, faces = { { 1, 2, 3, 4 } } }
  mesh:set_vertex_data("T", { low, high, high, low })
  pw.camera:set { projection = "orthographic", height = 0.6, position = { 0.5, 0, 2 }, target = { 0.5, 0, 0 } }
  return pw.add { mesh = mesh, lit = false, color_by = color_by or "T" }
end

local function texts(kind)
  local found = {}
  for _, spot in ipairs(ui.find_all()) do
    found[#found + 1] = spot.kind == kind and spot or nil
  end
  table.sort(found, function(a, b) return a.y < b.y or a.y == b.y and a.x < b.x end)
  for i, spot in ipairs(found) do
    found[i] = spot.name
  end
  return found
end

t.case("over each number, the bar has the colour that the object has at that value", function()
  for _, case in ipairs {
    { 300, 820, { data = "T" } },
    { 300, 820, { data = "T", map = { "red", "white", "blue" }, range = { 350, 750 } } },
    { 300, 820, { data = "T", map = "plasma_r", bands = 7 } },
    { 20, 2000, { data = "T", log = true, range = { 3, 2000 } } },
  } do
    local low, high = case[1], case[2]
    local object = strip(low, high, case[3])
    local shown, compared = legend { object = object, unit = "K" }, 0
    t.frame()
    local bar = ui.find "T (K)"
    for _, tick in ipairs(ui.find_all()) do
      if tick.kind == "tick" and tick.value > low and tick.value < high then
        local want = { t.pixel(t.at { (tick.value - low) / (high - low), 0.1 }) }
        t.near({ t.pixel(tick.x // 1, bar.y) }, want, 6, tick.name)
        compared = compared + 1
      end
    end
    t.ok(compared > 0)
    shown.stop()
    object:remove()
  end
end)

t.case("the ends are always written, with the digits that tell them apart", function()
  local object = strip(0, 1)
  legend { object = object }
  for _, case in ipairs {
    { 0, 1, "0", "1" },
    { -0.012345, 0.04, "-0.0123", "0.04" },
    { 101325, 101400, "101325", "101400" },
    { 2.5e-9, 4e-8, "2.5e-9", "4e-8" },
    { 0, 3.217e8, "0", "3.22e8" },
  } do
    object.color_by = { data = "T", range = { case[1], case[2] } }
    local written = texts "tick"
    t.equal({ written[1], written[#written] }, { case[3], case[4] })
  end
end)

t.case("it follows the data, shows only while there is some, and has fields that can be assigned", function()
  local object = strip(0, 10)
  local group = pw.add {}
  object.parent = group
  local shown = legend { object = group }
  object.mesh:set_vertex_data("T", 2, 50)
  t.equal(u.value("T").range, { 0, 50 })
  shown.title, shown.unit, shown.side = "Heat", "W", "top_left"
  shown.format = function(value) return value .. "!" end
  t.ok(ui.find("Heat (W)").y < 100 and u.shows "50.0!")
  t.raises(function() shown.units = "K" end, "did you mean 'unit'")
  object.color_by = nil
  t.equal(ui.find_all(), {})
  group:remove()
  t.equal(ui.find_all(), {})
  t.raises(function() legend {} end, "it needs an 'object'")
end)

t.case("classes are listed in order, with their names", function()
  local object = strip(2, 10, { data = "T", colors = { [10] = "red", [2] = "blue", [-1] = "lime" } })
  ui.panel { ui.legend { "Kinds", object = object, names = { [2] = "Ground" } } }
  t.equal(texts "class", { "-1", "2  Ground", "10" })
  t.equal(u.value "10", pw.color "red")
end)

t.case("a field with one value, or none, still has a legend", function()
  for _, value in ipairs { 5, 0, 0 / 0 } do
    local shown = legend { object = strip(value, value, { data = "T", log = value == 0, contours = 4 }) }
    t.ok(u.shows "T")
    shown.stop()
  end
end)
