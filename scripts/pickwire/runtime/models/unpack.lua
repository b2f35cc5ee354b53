-- Reads the forms in which a saved scene holds what JSON has no form for. engine/lua/models/pack.c writes them.
local core = require "pickwire.core"

local SPECIAL_FLOATS = { inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }

---What the references in a file lead to, by their ids.
---@class pw.SavedReferences
---@field objects table<integer, pw.Object>
---@field tables table[]
---@field broken? boolean Set when one leads nowhere, as after another program has removed a node.

local unpack

---@param found any
---@param references pw.SavedReferences
local function follow(found, references)
  references.broken = references.broken or found == nil
  return found
end

local BYTE_OF = setmetatable({}, {
  __index = function(known, digits)
    known[digits] = string.char(tonumber(digits, 16))
    return known[digits]
  end,
})

---@param hex string
---@return string
local function from_hex(hex) return (hex:gsub("%x%x", BYTE_OF)) end

---@type table<string, fun(content: any, references: pw.SavedReferences): any>
local FORMS = {
  ["$integer"] = function(digits) return math.tointeger(tonumber(digits)) end,
  ["$float"] = function(digits) return SPECIAL_FLOATS[digits] or tonumber(digits) * 1.0 end,
  ["$bytes"] = from_hex,
  ["$array"] = function(array) return core.array(from_hex(array.bytes), { type = array.type, shape = array.shape }) end,
  ["$vec3"] = function(numbers) return core.vec3(numbers) end,
  ["$color"] = function(numbers) return core.color(numbers) end,
  ["$quat"] = function(numbers) return core.quat(table.unpack(numbers, 1, 4)) end,
  ["$object"] = function(id, references) return follow(references.objects[id], references) end,
  ["$table"] = function(id, references) return follow(references.tables[id], references) end,
  ["$pairs"] = function(members, references)
    local value = {}
    for _, member in ipairs(members) do
      local key = unpack(member[1], references)
      if key ~= nil then value[key] = unpack(member[2], references) end
    end
    return value
  end,
}

---Reuses the tables in `packed`.
---@param packed any
---@param references pw.SavedReferences
---@return any
function unpack(packed, references)
  if type(packed) ~= "table" then return packed end
  local first, content = next(packed)
  if FORMS[first] then return FORMS[first](content, references) end
  for key, member in pairs(packed) do
    if type(member) == "table" then packed[key] = unpack(member, references) end
  end
  return packed
end

return unpack
