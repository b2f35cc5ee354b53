local pw = require "pickwire"
local t = require "pickwire.test"

local QUIET = { on_warning = function() end }

local function model_without(material_file)
  local path = t.folder() .. "/a.obj"
  t.write(path, ("mtllib %s\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"):format(material_file))
  return path
end

t.case("pw.collect_warnings lists what the loads in a function left out, and gives its results", function()
  local inner
  local outer, result = pw.collect_warnings(function(given)
    pw.load(model_without "first.mtl", nil, QUIET)
    inner = pw.collect_warnings(pw.load, model_without "second.mtl", nil, QUIET)
    return given
  end, 7)
  t.equal({ #outer, #inner, result }, { 2, 1, 7 })
  assert(outer[1]:find "first.mtl" and outer[2]:find "second.mtl" and inner[1] == outer[2])
  pw.load(model_without "third.mtl", nil, QUIET)
  t.equal(#outer, 2)
end)

t.case("a save that holds everything has no warnings", function()
  pw.add { mesh = "box" }
  t.equal(pw.collect_warnings(pw.save, t.folder() .. "/a.glb", nil, { on_warning = error }), {})
end)
