local pw = require "pickwire"
local t = require "pickwire.test"

local function open()
  t.resize(640, 360)
  t.open "main.lua"
  t.frame(20)
  t.key "space"
end

t.case("the dot sits on the moved surface", function()
  open()
  for _, x in ipairs { -2, 0, 2 } do
    t.move(t.at { x, 0, 2 })
    local dot, time = pw.find "dot", pw.state.time
    t.ok(dot.visible)
    t.near(dot.y, 8 * 0.06 * math.sin(9 * dot.x / 8 + 1.3 * time) * math.cos(7 * dot.z / 8 + 0.9 * time), 0.01)
  end
end)

t.case("a click reaches a pearl through a hole, and not through the water", function()
  open()
  local pearl = pw.all("pearl")[6]
  pw.camera.position, pw.camera.target = pearl.position + pw.vec3(7, 7, 0), pearl.position
  t.click(t.at(pearl))
  t.equal(pearl.color, pw.color "ivory")
  pw.camera.position = pearl.position + pw.vec3(0, 9, 0.1)
  t.click(t.at(pearl))
  t.equal(pearl.color, pw.color "gold")
end)
