-- The toolbar, the lists of labels, landmarks and measurements, and the line that says what is under the pointer.
local labelling = require "labelling"
local landmarks = require "landmarks"
local pw = require "pickwire"
local scan = require "scan"
local toolbox = require "toolbox"
local ui = require "pickwire.ui"

local settings = toolbox.settings

local TOOLS = {
  { "brush", "Brush", key = "b", hint = "Drag to paint; ctrl erases. Alt+drag turns the view." },
  { "lasso", "Lasso", key = "l", hint = "Draw around an area; ctrl erases. Alt+drag turns the view." },
  {
    "fill",
    "Fill",
    key = "f",
    needs_faces = true,
    hint = "Click to fill as far as a crease or another label; ctrl erases.",
  },
  { "landmark", "Landmark", key = "p", hint = "Click to place one, and drag it to slide it over the scan." },
  { "distance", "Distance", key = "d", hint = "Click two points." },
  { "angle", "Angle", key = "a", hint = "Click three points, the corner second." },
}
local VIEW_MENU = {
  { "Show all", "show all" },
  { "Wireframe", "wireframe", enabled = function() return not scan.is_cloud() end },
  { "Classes or own colours", "classes", enabled = scan.is_cloud },
  { "Larger points", "larger points", enabled = scan.is_cloud },
  { "Smaller points", "smaller points", enabled = scan.is_cloud },
  { "Y or Z up", "up axis" },
}

local totals ---@type table? Counting takes a look at every face or point, so it is done once for each change.

---@param label? annotator.Label
---@return {count: integer, area: number?}
local function total_of(label)
  totals = totals or labelling.totals()
  return label and totals[label.id] or { count = 0, area = 0 }
end

---@param tool string
---@return fun(): boolean
local function is(tool)
  return function() return settings.tool == tool end
end

---@param file_menu table
local function toolbar(file_menu)
  local function items()
    local offered = {}
    for _, tool in ipairs(TOOLS) do
      local fits = not (tool.needs_faces and scan.is_cloud())
      offered[#offered + 1] = fits and { tool[1], tool[2], tooltip = "Key: " .. tool.key:upper() } or nil
    end
    return offered
  end
  for _, tool in ipairs(TOOLS) do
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
    ui.toggle {
      "Hidden faces too",
      bind = { settings, "through" },
      visible = function() return settings.tool == "lasso" and not scan.is_cloud() end,
    },
    ui.separator { visible = function() return settings.tool == "brush" and scan.is_cloud() end },
    ui.toggle {
      "Visible points only",
      value = function() return settings.front_only == true end,
      on_change = function(on) settings.front_only = on end,
      visible = function() return (settings.tool == "lasso" or settings.tool == "brush") and scan.is_cloud() end,
    },
    limit("Crease", "crease", "Stops where the surface turns this much from one face to the next."),
    ui.separator { visible = is "fill" },
    limit("Spread", "spread", "Stops where the surface has turned this much from the clicked face."),
    ui.spacer {},
    ui.button { "View", menu = VIEW_MENU },
  }
end

---@return table
local function label_section()
  local function recolor(color) labelling.recolor(assert(toolbox.label()), color:hex()) end
  local function renumber(number)
    local label, id = assert(toolbox.label()), math.floor(number + 0.5)
    if id == label.id then return end
    if scan.label(id) then return ui.notify(("Class %d is already %s."):format(id, scan.label(id).name)) end
    labelling.renumber(label, id)
    settings.label = id
  end
  return ui.section {
    "Labels",
    ui.list {
      items = scan.labels,
      rows = function() return scan.is_cloud() and 8 or 5 end,
      value = toolbox.label,
      on_change = function(label) settings.label = label.id end,
      color = function(label) return label.color end,
      detail = function(label) return tostring(total_of(label).count) end,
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
          scan.is_cloud() and ui.number { "Class", value = label.id, min = 1, decimals = 0, on_change = renumber }
            or ui.label { "Area", value = ("%.6g"):format(total_of(label).area) },
        }
    end,
    ui.row {
      ui.button { "New label", grow = 1, on_click = function() settings.label = labelling.add().id end },
      ui.button {
        "Delete label",
        grow = 1,
        enabled = function() return toolbox.label() ~= nil end,
        on_click = function() labelling.remove(assert(toolbox.label())) end,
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
  return "Open a scan, or drop one here: PLY, OBJ, STL, OFF, LAS, LAZ, PCD, XYZ or PTS."
end

---@return string
local function under_pointer()
  local hit = pw.pointer.hit
  if not (hit and hit.vertex and (hit.face or scan.is_cloud())) or hit.object.overlay or landmarks.owns(hit.object) then
    return scan.is_cloud() and ("%d points"):format(scan.model().mesh.vertex_count)
      or ("%d faces"):format(scan.face_count())
  end
  local label = labelling.label_at(hit)
  local place = hit.face and ("face %d   vertex %d"):format(hit.face, hit.vertex) or ("point %d"):format(hit.vertex)
  return ("%s   %s"):format(label and label.name or "", place)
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
