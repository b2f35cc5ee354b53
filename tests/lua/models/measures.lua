-- The size of a mesh, worked out from its faces' corners.
local measures = {}

-- Its area, and the volume that it encloses, which is negative if its faces point inward.
function measures.area_and_volume(mesh)
  local area, volume, last, k = 0, 0, nil, 0
  for _, number in ipairs(mesh:face_numbers()) do
    last, k = number, number == last and k + 1 or 1
    local corners = mesh:face(number, k)
    local first = mesh:vertex(corners[1])
    for i = 3, #corners do
      local normal = (mesh:vertex(corners[i - 1]) - first):cross(mesh:vertex(corners[i]) - first)
      area, volume = area + normal:length() / 2, volume + normal:dot(first) / 6
    end
  end
  return area, volume
end

-- All that a mesh holds but its colours, as plain tables.
function measures.contents(mesh)
  local contents = { vertices = {}, faces = {}, numbers = { mesh:vertex_numbers(), mesh:face_numbers() }, data = {} }
  for i, number in ipairs(mesh:vertex_numbers()) do
    contents.vertices[i] = { mesh:vertex(number):unpack() }
  end
  for i, number in ipairs(mesh:face_numbers()) do
    contents.faces[i] = mesh:face(number)
  end
  for _, domain in ipairs { "vertex", "face" } do
    for _, name in ipairs(mesh[domain .. "_data_names"](mesh)) do
      local values = mesh[domain .. "_data"](mesh, name)
      contents.data[domain .. " " .. name] = { values.type, values.shape, values:bytes() }
    end
  end
  return contents
end

return measures
