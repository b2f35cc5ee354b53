local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

local function open(...)
  t.resize(800, 560)
  t.open("main.lua", ...)
  t.frame()
  return pw.find "part"
end

t.case("the sample is shown warped, with contours, and its range holds for all steps", function()
  local part = open()
  local range = part:color_scale().range
  t.ok(u.shows "stress (MPa)" and part:color_scale().contours and part.warp.data == "displacement")
  u.set("Time", 20)
  u.set("Contours", false)
  t.equal({ part:color_scale().range, part:color_scale().contours }, { range })
  u.set("Field", "velocity")
  t.ok(u.shows "velocity (m/s)")
  t.equal(pw.history.can_undo, false)
end)

t.case("a click plots the point, the plot sets the time, and a reload keeps both", function()
  local part = open()
  local hit = pw.pick(t.at(part))
  t.click(t.at(part))
  u.set("history", 60)
  t.ok(t.reload())
  t.equal(u.value "Time", 61)
  t.exit()
  local stress = tonumber(ui.find("history").reading:match "^(%S+) MPa at 60 ms")
  t.near(stress, part.mesh:vertex_data("stress", hit.vertex), 0.05)
  local at = part.mesh:vertex(hit.vertex) + part.mesh:vertex_data("displacement", hit.vertex) * part.warp.scale
  t.near(pw.find("probe").position, at)
end)

t.case("arrows follow the time as it plays", function()
  open()
  u.set("Arrows", "velocity")
  local before = pw.find("arrows").instances.direction
  t.key "space"
  t.wait(0.12)
  t.ok(u.value "Time" > 2 and #before > 100 and #before < 200)
  t.ok(pw.find("arrows").instances.direction ~= before)
end)

t.case("a file with face data and no vectors opens too", function()
  local path, box = t.folder() .. "/box.vtp", pw.add { mesh = pw.mesh.box() }
  box.mesh:set_face_data("p", { 1, 2, 3, 4, 5, 6.5 })
  pw.save(path, box)
  box:remove()
  local part = open(path)
  t.click(t.at(part))
  t.exit()
  t.equal(tonumber(u.value "value"), pw.pick(t.at(part)):data "p")
  t.equal({ part:color_scale().range, u.shows "Time" }, { { 1, 6.5 }, false })
end)
