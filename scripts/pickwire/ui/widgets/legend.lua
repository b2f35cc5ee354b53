-- What the colours of an object's `color_by` mean: a colour bar with a scale, or a list of classes.
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local shapes = require "pickwire.ui.shapes"
local theme = require "pickwire.ui.theme"
local ticks = require "pickwire.tool.ticks"
local typeset = require "pickwire.tool.typeset"
local widget = require "pickwire.ui.widget"

local FONT, LINE, GAP = theme.SMALL_FONT, 18, theme.GAP
local BAR, TICK, SWATCH, SPACING = 14, 4, 11, 40
local SHADES, MOST_CLASSES = 256, 24
local STRETCH = { stretch = true }

local legend = {}

---@param object? pw.Object A model's first part that is coloured by data stands for them all.
---@return pw.ColorScale?
function legend.scale(object)
  if object and getmetatable(object) ~= "pw.Object" then pw.raise "the legend's 'object' must be an object" end
  local waiting = { object and not object.removed and object or nil }
  for _, part in ipairs(waiting) do
    local scale, children = part:color_scale(), part.children
    if scale then return scale end
    table.move(children, 1, #children, #waiting + 1, waiting)
  end
end

---@param node pw.ui.Node
---@return pw.ColorScale?
local function scale_of(node)
  node.scale = node.scale or legend.scale(node.object)
  return node.scale
end

---@param node pw.ui.Node
---@param scale pw.ColorScale
---@return string
local function title_of(node, scale)
  local title = node.label or scale.data .. (scale.component and ("[%d]"):format(scale.component) or "")
  return node.unit and ("%s (%s)"):format(title, node.unit) or title
end

---@param scale pw.ColorScale
---@return integer[]
local function classes_of(scale)
  local classes = {}
  for class in pairs(scale.colors) do
    classes[#classes + 1] = class
  end
  table.sort(classes)
  return classes
end

---@param node pw.ui.Node
---@param scale pw.ColorScale
---@return string[] texts
---@return integer columns
local function class_texts(node, scale, width)
  local classes, texts, widest = classes_of(scale), {}, 0
  for i = 1, math.min(#classes, MOST_CLASSES) do
    local name = node.names and node.names[classes[i]]
    texts[i] = name and ("%d  %s"):format(classes[i], name) or tostring(classes[i])
    widest = math.max(widest, typeset.width(texts[i]))
  end
  if #classes > MOST_CLASSES then texts[#texts + 1] = ("+%d"):format(#classes - MOST_CLASSES) end
  return texts, math.max(1, math.floor(width / (widest + SWATCH + 3 * GAP)))
end

---@param node pw.ui.Node
---@param scale pw.ColorScale
local function draw_classes(node, scale, x, y, width)
  local classes, texts, columns = classes_of(scale), class_texts(node, scale, width)
  for i, text in ipairs(texts) do
    local left, top = x + (i - 1) % columns * width // columns, y + (i - 1) // columns * LINE
    local color = i <= MOST_CLASSES and scale.colors[classes[i]] or nil
    paint.box(node, left, top + (LINE - SWATCH) // 2, SWATCH, SWATCH, color, 2)
    paint.text(node, text, left + SWATCH + GAP, top, width // columns - SWATCH - GAP, LINE, theme.TEXT)
    paint.name(node, text, left, top, width // columns, LINE, { kind = "class", value = color })
  end
end

---@param node pw.ui.Node
---@param scale pw.ColorScale
---@return pw.Mesh
local function ramp_of(node, scale)
  local state, map = node.state, scale.map
  local key = (type(map) == "string" and map or pw.array(map):bytes()) .. " " .. (scale.bands or "")
  if key ~= state.key then
    state.key, state.ramp = key, shapes.stripes(pw.color_map(map, scale.bands or SHADES))
  end
  return state.ramp
end

---The ends of the range come first, so that they are always written; then round values, where there is room.
---@param node pw.ui.Node
---@param scale pw.ColorScale
---@return pw.Tick[]
local function ticks_of(node, scale, width)
  local low, high = scale.range[1] + 0.0, scale.range[2] + 0.0
  local least, most = math.min(low, high), math.max(low, high)
  local digits = math.max(3, ticks.digits(least, most, (most - least) / 100))
  local all = { { value = low, text = ticks.write(low, digits) }, { value = high, text = ticks.write(high, digits) } }
  local round = (scale.log and least > 0 and ticks.logarithmic or ticks.linear)(least, most, width / SPACING)
  table.move(round, 1, #round, 3, all)
  for _, tick in ipairs(node.format and all or {}) do
    tick.text = tostring(node.format(tick.value))
  end
  return all
end

---@param scale pw.ColorScale
---@param value number
---@return number share How far along the bar it lies.
local function share_of(scale, value)
  local low, high = scale.range[1], scale.range[2]
  local share = scale.log and math.log(value / low) / math.log(high / low) or (value - low) / (high - low)
  return share == share and share or 0.5
end

---@param node pw.ui.Node
---@param scale pw.ColorScale
local function draw_bar(node, scale, x, y, width)
  paint.mesh(node, x, y, width, BAR, ramp_of(node, scale), "white", STRETCH)
  for _, level in ipairs(scale.contours or {}) do
    local share = share_of(scale, level)
    paint.box(node, x + share * width, y, 1, BAR, share > 1e-6 and share < 1 - 1e-6 and theme.SHADE)
  end
  local taken = {}
  for _, tick in ipairs(ticks_of(node, scale, width)) do
    local at, wide = share_of(scale, tick.value) * (width - 1), math.ceil(typeset.width(tick.text, FONT))
    local left, is_free = math.max(0, math.min(at - wide / 2, width - wide)), true
    for _, span in ipairs(taken) do
      is_free = is_free and (left >= span[2] + 2 * GAP or left + wide <= span[1] - 2 * GAP)
    end
    if is_free then
      taken[#taken + 1] = { left, left + wide }
      paint.box(node, x + at, y + BAR, 1, TICK, theme.FAINT)
      paint.text(node, tick.text, x + left, y + BAR + TICK, wide, LINE - TICK, theme.TEXT, 0, FONT)
      paint.name(node, tick.text, x + at, y + BAR, 1, TICK, { kind = "tick", value = tick.value })
    end
  end
end

legend.widget = widget.define("legend", {
  options = { object = "any", unit = "string", names = "table", format = "callback" },
  check = function(options) return not options.object and "it needs an 'object'" or nil end,
  width = function() return 240 end,
  height = function(node, width)
    local scale = scale_of(node)
    if not (scale and scale.colors) then return scale and 2 * LINE + TICK + BAR or 0 end
    local texts, columns = class_texts(node, scale, width)
    return LINE + TICK + math.ceil(#texts / columns) * LINE
  end,
  draw = function(node, x, y, width)
    local scale = scale_of(node)
    if not scale then return end
    local title, draw = title_of(node, scale), scale.colors and draw_classes or draw_bar
    paint.text(node, title, x, y, width, LINE, theme.TEXT)
    paint.name(node, title, x, y + LINE + TICK, width, BAR, { value = scale })
    draw(node, scale, x, y + LINE + TICK, width)
  end,
})

return legend
