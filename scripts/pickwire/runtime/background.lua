-- Runs Lua source in an engine of its own, on another thread, while this engine's frames go on.
local core = require "pickwire.core"
local loop = require "pickwire.runtime.loop"
local scope = require "pickwire.runtime.scope"
local timers = require "pickwire.runtime.time.timers"

local background = {}

local POLL_SECONDS = 1 / 20 -- Each look costs a frame.

---The work is cancelled if the caller's scope ends first.
---@param source string
---@param words string[] The source gets this list as its argument.
---@param on_done fun(result: integer|false, problem: string?) Hears the whole number that it returned, or its error.
function background.run(source, words, on_done)
  local engine, owner, release = core.start_engine(source, table.unpack(words)), scope.new(), loop.hold()
  owner:defer(function()
    engine:close()
    release()
  end)
  owner:run(timers.every, POLL_SECONDS, function()
    local result, problem = engine:result()
    if result == nil then return end
    owner:close()
    on_done(result, problem)
  end)
end

return background
