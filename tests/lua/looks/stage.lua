-- A small black window, and ways to measure what is drawn in it.
local pw = require "pickwire"
local t = require "pickwire.test"

local stage = { WIDTH = 320, HEIGHT = 240, SCALES = { 1, 1.5, 2 }, PROJECTIONS = { "orthographic", "perspective" } }

-- In either projection, the world point (x, y, 0) shows at the window point (160 + x, 120 - y).
function stage.open(projection, scale)
  t.resize(stage.WIDTH, stage.HEIGHT, scale or 1)
  pw.window.background = "black"
  local camera = pw.camera
  camera.projection, camera.height, camera.fov =
    projection or "orthographic", stage.HEIGHT, 2 * math.deg(math.atan(0.4))
  camera.position, camera.target, camera.up = { 0, 0, 300 }, { 0, 0, 0 }, { 0, 1, 0 }
end

function stage.case(name, fn)
  t.case(name, function()
    stage.open()
    fn()
  end)
end

-- One case for each projection and display scale.
function stage.each_view(name, fn)
  for _, projection in ipairs(stage.PROJECTIONS) do
    for _, scale in ipairs(stage.SCALES) do
      t.case(("%s (%s, scale %g)"):format(name, projection, scale), function()
        stage.open(projection, scale)
        fn()
      end)
    end
  end
end

-- An unlit white square of side 100 unless `props` says otherwise.
function stage.add(props)
  local all = { mesh = "rect", scale = 100, lit = false, color = "white" }
  if type(props.mesh) == "userdata" then all.scale = 1 end
  for key, value in pairs(props) do
    all[key] = value
  end
  return pw.add(all)
end

local LINEAR = {}
for byte = 0, 255 do
  LINEAR[byte] = byte <= 10 and byte / 255 / 12.92 or ((byte / 255 + 0.055) / 1.055) ^ 2.4
end

function stage.byte(light) return 255 * (light <= 0.0031308 and 12.92 * light or 1.055 * light ^ (1 / 2.4) - 0.055) end

function stage.hex(x, y) return ("#%02x%02x%02x"):format(t.pixel(x, y)) end

-- Draws a frame and checks a pixel against a colour's name, or against three bytes.
function stage.shows(x, y, want, tolerance, note)
  t.frame()
  if type(want) == "string" then
    local color = pw.color(want)
    want = { 255 * color.r, 255 * color.g, 255 * color.b }
  end
  t.near({ t.pixel(x, y) }, want, tolerance or 0.51, ("%s at %g, %g"):format(note or "the pixel", x, y))
end

function stage.picked(x, y, options)
  local hit = pw.pick(x, y, options)
  return hit and hit.object
end

-- Calls `fn` with the centre of each pixel in a rectangle of points; by default, in the window.
function stage.each_pixel(fn, left, top, right, bottom)
  local scale = pw.window.scale
  for row = math.floor((top or 0) * scale), math.ceil((bottom or pw.window.height) * scale) - 1 do
    for column = math.floor((left or 0) * scale), math.ceil((right or pw.window.width) * scale) - 1 do
      fn((column + 0.5) / scale, (row + 0.5) / scale)
    end
  end
end

-- The green light in a rectangle, in square points of full strength.
function stage.ink(left, top, right, bottom)
  t.frame()
  local sum = 0
  stage.each_pixel(function(x, y) sum = sum + LINEAR[select(2, t.pixel(x, y))] end, left, top, right, bottom)
  return sum / pw.window.scale ^ 2
end

-- The width in points of a white line on black, over 20 points of it around (x, y). It runs along (dx, dy).
-- Pixels count less towards the ends, so that it does not matter where those cut the pixel grid.
function stage.width_at(x, y, dx, dy)
  t.frame()
  local length, sum = math.sqrt(dx ^ 2 + dy ^ 2), 0
  stage.each_pixel(function(px, py)
    local along, across = ((px - x) * dx + (py - y) * dy) / length, ((px - x) * dy - (py - y) * dx) / length
    local weight = math.abs(across) < 10 and math.max(1 - math.abs(along) / 10, 0) or 0
    if weight > 0 then sum = sum + weight * LINEAR[select(2, t.pixel(px, py))] end
  end, x - 16, y - 16, x + 16, y + 16)
  return sum / 10 / pw.window.scale ^ 2
end

-- The same at the middle of the line between two world points.
function stage.width_between(a, b)
  local ax, ay = pw.camera:project(a)
  local bx, by = pw.camera:project(b)
  return stage.width_at((ax + bx) / 2, (ay + by) / 2, bx - ax, by - ay)
end

-- The rectangle around all that is not black: left, top, right, bottom.
function stage.extent()
  t.frame()
  local box, half = { math.huge, math.huge, -math.huge, -math.huge }, 0.5 / pw.window.scale
  stage.each_pixel(function(x, y)
    if math.max(t.pixel(x, y)) == 0 then return end
    box =
      { math.min(box[1], x - half), math.min(box[2], y - half), math.max(box[3], x + half), math.max(box[4], y + half) }
  end)
  return box
end

function stage.picture()
  t.frame()
  local pixels = {}
  stage.each_pixel(function(x, y)
    local r, g, b = t.pixel(x, y)
    pixels[#pixels + 1] = r << 16 | g << 8 | b
  end)
  return pixels
end

-- The most that two pixels differ by in one channel.
function stage.distance(a, b)
  return math.max(
    math.abs((a >> 16) - (b >> 16)),
    math.abs((a >> 8 & 255) - (b >> 8 & 255)),
    math.abs((a & 255) - (b & 255))
  )
end

-- How many pixels differ between two pictures, by more than `steps` if given, and the first of them in words.
function stage.differences(a, b, steps)
  local count, first, columns = 0, "none", math.floor(pw.window.width * pw.window.scale + 0.5)
  for i = #a, 1, -1 do
    if a[i] ~= b[i] and (not steps or stage.distance(a[i], b[i]) > steps) then
      count, first = count + 1, ("pixel %d, %d: #%06x, #%06x"):format((i - 1) % columns, (i - 1) // columns, a[i], b[i])
    end
  end
  return count, first
end

function stage.same_picture(a, b, note, steps)
  local count, first = stage.differences(a, b, steps)
  t.equal(count, 0, ("%s: pixels that differ, from %s"):format(note or "two pictures", first))
end

-- Writes a square TGA image. `texel(u, v)` gives r, g, b and a, with v counted up from the bottom.
function stage.image(side, texel)
  local parts = { string.pack("<BBBHHBHHHHBB", 0, 0, 2, 0, 0, 0, 0, 0, side, side, 32, 8) }
  for i = 0, side * side - 1 do
    local r, g, b, a = texel((i % side + 0.5) / side, (i // side + 0.5) / side)
    parts[#parts + 1] = string.char(b, g, r, a or 255)
  end
  return t.write(t.folder() .. "/image.tga", table.concat(parts))
end

-- White between a quarter and a half of its width from the middle, and clear elsewhere.
function stage.ring_image()
  return stage.image(64, function(u, v)
    local radius = math.sqrt((u - 0.5) ^ 2 + (v - 0.5) ^ 2)
    return 255, 255, 255, radius > 0.25 and radius < 0.5 and 255 or 0
  end)
end

function stage.shader(source, options) return pw.shader(t.write(t.folder() .. "/effect.glsl", source), options) end

return stage
