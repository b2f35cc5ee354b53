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

---@param inspector pw.Inspector
return function(inspector)
  local owner, marks = pw.scope(), nil

  ---@param wanted boolean
  local function refresh(wanted)
    if marks then marks:close() end
    marks, inspector.defects = nil, nil
    if not wanted then return end
    marks, inspector.defects = owner:run(pw.scope), { borders = 0, non_manifold = 0, flipped = 0 }
    for _, part in ipairs(inspector.parts) do
      local defects = part.mesh:defects()
      for _, kind in ipairs(kinds) do
        local found = defects[kind.name]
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
  pw.on("inspector:loaded", function() refresh(inspector.defects ~= nil) end)
end
