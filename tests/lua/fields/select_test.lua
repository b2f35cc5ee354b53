local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

stage.case("the marks of selected faces follow the warp and the instances", function()
  local object = stage.add { color = "blue", scale = 40, instances = { position = { { 0, 0 }, { -2.5, 0 } } } }
  object.mesh:set_vertex_data("U", pw.array.zeros(4, 2) + 1)
  object.warp = "U"
  require "pickwire.select" { mode = "face", color = "lime" }
  t.click(200, 80)
  local function is_marked(x, y)
    t.frame(2)
    return select(2, t.pixel(x, y)) > 100
  end
  t.equal({ is_marked(200, 80), is_marked(100, 80), is_marked(160, 120) }, { true, true, false })
  object.mesh:set_vertex_data("U", pw.array.zeros(4, 3))
  t.equal({ is_marked(200, 80), is_marked(160, 120) }, { false, true })
end)
