-- The difference between two versions of an Array. It takes memory only for the numbers that differ.
local core = require "pickwire.core"

---@class pw.Patch
---@field array pw.Array The one that it is played on.
---@field places pw.Array
---@field before pw.Array
---@field after pw.Array
---@field object? pw.Object Whose data leads to the Array.
local Patch = {}
Patch.__index = Patch

---@param array pw.Array
---@param from pw.Array
---@param to pw.Array
---@return pw.Patch? patch Nil if the two versions are the same.
function Patch.between(array, from, to)
  local places, before, after = core.array_difference(from, to)
  return places and setmetatable({ array = array, places = places, before = before, after = after }, Patch)
end

---Writes into an Array what has changed from one version to another.
---@param array pw.Array
---@param from pw.Array
---@param to pw.Array
---@return boolean changed
function Patch.carry_over(array, from, to)
  local patch = Patch.between(array, from, to)
  if patch then patch:play(true) end
  return patch ~= nil
end

---@param forwards boolean
function Patch:play(forwards) core.array_put(self.array, self.places, forwards and self.after or self.before) end

---@return integer
function Patch:bytes() return core.array_size(self.places) + 2 * core.array_size(self.after) end

return Patch
