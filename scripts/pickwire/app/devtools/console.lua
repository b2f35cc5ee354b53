-- A Lua prompt that runs in the live scene, with the script's globals. Each line is one undo step.
local actions = require "pickwire.runtime.actions"
local text_card = require "pickwire.app.devtools.text_card"
local errors = require "pickwire.runtime.errors"
local pw = require "pickwire"
local script = require "pickwire.app.script"
local show = require "pickwire.app.devtools.show"

local console = {}

local MAX_KEPT = 200
local colors = text_card.colors

local typed, caret = {}, 0 ---@type string[], integer The characters, and how many lie before the caret.
local output = {} ---@type string[][] Spans, oldest first.
local earlier, recalled = {}, 1 ---@type string[], integer

---@param text string
---@param color string
function console.say(text, color)
  output[#output + 1] = { text, color }
  if #output > MAX_KEPT then table.remove(output, 1) end
end

---@param describe fun(value: any): string
---@param values table As `table.pack` makes them.
local function say_values(describe, values)
  for i = 1, values.n do
    values[i] = describe(values[i])
  end
  if values.n > 0 then console.say(table.concat(values, ", "), colors.text) end
end

---@param code string
---@param subject? pw.Object
local function evaluate(code, subject)
  local globals = script.globals()
  local own = { pw = pw, it = subject, print = function(...) say_values(tostring, table.pack(...)) end }
  setmetatable(own, { __index = globals, __newindex = globals })
  local chunk, problem = load("return " .. code, "@console", "t", own)
  if not chunk then
    chunk, problem = load(code, "@console", "t", own)
  end
  say_values(show, table.pack((chunk or error { message = problem })()))
end

---@param subject? pw.Object
local function submit(subject)
  local code = table.concat(typed)
  typed, caret = {}, 0
  if not code:find "%S" then return end
  if earlier[#earlier] ~= code then earlier[#earlier + 1] = code end
  recalled = #earlier + 1
  console.say("> " .. code, colors.dim)
  local ok, failure = errors.try(actions.undoable, "console", evaluate, code, subject)
  if not ok then console.say((failure.message:gsub("^console:1: ", "")), colors.red) end
end

---@param text string
function console.type(text)
  local characters = {}
  for character in text_card.printable(text):gmatch "[^\x80-\xBF][\x80-\xBF]*" do
    characters[#characters + 1] = character
  end
  table.move(typed, caret + 1, #typed, caret + #characters + 1)
  table.move(characters, 1, #characters, caret + 1, typed)
  caret = caret + #characters
end

---@param step integer
local function recall(step)
  recalled = math.max(1, math.min(recalled + step, #earlier + 1))
  typed, caret = {}, 0
  console.type(earlier[recalled] or "")
end

---@type table<string, fun(subject?: pw.Object)>
local KEYS = {
  ["return"] = submit,
  backspace = function()
    if caret > 0 then table.remove(typed, caret) end
    caret = math.max(caret - 1, 0)
  end,
  delete = function() table.remove(typed, caret + 1) end,
  left = function() caret = math.max(caret - 1, 0) end,
  right = function() caret = math.min(caret + 1, #typed) end,
  home = function() caret = 0 end,
  ["end"] = function() caret = #typed end,
  up = function() recall(-1) end,
  down = function() recall(1) end,
  ["ctrl+v"] = function() console.type(pw.clipboard.get()) end,
  ["ctrl+l"] = function() output = {} end,
}

---@param key string
---@param subject? pw.Object What `it` stands for.
---@return boolean used
function console.press(key, subject)
  if KEYS[key] then KEYS[key](subject) end
  return KEYS[key] ~= nil
end

---@param columns integer
---@param focused boolean
---@return pw.CardRow
local function prompt_row(columns, focused)
  local first = math.max(1, caret - (columns - 4) + 1)
  local hint = focused and "Lua; 'it' is the object" or "Click to type Lua"
  return {
    { "> ", colors.blue },
    { table.concat(typed, "", first, caret), colors.text },
    { focused and "▏" or "", colors.yellow },
    #typed == 0 and { hint, colors.dim } or { table.concat(typed, "", caret + 1), colors.text },
    fill = colors.field,
    gap = true,
  }
end

---The latest output and the prompt.
---@param columns integer
---@param most integer
---@param focused boolean
---@return pw.CardRow[]
function console.rows(columns, most, focused)
  local rows = {}
  for i = math.max(#output - most, 0) + 1, #output do
    for _, line in ipairs(text_card.wrap(output[i][1], columns, math.max(most - 2, 1))) do
      rows[#rows + 1] = { { line, output[i][2] } }
    end
  end
  rows = table.move(rows, math.max(#rows - most + 2, 1), #rows, 1, {})
  rows[#rows + 1] = prompt_row(columns, focused)
  rows[1].gap = true
  return rows
end

return console
