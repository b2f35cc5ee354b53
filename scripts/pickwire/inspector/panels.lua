-- The panels around the model: its summary with what has gone wrong, and the commands.
local card = require "pickwire.tool.card"
local framing = require "pickwire.inspector.framing"
local kinds = require "pickwire.inspector.defect_kinds"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local ui = require "pickwire.ui"
local words = require "pickwire.inspector.words"

local WARNING = "#f2c14e"
local MOST_WARNINGS = 3

---@param inspector pw.Inspector
---@return pw.ui.Widget[]
local function summary(inspector)
  if not inspector.model then return {} end
  local vertices, faces, triangles = 0, 0, 0
  for _, part in ipairs(inspector.parts) do
    local mesh = part.mesh
    vertices, faces, triangles = vertices + mesh.vertex_count, faces + mesh.face_count, triangles + mesh.triangle_count
  end
  local rows = {}
  local function add(text, color) rows[#rows + 1] = ui.label { text, color = color or card.FAINT } end
  if #inspector.parts > 1 then add(words.counted(#inspector.parts, "part")) end
  add(words.counted(vertices, "vertex", "vertices"))
  if faces > 0 then add(words.counted(faces, "face")) end
  if faces < triangles then add(words.counted(triangles, "triangle")) end
  local min, max = inspector.model:bounds()
  local unit = assert(pw.model_info(inspector.model)).unit
  add("size " .. words.vector(max - min, 10 * (max - min):length(), " × ") .. (unit and " " .. unit or ""))
  for _, kind in ipairs(inspector.defects and kinds or {}) do
    local count = inspector.defects[kind.name]
    add(words.counted(count, kind.noun), count > 0 and kind.color or nil)
  end
  return rows
end

---@param inspector pw.Inspector
---@return pw.ui.Widget[]
local function messages(inspector)
  local rows = {}
  local function add(message, color)
    local without_folders = message:gsub("%f[^%s%z]/[^:]*/", "")
    rows[#rows + 1] = ui.label { without_folders, color = color }
  end
  if inspector.problem then add(inspector.problem, card.ERROR) end
  for i = 1, math.min(#inspector.warnings, MOST_WARNINGS) do
    add(inspector.warnings[i]:sub(#inspector.path + 3), WARNING) -- The title has the name that each starts with.
  end
  if #inspector.warnings > MOST_WARNINGS then
    add(("and %d more"):format(#inspector.warnings - MOST_WARNINGS), WARNING)
  end
  return rows
end

---@param inspector pw.Inspector
local function add_commands(inspector)
  local listed = {}
  for _, command in ipairs(inspector.commands) do
    listed[#listed + 1] = not command.unlisted and command or nil
  end
  ui.panel {
    "Commands",
    side = "top_right",
    width = framing.COMMANDS_WIDTH,
    margin = 6,
    visible = function() return inspector.model and framing.shows_commands(inspector) end,
    ui.list {
      items = listed,
      rows = #listed,
      text = function(command)
        local value = command.value and command.value() or ""
        return value == "" and command.label or command.label .. ": " .. value
      end,
      detail = function(command) return (command.key:gsub("%f[%a]%a", string.upper)) end,
      on_select = function(command)
        ui.focus() -- Or the arrow keys would run one command after another.
        command.run()
      end,
      undo = false,
    },
  }
end

local function in_the_middle(width, height) return (pw.window.width - width) / 2, (pw.window.height - height) / 2 end

---@param inspector pw.Inspector
return function(inspector)
  local hint, stale, facts, notes = card.note(pw.scope(), layers.INSPECTOR), true, {}, {}
  table.insert(
    inspector.commands,
    { key = "tab", label = "Hide panels", run = function() inspector.bare = not inspector.bare end }
  )
  ui.panel {
    title = function() return inspector.path and words.file_name(inspector.path) or "No model" end,
    side = "top_left",
    width = framing.SUMMARY_WIDTH,
    visible = function() return inspector.problem or inspector.model and not inspector.bare end,
    function() return { notes, facts } end,
  }
  add_commands(inspector)
  pw.on("inspector:changed", function() stale = true end)
  pw.on("before_draw", function()
    if stale then
      facts, notes, stale = summary(inspector), messages(inspector), false
    end
    if inspector.model or inspector.loading then return hint.hide() end
    hint.show("Drop a model file here to open it.", in_the_middle)
  end)
end
