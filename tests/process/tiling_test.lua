-- A window under i3, a tiling window manager for X11.
local Display = require "display"
local Tiling = require "tiling"
local desktop = require "desktop"
local t = require "pickwire.test"

if Display.missing "i3" then return end

desktop.tiling_cases(Tiling.i3)

t.case("the window has a class, for the window manager's rules", function()
  local display <close> = Tiling.i3()
  local _ <close> = desktop.open(display)
  t.contains(display:tell("-t", "get_tree"), '"class":"Pickwire","instance":"pickwire"')
end)
