local pw = require "pickwire"
local t = require "pickwire.test"

t.case("timers fire in their frame, in order, unless cancelled", function()
  local fired, expected = {}, {}
  for i = 1, 40 do
    local frames = i * 7 % 20 + 1
    local cancel = pw.after(frames / 60, function() fired[#fired + 1] = frames * 100 + i end)
    expected[#expected + 1] = i % 3 > 0 and frames * 100 + i or cancel()
  end
  table.sort(expected)
  for frame = 1, 20 do
    t.frame()
    t.ok(not fired[1] or fired[#fired] // 100 <= frame)
  end
  t.equal(fired, expected)
end)

t.case("an interval keeps time, and can stop itself", function()
  local count, stop = 0, nil
  stop = pw.every(0.04, function()
    count = count + 1
    if count == 30 then stop() end
  end)
  t.wait(1)
  t.equal(count, 25)
  t.wait(1)
  t.equal(count, 30)
end)

t.case("a timer that sets itself again at once runs once a frame", function()
  local count = 0
  local function again()
    count = count + 1
    pw.after(0, again)
  end
  pw.after(0, again)
  t.frame(3)
  t.equal(count, 3)
end)

t.case("update carries the frame's time", function()
  local total = 0
  pw.on("update", function(e) total = total + e.dt end)
  t.frame(30)
  t.near(total, 0.5)
end)

t.case("a task starts at once and waits for times and events", function()
  local steps = {}
  pw.task(function()
    steps[1] = "started"
    pw.wait(0.5)
    steps[2] = "waited"
    steps[3] = pw.wait("key_down").key
    steps[4] = pw.wait("key_down").key
  end)
  t.key "a"
  t.frame(28)
  t.equal(steps, { "started" })
  t.frame()
  t.key "b"
  t.equal(steps, { "started", "waited", "b" })
end)

t.case("a cancelled task never goes on, and a broken one is reported", function()
  local went_on = false
  local cancel = pw.task(function()
    pw.wait "click"
    went_on = true
  end)
  cancel()
  pw.task(function()
    pw.wait()
    error "broken"
  end)
  t.click(1, 1)
  t.equal(went_on, false)
  t.ok(t.errors()[1]:find "timers_test.lua:%d+: broken")
end)

t.case("waiting outside a task, or with an undo step open, is refused", function()
  t.raises(function() pw.wait(1) end, "pw.task")
  t.raises(function() pw.after(0 / 0, print) end, "seconds")
  t.raises(function() pw.every(-1, print) end, "seconds")
  pw.action("slow", function() pw.wait(1) end)
  pw.task(function() pw.run "slow" end)
  t.contains(t.errors()[1], "an action cannot wait")
end)
