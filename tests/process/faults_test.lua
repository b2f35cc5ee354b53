-- The surroundings fail, and nothing is lost.
local pw = require "pickwire"
local support = require "support"
local t = require "pickwire.test"

local PW = 'local pw = require "pickwire"\n'

local function shell(folder, line) return support.run({ "sh", "-c", line, pw.executable }, { folder = folder }) end

t.case("what a script prints to a closed stream reaches no file", function()
  local folder = support.project {
    ["main.lua"] = PW
      .. 'local f = io.open("data", "w"); print "out"; io.stderr:write "err"; f:write "data"; f:close(); pw.quit(5)',
  }
  t.equal(shell(folder, '"$0" --headless main.lua <&- >&- 2>&-'), 5)
  t.equal(t.read(folder .. "/data"), "data")
end)

t.case("a reader that goes away does not end the program", function()
  local folder = support.project {
    ["main.lua"] = PW .. 'for i = 1, 100000 do print(i) end; pw.write("done", "yes"); pw.quit()',
  }
  shell(folder, '"$0" --headless main.lua | head -n 1')
  t.equal(t.read(folder .. "/done"), "yes")
end)

t.case("info fails if its output cannot be written", function()
  local folder = support.project { ["m.obj"] = "v 0 0 0\n" }
  t.equal(shell(folder, '"$0" info m.obj >/dev/full'), 1)
end)

t.case("a write that runs out of room leaves the old file and no litter", function()
  local folder = support.project { ["big.lua"] = PW .. 'pw.write("work", ("x"):rep(1 << 20))', work = "old" }
  local code, output = shell(folder, 'ulimit -f 16; "$0" test big.lua')
  t.equal(code, 1)
  t.contains(output, "big.lua:2: cannot write")
  t.equal(t.read(folder .. "/work"), "old")
  t.equal(#pw.files.list(folder), 2)
end)

t.case("a kill in the middle of writing leaves a whole file", function()
  local size = 1 << 22
  local source = ('local a, b = ("a"):rep(%d), ("b"):rep(%d)\n'):format(size, size)
    .. 'while true do pw.write("work", a); print "wrote"; a, b = b, a end'
  local folder = support.project { ["write.lua"] = PW .. source }
  for round = 1, 5 do
    local writer <close> = support.start({ pw.executable, "test", "write.lua" }, { folder = folder })
    writer:expect "wrote"
    support.sleep(round * 0.003)
    writer:signal "kill"
    writer:wait()
    local text = t.read(folder .. "/work")
    t.ok(text == ("a"):rep(size) or text == ("b"):rep(size))
  end
end)

t.case("a window with no area, and a flood of input, lose no click or key", function()
  local folder = support.project {
    ["main.lua"] = support.PRELUDE .. [[
      pw.add { mesh = "box" }
      pw.state.clicks, pw.state.keys = 0, 0
      pw.on("click", function() pw.state.clicks = pw.state.clicks + 1 end)
      pw.on("key_down", function() pw.state.keys = pw.state.keys + 1 end)]],
  }
  local scene <close> = support.scene(folder)
  scene:ask "input { type = 'resize', width = 0, height = 0, scale = 1 }; key 'f12'; key 'f12'"
  t.equal(scene:ask "return pw.window.width == 0, pw.pick(0, 0)", "true nil")
  scene:ask "input { type = 'resize', width = 400, height = 300, scale = 2 }; pw.state.keys = 0"
  scene:ask [[
    for i = 1, 2000 do
      for j = 1, 20 do input { type = "move", x = j, y = i % 300 } end
      click(200, 150)
      key "k"
    end]]
  t.equal(scene:ask "return pw.state.clicks, pw.state.keys", "2000 2000")
  t.equal(scene:count "pickwire:", 0, scene:output())
end)

-- With these settings Mesa draws nothing, and the memory that it reads back is full of one odd byte.
t.case("a driver that hands back nonsense for IDs crashes no pick", function()
  local folder = support.project {
    ["main.lua"] = PW
      .. 'pw.add { mesh = "box" }; pw.pick(640, 360); pw.pick_area { rect = { 0, 0, 1280, 720 } }; pw.quit(5)',
  }
  t.equal(shell(folder, 'GALLIUM_NOOP=1 MALLOC_PERTURB_=90 PICKWIRE_GL= "$0" --headless main.lua'), 5)
end)
