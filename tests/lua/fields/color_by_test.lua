local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

local BLUE_TO_RED, GREY = { "blue", "red" }, { 128, 128, 128 }

-- The square from x = 60 to 260 in the window, with values that run from `low` on the left to `high` on the right.
local function sheet(low, high, color_by, props, array_type)
  local mesh = pw.mesh.new {
    vertices = { { -100, -100 }, { 100, -100 }, { 100, 100 }, { -100, 100 } },
    faces = { { 1, 2, 3, 4 } },
  }
  mesh:set_vertex_data("T", pw.array({ low, high, high, low }, { type = array_type }))
  color_by.data = "T"
  return stage.add({ mesh = mesh, color_by = color_by }):set(props or {})
end

local function share_at(x) return (x + 0.5 - 60) / 200 end

local function shows_ramp(x, share, note) stage.shows(x, 120, { 255 * share, 0, 255 * (1 - share) }, 1, note) end

-- The middle of each dark run across the sheet.
local function contours()
  t.frame()
  local found, start = {}, nil
  for x = 60, 260 do
    local dark = x < 260 and t.pixel(x, 120) < 200
    if dark and not start then start = x end
    if start and not dark then
      found[#found + 1], start = (start + x) / 2, nil
    end
  end
  return found
end

stage.each_view("values are interpolated first, and then mapped for each pixel", function()
  sheet(0, 1, { map = { "red", "lime", "blue" } })
  stage.shows(160, 120, { 0, 255, 0 }, 2)
  stage.shows(110, 60, { 127, 128, 0 }, 2)
  stage.shows(210, 200, { 0, 127, 128 }, 2)
end)

stage.case("the default map is viridis, over the data's range, and exact when unlit", function()
  local object = sheet(300, 820, {})
  object.color_by = "T"
  t.equal({ object.color_by, object:color_scale() }, {
    "T",
    { data = "T", on = "vertex", map = "viridis", log = false, range = { 300, 820 } },
  })
  stage.shows(159, 120, "#21908d", 1)
  object.color_by = { data = "T", range = { 400, 500 } }
  stage.shows(70, 120, "#440154")
  stage.shows(250, 120, "#fde725")
  object.color_by.map = "Viridis_r"
  stage.shows(250, 120, "#440154")
end)

stage.case("every named map is drawn as pw.color_map gives it", function()
  local object = sheet(0, 1, {})
  t.ok(#pw.color_maps() >= 12)
  for _, name in ipairs(pw.color_maps()) do
    object.color_by = { data = "T", map = name, bands = 5 }
    for i, color in ipairs(pw.color_map(name, 5)) do
      stage.shows(40 + 40 * i, 120, color:hex(), 0.51, name)
    end
  end
  t.equal(pw.color_map({ "black", "white" }, 3)[2]:hex(), "#808080")
end)

stage.case("data of any size and offset keeps its precision", function()
  for _, ends in ipairs { { 1.4e9, 1.4e9 + 1 }, { 0, 1e-60 }, { -1e200, 1e200 }, { -5, -4 } } do
    local object = sheet(ends[1], ends[2], { map = BLUE_TO_RED })
    for _, x in ipairs { 61, 111, 222 } do
      shows_ramp(x, share_at(x), tostring(ends[2]))
    end
    object:remove()
  end
end)

stage.case("constant data takes the middle of the map", function()
  for _, value in ipairs { 0, 7, 1e-40, -3e12 } do
    local object = sheet(value, value, { map = { "red", "lime", "blue" } })
    stage.shows(100, 100, "lime", 0.51, tostring(value))
    object:remove()
  end
end)

stage.case("a log scale maps the interpolated value", function()
  local object = sheet(1, 1000, { map = BLUE_TO_RED, log = true })
  for _, x in ipairs { 62, 80, 200 } do
    shows_ramp(x, math.log(1 + 999 * share_at(x), 10) / 3)
  end
  object.mesh:set_vertex_data("T", { -100, 100, 100, 10 })
  t.equal(object:color_scale().range, { 10, 100 })
  stage.shows(65, 215, "blue")
end)

stage.case("a vector is mapped by its length, or by one component", function()
  local object = sheet(0, 0, {})
  object.mesh:set_vertex_data("U", { { 3, 4, 0 }, { 3, 4, 0 }, { 3, 4, 0 }, { 3, 4, 0 } })
  for component, share in pairs { [false] = 0.5, [1] = 0.3, y = 0.4, z = 0 } do
    object.color_by = { data = "U", map = BLUE_TO_RED, range = { 0, 10 }, component = component }
    shows_ramp(100, share)
  end
end)

stage.case("a plateau between two bands is all of the upper one, with no contour on it", function()
  stage.open "perspective"
  sheet(0, 0, { map = BLUE_TO_RED, range = { -1, 1 }, bands = 2, contours = 2 }, { rotation = { 30, 40, 10 } })
  t.frame()
  stage.each_pixel(function(x, y) t.equal(stage.hex(x, y), "#ff0000") end, 130, 90, 190, 150)
end)

stage.case("contours cut the range into equal steps, or lie at given values", function()
  local object = sheet(0, 100, { map = { "white", "white" }, contours = 4 })
  t.near(contours(), { 110, 160, 210 }, 0.6)
  t.equal(object:color_scale().contours, { 25, 50, 75 })
  object.color_by.contours = { 10, 95, 400 }
  t.near(contours(), { 80, 250 }, 0.6)
  object.color_by = { data = "T", map = { "white", "white" }, contours = 2, log = true, range = { 1, 100 } }
  t.near(contours(), { 80 }, 0.6)
end)

stage.case("NaN is grey, and plays no part in the range", function()
  local object = sheet(2, 4, { map = BLUE_TO_RED })
  object.mesh:set { faces = { { 1, 2, 3 }, { 1, 3, 4 } } }
  object.mesh:set_vertex_data("T", 4, 0 / 0)
  t.equal(object:color_scale().range, { 2, 4 })
  stage.shows(70, 40, GREY)
  stage.shows(200, 200, { 255 * share_at(200), 0, 255 * (1 - share_at(200)) }, 1)
end)

stage.case("whole numbers and classes take the nearest vertex's value", function()
  local object = sheet(0, 2, { map = { "red", "lime", "blue" } }, nil, "u8")
  stage.shows(158, 50, "red")
  stage.shows(161, 190, "blue")
  object.mesh:set_vertex_data("T", { 7, -1000000, 3, 0 / 0 })
  object:set { color = "teal", color_by = { data = "T", colors = { [7] = "gold", [-1000000] = "navy", [5] = "red" } } }
  stage.shows(158, 122, "gold")
  stage.shows(161, 122, "navy")
  stage.shows(161, 117, "teal")
  stage.shows(158, 117, GREY)
  object.color_by.colors[3] = "pink"
  stage.shows(161, 117, "pink")
end)

stage.case("face data colours whole faces, polygons too", function()
  local object = stage.add { mesh = pw.mesh.rect { segments = 3 }, scale = 150 }
  object.mesh:set_face_data("q", { 0, 5, 10 })
  object.mesh:set_vertex_data("q", pw.array.zeros(8))
  object.color_by = { data = "q", on = "face", map = { "red", "lime", "blue" } }
  for i, color in ipairs { "red", "lime", "blue" } do
    stage.shows(37 + 50 * i, 50, color)
    stage.shows(83 + 50 * i, 190, color)
  end
  object.mesh:set_face_data("q", 1, 20) -- It moves the range, and so recolours the others.
  stage.shows(160, 120, "red")
end)

stage.case("lines and points are coloured", function()
  local mesh = pw.mesh.new { vertices = { { -100, 0 }, { 100, 0 } }, lines = { { 1, 2 } } }
  mesh:set_vertex_data("T", { 0, 1 })
  local line = stage.add { mesh = mesh, wire_width = 4, color_by = { data = "T", map = BLUE_TO_RED } }
  stage.shows(110, 120, { 64, 0, 191 }, 2)
  line.color_by = { data = "T", colors = { [0] = "gold", "teal" } }
  stage.shows(155, 120, "gold")
  stage.shows(165, 120, "teal")
  line.style = "points"
  stage.shows(60, 120, "gold")
  stage.shows(260, 120, "teal")
end)

stage.case("a large cloud is coloured, and follows an edit", function()
  local vertices, values = {}, {}
  for i = 1, 40000 do
    vertices[i], values[i] = { (i - 1) % 200 - 99.5, (i - 1) // 200 - 99.5, 0 }, (i - 1) % 200 + 0.5
  end
  local mesh = pw.mesh.new { vertices = vertices }
  mesh:set_vertex_data("T", values)
  stage.add { mesh = mesh, point_size = 1, color_by = { data = "T", map = BLUE_TO_RED, range = { 0, 200 } } }
  shows_ramp(111, share_at(111))
  mesh:set_vertex_data("T", pw.pick(111, 120).vertex, 200)
  stage.shows(111, 120, "red")
end)

stage.case("bare wires take the colours, and wires over faces keep their own", function()
  local object = sheet(0, 1, { map = BLUE_TO_RED }, { wire_width = 6 })
  for _, style in ipairs { "wire", "hidden_line" } do
    object.style = style
    stage.shows(160, 120, "black")
    stage.shows(110, 21, { 64, 0, 191 }, 2, style)
    stage.shows(110, 18, { 64, 0, 191 }, 4, style)
  end
  object.wire_color = "lime"
  stage.shows(110, 21, "lime")
  object.style = "solid_wire"
  stage.shows(110, 18, "lime")
  shows_ramp(110, share_at(110))
end)

stage.case("light only darkens, and keeps the hue", function()
  for _, crease_angle in ipairs { 0, 30 } do
    local ball = pw.add { mesh = "sphere", scale = 200, crease_angle = crease_angle }
    ball.mesh:set_vertex_data("T", pw.array.zeros(ball.mesh.vertex_count))
    ball.color_by = { data = "T", map = { "#c86400", "white" }, range = { 0, 1 } }
    t.frame()
    local least, most = 255, 0
    stage.each_pixel(function(x, y)
      local r, g, b = t.pixel(x, y)
      t.ok(b == 0 and math.abs(r - 2 * g) <= 2)
      least, most = math.min(least, r), math.max(most, r)
    end, 95, 55, 225, 185)
    t.ok(most <= 200 and most > 180 and least < 130)
    ball:remove()
  end
end)

stage.case("the object's alpha blends, and a marked face keeps its mark", function()
  local object = sheet(1, 1, { map = { "red", "red" } }, { color = { 0, 1, 0, 0.5 } })
  stage.shows(160, 120, { stage.byte(0.5), 0, 0 }, 1)
  object.color = "white"
  object.mesh:set_face_color(1, "gold")
  stage.shows(160, 120, "gold")
  object.mesh:set_face_color(1, nil)
  stage.shows(160, 120, "red")
end)

stage.case("the colours that a file has on all its faces do not hide its data", function()
  local file = t.write(
    t.folder() .. "/painted.ply",
    table.concat({
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1",
      "property list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar blue",
      "property float quality\nend_header\n-99 -99 0\n99 -99 0\n0 99 0\n3 0 1 2 0 255 0 1\n",
    }, "\n")
  )
  pw.load(file, { lit = false, color_by = { data = "quality", map = BLUE_TO_RED, range = { 0, 1 } } })
  stage.shows(160, 120, "red")
  t.raises(function() pw.load(file, { color_by = "qualty" }) end, "painted.ply", "'qualty'", "'quality'")
  t.equal(#pw.all(), 1)
end)

stage.case("objects that share a mesh have scales of their own, also once it has been drawn plain", function()
  local left = sheet(0, 1, {}, { scale = 0.5, x = -60 })
  left.color_by = nil
  stage.shows(100, 120, "white")
  left:clone { x = 60, color_by = { data = "T", map = BLUE_TO_RED, range = { -2, -1 } } }
  left.color_by = { data = "T", map = BLUE_TO_RED, range = { 2, 3 } }
  stage.shows(100, 120, "blue")
  stage.shows(220, 120, "red")
end)

stage.case("new values upload little more than themselves, past a million rows too", function()
  local mesh = pw.mesh.rect { segments = 100, rings = 100 }
  local values = pw.array.zeros(mesh.vertex_count, "f32")
  mesh:set_vertex_data("T", values)
  stage.add { mesh = mesh, scale = 200, color_by = { data = "T", map = BLUE_TO_RED, range = { 0, 1 } } }
  stage.shows(160, 120, "blue")
  pw.camera.position = { 0, 0, 301 }
  t.frame()
  local moving = pw.stats().uploaded_bytes
  mesh:set_vertex_data("T", values + 1)
  stage.shows(160, 120, "red")
  t.ok(pw.stats().uploaded_bytes - moving < 5 * mesh.vertex_count)

  local count = (1 << 20) + 3
  local vertices = pw.array.zeros(count, 3, "f32")
  vertices[count - 1], vertices[count] = { 100, 0, 1 }, { 0, 100, 1 }
  vertices[count - 2] = { 0, 0, 1 }
  local far = pw.mesh.new { vertices = vertices, faces = { { count - 2, count - 1, count } } }
  far:set_vertex_data("T", { count - 2, count - 1, count }, 1)
  stage.add { mesh = far, color_by = { data = "T", map = { "blue", "lime" }, range = { 0, 1 } } }
  stage.shows(170, 110, "lime")
end)

stage.case("a mistake is named, and changes nothing", function()
  local object = sheet(0, 1, { bands = 3 })
  local function refuses(value, ...)
    t.raises(function() object.color_by = value end, ...)
    t.raises(function() object:set { color_by = value } end, ...)
    t.raises(function() pw.add { mesh = object.mesh, color_by = value } end, ...)
  end
  refuses("t", "unknown mesh data 't'", "'T'")
  refuses({ data = "T", on = "face" }, "unknown face data 'T'")
  refuses({ data = "T", map = "virdis" }, "'viridis'")
  refuses({ data = "T", band = 3 }, "'bands'")
  refuses({ data = "T", component = 2 }, "component 2 of 'T', which has 1")
  refuses({ data = "T", range = { 2, 1 } }, "from low to high")
  refuses({ data = "T", range = { 0, 0 / 0 } }, "finite")
  refuses({ data = "T", range = { 0, 1 }, log = true }, "above 0")
  refuses({ data = "T", map = { "red" } }, "from 2 to 1024")
  refuses({ data = "T", map = { "red", "#0000ff80" } }, "opaque")
  refuses({ data = "T", colors = { [1.5] = "red" } }, "whole number")
  refuses({ data = "T", colors = { "red" }, bands = 2 }, "classes")
  refuses({ map = "jet" }, "color_by's data")
  refuses(3, "color_by must be")
  t.equal(object.color_by, { data = "T", bands = 3 })
end)

stage.case("the last class, NaN and no class look the same with few classes as with many", function()
  local dots = stage.add { mesh = pw.mesh.new { vertices = { { -20, 0 }, { 0, 0 }, { 20, 0 } } }, point_size = 8 }
  dots.mesh:set_vertex_data("class", { 1000, 0 / 0, -5 })
  for _, count in ipairs { 1, 254, 255 } do
    local colors = { [1000] = "red" }
    for class = 1, count - 1 do
      colors[class] = "blue"
    end
    dots.color_by = { data = "class", colors = colors }
    stage.shows(140, 120, "red")
    stage.shows(160, 120, "#808080")
    stage.shows(180, 120, "white")
  end
end)
