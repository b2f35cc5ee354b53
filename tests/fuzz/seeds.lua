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
