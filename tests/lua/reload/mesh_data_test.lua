-- What a reload does with a mesh's named data.
local pw = require "pickwire"
local t = require "pickwire.test"

local function script(body)
  return 'local pw = require "pickwire"; local mesh = pw.add({ mesh = "rect" }).mesh; ' .. body
end

local function open(body)
  assert(t.scene(script(body)))
  return pw.all()[1].mesh
end

local function edit(body) return t.edit(script(body)) end
local function act(fn) pw.undoable("edit", fn) end

t.case("rows written at run time stay, but for those that the script now sets otherwise", function()
  local mesh = open "mesh:set_vertex_data('T', { 1, 2, 3, 4 })"
  act(function() mesh:set_vertex_data("T", { 1, 2 }, 9) end)
  assert(edit "mesh:set_vertex_data('T', { 1, 2, 3, 4 }) -- The same.")
  t.equal(mesh:vertex_data "T", { 9, 9, 3, 4 })
  assert(edit "mesh:set_vertex_data('T', { 1, 20, 30, 4 })")
  t.equal(mesh:vertex_data "T", { 9, 20, 30, 4 })
  assert(edit "mesh:set_vertex_data('T', { 1, 20, 30, 40 })")
  t.equal(mesh:vertex_data "T", { 9, 20, 30, 40 })
  pw.undo()
  t.equal(mesh:vertex_data "T", { 1, 20, 30, 40 }, "undo never overwrites what is newly declared")
end)

t.case("a whole array set at run time stays, or gives way whole", function()
  local mesh = open "mesh:set_vertex_data('T', { 1, 2, 3, 4 })"
  act(function() mesh:set_vertex_data("T", { 5, 6, 7, 8 }) end)
  assert(edit "mesh:set_vertex_data('T', { 1, 2, 3, 4 }); mesh:set_face_data('new', { 1 })")
  t.equal({ mesh:vertex_data "T", mesh:face_data "new" }, { { 5, 6, 7, 8 }, { 1 } })
  assert(edit "mesh:set_vertex_data('T', { 1, 2, 3, 0 })")
  t.equal({ mesh:vertex_data "T", mesh:face_data_names(), pw.undo() }, { { 1, 2, 3, 0 }, {}, false })
end)

t.case("data that only the user made stays, and a run does not see it", function()
  local mesh = open ""
  act(function() mesh:set_vertex_data("class", 3, 6) end)
  assert(edit "pw.state.seen = mesh:vertex_data_names(); mesh:set_vertex(1, { -1, -1 })")
  t.equal({ pw.state.seen, mesh:vertex_data "class" }, { {}, { 0, 0, 6, 0 } })
  assert(edit "mesh:set_vertex_data('class', 1, 2)")
  t.equal(mesh:vertex_data "class", { 2, 0, 6, 0 })
  pw.undo()
  t.equal(mesh:vertex_data "class", { 2, 0, 0, 0 })
end)

t.case("a reload that fails changes no data, of its own meshes or of those made at run time", function()
  local mesh = open "mesh:set_vertex_data('T', { 1, 2, 3, 4 })"
  local made = pw.add({ mesh = "rect" }).mesh
  pw.state.made = made
  made:set_vertex_data("T", { 1, 1, 1, 1 })
  mesh:set_vertex_data("T", 1, 9)
  t.ok(not edit [[mesh:set_vertex_data('T', 2, 0)
    local made = pw.state.made
    made:set_vertex_data('T', 2, 0.5) made:set_face_data('n', { 1 })
    made:set { vertices = pw.array.zeros(4, 3) }
    error 'no']])
  t.errors()
  t.equal(
    { mesh:vertex_data "T", made:vertex_data "T", made:face_data_names() },
    { { 9, 2, 3, 4 }, { 1, 1, 1, 1 }, {} }
  )
  t.equal(made:vertex(1), pw.mesh.rect():vertex(1))
end)

t.case("a file's data, relabelled and moved at run time, outlasts a reload", function()
  local path = t.folder() .. "/m.ply"
  local source = pw.add { mesh = "rect" }
  source.mesh:set_vertex_data("class", { 1, 1, 1, 1 })
  pw.save(path, source)
  local body = ('local pw = require "pickwire"; pw.state.seen = pw.load(%q).mesh:vertex_data("class", 2)'):format(path)
  assert(t.scene(body))
  local mesh = pw.all()[1].mesh
  mesh:set_vertex_data("class", 2, 5)
  mesh:set { vertices = { { 0, 0 }, { 3, 0 }, { 3, 3 }, { 0, 3 } } }
  assert(t.edit(body .. " -- Again."))
  t.equal(
    { pw.state.seen, pw.all()[1].mesh, mesh:vertex_data("class", 2), mesh:vertex(3) },
    { 1, mesh, 5, { 3, 3, 0 } }
  )
end)
