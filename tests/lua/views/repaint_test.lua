-- Views that are textures stay current, and drawing them comes to an end.
local core = require "pickwire.core"
local pw = require "pickwire"
local stage = dofile(pw.files.path "../looks/stage.lua")
local t = require "pickwire.test"

local function comes_to_rest()
  pw.window.antialias = true
  core.draw()
  for _ = 1, 2000 do
    if not core.refining() then break end
    core.refine()
  end
  t.equal({ core.refining(), core.draw() }, { false, false })
end

stage.case("a view is not repainted for the object that shows it", function()
  stage.add { x = -60 }
  stage.add { x = 60, texture = pw.view { size = { 64, 64 } } }
  comes_to_rest()
end)

stage.case("nor when more objects show it than the log of changes holds", function()
  local older, newer = pw.view { size = { 16, 16 } }, pw.view { size = { 16, 16 } }
  for i = 0, 8399 do
    stage.add { x = i % 100 * 2, y = i // 100 * 2, scale = 1, texture = i % 2 == 0 and older or newer }
  end
  comes_to_rest()
end)

stage.case("a screenshot finishes when a view in the window is a texture too", function()
  pw.window.antialias = true
  local inset = pw.view { area = { 0, 0, 0.25, 0.25 }, tag = "exhibit", background = "red" }
  stage.add { x = -1000, tags = { "exhibit" }, color = "red" }
  stage.add { texture = inset }
  pw.screenshot(t.folder() .. "/both.png")
  t.equal({ stage.hex(10, 10), stage.hex(160, 120), core.refining() }, { "#ff0000", "#ff0000", false })
end)

stage.case("a view that becomes a texture again shows what changed meanwhile", function()
  local inset = pw.view { area = { 0, 0, 0.25, 0.25 }, tag = "none", background = "red" }
  local square = stage.add { texture = inset }
  stage.shows(160, 120, "red")
  square.texture, inset.background = nil, "lime"
  stage.shows(10, 10, "lime")
  square.texture = inset
  stage.shows(160, 120, "lime")
end)
