-- The whole scene as plain data, for comparing one moment with another.
local pw = require "pickwire"

local function copy(value)
  if type(value) == "function" then return "function" end
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in pairs(value) do
    result[key] = copy(item)
  end
  return result
end

local function mesh_state(mesh)
  local state = { labels = mesh:faces_by_data "label", columns = mesh:face_data_names() }
  for _, name in ipairs(mesh:vertex_data_names()) do
    table.insert(state, { name, mesh:vertex_data(name).type, mesh:vertex_data(name):list() })
  end
  for vertex = 1, mesh.vertex_count do
    state[#state + 1] = mesh:vertex(vertex)
  end
  for face = 1, mesh.face_count do
    state[#state + 1] = mesh:face_color(face) or false
  end
  return state
end

local plain = {}

---With `identities`, the same state also means the very same objects.
return function(identities)
  local all, places, state = pw.all(), {}, {}
  for i, object in ipairs(all) do
    places[object] = i
  end
  for i, object in ipairs(all) do
    local props = object:properties()
    props.parent, props.data = places[props.parent], copy(props.data)
    if type(props.mesh) == "string" then -- Without asking for obj.mesh, which would give the object a mesh of its own.
      plain[props.mesh] = plain[props.mesh] or mesh_state(pw.mesh[props.mesh]())
      props.mesh = plain[props.mesh]
    elseif props.mesh then
      props.mesh = mesh_state(props.mesh)
    end
    props.id = identities and object.id or nil
    state[i] = props
  end
  return state
end
