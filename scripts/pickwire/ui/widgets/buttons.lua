-- Buttons, toggles and choices.
local keyboard = require "pickwire.ui.keyboard"
local layout = require "pickwire.ui.layout"
local menu = require "pickwire.ui.menu"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local buttons = {}

local HEIGHT, INSET, RADIUS = theme.HEIGHT, theme.INSET, theme.RADIUS
local TICK, ARROW = 16, 16

---Lets the keyboard come to a control, and rings it when it has.
---@param node pw.ui.Node
---@param radius? number
function buttons.ring(node, x, y, width, height, radius)
  keyboard.offer(node)
  paint.box(node, x - 1, y - 1, width + 2, height + 2, keyboard.is_ringed(node) and theme.ACCENT, radius or RADIUS + 1)
end

---The answer to keys of a control whose `activate` does what a click does.
---@param node pw.ui.Node
---@param e pw.Event
---@return boolean used
function buttons.key(node, e)
  if e.key ~= "space" and e.key ~= "return" then return false end
  node.activate()
  return true
end

---Draws the box that a checked thing has a tick in.
---@param node pw.ui.Node
---@param checked any
---@param hovered? boolean
function buttons.tick(node, x, y, checked, hovered)
  local on = not node.enabled and theme.DISABLED or hovered and theme.ACCENT_HOVER or theme.ACCENT
  paint.box(node, x, y, TICK, TICK, checked and on or hovered and theme.DISABLED or theme.HOVER, RADIUS)
  paint.icon(node, "check", x + TICK / 2, y + TICK / 2, checked and theme.ON_ACCENT)
end

---@param node pw.ui.Node
---@param name string The region's.
---@param look? "primary"|"active"|false
---@return string fill, string text
local function colors(node, name, look)
  local hovered = paint.is_hovered(node, name) and not pw.pointer.pressed
  if not node.enabled then return look and theme.CONTROL or theme.ROW_HOVER, theme.DISABLED end
  if look == "primary" then return hovered and theme.ACCENT_HOVER or theme.ACCENT, theme.ON_ACCENT end
  if look == "active" then return theme.CHOSEN, theme.ACCENT_HOVER end
  return hovered and theme.HOVER or theme.CONTROL, theme.TEXT
end

---Runs `on_click`, a function or the name of an action; or opens a `menu`.
buttons.button = widget.define("button", {
  options = { on_click = "callback|string", menu = "table", active = "any", primary = "any", undo = "boolean" },
  width = function(node)
    return typeset.width(node.label or "") + 2 * theme.PAD + (node.options.menu and ARROW - 4 or 0)
  end,
  key = buttons.key,
  draw = function(node, x, y, width, height)
    function node.activate()
      if node.options.menu then
        return menu.open(widget.evaluate(node.options.menu), { x = x, y = y - 3, height = height + 6 })
      end
      value.act(node, node.on_click)
    end
    local fill, text = colors(node, "button", node.primary and "primary" or node.active and "active")
    local arrow = node.options.menu and ARROW - 4 or 0
    buttons.ring(node, x, y, width, height)
    paint.region(node, "button", x, y, width, height, fill, RADIUS, { click = node.activate })
    paint.text(node, node.label, x + 4, y, width - 8 - arrow, height, text, 0.5)
    paint.icon(node, "down", x + width - 13, y + height / 2, arrow > 0 and text)
    paint.name(node, node.label, x, y, width, height, { value = node.active and true or false })
  end,
})

---A box to tick, for a value that is true or false.
buttons.toggle = widget.define("toggle", {
  options = value.options {},
  check = value.check,
  width = function(node) return TICK + INSET + typeset.width(node.label or "") + 4 end,
  height = function() return HEIGHT - 4 end,
  key = buttons.key,
  draw = function(node, x, y, width, height)
    local on, top = value.get(node) and true or false, y + (height - TICK) // 2
    function node.activate() value.set(node, not value.get(node)) end
    paint.region(node, "toggle", x, y, width, height, node.ground, 0, { click = node.activate })
    buttons.ring(node, x - 1, top - 1, TICK + 2, TICK + 2)
    buttons.tick(node, x, top, on, paint.is_hovered(node, "toggle"))
    paint.text(
      node,
      node.label,
      x + TICK + INSET,
      y,
      width - TICK - INSET,
      height,
      node.enabled and theme.TEXT or theme.DISABLED
    )
    paint.name(node, node.label, x, y, width, height, { value = on })
  end,
})

---@alias pw.ui.Option {value: any, text: string, tooltip: string?, width: number, x: number?}

---@param node pw.ui.Node
---@return pw.ui.Option[] options
---@return number width Of all side by side.
---@return number widest
local function options_of(node)
  local options, total, widest = {}, 0, 0
  for i, item in ipairs(node.items or {}) do
    local option = { value = item }
    if type(item) == "table" then option = { value = item[1], text = item[2], tooltip = item.tooltip } end
    option.text = option.text or tostring(option.value):gsub("_", " "):gsub("^%l", string.upper)
    option.width = math.ceil(typeset.width(option.text)) + 2 * INSET
    options[i], total, widest = option, total + option.width, math.max(widest, option.width)
  end
  return options, total, widest
end

---@param node pw.ui.Node
---@param options pw.ui.Option[]
local function draw_segments(node, options, total, current, x, y, width)
  paint.box(node, x, y, width, HEIGHT, node.enabled and theme.CONTROL or theme.ROW_HOVER, RADIUS)
  for i, option in ipairs(options) do
    local own, name =
      width < total and option.width * width / total or option.width + (width - total) / #options, "option " .. i
    local fill, text = colors(node, name, option.value == current and "active")
    local handlers = { click = function() value.set(node, option.value) end, tooltip = option.tooltip }
    paint.region(node, name, x, y, own, HEIGHT, fill, RADIUS, handlers)
    paint.text(node, option.text, x + 2, y, own - 4, HEIGHT, text, 0.5)
    option.x = x + own / 2
    paint.name(node, option.text, x, y, own, HEIGHT, { kind = "option", value = option.value == current })
    x = x + own
  end
end

---@param node pw.ui.Node
---@param options pw.ui.Option[]
local function draw_dropdown(node, options, current, x, y, width)
  local items, shown = {}, ""
  for i, option in ipairs(options) do
    local function choose() value.set(node, option.value) end
    items[i] = { option.text, choose, checked = option.value == current }
    if option.value == current then shown = option.text end
  end
  function node.activate() menu.open(items, { x = x, y = y - 3, width = width, height = HEIGHT + 6 }) end
  local fill, text = colors(node, "choice")
  paint.region(node, "choice", x, y, width, HEIGHT, fill, RADIUS, { click = node.activate })
  paint.text(node, shown, x + INSET, y, width - INSET - ARROW - 6, HEIGHT, text)
  paint.icon(node, "down", x + width - 13, y + HEIGHT / 2, node.enabled and theme.FAINT or text)
end

local STEPS = { left = -1, up = -1, right = 1, down = 1 }

---One of a few `items`: side by side if they fit, else in a menu.
buttons.choice = widget.define("choice", {
  options = value.options { items = "list", style = { "auto", "buttons", "menu" } },
  check = function(options) return not options.items and "it needs 'items'" or value.check(options) end,
  width = function(node)
    local options, total, widest = options_of(node)
    return layout.label_width(node) + (node.style == "menu" and widest + ARROW or total + 4 * #options)
  end,
  key = function(node, e)
    if not STEPS[e.key] then return node.activate and buttons.key(node, e) end
    local options, current, at = options_of(node), value.get(node), 0
    for i, option in ipairs(options) do
      if option.value == current then at = i end
    end
    if options[at + STEPS[e.key]] then value.set(node, options[at + STEPS[e.key]].value) end
    return true
  end,
  draw = function(node, x, y, width)
    local current, options, total = value.get(node), options_of(node)
    x, width = layout.label(node, x, y, width)
    buttons.ring(node, x, y, width, HEIGHT)
    paint.name(node, node.label, x, y, width, HEIGHT, { value = current, options = options })
    if node.style == "buttons" or node.style == "auto" and total <= width then
      return draw_segments(node, options, total, current, x, y, width)
    end
    draw_dropdown(node, options, current, x, y, width)
  end,
})

return buttons
