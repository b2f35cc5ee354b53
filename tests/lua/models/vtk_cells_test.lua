-- What shows of VTK's cells, and the numbers that picks give.
local helpers = require "helpers"
local measures = require "measures"
local pw = require "pickwire"
local t = require "pickwire.test"
local vtk = require "vtk_files"

local function load(dataset) return helpers.load("m.vtu", vtk.xml(dataset)).mesh end

local function check_solid(mesh, area, volume, what)
  t.near({ measures.area_and_volume(mesh) }, { area, volume }, 1e-5, what)
  t.equal(mesh:defects(), { borders = {}, non_manifold = {}, flipped = {} }, what)
end

t.case("a volume shows its outer faces, and picks give the file's cells and points", function()
  local model = helpers.load("m.vtu", vtk.xml(vtk.block(3, 3, 3)))
  local mesh = model.mesh
  t.equal({ mesh.face_count, mesh.vertex_count }, { 54, 56 })
  check_solid(mesh, 54, 27)
  helpers.look_at(1.5, 1.5, 5)
  local hit = pw.pick(t.at { 1.9, 1.2, 3 })
  t.equal({ hit.face, hit:data "cell", hit.vertex }, { 23, 23, 55 })
  t.equal(mesh:vertex(55), { 2, 1, 3 })
  t.raises(function() mesh:face(14) end, "no face 14")
  local found = pw.pick_area { rect = { 0, 0, pw.window.width, pw.window.height }, element = "face", through = true }
  t.equal(#found[1].elements, 26)
end)

t.case("the faces of one cell go by its number together", function()
  local mesh = load(vtk.block(3, 3, 3))
  t.equal({ mesh:face(1, 3) ~= nil, mesh:face(1, 4) == nil }, { true, true })
  t.equal(
    { mesh:face_normal(1), mesh:face_normal(1, 2), mesh:face_normal(1, 3) },
    { { -1, 0, 0 }, { 0, -1, 0 }, { 0, 0, -1 } }
  )
  t.equal({ mesh:faces_around(1), mesh:neighbours(1), #mesh:flood(1) }, { { 1 }, { 2, 4, 10 }, 26 })
  mesh:set_face_data("mark", 1, 5)
  t.equal(mesh:tally("mark")[5].area, 3)
  local by_cell, by_point = {}, {}
  for i = 1, 64 do
    by_point[i], by_cell[i] = i, i <= 27 and i or nil
  end
  mesh:set_face_data("again", by_cell)
  mesh:set_vertex_data("again", by_point)
  t.equal({ mesh:face_data "again", mesh:vertex_data "again" }, { mesh:face_numbers(), mesh:vertex_numbers() })
end)

-- Each shape's corners, and the corners that each further point lies in the middle of, from VTK's documentation.
local TETRA = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }
local CUBE = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 0, 1 }, { 1, 1, 1 }, { 0, 1, 1 } }
local WEDGE = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 0, 1 }, { 0, 1, 1 } }
local PYRAMID = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }
local SHAPES = {
  { TETRA, "01 12 20 03 13 23", 1.5 + 3 ^ 0.5 / 2, 1 / 6, { [10] = 4, [24] = 10, [71] = 10 } },
  {
    CUBE,
    "01 12 23 30 45 56 67 74 04 15 26 37 0374 1256 0154 3267 0123 4567 01234567",
    6,
    1,
    { [12] = 8, [25] = 20, [33] = 24, [29] = 27 },
  },
  {
    WEDGE,
    "01 12 20 34 45 53 03 14 25 0143 1254 2035",
    3 + 2 ^ 0.5,
    0.5,
    { [13] = 6, [31] = 12, [26] = 15, [32] = 18 },
  },
  {
    PYRAMID,
    "01 12 23 30 04 14 24 34 0123 014 124 234 304 01234",
    2 + 2 ^ 0.5,
    1 / 3,
    { [14] = 5, [27] = 13, [37] = 19 },
  },
  { { table.unpack(TETRA, 1, 3) }, "01 12 20 012", 0.5, nil, { [5] = 3, [22] = 6, [34] = 7, [69] = 6, [36] = 6 } },
  { vtk.SQUARE, "01 12 23 30 0123", 1, nil, { [9] = 4, [7] = 4, [23] = 8, [28] = 9, [70] = 9, [36] = 8 } },
  { vtk.SQUARE, "01 23", 1, nil, { [30] = 6 } },
  { { table.unpack(vtk.block(1, 1, 1).points, 1, 4) }, "", 1, nil, { [8] = 4 } },
  { vtk.block(1, 1, 1).points, "", 6, 1, { [11] = 8 } },
}

local function one_cell(corners, middles, kind, count, mirror)
  local points, ids = table.move(corners, 1, #corners, 1, {}), {}
  for word in middles:gmatch "%d+" do
    local sum = pw.vec3(0, 0, 0)
    for digit in word:gmatch "." do
      sum = sum + pw.vec3(corners[digit + 1])
    end
    points[#points + 1] = { (sum / #word):unpack() }
  end
  for i = 1, count do
    ids[i], points[i] = i - 1, { mirror * points[i][1], points[i][2], points[i][3] }
  end
  return { points = { table.unpack(points, 1, count) }, cells = { ids }, types = { kind } }
end

t.case("every kind of cell has its area, uses its middle points, and faces outward even when mirrored", function()
  for _, shape in ipairs(SHAPES) do
    local corners, middles, area, volume, kinds = table.unpack(shape, 1, 5)
    for kind, count in pairs(kinds) do
      for mirror = -1, 1, 2 do
        local mesh = load(one_cell(corners, middles, kind, count, mirror))
        t.equal(mesh.vertex_count, count - ((kind == 29 or kind == 37) and 1 or 0), "type " .. kind)
        t.near(measures.area_and_volume(mesh), area, 1e-5, "type " .. kind)
        if volume then check_solid(mesh, area, volume, "type " .. kind) end
        t.equal(helpers.warnings, {})
      end
    end
  end
end)

t.case("prisms of five and six sides", function()
  local outline = { { 0, 0 }, { 2, 0 }, { 2, 1 }, { 2, 2 }, { 0, 2 }, { 0, 1 } }
  for sides = 5, 6 do
    local points = {}
    for i = 0, 2 * sides - 1 do
      points[i + 1] = { outline[i % sides + 1][1], outline[i % sides + 1][2], i // sides }
    end
    check_solid(load(one_cell(points, "", 10 + sides, #points, 1)), 16, 4)
  end
end)

t.case("a wedge that is stored as a hexahedron matches its neighbours", function()
  local points = { table.unpack(WEDGE) }
  points[7] = { 0, 0, 2 }
  local mesh = load { points = points, cells = { { 0, 1, 2, 2, 3, 4, 5, 5 }, { 3, 4, 5, 6 } }, types = { 12, 10 } }
  t.equal(mesh:face_numbers(), { 1, 1, 1, 1, 2, 2, 2 })
  check_solid(mesh, 3.5 + 2 ^ 0.5 + 3 ^ 0.5 / 2, 2 / 3)
end)

t.case("polyhedra, in all three layouts", function()
  for name, bytes in pairs(vtk.HOUSES) do
    local mesh = helpers.load(name, bytes).mesh
    t.equal(mesh:face_numbers(), { 1, 1, 1, 1, 1, 2, 2, 2, 2 }, name)
    check_solid(mesh, 5 + 2 * 2.5 ^ 0.5, 1.5, name)
  end
  helpers.refuses("m.vtk", vtk.HOUSES["house.vtk"]:gsub("31 6 4", "31 7 4"), "cell 1 is a polyhedron")
end)

t.case("structured grids of each kind", function()
  for name, bytes in pairs(vtk.GRIDS) do
    local model = helpers.load(name, bytes)
    t.equal({ model:bounds() }, { { 10, 0, -1 }, { 14, 3, 0 } }, name)
    t.equal({ model.mesh:face_data "cell", model.mesh:vertex(6) }, { model.mesh:face_numbers(), { 14, 3, 0 } }, name)
    check_solid(model.mesh, 38, 12, name)
  end
  local image = "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS %s\n"
  local cube = helpers.load("m.vtk", image:format "6 5 4").mesh
  t.equal(cube:face_numbers(), load(vtk.block(5, 4, 3)):face_numbers())
  t.equal(helpers.load("m.vtk", image:format "3 1 4").mesh:face(6), { 8, 9, 12, 11 })
  t.equal(helpers.load("m.vtk", image:format "1 3 1").mesh:line(2), { 2, 3 })
end)

t.case("a ghost cell covers faces and shows none; a hidden one does neither", function()
  for flags, area in pairs { [1] = 5, [32] = 6 } do
    local block = vtk.block(2, 1, 1)
    block.CellData = { { "vtkGhostType", "UInt8", { 0, flags } } }
    t.equal(measures.area_and_volume(load(block)), area)
    local ghosts = "SCALARS vtkGhostType unsigned_char\n0 " .. flags
    t.equal(helpers.load("m.vtk", vtk.GRIDS["image.vtk"] .. ghosts).mesh.face_count, area)
  end
end)

t.case("polydata numbers its single points, lines, polygons and strips in turn", function()
  for name, bytes in pairs { ["m.vtp"] = vtk.xml(vtk.MIXED), ["m.vtk"] = vtk.legacy(vtk.MIXED) } do
    local faces, points = table.unpack(helpers.load(name, bytes).children)
    t.equal({ faces.mesh:face_numbers(), faces.mesh:face_data "kind" }, { { 3, 4, 4 }, { 30, 40, 40 } })
    t.equal(
      { faces.mesh:line(1), faces.mesh:face_normal(4), faces.mesh:face_normal(4, 2) },
      { { 1, 4, 3 }, { 0, 0, 1 }, { 0, 0, 1 } }
    )
    t.equal({ points.mesh:vertex_numbers(), points.mesh:vertex_data "T" }, { { 7 }, { 7 } })
    helpers.warned(helpers.warnings, "lines and single points have in cell arrays are left out: kind")
  end
end)

t.case("particles are a cloud, and the data of their cells goes to the points", function()
  local particles =
    { points = vtk.SQUARE, Verts = { { 0, 1 }, { 2 }, { 3 } }, CellData = { { "mass", "Int32", { 5, 6, 7 } } } }
  t.equal(
    { helpers.load("m.vtp", vtk.xml(particles)).mesh:vertex_data "mass", helpers.warnings },
    { { 5, 5, 6, 7 }, {} }
  )
  t.equal(helpers.load("m.vtp", vtk.xml { points = vtk.SQUARE }).mesh.vertex_count, 4)
end)

t.case("curves run through their middle points, and what cannot be shown is named", function()
  local cells = { { 0, 1, 2, 3 }, { 0, 1, 2, 3 }, { 0, 1 }, { 0, 1, 2, 3, 3, 3, 3 }, {} }
  local mesh = load { points = vtk.SQUARE, cells = cells, types = { 35, 41, 7, 69, 0 } }
  t.equal({ mesh:line(1), mesh:face_numbers() }, { { 1, 3, 4, 2 }, { 4 } })
  helpers.warned(helpers.warnings, "types are left out: 41", "show nothing: 1", "drawn by their corners: 1")
end)

t.case("pieces are numbered one after the other, in one file or in several", function()
  local first, second = vtk.block(2, 2, 2), vtk.block(1, 1, 1)
  second.CellData = { { "cell", "Float32", { 9 } }, { "only here", "UInt8", { 1 } } }
  local folder = t.folder()
  t.write(folder .. "/parts/0.vtu", vtk.xml(first))
  t.write(folder .. "/parts/1.vtu", vtk.xml(second, { format = "raw" }))
  local list = "<VTKFile><PUnstructuredGrid><PPoints/>"
    .. '<Piece Source="parts/0.vtu"/><Piece Source="parts/1.vtu"/></PUnstructuredGrid></VTKFile>'
  for _, mesh in ipairs { load { first, second }, pw.load(t.write(folder .. "/m.pvtu", list)).mesh } do
    t.equal(
      { mesh:face_data "cell", mesh:face(9), mesh:vertex_data("point number", 29) },
      { mesh:face_numbers(), { 28, 32, 34, 30 }, 2 }
    )
    local missing = mesh:face_data("only here", 1)
    t.ok(missing ~= missing and mesh:face_data("only here", 9) == 1)
  end
  t.raises(
    function() pw.load(t.write(folder .. "/m.pvtu", (list:gsub("parts/1.vtu", "m.pvtu")))) end,
    "lists other files"
  )
end)
