-- Solids with faces in one plane: the higher layer and then the newer shows there, whole, in picture and picks.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local EYES = { { 120, 100, 250 }, { -230, 40, 60 }, { 10, -200, 150 } }

-- Checks a grid of points around a place in the plane z = 50 of `frame`.
local function shows_whole(object, frame, x, note)
  t.frame()
  for i = 0, 99 do
    local px, py = pw.camera:project(frame:to_world { (x or 0) + i % 10 - 4.5, i // 10 - 4.5, 50 })
    t.equal({ stage.hex(px, py), stage.picked(px, py) }, { object.color:hex(), object }, note)
  end
end

local function from_all_sides(name, fn)
  for _, projection in ipairs(stage.PROJECTIONS) do
    for i, eye in ipairs(EYES) do
      t.case(("%s (%s, view %d)"):format(name, projection, i), function()
        stage.open(projection)
        local frame = pw.add { rotation = { 3 * i, 7, 41 * (i - 1) }, position = { 1e6 * (i - 1), 0.3, 0 } }
        pw.camera:set { target = frame.position, position = frame:to_world(pw.vec3(eye) + { 0, 0, 50 }) }
        fn(frame)
      end)
    end
  end
end

local function block(frame, props)
  local depth = props.depth or 100
  props.depth, props.parent, props.mesh, props.z = nil, frame, props.mesh or "box", 50 - depth / 2
  props.scale = props.scale or { props.width, props.width, depth }
  props.width = nil
  return stage.add(props)
end

from_all_sides("the newer shows, unless a layer says otherwise", function(frame)
  local large = block(frame, { width = 100, color = "lime" })
  local small = block(frame, { width = 60, depth = 30, rotation = 20, color = "red" })
  shows_whole(small, frame)
  large.layer = 0.5
  shows_whole(large, frame)
  small.layer = 0.75
  shows_whole(small, frame)
  local newest = block(frame, { width = 80, depth = 70, layer = 0.75, color = "blue" })
  shows_whole(newest, frame)
  newest:remove()
  shows_whole(small, frame)
end)

t.case("the wires of the one below are covered too, and whole where they show", function()
  stage.open "perspective"
  pw.camera.position = { 70, 50, 280 }
  local frame = pw.add {}
  local wired = block(frame, { scale = { 20, 150, 60 }, depth = 60, color = "black", wire_color = "lime" })
  local cover = block(frame, { width = 60, depth = 30, color = "red" })
  for _, edges in ipairs { "polygon", "feature" } do
    wired:set { style = "solid_wire", wire_width = 4, edges = edges }
    cover.visible = false
    local covered, beyond = stage.ink(120, 110, 170, 140), stage.ink(120, 30, 190, 80)
    t.ok(covered > 200 and beyond > 200)
    cover.visible = true
    t.near(stage.ink(120, 110, 170, 140), 0, 2, edges)
    t.near(stage.ink(120, 30, 190, 80), beyond, 4, edges)
  end
end)

from_all_sides("flat and solid things share one order", function(frame)
  block(frame, { width = 100, color = "lime" })
  stage.add { parent = frame, z = 50, scale = 90, color = "gold" }
  local sheet = stage.add { parent = frame, z = 50, scale = 70, color = "red" }
  local peg = block(frame, { mesh = "cylinder", depth = 40, scale = { 30, 40, 30 }, rotation = { 90, 0, 0 } })
  shows_whole(peg, frame)
  shows_whole(sheet, frame, 25)
  shows_whole(stage.add { parent = frame, z = 50, scale = 20, color = "blue" }, frame)
end)

from_all_sides("an object comes to lie flush by a move, and by an edit of its mesh", function(frame)
  block(frame, { width = 100, color = "lime" })
  local mesh = pw.mesh.box()
  local piece = block(frame, { mesh = mesh, scale = { 40, 40, 20 }, depth = 20, x = 500, color = "red" })
  t.frame()
  piece.x = 0
  shows_whole(piece, frame)
  piece.z = 30
  t.frame()
  for i = 1, mesh.vertex_count do
    if mesh:vertex(i).z > 0 then mesh:set_vertex(i, mesh:vertex(i) + { 0, 0, 0.5 }) end
  end
  shows_whole(piece, frame)
end)

from_all_sides("no two of a long chain fight", function(frame)
  local links = {}
  for i = 1, 40 do
    links[i] = block(frame, { scale = { 45, 30 + i, 20 }, depth = 20, x = 30 * i, color = { i % 2, 1, 0 } })
  end
  for i = 1, #links - 1 do
    local step = frame:to_world { 30 * i + 15, 0, 0 } - pw.camera.target
    pw.camera:set { target = pw.camera.target + step, position = pw.camera.position + step }
    local top = stage.picked(pw.camera:project(frame:to_world { 30 * i + 15, 0, 50 }))
    t.equal(top == links[i + 1] or i < 25 and top == links[i], true, "joint " .. i)
    if i % 8 == 0 then shows_whole(top, frame, 30 * i + 15, "joint " .. i) end
  end
end)

t.case("among very many objects, it settles when the picture rests", function()
  stage.open "perspective"
  pw.camera.position = EYES[1]
  local frame = pw.add {}
  for i = 1, 6000 do
    stage.add { mesh = "box", scale = 1, position = { i % 80 * 2, i // 80 * 2, -500 } }
  end
  block(frame, { width = 100, color = "lime" })
  local small = block(frame, { width = 60, depth = 30, color = "red" })
  t.settle()
  shows_whole(small, frame)
end)

-- Where a ray enters an upright box, or nil; false if that is too near one of its edges to tell.
local function entry(box, origin, direction)
  local enters, leave = {}, math.huge
  for i, axis in ipairs { "x", "y", "z" } do
    local middle = (box.position[axis] - origin[axis]) / direction[axis]
    local half = math.abs(box.scale[axis] / 2 / direction[axis])
    enters[i], leave = middle - half, math.min(leave, middle + half)
  end
  table.sort(enters)
  if enters[3] > leave + 2 then return nil end
  return enters[3] < leave - 2 and enters[3] > enters[2] + 2 and enters[3]
end

-- What must show at a point, or false if that is not clear.
local function expected_at(x, y)
  local best, nearest = nil, math.huge
  for _, box in ipairs(pw.all()) do -- Oldest first.
    local distance = box.visible and entry(box, pw.camera:ray(x, y))
    if distance == false and box.visible then return false end
    local gap = distance and distance - nearest or math.huge
    if math.abs(gap) > 1e-6 and math.abs(gap) < 2 then return false end
    if gap < -1 or gap < 1 and box.layer >= best.layer then
      best, nearest = box, distance
    end
  end
  return best
end

local function grid_place() return { 20 * math.random(-3, 3), 20 * math.random(-2, 2), 20 * math.random(-1, 1) } end

local function add_box()
  local scale = { 40 * math.random(3), 40 * math.random(2), 40 * math.random(2) }
  stage.add { mesh = "box", position = grid_place(), scale = scale }
end

local EDITS = {
  add_box,
  function(box) box.position = grid_place() end,
  function(box) box.layer = math.random(-2, 2) / 2 end,
  function(box) box.visible = not box.visible end,
  function(box)
    box:remove()
    add_box()
  end,
}

for seed = 1, tonumber((...)) or 4 do
  t.case("random boxes on a grid, as they change, seed " .. seed, function()
    math.randomseed(seed)
    stage.open(stage.PROJECTIONS[seed % 2 + 1])
    pw.camera.position = { 130, 110, 270 }
    for _ = 1, 10 do
      add_box()
    end
    local judged = 0
    for step = 1, 25 do
      for _ = 1, 60 do
        local x, y = math.random(60, 260) + 0.5, math.random(50, 190) + 0.5
        local expected = expected_at(x, y)
        if expected ~= false then t.equal(stage.picked(x, y), expected, ("step %d at %g, %g"):format(step, x, y)) end
        judged = judged + (expected and 1 or 0)
      end
      local boxes = pw.all()
      EDITS[math.random(#EDITS)](boxes[math.random(#boxes)])
    end
    t.ok(judged > 400)
  end)
end

stage.case("a peg in a sheet uncovers nothing that the sheet lies on", function()
  local line = pw.mesh.new { vertices = { { -100, 0 }, { 100, 0 } }, lines = { { 1, 2 } } }
  stage.add { mesh = line, wire_width = 6, color = "lime" }
  for i = 1, 30 do
    stage.add { scale = { 5, 900, 1 }, x = 6 * i - 93, color = "lime" }
  end
  stage.add { scale = 190, color = "red" }
  stage.add { mesh = "box", scale = 10, position = { 80, 80, -5 }, color = "blue" }
  t.equal(stage.ink(70, 30, 250, 210), 0)
  stage.shows(240, 40, "blue")
end)

from_all_sides("an open mesh seen from its back, whose faces alternate between two planes", function(frame)
  local vertices, faces = {}, {}
  for i = 0, 199 do
    local x, z = i // 2 - 50, i % 2 == 0 and 50 or -50
    table.move({ { x, -50, z }, { x, 50, z }, { x + 1, 50, z }, { x + 1, -50, z } }, 1, 4, #vertices + 1, vertices)
    faces[#faces + 1] = { 4 * i + 1, 4 * i + 2, 4 * i + 3, 4 * i + 4 }
  end
  stage.add { parent = frame, mesh = pw.mesh.new { vertices = vertices, faces = faces }, color = "lime" }
  shows_whole(block(frame, { width = 30, depth = 20, color = "red" }), frame)
end)
