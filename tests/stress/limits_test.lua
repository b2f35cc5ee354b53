-- Each limit lets through what is at it, and refuses what is past it with a message that names it.
-- A refusal that took much memory or time would meet a cap.
local caps = require "caps"
local pw = require "pickwire"
local t = require "pickwire.test"

local function case(name, fn)
  t.case(name, function()
    t.resize(64, 48)
    caps.set(600, 30)
    fn()
  end)
end

local function limit(name, most, attempt)
  case(name, function()
    attempt(most)
    t.frame()
    t.raises(function() attempt(most + 1) end, "limits_test.lua:", tostring(most))
    t.frame()
  end)
end

local function list(count, make)
  local made = {}
  for i = 1, count do
    made[i] = make(i)
  end
  return made
end

local function nested(depth)
  local value = {}
  for _ = 2, depth do
    value = { value }
  end
  return value
end

local function plane(i) return { point = { 9 + i, 0, 0 }, normal = { 1, 0, 0 } } end

local function file(name, text) return t.write(t.folder() .. "/" .. name, text) end

limit("ancestors", 10000, function(count)
  local root = pw.add {}
  local object = root
  for _ = 1, count do
    object = pw.add { parent = object }
  end
  object.mesh = "box"
  root:clone():remove()
  t.near(root:bounds(), { -0.5, -0.5, -0.5 })
end)

limit("tags", 1024, function(count) pw.add { tags = list(count, tostring) } end)
limit("clip planes", 6, function(count) pw.add { mesh = "box", clip = list(count, plane) } end)
limit("a label", 1 << 20, function(bytes) pw.add { text = ("ab \n"):rep(bytes // 4) .. ("c"):rep(bytes % 4) } end)
limit("a name", 1 << 20, function(bytes) pw.add { name = ("x"):rep(bytes) } end)
limit("a font's size", 2000, function(size) pw.add { text = "Wide", font_size = size } end)
limit("a wire's width", 1000, function(width) pw.add { mesh = "box", style = "wire", wire_width = width } end)
limit("a window's side", 16384, function(width) pw.window:set { width = width, height = 1 } end)
limit("JSON that is written", 1000, function(depth) pw.json.encode(nested(depth)) end)
limit("saved data", 200, function(depth) pw.save(t.folder() .. "/a.glb", pw.add { data = nested(depth) }) end)
limit("a uniform's numbers", 16, function(count) pw.add { uniforms = { values = list(count, math.abs) } } end)

limit("uniforms", 256, function(count)
  local uniforms = {}
  for i = 1, count do
    uniforms["u" .. i] = i
  end
  pw.add { uniforms = uniforms }
end)

limit("an image's side", 16384, function(width)
  local image = ("P5 %d 1 255\n"):format(width) .. ("x"):rep(width)
  pw.add { mesh = "rect", texture = file("a.pgm", image) }
end)

limit("a lasso", 100000, function(count)
  pw.pick_area { lasso = list(count, function(i) return { 32 + 20 * math.cos(i), 24 + 20 * math.sin(i) } end) }
end)

case("a shader's size", function()
  local source = "vec4 surface(Surface s) { return s.color; }"
  pw.shader(file("a.glsl", source .. ("\n"):rep((1 << 20) - #source)))
  t.raises(function() pw.shader(file("b.glsl", source .. ("\n"):rep(1 << 20))) end, "b.glsl", "at most")
end)

case("JSON that is read", function()
  pw.json.decode(("["):rep(2048) .. ("]"):rep(2048))
  t.raises(function() pw.json.decode(("["):rep(1 << 20)) end, "column 2049", "depth")
end)

case("a coordinate", function()
  pw.add { mesh = "box", x = 1e15, scale = 1e15 }
  t.frame()
  t.raises(function() pw.add { x = 1.01e15 } end, "1e+15")
end)

case("the faces of a built-in", function()
  t.raises(function() pw.mesh.plane { segments = 4097, rings = 4096 } end, "16777216")
  t.raises(function() pw.mesh.sphere { segments = (1 << 31) - 1, rings = (1 << 31) - 1 } end, "16777216")
end)

case("the vertices of a mesh, as a file claims them", function()
  local header = "ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
    .. "property float z\nend_header\n"
  t.raises(function() pw.load(file("a.ply", header:format((1 << 28) + 1))) end, "a.ply", "268435456")
end)

case("the clip planes of a family", function()
  local object
  for _ = 1, 3 do
    object = pw.add { parent = object, mesh = "box", clip = list(6, plane) }
  end
  t.frame()
  local child = pw.add { parent = object, mesh = "box", scale = 2, lit = false, color = "red" }
  t.raises(function() child.clip = { plane(1) } end, "18 clip planes")
  t.frame()
  t.equal({ t.pixel(32, 24) }, { 255, 0, 0 })
end)

case("the history forgets its oldest steps", function()
  local object, undone = pw.add {}, 0
  for i = 1, 1010 do
    pw.undoable("move", function() object.x = i end)
  end
  while pw.undo() do
    undone = undone + 1
  end
  t.equal({ undone, object.x }, { 1000, 10 })
end)

case("a clone that meets a limit half way leaves nothing", function()
  local deep = pw.add {}
  for _ = 1, 9999 do
    deep = pw.add { parent = deep }
  end
  local family = pw.add {}
  pw.add { parent = family }
  t.raises(function() family:clone { parent = deep } end, "10000")
  t.equal(deep.children, {})
end)

case("a shader that goes past its reach leaves nothing to pick once its object is gone", function()
  pw.camera:set { position = { 0, 0, 9 }, target = { 0, 0, 0 } }
  local shader = pw.shader(file("a.glsl", "vec3 displace(vec3 p) { return 9.0 * p; }"), { reach = 0 })
  for _, x in ipairs { -4, 4 } do
    pw.add { mesh = "rect", x = x, y = 3 } -- They keep the depth range as it is.
  end
  local object = pw.add { mesh = "rect", shader = shader }
  t.equal(pw.pick_area({ rect = { 0, 0, 64, 48 } })[3], object)
  object:remove()
  t.equal(pw.pick(50, 40), nil)
end)

case("a window with no area has no ID view to draw", function()
  pw.window.view = "ids"
  pw.screenshot(t.folder() .. "/shot.png")
  t.resize(64, 0)
  t.equal(pw.pick(0, 0), nil)
end)

case("a drag goes on past the largest coordinate", function()
  local box = pw.add { mesh = "box", scale = 1e15, draggable = true }
  t.drag(32, 24, 3200, 24)
  t.drag(32, 24, 3200, 24, "right")
  t.ok(math.abs(box.x) <= 1e15)
  t.errors() -- The camera may refuse to follow.
end)
