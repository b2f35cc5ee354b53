-- Fills a bin's members into the user's command. No shell is involved, and a bin only ever supplies text for arguments.
local command = {}

local EXCERPT_BYTES = 300

---@param word string
---@param bin live.Bin
---@return string
local function fill(word, bin)
  local filled = word:gsub("{([%w_]+)}", function(key)
    local value = bin[key]
    if value == nil or type(value) == "table" then error(('%s has no text or number "%s"'):format(bin.id, key), 0) end
    return tostring(value)
  end)
  if filled:find "\0" then error(("%s has a zero byte in its text"):format(bin.id), 0) end
  if filled:find "^%-" and not word:find "^%-" and not tonumber(filled) then
    error(('"%s" would be taken for an option, so nothing was run'):format(filled), 0)
  end
  return filled
end

---@param words string[] The program, which is taken as it is, and its arguments. With no `{member}`, the id is added.
---@param bin live.Bin
---@return string[]
function command.for_bin(words, bin)
  local filled = { words[1] }
  for i = 2, #words do
    filled[i] = fill(words[i], bin)
  end
  if not table.concat(words, " ", 2):find "{[%w_]+}" then filled[#filled + 1] = fill("{id}", bin) end
  return filled
end

---@param output string
---@return string start As much of it as suits a panel.
function command.excerpt(output)
  local text = output:sub(1, EXCERPT_BYTES):gsub("\r", ""):gsub("%s+$", "")
  local _, bad = utf8.len(text)
  return text:sub(1, (bad or #text + 1) - 1) .. ((bad or #output > EXCERPT_BYTES) and "…" or "")
end

return command
