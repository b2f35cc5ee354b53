local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a click recolours the triangle on top, and no other", function()
  t.open "main.lua"
  t.click(310, 350) -- Inside both.
  t.equal({ t.pixel(310, 350) }, { 218, 112, 214 })
  t.equal(pw.find("west").color, pw.color "tomato")
  t.click(70, 200) -- Inside the west one's box, but not inside it.
  t.equal(pw.find("west").color, pw.color "tomato")
  t.click(150, 480)
  t.equal({ t.pixel(150, 480) }, { 255, 215, 0 })
end)

t.case("the pick buffer tells the triangles apart, whatever their colours", function()
  t.open "main.lua"
  local west, east = { t.pixel(640 + 150, 480) }, { t.pixel(640 + 500, 280) }
  t.ok(table.concat(west, " ") ~= table.concat(east, " "))
  t.click(150, 480)
  t.equal({ t.pixel(640 + 150, 480) }, west)
end)
