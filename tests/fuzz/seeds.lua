-- Writes the tests' sample models into the fuzzers' folders, one for each reader under arg[1].
local pw = require "pickwire"
local samples = dofile(pw.files.path "../lua/models/samples.lua")

samples.files["saved.glb"] = pw.read "../data/saved_version_1.glb"

-- What only the writers here put in a file: face colours, and the colours under them.
local folder = require("pickwire.test").folder()
pw.add({ mesh = "box", color = "red" }).mesh:set_face_color(2, "gold")
pw.add { mesh = "box", color = "teal" }
for _, name in ipairs { "painted.obj", "painted.ply" } do
  pw.save(folder .. "/" .. name)
  samples.files[name] = pw.read(folder .. "/" .. name)
end
samples.side_files["painted.obj"] = { "painted.mtl", pw.read(folder .. "/painted.mtl") .. "map_Kd -s 2 2 -o 1 a.png\n" }

samples.files["textures.ply"] = "ply\nformat ascii 1.0\ncomment TextureFile a\ncomment TextureFile b\n"
  .. "element vertex 3\n"
  .. "property float x\nproperty float y\nproperty float z\nelement face 2\nproperty list uchar int vertex_indices\n"
  .. "property list uchar float texcoord\nproperty int texnumber\nproperty int label\nend_header\n"
  .. "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1 0 5\n3 2 1 0 6 0 0 1 0 0 1 1 6\n"

-- The ways in which real programs bend the formats.
local points = "0 0 0\n1 0 0\nnan 1 0\n0 1 0\n"
local header = "ply\nformat ascii 1.0\ncomment Units mm\nelement vertex 4\nproperty float x\nproperty float y\n"
  .. "property float z\n"
samples.files["strips.ply"] = header
  .. "element tristrips 1\nproperty list int int vertex_indices\nend_header\n"
  .. points
  .. "8 0 1 3\n2 -1 0 2 3\n"
local data = "property short class\nproperty list uchar double flow\nend_header\n"
samples.files["data.ply"] = header .. data .. points:gsub("\n", " 7 2 0.5 1\n")
samples.files["binary_data.ply"] = header:gsub("ascii", "binary_big_endian")
  .. data
  .. (">fffi2Bdd"):pack(0, 0, 0, 7, 2, 0.5, 1):rep(4)
samples.files["packed.ply"] = header .. "property float rgb\nend_header\n" .. points:gsub("\n", " 255\n")
samples.files["wrapped.off"] = "OFF 4 2 0\n" .. points .. "3 0\n1 3 255 0 0\n3\n0 1 2 0.5 1 1\n"
samples.files["odd.obj"] = "# File units = inches\nmtllib odd.mtl\n"
  .. points:gsub("[^\n]+", "v %0")
  .. "#MRGB ffff0000ffff0000ffff0000ffff0000\n---\nusemtl a\ns 1\nf 1 2 \\\n4\ns 2\nf 1 2\n"
  .. "f 1 2 3\np 3 4\ncurv 0 1 1 2\n"
samples.side_files["odd.obj"] = { "odd.mtl", "newmtl a\nKd 255 0 0\nmap_d -clamp on a b.png -s 2 2\nbump c.png\n" }
samples.files["colored.stl"] = ("c80<I4"):pack("COLOR=\1\2\3\4 UNITS=mm", 2)
  .. ("<ffffffffffffI2"):pack(0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 31)
  .. ("<ffffffffffffI2"):pack(0, 0, 1, 0, 0, 0, 1, 0, 0, 0 / 0, 1, 0, 0x8000)

-- See read_package.c for the form of these.
local packages = dofile(pw.files.path "../lua/models/packages.lua")
samples.files["archive.3mf"] = packages.zip(packages.bambu)
packages.textured["3D/a b.png"] = "pixels"
for _, name in ipairs { "colored", "textured", "bambu", "prusa" } do
  local list = {}
  for part, text in pairs(packages[name]) do
    list[#list + 1] = "\0" .. part .. "\n" .. text
  end
  samples.files[name .. ".3mf"] = table.concat(list)
end

for name, bytes in pairs(samples.files) do
  local ending = name:match("%w+$"):gsub("gltf", "glb")
  local side_file = samples.side_files[name]
  pw.files.mkdir(arg[1] .. "/" .. ending)
  pw.write(
    ("%s/%s/%s"):format(arg[1], ending, name),
    side_file and bytes .. "\n--side file--\n" .. side_file[2] or bytes
  )
end
