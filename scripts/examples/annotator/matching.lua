-- Notes name faces by number, and numbers mean other faces once a program has rewritten the scan. So notes also carry
-- what their faces looked like, and are held against the scan as it is now.
local pw = require "pickwire"
local scan = require "scan"

local matching = {}

local HEX, DIGITS = "%016x", 16 -- How a fingerprint is written.
local TOLERANCE = 1e-4 -- Of the scan's size: about what writing it with fewer decimals does.
local AREA_TOLERANCE = 1e-2
local SAMPLES, BATCH = 64, 256

---@return string
local function scan_fingerprint()
  local sum = 0
  for _, part in ipairs(scan.parts()) do
    sum = sum + part.mesh:fingerprint()
  end
  return HEX:format(sum)
end

---@param mesh pw.Mesh
---@param face integer
---@return pw.Vec3 middle The mean of its corners.
---@return number reach How far the farthest is from there.
local function middle_of(mesh, face)
  local corners, middle, reach = mesh:face(face), pw.vec3(0, 0, 0), 0
  for _, vertex in ipairs(corners) do
    middle = middle + mesh:vertex(vertex) / #corners
  end
  for _, vertex in ipairs(corners) do
    reach = math.max(reach, middle:distance(mesh:vertex(vertex)))
  end
  return middle, reach
end

---@param faces integer[]
---@param mesh_of annotator.MeshFinder
---@return pw.Vec3 middle That of a sample of them.
local function sample_middle(faces, mesh_of)
  local middle, count = pw.vec3(0, 0, 0), math.min(#faces, SAMPLES)
  for i = 0, count - 1 do
    local face = faces[i * #faces // count + 1]
    middle = middle + middle_of(mesh_of(face), face) / count
  end
  return middle
end

---@param faces integer[]
---@param mesh_of annotator.MeshFinder
---@return string fingerprints In hexadecimal, end to end.
local function fingerprints_of(faces, mesh_of)
  local texts, batch = {}, {} -- A string for each face would take most of the time of a save.
  for first = 1, #faces, BATCH do
    local count = math.min(BATCH, #faces + 1 - first)
    for i = 1, count do
      local face = faces[first + i - 1]
      batch[i] = mesh_of(face):fingerprint(face)
    end
    texts[#texts + 1] = HEX:rep(count):format(table.unpack(batch, 1, count))
  end
  return table.concat(texts)
end

---@param notes table
---@return integer[][] lists The faces of each label, and last those of the landmarks.
local function face_lists(notes)
  local lists, under_marks = {}, {}
  for i, label in ipairs(notes.labels or {}) do
    lists[i] = label.faces or {}
  end
  for _, mark in ipairs(notes.landmarks or {}) do
    under_marks[#under_marks + 1] = mark.face
  end
  lists[#lists + 1] = under_marks
  return lists
end

---@param notes table
---@return table geometry What `matching.fit` will need to know of the open scan.
function matching.describe(notes)
  local mesh_of, lists = scan.mesh_finder(), {}
  for i, faces in ipairs(face_lists(notes)) do
    lists[i] = { middle = sample_middle(faces, mesh_of), fingerprints = fingerprints_of(faces, mesh_of) }
  end
  local vertices = {}
  for i, mark in ipairs(notes.landmarks) do
    vertices[i] = mark.face and mark.vertex and mesh_of(mark.face):vertex(mark.vertex) or mark.position
  end
  return { fingerprint = scan_fingerprint(), lists = lists, vertices = vertices }
end

---Finds faces by their corners.
---@param lists integer[][]
---@param described table[]
---@return table<integer, integer>? numbers The new one for each old one, if all the faces are still there.
local function find_faces(lists, described)
  local first, next_alike, numbers = {}, {}, {} -- Faces that lie on each other are handed out in turn.
  for _, part in ipairs(scan.parts()) do
    local mesh = part.mesh --[[@as pw.Mesh]]
    local faces = mesh:face_numbers()
    for i = #faces, 1, -1 do
      local fingerprint = mesh:fingerprint(faces[i])
      first[fingerprint], next_alike[faces[i]] = faces[i], first[fingerprint]
    end
  end
  for i, faces in ipairs(lists) do
    local prints = described[i] and described[i].fingerprints or ""
    if #prints ~= DIGITS * #faces then return nil end
    for k, face in ipairs(faces) do
      local fingerprint = tonumber(prints:sub(DIGITS * (k - 1) + 1, DIGITS * k), 16) or 0
      if not numbers[face] then
        numbers[face] = first[fingerprint]
        if not numbers[face] then return nil end
        first[fingerprint] = next_alike[numbers[face]] or numbers[face]
      end
    end
  end
  return numbers
end

---@param notes table
---@param numbers table<integer, integer>
---@return boolean changed
local function renumber(notes, numbers)
  local changed = false
  for old, new in pairs(numbers) do
    changed = changed or old ~= new
  end
  for _, faces in ipairs(face_lists(notes)) do
    for k, face in ipairs(faces) do
      faces[k] = numbers[face]
    end
  end
  for _, mark in ipairs(notes.landmarks or {}) do
    mark.face = mark.face and numbers[mark.face]
  end
  return changed
end

---@param mark table
---@param mesh_of annotator.MeshFinder
---@param slack number
---@return boolean
local function is_on_its_face(mark, mesh_of, slack)
  local middle, reach = middle_of(mesh_of(mark.face), mark.face)
  return middle:distance(mark.position) <= 1.5 * reach + slack
end

---@param label table
---@return string difference
local function moved(label)
  local name = label.name or label.id
  return ('a scan in which the faces of "%s" lie elsewhere'):format(name)
end

---For faces that cannot be found exactly, as after rounding: sees whether their old numbers still lead to them.
---@param notes table
---@param described table[] Empty for notes of the first release.
---@return string? difference
local function compare(notes, described)
  local about, count, low, high = notes.scan, scan.face_count(), assert(scan.model()):bounds()
  local mesh_of, slack = scan.mesh_finder(), TOLERANCE * low:distance(high)
  if count ~= about.faces then return ("a scan of %s faces, and this one has %d"):format(about.faces, count) end
  local ok, off = pcall(function() return low:distance(about.bounds[1]) + high:distance(about.bounds[2]) end)
  if about.bounds and not (ok and off <= slack) then return "a scan with other bounds" end
  for i, label in ipairs(notes.labels or {}) do
    local middle = described[i] and described[i].middle
    if middle and sample_middle(label.faces or {}, mesh_of):distance(middle) > slack then return moved(label) end
  end
  for _, mark in ipairs(notes.landmarks or {}) do
    if mark.face and mark.position and not is_on_its_face(mark, mesh_of, slack) then
      return ('a scan in which the face under "%s" lies elsewhere'):format(mark.name)
    end
  end
end

---Vertices may have been renumbered even where faces have not.
---@param marks table[]
---@param places pw.Vector[] Where each one's vertex was. Without that, any corner of its face is believed.
local function find_vertices(marks, places)
  local mesh_of = scan.mesh_finder()
  for i, mark in ipairs(marks) do
    local mesh, least, noted = mark.face and mark.position and mesh_of(mark.face), math.huge, mark.vertex
    for _, vertex in ipairs(mesh and mesh:face(mark.face) or {}) do
      local distance = vertex == noted and not places[i] and 0
        or mesh:vertex(vertex):distance(places[i] or mark.position)
      if distance < least then
        least, mark.vertex = distance, vertex
      end
    end
  end
end

---@param labels table[] As the notes have them. They have been painted.
---@return string? difference
local function compare_areas(labels)
  local totals = scan.totals()
  for _, label in ipairs(labels) do
    local area = totals[label.id] and totals[label.id].area or 0
    if label.area and math.abs(area - label.area) > AREA_TOLERANCE * label.area then return moved(label) end
  end
end

---Gives the notes the numbers that their faces and vertices have in the open scan, and has them put on it. Raises if
---they are for another scan.
---@param notes table
---@param apply fun()
---@return boolean renumbered Whether any face has a new number.
function matching.fit(notes, apply)
  local function refuse_if(difference)
    if difference then error(("it is not for this scan, but for %s"):format(difference), 0) end
  end
  local geometry = notes.geometry or {}
  local is_same = geometry.fingerprint == scan_fingerprint()
  local numbers = not is_same and geometry.lists and find_faces(face_lists(notes), geometry.lists)
  if not (is_same or numbers) then refuse_if(compare(notes, geometry.lists or {})) end
  local renumbered = numbers and renumber(notes, numbers) or false
  find_vertices(notes.landmarks or {}, geometry.vertices or {})
  apply()
  if not (is_same or numbers) then refuse_if(compare_areas(notes.labels or {})) end
  return renumbered
end

---In a PLY the labels move with their faces, but another program leaves the landmarks in its header as they were.
---Those whose numbers no longer fit keep their places and lose their numbers.
---@param marks table[]
---@return string[] names Of those.
function matching.fit_landmarks(marks)
  local mesh_of, names, low, high = scan.mesh_finder(), {}, assert(scan.model()):bounds()
  for _, mark in ipairs(marks) do
    local ok, fits = pcall(is_on_its_face, mark, mesh_of, TOLERANCE * low:distance(high))
    if mark.face and not (ok and fits) then
      names[#names + 1], mark.face, mark.vertex = tostring(mark.name), nil, nil
    end
  end
  find_vertices(marks, {})
  return names
end

return matching
