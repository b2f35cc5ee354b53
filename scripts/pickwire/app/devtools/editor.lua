-- Opens a line of a file in the user's editor. No shell takes part, so a file's name stays a name.
local path = require "pickwire.runtime.path"
local pw = require "pickwire"

local editor = {}

-- How each editor is told of a line. The rest take "+LINE FILE".
local ARGUMENTS = {
  ["code codium code-insiders cursor"] = { "--goto", "FILE:LINE" },
  ["subl sublime_text zed zeditor hx helix"] = { "FILE:LINE" },
  ["kate kwrite idea clion pycharm"] = { "--line", "LINE", "FILE" },
  ["xdg-open"] = { "FILE" },
}
local NEED_A_TERMINAL = "vi vim nvim nano pico micro hx helix kak joe ne mcedit editor"

---@param names string
---@param program string
---@return boolean
local function is_among(names, program) return (" %s "):format(names):find((" %s "):format(program), 1, true) ~= nil end

---The words of a variable's value. Quotes keep a word with spaces whole.
---@param name string
---@return string[]?
local function words_in(name)
  local words, rest = {}, os.getenv(name) or ""
  while rest:find "%S" do
    local _, word, after = rest:match "^%s*(['\"])(.-)%1(.*)"
    if not word then
      word, after = rest:match "^%s*(%S+)(.*)"
    end
    words[#words + 1], rest = word, after
  end
  return words[1] and words or nil
end

---@param file string
---@param line string
---@return string[]
local function command_for(file, line)
  local command = words_in "VISUAL" or words_in "EDITOR" or { "xdg-open" }
  local program, template = path.name(command[1]), { "+LINE", "FILE" }
  for names, arguments in pairs(ARGUMENTS) do
    if is_among(names, program) then template = arguments end
  end
  for _, argument in ipairs(template) do
    command[#command + 1] = argument:gsub("%u+", { FILE = file, LINE = line })
  end
  if not is_among(NEED_A_TERMINAL, program) then return command end
  local terminal = words_in "TERMINAL" or { "x-terminal-emulator" }
  terminal[#terminal + 1] = "-e"
  return table.move(command, 1, #command, #terminal + 1, terminal)
end

---@param place string As "file:line".
---@param on_failure fun(message: string)
function editor.open(place, on_failure)
  local file, line = place:match "^(.+):(%d+)$"
  if not file or not pw.files.stat(path.absolute(file)) then return on_failure(place .. " is in no file") end
  local command = command_for(path.absolute(file), line)
  pw.spawn(command, function(code)
    if code ~= 0 then on_failure(("'%s' ended with code %d. Set VISUAL to your editor."):format(command[1], code)) end
  end, { detached = true })
end

return editor
