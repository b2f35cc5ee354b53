-- Levels of detail keep colours and textures in place, and dense lines keep their look.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local SIDE = 132 -- Quads along a sheet, which then has two patches.

-- A gently bent sheet 80 wide. `paint` may have `color(x, y)` for vertices and `uv(i, j, di, dj)` for corners.
local function sheet(paint)
  local shape = { vertices = {}, faces = {}, colors = paint.color and {}, uvs = paint.uv and {} }
  for j = 0, SIDE do
    for i = 0, SIDE do
      local x, y, n = i / SIDE, j / SIDE, #shape.vertices + 1
      shape.vertices[n] = { 80 * x - 40, 80 * y - 40, 3 * math.sin(4 * x) }
      if paint.color then shape.colors[n] = paint.color(x, y) end
      if i < SIDE and j < SIDE then
        shape.faces[#shape.faces + 1] = { n, n + 1, n + SIDE + 2, n + SIDE + 1 }
        for k = 0, paint.uv and 3 or -1 do
          shape.uvs[#shape.uvs + 1] = paint.uv(i, j, (k + 1) // 2 % 2, k // 2)
        end
      end
    end
  end
  return pw.mesh.new(shape)
end

-- Six objects of one mesh are enough for a scene to be simplified.
local function add_six(props)
  pw.camera.height = 270 -- The hardware path rounds its tolerance down to a power of two, which here loses nothing.
  for i = 0, 5 do
    props.x, props.y = i % 3 * 100 - 100, i // 3 * 100 - 50
    stage.add(props)
  end
  t.settle()
end

-- The picture just after the camera has moved, the next one, and the share of its triangles that the first drew.
local function move_and_rest()
  pw.camera.position = pw.camera.position + { 7, 3, 0 }
  local moving = stage.picture()
  local drawn = pw.stats().triangles_drawn
  local resting = stage.picture()
  return moving, resting, drawn / pw.stats().triangles_drawn
end

-- Each channel of each pixel must lie between values that the other picture has within `reach` pixels of it.
local function check_near(picture, other, reach)
  for i, color in ipairs(picture) do
    for shift = 0, color == other[i] and -1 or 16, 8 do
      local least, most, own = 255, 0, color >> shift & 255
      for dy = -reach, reach do
        for dx = -reach, reach do
          local value = (other[i + dx + dy * stage.WIDTH] or 0) >> shift & 255
          least, most = math.min(least, value), math.max(most, value)
        end
      end
      if own < least - 6 or own > most + 6 then
        error(("pixel %d, %d is #%06x"):format((i - 1) % stage.WIDTH, (i - 1) // stage.WIDTH, color))
      end
    end
  end
end

local function check_simplified(reach)
  local moving, resting, share = move_and_rest()
  t.ok(share < 0.8, "simplified")
  check_near(moving, resting, reach)
  return moving, resting
end

local function rings(x, y)
  return math.sqrt((x - 0.4) ^ 2 + (y - 0.42) ^ 2) * 4 % 1 < 0.3 and { 1, 0, 0 } or { x, y, 0.5 }
end

stage.case("vertex colours stay where they are", function()
  add_six { mesh = sheet { color = rings } }
  check_simplified(2)
end)

stage.case("a texture stays in place, and no chart takes texels from another", function()
  local atlas = stage.image(64, function(u, v)
    if (u * 2 % 1 - 0.5) ^ 2 > 0.2 then return 255, 0, 255 end -- Between the charts.
    return u < 0.5 and 0 or 200, 128 + (v * 4 // 1 % 2) * 127, 0
  end)
  local function uv(i, j, di, dj)
    local chart = (i // 33 + j // 33) % 2
    return { (chart + 0.25 + 0.5 * ((i % 33 + di) / 33) ^ 1.2) / 2, 0.1 + 0.8 * (j % 33 + dj) / 33 }
  end
  add_six { mesh = sheet { uv = uv }, texture = atlas }
  for _, color in ipairs((check_simplified(2))) do
    t.ok(color & 255 < 8)
  end
end)

stage.case("face colours stay, and a painted part is simplified again", function()
  local mesh = sheet {}
  for face = 1, SIDE * SIDE do
    mesh:set_face_color(face, rings((face - 1) % SIDE / SIDE, (face - 1) // SIDE / SIDE))
  end
  add_six { mesh = mesh }
  check_simplified(2)
  for face = 1, SIDE * SIDE do
    if (face - 1) % SIDE // 12 == 5 then mesh:set_face_color(face, "lime") end
  end
  local moving, resting = move_and_rest()
  check_near(moving, resting, 2)
  t.settle()
  check_simplified(2)
end)

stage.case("a level that is coloured by data suits any values", function()
  local mesh = sheet {}
  local function set_wave(along_x)
    local values = {}
    for i = 0, (SIDE + 1) ^ 2 - 1 do
      values[i + 1] = math.sin((along_x and i % (SIDE + 1) or i // (SIDE + 1)) / 12)
    end
    mesh:set_vertex_data("wave", values)
  end
  set_wave(true)
  add_six { mesh = mesh, color_by = { data = "wave" } }
  check_simplified(2)
  set_wave(false)
  check_simplified(2)
end)

stage.case("a mesh that was simplified before it was coloured by data gets levels that suit the data", function()
  local mesh, values = sheet {}, {}
  for i = 0, (SIDE + 1) ^ 2 - 1 do
    values[i + 1] = math.sin(i // (SIDE + 1) / 12)
  end
  mesh:set_vertex_data("wave", values)
  add_six { mesh = mesh }
  move_and_rest()
  for _, object in ipairs(pw.all()) do
    object.color_by = "wave"
  end
  move_and_rest()
  t.settle()
  check_simplified(2)
end)

stage.case("a mesh is simplified once it is no longer animated", function()
  local mesh, vertices = sheet {}, {}
  add_six { mesh = mesh }
  for i = 1, mesh.vertex_count do
    vertices[i] = mesh:vertex(i)
  end
  vertices = pw.array(vertices)
  for _, size in ipairs { 0.99, 0.98 } do
    mesh:set { vertices = vertices * size }
  end
  local give_up, share = os.time() + 20, 1
  for step = 1, math.huge do -- It counts as animated for half a second.
    pw.camera.position = { step % 2 + 1, 0, 300 }
    t.frame()
    share = pw.stats().triangles_drawn / pw.stats().triangles
    if share < 0.5 or os.time() > give_up then break end
    t.settle()
  end
  t.ok(share < 0.5, "simplified")
end)

stage.case("fine colours are drawn in full from near by", function()
  math.randomseed(1)
  add_six { mesh = sheet { color = function() return { math.random(), math.random(), math.random() } end } }
  pw.camera.height = 100
  t.frame()
  local moving, resting = move_and_rest()
  stage.same_picture(moving, resting)
end)

local COUNT = 52000

local function polyline(vertex, color)
  local shape = { vertices = {}, lines = { {} }, colors = color and {} }
  for i = 1, COUNT do
    shape.vertices[i], shape.lines[1][i] = vertex(i / COUNT), i
    if color then shape.colors[i] = color(i / COUNT) end
  end
  return pw.mesh.new(shape)
end

local function check_thinned()
  local moving, resting = check_simplified(1)
  check_near(resting, moving, 1) -- Nothing is missing either.
end

stage.case("a long polyline keeps its course and its colours", function()
  local function spiral(s) return { 40 * s * math.cos(40 * s), 40 * s * math.sin(40 * s), 0 } end
  add_six { mesh = polyline(spiral, function(s) return { s * 30 // 1 % 2, 1, 0 } end), wire_width = 3 }
  check_thinned()
end)

stage.case("the plot of a noisy signal keeps its spikes, on axes of very different scales", function()
  math.randomseed(2)
  local function signal(s) return { 8e5 * s - 4e5, math.random() < 2e-4 and 1 or 0.1 * math.random(), 0 } end
  add_six { mesh = polyline(signal), scale = { 1e-4, 40, 1 } }
  check_thinned()
end)

stage.case("many short lines are thinned where they crowd", function()
  math.randomseed(3)
  local shape = { vertices = {}, lines = {} }
  for i = 1, COUNT do
    local size = i > 50 and 20 or 80
    local at = pw.vec3(math.random() - 0.5, math.random() - 0.5, 0) * size
    shape.vertices[2 * i - 1], shape.vertices[2 * i], shape.lines[i] = at, at + { 2, 1, 0 }, { 2 * i - 1, 2 * i }
  end
  add_six { mesh = pw.mesh.new(shape) }
  check_thinned()
end)
