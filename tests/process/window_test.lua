-- A real window on a virtual X server, driven by real input.
local Display = require "display"
local pw = require "pickwire"
local support = require "support"
local t = require "pickwire.test"

if Display.missing() then return end

local SCENE = support.PRELUDE
  .. [[
pw.window.width, pw.window.height, pw.window.title, pw.window.background = 400, 300, "under test", "black"
pw.add { tags = { "tile" }, mesh = "rect", space = "screen", position = { 100, 100 }, scale = 40, color = "red" }
pw.bind("click", "tile", function(e) e.object.color = "COLOR" end)
local notice = require "pickwire.app.devtools.notice"
pw.state.show = pw.state.show or notice.show
function notice.show(report)
  pw.state.show(report)
  print "a notice shows"
end
for _, type in ipairs { "key_down", "text", "wheel", "resize", "drag_end" } do
  pw.on(type, function(e) print(type, e.key or e.text or e.width or type == "wheel" and e.dy or e.x, e.ctrl) end)
end
]]

-- How often the program's threads have been given the processor.
local function wake_ups(scene)
  local total = 0
  for _, thread in ipairs(pw.files.list(("/proc/%d/task"):format(scene.child.pid))) do
    local _, status = pcall(pw.read, thread.path .. "/status") -- The thread may have ended.
    for count in status:gmatch "ctxt_switches:%s*(%d+)" do
      total = total + count
    end
  end
  return total
end

t.case("a click runs an action, a save changes it, and an idle window sleeps", function()
  local display <close> = Display.start()
  local scene <close> = display:open((SCENE:gsub("COLOR", "lime")))
  display:expect_pixel(100, 100, "#ff0000")
  t.contains(display:run "xdotool search --name 'under test' getwindowgeometry", "400x300")
  display:run "xdotool mousemove 100 100 click 1"
  display:expect_pixel(100, 100, "#00ff00")
  t.write(scene.main, (SCENE:gsub("COLOR", "blue")))
  scene:expect "a notice"
  scene:ask "return 'drawn'"
  t.equal(display:pixel(100, 100), "#00ff00")
  display:run "xdotool click 1"
  display:expect_pixel(100, 100, "#0000ff")
  display:run "xdotool key ctrl+z"
  display:expect_pixel(100, 100, "#00ff00")

  display:expect_pixel(200, 284, "#000000") -- The notice of the reload has gone.
  support.eventually(function()
    local before = wake_ups(scene)
    support.sleep(0.5)
    return wake_ups(scene) == before
  end, "half a second in which no thread runs")
  scene:signal "terminate"
  t.equal(scene:wait(), 143)
end)

t.case("keys, text, the wheel, resizes and drags past the edge all arrive", function()
  local display <close> = Display.start()
  local scene <close> = display:open(SCENE)
  display:expect_pixel(100, 100, "#ff0000")
  display:run "xdotool mousemove 300 200 key shift+a ctrl+Prior click 4"
  scene:expect "key_down\ta\tfalse\ntext\tA"
  scene:expect "key_down\tpage_up\ttrue\nwheel\t1"
  display:run "xdotool mousedown 1 mousemove 700 200 mouseup 1 mousemove 300 200"
  scene:expect "drag_end\t700"
  display:run "xdotool search --name 'under test' windowsize 500 350"
  scene:expect "resize\t500"
  scene:ask "pw.after(0, function() os.execute 'sleep 0.3' end)" -- Input that comes while it is busy must wait.
  display:run "xdotool type --delay 4 qwertqwertqwertqwertqwert; xdotool click --delay 0 --repeat 200 5"
  support.eventually(function() return scene:count "wheel\t%-1" == 200 end, "every step of the wheel")
  t.equal(scene:count "key_down\t[qwert]\t", 25)
  t.equal(scene:ask "pw.clipboard.set 'größe'; return pw.clipboard.get()", "größe")
end)

t.case("at twice the scale, a point is two pixels", function()
  local display <close> = Display.start()
  display:run "echo 'Xft.dpi: 192' | xrdb -nocpp -merge"
  local scene <close> = display:open((SCENE:gsub("COLOR", "lime")))
  display:expect_pixel(235, 235, "#ff0000")
  t.equal(scene:ask "return pw.window.width == 400, pw.window.scale == 2", "true true")
  display:run "xdotool mousemove 235 235 click 1"
  display:expect_pixel(200, 200, "#00ff00")
end)

t.case("a script that hangs at launch still gets its window, where Escape stops it and a save mends it", function()
  local display <close> = Display.start()
  local scene <close> = display:open 'print "spinning"\nwhile true do end'
  scene:expect "spinning"
  display:run "xdotool search --sync --onlyvisible --name Pickwire mousemove 50 50 key Escape"
  scene:expect "main.lua:2: interrupted by Escape"
  support.eventually(function() return display:pixel(18, 700) ~= display:pixel(4, 700) end, "the error's card")
  t.write(scene.main, SCENE)
  display:expect_pixel(100, 100, "#ff0000")
end)
