-- F1: a card that lists every binding, and how the camera moves.
local card = require "pickwire.tool.card"
local pw = require "pickwire"

local LAYER = 2e6
local FONT = { font_size = 13 }
local LINE, MARGIN, GAP, COLUMN_GAP = 21, 20, 18, 36 -- Points.

local CAMERA = {
  orbit = { { "drag", "Turn around the point" }, { "right drag, shift+drag", "Pan" }, { "wheel", "Zoom" } },
  pan = { { "drag", "Pan" }, { "wheel", "Zoom" } },
  fly = {
    { "drag", "Look around" },
    { "W, A, S, D", "Fly; faster with shift" },
    { "E, Q", "Rise, sink" },
    { "middle drag", "Pan" },
    { "wheel", "Approach" },
  },
}

---@alias pw.HelpRow {[1]: string, [2]: string?} A gesture and what it does, or a heading.

---@param binding pw.BindingInfo
---@return string gesture, string meaning
local function describe(binding)
  local gesture = binding.gesture:gsub("_", " "):gsub("%f[%w]%l%d*$", string.upper)
  local meaning = binding.label or binding.action or binding.source:match "[^/]*$"
  return binding.tag and ("%s on %s"):format(gesture, binding.tag) or gesture, meaning
end

---Bindings that mean the same share a row.
---@param rows pw.HelpRow[]
---@param heading string
---@param wanted fun(priority: number): boolean
local function add_bindings(rows, heading, wanted)
  local by_meaning = {}
  for _, binding in ipairs(pw.bindings()) do
    local gesture, meaning = describe(binding)
    local row = by_meaning[meaning]
    if wanted(binding.priority) and row then
      row[1] = row[1] .. ", " .. gesture
    elseif wanted(binding.priority) then
      if not next(by_meaning) then rows[#rows + 1] = { heading } end
      by_meaning[meaning] = { gesture, meaning }
      rows[#rows + 1] = by_meaning[meaning]
    end
  end
end

---@return pw.HelpRow[]
local function all_rows()
  local rows = {}
  add_bindings(rows, "This scene", function(priority) return priority >= 0 end)
  add_bindings(rows, "Tools", function(priority) return priority < 0 and priority > -2 end)
  local camera = CAMERA[pw.camera.controls]
  if camera then
    rows[#rows + 1] = { "Camera" }
    table.move(camera, 1, #camera, #rows + 1, rows)
  end
  add_bindings(rows, "General", function(priority) return priority <= -2 end)
  return rows
end

---Lays rows out from the top down, in as many columns as the window's height calls for.
---@param rows pw.HelpRow[]
---@return {rows: table[], keys: number, width: number}[] columns Each row with its `y`.
---@return number height
local function lay_out(rows)
  local room = math.max(3 * LINE, pw.window.height - 4 * MARGIN)
  local columns, y, height = {}, math.huge, 0
  for _, row in ipairs(rows) do
    y = y + (row[2] and 0 or LINE // 2)
    if y + (row[2] and 1 or 2) * LINE > room then
      columns[#columns + 1], y = { rows = {}, keys = 0, meanings = 0 }, 0
    end
    local column = columns[#columns]
    table.insert(column.rows, { row[1], row[2], y = y })
    column.keys = math.max(column.keys, math.ceil((pw.measure_text(row[1], FONT))))
    column.meanings = math.max(column.meanings, math.ceil((pw.measure_text(row[2] or "", FONT))))
    column.width = column.keys + GAP + column.meanings
    y = y + LINE
    height = math.max(height, y)
  end
  return columns, height
end

---@param scope pw.Scope
---@return pw.Object panel
---@return number width
local function build(scope)
  local columns, height = lay_out(all_rows())
  local panel = scope:add { space = "screen", layer = LAYER, color = card.BACKGROUND }
  local function label(text, x, y, color)
    local position = { x, MARGIN + y }
    scope:add({ parent = panel, text = text, position = position, color = color, layer = LAYER + 1 }):set(FONT)
  end
  local x = MARGIN
  for _, column in ipairs(columns) do
    for _, row in ipairs(column.rows) do
      label(row[1], x, row.y, row[2] and card.ACCENT or card.FAINT)
      if row[2] then label(row[2], x + column.keys + GAP, row.y, card.TEXT) end
    end
    x = x + column.width + COLUMN_GAP
  end
  local width = x - COLUMN_GAP + MARGIN
  height = height + 2 * MARGIN - (LINE - FONT.font_size) // 2
  panel.mesh = card.shape(width, height)
  panel.position = { math.max(MARGIN, (pw.window.width - width) // 2), math.max(0, (pw.window.height - height) // 2) }
  return panel, width
end

return function()
  local home = pw.scope()
  ---@type pw.Scope?
  local open
  local function close()
    if open then open:close() end
    open = nil
  end
  local function show()
    close()
    open = home:run(pw.scope)
    local panel, width = build(open)
    open:run(panel.on, panel, "wheel", function(e) -- More columns than the window holds scroll sideways.
      local leftmost = pw.window.width - width - MARGIN
      if leftmost < MARGIN then panel.x = math.max(leftmost, math.min(MARGIN, panel.x + 60 * (e.dy + e.dx))) // 1 end
    end)
  end
  local function refresh()
    if open then show() end
  end
  pw.bind("f1", function() (open and close or show)() end, { undo = false, priority = -2, label = "This list" })
  pw.on("key_down", function(e)
    if e.key ~= "escape" or not open then return end
    close()
    e:stop()
  end, { phase = "first" })
  pw.on("resize", refresh, { phase = "first" })
  pw.on("reload", refresh, { phase = "last" })
end
