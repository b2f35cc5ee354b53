-- Seeded random scenes in which every object has a colour of its own, so that the picture says what a pick must be.
local pw = require "pickwire"
local stage = dofile(pw.files.path "../looks/stage.lua")
local t = require "pickwire.test"

local scenes = { stage = stage }

local SHAPES = { "box", "sphere", "cylinder", "cone", "torus", "plane", "rect", "circle" }
local ONES = pw.vec3(1, 1, 1)
local WAVY = [[
vec3 displace(vec3 p) { return p + vec3(0.2 * sin(6.0 * p.y), 0, 0); }
vec4 surface(Surface s) { if (fract(4.0 * s.uv.x) < 0.3) discard; return s.color; }]]

function scenes.between(low, high) return low + (high - low) * math.random() end
function scenes.one_of(list) return list[math.random(#list)] end
function scenes.vector(size) return (pw.vec3(math.random(), math.random(), math.random()) * 2 - ONES) * size end

local between, one_of, vector = scenes.between, scenes.one_of, scenes.vector

local function scatter(as_line)
  local vertices, line = {}, {}
  for i = 1, 12 do
    vertices[i], line[i] = vector(0.7), i
  end
  return pw.mesh.new { vertices = vertices, lines = as_line and { line } or nil }
end

local function styled(props)
  props.style = one_of { "wire", "solid_wire", "points" }
  props.edges, props.wire_width = one_of { "polygon", "triangle", "feature" }, between(1, 5)
end

-- Each changes a few properties. `kit` has a shader and an image.
local LOOKS = {
  styled,
  styled,
  function(props)
    props.cull, props.winding = one_of { "back", "back", "front" }, one_of { "ccw", "ccw", "cw" }
  end,
  function(props) props.back_style = one_of { "wire", "solid" } end,
  function(props) props.back_color = "transparent" end,
  function(props) props.depth_test = one_of { "always", "less", "greater" } end,
  function(props) props.depth_write = false end,
  function(props) props.layer = math.random(-2, 2) end,
  function(props)
    props.fixed_size, props.scale = true, between(10, 40)
  end,
  function(props) props.clip = { { point = props.position, normal = vector(1) } } end,
  function(props)
    props.mesh, props.wire_width = scatter(true), between(1, 7)
  end,
  function(props)
    props.mesh, props.point_size = scatter(false), between(1, 9)
  end,
  function(props, kit) props.texture = kit.ring end,
  function(props, kit) props.shader = kit.shader end,
  function(props)
    props.mesh, props.rotation, props.position = "rect", between(0, 90), pw.vec3(props.position.x, props.position.y, 0)
  end,
  function(props)
    props.space, props.mesh, props.scale = "screen", one_of { "rect", "circle" }, between(10, 40)
    props.position, props.rotation = pw.vec3(between(0, 160), between(0, 120), 0), between(0, 90)
  end,
}

-- Wires on a face are smooth, so they must differ from it in blue alone: red and green name the object.
local function paint(props, number)
  local r, g = 40 + number % 16 * 12, 40 + number // 16 * 12
  props.color, props.wire_color = { r / 255, g / 255, 0.2 }, { r / 255, g / 255, 1 }
end

-- The number of the object whose very colour is at a point: nil for the background, and false for a blend.
function scenes.number_at(x, y)
  local r, g = t.pixel(x, y)
  if r + g == 0 then return nil end
  return r % 12 == 4 and g % 12 == 4 and (r - 40) // 12 + (g - 40) // 12 * 16
end

function scenes.aim(origin)
  local camera = pw.camera
  camera.projection, camera.fov = one_of(stage.PROJECTIONS), between(30, 80)
  camera.height = between(4, 9)
  camera.target = (origin or pw.vec3(0, 0, 0)) + vector(1)
  camera.position = camera.target + vector(1):normalized() * between(2, 9)
end

-- Options: count, origin, and looks = false for plain solids. Returns the objects; each has its number as data.
function scenes.random(seed, options)
  math.randomseed(seed)
  stage.open()
  t.resize(160, 120, options.scale or 1)
  local origin, objects = options.origin or pw.vec3(0, 0, 0), {}
  local kit = options.looks ~= false and { ring = stage.ring_image(), shader = stage.shader(WAVY, { reach = 0.2 }) }
  for number = 1, options.count do
    local props = { mesh = one_of(options.shapes or SHAPES), lit = false, data = number, rotation = vector(180) }
    props.position = origin + vector(2.5)
    props.scale = { between(0.5, 2.5) * one_of { 1, 1, -1 }, between(0.5, 2.5), between(0.5, 2.5) }
    paint(props, number)
    for _ = 1, kit and math.random(0, 3) or 0 do
      one_of(LOOKS)(props, kit)
    end
    objects[number] = pw.add(props)
  end
  scenes.aim(origin)
  return objects
end

return scenes
