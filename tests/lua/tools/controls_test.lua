local pw = require "pickwire"
local t = require "pickwire.test"

local camera = pw.camera

-- Runs a case in both projections, with two ups, near the origin and ten thousand kilometres from it.
local function in_every_view(name, check)
  for _, projection in ipairs { "perspective", "orthographic" } do
    for _, setup in ipairs { { up = { 0, 1, 0 }, x = 0 }, { up = { 0, 0, 2 }, x = 1e7 } } do
      t.case(("%s (%s, at %g)"):format(name, projection, setup.x), function()
        pw.add { mesh = "box", x = setup.x, scale = 4 }
        camera.projection, camera.height, camera.up = projection, 10, setup.up
        camera.position, camera.target = { setup.x + 6, 7, 8 }, { setup.x, 0, 0 }
        check(pw.pick(700.5, 300.5).position, pw.vec3(setup.up):normalized())
      end)
    end
  end
end

local function forward() return (camera.target - camera.position):normalized() end

in_every_view("orbit turns around the point under the pointer", function(point)
  local distance, before = camera.position:distance(point), forward()
  t.drag(700.5, 300.5, 820, 350)
  t.near({ t.at(point) }, { 700.5, 300.5 }, 1e-3)
  t.near(camera.position:distance(point), distance)
  t.ok(forward():dot(before) < 0.95)
end)

in_every_view("the near side follows the pointer, and the view stops short of the pole", function(_, up)
  local near_side = camera.target - forward()
  t.drag(20, 20, 60, 50)
  local x, y = t.at(near_side)
  t.ok(x > 641 and y > 361)
  t.drag(20, 20, 20, 5000)
  t.near(forward(), -up, 0.01)
  t.ok(forward():dot(up) > -1)
end)

in_every_view("zoom goes toward the point under the pointer", function(point)
  local beside = point + pw.vec3(0.1, 0, -0.1)
  local before, direction = math.abs(t.at(beside) - 700.5), forward()
  t.wheel(700.5, 300.5, 3)
  t.near({ t.at(point) }, { 700.5, 300.5 }, 1e-3)
  t.near(forward(), direction)
  t.ok(math.abs(t.at(beside) - 700.5) > 1.3 * before)
  t.wheel(700.5, 300.5, -3)
  t.near(math.abs(t.at(beside) - 700.5), before, 0.01)
end)

in_every_view("pan keeps the point under the pointer", function(point)
  local direction = forward()
  t.drag(700.5, 300.5, 500, 400, "right")
  t.near({ t.at(point) }, { 500, 400 }, 1e-3)
  t.near(forward(), direction)
end)

t.case("no amount of zoom breaks the view, nor does looking along up", function()
  pw.add { mesh = "box" }
  camera.position, camera.target = { 0, 5, 0 }, { 0, 0, 0 }
  t.drag(640, 360, 660, 340)
  for _, steps in ipairs { 50, -50 } do
    for _ = 1, 12 do
      t.wheel(640, 360, steps)
    end
    t.ok(camera.position:distance(camera.target) > 0)
  end
end)

t.case("Escape puts the camera back; false and a stopped event leave it alone", function()
  camera.position = { 0, 0, 5 }
  t.press(100, 100)
  t.move(300, 100)
  t.ok(camera.position.x ~= 0)
  t.key "escape"
  t.release(300, 100)
  pw.on("wheel", function(e) e:stop() end)
  t.wheel(100, 100, 1)
  camera.controls = false
  t.drag(100, 100, 300, 100)
  t.equal(camera.position, { 0, 0, 5 })
end)

t.case("the pan controls never turn", function()
  camera.position, camera.target, camera.controls = { 0, 0, 5 }, { 0, 0, 0 }, "pan"
  t.drag(100, 100, 300, 100)
  t.near(forward(), { 0, 0, -1 })
  t.ok(camera.position.x < 0)
end)

t.case("the fly controls look around in place, and move while a key is held", function()
  camera.position, camera.target, camera.controls = { 0, 0, 6 }, { 0, 0, 0 }, "fly"
  t.key_down "w"
  t.frame(29)
  t.key_up "w"
  t.frame(10)
  t.near(camera.position, { 0, 0, 3 })
  t.drag(100, 100, 300, 100)
  t.near(camera.position, { 0, 0, 3 })
  t.ok(forward().x > 0.2)
end)
