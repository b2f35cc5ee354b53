local pw = require "pickwire"
local t = require "pickwire.test"

t.case("the wall blocks a click, and the glass does not", function()
  t.open "main.lua"
  local hidden, behind_glass = pw.find "lamp 1", pw.find "lamp 3"
  t.click(t.at(hidden))
  t.equal(hidden.glow, false)
  t.click(t.at(behind_glass))
  t.ok(behind_glass.glow)
  t.contains(pw.find("status").text, "3 still dark")
end)

t.case("from behind the wall, every lamp can be lit", function()
  t.open "main.lua"
  pw.camera.position = { 0, 9, -5 }
  for _, lamp in ipairs(pw.all "lamp") do
    t.click(t.at(lamp))
  end
  t.equal(pw.find("status").text, "All lit.")
end)
