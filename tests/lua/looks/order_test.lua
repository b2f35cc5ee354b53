-- What is on top: depth, layers, ties and blending.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function on_top(object, x, y, note)
  stage.shows(x, y, object.color:hex(), nil, note)
  t.equal(stage.picked(x, y), object, note)
end

for _, space in ipairs { "world", "screen" } do
  stage.case("the higher layer, then the newer, wins a tie in " .. space .. " space", function()
    local position = space == "screen" and { 160, 120 } or { 0, 0 }
    local old = stage.add { space = space, position = position, color = "red" }
    local new = stage.add { space = space, position = position, color = "blue", mesh = "circle", rotation = 17 }
    on_top(new, 160, 120)
    old.layer = 1
    on_top(old, 160, 120)
    new.layer = 1
    on_top(new, 160, 120)
    new.layer = -0.5
    on_top(old, 160, 120)
  end)
end

for _, projection in ipairs(stage.PROJECTIONS) do
  t.case("coplanar shapes do not fight from any side, " .. projection, function()
    stage.open(projection)
    local sheet = pw.add { rotation = { 13, 27, 41 }, position = { 3.3, -1.7, 9.1 } }
    local decal = stage.add { parent = sheet, mesh = "circle", color = "red", rotation = 33, x = 7, layer = 1 }
    stage.add { parent = sheet, scale = 230, color = "blue" }
    for _, eye in ipairs { { 0, 0, 300 }, { 250, 100, 120 }, { -100, 200, -200 } } do
      pw.camera.position = eye
      t.frame()
      for i = 0, 399 do
        local x, y = pw.camera:project(decal:to_world { (i % 20 - 9.5) / 40, (i // 20 - 9.5) / 40, 0 })
        t.equal({ stage.hex(x, y), stage.picked(x, y) }, { "#ff0000", decal })
      end
    end
  end)
end

stage.case("of two equal solids, the newer or the higher layer shows", function()
  local old = stage.add { mesh = "box", rotation = { 20, 30, 0 }, color = "red" }
  local new = stage.add { mesh = "box", rotation = { 20, 30, 0 }, color = "lime" }
  on_top(new, 150, 110)
  old.layer = 2
  t.equal(stage.ink(), 0)
  on_top(old, 150, 110)
end)

stage.case("depth goes before layer, and screen space before both", function()
  local near = stage.add { z = 0.1, color = "red" }
  stage.add { layer = 9, color = "blue" }
  on_top(near, 160, 120)
  stage.add { z = -5, depth_test = "always", color = "lime" }
  on_top(stage.add { space = "screen", position = { 160, 120 }, layer = -9, color = "gold", lit = true }, 160, 120)
end)

stage.case("each depth test, in front of a wall, in it and behind it", function()
  local wall = stage.add { color = "blue" }
  local probe = stage.add { color = "red", scale = 50 }
  local passes = { less = "100", lequal = "110", equal = "010", gequal = "011", greater = "001", notequal = "101" }
  passes.always, passes.never = "111", "000"
  for test, expected in pairs(passes) do
    for i, z in ipairs { 10, 0, -10 } do
      probe:set { depth_test = test, z = z }
      on_top(expected:sub(i, i) == "1" and probe or wall, 160, 120, ("%s at z = %d"):format(test, z))
    end
  end
end)

stage.case("glass plays no part in another object's own depth test, in picks as in the picture", function()
  local glass = stage.add { color = "#0000ff80" }
  local probe = stage.add { z = -10, color = "red", depth_test = "greater" }
  t.equal(stage.picked(160, 120), glass)
  stage.shows(160, 120, { 0, 0, stage.byte(128 / 255) }, 2)
  probe.depth_test = "less"
  on_top(probe, 160, 120)
end)

stage.case("what writes no depth hides nothing that is drawn after it", function()
  local near = stage.add { z = 10, color = "red", depth_write = false }
  local far = stage.add { z = -10, color = "blue" }
  on_top(near, 160, 120)
  far.depth_write = false
  on_top(far, 160, 120)
end)

stage.case("alpha blends in linear light", function()
  stage.add { z = -10, color = "#0000ff" }
  local glass = stage.add { color = { 1, 0, 0, 0.25 } }
  stage.shows(160, 120, { stage.byte(0.25), 0, stage.byte(0.75) }, 1.5)
  t.equal(stage.picked(160, 120), glass)
end)

stage.case("translucent things are sorted from the camera's side", function()
  local red, blue = stage.add { z = 10, color = { 1, 0, 0, 0.5 } }, stage.add { z = -10, color = { 0, 0, 1, 0.5 } }
  stage.shows(160, 120, { stage.byte(0.5), 0, stage.byte(0.25) }, 1.5)
  t.equal(stage.picked(160, 120), red)
  pw.camera.position = { 0, 0, -300 }
  stage.shows(160, 120, { stage.byte(0.25), 0, stage.byte(0.5) }, 1.5)
  t.equal(stage.picked(160, 120), blue)
end)

stage.case("a translucent solid shows its far side through its near side, and is hit on the near side", function()
  stage.add {
    mesh = "sphere",
    scale = 200,
    color = { 1, 0, 0, 0.5 },
    back_color = { 0, 0, 1, 0.5 },
    rotation = { 70, 0, 0 },
  }
  for x = 80, 240, 16 do
    stage.shows(x, 125, { stage.byte(0.5), 0, stage.byte(0.25) }, 1.5)
    t.equal(pw.pick(x, 125).front, true)
  end
end)

stage.case("a solid inside a translucent one shows through it", function()
  stage.add { mesh = "box", color = { 1, 0, 0, 0.5 } }
  stage.add { mesh = "box", scale = 40, color = "lime" }
  stage.shows(160, 120, { stage.byte(0.5), stage.byte(0.5), 0 }, 1.5)
end)

stage.case("alpha 0 is neither drawn nor picked, and hides nothing", function()
  local wall = stage.add { z = -10, color = "blue" }
  local ghost = stage.add { color = { 1, 0, 0, 0 } }
  on_top(wall, 160, 120)
  ghost:set { space = "screen", position = { 160, 120 } }
  on_top(wall, 160, 120)
end)

stage.case("a translucent wire blends once on a shared edge, a crossing and both halves of a border", function()
  local grid =
    stage.add { mesh = pw.mesh.rect { segments = 2, rings = 2 }, scale = 160, color = "black", wire_width = 6 }
  for _, style in ipairs { "solid_wire", "wire" } do
    grid:set { style = style, wire_color = { 1, 1, 1, 0.5 } }
    local half = stage.byte(0.5)
    for _, at in ipairs { { 160, 90 }, { 159, 90 }, { 160, 120 }, { 81, 90 }, { 78, 90 } } do
      stage.shows(at[1], at[2], { half, half, half }, 2, style)
    end
  end
end)

stage.case("in a drawing, layers order wires, lines, glass and labels too", function()
  local line = pw.mesh.new { vertices = { { -100, 0 }, { 100, 0 } }, lines = { { 1, 2 } } }
  local cover = stage.add { color = "red", layer = 1 }
  for name, props in pairs {
    wires = { mesh = "rect", x = 50, scale = 100, style = "solid_wire", wire_color = "lime", wire_width = 4 },
    line = { mesh = line, wire_width = 8 },
    glass = { mesh = "rect", scale = 200, color = "#00ff0080" },
    label = { text = "█", align = "center", font_size = 40, color = "lime" },
  } do
    local object = pw.add(props)
    on_top(cover, 160, 120, name)
    object.layer = 2
    t.equal(stage.picked(160, 120), object, name)
    object:remove()
  end
end)

stage.case("a card covers the label of an older one in its plane, and a solid that it is pinned to does not", function()
  local label = pw.add { text = "█", align = "center", font_size = 40, color = "lime" }
  local card = stage.add { color = "red" }
  on_top(card, 160, 120)
  card.z = -1
  on_top(label, 160, 120)
  card:set { mesh = "box", rotation = { 0, 45, 0 }, z = -65 }
  on_top(label, 160, 120)
end)

t.case("a decal on the face of a solid shows whole", function()
  stage.open "perspective"
  pw.camera.position = { 120, 100, 250 }
  stage.add { mesh = "box", color = "lime" }
  stage.add { z = 50, scale = 60, color = "red" }
  local x, y = pw.camera:project { 0, 0, 50 }
  t.equal(stage.ink(x - 15, y - 15, x + 15, y + 15), 0)
end)

stage.case("a label on the front of a glass box shows over it, seen square on too", function()
  stage.add { mesh = "box", color = "#ff000080" }
  on_top(pw.add { z = 50, text = "█", align = "center", font_size = 40, color = "lime" }, 160, 120)
end)
