-- What holds for every format: files as people save them, cut-off files, and files that are not what they seem.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local TEXTS = { "cube.obj", "parts.obj", "cube.off", "text.ply", "text.stl", "scene.gltf" }

local function contents(name, bytes)
  local model, found = helpers.load(name, bytes), {}
  for _, object in ipairs(pw.all()) do
    if object.mesh then found[#found + 1] = { helpers.faces_of(object.mesh), helpers.vertices_of(object.mesh) } end
  end
  model:remove()
  return found
end

local function run(...)
  local code
  pw.spawn({ ... }, function(result) code = result end)
  t.settle()
  t.equal(code, 0)
end

t.case("a BOM, other line ends, tabs, blank lines and capitals change nothing", function()
  for _, name in ipairs(TEXTS) do
    local clean = samples.files[name]
    local spellings = {
      "\239\187\191" .. clean,
      (clean:gsub("\n", "\r\n")),
      (clean:gsub("\n", "\r")),
      (clean:gsub(" ", " \t")),
      "\n" .. clean:gsub("([^\\])\n", "%1 \n\n  "),
      (clean:gsub("\n$", "")),
      name ~= "scene.gltf" and clean:upper() or nil,
    }
    for i, bytes in ipairs(spellings) do
      t.equal(contents(name:upper(), bytes), contents(name:upper(), clean), ("%s, spelling %d"):format(name, i))
    end
  end
end)

t.case(
  "a BOM before a first vertex loses nothing",
  function()
    t.equal(helpers.load("m.obj", "\239\187\191v 7 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").mesh:vertex(1), { 7, 0, 0 })
  end
)

t.case("UTF-16 is refused by name", function()
  for _, name in ipairs(TEXTS) do
    helpers.refuses(name, "\255\254" .. samples.files[name]:gsub(".", "%0\0"), "UTF-16")
  end
end)

-- OBJ has no counts and no ending, so many of its beginnings are whole files. Elsewhere only the last line can be.
t.case("a file cut at any length is refused, and adds nothing", function()
  for name, bytes in pairs(samples.files) do
    local path = samples.write(name)
    local whole = (name:find "off$" or name == "text.stl" or bytes:find "format ascii") and bytes:match "()[^\n]*\n$"
    for length = 0, #bytes - 1, #bytes // 400 + 1 do
      local file <close> = assert(io.open(path, "wb"))
      file:write(bytes:sub(1, length)):flush()
      local ok, result = pcall(pw.load, path, nil, { on_warning = function() end })
      if ok then
        t.ok(name:find "obj$" or length >= (whole or math.huge), ("%s loads from %d bytes"):format(name, length))
        result:remove()
      else
        t.contains(result, name)
      end
      t.equal(#pw.all(), 0)
    end
  end
end)

t.case("FIFOs and folders are not read, as models or as their side files", function()
  local folder = t.folder()
  run("mkfifo", folder .. "/pipe.stl", folder .. "/pipe.mtl", folder .. "/pipe.bin", folder .. "/pipe.png")
  pw.files.mkdir(folder .. "/folder.obj")
  t.raises(function() pw.load(folder .. "/pipe.stl") end, "not a regular file")
  t.raises(function() pw.load(folder .. "/folder.obj") end, "a folder")
  t.raises(
    function() pw.load(t.write(folder .. "/m.gltf", samples.gltf('"nodes": []', "pipe.bin"))) end,
    "not a regular"
  )
  t.write(folder .. "/m.mtl", "newmtl a\nmap_Kd pipe.png\n")
  local path, warnings = t.write(folder .. "/m.obj", "mtllib pipe.mtl m.mtl\nv 0 0 0\nusemtl a\nf 1 1 1\n"), {}
  pw.load(path, nil, { on_warning = function(message) table.insert(warnings, message:match "pipe.*") end })
  t.equal(warnings, { "pipe.mtl: it is not a regular file", "pipe.png: it is not a regular file" })
end)

t.case("a glTF buffer cannot be just any file", function()
  local folder = t.folder()
  t.write(folder .. "/outside.bin", samples.SQUARE)
  t.write(folder .. "/model/notes.txt", samples.SQUARE)
  run("ln", "-s", "notes.txt", folder .. "/model/link.bin")
  for _, uri in ipairs { "../outside.bin", folder .. "/outside.bin", "notes.txt", "link.bin" } do
    local path = t.write(folder .. "/model/m.gltf", samples.gltf('"nodes": []', uri))
    t.raises(function() pw.load(path) end, "must be a .bin file in the model's folder")
  end
end)

t.case("a wrong property adds nothing", function()
  t.raises(function() helpers.load("parts.obj", nil, { colour = "red" }) end, "colour", "color")
  t.raises(function() helpers.load("parts.obj", nil, { mesh = "box" }) end, "comes from the file")
  t.equal(#pw.all(), 0)
end)

t.case("pw.model_extensions lists what a load takes", function()
  local extensions = pw.model_extensions()
  t.equal(extensions[1], "glb")
  for _, extension in ipairs(extensions) do
    helpers.refuses("m." .. extension, "", "the file is empty")
  end
  helpers.refuses("m.txt", "", "not supported", "." .. table.concat(extensions, ", ."))
end)
