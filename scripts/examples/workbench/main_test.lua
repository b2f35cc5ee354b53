local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a part is selected, lifted, deleted and brought back", function()
  t.open "main.lua"
  local ball = pw.find "ball"
  local x, y = t.at(ball)
  t.click(x, y)
  t.equal(pw.selection:list(), { ball })
  t.drag(x, y - 60, x, y - 160) -- The arrow that points up.
  t.ok(ball.y > 1.2)
  t.near({ ball.x, ball.z }, { 0.3, 1.2 })
  t.key "delete"
  t.ok(ball.removed)
  t.key "ctrl+z"
  t.key "ctrl+z"
  t.equal(ball.position, { 0.3, 0.6, 1.2 })
end)
