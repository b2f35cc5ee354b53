-- A window under sway, a tiling Wayland compositor.
local Display = require "display"
local Tiling = require "tiling"
local desktop = require "desktop"
local support = require "support"
local t = require "pickwire.test"

if Display.missing "sway" then return end
if support.run { "pkg-config", "--atleast-version=3.4", "glfw3" } ~= 0 then
  return Display.skip "needs GLFW 3.4, the first that has both X11 and Wayland"
end

desktop.tiling_cases(Tiling.sway)
desktop.lost_display_cases(Tiling.sway, function(display) return display.manager end)

t.case("the window has an app_id, for the compositor's rules", function()
  local display <close> = Tiling.sway()
  local _ <close> = desktop.open(display)
  t.contains(display:tell("-t", "get_tree"), '"app_id": "pickwire"')
end)

t.case("a change of scale is one resize, after which clicks land on what shows", function()
  local display <close> = Tiling.sway()
  local scene <close> = desktop.open(display)
  display:tell "floating enable"
  desktop.expect_size(scene, "400 300")
  for _, scale in ipairs { 2, 1.5 } do
    local before = scene:count "resize"
    display:tell(("output * scale %g"):format(scale))
    scene:expect(("resize 400 300 %g\n"):format(scale))
    display:tell "move position 0 0"
    scene:ask "pw.find('tile').color = 'red'"
    local corner = math.tointeger(116 * scale)
    display:expect_pixel(corner, corner, "#ff0000")
    display:run(("xdotool mousemove 5 5 mousemove %d %d click 1"):format(corner, corner))
    display:expect_pixel(corner, corner, "#00ff00")
    t.equal(scene:count "resize", before + 1, scene:output())
  end
end)
