-- The rules of checkers (English draughts). Squares have their usual numbers, 1 to 32, from black's side.
-- A game is a list of hops; a move that takes several pieces is a hop for each.
local rules = {}

---@alias checkers.Side "black"|"white"
---@alias checkers.Piece {id: integer, side: checkers.Side, king: boolean}
---@alias checkers.Hop {from: integer, to: integer, over: integer?}

---Never changed: a hop leads to another.
---@class checkers.Position
---@field board table<integer, checkers.Piece?>
---@field turn checkers.Side
---@field jumper? integer The square of a piece that has just jumped, and must jump again.
---@field quiet integer Moves since a man moved or a piece was taken.
---@field before? checkers.Position

rules.OTHER = { black = "white", white = "black" }
local QUIET_LIMIT = 80 -- Forty moves by each side.

---@param square integer
---@return integer column From 0, at white's left.
---@return integer row From 0, at black's side.
function rules.place(square)
  local row = (square - 1) // 4
  return 2 * ((square - 1) % 4) + (row + 1) % 2, row
end

---@param column integer
---@param row integer
---@return integer? square None for a light one, or off the board.
function rules.square(column, row)
  local on_board = column >= 0 and column < 8 and row >= 0 and row < 8
  return on_board and (column + row) % 2 == 1 and 4 * row + column // 2 + 1 or nil
end

---For each square, the diagonals that leave it: the side that they lead forwards for, and the next two squares.
---@type {side: checkers.Side, near: integer, far: integer?}[][]
local DIAGONALS = {}
for square = 1, 32 do
  local column, row = rules.place(square)
  DIAGONALS[square] = {}
  for _, step in ipairs { { -1, 1 }, { 1, 1 }, { -1, -1 }, { 1, -1 } } do
    local near = rules.square(column + step[1], row + step[2])
    local far = rules.square(column + 2 * step[1], row + 2 * step[2])
    local diagonal = { side = step[2] > 0 and "black" or "white", near = near, far = far }
    if near then table.insert(DIAGONALS[square], diagonal) end
  end
end

---@return checkers.Position
function rules.start()
  local board = {}
  for id = 1, 24 do
    board[id <= 12 and id or id + 8] = { id = id, side = id <= 12 and "black" or "white", king = false }
  end
  return { board = board, turn = "black", quiet = 0 }
end

---Taking is compulsory, so there are steps only if there are no jumps.
---@param position checkers.Position
---@return checkers.Hop[]
function rules.hops(position)
  local board, steps, jumps = position.board, {}, {}
  for from = position.jumper or 1, position.jumper or 32 do
    local piece = board[from]
    if piece and piece.side == position.turn then
      for _, way in ipairs(DIAGONALS[from]) do
        local near, may_go = board[way.near], piece.king or way.side == piece.side
        if may_go and not near then
          steps[#steps + 1] = { from = from, to = way.near }
        elseif may_go and near and near.side ~= piece.side and way.far and not board[way.far] then
          jumps[#jumps + 1] = { from = from, to = way.far, over = way.near }
        end
      end
    end
  end
  return (jumps[1] or position.jumper) and jumps or steps
end

---@param position checkers.Position
---@param from? integer
---@param to? integer
---@return checkers.Hop? hop If it is legal.
function rules.find(position, from, to)
  for _, hop in ipairs(rules.hops(position)) do
    if hop.from == from and hop.to == to then return hop end
  end
end

---@param position checkers.Position
---@param hop checkers.Hop
---@return checkers.Position
function rules.after(position, hop)
  local board, piece = table.move(position.board, 1, 32, 1, {}), assert(position.board[hop.from])
  local crowned = not piece.king and (piece.side == "black" and hop.to > 28 or piece.side == "white" and hop.to < 5)
  board[hop.from], board[hop.over or hop.from] = nil, nil
  board[hop.to] = crowned and { id = piece.id, side = piece.side, king = true } or piece
  local quiet = piece.king and not hop.over and position.quiet + 1 or 0
  local after = { board = board, turn = position.turn, jumper = hop.to, quiet = quiet, before = position }
  if not hop.over or crowned or not rules.hops(after)[1] then -- Being crowned ends a move.
    after.turn, after.jumper = rules.OTHER[position.turn], nil
  end
  return after
end

---Every way from one square to another within one move. A hop that goes straight there is the only one.
---@param position checkers.Position
---@param from? integer
---@param to? integer
---@return checkers.Hop[][]
function rules.routes(position, from, to)
  local direct, found = rules.find(position, from, to), {}
  if direct then return { { direct } } end
  for _, hop in ipairs(rules.hops(position)) do
    local after = rules.after(position, hop)
    for _, rest in ipairs(hop.from == from and after.jumper and rules.routes(after, hop.to, to) or {}) do
      found[#found + 1] = { hop, table.unpack(rest) }
    end
  end
  return found
end

---@param hops checkers.Hop[]
---@return checkers.Position
function rules.replay(hops)
  local position = rules.start()
  for _, hop in ipairs(hops) do
    position = rules.after(position, hop)
  end
  return position
end

---How often a position has stood. Only moves of kings can lie between.
---@param position checkers.Position
---@return integer
local function occurrences(position)
  local count, earlier = 1, position
  for _ = 1, position.quiet do
    earlier = assert(earlier.before)
    local same = earlier.turn == position.turn
    for square = 1, 32 do
      local now, past = position.board[square], earlier.board[square]
      same = same and (now == past or now and past and now.side == past.side and now.king == past.king or false)
    end
    count = count + (same and 1 or 0)
  end
  return count
end

---@param position checkers.Position
---@return checkers.Side|"draw"|nil winner None while the game goes on.
---@return string? reason
function rules.outcome(position)
  if not rules.hops(position)[1] then return rules.OTHER[position.turn], "the other side has no move left" end
  if position.quiet >= QUIET_LIMIT then return "draw", "only kings have moved for forty moves" end
  if occurrences(position) >= 3 then return "draw", "the same position has stood three times" end
end

return rules
