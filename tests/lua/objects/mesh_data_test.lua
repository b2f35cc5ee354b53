-- Named data on vertices and faces, and vertices that all move at once.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"

local function square()
  local corners = { { 0, 0 }, { 2, 0 }, { 2, 2 }, { 0, 2 } }
  return pw.add({ mesh = pw.mesh.new { vertices = corners, faces = { { 1, 2, 3 }, { 1, 3, 4 } } } }).mesh
end

local function act(fn) pw.undoable("edit", fn) end

-- The bytes that the history would count for what `fn` does.
local function cost(fn)
  local step = core.new_step()
  core.record_into(step)
  fn()
  core.record_into(nil)
  local bytes, large = step:finish()
  step:free()
  for _, more in pairs(large) do
    bytes = bytes + more
  end
  return bytes
end

t.case("data is set and read whole, or an element at a time", function()
  local mesh = square()
  t.equal({ mesh:vertex_data "T", mesh:vertex_data("T", 1), mesh:vertex_data_names() }, { [3] = {} })
  mesh:set_vertex_data("T", pw.array({ 1, 2, 3, 4 }, { type = "i16" }))
  mesh:set_vertex_data("U", { { 1, 0, 0 }, pw.vec3(0, 1, 0), { 0, 0, 1 }, { 1, 1, 1 } })
  mesh:set_face_data("T", { { 1, 2 }, { 3, 4 } })
  mesh:set_vertex_data("T", { 2, 4 }, -5)
  mesh:set_vertex_data("U", pw.array { 3 }, pw.vec3(7, 8, 9))
  mesh:set_face_data("T", 1, { 0.5, 6 })
  t.equal({ mesh:vertex_data "T", mesh:vertex_data("T").type }, { { 1, -5, 3, -5 }, "i16" })
  t.equal(mesh:vertex_data("U", 3).y, 8)
  t.equal({ mesh:face_data("T", 1), mesh:face_data("T").shape }, { { 0.5, 6 }, { 2, 2 } })
  t.equal({ mesh:vertex_data_names(), mesh:face_data_names() }, { { "T", "U" }, { "T" } })
  t.equal(mesh:extract({ faces = { 2 } }):vertex_data "T", { 1, 3, -5 })
  mesh:set_vertex_data("T", false)
  t.equal({ mesh:vertex_data_names(), mesh:face_data_names() }, { { "U" }, { "T" } })
end)

t.case("a mesh takes and gives values, not references", function()
  local mesh, given = square(), pw.array { 1, 2, 3, 4 }
  mesh:set_vertex_data("T", given)
  local taken = mesh:vertex_data "T"
  given[1], taken[2] = 10, 20
  mesh:set_vertex_data("T", 3, 30)
  t.equal({ given, taken, mesh:vertex_data "T" }, { { 10, 2, 3, 4 }, { 1, 20, 3, 4 }, { 1, 2, 30, 4 } })
end)

t.case("a type widens to hold a value exactly, and undo narrows it again", function()
  local mesh, types = square(), {}
  for vertex, value in ipairs { 200, -70000, 0.1 } do
    act(function() mesh:set_vertex_data("n", vertex, value) end)
    types[vertex] = mesh:vertex_data("n").type
  end
  t.equal({ types, mesh:vertex_data "n" }, { { "u8", "i32", "f64" }, { 200, -70000, 0.1, 0 } })
  t.ok(pw.undo() and pw.undo())
  t.equal({ mesh:vertex_data("n").type, mesh:vertex_data "n" }, { "u8", { 200, 0, 0, 0 } })
  pw.undo()
  t.equal(mesh:vertex_data_names(), {})
end)

t.case("wrong values are an error that names the cause, and change nothing", function()
  local mesh = square()
  mesh:set_vertex_data("T", { 1, 2, 3, 4 })
  local function refuses(message, ...)
    local arguments = table.pack(...)
    t.raises(function() mesh:set_vertex_data(table.unpack(arguments, 1, arguments.n)) end, message)
  end
  refuses("vertex data 'T' has 3 rows, but the mesh has 4 vertices", "T", pw.array { 1, 2, 3 })
  refuses("has 0 rows", "T", {})
  refuses("there is no vertex 5", "T", { 1, 5 }, 9)
  refuses("there is no vertex 5", "T", pw.array({ 1, 5 }, { type = "u32" }), 9)
  refuses("there is no vertex 0", "T", pw.array({ 1, 0 }, { type = "u32" }), 9)
  refuses("a vertex's number must be", "T", pw.array { 1, 1.5 }, 9)
  refuses("must have one column", "T", pw.array { { 1, 2 } }, 9)
  refuses("has 1 number, not 3", "T", 1, { 1, 2, 3 })
  refuses("the value must be a number or a vector", "T", 1, "hot")
  refuses("the value must be a number or a vector", "T", 1)
  refuses("the values must be an Array or a list", "T", nil)
  refuses("must not be empty", "", { 1, 2, 3, 4 })
  t.raises(function() mesh:set_face_data("T", { 1, 2, 3, 4 }) end, "face data 'T' has 4 rows, but the mesh has 2 faces")
  t.equal({ mesh:vertex_data "T", mesh:face_data_names() }, { { 1, 2, 3, 4 }, {} })
end)

t.case("a clone and a second load have data of their own", function()
  local path = t.write(t.folder() .. "/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
  local first = pw.load(path)
  first.mesh:set_vertex_data("T", { 1, 2, 3 })
  local clone = first:clone()
  clone.mesh:set_vertex_data("T", 1, 9)
  t.equal({ first.mesh:vertex_data "T", clone.mesh:vertex_data "T" }, { { 1, 2, 3 }, { 9, 2, 3 } })
  t.equal(pw.load(path).mesh:vertex_data_names(), {})
  local box = pw.add { mesh = "box" }
  box.mesh:set_face_data("n", 2, 5)
  t.equal({ box:clone().mesh:face_data("n", 2), pw.add({ mesh = "box" }).mesh:face_data_names() }, { 5, {} })
end)

t.case("undo leaves the rows that other code has written since", function()
  local mesh = square()
  act(function() mesh:set_vertex_data("n", 1, 1) end)
  mesh:set_vertex_data("n", 2, 0.5)
  pw.undo()
  t.equal(mesh:vertex_data "n", { 0, 0.5, 0, 0 })
end)

t.case("writes that cancel out leave no step", function()
  local mesh = square()
  mesh:set_vertex_data("n", { 1, 2, 3, 4 })
  act(function()
    mesh:set_vertex_data("n", { 2, 1 }, 7)
    mesh:set_vertex_data("n", 1, 1)
    mesh:set_vertex_data("n", 2, 2)
  end)
  t.equal(pw.history.can_undo, false)
end)

t.case("undo costs what was touched, however large the data", function()
  local mesh = pw.add({ mesh = pw.mesh.plane { segments = 399, rings = 249 } }).mesh
  mesh:set_vertex_data("class", pw.array.zeros(100000, "u8"))
  t.ok(cost(function() mesh:set_vertex_data("class", { 5, 99000 }, 1) end) < 300)
  local most = mesh:vertex_data("class"):where("==", 0)
  t.near(cost(function() mesh:set_vertex_data("class", most, 2) end), 225000, 5000)
  t.near(cost(function() mesh:set_vertex_data("class", pw.array.zeros(100000, "f32")) end), 100000, 300)
  local function drag()
    for step = 1, 5 do
      mesh:set { vertices = pw.array.zeros(100000, 3, "f32") }
      mesh:set_vertex_data("class", mesh:vertex_data "class" + step)
    end
  end
  drag()
  t.ok(cost(drag) < 2100000, "a drag keeps one copy of each")
end)

t.case("data stays while its count does, and comes back with an undo", function()
  local mesh = square()
  mesh:set_vertex_data("T", { 1, 2, 3, 4 })
  mesh:set_face_data("n", { 5, 6 })
  act(function() mesh:set { faces = { { 1, 2, 3, 4 } } } end)
  t.equal({ mesh:vertex_data "T", mesh:face_data_names() }, { { 1, 2, 3, 4 }, {} })
  act(function() mesh:set { vertices = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, faces = { { 1, 2, 3 } } } end)
  t.equal(mesh:vertex_data_names(), {})
  t.ok(pw.undo() and pw.undo())
  t.equal({ mesh:vertex_data "T", mesh:face_data "n" }, { { 1, 2, 3, 4 }, { 5, 6 } })
end)

local function picture()
  local path = t.folder() .. "/picture.png"
  pw.screenshot(path)
  return t.read(path)
end

t.case("moving the vertices is undone, with the normals that it dropped", function()
  local corners, slant = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, { 1, 0, 1 }
  local mesh = pw.mesh.new { vertices = corners, faces = { { 1, 2, 3 } }, normals = { slant, slant, slant } }
  pw.add { mesh = mesh }
  local before = picture()
  act(function() mesh:set_vertex_data("T", { 0, 0, 0 }) end)
  act(function()
    for step = 1, 5 do
      mesh:set { vertices = { { 0, 0 }, { 1, 0 }, { 0, 1 + step / 5 } } }
      mesh:set_vertex_data("T", { step, step, step })
    end
  end)
  pw.undo()
  t.ok(picture() == before and pw.history.can_undo)
  pw.redo()
  t.equal({ mesh:vertex(3), mesh:vertex_data("T", 1) }, { { 0, 2, 0 }, 5 })
  local wild = pw.array({ { 0, 0, 0 }, { 1, 0, 0 }, { 0, 0 / 0, 0 } }, { type = "f32" })
  t.raises(function() mesh:set { vertices = wild } end, "vertex 3 is not a finite number")
  t.equal(mesh:vertex(3), { 0, 2, 0 })
end)

t.case("a hit gives vertex data interpolated, a class as the nearest vertex has it, and face data", function()
  local mesh = pw.mesh.new { vertices = { { 0, 0 }, { 4, 0 }, { 4, 1 }, { 0, 1 } }, faces = { { 1, 2, 3, 4 } } }
  local object = pw.add { mesh = mesh }
  mesh:set_vertex_data("T", { 0, 4, 14, 10 }) -- x + 10 y
  mesh:set_vertex_data("U", { { 0, 0, 1 }, { 4, 0, 1 }, { 4, 1, 1 }, { 0, 1, 1 } })
  mesh:set_vertex_data("class", pw.array({ 1, 2, 3, 4 }, { type = "u8" }))
  mesh:set_face_data("n", { 7 })
  for _, place in ipairs { { 0.5, 0.9, 4 }, { 2.2, 0.1, 2 }, { 1.5, 0.1, 1 }, { 3.5, 0.7, 3 } } do
    local x, y, class = table.unpack(place)
    for _, hit in ipairs { pw.raycast({ x, y, 5 }, { 0, 0, -1 }), pw.pick(t.at { x, y, 0 }) } do
      t.near({ hit:data "T", hit:data "U" }, { hit.position.x + 10 * hit.position.y, hit.position + { 0, 0, 1 } })
      t.equal({ hit:data "class", hit:data "n", hit:data "other" }, { class, 7 })
    end
  end
  mesh:set_face_data("T", { -1 })
  local kept = pw.raycast({ 3, 0.25, 5 }, { 0, 0, -1 })
  local looks = { [5.5] = "T", [-1] = { data = "T", on = "face" }, [4] = { data = "T", colors = { "red" } } }
  for value, color_by in pairs(looks) do
    object.color_by = color_by
    t.near(kept:data "T", value)
  end
  object.color_by = nil
  local x, y = t.at { 4, 1, 0 }
  local snapped = pw.pick(x - 3, y + 3, { radius = 12, element = "vertex" })
  t.equal(snapped:data "T", 14)
  mesh:set_vertex_data("T", { 0 / 0, 0, 99, 0 })
  t.equal(snapped:data "T", 99)
  t.raises(function() snapped.data "T" end, "the name of the data")
  object:remove()
  t.equal(snapped:data "T", nil)
end)

t.case("a hit on a line or a point gives its data too", function()
  local line = pw.add { mesh = pw.mesh.new { vertices = { { 0, 0 }, { 2, 0 } }, lines = { { 1, 2 } } } }
  local points = pw.add { mesh = pw.mesh.new { vertices = { { 0, 1 }, { 2, 1 } } }, point_size = 9 }
  line.mesh:set_vertex_data("T", { 10, 30 })
  points.mesh:set_vertex_data("T", { 0.1, 0.7 })
  local x, y = t.at { 0.5, 0, 0 }
  local hit = pw.pick(x, y, { radius = 3 })
  t.near(hit:data "T", 10 + 10 * hit.position.x)
  t.equal(pw.pick(t.at { 2, 1, 0 }):data "T", 0.7)
end)
