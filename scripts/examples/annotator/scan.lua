-- The scan and its labels. A face's label is face data, and their list is in the scan's `data`, so undo covers both.
-- points.lua has what differs for a cloud.
local pw = require "pickwire"

local scan = { ELEMENT = "face", COLUMN = "label", MAX_LABELS = 2000 }

-- Face data: the colour that a label covers, as 0xRRGGBBAA, or 0 for none. Undo and an exported PLY keep it too.
local OWN_COLOR = "own_color"

local PALETTE = { "#e8604c", "#f2b134", "#5cc46c", "#4aa3f0", "#b07cf0", "#f07cc0", "#3fd0c9", "#c4d64a" }

---@class annotator.Label
---@field id number What its faces or points hold; never 0, which is no label.
---@field name string
---@field color string

---@return pw.Object? model Nil while none is open. It has no transform, so the world is the file's own space.
function scan.model() return pw.all("scan")[1] end

---@return boolean
function scan.is_cloud()
  local mesh = scan.model() and scan.model().mesh
  return mesh ~= nil and mesh.face_count == 0 and mesh.line_count == 0
end

---@return pw.Object[] parts Those with faces.
function scan.parts()
  local all, parts = { scan.model() }, {}
  for _, object in ipairs(all) do
    table.move(object.children, 1, #object.children, #all + 1, all)
    if object.mesh and object.mesh.face_count > 0 then parts[#parts + 1] = object end
  end
  return parts
end

---@return integer
function scan.face_count()
  local count = 0
  for _, part in ipairs(scan.parts()) do
    count = count + part.mesh.face_count
  end
  return count
end

---@return annotator.Label[]
function scan.labels()
  local model = scan.model()
  return model and model.data.labels or {}
end

---@param id? number
---@return annotator.Label?
---@return integer? place
function scan.label(id)
  for i, label in ipairs(scan.labels()) do
    if label.id == id then return label, i end
  end
end

---@param id? number By default one above the highest.
---@return annotator.Label
function scan.add_label(id)
  local labels, highest = scan.labels(), 0
  for _, label in ipairs(id and {} or labels) do
    highest = math.max(highest, math.floor(label.id))
  end
  id = id or highest + 1
  labels[#labels + 1] = { id = id, name = "Label " .. id, color = PALETTE[#labels % #PALETTE + 1] }
  return labels[#labels]
end

---@param mesh pw.Mesh
---@param face integer
---@return boolean
local function is_labelled(mesh, face) return (mesh:face_data(scan.COLUMN, face) or 0) ~= 0 end

---@param mesh pw.Mesh
---@param face integer
local function keep_color(mesh, face)
  local color = mesh:face_color(face)
  if color then mesh:set_face_data(OWN_COLOR, face, tonumber((color:hex() .. "ff"):sub(2, 9), 16)) end
end

---@param mesh pw.Mesh
---@param face integer
local function restore_color(mesh, face)
  local own = math.tointeger(mesh:face_data(OWN_COLOR, face) or 0) or 0
  mesh:set_face_color(face, own ~= 0 and ("#%08x"):format(own & 0xFFFFFFFF) or nil)
  if own ~= 0 then mesh:set_face_data(OWN_COLOR, face, 0) end
end

---For a scan that another program labelled, whose labelled faces still show their own colours.
function scan.keep_colors()
  for _, part in ipairs(scan.parts()) do
    local mesh = part.mesh --[[@as pw.Mesh]]
    for _, faces in pairs(mesh:faces_by_data(scan.COLUMN)) do
      for _, face in ipairs(faces) do
        if (mesh:face_data(OWN_COLOR, face) or 0) == 0 then keep_color(mesh, face) end
      end
    end
  end
end

---@param mesh pw.Mesh
---@param faces integer[]
---@param label? annotator.Label Nil takes their label away.
function scan.paint(mesh, faces, label)
  for _, face in ipairs(faces) do
    local labelled = is_labelled(mesh, face)
    if label and not labelled then keep_color(mesh, face) end
    if labelled and not label then restore_color(mesh, face) end
  end
  mesh:set_face_data(scan.COLUMN, faces, label and label.id or 0)
  if label then mesh:set_face_color(faces, label.color) end
end

---Gives all the faces that have one label another, or none.
---@param id number
---@param label? annotator.Label
function scan.repaint(id, label)
  for _, part in ipairs(scan.parts()) do
    scan.paint(part.mesh, part.mesh:faces_by_data(scan.COLUMN)[id] or {}, label)
  end
end

---@param hit pw.Hit
---@return annotator.Label?
function scan.label_at(hit) return (scan.label(hit.object.mesh:face_data(scan.COLUMN, hit.face))) end

---@return table<number, {count: integer, area: number}?> totals By label.
function scan.totals()
  local totals = {}
  for _, part in ipairs(scan.parts()) do
    for id, tally in pairs(part.mesh:tally(scan.COLUMN)) do
      local before = totals[id] or { count = 0, area = 0 }
      totals[id] = { count = before.count + tally.faces, area = before.area + tally.area }
    end
  end
  return totals
end

---@return table<number, integer[]?> faces By label, ascending, in the file's own numbers.
function scan.faces_by_label()
  local parts, all = scan.parts(), {}
  if not parts[2] then return parts[1].mesh:faces_by_data(scan.COLUMN) end
  for _, part in ipairs(parts) do
    for id, faces in pairs(part.mesh:faces_by_data(scan.COLUMN)) do
      all[id] = table.move(faces, 1, #faces, #(all[id] or {}) + 1, all[id] or {})
    end
  end
  for _, faces in pairs(all) do
    table.sort(faces)
  end
  return all
end

---@alias annotator.MeshFinder fun(face: integer): pw.Mesh

---Makes a function that finds the part in which a face lies, by its number in the file.
---@return annotator.MeshFinder
function scan.mesh_finder()
  local parts, mesh_of = scan.parts(), {}
  local only = not parts[2] and parts[1].mesh
  for _, part in ipairs(only and {} or parts) do
    local mesh = part.mesh --[[@as pw.Mesh]]
    for _, face in ipairs(mesh:face_numbers()) do
      mesh_of[face] = mesh
    end
  end
  return function(face) return only or mesh_of[face] or error(("there is no face %s"):format(face), 0) end
end

---Makes a function that paints faces by their numbers in the file, whichever parts they lie in.
---@return fun(faces: integer[], label: annotator.Label?)
function scan.painter()
  local parts, mesh_of = scan.parts(), scan.mesh_finder()
  return function(faces, label)
    if not parts[2] then return scan.paint(parts[1].mesh, faces, label) end
    local shares = {}
    for _, face in ipairs(faces) do
      local mesh = mesh_of(face)
      shares[mesh] = shares[mesh] or {}
      table.insert(shares[mesh], face)
    end
    for mesh, share in pairs(shares) do
      scan.paint(mesh, share, label)
    end
  end
end

return scan
