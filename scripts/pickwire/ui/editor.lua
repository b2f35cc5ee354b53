-- One line of text that is being edited: the caret, the selection, the clipboard and its own undo.
local pw = require "pickwire"

---@class pw.ui.Editor
---@field text string
---@field caret integer How many bytes lie before it.
---@field anchor integer The selection's other end.
---@field original string The text that the app has.
---@field edited? boolean Whether the user has changed it since, even if only to the same again.
---@field undone table[]
---@field done table[]
---@field typing? boolean Whether the last change was a typed character; a run of those is undone as one.
---@field shift number How far the text has scrolled sideways, in points.
local Editor = {}
Editor.__index = Editor

---@param text string
---@return string line Valid UTF-8 with no control characters.
local function as_line(text)
  local pieces, at = {}, 1
  while true do
    local valid, bad = utf8.len(text, at)
    pieces[#pieces + 1] = text:sub(at, valid and -1 or bad - 1)
    if valid then return (table.concat(pieces, "\u{FFFD}"):gsub("\r\n", " "):gsub("[\0-\31\127]", " ")) end
    at = bad + 1
  end
end

---@param text string
---@return pw.ui.Editor editor With everything selected.
function Editor.new(text)
  text = as_line(text)
  return setmetatable(
    { text = text, original = text, caret = #text, anchor = 0, done = {}, undone = {}, shift = 0 },
    Editor
  )
end

---@param text string
---@param bytes integer
---@return boolean inside Whether that place is within a character, or before an accent that belongs to one.
local function is_inside(text, bytes)
  if bytes <= 0 or bytes >= #text then return false end
  if text:byte(bytes + 1) & 0xC0 == 0x80 then return true end
  local code = utf8.codepoint(text, bytes + 1)
  return code >= 0x300 and code <= 0x36F or code >= 0xFE00 and code <= 0xFE0F
end

---@param from integer
---@param direction 1|-1
---@param by_word? boolean
---@return integer
function Editor:beyond(from, direction, by_word)
  local text, at = self.text, from
  local function is_word() return text:find("^[%w_\128-\255]", direction > 0 and at + 1 or at) ~= nil end
  local function can_go() return at + direction >= 0 and at + direction <= #text end
  for _, wanted in ipairs(by_word and { false, true } or {}) do
    while can_go() and is_word() == wanted do
      at = at + direction
    end
  end
  while can_go() and (at == from or is_inside(text, at)) do
    at = at + direction
  end
  return at
end

---@param to integer
---@param extend? boolean Whether the selection follows.
function Editor:move(to, extend)
  if is_inside(self.text, to) then to = self:beyond(to, 1) end
  self.caret, self.anchor, self.typing = to, extend and self.anchor or to, nil
end

---@return integer from, integer to
function Editor:range() return math.min(self.caret, self.anchor), math.max(self.caret, self.anchor) end

---@param at integer
function Editor:select_word(at)
  self:move(at - #self.text:sub(1, at):reverse():match "^[%w_\128-\255]*")
  self:move(at + #self.text:match("^[%w_\128-\255]*", at + 1), true)
end

---Puts text in place of the selection.
---@param text string
---@param typed? boolean
function Editor:insert(text, typed)
  local from, to = self:range()
  if from == to and text == "" then return end
  if not (typed and self.typing) then table.insert(self.done, { self.text, self.caret, self.anchor }) end
  text = as_line(text)
  self.text, self.undone = self.text:sub(1, from) .. text .. self.text:sub(to + 1), {}
  self.caret, self.anchor, self.typing = from + #text, from + #text, typed
  self.edited = true
end

---@return boolean moved
function Editor:travel(from, to)
  if not from[1] then return false end
  table.insert(to, { self.text, self.caret, self.anchor })
  self.text, self.caret, self.anchor = table.unpack(table.remove(from))
  self.typing, self.edited = nil, self.text ~= self.original
  return true
end

function Editor:copy()
  local from, to = self:range()
  if from < to then pw.clipboard.set(self.text:sub(from + 1, to)) end
end

---@param e {key: string, ctrl: boolean?, shift: boolean?, alt: boolean?, super: boolean?}
---@return boolean? used
function Editor:shortcut(e)
  local key = e.key
  if key == "z" and not e.shift then return self:travel(self.done, self.undone) end
  if key == "z" or key == "y" then return self:travel(self.undone, self.done) end
  if key == "a" then
    self.anchor, self.caret, self.typing = 0, #self.text, nil
  end
  if key == "c" or key == "x" then self:copy() end
  if key == "x" then self:insert "" end
  if key == "v" then self:insert((pw.clipboard.get():gsub("[\r\n]+$", ""))) end
  return key:find "^[acxv]$" ~= nil
end

local DIRECTIONS = { left = -1, right = 1, backspace = -1, delete = 1 }

---@param e {key: string, ctrl: boolean?, shift: boolean?, alt: boolean?, super: boolean?}
---@return boolean? used
function Editor:key(e)
  local key, direction, from, to = e.key, DIRECTIONS[e.key], self:range()
  if key == "home" or key == "end" then
    self:move(key == "home" and 0 or #self.text, e.shift)
  elseif key == "backspace" or key == "delete" then
    if from == to then self.anchor = self:beyond(self.caret, direction, e.ctrl) end
    self:insert ""
  elseif direction and from < to and not (e.shift or e.ctrl) then
    self:move(direction < 0 and from or to)
  elseif direction then
    self:move(self:beyond(self.caret, direction, e.ctrl), e.shift)
  else
    return e.ctrl and not (e.alt or e.super) and self:shortcut(e)
  end
  return true
end

return Editor
