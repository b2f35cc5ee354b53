-- An Array goes wherever a list of numbers, vectors, colours or faces does.
local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a row is a vector, a rotation or a colour", function()
  local rows = pw.array { { 1, 2, 3 }, { 0, 0.5, 1 } }
  local bytes = pw.array({ 255, 0, 51 }, { type = "u8" })
  local box = pw.add { position = rows[1], rotation = rows[1], scale = rows[1], color = rows[2], wire_color = bytes }
  t.equal({ box.position, box.rotation, box.scale }, { { 1, 2, 3 }, { 1, 2, 3 }, { 1, 2, 3 } })
  t.equal({ box.color, box.wire_color }, { { 0, 0.5, 1 }, { 1, 0, 0.2 } })
  t.equal(pw.vec3(1, 1, 1) + rows[1]:slice(1, 2), { 2, 3, 1 })
  box:animate({ position = rows[2], color = bytes }, 0.1)
  t.settle()
  t.equal({ box.position, box.color }, { { 0, 0.5, 1 }, { 1, 0, 0.2 } })
  t.equal(pw.view({ area = pw.array { 0, 0, 0.5, 1 } }).area, { 0, 0, 0.5, 1 })
  t.raises(function() box.position = rows end, "not one of 2 x 3")
  t.raises(function() box.position = pw.array.zeros(4) end, "at most 3 numbers")
  t.raises(function() box.position = pw.array { 1, 0 / 0, 3 } end, "the y of position")
  t.raises(function() box.color = rows[1] end, "the g of color must be from 0 to 1")
end)

t.case("areas take Arrays, and give them", function()
  local box = pw.add { mesh = "sphere" }
  t.frame()
  local lasso = { { 600, 300 }, { 700, 320 }, { 650, 400 } }
  for _, element in ipairs { "face", "edge", "vertex" } do
    local listed = pw.pick_area({ lasso = lasso, element = element })[1]
    local found = pw.pick_area({ lasso = pw.array(lasso), element = element, array = true })[1]
    t.ok(#listed.elements > 1)
    t.equal({ found.object, found.elements.type, found.elements:list() }, { box, "u32", listed.elements })
  end
  t.equal(pw.pick_area { rect = pw.array { 600, 300, 50, 50 }, array = true }, { box })
end)

local SHAPE = {
  vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 }, { 2, 0, 0.5 }, { 2, 1, 0.5 } },
  faces = { { 1, 2, 3, 4 }, { 2, 5, 6, 3 } },
  lines = { { 1, 3, 5 } },
  normals = { { 0, 0, 2 }, { 0, 1, 1 }, { 1, 0, 1 }, { 0, 0, 1 }, { 0, 0, 1 }, { 1, 1, 1 } },
  uvs = { { 0, 0 }, { 0.5, 0 }, { 0.5, 1 }, { 0, 1 }, { 1, 0 }, { 1, 1 } },
  colors = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 0 }, { 0, 1, 1 }, { 1, 0, 1 } },
}

local function saved(mesh)
  local path, object = t.folder() .. "/mesh.glb", pw.add { mesh = mesh }
  pw.save(path, object)
  object:remove()
  return t.read(path)
end

t.case("a mesh from Arrays is the mesh from lists", function()
  local want = saved(pw.mesh.new(SHAPE))
  for _, type in ipairs { "f64", "f32" } do
    local arrays, rows = {}, {}
    for key, list in pairs(SHAPE) do
      arrays[key] = pw.array(list, { type = (key == "faces" or key == "lines") and "u16" or type })
      rows[key] = { table.unpack(arrays[key]) }
    end
    t.ok(saved(pw.mesh.new(arrays)) == want, type)
    t.ok(saved(pw.mesh.new(rows)) == want, type .. " rows")
    arrays.colors = pw.array(arrays.colors * 255, { type = "u8" })
    local mesh = pw.mesh.new(arrays)
    arrays.vertices[1][1] = 9
    t.ok(saved(mesh) == want, "bytes for colours, and a later change")
  end
  local triangles = pw.mesh.new { vertices = pw.array(SHAPE.uvs), faces = pw.array { { 0, 1, 2 } } + 1 }
  t.equal({ triangles:face(1), triangles:vertex(3) }, { { 1, 2, 3 }, { 0.5, 1, 0 } })
end)

t.case("an Array that does not fit a mesh is refused, and changes nothing", function()
  local mesh = pw.mesh.new(SHAPE)
  local before = saved(mesh)
  for message, change in pairs {
    ["vertices needs 2 or 3 numbers in each row, but the Array has 1"] = { vertices = pw.array.zeros(18) },
    ["the y of vertices[2]"] = { vertices = pw.array { { 0, 0 }, { 0, 0 / 0 } } },
    ["faces[1] names vertex 0, but the mesh has 6 vertices, numbered from 1 (add 1"] = { faces = pw.array.zeros(1, 3) },
    ["faces[1] names vertex 1.5"] = { faces = pw.array { { 1, 1.5, 2 } } },
    ["faces needs at least 3"] = { faces = pw.array { { 1, 2 } } },
    ["colors has 5 entries"] = { colors = pw.array.zeros(5, 3) },
    ["the r of colors[1] must be from 0 to 1"] = { colors = pw.array.zeros(6, 3) + 255 },
  } do
    t.raises(function() mesh:set(change) end, message)
  end
  t.ok(saved(mesh) == before)
end)

t.case("elements are extracted by Arrays", function()
  local mesh = pw.mesh.new(SHAPE)
  for key, list in pairs { faces = { 2 }, vertices = { 5, 2 }, edges = { { 1, 2 }, { 5, 6 } } } do
    t.ok(saved(mesh:extract { [key] = pw.array(list) }) == saved(mesh:extract { [key] = list }), key)
  end
end)

t.case("the select tool and the widgets take Arrays", function()
  local select, ui, u = require "pickwire.select" { mode = "edge" }, require "pickwire.ui", require "pickwire.ui.test"
  local object, chosen = pw.add { mesh = pw.mesh.new(SHAPE) }, {}
  select.set_elements { { object = object, elements = pw.array({ { 2, 1 } }, { type = "u32" }) } }
  t.equal(select.elements()[1].elements, { { 1, 2 } })
  ui.panel {
    ui.choice { items = pw.array({ 10, 20 }, { type = "u8" }), bind = { chosen, "size" } },
    ui.list { items = pw.array { 0.5, 1.5 }, rows = 2, bind = { chosen, "time" } },
    ui.color { "Paint", presets = pw.array { { 0, 1, 0 } }, bind = { object, "color" } },
  }
  for _, name in ipairs { "20", "1.5", "Paint", "#00ff00" } do
    u.click(name)
  end
  t.equal({ chosen, object.color }, { { size = 20, time = 1.5 }, pw.color "lime" })
end)
