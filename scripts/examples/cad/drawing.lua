-- The drawing: one object for each shape, with the shape as its `data` and its place in the order as its `layer`.
-- Since that is all there is, the engine undoes every edit and keeps the drawing over a reload.
local looks = require "looks"
local pw = require "pickwire"
local shapes = require "shapes"
local ui = require "pickwire.ui"

local drawing = {}

---@param object pw.Object
---@param shape cad.Shape
local function show(object, shape)
  object:set(looks.body(shape)).data = shape
  if shape.kind == "dimension" then (object.children[1] or pw.add { parent = object }):set(looks.label(shape)) end
end

---@param list table<any, cad.Shape>
---@return boolean
local function accept(list)
  for _, shape in pairs(list) do
    local fault = shapes.fault(shape)
    if fault then
      ui.notify("Not done: " .. fault)
      return false
    end
  end
  return true
end

---@param objects? pw.Object[] By default, all.
---@return pw.Object[] objects From back to front.
function drawing.in_order(objects)
  local sorted, layers, is_sorted = {}, {}, true
  for i, object in ipairs(objects or pw.all "shape") do
    sorted[i], layers[object] = object, object.layer
    is_sorted = is_sorted and (i == 1 or layers[sorted[i - 1]] < layers[object])
  end
  if not is_sorted then table.sort(sorted, function(a, b) return layers[a] < layers[b] end) end
  return sorted
end

---@param objects? pw.Object[] By default, all.
---@return cad.Shape[] shapes From back to front.
function drawing.shapes(objects)
  local list = {}
  for i, object in ipairs(drawing.in_order(objects)) do
    list[i] = object.data
  end
  return list
end

---Puts shapes in front of the rest.
---@param list cad.Shape[]
---@return pw.Object[]
function drawing.add(list)
  local top, objects = 0, {}
  if not accept(list) then return objects end
  for _, object in ipairs(pw.all "shape") do
    top = math.max(top, object.layer)
  end
  for i, shape in ipairs(list) do
    objects[i] = pw.add { tags = { "shape", shape.kind }, layer = top + i }
    show(objects[i], shape)
  end
  return objects
end

---@param objects pw.Object[]
function drawing.remove(objects)
  for _, object in ipairs(objects) do
    object:remove()
  end
end

---@param point pw.Vec3
---@return string
local function key_of(point) return string.pack("dd", point.x, point.y) end

---Where each point of the edited shapes goes, but for points that another shape stays on.
---@param edits table<pw.Object, cad.Shape>
---@return table<string, pw.Vec3>
local function moved_points(edits)
  local moved = {}
  for object, new in pairs(edits) do
    local before, after = shapes.anchors(object.data), shapes.anchors(new)
    for i, point in ipairs(#before == #after and before or {}) do
      if point ~= after[i] then moved[key_of(point)] = after[i] end
    end
  end
  if not next(moved) then return moved end
  for _, object in ipairs(pw.all "shape") do
    for _, point in ipairs(not edits[object] and shapes.anchors(object.data) or {}) do
      moved[key_of(point)] = nil
    end
  end
  return moved
end

---Adds the edits that keep dimensions on the points that they measure, as far from them as they were.
---@param edits table<pw.Object, cad.Shape>
local function carry_dimensions(edits)
  local dimensions = {}
  for _, object in ipairs(pw.all "dimension") do
    dimensions[#dimensions + 1] = not edits[object] and object or nil
  end
  local moved = dimensions[1] and moved_points(edits) or {}
  for _, object in ipairs(next(moved) and dimensions or {}) do
    local old = object.data
    local a, b = table.unpack(old.points)
    local new_a, new_b = moved[key_of(a)] or a, moved[key_of(b)] or b
    if new_a ~= a or new_b ~= b then
      local angle = old.direction and 0 or shapes.angle(new_b - new_a) - shapes.angle(b - a)
      local new = shapes.moved(old, { from = a:lerp(b, 0.5), to = new_a:lerp(new_b, 0.5), angle = angle, factor = 1 })
      new = shapes.with(new, { points = { new_a, new_b, new.points[3] } })
      edits[object] = not shapes.fault(new) and new or nil
    end
  end
end

---Replaces each object's shape: all of them or, if one would be faulty, none.
---@param objects pw.Object[]
---@param change fun(shape: cad.Shape): cad.Shape
function drawing.edit(objects, change)
  local edits = {}
  for _, object in ipairs(objects) do
    edits[object] = change(object.data)
  end
  carry_dimensions(edits)
  if not accept(edits) then return end
  for object, shape in pairs(edits) do
    show(object, shape)
  end
end

---@param motion cad.Motion
function drawing.move_selection(motion)
  if motion.from == motion.to and motion.angle == 0 and motion.factor == 1 then return end
  drawing.edit(pw.selection:list(), function(shape) return shapes.moved(shape, motion) end)
end

---Moves the selected shapes past so many others: towards the front or, if negative, the back.
---@param places integer
function drawing.raise_selection(places)
  local objects, layers, ranks, others = drawing.in_order(), {}, {}, 0
  for i, object in ipairs(objects) do
    local selected = pw.selection:has(object)
    others = others + (selected and 0 or 1)
    layers[i], ranks[object] = object.layer, selected and others + places + i / (#objects + 1) or others
  end
  table.sort(objects, function(a, b) return ranks[a] < ranks[b] end)
  for i, object in ipairs(objects) do
    object.layer = layers[i]
  end
end

return drawing
