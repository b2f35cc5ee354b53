-- On a graphics card, edges are smooth in a moving frame too, and it looks like the resting one.
local core = require "pickwire.core"
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

-- A software driver has no multisampling, nor has one with the least that OpenGL allows. For them,
-- what follows is checked at rest.
local function draw()
  core.draw(true)
  if pw.stats().path == "software" or (os.getenv "PICKWIRE_GL" or ""):find "minimum" then t.settle() end
end

local function case(name, fn)
  stage.case(name, function()
    t.resize(160, 120)
    pw.camera.height, pw.window.antialias = 120, true
    t.frame()
    fn()
  end)
end

local function greys()
  local count = 0
  stage.each_pixel(function(x, y) count = count + (select(2, t.pixel(x, y)) % 255 > 0 and 1 or 0) end)
  return count
end

local function line(from, to) return pw.mesh.new { vertices = { from, to }, lines = { { 1, 2 } } } end

-- Each has its area in square points, and a long border.
local SHAPES = {
  { "a solid", 3600, function() return { mesh = "box", scale = 60, rotation = 10 } end },
  { "a flat shape", 3600, function() return { scale = 60, rotation = 10 } end },
  { "a line", 100 + math.pi / 4, function() return { mesh = line({ -48, -14 }, { 48, 14 }), wire_width = 1 } end },
  {
    "a point",
    math.pi * 900,
    function() return { mesh = pw.mesh.new { vertices = { { 0, 0 } } }, point_size = 60 } end,
  },
  {
    "a cut",
    5000,
    function() return { mesh = "box", clip = { { point = { 0, 0, 0 }, normal = { 1, 0.3, 0 } } } } end,
  },
}

for _, shape in ipairs(SHAPES) do
  case(shape[1] .. " has a smooth edge and its true area", function()
    stage.add(shape[3]())
    draw()
    t.ok(greys() > 40)
    t.near(stage.ink(), shape[2], 6 + shape[2] / 300)
  end)
end

case("triangles between the centres of pixels count", function()
  for i = 1, 100 do
    stage.add { mesh = "box", scale = { 0.48, 80, 1 }, x = i - 50 }
  end
  draw()
  t.near(stage.ink(), 4000, 300)
end)

case("a decal stays on top of a slanted face, opaque or not", function()
  local turned = pw.add { rotation = { 30, 50, 0 } }
  stage.add { mesh = "box", scale = 60, parent = turned, color = "red" }
  local decal = stage.add { scale = 40, z = 30, parent = turned, color = "lime" }
  local x, y = t.at(decal)
  -- Mesa 22's zink on lavapipe runs a shader only once a pixel if an earlier draw has, whatever the shader asks for.
  local show = pw.stats().driver:find "^zink.*llvmpipe" and t.settle or draw
  show()
  t.equal(stage.hex(x, y), "#00ff00")
  decal.color = { 0, 1, 0, 0.5 }
  show()
  t.near({ t.pixel(x, y) }, { stage.byte(0.5), stage.byte(0.5), 0 }, 2)
end)

case("the nearest translucent layer is on top", function()
  stage.add { rotation = { 0, 40, 0 }, color = { 1, 0, 0, 0.5 } }
  stage.add { rotation = { 0, -40, 0 }, color = { 0, 0, 1, 0.5 } }
  draw()
  t.near({ t.pixel(60, 60) }, { stage.byte(0.5), 0, stage.byte(0.25) }, 2)
  t.near({ t.pixel(100, 60) }, { stage.byte(0.25), 0, stage.byte(0.5) }, 2)
end)

case("the nearest layer of curved glass has no speckles", function()
  stage.add { mesh = "sphere", scale = 100, color = { 1, 0, 0, 0.999 } }
  local slab =
    { vertices = { { -40, -40, 0 }, { 40, -40, 0 }, { 0, 40, 0 }, { 70, 50, 200 } }, faces = { { 1, 2, 3 } } }
  stage.add { mesh = pw.mesh.new(slab), color = { 0, 0, 1, 0.999 } } -- Its bounds sort it after the sphere.
  draw()
  stage.each_pixel(function(x, y) t.ok(t.pixel(x, y) > 250) end, 65, 55, 95, 85)
end)

case("an outline lies around its object and not on it, and text stays sharp", function()
  stage.add { mesh = "sphere", scale = 60, x = -40, color = "blue", outline = "red" }
  pw.add { text = "Sharp", x = 10, color = "white" }
  local function text()
    local bytes = {}
    stage.each_pixel(function(x, y) bytes[#bytes + 1] = t.pixel(x, y) end, 85, 40, 160, 80)
    return bytes
  end
  draw()
  stage.each_pixel(function(x, y) t.equal(stage.hex(x, y), "#0000ff") end, 20, 40, 60, 80)
  t.equal(stage.hex(40, 29.5), "#ff0000")
  local moving = text()
  t.settle()
  t.near(moving, text(), 2)
end)

case("repainting a part equals drawing all of it", function()
  math.randomseed(1)
  local function any(size) return (pw.vec3(math.random(), math.random(), math.random()) * 2 - { 1, 1, 1 }) * size end
  local looks = { { style = "wire" }, { outline = true }, { color = "#ff000080" }, { mesh = "rect" }, { lit = true } }
  local objects = {}
  for i = 1, 20 do
    objects[i] = stage.add { mesh = "box", scale = i > 15 and 8 or 40, position = any(50), rotation = any(180) }
    objects[i]:set(looks[i % 5 + 1])
  end
  for i = 16, 20 do
    draw()
    objects[i].position = objects[i].position + any(3)
  end
  draw()
  local repainted = stage.picture()
  core.draw_plainly(false) -- It damages everything.
  draw()
  stage.same_picture(repainted, stage.picture(), nil, 1)
end)
