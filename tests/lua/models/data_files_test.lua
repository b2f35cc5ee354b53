-- Vertex data and face data, in and out of PLY and GLB files.
local helpers = require "helpers"
local pw = require "pickwire"
local saved = require "saved"
local t = require "pickwire.test"

local XYZ = "float x; float y; float z"
local CORNERS = "list uchar int vertex_indices"

-- For each type: its name in PLY, its code for string.pack, and its least and greatest values.
local TYPES = {
  { "i8", "char", "i1", -128, 127 },
  { "u8", "uchar", "I1", 0, 255 },
  { "i16", "short", "i2", -32768, 32767 },
  { "u16", "ushort", "I2", 0, 65535 },
  { "i32", "int", "i4", -1 << 31, (1 << 31) - 1 },
  { "u32", "uint", "I4", 0, (1 << 32) - 1 },
  { "i64", "int64", "i8", math.mininteger + 1, math.maxinteger },
  { "f32", "float", "f", -2 ^ 127, 2 ^ -20 },
  { "f64", "double", "d", -1e300, 0.1 },
}

local function save(ending, root)
  local path = t.folder() .. "/copy." .. ending
  return path, pw.collect_warnings(pw.save, path, root, { on_warning = function() end })
end

local function data_of(mesh)
  local all = {}
  for _, kind in ipairs { "vertex", "face" } do
    for _, name in ipairs(mesh[kind .. "_data_names"](mesh)) do
      local array = mesh[kind .. "_data"](mesh, name)
      table.insert(all, { kind, name, array.type, array.shape, array:bytes() })
    end
  end
  return all
end

local function triangle()
  return pw.add { mesh = pw.mesh.new { vertices = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, faces = { { 1, 2, 3 } } } }
end

t.case("a binary PLY's properties keep their types and every bit, in either byte order", function()
  for format, order in pairs { binary_little_endian = "<", binary_big_endian = ">" } do
    local header, rows = "element vertex 2; " .. XYZ, { (order .. "fff"):pack(0, 0, 0), (order .. "fff"):pack(1, 0, 0) }
    for _, type in ipairs(TYPES) do
      header = ("%s; %s as_%s"):format(header, type[2], type[1])
      rows = { rows[1] .. (order .. type[3]):pack(type[4]), rows[2] .. (order .. type[3]):pack(type[5]) }
    end
    -- A list whose length varies makes the reader take the rows one by one.
    for _, ragged in ipairs { false, true } do
      local body = ragged and rows[1] .. "\1\7" .. rows[2] .. "\2\7\7" or rows[1] .. rows[2]
      local model =
        helpers.load("m.ply", helpers.ply(header .. (ragged and "; list uchar uchar seen" or ""), body, format))
      t.equal(#helpers.warnings, ragged and 1 or 0)
      local path = save("ply", model)
      for _, type in ipairs(TYPES) do
        local values = model.mesh:vertex_data("as_" .. type[1])
        t.equal({ values.type, values[1], values[2] }, { type[1], type[4], type[5] })
        t.contains(t.read(path), ("property %s as_%s\n"):format(type[2], type[1]))
      end
      t.equal(data_of(pw.load(path).mesh), data_of(model.mesh))
    end
  end
end)

t.case("a text PLY's values get their declared type, unless that would change them", function()
  local header = "element vertex 2; " .. XYZ .. "; uchar class; uchar wide; float quality; float time; int odd"
  local mesh =
    helpers.load("m.ply", helpers.ply(header, "0 0 0 2 300 0.5 1700000000.25 nan\n1 0 0 6 1 inf 2 1.5\n")).mesh
  helpers.warned(helpers.warnings)
  local types = {}
  for i, name in ipairs(mesh:vertex_data_names()) do
    types[i] = name .. " " .. mesh:vertex_data(name).type
  end
  t.equal(types, { "class u8", "wide f64", "quality f32", "time f64", "odd f64" })
  t.equal({ mesh:vertex_data("wide", 1), mesh:vertex_data("time", 1) }, { 300, 1700000000.25 })
  t.equal({ mesh:vertex_data("quality", 2), mesh:vertex_data("odd", 2) }, { math.huge, 1.5 })
end)

t.case("lists of one length are vectors, on vertices and on faces", function()
  local header = ("element vertex 3; %s; list uchar short pair; element face 1; list uchar float flow; %s"):format(
    XYZ,
    CORNERS
  )
  local text = "0 0 0 2 1 2\n1 0 0 2 3 4\n0 1 0 2 5 -6\n3 0.5 0 1 3 0 1 2\n"
  local vertices = ("<" .. ("fffBi2i2"):rep(3)):pack(0, 0, 0, 2, 1, 2, 1, 0, 0, 2, 3, 4, 0, 1, 0, 2, 5, -6)
  local binary = vertices .. ("<BfffBiii"):pack(3, 0.5, 0, 1, 3, 0, 1, 2)
  for format, body in pairs { ascii = text, binary_little_endian = binary } do
    local model = helpers.load("m.ply", helpers.ply(header, body, format))
    t.equal(model.mesh:vertex_data("pair"):list(), { { 1, 2 }, { 3, 4 }, { 5, -6 } })
    t.equal(model.mesh:face_data("flow", 1), { 0.5, 0, 1 })
    t.contains(t.read((save("ply", model))), "property list uchar short pair\n")
  end
end)

t.case("data follows the points that a load keeps, and goes back to their numbers", function()
  local model = helpers.load(
    "m.ply",
    helpers.ply("element vertex 4; " .. XYZ .. "; int id", "0 0 0 10\nnan 0 0 20\n1 0 0 30\nnan 0 0 40\n")
  )
  t.equal({ model.mesh:vertex_numbers(), model.mesh:vertex_data("id"):list() }, { { 1, 3 }, { 10, 30 } })
  t.equal(model.mesh:vertex_numbers { array = true }, pw.array { 1, 3 })
  for _, mesh in ipairs { model.mesh, pw.load((save("glb", model))).mesh } do
    mesh:set_vertex_data("T", { 1, 2, 3, 4 })
    t.equal(mesh:vertex_data "T", { 1, 3 })
    t.raises(function() mesh:set_vertex_data("T", { 1, 2, 3 }) end, "'T' has 3 rows", "2 vertices", "its file has 4")
  end
  t.equal(pw.load((save("ply", model)), nil, { on_warning = function() end }).mesh:vertex_data("id", 3), 30)
end)

t.case("16-bit colours outlast a save, if bytes would round them", function()
  local header = "element vertex 1; " .. XYZ .. "; ushort red; ushort green; ushort blue"
  local model = helpers.load("m.ply", helpers.ply(header, "0 0 0 65535 300 1\n"))
  t.equal(pw.load((save("ply", model))).mesh:vertex_data("rgb16", 1), { 65535, 300, 1 })
  t.equal(helpers.load("m.ply", helpers.ply(header, "0 0 0 65535 257 0\n")).mesh:vertex_data_names(), {})
end)

t.case("a no-break space in a declaration shifts no values", function()
  local text = helpers.ply("element vertex 1; " .. XYZ .. "; int a; int b", "0 0 0 1 2\n")
  local mesh = helpers.load("m.ply", (text:gsub(" int a", "\u{a0}int\u{a0}a"))).mesh
  t.equal({ mesh:vertex_data("a", 1), mesh:vertex_data("b", 1) }, { 1, 2 })
end)

t.case("a velocity called u, v and w is no pair of uvs", function()
  local mesh = helpers.load(
    "m.ply",
    helpers.ply("element vertex 1; " .. XYZ .. "; float u; float v; float w", "0 0 0 1 2 3\n")
  ).mesh
  t.equal(mesh:vertex_data_names(), { "u", "v", "w" })
end)

t.case("data comes back under any name, which is changed in the file only if it must be", function()
  local object = triangle()
  local names = { "t", "r", "g", "b", "rgb", "x", "nx", "ny", "nz", "alpha", "höhe m", "50%41" }
  for i, name in ipairs(names) do
    object.mesh:set_vertex_data(name, 2, i)
  end
  for _, ending in ipairs { "ply", "glb" } do
    local path, warnings = save(ending, object)
    t.equal({ data_of(pw.load(path).mesh), warnings }, { data_of(object.mesh), {} })
  end
  t.contains(t.read((save("ply", object))), "uchar t\nproperty uchar r\n")
end)

t.case("a .glb keeps data of every type and width, and NaN", function()
  local object = triangle()
  for width, type in ipairs(TYPES) do
    local row = ("<" .. type[3]:rep(width)):pack(type[4], table.unpack(pw.array.zeros(width, "u8"):list(), 2))
    object.mesh:set_vertex_data(type[1], pw.array(row:rep(3), { type = type[1], shape = { 3, width } }))
    object.mesh:set_face_data(type[1], pw.array(row, { type = type[1], shape = { 1, width } }))
  end
  object.mesh:set_vertex_data("gaps", { 1, 0 / 0, math.huge })
  local path = saved.write(object)
  t.equal(data_of(pw.load(path).mesh), data_of(object.mesh))
  local file = saved.open(path)
  local attributes = file:primitive(file.json.nodes[1]).attributes
  t.ok(attributes._u16 and not attributes._i32 and not attributes._gaps, "glTF allows four finite floats at most")
  t.equal(data_of(file:load().mesh), data_of(pw.load(path).mesh), "it is read by way of the glTF proper too")
end)

t.case("other programs see vertex data as attributes, and their changes to it show", function()
  local object = triangle()
  object.mesh:set_vertex_data("U", { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 0.1 } })
  local file = saved.open(saved.write(object))
  local accessor = file:primitive(file.json.nodes[1]).attributes._U
  t.near(file:vectors(accessor), object.mesh:vertex_data("U"):list())
  file:map_vectors(accessor, function(vector) return vector * 2 end)
  t.near(file:load().mesh:vertex_data("U", 3), { 14, 16, 0.2 })
  file:repack()
  t.near(file:load().mesh:vertex_data("U", 2), { 8, 10, 12 })
end)

t.case("objects that share a geometry are saved each with its own data", function()
  local path = save("ply", triangle())
  saved.clear()
  local a, b = pw.load(path, { name = "a" }), pw.load(path, { name = "b", x = 2 })
  a.mesh:set_vertex_data("n", 1, 7)
  b.mesh:set_vertex_data("n", 2, -0.5)
  b.mesh:set_face_data("only", 1, 3)
  local scene, flat = saved.write(), save "ply"
  saved.clear()
  pw.load(scene)
  t.equal({ pw.find("a").mesh:vertex_data "n", pw.find("b").mesh:vertex_data "n" }, { { 7, 0, 0 }, { 0, -0.5, 0 } })
  local mesh = pw.load(flat).mesh
  t.equal({ mesh:vertex_data "n", mesh:face_data "only" }, { { 7, 0, 0, 0, -0.5, 0 }, { 0, 3 } })
end)

t.case("OBJ and STL name the data that they cannot hold", function()
  local object = triangle()
  object.mesh:set_vertex_data("T", { 1, 2, 3 })
  object.mesh:set_face_data("wear", { 1 })
  for _, ending in ipairs { "obj", "stl" } do
    helpers.warned(select(2, save(ending, object)), "the vertex data: T", "the face data: wear")
  end
end)

t.case("a PLY that is cut off in its data is refused", function()
  local header = "element vertex 2; " .. XYZ .. "; list uchar double big"
  local whole = helpers.ply(header, ("<fffBdd"):pack(0, 0, 0, 2, 1, 2):rep(2), "binary_little_endian")
  for size = #whole - 57, #whole - 1 do
    helpers.refuses("m.ply", whole:sub(1, size), "cut off")
  end
end)

t.case("one coordinate that a float would round is kept, on any axis and by every way in and out", function()
  for axis = 1, 3 do
    local vertices, fine = {}, { 0.5, 0.5, 0.5 }
    fine[axis] = 0.1
    for i = 1, 16 do
      vertices[i] = i == 7 and fine or { i, -i, i % 2 }
    end
    local moved, one_moved =
      pw.mesh.new { vertices = pw.array.zeros(16, 3) }, pw.mesh.new { vertices = pw.array.zeros(16, 3) }
    moved:set { vertices = pw.array(vertices) }
    one_moved:set_vertex(7, fine)
    for _, mesh in ipairs {
      pw.mesh.new { vertices = vertices },
      pw.mesh.new { vertices = pw.array(vertices) },
      moved,
      one_moved,
    } do
      t.equal(mesh:vertex(7), fine)
      mesh:set_vertex_data("U", pw.array.zeros(16, 3, "f32"))
      mesh:set_vertex_data("U", 7, fine)
      for _, ending in ipairs { "ply", "glb" } do
        local loaded = pw.load((save(ending, pw.add { mesh = mesh }))).mesh
        t.equal({ loaded:vertex(7), loaded:vertex_data("U", 7) }, { fine, fine })
      end
    end
  end
end)
