local clouds = require "cloud_files"
local helpers = require "helpers"
local measures = require "measures"
local pw = require "pickwire"
local t = require "pickwire.test"

local function load(how, props) return helpers.load("m.las", clouds.las(how), props) end

local function position(steps, scale)
  return {
    steps[1] * scale + clouds.OFFSET[1],
    steps[2] * scale + clouds.OFFSET[2],
    steps[3] * scale + clouds.OFFSET[3],
  }
end

-- Returns the file's bytes, its warnings and its path.
local function save(model, ending)
  local path, warnings = t.folder() .. "/saved." .. (ending or "las"), {}
  pw.save(path, model, { on_warning = function(message) warnings[#warnings + 1] = message end })
  return t.read(path), warnings, path
end

local function saved_again(model, ending) return pw.load((select(3, save(model, ending)))) end

-- The offsets, from 0, at which two files of one length differ.
local function differences(a, b)
  local offsets = {}
  t.equal(#a, #b)
  for i = 1, #a do
    if a:byte(i) ~= b:byte(i) then offsets[#offsets + 1] = i - 1 end
  end
  return offsets
end

t.case("every point format and version gives all its fields, and is saved as it was", function()
  local kinds = { { format = 1, minor = 0 }, { format = 0, minor = 1 }, { format = 3, minor = 4 } }
  for format = 0, 10 do
    kinds[#kinds + 1] = { format = format }
  end
  for _, how in ipairs(kinds) do
    local model = load(how)
    for i = 1, 20 do
      local values = {}
      for _, name in ipairs(model.mesh:vertex_data_names()) do
        values[name] = model.mesh:vertex_data(name, i)
      end
      t.equal(values, clouds.values(how.format, i), "format " .. how.format)
      t.equal(model.mesh:vertex(i), position({ 1001 * i, -333 * i, i }, 0.001))
    end
    local bytes, warnings = save(model)
    t.equal({ differences(bytes, clouds.las(how)), warnings, helpers.warnings }, { {}, {}, {} })
  end
end)

t.case("a file of many blocks is whole", function()
  local how = { format = 2, count = 50000 }
  local bytes = clouds.las(how)
  local model = helpers.load("m.las", bytes)
  t.equal(
    { model.mesh:vertex(50000), model.mesh:vertex_data("intensity", 50000) },
    { position({ 50050000, -16650000, 50000 }, 0.001), 51000 }
  )
  t.ok(save(model) == bytes)
end)

t.case("coordinates are exact over any range, in picks, copies and saved scenes too", function()
  math.randomseed(16)
  for _, reach in ipairs { 1000, 1 << 23, 1 << 28, (1 << 31) - 1 } do
    local steps = { { reach, reach, reach }, { -reach, -reach, -reach } }
    for i = 3, 100 do
      steps[i] = { math.random(-reach, reach), math.random(-reach, reach), math.random(-reach, reach) }
    end
    local model = load { count = 100, scale = 1e-4, steps = function(i) return steps[i] end }
    local copies = { model, saved_again(model, "glb"), saved_again(model, "ply"), saved_again(model, "vtp") }
    for _, copy in ipairs(copies) do
      for i = 1, 100 do
        t.equal(copy.mesh:vertex(i), position(steps[i], 1e-4))
      end
      if copy ~= model then copy:remove() end
    end
    t.equal(model.mesh:extract({ vertices = { 7 } }):vertex(1), position(steps[7], 1e-4))
    pw.camera:fit(model)
    local x, y = t.at(position(steps[1], 1e-4))
    local hit = pw.pick(x, y, { radius = 3 })
    t.near(hit.position, position(steps[hit.vertex], 1e-4), 1e-7)
    model.mesh:set_vertex(3, { 0.123456789, 0, 0 })
    t.equal({ model.mesh:vertex(3), model.mesh:vertex(4) }, { { 0.123456789, 0, 0 }, position(steps[4], 1e-4) })
    model:remove()
  end
end)

t.case("colours show whichever bytes hold them, and are saved as they were", function()
  local function shown(color)
    local how = { count = 1, color = function() return color end }
    local model = load(how, { lit = false, point_size = 9, color = "white" })
    local at = model.mesh:vertex(1)
    pw.camera:set { target = at, position = at + pw.vec3(0, 0, 5) }
    local pixel, deep = helpers.pixel_at(at), model.mesh:vertex_data "rgb16"
    t.ok(save(model) == clouds.las(how))
    model:remove()
    return { pixel, deep }
  end
  t.equal(shown { 200, 100, 0 }, { { 200, 100, 0 } })
  t.equal(shown { 200 << 8, 100 << 8, 0 }, { { 200, 100, 0 } })
  t.equal(shown { 200 * 257, 100 * 257, 0 }, { { 200, 100, 0 } })
  t.equal(shown { 51234, 25601, 7 }, { { 200, 100, 0 }, { { 51234, 25601, 7 } } })
  t.equal(shown { 0, 0, 0 }, { { 255, 255, 255 } })
end)

t.case("extra bytes are data, and the coordinate system gives the unit", function()
  local model = load(clouds.RICH)
  local mesh = model.mesh
  t.near(
    { mesh:vertex_data("height", 3), mesh:vertex_data("intensity (2)", 3), mesh:vertex_data("extra_bytes", 3) },
    { 4.97, { 3, 6, 9 }, 3 }
  )
  t.equal(pw.model_info(model), { unit = "ft", meters_per_unit = 0.3048, up = { 0, 0, 1 } })
  local keys = clouds.vlr("LASF_Projection", 34735, ("<" .. ("I2"):rep(8)):pack(1, 1, 0, 1, 3076, 0, 1, 9001))
  t.equal(pw.model_info(load { vlrs = { keys } }).unit, "m")
end)

t.case("after labelling, only the labels' bytes differ, also by way of a saved scene", function()
  local source = clouds.las(clouds.RICH)
  local model, first = helpers.load("m.las", source), ("<I4"):unpack(source, 97)
  model.mesh:set_vertex_data("classification", { 2, 5 }, 200)
  local expected = { first + 51 + 16, first + 4 * 51 + 16 }
  t.equal(differences(save(model), source), expected)
  t.equal(differences(save(saved_again(model, "glb")), source), expected)
  helpers.warned(select(2, save(model, "ply")), "cannot hold a LAS file's header")
end)

t.case("a value that a field cannot hold is an error, and nothing is written", function()
  local model, path = load { format = 3 }, t.folder() .. "/out.las"
  model.mesh:set_vertex_data("classification", 4, 32)
  t.raises(function() pw.save(path, model) end, "vertex 4 has the classification 32", "from 0 to 31")
  t.equal(pw.files.stat(path), nil)
end)

t.case("new data becomes extra bytes, and all else stays", function()
  for _, how in ipairs {
    clouds.RICH,
    { minor = 0, format = 1 },
    { extra = function(i) return ("x"):rep(299) .. string.char(i) end },
  } do
    local model = load(how)
    model.mesh:set_vertex_data("label", 2, 1000.5)
    model.mesh:set_vertex_data("wide", pw.array.zeros(20, 4, "i16") + 3)
    local bytes, warnings, path = save(model)
    local mesh = pw.load(path).mesh
    t.equal({ mesh:vertex_data("label", 2), mesh:vertex_data("wide[3]", 20), warnings }, { 1000.5, 3, {} })
    t.equal(mesh:vertex_data "gps_time", model.mesh:vertex_data "gps_time")
    if how.evlrs then t.equal(bytes:sub(("<I8"):unpack(bytes, 236) + 1), how.evlrs[1]) end
    if how.extra then t.contains(bytes, how.extra(20)) end
  end
end)

t.case("points that were moved or picked out get a true header", function()
  local model = load { format = 1 }
  model.position = { 1e7, 0, 0 }
  local bytes, warnings, path = save(model)
  t.near({ ("<dd"):unpack(bytes, 180) }, { 10500020.02, 10500001.001, 196 })
  t.near({ pw.load(path).mesh:vertex(2).x, #warnings }, { 10500002.002, 0 })
  bytes = save(pw.add { mesh = model.mesh:extract { vertices = { 1, 2, 9 } } })
  t.equal({ ("<I4I4I4"):unpack(bytes, 108) }, { 3, 2, 1, 120 })
  model.scale = 1e6
  helpers.warned(select(2, save(model)), "get a coarser one")
end)

t.case("points that are picked out keep their colours if asked to, and a save says if they have not", function()
  local how = { count = 3 }
  local mesh = load(how).mesh
  t.ok(save(pw.add { mesh = mesh:extract { vertices = { 1, 2, 3 }, colors = true } }) == clouds.las(how))
  helpers.warned(select(2, save(pw.add { mesh = mesh:extract { vertices = { 1 } } })), "no longer have the colours")
end)

t.case("any cloud can be saved as LAS 1.4", function()
  local vertices = { { 665171.37498, 5648340.499471, 233.5 }, { 665187.870931, 5648381.899135, -0.25 } }
  local mesh = pw.mesh.new { vertices = vertices, colors = { "red", "blue" } }
  mesh:set_vertex_data("classification", { 2, 99 })
  mesh:set_vertex_data("intensity", { -5, 0.5 })
  local bytes, warnings, path = save(pw.add { mesh = mesh })
  local contents = pw.load(path).mesh
  t.equal({ bytes:byte(25, 26) }, { 1, 4 })
  t.near(measures.contents(contents).vertices, vertices, 1e-8)
  t.equal({ contents:vertex_data "classification", contents:vertex_data "intensity (2)" }, { { 2, 99 }, { -5, 0.5 } })
  t.equal(
    { contents:vertex_data "return_number", bytes:sub(("<I4"):unpack(bytes, 97) + 31):sub(1, 6) },
    { { 1, 1 }, "\255\255\0\0\0\0" }
  )
  helpers.warned(warnings, "saved as extra bytes")
  helpers.warned(
    select(
      2,
      save(pw.add { mesh = pw.mesh.new { vertices = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, faces = { { 1, 2, 3 } } } })
    ),
    "cannot hold: faces"
  )
end)

t.case("a fault is named", function()
  local bytes = clouds.las {}
  local function with(offset, format, value)
    local packed = format:pack(value)
    return bytes:sub(1, offset) .. packed .. bytes:sub(offset + #packed + 1)
  end
  helpers.refuses("m.las", with(0, "c4", "PK"), "not a LAS file")
  helpers.refuses("m.las", with(24, "B", 2), "LAS 2.2 is not supported")
  helpers.refuses("m.las", with(104, "B", 11), "point format 11")
  helpers.refuses("m.las", with(105, "<I2", 30), "take 30 bytes", "needs 34")
  helpers.refuses("m.las", with(100, "<I4", 1), "record 1 of 1 runs into the points")
  helpers.refuses("m.las", with(139, "<d", 0), "Y has the scale 0")
  helpers.refuses("m.las", with(107, "<I4", 21), "cut off after 20 of its 21 points")
  helpers.refuses("m.las", with(107, "<I4", 1 << 29), "at most 268435456")
  helpers.load("m.las", with(107, "<I4", 18))
  helpers.warned(helpers.warnings, "2 more after them are not shown")
end)

t.case(
  "a file cut at any length is refused as cut off",
  function() helpers.refuses_cuts("m.las", clouds.las(clouds.RICH)) end
)
