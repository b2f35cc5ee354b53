-- A card in a corner of the window that says what an object's colours mean. It follows the object's `color_by`.
local arguments = require "pickwire.common.arguments"
local legend = require "pickwire.ui.widgets.legend"
local pw = require "pickwire"
local ui = require "pickwire.ui"
local widget = require "pickwire.ui.widget"

local OPTIONS = {
  object = "userdata|function",
  title = "string|function",
  unit = "string|function",
  names = "table|function",
  format = "function",
  side = { "bottom_right", "bottom_left", "top_right", "top_left" },
  width = "size",
  visible = "boolean|function",
}

---Its options are its fields, to read and assign at any time.
---@class pw.Legend
---@field object? pw.Object|fun(): pw.Object?
---@field title? string|function By default the data's name.
---@field unit? string|function
---@field names? table<integer, string>|function Those of classes.
---@field format? fun(value: number): string
---@field side? "bottom_right"|"bottom_left"|"top_right"|"top_left"
---@field width? number
---@field visible? boolean|function
---@field stop? fun() Takes it away.

---@param options? pw.Legend
---@return pw.Legend
return function(options)
  local values = arguments.options(options or {}, OPTIONS, "legend")
  if not values.object then pw.raise "legend: it needs an 'object'" end
  local function option(name)
    return function() return widget.evaluate(values[name]) end
  end
  local pane = ui.panel {
    side = function() return values.side or OPTIONS.side[1] end,
    width = option "width",
    visible = function() return option "visible"() ~= false and legend.scale(option "object"()) end,
    function()
      local format = values.format
      return ui.legend {
        option "title",
        object = option "object",
        unit = option "unit",
        names = option "names",
        format = format,
      }
    end,
  }
  return setmetatable({ stop = pane.close }, {
    __index = function(_, key)
      arguments.option(key, nil, OPTIONS, "legend")
      return values[key]
    end,
    __newindex = function(_, key, value)
      arguments.option(key, value, OPTIONS, "legend")
      values[key] = value
    end,
  })
end
