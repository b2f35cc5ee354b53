-- Clouds of more than 32,768 points, which are drawn and selected through a structure of their own. They must look and
-- pick just like the same points in several small meshes, which are not.
local core = require "pickwire.core"
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local stage, between, one_of, vector = scenes.stage, scenes.between, scenes.one_of, scenes.vector
local SEEDS = tonumber((...)) or 1 -- For a longer run: pickwire test FILE -- 20
local COUNT, WIDTH, HEIGHT = 36000, 96, 72

-- Each gives a point within about 1 of the origin.
local SHAPES = {
  hills = function()
    local x, z = between(-1, 1), between(-1, 1)
    return x, 0.3 * math.sin(4 * x) * math.cos(3 * z) + (math.random() < 0.2 and between(0, 0.4) or 0), z
  end,
  sheet = function() return between(-1, 1), between(-1, 1), 0 end,
  -- Dense in the middle, as around a scanner, with some points repeated.
  scan = function(i)
    local reach = math.random() ^ 6
    if i % 50 == 0 then return 0.1, 0.2, 0.3 end
    return reach * between(-1, 1), reach * between(-1, 1), reach * between(-1, 1)
  end,
}

local known = {}

-- As PLY has them. A point's colour tells its number.
local function records_of(shape)
  if not known[shape] then
    math.randomseed(#shape)
    known[shape] = {}
    for i = 1, COUNT do
      known[shape][i] = ("<fff"):pack(SHAPES[shape](i)) .. string.char(i & 255, i >> 8, 200)
    end
  end
  return known[shape]
end

local HEADER = [[
ply
format binary_little_endian 1.0
element vertex %d
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
end_header
]]

local function add(shape, props, first, last)
  first, last = first or 1, last or COUNT
  local bytes = HEADER:format(last - first + 1) .. table.concat(records_of(shape), "", first, last)
  local object = pw.load(t.write(t.folder() .. "/cloud.ply", bytes), { point_size = 2 })
  object:set(props or {})
  return object
end

local function open(camera)
  t.resize(WIDTH, HEIGHT)
  pw.window.background, pw.window.simplify = "black", false
  pw.camera:set { position = { 1, 1.5, 2.5 }, target = { 0, 0, 0 }, height = 2.5 }
  pw.camera:set(camera or {})
end

local function check_picks(note)
  t.frame()
  pw.pick_area { rect = { 0, 0, WIDTH, HEIGHT / 2 } } -- Half of the IDs are drawn at once, and the rest pick by pick.
  local hits = 0
  for y = 0.5, HEIGHT, 5 do
    for x = y % 3, WIDTH, 3 do
      local r, g, b = t.pixel(x, y)
      local hit = pw.pick(x, y, { reach = 0 })
      t.equal(hit and hit.vertex, b == 200 and r + 256 * g or nil, ("%s, at %g, %g"):format(note, x, y))
      hits = hits + (hit and 1 or 0)
    end
  end
  return hits
end

local function same_as_plain(note)
  local quick = stage.picture()
  core.draw_plainly(true)
  pw.window.background = "red"
  t.frame()
  pw.window.background = "black"
  stage.same_picture(quick, stage.picture(), note)
  core.draw_plainly(false)
end

local ORTHOGRAPHIC = { projection = "orthographic" }
local HALF = { { point = { 0.1, 0, 0 }, normal = { 1, 0.3, 0.2 } } }
local VIEWS = {
  { "from above", "hills" },
  { "with the smallest points", "hills", { point_size = 1 }, ORTHOGRAPHIC },
  { "with large points, clipped", "hills", { point_size = 7, clip = HALF } },
  { "from within", "hills", { layer = 2 }, { position = { 0.1, 0.3, 0.2 }, near = 0.2, far = 1 } },
  { "with a coarse depth", "hills", {}, { near = 0.0001, far = 1000 } },
  { "flat and square on", "sheet", { point_size = 3 }, { position = { 0, 0, 3 }, projection = "orthographic" } },
  { "on the screen", "sheet", { space = "screen", position = { 40, 30 }, scale = 35 } },
  { "dense in one place", "scan", { scale = { 2, 1, -1 } } },
  { "drawn last", "hills", { depth_test = "always" } },
  {
    "at survey coordinates",
    "hills",
    { position = { 5e5, 300, 4e6 } },
    { position = { 5e5 + 1, 301, 4e6 + 2 }, target = { 5e5, 300, 4e6 } },
  },
}

for _, view in ipairs(VIEWS) do
  local name, shape, props, camera = table.unpack(view)
  t.case("picks equal the picture, and that equals a plain drawing: " .. name, function()
    open(camera)
    add(shape, props)
    t.ok(check_picks(name) > 30)
    same_as_plain(name)
  end)
end

for seed = 1, SEEDS do
  t.case("the same from anywhere, seed " .. seed, function()
    open()
    local cloud = add(seed % 2 == 1 and "hills" or "scan")
    math.randomseed(seed)
    for round = 1, 3 do
      pw.camera:set { position = vector(2), target = vector(0.3), projection = one_of(stage.PROJECTIONS) }
      cloud:set { point_size = between(1, 6), rotation = vector(180), clip = math.random() < 0.3 and HALF or {} }
      check_picks("round " .. round)
      same_as_plain("round " .. round)
    end
  end)
end

local LOOKS = {
  plain = function() return {} end,
  clipped = function() return { clip = HALF, point_size = 5, color = "#ff8080" } end,
  outlined = function() return { outline = true } end,
  shaded = function()
    local source = [[
      vec3 displace(vec3 p) { return p + vec3(0, 0.2 * p.x, 0); }
      vec4 surface(Surface s) { if (fract(2.0 * s.position.x) < 0.3) discard; return s.color.gbra; }]]
    return { shader = pw.shader(t.write(t.folder() .. "/holes.glsl", source)) }
  end,
}

for name, look in pairs(LOOKS) do
  t.case("it looks like the same points in small meshes: " .. name, function()
    open { near = 1, far = 8 }
    pw.add { mesh = "box", scale = 0.6 }
    local props = look()
    local outline = props.outline
    local whole = add("hills", props)
    local picture = stage.picture()
    whole:remove()
    local group = pw.add { outline = outline }
    props.parent, props.outline = group, nil
    add("hills", props, 1, COUNT // 2)
    add("hills", props, COUNT // 2 + 1, COUNT)
    t.ok(stage.differences(picture, stage.picture(), 1) <= 4) -- Points that tie in depth may come in another order.
  end)
end

t.case("every layer of a translucent cloud shows, and a pick finds the nearest", function()
  stage.open()
  local vertices = {}
  for i = 0, 39999 do
    vertices[i + 1] = { i % 100 - 49.5, i // 100 % 100 - 49.5, 10 * (i // 10000) }
  end
  stage.add { mesh = pw.mesh.new { vertices = vertices }, point_size = 1, color = { 1, 1, 1, 0.25 } }
  local grey = stage.byte(1 - 0.75 ^ 4)
  stage.shows(160, 119, { grey, grey, grey }, 2)
  t.equal(pw.pick(160, 119).vertex, 30000 + 50 * 100 + 50 + 1)
end)

t.case("a mesh's vertices in the points style", function()
  stage.open()
  local grid =
    stage.add { mesh = pw.mesh.rect { segments = 200, rings = 200 }, scale = 2000, style = "points", point_size = 4 }
  local hit = pw.pick(180, 90)
  t.near(hit.position, { 20, 30, 0 }, 1e-3)
  t.near(grid.mesh:vertex(hit.vertex), { 0.01, 0.015, 0 }, 1e-6)
  stage.shows(185, 95, "black")
end)

t.case("moved vertices show where they are, however many move", function()
  open()
  local mesh = add("hills").mesh
  t.frame()
  for _, count in ipairs { 1, 20, 2000 } do
    for _ = 1, count do
      mesh:set_vertex(math.random(COUNT), vector(0.6))
    end
    mesh:set_vertex(COUNT, { 0.3, 0.65, 0.9 - count / 1e4 })
    t.equal(pw.pick(pw.camera:project(mesh:vertex(COUNT))).vertex, COUNT)
    check_picks(count .. " moved")
    same_as_plain(count .. " moved")
  end
  local spiral = {}
  for i = 1, COUNT do
    spiral[i] = { i / COUNT * math.cos(i), 0, i / COUNT * math.sin(i) }
  end
  mesh:set { vertices = spiral }
  t.ok(check_picks "all moved" > 30)
end)

-- Worked out from each vertex's own place in the window.
local function vertices_where(cloud, accepts)
  local list = {}
  for i = 1, COUNT do
    local point = cloud.mesh:vertex(i)
    local x, y = pw.camera:project(point)
    if x and accepts(math.floor(x) + 0.5, math.floor(y) + 0.5, point) then list[#list + 1] = i end
  end
  return list
end

local function selected(query)
  query.element = "vertex"
  local found = pw.pick_area(query)[1]
  return found and found.elements or {}
end

t.case("an area selects through it, by the file's numbers", function()
  open()
  local cloud = add "hills"
  local function in_circle(x, y) return (x - 50) ^ 2 + (y - 40) ^ 2 < 22 ^ 2 end
  local want = vertices_where(cloud, in_circle)
  t.ok(#want > 5000 and #want < COUNT - 5000)
  t.equal(selected { circle = { 50, 40, 22 }, through = true }, want)
  t.equal(selected({ circle = { 50, 40, 22 }, through = true, array = true }):list(), want)
  t.equal(selected { rect = { 0, 0, 3, 3 }, through = true }, {})
  t.equal(pw.pick_area { rect = { 0, 0, WIDTH, HEIGHT }, element = "edge", through = true }, {})

  cloud.clip = { { point = { 0.25, 0, 0 }, normal = { 1, 0, 0 } } }
  t.equal(
    selected { circle = { 50, 40, 22 }, through = true },
    vertices_where(cloud, function(x, y, point) return in_circle(x, y) and point.x <= 0.25 end)
  )
end)

t.case("a lasso cuts between the points of one pixel", function()
  open { position = { 0, 0, 3 }, projection = "orthographic", height = 3.6 } -- 20 points for each unit.
  local lasso = { { 48, 21 }, { 63, 36 }, { 48, 51 }, { 33, 36 } }
  for _, last in ipairs { COUNT, 5000 } do
    local cloud, want = add("sheet", {}, 1, last), {}
    for i = 1, last do
      local point = cloud.mesh:vertex(i)
      if math.abs(point.x) + math.abs(point.y) < 0.75 then want[#want + 1] = i end
    end
    t.equal(selected { lasso = lasso, through = true }, want)
    cloud:remove()
  end
end)

t.case("an area leaves out the points that a wall hides", function()
  open { position = { 0, 0, 3 }, projection = "orthographic" }
  local cloud = add "sheet"
  pw.add { mesh = "rect", position = { 2, 0, 1 }, scale = 4, pick = "block" }
  local found, is_found = selected { rect = { 0, 0, WIDTH, HEIGHT } }, {}
  for _, vertex in ipairs(found) do
    is_found[vertex] = true
  end
  for i = 1, COUNT do
    local x = cloud.mesh:vertex(i).x
    if math.abs(x) > 0.04 and (is_found[i] or false) ~= (x < 0) then t.ok(false, "vertex " .. i) end
  end
  t.near(#found, COUNT / 2, 800)
end)

t.case("as an object, an area touches it by any point and holds it by all", function()
  open { position = { 0, 0, 3 }, projection = "orthographic", height = 3.6 } -- 20 points for each unit.
  local cloud = add("sheet", { rotation = 45 })
  t.equal(pw.pick_area { rect = { 48, 36, 2, 2 }, through = true }, { cloud })
  t.equal(pw.pick_area { rect = { 20, 8, 8, 8 }, through = true }, {})
  t.equal(pw.pick_area { circle = { 48, 36, 30 }, inside = true }, { cloud })
  t.equal(pw.pick_area { circle = { 48, 36, 26 }, inside = true }, {})
end)

t.case("a moving view draws few of the points, with no holes, and then all", function()
  open()
  add("hills", { color = "white", scale = 0.3, point_size = 3 })
  t.frame()
  pw.camera.position = { 1.1, 1.5, 2.5 }
  local full, all = stage.picture(), pw.stats().vertices
  pw.camera.position = { 1, 1.5, 2.5 }
  t.frame()
  pw.window.simplify = true
  pw.camera.position = { 1.1, 1.5, 2.5 }
  local thinned = stage.picture()
  t.ok(pw.stats().vertices < 0.7 * all, pw.stats().vertices .. " of " .. all)
  local inner = 0
  for i = 2 * WIDTH + 1, #full - 2 * WIDTH do
    if math.min(full[i], full[i - 2], full[i + 2], full[i - 2 * WIDTH], full[i + 2 * WIDTH]) > 0 then
      inner = inner + 1
      t.ok(thinned[i] > 0, "a hole at pixel " .. i)
    end
  end
  t.ok(inner > 100)
  t.settle()
  stage.same_picture(full, stage.picture())
end)

t.case("labels show on the points that were selected, and are undone", function()
  open()
  local cloud = add "hills"
  cloud.mesh:set_vertex_data("class", pw.array.zeros(COUNT, "u8"))
  cloud.color_by = { data = "class", colors = { [9] = "#00ff00" } }
  local before = stage.picture()
  local chosen = selected { rect = { 0, 0, WIDTH / 2, HEIGHT }, through = true, array = true }
  pw.action("label", function() cloud.mesh:set_vertex_data("class", chosen, 9) end)
  pw.run "label"
  local after = stage.picture()
  for i, pixel in ipairs(before) do
    local column = (i - 1) % WIDTH
    if math.abs(column + 0.5 - WIDTH / 2) > 1 then
      t.equal(after[i], pixel > 0 and column < WIDTH / 2 and 0x00ff00 or pixel)
    end
  end
  pw.undo()
  stage.same_picture(before, stage.picture())
end)

t.case("a graphics card gets each point once, and then only what changes", function()
  open()
  local cloud = add "hills"
  local function uploaded()
    t.frame()
    return pw.stats().uploaded_bytes
  end
  uploaded()
  if pw.stats().path ~= "hardware" then return end
  pw.camera.position = { 2, 1, 2 }
  t.equal(uploaded(), 0)
  cloud.mesh:set_vertex(7, { 0, 0.2, 0 })
  t.equal(uploaded(), 128 * 20) -- One block.
  cloud.mesh:set_vertex_data("class", pw.array.zeros(COUNT, "u8"))
  cloud.color_by = { data = "class", colors = { [9] = "#00ff00" } }
  uploaded()
  cloud.mesh:set_vertex_data("class", { 5, 6 }, 9)
  t.equal(uploaded(), 1024) -- One page of the data, with a byte for each class.
end)

-- With PICKWIRE_GL=minimum, a card has room for only one and a half of these.
t.case("clouds that take turns, or do not all fit on the card, look the same", function()
  open()
  local clouds = { add("hills", { x = -0.5 }), add("scan", { x = 0.5, y = 0.5 }), add("sheet", { z = -1 }) }
  local all = stage.picture()
  for _, shown in ipairs(clouds) do
    for _, cloud in ipairs(clouds) do
      cloud.visible = cloud == shown
    end
    t.ok(check_picks "alone" > 10)
  end
  clouds[1].visible, clouds[2].visible = true, true
  stage.same_picture(all, stage.picture())
end)

t.case("one point far from the others neither hides nor merges them", function()
  open { near = 1, far = 8 }
  local cloud = add "hills"
  cloud.mesh:set_vertex(1, { 0, 1e12, 0 })
  t.ok(check_picks "with a stray point" > 30)
  same_as_plain "with a stray point"
end)

t.case("a cloud that was sorted while it loaded in the background", function()
  open()
  local path = t.write(t.folder() .. "/cloud.ply", HEADER:format(COUNT) .. table.concat(records_of "hills"))
  local loading = pw.load_async(path, { point_size = 2 }, function(_, problem) t.equal(problem, nil) end)
  repeat
    t.settle()
  until loading.done
  t.ok(check_picks "loaded" > 30)
end)
