-- Numbers and names as the inspector writes them.
local numbers = require "pickwire.tool.numbers"

local words = {}

---@param path string
---@return string
function words.file_name(path) return path:match "[^/]*$" end

---@param count integer
---@return string
function words.count(count) return (("%d"):format(count):reverse():gsub("(%d%d%d)", "%1,"):gsub(",$", ""):reverse()) end

---@param count integer
---@param one string
---@param many? string
---@return string
function words.counted(count, one, many)
  local noun = count == 1 and one or many or one .. "s"
  return words.count(count) .. " " .. noun
end

---With six digits of `size`, however far from zero the number lies.
---@param number number
---@param size number
---@return string
function words.length(number, size) return numbers.format(number, size > 0 and numbers.decimals_for(size, 6) or 6) end

---@param vector pw.Vec3
---@param size number
---@param between string
---@return string
function words.vector(vector, size, between)
  return table.concat(
    { words.length(vector.x, size), words.length(vector.y, size), words.length(vector.z, size) },
    between
  )
end

---One line of at most `most` characters.
---@param text string
---@param most integer
---@return string
function words.clipped(text, most)
  text = text:gsub("%c", " ")
  local length = utf8.len(text)
  if (length or #text) <= most then return text end
  return text:sub(1, length and utf8.offset(text, most) - 1 or most - 1) .. "…"
end

return words
