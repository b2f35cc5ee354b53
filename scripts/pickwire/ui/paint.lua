-- Nodes draw themselves anew each frame; this keeps their overlay objects, and assigns only what has changed.
local pw = require "pickwire"
local shapes = require "pickwire.ui.shapes"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"

local paint = {}

---@class pw.ui.Part
---@field object pw.Object
---@field frame integer The last in which it was drawn.
---@field shown table What has been assigned to the object.
---@field handlers? table<string, fun(e: pw.Event)>

---A place that has a name, for `ui.find`.
---@class pw.ui.Spot
---@field name string
---@field kind string
---@field x number Its centre, in window points.
---@field y number
---@field width number
---@field height number
---@field enabled boolean
---@field value any
---@field clip? number[] The left, top, right and bottom of the area that it scrolls in.
---@field [string] any

local LAYERS_A_NODE = 1000

---@param points number
---@return number points On the edge of a pixel, so that boxes are sharp at any scale.
local function snap(points)
  local scale = pw.window.scale
  return math.floor(points * scale + 0.5) / scale
end

---@param part pw.ui.Part
---@param name string
local function assign(part, name, value)
  if part.shown[name] ~= value then
    part.object[name], part.shown[name] = value, value
  end
end

---@param part pw.ui.Part
---@param clip? number[]
local function assign_clip(part, clip)
  local shown = part.shown.clipped_to
  if shown == clip or shown and clip and table.concat(shown, " ") == table.concat(clip, " ") then return end
  local planes = clip
    and {
      { point = { snap(clip[1]), 0 }, normal = { -1, 0 } },
      { point = { 0, snap(clip[2]) }, normal = { 0, -1 } },
      { point = { snap(clip[3]), 0 }, normal = { 1, 0 } },
      { point = { 0, snap(clip[4]) }, normal = { 0, 1 } },
    }
  assign(part, "clip", planes)
  part.shown.clipped_to = clip
end

---The object for the next thing that a node draws, over what it has drawn so far.
---@param node pw.ui.Node
---@param name string Of a region; or "box" or "text", which are numbered.
---@return pw.ui.Part? part Nil if nothing of it would show.
local function place(node, name, x, y, width, height)
  local surface, clip, count = node.surface, node.clip, (node.painted or 0) + 1
  node.painted = count
  if width <= 0 or height <= 0 then return nil end
  if clip and (x >= clip[3] or y >= clip[4] or x + width <= clip[1] or y + height <= clip[2]) then return nil end
  local parts = surface.parts[node.key] or {}
  surface.parts[node.key] = parts
  local slot = name == "box" and count or name == "text" and -count or name
  local part = parts[slot] or { object = pw.add { parent = surface.group, overlay = true, pick = false }, shown = {} }
  parts[slot], part.frame = part, surface.frame
  assign(part, "x", snap(x))
  assign(part, "y", snap(y))
  assign(part, "layer", surface.layer + node.depth * LAYERS_A_NODE + count)
  local crosses = clip and (x < clip[1] or y < clip[2] or x + width > clip[3] or y + height > clip[4])
  assign_clip(part, crosses and clip or nil)
  return part
end

---@param node pw.ui.Node
---@param name string
---@return pw.ui.Part?
local function place_box(node, name, x, y, width, height, color, radius)
  local part = place(node, name, x, y, color and width or 0, height)
  if not part then return nil end
  local pixel = 1 / pw.window.scale
  width, height = math.max(pixel, snap(x + width) - snap(x)), math.max(pixel, snap(y + height) - snap(y))
  assign(part, "mesh", shapes.rounded(width, height, radius or 0))
  assign(part, "color", color)
  assign(part, "scale", nil)
  assign(part, "texture", nil)
  return part
end

---Draws a rectangle. With no colour it draws nothing, and what follows keeps its objects.
---@param node pw.ui.Node
---@param color any
---@param radius? number
function paint.box(node, x, y, w, h, color, radius) place_box(node, "box", x, y, w, h, color, radius) end

---Draws a mesh whose coordinates are points from x, y, or with `stretch`, fractions of the size.
---@param node pw.ui.Node
---@param mesh pw.Mesh
---@param color any
---@param options? {stretch?: boolean, texture?: string|pw.View, width?: number} `width` is that of its lines.
function paint.mesh(node, x, y, width, height, mesh, color, options)
  local part = place(node, "box", x, y, color and width or 0, height)
  if not part then return end
  assign(part, "mesh", mesh)
  assign(part, "color", color)
  assign(part, "scale", options and options.stretch and pw.vec3(snap(width), snap(height), 1) or nil)
  assign(part, "texture", options and options.texture)
  assign(part, "wire_width", options and options.width)
end

---Draws a view's picture.
---@param node pw.ui.Node
---@param view pw.View
---@param hosts boolean Whether the view, which must be off screen, takes this place and size, and the input here.
function paint.view(node, view, x, y, width, height, hosts)
  local part = place(node, "view", x, y, width, height)
  if not part then return end
  assign(part, "mesh", shapes.square("picture", 1, 1))
  assign(part, "color", "white")
  assign(part, "scale", pw.vec3(snap(x + width) - snap(x), snap(y + height) - snap(y), 1))
  assign(part, "texture", view)
  assign(part, "view", hosts and view or nil)
  assign(part, "pick", hosts)
end

---Draws an icon around a point.
---@param node pw.ui.Node
---@param name string
---@param color any
function paint.icon(node, name, x, y, color) paint.mesh(node, x - 8, y - 8, 16, 16, shapes.icon(name), color) end

---Draws a line of text in the middle of a height, cut to a width.
---@param node pw.ui.Node
---@param text? string
---@param color any
---@param align? number 0 for left, 1 for right.
---@param font? pw.ui.Font
function paint.text(node, text, x, y, width, height, color, align, font)
  font = font or theme.FONT
  text = typeset.cut(text or "", width, font)
  local wide, high = pw.measure_text(text, font)
  paint.whole_text(node, text, x + (width - wide) * (align or 0), y + (height - high) / 2, wide, high, color, font)
end

---@param node pw.ui.Node
---@param text string
---@param color any
---@param font pw.ui.Font
function paint.whole_text(node, text, x, y, width, height, color, font)
  local part = place(node, "text", x, y, width, height)
  if not part then return end
  assign(part, "text", text)
  assign(part, "color", color)
  assign(part, "font", font.font)
  assign(part, "font_size", font.font_size)
end

---Draws a rectangle that takes the pointer. It is the same object for as long as the node draws it under this name.
---@param node pw.ui.Node
---@param name string
---@param handlers? table<string, any> By event, for the left button; "right_click"; "cursor" and "tooltip".
function paint.region(node, name, x, y, width, height, color, radius, handlers)
  local part = place_box(node, name, x, y, width, height, color, radius)
  if not part then return end
  part.handlers = node.enabled and handlers or nil
  assign(part, "pick", true)
  assign(part, "cursor", part.handlers and (part.handlers.cursor or part.handlers.click and "hand") or "arrow")
  assign(part, "tooltip", handlers and handlers.tooltip or node.tooltip)
  node.surface.regions[part.object] = part
end

---@param node pw.ui.Node
---@param name string
---@return boolean hovered Whether the pointer is on that region, and free to use it.
function paint.is_hovered(node, name)
  local parts, hit = node.surface.parts[node.key], pw.pointer.hit
  local part = node.enabled and hit and parts and parts[name]
  return part and hit and hit.object == part.object and not pw.pointer.dragging or false
end

---Gives a place a name.
---@param node pw.ui.Node
---@param name? string
---@param spot? table More fields.
function paint.name(node, name, x, y, width, height, spot)
  spot = spot or {}
  spot.name, spot.id, spot.kind = name, not spot.kind and node.id or nil, spot.kind or node.kind.name
  spot.x, spot.y, spot.width, spot.height = x + width / 2, y + height / 2, width, height
  spot.enabled, spot.clip = node.enabled and spot.enabled ~= false, node.clip
  table.insert(node.surface.spots, spot)
end

---@param clip? number[]
---@return number[] clip What of a rectangle lies within it.
function paint.within(clip, x, y, width, height)
  if not clip then return { x, y, x + width, y + height } end
  return { math.max(x, clip[1]), math.max(y, clip[2]), math.min(x + width, clip[3]), math.min(y + height, clip[4]) }
end

---Removes the objects that this frame has not drawn.
---@param surface pw.ui.Surface
function paint.sweep(surface)
  for key, parts in pairs(surface.parts) do
    for slot, part in pairs(parts) do
      if part.frame ~= surface.frame then
        parts[slot], surface.regions[part.object] = nil, nil
        part.object:remove()
      end
    end
    if not next(parts) then surface.parts[key] = nil end
  end
end

return paint
