-- Finds the tables that a scene's `data` reach by more than one way, so that a save holds each of them once.
local json = require "pickwire.runtime.json"

local MOST_DEPTH = 200 -- The encoder refuses what is deeper.

---@param objects pw.Object[]
---@return table<table, pw.Object> shared With the first object that holds each. Empty if the data cannot be saved for
---its nesting or for a table that contains itself, which the encoder then finds and reports.
return function(objects)
  local holders, open, shared, holder = {}, {}, {}, nil
  local function visit(value, depth)
    if open[value] or depth > MOST_DEPTH then return false end
    if holders[value] then
      shared[value] = holders[value]
      return true
    end
    holders[value], open[value] = holder, true
    for key, item in pairs(value) do
      if type(key) == "table" and not visit(key, depth + 1) then return false end
      if type(item) == "table" and not visit(item, depth + 1) then return false end
    end
    open[value] = nil
    return true
  end
  for _, object in ipairs(objects) do
    holder = object
    if type(object.data) == "table" and not visit(object.data, 1) then return {} end
  end
  shared[json.null] = nil
  return shared
end
