-- Run this with `pickwire test main_test.lua`. It needs no display.
local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a click paints a crate, and ctrl+z takes the paint off", function()
  t.open "main.lua"
  local crate = assert(pw.find "crate 2")
  t.click(t.at(crate))
  t.equal(crate.color, pw.color "gold")
  t.key "ctrl+z"
  t.equal(crate.color, pw.color "peru")
end)
