local pw = require "pickwire"
local rules = require "rules"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

-- A game of two friends, in which red takes two pieces in one move and is crowned.
local OPENING = "1. 9-14 22-18 2. 5-9 25-22 3. 1-5 29-25 4. 11-15 18x11 5. 8x15 22-18"

local function centre(square) return pw.find("square " .. square).position end
local function at(square) return t.at(centre(square) + { 0, 0.1, 0 }) end

local function piece_on(square)
  for _, piece in ipairs(pw.all "piece") do
    if piece.position:distance(centre(square)) < 1e-6 then return piece end
  end
end

local function drag(from, to)
  local x, y = at(from)
  t.drag(x, y, at(to))
  t.wait(0.4)
end

local function open(game)
  local path = t.folder() .. "/game.pdn"
  if game then t.write(path, game) end
  t.open("main.lua", path)
  t.frame()
  u.set("White", "A friend")
  t.wait(0.4)
  return path
end

local function position_of(turn, pieces)
  local board = {}
  for square, letter in pairs(pieces) do
    board[square] = { id = square, side = letter:lower() == "b" and "black" or "white", king = letter < "a" }
  end
  return { board = board, turn = turn, quiet = 0 }
end

t.case("the counts of move sequences from the start are the known ones", function()
  local function count(position, moves)
    local total = moves == 0 and 1 or 0
    for _, hop in ipairs(moves > 0 and rules.hops(position) or {}) do
      local after = rules.after(position, hop)
      total = total + count(after, after.jumper and moves or moves - 1)
    end
    return total
  end
  for moves, known in ipairs { 7, 49, 302, 1469, 7361, 36768, 179740 } do
    t.equal(count(rules.start(), moves), known)
  end
end)

t.case("a crown ends the move, kings go backwards, and games end", function()
  local position = position_of("black", { [22] = "b", [26] = "w", [27] = "w" })
  position = rules.after(position, rules.find(position, 22, 31))
  t.equal({ position.turn, position.board[31].king }, { "white", true })
  position.turn = "black"
  t.equal(rules.hops(position), { { from = 31, over = 27, to = 24 } })
  t.equal(rules.outcome(rules.after(position, rules.hops(position)[1])), "black")
  t.equal(rules.outcome(position_of("black", { [28] = "b", [32] = "w" })), "white", "a blocked side loses")

  position = position_of("black", { [1] = "B", [32] = "W" })
  for i = 0, 7 do
    t.equal(rules.outcome(position), nil)
    position = rules.after(
      position,
      rules.find(position, table.unpack(({ { 1, 6 }, { 32, 27 }, { 6, 1 }, { 27, 32 } })[i % 4 + 1]))
    )
  end
  t.equal(rules.outcome(position), "draw")
end)

t.case("pieces are dragged or clicked, a wrong move goes back, and the game is saved", function()
  local path = open()
  local piece = piece_on(11)
  drag(11, 19)
  t.ok(piece_on(11) == piece and not pw.history.dirty)
  drag(11, 15)
  t.equal(piece_on(15), piece)
  t.click(at(22))
  t.click(at(18))
  t.wait(0.15)
  t.ok(not piece_on(22) and not piece_on(18), "it is on its way")
  t.wait(0.3)
  drag(9, 13)
  t.ok(u.shows "You must jump" and piece_on(9))
  local taken = piece_on(18)
  drag(15, 22)
  t.ok(math.abs(taken.x) > 4.5, "it lies beside the board")
  t.key "ctrl+s"
  t.equal(t.read(path), '[GameType "21"]\n[Result "*"]\n\n1. 11-15 22-18\n2. 15x22\n*\n')
  t.key "ctrl+z"
  t.wait(0.4)
  t.equal({ piece_on(15), piece_on(18) }, { piece, taken })
end)

t.case("hints show where the piece under the pointer can go", function()
  open()
  local function is_hinted(square)
    local red, green = t.pixel(t.at(centre(square)))
    return green > red
  end
  t.move(at(11))
  t.equal({ is_hinted(14), is_hinted(15), is_hinted(16) }, { false, true, true })
end)

t.case("a double jump is one move, and crowns", function()
  local path = open(OPENING)
  local piece = piece_on(15)
  drag(15, 22)
  t.ok(u.shows "Red must jump again")
  drag(22, 29)
  t.ok(piece_on(29) == piece and piece.children[1].visible)
  t.key "ctrl+s"
  t.contains(t.read(path), "6. 15x22x29\n")
  t.key "ctrl+z"
  t.wait(0.4)
  t.ok(piece_on(15) == piece and not piece.children[1].visible)
  drag(15, 29)
  t.ok(piece_on(29) == piece and u.shows "White to move", "it can go the whole way at once")
end)

t.case("the computer answers, and undo takes back both moves", function()
  t.open "main.lua"
  drag(9, 13)
  t.ok(u.shows "White to move")
  t.wait(1)
  t.ok(u.shows "Red to move" and (piece_on(17) or piece_on(18) or piece_on(19) or piece_on(20)))
  u.click "Undo"
  t.wait(1)
  t.ok(piece_on(9) and piece_on(21) and piece_on(22) and piece_on(23) and piece_on(24))
end)

t.case("a game half played outlasts an edit of the script", function()
  local folder = t.folder()
  for _, file in ipairs(pw.files.list ".") do
    t.write(folder .. "/" .. file.name, t.read(file.path))
  end
  t.open(folder .. "/main.lua")
  drag(11, 15)
  t.write(folder .. "/board.lua", (t.read(folder .. "/board.lua"):gsub("#9c2b25", "#0000ff")))
  t.ok(t.reload())
  t.equal(piece_on(15).color, pw.color "blue")
  t.wait(1)
  t.equal(#pw.find("game").data.hops, 2, "the computer still answers, and once")
  t.key "ctrl+z"
  t.wait(0.4)
  t.ok(piece_on(11))
end)

t.case("other programs' files open, and a wrong one names its line", function()
  local path = open('\u{FEFF}[Event "Club"]\r\n' .. OPENING .. " {a trap\r\n} 6.15X29! 1-0\r\n")
  t.ok(piece_on(29).children[1].visible)
  t.key "ctrl+s"
  t.ok(u.shows "Save as", "its comments are not overwritten")
  t.key "escape"
  t.write(path, "1. 11-15 22-18\n2. 9-13")
  t.drop_files { path }
  t.ok(u.shows 'game.pdn: line 2: "9-13" is not legal for black')
  t.wait(0.4)
  t.ok(piece_on(29).children[1].visible)
end)
