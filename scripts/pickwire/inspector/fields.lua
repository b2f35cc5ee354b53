-- Lists the data that the file has on its vertices and faces, and colours the model by the one that is chosen.
local classes = require "pickwire.inspector.classes"
local pw = require "pickwire"
local ui = require "pickwire.ui"

---@class pw.InspectorField
---@field name string
---@field on "vertex"|"face"
---@field width integer How many numbers each value has.
---@field parts pw.Object[] Those that have it.

local NONE, MOST_ROWS = { name = "None" }, 6
local AXES = { "X", "Y", "Z" }

---@param part pw.Object
---@param field pw.InspectorField
---@return pw.Array
local function values_of(part, field) return part.mesh[field.on .. "_data"](part.mesh, field.name) end

---@param parts pw.Object[]
---@return pw.InspectorField[]
local function list_fields(parts)
  local fields = {}
  for _, on in ipairs { "vertex", "face" } do
    local by_name = {}
    for _, part in ipairs(parts) do
      for _, name in ipairs(part.mesh[on .. "_data_names"](part.mesh)) do
        local field = by_name[name] or { name = name, on = on, parts = {} }
        if not by_name[name] then
          by_name[name], fields[#fields + 1], field.width = field, field, values_of(part, field).shape[2] or 1
        end
        table.insert(field.parts, part)
      end
    end
  end
  return fields
end

---@param field pw.InspectorField
---@return string
local function detail_of(field)
  if field == NONE then return "" end
  return field.on .. (field.width == 3 and " vector" or field.width > 1 and " × " .. field.width or "")
end

---@param field? pw.InspectorField
---@return table[] items
local function components_of(field)
  local items = { { 0, "Magnitude" } }
  for k = 1, field and field.width or 0 do
    items[k + 1] = { k, field and field.width <= 3 and AXES[k] or tostring(k) }
  end
  return items
end

---Colours the parts with one range for them all, which also covers `range` if that is given.
---@param field pw.InspectorField
---@param look table A `color_by` with no range.
---@param range? number[]
---@return number[]? range
local function color_parts(field, look, range)
  local low, high = range and range[1] or math.huge, range and range[2] or -math.huge
  for _, part in ipairs(field.parts) do
    part.color_by = look
    local own = assert(part:color_scale()).range
    low, high = math.min(low, own[1]), math.max(high, own[2])
  end
  look.range = low < high and not look.colors and { low, high } or nil
  for _, part in ipairs(look.range and field.parts or {}) do
    part.color_by = look
  end
  return look.range
end

---@param inspector pw.Inspector
return function(inspector)
  local chosen, rows = { component = 0, map = "viridis", range = "steps" }, { NONE }
  local range, class_names, has_classes, colored = nil, nil, false, {}

  ---@param is_new_step? boolean The range then only grows, so that steps can be compared.
  local function apply(is_new_step)
    local field, arrays = inspector.field, {}
    for _, part in ipairs(colored) do
      if not part.removed then part.color_by = nil end
    end
    colored, has_classes = field and field.parts or {}, false
    if not field then return end
    for i, part in ipairs(field.parts) do
      arrays[i] = values_of(part, field)
    end
    local look = { data = field.name, on = field.on, map = chosen.map }
    look.component = chosen.component > 0 and chosen.component <= field.width and chosen.component or nil
    look.colors, class_names = classes(field.name, arrays)
    if look.colors then look.map = nil end
    range, has_classes =
      color_parts(field, look, is_new_step and chosen.range == "steps" and range or nil), look.colors ~= nil
  end

  local function reapply() apply() end

  ---@param field? pw.InspectorField
  local function choose(field)
    inspector.field, chosen.component = field ~= NONE and field or nil, 0
    apply()
  end

  ---The same field stays chosen, if the model still has it.
  ---@param is_new_step boolean
  local function refresh(is_new_step)
    local old = inspector.field
    inspector.fields, inspector.field = list_fields(inspector.parts), nil
    rows = { NONE, table.unpack(inspector.fields) }
    for _, field in ipairs(inspector.fields) do
      if old and field.name == old.name and field.on == old.on then inspector.field = field end
    end
    apply(is_new_step)
  end
  pw.on("inspector:loaded", function() refresh(false) end, { phase = "first" }) -- The framing depends on it.
  pw.on("inspector:stepped", function() refresh(true) end)

  local function cycle()
    for i, row in ipairs(rows) do
      if row == (inspector.field or NONE) then return choose(rows[i + 1]) end
    end
  end
  table.insert(inspector.commands, { key = "v", label = "Next field", run = cycle, unlisted = true })

  local function model() return inspector.model end
  local function names() return class_names end
  local function is_mapped() return inspector.field and not has_classes end
  ui.panel {
    "Fields",
    side = "top_left",
    visible = function() return not inspector.bare and rows[2] end,
    ui.list {
      items = function() return rows end,
      rows = function() return math.min(#rows, pw.window.height < 700 and MOST_ROWS - 2 or MOST_ROWS) end,
      detail = detail_of,
      value = function() return inspector.field or NONE end,
      on_change = choose,
      on_select = function() ui.focus() end, -- Tab and Space stay the inspector's.
      undo = false,
    },
    ui.choice {
      "Show",
      items = function() return components_of(inspector.field) end,
      visible = function() return inspector.field and inspector.field.width > 1 end,
      bind = { chosen, "component" },
      on_change = reapply,
      undo = false,
    },
    ui.choice {
      "Colours",
      items = pw.color_maps(),
      visible = is_mapped,
      bind = { chosen, "map" },
      on_change = function() apply(true) end,
      undo = false,
    },
    ui.choice {
      "Range",
      items = { { "steps", "Steps seen" }, { "step", "This step" } },
      visible = function() return is_mapped() and inspector.series end,
      bind = { chosen, "range" },
      on_change = reapply,
      undo = false,
    },
    ui.legend { object = model, names = names, visible = function() return inspector.field end },
  }
  require "pickwire.legend" { object = model, names = names, visible = function() return inspector.bare == true end }
end
