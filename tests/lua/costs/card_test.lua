-- What a frame asks of a graphics card. These are counts, so they are the same on every machine.
local pw = require "pickwire"
local stage = dofile(pw.files.path "../looks/stage.lua")
local t = require "pickwire.test"

local ROW = 128 -- Bytes that the card keeps for one object.
local FRAME = 12 -- Vertices that a frame may need for itself.

t.frame()
if pw.stats().path ~= "hardware" then os.exit(77) end

local function case(name, fn)
  t.case(name, function()
    stage.open "perspective"
    t.resize(64, 48)
    pw.window:set { antialias = false, simplify = false }
    math.randomseed(14)
    fn()
  end)
end

local function anywhere() return pw.vec3(math.random(), math.random(), math.random()) * 120 - pw.vec3(60, 60, 60) end

local function scatter(count, make)
  local objects = {}
  for i = 1, count do
    local props = make and make(i) or {}
    props.mesh, props.position = props.mesh or "box", anywhere()
    objects[i] = pw.add(props)
  end
  return objects
end

local function frame()
  t.frame()
  return pw.stats()
end

local angle = 0
local function orbit()
  angle = angle + 7
  pw.camera.position = pw.quat({ 0, 1, 0 }, angle) * pw.vec3(0, 40, 300)
  return frame()
end

local function settled_orbit()
  t.settle()
  orbit()
  return orbit()
end

-- A mesh that no other is like.
local function own_ring(i) return pw.mesh.torus { segments = 4, rings = 3, thickness = 0.1 + i / 1e5 } end
local function own_line() return pw.mesh.new { vertices = { { 0, 0, 0 }, { 1, 1, 1 } }, lines = { { 1, 2 } } } end

local KINDS = {
  boxes = function() return {} end,
  ["distinct meshes"] = function(i) return { mesh = own_ring(i) } end,
  ["wired boxes"] = function() return { style = "solid_wire" } end,
  lines = function() return { mesh = own_line() } end,
}

for name, make in pairs(KINDS) do
  case(("a camera move over %s uploads nothing, and ten times as many take no more calls"):format(name), function()
    scatter(200, make)
    local few = settled_orbit()
    scatter(1800, make)
    local many = settled_orbit()
    t.equal({ few.uploaded_bytes, many.uploaded_bytes }, { 0, 0 })
    t.equal(many.triangles_drawn, 10 * few.triangles_drawn)
    t.ok(many.gl_calls <= few.gl_calls + 10, ("%d calls, and then %d"):format(few.gl_calls, many.gl_calls))
  end)
end

case("a change uploads what has changed", function()
  local boxes = scatter(3000)
  local ball = pw.add { mesh = pw.mesh.sphere { segments = 200, rings = 100 }, scale = 60 }
  ball.mesh:set_face_color(1, "red")
  settled_orbit()
  boxes[10].x = 5
  boxes[2000].color = "red"
  t.equal(orbit().uploaded_bytes, 2 * ROW, "a move and a colour")
  boxes[20]:remove()
  t.equal(orbit().uploaded_bytes, ROW, "a removal")
  pw.add { mesh = "box", x = 70 }
  t.equal(orbit().uploaded_bytes, ROW + 4, "one more instance")
  ball.mesh:set_face_color(5000, "blue")
  local painted = orbit().uploaded_bytes
  t.ok(painted > 0 and painted < 10000, ("a face of 40,000 triangles takes %d bytes"):format(painted))
  t.equal(orbit().uploaded_bytes, 0, "afterwards")
end)

case("what is out of view is left out", function()
  for i = 0, 39 do
    pw.add { mesh = pw.mesh.sphere { segments = 128, rings = 64 + i }, scale = 50, x = 2000 * i }
  end
  local stats = settled_orbit()
  t.ok(stats.triangles_drawn > 0 and stats.triangles_drawn <= stats.triangles / 2, stats.triangles_drawn)
end)

case("plain faces take one index for each corner, and short runs are not padded", function()
  scatter(2000)
  scatter(20, function() return { mesh = "sphere" } end)
  local stats = settled_orbit()
  t.near(stats.vertices, 3 * stats.triangles, FRAME)
end)

case("nor are they in what is listed for each frame", function()
  local function loose(mesh)
    return function() return { mesh = mesh, depth_write = false, cull = "back", scale = 12 } end
  end
  scatter(500, loose "box")
  scatter(1, loose "sphere")
  local stats = settled_orbit()
  t.ok(stats.triangles_drawn > 500 * 12)
  t.ok(stats.vertices < 1.1 * 3 * stats.triangles_drawn, ("%d for %d"):format(stats.vertices, stats.triangles_drawn))
end)

local OWN = {
  uniforms = function()
    local shader = stage.shader("uniform float k; vec3 displace(vec3 p) { return p * k; }", { reach = 1 })
    return function(i) return { shader = shader, uniforms = { k = 1 + i / 1e4 } } end, 6
  end,
  ["clip planes"] = function()
    return function(i) return { clip = { { point = { 0, 100 + i, 0 }, normal = { 0, 1, 0 } } } } end, 5
  end,
  textures = function()
    return function(i)
      return { texture = t.write(("%s/%d.ppm"):format(t.folder(), i), "P6 1 1 255\n" .. string.char(i, 0, 0)) }
    end,
      6
  end,
  labels = function()
    return function(i) return { text = tostring(i), scale = 8 } end, 0
  end,
}

for name, prepare in pairs(OWN) do
  case(("objects with %s of their own take only the calls that set those and draw"):format(name), function()
    local make, most = prepare()
    local count = name == "textures" and 20 or 200
    scatter(count, make)
    local few = settled_orbit().gl_calls
    scatter(count, function(i) return make(count + i) end)
    local each = (settled_orbit().gl_calls - few) / count
    t.ok(each <= most + 0.1, ("%g calls for each"):format(each))
  end)
end
