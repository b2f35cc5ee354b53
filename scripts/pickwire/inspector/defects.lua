-- Marks open borders, non-manifold edges and flipped faces.
local kinds = require "pickwire.inspector.defect_kinds"
local pw = require "pickwire"

---Edges show faintly through the model too, so that none can hide behind it.
---@param marks pw.Scope
---@param part pw.Object
---@param kind pw.DefectKind
---@param found table
local function mark(marks, part, kind, found)
  local mesh = part.mesh:extract { [kind.elements] = found }
  marks:add { parent = part, mesh = mesh, color = kind.color, lit = false, pick = false, wire_width = 3, layer = 1 }
  if kind.elements ~= "edges" then return end
  local faint = pw.color(kind.color):with_alpha(0.35)
  marks:add {
    parent = part,
    mesh = mesh,
    color = faint,
    lit = false,
    pick = false,
    wire_width = 2,
    depth_test = "greater",
    depth_write = false,
  }
end

---@param part pw.Object
---@param edge integer[]
---@return string key The same for edges that lie in one place, as far as floats can tell.
---@return pw.Vec3 middle
---@return number length
local function locate(part, edge)
  local a, b = part:to_world(part.mesh:vertex(edge[1])), part:to_world(part.mesh:vertex(edge[2]))
  local first, second = ("fff"):pack(a.x + 0, a.y + 0, a.z + 0), ("fff"):pack(b.x + 0, b.y + 0, b.z + 0)
  return first < second and first .. second or second .. first, (a + b) / 2, a:distance(b)
end

---Where a file divides one surface into parts, their borders meet, and are not open.
---@param parts pw.Object[]
---@param defects table[] Each part's.
local function close_seams(parts, defects)
  local unmet, met = {}, {}
  for i, part in ipairs(parts) do
    for _, edge in ipairs(defects[i].borders) do
      local key, middle, length = locate(part, edge)
      local other = unmet[key]
      if other and other.middle:distance(middle) < 1e-3 * length then
        met[edge], met[other.edge], unmet[key] = true, true, nil
      else
        unmet[key] = { edge = edge, middle = middle }
      end
    end
  end
  for _, found in ipairs(defects) do
    local open = {}
    for _, edge in ipairs(found.borders) do
      if not met[edge] then open[#open + 1] = edge end
    end
    found.borders = open
  end
end

---@param inspector pw.Inspector
return function(inspector)
  local owner, marks = pw.scope(), nil

  ---@param wanted boolean
  local function refresh(wanted)
    if marks then marks:close() end
    marks, inspector.defects = nil, nil
    if not wanted then return end
    marks, inspector.defects = owner:run(pw.scope), { borders = 0, non_manifold = 0, flipped = 0 }
    local defects = {}
    for i, part in ipairs(inspector.parts) do
      defects[i] = part.mesh:defects()
    end
    if #defects > 1 then close_seams(inspector.parts, defects) end
    for i, part in ipairs(inspector.parts) do
      for _, kind in ipairs(kinds) do
        local found = defects[i][kind.name]
        inspector.defects[kind.name] = inspector.defects[kind.name] + #found
        if #found > 0 then mark(marks, part, kind, found) end
      end
    end
  end

  table.insert(inspector.commands, {
    key = "d",
    label = "Defects",
    run = function() refresh(not inspector.defects) end,
    value = function() return inspector.defects and "on" or "off" end,
  })
  local function find_again() refresh(inspector.defects ~= nil) end
  pw.on("inspector:loaded", find_again)
  pw.on("inspector:stepped", find_again)
end
