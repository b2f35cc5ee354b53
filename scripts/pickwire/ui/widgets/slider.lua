-- A number between two limits, set by a click, a drag or the arrow keys.
local buttons = require "pickwire.ui.widgets.buttons"
local layout = require "pickwire.ui.layout"
local numbers = require "pickwire.tool.numbers"
local paint = require "pickwire.ui.paint"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local HEIGHT, KNOB = theme.HEIGHT, 14
local KEYS = { left = -1, down = -1, right = 1, up = 1, page_down = -10, page_up = 10, home = -1e9, ["end"] = 1e9 }

---@param node pw.ui.Node
---@return number step The declared one, or a power of ten that gives a hundred steps or more.
local function step_of(node)
  return node.step or node.max > node.min and 10 ^ (math.log(node.max - node.min, 10) // 1 - 2) or 1
end

---@param node pw.ui.Node
---@param number number
local function set(node, number)
  local inside = number > node.min and number < node.max
  number = numbers.fit(number, (node.step or not inside) and node.min or nil, node.max, inside and step_of(node) or nil)
  value.set(node, math.max(node.min, number))
end

---@param node pw.ui.Node
---@param number number
---@return string
local function reading(node, number)
  if node.format then return tostring(node.format(number)) end
  local text = numbers.format(number, node.decimals or numbers.decimals(step_of(node)), true)
  return node.unit and text .. (node.unit:find "^%a" and " " or "") .. node.unit or text
end

return widget.define("slider", {
  options = value.options {
    min = "number",
    max = "number",
    step = "number",
    decimals = "number",
    unit = "string",
    format = "callback",
  },
  defaults = { min = 0, max = 1 },
  check = function(options)
    local min, max = options.min or 0, options.max or 1
    if math.type(min) and math.type(max) and min > max then return "'min' is above 'max'" end
    return math.type(options.step) and options.step <= 0 and "'step' must be above 0" or value.check(options)
  end,
  width = function(node) return layout.label_width(node) + 150 end,
  key = function(node, e)
    if KEYS[e.key] then set(node, (value.get(node) or node.min) + KEYS[e.key] * step_of(node)) end
    return KEYS[e.key] ~= nil
  end,
  draw = function(node, x, y, width)
    local current, min, max = value.get(node), node.min, node.max
    x, width = layout.label(node, x, y, width)
    local digits = math.max(typeset.width(reading(node, min)), typeset.width(reading(node, max))) // 1 + theme.GAP
    local left, length = x + KNOB / 2, math.max(1, width - digits - KNOB)
    local along = current and max > min and math.max(0, math.min((current - min) / (max - min), 1)) * length or 0
    local function follow(e) set(node, min + (e.x - left) / length * (max - min)) end
    local handlers = value.dragging(node, follow)
    handlers.click = follow
    paint.region(node, "slider", x, y, length + KNOB, HEIGHT, node.ground, 0, handlers)
    paint.box(node, x, y + HEIGHT / 2 - 2, length + KNOB, 4, theme.HOVER, 2)
    paint.box(node, x, y + HEIGHT / 2 - 2, along + KNOB / 2, 4, node.enabled and theme.ACCENT or theme.DISABLED, 2)
    local knob = not node.enabled and theme.DISABLED or paint.is_hovered(node, "slider") and "white" or theme.TEXT
    buttons.ring(node, x + along - 1, y + (HEIGHT - KNOB) / 2 - 1, KNOB + 2, KNOB + 2, KNOB)
    paint.box(node, x + along, y + (HEIGHT - KNOB) / 2, KNOB, KNOB, knob, KNOB)
    paint.text(
      node,
      current and reading(node, current),
      x,
      y,
      width,
      HEIGHT,
      node.enabled and theme.TEXT or theme.DISABLED,
      1
    )
    paint.name(node, node.label, left, y, length, HEIGHT, { value = current, min = min, max = max })
  end,
})
