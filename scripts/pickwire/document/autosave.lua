-- Decides when to look for changes that made no undo step, and when to write a recovery copy. Both take a save, so
-- they come less often for work that is slow to save.
local pw = require "pickwire"

local DELAY = 2 -- Seconds, at the least.
local COPYING_SHARE, LOOKING_SHARE = 1 / 20, 1 / 200 -- Of the time, at most.

---@param work pw.Work
---@param on_problem fun(problem: any) Hears of the first in a run of failures.
return function(work, on_problem)
  local stop_timer, is_urgent, has_just_run, has_failed = nil, false, false, false

  local function run()
    if pw.pointer.dragging then
      stop_timer = work.home:run(pw.after, DELAY, run)
      return
    end
    stop_timer, is_urgent, has_just_run = nil, false, true
    local ok, problem = pcall(work.autosave, work)
    if not ok and not has_failed then on_problem(problem) end
    has_failed = not ok
  end

  ---@param share number
  local function schedule(share)
    if stop_timer then stop_timer() end
    stop_timer = work.home:run(pw.after, math.max(DELAY, work.save_seconds / share), run)
  end

  pw.on("change", function()
    if not is_urgent then schedule(COPYING_SHARE) end
    is_urgent = true
  end, { phase = "first" })

  -- Any frame may have changed the work. That of the timer itself is let pass, or the program would never sleep.
  pw.on("before_draw", function()
    if not (stop_timer or has_just_run) and work.app.compare ~= false then schedule(LOOKING_SHARE) end
    has_just_run = false
  end, { phase = "last" })
end
