-- Lua code that never returns can be stopped, wherever it hides.
local support = require "support"
local t = require "pickwire.test"

local SPIN = 'local function spin() print "spinning"; while true do end end\n' -- Line 2 of each script.

local function start(code)
  local folder = support.project { ["main.lua"] = support.PRELUDE .. SPIN .. code }
  local scene = support.scene(folder)
  scene.main = folder .. "/main.lua"
  return scene
end

t.case("a save stops an endless loop, names its line, and takes effect", function()
  local hiding_places = {
    "spin()",
    "pw.after(0, spin)",
    'pw.on("update", spin)',
    "pw.task(function() pw.wait(0); spin() end)",
    "coroutine.wrap(spin)()",
    "while true do pcall(spin) end",
    "while true do coroutine.resume(coroutine.create(function() while true do pcall(spin) end end)) end",
    "xpcall(spin, function() while true do end end)",
    "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = spin }); spin() end)()",
    'pw.action("spin", spin); pw.after(0, function() while true do pcall(pw.run, "spin") end end)',
  }
  -- Each takes a second of waiting, so they run side by side.
  local scenes <close> = setmetatable({}, {
    __close = function(all)
      for _, scene in ipairs(all) do
        local _ <close> = scene
      end
    end,
  })
  for i, code in ipairs(hiding_places) do
    scenes[i] = start(code)
  end
  for _, scene in ipairs(scenes) do
    scene:expect "spinning"
    t.write(scene.main, support.PRELUDE .. 'print "mended"')
  end
  for _, scene in ipairs(scenes) do
    scene:expect "main.lua:[23]: interrupted by a save"
    scene:expect "mended"
    t.equal(scene:ask "return 1 + 1", "2")
  end
end)

t.case("Escape stops an action and rolls it back, and other input is kept", function()
  local scene <close> = start [[
    local box = pw.add { name = "box", mesh = "box" }
    pw.bind("s", function() box.x = 5; spin() end)
    pw.bind("a", function() print "typed a" end)]]
  scene:ask "key 's'; key 'escape'; key 'a'"
  scene:expect "main.lua:2: interrupted by Escape"
  scene:expect "typed a"
  t.equal(scene:ask "return pw.find('box').x", "0.0")
end)

t.case("closing the window stops a loop and ends the program", function()
  local scene <close> = start 'pw.bind("s", spin)\npw.on("quit", function(e) print("quit: " .. e.reason) end)'
  scene:ask "key 's'; input { type = 'close' }"
  scene:expect "interrupted by closing the window"
  scene:expect "quit: close"
  t.equal(scene:wait(), 0)
end)

t.case("Ctrl-C stops a loop, lets the script save, and cannot be cancelled", function()
  local scene <close> =
    start 'pw.after(0, spin)\npw.on("quit", function(e) e:cancel(); print("quit: " .. e.reason) end)'
  scene:expect "spinning"
  scene:signal "interrupt"
  scene:expect "quit: signal"
  t.equal(scene:wait(), 130)
end)

t.case("a second Ctrl-C ends what no interrupt reaches", function()
  local scene <close> = start "setmetatable({}, { __gc = spin }); collectgarbage()"
  scene:expect "spinning"
  support.eventually(function() -- Signals that come before the program next runs count as one.
    scene:signal "interrupt"
    return scene.code
  end, "its end")
  t.equal(scene.code, 130)
end)

t.case("a handler that is merely slow finishes, with no hook left on it", function()
  local scene <close> = start [[
    pw.bind("s", function()
      local deadline, hooked, samples = pw.clock() + 0.4, 0, 0
      while pw.clock() < deadline do
        samples, hooked = samples + 1, hooked + (debug.gethook() and 1 or 0)
      end
      print("finished", hooked < samples / 100)
    end)]]
  -- A machine that leaves the program waiting makes the handler really slow, and then Escape rightly stops it.
  support.eventually(function()
    scene:ask "key 's'; key 'escape'"
    scene:ask "return 'handled'"
    return scene:count "finished\ttrue" > 0
  end, function() return "a handler that finishes:\n" .. scene:output() end)
end)
