-- The toolbar, the lists of labels, landmarks and measurements, and the line that says what is under the pointer.
local landmarks = require "landmarks"
local pw = require "pickwire"
local scan = require "scan"
local toolbox = require "toolbox"
local ui = require "pickwire.ui"

local settings = toolbox.settings

local TOOLS = {
  { "brush", "Brush", key = "b", hint = "Drag to paint; ctrl erases. Alt+drag turns the view." },
  { "lasso", "Lasso", key = "l", hint = "Draw around an area; ctrl erases. Alt+drag turns the view." },
  { "fill", "Fill", key = "f", hint = "Click to fill as far as a crease or another label; ctrl erases." },
  { "landmark", "Landmark", key = "p", hint = "Click to place one, and drag it to slide it over the scan." },
  { "distance", "Distance", key = "d", hint = "Click two points." },
  { "angle", "Angle", key = "a", hint = "Click three points, the corner second." },
}
local VIEW_MENU = { { "Show all", "show all" }, { "Wireframe", "wireframe" }, { "Y or Z up", "up axis" } }

local totals ---@type table? Counting takes a look at every face, so it is done once for each change.

---@param label? annotator.Label
---@return {faces: integer, area: number}
local function total_of(label)
  totals = totals or scan.totals()
  return label and totals[label.id] or { faces = 0, area = 0 }
end

---@param tool string
---@return fun(): boolean
local function is(tool)
  return function() return settings.tool == tool end
end

---@param file_menu table
local function toolbar(file_menu)
  local items = {}
  for i, tool in ipairs(TOOLS) do
    items[i] = { tool[1], tool[2], tooltip = "Key: " .. tool.key:upper() }
    pw.bind(tool.key, function() settings.tool = tool[1] end, { label = tool[2], undo = false })
  end
  local function limit(name, key, tooltip)
    return ui.slider {
      name,
      bind = { settings, key },
      max = 180,
      step = 1,
      unit = "°",
      width = 190,
      visible = is "fill",
      tooltip = tooltip,
    }
  end
  ui.toolbar {
    ui.button { "File", menu = file_menu },
    ui.button { "Undo", on_click = pw.undo, enabled = function() return pw.history.can_undo end },
    ui.button { "Redo", on_click = pw.redo, enabled = function() return pw.history.can_redo end },
    ui.separator {},
    ui.choice { id = "Tool", bind = { settings, "tool" }, items = items, style = "buttons" },
    ui.slider {
      "Size",
      bind = { settings, "radius" },
      min = toolbox.SMALLEST,
      max = toolbox.LARGEST,
      step = 1,
      width = 190,
      visible = is "brush",
    },
    ui.toggle { "Hidden faces too", bind = { settings, "through" }, visible = is "lasso" },
    limit("Crease", "crease", "Stops where the surface turns this much from one face to the next."),
    ui.separator { visible = is "fill" },
    limit("Spread", "spread", "Stops where the surface has turned this much from the clicked face."),
    ui.spacer {},
    ui.button { "View", menu = VIEW_MENU },
  }
end

---@return table
local function label_section()
  local function recolor(color)
    local label = toolbox.label() --[[@as annotator.Label]]
    label.color = color:hex()
    scan.repaint(label.id, label)
  end
  return ui.section {
    "Labels",
    ui.list {
      items = scan.labels,
      rows = 5,
      value = toolbox.label,
      on_change = function(label) settings.label = label.id end,
      color = function(label) return label.color end,
      detail = function(label) return tostring(total_of(label).faces) end,
    },
    function()
      local label = toolbox.label()
      return label
        and {
          ui.text {
            "Name",
            id = "Label name",
            value = label.name,
            on_change = function(name) toolbox.label().name = name end,
          },
          ui.color { "Colour", value = label.color, on_change = recolor },
          ui.label { "Area", value = ("%.6g"):format(total_of(label).area) },
        }
    end,
    ui.row {
      ui.button { "New label", grow = 1, on_click = function() settings.label = scan.add_label().id end },
      ui.button {
        "Delete label",
        grow = 1,
        enabled = function() return toolbox.label() ~= nil end,
        on_click = function() scan.remove_label(toolbox.label().id) end,
      },
    },
  }
end

---@param measure pw.MeasureTool
---@return table
local function landmark_section(measure)
  local function measure_selected()
    local points = {}
    for i, mark in ipairs(pw.selection:list()) do
      points[i] = mark.position
    end
    measure.add(scan.model() --[[@as pw.Object]], points)
  end
  return ui.section {
    "Landmarks",
    ui.list {
      items = landmarks.all,
      rows = 3,
      empty = "None yet",
      selection = pw.selection,
      detail = function(mark) return ("vertex %s"):format(mark.data.vertex) end,
      menu = function(mark)
        return { { "Delete", function() mark:remove() end } }
      end,
    },
    function()
      local marks = pw.selection:list()
      if #marks == 2 or #marks == 3 then return ui.button { "Measure between them", on_click = measure_selected } end
      local function rename(name) landmarks.rename(marks[1], name) end
      return #marks == 1 and ui.text { "Name", id = "Landmark name", value = marks[1].name, on_change = rename }
    end,
  }
end

---@param measure pw.MeasureTool
---@return table
local function measurement_section(measure)
  local function items()
    local rows = {}
    for i, measurement in ipairs(measure.list()) do
      rows[i] =
        { text = (measurement.kind == "angle" and "Angle " or "Distance ") .. i, reading = measurement.text, place = i }
    end
    return rows
  end
  return ui.section {
    "Measurements",
    ui.list {
      items = items,
      rows = 3,
      empty = "None yet",
      detail = function(row) return row.reading end,
      menu = function(row)
        return { { "Delete", function() measure.remove(row.place) end } }
      end,
    },
  }
end

---@return string
local function hint()
  for _, tool in ipairs(scan.model() and TOOLS or {}) do
    if tool[1] == settings.tool then return tool.hint end
  end
  return "Open a scan, or drop one here: PLY, OBJ, STL or OFF."
end

---@return string
local function under_pointer()
  local hit = pw.pointer.hit
  if not (hit and hit.face) or hit.object.overlay or landmarks.owns(hit.object) then
    return ("%d faces"):format(scan.face_count())
  end
  local label = scan.label(hit.object.mesh:face_data(scan.COLUMN, hit.face))
  return ("%s   face %d   vertex %d"):format(label and label.name or "", hit.face, hit.vertex)
end

---@param file_menu table
---@param measure pw.MeasureTool
return function(file_menu, measure)
  pw.on("change", function() totals = nil end)
  toolbar(file_menu)
  ui.panel {
    side = "right",
    visible = function() return scan.model() ~= nil end,
    label_section(),
    landmark_section(measure),
    measurement_section(measure),
  }
  ui.status { hint, ui.spacer {}, under_pointer }
end
