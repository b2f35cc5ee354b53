-- `pickwire info MODEL`
local command = require "pickwire.runtime.commands.common"

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  command.attempt(require "pickwire.runtime.models.info", command.find_input(line.operands[1]))
  local written, problem = io.stdout:flush()
  if not written then command.fail("cannot write the output: %s", problem) end
  return 0
end
