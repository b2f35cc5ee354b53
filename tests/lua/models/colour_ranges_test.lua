-- Colours in OBJ, PLY, STL and OFF files, under the names and in the ranges that programs give them.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local ORANGE = { 255, 102, 0 }
local VERTICES = "element vertex 6; float x; float y; float z; "
local FACES = "; element face 2; list uchar int vertex_indices"
local ROWS = "3 0 1 2\n3 3 4 5\n"
local CORNERS = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 2, 0, 0 }, { 3, 0, 0 }, { 2, 1, 0 } }

-- The lines of two triangles' vertices. Those of the first end with `left`, and those of the second with `right`.
local function vertices(prefix, left, right)
  return samples.each(
    CORNERS,
    function(corner, i) return ("%s%s %s\n"):format(prefix, table.concat(corner, " "), i <= 3 and left or right) end
  )
end

-- What the two triangles show.
local function shown(name, bytes, props)
  local model = helpers.load(name, bytes, props)
  model.lit = false
  helpers.look_at(1.5, 0.5, 4)
  local colors = { helpers.pixel_at { 0.3, 0.3, 0 }, helpers.pixel_at { 2.3, 0.3, 0 } }
  model:remove()
  return colors
end

local function rgb(type) return ("%s red; %s green; %s blue"):format(type, type, type) end

t.case("the range of a file's colours is that of all of them, so a dark one stays dark", function()
  for _, case in ipairs {
    { "1 0.4 0", "0.004 0.004 0.004", "float" },
    { "1.02 0.4 0", "0.004 0.004 0.004", "double" },
    { "1 0.4 0", "0.004 0.004 0.004", "uchar" },
    { "255 102 0", "1 1 1", "uchar" },
    { "255 102 0", "1 1 1", "ushort" },
    { "255.0 102.2 0.0", "1.0 1.0 1.0", "float" },
    { "65535 26214 0", "255 255 255", "ushort" },
    { "65535 26214 0", "255 255 255", "int" },
    { "65535.0 26214.0 0", "255 255 255", "float" },
  } do
    local left, right = case[1], case[2]
    for name, bytes in pairs {
      ["m.obj"] = vertices("v ", left, right) .. "f 1 2 3\nf 4 5 6\n",
      ["m.off"] = "COFF\n6 2 0\n" .. vertices("", left, right) .. ROWS,
      ["m.ply"] = helpers.ply(VERTICES .. rgb(case[3]) .. FACES, vertices("", left, right) .. ROWS),
      ["faces.ply"] = helpers.ply(
        VERTICES .. FACES:sub(3) .. ";" .. rgb(case[3]),
        vertices("", "", "") .. ("3 0 1 2 %s\n3 3 4 5 %s\n"):format(left, right)
      ),
    } do
      t.near(shown(name, bytes), { ORANGE, { 1, 1, 1 } }, 1, name .. ": " .. left)
    end
  end
end)

t.case("binary PLY colours under other names and types, and packed as PCL does", function()
  for _, case in ipairs {
    { "uchar R; uchar G; uchar B", "\255\102\0" },
    { "char diffuse_red; char diffuse_green; char diffuse_blue", "\255\102\0" },
    { "uchar Blue; uchar Green; uchar Red; uchar Alpha", "\0\102\255\0" },
    { rgb "short", samples.pack("<I2", { 65535, 26214, 0 }) },
    { rgb "float" .. "; float alpha", samples.pack("<f", { 255, 102, 0, 1 }) },
    { "float rgb", "\0\102\255\0" },
    { "uint rgba", "\0\102\255\255" },
    { "float rgb", "\0\102\153\255", { 153, 102, 0 } }, -- As a float, it is a signalling NaN.
  } do
    local body = samples.each(CORNERS, function(corner) return samples.pack("<f", corner) .. case[2] end)
    body = body .. ("<Bi4i4i4Bi4i4i4"):pack(3, 0, 1, 2, 3, 3, 4, 5)
    local bytes = helpers.ply(VERTICES .. case[1] .. FACES, body, "binary_little_endian")
    t.near(shown("m.ply", bytes)[1], case[3] or ORANGE, 1, case[1])
    helpers.warned(helpers.warnings)
  end
  local as_float = ("%.9g"):format((("<f"):unpack "\0\102\255\0"))
  local text = helpers.ply(VERTICES .. "float rgb" .. FACES, vertices("", as_float, 0xFF0000FF) .. ROWS)
  t.near(shown("m.ply", text), { ORANGE, { 0, 0, 255 } }, 1)
end)

t.case("face data that is called rgb stays face data", function()
  local path = t.folder() .. "/triangle.ply"
  local triangle = pw.add { mesh = pw.mesh.new { vertices = CORNERS, faces = { { 1, 2, 3 } } } }
  triangle.mesh:set_face_data("rgb", 1, 7)
  pw.save(path, triangle)
  t.equal(pw.load(path).mesh:face_data("rgb", 1), 7)
end)

t.case("ZBrush's polypaint, a NaN colour, and MeshLab's order in OFF", function()
  local faces, paint = "f 1 2 3\nf 4 5 6\n", "#MRGB " .. ("ffff6600"):rep(3) .. "000000FF\n#MRGB ff0000ffff0000ff\n"
  t.near(shown("m.obj", vertices("v ", "", "") .. paint .. faces), { ORANGE, { 0, 0, 255 } }, 1)
  shown("m.obj", vertices("v ", "", "") .. "#MRGB ffff6600\n" .. faces)
  helpers.warned(helpers.warnings, "1 of them for 6 vertices")
  t.near(shown("m.obj", vertices("v ", "1 0.4 0", "nan nan nan") .. faces), { ORANGE, { 255, 255, 255 } }, 1)
  for keyword, values in pairs { NCOFF = "255 102 0 255 0 0 1", CNOFF = "0 0 1 255 102 0 255" } do
    t.near(shown("m.off", keyword .. "\n6 2 0\n" .. vertices("", values, values) .. ROWS)[1], ORANGE, 1)
  end
  local mixed = "OFF\n6 2 0\n" .. vertices("", "", "") .. "3 0 1 2 255 102 0\n3 3 4 5 0.0 0.0 1.0\n"
  t.near(shown("m.off", mixed), { ORANGE, { 0, 0, 255 } }, 1)
end)

t.case("the colours of STL facets, in each custom", function()
  local function stl(title, left, right)
    return helpers.stl(title, { { 0, 0, 0, 1, 0, 0, 0, 1, 0, left }, { 2, 0, 0, 3, 0, 0, 2, 1, 0, right } })
  end
  local red, green, blue = { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }
  local plain = shown("m.stl", stl("", 0, 0))[1]
  t.equal(shown("m.stl", stl("VisCAM", 0xFC00, 0x801F)), { red, blue })
  t.equal(shown("m.stl", stl("VisCAM", 0xFC00, 0x2020)), { red, plain })
  t.equal(shown("m.stl", stl("COLOR=\0\255\0\255,MATERIAL=", 0x001F, 0x8000)), { red, green })
  t.equal(shown("m.stl", stl("STLB ATF 2.0 COLOR=\0\255\0\255", 0, 0)), { green, green })
  t.equal(shown("m.stl", stl("COLOR=\127\127\127 MATERIAL=", 0x801F, 0xFC00)), { red, blue })
  t.equal(shown("m.stl", stl("VisCAM", 0xFC00, 0x801F), { color = "#00ff00" }), { green, green })
  t.equal(helpers.load("m.stl", stl("VisCAM", 0xFC00, 0xFC00)).color, { 1, 0, 0, 1 })
  local text = samples.files["text.stl"]:gsub("\n", "\ncolor 0 0 1\n", 1)
  t.equal(helpers.load("m.stl", text).color, { 0, 0, 1, 1 })
end)

t.case("filler colours neither cover nor darken a texture or vertex colours", function()
  local folder = t.folder()
  t.write(folder .. "/a.ppm", "P6 1 1 255\n\255\102\0")
  t.write(folder .. "/m.mtl", "newmtl a\nmap_Kd a.ppm\n")
  local function textured(comment, left, right)
    local header = comment .. "comment TextureFile " .. folder .. "/a.ppm;" .. VERTICES .. rgb "uchar" .. FACES
    local rows = ("3 0 1 2 0 %s\n3 3 4 5 6 0 0 1 0 0 1 %s\n"):format(left, right)
    local body = vertices("", "192 192 192", "192 192 192") .. rows
    return shown("m.ply", helpers.ply(header .. "; list uchar float texcoord;" .. rgb "uchar", body))
  end
  local white = "255 255 255"
  t.equal(textured("", white, white), { ORANGE, ORANGE })
  t.equal(textured("", "128 128 128", "128 128 128"), { ORANGE, ORANGE })
  t.equal(textured("", white, "0 0 255"), { ORANGE, { 0, 0, 255 } })
  t.equal(textured("comment Written by Pickwire;", white, white)[2], { 255, 255, 255 })

  local obj = vertices("v ", "0.75 0.75 0.75", "0.75 0.75 0.75") .. "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\nf 4/1 5/1 6/1\n"
  t.equal(shown("m.obj", "mtllib " .. folder .. "/m.mtl\n" .. obj)[1], ORANGE)
  local body = vertices("", "255 102 0", "0 0 255") .. ROWS:gsub("\n", " 255 255 255\n")
  t.equal(shown("m.ply", helpers.ply(VERTICES .. rgb "uchar" .. FACES .. ";" .. rgb "uchar", body))[1], ORANGE)
  t.equal(shown("m.off", "COFF\n6 2 0\n" .. body)[1], ORANGE)
end)

t.case("an MTL's d decides over Tr in either order, and Kd may run to 255", function()
  local function color(lines)
    local folder = t.folder()
    t.write(folder .. "/m.mtl", "newmtl a\n" .. lines:gsub("; ", "\n"))
    local text = "mtllib m.mtl\n" .. vertices("v ", "", "") .. "usemtl a\nf 1 2 3\n"
    return pw.load(t.write(folder .. "/m.obj", text)).color
  end
  for _, lines in ipairs {
    "Kd 1 0.4 0; d 0.25; Tr 0.25",
    "Tr 0.25; d -halo 0.25; Kd 255 102 0",
    "Tr 0.75; KD 1 0.4 0",
  } do
    t.near(color(lines), { 1, 0.4, 0, 0.25 }, 1e-6, lines)
  end
  t.equal(color "Tr 0.5; d 1", color "Ns 10")
end)
