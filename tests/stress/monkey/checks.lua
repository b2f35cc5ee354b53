-- What must hold for any scene, however it came about.
local core = require "pickwire.core"
local pw = require "pickwire"
local stage = dofile(pw.files.path "../lua/looks/stage.lua")

local checks = {}

local function each_pixel(fn)
  local scale = pw.window.scale
  for row = 0, math.floor(pw.window.height * scale) - 1 do
    for column = 0, math.floor(pw.window.width * scale) - 1 do
      fn((column + 0.5) / scale, (row + 0.5) / scale)
    end
  end
end

local function pixel(x, y)
  local r, g, b = core.pixel(x, y)
  return r << 16 | g << 8 | b
end

local function describe(object)
  local words = {}
  for name, value in pairs(object:properties()) do
    words[#words + 1] = name ~= "data" and name .. " = " .. tostring(value) or nil
  end
  table.sort(words)
  local mesh = object.mesh
  for _, number in ipairs(mesh and mesh.vertex_count < 10 and mesh:vertex_numbers() or {}) do
    words[#words + 1] = tostring(mesh:vertex(number))
  end
  return ("%s {%s}"):format(object, table.concat(words, ", "))
end

-- pw.all leaves out overlays. The registry has the value of every object.
local function every_object()
  local objects = {}
  for _, value in pairs(debug.getregistry()) do
    if getmetatable(value) == "pw.Object" and not value.removed then objects[#objects + 1] = value end
  end
  return objects
end

local function fail(format, ...)
  local lines = { format:format(...) }
  for _, property in ipairs(pw.properties "camera") do
    lines[#lines + 1] = ("camera.%s = %s"):format(property.name, pw.camera[property.name])
  end
  for _, object in ipairs(every_object()) do
    lines[#lines + 1] = describe(object)
  end
  error(table.concat(lines, "\n"), 2)
end

-- The frame that builds on all the earlier ones equals one that is drawn afresh, with no shortcut. Returns it.
function checks.shortcuts_change_nothing()
  local quick = {}
  core.draw()
  each_pixel(function(x, y) quick[#quick + 1] = pixel(x, y) end)
  core.draw_plainly(true)
  core.draw()
  core.draw_plainly(false)
  local at, wrong, first = 0, 0, nil
  each_pixel(function(x, y)
    at = at + 1
    if stage.distance(quick[at], pixel(x, y)) <= 1 then return end -- Light at a face's corners rounds differently.
    wrong, first = wrong + 1, first or { x = x, y = y, quick = quick[at], plain = pixel(x, y) }
  end)
  if not first then return quick end
  local hit = pw.pick(first.x, first.y)
  local where = ("%g, %g: %06x, not %06x"):format(first.x, first.y, first.quick, first.plain)
  fail("%d pixels differ from the plain picture, as at %s, on %s", wrong, where, hit and hit.object)
end

local SPOILED = { "texture", "shader", "text", "back_color", "back_style", "pick", "alpha_mode", "highlight" }

local LONGEST = 1e7 -- A mesh that is longer is beyond floats, as the manual's limits say.

local function is_too_long(object)
  local first
  for _, number in ipairs(object.mesh:vertex_numbers()) do
    local point = object:to_world(object.mesh:vertex(number))
    first = first or point
    if (point - first):length() > LONGEST then return true end
  end
  return false
end

-- Leaves an object its place and its shape, and gives it one flat colour.
local function paint(object, number)
  local color = { (number >> 8) / 255, (number & 255) / 255, 1 }
  for _, name in ipairs(SPOILED) do
    object[name] = nil
  end
  object:set { lit = false, color = color, wire_color = color, outline = false, glow = false }
  if object.style == "wire" or object.style == "hidden_line" then object.style = "solid_wire" end
  if object.mesh and select(2, pcall(is_too_long, object)) then object.mesh = nil end -- Or too far out to be measured.
  if not object.mesh then return end
  object.mesh:set_face_color(object.mesh:face_numbers(), nil)
  object.mesh:set { colors = false } -- After that, so that it no longer counts as translucent.
end

-- Spoils the scene's looks, so that a pixel's colour says whose it is.
function checks.picks_equal_the_picture()
  local objects = every_object()
  for number, object in ipairs(objects) do
    paint(object, number)
  end
  for _, view in ipairs(pw.views()) do
    view.style, view.background = nil, view.background and view.background.a == 0 and "transparent" or nil
  end
  pw.window:set { background = "black", view = "color" }
  core.draw()
  each_pixel(function(x, y)
    local hit, seen = pw.pick(x, y), objects[pixel(x, y) >> 8]
    if seen == (hit and hit.object) then return end
    -- Across a sliver far under a pixel, the driver's interpolation can spoil even one flat colour.
    if hit and pixel(x, y) & 255 > 0 and pixel(x, y) & 255 < 255 then return end
    fail("at %g, %g, %s is seen (%06x) and %s is picked", x, y, seen, pixel(x, y), hit and hit.object)
  end)
end

return checks
