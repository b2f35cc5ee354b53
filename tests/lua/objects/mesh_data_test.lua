-- Named data on vertices and faces, and vertices that all move at once.
local pw = require "pickwire"
local t = require "pickwire.test"

local function square()
  local corners = { { 0, 0 }, { 2, 0 }, { 2, 2 }, { 0, 2 } }
  return pw.add({ mesh = pw.mesh.new { vertices = corners, faces = { { 1, 2, 3 }, { 1, 3, 4 } } } }).mesh
end

local function cloud(count) return pw.add({ mesh = pw.mesh.new { vertices = pw.array.zeros(count, 3, "f32") } }).mesh end

local function act(fn) pw.undoable("edit", fn) end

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
  local mesh = cloud(400000)
  mesh:set_vertex_data("class", pw.array.zeros(400000, "f64"))
  pw.history.max_bytes = 100000
  for step = 1, 50 do
    act(function() mesh:set_vertex_data("class", { step, 399000 + step }, step) end)
  end
  for _ = 1, 50 do
    t.ok(pw.undo())
  end
  t.equal(mesh:vertex_data("class"):sum(), 0)
  for step = 1, 3 do
    act(function() mesh:set_vertex_data("class", mesh:vertex_data "class" + step) end)
  end
  t.ok(pw.undo() and not pw.undo(), "a whole array counts in full")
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

local function hits()
  local found = {}
  for x = 300, 980, 34 do
    local hit = pw.pick(x, 380)
    table.insert(found, hit and { hit.face, hit.position, hit.normal } or false)
  end
  return found
end

t.case("moved vertices look and pick like a mesh that is made anew", function()
  math.randomseed(5)
  local moves = {
    function(p) return { p.x, 0.2 * math.sin(9 * p.x) * math.cos(7 * p.z), p.z } end,
    function(p) return { 4e6 + p.z, p.x * p.x, p.x } end,
    function() return { math.random(), math.random(), math.random() } end,
  }
  pw.window:set { simplify = false, antialias = false }
  for i, move in ipairs(moves) do
    local object = pw.add { mesh = pw.mesh.plane { segments = i < 3 and 40 or 12, rings = 40 }, style = "solid_wire" }
    local mesh, vertices, faces = object.mesh, {}, {}
    picture()
    for vertex = 1, mesh.vertex_count do
      vertices[vertex] = move(mesh:vertex(vertex))
    end
    for face = 1, mesh.face_count do
      faces[face] = mesh:face(face)
    end
    local version, given = mesh.version, pw.array(vertices, { type = i == 1 and "f32" or "f64" })
    mesh:set { vertices = given }
    t.ok(mesh.version ~= version)
    pw.camera:fit(object)
    local moved, look = { hits(), { object:bounds() } }, picture()
    object.mesh = pw.mesh.new { vertices = given, faces = faces }
    t.near(moved, { hits(), { object:bounds() } })
    t.ok(i == 3 or picture() == look) -- Among crossing faces, the order of drawing decides a few pixels.
    object:remove()
  end
end)

t.case("moving the vertices is undone, with the normals that it dropped, and a drag keeps one copy", function()
  local corners, slant = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, { 1, 0, 1 }
  local mesh = pw.mesh.new { vertices = corners, faces = { { 1, 2, 3 } }, normals = { slant, slant, slant } }
  pw.add { mesh = mesh }
  local before = picture()
  pw.history.max_bytes = 4000
  act(function() mesh:set_vertex_data("T", { 0, 0, 0 }) end)
  act(function()
    for step = 1, 500 do
      mesh:set { vertices = { { 0, 0 }, { 1, 0 }, { 0, 1 + step / 500 } } }
      mesh:set_vertex_data("T", { step, step, step })
    end
  end)
  pw.undo()
  t.ok(picture() == before and pw.history.can_undo)
  pw.redo()
  t.equal({ mesh:vertex(3), mesh:vertex_data("T", 1) }, { { 0, 2, 0 }, 500 })
  local wild = pw.array({ { 0, 0, 0 }, { 1, 0, 0 }, { 0, 0 / 0, 0 } }, { type = "f32" })
  t.raises(function() mesh:set { vertices = wild } end, "vertex 3 is not a finite number")
  t.equal(mesh:vertex(3), { 0, 2, 0 })
end)
