-- Games as text, in Portable Draughts Notation, which other checkers programs read and write too.
local rules = require "rules"

local pdn = {}

local RESULTS = { black = "1-0", white = "0-1", draw = "1/2-1/2" }
local ENDINGS = { ["1-0"] = true, ["0-1"] = true, ["1/2-1/2"] = true, ["*"] = true }

---@param hops checkers.Hop[]
---@return string[] turns Such as "2. 15x22 25x18".
function pdn.turns(hops)
  local turns, position = {}, rules.start()
  for _, hop in ipairs(hops) do
    if position.turn == "black" and not position.jumper then turns[#turns + 1] = #turns + 1 .. "." end
    turns[#turns] = turns[#turns] .. (position.jumper and "" or " " .. hop.from) .. (hop.over and "x" or "-") .. hop.to
    position = rules.after(position, hop)
  end
  return turns
end

---@param hops checkers.Hop[]
---@return string
function pdn.encode(hops)
  local result = RESULTS[rules.outcome(rules.replay(hops)) or false] or "*"
  return ('[GameType "21"]\n[Result "%s"]\n\n%s\n%s\n'):format(result, table.concat(pdn.turns(hops), "\n"), result)
end

---Plays one move as written, and appends its hops. The squares between jumps may be left out.
---@param position checkers.Position
---@param move string
---@param hops checkers.Hop[]
---@return checkers.Position after
---@return string? fault
local function play(position, move, hops)
  local first, rest = move:lower():match "^(%d%d?)([-x][%dx]*%d)[!?*]*$"
  if not first then return position, "is not a move" end
  local side, from = position.turn, math.tointeger(tonumber(first))
  for to in rest:gmatch "%d+" do
    local found = position.turn == side and rules.routes(position, from, math.tointeger(tonumber(to))) or {}
    if #found ~= 1 then return position, found[1] and "could go more than one way" or "is not legal for " .. side end
    for _, hop in ipairs(found[1]) do
      hops[#hops + 1], position, from = hop, rules.after(position, hop), hop.to
    end
  end
  return position
end

---Takes out tags, comments and variations, and keeps the line breaks. A tag of another game leaves a zero byte.
---@param text string
---@return string moves
---@return boolean has_more Whether any of it is something that `encode` does not write.
local function without_asides(text)
  local has_more = false
  local function blank(aside)
    local tag = aside:lower()
    if tag:find "^%[fen" or tag:find "^%[gametype" and not tag:find '"21' then return "\0" end
    has_more = has_more or not (tag:find "^%[gametype" or tag:find "^%[result")
    return " " .. aside:gsub("[^\n]", "")
  end
  text = text:gsub("^\u{FEFF}", ""):gsub("\r\n?", "\n"):gsub("\u{A0}", " ")
  return text:gsub("{[^{}]*}", blank):gsub("%[[^%[%]\n]*%]", blank):gsub("%([^()]*%)", blank) .. "\n", has_more
end

---Raises unless the text is one legal game from the usual start.
---@param text string
---@param name string For errors to name.
---@return checkers.Hop[] hops
---@return boolean has_more Whether the text holds what saving would drop, such as comments or a resignation.
function pdn.decode(text, name)
  local hops, position, number, ending = {}, rules.start(), 0, nil
  local function refuse(cause) error(("%s: line %d: %s"):format(name, number, cause), 0) end
  if text:find "\0" then error(name .. ": this is not plain text; save it as UTF-8", 0) end
  local moves, has_more = without_asides(text)
  for line in moves:gmatch "([^\n]*)\n" do
    number = number + 1
    if line:find "\0" then refuse "this is not checkers from the usual start" end
    for word in line:gmatch "%S+" do
      local move, fault = word:gsub("^%d*%.+", ""), nil
      if ENDINGS[move] then
        ending = move
      elseif move ~= "" and (ending or rules.outcome(position)) then
        fault = "comes after the end of the game"
      elseif move ~= "" then
        position, fault = play(position, move, hops)
      end
      if fault then refuse(("%q %s"):format(word:sub(1, 40), fault)) end
    end
  end
  return hops, has_more or ending ~= nil and ending ~= "*" and ending ~= RESULTS[rules.outcome(position) or false]
end

return pdn
