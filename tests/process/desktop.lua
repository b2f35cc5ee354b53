-- What must hold under any window manager, as cases that the X11 and the Wayland tests share.
local support = require "support"
local t = require "pickwire.test"

local desktop = {}

-- A red tile near the top left corner turns green at a click.
desktop.SCENE = support.PRELUDE
  .. [[
pw.window:set { width = 400, height = 300, background = "navy" }
pw.add { name = "tile", tags = { "tile" }, mesh = "rect", space = "screen", position = { 100, 100 }, scale = 40 }
pw.find("tile").color = "red"
pw.bind("click", "tile", function(e) e.object.color = "lime" end)
pw.on("resize", function(e) print(("resize %g %g %g"):format(e.width, e.height, e.scale)) end)
pw.on("quit", function(e) print("quit", e.reason, e.forced) end)
]]

function desktop.expect_size(scene, size)
  local now
  support.eventually(function()
    now = scene:ask "return ('%g %g'):format(pw.window.width, pw.window.height)"
    return now == size
  end, function() return ("a size of %s, which is %s"):format(size, now) end)
end

-- Opens the scene, and waits until it fills the screen.
function desktop.open(display, more)
  local scene = display:open(desktop.SCENE .. (more or ""))
  desktop.expect_size(scene, "1000 800")
  display:expect_pixel(995, 795, "#000080")
  display:expect_pixel(100, 100, "#ff0000")
  return scene
end

function desktop.tiling_cases(start)
  t.case("a tiled window keeps its size whatever is asked, and clicks land on what shows", function()
    local display <close> = start()
    local scene <close> = desktop.open(display)
    for _, size in ipairs { "width = 600, height = 400", "width = 1500, height = 1200" } do
      scene:ask(("pw.find('tile').color = 'red'; pw.window:set { %s }"):format(size))
      desktop.expect_size(scene, "1000 800")
      display:expect_pixel(100, 100, "#ff0000")
      display:run "xdotool mousemove 90 90 mousemove 100 100 click 1"
      display:expect_pixel(100, 100, "#00ff00")
      t.equal(display:pixel(995, 795), "#000080")
    end
  end)

  t.case("a script that insists on a size is refused once, and comes to rest", function()
    local display <close> = start()
    local scene <close> = desktop.open(display, 'pw.on("resize", function() pw.window.width = 500 end)')
    desktop.expect_size(scene, "1000 800")
    for _ = 1, 10 do
      scene:ask "return 'another frame'"
    end
    t.ok(scene:count "resize 1000" <= 2, scene:output())
  end)

  t.case("a floating window gets the size that is asked, one side after the other", function()
    local display <close> = start()
    local scene <close> = desktop.open(display)
    display:tell "floating enable, move position 0 0"
    desktop.expect_size(scene, "400 300")
    scene:ask "pw.window.width = 600; pw.window.height = 500"
    scene:expect "resize 600 500 1"
    display:tell "move position 0 0"
    display:expect_pixel(595, 495, "#000080")
    display:expect_pixel(100, 100, "#ff0000")
  end)

  t.case("on a hidden workspace, timers, reloads and signals go on", function()
    local display <close> = start()
    local scene <close> = desktop.open(display)
    display:tell "workspace elsewhere"
    scene:ask [[
      local frames = 0
      pw.every(0.02, function()
        frames = frames + 1
        pw.find("tile").scale = 40 + frames % 2
        if frames == 20 then print "twenty frames" end
      end)]]
    scene:expect "twenty frames"
    t.write(scene.main, desktop.SCENE .. "print 'reloaded'")
    scene:expect "reloaded"
    scene:signal "terminate"
    scene:expect "quit\tsignal\ttrue"
    t.equal(scene:wait(), 143)
  end)

  t.case("a window that got its size while the script loaded is filled by its first and only frame", function()
    local display <close> = start()
    local slow = "pw.window.antialias = false; local begun = pw.clock(); repeat until pw.clock() > begun + 0.6"
    local _ <close> = desktop.open(display, slow)
  end)

  t.case("a still picture is back when its workspace is", function()
    local display <close> = start()
    local _ <close> = desktop.open(display, "pw.window.antialias = false")
    display:tell "workspace elsewhere"
    support.eventually(function() return display:pixel(100, 100) ~= "#ff0000" end, "the window to go")
    display:tell "workspace 1"
    display:expect_pixel(100, 100, "#ff0000")
  end)
end

local NOTE = support.PRELUDE
  .. [[
local note = pw.add { name = "note", data = { text = "" } }
require "pickwire.document" {
  name = "Note", extensions = { "txt" },
  clear = function() note.data.text = "" end,
  load = function(path) note.data.text = pw.read(path) end,
  save = function(path) pw.write(path, note.data.text) end,
}
pw.bind("a", function() note.data.text = "first words" end)
pw.bind("b", function() note.data.text = "last words" end)
]]

-- `server_of` gives the process that the window is connected to.
function desktop.lost_display_cases(start, server_of)
  local busy =
    { idle = "", drawing = "pw.on('update', function() pw.window.background = { pw.clock() % 1, 0, 0 } end)" }
  for state, code in pairs(busy) do
    t.case(("when the display goes away, a document that is %s writes a last recovery copy"):format(state), function()
      local display <close> = start()
      local folder = t.folder()
      local app <close> = display:open(NOTE .. code, "XDG_STATE_HOME=" .. folder)
      support.eventually(function() return app:ask "return pw.window.title" == "Untitled - Note" end, "the first frame")
      app:ask "key 'a'"
      app:ask "key 'b'"
      t.equal(app:ask "return pw.find('note').data.text", "last words")
      server_of(display):signal "terminate"
      t.equal(app:wait(), 1, app:output())
      t.contains(app:output(), "pickwire: the connection to the display was lost")
      t.equal(support.run { "grep", "-rq", "last words", folder }, 0)
    end)
  end
end

return desktop
