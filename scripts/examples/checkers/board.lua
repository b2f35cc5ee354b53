-- The board and the pieces. They only follow the game: `show` sends each piece to where a position has it, so moves,
-- undo, a refused drop and opening a file are all animated by the same few lines.
local pw = require "pickwire"
local rules = require "rules"

local board = {}

local COLORS = { black = "#9c2b25", white = "#f3e9d2" } -- The side called black plays the red pieces, as is usual.
local HINT, LAST_MOVE = "#7ee081", "#ffd45e"
local HEIGHT, SECONDS = 0.2, 0.3

---Black sits nearest the camera.
---@param square integer
---@return pw.Vec3
function board.centre(square)
  local column, row = rules.place(square)
  return pw.vec3(3.5 - column, 0, 3.5 - row)
end

---@param point pw.Vec3
---@return integer? square
function board.square_at(point) return rules.square(math.floor(4 - point.x), math.floor(4 - point.z)) end

---A round solid about the Y axis.
---@param profile number[][] Radius and height, from the bottom to the top.
---@param wave? number How far the highest ring rises and falls, for the points of a crown.
---@return pw.Mesh
local function turned(profile, wave)
  local sides, vertices, faces = wave and 16 or 48, {}, {}
  for ring, point in ipairs(profile) do
    for side = 1, sides do
      local angle, first, next_side = 2 * math.pi * side / sides, (ring - 1) * sides, side % sides + 1
      local height = point[2] + (ring == #profile and side % 2 * (wave or 0) or 0)
      vertices[first + side] = { point[1] * math.sin(angle), height, point[1] * math.cos(angle) }
      faces[#faces + 1] = ring > 1
          and { first - sides + side, first - sides + next_side, first + next_side, first + side }
        or nil
    end
  end
  return pw.mesh.new { vertices = vertices, faces = faces }
end

local DISC = turned {
  { 0.36, 0 },
  { 0.39, 0.03 },
  { 0.39, 0.16 },
  { 0.36, HEIGHT },
  { 0.3, HEIGHT },
  { 0.27, 0.17 },
  { 0.17, 0.17 },
  { 0.14, 0.19 },
  { 0, 0.19 },
}
local CROWN = turned({ { 0.2, 0 }, { 0.19, 0.08 }, { 0.24, 0.14 } }, 0.14)
local RING = turned { { 0.48, 0.012 }, { 0.41, 0.012 } }
local DOT = turned { { 0.17, 0.012 }, { 0, 0.012 } }

pw.add { name = "cloth", mesh = "plane", y = -0.37, scale = { 11.4, 1, 9.3 }, color = "#28443a" }
pw.add { name = "frame", mesh = "box", y = -0.19, scale = { 8.7, 0.36, 8.7 }, color = "#4a3122" }
pw.add { name = "light squares", mesh = "plane", y = -0.004, scale = 8, color = "#e2c9a0" }

local squares, pieces = {}, {}
for square = 1, 32 do
  local place = pw.add { name = "square " .. square, position = board.centre(square), transient = true }
  local mark = { parent = place, lit = false, visible = false, pick = false }
  pw.add { parent = place, mesh = "plane", color = "#7a5439" }
  pw.add {
    parent = place,
    text = tostring(square),
    position = { -0.39, 0, 0.39 },
    font_size = 9,
    align = "center",
    color = "#b8946f",
    pick = false,
  }
  squares[square] = {
    trail = pw.add(mark):set { mesh = "plane", y = 0.004, color = LAST_MOVE .. "28" },
    ring = pw.add(mark):set { mesh = RING, color = HINT },
    dot = pw.add(mark):set { mesh = DOT, color = HINT },
  }
end
for square, piece in pairs(rules.start().board) do
  local name, color = "piece " .. piece.id, COLORS[piece.side]
  local object = pw.add { name = name, mesh = DISC, color = color, position = board.centre(square), tags = { "piece" } }
  pw.add({ parent = object, mesh = CROWN, y = 0.17, color = "#ffc933", lit = false, visible = false })
    :set { style = "solid_wire", edges = "feature", wire_color = "#8a5a00" }
  pieces[piece.id] = object:set { draggable = "xz", transient = true, data = { id = piece.id } }
end

---Carries a piece in an arc, which is high enough to clear another if it starts on the ground.
---@param object pw.Object
---@param goal pw.Vec3
local function carry(object, goal)
  local distance = object.position:distance(goal)
  if distance == 0 or object.data.goal == goal then return end
  local peak = object.y > 0 and object.y or math.min(0.2 * distance, 1)
  object.data.goal = goal
  object:animate({ x = goal.x, z = goal.z }, SECONDS)
  object:animate({ y = math.max(peak, goal.y) }, SECONDS / 2, "ease_out")
  pw.after(SECONDS / 2, function()
    if object.data.goal == goal then object:animate({ y = goal.y }, SECONDS / 2, "ease_in") end
  end)
end

---@param object pw.Object A piece that the pointer has taken hold of.
function board.lift(object)
  object.data.goal = nil
  object:animate({ y = 0.3 }, 0.08)
end

---Taken pieces are stacked beside the board, on the side of who took them.
---@param hops checkers.Hop[]
---@param held? integer The id of a piece that is in the player's hand.
function board.show(hops, held)
  local position, lost, trail = rules.start(), { black = 0, white = 0 }, {}
  local function place(piece, goal)
    if piece.id ~= held then carry(pieces[piece.id], goal) end
    pieces[piece.id].children[1].visible = piece.king
  end
  for _, hop in ipairs(hops) do
    local taken = position.board[hop.over]
    if taken then
      local count, side = lost[taken.side], taken.side == "white" and 1 or -1
      lost[taken.side] = count + 1
      place({ id = taken.id, king = false }, pw.vec3(5 * side, count % 4 * HEIGHT - 0.37, side * (2.5 - count // 4)))
    end
    trail = position.jumper and trail or { [hop.from] = true }
    trail[hop.to], position = true, rules.after(position, hop)
  end
  for square, marks in ipairs(squares) do
    marks.trail.visible = trail[square] == true
    if position.board[square] then place(position.board[square], board.centre(square)) end
  end
end

---Rings the pieces that can move, and dots the squares that one of them can go to.
---@param hops checkers.Hop[]
---@param from? integer
function board.hint(hops, from)
  local rings, dots = {}, {}
  for _, hop in ipairs(hops) do
    rings[hop.from], dots[hop.to] = true, dots[hop.to] or hop.from == from
  end
  for square, marks in ipairs(squares) do
    marks.ring:set { visible = rings[square] == true, color = square == from and HINT or HINT .. "60" }
    marks.dot.visible = dots[square] == true
  end
end

return board
