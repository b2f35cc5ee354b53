-- At rest, translucent layers blend in their true order at each pixel.
local core = require "pickwire.core"
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

-- Neighbours differ, and the alpha is low enough for the deepest layer to show.
local function tint(number) return { number & 1, number >> 1 & 1, number >> 2 & 1, 0.2 + number % 2 * 0.2 } end

-- The bytes that layers of pure colours give over black. Each is { z, color }, and of two at one z the later is on top.
local function blend(layers)
  for i, layer in ipairs(layers) do
    layer.place = i
  end
  table.sort(layers, function(a, b) return a[1] < b[1] or a[1] == b[1] and a.place < b.place end)
  local light = { 0, 0, 0 }
  for _, layer in ipairs(layers) do
    local color = layer[2]
    for i = 1, 3 do
      light[i] = color[i] * color[4] + light[i] * (1 - color[4])
    end
  end
  return { stage.byte(light[1]), stage.byte(light[2]), stage.byte(light[3]) }
end

local function rests_with(x, y, layers)
  t.settle()
  t.near({ t.pixel(x, y) }, blend(layers), 2)
end

local SHUFFLED = { 30, -10, 40, 0, -40, 20, -30, 10, -20 }

-- One mesh of squares at those heights, and its layers.
local function stack(heights)
  local shape, layers = { vertices = {}, faces = {}, colors = {} }, {}
  for i, z in ipairs(heights) do
    shape.faces[i], layers[i] = { 4 * i - 3, 4 * i - 2, 4 * i - 1, 4 * i }, { z, tint(i) }
    for k, corner in ipairs { { -50, -50 }, { 50, -50 }, { 50, 50 }, { -50, 50 } } do
      shape.vertices[4 * i - 4 + k], shape.colors[4 * i - 4 + k] = { corner[1], corner[2], z }, tint(i)
    end
  end
  return pw.mesh.new(shape), layers
end

-- Panes through the y axis, and a function that gives their layers at a world x.
local function fan()
  local angles = { 10, -40, 30, 0, -20, 40, -10, 20, -30 }
  for i, angle in ipairs(angles) do
    stage.add { rotation = { 0, angle, 0 }, color = tint(i) }
  end
  return function(x)
    local layers = {}
    for i, angle in ipairs(angles) do
      layers[i] = { -x * math.tan(math.rad(angle)), tint(i) }
    end
    return layers
  end
end

for _, projection in ipairs(stage.PROJECTIONS) do
  t.case("nine layers of one mesh blend in order, " .. projection, function()
    stage.open(projection)
    local mesh, layers = stack(SHUFFLED)
    stage.add { mesh = mesh }
    rests_with(150, 105, layers)
    t.equal(pw.pick(150, 105).face, 3)
  end)
end

stage.case("nine panes that cross blend in order on both sides", function()
  local layers_at = fan()
  rests_with(140, 120, layers_at(-20))
  rests_with(180, 120, layers_at(20))
end)

stage.case("a shader's translucent surface blends in order, with itself and with glass", function()
  local shader = stage.shader "vec4 surface(Surface s) { return vec4(s.color.rgb, 0.2 + 0.2 * s.color.r); }"
  local mesh, layers = stack { table.unpack(SHUFFLED, 1, 7) }
  local sheets = stage.add { mesh = mesh, shader = shader, alpha_mode = "opaque" }
  rests_with(150, 105, layers)
  t.equal(stage.picked(150, 105), sheets)
  stage.add { z = 5, color = { 0, 0, 1, 0.5 } }
  layers[#layers + 1] = { 5, { 0, 0, 1, 0.5 } }
  rests_with(150, 105, layers)
end)

stage.case("a solid among the layers hides those behind it", function()
  local mesh, layers = stack(SHUFFLED)
  stage.add { mesh = mesh }
  local solid = stage.add { mesh = "box", scale = { 60, 60, 2 }, z = -15, color = "blue" }
  layers[#layers + 1] = { -15, { 0, 0, 1, 1 } }
  rests_with(150, 105, layers)
  solid.mesh = "rect"
  rests_with(150, 105, layers)
end)

stage.case("things in one plane keep their order deep in the glass, and count as one layer", function()
  local mesh, layers = stack { table.unpack(SHUFFLED, 1, 7) }
  stage.add { mesh = mesh }
  for i = 1, 12 do
    if i == 10 then
      pw.add { text = "█", align = "center", font_size = 40, color = "lime", z = 5 }
    else
      stage.add { z = 5, color = tint(i) }
    end
    layers[#layers + 1] = { 5, i == 10 and { 0, 1, 0, 1 } or tint(i) }
  end
  rests_with(158, 117, layers)
end)

stage.case("a label is tinted by just the layers in front of it", function()
  local mesh, layers = stack { 60, -60, 90, -90, 30, -30 }
  stage.add { mesh = mesh }
  pw.add { text = "█", align = "center", color = "blue", z = -20, x = 20, rotation = { 10, 10, 0 } }
  layers[#layers + 1] = { -20, { 0, 0, 1, 1 } }
  rests_with(180, 120, layers)
end)

stage.case("layers past the ninth still show, each once", function()
  local layers = {}
  for i = 1, 14 do
    layers[i] = { 5 * i, { i & 1, 1 - (i & 1), 0, 0.1 } }
    stage.add { z = 5 * i, rotation = { 0, 10, 0 }, color = layers[i][2] }
  end
  rests_with(150, 105, layers)
end)

for _, antialias in ipairs { false, true } do
  stage.case(("a window puts the layers in order in its idle time, antialias %s"):format(antialias), function()
    pw.window.antialias = antialias
    t.frame()
    local layers_at = fan()
    core.draw(true)
    while core.refining() do
      core.refine()
    end
    t.near({ t.pixel(140, 120) }, blend(layers_at(-20)), 2)
    t.near({ t.pixel(180, 120) }, blend(layers_at(20)), 2)
  end)
end

stage.case("a moving camera does not pay for the deep layers", function()
  stage.add { mesh = stack(SHUFFLED) }
  t.frame()
  pw.camera.position = { 1, 0, 300 }
  t.frame()
  local moving = pw.stats().triangles_drawn
  t.frame()
  t.ok(3 * moving < pw.stats().triangles_drawn)
end)

for seed = 1, 3 do
  t.case("repainting a part of deep glass equals drawing all of it, seed " .. seed, function()
    math.randomseed(seed)
    stage.open(stage.PROJECTIONS[seed % 2 + 1])
    local function any(size) return (pw.vec3(math.random(), math.random(), math.random()) * 2 - { 1, 1, 1 }) * size end
    local shapes, objects = { pw.mesh.torus { segments = 48, rings = 24 }, "box", "rect", "sphere" }, {}
    for i = 1, 12 do
      objects[i] = stage.add { mesh = shapes[i % 4 + 1], position = any(70), rotation = any(180), color = tint(i) }
      objects[i].scale = i > 8 and 20 or 100
      pw.add { text = "Glass", position = any(70), rotation = i % 2 * 20 }
    end
    for i = 9, 12 do
      t.frame()
      objects[i].position = objects[i].position + any(5)
    end
    local repainted = stage.picture()
    core.draw_plainly(true)
    local whole = stage.picture()
    core.draw_plainly(false)
    stage.same_picture(repainted, whole)
  end)
end
