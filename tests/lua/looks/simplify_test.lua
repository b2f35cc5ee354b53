-- While the camera moves, a large mesh may be off by under a pixel. Picks and the picture at rest never are.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function add_ball()
  stage.open "perspective"
  pw.window.simplify = true
  return stage.add { mesh = pw.mesh.sphere { segments = 400, rings = 300 }, scale = { 200, 140, 120 }, color = "lime" }
end

local function turn_to(degrees) pw.camera.position = pw.quat({ 0.3, 1, 0 }, degrees) * pw.vec3(0, 0, 300) end

-- The picture just after a move, the next one, and whether the first drew clearly fewer triangles.
local function move_and_rest(degrees)
  turn_to(degrees)
  local moving = stage.picture()
  local drawn = pw.stats().triangles_drawn
  local resting = stage.picture()
  return moving, resting, drawn < 0.8 * pw.stats().triangles_drawn
end

local function exact_picture(degrees)
  pw.window.simplify = false
  turn_to(degrees + 1)
  t.frame()
  turn_to(degrees)
  local picture = stage.picture()
  pw.window.simplify = true
  return picture
end

local function check_within_a_pixel(picture, exact)
  for i, color in ipairs(picture) do
    local found = color == exact[i]
    for k = 0, found and -1 or 8 do
      found = found or color == exact[i + k % 3 - 1 + (k // 3 - 1) * stage.WIDTH]
    end
    if not found then error(("pixel %d, %d is off"):format((i - 1) % stage.WIDTH, (i - 1) // stage.WIDTH)) end
  end
end

local function check_view(degrees)
  local moving, resting, simplified = move_and_rest(degrees)
  local exact = exact_picture(degrees)
  check_within_a_pixel(moving, exact)
  stage.same_picture(resting, exact, "at rest")
  return simplified
end

t.case("a moving picture is within a pixel, and the next is exact", function()
  add_ball()
  t.settle()
  for _, degrees in ipairs { 20, 75, 160 } do
    t.ok(check_view(degrees), "simplified")
  end
end)

t.case("picks between moving frames are exact", function()
  add_ball()
  local function survey()
    turn_to(10)
    t.frame()
    turn_to(30)
    t.frame()
    local faces = {}
    stage.each_pixel(function(x, y) faces[#faces + 1] = (pw.pick(x, y) or { face = 0 }).face end, 40, 110, 280, 114)
    return faces
  end
  t.settle()
  local faces = survey()
  pw.window.simplify = false
  t.equal(faces, survey())
end)

for _, when in ipairs { "during", "after" } do
  t.case(("edits %s the background work show while the camera moves"):format(when), function()
    local ball = add_ball()
    local wait = when == "after" and t.settle or t.frame
    wait()
    local faces = pw.pick_area({ circle = { 160, 120, 15 }, element = "face" })[1].elements
    ball.mesh:set_face_color(faces, "red")
    check_view(5)
    stage.shows(160, 120, "red")
    wait()
    local mesh = ball.mesh
    for _, face in ipairs(pw.pick_area({ circle = { 160, 70, 12 }, element = "face" })[1].elements) do
      local vertex = mesh:face(face)[1]
      mesh:set_vertex(vertex, mesh:vertex(vertex):normalized() * 0.7)
    end
    check_view(10)
    wait()
    check_view(15)
  end)
end

t.case("a mesh may be replaced or removed during the background work", function()
  local ball = add_ball()
  t.frame()
  ball.mesh = pw.mesh.torus { segments = 400, rings = 300 }
  collectgarbage()
  check_view(40)
  ball:remove()
  collectgarbage()
  t.settle()
  t.equal(stage.ink(), 0)
end)
