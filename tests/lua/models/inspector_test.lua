local inspecting = require "inspecting"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local TWO_SQUARES =
  "o left\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\no right\nv 2 0 0\nv 3 0 0\nv 3 1 0\nv 2 1 0\nf 5 6 7 8\n"

local readout_at = inspecting.readout_at

local function inspect(name, bytes)
  local path = samples.write(name, bytes)
  return inspecting.open(path), path
end

t.case("hovering gives the part, the face, the vertex and the position", function()
  inspect("m.obj", TWO_SQUARES)
  t.key "tab"
  t.contains(readout_at { 2.9, 0.9, 0 }, "right\nface 2\nvertex 7 at 3, 1, 0\npointer at 2.")
  t.equal(pw.window.title, "m.obj - Pickwire")
end)

t.case("keys switch style, edges, back faces, projection and up axis", function()
  inspect("m.obj", TWO_SQUARES)
  local left = pw.find "left"
  for _, key in ipairs { "e", "s", "b", "b", "p", "u" } do
    t.key(key)
  end
  t.equal({ left.style, left.edges, left.cull }, { "hidden_line", "triangle", "back" })
  t.equal({ pw.camera.projection, pw.camera.up, pw.history.dirty }, { "orthographic", { 0, 0, 1 }, false })
end)

t.case("parts are hidden, isolated and shown again", function()
  inspect("m.obj", TWO_SQUARES)
  local function visible() return { pw.find("left").visible, pw.find("right").visible } end
  t.move(t.at { 0.5, 0.5, 0 })
  t.key "i"
  t.equal(visible(), { true, false })
  t.key "h"
  t.equal(visible(), { false, false })
  t.key "a"
  t.equal(visible(), { true, true })
end)

t.case("with the pointer on no part, commands act on the one that was clicked", function()
  inspect("m.obj", TWO_SQUARES)
  t.click(t.at { 0.5, 0.5, 0 })
  t.ok(pw.find("left").highlight)
  t.exit()
  t.key "h"
  t.equal({ pw.find("left").visible, pw.find("right").visible }, { false, true })
end)

t.case("measuring snaps to vertices, and chooses no part", function()
  inspect("m.obj", TWO_SQUARES)
  local measured
  pw.on("measure:done", function(e) measured = e.value end)
  t.key "m"
  t.click(t.at { 0.005, 0.005, 0 })
  t.click(t.at { 2.005, 0.995, 0 })
  t.near(measured, math.sqrt(5))
  t.equal(pw.selection:list(), {})
end)

t.case("defects are counted and drawn", function()
  local inspector = inspect("cube.off", (samples.files["cube.off"]:gsub("4 4 5 6 7[^\n]*", "4 7 6 5 4")))
  t.key "d"
  t.equal(inspector.defects, { borders = 0, non_manifold = 0, flipped = 1 })
  t.equal({ t.pixel(t.at { 0.5, 0.5, 1 }) }, { 255, 90, 71 })
end)

t.case("the seam between two parts of one surface is not open", function()
  local inspector = inspect("m.obj", TWO_SQUARES .. "o between\nf 2 5 8 3\n")
  t.key "d"
  t.equal(inspector.defects.borders, 8)
end)

t.case("a change on disk keeps the view, the style and what is hidden; a broken file keeps the model", function()
  local inspector, path = inspect("m.obj", TWO_SQUARES)
  t.move(t.at { 0.5, 0.5, 0 })
  t.key "h"
  t.key "s"
  t.drag(300, 600, 380, 620)
  local position = pw.camera.position
  t.write(path, "v 1 2")
  t.settle()
  t.contains(inspector.problem, "m.obj: line 1")
  t.equal(#inspector.parts, 2)
  t.write(path, (TWO_SQUARES:gsub("v 3 1 0", "v 3 9 0")))
  t.settle()
  t.equal({ #pw.all(), pw.find("right").mesh:vertex(7), inspector.problem }, { 3, { 3, 9, 0 } })
  t.equal({ pw.camera.position, pw.find("left").visible, pw.find("right").style }, { position, false, "solid_wire" })
end)

t.case("a dropped file takes the model's place, and is framed", function()
  inspect("m.obj", TWO_SQUARES)
  t.drop_files { samples.write "binary.stl" }
  t.settle()
  t.equal({ #pw.all(), pw.camera.up }, { 1, { 0, 0, 1 } })
  t.near(pw.camera.target, { 0.5, 0.5, 0.5 }, 0.2)
end)

t.case("the tree chooses and hides parts, and a group stands for all in it", function()
  inspect("m.obj", TWO_SQUARES)
  u.click "right"
  t.equal(pw.selection:list(), { pw.find "right" })
  u.set("left", false)
  t.equal({ pw.find("left").visible, pw.history.dirty }, { false, false })
  u.click "m"
  t.key "i"
  t.equal({ pw.find("left").visible, pw.find("right").visible }, { true, true })
end)

t.case("the section's slider cuts the model, on either side", function()
  inspect("m.obj", TWO_SQUARES)
  local function solid(x) return pw.pick(t.at { x, 0.5, 0 }) ~= nil end
  t.key "c"
  u.set("At", 0.8)
  t.key "tab"
  t.equal({ solid(0.5), solid(2.35), solid(2.45) }, { true, true, false })
  t.key "tab"
  u.set("Keep the other side", true)
  t.key "tab"
  t.equal({ solid(0.5), solid(2.35), solid(2.45) }, { false, false, true })
end)

t.case("each click on a command's row runs it, and the keys stay the scene's", function()
  local inspector = inspect("m.obj", TWO_SQUARES)
  u.click "Style: solid"
  t.equal(inspector.parts[1].style, "solid_wire")
  u.click "Grid: off"
  u.click "Grid: on"
  t.key "down"
  t.ok(u.shows "Grid: off")
  t.equal(inspector.parts[1].style, "solid_wire")
end)

t.case("the model is framed clear of the panels, whatever the window's shape", function()
  inspect("m.obj", "v 0 0 0\nv 9 0 0\nv 9 5 0\nv 0 5 0\nf 1 2 3 4\n")
  for _, size in ipairs { { 1280, 720 }, { 900, 500 }, { 700, 800 }, { 500, 400 } } do
    t.resize(size[1], size[2])
    t.frame()
    for _, corner in ipairs { { 0.1, 0.1 }, { 8.9, 0.1 }, { 8.9, 4.9 }, { 0.1, 4.9 } } do
      t.move(t.at(corner))
      t.equal(pw.pointer.hit.object, pw.state.inspector.parts[1], size[1] .. " wide")
    end
  end
end)
