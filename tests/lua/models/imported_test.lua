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

t.case("COLLADA tells its unit and up axis", function()
  local function info_of(asset)
    local text = COLLADA:gsub("<unit.*</up_axis>", asset)
    return pw.model_info(helpers.load("m.dae", text))
  end
  t.equal(info_of "%0", { unit = "cm", meters_per_unit = 0.01, up = { 0, 0, 1 } })
  t.equal(info_of "", { unit = "m", meters_per_unit = 1, up = { 0, 1, 0 } })
  local odd = info_of '<unit meter="0.25"/><up_axis>X_UP</up_axis>'
  t.equal({ odd, helpers.warnings }, { { unit = "× 0.25 m", meters_per_unit = 0.25, up = { 1, 0, 0 } }, {} })
end)

t.case("what a COLLADA file has besides is named in one warning", function()
  local libraries = [[<library_cameras><camera id="c"><optics><technique_common><perspective><yfov>40</yfov>
    </perspective></technique_common></optics></camera></library_cameras><library_lights><light id="l">
    <technique_common><point><color>1 1 1</color></point></technique_common></light></library_lights>%0]]
  local nodes = '<node id="e"><instance_camera url="#c"/></node><node id="f"><instance_light url="#l"/></node>%0'
  helpers.load("m.dae", (COLLADA:gsub("<library_nodes>", libraries):gsub("</visual_scene>", nodes)))
  t.equal(#helpers.warnings, 1)
  t.contains(helpers.warnings[1], "left out: cameras, lights")
  local said = {}
  pw.save(t.folder() .. "/m.obj", nil, { on_warning = function(warning) said[#said + 1] = warning end })
  t.contains(table.concat(said), "cameras, lights")
end)

local FBX = [[; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",2.54
  }
}
Objects:  {
  Geometry: 1, "Geometry::g", "Mesh" {
    Vertices: *9 {
      a: 0,0,0,2,0,0,0,0,3
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {
        a: 0
      }
    }
    Layer: 0 {
      LayerElement:  {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
    }
  }
  Model: 2, "Model::sail", "Mesh" {
    Version: 232
  }
  Material: 3, "Material::cloth", "" {
    Version: 102
  }
  Texture: 4, "Texture::weave", "" {
    RelativeFilename: "weave.png"
  }
}
Connections:  {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
  C: "OP",4,3, "NormalMap"
}
]]

t.case("FBX keeps its numbers, and tells its unit, its up axis and the maps that are left out", function()
  local model = helpers.load("m.fbx", FBX)
  t.equal({ model:bounds() }, { { 0, 0, 0 }, { 2, 0, 3 } })
  t.equal(pw.model_info(model), { unit = "inch", meters_per_unit = 0.0254, up = { 0, 0, 1 } })
  t.contains(helpers.warnings[1], "left out: normal maps")
end)

t.case("cut-off and foreign files are refused", function()
  helpers.refuses("m.dae", COLLADA:sub(1, 600), "cut off or corrupt")
  helpers.refuses("m.dae", "\255\254" .. COLLADA:gsub(".", "%0\0"), "UTF-16")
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
