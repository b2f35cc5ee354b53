-- `pw.json`
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local tables = require "pickwire.common.tables"

local json = {}

---Stands for null in an array, where nil would cut the array short.
json.null = setmetatable({}, { __tostring = function() return "null" end, __metatable = "pw.json.null" })

-- An empty table is written as an array unless it was read as an object.
local empty_objects = setmetatable({}, { __mode = "k" })

---@param keys any[] From a value back to the outermost table.
---@return string
local function place(keys)
  local steps = {}
  for i = 1, math.min(#keys, 12) do
    local key = keys[#keys + 1 - i]
    steps[i] = type(key) == "string" and key:find "^[%a_][%w_]*$" and "." .. key or ("[%s]"):format(tostring(key))
  end
  return table.concat(steps) .. (#keys > #steps and "..." or "")
end

---@param value any
---@param id_of? fun(object: pw.Object): integer? With this, the value is packed without loss, for a saved scene.
---@param indent? integer
---@return string? text
---@return string? problem The way to what is refused, and why.
function json.try_encode(value, id_of, indent)
  local text, keys, cause = core.encode_json(json.null, empty_objects, tables.copy, id_of, indent, value)
  return text, keys and ("%s %s"):format(place(keys), cause)
end

---@param value any
---@param options? {indent?: integer}
---@return string
function json.encode(value, options)
  local indent = arguments.options(options, { indent = "number" }, "pw.json.encode").indent
  if indent and not (math.tointeger(indent) and indent >= 0 and indent <= 16) then
    errors.raise("pw.json.encode: 'indent' must be a whole number from 0 to 16, not %s", tostring(indent))
  end
  local text, problem = json.try_encode(value, nil, indent)
  if not text then errors.raise("pw.json.encode: value%s", problem) end
  return text --[[@as string]]
end

---@param text string
---@param name? string For errors to name, such as the file that the text came from.
---@return any
function json.decode(text, name)
  arguments.check(text, "string", "pw.json.decode: the text")
  name = type(name) == "string" and name or "pw.json.decode"
  local first, second = text:byte(1, 2)
  if second and first + second == 255 + 254 then errors.raise("%s: the text is UTF-16; save it as UTF-8", name) end
  if first == 239 and text:sub(2, 3) == "\187\191" then text = text:sub(4) end
  local value, line, column, cause = core.decode_json(json.null, empty_objects, text)
  if cause then errors.raise("%s: line %d, column %d: the JSON is not valid: %s", name, line, column, cause) end
  if rawequal(value, json.null) then return nil end
  return value
end

---JSON's text is Unicode, but a path is any bytes.
---@param bytes string
---@return string|integer[] value The same if it is UTF-8, and else the list of its bytes.
function json.from_bytes(bytes)
  arguments.check(bytes, "string", "pw.json.from_bytes: the bytes")
  if utf8.len(bytes) then return bytes end
  local list = {}
  for i = 1, #bytes do
    list[i] = bytes:byte(i)
  end
  return list
end

---@param value any What `from_bytes` has made.
---@return string? bytes Nil for any other value.
function json.to_bytes(value)
  if type(value) ~= "table" then return type(value) == "string" and value or nil end
  local bytes = {}
  for i, byte in ipairs(value) do
    if math.type(byte) ~= "integer" or byte < 0 or byte > 255 then return nil end
    bytes[i] = string.char(byte)
  end
  return bytes[1] and table.concat(bytes)
end

return json
