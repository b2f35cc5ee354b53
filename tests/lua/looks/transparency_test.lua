-- The nearest translucent layer is on top, and is what a pick finds.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local HALF_RED, HALF_BLUE = { 1, 0, 0, 0.5 }, { 0, 0, 1, 0.5 }
local RED_OVER_BLUE, BLUE_OVER_RED = { stage.byte(0.5), 0, stage.byte(0.25) }, { stage.byte(0.25), 0, stage.byte(0.5) }

-- One mesh of squares that face the camera, in the order given. Each is { z, color = , uv = }.
local function panes(list)
  local shape = { vertices = {}, faces = {}, colors = list[1].color and {}, uvs = list[1].uv and {} }
  for i, pane in ipairs(list) do
    shape.faces[i] = {}
    for k, corner in ipairs { { -50, -50 }, { 50, -50 }, { 50, 50 }, { -50, 50 } } do
      local n = 4 * (i - 1) + k
      shape.vertices[n], shape.faces[i][k] = { corner[1], corner[2], pane[1] }, n
      if pane.color then shape.colors[n] = pane.color end
      if pane.uv then shape.uvs[n] = pane.uv end
    end
  end
  return pw.mesh.new(shape)
end

stage.each_view("within one mesh the nearer face is on top, whichever comes first", function()
  local near, far = { 10, color = HALF_RED }, { -10, color = HALF_BLUE }
  local glass = stage.add { mesh = panes { near, far } }
  stage.shows(150, 110, RED_OVER_BLUE, 2)
  t.equal(pw.pick(150, 110).face, 1)
  glass.mesh = panes { far, near }
  stage.shows(150, 110, RED_OVER_BLUE, 2)
  t.equal(pw.pick(150, 110).face, 2)
end)

stage.each_view("panes that cross change places where they meet", function()
  local red = stage.add { rotation = { 0, 40, 0 }, color = HALF_RED }
  local blue = stage.add { rotation = { 0, -40, 0 }, color = HALF_BLUE }
  stage.shows(140, 120, RED_OVER_BLUE, 2)
  stage.shows(180, 120, BLUE_OVER_RED, 2)
  t.equal({ stage.picked(140, 120), stage.picked(180, 120) }, { red, blue })
end)

stage.case("a pane seen square on crosses a tilted one", function()
  stage.add { rotation = { 0, 40, 0 }, color = HALF_RED }
  local square = stage.add { color = HALF_BLUE }
  stage.shows(140, 120, RED_OVER_BLUE, 2)
  stage.shows(180, 120, BLUE_OVER_RED, 2)
  square.color = "blue"
  stage.shows(140, 120, { stage.byte(0.5), 0, stage.byte(0.5) }, 2)
  stage.shows(180, 120, "blue")
end)

stage.case("the opaque parts of an atlas hide each other, also when seen through its clear part", function()
  local atlas = stage.image(32, function(u)
    if u < 0.25 then return 255, 0, 0 end
    if u < 0.5 then return 0, 255, 0 end
    return 0, 0, 255, 128
  end)
  local red, green, window = { 10, uv = { 0.1, 0.5 } }, { -10, uv = { 0.4, 0.5 } }, { 30, uv = { 0.75, 0.5 } }
  local model = stage.add { mesh = panes { red, green }, texture = atlas }
  stage.shows(150, 110, "red")
  model.mesh = panes { window, red, green }
  stage.shows(150, 110, { stage.byte(127 / 255), 0, stage.byte(128 / 255) }, 2)
  t.equal(pw.pick(150, 110).face, 1)
end)

stage.case("things in one plane keep their order beside glass that needs sorting", function()
  stage.add { mesh = "sphere", z = -100, scale = 20, x = 100, color = HALF_RED }
  stage.add { color = { 0, 1, 0, 0.5 } }
  pw.add { text = "█", align = "center", font_size = 40, color = "lime" }
  stage.add { color = "blue" }
  local top = stage.add { color = HALF_RED }
  stage.shows(160, 120, { stage.byte(0.5), 0, stage.byte(0.5) }, 2)
  t.equal(stage.picked(160, 120), top)
  local label = pw.add { text = "█", align = "center", font_size = 40, color = "lime" }
  stage.shows(160, 120, "lime")
  t.equal(stage.picked(160, 120), label)
end)

stage.case("a label is tinted by the glass in front of it, and not by the glass behind it", function()
  stage.add { mesh = "sphere", scale = 200, color = HALF_RED }
  local label = pw.add { text = "█", align = "center", color = "lime", x = 80, z = 75, rotation = { 10, 10, 0 } }
  stage.shows(240, 120, "lime")
  t.equal(stage.picked(240, 120), label)
  label.z = -10
  stage.shows(240, 120, { stage.byte(0.5), stage.byte(0.5), 0 }, 2)
end)

stage.case("glass shows through a shader's translucent surface, whichever is nearer", function()
  local shader = stage.shader "vec4 surface(Surface s) { return vec4(1, 0, 0, 0.5); }"
  stage.add { mesh = panes { { 10 } }, shader = shader, rotation = { 0, 5, 0 } }
  local glass = stage.add { z = -20, color = HALF_BLUE, rotation = { 0, 5, 0 } }
  stage.shows(150, 110, RED_OVER_BLUE, 2)
  glass.z = 40
  stage.shows(150, 110, BLUE_OVER_RED, 2)
end)

stage.case("glass with a depth test of its own is picked in the order that it is drawn", function()
  stage.add { mesh = panes { { 10, color = HALF_RED }, { -10, color = HALF_BLUE } }, depth_test = "less" }
  stage.shows(150, 110, BLUE_OVER_RED, 2)
  t.equal(pw.pick(150, 110).face, 2)
end)

stage.case("a mask tests the alpha of vertices and texture together, and leaves the rest opaque", function()
  local sheet = stage.add { mesh = panes { { 0, color = { 1, 1, 1, 0.6 } } }, alpha_mode = "mask" }
  stage.shows(150, 110, "white")
  sheet.alpha_cutoff = 0.7
  stage.shows(150, 110, "black")
  t.equal(stage.picked(150, 110), nil)
  sheet:set { alpha_cutoff = 0.5, texture = stage.image(4, function() return 255, 255, 255, 204 end) }
  stage.shows(150, 110, "black", nil, "0.6 times 0.8")
  sheet.alpha_cutoff = 0.45
  stage.shows(150, 110, "white")
  t.equal(stage.picked(150, 110), sheet)
end)

stage.case("an object's own alpha fades it under every alpha mode, by just that much", function()
  local sheet =
    stage.add { texture = stage.image(4, function() return 255, 255, 255, 153 end), color = { 1, 1, 1, 0.25 } }
  for mode, light in pairs { opaque = 0.25, mask = 0.25, blend = 0.15 } do
    sheet.alpha_mode = mode
    stage.shows(150, 110, { stage.byte(light), stage.byte(light), stage.byte(light) }, 2, mode)
  end
end)

stage.case("a far fence covers as much as a near one", function()
  local fence =
    stage.add { texture = stage.image(256, function(u) return 255, 255, 255, u * 256 % 8 < 2 and 255 or 0 end) }
  for _, size in ipairs { 200, 50, 19 } do
    fence.scale = size
    t.near(stage.ink() / size ^ 2, 0.25, 0.06, size .. " points wide")
  end
end)

stage.case("a scene with nothing translucent is drawn once", function()
  stage.add { mesh = "box", rotation = { 20, 30, 0 }, color = "red" }
  t.frame()
  t.ok(pw.stats().triangles_drawn <= 12)
end)

-- Each object is all but opaque, so a pixel's colour names the layer on top.
for seed = 1, 6 do
  t.case("picks equal the picture among glass that crosses, seed " .. seed, function()
    math.randomseed(seed)
    stage.open(stage.PROJECTIONS[seed % 2 + 1])
    local function any(size) return (pw.vec3(math.random(), math.random(), math.random()) * 2 - { 1, 1, 1 }) * size end
    local shapes = { "torus", "box", "rect", "cone", "sphere" }
    for number = 1, 12 do
      local glass = stage.add { mesh = shapes[number % 5 + 1], position = any(40), data = number }
      glass:set { color = { number * 20 / 255, 0, 1, 0.999 }, rotation = number % 4 > 0 and any(180) or 0 }
    end
    t.frame()
    local hits = 0
    for x = 70.5, 250, 3 do
      for y = 30.5, 210, 3 do
        local picked = stage.picked(x, y)
        hits = hits + (picked and 1 or 0)
        t.equal((t.pixel(x, y) + 10) // 20, picked and picked.data or 0, ("at %g, %g"):format(x, y))
      end
    end
    t.ok(hits > 1000)
  end)
end
