-- Arrays in objects' data and in pw.state: undo, reload, clone and save.
local pw = require "pickwire"
local t = require "pickwire.test"

local HEAD = 'local pw = require "pickwire"\n'

t.case("writes are undone and redone in the same Array", function()
  local labels = pw.array { { 1, 2 }, { 3, 4 } }
  local box = pw.add { data = { deep = { labels = labels } } }
  pw.undoable("edit", function() box.data.deep.labels[2][1] = 30 end)
  pw.undoable("edit", function() box.data.deep.labels[1] = { 10, 20 } end)
  pw.undoable("nothing", function() box.data.deep.labels[1][1] = 10 end)
  t.ok(pw.undo())
  t.equal(labels, { { 1, 2 }, { 30, 4 } })
  t.ok(pw.undo())
  t.equal({ labels, pw.history.can_undo }, { { { 1, 2 }, { 3, 4 } }, false })
  t.ok(pw.redo() and pw.redo())
  t.equal(labels, { { 10, 20 }, { 30, 4 } })
end)

t.case("an Array that is the whole of the data is undone, and its object announced", function()
  local box, changed = pw.add { data = pw.array { 1, 2 } }, nil
  pw.on("change", function(e) changed = e.objects end)
  pw.undoable("edit", function() box.data[1] = 5 end)
  t.equal(changed, { box })
  pw.undo()
  t.equal(box.data, { 1, 2 })
end)

t.case("an equal Array in the place of another is a change", function()
  local first = pw.array { 1 }
  local box = pw.add { data = { a = first } }
  pw.undoable("swap", function() box.data.a = pw.array(first) end)
  pw.undo()
  t.ok(rawequal(box.data.a, first))
end)

t.case("nested and failed actions agree with a plain list", function()
  math.randomseed(2)
  local box = pw.add { data = { array = pw.array.zeros(5, "i32"), list = { 0, 0, 0, 0, 0 } } }
  local function edit(depth)
    for _ = 1, math.random(3) do
      if depth < 3 and math.random(2) == 1 then
        pcall(pw.undoable, "inner", edit, depth + 1)
      else
        local i, value = math.random(5), math.random(1000)
        box.data.array[i], box.data.list[i] = value, value
      end
    end
    if math.random(5) == 1 then error "on purpose" end
  end
  for _ = 1, 400 do
    ({ pw.undo, pw.redo, function() pcall(pw.undoable, "outer", edit, 1) end })[math.random(3)]()
    t.equal(box.data.array, box.data.list)
  end
end)

t.case("a drag is one step, without what a timer wrote meanwhile", function()
  local box = pw.add { mesh = "box", tags = { "box" }, data = { a = pw.array { 0, 0 } } }
  pw.bind("drag", "box", function() box.data.a[1] = box.data.a[1] + 1 end)
  t.frame()
  t.press(640, 360)
  t.move(660, 360)
  box.data.a[2] = 7
  t.move(680, 360)
  t.release(680, 360)
  t.ok(box.data.a[1] >= 2)
  pw.undo()
  t.equal({ box.data.a, pw.history.can_undo }, { { 0, 7 }, false })
end)

t.case("a step costs only what it touched", function()
  local box = pw.add { data = { a = pw.array.zeros(pw.history.max_bytes // 8 // 50) } }
  for i = 1, 60 do
    pw.undoable("edit", function() box.data.a[i * 1000] = i end)
  end
  for _ = 1, 60 do
    t.ok(pw.undo(), "whole copies would have pushed the oldest steps out")
  end
  t.equal(box.data.a:sum(), 0)
end)

local SCENE = HEAD
  .. [[
local labels = pw.array { %s }
pw.add { name = "box", data = { labels = labels } }
pw.action("read", function() pw.state.seen = labels:list() end)
]]

t.case("a reload keeps what was written at run time, and undo still reaches it", function()
  t.scene(SCENE:format "1, 2, 3")
  local box = pw.find "box"
  pw.undoable("edit", function() box.data.labels[2] = 20 end)
  box.data.alias = box.data.labels
  t.ok(t.reload())
  t.ok(t.reload())
  pw.run "read"
  t.equal({ box.data.labels, pw.state.seen }, { { 1, 20, 3 }, { 1, 20, 3 } })
  t.ok(rawequal(box.data.alias, box.data.labels))
  pw.undo()
  t.equal(box.data.labels, { 1, 2, 3 })
end)

t.case("a number that the script has edited wins, and another shape wins whole", function()
  t.scene(SCENE:format "1, 2, 3")
  local box = pw.find "box"
  box.data.labels[1], box.data.labels[2] = 10, 20
  t.ok(t.edit(SCENE:format "1, 7, 8"))
  t.equal(box.data.labels, { 10, 7, 8 })
  t.ok(t.edit(SCENE:format "1, 7"))
  t.equal(box.data.labels, { 1, 7 })
end)

t.case("an Array that was replaced at run time stays until the script declares other numbers", function()
  t.scene(SCENE:format "1, 2, 3")
  local box = pw.find "box"
  box.data.labels[1] = 5
  box.data.labels = box.data.labels * 2
  t.ok(t.reload())
  t.equal(box.data.labels, { 10, 4, 6 })
  t.ok(t.edit(SCENE:format "1, 2, 4"))
  t.equal(box.data.labels, { 1, 2, 4 })
end)

t.case("a failed reload takes back its writes to pw.state", function()
  local source = HEAD .. "pw.state.a = pw.state.a or pw.array { 0 }\npw.state.a[1] = pw.state.a[1] + 1\n"
  t.scene(source)
  t.ok(not t.edit(source .. "error 'on purpose'"))
  t.equal(pw.state.a, { 1 })
  t.ok(t.edit(source))
  t.equal(pw.state.a, { 2 })
end)

t.case("a clone has Arrays of its own", function()
  local shared = pw.array { 1, 2 }
  local copy = pw.add({ data = { a = shared, again = shared } }):clone()
  local bare = pw.add({ data = shared }):clone()
  copy.data.a[1], bare.data[2] = 9, 8
  t.equal({ shared, copy.data.again, bare.data }, { { 1, 2 }, { 9, 2 }, { 1, 8 } })
end)

t.case("a saved scene has their type, shape and every bit", function()
  local data = {
    floats = pw.array({ 0.1, 0 / 0, -math.huge, 4, 5, 6 }, { type = "f32", shape = { 1, 3, 2 } }),
    row = pw.array({ { 1, 2 }, { math.maxinteger, 4 } }, { type = "i64" })[2],
    none = pw.array.zeros(0, 3, "u8"),
  }
  local path = t.folder() .. "/a.glb"
  pw.save(path, pw.add { mesh = "box", data = data })
  local loaded = pw.load(path).data
  for name, array in pairs(data) do
    t.equal({ loaded[name].type, loaded[name].shape, loaded[name]:bytes() }, { array.type, array.shape, array:bytes() })
  end
end)

t.case("JSON gets plain lists", function()
  t.equal(pw.json.encode { a = pw.array({ { 1, 2 }, { 3, 4 } }, { type = "u8" }) }, '{"a":[[1,2],[3,4]]}')
  t.raises(function() pw.json.encode { a = pw.array { 1, 0 / 0 } } end, "value.a[2] is not a finite number")
end)

t.case("pw.keep keeps an Array's run-time numbers until its default is edited", function()
  local source = HEAD .. "pw.keep { a = pw.array { %s } }"
  t.scene(source:format "1, 2")
  pw.state.a[1] = 10
  t.ok(t.reload() and t.reload())
  t.equal(pw.state.a, { 10, 2 })
  t.ok(t.edit(source:format "1, 2, 3"))
  t.equal(pw.state.a, { 1, 2, 3 })
end)

t.case("each instance of a kind has its own Array, which a save merges", function()
  local source = HEAD .. 'pw.state.lamp = pw.kind("lamp", { data = { a = pw.array { %s } } }, function() end)'
  t.scene(source:format "1, 2")
  local first, second = pw.state.lamp {}, pw.state.lamp {}
  pw.undoable("edit", function() first.data.a[1] = 10 end)
  t.ok(t.reload() and t.reload())
  t.equal({ first.data.a, second.data.a }, { { 10, 2 }, { 1, 2 } })
  pw.undo()
  t.equal(first.data.a, { 1, 2 })
  pw.redo()
  t.ok(t.edit(source:format "1, 5"))
  t.equal({ first.data.a, second.data.a }, { { 10, 5 }, { 1, 5 } })
end)
