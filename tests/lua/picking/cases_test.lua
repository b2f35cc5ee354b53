-- The ways in which picking is known to go wrong.
local pw = require "pickwire"
local stage = require("scenes").stage
local t = require "pickwire.test"

t.case("a change of display scale moves nothing", function()
  local square = pw.add { mesh = "rect", space = "screen", position = { 300, 200 }, scale = 10 }
  for _, scale in ipairs { 1, 2, 1.5 } do
    t.resize(800, 600, scale)
    t.equal({ stage.picked(300, 200), stage.picked(150, 100), stage.picked(600, 400) }, { square })
    t.near(pw.pick(300, 200).position, { 300 + 0.5 / scale, 200 + 0.5 / scale, 0 })
  end
end)

stage.case("a pick straight after a resize, and in a window with no size", function()
  t.resize(400, 300)
  local near = stage.add { position = { 150, -115, 5 }, scale = 20 }
  stage.add { position = { 150, -115, 0 }, scale = 30 }
  t.frame()
  pw.window.width, pw.window.height = 900, 700
  t.equal(stage.picked(890, 690), near)
  t.resize(0, 0)
  t.equal({ pw.pick(0, 0), pw.pick_all(0, 0), pw.pick_area { rect = { 0, 0, 9, 9 } } }, { nil, {}, {} })
end)

stage.case("the window's first and last pixels are hit, and nothing beyond them", function()
  local wall = stage.add { scale = 1000 }
  t.equal({ stage.picked(0, 0), stage.picked(319.99, 239.99) }, { wall, wall })
  t.equal({ pw.pick(-0.01, 5), pw.pick(320, 5), pw.pick(5, 240), pw.pick(1e12, -1e12) }, {})
  t.raises(function() pw.pick(0 / 0, 5) end, "x")
end)

stage.case("antialiasing never mixes two identities", function()
  pw.window.antialias = true
  local first = stage.add { scale = 300 }
  for i = 2, 200 do
    stage.add { x = 1000 + i }
  end
  local last = stage.add { rotation = 7, z = 1 }
  t.settle()
  stage.each_pixel(function(x, y) t.ok(({ [first] = true, [last] = true })[stage.picked(x, y)]) end, 100, 55, 220, 85)
end)

stage.case("every instance of two meshes is itself", function()
  local objects = {}
  for i = 0, 199 do
    objects[i] = pw.add {
      mesh = i % 2 == 0 and "box" or "sphere",
      scale = 10,
      position = { i % 20 * 15 - 142, i // 20 * 15 - 70 },
    }
  end
  for _, object in pairs(objects) do
    t.equal(stage.picked(t.at(object)), object)
  end
end)

stage.case("70,000 objects and 70,000 faces keep their numbers", function()
  t.resize(350, 200)
  pw.camera.height = 200
  local group, objects = pw.add {}, {}
  for i = 0, 69999 do
    objects[i + 1] = pw.add { mesh = "rect", parent = group, position = { i % 350 - 174.5, i // 350 - 99.5 } }
  end
  local sheet = pw.add { mesh = pw.mesh.rect { segments = 350, rings = 200 }, scale = { 350, 200, 1 }, z = -1 }
  for _, number in ipairs { 1, 255, 256, 257, 65535, 65536, 65537, 70000 } do
    local x, y = (number - 1) % 350, 199 - (number - 1) // 350
    t.equal(stage.picked(x, y), objects[number])
    local hit = pw.pick(x, y, { ignore = group })
    t.equal({ hit.object, hit.face }, { sheet, number })
  end
end)

for _, distance in ipairs { 1, 1000 } do
  t.case(("the pointer reaches a thin line and a point, from %d away"):format(distance), function()
    stage.open "perspective"
    pw.camera.position = { 0, 0, distance }
    local root, clicked = pw.add { scale = distance / 300 }, nil
    local wall = stage.add { parent = root, scale = 400, z = -20 }
    local line =
      stage.add { parent = root, mesh = pw.mesh.new { vertices = { { -90, 50 }, { 90, 50 } }, lines = { { 1, 2 } } } }
    local dot = stage.add { parent = root, mesh = pw.mesh.new { vertices = { { 0, -50 } } }, point_size = 1.5 }
    pw.on("click", function(e) clicked = e.object end)
    for y, expected in pairs { [67] = line, [73] = line, [77] = wall, [63] = wall, [173] = dot, [177] = wall } do
      t.click(160, y)
      t.equal(clicked, expected, "at y = " .. y)
    end
    t.equal(stage.picked(160, 73), wall)
  end)
end

t.case("a scene moved far away picks and draws as it did", function()
  local function survey(offset, in_mesh)
    local mesh, shift = pw.mesh.box {}, pw.vec3(offset, 0, 0)
    local vertices, faces = {}, {}
    for i = 1, 8 do
      vertices[i], faces[i] =
        mesh:vertex(i) * 0.001 + (in_mesh and shift or pw.vec3(0, 0, 0)), i <= 6 and mesh:face(i) or nil
    end
    local part = pw.add { mesh = pw.mesh.new { vertices = vertices, faces = faces }, x = in_mesh and 0 or offset }
    pw.camera.position, pw.camera.target = shift + pw.vec3(0.001, 0.0012, 0.002), shift
    local faces_hit, points = {}, {}
    for i = 0, 99 do
      local hit = pw.pick(130 + i % 10 * 7, 85 + i // 10 * 7)
      faces_hit[i + 1], points[i + 1] = hit.face, hit.position - shift
    end
    local picture = stage.picture()
    part:remove()
    return faces_hit, points, picture
  end
  stage.open "perspective"
  local faces, points, picture = survey(0)
  for _, in_mesh in ipairs { false, true } do
    local far_faces, far_points, far_picture = survey(1e7, in_mesh)
    t.equal(far_faces, faces)
    t.near(far_points, points, 1e-8)
    t.ok(stage.differences(far_picture, picture) < 10)
  end
end)

t.case("a millimetre gap is resolved in a scene that also reaches kilometres away", function()
  stage.open "perspective"
  pw.camera.position = { 0, 0, 1 }
  local near = stage.add { mesh = "box", scale = 0.2, z = 0.001, color = "lime" }
  stage.add { mesh = "box", scale = { 0.4, 0.4, 0.2 }, color = "red" }
  stage.add { mesh = "plane", scale = 20000, y = -1, color = "blue" }
  stage.shows(160, 120, "lime")
  stage.shows(160, 230, "blue")
  t.equal(stage.picked(160, 120), near)
end)

stage.case("a blocker hides, and pass-through lets picks through, children included", function()
  local button, wall = stage.add { z = -10 }, stage.add { pick = "block" }
  t.equal({ pw.pick(160, 120), pw.pick_all(160, 120), pw.raycast({ 0, 0, 50 }, { 0, 0, -1 }) }, { nil, {} })
  wall:set { pick = true, parent = pw.add { pick = false } }
  t.equal({ stage.picked(160, 120), pw.raycast({ 0, 0, 50 }, { 0, 0, -1 }).object }, { button, button })
end)

stage.case("a concave face is one face, from whichever corner it starts", function()
  local corners = { { 0, 0 }, { 3, 0 }, { 3, 3 }, { 2, 3 }, { 2, 1 }, { 1, 1 }, { 1, 3 }, { 0, 3 } }
  for start = 0, 7 do
    local face = {}
    for k = 1, 8 do
      face[k] = (start + k) % 8 + 1
    end
    local shape = stage.add { mesh = pw.mesh.new { vertices = corners, faces = { face } }, scale = 20 }
    t.near(stage.ink(150, 50, 230, 130), 7 * 400, 1e-6)
    t.equal({ pw.pick(190, 80), pw.pick(170, 70).face, pw.pick(210, 70).face }, { nil, 1, 1 })
    shape:remove()
  end
end)

stage.case("near and far, when they are set, cut picture and picks alike", function()
  stage.add { z = 100, color = "red" }
  local middle = stage.add { color = "lime" }
  stage.add { z = -100, scale = 200, color = "blue" }
  pw.camera.near, pw.camera.far = 250, 350
  stage.shows(160, 120, "lime")
  stage.shows(80, 120, "black")
  t.equal({ stage.picked(160, 120), stage.picked(80, 120), #pw.pick_all(160, 120) }, { middle, nil, 1 })
end)

t.case("the floor at the camera's feet shows while it looks far ahead", function()
  stage.open "perspective"
  local floor = stage.add { mesh = "plane", scale = 1e5, y = -0.05, color = "red" }
  stage.shows(160, 239, "red")
  stage.shows(160, 121, "red")
  t.equal(stage.picked(160, 239), floor)
end)
