-- Clip planes, fixed size, outlines and glows.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function cut(x, y, distance) return { point = { x * distance, y * distance, 0 }, normal = { x, y, 0 } } end

stage.each_view("clip planes cut away the normal's side, for children too", function()
  local parent = pw.add { clip = { cut(1, 0, 20), cut(0, -1, 10) }, x = 6 }
  local square = stage.add { parent = parent, x = -6 }
  t.near(stage.extent(), { 110, 70, 180, 130 }, 1e-9)
  t.equal({ stage.picked(179.5, 120), stage.picked(180.5, 120) }, { square })
  square.clip = { cut(-1, 0, 30) }
  t.near(stage.extent(), { 130, 70, 180, 130 }, 1e-9)
end)

stage.case("six planes leave a hexagon", function()
  local planes = {}
  for i = 1, 6 do
    planes[i] = cut(math.cos(i * math.pi / 3), math.sin(i * math.pi / 3), 40)
  end
  stage.add { clip = planes, scale = 200 }
  t.near(stage.ink(), 2 * math.sqrt(3) * 40 ^ 2, 30)
end)

stage.case("a section opens a solid: its inside shows and is picked", function()
  stage.add { mesh = "box", back_color = "red", clip = { { point = { 0, 0, 0 }, normal = { 0, 0, 1 } } } }
  stage.shows(160, 120, "red")
  local hit = pw.pick(160, 120)
  t.near(hit.position.z, -50)
  t.equal(hit.front, false)
end)

stage.case("clip planes cut wires, lines, points and screen objects", function()
  local object = stage.add { clip = { cut(1, 0, 20) }, style = "wire", wire_width = 4, point_size = 8 }
  t.near(stage.extent(), { 108, 68, 180, 172 }, 1)
  object.style = "points"
  t.near(stage.extent(), { 106, 66, 114, 174 }, 1)
  object:set { style = "solid", mesh = pw.mesh.new { vertices = { { -1, 0 }, { 1, 0 } }, lines = { { 1, 2 } } } }
  t.near(stage.extent(), { 58, 118, 180, 122 }, 1)
  object:set { mesh = "rect", space = "screen", position = { 100, 100 }, clip = { cut(0, 1, 120) } }
  t.near(stage.extent(), { 50, 50, 150, 120 }, 1e-9)
end)

stage.each_view("a fixed size is in points at any distance and zoom", function()
  local handle = stage.add { fixed_size = true, scale = 20, parent = pw.add { scale = 7 } }
  for _, zoom in ipairs { 0.01, 1, 500 } do
    pw.camera.position, pw.camera.height = { 0, 0, 300 * zoom }, 240 * zoom
    t.near(stage.ink(140, 100, 180, 140), 400, 1e-6)
    t.equal({ stage.picked(169.5, 129.5), stage.picked(170.5, 120) }, { handle })
  end
end)

stage.each_view("an outline lies just outside the silhouette and is never hit", function()
  local square = stage.add { color = "blue", outline = "lime" }
  local width = stage.width_at(110, 120, 0, 1)
  t.ok(width >= 1.5 and width <= 3.5, "width " .. width)
  t.near(stage.width_at(160, 170, 1, 0), width, 0.01)
  stage.shows(109.5, 120, "lime")
  stage.shows(110.5, 120, "blue")
  t.equal({ stage.picked(109.5, 120), stage.picked(110.5, 120) }, { nil, square })
  square.outline = false
  t.equal(stage.ink(), 0)
end)

stage.case("an outline follows what is visible, and goes round a group as one", function()
  local group = pw.add { outline = "lime" }
  stage.add { parent = group, x = -50, color = "blue" }
  stage.add { parent = group, x = 50, color = "blue" }
  stage.shows(59, 120, "lime")
  stage.shows(260, 120, "lime")
  t.equal(stage.ink(150, 80, 170, 160), 0)
  stage.add { x = 100, z = 10, scale = { 100, 200, 1 }, color = "red" }
  stage.shows(260, 120, "red")
  stage.shows(210, 120, "lime")
end)

stage.case("an outline stays under the screen objects that cover it", function()
  stage.add { color = "blue", outline = "lime", glow = "lime" }
  stage.add { space = "screen", position = { 110, 120 }, scale = 60, color = "red" }
  t.equal(stage.ink(80, 90, 140, 150), 0)
end)

stage.case("an outline is unbroken round a thin slanted line", function()
  local mesh = pw.mesh.new { vertices = { { -60, -25 }, { 60, 25 } }, lines = { { 1, 2 } } }
  stage.add { mesh = mesh, color = "blue", outline = "lime" }
  t.frame()
  stage.each_pixel(function(x, y)
    if stage.hex(x, y) ~= "#0000ff" then return end
    for i = 0, 8 do
      t.ok(stage.hex(x + i % 3 - 1, y + i // 3 - 1) ~= "#000000")
    end
  end, 90, 90, 230, 150)
end)

stage.each_view("a glow fades outwards, leaves the object as it is and is never hit", function()
  local square = stage.add { color = "blue", glow = "lime" }
  stage.shows(111, 120, "blue")
  local last = 256
  for x = 109.5, 80, -1 do
    local r, g, b = t.pixel(x, 120)
    t.ok(g <= last and r == 0 and b == 0 and (x < 105 or g > 60), "at " .. x)
    last = g
  end
  t.equal({ last, stage.picked(108, 120) }, { 0 })
  square.x = 100
  t.equal(stage.ink(80, 40, 180, 200), 0)
end)

stage.case("true gives an outline and a glow a colour, and what is hidden has neither", function()
  for _, effect in ipairs { "outline", "glow" } do
    local square = stage.add { color = "blue", [effect] = true }
    t.frame()
    t.ok(math.max(t.pixel(109, 120)) > 120, effect)
    local wall = stage.add { z = 10, scale = 180, color = "black" }
    t.equal(stage.extent()[1], math.huge, effect)
    square:remove()
    wall:remove()
  end
end)

stage.case("of two outlined objects that overlap, the nearer keeps its outline", function()
  local left = stage.add { x = -30, color = "blue", outline = "lime" }
  stage.add { x = 30, y = 20, z = 5, color = "gray", outline = "red" }
  stage.shows(139, 120, "red")
  left.z = 10
  stage.shows(180, 120, "lime")
end)

stage.case("in a tie, the newer object keeps its outline, however many came before", function()
  for _, space in ipairs { "world", "screen" } do
    for _ = 1, 130 do
      local pair = pw.add { space = space, position = space == "screen" and { 160, 120 } or { 0, 0 } }
      stage.add { parent = pair, x = -5, scale = 20, color = "blue", outline = "lime" }
      stage.add { parent = pair, x = 5, scale = 20, color = "gray", outline = "red" }
      stage.shows(154, 120, "red")
      stage.shows(155, 120, "gray")
      pair:remove()
    end
  end
end)

for scale = 1, 3 do
  t.case("the outline of a thin line touches it, at scale " .. scale, function()
    stage.open("orthographic", scale)
    local line = pw.mesh.new { vertices = { { 0.25, -50 }, { 0.25, 50 } }, lines = { { 1, 2 } } }
    stage.add { mesh = line, color = "lime", outline = "lime" }
    t.near(stage.ink(150, 110, 170, 130) / 20, 5, 0.01)
  end)
end
