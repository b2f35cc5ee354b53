-- Making, changing and taking back objects. Each step ends with a pick, so that deferred work is counted.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local function settle() pw.pick(640, 360) end

local function clear()
  for _, object in ipairs(pw.all()) do
    if not object.removed then object:remove() end
  end
  settle()
end

local function for_each(change)
  return function(size)
    local boxes, groups = scenes.boxes(size), { pw.add {}, pw.add { x = 1 } }
    return function(round)
      for i, box in ipairs(boxes) do
        change(box, i, round, groups)
      end
      settle()
    end
  end
end

local LAMP = [[
  local pw = require "pickwire"
  pw.state.lamp = pw.kind("lamp", { data = { watts = 40 } }, function(self)
    pw.add { name = "shade", parent = self, mesh = "box", scale = 0.6, color = { COLOR, 0.5, 0 } }
    self:on("click", function() self.data.watts = self.data.watts + STEP end)
  end)
]]

---@param edited string The number in the source that each round changes.
local function edits_of_a_kind(edited)
  local function source(round) return (LAMP:gsub(edited, 1 / (round + 2)):gsub("%u%u+", "1")) end
  return function(size)
    t.scene(source(-1))
    for i = 1, size do
      pw.state.lamp { position = { i % 100, 0, i // 100 } }
    end
    pw.camera:fit()
    return function(round)
      t.edit(source(round))
      t.frame()
    end, t.settle
  end
end

return function(bench)
  bench("add", "objects", 100, 100000, function(size)
    return function()
      scenes.boxes(size)
      settle()
    end, clear
  end)
  bench("remove", "objects", 100, 100000, function(size)
    return clear, function()
      scenes.boxes(size)
      settle()
    end
  end)
  bench("clone a group", "objects", 100, 100000, function(size)
    local group, copy = pw.add {}, nil
    scenes.boxes(size, { parent = group })
    return function()
      copy = group:clone()
      settle()
    end, function()
      if copy then copy:remove() end
      settle()
    end
  end)
  bench("move each", "objects", 100, 100000, for_each(function(box) box.x = -box.x end))
  bench(
    "recolour each",
    "objects",
    100,
    100000,
    for_each(function(box, _, round) box.color = round % 2 == 0 and "red" or "tan" end)
  )
  bench(
    "reparent each",
    "objects",
    100,
    100000,
    for_each(function(box, _, round, groups) box.parent = groups[round % 2 + 1] end)
  )
  bench("find 100 by name", "objects", 100, 100000, function(size)
    for i, box in ipairs(scenes.boxes(size)) do
      box.name = "box " .. i
    end
    return function()
      for i = 1, 100 do
        assert(pw.find("box " .. i * size // 100))
      end
    end
  end)
  bench("list by tag", "objects", 100, 100000, function(size)
    scenes.boxes(size, { tags = { "box" } })
    return function() pw.all "box" end
  end)
  bench("undo and redo one step", "objects", 100, 100000, function(size)
    pw.action("add", function() scenes.boxes(size) end)
    pw.run "add"
    return function()
      pw.undo()
      settle()
      pw.redo()
      settle()
    end
  end)
  bench("edit data in nested actions", "objects", 100, 10000, function(size)
    local boxes = scenes.boxes(size)
    for _, box in ipairs(boxes) do
      box.data = { count = 0 }
    end
    local function count(box) box.data.count = box.data.count + 1 end
    return function()
      pw.undoable("count all", function()
        for _, box in ipairs(boxes) do
          pw.undoable("count", count, box)
        end
      end)
    end
  end)
  bench("click, action and frame", "objects", 100, 100000, function(size)
    scenes.boxes(size, { tags = { "box" } })
    pw.bind("click", "box", function(e) e.object.color = { math.random(), 0, 0 } end)
    return function(round) t.click(500 + 13 * round, 360) end
  end)
  bench("reload and frame", "objects", 100, 100000, function(size)
    local source = [[
      local pw = require "pickwire"
      for i = 1, %d do pw.add { mesh = "box", position = { i %% 50, i // 50 %% 50, i // 2500 }, scale = 0.6 } end
      pw.add { mesh = "sphere", color = { %g, 0, 0 } }
    ]]
    t.scene(source:format(size, 0))
    return function(round)
      t.edit(source:format(size, 1 / (round + 1)))
      t.frame()
    end
  end)
  bench("reload with names and data", "objects", 100, 100000, function(size)
    local source = [[
      local pw = require "pickwire"
      for i = 1, %d do
        pw.add { mesh = "box", x = i %% 300, y = i // 300, name = "box " .. i, tags = { "box" }, data = { index = i } }
      end
      pw.add { mesh = "sphere", color = { %g, 0, 0 } }
    ]]
    t.scene(source:format(size, 0))
    return function(round)
      t.edit(source:format(size, 1 / (round + 1)))
      settle()
    end
  end)
  bench("edit a kind's function and frame", "instances", 100, 10000, edits_of_a_kind "COLOR")
  bench("edit a kind's handler and frame", "instances", 100, 10000, edits_of_a_kind "STEP")
  bench("paint every face in an action", "triangles", 2000, 2000000, function(size)
    local mesh = scenes.torus(size).mesh
    local faces = mesh:face_numbers()
    return function(round) pw.undoable("paint", mesh.set_face_color, mesh, faces, round % 2 == 0 and "red" or "tan") end
  end)
  bench("move a vertex and frame", "triangles", 2000, 2000000, function(size)
    local mesh = scenes.torus(size).mesh
    return function(round)
      mesh:set_vertex(round + 300, mesh:vertex(round + 300) * 0.99)
      t.frame()
    end
  end)
end
