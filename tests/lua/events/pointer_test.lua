local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

t.case("hover follows the camera and the scene under a still pointer", function()
  stage.look()
  local cube = stage.box "cube"
  local log = stage.log_of(cube, "enter leave")
  t.move(640, 360)
  t.equal(log(), "enter cube")
  for _, step in ipairs {
    {
      "leave cube",
      function()
        pw.camera.position, pw.camera.target = { 5, 0, 10 }, { 5, 0, 0 }
      end,
    },
    { "enter cube", stage.look },
    { "leave cube", function() cube.x = 3 end },
    { "enter cube", function() cube.x = 0 end },
    { "", function() cube.color = "red" end },
  } do
    step[2]()
    t.frame()
    t.equal(log(), step[1])
  end
end)

t.case("a parent is entered once for all its children", function()
  stage.look()
  local parent = pw.add { name = "parent" }
  stage.box("a", 0, 0, { parent = parent })
  stage.box("b", 1, 0, { parent = parent })
  local own, scene = stage.log_of(parent, "enter leave"), stage.log "enter leave"
  t.move(640, 360)
  t.move(740, 360)
  t.exit()
  t.equal(own(), "enter parent, leave parent")
  t.equal(scene(), "enter a, leave a, enter b, leave b")
end)

t.case("a hovered object that is removed or loses its tag still gets its leave", function()
  stage.look()
  local crate = stage.box("crate", 0, 0, { tags = { "crate" } })
  pw.on("enter", "crate", function(e) e.object.outline = true end)
  pw.on("leave", "crate", function(e) e.object.outline = false end)
  pw.bind("click", "crate", function(e) e.object:remove() end)
  t.click(640, 360)
  t.exit()
  pw.undo()
  t.equal(crate.outline, false)
  t.move(640, 360)
  crate.tags = {}
  t.exit()
  t.equal(crate.outline, false)
end)

t.case("moving away and back is no click; a long, nearly still press is one", function()
  stage.look()
  stage.box "cube"
  local log = stage.log "click drag_start"
  t.press(640, 360)
  t.move(740, 360)
  t.move(640, 360)
  t.release(640, 360)
  t.equal(log(), "drag_start cube")
  t.press(640, 360)
  t.move(641, 360)
  t.wait(2)
  t.release(641, 360)
  t.equal(log(), "click cube")
  t.drag(640, 360, 644, 360)
  t.drag(640, 360, 644, 361)
  t.equal(log(), "click cube, drag_start cube")
end)

t.case("a click needs the same object, or nothing, under press and release", function()
  stage.look()
  stage.box "cube"
  local log = stage.log "click"
  t.drag(689, 360, 692, 360)
  t.equal(log(), "")
  t.click(10, 10, "middle")
  t.equal(log(), "click")
end)

t.case("two quick clicks on one spot are also a double click", function()
  stage.look()
  stage.box "cube"
  local log = stage.log "click double_click"
  t.double_click(640, 360)
  t.equal(log(), "click cube, click cube, double_click cube")
  t.click(640, 360)
  t.wait(1)
  t.click(640, 360)
  t.click(660, 360)
  t.click(660, 360, "right")
  t.equal(log(), "click cube, click cube, click cube, click cube")
end)

t.case("each queued event is picked after the one before has been handled", function()
  stage.look()
  stage.box("front", 0, 0, { z = 2 })
  stage.box "back"
  local log = stage.log "click"
  pw.on("click", function(e) e.object.visible = false end)
  t.double_click(640, 360)
  t.equal(log(), "click front, click back")
end)

t.case("leaving the window ends a hover, but not a drag", function()
  stage.look()
  local quad = stage.box("quad", -6, 0, { draggable = true })
  local log = stage.log_of(quad, "enter leave drag_end")
  t.move(5, 360)
  t.exit()
  t.equal(log(), "enter quad, leave quad")
  t.press(5, 360)
  t.move(-95, 360)
  t.exit()
  t.release(-195, 360)
  t.move(300, 300)
  t.equal(log(), "enter quad, leave quad, drag_end quad")
  t.near(quad.position, { -8, 0, 0 })
end)

t.case("pw.pointer says where the pointer is and what it is over", function()
  stage.look()
  local cube = stage.box "cube"
  t.move(650, 370, "alt")
  t.equal({ pw.pointer.x, pw.pointer.y, pw.pointer.alt, pw.pointer.hit.object }, { 650, 370, true, cube })
  t.exit()
  t.equal({ pw.pointer.inside, pw.pointer.hit }, { false })
  t.raises(function() return pw.pointer.hti end, "'hit'")
end)

t.case("a tooltip shows after a moment, beside the pointer, and goes with the hover", function()
  stage.look()
  pw.window.background = "white"
  local asked
  local parent = pw.add {
    tooltip = function(hit)
      asked = hit.object
      return "a tooltip"
    end,
  }
  local cube = stage.box("cube", 0, 0, { parent = parent, scale = 0.1 })
  t.move(640, 360)
  t.equal(t.pixel(657, 392), 255)
  t.wait(0.5)
  t.ok(t.pixel(657, 392) < 100)
  t.equal({ asked, #pw.all() }, { cube, 2 })
  t.move(600, 300)
  t.equal(t.pixel(657, 392), 255)
end)

t.case("nothing is drawn while nothing changes", function()
  stage.look()
  stage.box("cube", 0, 0, { tooltip = "still" })
  t.move(640, 360)
  t.wait(0.5)
  local frames = pw.stats().frames
  t.frame(5)
  t.equal(pw.stats().frames, frames)
end)

t.case("pw.pointer never holds a removed object", function()
  local box = pw.add { mesh = "box" }
  t.move(t.at(box))
  t.ok(pw.pointer.hit.object == box)
  box:remove()
  t.equal(pw.pointer.hit, nil)
end)
