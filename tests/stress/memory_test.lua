-- When memory runs out, the call that asks for more is refused, and the work can still be drawn, edited and saved.
-- Each way to run out has a process of its own: pickwire test FILE -- WAY
local caps = require "caps"
local pw = require "pickwire"
local t = require "pickwire.test"

if not caps.possible then return pw.quit(77) end

local kept = {}

local function sheet(side) return pw.mesh.rect { segments = side, rings = side } end

-- Each prepares, and returns what takes more memory at every call.
local WAYS = {
  objects = function()
    return function(i) pw.add { mesh = "rect", x = i } end
  end,
  clones = function()
    local family = pw.add {}
    for i = 1, 999 do
      pw.add { parent = family, x = i }
    end
    return function() family:clone() end, function() t.equal(pw.stats().objects % 1000, 1) end
  end,
  meshes = function()
    return function() pw.add { mesh = sheet(150), style = "solid_wire", edges = "feature", z = -1 } end
  end,
  growing_mesh = function()
    local object = pw.add { z = -1, style = "wire", edges = "feature" }
    return function(i) object.mesh = sheet(math.floor(100 * 1.2 ^ i)) end, function()
      local mesh = object.mesh
      t.equal(#mesh:flood(1), mesh.face_count)
      t.equal(#mesh:defects().flipped, 0)
      -- The engine must get through this. Lua may have no room for the answer, a table for each edge.
      local ok, found = pcall(pw.pick_area, { rect = { 0, 0, 64, 48 }, element = "edge", through = true })
      t.ok(ok and found[1] or found == "not enough memory")
    end
  end,
  selected_elements = function()
    local mesh = sheet(200)
    return function(i)
      for _ = 1, 4 ^ i do
        pw.add { mesh = mesh, z = -1 }
      end
      local _, problem = pcall(pw.pick_area, { rect = { 0, 0, 64, 48 }, element = "face", through = true })
      if type(problem) == "string" and problem:find "elements" then error(problem) end -- Lua's own refusal comes first.
    end, function()
      for _, object in ipairs(pw.all()) do
        object.visible = object.mesh ~= mesh
      end
    end
  end,
  edited_copies = function()
    local file = t.folder() .. "/sheet.ply"
    local original = pw.add { mesh = sheet(200) }
    pw.save(file, original)
    original:remove()
    return function() pw.load(file, { z = -1 }).mesh:set_vertex(1, { 0, 0, -1 }) end
  end,
  face_data = function()
    kept.mesh = sheet(300)
    return function(i) kept.mesh:set_face_data("column " .. i, 1, 1) end
  end,
  history = function()
    local mesh = pw.add({ mesh = sheet(150), z = -1 }).mesh
    local faces = mesh:face_numbers()
    return function(i)
      pw.undoable("label", function() mesh:set_face_data("label", faces, i) end)
      kept.label = i
    end, function()
      t.equal(mesh:face_data("label", #faces), kept.label)
      t.ok(pw.undo())
      t.equal(mesh:face_data("label", 1), kept.label - 1)
    end
  end,
  one_step = function()
    local left, right, first, second = pw.add {}, pw.add {}, pw.add {}, pw.add {}
    local function shuffle(count)
      for i = 1, count do
        first.parent = i % 2 == 0 and left or right
        second.parent = first.parent
      end
      error("enough", 0)
    end
    return function(i)
      local _, problem = pcall(pw.undoable, "shuffle", shuffle, 1000 * 8 ^ i // 8)
      if problem ~= "enough" then error(problem) end
    end, function() t.equal({ first.parent, second.parent, pw.history.can_undo }, { nil, nil, false }) end
  end,
  textures = function()
    local folder, image = t.folder(), "P5 1024 1024 255\n" .. ("x"):rep(1 << 20)
    return function(i) pw.add { texture = t.write(("%s/%d.pgm"):format(folder, i), image) } end
  end,
  names = function()
    local name = ("x"):rep(1 << 20)
    return function() pw.add { name = name } end
  end,
  lua_values = function()
    return function(i) kept[i] = ("x"):rep(1000) .. i end, function() kept = {} end
  end,
}

local function run_out(way)
  t.resize(64, 48)
  pw.camera:set { position = { 0, 0, 5 }, target = { 0, 0, 0 } }
  local work, file = pw.add { mesh = "box", scale = 0.5, z = 1 }, t.folder() .. "/work.glb"
  local grow, check = WAYS[way]()
  t.frame()
  caps.set(260, 120)
  local calls, ok, message = 0, true, nil
  while ok do
    calls = calls + 1
    ok, message = pcall(grow, calls)
  end
  t.ok(calls > 2, "something fits")
  t.contains(message, "not enough memory")
  if check then check() end
  pw.undoable("paint", function() work:set { color = "red", lit = false } end)
  t.frame()
  t.equal({ t.pixel(32, 24) }, { 255, 0, 0 })
  t.equal(pw.pick(32, 24).object, work)
  pw.save(file, work)
  t.ok(pw.files.stat(file))
end

if ... then return run_out(...) end

for way in pairs(WAYS) do
  t.case(way, function()
    local result
    pw.spawn({ pw.executable, "test", "memory_test.lua", "--", way }, function(...) result = { ... } end)
    t.settle()
    t.equal(result, { 0, "", "" })
  end)
end
