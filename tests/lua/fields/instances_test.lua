local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

-- Three squares of side 20, at 100, 160 and 220 across the window.
local function row(columns, props)
  local instances = { position = { { -60, 0, 0 }, { 0, 0, 0 }, { 60, 0, 0 } }, scale = 20 }
  for key, value in pairs(columns or {}) do
    instances[key] = value
  end
  return stage.add({ scale = 1, instances = instances }):set(props or {})
end

local function anywhere(reach)
  return { reach * (2 * math.random() - 1), reach * (2 * math.random() - 1), reach * (2 * math.random() - 1) }
end

stage.each_view("instances look and pick as so many objects do", function()
  local columns, root = { position = {}, rotation = {}, scale = {}, color = {} }, { rotation = { 10, 20, 30 }, x = 9 }
  local group, rows = pw.add(root), {}
  for i = 1, 30 do
    local props = { position = anywhere(90), rotation = anywhere(180), scale = anywhere(50) }
    props.color = { math.random(), math.random(), 0.5, i % 5 == 0 and 0.5 or 1 }
    for key, value in pairs(props) do
      columns[key][i] = value
    end
    props.mesh, props.parent = "cone", group
    rows[pw.add(props)] = i
  end
  local function picks(row_of)
    local found = {}
    for k = 1, 60 do
      local hit = pw.pick(70 + 37 * k % 180, 30 + 53 * k % 180)
      found[k] = hit and { row_of(hit), hit.face, hit.position } or false
    end
    return found
  end
  t.settle()
  local picture, hits, bounds = stage.picture(), picks(function(hit) return rows[hit.object] end), { group:bounds() }
  group:remove()
  local object = pw.add(root):set { mesh = "cone", instances = columns }
  t.settle()
  stage.same_picture(stage.picture(), picture, "instances and objects")
  t.near(picks(function(hit) return hit.object == object and hit.instance end), hits)
  t.near({ object:bounds() }, bounds)
end)

stage.case("they are one object", function()
  local object, clicked = row({ position = { { 0, 0, 0 }, { 0, 0, 5 }, { 60, 0, 0 } } }, { tags = { "row" } }), nil
  pw.bind("click", "row", function(e) clicked = { e.object, e.hit.instance } end)
  t.click(160, 120)
  t.equal(clicked, { object, 2 })
  t.equal({ pw.all(), object.children, pw.stats().objects, pw.stats().triangles }, { { object }, {}, 1, 6 })
  t.equal(#pw.pick_all(160, 120), 1)
  t.equal(pw.pick(160, 120, { ignore = object }), nil)
  t.equal(pw.raycast({ 60, 0, 9 }, { 0, 0, -1 }, { tag = "row" }).instance, 3)
  object.visible = false
  t.equal(stage.ink(), 0)
  object:set { visible = true, clip = { { point = { 0, 0, 0 }, normal = { -1, 0, 0 } } } }
  t.near(stage.ink(), 600, 1e-6)
  object:remove()
  t.equal({ stage.ink(), pw.stats().triangles }, { 0, 0 })
end)

stage.case("areas list instances, objects and elements once each", function()
  local object, other = row(), stage.add { scale = 10, x = 30 }
  local function area(options)
    options.rect = options.rect or { 150, 100, 65, 40 }
    return pw.pick_area(options)
  end
  t.equal(area { element = "instance" }, { { object = object, elements = { 2, 3 } } })
  t.equal(area { element = "instance", through = true, array = true }, { { object = object, elements = { 2, 3 } } })
  t.equal(area({ element = "instance", inside = true, rect = { 145, 100, 70, 40 } })[1].elements, { 2 })
  t.equal(area {}, { object, other })
  t.equal(area { inside = true, rect = { 145, 100, 100, 40 } }, { other })
  t.equal(area { inside = true, rect = { 80, 100, 160, 40 } }, { object, other })
  t.equal(area { element = "face", ignore = other }, { { object = object, elements = { 1 } } })
end)

stage.case("a direction turns +Y, whatever its length, and an arrow starts at its position", function()
  for _, direction in ipairs { { 3, 0, 0 }, { 0, 1e-9, 0 }, { 0, -2, 0 }, { 1e-7, -1, 0 }, { -5, 2, 7 } } do
    local along, start = pw.vec3(direction):normalized(), pw.vec3(10, 20, 30)
    local arrow = pw.add { mesh = "arrow", instances = { position = { start }, direction = { direction }, scale = 50 } }
    local tail = pw.raycast(start - along * 5, along)
    t.near({ tail.position, tail.normal, tail.front }, { start, -along, true })
    local aside = along:cross({ 1, 2, 3 }):normalized() * 1e-3
    t.near(pw.raycast(start + along * 60 + aside, -along).distance, 10, 0.01)
    arrow:remove()
  end
end)

stage.case("a column is a list, an Array or one value for all", function()
  local object = row { color = { "red", "#00ff00", { 0, 0, 1 } }, scale = { 10, 20, 30 } }
  t.near(stage.extent(), { 95, 105, 235, 135 }, 1e-9)
  stage.shows(160, 120, "lime")
  object.instances.color = pw.array({ { 255, 0, 0 }, { 0, 0, 128 }, { 0, 0, 0 } }, { type = "u8" })
  stage.shows(160, 120, "navy")
  object.instances =
    { position = pw.array { { -50, 0 }, { 50, 0 } }, scale = { 40, 10, 1 }, rotation = 90, color = "gold" }
  t.near(stage.extent(), { 105, 100, 215, 140 }, 1e-9)
  stage.shows(210, 120, "gold")
  object.instances.rotation = { pw.quat(), pw.quat() }
  t.near(stage.extent(), { 90, 115, 230, 125 }, 1e-9)
  t.equal(object.instances.position, { { -50, 0 }, { 50, 0 } })
end)

stage.case("rows come and go, and those with a NaN or no direction are left out", function()
  local object = row { direction = { { 0, 1, 0 }, { 0, 0, 0 }, { 0, 1, 0 } }, scale = { 20, 20, 0 / 0 } }
  t.near(stage.extent(), { 90, 110, 110, 130 }, 1e-9)
  t.equal({ object:bounds() }, { { -70, -10, 0 }, { -50, 10, 0 } })
  object.instances = { position = {} }
  t.equal(stage.ink(), 0)
  local later = stage.add { scale = 10, y = 50 }
  object.instances = { position = { { 0, 0 }, { 0, 0 }, { 0, 0 }, { 0, 0 } }, scale = 20 }
  t.equal({ pw.pick(160, 120).instance, stage.picked(160, 70) }, { 4, later })
  object.instances = nil
  t.equal({ object:bounds() }, { { -0.5, -0.5, 0 }, { 0.5, 0.5, 0 } })
end)

stage.case("instances show the mesh's edits, data and warp, and one label", function()
  local object = row(nil, { mesh = pw.mesh.rect() })
  t.frame()
  object.mesh:set_vertex_data("U", { { 0, 1 }, { 0, 1 }, { 0, 1 }, { 0, 1 } })
  object:set { warp = "U", color_by = { data = "U", map = { "blue", "red" }, range = { 0, 1 } } }
  stage.shows(220, 100, "red")
  object:set { warp = { data = "U", scale = 2 }, text = "A" }
  object.mesh:set_face_color(1, "gold")
  stage.shows(100, 80, "gold")
  t.ok(stage.ink(160, 120, 180, 140) > 5)
  t.equal(stage.ink(220, 120, 240, 140), 0)
  t.equal({ pw.pick(163, 126).object, pw.pick(163, 126).instance }, { object })
end)

stage.case("a mistake is named, and changes nothing", function()
  local object, two = row(), { { 0, 0, 0 }, { 1, 0, 0 } }
  local function refuses(value, ...)
    t.raises(function() object.instances = value end, ...)
  end
  refuses({ scale = 2 }, "needs a position")
  refuses({ position = two, scale = { 1, 2, 3, 4 } }, "2 positions", "4 rows of scale")
  refuses({ position = { 1, 2, 3 } }, "each position of instances must be a vector")
  refuses({ position = two, direction = two, rotation = two }, "not both")
  refuses({ position = two, colour = "red" }, "'color'")
  refuses({ position = two, color = { "red", "rde" } }, "'rde'")
  refuses({ position = pw.array.zeros((1 << 22) + 1, 2, "u8") }, "at most 4194304")
  t.equal(#object.instances.position, 3)
end)
