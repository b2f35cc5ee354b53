-- All the tools at once, under random input, on awkward objects and in awkward views. None may raise.
local pw = require "pickwire"
local t = require "pickwire.test"

local random = math.random
local WIDTH, HEIGHT = 240, 180

local function any(list) return list[random(#list)] end

local function state()
  local list = {}
  for i, object in ipairs(pw.all()) do
    list[i] = { object.position, object.rotation, object.scale }
  end
  return list
end

local function play(seed)
  math.randomseed(seed)
  t.resize(WIDTH, HEIGHT)
  require "pickwire.select" {}
  require "pickwire.gizmo" { size = 50 }
  require "pickwire.measure" { mode = "off" }
  local parent = pw.add { mesh = "box", rotation = { 20, 30, 0 }, scale = { -1, 2, 1 } }
  pw.add { mesh = "cone", parent = parent, x = 1.2 }
  pw.add { mesh = "box", parent = pw.add { scale = { 1, 1, 0 } }, y = -1.5, draggable = true }
  pw.add { mesh = pw.mesh.new { vertices = { { 0, 2 }, { 2, 2 }, { 2, 0 } }, lines = { { 1, 2, 3 } } } }
  pw.add { mesh = pw.mesh.new { vertices = { { -2, 1 }, { -2, 0 } } } }
  pw.add { text = "label", x = -1, y = 2, tooltip = "a label" }
  pw.add { mesh = "rect", space = "screen", position = { 40, 140 }, scale = 40 }
  pw.bind("delete", function()
    local object = pw.selection:list()[1]
    if object then object:remove() end
  end)
  local start = state()

  local function near_selection()
    local object = random(3) > 1 and pw.selection:list()[1]
    local x, y = random(WIDTH), random(HEIGHT)
    if object then
      x, y = t.at(object)
    end
    return math.max(0, math.min(WIDTH, x or 0)) + random(-45, 45),
      math.max(0, math.min(HEIGHT, y or 0)) + random(-45, 45)
  end
  local function drag()
    local x, y = near_selection()
    t.drag(
      x,
      y,
      x + random(-60, 60),
      y + random(-60, 60),
      any { "left", "left", "left", "shift", "ctrl", "alt", "right" }
    )
  end
  local inputs = {
    drag,
    drag,
    drag,
    function() t.click(random(WIDTH), random(HEIGHT), any { "left", "shift", "ctrl" }) end,
    function() t.click(near_selection()) end,
    function() t.key(any { "1", "1", "1", "2", "3", "4", "m", "shift+m", "escape" }) end,
    function() t.key(any { "w", "e", "r", "x", "ctrl+a", "ctrl+z", "delete", "f1", "escape" }) end,
    function() t.wheel(random(WIDTH), random(HEIGHT), random(-3, 3)) end,
    function()
      local size = any { { 0, 0 }, { 1, 1 }, { WIDTH, HEIGHT } }
      t.resize(size[1], size[2])
      drag()
      t.resize(WIDTH, HEIGHT)
    end,
    function()
      local position = any { { 0, 0, 7 }, { 0, 7, 0 }, { 4, 4, 4 }, { 0, 0, 0.001 } }
      pw.camera:set { position = position, target = { 0, 0, 0 }, height = 6 }
      pw.camera.projection = any { "perspective", "orthographic" }
      t.frame()
    end,
  }
  for _ = 1, 250 do
    any(inputs)()
  end
  repeat
  until not pw.undo()
  t.equal(state(), start)
end

for seed = 1, tonumber(arg[1]) or 4 do
  t.case("seed " .. seed, function() play(seed) end)
end
