-- A line chart of one or several series, with a marker, the values under the pointer, and picking of a sample.
local buttons = require "pickwire.ui.widgets.buttons"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local series = require "pickwire.ui.series"
local theme = require "pickwire.ui.theme"
local ticks = require "pickwire.tool.ticks"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local FONT, LINE, GAP = theme.SMALL_FONT, 18, theme.GAP
local X_SPACING, Y_SPACING, HEADROOM = 56, 26, 0.06 -- The least points between ticks; the share left above and below.
local STROKE = { width = 1.5 }
local KEYS = { left = -1, right = 1, page_down = -10, page_up = 10, home = -math.huge, ["end"] = math.huge }

---@param node pw.ui.Node
---@return pw.ui.Series[]
local function series_of(node)
  local state = node.state
  if node.all then return node.all end
  node.all = series.read(node.x, node.y, state.all or {})
  if node.all ~= state.all then
    state.all, state.shown = node.all, nil
    state.x_range, state.y_range = { series.range(node.all, "x") }, { series.range(node.all, "y") }
  end
  return node.all
end

---@param node pw.ui.Node
---@param i integer
local function color_of(node, i) return node.colors and node.colors[i] or theme.SERIES[(i - 1) % #theme.SERIES + 1] end

---@param node pw.ui.Node
---@return integer rows One for each series if there are several, with its name and its reading.
local function key_rows(node) return #series_of(node) > 1 and #series_of(node) or 0 end

---@param node pw.ui.Node
---@param name "x_range"|"y_range"
---@param headroom number
---@return number low, number high
local function range_of(node, name, headroom)
  local given, found = node[name], node.state[name]
  local low, high = given and given[1], given and given[2]
  if given and not (math.type(low) and math.type(high) and low < high and high - low < math.huge) then
    pw.raise("ui.plot: '%s' must be {low, high}, with low below high", name)
  end
  local spare = (found[2] - found[1]) * headroom
  return low or found[1] - spare, high or found[2] + spare
end

---@param node pw.ui.Node
---@param i integer
local function pick(node, i)
  local x = series.x_at(node.all[1], i)
  if x ~= node.marker then value.act(node, node.on_pick, x, i) end
end

---Draws the ticks' numbers and lines. The plot's own rectangle is what those leave.
---@param node pw.ui.Node
---@return pw.ui.PlotFrame frame
---@return number x Where it starts.
local function draw_axes(node, x, y, width, height)
  local frame, margin = { height = math.max(1, height - LINE) }, 0
  frame.left, frame.right = range_of(node, "x_range", 0)
  frame.bottom, frame.top = range_of(node, "y_range", HEADROOM)
  local levels = ticks.linear(frame.bottom, frame.top, frame.height / Y_SPACING)
  for _, tick in ipairs(levels) do
    margin = math.max(margin, math.ceil(typeset.width(tick.text, FONT)))
  end
  local left = x + margin + GAP
  frame.width = math.max(1, width - margin - GAP)
  if node.on_pick then buttons.ring(node, left, y, frame.width, frame.height, 1) end
  paint.box(node, left, y, frame.width, frame.height, theme.WELL)
  for _, tick in ipairs(levels) do
    local _, down = series.place(frame, 0, tick.value)
    paint.box(node, left, y + down, frame.width, 1, tick.value == 0 and theme.HOVER or theme.ROW_HOVER)
    paint.text(node, tick.text, x, y + down - LINE / 2, margin, LINE, theme.FAINT, 1, FONT)
  end
  local free = x
  for _, tick in ipairs(ticks.linear(frame.left, frame.right, frame.width / X_SPACING)) do
    local across, wide = series.place(frame, tick.value, 0), math.ceil(typeset.width(tick.text, FONT))
    local start = math.min(left + across - wide / 2, x + width - wide)
    paint.box(node, left + math.min(across, frame.width - 1), y, 1, frame.height, theme.ROW_HOVER)
    if start >= free then
      paint.text(node, tick.text, start, y + frame.height, wide, LINE, theme.FAINT, 0, FONT)
      free = start + wide + GAP
    end
  end
  return frame, left
end

---@param node pw.ui.Node
---@param frame pw.ui.PlotFrame
local function draw_curves(node, frame, x, y)
  local state, outer = node.state, node.clip
  local shown = ("dddddd"):pack(frame.width, frame.height, frame.left, frame.right, frame.bottom, frame.top)
  if shown ~= state.shown then
    state.shown, state.meshes = shown, {}
    for i, one in ipairs(node.all) do
      state.meshes[i] = { series.meshes(one, frame) }
    end
  end
  -- A mesh is clipped only if its box crosses the clip, so each is given one that does.
  node.clip = paint.within(outer, x, y, frame.width, frame.height)
  for i, meshes in ipairs(state.meshes) do
    for k = 1, 2 do
      paint.mesh(node, x, y, frame.width + 1, frame.height, meshes[k], meshes[k] and color_of(node, i), STROKE)
    end
  end
  node.clip = outer
end

---Draws an upright line at a value of x, and a dot on each series at the sample `i`.
---@param node pw.ui.Node
---@param frame pw.ui.PlotFrame
---@param at? number
---@param i? integer
local function draw_cursor(node, frame, x, y, at, i, color)
  local across = at and series.place(frame, at, 0) or -1
  local shows = across >= 0 and across <= frame.width
  paint.box(node, x + math.min(across, frame.width - 1), y, 1, frame.height, shows and color)
  if not (shows and i) then return end
  for k, one in ipairs(node.all) do
    local right, down = series.place(frame, series.x_at(one, i), one.y[i] or math.huge)
    if down >= 0 and down <= frame.height then
      paint.box(node, x + right - 3, y + down - 3, 7, 7, color_of(node, k), 4)
    end
  end
end

---@param range number[]
---@param number? number
---@param unit? string
---@return string
local function reading(range, number, unit)
  if not number then return "" end
  local text = ticks.write(number, math.max(4, ticks.digits(range[1], range[2], (range[2] - range[1]) / 1000)))
  return unit and number == number and text .. " " .. unit or text
end

---Draws the title and the values at the sample `i` above the plot, and with several series their key below it.
---@param node pw.ui.Node
---@param i? integer
---@return string heading What it says of that sample.
local function draw_readings(node, i, x, y, width, key_y)
  local state, all = node.state, node.all
  local heading = reading(state.x_range, i and series.x_at(all[1], i), node.x_unit)
  if i and #all == 1 then heading = reading(state.y_range, all[1].y[i], node.unit) .. " at " .. heading end
  paint.text(node, node.label, x, y, width - typeset.width(heading) - GAP, LINE, theme.FAINT)
  paint.text(node, heading, x, y, width, LINE, theme.TEXT, 1)
  for k = 1, key_rows(node) do
    local top, text = key_y + (k - 1) * LINE, reading(state.y_range, i and all[k].y[i], node.unit)
    local name = tostring(node.names and node.names[k] or "Series " .. k)
    paint.box(node, x, top + LINE / 2 - 1, 12, 3, color_of(node, k), 1)
    paint.text(node, name, x + 18, top, width - 18 - typeset.width(text) - GAP, LINE, theme.FAINT)
    paint.text(node, text, x, top, width, LINE, theme.TEXT, 1)
    paint.name(node, name, x, top, width, LINE, { kind = "series", value = text })
  end
  return heading
end

return widget.define("plot", {
  options = {
    x = "any",
    y = "any",
    marker = "number",
    on_pick = "callback",
    undo = "boolean",
    names = "table",
    colors = "table",
    unit = "string",
    x_unit = "string",
    x_range = "list",
    y_range = "list",
    height = "number",
    empty = "string",
  },
  defaults = { height = 150, empty = "No data" },
  check = function(options) return options.y == nil and "it needs 'y'" or nil end,
  width = function() return 240 end,
  height = function(node) return LINE + GAP + node.height + key_rows(node) * LINE end,
  key = function(node, e)
    local first = node.all[1]
    if not (KEYS[e.key] and first) then return false end
    local from = node.marker and series.nearest(first, node.marker) or 0
    pick(node, math.max(1, math.min(from + KEYS[e.key], #first.y)))
    return true
  end,
  draw = function(node, x, y, width, height)
    local first, top, key_y = series_of(node)[1], y + LINE + GAP, y + height - key_rows(node) * LINE
    if not first or #first.y == 0 then
      paint.text(node, node.label, x, y, width, LINE, theme.FAINT)
      paint.box(node, x, top, width, y + height - top, theme.WELL, theme.RADIUS)
      paint.text(node, node.empty, x, top, width, y + height - top, theme.DISABLED, 0.5)
      return paint.name(node, node.label, x, top, width, y + height - top)
    end
    local frame, left = draw_axes(node, x, top, width, key_y - top)
    local function sample_under(pointer)
      return series.nearest(first, frame.left + (pointer.x - left) / frame.width * (frame.right - frame.left))
    end
    local function follow(e) pick(node, sample_under(e)) end
    local handlers = node.on_pick and { click = follow, drag = follow, cursor = "crosshair" } or {}
    paint.region(node, "plot", left, top, frame.width, frame.height, theme.CLEAR, 0, handlers)
    draw_curves(node, frame, left, top)
    local marked = node.marker and series.nearest(first, node.marker)
    local hovered = paint.is_hovered(node, "plot") and sample_under(pw.pointer) or nil
    draw_cursor(node, frame, left, top, node.marker, marked, theme.TEXT)
    draw_cursor(node, frame, left, top, hovered and series.x_at(first, hovered), hovered, theme.DISABLED)
    local spot = { value = node.marker, reading = draw_readings(node, hovered or marked, x, y, width, key_y) }
    spot.x_range, spot.y_range = { frame.left, frame.right }, { frame.bottom, frame.top }
    paint.name(node, node.label, left, top, frame.width, frame.height, spot)
  end,
})
