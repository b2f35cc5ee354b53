-- The kinds that the script has declared, by name. Each run starts with none.
local scope = require "pickwire.runtime.scope"

---@class pw.KindDefinition
---@field name string
---@field defaults table
---@field body fun(self: pw.Object)
---@field same_data_as? table Older defaults that have been found to have the same data.
---@field place? string The "file:line" of its function.

local definitions = {}

local in_force = {} ---@type table<string, pw.KindDefinition?>
local before_run ---@type table<string, pw.KindDefinition?>? While the script loads: those of its last good run.

---@param definition pw.KindDefinition
function definitions.add(definition) in_force[definition.name] = definition end

---@param name string?
---@return pw.KindDefinition?
function definitions.find(name) return in_force[name] end

function definitions.reset()
  in_force, before_run = {}, nil
end

table.insert(scope.run_hooks, {
  begin = function()
    before_run, in_force = in_force, {}
  end,
  commit = function() before_run = nil end,
  abort = function()
    in_force, before_run = before_run or in_force, nil
  end,
})

return definitions
