-- `--record` in a real window, and the test file that it writes.
local Display = require "display"
local pw = require "pickwire"
local support = require "support"
local t = require "pickwire.test"

if Display.missing() then return end

local SCENE = [[
local pw = require "pickwire"
pw.window.width, pw.window.height = 400, 300
local tile = pw.add { mesh = "rect", space = "screen", position = { 100, 100 }, scale = 40, color = "red" }
tile.draggable = true
local typed, clicks = "", 0
pw.on("text", function(e) typed = typed .. e.text end)
pw.bind("shift+right_click", function() clicks = clicks + 1 end)
pw.bind("ctrl+p", function()
  io.write(("state: %s %s %g %g %d\n"):format(arg[1], typed, tile.x, tile.y, clicks)):flush()
end)
]]

local TYPED = [[hi") os.exit(3) --\]]

for _, signal in ipairs { "terminate", "kill" } do
  t.case("a recording plays the run again, with typed text as text, after the signal to " .. signal, function()
    local display <close> = Display.start()
    local folder = support.project { ["scene/main.lua"] = SCENE }
    local command = { pw.executable, "--record", "run_test.lua", "scene/main.lua", 'an "argument"' }
    local scene <close> = support.start(command, { folder = folder, env = display.env })
    display:expect_pixel(100, 100, "#ff0000")
    display:run "xdotool mousemove 100 100 mousedown 1 mousemove 150 120 mousemove 200 180 mouseup 1"
    display:run "xdotool keydown shift click 3 keyup shift"
    display:run(("xdotool type '%s'; xdotool key ctrl+p"):format(TYPED))
    local state = scene:expect "state: ([^\n]*)\n"
    t.equal(state, ('an "argument" %s 200 180 1'):format(TYPED))
    scene:signal(signal)
    scene:wait()

    local code, output = support.pickwire(t.folder(), "test", folder .. "/run_test.lua")
    t.equal({ code, output }, { 0, ("state: %s\n"):format(state) })
    local recording = t.read(folder .. "/run_test.lua")
    t.contains(recording, "t.release(200, 180)")
    -- Only a run that ends in good order is tidied.
    t.equal(recording:find "\nt%.type%(" ~= nil, signal == "terminate")
  end)
end
