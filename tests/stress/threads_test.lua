-- Keeps every kind of worker thread busy while the main one changes what they work on. It is most telling under
-- ThreadSanitizer.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"

local function look_from(x) pw.camera:set { position = { x, 0, 3 }, target = { 0, 0, 0 } } end

t.case("a crowd is culled, baked and picked on several threads", function()
  t.resize(128, 96)
  for i = 0, 2499 do
    local mesh = i % 25 == 0 and pw.mesh.sphere { segments = 12, rings = 6 } or "box"
    local style = i % 3 == 0 and "solid_wire" or "solid"
    pw.add { mesh = mesh, position = { i % 50 / 25 - 1, i // 50 / 25 - 1 }, scale = 0.03, style = style }
  end
  for x = 0, 2 do
    look_from(x / 10)
    t.frame()
  end
  t.equal(#pw.pick_area { rect = { 0, 0, 128, 96 }, through = true, element = "vertex" }, 2500)
end)

t.case("a mesh is edited, replaced and removed while it is being simplified", function()
  t.resize(128, 96)
  for _, disturb in ipairs {
    function(mesh) mesh:set_vertex(9, { 0, 0, 0 }) end,
    function(mesh) mesh:set_face_color(9, "red") end,
    function(mesh) mesh:set { colors = false } end,
  } do
    local ball, attempts = pw.add {}, 0
    repeat -- A frame that is held up may outlast the work, which only a new view starts.
      look_from(-attempts / 100)
      ball.mesh, attempts = pw.mesh.sphere { segments = 480 + attempts, rings = 240 }, attempts + 1
      t.ok(attempts < 100, "the work never runs in the background")
      t.frame()
    until core.background_busy()
    disturb(ball.mesh)
    look_from(0.1)
    t.frame()
    t.equal(pw.pick_area({ rect = { 60, 44, 8, 8 }, element = "face" })[1].object, ball)
    ball:remove()
    collectgarbage()
  end
  t.settle()
end)

t.case("models load, and are cancelled, while the scene is drawn", function()
  t.resize(128, 96)
  local folder, sheet, loaded = t.folder(), pw.add { mesh = pw.mesh.rect { segments = 120, rings = 120 } }, 0
  for _, name in ipairs { "a.obj", "b.ply", "c.stl", "d.glb" } do
    local file = folder .. "/" .. name
    pw.save(file, sheet)
    pw.load_async(file, nil, function(model) loaded = loaded + model.mesh.triangle_count end)
    pw.load_async(file, nil, error).cancel()
    sheet.z = sheet.z + 0.1
    t.frame()
  end
  t.settle()
  t.equal(loaded, 4 * 2 * 120 * 120)
end)
