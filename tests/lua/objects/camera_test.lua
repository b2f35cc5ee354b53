local pw = require "pickwire"
local t = require "pickwire.test"

local camera = pw.camera

local function shows_whole(object)
  local low, high = object:bounds()
  local widest = 0
  for i = 0, 7 do
    local x, y =
      camera:project { (i & 1 > 0 and high or low).x, (i & 2 > 0 and high or low).y, (i & 4 > 0 and high or low).z }
    widest = math.max(widest, math.abs(2 * x / pw.window.width - 1), math.abs(2 * y / pw.window.height - 1))
  end
  t.ok(widest < 1 and widest > 0.2, widest)
end

t.case("the camera frames the scene as loaded, and then stays put", function()
  t.scene 'require("pickwire").add { mesh = "box", position = { 1e7, 50, 0 }, scale = 0.01 }'
  shows_whole(pw.all()[1])
  local position = camera.position
  pw.add { mesh = "box" }
  t.frame()
  t.equal(camera.position, position)
  camera:fit(pw.all()[2])
  shows_whole(pw.all()[2])
end)

t.case("with no script it frames what is there when it is first used", function()
  t.frame()
  local box = pw.add { mesh = "box", x = 100 }
  t.equal(pw.pick(640, 360).object, box)
end)

t.case("a flat drawing is seen straight on", function()
  pw.add { mesh = "rect", position = { 3, 4 } }
  t.near({ camera.position.x, camera.position.y }, { 3, 4 })
end)

t.case("given only a position it looks at the scene", function()
  camera.position = { 0, 0, 20 }
  pw.add { mesh = "box", x = 5 }
  t.equal({ camera.position, camera.target }, { { 0, 0, 20 }, { 5, 0, 0 } })
end)

t.case("given only a target it stands back to see everything", function()
  camera.target = { 1, 0, 0 }
  local box = pw.add { mesh = "box", scale = 30 }
  shows_whole(box)
  t.equal(camera.target, { 1, 0, 0 })
end)

t.case("project, ray and unproject agree with the geometry", function()
  camera:set { position = { 0, 0, 10 }, target = { 0, 0, 0 }, fov = 90 }
  t.near({ camera:project { 5, 10, 0 } }, { 820, 0 })
  t.equal({ camera:depth { 5, 10, 0 }, camera:depth { 0, 0, 12 } }, { 10, -2 })
  t.near({ camera:ray(1000, 360) }, { { 0, 0, 10 }, { 0.5 ^ 0.5, 0, -(0.5 ^ 0.5) } })
  t.near(camera:unproject(820, 0), { 5, 10, 0 })
  t.near(camera:unproject(640, 720, { point = { 0, -2, 0 }, normal = { 0, 1, 0 } }), { 0, -2, 8 })
  t.equal(camera:unproject(640, 0, { point = { 0, -2, 0 }, normal = { 0, 1, 0 } }), nil)
  t.near(camera:unproject(676, 360, "xy"), { 1, 0, 0 })
end)

t.case("switching projection keeps the apparent size, after a zoom too", function()
  camera:set { position = { 0, 0, 10 }, target = { 0, 0, 0 }, fov = 90 }
  camera.projection = "orthographic"
  t.near((camera:project { 5, 0, 0 }), 820)
  camera.height = 10
  camera.projection = "perspective"
  t.near((camera:project { 5, 0, 0 }), 1000)
end)

t.case("a height that the script gives stands, in either order", function()
  camera.height, camera.position = 4, { 0, 0, 10 }
  camera.projection = "orthographic"
  pw.add { mesh = "box", scale = 50 }
  t.frame()
  t.equal(camera.height, 4)
end)

t.case("wrong values are refused, and nil restores a default", function()
  t.raises(function() camera.fov = 180 end, "camera_test.lua:", "fov must be")
  t.raises(function() camera.up = { 0, 0, 0 } end, "zero")
  t.raises(function() camera.postion = { 0, 0, 0 } end, "did you mean 'position'")
  t.raises(function() camera:set { fov = 30, controls = "orbitt" } end, "did you mean 'orbit'")
  t.raises(function() pw.window.scale = 2 end, "can only be read")
  t.raises(function() pw.window.width = 1e6 end, "width must be")
  t.equal({ camera.fov, camera.controls, camera.near }, { 45, "orbit" })
  camera.near, camera.controls = 2, false
  t.equal({ camera.near, camera.controls }, { 2, false })
  camera.near, camera.controls = nil, nil
  t.equal({ camera.controls, camera.near }, { "orbit" })
end)

t.case("the window's size and background show in the picture", function()
  pw.window:set { width = 200, height = 100, background = "#102030" }
  t.frame()
  t.equal({ t.pixel(199, 99) }, { 16, 32, 48 })
  t.equal(("%s x %s"):format(pw.window.width, pw.window.height), "200 x 100")
end)

t.case("the camera and its like cannot be replaced, and pw takes no new names", function()
  t.raises(function() pw.camera = { fov = 30 } end, "camera_test.lua:", "pw.camera:set")
  t.raises(function() pw.selection = {} end, "pw.selection:set")
  t.raises(function() pw.background = "red" end, "pw.background cannot be assigned")
  t.raises(function() return pw.camra end, "'camera'")
  t.equal(pw.camera, camera)
end)

t.case("near and far may pass each other on the way, but are not used in the wrong order", function()
  camera:set { near = 1, far = 10 }
  camera.near = 20
  camera.far = 100
  t.frame()
  t.raises(function() camera:set { near = 5, far = 5, fov = 10 } end, "near must be less than its far")
  t.equal({ camera.near, camera.far, camera.fov }, { 20, 100, 45 })
  camera.far = 3
  local line = debug.getinfo(1, "l").currentline - 1
  t.frame()
  t.equal(t.errors()[1]:match "camera_test.lua:(%d+): .* 20 and 3", tostring(line))
  t.equal({ camera.near, camera.far }, { 20, 100 })
  t.frame()
end)

t.case("a framed view stays framed when the window changes its shape, until somebody moves it", function()
  for _, framing in ipairs { "", "pw.camera:fit()", "pw.camera.target = { 1, 0, 0 }" } do
    t.resize(1280, 720)
    local source = 'local pw = require "pickwire"; pw.add { mesh = "box", scale = { %d, 1, 1 } }; ' .. framing
    t.scene(source:format(8))
    t.resize(300, 720)
    shows_whole(pw.all()[1])
    t.edit(source:format(30))
    shows_whole(pw.all()[1])
    camera.position = { 1, 2, 3 }
    t.resize(900, 720)
    t.equal(camera.position, pw.vec3(1, 2, 3))
  end
end)
