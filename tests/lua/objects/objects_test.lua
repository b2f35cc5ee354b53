local pw = require "pickwire"
local t = require "pickwire.test"

local SAMPLES = {
  number = 0.75,
  vector = { 1, -2, 3.5 },
  scale = { 1, -2, 3.5 },
  rotation = { 10, 20, 30 },
  color = { 0.1, 0.2, 0.3, 0.4 },
  effect = true,
  string = "модель\0ä",
  tags = { "a", "b" },
  tooltip = print,
  any = 7,
  clip = { { point = { 1, 2, 3 }, normal = { 0, 1, 0 } } },
}

t.case("every property reads back what was written, and nil restores its default", function()
  for _, property in ipairs(pw.properties()) do
    local values = property.choices or property.type == "boolean" and { true, false } or { SAMPLES[property.type] }
    for _, value in ipairs(values) do
      local name = property.name
      local added, assigned, set = pw.add { [name] = value }, pw.add(), pw.add():set { [name] = value }
      assigned[name] = value
      for _, object in ipairs { added, assigned, set, added:clone() } do
        t.equal(object[name], (name ~= "highlight" or object.id <= set.id) and value, name)
        object[name] = nil
        t.equal(object[name], property.default, name)
        t.equal(object:properties(), {}, name)
      end
    end
  end
end)

t.case("x, y and z are parts of the position, and short forms fill in the rest", function()
  local object = pw.add { y = 5, position = { 1, 2 }, scale = { 2, 3 }, rotation = 90 }
  t.equal(object:properties(), { position = { 1, 5, 0 }, scale = { 2, 3, 1 }, rotation = { 0, 0, 90 } })
  object:set { z = 7, scale = -2 }
  t.equal({ object.position, object.scale }, { { 1, 5, 7 }, { -2, -2, -2 } })
end)

t.case("mistakes name the line and the nearest valid name", function()
  local object = pw.add()
  t.raises(function() pw.add { colour = "red" } end, "objects_test.lua:44:", "did you mean 'color'")
  t.raises(function() object:clone { pos = { 1, 2 } } end, "objects_test.lua:45:", "did you mean 'position'")
  t.raises(function() return object.childern end, "did you mean 'children'")
  t.raises(function() object:remvoe() end, "did you mean 'remove'")
  t.raises(function() object.style = "wires" end, "did you mean 'wire'")
  t.raises(function() object.mesh = "cube" end, "one of box, sphere")
  t.raises(function() object.mesh = "part.stl" end, "pw.load")
  t.raises(function() object.visible = 1 end, "true or false")
  t.raises(function() object.pick = "false" end, "without quotes")
  t.raises(function() object.x = "1" end, "a number")
  t.raises(function() object.wire_width = -1 end, "from 0")
  t.raises(function() object.tags = "crate" end, "a list of strings")
  t.raises(function() object.tags = { crate = true } end, "a list of strings")
  t.raises(function() object.clip = { point = { 0, 0 }, normal = { 0, 1 } } end, "a list of planes")
  t.raises(function() object.id = 3 end, "can only be read")
  t.raises(function() object.set { x = 1 } end, "colon")
end)

t.case("a failed add or set changes nothing", function()
  local parent = pw.add { name = "parent" }
  local child = pw.add { parent = parent }
  t.raises(function() pw.add { name = "x", tags = { "a" }, data = {}, text = "t", parent = parent, layer = {} } end)
  t.raises(function() parent:set { name = "other", x = 1, color = "red", style = "nope" } end)
  t.raises(function() parent:set { name = "other", x = 1, parent = child } end, "ancestor")
  t.equal(pw.all(), { parent, child })
  t.equal(parent:properties(), { name = "parent" })
  t.equal(pw.add():properties(), {})
end)

t.case("lists are in creation order and leave overlays out", function()
  local a, b, c = pw.add { tags = { "x" } }, pw.add(), pw.add { tags = { "y", "x" } }
  b.parent, a.parent = c, c
  local tool = pw.add { overlay = true, parent = c, name = "tool" }
  local handle = pw.add { parent = tool, tags = { "x" }, name = "handle" }
  t.equal(pw.all(), { a, b, c })
  t.equal(pw.all "x", { a, c })
  t.equal({ c.children, tool.children }, { { a, b }, { handle } })
  t.ok(not pw.find "tool" and not pw.find "handle" and c:has_tag "y" and not b:has_tag "y")
end)

t.case("find gives the oldest of a name through renaming and removal", function()
  math.randomseed(1)
  local objects = {}
  for _ = 1, 2000 do
    local name, i = "n" .. math.random(8), math.random(#objects + 3)
    if not objects[i] then
      objects[#objects + 1] = pw.add { name = name }
    elseif math.random(3) == 1 then
      table.remove(objects, i):remove()
    else
      objects[i].name = name
    end
    local wanted, oldest = "n" .. math.random(8), nil
    for k = #objects, 1, -1 do
      oldest = objects[k].name == wanted and objects[k] or oldest
    end
    t.ok(pw.find(wanted) == oldest)
  end
end)

t.case("a removed object stays removed, whatever takes its place", function()
  local parent = pw.add()
  local child = pw.add { parent = parent }
  parent:remove()
  local newer = { pw.add(), pw.add() }
  t.ok(parent.removed and child.removed and child.id < newer[1].id)
  t.raises(function() return child.x end, "has been removed")
  t.raises(function() child.x = 1 end, "has been removed")
  t.raises(function() pw.add { parent = parent } end, "has been removed")
  t.raises(function() parent:clone() end, "has been removed")
  t.equal(pw.all(), newer)
end)

t.case("bounds are tight, and points convert through the hierarchy", function()
  local group = pw.add { position = { 1e10, 0, 0 }, rotation = 90, scale = 2 }
  local box = pw.add { mesh = "box", parent = group, x = 3, scale = { 1, 0.5, 1 } }
  t.equal({ group:bounds() }, { { 1e10 - 0.5, 5, -1 }, { 1e10 + 0.5, 7, 1 } })
  t.equal(box:to_world { 0.5, 0, 0 }, { 1e10, 7, 0 })
  t.near(box:to_local { 1e10 - 1, 6, 0 }, { 0, 1, 0 })
  t.equal({ pw.add({ x = 2 }):bounds() }, { { 2, 0, 0 }, { 2, 0, 0 } })
  t.raises(function() pw.add({ scale = 0 }):to_local { 0, 0 } end, "scale of 0")
end)

t.case("a clone has its own children, data and built-in mesh, and shares a script's mesh", function()
  local shared = pw.mesh.sphere()
  local original = pw.add { mesh = "box", color = "red", data = { parts = { 1 } } }
  pw.add { parent = original, name = "child", mesh = shared }
  pw.add { parent = original, overlay = true }
  original.mesh:set_face_color(1, "blue")
  local copy = original:clone { x = 4, parent = original }
  t.equal({ copy.x, copy.color, copy.data, #copy.children }, { 4, original.color, original.data, 1 })
  t.ok(copy.children[1].mesh == shared and copy.children[1] ~= pw.find "child")
  copy.data.parts[1] = 2
  copy.mesh:set_face_color(2, "blue")
  t.equal({ original.data.parts[1], copy.mesh:face_color(1), original.mesh:face_color(2) }, { 1, pw.color "blue" })
  t.contains(copy.source, "objects_test.lua:133")
end)

t.case("writing properties makes no garbage", function()
  local object, position, color = pw.add { mesh = "box" }, { 1, 2, 3 }, pw.color "red"
  collectgarbage "stop"
  local before = collectgarbage "count"
  for i = 1, 10000 do
    object.x, object.position, object.color, object.style, object.outline = i, position, color, "wire", "gold"
  end
  local grown = collectgarbage "count" - before
  collectgarbage "restart"
  t.ok(grown < 4, grown)
end)

t.case("finalisers that change the scene in the middle of a call do no harm", function()
  local victims, mesh, running = {}, pw.mesh.sphere(), true
  local function plant()
    setmetatable({}, {
      __gc = function()
        if not running then return end
        local victim = victims[math.random(#victims + 1)]
        if victim and not victim.removed then victim:set({ tags = { "late" }, text = "x" }):remove() end
        pw.add { name = "late", tags = { "x" } }
        mesh:set { vertices = { { 0, 0 }, { 1, 0 }, { 0, 1 } }, faces = { { 1, 2, 3 } } }
        plant()
      end,
    })
  end
  plant()
  collectgarbage("incremental", 10, 400)
  for i = 1, 1500 do
    local ok, problem = pcall(function()
      victims[i % 8 + 1] = pw.add { mesh = mesh, tags = { "a", "b" }, name = "v", data = { i }, clip = SAMPLES.clip }
      local object = victims[i % 8 + 1]
      return object:clone():properties(), object.tags, object.children, mesh:face(1), mesh:neighbours(1), pw.all "late"
    end)
    if not ok then t.contains(problem, "removed") end
  end
  running = false
  collectgarbage("incremental", 200, 100)
  t.ok(pw.find "late")
end)

t.case("a hierarchy past the limit is refused", function()
  local deepest = pw.add()
  t.raises(function()
    for _ = 1, 10001 do
      deepest = pw.add { parent = deepest }
    end
  end, "at most 10000 ancestors")
  pw.all()[1]:remove()
  t.ok(deepest.removed)
end)

t.case("text is measured in points", function()
  local width, height = pw.measure_text("iiii", { font = "mono", font_size = 20 })
  t.near(width, 4 * 20 * 0.602, 1) -- DejaVu Sans Mono advances 1233/2048 em.
  t.near(select(2, pw.measure_text("i\ni", { font = "mono", font_size = 20 })), 2 * height, 1)
  t.ok(pw.measure_text "iiii" < pw.measure_text "MMMM")
  t.raises(function() pw.measure_text("x", { size = 3 }) end, "did you mean 'font_size'")
end)

t.case("reparent leaves an object where it is, and is undone", function()
  local from = pw.add { position = { 1, 2, 3 }, rotation = { 10, 20, 30 }, scale = 2 }
  local to = pw.add { position = { -4, 0, 1 }, rotation = { 0, 75, 0 }, scale = -0.5 }
  local box = pw.add { parent = from, mesh = "box", position = { 1, 0, 2 }, rotation = 40, scale = { 1, 2, 3 } }
  local function corners() return { box:to_world { 1, 0, 0 }, box:to_world { 0, 1, 0 }, box:to_world { 1, 1, 1 } } end
  local before = corners()
  pw.action("move", function(e) box:reparent(e.to) end)
  for _, e in ipairs { { to = to }, {} } do
    pw.run("move", e)
    t.ok(box.parent == e.to)
    t.near(corners(), before, 1e-9)
  end
  pw.undo()
  pw.undo()
  t.equal({ box.parent, box.position }, { from, { 1, 0, 2 } })
  t.raises(function() from:reparent(box) end, "parent")
  t.raises(function() box:reparent(pw.add { scale = 0 }) end, "scale of 0")
  t.near(corners(), before, 1e-9)
end)

t.case("edits inside tags and clip reach the object, and can be undone", function()
  local box = pw.add { tags = { "a", "b" }, clip = { { point = { 0, 0, 0 }, normal = { 1, 0, 0 } } } }
  local before = box.tags
  pw.undoable("edit", function()
    table.insert(box.tags, 1, "first")
    table.remove(box.tags, 2)
    box.tags[#box.tags + 1] = "last"
    box.clip[1].point = { 2, 0, 0 }
    table.insert(box.clip, 1, { point = { 0, 5, 0 }, normal = { 0, 1, 0 } })
  end)
  t.equal(box.tags, { "first", "b", "last" })
  t.equal(pw.all "last", { box })
  t.equal({ box.clip[1].point, box.clip[2].point }, { { 0, 5, 0 }, { 2, 0, 0 } })
  t.equal(pw.json.encode(box.tags), '["first","b","last"]')

  local other = pw.add { tags = before, clip = { box.clip[2] } }
  t.equal({ other.tags, other.clip[1].point }, { { "a", "b" }, { 2, 0, 0 } })
  other.clip = box.clip
  t.equal(other.clip, box.clip)
  local tags = other.tags
  t.raises(function() tags[3] = 7 end, "objects_test.lua:", "a tag")
  t.equal(tags, { "a", "b" })

  pw.undo()
  t.equal({ box.tags, #box.clip }, { { "a", "b" }, 1 })
end)
