-- Kinds: a save reaches every instance, whenever it was made.
local pw = require "pickwire"
local t = require "pickwire.test"

local LAMP = [[
local pw = require "pickwire"
pw.camera:set { position = { 0, 0, 10 }, target = { 0, 0, 0 } }
local lamp = pw.kind("lamp", { data = { watts = 40 } }, function(self)
  pw.add { name = "shade", parent = self, mesh = "cone", color = "gold" }
  self:on("click", function() self.data.watts = self.data.watts + 20 end)
end)
pw.state.lamp = lamp
]]

local source

local function start(text)
  source = text
  t.scene(source)
end

---Saves the script with each text replaced by the one after it.
local function edit(...)
  local pairs_of = { ... }
  for i = 1, #pairs_of, 2 do
    local first, last = source:find(pairs_of[i], 1, true)
    assert(first, pairs_of[i])
    source = source:sub(1, first - 1) .. pairs_of[i + 1] .. source:sub(last + 1)
  end
  t.ok(t.edit(source))
end

local function place(props) return pw.undoable("place", pw.state.lamp, props) end

local function child(object, name)
  for _, each in ipairs(object.children) do
    if each.name == name then return each end
  end
end

local function click(object) t.click(t.at(child(object, "shade"))) end

t.case("an instance has the defaults, what it is given, and what the function adds", function()
  start(LAMP)
  local a, b = place { x = -2 }, place { x = 2, data = { room = "hall" } }
  t.equal({ a.kind, a.x, a.data, b.data }, { "lamp", -2, { watts = 40 }, { watts = 40, room = "hall" } })
  click(a)
  t.equal({ a.data.watts, b.data.watts }, { 60, 40 })
end)

t.case("a save that changes nothing changes nothing", function()
  start(LAMP)
  local a = place { x = -2 }
  local shade, data = child(a, "shade"), a.data
  click(a)
  shade.color, a.y = "red", 1
  edit("local lamp", "-- A comment.\nlocal lamp")
  t.equal(t.notice(), "no object changed")
  t.equal({ a.children, shade.color, a.position }, { { shade }, pw.color "red", pw.vec3(-2, 1, 0) })
  t.ok(rawequal(a.data, data))
  click(a)
  t.equal(data.watts, 80)
end)

t.case("edits of the function reach placed instances by the usual rule", function()
  start(LAMP)
  local a, b = place { x = -2 }, place { x = 2 }
  local shade = child(a, "shade")
  shade.x = 0.25
  click(a)
  edit('"gold"', '"teal", position = { 0, 1, 0 }', "+ 20", "+ 1")
  t.equal(t.notice(), "2 changed, 2 functions edited")
  t.equal({ shade.color, shade.position }, { pw.color "teal", pw.vec3(0.25, 1, 0) })
  click(a)
  click(b)
  t.equal({ a.data.watts, b.data.watts }, { 61, 41 })

  edit("  self:on", '  pw.add { name = "foot", parent = self, mesh = "box", y = -1 }\n  self:on')
  t.equal(t.notice(), "2 added, 1 function edited")
  local foot = child(a, "foot")
  local note = pw.add { parent = foot, x = 1 }
  edit('pw.add { name = "foot", parent = self, mesh = "box", y = -1 }', "")
  t.equal(t.notice(), "2 removed, 1 function edited")
  t.equal({ foot.removed, note.parent, note.position }, { true, a, pw.vec3(1, -1, 0) })
end)

t.case("edited defaults reach the instances that were not given their own", function()
  start(LAMP)
  local a, b = place {}, place { data = { watts = 100 }, scale = 3 }
  a.data.note = "mine"
  edit("{ data = { watts = 40 } }", "{ scale = 2, data = { watts = 25, bulbs = { 1, 2 } } }")
  t.equal({ a.data, a.scale.x }, { { watts = 25, note = "mine", bulbs = { 1, 2 } }, 2 })
  t.equal({ b.data, b.scale.x }, { { watts = 100, bulbs = { 1, 2 } }, 3 })
  table.insert(a.data.bulbs, 3)
  edit("scale = 2, ", "")
  t.equal({ a.data.bulbs, b.data.bulbs, a.scale.x }, { { 1, 2, 3 }, { 1, 2 }, 1 })
end)

t.case("what the function does to the instance is not done twice", function()
  start(LAMP)
  edit("  self:on", "  self.y = self.y + 0.5\n  self.data.most = self.data.watts * 2\n  self:on")
  local a = place { position = { 1, 1, 0 } }
  a.x = 3
  for _ = 1, 3 do
    edit("local lamp", " local lamp")
    t.equal({ a.position, a.data.most }, { pw.vec3(3, 1.5, 0), 80 })
  end
end)

t.case("the function sees the live data, and a limit that it puts on that holds", function()
  start(LAMP)
  edit("  self:on", '  pw.add { name = "label", parent = self, text = self.data.watts .. " W" }\n  self:on')
  local a = place {}
  a.data.watts = 500
  edit('" W"', '" watts"')
  t.equal(child(a, "label").text, "500 watts")
  edit('  pw.add { name = "label"', '  self.data.watts = math.min(self.data.watts, 100)\n  pw.add { name = "label"')
  for _ = 1, 2 do
    t.equal({ a.data.watts, child(a, "label").text }, { 100, "100 watts" })
    edit("local lamp", " local lamp")
  end
end)

t.case("a table that the function puts in data is the one that its handlers hold, with what they have added", function()
  start(LAMP)
  edit(
    "  self:on",
    '  local log = {}\n  self.data.log = log\n  self:on("press", function() log[#log + 1] = 1 end)\n  self:on'
  )
  local a = place {}
  click(a)
  edit("= 1 end", "= 2 end")
  click(a)
  t.equal(a.data.log, { 1, 2 })
end)

t.case("each instance keeps its random numbers", function()
  start(LAMP)
  edit('color = "gold"', "y = math.random()")
  local first, a, b = place {}, place {}, place {}
  local heights = { child(a, "shade").y, child(b, "shade").y }
  t.ok(heights[1] ~= heights[2])
  first:remove()
  edit("local lamp", "math.random()\nlocal lamp")
  t.equal({ child(a, "shade").y, child(b, "shade").y }, heights)
  t.equal(child(a:clone(), "shade").y, heights[1])
end)

t.case("unnamed parts keep their changes when another is put before them", function()
  start [[
    local pw = require "pickwire"
    pw.state.lamp = pw.kind("lamp", function(self)
      for _, x in ipairs { 1, 2 } do pw.add { parent = self, mesh = "box", x = x } end
    end)]]
  local a = place {}
  local one = a.children[1]
  one.color = "red"
  edit("{ 1, 2 }", "{ 0, 1, 2 }")
  t.equal({ #a.children, one.x, one.color }, { 3, 1, pw.color "red" })
end)

t.case("a part that was removed stays removed, and undo brings it back with its handlers", function()
  start(LAMP)
  edit('color = "gold" }', 'color = "gold" }:on("click", function() self.name = "old" end)')
  local a = place {}
  local shade = child(a, "shade")
  pw.undoable("remove", shade.remove, shade)
  edit('"old"', '"new"', '"gold"', '"teal"')
  t.equal(a.children, {})
  pw.undo()
  click(a)
  t.equal({ a.children, shade.color, a.name }, { { shade }, pw.color "teal", "new" })

  shade:remove()
  pw.history:clear()
  for _ = 1, 2 do
    edit("local lamp", " local lamp")
    t.equal(a.children, {})
  end
end)

t.case("painted faces stay, and the function's mesh is the one that shows", function()
  start(LAMP)
  edit(
    "  self:on",
    [[  local mesh = pw.mesh.new { vertices = { { 0, 0, 1 }, { 1, 0, 1 }, { 0, 1, 1 } }, faces = { { 1, 2, 3 } } }
        pw.add { name = "flag", parent = self, mesh = mesh }
        self:on("press", function() mesh:set_vertex(1, mesh:vertex(1) - { 1, 0, 0 }) end)
        self:on]]
  )
  local a, b = place { x = -3 }, place { x = 3 }
  pw.undoable("paint", function() child(a, "shade").mesh:set_face_color(1, "red") end)
  click(a)
  edit("{ 1, 0, 0 }", "{ 0, 2, 0 }")
  t.equal(t.notice(), "1 function edited")
  click(a)
  t.equal(
    { child(a, "flag").mesh:vertex(1), child(b, "flag").mesh:vertex(1) },
    { pw.vec3(-1, -2, 1), pw.vec3(0, 0, 1) }
  )
  t.equal(child(a, "shade").mesh:face_color(1), pw.color "red")
  pw.undo()
  t.ok(child(a, "shade").mesh:face_color(1) ~= pw.color "red")
end)

t.case("instances that undo holds come back with the new code", function()
  start(LAMP)
  local deleted = place { x = -2 }
  click(deleted)
  pw.undoable("delete", deleted.remove, deleted)
  local undone = place { x = 2 }
  pw.undo()
  edit('"gold"', '"teal"', "+ 20", "+ 1", "  self:on", '  pw.add { name = "foot", parent = self }\n  self:on')
  pw.redo()
  click(undone)
  t.equal({ undone.data.watts, child(undone, "shade").color, #undone.children }, { 41, pw.color "teal", 2 })
  pw.undo()
  pw.undo()
  click(deleted)
  t.equal({ deleted.data.watts, child(deleted, "shade").color, #deleted.children }, { 61, pw.color "teal", 2 })
  pw.undo()
  t.equal(#pw.all(), 0)
  pw.redo()
  t.equal(#pw.all(), 3)
end)

t.case("undo goes on working across saves, and never overwrites what is newly declared", function()
  start(LAMP)
  local a = place {}
  pw.undoable("change", function()
    a.data.watts, a.x, child(a, "shade").color = 75, 4, "red"
  end)
  edit('"gold"', '"teal"')
  pw.undo()
  t.equal({ a.data.watts, a.x, child(a, "shade").color }, { 40, 0, pw.color "teal" })
end)

t.case("timers and scene-wide handlers run once after a save, and not while the instance is removed", function()
  start(LAMP)
  edit(
    "  self:on",
    [[pw.on("lamp:tick", function() self.x = self.x + 1 end)
      pw.every(1, function() self.y = self.y + 1 end)
      self:on]]
  )
  local group = pw.add {}
  local a = place { parent = group }
  edit("local lamp", " local lamp")
  local function tick()
    pw.emit "lamp:tick"
    t.wait(1.1)
  end
  tick()
  pw.undoable("delete", group.remove, group)
  tick()
  pw.undo()
  tick()
  t.equal(a.position, pw.vec3(2, 2, 0))
end)

local NESTED = LAMP
  .. [[
pw.state.lamp = pw.kind("pair", {}, function(self)
  lamp { name = "left", parent = self, x = -2 }
  local right = lamp { name = "right", parent = self, x = 2, data = { watts = 10 } }
  right.children[1].scale = 2
end)
]]

t.case("kinds nest", function()
  start(NESTED)
  local pair = place {}
  local left, right = child(pair, "left"), child(pair, "right")
  click(left)
  child(right, "shade").scale = 1.5
  edit('"gold"', '"teal"', "+ 20", "+ 1", "x = -2", "x = -3")
  click(left)
  click(right)
  t.equal({ pair.children, left.x, left.data.watts, right.data.watts }, { { left, right }, -3, 61, 11 })
  t.equal({ child(right, "shade").color, child(right, "shade").scale.x, #pw.all() }, { pw.color "teal", 1.5, 5 })

  pw.undoable("delete", left.remove, left)
  edit("+ 1", "+ 2")
  pw.undo()
  click(left)
  t.equal({ left.data.watts, #pw.all() }, { 63, 5 })

  left:reparent(nil)
  pair:remove()
  edit("+ 2", "+ 3")
  click(left)
  t.equal({ left.data.watts, left.x, #pw.all() }, { 66, -3, 2 })
end)

t.case("an instance that the script declares merges like the rest of it", function()
  start(LAMP .. 'lamp { name = "desk", x = 1 }')
  edit("  self:on", '  pw.add { name = "label", parent = self, text = self.data.watts .. " W", y = 2 }\n  self:on')
  local desk = pw.find "desk"
  click(desk)
  child(desk, "shade").color = "red"
  edit("+ 20", "+ 1", '" W"', '" watts"', "x = 1", "x = 2")
  t.equal(child(desk, "label").text, "60 watts")
  click(desk)
  t.equal({ pw.all "lamp", desk.x, desk.data.watts, child(desk, "shade").color }, { { desk }, 2, 61, pw.color "red" })

  pw.undoable("delete", desk.remove, desk)
  edit("+ 1", "+ 2", "  self:on", '  pw.add { name = "foot", parent = self }\n  self:on')
  t.equal(pw.all(), {})
  pw.undo()
  click(desk)
  t.equal({ desk.data.watts, #desk.children, child(desk, "shade").color }, { 63, 3, pw.color "red" })
  edit("local lamp", " local lamp")
  t.equal(#pw.all(), 4)
  edit('lamp { name = "desk", x = 2 }', "")
  t.equal(pw.all(), {})
end)

t.case("the kind works wherever a tag does", function()
  start(LAMP)
  local a, other = place { tags = { "lit" } }, pw.add { mesh = "box", z = 2 }
  local x, y = t.at(child(a, "shade"))
  t.equal({ pw.all "lamp", a:has_tag "lamp", other:has_tag "lamp" }, { { a }, true, false })
  t.equal(pw.pick(x, y, { tag = "lamp" }).object, child(a, "shade"))
  pw.main_view.tag = "lamp"
  t.equal(pw.pick(x, y).object, child(a, "shade"))
  local heard = {}
  pw.on("click", "lamp", function() heard[#heard + 1] = "handler" end)
  pw.bind("click", "lamp", function() heard[#heard + 1] = "binding" end)
  t.click(x, y)
  t.equal({ heard, #pw.handlers(a) }, { { "handler", "binding" }, 2 })
end)

t.case("a function that fails for one instance fails the whole save", function()
  start(LAMP .. 'pw.add { name = "floor", y = -3 }')
  local a, b = place { x = -2, data = { list = { 1 } } }, place { x = 2 }
  click(a)
  child(a, "shade").mesh:set_face_color(1, "red")
  local before = { a:properties(), child(a, "shade"):properties(), pw.all() }
  local broken = source
    :gsub('name = "shade"', 'name = "hood"')
    :gsub("watts = 40", "watts = 1, extra = true")
    :gsub("y = %-3", "y = -4")
    :gsub("%+ 20", "+ 1")
    :gsub("  self:on", '  self.scale = 2\n  assert(self.x < 0, "too far right")\n  self:on')
  local ok, message = t.edit(broken)
  t.ok(not ok and message:find "main.lua:6: too far right", message)
  t.errors()
  t.equal({ a:properties(), child(a, "shade"):properties(), pw.all() }, before)
  t.equal({ a.data, b.data, pw.find("floor").y }, { { watts = 60, list = { 1 } }, { watts = 40 }, -3 })
  click(a)
  t.equal(a.data.watts, 80)
  edit('"gold"', '"teal"')
  t.equal({ child(b, "shade").color, a.data.watts }, { pw.color "teal", 80 })
end)

t.case("a failed save leaves nothing of what a scope has added and removed in it", function()
  start(LAMP)
  t.ok(not t.edit(LAMP .. 'pw.kind("crate", { mesh = "box" })\nerror "no"'))
  t.errors()
  t.equal(pw.pick(640, 360), nil)
end)

t.case("a function that fails leaves no half-made instance, and cannot wait", function()
  local made = pw.kind("broken", function(self)
    pw.add { parent = self }
    error "no bulb"
  end)
  t.raises(made, "no bulb")
  pw.task(function()
    t.raises(pw.kind("waiting", function() pw.wait(1) end), "cannot pause")
  end)
  t.raises(function() pw.kind("odd", { colour = "red" }) end, "colour")
  t.equal(pw.all(), {})
end)

t.case("instances of a kind that is no longer declared go on, and are listed", function()
  start(LAMP)
  local a = place {}
  place { x = 3 }
  edit('"lamp"', '"light"')
  t.ok(t.notice():find("main.lua:3: the script no longer declares the kind 'lamp' (2 of them)", 1, true), t.notice())
  click(a)
  t.equal(a.data.watts, 60)
  a.kind = "light"
  edit('"gold"', '"teal"')
  t.equal({ child(a, "shade").color, #a.children }, { pw.color "teal", 1 })
end)

local GRAPH = [[
local pw = require "pickwire"
local node = pw.kind("node", { mesh = "sphere", draggable = "xy" })
local link = pw.kind("link", { pick = false }, function(self)
  local function ends()
    local from, to = pw.find(self.data.from), self.data.to
    return { from:to_world { 0, 0, 0 }, to.position + { 0, 0, 0 } }
  end
  local line = pw.mesh.new { vertices = ends(), lines = { { 1, 2 } } }
  self.mesh = line
  pw.on("change", function() line:set { vertices = ends() } end)
end)
local function join(name)
  local a, b = node { name = name, x = -2 }, node { name = name .. " end", x = 2 }
  return link { name = name .. " link", data = { from = a.name, to = b } }
end
join "declared"
pw.state.join, pw.state.link = join, link
]]

t.case("a link stays attached when its nodes have moved and its code is edited", function()
  start(GRAPH)
  pw.state.join "placed"
  pw.state.link { name = "mixed link", data = { from = "declared", to = pw.find "placed end" } }
  pw.undoable("move", function()
    pw.find("declared").y, pw.find("declared end").y, pw.find("placed").y, pw.find("placed end").y = 1, 2, 3, 4
  end)
  local function heights()
    local found = {}
    for _, link in ipairs(pw.all "link") do
      found[link.name] = { link.mesh:vertex(1).y, link.mesh:vertex(2).y }
    end
    return found
  end
  edit("to.position + { 0, 0, 0 }", "to.position + { 0, 0.5, 0 }")
  t.equal(heights(), { ["declared link"] = { 1, 2.5 }, ["placed link"] = { 3, 4.5 }, ["mixed link"] = { 1, 4.5 } })
  pw.undo()
  t.equal(heights(), { ["declared link"] = { 0, 0.5 }, ["placed link"] = { 0, 0.5 }, ["mixed link"] = { 0, 0.5 } })
  pw.redo()
  edit("x = -2", "x = -3")
  t.equal(
    { pw.find("declared").position, pw.find("declared link").mesh:vertex(1) },
    { pw.vec3(-3, 1, 0), pw.vec3(-3, 1, 0) }
  )
end)

t.case("a function sees the live data of the script's objects, and the script does not", function()
  start(LAMP .. [[
    local room = pw.add { name = "room", data = { height = 2 } }
    pw.state.lamp = pw.kind("hanging", function(self) self.y = room.data.height - 0.5 end)
    pw.state.lamp { name = "declared" }
    assert(room.data.height == 2)]])
  local placed = place {}
  pw.find("room").data.height = 4
  edit("0.5", "1")
  t.equal({ placed.y, pw.find("declared").y, pw.find("room").data.height }, { 3, 3, 4 })
  t.equal(t.notice(), "2 changed, 1 function edited")
end)

t.case("a link whose node has been removed is listed, and does not fail the save", function()
  start(GRAPH)
  pw.state.join "placed"
  pw.find("placed end"):remove()
  edit("x = 2", "x = 3")
  t.ok(t.notice():find("main.lua:3: a 'link' has a removed object in its data", 1, true), t.notice())
  t.equal({ pw.find("declared end").x, pw.find("placed link").mesh:vertex(2).x }, { 3, 2 })
end)

t.case("an animation that the function starts declares its end", function()
  start(LAMP)
  edit("  self:on", "  self.scale = 0.1\n  self:animate({ scale = 1 }, 1)\n  self:on")
  local a = pw.state.lamp {}
  t.wait(0.5)
  t.ok(a.scale.x > 0.2 and a.scale.x < 0.8)
  t.settle()
  a.scale = 3
  edit("local lamp", " local lamp")
  t.settle()
  t.equal(a.scale.x, 3)
end)

t.case("a clone has the original's changes and handlers of its own, and follows edits", function()
  start(NESTED)
  local pair = place { y = 2 }
  click(child(pair, "left"))
  child(child(pair, "left"), "shade").color = "red"
  child(child(pair, "right"), "shade"):remove()
  pw.add { name = "mine", parent = pair }
  local copy = pw.undoable("clone", pair.clone, pair, { y = -2 })
  local left = child(copy, "left")
  click(left)
  t.equal({ left.data.watts, child(pair, "left").data.watts, #copy.children, copy.y }, { 80, 60, 3, -2 })
  t.equal({ child(left, "shade").color, child(copy, "right").children }, { pw.color "red", {} })

  local single = left:clone { parent = pair, position = { 0, -2, 0 } }
  edit('mesh = "cone"', 'mesh = "cone", lit = false', "+ 20", "+ 1")
  click(left)
  click(single)
  t.equal(
    { left.data.watts, single.data.watts, child(left, "shade").lit, child(single, "shade").lit },
    { 81, 81, false, false }
  )
  t.equal({ child(single, "shade").color, #single.children, #child(copy, "right").children }, { pw.color "red", 1, 0 })
  pw.undo()
  t.ok(copy.removed)
  pw.redo()
  click(left)
  t.equal(left.data.watts, 82)
end)

t.case("a clone has its own copy of what has been added to a table of the defaults", function()
  start((LAMP:gsub("watts = 40", "watts = 40, log = { {} }")))
  local a = place {}
  a.data.log[1].note = "first"
  local copy = a:clone()
  a.data.log[2] = "second"
  edit("local lamp", " local lamp")
  t.equal({ a.data.log, copy.data.log }, { { { note = "first" }, "second" }, { { note = "first" } } })
end)

local function save_and_clear(root)
  local file = t.folder() .. "/room.glb"
  pw.save(file, root)
  root:remove()
  return file
end

t.case("a saved file brings instances back with their handlers and their changes", function()
  start(NESTED)
  edit("  self:on", "  self.y = self.y + 0.5\n  self:on")
  local room = pw.add { name = "room" }
  local pair = place { parent = room, name = "pair", y = 2 }
  local single = child(pair, "left"):clone { parent = room, name = "single" }
  single.x, child(single, "shade").color = 0, "red"
  child(single, "shade").mesh:set_face_color(2, "blue")
  click(child(pair, "left"))
  child(pair, "right"):remove()
  local file = save_and_clear(room)
  t.ok(not pw.read(file):find "watts %+", "the file holds no code")

  edit('"gold"', '"teal"', "+ 20", "+ 1", "watts = 40", "watts = 45, volts = 12")
  pw.load(file)
  pair, single = pw.find "pair", pw.find "single"
  local left = child(pair, "left")
  click(left)
  click(single)
  t.equal(
    { #pw.all(), #pair.children, left.data, single.data },
    { 6, 1, { watts = 61, volts = 12 }, { watts = 46, volts = 12 } }
  )
  t.equal({ child(left, "shade").color, child(single, "shade").color }, { pw.color "teal", pw.color "red" })
  edit("+ 1", "+ 2")
  t.equal(t.notice(), "1 function edited")
  t.equal(
    { single.position, left.y, child(single, "shade").mesh:face_color(2) },
    { pw.vec3(0, 0.5, 0), 0.5, pw.color "blue" }
  )
end)

t.case("what pw.load is given stays on an instance and its parts", function()
  start(LAMP)
  local a = pw.load(save_and_clear(place { x = 1 }), { x = 3, color = "red", data = { watts = 5 } })
  for _ = 1, 2 do
    t.equal({ a.x, a.data, child(a, "shade").color }, { 3, { watts = 5 }, pw.color "red" })
    edit("local lamp", " local lamp")
  end
end)

t.case("a kind that the script has not declared loads as plain objects, until it is", function()
  start(LAMP)
  local a = place { name = "a" }
  child(a, "shade").x = 0.25
  local file = save_and_clear(a)
  start((LAMP:gsub('"lamp"', '"other"')))
  a = pw.load(file)
  click(a)
  t.equal({ a.kind, a.data.watts, #a.children }, { "lamp", 40, 1 })
  a = pw.load(save_and_clear(a))
  edit('"other"', '"lamp"', '"gold"', '"teal"')
  click(a)
  t.equal({ a.data.watts, #a.children, child(a, "shade").color, child(a, "shade").x }, { 60, 1, pw.color "teal", 0.25 })
end)

t.case("instances in a file that the script loads follow edits, wherever the kind is declared", function()
  start(LAMP)
  local file = save_and_clear(place { name = "a" })
  local load = ("pw.load(%q)\n"):format(file)
  for _, text in ipairs { LAMP .. load, (LAMP:gsub("local lamp", function(line) return load .. line end)) } do
    start(text)
    local a = pw.find "a"
    click(a)
    edit('"gold"', '"teal"', "+ 20", "+ 1")
    click(a)
    t.equal({ pw.all "lamp", a.data.watts, #a.children, child(a, "shade").color }, { { a }, 61, 1, pw.color "teal" })
  end
end)

t.case("a function can clone an instance that it has made", function()
  start(LAMP .. [[pw.state.lamp = pw.kind("row", function(self) lamp { parent = self }:clone { x = 2 } end)]])
  local row = place {}
  local second = row.children[2]
  click(second)
  edit('"gold"', '"teal"', "+ 20", "+ 1")
  click(second)
  t.equal({ #pw.all(), second.data.watts, child(second, "shade").color }, { 5, 61, pw.color "teal" })
end)

t.case("an action that changes data and then clones an instance is undone whole", function()
  start((LAMP:gsub("watts = 40", "watts = 40, log = {}")))
  local a = place {}
  pw.undoable("split", function()
    a.data.watts = 20
    a:clone()
  end)
  pw.undo()
  t.equal({ a.data.watts, pw.all "lamp" }, { 40, { a } })
end)

t.case("an object that is only given a kind's name becomes an instance at a save, and loses nothing", function()
  start(LAMP .. 'pw.add { name = "declared", kind = "lamp" }')
  local file = t.write(t.folder() .. "/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no a\nf 1 2 3\no b\nf 3 2 1\n")
  local model = pw.load(file, { kind = "lamp", x = 3 })
  for _ = 1, 2 do
    edit("local lamp", " local lamp")
    t.equal({ #pw.find("declared").children, #model.children, model.x, model.data }, { 1, 3, 3, { watts = 40 } })
  end
end)

t.case("a kind that makes itself raises, and leaves nothing", function()
  local endless
  endless = pw.kind("endless", function(self) endless { parent = self } end)
  t.raises(endless, "overflow")
  t.equal(pw.all(), {})
end)

t.case("a file whose note on an instance makes no sense loads with its values, and can be saved over", function()
  start(LAMP)
  local file = save_and_clear(place { position = { 1.5, 2.5, 3.5 } })
  local bytes = pw.read(file)
  for good, bad in pairs { ['"position":%[1.5,2.5,3.5%]'] = '"position":"1.5,2.5,3.5"', ['"parts":'] = '"ports":' } do
    local damaged, count = bytes:gsub(good, bad)
    t.equal(count, 1)
    local a = pw.load(t.write(file, damaged))
    edit("local lamp", " local lamp")
    click(a)
    t.equal({ a.position, #a.children, a.data.watts }, { pw.vec3(1.5, 2.5, 3.5), 1, 60 })
    a:remove()
  end
end)

t.case("instances that come and go leave no memory behind", function()
  start(LAMP)
  local function churn()
    for _ = 1, 2000 do
      pw.state.lamp({}):remove()
    end
    collectgarbage()
    collectgarbage()
    return collectgarbage "count"
  end
  local before = churn()
  t.ok(churn() < before + 50)
end)

t.case("parts are listed and drawn in the function's order, and it sees no other children", function()
  start [[
    local pw = require "pickwire"
    pw.state.lamp = pw.kind("card", { space = "screen", position = { 100, 100 } }, function(self)
      pw.add { name = "mark", parent = self, mesh = "rect", scale = 20 }
      for i, part in ipairs(self.children) do part.color = i == 1 and "red" or "blue" end
    end)]]
  local card = place {}
  local mine = pw.add { parent = card, color = "teal" }
  edit(
    'pw.add { name = "mark"',
    'pw.add { name = "plate", parent = self, mesh = "rect", scale = 80 }\npw.add { name = "mark"'
  )
  t.frame()
  t.equal(
    { { t.pixel(100, 100) }, { t.pixel(130, 100) }, mine.color },
    { { 0, 0, 255 }, { 255, 0, 0 }, pw.color "teal" }
  )
end)

t.case("a save that edits nothing leaves every step of the history to undo and redo", function()
  start(LAMP)
  edit('color = "gold"', 'color = "gold", data = { n = 1 }, tooltip = function() return "lamp" end')
  local a, group = place {}, pw.add {}
  local shade = child(a, "shade")
  local function state() return { a.data, a.parent, shade.data, shade:properties().mesh, type(shade.tooltip) } end
  local before = { { watts = 40 }, nil, { n = 1 }, shade:properties().mesh, "function" }
  pw.undoable("change", function()
    a:set { data = { watts = 1 }, parent = group }
    shade:set { data = { n = 2 }, mesh = "box", tooltip = "text" }
  end)
  local after = state()
  for _ = 1, 2 do
    pw.undo()
    t.equal(state(), before)
    edit("local lamp", " local lamp")
    pw.redo()
    t.equal(state(), after)
    edit("local lamp", " local lamp")
  end
end)
