-- Random actions, nested and failing ones among them, undo and redo to exactly the earlier states.
local pw = require "pickwire"
local t = require "pickwire.test"

local random_edit = dofile(pw.files.path "../objects/edits.lua")
local state = dofile(pw.files.path "../objects/state.lua")

local function attempt(depth)
  local before = state(true)
  local ok, problem = pcall(pw.run, "edit", { depth = depth })
  if ok then return end
  t.contains(problem, "on purpose")
  t.equal(state(true), before, "after a rollback")
end

for seed = 1, tonumber(arg[1]) or 12 do
  t.case("seed " .. seed, function()
    math.randomseed(seed)
    pw.action("edit", function(e)
      for _ = 1, math.random(6) do
        if e.depth < 2 and math.random(5) == 1 then
          attempt(e.depth + 1)
        else
          random_edit()
        end
      end
      if math.random(6) == 1 then error "on purpose" end
    end)
    local states, position = { state(true) }, 1
    local stepped
    pw.on("change", function() stepped = true end)
    for _ = 1, 150 do
      local choice = math.random(10)
      if choice <= 3 then
        t.equal(pw.undo(), position > 1)
        position = math.max(position - 1, 1)
      elseif choice <= 5 then
        t.equal(pw.redo(), position < #states)
        position = math.min(position + 1, #states)
      else
        stepped = false
        attempt(0)
        if stepped then
          states, position = table.move(states, 1, position, 1, { [position + 1] = state(true) }), position + 1
        end
      end
      t.equal(state(true), states[position])
    end
    for back = position - 1, 1, -1 do
      pw.undo()
      t.equal(state(true), states[back])
    end
  end)
end
