local pw = require "pickwire"
local t = require "pickwire.test"

-- A strip of quads, 1 wide and 2 deep, that turns by the given degrees before each.
local function strip(turns)
  local vertices, faces, x, y, heading = { { 0, 0, 0 }, { 0, 0, 2 } }, {}, 0, 0, 0
  for i, turn in ipairs(turns) do
    if turn then
      heading = heading + math.rad(turn)
      x, y = x + math.cos(heading), y + math.sin(heading)
    end
    vertices[2 * i + 1], vertices[2 * i + 2] = { x, y, 0 }, { x, y, 2 }
    faces[i] = { 2 * i - 1, 2 * i, 2 * i + 2, 2 * i + 1 }
  end
  return pw.mesh.new { vertices = vertices, faces = faces }
end

t.case("a flood stops at creases, at its spread and at other values", function()
  local mesh = strip { 0, 10, 10, 10, 50, 0 }
  t.equal(mesh:flood(2), { 1, 2, 3, 4, 5, 6 })
  t.equal(mesh:flood(2, { crease = 20 }), { 1, 2, 3, 4 })
  t.equal(mesh:flood(1, { spread = 25 }), { 1, 2, 3 })
  t.equal(mesh:flood(6, { crease = 0 }), { 5, 6 })
  t.equal(mesh:flood(1, { same = "label" }), { 1, 2, 3, 4, 5, 6 })
  mesh:set_face_data("label", { 3, 4 }, 7)
  t.equal(mesh:flood(1, { same = "label" }), { 1, 2 })
  t.equal(mesh:flood(4, { same = "label" }), { 3, 4 })
end)

t.case("a face with no area neither stops a flood nor lets it past a crease", function()
  t.equal(strip({ 0, false, 0, false, 90 }):flood(1, { crease = 30 }), { 1, 2, 3, 4 })
  t.equal(strip({ false, 0, 90 }):flood(1, { spread = 30 }), { 1, 2 })
end)

t.case("a flood and a tally go by the file's numbers", function()
  local path = t.folder() .. "/two.obj"
  t.write(path, "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 0 2 0\no a\nf 1 2 3\no b\nf 1 2 3\nf 1 3 4\n")
  local mesh = pw.load(path).children[2].mesh
  t.equal(mesh:flood(3), { 2, 3 })
  mesh:set_face_data("label", mesh:flood(3), 4)
  t.equal(mesh:tally "label", { [4] = { faces = 2, area = 6 } })
  t.raises(function() mesh:flood(1) end, "there is no face 1")
  t.raises(function() mesh:flood(2, { crease = 200 }) end, "from 0 to 180")
  t.raises(function() mesh:flood(2, { creas = 20 }) end, "crease")
end)

t.case("a tally counts faces that lie apart", function()
  local mesh = strip { 0, 30, 30, 30, 30 }
  t.equal(mesh:tally "label", {})
  mesh:set_face_data("label", { 1, 2, 5 }, 1)
  mesh:set_face_data("label", 3, -2.5)
  t.near(mesh:tally "label", { { faces = 3, area = 6 }, [-2.5] = { faces = 1, area = 2 } }, 1e-5)
end)
