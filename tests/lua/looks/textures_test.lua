local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function quadrants()
  return stage.image(16, function(u, v) return u < 0.5 and 200 or 10, v < 0.5 and 20 or 130, 77 end)
end

for _, space in ipairs { "world", "screen" } do
  stage.case("an image is upright and keeps its colours in " .. space .. " space", function()
    pw.add({ mesh = "rect", scale = 100, lit = false, texture = quadrants(), space = space }):set {
      position = space == "screen" and { 160, 120 } or { 0, 0 },
    }
    stage.shows(135, 95, { 200, 130, 77 }, 1)
    stage.shows(185, 145, { 10, 20, 77 }, 1)
  end)
end

stage.case("colour tints a texture, and a hit has the uv", function()
  stage.add { texture = quadrants(), color = "red" }
  stage.shows(135, 95, { 200, 0, 0 }, 1)
  local uv = pw.pick(135, 95).uv
  t.near({ uv[1], uv[2] }, { 0.255, 0.745 })
end)

stage.case("a fine checker far away is an even grey, of the right lightness", function()
  local checker = stage.image(256, function(u, v)
    local value = (u * 256 // 1 + v * 256 // 1) % 2 == 0 and 255 or 0
    return value, value, value
  end)
  stage.add { texture = checker, scale = 37 }
  t.frame()
  stage.each_pixel(function(x, y) t.near((t.pixel(x, y)), stage.byte(0.5), 4) end, 150, 110, 170, 130)
end)

stage.each_view("the hole in a cut-out shows and picks what is behind it", function()
  local ring = stage.add { texture = stage.ring_image(), z = 0 }
  local cube = stage.add { mesh = "box", z = -100, color = "red" }
  stage.shows(160, 120, "red")
  stage.shows(195, 120, "white")
  t.equal({ stage.picked(160, 120), stage.picked(195, 120) }, { cube, ring })
  t.near(stage.ink(), math.pi * (50 ^ 2 - 25 ^ 2), 120)
end)

stage.case("the clear texels of a cut-out do not darken its rim", function()
  local disc = stage.image(16, function(u, v)
    local value = (u - 0.5) ^ 2 + (v - 0.5) ^ 2 < 0.15 and 255 or 0
    return value, value, value, value
  end)
  pw.window.background = "white"
  stage.add { texture = disc, scale = 200 }
  t.frame()
  stage.each_pixel(function(x, y) t.ok(t.pixel(x, y) > 245) end, 60, 110, 260, 130)
end)

stage.case("an opaque object shows the colour of its clear texels", function()
  local wall = stage.add { texture = stage.image(4, function() return 0, 255, 0, 0 end), alpha_mode = "opaque" }
  stage.shows(160, 120, "lime")
  t.equal(stage.picked(160, 120), wall)
end)

stage.case("alpha modes", function()
  local veil = stage.add { texture = stage.image(4, function() return 255, 255, 255, 102 end) }
  local blended = stage.byte(0.4)
  stage.shows(160, 120, { blended, blended, blended }, 1.5)
  t.equal(stage.picked(160, 120), veil)
  veil.alpha_mode = "opaque"
  stage.shows(160, 120, "white")
  veil.alpha_mode = "mask"
  stage.shows(160, 120, "black")
  t.equal(stage.picked(160, 120), nil)
  veil.alpha_cutoff = 0.3
  stage.shows(160, 120, "white")
  t.equal(stage.picked(160, 120), veil)
end)

stage.case("a texture, wires and a face colour go together", function()
  local mesh = pw.mesh.rect { segments = 2 }
  local sheet = stage.add { mesh = mesh, scale = 100, texture = quadrants() }
  sheet:set { style = "solid_wire", wire_color = "lime", wire_width = 4 }
  mesh:set_face_color(2, "blue")
  stage.shows(135, 95, { 200, 130, 77 }, 1)
  stage.shows(160, 95, "lime")
  stage.shows(185, 95, "blue")
end)
