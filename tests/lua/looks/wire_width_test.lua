-- Wires are as wide as they are told to be, wherever they are.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local STYLES = { "wire", "solid_wire", "hidden_line" }

local function add_wired(props)
  props.color, props.wire_color = "black", "white"
  return stage.add(props)
end

local function two_quads()
  local vertices = { { -70, -35 }, { 0, -35 }, { 70, -35 }, { 70, 35 }, { 0, 35 }, { -70, 35 } }
  return pw.mesh.new { vertices = vertices, faces = { { 1, 2, 5, 6 }, { 2, 3, 4, 5 } } }
end

local function check_edges(object, edges, tolerance, note)
  for _, edge in ipairs(edges) do
    local a, b = object:to_world(object.mesh:vertex(edge[1])), object:to_world(object.mesh:vertex(edge[2]))
    local where = ("%s, %s, edge %d-%d"):format(note, object.style, edge[1], edge[2])
    t.near(stage.width_between(a, b), object.wire_width, tolerance, where)
  end
end

local SOME_EDGES = { { 2, 5 }, { 1, 6 }, { 2, 3 }, { 5, 6 } }

stage.each_view("inner and outer edges at any angle", function()
  local quads = add_wired { mesh = two_quads(), wire_width = 4 }
  for _, style in ipairs(STYLES) do
    for _, angle in ipairs { 0, 20, 45, 90 } do
      quads:set { style = style, rotation = angle, position = { 0.3 * angle % 1, 0.17, 0 } }
      check_edges(quads, SOME_EDGES, 0.5, ("turned by %d"):format(angle))
    end
  end
end)

stage.case("thin and thick wires, on and between pixel centres", function()
  local quads = add_wired { mesh = two_quads() }
  for _, style in ipairs(STYLES) do
    for _, width in ipairs { 1, 2, 3, 6, 12 } do
      for _, shift in ipairs { 0, 0.25, 0.5 } do
        quads:set { style = style, wire_width = width, position = { shift, shift, 0 } }
        check_edges(quads, SOME_EDGES, 0.5, ("shifted by %g"):format(shift))
      end
    end
  end
end)

t.case("near, far, tilted, mirrored and after a resize", function()
  stage.open "perspective"
  local quads = add_wired { mesh = two_quads(), wire_width = 4 }
  for _, style in ipairs(STYLES) do
    t.resize(320, 240)
    for _, distance in ipairs { 0.03, 300, 3e5 } do
      pw.camera.position = { 0, 0, distance }
      quads:set { style = style, scale = distance / 300, rotation = { 40, 35, 10 } }
      check_edges(quads, SOME_EDGES, 0.5, ("from %g away"):format(distance))
    end
    quads.scale = { -1000, 1500, 1 }
    t.resize(500, 300)
    check_edges(quads, SOME_EDGES, 0.5, "mirrored in a larger window")
  end
end)

t.case("edges that start behind the camera", function()
  stage.open "perspective"
  local vertices =
    { { -40, -30, 900 }, { 0, -30, 900 }, { 40, -30, 900 }, { 40, -30, 0 }, { 0, -30, 0 }, { -40, -30, 0 } }
  local road = add_wired { mesh = pw.mesh.new { vertices = vertices, faces = { { 1, 2, 5, 6 }, { 2, 3, 4, 5 } } } }
  road.wire_width = 4
  for _, style in ipairs(STYLES) do
    road.style = style
    for _, x in ipairs { -40, 0, 40 } do
      t.near(stage.width_between({ x, -30, 100 }, { x, -30, 200 }), 4, 0.5, ("%s at x = %d"):format(style, x))
    end
    t.equal(stage.ink(180, 200, 240, 230), 0, "no diagonal")
  end
end)

stage.case("the edges of a box, those on its silhouette too", function()
  local box = add_wired { mesh = "box", rotation = { 25, 35, 0 }, scale = 110, wire_width = 5 }
  for _, style in ipairs { "solid_wire", "hidden_line" } do
    for _, cull in ipairs { "none", "back" } do
      box:set { style = style, cull = cull }
      for face = 1, 6 do
        local corners = box.mesh:face(face)
        local a, b, c = box.mesh:vertex(corners[1]), box.mesh:vertex(corners[2]), box.mesh:vertex(corners[3])
        if box:to_world((b - a):cross(c - b)).z > 0 then
          local edges = { { corners[1], corners[2] }, { corners[2], corners[3] }, { corners[3], corners[4] } }
          check_edges(box, edges, 0.6, "cull " .. cull)
        end
      end
    end
  end
end)

stage.case("the rim of a polygon of many corners is even all round", function()
  local disc = add_wired { mesh = "circle", scale = 200, wire_width = 4 }
  for _, style in ipairs(STYLES) do
    disc.style = style
    for degrees = 0, 350, 10 do
      local x, y = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
      t.near(stage.width_at(160 + 100 * x, 120 + 100 * y, -y, x), 4, 0.5, ("%s at %d degrees"):format(style, degrees))
    end
  end
end)

stage.each_view("wires in screen space", function()
  local panel = add_wired { space = "screen", position = { 160, 120 }, wire_width = 4 }
  for _, style in ipairs(STYLES) do
    panel.style = style
    t.near(stage.width_at(110, 120, 0, 1), 4, 0.5, style)
    t.near(stage.width_at(160, 170, 1, 0), 4, 0.5, style)
  end
end)

stage.case("a slanted wire is smooth: each column holds the same ink", function()
  add_wired { mesh = two_quads(), style = "solid_wire", wire_width = 1.5, rotation = 80 }
  for x = 140, 180 do
    t.near(stage.ink(x, 105, x + 1, 135), 1.5 / math.cos(math.rad(10)), 0.15, "column " .. x)
  end
end)

stage.case("a width of 0 draws no wire, and a very wide one reaches both ways", function()
  add_wired { style = "solid_wire", wire_width = 0, x = 0.4 }
  t.equal(stage.ink(), 0)
  pw.all()[1]:set { wire_width = 30, x = 0, scale = 200 }
  t.near(stage.ink(0, 119, 160, 120), 30, 0.5)
end)

stage.case("scenes of nanometres and of billions of kilometres", function()
  for _, unit in ipairs { 1e-9, 1e12 } do
    local square = add_wired { scale = 100 * unit, style = "solid_wire", wire_width = 4 }
    for _, projection in ipairs(stage.PROJECTIONS) do
      pw.camera:set { projection = projection, position = { 0, 0, 300 * unit }, height = 240 * unit }
      t.near(stage.width_at(110, 120, 0, 1), 4, 0.5, projection .. " " .. unit)
      t.equal(stage.picked(160, 120), square)
    end
    square:remove()
  end
end)

stage.case("an edge seen from so close that it is millions of pixels long", function()
  local point = add_wired({ style = "solid_wire", wire_width = 4, rotation = 30 }):to_world { 0.5, 0.1, 0 }
  pw.camera:set { position = point + pw.vec3(0, 0, 300), target = point, height = 0.01 }
  t.near(stage.width_at(160, 120, 0.5, 0.866), 4, 0.5)
end)

stage.case("a wire copy of a solid lies on top of it", function()
  pw.camera.position = { 120, 100, 250 }
  stage.add { mesh = "box", color = "black" }
  add_wired { mesh = "box", style = "wire", wire_width = 4 }
  t.near(stage.width_between({ 50, -50, 50 }, { 50, 50, 50 }), 4, 0.5)
end)
