-- Culling, batching and partial repaints change no pixel: each picture equals one drawn plainly and afresh.
-- A flat face is lit at its corners and not for each pixel, which can round to the next step of 255.
local core = require "pickwire.core"
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local stage, between, one_of, vector = scenes.stage, scenes.between, scenes.one_of, scenes.vector
local SEEDS = tonumber((...)) or 4 -- For a longer run: pickwire test FILE -- 200

local function decorate(objects)
  for _, object in ipairs(objects) do
    object.lit = math.random() < 0.7
    if math.random() < 0.1 then object.color = object.color:with_alpha(0.5) end
    if math.random() < 0.1 and object.mesh.face_count > 0 then object.mesh:set_face_color(1, "#ff000080") end
    if math.random() < 0.05 then object[one_of { "outline", "glow" }] = true end
    if math.random() < 0.05 then object.style = "hidden_line" end
  end
  objects[#objects + 1] = pw.add { text = "A label", position = vector(2) }
  objects[#objects + 1] = pw.add { mesh = pw.mesh.sphere { segments = 96, rings = 48 }, scale = 3, cull = "back" }
end

local function edit_mesh(object)
  local mesh = object.mesh
  if not mesh or mesh.face_count == 0 then return end
  local vertex = math.random(mesh.vertex_count)
  if math.random() < 0.5 then return mesh:set_vertex(vertex, mesh:vertex(vertex) + vector(0.4)) end
  mesh:set_face_color(math.random(mesh.face_count), "gold")
end

local EDITS = {
  function(object) object.position = object.position + vector(0.5) end,
  function(object) object.color = { math.random(), math.random(), math.random(), one_of { 1, 1, 0.5 } } end,
  function(object) object.visible = not object.visible end,
  function(object) object.outline = not object.outline end,
  function(object) object.glow = not object.glow end,
  function(object) object:set { style = one_of { "solid", "wire", "solid_wire" }, wire_width = between(1, 9) } end,
  function(object) object.layer = math.random(-2, 2) end,
  function(object) object:clone { position = vector(4) } end,
  function(object) object.mesh = nil end,
  edit_mesh,
}

local function edit(objects) one_of(EDITS)(one_of(objects)) end

local function orbit()
  local camera = pw.camera
  camera.position = camera.target + pw.quat({ 0, 1, 0 }, between(2, 25)) * (camera.position - camera.target) * 0.95
end

-- Plays the same steps twice, so that the quick run builds on its own earlier frames.
local function compare(name, seed, options, step)
  local pictures = {}
  for _, plainly in ipairs { true, false } do
    t.case(("%s, seed %d, %s"):format(name, seed, plainly and "plain" or "quick"), function()
      core.draw_plainly(plainly)
      pw.window.simplify = false
      local objects = scenes.random(seed, options)
      decorate(objects)
      for frame = 1, 10 do
        local picture = stage.picture()
        pictures[frame] = pictures[frame] or picture
        stage.same_picture(picture, pictures[frame], "frame " .. frame, 1)
        step(objects)
      end
    end)
  end
end

for seed = 1, SEEDS do
  compare("edits under a still camera", seed, { count = 40 }, edit)
  compare("a moving camera", 1000 + seed, { count = 40 }, orbit)
end
for seed = 2001, 2000 + SEEDS // 2 do
  compare("a crowd that hides most of itself", seed, { count = 250, looks = false }, function(objects)
    one_of { orbit, edit, function() scenes.aim() end }(objects)
  end)
end

for _, side in ipairs { 8, 190 } do
  stage.case(("twisted quads seen from both sides are lit alike, %d of them"):format(side * side), function()
    local mesh, vertices = pw.mesh.plane { segments = side, rings = side }, {}
    math.randomseed(3)
    for i = 1, mesh.vertex_count do
      vertices[i] = mesh:vertex(i) + pw.vec3(0, between(-2, 2) / side, 0)
    end
    mesh:set { vertices = vertices }
    pw.add { mesh = mesh, scale = 240, rotation = { 30, 0, 0 }, crease_angle = 0 }
    pw.window.simplify = false
    core.draw_plainly(false)
    local quick = stage.picture()
    core.draw_plainly(true)
    stage.same_picture(quick, stage.picture(), nil, 1)
    core.draw_plainly(false)
  end)
end
