-- Which edges show, and which are hidden.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local STYLES = { "wire", "solid_wire", "hidden_line" }

local function add_wired(props)
  props.color, props.wire_color, props.wire_width = "black", "white", props.wire_width or 2
  return stage.add(props)
end

local function inked(point)
  local x, y = pw.camera:project(point)
  return stage.ink(x - 2, y - 2, x + 2, y + 2) > 2
end

local function between(object, a, b) return object:to_world((object.mesh:vertex(a) + object.mesh:vertex(b)) / 2) end

local function grid_and_bent_quad()
  local vertices = {}
  for i = 0, 8 do
    vertices[i + 1] = { -130 + 60 * (i % 3), -60 + 60 * (i // 3), 0 }
  end
  table.move({ { 40, -40, 0 }, { 120, -40, 60 }, { 120, 40, 0 }, { 40, 40, 60 } }, 1, 4, 10, vertices)
  local faces = { { 1, 2, 5, 4 }, { 2, 3, 6, 5 }, { 4, 5, 8, 7 }, { 5, 6, 9, 8 }, { 10, 11, 12, 13 } }
  return pw.mesh.new { vertices = vertices, faces = faces }, faces
end

stage.case("polygon edges leave out diagonals, and triangle edges show them", function()
  local mesh, faces = grid_and_bent_quad()
  local object = add_wired { mesh = mesh }
  for _, style in ipairs(STYLES) do
    for _, edges in ipairs { "polygon", "triangle" } do
      object:set { style = style, edges = edges }
      for number, face in ipairs(faces) do
        local note = ("%s, %s, face %d"):format(style, edges, number)
        for k = 1, 4 do
          t.ok(inked(between(object, face[k], face[k % 4 + 1])), note)
        end
        t.equal(inked(between(object, face[1], face[3])), edges == "triangle", note)
      end
    end
  end
end)

stage.case("a concave polygon shows its outline and nothing else", function()
  local corners = { { 0, 0 }, { 3, 0 }, { 3, 3 }, { 2, 3 }, { 2, 1 }, { 1, 1 }, { 1, 3 }, { 0, 3 } }
  local mesh = pw.mesh.new { vertices = corners, faces = { { 1, 2, 3, 4, 5, 6, 7, 8 } } }
  local object = add_wired { mesh = mesh, scale = 60, position = { -90, -90 } }
  for _, style in ipairs(STYLES) do
    object.style = style
    t.near(stage.ink(), 16 * 60 * 2, 12, style)
  end
end)

stage.case("each face of a tetrahedron with shared vertices has three edges and a clear middle", function()
  local vertices = { { 60, 60, 60 }, { 60, -60, -60 }, { -60, 60, -60 }, { -60, -60, 60 } }
  local faces = { { 1, 2, 3 }, { 1, 4, 2 }, { 1, 3, 4 }, { 2, 4, 3 } }
  local object = add_wired { mesh = pw.mesh.new { vertices = vertices, faces = faces }, style = "solid_wire" }
  for _, face in ipairs(faces) do
    local middle = (pw.vec3(vertices[face[1]]) + pw.vec3(vertices[face[2]]) + pw.vec3(vertices[face[3]])) / 3
    pw.camera.position = middle * 10
    t.equal(stage.ink(135, 95, 185, 145), 0)
    for k = 1, 3 do
      t.ok(inked(between(object, face[k], face[k % 3 + 1])))
    end
  end
end)

stage.case("feature edges are borders, and creases sharper than the crease angle", function()
  local rise = 60 * math.tan(math.rad(20))
  local vertices = {}
  for i, z in ipairs { 0, 0, 0, -rise, -rise - 200 } do
    vertices[i], vertices[i + 5] = { 60 * i - 180, -50, z }, { 60 * i - 180, 50, z }
  end
  local faces = { { 1, 2, 7, 6 }, { 2, 3, 8, 7 }, { 3, 4, 9, 8 }, { 4, 5, 10, 9 } }
  local roof = add_wired { mesh = pw.mesh.new { vertices = vertices, faces = faces }, edges = "feature" }
  for _, style in ipairs(STYLES) do
    for angle, expected in pairs { [10] = "10111", [30] = "10011", [80] = "10001" } do
      roof:set { style = style, crease_angle = angle }
      local found = ""
      for i = 1, 5 do
        found = found .. (inked(between(roof, i, i + 5)) and "1" or "0")
      end
      t.equal(found, expected, ("%s at %d degrees"):format(style, angle))
      t.ok(inked(between(roof, 2, 3)), "a border")
    end
  end
end)

stage.case("feature edges give a smooth shape its outline, from every side", function()
  local ball = add_wired { mesh = "sphere", scale = 180, edges = "feature", wire_width = 3 }
  for _, style in ipairs(STYLES) do
    for _, rotation in ipairs { { 0, 0, 0 }, { 50, 20, 0 } } do
      ball:set { style = style, rotation = rotation }
      t.equal(stage.ink(105, 65, 215, 175), 0, style)
      for degrees = 0, 345, 15 do
        local x, y = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
        t.near(stage.width_at(160 + 90 * x, 120 + 90 * y, -y, x), 3, 1, ("%s at %d degrees"):format(style, degrees))
      end
    end
  end
end)

for _, projection in ipairs(stage.PROJECTIONS) do
  t.case("no z-fighting at any tilt, " .. projection, function()
    stage.open(projection)
    local pair, look = pw.add {}, { style = "solid_wire", wire_width = 2, color = "blue", scale = 140 }
    local front = stage.add { parent = pair, mesh = pw.mesh.rect { segments = 4 }, wire_color = "lime" }
    local rear = stage.add { parent = pair, mesh = pw.mesh.rect { segments = 7, rings = 3 }, wire_color = "red" }
    front:set(look)
    rear:set(look)
    rear:set { scale = 100, z = -0.5 }
    for _, tilt in ipairs { 0, 30, 60, 75, 85 } do
      pair.rotation = { -tilt, 0, 0 }
      t.frame()
      stage.each_pixel(function(x, y) t.equal((t.pixel(x, y)), 0, "rear edge at tilt " .. tilt) end, 80, 40, 240, 200)
      for along = -0.45, 0.45, 0.01 do
        local x, y = pw.camera:project(front:to_world { 0, along, 0 })
        t.ok(select(2, t.pixel(x, y)) > 200, "front edge at tilt " .. tilt)
      end
    end
  end)
end

stage.case("wire shows the far edges, and hidden_line hides them and what is behind", function()
  stage.add { color = "red", scale = 20, z = -200 }
  local box = add_wired { mesh = "box", rotation = { 25, 35, 0 }, style = "wire" }
  local farthest = box:to_world { 0.5, -0.5, -0.5 }
  t.ok(farthest.z < -80 and inked(farthest))
  stage.shows(160, 120, "red")
  box:set { style = "hidden_line", color = "blue" }
  t.ok(not inked(farthest))
  stage.shows(160, 120, "black")
  t.equal(stage.picked(160, 120), box)
end)

stage.case("only the edges of a wire object are picked", function()
  local wall, frame = stage.add { z = -10, scale = 200, color = "red" }, add_wired { style = "wire", wire_width = 4 }
  t.equal({ stage.picked(160, 120), stage.picked(113, 120), stage.picked(107, 120) }, { wall, wall, wall })
  t.equal({ stage.picked(111, 120), stage.picked(108, 120) }, { frame, frame })
end)

stage.case("wires have a colour that shows when none is given", function()
  local square = stage.add { color = "lime", style = "wire", wire_width = 4 }
  stage.shows(110, 120, "lime")
  square.style = "hidden_line"
  stage.shows(110, 120, "lime")
  for _, color in ipairs { "white", "black" } do
    square:set { style = "solid_wire", color = color }
    t.frame()
    t.ok(math.abs(t.pixel(110, 120) - t.pixel(160, 120)) > 60, "on " .. color)
  end
end)

stage.case("a dense mesh does not turn into a blot, and its wires come back in a close-up", function()
  pw.window.background = "white"
  local ball = stage.add { mesh = pw.mesh.sphere { segments = 632, rings = 316 }, scale = 100, wire_color = "black" }
  local plain = stage.ink(125, 85, 195, 155)
  ball.style = "solid_wire"
  t.ok(stage.ink(125, 85, 195, 155) > 0.7 * plain)
  pw.camera.height, ball.wire_width = 4, 2
  stage.shows(160, 105, "black", 8)
  stage.shows(175, 105, "white")
end)

stage.case("a dense wire mesh fades but stays in sight", function()
  local ball = add_wired { mesh = pw.mesh.sphere { segments = 300, rings = 150 }, scale = 100, wire_width = 1 }
  for _, style in ipairs(STYLES) do
    ball.style = style
    local share = stage.ink(135, 95, 185, 145) / 2500
    t.ok(share > 0.02 and share < 0.5, ("%s covers %.2f"):format(style, share))
  end
end)

stage.case("a silhouette is one solid line, wherever the faces beside it fall", function()
  local can = add_wired { mesh = "cylinder", scale = 150, edges = "feature", style = "solid_wire", wire_width = 5 }
  for turn = 0, 11 do
    can.rotation = { 0, turn, 0 }
    t.near(stage.width_at(235, 120, 0, 1), 5, 0.6, ("turned by %d"):format(turn))
  end
end)

stage.case("on narrow faces only the crowded edges fade", function()
  local sheet = add_wired { mesh = pw.mesh.rect { segments = 4, rings = 50 }, scale = { 240, 100, 1 }, wire_width = 2 }
  for _, style in ipairs(STYLES) do
    sheet.style = style
    t.ok(stage.ink(120, 100, 140, 140) < 400, style)
    t.ok(stage.ink(159, 100, 161, 140) > 70, style .. ": an edge 60 points from its neighbours")
  end
end)

stage.case("faded wires let a thing behind them show, whichever is older", function()
  for _, wall_first in ipairs { true, false } do
    local group = pw.add {}
    local function add_wall() stage.add { parent = group, z = -80, scale = 200, color = "red" } end
    if wall_first then add_wall() end
    add_wired { parent = group, mesh = pw.mesh.rect { segments = 100, rings = 100 }, scale = 100, style = "wire" }
    if not wall_first then add_wall() end
    stage.shows(160, 120, { 255, 100, 100 }, 60)
    group:remove()
  end
end)

local SQUARE = { { -50, -50 }, { 50, -50 }, { 50, 50 }, { -50, 50 }, { 50, 50 } } -- The last repeats the third.

stage.case("a collapsed triangle neither makes a feature edge nor hides a border", function()
  for _, collapsed in ipairs { { 1, 3, 3 }, { 1, 3, 5 }, { 3, 1, 1 }, { 2, 1, 1 } } do
    local mesh = pw.mesh.new { vertices = SQUARE, faces = { { 1, 2, 3 }, collapsed, { 1, 3, 4 } } }
    local sheet = stage.add { mesh = mesh, style = "hidden_line", edges = "feature", wire_width = 4 }
    stage.shows(160, 120, "black")
    t.near(stage.width_between({ -50, -50, 0 }, { 50, -50, 0 }), 4, 0.3)
    sheet:remove()
  end
end)

stage.case("a triangle that is stored as a quad with a corner repeated has all three edges", function()
  for _, face in ipairs { { 1, 2, 3, 3 }, { 1, 1, 2, 3 }, { 1, 2, 2, 3 }, { 1, 2, 3, 1 }, { 5, 1, 2, 3 } } do
    for _, edges in ipairs { "polygon", "feature" } do
      local mesh = pw.mesh.new { vertices = SQUARE, faces = { face } }
      local sheet = stage.add { mesh = mesh, style = "hidden_line", edges = edges, wire_width = 4 }
      for i = 1, 3 do
        t.near(stage.width_between(SQUARE[i], SQUARE[i % 3 + 1]), 4, 0.6, table.concat(face, " "))
      end
      sheet:remove()
    end
  end
end)

stage.case("under feature edges a snap takes only those", function()
  local mesh = pw.mesh.new { vertices = SQUARE, faces = { { 1, 2, 3 }, { 1, 3, 4 } } }
  local sheet = stage.add { mesh = mesh, style = "solid_wire", edges = "feature" }
  local function snapped(x, y) return (pw.pick(x, y, { radius = 12, element = "edge" }) or {}).edge end
  t.equal({ snapped(165, 120), snapped(118, 163) }, { nil, { 1, 2 } })
  sheet.edges = "polygon"
  t.ok(snapped(165, 120))
end)
