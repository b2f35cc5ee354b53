local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a crate is outlined, painted, dragged and put back", function()
  t.open "main.lua"
  local crate = pw.all("crate")[6]
  local x, y = t.at(crate)
  local start = crate.position
  t.move(x, y)
  t.equal(crate.outline, true)
  t.click(x, y)
  t.equal(crate.color, pw.color "tomato")
  t.drag(x, y, x + 100, y)
  t.ok((crate.position - start):length() > 0.2)
  t.equal(crate.y, 0)
  t.key "ctrl+z"
  t.equal({ crate.position, crate.color }, { start, pw.color "tomato" })
  t.ok(t.reload())
  t.equal(crate.color, pw.color "tomato")
  t.key "ctrl+z"
  t.equal(crate.color, pw.color "burlywood")
end)
