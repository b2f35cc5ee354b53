-- Times every feature at a small and a large size, so that no slow corner hides.
-- usage: make bench [ARGS="PATTERN..."]
local pw = require "pickwire"
local t = require "pickwire.test"

local GROUPS = { "objects", "drawing", "queries", "files", "arrays", "data", "fields", "tools" }
local MOST_SAMPLES, MOST_SECONDS = 21, 1

---A case sets a scene up and returns the step to time, and optionally what to do before each one.
local function median_ms(case, size)
  local samples = {}
  t.case(case.name, function()
    pw.window.simplify = false
    local step, prepare = case.setup(size)
    t.settle()
    local deadline = pw.clock() + MOST_SECONDS
    for round = 0, MOST_SAMPLES do
      if prepare then prepare(round) end
      local start = pw.clock()
      step(round)
      if round > 0 then samples[round] = (pw.clock() - start) * 1000 end -- Round 0 warms the caches.
      if round >= 3 and pw.clock() > deadline then break end
    end
  end)
  collectgarbage()
  table.sort(samples)
  return samples[(#samples + 1) // 2] or 0 / 0
end

local function is_wanted(name)
  for _, pattern in ipairs(arg) do
    if name:find(pattern) then return true end
  end
  return #arg == 0
end

local function figure(ms) return (ms >= 100 and "%.0f" or "%.3g"):format(ms) end

local function count(n) return n >= 1e6 and ("%gM"):format(n / 1e6) or n >= 1e3 and ("%gk"):format(n / 1e3) or n end

t.frame()
print(("Medians in ms, on %s\n\n| step | small | ms | large | ms |\n|---|--:|--:|--:|--:|"):format(pw.stats().driver))
for _, group in ipairs(GROUPS) do
  require(group)(function(name, unit, small, large, setup)
    if not is_wanted(name) then return end
    local case = { name = name, setup = setup }
    local at_small, at_large = median_ms(case, small), median_ms(case, large)
    print(
      ("| %s | %s %s | %s | %s | %s |"):format(
        name,
        count(small),
        unit,
        figure(at_small),
        count(large),
        figure(at_large)
      )
    )
  end)
end
