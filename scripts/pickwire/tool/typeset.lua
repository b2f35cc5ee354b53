-- Measures text, cuts it to a width and breaks it into lines.
local card = require "pickwire.tool.card"
local pw = require "pickwire"

local typeset = {}

---@alias pw.ui.Font {font: string, font_size: number}

local LONGEST = 2000 -- Bytes. No window is wide enough for more on one line.

---@param text string
---@param font? pw.ui.Font
---@return number
function typeset.width(text, font) return (pw.measure_text(text, font or card.FONT)) end

---@param font pw.ui.Font
---@return number
function typeset.line_height(font) return math.ceil(font.font_size * 1.4) end

---The start of the character that a byte belongs to.
---@param text string
---@param bytes integer
---@return integer bytes Those before that character.
local function boundary(text, bytes)
  while bytes > 0 and (text:byte(bytes + 1) or 0) & 0xC0 == 0x80 do
    bytes = bytes - 1
  end
  return bytes
end

---@param text string
---@param width number
---@param font? pw.ui.Font
---@return integer bytes How much of the text fits the width, in whole characters.
function typeset.fitting(text, width, font)
  local low, high = 0, #text
  while low < high do
    local middle = (low + high + 1) // 2
    if typeset.width(text:sub(1, boundary(text, middle)), font) <= width then
      low = middle
    else
      high = middle - 1
    end
  end
  return boundary(text, low)
end

---@param text string
---@param width number
---@param font? pw.ui.Font
---@return string line With an ellipsis, if the text is too wide.
function typeset.cut(text, width, font)
  text = text:sub(1, LONGEST):gsub("[\r\n]+", " ")
  if typeset.width(text, font) <= width + 0.5 then return text end
  return text:sub(1, typeset.fitting(text, width - typeset.width("…", font), font)) .. "…"
end

---Breaks between words; a word that is wider than a line is broken where it must be.
---@param text string
---@param width number
---@param font? pw.ui.Font
---@return string[] lines
function typeset.wrap(text, width, font)
  local lines = {}
  for rest in (text .. "\n"):gmatch "(.-)\r?\n" do
    while #rest > LONGEST or typeset.width(rest, font) > width + 0.5 do
      local bytes = math.max(typeset.fitting(rest:sub(1, LONGEST), width, font), #rest:match "^.?[\128-\191]*")
      if bytes >= #rest then break end
      local line = rest:sub(1, bytes + 1):match "^(.*%S) " or rest:sub(1, bytes)
      lines[#lines + 1], rest = line, rest:sub(#line + 1):gsub("^ +", "")
    end
    lines[#lines + 1] = rest
  end
  return lines
end

return typeset
