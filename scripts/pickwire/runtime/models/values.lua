-- Lua values as JSON can hold them without loss, for saved scenes. What JSON has no form for becomes an object with
-- one member whose name starts with "$". Saved files depend on these forms: add to them, and change none.
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local json = require "pickwire.runtime.json"
local pw = require "pickwire"

local values = {}

local MAX_DEPTH = 200
local EXACT = 2 ^ 53 -- Other programs read JSON's numbers as doubles.
local TUPLES = { ["pw.vec3"] = "$vec3", ["pw.color"] = "$color", ["pw.quat"] = "$quat" }
local SPECIAL_FLOATS = { inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }

---@class pw.Packing
---@field object? pw.Object Whose value is in hand,
---@field property? string and which.
---@field ids table<pw.Object, integer?> The objects that are being saved.
---@field referred table<pw.Object, boolean> Those that a value has referred to.
---@field keys any[]
---@field open table<table, boolean?>

---@param text any
---@return boolean
function values.is_plain_text(text) return type(text) == "string" and utf8.len(text) ~= nil and not text:find "%z" end

---@param state pw.Packing
---@param cause string
local function refuse(state, cause)
  local owner = state.object.name and ("'%s'"):format(state.object.name) or "an object with no name"
  errors.raise("pw.save: nothing was written: in %s, %s%s %s", owner, state.property, json.place(state.keys), cause)
end

---@param number number
---@param exact boolean Whether 1.0 must come back as a float.
---@return any
local function pack_number(number, exact)
  if math.type(number) == "integer" then
    return number >= -EXACT and number <= EXACT and number or { ["$integer"] = ("%d"):format(number) }
  end
  if number ~= number then return { ["$float"] = "nan" } end
  if math.abs(number) == math.huge then return { ["$float"] = number > 0 and "inf" or "-inf" } end
  if number % 1 ~= 0 or (not exact and math.abs(number) <= EXACT) then return number end
  return { ["$float"] = core.format_number(number) }
end

---@param value table
---@return boolean
local function has_plain_keys(value)
  for key in pairs(value) do
    if not values.is_plain_text(key) or key:sub(1, 1) == "$" then return false end
  end
  return true
end

---@param state pw.Packing
---@param value table
---@return table
local function pack_table(state, value)
  local depth, packed = #state.keys + 1, {}
  if state.open[value] then refuse(state, "contains itself") end
  if depth > MAX_DEPTH then refuse(state, ("is nested over %d deep"):format(MAX_DEPTH)) end
  state.open[value] = true
  local plain = json.is_list(value) or has_plain_keys(value)
  for key, member in pairs(value) do
    state.keys[depth] = key
    if plain then
      packed[key] = values.pack(state, member)
    else
      packed[#packed + 1] = { values.pack(state, key), values.pack(state, member) }
    end
  end
  state.keys[depth], state.open[value] = nil, nil
  return plain and packed or { ["$pairs"] = packed }
end

---@param state pw.Packing
---@param value any
---@return any
function values.pack(state, value)
  local kind, name = type(value), getmetatable(value)
  if kind == "boolean" or values.is_plain_text(value) or rawequal(value, json.null) then return value end
  if kind == "number" then return pack_number(value, state.property == "data") end
  if kind == "table" then return pack_table(state, value) end
  if kind == "string" then
    return { ["$bytes"] = value:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end) }
  end
  if TUPLES[name] then return { [TUPLES[name]] = { value:unpack() } } end
  if name ~= "pw.Object" then refuse(state, ("is a %s"):format(type(name) == "string" and name or kind)) end
  if not state.ids[value] then refuse(state, "is an object that is not being saved") end
  state.referred[value] = true
  return { ["$object"] = state.ids[value] }
end

---@type table<string, fun(content: any, objects: table<integer, pw.Object>): any>
local FORMS = {
  ["$integer"] = function(digits) return math.tointeger(tonumber(digits)) end,
  ["$float"] = function(digits) return SPECIAL_FLOATS[digits] or tonumber(digits) + 0.0 end,
  ["$bytes"] = function(hex)
    return (hex:gsub("%x%x", function(byte) return string.char(tonumber(byte, 16)) end))
  end,
  ["$vec3"] = function(numbers) return pw.vec3(numbers) end,
  ["$color"] = function(numbers) return pw.color(numbers) end,
  ["$quat"] = function(numbers) return pw.quat(table.unpack(numbers, 1, 4)) end,
  ["$object"] = function(id, objects) return objects[id] end,
  ["$pairs"] = function(members, objects)
    local value = {}
    for _, member in ipairs(members) do
      value[values.unpack(member[1], objects)] = values.unpack(member[2], objects)
    end
    return value
  end,
}

---Reuses the tables in `packed`.
---@param packed any
---@param objects table<integer, pw.Object> By their ids in the file.
---@return any
function values.unpack(packed, objects)
  if type(packed) ~= "table" then return packed end
  local first, content = next(packed)
  if FORMS[first] then return FORMS[first](content, objects) end
  for key, member in pairs(packed) do
    packed[key] = values.unpack(member, objects)
  end
  return packed
end

return values
