-- The inspector on files with data: the list of fields, the legend, the readout and time.
local inspecting = require "inspecting"
local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local folder = t.folder()

---A unit square of two triangles, whose T runs from 0 at the left to `hot` at the right.
local function write_square(name, hot)
  local square = pw.add {
    mesh = pw.mesh.new { vertices = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }, faces = { { 1, 2, 3 }, { 1, 3, 4 } } },
  }
  square.mesh:set_vertex_data("T", { 0, hot, hot, 0 })
  square.mesh:set_vertex_data("U", { { 3, 4, 0 }, { 3, 4, 0 }, { 3, 4, 0 }, { 3, -2, 0 } })
  square.mesh:set_face_data("zone", pw.array({ 1, 4 }, { type = "i32" }))
  pw.save(folder .. "/" .. name, square)
  square:remove()
  return folder .. "/" .. name
end

local inspect, readout_at = inspecting.open, inspecting.readout_at

local function write_series()
  local sets = {}
  for step, hot in ipairs { 10, 40, 20 } do
    write_square(step .. ".vtp", hot)
    sets[step] = ('<DataSet timestep="%g" file="%d.vtp"/>'):format((step - 1) / 2, step)
  end
  local text = '<VTKFile type="Collection"><Collection>%s</Collection></VTKFile>'
  return t.write(folder .. "/run.pvd", text:format(table.concat(sets)))
end

t.case("a field is chosen from the list, and gets a legend and a readout", function()
  local model = inspect(write_square("a.vtp", 10)).model
  t.equal(model:color_scale(), nil)
  t.contains(readout_at { 0.8, 0.1, 0 }, "U = 5 (3, 4, 0)\nzone = 1")
  u.click "T"
  t.equal({ model:color_scale().data, model:color_scale().range, u.shows "10" }, { "T", { 0, 10 }, true })
  t.near(tonumber(readout_at({ 0.8, 0.1, 0 }):match "\nT = (%S+)$"), 8, 0.05)
  u.set("Colours", "plasma")
  t.key "v"
  u.set("Show", "Y")
  local scale = model:color_scale()
  t.equal({ scale.data, scale.component, scale.range, scale.map }, { "U", 2, { -2, 4 }, "plasma" })
  u.click "None"
  t.equal({ model:color_scale(), pw.history.dirty }, { nil, false })
end)

t.case("a few whole numbers are classes, and the legend stays when the panels are hidden", function()
  inspect(write_square("a.vtp", 10))
  u.click "zone"
  t.key "tab"
  t.ok(u.value "1" ~= u.value "4")
  t.equal(u.names(), { "zone", "1", "4" })
end)

t.case("parts share one range, and one without the field keeps its colour", function()
  local group = pw.add {}
  for i, hot in ipairs { 10, 30, false } do
    local part = pw.add { name = "part " .. i, parent = group, mesh = pw.mesh.rect(), x = i }
    if hot then part.mesh:set_vertex_data("T", { hot, hot, hot, hot + 1 }) end
  end
  pw.save(folder .. "/parts.glb", group)
  group:remove()
  local parts = inspect(folder .. "/parts.glb").parts
  t.key "v"
  t.equal({ parts[1]:color_scale().range, parts[2]:color_scale().range }, { { 10, 31 }, { 10, 31 } })
  t.equal(parts[3]:color_scale(), nil)
end)

t.case("a series is stepped through by keys, the slider and playing, and its range only grows", function()
  local inspector = inspect(write_series())
  local function shown() return { inspector.model.mesh:vertex_data("T", 2), inspector.model:color_scale().range[2] } end
  u.click "T"
  t.key ","
  t.equal(shown(), { 10, 10 })
  t.key "."
  t.equal(shown(), { 40, 40 })
  u.set("Time", 3)
  t.equal(shown(), { 20, 40 })
  u.set("Range", "step")
  t.equal(shown(), { 20, 20 })
  u.click "Play"
  t.wait(0.12)
  u.click "Pause"
  t.wait(0.3)
  t.equal({ shown(), pw.history.dirty }, { { 10, 10 }, false })
end)

t.case("a step that does not load is named, and the next one clears that", function()
  local inspector = inspect(write_series())
  t.write(folder .. "/2.vtp", t.read(folder .. "/2.vtp"):sub(1, 300))
  t.key "."
  t.contains(inspector.problem, "2.vtp")
  t.equal(inspector.model.mesh:vertex_data("T", 2), 10)
  t.key "."
  t.equal({ inspector.problem, inspector.model.mesh:vertex_data("T", 2) }, { nil, 20 })
end)

t.case("the field and the step stay when the file is read again, and the bar goes with the series", function()
  local path = write_series()
  local inspector = inspect(path)
  u.click "T"
  t.key "."
  t.drop_files { path }
  t.settle()
  t.equal({ inspector.model:color_scale().range, u.value "Time" }, { { 0, 40 }, 2 })
  t.drop_files { write_square("b.vtp", 7) }
  t.settle()
  t.equal({ inspector.model:color_scale().range, u.shows "Time" }, { { 0, 7 }, false })
end)

t.case("a lidar cloud has relief, and its classes have their standard names", function()
  local cloud = pw.add { mesh = pw.mesh.new { vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 1 } } } }
  cloud.mesh:set_vertex_data("classification", pw.array({ 2, 6, 64 }, { type = "u8" }))
  pw.save(folder .. "/cloud.ply", cloud)
  cloud:remove()
  inspect(folder .. "/cloud.ply")
  u.click "classification"
  t.ok(pw.window.depth_shading and u.shows "2  Ground" and u.shows "6  Building" and u.value "64")
  t.key "r"
  t.equal(pw.window.depth_shading, false)
end)
