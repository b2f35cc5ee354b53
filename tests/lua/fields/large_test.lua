-- Large meshes are drawn by other paths than small ones. These must give the picture of a plain drawing.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

local function torus(props)
  local mesh, positions = pw.mesh.torus { segments = 330, rings = 100 }, {}
  for i = 1, mesh.vertex_count do
    positions[i] = mesh:vertex(i)
  end
  mesh:set_vertex_data("U", positions)
  stage.open "perspective"
  t.resize(160, 120)
  return pw.add({ mesh = mesh, scale = 220, rotation = { 50, 10, 0 } }):set(props)
end

local function expect_plain_picture(note)
  local quick = stage.picture()
  core.draw_plainly(true)
  local plain = stage.picture()
  core.draw_plainly(false)
  stage.same_picture(quick, plain, note, 1)
  t.ok(quick[60 * 160 + 35] ~= 0, "it shows")
end

t.case("smooth, flat, unlit, mirrored, two-sided and clipped faces", function()
  local object = torus {}
  pw.window.simplify = false
  for i, props in ipairs {
    { color = "teal" },
    { crease_angle = 0, scale = { -220, 220, 220 }, cull = "back" },
    { color_by = { data = "U", component = "x" } },
    { cull = "none", back_color = "red", clip = { { point = { 0, 0, 10 }, normal = { 0, 0, 1 } } } },
    { crease_angle = 30, color_by = { data = "U", contours = 5 }, warp = { data = "U", scale = 0.1 } },
    { lit = false },
  } do
    object:set(props)
    expect_plain_picture("look " .. i)
  end
end)

t.case("a level of detail shows the same values", function()
  local object = torus { color_by = { data = "U", component = "x", map = { "blue", "red" } }, lit = false }
  object.mesh = pw.mesh.torus { segments = 1000, rings = 110 }
  local heights = {}
  for i = 1, object.mesh.vertex_count do
    heights[i] = object.mesh:vertex(i).x
  end
  object.mesh:set_vertex_data("U", heights)
  pw.camera.position = { 0, 0, 420 }
  t.settle()
  local at_rest = stage.picture()
  pw.camera.position = { 0, 0, 420.001 }
  local moving = stage.picture()
  t.ok(pw.stats().triangles_drawn < 220000)
  t.ok(stage.differences(at_rest, moving, 4) < 100) -- Some of the outline's pixels come or go.
end)
