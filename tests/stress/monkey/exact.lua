-- Makes a seed give the same run every time, and keeps a hash of the run that shows whether it did.
local core = require "pickwire.core"

local exact = {}

local FNV_PRIME = 0x100000001b3
local hash = 0xcbf29ce484222325

-- Takes away what goes by the machine's time or by where things lie in memory.
function exact.take_charge()
  collectgarbage "stop" -- Finalisers run, and weak caches empty, only when the monkey collects.
  local read_model = core.read_model
  function core.read_model(...)
    local reading = read_model(...)
    while not select(2, reading:progress()) do
      core.wait(0.001)
    end
    return reading
  end
  -- Whether two quick writes get different times is up to the system's clock.
  function core.stamp(file) return core.read(file) or "" end
end

function exact.note(what, outcome)
  local line = ("%s %s"):format(what, outcome)
  for i = 1, #line do
    hash = (hash ~ line:byte(i)) * FNV_PRIME
  end
end

function exact.trace() return ("%016x"):format(hash) end

return exact
