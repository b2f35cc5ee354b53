-- Reads the forms in which a saved scene holds what JSON has no form for. engine/lua/models/pack.c writes them.
local pw = require "pickwire"

local SPECIAL_FLOATS = { inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }

local unpack

---@type table<string, fun(content: any, objects: table<integer, pw.Object>): any>
local FORMS = {
  ["$integer"] = function(digits) return math.tointeger(tonumber(digits)) end,
  ["$float"] = function(digits) return SPECIAL_FLOATS[digits] or tonumber(digits) * 1.0 end,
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
      value[unpack(member[1], objects)] = unpack(member[2], objects)
    end
    return value
  end,
}

---Reuses the tables in `packed`.
---@param packed any
---@param objects table<integer, pw.Object> By their ids in the file.
---@return any
function unpack(packed, objects)
  if type(packed) ~= "table" then return packed end
  local first, content = next(packed)
  if FORMS[first] then return FORMS[first](content, objects) end
  for key, member in pairs(packed) do
    if type(member) == "table" then packed[key] = unpack(member, objects) end
  end
  return packed
end

return unpack
