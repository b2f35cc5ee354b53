-- `pickwire info MODEL`
local command = require "pickwire.runtime.commands.common"

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  command.attempt(require "pickwire.runtime.info", command.find_input(line.operands[1]))
  return 0
end
