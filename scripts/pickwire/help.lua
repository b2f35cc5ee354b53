-- F1: a card that lists every binding, and how the camera moves.
local card = require "pickwire.tool.card"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local typeset = require "pickwire.tool.typeset"

local LINE, MARGIN, GAP, COLUMN_GAP = 21, 20, 18, 36 -- Points.

local CAMERA = {
  orbit = {
    { "drag", "Turn around the point" },
    { "right_drag", "Pan" },
    { "shift+drag", "Pan" },
    { "wheel", "Zoom" },
  },
  pan = { { "drag", "Pan" }, { "right_drag", "Pan" }, { "wheel", "Zoom" } },
  fly = {
    { "drag", "Look around" },
    { "W, A, S, D", "Fly, or the keys in their places" },
    { "E, Q", "Rise, sink" },
    { "shift", "Fly faster" },
    { "middle_drag", "Pan" },
    { "wheel", "Approach" },
  },
}

---@alias pw.HelpRow {[1]: string, [2]: string?} Gestures and what they do, or a heading.

---@param gesture string
---@param tag? string
---@return string
local function spelled(gesture, tag)
  local text = gesture:gsub("_", " "):gsub("%f[%w]%l%d*$", string.upper)
  return tag and ("%s on %s"):format(text, tag) or text
end

---Gestures that mean the same share a row.
---@param section pw.HelpRow[]
---@param gesture string
---@param meaning string
local function add_row(section, gesture, meaning)
  for _, row in ipairs(section) do
    if row[2] == meaning then
      row[1] = row[1] .. ", " .. gesture
      return
    end
  end
  section[#section + 1] = { gesture, meaning }
end

---What works now: a gesture that another binding always takes is left out.
---@return pw.HelpRow[][] sections Each starts with its heading.
local function all_sections()
  local scene, tools, camera, general = { { "This scene" } }, { { "Tools" } }, { { "Camera" } }, { { "General" } }
  local bindings, winners = pw.bindings(), {}
  for _, binding in ipairs(bindings) do
    local gesture = spelled(binding.gesture, binding.tag)
    local best = winners[gesture]
    if not binding.conditional and (not best or binding.priority >= best.priority) then winners[gesture] = binding end
  end
  for _, binding in ipairs(bindings) do
    local gesture = spelled(binding.gesture, binding.tag)
    local best = winners[gesture] or binding
    if best == binding or binding.conditional and binding.priority >= best.priority then
      local section = binding.priority >= 0 and scene or binding.priority > -2 and tools or general
      add_row(section, gesture, binding.label or binding.action or (binding.source or ""):match "[^/]*$")
    end
  end
  for _, row in ipairs(CAMERA[(pw.pointer.view or pw.main_view).camera.controls] or {}) do
    if not winners[spelled(row[1])] then add_row(camera, spelled(row[1]), row[2]) end
  end
  return { scene, tools, camera, general }
end

---@class pw.HelpColumn
---@field rows table[] Each with its `y`.
---@field keys number The width of its gestures.
---@field meanings number
---@field height number

---@param column pw.HelpColumn
---@param row pw.HelpRow
local function append(column, row)
  local y = column.height + ((row[2] or column.height == 0) and 0 or LINE // 2)
  table.insert(column.rows, { row[1], row[2], y = y })
  column.keys = math.max(column.keys, math.ceil(typeset.width(row[1])))
  column.meanings = math.max(column.meanings, math.ceil(typeset.width(row[2] or "")))
  column.height = y + LINE
end

---Fills columns from the top down. A section that would end far down starts a new one, if there is width for that.
---@param sections pw.HelpRow[][]
---@param tight? boolean
---@return pw.HelpColumn[]
local function lay_out(sections, tight)
  local room = math.max(3 * LINE, pw.window.height - 4 * MARGIN)
  local columns = {}
  for _, section in ipairs(sections) do
    for i, row in ipairs(section[2] and section or {}) do
      local height = columns[1] and columns[#columns].height or math.huge
      local whole = not tight and i == 1 and height > room / 3 and height + #section * LINE > 0.8 * room
      if whole or height + LINE > room then
        columns[#columns + 1] = { rows = {}, keys = 0, meanings = 0, height = 0 }
      end
      append(columns[#columns], row)
    end
  end
  local width = 4 * MARGIN - COLUMN_GAP
  for _, column in ipairs(columns) do
    width = width + column.keys + GAP + column.meanings + COLUMN_GAP
  end
  return (tight or width <= pw.window.width) and columns or lay_out(sections, true)
end

---@param scope pw.Scope
---@return pw.Object panel
---@return number width
local function build(scope)
  local columns, height = lay_out(all_sections()), 0
  local panel = card.new(scope, layers.HELP, true, true)
  local x = MARGIN
  for _, column in ipairs(columns) do
    for _, row in ipairs(column.rows) do
      local y = MARGIN + row.y
      card.label(scope, panel, { text = row[1], position = { x, y }, color = row[2] and card.ACCENT or card.FAINT })
      if row[2] then card.label(scope, panel, { text = row[2], position = { x + column.keys + GAP, y } }) end
    end
    x, height = x + column.keys + GAP + column.meanings + COLUMN_GAP, math.max(height, column.height)
  end
  local width = x - COLUMN_GAP + MARGIN
  height = height + 2 * MARGIN - (LINE - card.FONT.font_size) // 2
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
