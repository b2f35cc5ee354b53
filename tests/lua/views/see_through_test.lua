-- What stops a pick in a view with no background, and what lets it pass to the view below.
local pw = require "pickwire"
local stage = dofile(pw.files.path "../looks/stage.lua")
local t = require "pickwire.test"

-- A wall in the main view, and over it an empty view with the same camera.
local function case(name, fn)
  stage.case(name, function()
    local camera = { projection = "orthographic", height = 240, position = { 0, 0, 300 }, target = { 0, 0, 0 } }
    fn(stage.add { view = pw.main_view, tags = { "wall" } }, pw.view { background = "transparent", camera = camera })
  end)
end

case("a blocker stops a pick", function(wall, over)
  stage.add { view = over, scale = 20, pick = "block" }
  t.equal({ stage.picked(160, 120), stage.picked(190, 120) }, { nil, wall })
  t.equal(pw.view_at(160, 120), over)
end)

case("an object that the pick leaves out does not", function(wall, over)
  local square = stage.add { view = over, scale = 20 }
  t.equal(stage.picked(160, 120), square)
  t.equal(stage.picked(160, 120, { ignore = square }), wall)
  t.equal(stage.picked(160, 120, { tag = "wall" }), wall)
end)

case("a wire within reach does", function(wall, over)
  local frame = stage.add { view = over, scale = 40, style = "wire" }
  t.equal({ stage.picked(183, 120), stage.picked(183, 120, { reach = 5 }) }, { wall, frame })
end)

case("and so does a vertex to snap to", function(_, over)
  stage.add { view = over, scale = 40 }
  t.near(pw.pick(183, 143, { element = "vertex", radius = 8 }).position, { 20, -20, 0 }, 1e-9)
end)

stage.case("pw.view_at agrees with a pick before a hosted view is first drawn", function()
  local view = pw.view { size = { 10, 10 }, tag = "none", background = "transparent" }
  stage.add { space = "screen", position = { 100, 100 }, texture = view, view = view }
  t.equal(pw.view_at(100, 100), pw.main_view)
end)
