-- Colour, light, and the two sides of a face.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

stage.each_view("a square covers exactly its pixels", function()
  stage.add { position = { 10, 20 } }
  t.near(stage.extent(), { 120, 50, 220, 150 }, 1e-9)
  t.near(stage.ink(), 10000, 1e-6)
end)

stage.case("an unlit colour and the background come out as they were given", function()
  for byte = 0, 255 do
    stage.add { scale = { 1, 50, 1 }, x = byte - 127.5, color = { byte / 255, 1 - byte / 255, byte * 7 % 256 / 255 } }
  end
  pw.window.background = "#0b5fc3"
  stage.shows(5, 5, "#0b5fc3")
  for byte = 0, 255 do
    t.equal({ t.pixel(32 + byte, 120) }, { byte, 255 - byte, byte * 7 % 256 })
  end
end)

stage.case("the three faces of a lit box differ clearly, and none is dark", function()
  local box = pw.add { mesh = "box", scale = 100 }
  for _, eye in ipairs { { 3, 3.5, 7 }, { 1, 1, 1 }, { -1, 1, 1 }, { 1, -1, 1 }, { -2, 1, -3 } } do
    pw.camera.position = pw.vec3(eye):normalized() * 300
    t.frame()
    local shades = {}
    for axis = 1, 3 do
      local middle = { 0, 0, 0 }
      middle[axis] = eye[axis] > 0 and 0.5 or -0.5
      shades[axis] = t.pixel(pw.camera:project(box:to_world(middle)))
    end
    table.sort(shades)
    t.ok(shades[1] > 60 and shades[2] - shades[1] > 8 and shades[3] - shades[2] > 8, table.concat(shades, " "))
  end
end)

local function largest_step(y, left, right)
  t.frame()
  local largest = 0
  for x = left, right do
    largest = math.max(largest, math.abs(t.pixel(x + 1, y) - t.pixel(x, y)))
  end
  return largest
end

stage.case("round shapes are smooth, and flat with a crease angle of 0", function()
  for _, mesh in ipairs { "sphere", "cylinder", "cone" } do
    local shape = pw.add { mesh = mesh, scale = 220 }
    local smooth = largest_step(140, 115, 205)
    shape.crease_angle = 0
    t.near(smooth, 0, mesh == "cone" and 4 or 3, mesh) -- A cone's facets fade in towards its tip.
    t.ok(largest_step(140, 115, 205) >= smooth + 3, mesh .. " in facets")
    shape:remove()
  end
end)

stage.case("given normals are used", function()
  local vertices, faces = { { -50, -50 }, { 50, -50 }, { 0, 50 } }, { { 1, 2, 3 } }
  local tilted = pw.add { mesh = "rect", scale = 100, rotation = { 0, 45, 0 } }
  t.frame()
  local expected = { t.pixel(160, 120) }
  tilted:remove()
  pw.add {
    mesh = pw.mesh.new { vertices = vertices, faces = faces, normals = { { 1, 0, 1 }, { 1, 0, 1 }, { 1, 0, 1 } } },
  }
  stage.shows(160, 120, expected, 1)
end)

stage.case("light falls the same on a mirrored, a stretched and a turned-over face", function()
  local square = pw.add { mesh = "rect", scale = 100, rotation = { 0, 30, 0 } }
  t.frame()
  local expected = { t.pixel(160, 120) }
  for _, scale in ipairs { { -100, 100, 100 }, { 100, 100, -100 }, { -100, -100, -100 }, { 100, 20, 900 } } do
    square.scale = scale
    stage.shows(160, 120, expected, 1)
  end
  square.rotation = { 0, 210, 0 }
  stage.shows(160, 120, expected, 1)
end)

stage.case("vertex colours mix in linear light, and a face colour replaces them", function()
  local vertices = { { -100, -50 }, { 100, -50 }, { 100, 50 }, { -100, 50 } }
  local mesh =
    pw.mesh.new { vertices = vertices, faces = { { 1, 2, 3, 4 } }, colors = { "red", "blue", "blue", "red" } }
  local strip = pw.add { mesh = mesh, lit = false }
  stage.shows(109, 120, { stage.byte(0.7525), 0, stage.byte(0.2475) }, 1)
  strip.color = "red"
  stage.shows(109, 120, { stage.byte(0.7525), 0, 0 }, 1)
  mesh:set_face_color(1, "gold")
  stage.shows(109, 120, "gold")
  mesh:set_face_color(1, nil)
  stage.shows(109, 120, { stage.byte(0.7525), 0, 0 }, 1)
end)

stage.case("cull, winding, a mirror and the side in view, in every combination", function()
  local parent = pw.add {}
  local square = stage.add { parent = parent, color = "red", back_color = "blue", wire_color = "white", wire_width = 4 }
  for _, cull in ipairs { "none", "back", "front", "both" } do
    for bits = 0, 15 do
      local turned, clockwise, mirrored, wired = bits & 1 > 0, bits & 2 > 0, bits & 4 > 0, bits & 8 > 0
      parent.scale = { mirrored and -1 or 1, 1, 1 }
      square:set { cull = cull, winding = clockwise and "cw" or "ccw", rotation = { 0, turned and 180 or 0, 0 } }
      square.style = wired and "solid_wire" or "solid"
      local front, note = turned == clockwise, ("cull %s, combination %d"):format(cull, bits)
      local drawn = cull == "none" or cull == (front and "back" or "front")
      stage.shows(160, 120, not drawn and "black" or front and "red" or "blue", nil, note)
      stage.shows(108, 120, drawn and wired and "white" or "black", nil, note)
      local hit = pw.pick(160, 120)
      t.equal(hit and { hit.front, hit.normal }, drawn and { front, { 0, 0, 1 } } or nil, note)
    end
  end
end)

stage.case("back faces can have a style of their own, or only their edges", function()
  local wall = stage.add { z = -10, scale = 200, color = "red" }
  local square = stage.add { color = "lime", back_style = "wire", wire_color = "white", wire_width = 4 }
  stage.shows(160, 120, "lime")
  stage.shows(111, 120, "lime")
  for _, look in ipairs { {}, { style = "solid_wire", back_style = "solid_wire", back_color = "transparent" } } do
    square:set(look)
    square.rotation = { 0, 180, 0 }
    stage.shows(160, 120, "red")
    stage.shows(111, 120, "white")
    t.equal({ stage.picked(160, 120), stage.picked(111, 120) }, { wall, square })
  end
end)

stage.case("a hidden parent hides its children", function()
  local parent = pw.add { visible = false }
  stage.add { parent = pw.add { parent = parent } }
  t.equal({ stage.ink(), stage.picked(160, 120) }, { 0 })
  parent.visible = true
  stage.shows(160, 120, "white")
end)

stage.case("antialiasing smooths an edge at rest and leaves picks alone", function()
  local square = stage.add { rotation = 10 }
  local function survey()
    local greys, hits = 0, {}
    stage.each_pixel(function(x, y)
      greys = greys + (t.pixel(x, y) % 255 > 0 and 1 or 0)
      hits[#hits + 1] = stage.picked(x, y) == square
    end, 130, 60, 190, 80)
    return greys, hits
  end
  t.settle()
  local greys, hits = survey()
  t.equal(greys, 0)
  pw.window.antialias = true
  t.settle()
  local smooth_greys, smooth_hits = survey()
  t.ok(smooth_greys > 40)
  t.equal(smooth_hits, hits)
  t.near(stage.ink(), 10000, 20)
end)

stage.case("the depth view is bright for near things, and the ID view has a colour for each object", function()
  stage.add { x = -60, z = 50 }
  stage.add { x = 60, z = -50 }
  pw.window.view = "depth"
  t.frame()
  t.ok(t.pixel(100, 120) > t.pixel(220, 120) and t.pixel(220, 120) > t.pixel(5, 5))
  pw.window.view = "ids"
  stage.shows(5, 5, "black")
  t.ok(stage.hex(100, 120) ~= stage.hex(220, 120) and stage.hex(100, 120) == stage.hex(60, 160))
end)

stage.case("a solid squashed flat is still lit and hit", function()
  local box = pw.add { mesh = "box", scale = { 100, 100, 0 } }
  t.frame()
  t.ok(t.pixel(160, 120) > 100)
  t.equal({ stage.picked(160, 120), pw.raycast({ 0, 0, 9 }, { 0, 0, -1 }).object }, { box, box })
end)

stage.case("a screen object faces the viewer, whatever its z", function()
  stage.add { space = "screen", position = { 160, 120, 5000 }, cull = "back" }
  stage.shows(160, 120, "white")
  t.equal(pw.pick(160, 120).front, true)
end)

-- Closed shapes are drawn without their back faces where those cannot show. These are the ways in which they can.
local function box_with(change)
  local box, vertices, faces = pw.mesh.box(), {}, {}
  for i = 1, box.vertex_count do
    vertices[i] = box:vertex(i)
  end
  for i = 1, box.face_count do
    faces[#faces + 1] = change(box:face(i), function(k) return box:vertex(box:face(i)[k]) end)
  end
  return pw.mesh.new { vertices = vertices, faces = faces }
end

for name, open_up in pairs {
  ["the camera is inside"] = function() pw.camera:set { position = { 0, 0, 10 }, near = 1 } end,
  ["the near plane cuts it"] = function() pw.camera.near = 280 end,
  ["it is clipped"] = function(box) box.clip = { { point = { 0, 0, 0 }, normal = { 0, 0, 1 } } } end,
  ["its texture has holes"] = function(box)
    box.texture = stage.image(8, function(u, v) return 255, 255, 255, u == 7.5 / 8 and v == u and 255 or 0 end)
  end,
  ["a face is missing"] = function(box)
    box.mesh = box_with(function(face, corner) return corner(1).z + corner(3).z < 1 and face or nil end)
  end,
  ["it is inside out"] = function(box)
    box.mesh = box_with(function(face) return { face[4], face[3], face[2], face[1] } end)
  end,
  ["its front is pushed through its back"] = function(box)
    for i = 1, box.mesh.vertex_count do
      if box.mesh:vertex(i).z > 0 then box.mesh:set_vertex(i, box.mesh:vertex(i) - { 0, 0, 1.2 }) end
    end
  end,
} do
  t.case("a box shows a back face when " .. name, function()
    stage.open "perspective"
    local box = stage.add({ mesh = pw.mesh.box(), back_color = "red" }):set { scale = 100 }
    stage.shows(162, 122, "white")
    open_up(box)
    stage.shows(162, 122, "red")
    t.equal(pw.pick(162, 122).front, false)
  end)
end
