-- The side panel: the exact measures of what is selected, and its look. With no selection, the look of new shapes.
local drawing = require "drawing"
local pw = require "pickwire"
local shapes = require "shapes"
local state = require "state"
local ui = require "pickwire.ui"

local INKS = { "#243447", "#c0392b", "#d97a00", "#2e8b57", "#1f6fc5", "#7d4cb8", "#7a8594", "#000000" }
local FILLS = { "#cfe0f2", "#f6d3cd", "#fbe3b5", "#d3ebd5", "#e3d8f3", "#dfe3e8", "#9fb6cf", "#ffffff" }

-- Widgets read these on every frame, so they are worked out only after a change.
---@type {list: cad.Shape[], least: pw.Vec3?, size: pw.Vec3?}?
local summary
local function forget() summary = nil end
pw.on("selection", forget)
pw.on("change", forget)

local function selected()
  if summary then return summary end
  summary = { list = drawing.shapes(pw.selection:list()) }
  if summary.list[1] then
    local least, greatest = shapes.bounds(summary.list)
    summary.least, summary.size = least, greatest - least
  end
  return summary
end

---@param change fun(shape: cad.Shape): cad.Shape
local function edit(change)
  drawing.edit(pw.selection:list(), change)
  forget()
end

---@param name string
---@param read fun(): number
---@param place fun(point: pw.Vec3, old: number, new: number): pw.Vec3 Where a point goes when the measure changes.
---@param least? number
local function measure(name, read, place, least)
  local function on_change(new)
    local old = read()
    edit(function(shape)
      return shapes.mapped(shape, function(point) return place(point, old, new) end)
    end)
  end
  return ui.number { name, value = read, on_change = on_change, unit = "mm", decimals = 3, min = least }
end

local function first() return selected().list[1] end
local function anchor()
  return #selected().list == 1 and first().kind == "circle" and first().points[1] or selected().least
end
local function span() return shapes.span(first()) end
local function grown(point, old, new) return first().points[1]:lerp(point, new / old) end

---@param name string
---@param axis "x"|"y"
local function place_field(name, axis)
  local unit = pw.vec3 { x = 0, y = 0, [axis] = 1 }
  return measure(
    name,
    function() return anchor()[axis] end,
    function(point, old, new) return point + unit * (new - old) end
  )
end

---@param name string
---@param axis "x"|"y"
local function size_field(name, axis)
  local unit = pw.vec3 { x = 0, y = 0, [axis] = 1 }
  local function stretched(point, old, new)
    return old > 0 and point + unit * ((point[axis] - selected().least[axis]) * (new / old - 1)) or point
  end
  return measure(name, function() return selected().size[axis] end, stretched, 0.001)
end

local PLACE = { place_field("X", "x"), place_field("Y", "y") }
local SIZE = { size_field("Width", "x"), size_field("Height", "y") }
local LENGTH = measure("Length", span, grown, 0.001)
local DIAMETER = measure("Diameter", function() return 2 * span() end, grown, 0.001)
local NAME = ui.text {
  "Name",
  value = function() return first().name or "" end,
  on_change = function(name)
    edit(function(shape) return shapes.with(shape, { name = name ~= "" and name }) end)
  end,
}

local DIRECTION = ui.choice {
  "Measures",
  items = { { "direct", "End to end" }, { 0, "Horizontally" }, { 90, "Vertically" } },
  value = function() return first().direction or "direct" end,
  on_change = function(direction)
    edit(function(shape) return shapes.with(shape, { direction = direction ~= "direct" and direction }) end)
  end,
}

local function measures()
  local list = selected().list
  if #list ~= 1 then return list[1] and PLACE or false end
  local kind, is_straight = list[1].kind, #list[1].points == 2
  if kind == "dimension" then return { NAME, DIRECTION } end
  return { NAME, PLACE, kind == "circle" and DIAMETER or is_straight and LENGTH or SIZE }
end

local function set_color(color)
  state.color = color:hex()
  edit(function(shape) return shapes.with(shape, { color = state.color }) end)
end

---@param filled boolean
---@param color? pw.Color
local function set_fill(filled, color)
  state.filled, state.fill = filled, color and color:hex() or state.fill
  edit(function(shape) return shapes.with(shape, { fill = filled and shapes.is_closed(shape) and state.fill }) end)
end

local function is_filled()
  if first() then return first().fill ~= nil end
  return state.filled
end

local function heading()
  local list = selected().list
  return #list == 1 and list[1].kind:gsub("^.", string.upper) or list[1] and #list .. " shapes" or "New shapes"
end

ui.panel {
  title = heading,
  side = "right",
  width = 240,
  measures,
  function() return first() ~= nil and ui.separator {} end,
  ui.color { "Ink", presets = INKS, value = function() return (first() or state).color end, on_change = set_color },
  ui.toggle { "Filled", value = is_filled, on_change = set_fill },
  ui.color {
    "Fill",
    presets = FILLS,
    value = function() return first() and first().fill or state.fill end,
    on_change = function(color) set_fill(true, color) end,
  },
  ui.section {
    "Snap",
    ui.toggle { "To the grid", bind = { state, "snap_to_grid" } },
    ui.toggle { "To shapes", bind = { state, "snap_to_shapes" } },
    ui.label { "While drawing, shift keeps to steps of 15°, and ctrl stops snapping.", faint = true },
  },
}
