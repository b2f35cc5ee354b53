-- A mesh whose vertices have all been moved, and which has only been refitted, against one that is made anew.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local MOVES = {
  { "waves", "f32", function(p) return { p.x, 0.2 * math.sin(9 * p.x) * math.cos(7 * p.z), p.z } end },
  { "a bend far from the origin", "f64", function(p) return { 4e6 + p.z, p.x * p.x, p.x } end },
  { "a shuffle", "f64", function() return { math.random(), math.random(), math.random() } end },
}

local function hits()
  local found = {}
  for x = 80, 240, 8 do
    local hit = pw.pick(x, 125)
    table.insert(found, hit and { hit.face, hit.position, hit.normal } or false)
  end
  return found
end

for _, case in ipairs(MOVES) do
  local name, type, move = table.unpack(case)
  t.case("it looks and picks the same after " .. name, function()
    math.randomseed(5)
    t.resize(stage.WIDTH, stage.HEIGHT)
    pw.window:set { simplify = false, antialias = false }
    local object =
      pw.add { mesh = pw.mesh.plane { segments = 36, rings = 30 }, style = "solid_wire", edges = "feature" }
    local mesh, vertices, faces = object.mesh, {}, {}
    t.frame()
    for vertex = 1, mesh.vertex_count do
      vertices[vertex] = move(mesh:vertex(vertex))
    end
    for face = 1, mesh.face_count do
      faces[face] = mesh:face(face)
    end
    local version, given = mesh.version, pw.array(vertices, { type = type })
    mesh:set { vertices = given }
    t.ok(mesh.version ~= version)
    pw.camera:fit(object)
    local found, picture = { hits(), { object:bounds() } }, stage.picture()
    object.mesh = pw.mesh.new { vertices = given:list(), faces = faces }
    t.near(found, { hits(), { object:bounds() } })
    -- The triangles keep their old order, which decides the odd pixel where wires overlap.
    local count, first = stage.differences(picture, stage.picture(), 1)
    t.ok(count < 20, ("%d pixels differ, from %s"):format(count, first))
  end)
end
