-- What other programs see of a saved scene, and what becomes of their edits to it.
local helpers = require "helpers"
local pw = require "pickwire"
local saved = require "saved"
local t = require "pickwire.test"

local function save(root) return saved.open(saved.write(root)) end

local function add_scene()
  local root = pw.add { name = "root", data = { level = 3 } }
  local box = pw.add { name = "box", parent = root, mesh = "box", color = "red", rotation = { 0, 370, 0 } }
  box:set { tags = { "crate" }, style = "solid_wire", data = { weight = 2 } }
  box.mesh:set_face_data("load", 2, 0.1)
  pw.add { name = "ball", parent = root, mesh = "sphere", x = 3, alpha_mode = "mask", cull = "back", lit = false }
  pw.add { name = "ghost", parent = root, mesh = "cone", visible = false }
  pw.add { name = "note", parent = root, text = "Hello" }
  return root
end

t.case("a sphere has the normals that it is shaded with, and flat faces need none", function()
  local function attributes_of(props)
    local file = save(pw.add(props))
    return file:primitive(file.json.nodes[1]).attributes, file
  end
  local attributes, file = attributes_of { mesh = "sphere" }
  local positions = file:vectors(attributes.POSITION)
  for i, normal in ipairs(file:vectors(attributes.NORMAL)) do
    t.near(normal, positions[i]:normalized(), 0.06)
  end
  t.equal(attributes_of({ mesh = "sphere", crease_angle = 0 }).NORMAL, nil)
  t.equal(attributes_of({ mesh = "box" }).NORMAL, nil)
  attributes, file = attributes_of { mesh = "box", crease_angle = 100 }
  t.near(file:vectors(attributes.NORMAL)[1], file:vectors(attributes.POSITION)[1]:normalized(), 1e-3)
end)

t.case("only the vertices on a crease are written twice", function()
  -- A strip of three squares: a slight bend, and then a right angle.
  local vertices, faces = {}, {}
  for i, point in ipairs { { 0, 0.1 }, { 1, 0 }, { 2, 0 }, { 2, 1 } } do
    vertices[2 * i - 1], vertices[2 * i] = { point[1], 0, point[2] }, { point[1], 1, point[2] }
    if i > 1 then
      faces[#faces + 1] = { 2 * i - 3, 2 * i - 1, 2 * i }
      faces[#faces + 1] = { 2 * i - 3, 2 * i, 2 * i - 2 }
    end
  end
  local file = save(pw.add { mesh = pw.mesh.new { vertices = vertices, faces = faces } })
  local normals = file:vectors(file:primitive(file.json.nodes[1]).attributes.NORMAL)
  t.equal(#normals, 10)
  t.near({ normals[5], normals[9] }, { { 0, 0, 1 }, { -1, 0, 0 } }, 1e-3)
  t.equal(file:load().mesh.vertex_count, 8)
end)

t.case("a pin and a label have the size that they have when the model fills a window", function()
  local part = pw.add { name = "part", mesh = "box", scale = { 2, 3, 6 } }
  pw.add { name = "pin", parent = part, mesh = "sphere", fixed_size = true, scale = 10, y = 0.5 }
  pw.add { name = "label", parent = part, text = "HH", font_size = 20, align = "bottom_left", z = 0.5 }
  local file, point = save(part), 7 / 720
  file:load()
  t.equal({ pw.find("pin").scale, pw.find("pin").fixed_size, #pw.all() }, { { 10, 10, 10 }, true, 3 })
  file.json.asset.extras = nil
  for _, node in ipairs(file.json.nodes) do
    node.extras = nil
  end
  file:load()
  local low, high = pw.find("pin"):bounds()
  t.near({ high - low, (high + low) / 2 }, { pw.vec3(10, 10, 10) * point, { 0, 1.5, 0 } }, 1e-4)
  low, high = pw.find("label"):bounds()
  t.near((high - low).y, 0.73 * 20 * point, 2 * point) -- DejaVu's capitals are 0.73 of an em.
  t.ok(low.x > 0 and low.y > 0 and pw.find("label").children[1].texture)
end)

t.case("written again with no change, it is whole and nothing is said", function()
  local root = add_scene()
  pw.add { parent = root, mesh = "rect", color = "#ff000080", rotation = { 10, 90, 20 }, shear = { 0.5, 0, 0 } }
  pw.add { parent = root, mesh = "cone", color = "#ff000040", alpha_mode = "mask", winding = "cw", cull = "back" }
  local before = {}
  for i, object in ipairs(pw.all()) do
    before[i] = object:properties()
    before[i].parent, before[i].mesh = nil, object.mesh and helpers.faces_of(object.mesh)
  end
  save(root):load()
  t.equal({ #pw.all(), helpers.warnings }, { #before, {} })
  for i, object in ipairs(pw.all()) do
    local after = object:properties()
    after.parent, after.mesh = nil, object.mesh and helpers.faces_of(object.mesh)
    t.equal(after, before[i])
  end
end)

t.case("edits to names, transforms, the tree and extras show, and the rest stays", function()
  local file = save(add_scene())
  local box, box_index = file:node "box"
  local ball, ball_index = file:node "ball"
  box.name, box.rotation, box.translation, box.children = "chest", { 0, 0, 1, 0 }, { 0, 5, 0 }, { ball_index }
  box.extras.owner = "Ann"
  ball.translation, ball.matrix = nil, { 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1 }
  table.insert(file.json.nodes, { name = "new", mesh = ball.mesh, extras = { tags = { "x" } } })
  file:node("root").children = { box_index, #file.json.nodes - 1 }
  local root = file:load()
  t.equal(helpers.names_of(pw.all()), { "root", "chest", "ball", "new" })
  local chest, new = root.children[1], pw.find "new"
  t.near({ pw.find("ball"):bounds() }, { { -2, 4, -1 }, { 0, 6, 1 } }, 1e-6)
  t.equal({ chest.tags, chest.style, chest.data }, { { "crate" }, "solid_wire", { weight = 2, owner = "Ann" } })
  t.equal({ chest.mesh.face_count, chest.mesh:face_data("load", 2) }, { 6, 0.1 })
  t.equal({ new.tags, new.data, new.mesh ~= nil }, { {}, { tags = { "x" } }, true })
end)

t.case("edits to materials show, and a mesh that is taken away is gone", function()
  local file = save(add_scene())
  local red, ball = file:material(file:node "box"), file:material(file:node "ball")
  red.pbrMetallicRoughness.baseColorFactor, red.alphaMode, red.doubleSided = { 0, 0, 1, 0.5 }, "BLEND", false
  ball.alphaCutoff, ball.doubleSided, ball.extensions = 0.25, true, nil
  file:load()
  local box, sphere = pw.find "box", pw.find "ball"
  t.equal({ box.color, box.cull, box.rotation }, { pw.color(0, 0, 1, 0.5), "back", { 0, 370, 0 } })
  t.equal({ sphere.alpha_mode, sphere.alpha_cutoff, sphere.cull, sphere.lit }, { "mask", 0.25, "none", true })
  file:node("box").mesh = nil
  file:load()
  t.equal({ pw.find("box").mesh, pw.find("box").tags }, { nil, { "crate" } })
end)

t.case("moved vertices show, and the mesh keeps its polygons and face data", function()
  local root = add_scene()
  local vertices = { { 1e7, 0, 0.1 }, { 1e7 + 2, 0, 0.1 }, { 1e7 + 2, 1, 0.1 }, { 1e7, 1, 0.1 } }
  pw.add { name = "far", parent = root, mesh = pw.mesh.new { vertices = vertices, faces = { { 1, 2, 3, 4 } } } }
  local file = save(root)
  for _, node in ipairs { file:node "box", file.json.nodes[file:node("far").children[1] + 1] } do
    file:map_vectors(file:primitive(node).attributes.POSITION, function(p) return p.y > 0 and p + { 0, 1, 0 } or p end)
  end
  file:load()
  local box, far = pw.find "box", pw.find("far").mesh
  t.near(select(2, box:bounds()).y, 1.5)
  t.equal({ box.mesh.face_count, box.mesh:face_data("load", 2), helpers.warnings }, { 6, 0.1, {} })
  t.equal({ far:face(1), far:vertex(1) }, { { 1, 2, 3, 4 }, vertices[1] })
  t.near(far:vertex(3), { 1e7 + 2, 2, 0.1 }, 1e-6)
end)

t.case("edited colours and triangles show, and what they displace is said", function()
  local rect = pw.add { name = "rect", mesh = "rect", lit = false }
  rect.mesh:set_face_color(1, "red")
  local file = save(rect)
  local primitive = file:primitive(file:node "rect")
  t.equal(file:load().mesh:face_color(1), pw.color "red")
  file:overwrite(primitive.attributes.COLOR_0, ("<I2I2I2I2"):pack(0, 65535, 0, 65535):rep(4))
  file:load()
  helpers.look_at(0, 0, 2)
  t.equal(helpers.pixel_at { 0, 0, 0 }, { 0, 255, 0 })
  t.contains(helpers.warnings[1], "face colours, face data or exact coordinates of meshes are left out: 'rect'")
  file.json.accessors[primitive.indices + 1].count = 3
  t.equal(file:load().mesh.triangle_count, 1)
end)

t.case("with its buffer rearranged, the nodes keep their properties and what is lost is said", function()
  local file = save(add_scene())
  file:repack()
  local root = file:load()
  local box = pw.find "box"
  t.equal({ root.data, box.tags, box.color, box.mesh.face_count }, { { level = 3 }, { "crate" }, pw.color "red", 12 })
  t.equal({ pw.find("note").text, pw.find("note").children, #helpers.warnings }, { "Hello", {}, 2 })
  t.contains(helpers.warnings[1], "hidden and screen objects are left out: 'ghost'")
  t.contains(helpers.warnings[2], "'box' and 1 more")
end)

t.case("objects that shared a mesh share it no longer if one has been given another", function()
  local root, mesh = add_scene(), pw.mesh.box {}
  for _, name in ipairs { "a", "b", "c" } do
    pw.add { name = name, parent = root, mesh = mesh }
  end
  local file = save(root)
  file:node("c").mesh = file:node("ball").mesh
  file:load()
  t.ok(pw.find("a").mesh == pw.find("b").mesh)
  t.equal(pw.find("c").mesh.triangle_count, pw.find("ball").mesh.triangle_count)
end)
