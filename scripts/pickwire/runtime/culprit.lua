-- Finds the line that holds the word which an error is about. Lua only knows where the call that failed begins, and the
-- word may be further down in its table, or in a call that led there.
local core = require "pickwire.core"
local path = require "pickwire.runtime.path"

local culprit = {}

local MAX_SOURCE_BYTES = 1 << 20

---The lines of a script, with its comments left out.
---@param file string
---@return string[]
local function code_lines(file)
  local kind, size = core.stat(path.absolute(file))
  local source = kind == "file" and size < MAX_SOURCE_BYTES and core.read(path.absolute(file)) or ""
  source = source:gsub("%-%-%[(=*)%[(.-)%]%1%]", function(_, comment) return (comment:gsub("[^\r\n]", "")) end)
  local lines = {}
  for line in source:gmatch "([^\r\n]*)\r?\n?" do
    lines[#lines + 1] = line:gsub("%-%-.*", "")
  end
  return lines
end

---The lines of the statement that starts at `first`, up to where its brackets close.
---@param lines string[]
---@param first integer
---@return integer last
local function end_of_call(lines, first)
  local depth = 0
  for number = first, #lines do
    local code = lines[number]:gsub("([\"']).-%1", "")
    depth = depth + select(2, code:gsub("[({]", "")) - select(2, code:gsub("[)}]", ""))
    if depth <= 0 then return number end
  end
  return first
end

---The number of the one line in a range that matches a pattern.
---@param lines string[]
---@param first integer
---@param last integer
---@param patterns string[]
---@return integer? number
---@return boolean found True as well if there are several, so that it cannot be known which is meant.
local function only_line(lines, first, last, patterns)
  local only
  for number = first, math.min(last, #lines) do
    for _, pattern in ipairs(patterns) do
      if lines[number]:find(pattern) and only ~= number then
        if only then return nil, true end
        only = number
      end
    end
  end
  return only, only ~= nil
end

---@param cause string An error's message, without its place.
---@param calls string[] The calls in scripts that led to it, innermost first, each starting with "file:line:".
---@return string? place The "file:line" to blame, if that is known.
function culprit.find(cause, calls)
  local kind, word = cause:match "unknown ([^'\n]*)'([^'\n]+)'"
  local key = word or cause:match "^([%a_]+) must "
  if not key then return nil end
  key = key:gsub("%p", "%%%0")
  local patterns = { "%f[%w_]" .. key .. "%s*=%f[^=]", word and "[\"']" .. key .. "[\"']" }
  local sources = {}
  for i, call in ipairs(calls) do
    local file, line = call:match "^(.*):(%d+): in "
    if not file or i > 1 and not word then break end
    sources[file] = sources[file] or code_lines(file)
    local first = math.tointeger(tonumber(line)) or 1
    local number, found = only_line(sources[file], first, end_of_call(sources[file], first), patterns)
    if found then return number and ("%s:%d"):format(file, number) end
  end
  -- A misspelt colour means nothing anywhere else, so it is to blame wherever it is written, as in a palette.
  local file = kind == "color " and calls[1]:match "^(.*):%d+: in "
  local number = file and only_line(sources[file], 1, #sources[file], { patterns[2] })
  return number and ("%s:%d"):format(file, number) or nil
end

return culprit
