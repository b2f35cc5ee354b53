-- The scene's time: the sum of its frames, so tests can run it as they like.
local clock = { FRAME = 1 / 60, now = 0.0 }

-- Sums of sixtieths have rounding errors, so anything due within this many seconds counts as due.
clock.SLACK = 1e-9

local in_frame = false
---@type {time: number}[]
local early = {}

---Sets a deadline `delay` from now. The clock stands still while the loop sleeps, so a deadline set between frames
---would come too early; the next frame moves it on by the length of the pause.
---@param moment table Gets the field `time`.
---@param delay number
---@return any moment
function clock.set(moment, delay)
  moment.time = clock.now + delay
  if not in_frame then early[#early + 1] = moment end
  return moment
end

---@param dt number
function clock.begin_frame(dt)
  local pause = math.max(0, dt - clock.FRAME)
  for i = #early, 1, -1 do
    early[i].time, early[i] = early[i].time + pause, nil
  end
  clock.now, in_frame = clock.now + dt, true
end

function clock.end_frame() in_frame = false end

---@return boolean Whether a moment waits for the next frame to fix it.
function clock.unsettled() return early[1] ~= nil end

return clock
