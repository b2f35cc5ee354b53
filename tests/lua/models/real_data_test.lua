-- VTK files and point clouds from other programs, where a checkout has a folder of them beside it.
local measures = require "measures"
local pw = require "pickwire"
local t = require "pickwire.test"

local FOLDER = pw.files.path "../../../../shared/samples"
if not pw.files.stat(FOLDER .. "/expected.json") then return pw.quit(77) end

local function check_array(mesh, array)
  local values = assert(mesh[array.domain .. "_data"](mesh, array.name), array.name)
  t.equal(values.shape[2] or 1, #array.ranges)
  for k, range in ipairs(array.ranges) do
    local column = values.shape[2] and values:column(k) or values
    t.near({ column:range() }, range, 1e-6 * math.max(-range[1], range[2]), array.name)
  end
end

for _, sample in ipairs(pw.json.decode(t.read(FOLDER .. "/expected.json"))) do
  if sample.group == "vtk" or sample.group == "clouds" then
    t.case(sample.file .. ": " .. sample.why, function()
      local path = FOLDER .. "/" .. sample.file
      local ok, model = pcall(pw.load, path, nil, { on_warning = function() end })
      if not ok and model:find "need the LASzip library" then return print(sample.file .. " is skipped: no LASzip") end
      t.ok(ok, model)
      local size = (pw.vec3(sample.max) - pw.vec3(sample.min)):length()
      t.near({ model:bounds() }, { sample.min, sample.max }, 1e-5 * size)
      if sample.points then t.equal(model.mesh.vertex_count, sample.points) end
      if sample.area then t.near(measures.area_and_volume(model.mesh), sample.area, 0.005 * sample.area) end
      for _, array in ipairs(sample.arrays or {}) do
        check_array(model.mesh, array)
      end
      if not path:find "%.las$" then return end
      local saved = t.folder() .. "/saved.las"
      pw.save(saved, model, { on_warning = error })
      t.ok(t.read(saved) == t.read(path), "it is saved as it was")
    end)
  end
end
