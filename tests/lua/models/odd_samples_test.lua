-- Odd files from other programs, where a checkout has a folder of samples beside it.
local pw = require "pickwire"
local t = require "pickwire.test"

local FOLDER = pw.files.path "../../../../shared/samples"
if not pw.files.stat(FOLDER .. "/expected.json") then return pw.quit(77) end

local function area_of(mesh)
  local area = 0
  for _, number in ipairs(mesh:face_numbers()) do
    local face = mesh:face(number)
    local first = mesh:vertex(face[1])
    for k = 3, #face do
      area = area + (mesh:vertex(face[k - 1]) - first):cross(mesh:vertex(face[k]) - first):length() / 2
    end
  end
  return area
end

local function check(sample)
  local model = pw.load(FOLDER .. "/" .. sample.file, { lit = false }, { on_warning = function() end })
  local size = (pw.vec3(sample.max) - sample.min):length()
  t.near({ model:bounds() }, { sample.min, sample.max }, 1e-5 * size)
  t.equal(model.mesh.triangle_count, sample.triangles or 0)
  if sample.points then t.equal(model.mesh.vertex_count, sample.points) end
  if sample.area then t.near(area_of(model.mesh), sample.area, 0.002 * sample.area) end
  for _, probe in ipairs(sample.color_probes or {}) do
    local eye = pw.vec3(probe.normal) * size + probe.position
    pw.camera:set { projection = "orthographic", height = size / 20, target = probe.position, position = eye }
    t.frame()
    t.near({ t.pixel(t.at(probe.position)) }, probe.rgb, 16)
  end
end

for _, sample in ipairs(pw.json.decode(t.read(FOLDER .. "/expected.json"))) do
  if sample.group == "odd" then t.case(sample.file .. ": " .. sample.why, function() check(sample) end) end
end
