-- Work that goes on and on takes no more and more memory, and loses no input.
-- For a run that is so many times as long: pickwire test FILE -- 25
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"

local LENGTH = tonumber((...)) or 1
local STRETCHES = 5 -- The first fills the caches.

local function measure()
  t.frame()
  collectgarbage()
  collectgarbage()
  return { heap = core.heap_size(), lua = collectgarbage "count" * 1024, objects = pw.stats().objects }
end

-- The heap holds the engine's memory and, on a software driver, the graphics'.
local SLACK = { objects = 0, lua = 64 << 10, heap = 256 << 10 }
-- Tables grow and shrink in steps, and the driver's threads hold more or less from moment to moment. A leak differs
-- from that in showing in every stretch; one into a list that doubles, in its size.
local JUMPS = { objects = 0, lua = 1 << 20, heap = 16 << 20 }

-- Runs `cycle` so many times, and compares what is held after each stretch.
local function stays_flat(count, cycle, more_heap)
  local held = {}
  count = count * LENGTH // STRETCHES
  for stretch = 1, STRETCHES do
    for i = 1, count do
      cycle((stretch - 1) * count + i)
    end
    held[stretch] = measure()
  end
  for name, slack in pairs(SLACK) do
    local amounts, steady = { held[1][name] }, math.huge
    for i = 2, STRETCHES do
      amounts[i] = held[i][name]
      steady = math.min(steady, amounts[i] - amounts[i - 1])
    end
    local report = ("%s: %s"):format(name, table.concat(amounts, ", "))
    if LENGTH > 1 then print(report) end
    slack = slack + (name == "heap" and more_heap or 0)
    t.ok(steady * (STRETCHES - 1) <= slack and amounts[STRETCHES] - amounts[1] <= JUMPS[name], report)
  end
end

local function small_window()
  t.resize(64, 48)
  pw.camera:set { position = { 0, 0, 5 }, target = { 0, 0, 0 } }
end

local function fan(i)
  return pw.mesh.new { vertices = { { -1, -1 }, { 1, -1 }, { 1, 1 + i / 1e6 }, { -1, 1 } }, faces = { { 1, 2, 3, 4 } } }
end

t.case("objects come and go, each with a mesh, a name, a tag, a label and handlers of its own", function()
  small_window()
  local batch = {}
  stays_flat(4000, function(i)
    local object = pw.add { name = "part " .. i, mesh = fan(i), tags = { "tag " .. i }, data = { i }, z = -i % 7 / 9 }
    pw.add { parent = object, text = utf8.char(0x100 + i % 300) .. i, font_size = 8 + i % 9 }
    object:on("enter", function() return object end)
    object.mesh:set_face_data("label", 1, i)
    pw.on("click", "tag " .. i, print)()
    pw.selection:add(object)
    batch[#batch + 1] = object
    if i % 20 > 0 then return end
    t.move(32, 24)
    t.ok(pw.pointer.hit)
    while batch[1] do
      table.remove(batch):remove()
    end
  end)
end)

t.case("textures and shaders come and go", function()
  small_window()
  local folder = t.folder()
  stays_flat(40, function(i)
    local image = t.write(("%s/%d.pgm"):format(folder, i), "P5 256 256 255\n" .. string.char(i % 256):rep(256 * 256))
    local shader = t.write(("%s/%d.glsl"):format(folder, i), "vec4 surface(Surface s) { return s.color; } // " .. i)
    local object = pw.add { mesh = "rect", texture = image, shader = i % 4 == 0 and pw.shader(shader) or nil }
    t.frame()
    object:remove()
    collectgarbage()
  end, 2 << 20) -- What the driver holds of its last compilations comes and goes.
end)

t.case("the history stops growing at its limit", function()
  small_window()
  local kept = pw.add { mesh = fan(0) }
  local function edit(i)
    pw.undoable("replace", function()
      kept:remove()
      kept = pw.add { mesh = fan(i), data = { i } }
      kept.mesh:set_vertex(1, { -2, -2 })
    end)
    if i % 10 == 0 then t.ok(pw.undo() and pw.redo()) end
  end
  for i = 1, pw.history.max_steps do
    edit(i)
  end
  stays_flat(1000, edit)
end)

local SCENE = [[
  local pw = require "pickwire"
  require "pickwire.grid"()
  require "pickwire.select"()
  local version = %d
  pw.add { name = "kept", mesh = "box", tags = { "crate" }, data = { version = version } }
  pw.add { name = "part " .. version, mesh = pw.mesh.torus { thickness = 0.1 + version / 1e5 }, x = 2 }
  pw.add { text = "version " .. version, texture = "image.ppm" }
  pw.load "model.obj"
  pw.bind("click", "crate", function(e) e.object.color = "gold" end)
  pw.every(1, function() end)
  pw.task(function() pw.wait "never:comes" end)
  assert(version %% 4 ~= 1, "this version fails")
]]

t.case("reloads, of which some fail", function()
  local folder = t.folder()
  t.write(folder .. "/image.ppm", "P6 1 1 255\nabc")
  t.write(folder .. "/model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
  t.open(t.write(folder .. "/main.lua", SCENE:format(0)))
  small_window()
  stays_flat(40, function(i)
    t.write(folder .. "/main.lua", SCENE:format(i))
    t.equal(t.reload(), i % 4 ~= 1)
    t.frame()
  end)
end)

t.case("a flood of input arrives whole and in order", function()
  small_window()
  local box, heard, sent = pw.add { mesh = "box" }, 0, 0
  local function expect(parity)
    return function()
      t.equal(heard % 2, parity)
      heard = heard + 1
    end
  end
  box:on("click", expect(0))
  pw.on("key_down", expect(1))
  stays_flat(10, function()
    for _ = 1, 200 do
      for x = 1, 20 do
        core.push_input { type = "move", x = 3 * x, y = 24, time = sent }
      end
      for _, event_type in ipairs { "press", "release", "key_down", "key_up" } do
        core.push_input { type = event_type, x = 32, y = 24, button = "left", key = "k", time = sent }
      end
      sent = sent + 2
    end
    t.frame()
    t.equal(heard, sent)
  end)
end)
