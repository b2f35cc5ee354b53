-- VTK's formats: their spellings, their arrays and their faults. vtk_cells_test.lua has what the cells come to.
local helpers = require "helpers"
local measures = require "measures"
local pw = require "pickwire"
local t = require "pickwire.test"
local vtk = require "vtk_files"

local BLOCK = vtk.block(2, 1, 1)

local function contents(name, bytes)
  local model = helpers.load(name, bytes)
  local found = measures.contents(model.mesh)
  model:remove()
  return found
end

local function changed(text, old, new)
  local first, last = assert(text:find(old, 1, true))
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

t.case("arrays keep their names, types and shapes", function()
  local mesh = helpers.load("m.vtu", vtk.xml(BLOCK)).mesh
  t.equal(
    { mesh:vertex_data_names(), mesh:face_data_names(), helpers.warnings },
    { { "point number", "place" }, { "cell" }, {} }
  )
  t.equal(mesh:vertex_data "place", BLOCK.points)
  t.equal(
    { mesh:vertex_data("point number").type, mesh:vertex_data("place").type, mesh:face_data("cell").type },
    { "i16", "f64", "i64" }
  )
  t.equal(mesh:face_data "cell", { 1, 1, 1, 1, 1, 2, 2, 2, 2, 2 })
end)

t.case("every encoding gives the same mesh", function()
  local expected = contents("m.vtu", vtk.xml(BLOCK))
  for _, format in ipairs { "binary", "raw", "base64" } do
    for _, compressor in ipairs { false, "vtkZLibDataCompressor", "vtkLZ4DataCompressor" } do
      for flags = 0, 3 do
        local how = { format = format, compressor = compressor, wide = flags & 1 > 0, big_endian = flags & 2 > 0 }
        t.equal(contents("m.vtu", vtk.xml(BLOCK, how)), expected, pw.json.encode(how))
      end
    end
  end
  for flags = 0, 3 do
    t.equal(contents("m.vtk", vtk.legacy(BLOCK, { binary = flags & 1 > 0, offsets = flags & 2 > 0 })), expected)
  end
end)

t.case("LZMA is read too", function()
  local packed = "AQAAAACAAAAMAAAAQAAAAA=="
    .. "/Td6WFoAAAFpIt42AgAhAQwAAACPmEGcAQALAACAPwAAAEAAAEBAALGWDrIAASAMot20vJBCmQ0BAAAAAAFZWg=="
  local file = '<VTKFile compressor="vtkLZMADataCompressor"><PolyData><Piece NumberOfPoints="1"><Points>'
    .. '<DataArray type="Float32" NumberOfComponents="3" format="binary">%s</DataArray>'
    .. "</Points></Piece></PolyData></VTKFile>"
  t.equal(helpers.load("m.vtp", file:format(packed)).mesh:vertex(1), { 1, 2, 3 })
end)

t.case("a BOM, other line ends, tabs, blank lines, comments and lower case change nothing", function()
  for name, clean in pairs {
    ["m.vtk"] = vtk.legacy(BLOCK),
    ["m.VTU"] = vtk.xml(BLOCK),
    ["n.vtu"] = vtk.xml(BLOCK, { format = "binary" }),
  } do
    local expected = contents(name, clean)
    for i, bytes in ipairs {
      "\239\187\191" .. clean,
      (clean:gsub("\n", "\r\n")),
      (clean:gsub("\n", "\r")),
      (clean:gsub("(%d) ", "%1 \t")),
      (clean:gsub("\n", " \n\n  ")),
      (clean:gsub("\n$", "")),
      name == "m.vtk" and clean:lower() or clean:gsub("\n0 ", "\n0 <!-- 1 2 -->\n"),
      (clean:gsub("vtk output", "")),
    } do
      t.equal(contents(name, bytes), expected, ("%s, spelling %d"):format(name, i))
    end
    helpers.refuses(name, "\255\254" .. clean:gsub(".", "%0\0"), "UTF-16")
  end
end)

t.case("a legacy file's attributes become data, colours, normals and uvs, and the rest is named", function()
  local model = helpers.load("m.vtk", vtk.ATTRIBUTES, { lit = false })
  local mesh = model.mesh
  t.equal(
    { mesh:vertex_data_names(), mesh:face_data_names() },
    { { "plain", "U", "id", "U (2)", "a b" }, { "strain", "pair" } }
  )
  t.equal(
    { mesh:vertex_data "plain", mesh:vertex_data "U (2)", mesh:vertex_data("U", 2) },
    { { -1, 0, 1 }, { 1, 0, 1 }, { 4, 5, 6 } }
  )
  t.equal(mesh:vertex_data("id")[1], 9007199254740993)
  t.equal(mesh:face_data "strain", { { 1, 2, 3, 4, 5, 6, 7, 8, 9 } })
  local pair = mesh:face_data("pair")[1]
  t.ok(pair[1] ~= pair[1] and pair[2] == -math.huge)
  t.equal(pw.model_info(model).unit, "mm")
  helpers.warned(
    helpers.warnings,
    "nor cells are left out: TIME",
    "tables are left out: own",
    "text are left out: names",
    "arrays are left out: U"
  )
  helpers.look_at(0, 0, 4)
  t.equal(helpers.pixel_at { 0.25, 0.5, 0 }, { 255, 0, 0 })
  t.near(pw.pick(t.at { 0.25, 0.5, 0 }).uv, { 0.25, 0.5, 0 }, 0.01)
end)

t.case("coordinates keep their digits", function()
  local far = { points = { { 4500000.125, 0.1, 0 }, { 4500001, 0, 0 }, { 4500000, 1, 0 } }, Polys = { { 0, 1, 2 } } }
  t.equal(helpers.load("m.vtk", vtk.legacy(far)).mesh:vertex(1), far.points[1])
  far.point_type = "Float64"
  t.equal(helpers.load("m.vtp", vtk.xml(far, { format = "raw" })).mesh:vertex(1), far.points[1])
end)

t.case("a face with a NaN point is left out, and the others keep their numbers and their data", function()
  local dataset = {
    points = { { 0, 0, 0 }, { 1, 0, 0 }, { 0 / 0, 0, 0 }, { 0, 1, 0 }, { 1, 1, 0 } },
    Polys = { { 0, 1, 3 }, { 0, 1, 2 }, { 1, 4, 3 } },
    CellData = { { "c", "Int32", { 7, 8, 9 } } },
  }
  local mesh = helpers.load("m.vtp", vtk.xml(dataset, { format = "raw" })).mesh
  t.equal({ mesh:face_numbers(), mesh:vertex_numbers(), mesh:face_data "c" }, { { 1, 3 }, { 1, 2, 4, 5 }, { 7, 9 } })
  helpers.warned(helpers.warnings, "NaN or infinite are left out: 1 of 5")
end)

t.case("a fault is named, with its place", function()
  local xml, legacy = vtk.xml(BLOCK), vtk.legacy(BLOCK)
  local function refuses(text, old, new, ...)
    helpers.refuses(text == legacy and "m.vtk" or "m.vtu", changed(text, old, new), ...)
  end
  refuses(xml, "\n1 2\n", "\n1 2 3\n", "line 30", "'cell' has 3 values, but should have 2")
  refuses(xml, "\n1 2\n", "\n1 two\n", "line 31", "found 'two'")
  refuses(xml, "\n12 12\n", "\n12 10\n", "cell 2 has 8 points, but its type has 4")
  refuses(xml, "\n8 16\n", "\n8 15\n", "end at 15", "16 values")
  refuses(xml, "\n8 16\n", "\n17 16\n", "fall from 17 to 16")
  refuses(xml, "\n0 1 4 3", "\n0 1 -4 3", "cell 1 uses the point id -4, but there are only 12 points")
  refuses(xml, 'Name="types"', 'Name="typos"', "line 4", "no array of types")
  refuses(xml, '"Int16"', '"Int17"', "'Int17' is not supported")
  refuses(xml, "<Unstr", "<vtkMultiBlockDataSet/><Unstr", "<vtkMultiBlockDataSet> is not supported")
  refuses(xml, "<VTKFile", '<!DOCTYPE a [<!ENTITY b "c">]><VTKFile', "DOCTYPE")
  refuses(
    vtk.xml(BLOCK, { format = "binary" }),
    'Points="12"',
    'Points="13"',
    "'Points' has 36 values, but should have 39"
  )
  refuses(
    vtk.xml(BLOCK, { format = "raw", compressor = "vtkZLibDataCompressor" }),
    "\x78\1\1",
    "\x78\1\7",
    "cannot be decompressed"
  )
  refuses(legacy, "POINT_DATA 12", "POINT_DATA 11", "line 11", "for 11 points, but there are 12")
  refuses(legacy, "POINTS 12", "POINTS 13", "line 7", "value 37 of the 39 in POINTS", "found 'CELLS'")
  refuses(legacy, "POINTS 12", "POINTS 11", "line 6", "expected a keyword")
  refuses(legacy, "CELLS 2", "CELLS 3", "do not make up 3 cells")
  refuses(legacy, "cell 1 2", "cell 1 3", "'cell' has 3 rows, but there are 2 cells")
  helpers.refuses("m.vtk", "solid cube\n", "expected '# vtk DataFile Version'")
end)

t.case("a small file cannot claim a huge size", function()
  local image = "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS %s\n"
  helpers.refuses("m.vtk", image:format "40000 40000 1", "unpacks to over 64 MB")
  helpers.refuses("m.vtk", image:format "40000 40000 40000", "a grid has from 0 to 2147483648 points")
  helpers.refuses(
    "m.vtk",
    changed(vtk.legacy(BLOCK, { binary = true }), "POINTS 12", "POINTS 2000000000"),
    "cut off in POINTS"
  )
  local blocks = vtk.base64(("<I4I4I4I4"):pack(1, 4000000000, 0, 1)) .. "AA=="
  local packed = vtk.xml(BLOCK, { format = "binary", compressor = "vtkZLibDataCompressor" })
  helpers.refuses("m.vtu", packed:gsub('"binary">\n[^\n]*', '"binary">' .. blocks), "unpacks to over")
end)

t.case("a file cut at any length is refused as cut off", function()
  for _, how in ipairs { {}, { format = "raw" }, { format = "base64", compressor = "vtkLZ4DataCompressor" } } do
    helpers.refuses_cuts("m.vtu", vtk.xml(BLOCK, how):sub(1, -2))
  end
  -- A legacy file has no closing line, so one that ends with a whole section is the shorter file that it now is.
  for flags = 0, 3 do
    local bytes = vtk.legacy(BLOCK, { binary = flags & 1 > 0, offsets = flags & 2 > 0 })
    helpers.refuses_cuts("m.vtk", bytes, function(length)
      local rest = bytes:sub(length + 1)
      return rest:find "^%d?\n?CELLS" or rest:find "^%d?\n?%u+_DATA" or rest:find "^\n?FIELD" or rest == "\n"
    end)
  end
end)

local function saved(model, ending)
  local path, warnings = t.folder() .. "/saved." .. (ending or "vtp"), {}
  pw.save(path, model, { on_warning = function(message) warnings[#warnings + 1] = message end })
  return pw.load(path, { lit = false }, { on_warning = function() end }), warnings
end

t.case(".vtp keeps polygons, lines, exact positions and all data", function()
  local mesh = pw.mesh.new {
    vertices = { { 5e6 + 0.1, 0, 0 }, { 5e6 + 1, 0, 0 }, { 5e6 + 1, 1, 0 }, { 5e6, 1, 0 } },
    faces = { { 1, 2, 3, 4 }, { 3, 2, 1 } },
  }
  for _, kind in ipairs { "i8", "u8", "i16", "u16", "i32", "u32", "i64", "f32", "f64" } do
    mesh:set_vertex_data(
      kind .. ' <"é" & more>',
      pw.array({ { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 127 } }, { type = kind })
    )
  end
  mesh:set_face_data("Colors", { 0 / 0, 2.5 })
  mesh:set_face_color(2, "red")
  local model, warnings = saved(pw.add { mesh = mesh })
  t.equal({ measures.contents(model.mesh), warnings }, { measures.contents(mesh), {} })
  t.equal({ model.mesh:face_color(1) == nil, model.mesh:face_color(2) }, { true, pw.color "red" })

  local faces, points = table.unpack(saved(helpers.load("m.vtp", vtk.xml(vtk.MIXED))).children)
  t.equal(
    { faces.mesh:line(1), faces.mesh:face_data "kind", points.mesh:vertex_data "T" },
    { { 1, 4, 3 }, { 30, 40, 40 }, { 7 } }
  )
end)

t.case(".vtp keeps colours and uvs, and names what it cannot hold", function()
  local source = helpers.load("m.vtk", vtk.ATTRIBUTES)
  local model, warnings = saved(source)
  source:remove()
  helpers.warned(warnings, "left out is not saved either", "cannot hold the comments")
  helpers.look_at(0, 0, 4)
  t.equal(helpers.pixel_at { 0.25, 0.5, 0 }, { 255, 0, 0 })
  t.near(pw.pick(t.at { 0.25, 0.5, 0 }).uv, { 0.25, 0.5, 0 }, 0.01)
  model.color = "teal"
  helpers.warned(select(2, saved(model)), "cannot hold: the colours of objects")
end)

t.case("a volume's surface keeps its cell numbers in .glb, and a .vtp says that the inside is gone", function()
  local model = helpers.load("m.vtu", vtk.xml(vtk.block(2, 2, 2)))
  local scene = saved(model, "glb")
  t.equal(measures.contents(scene.mesh), measures.contents(model.mesh))
  local surface, warnings = saved(model)
  helpers.warned(warnings, "the cells and points that are not on the surface")
  t.equal(surface.mesh:face_data "cell", model.mesh:face_data "cell")
end)
