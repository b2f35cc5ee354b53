-- A window's frames never wait for a graphics card, and the hover follows the scene all the same.
local core = require "pickwire.core"
local interaction = require "pickwire.runtime.interaction"
local pw = require "pickwire"
local t = require "pickwire.test"

local function open()
  t.resize(320, 240)
  pw.camera:set { projection = "orthographic", height = 240, position = { 0, 0, 300 }, target = { 0, 0, 0 } }
end

-- Runs `fn`, which on a card must not wait.
local function without_waiting(fn)
  local before = core.waits()
  fn()
  if pw.stats().path == "hardware" then t.equal(core.waits(), before, "waits") end
end

local function live_frame()
  without_waiting(function()
    interaction.step(1 / 60, true)
    core.draw(true)
  end)
end

-- As a window does: frames for as long as the runtime asks for them.
local function run_until_idle()
  repeat
    live_frame()
  until not interaction.next_wake()
end

local function hovered() return pw.pointer.hit and pw.pointer.hit.object end

local function log_hover()
  local log = {}
  for _, kind in ipairs { "enter", "leave" } do
    pw.on(kind, function(e) log[#log + 1] = kind .. " " .. e.object.name end)
  end
  return log
end

t.case("frames and refinement do not wait, though t.frame does", function()
  open()
  pw.window.antialias = true
  pw.add { mesh = "torus", scale = 100, rotation = { 60, 0, 0 }, color = "#ff000080" }
  pw.add { mesh = "box", scale = 40, outline = true, style = "solid_wire" }
  pw.add { text = "label", x = 60 }
  t.move(160, 120)
  for step = 1, 5 do
    pw.camera.position = { 10 * step, 0, 300 }
    live_frame()
  end
  without_waiting(function()
    while core.refining() do
      core.refine(true)
    end
  end)
  pw.camera.position = { 0, 0, 300 }
  t.frame()
  t.ok(pw.stats().waits > 0)
end)

t.case("objects that pass under a resting pointer are entered and left", function()
  open()
  local log = log_hover()
  local a = pw.add { mesh = "box", scale = 40, x = -100, name = "a" }
  local b = pw.add { mesh = "box", scale = 40, x = 100, name = "b" }
  t.move(160.5, 120.5)
  a.x = 0
  run_until_idle()
  t.equal(hovered(), a)
  t.near(pw.pointer.hit.position, { 0.5, -0.5, 20 }, 1e-4)
  a.x, b.x = -100, 0
  run_until_idle()
  b:remove()
  run_until_idle()
  t.equal(log, { "enter a", "leave a", "enter b", "leave b" })
end)

t.case("the hover follows a scene that never rests", function()
  open()
  local box = pw.add { mesh = "box", scale = 40, x = -100 }
  t.move(160, 120)
  for step = 1, 6 do
    box.position = { step, 0, 0 }
    live_frame()
    pw.pick(160, 120) -- It waits, so the card keeps up.
  end
  t.equal(hovered(), box)
end)

t.case("pw.pick and events are exact while a read-back is under way", function()
  open()
  local log, clicked = log_hover(), nil
  local a = pw.add { mesh = "box", scale = 40, name = "a" }
  local b = pw.add { mesh = "box", scale = 40, x = 100, name = "b" }
  pw.on("press", function(e) clicked = e.object end)
  t.move(160, 120)
  run_until_idle()
  a.x = 1
  live_frame()
  a.x, b.x = -100, 0
  t.equal(pw.pick(160, 120).object, b)
  core.push_input { type = "press", x = 160, y = 120, button = "left", time = 0 }
  interaction.step(1 / 60, true)
  t.equal(clicked, b)
  run_until_idle()
  t.equal(log, { "enter a", "leave a", "enter b" })
end)

t.case("a new object is not taken for the one that had its place in memory", function()
  open()
  local old = pw.add { mesh = "box", scale = 40, name = "old" }
  t.move(160, 120)
  local log = log_hover()
  old.x = 1
  live_frame()
  old:remove()
  t.ok(not pw.pick(160, 120))
  for _ = 1, 4 do
    pw.add { mesh = "box", scale = 40, x = 100, name = "new" }
  end
  run_until_idle()
  t.equal(log, { "leave old" })
end)

t.case("a line within reach and a view with no background are followed too", function()
  open()
  local wall = pw.add { mesh = "box", scale = 40, z = -100 }
  local line =
    pw.add { mesh = pw.mesh.new { vertices = { { 0, -50, 0 }, { 0, 50, 0 } }, lines = { { 1, 2 } } }, x = 50 }
  pw.view { area = { 0, 0, 1, 1 }, tag = "none", background = "transparent" }
  t.move(160, 120)
  line.x = 3
  run_until_idle()
  t.equal(hovered(), line)
  line.z = -200
  run_until_idle()
  t.equal(hovered(), wall)
end)
