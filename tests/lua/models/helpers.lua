-- What the model tests share.
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local helpers = {}

-- Loads a sample, or `bytes` under that name. Warnings go into helpers.warnings.
function helpers.load(name, bytes, props)
  helpers.warnings = {}
  local function note(message) table.insert(helpers.warnings, message) end
  return pw.load(samples.write(name, bytes), props, { on_warning = note })
end

-- Loading must fail with the file's name and each of the parts, and add nothing.
function helpers.refuses(name, bytes, ...)
  local before = #pw.all()
  t.raises(function() helpers.load(name, bytes) end, name, ...)
  t.equal(#pw.all(), before)
end

-- Every beginning of the file must be refused as cut off, unless `is_whole(length)` says that it is a file too.
function helpers.refuses_cuts(name, bytes, is_whole)
  local path, before = samples.write(name, ""), #pw.all()
  for length = 1, #bytes - 1, #bytes // 700 + 1 do
    local file <close> = assert(io.open(path, "wb"))
    file:write(bytes:sub(1, length)):flush()
    local ok, result = pcall(pw.load, path, nil, { on_warning = function() end })
    local what = ("%s, cut to %d bytes of %d"):format(name, length, #bytes)
    if ok then result:remove() end
    if not (is_whole and is_whole(length)) then t.contains(ok and "it loads" or result, "cut off", what) end
    t.equal(#pw.all(), before, what)
  end
end

-- There must be one warning for each part, in any order, and no other.
function helpers.warned(warnings, ...)
  local all = table.concat(warnings, "\n")
  t.equal(#warnings, select("#", ...), all)
  for _, part in ipairs { ... } do
    t.contains(all, part)
  end
end

-- A PLY file. The header's lines are parted by semicolons, and those that start with a type are properties.
function helpers.ply(header, body, format)
  local lines = { "ply", ("format %s 1.0"):format(format or "ascii") }
  for line in header:gmatch "%s*([^;]+)" do
    local has_keyword = line:find "^element " or line:find "^comment " or line:find "^obj_info "
    lines[#lines + 1] = has_keyword and line or "property " .. line
  end
  return table.concat(lines, "\n") .. "\nend_header\n" .. body
end

-- A binary STL. Each facet is nine coordinates and then its attribute.
function helpers.stl(title, facets)
  local bytes = ("c80<I4"):pack(title, #facets)
  for _, facet in ipairs(facets) do
    bytes = bytes .. ("<ffffffffffffI2"):pack(0, 0, 0, table.unpack(facet))
  end
  return bytes
end

function helpers.faces_of(mesh)
  local faces = {}
  for _, number in ipairs(mesh:face_numbers()) do
    faces[number] = mesh:face(number)
  end
  return faces
end

function helpers.vertices_of(mesh)
  local vertices = {}
  for _, number in ipairs(mesh:vertex_numbers()) do
    vertices[number] = { mesh:vertex(number):unpack() }
  end
  return vertices
end

function helpers.names_of(objects)
  local names = {}
  for i, object in ipairs(objects) do
    names[i] = object.name or "?"
  end
  return names
end

-- Looks along -Z at a point, with `height` units in view.
function helpers.look_at(x, y, height)
  pw.camera:set { projection = "orthographic", height = height, target = { x, y, 0 }, position = { x, y, 20 } }
end

function helpers.pixel_at(point)
  t.frame()
  return { t.pixel(t.at(point)) }
end

-- A PNG of 2 x 1 pixels, red and then blue.
function helpers.write_image(path)
  local width, height = pw.window.width, pw.window.height
  t.resize(2, 1)
  local left = pw.add { mesh = "rect", space = "screen", position = { 0.5, 0.5 }, color = "red" }
  local right = pw.add { mesh = "rect", space = "screen", position = { 1.5, 0.5 }, color = "blue" }
  pw.screenshot(path)
  left:remove()
  right:remove()
  t.resize(width, height)
  return path
end

return helpers
