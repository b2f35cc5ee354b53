-- `pw.json`
local arguments = require "pickwire.runtime.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"

local json = {}

---Stands for null in an array, where nil would cut the array short.
json.null = setmetatable({}, { __tostring = function() return "null" end, __metatable = "pw.json.null" })

local MAX_DEPTH = 1000
local TUPLES = { ["pw.vec3"] = true, ["pw.color"] = true, ["pw.quat"] = true }
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

-- An empty table is written as an array unless it was read as an object.
local empty_objects = setmetatable({}, { __mode = "k" })

---@class pw.JsonEncoding
---@field out string[]
---@field keys any[] The way to the value in hand.
---@field open table<table, boolean?>
---@field indent? string

---@param keys any[]
---@return string
function json.place(keys)
  local steps = {}
  for i = 1, math.min(#keys, 12) do
    local key = keys[i]
    steps[i] = type(key) == "string" and key:find "^[%a_][%w_]*$" and "." .. key or ("[%s]"):format(tostring(key))
  end
  return table.concat(steps) .. (#keys > #steps and "..." or "")
end

---@param state pw.JsonEncoding
---@param cause string
local function refuse(state, cause) errors.raise("pw.json.encode: value%s %s", json.place(state.keys), cause) end

---@param character string
---@return string
local function escape(character) return ESCAPES[character] or ("\\u%04x"):format(character:byte()) end

---@param state pw.JsonEncoding
---@param text string
---@return string
local function quote(state, text)
  if not utf8.len(text) then refuse(state, "holds text that is not UTF-8") end
  return '"' .. text:gsub('[%z\1-\31"\\]', escape) .. '"'
end

---@param state pw.JsonEncoding
---@param number number
---@return string
local function numeral(state, number)
  if math.type(number) == "integer" then return ("%d"):format(number) end
  if number ~= number or math.abs(number) == math.huge then refuse(state, "is not a finite number") end
  local text = core.format_number(number)
  return text:find "[.e]" and text or text .. ".0"
end

---@param value table
---@return boolean
function json.is_list(value)
  local count = 0
  for _ in pairs(value) do
    count = count + 1
    if value[count] == nil then return false end
  end
  return count > 0 or not empty_objects[value]
end

---@param state pw.JsonEncoding
---@param value table
---@return string[] names In order.
---@return table<string, any> keys By name.
local function member_names(state, value)
  local names, keys = {}, {}
  for key in pairs(value) do
    local name = math.type(key) == "integer" and ("%d"):format(key) or key
    if type(name) ~= "string" then refuse(state, ("has a %s as a key"):format(math.type(key) or type(key))) end
    if keys[name] then refuse(state, ("has the key %s both as a number and as text"):format(name)) end
    names[#names + 1], keys[name] = name, key
  end
  table.sort(names)
  return names, keys
end

---Long lists are mostly of integers, such as face numbers, and those need no step of their own.
---@param list any
---@param count integer
---@return boolean
local function is_all_integers(list, count)
  local number_type = math.type
  for i = 1, count do
    if number_type(list[i]) ~= "integer" then return false end
  end
  return type(list) == "table"
end

local write

---@param state pw.JsonEncoding
---@param value any A table, or a value of several numbers.
---@param is_list boolean
local function write_members(state, value, is_list)
  local out, depth = state.out, #state.keys + 1
  local names, keys = nil, {}
  if not is_list then
    names, keys = member_names(state, value)
  end
  local count = #(names or value)
  local broken = state.indent and count > 0 and (names or type(value[1]) ~= "number")
  local gap = broken and "\n" .. state.indent:rep(depth) or ""
  local comma = broken and "," .. gap or state.indent and ", " or ","
  out[#out + 1] = (is_list and "[" or "{") .. gap
  local is_plain = is_list and is_all_integers(value, count)
  if is_plain then out[#out + 1] = table.concat(value, comma, 1, count) end
  for i = 1, is_plain and 0 or count do
    if i > 1 then out[#out + 1] = comma end
    state.keys[depth] = names and keys[names[i]] or i
    if names then out[#out + 1] = quote(state, names[i]) .. (state.indent and ": " or ":") end
    write(state, value[state.keys[depth]])
  end
  state.keys[depth] = nil
  out[#out + 1] = (broken and "\n" .. state.indent:rep(depth - 1) or "") .. (is_list and "]" or "}")
end

---@param state pw.JsonEncoding
---@param value any
function write(state, value)
  local kind, out = type(value), state.out
  if kind == "string" then
    out[#out + 1] = quote(state, value)
  elseif kind == "number" then
    out[#out + 1] = numeral(state, value)
  elseif kind == "boolean" or value == nil or rawequal(value, json.null) then
    out[#out + 1] = kind == "boolean" and tostring(value) or "null"
  elseif kind == "table" then
    if state.open[value] then refuse(state, "contains itself") end
    if #state.keys >= MAX_DEPTH then refuse(state, ("is nested over %d deep"):format(MAX_DEPTH)) end
    state.open[value] = true
    write_members(state, value, json.is_list(value))
    state.open[value] = nil
  elseif TUPLES[getmetatable(value)] then
    write_members(state, value, true)
  else
    local name = getmetatable(value)
    refuse(state, ("is a %s, which JSON cannot hold"):format(type(name) == "string" and name or kind))
  end
end

---@param value any
---@param options? {indent?: integer}
---@return string
function json.encode(value, options)
  local indent = arguments.options(options, { indent = "number" }, "pw.json.encode").indent
  if indent and not (math.tointeger(indent) and indent >= 0 and indent <= 16) then
    errors.raise("pw.json.encode: 'indent' must be a whole number from 0 to 16, not %s", tostring(indent))
  end
  local state = { out = {}, keys = {}, open = {}, indent = indent and (" "):rep(indent) }
  write(state, value)
  return table.concat(state.out)
end

---@param text string
---@param name? string For errors to name, such as the file that the text came from.
---@return any
function json.decode(text, name)
  arguments.check(text, "string", "pw.json.decode: the text")
  name = type(name) == "string" and name or "pw.json.decode"
  local mark = text:sub(1, 3)
  if mark:find "^\255\254" or mark:find "^\254\255" then
    errors.raise("%s: the text is UTF-16; save it as UTF-8", name)
  end
  local value, line, column, cause =
    core.decode_json(mark == "\239\187\191" and text:sub(4) or text, json.null, empty_objects)
  if cause then errors.raise("%s: line %d, column %d: the JSON is not valid: %s", name, line, column, cause) end
  if rawequal(value, json.null) then return nil end
  return value
end

return json
