-- A colour swatch, and the picker that it opens.
local buttons = require "pickwire.ui.widgets.buttons"
local fields = require "pickwire.ui.widgets.fields"
local layout = require "pickwire.ui.layout"
local menu = require "pickwire.ui.menu"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local shapes = require "pickwire.ui.shapes"
local slider = require "pickwire.ui.widgets.slider"
local theme = require "pickwire.ui.theme"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local HEIGHT, STRETCH = theme.HEIGHT, { stretch = true }
local PRESETS =
  { "#eceff4", "#98a2b3", "#3b4252", "#ef5b5b", "#ff9f43", "#ffd43b", "#51cf66", "#22b8cf", "#4d8dff", "#b197fc" }

---@return number[] rgb
local function from_hsv(hue, saturation, brightness)
  local function channel(n)
    local k = (n + hue * 6) % 6
    return brightness * (1 - saturation * math.max(0, math.min(k, 4 - k, 1)))
  end
  return { channel(5), channel(3), channel(1) }
end

---Brings the picker's knobs to a colour. Grey has no hue and black no saturation, so those stay where they are.
---@param hsv number[]
---@param color pw.Color
local function follow_color(hsv, color)
  local r, g, b = color.r, color.g, color.b
  if pw.color(from_hsv(table.unpack(hsv))):hex() == color:with_alpha(1):hex() then return end
  local high = math.max(r, g, b)
  local range = high - math.min(r, g, b)
  if range > 0 then
    hsv[1] = (high == r and (g - b) / range or high == g and (b - r) / range + 2 or (r - g) / range + 4) / 6 % 1
  end
  hsv[2], hsv[3] = high > 0 and range / high or hsv[2], high
end

---A rectangle of colours with a knob; `on_pick` gets the fractions across and down.
local plane = widget.define("plane", {
  options = value.options { mesh = "any", at = "table", height = "number", on_pick = "callback" },
  height = function(node) return node.height end,
  draw = function(node, x, y, width, height)
    local function follow(e)
      node.on_pick(math.max(0, math.min((e.x - x) / width, 1)), math.max(0, math.min((e.y - y) / height, 1)))
    end
    local handlers = value.dragging(node, follow)
    handlers.click, handlers.cursor = follow, "crosshair"
    paint.region(node, "plane", x - 1, y - 1, width + 2, height + 2, theme.LINE, 1, handlers)
    paint.mesh(node, x, y, width, height, node.mesh, "white", STRETCH)
    local knob_x, knob_y = x + node.at[1] * width, y + node.at[2] * height
    paint.box(node, knob_x - 8, knob_y - 8, 16, 16, theme.WELL, 8)
    paint.box(node, knob_x - 7, knob_y - 7, 14, 14, "white", 7)
    paint.box(node, knob_x - 5, knob_y - 5, 10, 10, node.at.color, 5)
    paint.name(node, node.label, x, y, width, height)
  end,
})

local swatches = widget.define("swatches", {
  options = { colors = "list", on_pick = "callback" },
  height = function(node, width) return math.ceil(#node.colors / #PRESETS) * ((width + 4) / #PRESETS) - 4 end,
  draw = function(node, x, y, width)
    local each = (width + 4) / #PRESETS
    for i, color in ipairs(node.colors) do
      local left, top = x + (i - 1) % #PRESETS * each, y + (i - 1) // #PRESETS * each
      paint.region(
        node,
        "swatch " .. i,
        left,
        top,
        each - 4,
        each - 4,
        color,
        3,
        { click = function() node.on_pick(color) end }
      )
      paint.name(node, pw.color(color):hex(), left, top, each - 4, each - 4, { kind = "swatch" })
    end
  end,
})

local color_field = fields.define("color field", {
  usual_width = 90,
  show = function(_, color) return color:hex() end,
  parse = function(_, text)
    text = text:match("^%s*(.-)%s*$"):lower()
    local ok, color = pcall(pw.color, text:find "^%x+$" and "#" .. text or text)
    return color, not ok and "Write a colour's name, or #rrggbb" or nil
  end,
})

---@param state table The swatch's, in which it keeps its newest node.
---@return fun(): table content
local function picker(state)
  local hsv = { 0, 0, 0 }
  local function get() return pw.color(value.get(state.node) or "white") end
  local function set(color) value.set(state.node, color) end
  local function set_opaque(color) set(pw.color(pw.color(color):with_alpha(get().a):hex())) end
  local function pick(hue, saturation, brightness)
    hsv = { hue, saturation, brightness }
    set_opaque(from_hsv(hue, saturation, brightness))
  end
  return function()
    follow_color(hsv, get())
    local hue, saturation, brightness = table.unpack(hsv)
    return {
      plane {
        "Shade",
        height = 140,
        mesh = shapes.square(tostring(hue), 12, 12, function(x, y) return from_hsv(hue, x, 1 - y) end),
        at = { saturation, 1 - brightness, color = get():with_alpha(1) },
        on_pick = function(x, y) pick(hue, x, 1 - y) end,
        value = get,
        on_change = set,
      },
      plane {
        "Hue",
        height = 14,
        mesh = shapes.square("hues", 48, 1, function(x) return from_hsv(x, 1, 1) end),
        at = { hue, 0.5, color = pw.color(from_hsv(hue, 1, 1)) },
        on_pick = function(x) pick(x, saturation, brightness) end,
        value = get,
        on_change = set,
      },
      swatches { colors = state.node.presets, on_pick = set_opaque },
      state.node.alpha and slider {
        "Opacity",
        value = function() return get().a end,
        on_change = function(alpha) set(get():with_alpha(alpha)) end,
      },
      color_field { "Hex", value = get, on_change = set },
    }
  end
end

return widget.define("color", {
  options = value.options { alpha = "boolean", presets = "list" },
  defaults = { presets = PRESETS },
  check = value.check,
  width = function(node) return layout.label_width(node) + 36 end,
  key = buttons.key,
  draw = function(node, x, y, width)
    local current = value.get(node)
    local color = current and pw.color(current)
    x, width = layout.label(node, x, y, width)
    node.state.node = node
    function node.activate() menu.popup({ x = x, y = y - 3, height = HEIGHT + 6 }, 240, { picker(node.state) }) end
    buttons.ring(node, x, y, width, HEIGHT)
    local fill = paint.is_hovered(node, "swatch") and theme.HOVER or node.enabled and theme.CONTROL or theme.ROW_HOVER
    paint.region(node, "swatch", x, y, width, HEIGHT, fill, theme.RADIUS, { click = node.activate })
    local chip = width < 110 and width - 8 or 36
    paint.box(node, x + 4, y + 4, chip, HEIGHT - 8, color, 3)
    local text = width >= 110 and color and color:hex() or nil
    paint.text(node, text, x + chip + 12, y, width - chip - 16, HEIGHT, node.enabled and theme.TEXT or theme.DISABLED)
    paint.name(node, node.label, x, y, width, HEIGHT, { value = color })
  end,
})
