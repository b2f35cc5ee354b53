-- Random changes to the scene, of every kind.
local pw = require "pickwire"

local random = math.random

local function any(list) return list[random(math.max(#list, 1))] end
local function point() return { random(-3, 3), random(-3, 3), random(-3, 3) / 7 } end
local function color() return any { "red", "gold", "teal", "white" } end

local function on_mesh(edit)
  return function(object)
    if object.mesh then edit(object.mesh) end
  end
end

local function on_data(edit)
  return function(object)
    if type(object.data) == "table" then edit(object.data) end
  end
end

local EDITS = {
  function(object) object[any { "x", "y", "z" }] = random(-3, 3) end,
  function(object) object:set { position = point(), rotation = point(), color = color() } end,
  function(object)
    object.name, object.tags = any { "a", "b", "c" }, { color() }
  end,
  function(object)
    object.style, object.outline = any { "wire", "solid" }, any { true, false, "red" }
  end,
  function(object) object.uniforms[any { "a", "b" }] = random(3) end,
  function(object) object.mesh = any { "box", "rect", pw.mesh.plane(), any(pw.all()):properties().mesh } end,
  function(object) object.data = any { { n = 1, list = {} }, 5, "text" } end,
  function(object) pcall(object.set, object, { parent = any(pw.all()) }) end,
  function(object) object.parent = nil end,
  function(object) pw.add { parent = object, mesh = "box", data = { list = {} } } end,
  function(object) return #pw.all() < 25 and object:clone() end,
  function(object) object:remove() end,
  on_data(function(data) data[any { "n", "m" }] = any { 1, 2, { deep = {} }, false } end),
  on_data(function(data) data.list = data.list and table.move({ random(9) }, 1, 1, #data.list + 1, data.list) end),
  on_mesh(function(mesh) mesh:set_vertex(random(mesh.vertex_count), point()) end),
  on_mesh(function(mesh) mesh:set_face_color(random(mesh.face_count), random(4) > 1 and color() or nil) end),
  on_mesh(function(mesh) mesh:set_face_data("label", { random(mesh.face_count), 1 }, random(0, 2)) end),
  on_mesh(function(mesh) mesh:set_vertex_data(any { "a", "b" }, random(mesh.vertex_count), any { 0, 1, -1, 0.5 }) end),
  on_mesh(function(mesh)
    local values = pw.array.zeros(mesh.vertex_count, any { "u8", "f32" }) + random(3)
    mesh:set_vertex_data(any { "a", "b" }, random(3) > 1 and values)
  end),
  on_mesh(function(mesh)
    local vertices = {}
    for i = 1, mesh.vertex_count do
      vertices[i] = point()
    end
    mesh:set { vertices = vertices }
  end),
  on_mesh(function(mesh) mesh:set { vertices = { point(), point(), point() }, faces = { { 1, 2, 3 } } } end),
}

return function()
  local object = any(pw.all())
  if not object or random(12) == 1 then return pw.add { mesh = "rect", data = { n = 1 } } end
  any(EDITS)(object)
end
