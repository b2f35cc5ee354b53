-- What lies over the drawing: a halo on the selection, a ghost of the next edit, and the snapped point.
local drawing = require "drawing"
local looks = require "looks"
local pw = require "pickwire"
local shapes = require "shapes"

local preview = { COLOR = "#e07b00" }

local MANY = 200 -- A selection of more shapes is shown roughly.
local HALO = { wire_width = 7, color = "#ffb02ec0" }
local ROUGH_HALO = { wire_width = 2, color = preview.COLOR } -- Very many wide ones are slow to draw, and make a blot.
local SQUARE = looks.mesh { { { -0.5, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { -0.5, 0.5 }, { -0.5, -0.5 } } }

local scope = pw.scope()
local function add(props) return scope:add({ pick = false, visible = false, color = preview.COLOR }):set(props) end
local ghost = add { depth_test = "always", layer = 2, wire_width = 1.5 }
local halo = add { depth_test = "always", visible = true }
local ink = add { depth_test = "always", layer = 1, wire_width = 2, color = "white", visible = true }
local copy = add { depth_test = "always", layer = 2, wire_width = 1.5 }
local mark = add { space = "screen", mesh = SQUARE, wire_width = 2 }
local plate = add { space = "screen", mesh = "rect", color = "#243447", layer = 1 }
local reading = add { space = "screen", color = "white", font_size = 12, align = "center", layer = 2 }

---@param list cad.Shape[]
---@param inked? boolean Whether each shape has its own colour.
---@return pw.Mesh
local function outline(list, inked)
  local strokes, colors = {}, {}
  for _, shape in ipairs(list) do
    for _, stroke in ipairs(shapes.strokes(shape, #list > MANY and 24 or 144)) do
      strokes[#strokes + 1] = stroke
      for _ = 1, inked and #stroke or 0 do
        colors[#colors + 1] = shape.color
      end
    end
  end
  local mesh = looks.mesh(strokes)
  if inked then mesh:set { colors = colors } end
  return mesh
end

local halo_is_stale = true
for _, name in ipairs { "selection", "change" } do
  pw.on(name, function() halo_is_stale = true end)
end

local function update_halo()
  if not halo_is_stale then return end
  local list = drawing.shapes(pw.selection:list())
  halo_is_stale, halo.mesh = false, list[1] and outline(list)
  halo:set(#list > MANY and ROUGH_HALO or HALO)
  ink.mesh = list[1] and #list <= MANY and outline(list, true) or nil
end
pw.on("before_draw", update_halo)

function preview.hide()
  for _, object in ipairs { ghost, copy, mark, plate, reading } do
    object.visible = false
  end
end

---@param shape cad.Shape
function preview.shape(shape) ghost:set { mesh = outline { shape }, visible = true } end

---@param motion cad.Motion
function preview.motion(motion)
  update_halo()
  copy.mesh = halo.mesh -- So a drag builds nothing.
  local position = motion.to - pw.quat({ 0, 0, 1 }, motion.angle) * motion.from * motion.factor
  copy:set { position = position, rotation = motion.angle, scale = motion.factor, visible = true }
end

---@param point pw.Vec3
---@param kind? string What it has snapped to.
---@param text string
function preview.point(point, kind, text)
  mark:set { position = { pw.camera:project(point) }, scale = kind and 12 or 4, visible = true }
  text = kind and text .. "   " .. kind or text
  local width, height = pw.measure_text(text, { font_size = reading.font_size })
  local position = { math.floor(pw.pointer.x + 24 + width / 2), math.floor(pw.pointer.y + 28) }
  plate:set { position = position, scale = { width + 12, height + 6 }, visible = true }
  reading:set { position = position, text = text, visible = true }
end

---@param step pw.Vec3
---@return string
function preview.length_and_angle(step)
  return ("%s mm  %s°"):format(shapes.numeral(step:length()), shapes.numeral(shapes.angle(step), 1))
end

return preview
