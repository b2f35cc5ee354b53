-- The formats that Assimp reads in a child process.
local helpers = require "helpers"
local pw = require "pickwire"
local t = require "pickwire.test"

local COLLADA = [[<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="15">0 0 0 1 0 0 1 1 0 0 1 0 0 0 2</float_array>
<technique_common><accessor source="#a" count="5" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="2"><input semantic="VERTEX" source="#v" offset="0"/><vcount>4 3</vcount><p>0 1 2 3 1 0 4</p></polylist>
</mesh></geometry></library_geometries>
<library_nodes><node id="loop"><instance_node url="#loop"/></node></library_nodes>
<library_visual_scenes><visual_scene id="s">
<node name="first"><instance_geometry url="#g"/></node>
<node name="second"><translate>5 0 0</translate><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>]]

t.case("COLLADA keeps its names, polygons, units and axes, and faces have neighbours", function()
  local model = helpers.load("m.dae", COLLADA)
  t.equal(helpers.names_of(model.children), { "first", "second" })
  t.equal({ model:bounds() }, { { 0, 0, 0 }, { 6, 1, 2 } })
  local mesh = pw.find("second").mesh
  t.equal({ mesh.vertex_count, #mesh:face(1), mesh:neighbours(1) }, { 5, 4, { 2 } })
end)

t.case("cut-off and foreign files are refused", function()
  helpers.refuses("m.dae", COLLADA:sub(1, 600), "cut off or corrupt")
  helpers.refuses("m.dae", "\255\254" .. COLLADA:gsub(".", "%0\0"), "UTF-16")
  helpers.refuses("m.3mf", "PK\3\4 and no more", "cut off or corrupt")
  helpers.refuses("m.fbx", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "cut off or corrupt")
end)

t.case("a node that contains itself, which sends Assimp down without end, leaves the scene as it was", function()
  local box = pw.add { mesh = "box" }
  helpers.refuses(
    "m.dae",
    (COLLADA:gsub('<instance_geometry url="#g"/>', '<instance_node url="#loop"/>', 1)),
    "corrupt"
  )
  t.equal(pw.pick(t.at(box)).object, box)
end)
