local helpers = require "helpers"
local pw = require "pickwire"
local t = require "pickwire.test"
local vtk = require "vtk_files"

local function square(value)
  return vtk.xml {
    points = vtk.SQUARE,
    Polys = { { 0, 1, 2, 3 } },
    PointData = { { "T", "Float32", { value, value, value, value } } },
  }
end

local function write_series()
  local folder = t.folder()
  for i = 1, 3 do
    t.write(("%s/steps/%d.vtp"):format(folder, i), square(10 * i))
  end
  return t.write(
    folder .. "/run.pvd",
    vtk.series { { 0.5, "steps/2.vtp" }, { "1e1", "steps/3.vtp" }, { 0, "steps\\1.vtp" } }
  ),
    folder
end

t.case("a series shows its first time, and steps through the others", function()
  local model =
    pw.load(write_series(), { lit = false, color_by = { data = "T", map = { "black", "white" }, range = { 10, 30 } } })
  local series = pw.series(model)
  helpers.look_at(0.5, 0.5, 2)
  t.equal({ series.times, series.step, helpers.pixel_at { 0.5, 0.5, 0 } }, { { 0, 0.5, 10 }, 1, { 0, 0, 0 } })
  series:show(3)
  t.equal({ series.step, pw.series(model).step, helpers.pixel_at { 0.5, 0.5, 0 } }, { 3, 3, { 255, 255, 255 } })
  t.equal({ series:mesh(2):vertex_data("T", 1), series.step }, { 20, 3 })
  t.equal(pw.series(helpers.load("m.vtp", square(1))), nil)
  t.raises(function() series:show(4) end, "from 1 to 3")
  t.raises(function() series.step = 2 end, "series:show")
end)

t.case("a step that cannot be read changes nothing", function()
  local path, folder = write_series()
  local series = pw.series(pw.load(path))
  t.write(folder .. "/steps/2.vtp", square(1):sub(1, -30))
  os.remove(folder .. "/steps/3.vtp")
  t.raises(function() series:show(2) end, "2.vtp", "cut off")
  t.raises(function() series:show(3) end, "3.vtp", "no such file")
  t.equal(series.step, 1)
  helpers.refuses("run.pvd", vtk.series { { 0, "run.pvd" } }, "lists other files")
  helpers.refuses("run.pvd", vtk.series {}, "no <DataSet>")
  helpers.refuses_cuts("run.pvd", vtk.series({ { 0, folder .. "/steps/1.vtp" } }):sub(1, -2))
end)

t.case("a step may be empty, have several files, or have single points among its faces", function()
  local folder = t.folder()
  t.write(folder .. "/none.vtp", vtk.xml { points = {} })
  t.write(folder .. "/square.vtp", square(1))
  t.write(folder .. "/mixed.vtk", vtk.legacy(vtk.MIXED))
  local list =
    vtk.series { { 0, "none.vtp" }, { 1, "square.vtp" }, { 1, "square.vtp" }, { 2, "mixed.vtk" }, { 3, "mixed.vtk" } }
  local model = pw.load(t.write(folder .. "/run.pvd", list))
  local series = pw.series(model)
  t.equal(model.mesh.vertex_count, 0)
  helpers.warned(pw.collect_warnings(series.show, series, 3), "left out: kind")
  t.equal({ pw.collect_warnings(series.show, series, 4), model.children[1].mesh:vertex_numbers() }, { {}, { 7 } })
  series:show(2)
  t.equal({ model.mesh:face(2), model.children }, { { 5, 6, 7, 8 }, {} })
end)

t.case("the step is undone, and outlasts a reload", function()
  local source = ([[
    local pw = require "pickwire"
    local series = pw.series(pw.load(%q))
    pw.bind("n", function() series:show(series.step + 1) end)
  ]]):format((write_series()))
  local function shown()
    local model = pw.all()[1]
    return { pw.series(model).step, model.mesh:vertex_data("T", 1) }
  end
  t.scene(source)
  t.key "n"
  t.key "n"
  t.edit(source .. "-- A change.")
  t.equal(shown(), { 3, 30 })
  t.key "ctrl+z"
  t.equal(shown(), { 2, 20 })
end)

t.case("pickwire info lists the times and the data", function()
  local output <close> = assert(io.popen(("'%s' info '%s'"):format(pw.executable, (write_series()))))
  local info = pw.json.decode(output:read "a")
  t.equal({ info.format, info.times }, { "pvd", { 0, 0.5, 10 } })
  t.equal(info.parts[1].vertex_data, { { name = "T", type = "f32", components = 1 } })
end)
