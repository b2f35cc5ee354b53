-- 3MF files from other programs, where a checkout has a folder of them beside it.
local pw = require "pickwire"
local t = require "pickwire.test"

local FOLDER = pw.files.path "../../../../shared/samples"
if not pw.files.stat(FOLDER .. "/expected.json") then return pw.quit(77) end

local function total_area()
  local area = 0
  for _, object in ipairs(pw.all()) do
    local mesh = object.mesh
    for _, face in ipairs(mesh and mesh:face_numbers() or {}) do
      local corners = mesh:face(face)
      local function at(i) return object:to_world(mesh:vertex(corners[i])) end
      area = area + (at(2) - at(1)):cross(at(3) - at(1)):length() / 2
    end
  end
  return area
end

local function color_at(probe, size)
  local position, normal = pw.vec3(probe.position), pw.vec3(probe.normal)
  pw.camera:set {
    projection = "orthographic",
    height = size / 1000,
    target = position,
    position = position + normal * size / 100,
    near = size / 200,
    up = math.abs(normal.z) > 0.9 and { 0, 1, 0 } or { 0, 0, 1 },
  }
  t.frame()
  return { t.pixel(t.at(position)) }
end

for _, sample in ipairs(pw.json.decode(t.read(FOLDER .. "/expected.json"))) do
  if sample.group == "3mf" then
    t.case(sample.file .. ": " .. sample.why, function()
      local model = pw.load(FOLDER .. "/" .. sample.file, { lit = false }, { on_warning = error })
      local size = (pw.vec3(sample.max) - pw.vec3(sample.min)):length()
      t.equal(pw.stats().triangles, sample.triangles)
      t.near({ model:bounds() }, { sample.min, sample.max }, 1e-5 * size)
      t.near(total_area(), sample.area, 0.002 * sample.area)
      for _, probe in ipairs(sample.color_probes or {}) do
        t.near(color_at(probe, size), probe.rgb, 16)
      end
    end)
  end
end
