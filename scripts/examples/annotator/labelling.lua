-- What can be done with labels, whether they lie on a mesh's faces or on a cloud's points.
local points = require "points"
local pw = require "pickwire"
local scan = require "scan"

local labelling = {}

---@return table kind `points` or `scan`, which have the same functions for painting and counting.
local function kind() return scan.is_cloud() and points or scan end

local function show()
  if scan.is_cloud() then points.show() end
end

---@return annotator.Label
function labelling.add()
  local label = kind().add_label()
  show()
  return label
end

---@param label annotator.Label
---@param color string
function labelling.recolor(label, color)
  label.color = color
  kind().repaint(label.id, label)
  show()
end

---Gives a cloud's label, and its points, another class.
---@param label annotator.Label
---@param id integer
function labelling.renumber(label, id)
  local old = label.id
  label.id = id
  points.repaint(old, label)
  show()
end

---@param label annotator.Label
function labelling.remove(label)
  kind().repaint(label.id, nil)
  table.remove(scan.labels(), (select(2, scan.label(label.id))))
  show()
end

---@param area table For `pw.pick_area`.
---@param label? annotator.Label Nil erases.
function labelling.paint_area(area, label)
  area.element, area.tag, area.array = kind().ELEMENT, "scan", scan.is_cloud()
  for _, found in ipairs(pw.pick_area(area)) do
    kind().paint(found.object.mesh, found.elements, label)
  end
end

---@return table<number, {count: integer, area: number?}?> totals By label.
function labelling.totals() return kind().totals() end

---@param hit pw.Hit
---@return annotator.Label?
function labelling.label_at(hit) return kind().label_at(hit) end

return labelling
