-- The computer's play: a search with alpha-beta pruning, which follows every exchange to its end.
local rules = require "rules"

local WIN = 1e6

---For the side to move. Men gain by advancing or by guarding the back row, and all pieces by being central.
---@param position checkers.Position
---@return number
local function worth(position)
  local total, count = 0, 0
  for square, piece in pairs(position.board) do
    local column, row = rules.place(square)
    local advance = piece.side == "black" and row or 7 - row
    local value = piece.king and 150 - math.abs(row - 3.5) or 100 + (advance == 0 and 6 or advance)
    value = value - math.abs(column - 3.5)
    total, count = total + (piece.side == position.turn and value or -value), count + 1
  end
  return total * (1 + 4 / count) -- A lead counts for more among fewer pieces, so the leader trades.
end

---@param position checkers.Position
---@param depth integer In moves.
---@param alpha number
---@param beta number
---@return number score
---@return checkers.Hop? best
local function search(position, depth, alpha, beta)
  local hops, best = rules.hops(position), nil
  if not hops[1] then return -WIN - depth end
  if depth <= 0 and not hops[1].over then return worth(position) end
  for _, hop in ipairs(hops) do
    local after = rules.after(position, hop)
    local score = after.jumper and search(after, depth, alpha, beta) or -search(after, depth - 1, -beta, -alpha)
    if score > alpha then
      alpha, best = score, hop
    end
    if alpha >= beta then break end
  end
  return alpha, best
end

---@param position checkers.Position One that has a hop.
---@param depth integer How many moves to look ahead.
---@return checkers.Hop
return function(position, depth) return (assert(select(2, search(position, depth, -math.huge, math.huge)))) end
