local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

-- A wall of points, with a terrace that stands 20 before it to the right of x = 0. `step` is their distance.
local function terrace(step, props)
  local vertices = {}
  for x = -60, 60, step do
    for y = -40, 40, step do
      vertices[#vertices + 1] = { x, y, x > 0 and 20 or 0 }
    end
  end
  local cloud = stage.add { mesh = pw.mesh.new { vertices = vertices }, point_size = 3 }
  cloud:set(props or {})
  return cloud
end

local function darkest(left, right)
  t.frame()
  local least = 255
  stage.each_pixel(function(x, y) least = math.min(least, (t.pixel(x, y))) end, left, 118, right, 122)
  return least
end

stage.each_view("it darkens points beside nearer ones, and no others", function()
  terrace(1)
  t.equal({ pw.window.depth_shading, darkest(110, 210) }, { false, 255 })
  pw.window.depth_shading = true
  t.ok(darkest(157, 161) < 190)
  t.equal({ darkest(110, 155), darkest(162, 210) }, { 255, 255 })
  stage.shows(90, 120, "black")
  pw.window.depth_shading = false
  t.equal(darkest(110, 210), 255)
end)

stage.case("a large cloud is shaded like a small one, also at rest", function()
  pw.window.depth_shading, pw.window.antialias = true, true
  terrace(0.5)
  t.settle()
  t.ok(darkest(157, 161) < 215)
  t.equal({ darkest(110, 155), darkest(162, 210) }, { 255, 255 })
end)

stage.case("other things neither take it nor cast it, and picks stay", function()
  local cloud = terrace(1, { outline = true })
  stage.add { mesh = "box", position = { -30, 0, 50 }, scale = 20, color = "red" }
  stage.add { mesh = "box", position = { 0, 60, -50 }, scale = 60, color = "blue" }
  local plain, vertex = stage.picture(), pw.pick(158, 120).vertex
  pw.window.depth_shading = true
  for i, pixel in ipairs(stage.picture()) do
    if pixel ~= plain[i] then t.equal({ plain[i], (i - 1) % stage.WIDTH }, { 0xffffff, 159 }) end
  end
  t.equal({ stage.picked(158, 120), pw.pick(158, 120).vertex }, { cloud, vertex })
end)

stage.case("a change repaints the shade that it casts", function()
  pw.window.depth_shading = true
  terrace(1)
  local before = stage.picture()
  local dot = stage.add { mesh = pw.mesh.new { vertices = { { -30, 0, 10 }, { -31, 1, 5 } } }, point_size = 8 }
  local repainted = stage.picture()
  t.ok(darkest(124, 127) < 215)
  pw.window.background = "red"
  t.frame()
  pw.window.background = "black"
  stage.same_picture(repainted, stage.picture())
  dot:remove()
  stage.same_picture(before, stage.picture())
end)

stage.case("where a cloud ties with a line, the pick is what shows", function()
  pw.window.depth_shading = true
  local vertices = { { 0, 0, 0 }, { 50, 0, -50 } }
  local line = stage.add { mesh = pw.mesh.new { vertices = vertices, lines = { { 1, 2 } } }, style = "points" }
  local cloud = stage.add { mesh = pw.mesh.new { vertices = vertices }, color = "red" }
  t.frame()
  t.equal(stage.picked(160, 120), stage.hex(160, 120) == "#ff0000" and cloud or line)
end)
