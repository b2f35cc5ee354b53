-- After any series of changes and undos, the repainted picture is that of a fresh drawing, and picks are the picture's.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

local random, ROUNDS = math.random, tonumber(... or 2)

local function any(list) return list[random(#list)] end

local function vectors(count, reach)
  local list = {}
  for i = 1, count do
    list[i] = { reach * (2 * random() - 1), reach * (2 * random() - 1), reach * (2 * random() - 1) }
  end
  return list
end

local function give_data(mesh)
  mesh:set_vertex_data("U", pw.array(vectors(mesh.vertex_count, 0.3), { type = any { "f32", "f64" } }))
  mesh:set_face_data("id", pw.array(mesh:face_numbers(), { type = "u8" }))
end

local CHANGES = {
  function(object) object.color_by = any { "U", "id", { data = "U", component = 2, range = { 0, 0.2 } } } end,
  function(object) object.color_by = { data = "id", colors = { [random(6)] = "red" } } end,
  function(object) object.warp = { data = "U", scale = 2 * random() } end,
  function(object) object.instances = { position = vectors(random(0, 4), 1), scale = 0.3 + random() / 2 } end,
  function(object) object[any { "color_by", "warp", "instances" }] = nil end,
  function(object) give_data(object.mesh) end,
  function(object) object.mesh:set_vertex_data("U", random(8), vectors(1, 0.6)[1]) end,
  function(object) object.mesh:set_face_data("id", random(6), random(9)) end,
  function(object) object.mesh:set_face_color(random(6), random(2) == 1 and "gold" or nil) end,
  function(object) object.mesh:set_vertex(random(8), vectors(1, 0.6)[1]) end,
  function(object) object.mesh:set { vertices = vectors(object.mesh.vertex_count, 0.6) } end,
  function(object) object:set { position = vectors(1, 60)[1], visible = random(5) > 1 } end,
  function(object) object:clone { position = vectors(1, 60)[1] } end,
  function(object) return #pw.all() > 2 and object:remove() end,
}

local function fresh_picture()
  core.draw_plainly(true)
  local picture = stage.picture()
  core.draw_plainly(false)
  t.frame()
  return picture
end

for round = 1, ROUNDS do
  t.case("round " .. round, function()
    math.randomseed(round)
    stage.open "perspective"
    t.resize(64, 48)
    pw.camera:set { near = 10, far = 1000 }
    local shared, triangles = pw.mesh.box(), {}
    for face = 1, 6 do
      local a, b, c, d = table.unpack(shared:face(face))
      triangles[face], triangles[face + 6] = { a, b, c }, { a, c, d }
    end
    shared:set { faces = triangles, uvs = false }
    give_data(shared)
    for _ = 1, 2 do
      pw.add { mesh = shared, scale = 70, position = vectors(1, 60)[1], rotation = vectors(1, 90)[1] }
    end
    for step = 1, 40 do
      for _ = 1, random(3) do
        if random(5) == 1 then
          any { pw.undo, pw.redo }()
        else
          pw.undoable("change", function() any(CHANGES)(any(pw.all())) end)
        end
      end
      local picture = stage.picture()
      for _ = 1, 10 do
        local x, y = random(0, 63), random(0, 47)
        t.equal(pw.pick(x, y) ~= nil, picture[64 * y + x + 1] ~= 0, ("step %d at %d, %d"):format(step, x, y))
      end
      stage.same_picture(picture, fresh_picture(), "step " .. step, 1)
    end
  end)
end
