local pw = require "pickwire"
local t = require "pickwire.test"

t.case("numbers, vectors and colours blend; other values change at the end", function()
  local a = pw.add { color = "black" }
  a:animate({ position = { 4, 8, 0 }, scale = 3, color = "white", rotation = 720, visible = false }, 1, "linear")
  t.equal(a.x, 0)
  t.frame(15)
  t.near({ a.position, a.scale.y, a.color.g, a.rotation.z, a.visible }, { { 1, 2, 0 }, 1.5, 0.25, 180, true }, 0.01)
  t.settle()
  t.equal({ a.position, a.scale, a.color, a.visible }, { { 4, 8, 0 }, { 3, 3, 3 }, pw.color "white", false })
end)

t.case("every easing starts and ends in place; a quaternion takes the short way", function()
  for _, easing in ipairs { "linear", "ease_in", "ease_out", "ease_in_out", "overshoot", "bounce", math.sqrt } do
    local a = pw.add {}
    a:animate({ x = 1, color = "white" }, 1, easing)
    t.frame()
    t.ok(a.x > 0 and a.x < 0.15, easing)
    t.frame(58)
    t.near(a.x, 1, 0.05, easing)
  end
  local a = pw.add { rotation = 170 }
  a:animate({ rotation = pw.quat({ 0, 0, 1 }, -170) }, 1)
  t.frame(30)
  t.near(math.abs(a.rotation.z), 180)
end)

t.case("an animation gives way to an assignment, a newer one, a stop and a removal", function()
  local a, b = pw.add {}, pw.add {}
  local stop = a:animate({ position = { 6, 6, 6 } }, 1, "linear")
  b:animate({ x = 1 }, 1)
  t.frame(30)
  a.x = -1
  a:animate({ y = 0 }, 1, "linear")
  b:remove()
  t.frame(10)
  t.near(a.position, { -1, 2.5, 4 })
  stop()
  t.settle()
  t.near(a.position, { -1, 0, 4 })
end)

t.case("undo and redo go between the ends of animations, whenever they come", function()
  local a = pw.add {}
  pw.action("step", function() a:animate({ x = a.x + 6 }, 1, "linear") end)
  pw.run "step"
  t.equal(a.x, 0)
  t.frame(30)
  t.near(a.x, 3)
  pw.run "step"
  t.frame(30)
  t.near(a.x, 7.5)
  for _, step in ipairs { { pw.undo, 6 }, { pw.undo, 0 }, { pw.redo, 6 }, { pw.redo, 12 } } do
    step[1]()
    t.frame(2)
    t.equal(a.x, step[2])
  end
end)

t.case("an action that raises takes its animation with it", function()
  local a = pw.add {}
  pw.action("fail", function()
    a:animate({ x = 1 }, 1)
    error "broken"
  end)
  t.raises(function() pw.run "fail" end)
  t.settle()
  t.equal(a.x, 0)
end)

t.case("an animation in the script plays at the start, and a reload does not play it again", function()
  local source = 'require("pickwire").add { name = "a" }:animate({ x = %d }, 1, "linear")'
  t.scene(source:format(6))
  local a = pw.find "a"
  t.equal(a.x, 0)
  t.frame(30)
  t.ok(t.reload())
  t.frame(10)
  t.near(a.x, 4)
  t.settle()
  a.x = 2
  t.ok(t.reload())
  t.settle()
  t.equal(a.x, 2)
  t.ok(t.edit(source:format(9)))
  t.equal(a.x, 9)
end)

t.case("mistakes are raised at the call, and change nothing", function()
  local a = pw.add {}
  t.raises(function() a:animate({ colour = "red" }, 1) end, "animate_test.lua:", "'color'")
  t.raises(function() a:animate({ x = 1, color = "rde" }, 1) end, "'red'")
  t.raises(function() a:animate({ x = 1 }, 1, "liner") end, "'linear'")
  t.raises(function() a:animate { x = 1 } end, "seconds")
  t.settle()
  t.equal(a.x, 0)
end)

t.case("an overshoot past a property's range is harmless, and a broken easing is reported", function()
  local a = pw.add { wire_width = 9, color = "black" }
  a:animate({ wire_width = 0, color = "white" }, 1, "overshoot")
  a:animate({ x = 1 }, 1, function() end)
  t.settle()
  t.equal({ a.wire_width, a.color, a.x }, { 0, pw.color "white", 0 })
  t.ok(t.errors()[1]:find "animate_test.lua:%d+: an easing must return a number")
end)

t.case("easings are called in the order in which their animations started", function()
  local called, expected = {}, {}
  for i = 1, 20 do
    expected[i] = i
    pw.add({}):animate({ x = 1 }, 1, function(share)
      called[#called + 1] = i
      return share
    end)
  end
  t.frame()
  t.equal(called, expected)
end)
