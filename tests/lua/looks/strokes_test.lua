-- Polylines, point clouds and the points style.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function add_line(vertices, props)
  local line = {}
  for i in ipairs(vertices) do
    line[i] = i
  end
  props.mesh = pw.mesh.new { vertices = vertices, lines = { line } }
  return stage.add(props)
end

-- Unsmoothed, a slanted line's width goes in steps of 0.7 pixels; at rest it is exact.
stage.each_view("a line keeps its width at any angle and depth", function()
  local line = add_line({ { -80, 0, -90 }, { 80, 0, 90 } }, {})
  pw.window.antialias = true
  for width, angle in pairs { [2] = 0, [2.5] = 90, [4] = 30, [10] = 45 } do
    line:set { wire_width = width, rotation = angle }
    t.settle()
    local x, y = math.cos(math.rad(angle)), -math.sin(math.rad(angle))
    t.near(stage.width_at(160, 120, x, y), width, 0.25, ("at %d degrees"):format(angle))
  end
end)

stage.case("a line of one point is one pixel wide and unbroken, wherever it lies", function()
  local line = add_line({ { -100, 0 }, { 100, 0 } }, {})
  for degrees = 0, 180, 45 do
    for _, shift in ipairs { 0, 0.25, 0.5 } do
      line:set { rotation = degrees, position = { shift, shift } }
      local width = stage.width_at(160, 120, math.cos(math.rad(degrees)), -math.sin(math.rad(degrees)))
      t.near(width, 1, 0.5, ("at %d degrees, shifted by %g"):format(degrees, shift))
    end
  end
end)

local function distance_to(points, x, y)
  local nearest, p = math.huge, pw.vec3(x, y, 0)
  for i = 2, #points do
    local a, along = pw.vec3(points[i - 1]), pw.vec3(points[i]) - pw.vec3(points[i - 1])
    local part = math.max(0, math.min((p - a):dot(along) / math.max(along:dot(along), 1e-9), 1))
    nearest = math.min(nearest, p:distance(a + along * part))
  end
  return nearest
end

for _, alpha in ipairs { 1, 0.5 } do
  stage.case(("a polyline of alpha %g has round joins with no gaps, spikes or overlaps"):format(alpha), function()
    local points = { { -120, -50 }, { -60, 60 }, { -50, -60 }, { 0, 0 }, { 0, 0 }, { 60, 0 }, { 60, 70 }, { 120, -20 } }
    local line = add_line(points, { wire_width = 14, color = { 1, 1, 1, alpha } })
    t.frame()
    for i = 0, 100 * 60 - 1 do
      local x, y = 10.5 + i % 100 * 3, 30.5 + i // 100 * 3
      local outside, note = distance_to(points, x - 160, 120 - y) - 7, ("at %g, %g"):format(x, y)
      if math.abs(outside) > 0.8 then
        t.near((t.pixel(x, y)), outside < 0 and stage.byte(alpha) or 0, 2, note)
        t.equal(stage.picked(x, y), outside < 0 and line or nil, note)
      end
    end
  end)
end

stage.case("a translucent curve of many short segments is even", function()
  local points = {}
  for i = 0, 200 do
    points[i + 1] = { i - 100, 30 * math.sin(i / 30) }
  end
  add_line(points, { wire_width = 10, color = { 1, 1, 1, 0.5 } })
  local half = stage.byte(0.5)
  for i = 10, 190, 10 do
    stage.shows(160 + points[i][1], 120 - points[i][2], { half, half, half }, 2)
  end
end)

t.case("a line that passes behind the camera", function()
  stage.open "perspective"
  add_line({ { 20, -20, -300 }, { 20, -20, 5000 } }, { wire_width = 4 })
  t.near(stage.width_at(200, 160, 1, 1), 4, 0.5)
  t.near(stage.width_at(260, 220, 1, 1), 4, 0.5)
  t.equal(stage.ink(0, 0, 160, 240), 0)
end)

t.case("a line that lies on a surface shows whole, and one behind it not at all", function()
  stage.open "perspective"
  local sheet = pw.add { rotation = { -60, 10, 0 } }
  local line = add_line({ { -60, -20 }, { 60, 20 } }, { parent = sheet, wire_width = 4 })
  stage.add { parent = sheet, scale = 200, color = "black" }
  t.near(stage.width_between(sheet:to_world { -60, -20 }, sheet:to_world { 60, 20 }), 4, 0.6)
  line.z = -8
  t.equal(stage.ink(), 0)
end)

stage.each_view("points are round and keep their size at any depth", function()
  local cloud = stage.add { mesh = pw.mesh.new { vertices = { { -30, 0, 150 }, { 100, 0, -600 } } }, point_size = 12 }
  t.near(stage.ink(0, 100, 160, 140), math.pi * 36, 8)
  t.near(stage.ink(160, 100, 320, 140), math.pi * 36, 8)
  local hit = pw.pick(pw.camera:project { 100, 0, -600 })
  t.equal({ hit.object, hit.vertex, hit.face }, { cloud, 2 })
  t.near(hit.position, { 100, 0, -600 })
end)

stage.case("each of 70,000 points has its own colour and number", function()
  t.resize(350, 200)
  pw.camera.height = 200
  local vertices, colors = {}, {}
  for i = 0, 69999 do
    vertices[i + 1], colors[i + 1] = { i % 350 - 174.5, 99.5 - i // 350 }, { i % 256 / 255, i // 256 % 256 / 255, 1 }
  end
  stage.add { mesh = pw.mesh.new { vertices = vertices, colors = colors }, point_size = 1 }
  t.frame()
  for i = 0, 69999, 257 do
    t.equal({ t.pixel(i % 350, i // 350) }, { i % 256, i // 256 % 256, 255 })
    t.equal(pw.pick(i % 350, i // 350).vertex, i + 1)
  end
end)

stage.case("the points style draws a mesh's vertices and nothing else", function()
  local grid = stage.add { mesh = pw.mesh.rect { segments = 2 }, scale = 100, style = "points", point_size = 10 }
  t.near(stage.ink(), 6 * math.pi * 25, 20)
  t.equal({ stage.picked(135, 120), stage.picked(160, 70), pw.pick(160, 70).vertex }, { nil, grid, 5 })
end)

stage.case("one mesh with faces and lines shows both", function()
  local vertices = { { -100, 0 }, { -50, 0 }, { -75, 50 }, { 100, 0 } }
  local both = stage.add { mesh = pw.mesh.new { vertices = vertices, faces = { { 1, 2, 3 } }, lines = { { 2, 4 } } } }
  both.wire_width = 4
  t.equal(pw.pick(85, 105).face, 1)
  t.equal(pw.pick(200, 120).edge, { 2, 4 })
  t.near(stage.width_at(200, 120, 1, 0), 4, 0.5)
end)

stage.case("a line from a vertex to itself is a dot of the line's width, in picture and pick", function()
  local mesh = pw.mesh.new { vertices = { { 0, 0 } }, lines = { { 1, 1 } } }
  local dot = stage.add { mesh = mesh, wire_width = 6, point_size = 40 }
  t.equal({ stage.picked(161, 121), stage.picked(170, 120) }, { dot })
  stage.shows(161, 121, "white")
  stage.shows(170, 120, "black")
end)
