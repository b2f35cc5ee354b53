-- The dark rounded cards on which tools, help and the author's overlays show text over the scene.
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"

local card = {
  BACKGROUND = "#12151afc",
  TEXT = "#eceff4",
  FAINT = "#98a2b3",
  ACCENT = "#ffb02e",
  ERROR = "#ff8a80",
  FONT = { font = "sans", font_size = 13 },
}

local RADIUS, CORNER_STEPS = 5, 6
local PAD_X, PAD_Y = 8, 5
local ANNOUNCE_SECONDS = 1.6

---@type fun()?
local silence

---A rounded rectangle from the origin to a size, as `pw.mesh.new` takes it.
---@param width number
---@param height number
---@param radius number
---@return table
function card.rounded(width, height, radius)
  local vertices, face = {}, {}
  radius = math.min(radius, width / 2 - 0.01, height / 2 - 0.01)
  for quarter, centre in ipairs { { 1, 1 }, { 0, 1 }, { 0, 0 }, { 1, 0 } } do
    local x, y = radius + centre[1] * (width - 2 * radius), radius + centre[2] * (height - 2 * radius)
    for step = 0, radius > 0 and CORNER_STEPS or 0 do
      local angle = (quarter - 1 + step / CORNER_STEPS) * math.pi / 2
      vertices[#vertices + 1] = { x + radius * math.cos(angle), y + radius * math.sin(angle) }
      face[#vertices] = #vertices
    end
  end
  return { vertices = vertices, faces = { face } }
end

---The same with a card's corners, as a Mesh.
---@param width number
---@param height number
---@return pw.Mesh
function card.shape(width, height) return pw.mesh.new(card.rounded(width, height, RADIUS)) end

---Adds a card. Its owner gives it a `shape` as its mesh, and a position.
---@param scope pw.Scope
---@param layer number
---@param pick boolean Whether it takes the pointer. If not, the scene under it stays usable.
---@param opaque? boolean For one that may lie over other text.
---@return pw.Object back
function card.new(scope, layer, pick, opaque)
  local color = opaque and pw.color(card.BACKGROUND):with_alpha(1) or card.BACKGROUND
  return scope:add { space = "screen", pick = pick, layer = layer, color = color }
end

---Adds a label to a card.
---@param scope pw.Scope
---@param back pw.Object
---@param props table
---@return pw.Object
function card.label(scope, back, props)
  props.parent, props.layer = back, props.layer or back.layer + 1
  props.color, props.font_size = props.color or card.TEXT, card.FONT.font_size
  return scope:add(props)
end

---@class pw.Note
---@field show fun(text: string, place: fun(width: number, height: number): (number, number)) `place` gives its corner.
---@field hide fun()
---@field layer number Can be assigned.

---A card that fits its text, stays inside the window, and lets the pointer through.
---@param scope pw.Scope
---@param layer number
---@return pw.Note
function card.note(scope, layer)
  local back, label, shown, width, height
  local note = { layer = layer }
  function note.show(text, place)
    if not back then
      back = card.new(scope, layer, false)
      label = card.label(scope, back, { position = { PAD_X, PAD_Y } })
    end
    back.layer, label.layer = note.layer, note.layer + 1
    if text ~= shown then
      width, height = pw.measure_text(text, card.FONT)
      width, height = math.ceil(width) + 2 * PAD_X, math.ceil(height) + 2 * PAD_Y
      shown, label.text, back.mesh = text, text, card.shape(width, height)
    end
    local x, y = place(width, height)
    x, y = math.min(x, pw.window.width - width - 2), math.min(y, pw.window.height - height - 2)
    back:set { position = { math.floor(math.max(2, x)), math.floor(math.max(2, y)) }, visible = true }
  end
  function note.hide()
    if back and back.visible then back.visible = false end
  end
  return note
end

---Places a note below and to the right of the pointer or, near the window's edges, on its other side.
---@param width number
---@param height number
---@return number x, number y
function card.beside_pointer(width, height)
  local x, y = pw.pointer.x or 0, pw.pointer.y or 0
  return x + 14 + width > pw.window.width and x - 8 - width or x + 14,
    y + 20 + height > pw.window.height and y - 8 - height or y + 20
end

---Makes a function that shows a short message at the bottom of the window for a moment.
---@param scope pw.Scope
---@return fun(text: string)
function card.announcer(scope)
  local note, cancel = card.note(scope, layers.NOTES), nil
  return function(text)
    if silence then silence() end -- Tools share the one place.
    note.show(
      text,
      function(width, height)
        return (pw.window.width - width) / 2, pw.window.height - pw.window.margin_bottom - height - 24
      end
    )
    cancel = scope:run(pw.after, ANNOUNCE_SECONDS, note.hide)
    function silence()
      cancel()
      if not scope.closed then note.hide() end
    end
  end
end

return card
