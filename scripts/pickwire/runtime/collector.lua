-- Holds Lua's garbage collector off while the user waits for a reload. It catches up a frame later.
local loop = require "pickwire.runtime.loop"

local collector = {}

local MOST_KILOBYTES = 64 << 10 -- Of garbage that a pause may gather.

local limit ---@type number? Nil unless it is paused.

---The reload resumes it as it ends.
function collector.pause()
  if not collectgarbage "isrunning" then return end
  limit = collectgarbage "count" + MOST_KILOBYTES
  collectgarbage "stop"
end

function collector.resume()
  if not limit then return end
  local grown = math.floor(collectgarbage "count" - (limit - MOST_KILOBYTES))
  limit = nil
  collectgarbage "restart"
  -- A restart forgets the work that is due. Do it once the frame that shows the reload has been drawn.
  local function catch_up() collectgarbage("step", math.max(grown, 1)) end
  loop.defer(function() loop.defer(catch_up) end)
end

---Ends the pause early if memory has grown too much.
function collector.check()
  if limit and collectgarbage "count" > limit then collector.resume() end
end

return collector
