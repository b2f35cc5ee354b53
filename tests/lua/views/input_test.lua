-- Events, drags and camera controls go to the view under the pointer.
local front_and_top = require "front_and_top"
local pw = require "pickwire"
local t = require "pickwire.test"

t.case("pointer and key events and pw.pointer name the view under the pointer", function()
  local front, top = front_and_top()
  local box, seen = pw.add { mesh = "box" }, {}
  for _, name in ipairs { "move", "click", "wheel", "key_down" } do
    pw.on(name, function(e) seen[name] = e.view or "none" end)
  end
  t.key "k"
  t.equal(seen.key_down, front)
  for _, place in ipairs { { 600, 200, top }, { 200, 200, front }, { 420, 20, top }, { 20, 20, front } } do
    t.click(place[1], place[2])
    t.wheel(place[1], place[2], 0)
    t.key "k"
    t.equal(seen, { move = place[3], click = place[3], wheel = place[3], key_down = place[3] })
    t.equal(pw.pointer.view, place[3])
  end
  t.near({ t.at(box, top) }, { 600, 200 }, 1e-6)
  top.visible = false
  t.click(600, 200)
  t.equal(seen.click, "none")
  t.equal(pw.pointer.view, nil)
end)

for _, is_hosted in ipairs { false, true } do
  local where = is_hosted and " (hosted)" or ""

  t.case("a drag keeps its view, its plane and its picks when it crosses into another" .. where, function()
    local _, top = front_and_top(is_hosted)
    local box, views, dropped_on = pw.add { mesh = "box", draggable = true }, {}, nil
    pw.add { mesh = "box", position = { 1, 1, -1.5 } } -- At (300, 100) in the front view.
    pw.on("drag", function(e) views[e.view] = true end)
    pw.on("drop", function(e) dropped_on = e.object or "nothing" end)
    t.drag(600, 200, 300, 100)
    t.near(box.position, { -3, 0, -1 }, 1e-6)
    t.equal(views, { [top] = true })
    t.equal(dropped_on, "nothing")
    t.equal(pw.pointer.view, pw.main_view)
  end)

  t.case("each camera has its own controls" .. where, function()
    local front, top = front_and_top(is_hosted)
    pw.add { mesh = "box" }
    t.drag(500, 100, 300, 200)
    t.near(top.camera.target, { 2, 0, -1 }, 1e-6)
    local under = top.camera:unproject(700, 50, "xz")
    t.wheel(700, 50, 2)
    t.near(top.camera.height, 4 * 0.85 ^ 2, 1e-6)
    t.near({ t.at(under, top) }, { 700, 50 }, 1e-6)
    t.near(front.camera.position, { 0, 0, 10 }, 0)
    t.drag(20, 20, 140, 20) -- A quarter turn, at 300 degrees to the view's height.
    t.near(front.camera.position, { -10, 0, 0 }, 1e-6)
  end)
end

t.case("a flight stays in the view where it began", function()
  local front, top = front_and_top()
  front.camera.controls, top.camera.controls = "fly", "fly"
  t.move(600, 200)
  t.key_down "d"
  t.move(200, 200)
  t.wait(0.5)
  t.ok(top.camera.position.x > 1.9)
  top:remove()
  t.wait(0.1)
  t.key_up "d"
  t.near(front.camera.position, { 0, 0, 10 }, 0)
end)

t.case("a drag of a screen object follows the pointer from view to view", function()
  local _, top = front_and_top()
  local box, dropped = pw.add { mesh = "box" }, nil
  pw.add { space = "screen", mesh = "rect", position = { 30, 30 }, scale = 20, draggable = true }
  pw.on("drop", function(e) dropped = { e.object, e.view } end)
  t.drag(30, 30, 600, 200)
  t.equal(dropped, { box, top })
end)

local ENDS = {
  removed = function(view) view:remove() end,
  hidden = function(view) view.visible = false end,
  unhosted = function(view) return view:host() and view:host():remove() end,
}
for name, take_away in pairs(ENDS) do
  for _, x in ipairs { 600, 450 } do -- On the box, and on the background.
    t.case(("a drag from x = %d is cancelled when its view is %s"):format(x, name), function()
      local _, top = front_and_top(name == "unhosted")
      local box, ends = pw.add { mesh = "box", draggable = true }, {}
      pw.on("drag_end", function(e) ends[#ends + 1] = e.cancelled end)
      t.press(x, 200)
      t.move(700, 300)
      take_away(top)
      t.move(100, 100)
      t.release(100, 100)
      t.equal(ends, { true })
      t.near(box.position, { 0, 0, 0 }, 0)
      t.near(pw.camera.position, { 0, 0, 10 }, 0)
    end)
  end
  for _, event in ipairs { "press", "drag_start", "drag", "release", "wheel" } do
    t.case(("a view can be %s by a handler of %s"):format(name, event), function()
      local _, top = front_and_top(name == "unhosted")
      pw.on(event, function() return top.removed or take_away(top) end)
      t.drag(450, 200, 700, 300)
      t.wheel(600, 200, 1)
      t.equal(t.errors(), {})
      t.near(pw.camera.position, { 0, 0, 10 }, 0)
    end)
  end
end
