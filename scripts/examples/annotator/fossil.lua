-- A made-up scan of an ammonite in a slab, in millimetres, for when there is no file.
-- Notes on it are saved by face number, so its grid must never change.
local pw = require "pickwire"

local fossil = { COLOR = "#a39a8c" }

local COLUMNS, ROWS, STEP = 300, 250, 0.4
local GROWTH, RADIUS = 2, 52 -- The shell widens this many times in a turn, up to this radius.

---@param x number
---@param z number
---@return number height
---@return number? turns How far in from the shell's mouth it lies; nil on the rock.
local function relief(x, z)
  local rock = 0
  for wave = 1, 7 do
    local along = x * math.cos(2.4 * wave) + z * math.sin(2.4 * wave)
    rock = rock + math.sin(along * 0.07 * 1.55 ^ wave + 6 * rock + wave) / 1.75 ^ wave
  end
  x, z = x + 7, z - 4
  local angle = math.atan(z, x) / (2 * math.pi) % 1
  local inward = math.log(RADIUS / math.max(math.sqrt(x * x + z * z), 0.5), GROWTH) - angle
  if inward < 0 then return rock end
  local turns, across = math.floor(inward) + angle, 2 * (inward % 1) - 1
  local ribs = 1 + 0.07 * math.sin(2 * math.pi * 34 * turns + 2 * across)
  return rock * across ^ 4 + 0.22 * RADIUS / GROWTH ^ turns * (1 - across ^ 2) ^ 0.8 * ribs, turns
end

---@param column number
---@param row number
---@return number x, number z
local function place(column, row) return (column - COLUMNS / 2) * STEP, (row - ROWS / 2) * STEP end

---@return pw.Mesh
function fossil.mesh()
  local vertices, faces = {}, {}
  for row = 0, ROWS do
    for column = 0, COLUMNS do
      local x, z = place(column, row)
      local here = #vertices + 1
      vertices[here] = { x, (relief(x, z)), z }
      if row < ROWS and column < COLUMNS then
        faces[#faces + 1] = { here, here + COLUMNS + 1, here + 1 }
        faces[#faces + 1] = { here + 1, here + COLUMNS + 1, here + COLUMNS + 2 }
      end
    end
  end
  return pw.mesh.new { vertices = vertices, faces = faces }
end

---@param name string
---@param column integer
---@param row integer
---@return table
local function landmark(name, column, row)
  local x, z = place(column, row)
  local face, vertex = 2 * (row * COLUMNS + column) + 1, row * (COLUMNS + 1) + column + 1
  return { name = name, position = { x, (relief(x, z)), z }, face = face, vertex = vertex }
end

---@return table notes Some work already begun.
function fossil.notes()
  local chamber, inner = {}, {}
  for cell = 0, ROWS * COLUMNS - 1 do
    local _, turns = relief(place(cell % COLUMNS + 0.5, cell // COLUMNS + 0.5))
    local faces = turns and (turns < 0.3 and chamber or turns > 1.5 and inner)
    if faces then
      faces[#faces + 1], faces[#faces + 2] = 2 * cell + 1, 2 * cell + 2
    end
  end
  local centre, mouth = landmark("Umbilicus", 133, 135), landmark("Aperture", 232, 137)
  return {
    labels = {
      { id = 1, name = "Body chamber", color = "#e08a5c", faces = chamber },
      { id = 2, name = "Inner whorls", color = "#5cb0a0", faces = inner },
      { id = 3, name = "Damage", color = "#e0c04a" },
    },
    landmarks = { centre, mouth },
    measurements = { { points = { centre.position, mouth.position } } },
  }
end

return fossil
