-- Small model files, written out by hand, that use most of each format.
local samples = {}

samples.CUBE_VERTICES =
  { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 0, 1 }, { 1, 1, 1 }, { 0, 1, 1 } }
-- The fourth faces +Z.
samples.CUBE_FACES = { { 4, 3, 2, 1 }, { 1, 2, 6, 5 }, { 2, 3, 7, 6 }, { 5, 6, 7, 8 }, { 3, 4, 8, 7 }, { 4, 1, 5, 8 } }
local VERTICES, FACES = samples.CUBE_VERTICES, samples.CUBE_FACES

local function each(list, write)
  local pieces = {}
  for i, item in ipairs(list) do
    pieces[i] = write(item, i)
  end
  return table.concat(pieces)
end
samples.each = each

function samples.pack(format, numbers)
  return each(numbers, function(number) return format:pack(number) end)
end
local pack = samples.pack

local TRIANGLES = {}
for _, face in ipairs(FACES) do
  TRIANGLES[#TRIANGLES + 1] = { face[1], face[2], face[3] }
  TRIANGLES[#TRIANGLES + 1] = { face[1], face[3], face[4] }
end

local function vertex_lines(prefix, suffix)
  return each(VERTICES, function(v) return prefix .. table.concat(v, " ") .. (suffix or "") .. "\n" end)
end

local function from_zero(face) return { face[1] - 1, face[2] - 1, face[3] - 1, face[4] and face[4] - 1 } end

local function ply_header(format, position, faces)
  return ("ply\nformat %s 1.0\ncomment a cube\nelement vertex 8\n"):format(format)
    .. ("property %s x\nproperty %s y\nproperty %s z\n"):format(position, position, position)
    .. "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    .. ("element face %d\nproperty list uchar int vertex_indices\nproperty short label\nend_header\n"):format(#faces)
end

local function binary_ply(format, order, position, faces)
  return ply_header(format, position, faces)
    .. each(VERTICES, function(v) return pack(order .. position:sub(1, 1), v) .. "\255\0\0" end)
    .. each(
      faces,
      function(face, i)
        return string.char(#face) .. pack(order .. "i4", from_zero(face)) .. pack(order .. "i2", { 10 * i })
      end
    )
end

function samples.base64(bytes)
  local alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  return (
    bytes:gsub("..?.?", function(group)
      local bits = (">I3"):unpack(group .. "\0\0")
      local digits = each(
        { 18, 12, 6, 0 },
        function(shift) return alphabet:sub((bits >> shift & 63) + 1, (bits >> shift & 63) + 1) end
      )
      return digits:sub(1, #group + 1) .. ("="):rep(3 - #group)
    end)
  )
end

function samples.glb(json, binary)
  json, binary = json .. (" "):rep(-#json % 4), binary .. ("\0"):rep(-#binary % 4)
  local chunks = ("<I4c4"):pack(#json, "JSON") .. json .. ("<I4c4"):pack(#binary, "BIN") .. binary
  return ("<c4I4I4"):pack("glTF", 2, 12 + #chunks) .. chunks
end

-- A unit square in XY: its corners, two triangles, uvs and colours, then a sparse change of the third corner.
local SQUARE = pack("<f", { 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 })
  .. pack("<I2", { 0, 1, 2, 0, 2, 3 })
  .. pack("B", { 0, 255, 0, 0, 255, 255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0 })
  .. ("\255\0\0\255"):rep(4)
  .. pack("<I4", { 2 })
  .. pack("<f", { 1, 5, 0 })

-- `rest` has the meshes, nodes and so on. The accessors: 0 positions, 1 indices, 2 uvs, 3 colours, 4 sparse positions.
function samples.gltf(rest, uri)
  return ([[{"asset": {"version": "2.0"},
  "buffers": [{%s"byteLength": 108}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12},
    {"buffer": 0, "byteOffset": 60, "byteLength": 32, "byteStride": 4},
    {"buffer": 0, "byteOffset": 92, "byteLength": 16}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
    {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
    {"bufferView": 2, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC2"},
    {"bufferView": 2, "byteOffset": 16, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4"},
    {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
      "indices": {"bufferView": 3, "componentType": 5125}, "values": {"bufferView": 3, "byteOffset": 4}}}],
  %s}]]):format(
    uri == false and ""
      or ('"uri": "%s", '):format(uri or "data:application/octet-stream;base64," .. samples.base64(SQUARE)),
    rest
  )
end
samples.SQUARE = SQUARE

local SCENE = [["scene": 0, "scenes": [{"nodes": [0, 3]}],
  "nodes": [{"name": "base", "translation": [10, 0, 0], "children": [1, 2],
      "rotation": [0, 0, 0.7071067811865476, 0.7071067811865476]},
    {"name": "left", "mesh": 0, "extras": {"weight": 2.5}},
    {"name": "right", "mesh": 0, "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 3, 1]},
    {"name": "mixed", "mesh": 1, "scale": [1, 1, -1]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}]},
    {"primitives": [{"attributes": {"POSITION": 4, "NORMAL": 0}, "mode": 6},
      {"attributes": {"POSITION": 0, "COLOR_0": 3}, "mode": 5, "material": 1},
      {"attributes": {"POSITION": 0}, "mode": 2}, {"attributes": {"POSITION": 0}, "mode": 0}]}],
  "materials": [{"name": "paint", "pbrMetallicRoughness": {"baseColorFactor": [0.2158605, 0, 1, 1]}},
    {"name": "glass", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
      "extensions": {"KHR_materials_unlit": {}}}] ]]

samples.files = {
  ["cube.obj"] = "mtllib cube.mtl\no cube\n"
    .. vertex_lines "v "
    .. "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n"
    .. each(
      FACES,
      function(f, i)
        return ("usemtl %s\nf %d/1/1 %d/2/1 %d/3/1 %d/4/1\n"):format(i % 2 == 0 and "blue" or "red", table.unpack(f))
      end
    ),
  ["parts.obj"] = "# parts\n"
    .. vertex_lines("v ", " 1 0.5 0")
    .. "o lid\nf 5 6 7 8\no body\ng front\nf 1 2 \\\n 6 5\ng back\nf -6 -5 -1\n"
    .. "o lid\nf 4// 3// 2//\no wire\nl 1 2 3\np 7 8\n",
  ["cube.off"] = "COFF\n# a cube\n8 6 12\n" .. vertex_lines("", " 255 255 255 255") .. each(
    FACES,
    function(f, i) return "4 " .. table.concat(from_zero(f), " ") .. (i == 4 and " 0.0 1.0 0.0\n" or "\n") end
  ),
  ["text.ply"] = ply_header("ascii", "float", FACES)
    .. vertex_lines("", " 255 0 0")
    .. each(FACES, function(f, i) return ("4 %s %d\n"):format(table.concat(from_zero(f), " "), 10 * i) end),
  ["little.ply"] = binary_ply("binary_little_endian", "<", "float", TRIANGLES),
  ["big.ply"] = binary_ply("binary_big_endian", ">", "double", FACES),
  ["lines.ply"] = "ply\nformat ascii 1.0\ncomment TextureFile none.png\nelement vertex 3\n"
    .. "property double x\nproperty double y\n"
    .. "property double z\n"
    .. "property float nx\nproperty float ny\nproperty float nz\nelement face 1\n"
    .. "property list uchar uint vertex_index\nproperty list uchar float texcoord\n"
    .. "property float r\nproperty float g\nproperty float b\n"
    .. "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n"
    .. "0 0 0 0 0 1\n1e0 0 0 0 0 1\n0 1 0 nan 0 1\n3 0 1 2 6 0 0 1 0 0 1 1 0.5 0\n0 2\n",
  ["binary.stl"] = ("c80<I4"):pack("solid, yet binary", 12) .. each(TRIANGLES, function(f)
    return ("\0"):rep(12) .. each(f, function(v) return pack("<f", VERTICES[v]) end) .. "\0\0"
  end),
  ["text.stl"] = "solid cube\n" .. each(TRIANGLES, function(f)
    return "facet normal 0 0 0\n outer loop\n"
      .. each(f, function(v) return "  vertex " .. table.concat(VERTICES[v], " ") .. "\n" end)
      .. " endloop\nendfacet\n"
  end) .. "endsolid cube\n",
  ["scene.gltf"] = samples.gltf(SCENE),
  ["scene.glb"] = samples.glb(samples.gltf(SCENE, false), SQUARE),
  ["instances.gltf"] = samples.gltf(
    [["extensionsRequired": ["EXT_mesh_gpu_instancing"],
    "nodes": [{"name": "tile", "mesh": 0,
      "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 4}}}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 2}, "indices": 1, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0,
      "extensions": {"KHR_texture_transform": {"scale": [2, 2]}}}}}],
    "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071}], "images": [{"uri": "none.png"}] ]],
    "the%20square.bin"
  ),
}

samples.side_files = {
  ["cube.obj"] = {
    "cube.mtl",
    "newmtl red\nKd 1 0 0\nd 1\n\nnewmtl blue\nKd 0 0 1\nTr 0\nnewmtl unused\nmap_Kd -s 1 1 1 -clamp on a b.png\n",
  },
  ["instances.gltf"] = { "the square.bin", SQUARE },
}

-- Writes a sample, or other `bytes` under its name, with its side file into a fresh folder.
function samples.write(name, bytes)
  local t = require "pickwire.test"
  local folder, side_file = t.folder(), samples.side_files[name]
  if side_file then t.write(folder .. "/" .. side_file[1], side_file[2]) end
  return t.write(folder .. "/" .. name, bytes or samples.files[name])
end

return samples
