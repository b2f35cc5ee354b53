-- Writes VTK files for the tests, in each of the formats' many spellings, from one description of a dataset.
local vtk = {}

local PACKING = { Float32 = "f", Float64 = "d", Int32 = "i4", Int64 = "i8", UInt8 = "B", Int16 = "i2" }
local LEGACY_TYPES = {
  Float32 = "float",
  Float64 = "double",
  Int32 = "int",
  Int64 = "vtktypeint64",
  UInt8 = "unsigned_char",
  Int16 = "short",
}

local function flat(rows)
  local values = {}
  for _, row in ipairs(rows) do
    row = type(row) == "table" and row or { row }
    table.move(row, 1, #row, #values + 1, values)
  end
  return values
end

local function width_of(rows) return type(rows[1]) == "table" and #rows[1] or 1 end

local function packed(order, kind, values) return (order .. PACKING[kind]:rep(#values)):pack(table.unpack(values)) end

local function ends_of(lists)
  local ends = {}
  for i, list in ipairs(lists) do
    ends[i] = (ends[i - 1] or 0) + #list
  end
  return ends
end

function vtk.base64(bytes)
  local alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  return (
    bytes:gsub("..?.?", function(group)
      local bits, text = (">I3"):unpack(group .. "\0\0"), ""
      for k = 0, 3 do
        local digit = (bits >> 18 - 6 * k & 63) + 1
        text = text .. (k <= #group and alphabet:sub(digit, digit) or "=")
      end
      return text
    end)
  )
end

-- Both compressors can store bytes as they are.
local COMPRESSORS = {
  vtkZLibDataCompressor = function(bytes)
    local a, b = 1, 0
    for i = 1, #bytes do
      a = (a + bytes:byte(i)) % 65521
      b = (b + a) % 65521
    end
    return "\x78\1\1" .. ("<I2I2"):pack(#bytes, ~#bytes & 0xFFFF) .. bytes .. (">I2I2"):pack(b, a)
  end,
  vtkLZ4DataCompressor = function(bytes)
    return (#bytes < 15 and string.char(#bytes << 4) or string.char(0xF0, #bytes - 15)) .. bytes
  end,
}

-- The header and the body of a binary array.
local function framed(bytes, how)
  local count = (how.big_endian and ">" or "<") .. (how.wide and "I8" or "I4")
  if not how.compressor then return count:pack(#bytes), bytes end
  local header, body = count:pack((#bytes + 31) // 32) .. count:pack(32) .. count:pack(#bytes % 32), ""
  for at = 1, #bytes, 32 do
    local block = COMPRESSORS[how.compressor](bytes:sub(at, at + 31))
    header, body = header .. count:pack(#block), body .. block
  end
  return header, body
end

-- A dataset has `points`, and either `cells` with their `types`, or any of `Verts`, `Lines`, `Polys` and `Strips`.
-- Its `PointData` and `CellData` are lists of {name, type, rows}. `more_cells` are further arrays of <Cells>.
-- `how` has the `format` (ascii, binary, raw or base64), `compressor`, `big_endian` and `wide`.
function vtk.xml(pieces, how)
  pieces, how = pieces.points and { pieces } or pieces, how or {}
  local format, appended = how.format or "ascii", ""
  local function array(name, kind, rows)
    local tag = ('<DataArray type="%s" Name="%s" NumberOfComponents="%d" '):format(kind, name, width_of(rows))
    if format == "ascii" then
      return ('%sformat="ascii">\n%s\n</DataArray>\n'):format(tag, table.concat(flat(rows), " "))
    end
    local header, body = framed(packed(how.big_endian and ">" or "<", kind, flat(rows)), how)
    local text = how.compressor and vtk.base64(header) .. vtk.base64(body) or vtk.base64(header .. body)
    if format == "binary" then return ('%sformat="binary">\n%s\n</DataArray>\n'):format(tag, text) end
    local offset = #appended
    appended = appended .. (format == "raw" and header .. body or text)
    return ('%sformat="appended" offset="%d"/>\n'):format(tag, offset)
  end
  local function element(name, arrays, attributes)
    local text = ""
    for _, entry in ipairs(arrays or {}) do
      text = text .. array(table.unpack(entry))
    end
    return ("<%s %s>\n%s</%s>\n"):format(name, attributes or "", text, name)
  end
  local function lists(cells, ...)
    return {
      { "connectivity", how.wide and "Int64" or "Int32", flat(cells) },
      { "offsets", "Int32", ends_of(cells) },
      ...,
    }
  end
  local kind, body = pieces[1].cells and "UnstructuredGrid" or "PolyData", ""
  for _, piece in ipairs(pieces) do
    local counts, inner = "", element("Points", { { "Points", piece.point_type or "Float32", piece.points } })
    for _, name in ipairs { "Verts", "Lines", "Polys", "Strips" } do
      counts = counts .. (piece[name] and (' NumberOf%s="%d"'):format(name, #piece[name]) or "")
      inner = inner .. (piece[name] and element(name, lists(piece[name])) or "")
    end
    if piece.cells then
      counts = (' NumberOfCells="%d"'):format(#piece.cells)
      inner = inner
        .. element("Cells", lists(piece.cells, { "types", "UInt8", piece.types }, table.unpack(piece.more_cells or {})))
    end
    inner = inner
      .. element("PointData", piece.PointData, piece.point_roles)
      .. element("CellData", piece.CellData, piece.cell_roles)
    body = body .. ('<Piece NumberOfPoints="%d"%s>\n%s</Piece>\n'):format(#piece.points, counts, inner)
  end
  local opening = '<?xml version="1.0"?>\n<VTKFile type="%s" byte_order="%sEndian" header_type="UInt%d"%s>\n'
  return (opening .. "<%s>\n%s</%s>\n%s</VTKFile>\n"):format(
    kind,
    how.big_endian and "Big" or "Little",
    how.wide and 64 or 32,
    how.compressor and (' compressor="%s"'):format(how.compressor) or "",
    kind,
    body,
    kind,
    appended ~= "" and ('<AppendedData encoding="%s">\n _%s\n</AppendedData>\n'):format(format, appended) or ""
  )
end

-- The same dataset as a legacy file. `how` has `binary`, and `offsets` for the layout of version 5.1.
function vtk.legacy(dataset, how)
  how = how or {}
  local function values(kind, rows)
    return (how.binary and packed(">", kind, flat(rows)) or table.concat(flat(rows), " ")) .. "\n"
  end
  local function lists(keyword, cells)
    if how.offsets then
      return ("%s %d %d\nOFFSETS vtktypeint64\n"):format(keyword, #cells + 1, #flat(cells))
        .. values("Int64", { 0, ends_of(cells) })
        .. "CONNECTIVITY vtktypeint64\n"
        .. values("Int64", cells)
    end
    local counted = {}
    for i, cell in ipairs(cells) do
      counted[i] = { #cell, table.unpack(cell) }
    end
    return ("%s %d %d\n"):format(keyword, #cells, #flat(counted)) .. values("Int32", counted)
  end
  local text = ("# vtk DataFile Version %s\nvtk output\n%s\nDATASET %s\nPOINTS %d float\n"):format(
    how.offsets and "5.1" or "3.0",
    how.binary and "BINARY" or "ASCII",
    dataset.cells and "UNSTRUCTURED_GRID" or "POLYDATA",
    #dataset.points
  ) .. values("Float32", dataset.points)
  local sections = "VERTICES=Verts LINES=Lines POLYGONS=Polys TRIANGLE_STRIPS=Strips CELLS=cells"
  for keyword, key in sections:gmatch "(%S+)=(%S+)" do
    text = text .. (dataset[key] and lists(keyword, dataset[key]) or "")
  end
  if dataset.cells then text = text .. ("CELL_TYPES %d\n"):format(#dataset.types) .. values("Int32", dataset.types) end
  for _, domain in ipairs { "Point", "Cell" } do
    local arrays = dataset[domain .. "Data"] or {}
    text = text
      .. (arrays[1] and ("%s_DATA %d\nFIELD FieldData %d\n"):format(domain:upper(), #arrays[1][3], #arrays) or "")
    for _, array in ipairs(arrays) do
      local name, kind, rows = table.unpack(array)
      text = text
        .. ("%s %d %d %s\n"):format(name:gsub(" ", "%%20"), width_of(rows), #rows, LEGACY_TYPES[kind])
        .. values(kind, rows)
    end
  end
  return text
end

-- A block of cubes, `x` by `y` by `z`. Each point has its number and its position as data, and each cell its number.
function vtk.block(x, y, z)
  local block, numbers, cell_numbers = { points = {}, cells = {}, types = {} }, {}, {}
  for i = 0, (x + 1) * (y + 1) * (z + 1) - 1 do
    local at = { i % (x + 1), i // (x + 1) % (y + 1), i // ((x + 1) * (y + 1)) }
    block.points[i + 1], numbers[i + 1] = at, i + 1
    if at[1] < x and at[2] < y and at[3] < z then
      local a, b = x + 1, (x + 1) * (y + 1)
      table.insert(block.cells, { i, i + 1, i + a + 1, i + a, i + b, i + b + 1, i + b + a + 1, i + b + a })
      block.types[#block.cells], cell_numbers[#block.cells] = 12, #block.cells
    end
  end
  block.PointData = { { "point number", "Int16", numbers }, { "place", "Float64", block.points } }
  block.CellData = { { "cell", "Int64", cell_numbers } }
  return block
end

vtk.SQUARE = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 } }

vtk.MIXED = {
  points = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 }, { 2, 0, 0 }, { 2, 1, 0 }, { 3, 3, 0 } },
  Verts = { { 6 } },
  Lines = { { 0, 3, 2 } },
  Polys = { { 0, 1, 2, 3 } },
  Strips = { { 2, 1, 5, 4 } },
  PointData = { { "T", "Float32", { 1, 2, 3, 4, 5, 6, 7 } } },
  CellData = { { "kind", "UInt8", { 10, 20, 30, 40 } } },
}

-- A cube as a polyhedron, some of whose faces are wound the wrong way, and a pyramid on top of it.
local CUBE_FACES = { { 0, 1, 3, 2 }, { 4, 5, 7, 6 }, { 0, 1, 5, 4 }, { 2, 3, 7, 6 }, { 0, 2, 6, 4 }, { 1, 3, 7, 5 } }
local STREAM = { 6 }
for _, face in ipairs(CUBE_FACES) do
  STREAM = flat { STREAM, 4, face }
end

local function house(first_cell, more_cells)
  local points = vtk.block(1, 1, 1).points
  points[9] = { 0.5, 0.5, 2.5 }
  return { points = points, cells = { first_cell, { 4, 5, 7, 6, 8 } }, types = { 42, 14 }, more_cells = more_cells }
end

local CORNERS = { 0, 1, 2, 3, 4, 5, 6, 7 }

vtk.HOUSES = {
  ["house.vtk"] = vtk.legacy(house(STREAM)),
  ["streams.vtu"] = vtk.xml(
    house(CORNERS, { { "faces", "Int32", STREAM }, { "faceoffsets", "Int32", { #STREAM, -1 } } })
  ),
  ["shared.vtu"] = vtk.xml(house(CORNERS, {
    { "face_connectivity", "Int32", flat(CUBE_FACES) },
    { "face_offsets", "Int32", ends_of(CUBE_FACES) },
    { "polyhedron_to_faces", "Int32", { 5, 4, 3, 2, 1, 0 } },
    { "polyhedron_offsets", "Int32", { 6, 6 } },
  })),
}

local HEAD = "# vtk DataFile Version 2.0\nA grid\nASCII\nDATASET "
local CELL_NUMBERS = "CELL_DATA 2\nSCALARS cell int\nLOOKUP_TABLE default\n1 2\n"

local function grid_xml(kind, attributes, inner)
  local cells = '<CellData><DataArray type="Int32" Name="cell">1 2</DataArray></CellData>'
  return ('<VTKFile><%s %s><Piece Extent="4 6 0 1 0 1">%s%s</Piece></%s></VTKFile>'):format(
    kind,
    attributes,
    cells,
    inner,
    kind
  )
end

local GRID_POINTS = {}
for i, at in ipairs(vtk.block(2, 1, 1).points) do
  GRID_POINTS[i] = ("%d %d %d"):format(10 + 2 * at[1], 3 * at[2], -at[3])
end
GRID_POINTS = table.concat(GRID_POINTS, "\n")

-- Each is two cells, from (10, 0, 0) to (14, 3, -1).
vtk.GRIDS = {
  ["image.vtk"] = HEAD .. "STRUCTURED_POINTS\nDIMENSIONS 3 2 2\nORIGIN 10 0 0\nSPACING 2 3 -1\n" .. CELL_NUMBERS,
  ["rectilinear.vtk"] = HEAD
    .. "RECTILINEAR_GRID\nDIMENSIONS 3 2 2\nX_COORDINATES 3 float\n10 12 14\nY_COORDINATES 2 int\n0 3\n"
    .. "Z_COORDINATES 2 double\n0 -1\n"
    .. CELL_NUMBERS,
  ["structured.vtk"] = HEAD
    .. "STRUCTURED_GRID\nDIMENSIONS 3 2 2\nPOINTS 12 float\n"
    .. GRID_POINTS
    .. "\n"
    .. CELL_NUMBERS,
  ["image.vti"] = grid_xml("ImageData", 'Origin="2 0 0" Spacing="2 3 1" Direction="1 0 0 0 1 0 0 0 -1"', ""),
  ["rectilinear.vtr"] = grid_xml(
    "RectilinearGrid",
    "",
    "<Coordinates>"
      .. ("|10 12 14|0 3|0 -1"):gsub("|([^|]+)", '<DataArray type="Float32">%1</DataArray>')
      .. "</Coordinates>"
  ),
  ["structured.vts"] = grid_xml(
    "StructuredGrid",
    "",
    '<Points><DataArray type="Float32" NumberOfComponents="3">' .. GRID_POINTS .. "</DataArray></Points>"
  ),
}

-- Every kind of attribute that a legacy file can have.
vtk.ATTRIBUTES = [[
# vtk DataFile Version 4.2
Units mm
ASCII
DATASET POLYDATA
FIELD FieldData 1
TIME 1 1 double
0.5
POINTS 3 float
0 0 0 1 0 0 0 1 0
METADATA
INFORMATION 1
NAME L2_NORM_RANGE LOCATION vtkDataArray
DATA 2 0 1

POLYGONS 1 4
3 0 1 2
CELL_DATA 1
TENSORS strain float
1 2 3 4 5 6 7 8 9
SCALARS pair double 2
LOOKUP_TABLE own
nan -inf
LOOKUP_TABLE own 1
1 0 0 1
POINT_DATA 3
SCALARS plain short
-1 0 1
COLOR_SCALARS paint 3
1 0 0 1 0 0 1 0 0
VECTORS U float
1 2 3 4 5 6 7 8 9
METADATA
COMPONENT_NAMES
u

w

NORMALS Normals float
0 0 1 0 0 1 0 0 1
TEXTURE_COORDINATES uv 2 float
0 0 1 0 0 1
GLOBAL_IDS id long
9007199254740993 2 3
FIELD FieldData 4
U 1 3 bit
1 0 1
NULL_ARRAY
names 1 3 string
first

third%20one
a%20b 1 3 unsigned_char
7 8 9
]]

function vtk.series(datasets)
  local text = '<?xml version="1.0"?>\n<VTKFile type="Collection"><Collection>\n'
  for _, dataset in ipairs(datasets) do
    text = text .. ('<DataSet timestep="%s" group="" part="0" file="%s"/>\n'):format(table.unpack(dataset))
  end
  return text .. "</Collection></VTKFile>\n"
end

return vtk
