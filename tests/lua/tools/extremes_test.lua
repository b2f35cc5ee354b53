-- Drags under the worst conditions: axes that point at the camera, planes seen edge on, the horizon, tiny and huge
-- scenes, survey coordinates, odd parents, and a pointer that flies out of the window.
-- usage: pickwire test extremes_test.lua [-- ROUNDS]
local pw = require "pickwire"
local t = require "pickwire.test"

local ROUNDS = tonumber(arg[1]) or 30
local WIDTH, HEIGHT = 320, 280
local WILDEST = 3000 -- Points from the middle of the window.

local function one_of(list) return list[math.random(#list)] end
local function within(reach) return reach * (2 * math.random() - 1) end
local function any(reach) return pw.vec3(within(reach), within(reach), within(reach)) end

local function any_parent(at)
  local scale = one_of { false, false, 1, 1e-3, 1e3, { -1, 1, 1 }, { 3, -0.5, 1 }, -2 }
  return scale and pw.add { position = at, scale = scale, rotation = one_of { 0, 90, any(180) } } or nil
end

---A box that fills some 30 points in the middle of the window, and its distance from the camera.
local function stage()
  for _, object in ipairs(pw.all()) do
    if not object.removed then object:remove() end
  end
  local at = pw.vec3(one_of { { 0, 0, 0 }, { 4.5e6, 300, 5.4e6 } })
  local distance = one_of { at.x == 0 and 1e-6 or 0.1, 10, 1e7 }
  local back = pw.vec3(one_of { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0, -1, 0 }, { 1, 0, 1 }, any(1) })
  back = (back:normalized() + any(one_of { 0, 1e-9, 1e-3, 0.03, 0.1, 0.3 })):normalized()
  pw.camera:set { projection = one_of { "perspective", "orthographic" }, controls = false }
  pw.camera:set { position = at + back * distance, target = at, height = distance }
  local box = pw.add { mesh = "box", position = at, scale = distance / 10, rotation = one_of { 0, any(180) } }
  return box:reparent(any_parent(at)), distance
end

local function corners(box)
  return { box:to_world { 0, 0, 0 }, box:to_world { 1, 0, 0 }, box:to_world { 0, 1, 0 }, box:to_world { 0, 0, 1 } }
end

local function farthest_move(box, before)
  local most = 0
  for i, corner in ipairs(corners(box)) do
    most = math.max(most, corner:distance(before[i]))
  end
  return most
end

---A point on the way of a hand that sweeps across the horizon, through the gizmo's middle, and out of the window.
local function wild_point()
  local reach = one_of { 0, 1, 10, 100, WILDEST }
  return WIDTH / 2 + within(one_of { reach, 100 }), HEIGHT / 2 + within(reach)
end

local function torment(box, distance, x, y, note)
  local before, nudged = corners(box), 0
  t.press(x, y)
  for _, step in ipairs { { 8, 0 }, { 0, 8 }, { -8, 0 }, { 0, -8 } } do
    t.move(x + step[1], y + step[2])
    nudged = math.max(nudged, farthest_move(box, before) / distance)
  end
  t.ok(nudged > 1e-3, note .. " is stuck")
  t.ok(nudged < 25, note .. " jumps")
  -- In an orthographic view the ground has no horizon, and the way grows with the pointer's.
  local limit = pw.camera.projection == "perspective" and 25 or 10 * 1.5 * WILDEST / HEIGHT
  for _ = 1, 8 do
    t.move(wild_point())
    if math.random(8) == 1 then t.exit() end
    t.ok(farthest_move(box, before) < limit * distance, note .. " flies off")
  end
  t.move(x, y)
  t.ok(farthest_move(box, before) < 1e-5 * distance, note .. " does not come back with the pointer")
  t.release(wild_point())
  pw.undo()
  t.equal({ corners(box), pw.pointer.dragging, t.errors() }, { before, false, {} }, note)
end

local function rounds(name, start, round)
  t.case(name, function()
    t.resize(WIDTH, HEIGHT)
    local tool = start()
    for seed = 1, ROUNDS do
      math.randomseed(seed)
      local box, distance = stage()
      round(box, distance, "round " .. seed, tool)
    end
  end)
end

rounds("a draggable object is never stuck, and never flies off", function() end, function(box, distance, note)
  box.draggable = one_of { true, "x", "y", "z", "xy", "xz", "yz" }
  t.frame()
  torment(box, distance, WIDTH / 2 + within(5), HEIGHT / 2 + within(5), ("%s: %s"):format(note, box.draggable))
end)

---A window point on one of the handles that show, each of which is as likely, and the handle's name.
local function any_handle()
  local names, spots = {}, {}
  for _ = 1, 500 do
    local radius, angle = 110 * math.random(), within(math.pi)
    local x, y = WIDTH / 2 + radius * math.cos(angle), HEIGHT / 2 + radius * math.sin(angle)
    local hit = pw.pick(x, y)
    local name = hit and hit.object.overlay and hit.object.space ~= "screen" and hit.object.parent.name
    if name and not spots[name] then
      names[#names + 1], spots[name] = name, { x, y }
    end
  end
  local name = one_of(names)
  return spots[name][1], spots[name][2], name
end

for _, mode in ipairs { "move", "turn", "scale" } do
  local function start() return require "pickwire.gizmo" { mode = mode } end
  rounds(
    "no handle that can " .. mode .. " is stuck, or sends anything flying",
    start,
    function(box, distance, note, gizmo)
      gizmo.space = one_of { "world", "local" }
      pw.selection:set(box)
      t.frame()
      local x, y, name = any_handle()
      torment(box, distance, x, y, ("%s: %s"):format(note, name))
    end
  )
end

local function start_others()
  local grid, measure = require "pickwire.grid" {}, require "pickwire.measure" { snap = false }
  require "pickwire.select" {}
  return { grid = grid, measure = measure }
end

rounds("the grid, measuring and selecting hold up too", start_others, function(box, distance, note, tools)
  tools.grid.plane, tools.measure.mode = one_of { "xz", "xy", "yz" }, one_of { "distance", "angle" }
  tools.measure.clear()
  for _ = 1, tools.measure.mode == "angle" and 3 or 2 do
    t.click(WIDTH / 2 + within(one_of { 0, 5 }), HEIGHT / 2)
  end
  local measured = tools.measure.list()[1]
  t.ok(measured.value >= 0 and measured.value <= (measured.kind == "angle" and 180 or distance / 5), note)
  t.drag(1, 1, WILDEST, WILDEST, "shift")
  t.equal(pw.selection:list(), { box }, note)
  local step = tools.grid.step()
  t.ok(step > distance / 1000 and step < math.huge, note)
  -- All of it is now behind the camera, or right in its eye.
  local back = pw.camera.position - pw.camera.target
  pw.camera:set { position = pw.camera.target - back * one_of { 0, 1 }, target = pw.camera.target - back * 2 }
  t.drag(WIDTH / 2, HEIGHT / 2, -WILDEST, within(WILDEST), "alt")
  t.equal(t.errors(), {}, note)
end)

t.case("a plane seen edge on is followed along its line, and an axis seen end on by going up", function()
  pw.camera:set { projection = "orthographic", height = 7.2, position = { 0, 0, 10 }, target = { 0, 0, 0 } }
  local box = pw.add { mesh = "box", draggable = "xz" }
  t.drag(640, 360, 740, 300)
  t.near(box.position, { 1, 0, 0 })
  box.draggable = "z"
  t.drag(740, 360, 700, 160)
  t.near(box.position, { 1, 0, -2 })
end)

t.case("at the horizon an object is twenty times as far away, and no more", function()
  pw.camera:set { position = { 0, 1.5, 10 }, target = { 0, 1.5, 0 } }
  local sheet = pw.add { mesh = "plane", draggable = "xz" }
  local x, y = t.at(sheet)
  t.drag(x, y, x, 360.001)
  t.near(sheet.position:distance(pw.camera.position), 20 * math.sqrt(10 ^ 2 + 1.5 ^ 2), 1)
end)

t.case("scaling stops short of zero, and of the largest scale that there is", function()
  pw.camera:set { projection = "orthographic", height = 7.2, position = { 0, 0, 10 }, target = { 0, 0, 0 } }
  require "pickwire.gizmo" { mode = "scale" }
  local group = pw.add { scale = { 1, 5e14, 1 } }
  pw.selection:set(group)
  t.frame()
  t.drag(700, 360, 100, 360)
  t.near(group.scale.x, 0.01)
  t.press(640, 300)
  t.move(640, 270)
  t.release(640, 0)
  t.near(group.scale.y / 5e14, 1.5)
end)

t.case("a thing on the screen follows the pointer, whatever its parent in the world is like", function()
  local parent = pw.add { scale = 4, rotation = 90 }
  local tag = pw.add { parent = parent, space = "screen", mesh = "rect", position = { 200, 200 }, scale = 40 }
  require "pickwire.gizmo" {}
  pw.selection:set(tag)
  t.frame()
  t.drag(260, 200, 360, 200)
  t.near(tag.position, { 300, 200, 0 })
end)

t.case("the grid shows though the camera's target is close by and high above it", function()
  pw.window.background = "black"
  require "pickwire.grid" { color = "white" }
  for _, camera in ipairs {
    { position = { 0.3, 1.7, 0 }, target = { 0.3, 1.7, -1 } },
    { position = { 0.3, -50, 0 }, target = { 0.3, -49.9, -1 } },
    { position = { 0, 51, 1 }, target = { 0, 50, 0 }, projection = "orthographic", height = 2 },
  } do
    pw.camera:set(camera)
    t.frame()
    local lit = 0
    for y = 0, 719 do
      lit = lit + (t.pixel(700, y) > 30 and 1 or 0)
    end
    t.ok(lit >= 3 and lit < 360, ("%d points are lit from %s"):format(lit, pw.camera.position))
  end
end)
