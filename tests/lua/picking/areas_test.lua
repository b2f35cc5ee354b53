-- Area selection in each of its modes, against single picks and brute force.
local pw = require "pickwire"
local reference = require "reference"
local scenes = require "scenes"
local t = require "pickwire.test"

local stage, on_screen = scenes.stage, reference.on_screen

-- Each area knows how far inside it a point is: negative outside.
local function polygon_depth(corners)
  return function(p)
    local nearest, inside = math.huge, false
    for i, corner in ipairs(corners) do
      local a, b = pw.vec3(corner), pw.vec3(corners[i % #corners + 1])
      nearest = math.min(nearest, reference.distance_to_segment(p, a, b))
      if (a.y > p.y) ~= (b.y > p.y) and p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x) then inside = not inside end
    end
    return inside and nearest or -nearest
  end
end

local LASSO = { { 20.2, 10.1 }, { 140.3, 15.2 }, { 90.1, 55.3 }, { 135.2, 110.4 }, { 30.3, 100.1 } }
local AREAS = {
  { "rect", { 40, 20, 75, 70 }, polygon_depth { { 40, 20 }, { 115, 20 }, { 115, 90 }, { 40, 90 } } },
  { "circle", { 75.2, 62.1, 43 }, function(p) return 43 - p:distance { 75.2, 62.1, 0 } end },
  { "lasso", LASSO, polygon_depth(LASSO) },
}

local function key_of(object, element)
  if type(element) == "table" then
    element = math.min(table.unpack(element)) .. "-" .. math.max(table.unpack(element))
  end
  return element and object.data .. ":" .. element or tostring(object.data)
end

local function select_keys(area, options)
  local keys = {}
  options[area[1]] = area[2]
  for _, found in ipairs(pw.pick_area(options)) do
    for _, element in ipairs(options.element and found.elements or { false }) do
      local key = key_of(options.element and found.object or found, element)
      t.ok(not keys[key], key .. " comes twice")
      keys[key] = true
    end
  end
  return keys
end

local function owners_of_pixels(area)
  local objects, faces = {}, {}
  stage.each_pixel(function(x, y)
    local hit = pw.pick(x, y)
    if not hit or area[3](pw.vec3(x, y, 0)) <= 0 then return end
    objects[key_of(hit.object)], faces[key_of(hit.object, hit.face or 0)] = true, true
  end)
  return objects, faces
end

-- Points spread over each object, face, edge and vertex, by kind and key.
local function samples_of(truth)
  local samples = { object = {}, face = {}, edge = {}, vertex = {} }
  local function add(kind, key, point)
    samples[kind][key] = samples[kind][key] or {}
    table.insert(samples[kind][key], point + truth.origin)
  end
  for _, face in ipairs(truth.faces) do
    for k, point in ipairs(face.points) do
      local after = k % #face.points + 1
      samples.vertex[key_of(face.object, face.vertices[k])] = { point + truth.origin }
      for step = 0, 11 do
        local along = point:lerp(face.points[after], step / 12)
        add("edge", key_of(face.object, { face.vertices[k], face.vertices[after] }), along)
        add("face", key_of(face.object, face.number), along)
        add("object", key_of(face.object), along)
      end
    end
  end
  return samples
end

local function depth_range(area, points)
  local least, most = math.huge, -math.huge
  for _, point in ipairs(points) do
    local depth = area[3](on_screen(point))
    least, most = math.min(least, depth), math.max(most, depth)
  end
  return least, most
end

local function check_through(area, kind, samples)
  local element = kind ~= "object" and kind or nil
  local touching = select_keys(area, { element = element, through = true })
  local inside = select_keys(area, { element = element, through = true, inside = true })
  local visible = select_keys(area, { element = element })
  local visible_inside = select_keys(area, { element = element, inside = true })
  for key, points in pairs(samples) do
    local least, most = depth_range(area, points)
    local note = ("%s %s"):format(kind, key)
    if most > 1 or most < -3 then t.equal(touching[key] == true, most > 0, note .. " touches") end
    if least > 3 or least < -1 then t.equal(inside[key] == true, least > 0, note .. " is inside") end
    t.ok(touching[key] or not visible[key], note .. " shows but does not touch")
    t.equal(visible_inside[key], visible[key] and inside[key], note .. " shows and is inside")
  end
end

for seed = 1, 6 do
  local area, origin = AREAS[seed % 3 + 1], pw.vec3(seed > 3 and 1e7 or 0, 0, 0)

  t.case(("a %s finds the objects that own its pixels, under all looks, seed %d"):format(area[1], seed), function()
    scenes.random(seed, { count = 40, scale = seed % 2 == 0 and 1.5 or 1 })
    t.equal(select_keys(area, {}), (owners_of_pixels(area)))
  end)

  t.case(("a %s in every mode, seed %d"):format(area[1], seed), function()
    local shapes = { "box", "rect", pw.mesh.cone { segments = 5 } }
    local objects = scenes.random(seed, { count = 12, looks = false, origin = origin, shapes = shapes })
    pw.camera.position = origin + scenes.vector(1):normalized() * 9
    local truth = reference.new(objects, origin)
    local samples, _, faces = samples_of(truth), owners_of_pixels(area)
    t.equal(select_keys(area, { element = "face", exact = true }), faces)
    local generous = select_keys(area, { element = "face" })
    for key in pairs(faces) do
      t.ok(generous[key], "face " .. key)
    end
    for kind, elements in pairs(samples) do
      check_through(area, kind, elements)
    end
    local vertices = select_keys(area, { element = "vertex" })
    for key, points in pairs(samples.vertex) do
      local seen = truth:sees(points[1])
      if seen ~= nil and depth_range(area, points) > 1 then t.equal(vertices[key] == true, seen, "vertex " .. key) end
    end
  end)
end

stage.case("a brush on a dense scan leaves no holes and paints nothing hidden", function()
  local front = stage.add { mesh = pw.mesh.rect { segments = 200, rings = 200 }, scale = 40 }
  stage.add { mesh = front.mesh, scale = 38, z = -2 }
  stage.add { scale = { 20, 60, 1 }, position = { 10, 0, 5 }, pick = "block" }
  local found, painted = pw.pick_area { circle = { 160, 120, 10 }, element = "face" }, {}
  t.equal({ #found, found[1].object }, { 1, front })
  for _, face in ipairs(found[1].elements) do
    painted[face] = true
  end
  for face = 1, 40000 do
    local x, y = ((face - 1) % 200 - 99.5) / 5, ((face - 1) // 200 - 99.5) / 5
    local radius = math.sqrt(x ^ 2 + y ^ 2)
    if x < -0.3 and radius < 9 then t.ok(painted[face], ("a hole at %g, %g"):format(x, y)) end
    if x > 0.3 or radius > 11 then t.ok(not painted[face], ("stray paint at %g, %g"):format(x, y)) end
  end
  t.near(#pw.pick_area({ circle = { 160, 120, 10 }, element = "face", exact = true })[1].elements, 158, 4)
end)

stage.case("a brush stays on the near side of a dense ball, up to its silhouette", function()
  local ball = stage.add { mesh = pw.mesh.sphere { segments = 400, rings = 200 }, scale = 60 }
  local found, near = pw.pick_area({ rect = { 0, 0, 320, 240 }, element = "vertex" })[1].elements, 0
  for _, vertex in ipairs(found) do
    local z = ball.mesh:vertex(vertex).z
    t.ok(z > -0.1, "a vertex on the far side, at z = " .. z)
    near = near + (z > 0.05 and 1 or 0)
  end
  for vertex = 1, ball.mesh.vertex_count do
    near = near - (ball.mesh:vertex(vertex).z > 0.05 and 1 or 0)
  end
  t.equal(near, 0)
end)

stage.case("areas that are backwards, empty, outside or huge", function()
  local square = stage.add {}
  t.equal(pw.pick_area { rect = { 170, 130, -20, -20 } }, { square })
  t.equal(pw.pick_area { rect = { -1e12, -1e12, 2e12, 2e12 }, inside = true }, { square })
  t.equal(pw.pick_area { circle = { 160, 120, 1e15 } }, { square })
  t.equal(pw.pick_area { rect = { 400, 0, 50, 50 } }, {})
  t.equal(pw.pick_area { rect = { 160, 120, 0, 0 } }, {})
  t.equal(pw.pick_area { rect = { 150, 110, 20, 20 }, through = true }, { square })
  t.equal(pw.pick_area { rect = { 0, 0, 320, 240 }, ignore = square }, {})
  t.raises(function() pw.pick_area {} end, "rect")
  t.raises(function() pw.pick_area { rect = { 0, 0, 1, 1 }, throuhg = true } end, "through")
end)
