-- Cuts the model open with a plane that slides along an axis.
local numbers = require "pickwire.tool.numbers"
local pw = require "pickwire"
local ui = require "pickwire.ui"

local AXES =
  { off = { next = "x" }, x = { 1, 0, 0, next = "y" }, y = { 0, 1, 0, next = "z" }, z = { 0, 0, 1, next = "off" } }

---@param inspector pw.Inspector
return function(inspector)
  local section = { axis = "off", fraction = 0.5, flipped = false }
  local min, max = pw.vec3(), pw.vec3()

  local function point_at(fraction) return min:lerp(max, fraction) end

  local function apply()
    if not inspector.model then return end
    local axis = AXES[section.axis]
    if not axis[1] then
      inspector.model.clip = nil
      return
    end
    -- A little past the ends, where the plane would otherwise lie in the model's outer faces.
    local point = point_at(0.5 + (section.fraction - 0.5) * 1.0002)
    inspector.model.clip =
      { { point = point, normal = pw.vec3(axis[1], axis[2], axis[3]) * (section.flipped and -1 or 1) } }
  end

  local function coordinate(fraction)
    local size = max[section.axis] - min[section.axis]
    return numbers.format(point_at(fraction)[section.axis], numbers.decimals_for(size, 3), true)
  end

  pw.on("inspector:loaded", function(e)
    min, max = inspector.model:bounds()
    if not e.again then section.axis = "off" end
    apply()
  end)

  local function cycle()
    section.axis = AXES[section.axis].next
    apply()
  end
  table.insert(
    inspector.commands,
    { key = "c", label = "Section", run = cycle, value = function() return section.axis end }
  )

  local function on_axis()
    apply()
    pw.emit "inspector:changed"
  end
  ui.panel {
    side = "bottom_right",
    width = 290,
    visible = function() return not inspector.bare and inspector.model and pw.window.width >= 640 end,
    ui.column {
      visible = function() return section.axis ~= "off" end,
      ui.slider {
        "At",
        bind = { section, "fraction" },
        step = 0.001,
        format = coordinate,
        on_change = apply,
        undo = false,
      },
      ui.toggle { "Keep the other side", bind = { section, "flipped" }, on_change = apply, undo = false },
    },
    ui.choice {
      "Section",
      bind = { section, "axis" },
      items = { "off", "x", "y", "z" },
      on_change = on_axis,
      undo = false,
    },
  }
end
