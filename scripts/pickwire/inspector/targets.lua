-- The parts that a command acts on: the one under the pointer, or else those that were clicked.
local card = require "pickwire.tool.card"
local pw = require "pickwire"

local targets = {}

---@param model pw.Object
---@return pw.Object[] parts
---@return pw.Object[] objects
function targets.parts_of(model)
  local objects, parts = { model }, {}
  for _, object in ipairs(objects) do
    local children = object.children
    table.move(children, 1, #children, #objects + 1, objects)
    if object.mesh then parts[#parts + 1] = object end
  end
  return parts, objects
end

---@param hit? pw.Hit
---@return pw.Object?
function targets.part_of(hit)
  local object = hit and hit.object
  return object and not object.removed and not object.overlay and object.mesh and object or nil
end

---@return pw.Object[]
function targets.list()
  local hovered = targets.part_of(pw.pointer.hit)
  return hovered and { hovered } or pw.selection:list()
end

---@param inspector pw.Inspector
function targets.start(inspector)
  local marked = {}
  pw.on("selection", function()
    for _, part in ipairs(marked) do
      if not part.removed then part.highlight = false end
    end
    marked = pw.selection:list()
    for _, part in ipairs(marked) do
      part.highlight = card.ACCENT
    end
  end)
  local options = { undo = false, priority = -1, label = "Choose a part" }
  pw.bind("click", function(e) pw.selection:set { #inspector.parts > 1 and targets.part_of(e.hit) or nil } end, options)
  pw.bind("shift+click", function(e)
    local part = targets.part_of(e.hit)
    if part then pw.selection:toggle(part) end
  end, { undo = false, priority = -1, label = "Choose another part" })
end

return targets
