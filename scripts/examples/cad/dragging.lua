-- Editing by hand: shapes are dragged whole, and one that is selected alone has handles on its vertices and edges.
local drawing = require "drawing"
local preview = require "preview"
local pw = require "pickwire"
local shapes = require "shapes"
local snap = require "snap"
local state = require "state"

local HANDLES = {
  vertex = { mesh = "rect", scale = 10, color = "white", layer = 4, tooltip = "Drag to move. Double-click to delete." },
  midpoint = { mesh = "circle", scale = 8, color = preview.COLOR, layer = 3, tooltip = "Drag to add a vertex." },
}

local scope = pw.scope()
local handles = scope:add {}
---@type cad.Shape?
local handled

---@param kind "vertex"|"midpoint"
---@param index integer Of the point that it stands for, or would make.
---@param position pw.Vec3
local function add_handle(kind, index, position)
  local handle = pw.add { parent = handles, tags = { kind, "handle" }, data = index, position = position }
  handle:set { fixed_size = true, lit = false, depth_test = "always", style = "solid_wire", wire_width = 2 }
  handle:set(HANDLES[kind]).wire_color = preview.COLOR
end

local function selecting() return state.tool == "select" end

pw.on("before_draw", function()
  local selected = pw.selection:list(2)
  local shape = selecting() and #selected == 1 and selected[1].data or nil
  if shape == handled then return end
  handled = shape
  drawing.remove(handles.children)
  for i, point in ipairs(shape and shape.points or {}) do
    add_handle("vertex", i, point)
  end
  for i, edge in ipairs(shape and shapes.edges(shape) or {}) do
    add_handle("midpoint", i + 1, edge[1]:lerp(edge[2], 0.5))
  end
end)

---@param shape cad.Shape
---@param index integer
---@param dropped integer How many points go, from that one on.
---@param point? pw.Vec3 What takes their place.
---@return cad.Shape
local function spliced(shape, index, dropped, point)
  local points = table.move(shape.points, 1, index - 1, 1, {})
  points[index] = point
  return shapes.with(shape, { points = table.move(shape.points, index + dropped, #shape.points, #points + 1, points) })
end

---What the drag will do when it ends. Until then only a ghost moves, however much is selected.
---@type fun()?
local pending

local function drag_handle(e)
  local shape, index = assert(handled), e.object.data
  local point, kind = snap.point(snap.free(e.x, e.y))
  local edited = spliced(shape, index, e.object:has_tag "vertex" and 1 or 0, point)
  if shape.kind == "circle" and index == 1 then
    edited = shapes.moved(shape, { from = shape.points[1], to = point, angle = 0, factor = 1 })
  end
  preview.shape(edited)
  preview.point(point, kind, preview.length_and_angle(point - edited.points[index > 1 and index - 1 or 2]))
  function pending()
    drawing.edit(pw.selection:list(), function() return edited end)
  end
end

-- It is the point of the shape nearest the press that snaps, so that corners land on corners.
local function drag_shapes(e)
  if not pw.selection:has(e.object) then pw.selection:set(e.object) end
  local shape, press = e.object.data, snap.free(e.start_x, e.start_y)
  local from = shape.points[1]
  for _, point in ipairs(shape.kind ~= "circle" and shape.points or {}) do
    if point:distance(press) < from:distance(press) then from = point end
  end
  local to, kind = snap.point(from + snap.free(e.x, e.y) - press, pw.selection:list())
  local motion = { from = from, to = to, angle = 0, factor = 1 }
  preview.motion(motion)
  preview.point(to, kind, preview.length_and_angle(to - from))
  function pending() drawing.move_selection(motion) end
end

pw.bind("drag", "handle", drag_handle, { label = "Move or add a vertex" })
pw.bind("drag", "shape", drag_shapes, { label = "Move the selection", when = selecting })
pw.on("click", "handle", function(e) e:stop() end) -- Else it would select what lies beneath.
pw.on("drag_end", function(e)
  local edit = not e.cancelled and pending
  pending = nil
  preview.hide()
  if edit then edit() end
end, { phase = "first" })

local function delete_vertex(e)
  drawing.edit(pw.selection:list(), function(shape) return spliced(shape, e.object.data, 1) end)
end
local function has_vertices() return handled ~= nil and shapes.has_edges(handled) end
pw.bind("double_click", "vertex", delete_vertex, { when = has_vertices, label = "Delete the vertex" })
