-- Says what lies under the pointer, in the file's own numbers and coordinates, and marks that face and vertex.
local card = require "pickwire.tool.card"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local targets = require "pickwire.inspector.targets"
local ticks = require "pickwire.tool.ticks"
local words = require "pickwire.inspector.words"

local MOST_FIELDS, DIGITS = 6, 6

---@param value number|pw.Vec3|number[]
---@return string
local function written(value)
  if type(value) == "number" then return ticks.write(value, DIGITS) end
  local texts, squares = {}, 0
  for i = 1, #value do
    texts[i], squares = ticks.write(value[i], DIGITS - 2), squares + value[i] ^ 2
  end
  return ("%s (%s)"):format(ticks.write(math.sqrt(squares), DIGITS), words.clipped(table.concat(texts, ", "), 70))
end

---Adds the value of the field that is shown or, while none is, those of the first few.
---@param inspector pw.Inspector
---@param hit pw.Hit
---@param lines string[]
local function add_values(inspector, hit, lines)
  local fields = inspector.field and { inspector.field } or table.move(inspector.fields, 1, MOST_FIELDS, 1, {})
  for _, field in ipairs(fields) do
    local value ---@type any
    if field.on == "vertex" then value = hit:data(field.name) end
    if field.on == "face" and hit.face then value = hit.object.mesh:face_data(field.name, hit.face) end
    if value then lines[#lines + 1] = ("%s = %s"):format(words.clipped(field.name, 40), written(value)) end
  end
end

---@param inspector pw.Inspector
---@param hit pw.Hit
---@param size number The model's.
---@return string
local function describe(inspector, hit, size)
  local part, lines = hit.object, {}
  local name = part.name or "part with no name"
  if part.parent and part.parent ~= inspector.model and part.parent.name then
    name = part.parent.name .. " › " .. name
  end
  lines[1] = words.clipped(name, 60)
  if hit.face then lines[#lines + 1] = ("face %d%s"):format(hit.face, hit.front and "" or " (its back)") end
  if hit.vertex then
    local at = part:to_world(part.mesh:vertex(hit.vertex))
    lines[#lines + 1] = ("vertex %d at %s"):format(hit.vertex, words.vector(at, size, ", "))
  end
  lines[#lines + 1] = "pointer at " .. words.vector(hit.position, size, ", ")
  add_values(inspector, hit, lines)
  return table.concat(lines, "\n")
end

---@param hit pw.Hit
---@return pw.Mesh?
local function rim_of(hit)
  local corners, line = {}, {}
  for i, vertex in ipairs(hit.object.mesh:face(hit.face)) do
    corners[i], line[i] = hit.object:to_world(hit.object.mesh:vertex(vertex)), i
  end
  line[#line + 1] = 1
  return pw.mesh.new { vertices = corners, lines = { line } }
end

---@param inspector pw.Inspector
return function(inspector)
  local scope = pw.scope()
  local note = card.note(scope, layers.NOTES)
  local marks = scope:add { pick = false, visible = false }
  local rim = scope:add { parent = marks, color = card.ACCENT, lit = false, wire_width = 2, depth_test = "always" }
  local dot = scope:add { parent = marks, color = card.ACCENT, lit = false, point_size = 9, depth_test = "always" }
  dot.mesh = pw.mesh.new { vertices = { { 0, 0, 0 } } }
  local size, shown, text = 1, {}, nil

  pw.on("inspector:loaded", function()
    local min, max = inspector.model:bounds()
    size = (max - min):length()
  end)

  pw.on("inspector:stepped", function() shown = {} end)

  pw.on("before_draw", function()
    local hit = not pw.pointer.pressed and targets.part_of(pw.pointer.hit) and pw.pointer.hit
    if marks.visible ~= (hit and true or false) then marks.visible = not marks.visible end
    text = hit and describe(inspector, hit, size) or nil
    if not hit or not text then return note.hide() end
    if hit.object ~= shown.object or hit.face ~= shown.face then rim.mesh = hit.face and rim_of(hit) or nil end
    dot.position = hit.vertex and hit.object:to_world(hit.object.mesh:vertex(hit.vertex)) or hit.position
    shown = hit
    note.show(text, card.beside_pointer)
  end)

  table.insert(inspector.commands, {
    key = "ctrl+c",
    label = "Copy readout",
    run = function()
      if text then pw.clipboard.set((text:gsub("%z", " "))) end
    end,
  })
end
