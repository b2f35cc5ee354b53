-- The camera's controls, pushed as far as they go: it must never stall, break or cut the scene.
local pw = require "pickwire"
local t = require "pickwire.test"

local camera = pw.camera

local function wheel(notches, x, y)
  for _ = 1, math.abs(notches) do
    t.wheel(x or 640, y or 360, notches > 0 and 1 or -1)
  end
end

local function hold(key, frames)
  t.key_down(key)
  t.frame(frames)
  t.key_up(key)
end

local function two_boxes_past_the_target(size)
  local box = pw.add { mesh = "box", position = { -3 * size, 0, -40 * size }, scale = size }
  pw.add { mesh = "box", position = { 3 * size, 0, -40 * size }, scale = size }
  camera:set { position = { 0, 0, 10 * size }, target = { 0, 0, 0 } }
  return box
end

for _, size in ipairs { 1e-9, 1, 1e9 } do
  t.case(("after a long zoom into empty space, pans and zooms keep their pace (size %g)"):format(size), function()
    local box = two_boxes_past_the_target(size)
    wheel(60)
    local z, x = camera.position.z, t.at(box)
    t.drag(640, 100, 740, 100, "right")
    t.near(t.at(box) - x, 100, 5)
    wheel(10)
    t.ok(z - camera.position.z > size)
  end)
end

t.case("a camera that has zoomed right up to a surface can turn and fly off", function()
  pw.add { mesh = "box" }
  pw.add { mesh = "box", position = { 20, 0, 1 }, scale = 0.5 }
  camera:set { position = { 0, 0, 5 }, target = { 0, 0, 0 }, controls = "fly" }
  wheel(100)
  t.drag(20, 360, 1260, 360)
  local before = camera.position
  hold("w", 30)
  t.ok(camera.position:distance(before) > 0.01)
end)

t.case("the sky above a wide floor does not make the wheel leap", function()
  pw.add { mesh = "plane", scale = 1e5 }
  camera:set { position = { 0, 2, 10 }, target = { 0, 2, 0 } }
  wheel(1, 640, 100)
  t.near(camera.position.z, 8.5)
end)

t.case("a camera that stands at its target still zooms, pans, turns and flies", function()
  for _, move in ipairs {
    function() wheel(-1) end,
    function() t.drag(100, 100, 300, 100, "right") end,
    function() t.drag(100, 100, 300, 100) end,
    function()
      camera.controls = "fly"
      hold("w", 5)
    end,
  } do
    camera:set { position = { 1, 2, 3 }, target = { 1, 2, 3 } }
    move()
    t.ok(camera.position:distance { 1, 2, 3 } > 0.01)
  end
end)

local function long_bar()
  local bar = pw.add { mesh = "box", scale = { 100, 1, 1 } }
  camera:set { projection = "orthographic", position = { 0, 0, 3 }, target = { 0, 0, 0 }, height = 120 }
  return bar
end

local function shows_both_ends()
  for _, x in ipairs { -49, 49 } do
    local at_x, at_y = t.at { x, 0, 0 }
    if not pw.pick(at_x, at_y, { radius = 1 }) then return false end
  end
  return true
end

t.case("turning, flying and fitting leave an orthographic camera outside the scene", function()
  long_bar()
  t.drag(640, 360, 790, 400)
  t.ok(shows_both_ends())
  camera.controls = "fly"
  t.drag(100, 100, 900, 100)
  hold("s", 10)
  t.ok(camera.height > 130 and shows_both_ends())
  camera:fit(pw.add { mesh = "box" })
  camera.height = 120
  t.ok(shows_both_ends())
end)

t.case("so does a change of projection, and changing back restores the view", function()
  pw.add { mesh = "box", scale = { 100, 1, 1 } }
  camera:set { position = { 4, 3, 0 }, target = { 0, 0, 0 } }
  t.frame()
  camera.projection = "orthographic"
  t.ok(camera:depth { 50, 0.5, 0 } > 0)
  camera.projection = "perspective"
  t.near(camera.position, { 4, 3, 0 })
end)

t.case("a cut that a script has placed outlasts pans and zooms", function()
  pw.add { mesh = "box", scale = 4 }
  camera:set { projection = "orthographic", position = { 0, 1, 0 }, target = { 0, 0, 0 }, height = 8, controls = "pan" }
  t.drag(640, 360, 660, 380)
  wheel(2)
  t.near(pw.pick(640, 360).position.y, -2)
end)

t.case("an orthographic camera with a negative near sees that far behind itself", function()
  local boxes = {}
  for i, z in ipairs { -5, 5, 50 } do
    boxes[i] = pw.add { mesh = "box", z = z, color = ({ "red", "lime", "blue" })[i], lit = false }
  end
  camera:set { projection = "orthographic", position = { 0, 0, 0 }, target = { 0, 0, -1 }, height = 4 }
  for near, seen in pairs { [0] = 1, [-4] = 1, [-10] = 2, [-1e12] = 3 } do
    camera.near = near
    t.frame()
    local hit = pw.pick(640, 360)
    t.equal(
      { hit.object, pw.color(boxes[seen].color):hex() },
      { boxes[seen], ("#%02x%02x%02x"):format(t.pixel(640, 360)) }
    )
    t.near({ hit.position.z, hit.distance }, { boxes[seen].z + 0.5, -boxes[seen].z - 0.5 }, 1e-4)
  end
  camera.far = 4
  boxes[2].visible, boxes[3].x = false, 1
  t.equal(pw.pick(640, 360), nil)
  camera:set { projection = "perspective", far = 10 }
  t.equal(pw.pick(640, 360).object, boxes[1])
  t.raises(function() camera.near = -1 end, "near must be positive in perspective")
  camera:set { near = -1, projection = "orthographic" }
end)

t.case("an orthographic camera outside the scene does not cut a tool's overlay, such as the grid", function()
  pw.add { mesh = "box" }
  pw.add { mesh = "box", z = 10, color = "red", lit = false, overlay = true }
  camera:set { projection = "orthographic", position = { 0, 0, 3 }, target = { 0, 0, 0 }, height = 4 }
  t.frame()
  t.equal({ t.pixel(640, 360) }, { 255, 0, 0 })
end)

local function somewhere() return math.random(0, 319), math.random(0, 239) end
local function one_of(list) return list[math.random(#list)] end

local MOVES = {
  function()
    local x, y = somewhere()
    local notches = one_of { 1, -1, 0.01, 8, -8, 50, -50 }
    for _ = 1, one_of { 1, 1, 6 } do
      t.wheel(x, y, notches)
    end
  end,
  function()
    local x, y = somewhere()
    t.drag(x, y, x + one_of { 0, 30, -5000 }, y + one_of { 8, -60, 5000, -5000 }, one_of { "left", "right", "middle" })
  end,
  function() hold(one_of { "w", "a", "s", "d", "e", "q", "shift+w" }, 3) end,
  function() camera:fit() end,
  function() camera.projection = one_of { "perspective", "orthographic" } end,
  function() camera.controls = one_of { "orbit", "pan", "fly" } end,
}

-- Whatever has happened, a pan and a notch of the wheel one way or the other must still change the view.
local function check_alive(note)
  for _, number in ipairs { camera.height, camera.position:length(), camera.target:length() } do
    t.ok(number >= 0 and number < math.huge, note)
  end
  local position, height = camera.position, camera.height
  for _, x in ipairs { 220, 100 } do
    t.drag(160, 120, x, 120, "middle")
    if camera.position ~= position then break end
  end
  t.ok(camera.position ~= position, note .. ": it cannot pan")
  position = camera.position
  for _, notches in ipairs { -1, 1 } do
    t.wheel(160, 120, notches)
    if camera.position ~= position or camera.height ~= height then return end
  end
  error(note .. ": it cannot zoom")
end

local SCENES = {
  { name = "plain", size = 1, at = { 0, 0, 0 } },
  { name = "tiny", size = 1e-9, at = { 0, 0, 0 } },
  { name = "huge", size = 1e12, at = { 0, 0, 0 } },
  { name = "surveyed", size = 0.1, at = { 4.5e6, 5.4e6, 300 }, up = { 0, 0, 1 } },
  { name = "empty" },
}
local ROUNDS = tonumber(arg[1]) or 1

for _, scene in ipairs(SCENES) do
  for seed = 1, ROUNDS do
    t.case(("random moves never break the camera (%s scene, seed %d)"):format(scene.name, seed), function()
      math.randomseed(seed, #scene.name)
      pw.window:set { width = 320, height = 240, antialias = false }
      camera.up = scene.up
      local box = scene.size and pw.add { mesh = "box", position = scene.at, scale = scene.size }
      if box then pw.add { mesh = "plane", parent = box, y = -1, scale = 30 } end
      for step = 1, 150 do
        local move = math.random(#MOVES)
        MOVES[move]()
        local note = ("step %d, move %d"):format(step, move)
        check_alive(note)
        if box and camera.projection == "orthographic" then
          t.ok(camera:depth(box.position) > 0, note .. ": it cuts")
        end
      end
      camera:fit(box)
      t.ok(not box or pw.pick(160, 120), "a fit brings the scene back")
    end)
  end
end
