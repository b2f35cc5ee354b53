-- A tiling window manager on a virtual X server: i3 for X11, or sway for Wayland. Sway shows its output as a window of
-- that server, so real input and the screen's pixels are reached in the same way for both.
local Display = require "display"
local support = require "support"
local t = require "pickwire.test"

local Tiling = setmetatable({}, Display)
Tiling.__index = Tiling

local CONFIG = "default_border none\ndefault_floating_border none\n"

local function start(name, message_tool, command)
  local desktop = setmetatable(Display.start(), Tiling)
  local folder = support.project { config = command.config .. CONFIG }
  local socket = folder .. "/ipc"
  local env = { desktop.env[1], "XDG_RUNTIME_DIR=" .. folder, "I3SOCK=" .. socket, "SWAYSOCK=" .. socket }
  table.move(command.env, 1, #command.env, #env + 1, env)
  desktop.manager = support.start({ name, "-c", folder .. "/config" }, { env = env })
  desktop.message_tool, desktop.folder = { message_tool, "-s", socket }, folder
  support.eventually(function()
    assert(not desktop.manager.code, desktop.manager:output())
    return support.run { message_tool, "-s", socket, "-t", "get_workspaces" } == 0
  end, name)
  return desktop
end

function Tiling.i3() return start("i3", "i3-msg", { config = "# i3 config file (v4)\n", env = {} }) end

function Tiling.sway()
  local desktop = start("sway", "swaymsg", {
    config = "xwayland disable\nswaybg_command -\noutput * resolution 1000x800\n",
    env = { "WLR_BACKENDS=x11", "WLR_RENDERER=pixman" },
  })
  desktop.client_env = "WAYLAND_DISPLAY=" .. desktop.folder .. "/wayland-1"
  return desktop
end

function Tiling:__close()
  local _ <close> = self.server
  local _ <close> = self.manager
end

-- Sends the window manager a message, and returns its answer.
function Tiling:tell(...)
  local code, output = support.run { self.message_tool[1], self.message_tool[2], self.message_tool[3], ... }
  t.equal(code, 0, output)
  return output
end

return Tiling
