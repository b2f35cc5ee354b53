local pw = require "pickwire"
local t = require "pickwire.test"

local function act(fn)
  pw.action("edit", fn)
  return pw.run "edit"
end

t.case("undo and redo bring back the same objects, in the same order", function()
  local a, b = pw.add { name = "a" }, pw.add()
  local child = pw.add { parent = a, data = { n = 1 } }
  local added = act(function()
    a:remove()
    b.color = "red"
    return pw.add { parent = b }
  end)
  t.ok(pw.undo() and not pw.undo())
  t.equal(
    { pw.all(), child.parent, child.data, pw.find "a", added.removed },
    { { a, b, child }, a, { n = 1 }, a, true }
  )
  t.ok(pw.redo() and not pw.redo())
  t.equal({ pw.all(), b.color }, { { b, added }, pw.color "red" })
end)

t.case("an action that changes nothing in the end is no step, and keeps what can be redone", function()
  local object = pw.add { mesh = "box", data = { n = 1 }, tags = { "a" } }
  act(function() object.x = 1 end)
  pw.undo()
  act(function()
    object.x, object.tags, object.mesh, object.data = 5, { "a" }, "box", object.data
    object.x, object.data.n = 0, 2
    object.data.n = 1
    object.mesh:set_face_color(1, "red")
    object.mesh:set_face_color(1, nil)
    pw.add({ x = 1 }):set({ y = 1 }):remove()
  end)
  t.equal({ pw.history.can_undo, pw.history.can_redo, pw.history.dirty }, { false, true, false })
end)

t.case("an action that raises is rolled back, and an inner one alone", function()
  local object = pw.add { data = { list = {} } }
  pw.action("inner", function()
    object.x, object.y = 2, 2
    table.insert(object.data.list, "inner")
    pw.add()
    error "no"
  end)
  act(function()
    object.x = 1
    table.insert(object.data.list, "outer")
    t.raises(function() pw.run "inner" end, "no")
  end)
  t.equal({ object.position, object.data.list, #pw.all() }, { { 1, 0, 0 }, { "outer" }, 1 })
  pw.undo()
  t.equal({ object.position, object.data.list, pw.history.can_undo }, { { 0, 0, 0 }, {}, false })
end)

t.case("undo leaves alone what the action did not change", function()
  local object = pw.add { data = { a = 1, b = 1 } }
  local data = object.data
  act(function()
    object.x, object.color, object.data.a = 1, "red", 2
  end)
  object.y, object.color, data.b = 5, "blue", 5
  pw.undo()
  t.equal({ object.position, data }, { { 0, 5, 0 }, { a = 1, b = 5 } })
  pw.redo()
  t.ok(object.color == pw.color "red" and object.data == data)
end)

t.case("transient objects and overlays are never undone, but a preview that is kept is", function()
  local preview
  act(function()
    preview = pw.add { transient = true, mesh = pw.mesh.box(), data = {} }
    local child = pw.add { parent = preview }
    child.x, preview.data.n = 1, 1
    preview.mesh:set_vertex(1, { 2, 2, 2 })
    pw.add({ overlay = true }).x = 3
    pw.all()[1].highlight = true
  end)
  t.ok(not pw.history.can_undo)
  act(function() preview.transient = false end)
  pw.undo()
  t.ok(preview.removed)
  pw.redo()
  t.equal({ preview.transient, #preview.children }, { false, 1 })
end)

t.case("a drag is one step, and what timers do meanwhile is no part of it", function()
  local box = pw.add { mesh = "box", draggable = true, data = { moves = 0, ticks = 0 } }
  box:on("drag", function() box.data.moves = box.data.moves + 1 end)
  pw.every(0.01, function()
    box.layer, box.data.ticks = box.layer + 1, box.data.ticks + 1
  end)
  local x, y = t.at(box)
  t.drag(x, y, x + 100, y)
  local layer, ticks = box.layer, box.data.ticks
  t.ok(box.x > 0 and box.data.moves > 0 and layer > 0 and pw.undo())
  t.equal({ box.position, box.data, box.layer, pw.undo() }, { { 0, 0, 0 }, { moves = 0, ticks = ticks }, layer, false })
end)

t.case("records run in reverse for undo, after the scene is put back", function()
  local object, log = pw.add(), {}
  local function record(name)
    pw.record {
      undo = function() log[#log + 1] = ("undo %s at %d"):format(name, object.x) end,
      redo = function() log[#log + 1] = ("redo %s at %d"):format(name, object.x) end,
    }
  end
  act(function()
    record "a"
    object.x = 1
    record "b"
  end)
  pw.undo()
  pw.redo()
  t.equal(log, { "undo b at 0", "undo a at 0", "redo a at 1", "redo b at 1" })
  t.raises(function() pw.record { undo = print } end, "both")
end)

t.case("the change event lists the objects, with those that show an edited mesh", function()
  local mesh, heard = pw.mesh.box(), {}
  local a, b, c = pw.add { mesh = mesh }, pw.add { data = {} }, pw.add()
  pw.add()
  pw.on("change", function(e) heard[#heard + 1] = e.objects end)
  act(function()
    mesh:set_face_color(1, "red")
    c.x, c.y = 1, 1
  end)
  act(function() b.data.n = 1 end)
  pw.undo()
  t.equal(heard, { { a, c }, { b }, { b } })
end)

t.case("dirty follows the saved position", function()
  local object = pw.add()
  local function move()
    act(function() object.x = object.x + 1 end)
  end
  move()
  t.equal({ pw.history.dirty, pw.history.undo_label }, { true, "edit" })
  pw.history:mark_saved()
  t.ok(not pw.history.dirty and pw.undo() and pw.history.dirty and pw.redo() and not pw.history.dirty)
  pw.undo()
  move()
  t.ok(pw.history.dirty)
  pw.history:clear()
  t.ok(pw.history.dirty and not pw.undo())
end)

t.case("the oldest steps go when there are too many", function()
  local object = pw.add()
  for x = 1, pw.history.max_steps + 5 do
    act(function() object.x = x end)
  end
  repeat
  until not pw.undo()
  t.equal({ object.x, pw.history.dirty }, { 5, true })
end)

t.case("undo copes with what plain code has removed since", function()
  local top = pw.add()
  local middle = pw.add { parent = top }
  local leaf = pw.add { parent = middle }
  act(function() middle.x = 1 end)
  act(function() leaf:remove() end)
  middle:remove()
  t.ok(pw.undo() and pw.undo())
  t.equal({ pw.all(), leaf.parent }, { { top, leaf }, top })
end)

local function count_steps()
  local count = 0
  while pw.undo() do
    count = count + 1
  end
  return count
end

t.case("the cap on memory counts the values that steps keep, each once", function()
  local object, big = pw.add { data = {} }, ("x"):rep(pw.history.max_bytes // 8)
  for i = 1, 20 do
    pw.undoable("swap", function() object.data.text = i % 2 == 0 and big or "" end)
  end
  t.equal(count_steps(), 20)
  for i = 1, 10 do
    pw.undoable("replace", function() object.data.text = big .. i end)
  end
  t.equal(count_steps(), 7) -- Each keeps a little over an eighth of the cap.
end)

---Leaves a box in the middle of a drag along x.
local function dragged_box()
  local box = pw.add { mesh = "box", draggable = "x", data = { n = 0 } }
  local x, y = t.at(box)
  t.press(x, y)
  t.move(x + 100, y)
  return box, function() t.release(x + 100, y) end
end

t.case("an action in a drag that changes the dragged object is undone and redone with the drag", function()
  local box, release = dragged_box()
  local x, heard = box.x, 0
  pw.on("change", function() heard = heard + 1 end)
  act(function()
    box.x, box.scale, box.data.n = box.x + 1, 2, 1
  end)
  t.equal(heard, 1)
  release()
  t.equal({ count_steps(), box.x, box.scale.x, box.data.n, pw.history.dirty }, { 1, 0, 1, 0, false })
  pw.redo()
  t.equal({ box.x, box.scale.x, box.data.n }, { x + 1, 2, 1 })
end)

t.case("an action in a drag that changes something else outlasts the drag's cancelling", function()
  local other = pw.add()
  local box = dragged_box()
  pw.after(0.1, function()
    pw.undoable("move", function() other.y = 5 end)
  end)
  t.wait(0.2)
  t.key "escape"
  t.equal({ box.x, other.y, count_steps(), other.y }, { 0, 5, 1, 0 })
end)

t.case("a step inside pw.unrecorded that builds on the action around it undoes to the start", function()
  local object = pw.add()
  act(function()
    object.x = 1
    pw.unrecorded(pw.undoable, "inner", function() object.x = 2 end)
    t.raises(function() pw.unrecorded(pw.undo) end, "has changed something")
  end)
  count_steps()
  t.equal(object.x, 0)
end)

t.case("a drag under way is unsaved, and what is saved in it matches neither of its ends", function()
  dragged_box()
  t.ok(pw.history.dirty)
  t.key "escape"
  t.ok(not pw.history.dirty)
  dragged_box()
  pw.history:mark_saved()
  t.key "escape"
  t.ok(pw.history.dirty)
end)

t.case("undoing an action that saved halfway does not count as saved", function()
  local object = pw.add { data = { n = 0 } }
  act(function()
    object.data.n = 1
    pw.history:mark_saved()
  end)
  t.ok(pw.undo() and pw.history.dirty)
end)

t.case("data that an action and those inside it change by turns is undone to the start", function()
  local object = pw.add { data = { count = 0 } }
  local function add(amount) object.data.count = object.data.count + amount end
  pw.undoable("outer", function()
    add(1)
    object.data.mark = "outer"
    pw.undoable("inner", function()
      pw.undoable("innermost", add, 10)
      object.data.mark = "inner"
    end)
    add(100)
    pcall(pw.undoable, "failing", function()
      add(1000)
      error "no"
    end)
  end)
  t.equal(object.data, { count = 111, mark = "inner" })
  pw.undo()
  t.equal(object.data, { count = 0 })
  pw.redo()
  t.equal(object.data, { count = 111, mark = "inner" })
end)
