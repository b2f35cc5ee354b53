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

local vtk = dofile(pw.files.path "../lua/models/vtk_files.lua")
for _, files in ipairs { vtk.HOUSES, vtk.GRIDS } do
  for name, bytes in pairs(files) do
    samples.files[name] = bytes
  end
end
local block = vtk.block(2, 1, 1)
samples.files["attributes.vtk"], samples.files["mixed.vtk"] = vtk.ATTRIBUTES, vtk.legacy(vtk.MIXED, { binary = true })
samples.files["offsets.vtk"] = vtk.legacy(block, { binary = true, offsets = true })
samples.files["pieces.vtp"] = vtk.xml { vtk.MIXED, { points = vtk.SQUARE } }
samples.files["raw.vtu"] = vtk.xml(block, { format = "raw", big_endian = true })
samples.files["zlib.vtu"] = vtk.xml(block, { format = "binary", compressor = "vtkZLibDataCompressor" })
samples.files["lz4.vtu"] = vtk.xml(block, { format = "raw", compressor = "vtkLZ4DataCompressor", wide = true })
samples.files["run.pvd"] = vtk.series { { 0, "a.vtu" }, { 0, "a.vtu" }, { 1, "b.vtu" } }
samples.side_files["run.pvd"] = { "a.vtu", vtk.xml(block) }

local clouds = dofile(pw.files.path "../lua/models/cloud_files.lua")
samples.files["rich.las"], samples.files["packed.las"] = clouds.las(clouds.RICH), pw.read "../data/rich.laz"
samples.files["old.las"] = clouds.las { format = 5, count = 2 }
for _, form in ipairs { "ascii", "binary", "binary_compressed" } do
  samples.files[form .. ".pcd"] = clouds.pcd(form)
end
samples.files["scans.pts"], samples.files["named.xyz"] = clouds.PTS, clouds.XYZ

local lidar = pw.load(require("pickwire.test").write(folder .. "/rich.las", samples.files["rich.las"]))
pw.save(folder .. "/lidar.glb", lidar)
samples.files["lidar.glb"] = pw.read(folder .. "/lidar.glb")

-- Formats that share a reader share its fuzzer.
local FUZZERS = { gltf = "glb", vtp = "vtu", vti = "vtu", vtr = "vtu", vts = "vtu", pvd = "vtu", pts = "xyz" }

for name, bytes in pairs(samples.files) do
  local ending = name:match("%w+$"):gsub(".*", FUZZERS)
  local side_file = samples.side_files[name]
  pw.files.mkdir(arg[1] .. "/" .. ending)
  pw.write(
    ("%s/%s/%s"):format(arg[1], ending, name),
    side_file and bytes .. "\n--side file--\n" .. side_file[2] or bytes
  )
end
