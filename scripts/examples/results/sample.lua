-- Stands in for a solver: a steel plate, clamped along one edge, that rings after a blow. Its motion is the sum of
-- three decaying modes, whose shapes are rough ones.
local pw = require "pickwire"

local LENGTH, WIDTH, THICKNESS, YOUNG = 400, 200, 3, 210e3 -- mm and MPa.
local STEPS, MILLISECONDS, DECAY, PHASE = 121, 120, 0.012, 3.8

-- Height in mm, cycles in a millisecond, waves along the plate, and how much it twists.
local MODES = { { 2, 0.016, 0.25, 0 }, { 1.2, 0.05, 0.25, 2 }, { 0.35, 0.1, 0.75, 0 } }

local grid, vertices, faces = pw.mesh.plane { segments = 40, rings = 20 }, {}, {}
for i = 1, grid.vertex_count do
  vertices[i] = (grid:vertex(i) + { 0.5, 0, 0 }) * { LENGTH, 1, WIDTH }
end
for i = 1, grid.face_count do
  faces[i] = grid:face(i)
end

local modes = {}
for m, mode in ipairs(MODES) do
  local height, cycles, waves, twist = table.unpack(mode)
  local k, lift, stress = 2 * math.pi * waves / LENGTH, {}, {}
  for i, p in ipairs(vertices) do
    local across = height * (twist == 0 and 1 or twist * p.z / WIDTH)
    lift[i] = { 0, across * (1 - math.cos(k * p.x)), 0 }
    stress[i] = -YOUNG * THICKNESS / 2 * across * k ^ 2 * math.cos(k * p.x)
  end
  modes[m] = { rate = 2 * math.pi * cycles, lift = pw.array(lift), stress = pw.array(stress) }
end

local sample = { times = {}, meshes = {}, units = { stress = "MPa", displacement = "mm", velocity = "m/s" } }
local shape = { vertices = pw.array(vertices), faces = pw.array(faces) }
for step = 1, STEPS do
  local time = (step - 1) * MILLISECONDS / (STEPS - 1)
  local mesh, fade, fields = pw.mesh.new(shape), math.exp(-DECAY * time), { stress = 0, displacement = 0, velocity = 0 }
  for _, mode in ipairs(modes) do
    local cosine, sine = fade * math.cos(mode.rate * time + PHASE), fade * math.sin(mode.rate * time + PHASE)
    fields.stress = fields.stress + mode.stress * cosine
    fields.displacement = fields.displacement + mode.lift * cosine
    fields.velocity = fields.velocity - mode.lift * (mode.rate * sine + DECAY * cosine)
  end
  for _, name in ipairs { "stress", "displacement", "velocity" } do
    mesh:set_vertex_data(name, fields[name])
  end
  sample.times[step], sample.meshes[step] = time, mesh
end

return sample
