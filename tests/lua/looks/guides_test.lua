-- The grid and the axes.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function lines_across(y)
  t.frame()
  local found = {}
  for x = 100, 219 do
    if select(2, t.pixel(x, y)) > 4 then found[#found + 1] = x end
  end
  return found
end

stage.case("the grid's lines lie on whole steps, which follow the zoom", function()
  local grid = require "pickwire.grid" { plane = "xy", axes = false }
  for _, zoom in ipairs { 1e-4, 1, 1000 } do
    pw.camera.height = 6 * zoom
    t.near(grid.step(), zoom, zoom * 1e-9)
    t.near(lines_across(135), { 119.5, 159.5, 199.5 }, 0.5)
  end
  grid.unit, pw.camera.height = 0.25, 1.5
  t.near(grid.step(), 0.25)
  t.near(lines_across(135), { 119.5, 159.5, 199.5 }, 0.5)
end)

stage.case("the grid follows the camera far from the origin", function()
  require "pickwire.grid" { plane = "xy" }
  pw.camera.height, pw.camera.position, pw.camera.target = 6, { 1e7 + 0.25, 0, 300 }, { 1e7 + 0.25, 0, 0 }
  t.near(lines_across(135), { 109.5, 149.5, 189.5 }, 0.5)
end)

stage.case("what lies in the grid's plane covers it", function()
  require "pickwire.grid" { plane = "xy" }
  stage.add { color = "black" }
  for _, projection in ipairs(stage.PROJECTIONS) do
    pw.camera.projection = projection
    t.equal(stage.ink(112, 72, 208, 168), 0)
    t.ok(stage.ink(0, 0, 100, 240) > 0)
  end
end)

stage.case("the axes point where the world's do", function()
  local axes = require "pickwire.axes" { place = "origin", size = 60 }
  stage.shows(190, 120, "#ef6158")
  stage.shows(160, 90, "#6cc26f")
  pw.camera.position = { 300, 0, 0 }
  stage.shows(130, 120, "#5b9cf5")
  axes.place = "top_right"
  t.equal(stage.ink(0, 0, 150, 240), 0)
  t.ok(stage.ink(150, 0, 320, 120) > 100)
end)

t.case("guides are no part of the scene, survive a reload once, and go when stopped", function()
  local source = 'require "pickwire.grid" {} require "pickwire.axes" {}'
  t.scene(source)
  stage.open "perspective"
  pw.camera.position = { 3, 4, 5 }
  local before = stage.picture()
  t.ok(stage.ink() > 100)
  t.equal({ pw.all(), pw.pick_area { rect = { 0, 0, 320, 240 } } }, { {}, {} })
  t.edit(source .. " ")
  t.wait(10)
  stage.same_picture(stage.picture(), before)
  t.edit "local _"
  t.wait(10)
  t.equal(stage.ink(), 0)
end)
