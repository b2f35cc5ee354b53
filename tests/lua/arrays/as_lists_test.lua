-- An Array goes wherever a list of numbers, vectors, colours or faces does.
local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a row is a vector, a rotation or a colour", function()
  local rows = pw.array { { 1, 2, 3 }, { 0, 0.5, 1 } }
  local bytes = pw.array({ 255, 0, 51 }, { type = "u8" })
  local box = pw.add { position = rows[1], rotation = rows[1], scale = rows[1], color = rows[2], wire_color = bytes }
  t.equal({ box.position, box.rotation, box.scale }, { { 1, 2, 3 }, { 1, 2, 3 }, { 1, 2, 3 } })
  t.equal({ box.color, box.wire_color }, { { 0, 0.5, 1 }, { 1, 0, 0.2 } })
  t.equal(pw.vec3(1, 1, 1) + rows[1]:slice(1, 2), { 2, 3, 1 })
  box:animate({ position = rows[2], color = bytes }, 0.1)
  t.settle()
  t.equal({ box.position, box.color }, { { 0, 0.5, 1 }, { 1, 0, 0.2 } })
  t.equal(pw.view({ area = pw.array { 0, 0, 0.5, 1 } }).area, { 0, 0, 0.5, 1 })
  t.raises(function() box.position = rows end, "not one of 2 x 3")
  t.raises(function() box.position = pw.array.zeros(4) end, "at most 3 numbers")
  t.raises(function() box.position = pw.array { 1, 0 / 0, 3 } end, "the y of position")
  t.raises(function() box.color = rows[1] end, "the g of color must be from 0 to 1")
end)

t.case("areas take Arrays, and give them", function()
  local box = pw.add { mesh = "sphere" }
  t.frame()
  local lasso = { { 600, 300 }, { 700, 320 }, { 650, 400 } }
  for _, element in ipairs { "face", "edge", "vertex" } do
    local listed = pw.pick_area({ lasso = lasso, element = element })[1]
    local found = pw.pick_area({ lasso = pw.array(lasso), element = element, array = true })[1]
    t.ok(#listed.elements > 1)
    t.equal({ found.object, found.elements.type, found.elements:list() }, { box, "u32", listed.elements })
  end
  t.equal(pw.pick_area { rect = pw.array { 600, 300, 50, 50 }, array = true }, { box })
end)
