local helpers = require "helpers"
local packages = require "packages"
local pw = require "pickwire"
local t = require "pickwire.test"

local model_of, squares = packages.model, packages.squares
local SQUARE = '<object id="1" name="square">' .. squares "" .. "</object>"

local function package_of(...) return packages.zip(packages.parts(model_of(...))) end
local function load(parts, props) return helpers.load("m.3mf", packages.zip(parts), props) end
local function refuses(bytes, ...) helpers.refuses("m.3mf", bytes, ...) end

local function color_at(x)
  pw.camera:set { projection = "orthographic", height = 8, target = { 3, 0, 0 }, position = { 3, 0, 20 } }
  return helpers.pixel_at { x, 0.3, 0 }
end

local function only_warning()
  t.equal(#helpers.warnings, 1)
  return helpers.warnings[1]
end

t.case("a mesh keeps the file's numbers, digits, name and unit", function()
  local object = [[<object id="1" name="Zähler"><mesh><vertices><vertex x="9" y="9" z="9"/>
    <vertex z=" 0 " y="0" x="4500000.125"/><vertex x="+1e1" y=".5" z="0"/><vertex x="9" y="9" z="9"></vertex></vertices>
    <triangles><triangle v1="3" v2="1" v3="2"/><triangle v1="0" v2="2" v3="1"/></triangles></mesh></object>]]
  local model = helpers.load("m.3MF", package_of(object, nil, 'unit="inch"'))
  t.equal(helpers.faces_of(model.mesh), { { 4, 2, 3 }, { 1, 3, 2 } })
  t.equal(helpers.vertices_of(model.mesh), { { 9, 9, 9 }, { 4500000.125, 0, 0 }, { 10, 0.5, 0 }, { 9, 9, 9 } })
  t.equal({ model.name, helpers.warnings }, { "Zähler", {} })
  t.equal(pw.model_info(model), { unit = "inch", meters_per_unit = 0.0254, up = { 0, 0, 1 } })
  t.equal(pw.model_info(helpers.load("m.3mf", package_of(SQUARE))).unit, "mm")
end)

t.case("a save says when it loses the unit", function()
  local function said_by_saving(unit, name)
    local model, said = helpers.load("m.3mf", package_of(SQUARE, nil, ('unit="%s"'):format(unit))), {}
    pw.save(t.folder() .. name, model, { on_warning = function(warning) said[#said + 1] = warning end })
    return table.concat(said, "\n"):match "declared is not saved: ([^\n]*)"
  end
  t.equal(said_by_saving("inch", "/m.stl"), "unit inch, Z up")
  t.equal(said_by_saving("millimeter", "/m.glb"), "unit mm, Z up")
  t.equal(said_by_saving("millimeter", "/m.stl"), nil)
end)

t.case("the inspector stands it up and measures in its unit", function()
  local path = t.write(t.folder() .. "/m.3mf", package_of(SQUARE, nil, 'unit="foot"'))
  t.scene('require "pickwire.inspector"(...)', path)
  t.settle()
  t.equal(pw.camera.up, { 0, 0, 1 })
  local text
  pw.on("measure:done", function(e) text = e.text end)
  t.key "m"
  t.click(t.at { 0.005, 0.005, 0 })
  t.click(t.at { 0.995, 0.005, 0 })
  t.equal(text, "1 ft")
end)

t.case("a byte order mark, CRLF and UTF-16 make no difference", function()
  local text = model_of(SQUARE)
  local wide = "\255\254" .. text:gsub("UTF%-8", "UTF-16"):gsub(".", "%0\0")
  for _, variant in ipairs { "\239\187\191" .. text:gsub("\n", "\r\n"), wide } do
    t.equal({ load(packages.parts(variant)):bounds() }, { { 0, 0, 0 }, { 1, 1, 0 } })
  end
end)

t.case("components and build items compose their transforms", function()
  local pair = [[<object id="2" name="pair"><components><component objectid="1"/>
    <component objectid="1" transform="2 0 0 0 1 0 0 0 1 3 0 0"/></components></object>]]
  local build = '<item objectid="2" transform="0 1 0 -1 0 0 0 0 1 10 20 30"/><item objectid="1"/>'
  local model = helpers.load("m.3mf", package_of(SQUARE .. pair, build))
  t.equal(helpers.names_of(model.children), { "pair", "square" })
  -- Stretched to x from 3 to 5, turned so that x becomes y and y becomes -x, and moved.
  t.near({ model.children[1].children[2]:bounds() }, { { 9, 23, 30 }, { 10, 25, 30 } })
end)

t.case("base materials, colour groups, composites and layers colour their triangles", function()
  local model = load(packages.colored, { lit = false })
  -- In sRGB, three quarters of the light is 225, a half is 188 and a quarter is 137.
  local expected = { { 255, 0, 0 }, { 0, 0, 255 }, { 0, 255, 0 }, { 225, 0, 137 }, { 187, 188, 0 }, { 255, 0, 0 } }
  expected[7] = expected[1]
  for i, color in ipairs(expected) do
    t.near(color_at(i - 0.5), color, 2, "square " .. i)
  end
  t.equal({ model.mesh.face_count, helpers.warnings }, { 14, {} })
  model:remove()
  load(packages.colored, { lit = false, color = "#00ffff" })
  t.near(color_at(1.5), { 0, 255, 255 }, 1)
end)

t.case("a texture is wrapped as the file says, and its triangles keep their numbers", function()
  load(packages.textured)
  t.contains(only_warning(), "no part '/3D/a%20b.PNG'")
  pw.find("tile"):remove()
  local parts = packages.parts(packages.textured["3D/root.model"])
  parts["3D/a b.png"] = t.read(helpers.write_image(t.folder() .. "/a.png"))
  load(parts, { lit = false })
  -- Were it repeated, there would be blue at 1.25 and red at 1.75.
  t.near({ color_at(0.5), color_at(1.25), color_at(1.75) }, { { 0, 255, 0 }, { 255, 0, 0 }, { 0, 0, 255 } }, 2)
  t.equal(pw.pick(t.at { 1.8, 0.2, 0 }).face, 3)
end)

t.case("a Bambu Studio project has its names and filaments, and no modifiers", function()
  local model = load(packages.bambu, { lit = false })
  t.equal(helpers.names_of(model.children), { "Box & lid" })
  t.equal(helpers.names_of(model.children[1].children), { "box", "lid" })
  t.equal({ model:bounds() }, { { 0, 0, 0 }, { 2, 1, 0 } })
  t.near({ color_at(0.5), color_at(1.5) }, { { 0, 0, 255 }, { 255, 0, 0 } }, 1)
  t.contains(only_warning(), "colours painted in a slicer, modifiers")
end)

t.case("a PrusaSlicer project has a part for each printed volume", function()
  local model = load(packages.prusa, { lit = false })
  t.equal(helpers.names_of(model.children[1].children), { "leaf", "pin" })
  t.equal(helpers.faces_of(pw.find("pin").mesh), { [5] = { 9, 10, 11 }, [6] = { 9, 11, 12 } })
  t.near({ color_at(0.5), color_at(2.5) }, { { 255, 0, 0 }, { 0, 255, 0 } }, 1)
  t.contains(only_warning(), "support blockers")
end)

t.case("Cura's modifiers are left out", function()
  local modifier =
    '<object id="2"><metadatagroup><metadata name="cura:infill_mesh">%s</metadata></metadatagroup>%s</object>'
  for flag, width in pairs { True = 1, False = 2 } do
    local resources = SQUARE .. modifier:format(flag, squares("", ""))
    local model = helpers.load("m.3mf", package_of(resources, '<item objectid="1"/><item objectid="2"/>'))
    t.equal({ select(2, model:bounds()).x, #helpers.warnings }, { width, 2 - width })
  end
end)

t.case("a slicer's settings that are malformed cost only a warning", function()
  load(packages.parts(model_of(SQUARE), { ["Metadata/model_settings.config"] = "<config>\n<a b='&'/>" }))
  t.contains(only_warning(), "model_settings.config, line 2")
end)

t.case("what is left out is named once, and what is required is refused", function()
  local mesh = squares('pid="7" p1="0"'):gsub("</mesh>", "<b:beamlattice><b:beams/></b:beamlattice>%0")
  local resources = ('<object id="1">%s</object><object id="2">%s</object><b:object/>'):format(mesh, mesh)
  helpers.load("m.3mf", package_of(resources))
  t.equal(
    only_warning():match "left out: (.*)",
    "beam lattices, <b:object>, colours that are used but not defined, objects that the build does not place"
  )
  refuses(package_of(SQUARE, nil, 'requiredextensions="m b"'), "line 2", "requires", "beam lattices")
  refuses(package_of(SQUARE, nil, 'xmlns:x="urn:acme" requiredextensions="x"'), "urn:acme")
end)

t.case("a fault is told with its part, line and cause", function()
  for cause, resources in pairs {
    ["'v2' is 4, but the mesh has only 4 vertices"] = SQUARE:gsub('v2="1"', 'v2="4"'),
    ["'x' of <vertex> should be a number, but is '1,5'"] = SQUARE:gsub('x="1"', 'x="1,5"'),
    ["'x' of <vertex> should be a number, but is '1e999'"] = SQUARE:gsub('x="1"', 'x="1e999"'),
    ["'v1' of <triangle> should be a whole number"] = SQUARE:gsub('v1="0"', 'v1="-1"'),
    ["<vertex> has no 'z'"] = SQUARE:gsub(' z="0"', ""),
    ["two resources have the id 1"] = SQUARE .. SQUARE,
    ["the XML is cut off or malformed: mismatched tag"] = "<object id='1'>",
    ["object 1 contains itself"] = '<object id="1"><components><component objectid="1"/></components></object>',
    ["object 5 is not defined"] = '<object id="1"><components><component objectid="5"/></components></object>',
    ["the package has no part '/x'"] = '<object id="1"><components><component p:path="/x"/></components></object>',
    ["elements are nested more than 100 deep"] = ("<a>"):rep(200),
  } do
    refuses(package_of(resources), "3D/root.model, line 3: " .. cause)
  end
  refuses(package_of(SQUARE, '<item objectid="1" transform="1 0 0"/>'), "line 4: a transform has 12 numbers")
  refuses("solid cube", "not a 3MF file")
  refuses(packages.zip { ["a.txt"] = "text" }, "holds no 3MF model")
end)

t.case("a package is refused wherever it is cut, and when its bytes have changed", function()
  local bytes, text = packages.zip(packages.bambu), model_of(SQUARE)
  for size = 2, #bytes - 1, 7 do
    refuses(bytes:sub(1, size), "cut off or corrupt: ")
  end
  for size = 0, #text - 1, 23 do
    refuses(packages.zip(packages.parts(text:sub(1, size))), "3D/root.model, line", "cut off")
  end
  local whole = package_of(SQUARE)
  local checksum = whole:sub(15, 18):gsub("%W", "%%%0")
  refuses(whole:gsub(checksum, "ABCD"), "3D/root.model: the part cannot be unpacked: CRC")
end)

t.case("a small file cannot ask for endless work", function()
  local parts = packages.parts(model_of(SQUARE))
  refuses(packages.zip(parts, { ["3D/root.model"] = 1 << 30 }), "unpack to over 64 MB")
  refuses(packages.zip(parts, { ["3D/root.model"] = 100 }), "3D/root.model: the part cannot be unpacked")
  refuses(packages.zip(packages.parts '<!DOCTYPE m [<!ENTITY a "b">]><model>&a;</model>'), "DOCTYPE")
  refuses(package_of('<a b="' .. ("c"):rep(18 << 20)), "a tag is longer than 16 MB")
  local function chain(levels, copies)
    local objects = { SQUARE }
    for id = 2, levels do
      local components = ('<component objectid="%d"/>'):format(id - 1):rep(copies)
      objects[id] = ('<object id="%d"><components>%s</components></object>'):format(id, components)
    end
    return package_of(table.concat(objects), ('<item objectid="%d"/>'):format(levels))
  end
  refuses(chain(60, 2), "limit of nodes")
  refuses(chain(1001, 1), "nested more than 1000 deep")
  t.equal(helpers.load("m.3mf", chain(1000, 1)).mesh.face_count, 2)
end)
