local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local SQUARE_MESH = [["meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}] ]]

local function with_primitives(primitives)
  return helpers.load("m.gltf", samples.gltf(([["meshes": [{"primitives": [%s]}] ]]):format(primitives)))
end

local function changed(from, to) return (samples.files["scene.gltf"]:gsub(from, to, 1)) end

for _, name in ipairs { "scene.gltf", "scene.glb" } do
  t.case(name .. " has its hierarchy, transforms, materials and extras", function()
    local model = helpers.load(name)
    t.equal({ model.name, helpers.names_of(model.children) }, { "scene", { "base", "mixed" } })
    t.near({ pw.find("left"):bounds() }, { { 9, 0, 0 }, { 10, 1, 0 } })
    t.near({ pw.find("right"):bounds() }, { { 8, 0, 3 }, { 10, 2, 3 } })
    t.near(pw.find("left").color, { 128 / 255, 0, 1, 1 }, 1e-4)
    t.equal({ pw.find("left").cull, pw.find("left").data }, { "back", { weight = 2.5 } })
    local glass = pw.find "glass"
    t.equal({ glass.alpha_mode, glass.alpha_cutoff, glass.lit, glass.cull }, { "mask", 0.25, false, "none" })
    t.equal(helpers.faces_of(glass.mesh), { [3] = { 5, 6, 7 }, [4] = { 6, 8, 7 } })
  end)
end

t.case("an edit to one instance leaves the others", function()
  helpers.load "scene.glb"
  pw.find("left").mesh:set_vertex(1, { -1, 0, 0 })
  t.equal(pw.find("right").mesh:vertex(1), { 0, 0, 0 })
end)

t.case("every primitive mode", function()
  local primitive = '{"attributes": {"POSITION": 0}, "mode": %d}'
  local function mesh_in(mode) return with_primitives(primitive:format(mode)).mesh end
  t.equal({ mesh_in(0).vertex_count, mesh_in(0).line_count, mesh_in(0).face_count }, { 4, 0, 0 })
  t.equal({ mesh_in(1):line(1), mesh_in(1):line(2) }, { { 1, 2 }, { 3, 4 } })
  t.equal(mesh_in(2):line(1), { 1, 2, 3, 4, 1 })
  t.equal(mesh_in(3):line(1), { 1, 2, 3, 4 })
  t.equal(helpers.faces_of(mesh_in(4)), { { 1, 2, 3 } })
  t.equal(helpers.faces_of(mesh_in(5)), { { 1, 2, 3 }, { 2, 4, 3 } })
  t.equal(helpers.faces_of(mesh_in(6)), { { 2, 3, 1 }, { 3, 4, 1 } })
end)

t.case("primitives are numbered in order, and a sparse accessor is applied", function()
  local mesh = with_primitives([[{"attributes": {"POSITION": 0}, "indices": 1}, {"attributes": {"POSITION": 4}}]]).mesh
  t.equal(helpers.faces_of(mesh), { { 1, 2, 3 }, { 1, 3, 4 }, { 5, 6, 7 } })
  t.equal({ mesh:vertex(3), mesh:vertex(7) }, { { 1, 1, 0 }, { 1, 5, 0 } })
end)

t.case("meshes that use a small range of one large accessor keep its numbers", function()
  local positions = {}
  for i = 1, 3000 do
    positions[i] = ("<fff"):pack(i, i % 2, 0)
  end
  local json = [[{"asset": {"version": "2.0"}, "buffers": [{"byteLength": 36006}],
    "bufferViews": [{"buffer": 0, "byteLength": 36006}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3000, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 36000, "componentType": 5123, "count": 3, "type": "SCALAR"}], %s}]]
  local binary = table.concat(positions) .. samples.pack("<I2", { 2000, 2002, 2001 })
  local mesh = helpers.load("m.glb", samples.glb(json:format(SQUARE_MESH), binary)).mesh
  t.equal({ mesh.vertex_count, mesh:face(1), mesh:vertex(2003) }, { 3, { 2001, 2003, 2002 }, { 2003, 1, 0 } })
end)

t.case("the only part is the model, and a script's transform adds to the file's", function()
  local nodes = [["nodes": [{"translation": [0, 7, 0], "children": [1]}, {"mesh": 0, "scale": [-2, 2, 2]}], ]]
  local model = helpers.load("m.gltf", samples.gltf(nodes .. SQUARE_MESH), { position = { 10, 0, 0 } })
  t.equal({ model.mesh.face_count, model:bounds() }, { 2, { 8, 7, 0 }, { 10, 9, 0 } })
  t.ok(pw.raycast({ 9, 8.5, 5 }, { 0, 0, -1 }).front)
end)

t.case("a sheared matrix is kept", function()
  local nodes = [["nodes": [{"mesh": 0}, {"name": "leaning", "mesh": 0,
    "matrix": [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 4, 1]}], ]]
  helpers.load("m.gltf", samples.gltf(nodes .. SQUARE_MESH))
  t.near(pw.find("leaning"):to_world { 1, 1, 0 }, { 3, 1, 4 })
end)

t.case("instances, a buffer beside the file, and a texture with its transform and wrapping", function()
  local path = samples.write "instances.gltf"
  helpers.write_image(path:gsub("instances.gltf", "none.png"), nil)
  local model = pw.load(path, { lit = false })
  t.equal({ pw.stats().triangles, model:bounds() }, { 8, { 0, 0, 0 }, { 2, 6, 0 } })
  helpers.look_at(1.5, 5.5, 2)
  t.near(helpers.pixel_at { 1.05, 5.5, 0 }, { 255, 0, 0 }, 5)
  t.near(helpers.pixel_at { 1.6, 5.5, 0 }, { 0, 0, 255 }, 5)
end)

t.case("a GLB whose JSON is not padded", function()
  local json = samples.gltf(SQUARE_MESH, false)
  json = json .. (" "):rep((1 - #json) % 4)
  local chunks = ("<I4c4"):pack(#json, "JSON") .. json .. ("<I4c4"):pack(108, "BIN") .. samples.SQUARE
  t.equal(helpers.load("m.glb", ("<c4I4I4"):pack("glTF", 2, 12 + #chunks) .. chunks).mesh:vertex(3), { 1, 1, 0 })
end)

t.case("what exporters write though JSON forbids it", function()
  local extras = '{"big": 12345678901234567890123, "max": -1.79769313486232E+308, "text": "\\"1e999\\\\", "n": 2}'
  local nodes = '"nodes": [{"mesh": 0, "name": "T\252r\t\195\164", "extras": ' .. extras .. "}], "
  local model = helpers.load("m.gltf", "\239\187\191" .. samples.gltf(nodes .. SQUARE_MESH) .. "\0\0")
  t.equal(model.name, "Tür\tä")
  t.equal(model.data, { big = 12345678901234567890123, text = '"1e999\\', n = 2 })
end)

t.case("mistakes are refused with their place", function()
  local draco = '"extensionsRequired": ["KHR_draco_mesh_compression"], '
  helpers.refuses("m.gltf", samples.gltf(draco .. SQUARE_MESH), "KHR_draco_mesh_compression", "not supported")
  helpers.refuses("m.gltf", changed('"2.0"', '"1.0"'), "version 1.0")
  helpers.refuses("m.gltf", changed('"accessors":', '"accessors"'), "line 6:", "JSON")
  helpers.refuses("m.gltf", changed('"count": 4', '"count": 400000000'), "accessors[0]", "past the end")
  helpers.refuses("m.gltf", changed('"count": 4', '"count": 3'), "accessors[1]", "index 3 is out of range")
  helpers.refuses("m.gltf", changed('"mesh": 1', '"mesh": 7'), "nodes[3]", "meshes[7]")
  helpers.refuses("m.gltf", changed("%[1, 2%]", "[1, 0]"), "nodes[0]", "its own ancestor")
  helpers.refuses("m.gltf", changed("%[1, 2%]", "[1, 1]"), "nodes[1]", "more than one parent")
  helpers.refuses("m.gltf", changed("%[10, 0, 0%]", '[10, "a"]'), "nodes[0]", "'translation' must be 3")
  helpers.refuses("m.gltf", samples.gltf(SQUARE_MESH, "gone.bin"), "gone.bin", "no such file")
end)

t.case("files that would swell are refused", function()
  helpers.refuses(
    "m.gltf",
    changed('"bufferView": 0, "componentType": 5126, "count": 4', '"componentType": 5126, "count": 99000000'),
    "far more data"
  )
  helpers.refuses("m.gltf", samples.gltf('"extras": ' .. ("["):rep(100000)), "nested over 2048")
  local chain = {}
  for i = 1, 10001 do
    chain[i] = ('{"children": [%d]}, '):format(i)
  end
  local nodes = ('"nodes": [%s{"mesh": 0}], '):format(table.concat(chain))
  helpers.refuses("m.gltf", samples.gltf(nodes .. SQUARE_MESH), "nested more than 10000")
end)
