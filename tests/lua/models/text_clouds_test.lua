-- PCD, XYZ and PTS.
local clouds = require "cloud_files"
local helpers = require "helpers"
local measures = require "measures"
local pw = require "pickwire"
local t = require "pickwire.test"

local LOOK = { lit = false, point_size = 9, color = "white" }

local function color_of(model, vertex)
  local at = model.mesh:vertex(vertex)
  pw.camera:set { target = at, position = at + pw.vec3(0, 0, 5) }
  return helpers.pixel_at(at)
end

local function contents(name, bytes)
  local model = helpers.load(name, bytes)
  local found = measures.contents(model.mesh)
  model:remove()
  return found
end

t.case("PCD's three forms give the same cloud, whose points keep their numbers", function()
  for _, form in ipairs { "ascii", "binary", "binary_compressed" } do
    local model = helpers.load("m.pcd", clouds.pcd(form), LOOK)
    local mesh = model.mesh
    t.equal(
      { mesh:vertex_numbers(), mesh:vertex(3), mesh:vertex_data_names() },
      { { 1, 3 }, { 4, 5, 6 }, { "label", "pair" } }
    )
    t.equal({ mesh:vertex_data "label", mesh:vertex_data("label").type }, { { 7, 9 }, "u16" })
    t.equal(mesh:vertex_data "pair", { { 0.5, 0.25 }, { 1.5, 2.5 } })
    t.equal({ color_of(model, 1), color_of(model, 3) }, { { 255, 0, 0 }, { 0, 0, 255 } })
    helpers.warned(helpers.warnings, "left out: 1 of 3")
    model:remove()
  end
end)

t.case("PCD: colours as floats, alpha as data, survey digits and the sensor's pose", function()
  local function pcd(field, rows)
    return ("FIELDS x y z %s\nVIEWPOINT 0 0 9 1 0 0 0\nPOINTS 2\nDATA ascii\n%s"):format(field, rows)
  end
  local model = helpers.load("m.pcd", pcd("rgb", "5648340.499 0 0 2.34180515e-38\n0 0 0 0"), LOOK)
  t.equal({ model.mesh:vertex(1).x, color_of(model, 1) }, { 5648340.499, { 255, 0, 0 } })
  pw.save(t.folder() .. "/m.ply", model)
  model = helpers.load("m.pcd", pcd("rgba", "1 0 0 4278255360\n0 0 0 255"), LOOK)
  t.equal({ model.mesh:vertex_data "alpha", color_of(model, 1) }, { { 255, 0 }, { 0, 255, 0 } })
  local path = t.folder() .. "/m.ply"
  pw.save(path, model)
  t.contains(t.read(path), "comment VIEWPOINT 0 0 9 1 0 0 0")
end)

t.case("PCD: a fault is named", function()
  local text = clouds.pcd "ascii"
  helpers.refuses("m.pcd", text:gsub("SIZE 4 4", "SIZE 4"), "line 4", "9 values for 10 FIELDS")
  helpers.refuses("m.pcd", text:gsub("SIZE 4", "SIZE 3"), "'x' has the type F and the size 3")
  helpers.refuses("m.pcd", text:gsub("WIDTH 3", "WIDTH 2"), "3 POINTS, but a WIDTH of 2")
  helpers.refuses("m.pcd", text:gsub("FIELDS x", "FIELDS u"), "no x, y and z")
  helpers.refuses("m.pcd", text:gsub(" 7 ", " -7 "), "line 12", "'label' cannot hold -7")
  helpers.refuses("m.pcd", text:gsub(" 7 ", " 7 7 "), "line 12", "11 values, but the header lists 10")
  helpers.refuses("m.pcd", text:gsub(" 3\nH", " 200000000\nH"):gsub("POINTS 3", "POINTS 200000000"), "too short")
  helpers.refuses("m.pcd", clouds.pcd("binary_compressed"):gsub("\5(......)$", "\255%1"), "cannot be decompressed")
  helpers.load("m.pcd", text .. "1 2 3\n")
  helpers.warned(helpers.warnings, "1 of 3", "line 15: the lines after the header's 3 points are left out")
  helpers.load("m.pcd", clouds.pcd "binary" .. ("\0"):rep(3000))
  helpers.warned(helpers.warnings, "1 of 3")
end)

t.case("PTS: each scan has a count, and then an intensity before each colour", function()
  local model = helpers.load("m.pts", clouds.PTS, LOOK)
  t.equal({ model.mesh:vertex_data "intensity", model.mesh:vertex_data "scan" }, { { -2047, 100, 0 }, { 1, 1, 2 } })
  t.equal({ color_of(model, 3), pw.model_info(model).up, helpers.warnings }, { { 0, 255, 0 }, { 0, 0, 1 }, {} })
  helpers.load("m.pts", "1\n0 0 0\n1 1 1\n")
  helpers.warned(helpers.warnings, "a scan has 2 points, though its count is 1")
end)

t.case("XYZ: a heading names the columns", function()
  local model = helpers.load("m.xyz", clouds.XYZ, LOOK)
  t.equal({ model.mesh:vertex(1), model.mesh:vertex_data_names() }, { { 1.5, 2.5, 3 }, { "Scan angle" } })
  t.equal(
    { model.mesh:vertex_data("Scan angle", 1), color_of(model, 2), pw.model_info(model).unit },
    { -7, { 0, 0, 255 }, "m" }
  )
  t.equal(helpers.load("m.xyz", "East,North,Height,Class\n1,2,3,4\n").mesh:vertex_data "Class", { 4 })
  t.equal(helpers.load("m.xyz", "//X Y Z Class\n1 2 3 4\n").mesh:vertex_data "Class", { 4 })
  t.equal(helpers.load("m.xyz", "# A scan of mine\n1 2 3 4\n").mesh:vertex_data "intensity", { 4 })
end)

t.case("XYZ: without a heading, the values tell what the columns are", function()
  for columns, expected in pairs {
    [""] = { {}, { 255, 255, 255 } },
    ["0.5"] = { { "intensity" }, { 255, 255, 255 } },
    ["200 190 180"] = { {}, { 200, 190, 180 } },
    ["0.2 0.4 0.2"] = { {}, { 51, 102, 51 } },
    ["0.6 0 -0.8"] = { {}, { 255, 255, 255 } },
    ["200 190 180 2"] = { { "intensity" }, { 200, 190, 180 } },
    ["2 200 190 180"] = { { "intensity" }, { 200, 190, 180 } },
    ["0.6 0 -0.8 200 190 180"] = { {}, { 200, 190, 180 } },
    ["200 190 180 0.6 0 -0.8"] = { {}, { 200, 190, 180 } },
    ["1e6 -3 2.5"] = { { "column_4", "column_5", "column_6" }, { 255, 255, 255 } },
  } do
    local model = helpers.load("m.xyz", "665171.37498 5648340.499471 233 " .. columns, LOOK)
    t.equal({ model.mesh:vertex_data_names(), color_of(model, 1) }, expected, columns)
    t.equal(#helpers.warnings, (columns:find "^2 200" or columns:find "180 2$") and 1 or 0, columns)
    t.equal(model.mesh:vertex(1), { 665171.37498, 5648340.499471, 233 })
    model:remove()
  end
end)

t.case("XYZ: a column widens as its values need", function()
  local lines, expected = {}, {}
  for i = 1, 1000 do
    expected[i] = i < 900 and i * i or -i / 8
    lines[i] = ("%d 0 0 %s"):format(i, expected[i])
  end
  t.equal(helpers.load("m.xyz", table.concat(lines, "\n")).mesh:vertex_data "intensity", expected)
end)

t.case("XYZ: a fault is named", function()
  helpers.refuses("m.xyz", "1 2 3 4\n1 2 3\n5 6 7 8\n", "line 2", "3 values, but the first point has 4")
  helpers.refuses("m.xyz", "1 2 3\n4 x 6\n", "line 2", "found 'x'")
  helpers.refuses("m.xyz", "1 2.x 3\n4 5 6\n", "line 1", "found '2.x'")
  helpers.refuses("m.xyz", "1,,3,4\n", "line 1", "a value is missing")
  helpers.load("m.xyz", "x y z Scan angle\n1 2 3 4\n")
  helpers.warned(helpers.warnings, "5 names for 4 columns")
  helpers.refuses("m.xyz", "1 2\n", "line 1", "x, y and z")
  helpers.refuses("m.xyz", "2\nwater\nO 0 0 0\nH 1 0 0\n", "no line that starts with the numbers")
end)

t.case("a BOM, other line ends, tabs, blank lines, capitals and other separators change nothing", function()
  local plain = "1.5 2 3 4\n5 6.25 7 8\n"
  for name, clean in pairs { ["m.pcd"] = clouds.pcd "ascii", ["m.PTS"] = clouds.PTS, ["m.xyz"] = plain } do
    for i, bytes in ipairs {
      "\239\187\191" .. clean,
      (clean:gsub("\n", "\r\n")),
      (clean:gsub("\n", "\r")),
      (clean:gsub(" ", " \t")),
      "\n" .. clean:gsub("\n", " \n\n  "),
      (clean:gsub("\n$", "")),
      (clean:upper():gsub("LABEL PAIR", "label pair")),
    } do
      t.equal(contents(name, bytes), contents(name, clean), ("%s, spelling %d"):format(name, i))
    end
    helpers.refuses(name, "\255\254" .. clean:gsub(".", "%0\0"), "UTF-16")
  end
  for _, separator in ipairs { ",", ", ", " , ", ";" } do
    t.equal(contents("m.xyz", (plain:gsub(" ", separator))), contents("m.xyz", plain), separator)
  end
  t.equal(contents("m.xyz", (plain:gsub("%.", ","))), contents("m.xyz", plain))
end)

t.case("a file cut at any length is refused as cut off", function()
  helpers.refuses_cuts("m.pcd", clouds.pcd "binary")
  helpers.refuses_cuts("m.pcd", clouds.pcd "binary_compressed")
  -- Text need not end with a line end, so a last number that has lost digits cannot be told from a shorter one.
  local text = clouds.pcd "ascii"
  helpers.refuses_cuts("m.pcd", text, function(length) return length > #text - 4 end)
  text = "2\n1 2 3 -2047 255 0 0\n4 5 6 100 0 0 255\n"
  helpers.refuses_cuts("m.pts", text, function(length) return length > #text - 4 end)
end)
