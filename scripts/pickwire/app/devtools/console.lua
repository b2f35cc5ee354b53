-- A Lua prompt that runs in the live scene, with the script's globals. Each line is one undo step.
local Editor = require "pickwire.ui.editor"
local actions = require "pickwire.runtime.actions"
local errors = require "pickwire.runtime.errors"
local pw = require "pickwire"
local script = require "pickwire.app.script"
local show = require "pickwire.app.show"
local text_card = require "pickwire.app.devtools.text_card"

local console = {}

local MAX_KEPT = 200
local colors = text_card.colors

local line = Editor.new ""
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
  local code = line.text
  line = Editor.new ""
  if not code:find "%S" then return end
  if earlier[#earlier] ~= code then earlier[#earlier + 1] = code end
  recalled = #earlier + 1
  console.say("> " .. code, colors.dim)
  local ok, failure = errors.try(actions.undoable, "console", evaluate, code, subject)
  if not ok then console.say((failure.message:gsub("^console:1: ", "")), colors.red) end
end

---@param text string
function console.type(text) line:insert(text, true) end

---@param step integer
local function recall(step)
  recalled = math.max(1, math.min(recalled + step, #earlier + 1))
  line = Editor.new ""
  line:insert(earlier[recalled] or "")
end

---@type table<string, fun(subject?: pw.Object)>
local KEYS = {
  ["return"] = submit,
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
  return KEYS[key] ~= nil or line:key { key = key } or false -- With no modifiers: the prompt shows no selection.
end

---@param columns integer
---@param focused boolean
---@return pw.CardRow
local function prompt_row(columns, focused)
  local before = line.text:sub(1, line.caret)
  local hint = focused and "Lua; 'it' is the object" or "Click to type Lua"
  return {
    { "> ", colors.blue },
    { before:sub(utf8.offset(before, 4 - columns) or 1), colors.text },
    { focused and "▏" or "", colors.yellow },
    line.text == "" and { hint, colors.dim } or { line.text:sub(line.caret + 1), colors.text },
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
    for _, text in ipairs(text_card.wrap(output[i][1], columns, math.max(most - 2, 1))) do
      rows[#rows + 1] = { { text, output[i][2] } }
    end
  end
  rows = table.move(rows, math.max(#rows - most + 2, 1), #rows, 1, {})
  rows[#rows + 1] = prompt_row(columns, focused)
  rows[1].gap = true
  return rows
end

return console
