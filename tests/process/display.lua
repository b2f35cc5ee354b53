-- A virtual X server, for tests that need a real window.
local pw = require "pickwire"
local support = require "support"
local t = require "pickwire.test"

local SKIPPED = 77 -- The exit code that ctest takes so.

local Display = {}
Display.__index = Display

-- If this returns true, the test file has been marked as skipped and should return.
function Display.missing(...)
  local tools = table.concat({ "Xvfb", "xdotool", "xrdb", "setxkbmap", ... }, " ")
  if support.run { "sh", "-c", ("for tool in %s; do command -v $tool || exit 1; done"):format(tools) } == 0 then
    return false
  end
  Display.skip("needs " .. tools)
  return true
end

function Display.skip(reason)
  print("skipped: " .. reason)
  pw.quit(SKIPPED)
end

function Display.start()
  local folder = t.folder()
  local server = support.start {
    "Xvfb",
    "-displayfd",
    "1",
    "-screen",
    "0",
    "1000x800x24",
    "-noreset",
    "-nocursor",
    "-r", -- On a busy machine a key may stay down long enough to repeat.
    "-nolisten",
    "tcp",
    "-fbdir",
    folder,
  }
  server.last_signal = "terminate" -- So that it takes its socket away.
  local env = { "DISPLAY=:" .. server:expect "%f[^\n\0](%d+)\n" }
  return setmetatable({ server = server, env = env, screen = folder .. "/Xvfb_screen0" }, Display)
end

function Display:__close() local _ <close> = self.server end

function Display:run(line)
  local code, output = support.run({ "sh", "-c", line }, { env = self.env })
  t.equal(code, 0, output)
  return output
end

-- The server keeps its screen in a file, in the XWD format.
function Display:pixel(x, y)
  local file <close> = assert(io.open(self.screen, "rb"))
  local header = { (">" .. ("I4"):rep(20)):unpack(file:read(80)) }
  file:seek("set", header[1] + 12 * header[20] + y * header[13] + 4 * x)
  local b, g, r = file:read(3):byte(1, 3)
  return ("#%02x%02x%02x"):format(r, g, b)
end

function Display:expect_pixel(x, y, color)
  support.eventually(
    function() return self:pixel(x, y) == color end,
    function() return ("%s at %d, %d, which is %s"):format(color, x, y, self:pixel(x, y)) end
  )
end

function Display:open(source, ...)
  local folder = support.project { ["main.lua"] = source }
  local scene = support.scene(folder, { window = true, env = { self.client_env or self.env[1], ... } })
  scene.main = folder .. "/main.lua"
  return scene
end

return Display
