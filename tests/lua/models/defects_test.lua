local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local function reversed(face) return { face[4], face[3], face[2], face[1] } end

local function cube_defects(change)
  local faces = table.move(samples.CUBE_FACES, 1, 6, 1, {})
  change(faces)
  return pw.mesh.new({ vertices = samples.CUBE_VERTICES, faces = faces }):defects()
end

local function sorted(edges)
  local names = {}
  for i, edge in ipairs(edges) do
    names[i] = math.min(table.unpack(edge)) .. "-" .. math.max(table.unpack(edge))
  end
  table.sort(names)
  return names
end

t.case("the built-in solids have none, seams and poles included", function()
  for _, name in ipairs { "box", "sphere", "cylinder", "cone", "torus" } do
    t.equal(pw.add({ mesh = name }).mesh:defects(), { borders = {}, non_manifold = {}, flipped = {} }, name)
  end
end)

t.case("a missing face leaves its edges open", function()
  local defects = cube_defects(function(faces) table.remove(faces, 4) end)
  t.equal({ sorted(defects.borders), defects.flipped }, { { "5-6", "5-8", "6-7", "7-8" }, {} })
end)

t.case("a wall inside makes edges with three faces", function()
  local defects = cube_defects(function(faces) faces[7] = { 1, 2, 7, 8 } end)
  t.equal({ sorted(defects.non_manifold), sorted(defects.borders) }, { { "1-2", "7-8" }, { "1-8", "2-7" } })
end)

t.case("the faces of a solid that point inwards are flipped, however many they are", function()
  for mask = 0, 63 do
    local expected = {}
    local defects = cube_defects(function(faces)
      for i = 1, 6 do
        if mask >> (i - 1) & 1 == 1 then
          faces[i], expected[#expected + 1] = reversed(faces[i]), i
        end
      end
    end)
    t.equal(defects.flipped, expected)
  end
end)

t.case("a part answers in the file's numbers", function()
  helpers.load "parts.obj"
  t.equal(sorted(pw.find("back").mesh:defects().borders), { "3-4", "3-8", "4-8" })
end)
