-- Picks, ray casts and snapping against brute force, at the origin and ten thousand kilometres from it.
local pw = require "pickwire"
local reference = require "reference"
local scenes = require "scenes"
local t = require "pickwire.test"

local stage, on_screen = scenes.stage, reference.on_screen

local function each_scene(name, fn)
  for seed = 1, 6 do
    local origin = seed > 3 and pw.vec3(1e7, -3e6, 7e6) or pw.vec3(0, 0, 0)
    t.case(("%s, seed %d"):format(name, seed), function()
      local shapes = { "box", "rect", pw.mesh.cylinder { segments = 7 }, pw.mesh.cone { segments = 5 } }
      local objects = scenes.random(seed, { count = 14, looks = false, origin = origin, shapes = shapes })
      pw.camera.projection = stage.PROJECTIONS[seed % 2 + 1]
      pw.camera.position = origin + scenes.vector(1):normalized() * 9
      local checked = fn(reference.new(objects, origin), origin)
      t.ok(checked >= 10, "only " .. checked .. " checks")
    end)
  end
end

local function same_hit(got, want)
  t.equal(got and { got.object, got.face, got.front }, want and { want.object, want.face, want.front })
  if not want then return 0 end
  t.near(got.position, want.position, 1e-5, "position")
  t.near(got.normal, want.normal, 1e-5, "normal")
  t.near(got.distance, want.distance, 1e-5, "distance")
  return 1
end

-- Calls `fn` at pixel centres where the answer is beyond doubt, and adds up what it returns.
local function sample(truth, count, fn)
  local sum = 0
  for _ = 1, count do
    local x, y = math.random(20, 140) + 0.5, math.random(10, 110) + 0.5
    local hits, doubtful = truth:at_pixel(x, y)
    if not doubtful then sum = sum + fn(x, y, hits) end
  end
  return sum
end

local function check_nearest_elements(hit, face, pointer, origin)
  local corner, edge, found_corner, found_edge = math.huge, math.huge, nil, nil
  for k, vertex in ipairs(face.vertices) do
    local after = k % #face.vertices + 1
    local a, b = on_screen(face.points[k] + origin), on_screen(face.points[after] + origin)
    local to_corner, to_edge = pointer:distance(a), reference.distance_to_segment(pointer, a, b)
    corner, edge = math.min(corner, to_corner), math.min(edge, to_edge)
    found_corner = vertex == hit.vertex and to_corner or found_corner
    local ends = { [vertex] = true, [face.vertices[after]] = true }
    found_edge = ends[hit.edge[1]] and ends[hit.edge[2]] and to_edge or found_edge
  end
  t.near({ found_corner, found_edge }, { corner, edge }, 1e-3, "the nearest corner and edge")
end

each_scene("pick", function(truth, origin)
  return sample(truth, 300, function(x, y, hits)
    local hit = pw.pick(x + 0.3, y - 0.4)
    if same_hit(hit, hits[1]) == 0 then return 0 end
    check_nearest_elements(hit, hits[1].shape, pw.vec3(x + 0.3, y - 0.4, 0), origin)
    t.near(hit.barycentric[1] + hit.barycentric[2] + hit.barycentric[3], 1)
    return 1
  end)
end)

each_scene("pick_all, and ignore", function(truth)
  return sample(truth, 120, function(x, y, hits)
    local all, seen, ignored = pw.pick_all(x, y), {}, {}
    for _, hit in ipairs(hits) do
      if not seen[hit.object] then
        same_hit(pw.pick(x, y, { ignore = ignored }), hit)
        seen[hit.object], ignored[#ignored + 1] = true, hit.object
        same_hit(all[#ignored], hit)
      end
    end
    t.equal(#all, #ignored)
    return #all
  end)
end)

each_scene("raycast, from anywhere", function(truth, origin)
  local checked = 0
  for _ = 1, 300 do
    local start, direction = origin + scenes.vector(3), scenes.vector(5)
    local hits, doubtful = truth:cast(start, direction:normalized(), 1e-4)
    if not doubtful then checked = checked + same_hit(pw.raycast(start, direction), hits[1]) end
  end
  return checked
end)

each_scene("radius", function(truth)
  return sample(truth, 150, function(x, y, hits)
    local hit, nearest = pw.pick(x, y, { radius = 8 }), math.huge
    if hits[1] then return same_hit(hit, hits[1]) end
    stage.each_pixel(function(px, py)
      if pw.pick(px, py) then nearest = math.min(nearest, math.sqrt((px - x) ^ 2 + (py - y) ^ 2)) end
    end, x - 9, y - 9, x + 9, y + 9)
    if math.abs(nearest - 8) < 0.75 then return 0 end
    t.equal(hit ~= nil, nearest < 8)
    if hit then t.near(on_screen(hit.position):distance { x, y, 0 }, nearest, 0.75) end
    return 1
  end)
end)

each_scene("snapping to vertices", function(truth, origin)
  local corners = {}
  for _, face in ipairs(truth.faces) do
    for k, point in ipairs(face.points) do
      local key = face.object.data * 100 + face.vertices[k]
      corners[key] = corners[key] or { at = on_screen(point + origin), seen = truth:sees(point + origin) }
    end
  end
  return sample(truth, 150, function(x, y)
    local hit, pointer = pw.pick(x, y, { radius = 9, element = "vertex" }), pw.vec3(x, y, 0)
    local found = hit and corners[hit.object.data * 100 + hit.vertex]
    local distance = found and pointer:distance(found.at) or 9
    for _, corner in pairs(corners) do
      t.ok(not corner.seen or pointer:distance(corner.at) > distance - 1e-3, ("a nearer vertex at %g, %g"):format(x, y))
    end
    if not hit then return 0 end
    t.ok(found.seen ~= false and distance <= 9, "hidden or out of reach")
    t.near(hit.position, hit.object:to_world(hit.object.mesh:vertex(hit.vertex)), 1e-6)
    return 1
  end)
end)

each_scene("snapping to edges", function(truth, origin)
  return sample(truth, 100, function(x, y, hits)
    local hit, pointer = pw.pick(x, y, { radius = 6, element = "edge" }), pw.vec3(x, y, 0)
    local distance = hit and pointer:distance(on_screen(hit.position)) or 6
    local points = hits[1] and hits[1].shape.points or {}
    for k, point in ipairs(points) do
      for step = 0, 20 do
        local other = origin + point:lerp(points[k % #points + 1], step / 20)
        t.ok(pointer:distance(on_screen(other)) > distance - 1e-3 or not truth:sees(other), "a nearer edge")
      end
    end
    if not hit then return 0 end
    local function corner(i) return hit.object:to_world(hit.object.mesh:vertex(hit.edge[i])) end
    t.near(reference.distance_to_segment(hit.position, corner(1), corner(2)), 0, 1e-5)
    t.ok(distance <= 6.001 and truth:sees(hit.position) ~= false, "hidden or out of reach")
    return 1
  end)
end)

t.case("a ray through the very corner or edge of a small mesh hits it", function()
  for mesh, top in pairs { rect = 0, box = 0.5 } do
    local object = pw.add { mesh = mesh }
    for i = 0, 24 do
      local x, y = i % 5 / 4 - 0.5, i // 5 / 4 - 0.5
      t.near(pw.raycast({ x, y, 5 }, { 0, 0, -1 }).position, pw.vec3(x, y, top), 1e-12)
    end
    object:remove()
  end
end)
