-- ui.plot.
local pw = require "pickwire"
local t = require "pickwire.test"
local theme = require "pickwire.ui.theme"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

local function plot(options)
  t.resize(420, 360)
  options[1] = "Plot"
  ui.panel { side = "left", width = 400, ui.plot(options) }
  t.frame()
end

---The window point of a pair of values.
local function at(x, y)
  local spot = ui.find "Plot"
  local xs, ys = spot.x_range, spot.y_range
  return spot.x + spot.width * ((x - xs[1]) / (xs[2] - xs[1]) - 0.5),
    spot.y - spot.height * ((y - ys[1]) / (ys[2] - ys[1]) - 0.5)
end

---Whether a line of that colour passes within two pixels.
local function passes(color, x, y)
  color, x, y = pw.color(color), at(x, y)
  for row = y // 1 - 2, y // 1 + 2 do
    local r, g, b = t.pixel(x // 1, row)
    if pw.vec3(r, g, b):distance(pw.vec3(color.r, color.g, color.b) * 255) < 70 then return true end
  end
  return false
end

t.case("each series is drawn through its values, with a gap at NaN", function()
  local y = { { 0, 4, 0 / 0, 1 }, pw.array { 3, 3, 3, math.huge } }
  plot { x = { 0, 10, 20, 30 }, y = y, colors = { "red", "lime" } }
  t.equal(ui.find("Plot").x_range, { 0, 30 })
  t.equal({ passes("red", 2.5, 1), passes("red", 2.5, 2), passes("red", 20, 2.5) }, { true, false, false })
  t.equal({ passes("lime", 15, 3), passes("lime", 25, 3), passes("red", 29.95, 1) }, { true, false, true })
end)

t.case("it follows changes to a list, to an Array, and of what a function returns", function()
  local y = { 1, 1 }
  plot { y = function() return y end, y_range = { 0, 4 } }
  for level, change in ipairs {
    function() end,
    function()
      y[1], y[2] = 2, 2
    end,
    function() y = pw.array { 3, 3 } end,
  } do
    change()
    t.frame()
    t.equal({ passes(theme.SERIES[1], 1.5, level), passes(theme.SERIES[1], 1.5, level - 1) }, { true, false })
  end
  y[1], y[2] = 1, 1
  t.frame()
  t.ok(passes(theme.SERIES[1], 1.5, 1))
end)

t.case("one spike among many samples shows", function()
  local y = pw.array.zeros(200000, "f32")
  y[123456] = 8
  plot { y = y, colors = { "red" } }
  local found = false
  for x = 123456 - 1200, 123456 + 1200, 300 do
    found = found or passes("red", x, 6)
  end
  t.equal({ found, passes("red", 50000, 6), passes("red", 50000, 0) }, { true, false, true })
end)

t.case("a curve stays inside a range that is given", function()
  plot { y = { 0, 100 }, y_range = { 0, 10 }, colors = { "red" } }
  t.equal({ passes("red", 1.05, 5), passes("red", 1.11, 11) }, { true, false })
end)

t.case("a click, a drag and the keys pick the nearest sample", function()
  local picked = { 0.5, 2 }
  plot {
    x = { 0, 0.5, 2, 8 },
    y = { 5, 6, 7, 8 },
    marker = function() return picked[1] end,
    on_pick = function(x, i) picked = { x, i } end,
  }
  u.set("Plot", 4.9)
  t.equal({ picked, u.value "Plot" }, { { 2, 3 }, 2 })
  local x, y = at(2, 6)
  t.drag(x, y, 419, y)
  t.equal(picked, { 8, 4 })
  ui.focus "Plot"
  t.key "left"
  t.equal(picked, { 2, 3 })
  t.key "home"
  t.equal(picked, { 0, 1 })
end)

t.case("it reads out the marker's sample, or the one under the pointer", function()
  plot { x = { 3, 1, 2 }, y = { 30, 10, 1234.56 }, marker = 1, unit = "K", x_unit = "s" }
  t.equal(ui.find("Plot").reading, "10 K at 1 s")
  t.move(at(2.2, 500))
  t.frame()
  t.equal(ui.find("Plot").reading, "1235 K at 2 s")
end)

t.case("vectors and columns are series, each with its name and value", function()
  plot { y = { pw.vec3(1, 2, 3), pw.vec3(4, 5, 6) }, names = { "X", "Y" }, marker = 2 }
  t.equal({ u.value "X", u.value "Y", u.value "Series 3" }, { "4", "5", "6" })
end)

t.case("nothing, one value, and values at any scale are drawn without an error", function()
  local y
  plot { y = function() return y end, marker = 1 }
  for _, values in ipairs {
    {},
    { {} },
    { 7 },
    { 0, 0 },
    { 0 / 0 },
    { 1e-300, 2e-300 },
    { -1e308, 1e308 },
    { 1e9, 1e9 + 1e-6 },
  } do
    y = values
    t.move(200, 100)
    t.frame()
  end
end)

t.case("mistakes are named", function()
  t.raises(function() ui.plot { x = { 1 } } end, "it needs 'y'")
  plot { x = { 1, 2 }, y = { 1, 2, 3 } }
  t.contains(t.errors()[1], "x has 2 numbers, but y has 3")
end)
