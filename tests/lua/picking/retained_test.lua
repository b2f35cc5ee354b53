-- On a graphics card, solids are kept from frame to frame. Whatever a scene has been through, it must look like the
-- same scene built afresh, and picks must equal the picture.
local core = require "pickwire.core"
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local stage, between, one_of, vector = scenes.stage, scenes.between, scenes.one_of, scenes.vector
local SEEDS = tonumber((...)) or 2 -- For a longer run: pickwire test FILE -- 50

local function check_picks(note)
  t.frame()
  stage.each_pixel(function(x, y)
    if (x + y) % 3 ~= 0 then return end
    local object = stage.picked(x, y)
    t.equal(object and object.data, scenes.number_at(x, y), ("%s, at %g, %g"):format(note, x, y))
  end)
end

local function check_against_plain(note)
  local quick = stage.picture()
  core.draw_plainly(true)
  stage.same_picture(quick, stage.picture(), note, 1)
  core.draw_plainly(false)
end

-- Each is done to many objects at once, so that chunks fill up, empty and are made anew.
local EDITS = {
  function(object) object.position = object.position + vector(1) end,
  function(object) object.visible = not object.visible end,
  function(object) object.scale = object.scale * pw.vec3(-1, 1, 1) end,
  function(object) object.cull = one_of { "none", "back", "front" } end,
  function(object) object.mesh = one_of { "box", "cone", "torus" } end,
  function(object) object.mesh = pw.mesh.sphere { segments = math.random(5, 20), rings = 6 } end,
  function(object) object.mesh:set_vertex(1, vector(0.7)) end,
  function(object) object.layer = math.random(-1, 1) end,
}

for seed = 1, SEEDS do
  t.case("a scene that is edited in bulk, seed " .. seed, function()
    local origin = pw.vec3(one_of { 0, 4.5e6, -3e9 }, 0, 5.4e6)
    local shapes = { "box", "box", "cone", "torus" }
    local objects = scenes.random(seed, { count = 200, looks = false, shapes = shapes, origin = origin })
    pw.window:set { antialias = false, simplify = false }
    for step = 1, 6 do
      local edit, share = one_of(EDITS), one_of { 0.02, 0.3, 0.9 }
      for _, object in ipairs(objects) do
        if math.random() < share then edit(object) end
      end
      if step % 2 == 0 then scenes.aim(origin) end
      check_picks("step " .. step)
    end
    check_against_plain "at the end"
  end)
end

t.case("objects that arrive a few at a time, until they are grouped afresh", function()
  local first = scenes.random(7, { count = 50, looks = false, shapes = { "box" } })
  pw.window:set { antialias = false, simplify = false }
  for _ = 1, 5 do
    for _ = 1, 900 do
      one_of(first):clone { position = vector(3), scale = between(0.03, 0.1) }
    end
    t.frame()
  end
  check_picks "after all have come"
  check_against_plain "after all have come"
end)

for _, mesh in ipairs { "sphere", "torus", "line" } do
  stage.case(("of two %ss in one place, the newer is on top, whichever was changed last"):format(mesh), function()
    local function add(color)
      local line = pw.mesh.new { vertices = { { -0.5, -0.5, -0.2 }, { 0.5, 0.5, 0.2 } }, lines = { { 1, 2 } } }
      return stage.add { mesh = mesh == "line" and line or mesh, scale = 100, wire_width = 9, color = color }
    end
    local older, newer = add "red", add "lime"
    local x = mesh == "torus" and 195 or 160
    older.visible = false
    t.frame()
    older.visible = true
    stage.shows(x, 120, "lime")
    t.equal(stage.picked(x, 120), newer)
  end)
end

stage.case("a camera inside a closed mesh sees its back faces", function()
  stage.open "perspective"
  stage.add { mesh = "box", scale = 20, color = "lime", z = 200 }
  stage.shows(160, 120, "lime")
  pw.camera.position = { 0, 0, 200 }
  stage.shows(160, 120, "lime")
  t.equal(pw.pick(160, 120).position.z, 190)
end)

for _, projection in ipairs(stage.PROJECTIONS) do
  stage.case(("a small box keeps its size far from the first object (%s)"):format(projection), function()
    stage.add { mesh = "box" }
    t.frame()
    for _, distance in ipairs { 1e6, 1e9, 1e10, 1e13 } do
      stage.open(projection)
      local place = pw.vec3(distance + 17.3, 23.6 - distance, distance / 3)
      local box = stage.add { mesh = "box", scale = { 100, 60, 1e-3 }, position = place + pw.vec3(70, 0, 0) }
      pw.camera:set { position = place + pw.vec3(0, 0, 300), target = place }
      t.near(stage.extent(), { 180, 90, 280, 150 }, 0.01, distance)
      box:remove()
    end
  end)
end

-- Two objects of this mesh are instances of one index buffer, which every view shares.
local function add_twins()
  pw.window:set { antialias = false, simplify = false }
  local mesh = pw.mesh.sphere { segments = 100, rings = 45 }
  return mesh, stage.add { mesh = mesh, scale = 200 }, stage.add { mesh = mesh, scale = 5, x = -140 }
end

stage.case("a mesh that has been drawn plain shows its data once it is coloured by it", function()
  local mesh, ball = add_twins()
  local sides = {}
  for i = 1, mesh.vertex_count do
    sides[i] = mesh:vertex(i).x > 0 and 1.5 or 0.5
  end
  mesh:set_vertex_data("side", sides)
  t.frame()
  ball.color_by = { data = "side", map = { "blue", "red" }, range = { 0.5, 1.5 } }
  stage.shows(200, 120, "red")
  stage.shows(120, 120, "blue")
end)

-- Under PICKWIRE_GL=hardware,minimum, the paint makes the mesh too large to keep.
stage.case("a mesh that outgrows the card is drawn whole, though a hidden view still has its indices", function()
  local other = pw.view { area = { 0, 0, 0.1, 0.1 } }
  local mesh, ball, twin = add_twins()
  local ring = stage.add { mesh = "torus", scale = 5, x = 140 }
  t.frame()
  other.visible = false
  for face = 1, mesh.face_count do
    mesh:set_face_color(face, { 1, 0, face % 5 / 255 })
  end
  t.frame()
  ring:remove() -- With room freed, the next change makes it try again.
  t.frame()
  ball.x, twin.x = 1, -141
  t.equal(stage.ink(), 0, "what is still white")
  check_against_plain "after the move"
end)

-- Under PICKWIRE_GL=hardware,minimum, the ball is too large to keep.
stage.case("a mesh that the card has no room for does not keep later objects off it", function()
  if pw.stats().path ~= "hardware" then return end
  pw.window:set { antialias = false, simplify = false }
  local ball = stage.add { mesh = pw.mesh.sphere { segments = 300, rings = 150 } }
  t.frame()
  ball:remove()
  stage.add { mesh = "box" }
  t.frame()
  pw.camera.position = { 50, 0, 300 }
  t.frame()
  t.equal(pw.stats().uploaded_bytes, 0)
end)

-- The large triangles overlap those of other draw items, and a few spikes put the items at different distances.
stage.case("where faces of one large mesh tie in depth, a pick finds the one that shows", function()
  pw.window:set { antialias = false, simplify = false }
  math.randomseed(5)
  local shape = { vertices = {}, faces = {} }
  for face = 1, 9000 do
    local at, size = pw.vec3(between(-100, 100), between(-100, 100), 0), face % 30 == 0 and 40 or 3
    local spike = face % 900 == 0 and between(0, 200) or 0
    for _, corner in ipairs { { 0, 0, 0 }, { size, 0, 0 }, { 0, size, spike } } do
      table.insert(shape.vertices, at + corner)
    end
    shape.faces[face] = { 3 * face - 2, 3 * face - 1, 3 * face }
  end
  local mesh = pw.mesh.new(shape)
  for face = 1, mesh.face_count do
    mesh:set_face_color(face, { face % 251 / 255, 1, 0 })
  end
  stage.add { mesh = mesh }
  t.frame()
  pw.pick_area { rect = { 0, 0, stage.WIDTH, stage.HEIGHT } } -- Draws all the IDs at once.
  stage.each_pixel(function(x, y)
    local hit = (x + y) % 7 == 0 and pw.pick(x, y)
    if hit then t.equal(hit.face % 251, (t.pixel(x, y)), ("at %g, %g"):format(x, y)) end
  end)
end)
