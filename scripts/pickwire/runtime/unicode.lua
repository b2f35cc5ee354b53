-- Names of files, and names in old files, are often not UTF-8, which JSON and window systems insist on.
local unicode = {}

---@param text string?
---@return string? utf8 The same if it is UTF-8, and else with U+FFFD for each byte that is not ASCII.
function unicode.repaired(text) return text and (utf8.len(text) and text or text:gsub("[\128-\255]", "\u{FFFD}")) end

return unicode
