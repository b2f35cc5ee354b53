-- The cards around the model: its summary, the commands, and what has gone wrong.
local card = require "pickwire.tool.card"
local kinds = require "pickwire.inspector.defect_kinds"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local ui = require "pickwire.ui"
local words = require "pickwire.inspector.words"

local MARGIN, PAD, ROW, GAP, FONT_SIZE = 12, 10, 19, 14, 13
local WARNING = "#f2c14e"
local MOST_WARNINGS = 3

---@alias pw.InspectorRow {[integer]: {[1]: string, [2]: string}, run?: fun()} Cells of a text and its colour.

---@param rows pw.InspectorRow[]
---@return number[] starts Of each column, and then of the one that would follow.
local function lay_out(rows)
  local widths, starts = {}, { PAD }
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, (pw.measure_text(cell[1], { font_size = FONT_SIZE })))
    end
  end
  for column, width in ipairs(widths) do
    starts[column + 1] = starts[column] + math.ceil(width) + GAP
  end
  return starts
end

---@param scope pw.Scope
---@param rows pw.InspectorRow[]
---@param across number Where it lies in the window, from 0 to 1.
---@param down number
local function draw(scope, rows, across, down)
  if #rows == 0 then return end
  local starts = lay_out(rows)
  local width, height = starts[#starts] - GAP + PAD, #rows * ROW + 2 * PAD - 4
  local x = MARGIN + across * (pw.window.width - 2 * MARGIN - width)
  local y = MARGIN + down * (pw.window.height - 2 * MARGIN - height)
  local back =
    scope:add { space = "screen", position = { x // 1, y // 1 }, layer = layers.INSPECTOR, color = card.BACKGROUND }
  back.mesh = card.shape(width, height)
  for i, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      local label = scope:add { parent = back, text = cell[1], color = cell[2], font_size = FONT_SIZE, pick = false }
      label:set { position = { starts[column], PAD + (i - 1) * ROW }, layer = layers.INSPECTOR + 1 }
    end
  end
  scope:run(back.on, back, "click", function(e)
    local row = rows[(e.y - back.y - PAD + 2) // ROW + 1]
    if row and row.run then row.run() end
  end)
end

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
  add("size " .. words.vector(max - min, 10 * (max - min):length(), " × "))
  for _, kind in ipairs(inspector.defects and kinds or {}) do
    local count = inspector.defects[kind.name]
    add(words.counted(count, kind.noun), count > 0 and kind.color or nil)
  end
  return rows
end

---@param inspector pw.Inspector
---@return pw.InspectorRow[]
local function commands(inspector)
  local rows = {}
  for i, command in ipairs(inspector.commands) do
    local key, value = command.key:gsub("%f[%a]%a", string.upper), command.value and command.value() or ""
    rows[i] = { { key, card.ACCENT }, { command.label, card.FAINT }, { value, card.TEXT }, run = command.run }
  end
  return rows
end

---@param inspector pw.Inspector
---@return pw.InspectorRow[]
local function messages(inspector)
  local rows, columns = {}, math.max(30, math.min(110, pw.window.width // 9))
  local function add(message, color)
    local without_folders = message:gsub("%f[^%s%z]/[^:]*/", "")
    for _, line in ipairs(words.wrapped(without_folders, columns)) do
      rows[#rows + 1] = { { line, color } }
    end
  end
  if inspector.problem then add(inspector.problem, card.ERROR) end
  for i = 1, math.min(#inspector.warnings, MOST_WARNINGS) do
    add(inspector.warnings[i], WARNING)
  end
  if #inspector.warnings > MOST_WARNINGS then
    add(("and %d more"):format(#inspector.warnings - MOST_WARNINGS), WARNING)
  end
  if not (inspector.model or inspector.loading) then add("Drop a model file here to open it.", card.FAINT) end
  return rows
end

---@param inspector pw.Inspector
return function(inspector)
  local owner, cards, stale, facts = pw.scope(), nil, true, {}
  table.insert(
    inspector.commands,
    { key = "tab", label = "Hide panels", run = function() inspector.bare = not inspector.bare end }
  )
  ui.panel {
    title = function() return words.file_name(inspector.path) end,
    side = "top_left",
    visible = function() return inspector.model and not inspector.bare end,
    function() return facts end,
  }
  for _, event in ipairs { "inspector:changed", "resize" } do
    pw.on(event, function() stale = true end)
  end
  pw.on("before_draw", function()
    if not stale then return end
    if cards then cards:close() end
    cards, stale = owner:run(pw.scope), false
    facts = summary(inspector)
    if not inspector.bare and inspector.model and pw.window.width >= 640 then draw(cards, commands(inspector), 1, 0) end
    draw(cards, messages(inspector), 0.5, inspector.model and 1 or 0.5)
  end)
end
