-- The unit and the up axis that a model declares.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local function run(...)
  local printed
  pw.spawn({ pw.executable, ... }, function(code, out) printed = code == 0 and out end)
  t.settle()
  return assert(printed)
end

local TRIANGLE_STL = "solid\nfacet normal 0 0 0\nouter loop\n%s\nendloop\nendfacet\nendsolid\n"

t.case("each format has its unit and up axis", function()
  t.equal(pw.model_info(helpers.load "scene.glb"), { unit = "m", meters_per_unit = 1, up = { 0, 1, 0 } })
  t.equal(pw.model_info(helpers.load "parts.obj"), { up = { 0, 1, 0 } })
  local stl = TRIANGLE_STL:format "vertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1"
  t.equal(pw.model_info(helpers.load("m.STL", stl)), { up = { 0, 0, 1 } })
  t.equal(pw.model_info(pw.add { mesh = "box" }), nil)
end)

t.case("a model still knows them after a reload", function()
  local path = samples.write "scene.glb"
  t.scene('require("pickwire").load(..., { name = "model" })', path)
  t.reload()
  collectgarbage()
  t.equal(pw.model_info(pw.find "model").unit, "m")
end)

t.case("pickwire info prints them", function()
  local info = pw.json.decode(run("info", samples.write "scene.glb"))
  t.equal({ info.unit, info.meters_per_unit, info.up }, { "m", 1, { 0, 1, 0 } })
end)

t.case("pickwire render stands an STL file on its XY plane", function()
  -- A spike along Z, which is wide at the bottom of the picture and narrow at the top only if Z is up.
  local path = samples.write("spike.stl", TRIANGLE_STL:format "vertex -1 0 0\nvertex 1 0 0\nvertex 0 0 6")
  local picture = t.folder() .. "/spike.png"
  run("render", path, "-o", picture, "--size", "200x200")
  t.resize(200, 200)
  pw.add { mesh = "rect", space = "screen", position = { 100, 100 }, scale = 200, texture = picture }
  t.frame()
  local function width_at(y)
    local background, width = t.pixel(0, y), 0
    for x = 0, 199 do
      if math.abs(t.pixel(x, y) - background) > 20 then width = width + 1 end
    end
    return width
  end
  t.ok(width_at(60) > 0 and width_at(140) > 2 * width_at(60), "a spike that points up")
end)
