-- The failures of the running test file that did not end it.
local testing = { failures = 0 }

---@param message string
function testing.fail(message)
  testing.failures = testing.failures + 1
  io.stderr:write(message, "\n")
end

return testing
