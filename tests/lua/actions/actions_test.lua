local pw = require "pickwire"
local t = require "pickwire.test"

local function tile(x, props)
  local object = pw.add { space = "screen", mesh = "rect", position = { x, 100 }, scale = 50, tags = { "tile" } }
  object:set(props or {})
  return object
end

t.case("gestures match their modifiers, button and key exactly", function()
  local fired = {}
  for _, gesture in ipairs {
    "click",
    "Shift+Right_Click",
    "ctrl+d",
    "d",
    "ctrl++",
    "return",
    "alt+wheel",
    "double_click",
  } do
    pw.bind(gesture, function() fired[#fired + 1] = gesture end)
  end
  t.click(1, 1, "right")
  t.click(1, 1, "ctrl")
  t.key "ctrl+shift+d"
  t.wheel(1, 1, 1)
  t.equal(fired, {})
  t.click(1, 1, "shift+right")
  t.key "ctrl+d"
  t.key "ctrl++"
  t.key "return"
  t.wheel(1, 1, 1, "alt")
  t.double_click(1, 1)
  t.equal(fired, { "Shift+Right_Click", "ctrl+d", "ctrl++", "return", "alt+wheel", "click", "click", "double_click" })
end)

t.case("with a tag, a key acts on the hovered object", function()
  local a, b = tile(100), tile(200)
  pw.bind("delete", "tile", function(e) e.object:remove() end)
  t.key "delete"
  t.move(200, 100)
  t.key "delete"
  t.equal({ a.removed, b.removed }, { false, true })
end)

t.case("one binding fires: by priority, then one with a condition, then the newest", function()
  local fired, ready = nil, true
  local function bind(name, options)
    return pw.bind("a", function() fired = name end, options)
  end
  local unbind_high = bind("high", { priority = 1 })
  bind("conditional", { when = function() return ready end })
  bind "old"
  local unbind_new = bind "new"
  for _, step in ipairs {
    { "high", function() end },
    { "conditional", unbind_high },
    { "new", function() ready = false end },
    { "old", unbind_new },
  } do
    step[2]()
    t.key "a"
    t.equal(fired, step[1])
  end
end)

t.case("nested actions are one step; plain handlers and undo = false leave none", function()
  local a = tile(100)
  pw.action("inner", function(e)
    a.layer = e.layer
    return "result"
  end)
  pw.action("quiet", function() a.name = "quiet" end, { undo = false })
  pw.bind("a", function()
    a.x = 300
    t.equal(pw.run("inner", { layer = 2 }), "result")
  end)
  pw.on("key_up", function() a.y = 200 end)
  t.key "a"
  pw.run "quiet"
  t.key "ctrl+z"
  t.equal({ a.x, a.y, a.layer, a.name, pw.undo() }, { 100, 200, 0, "quiet", false })
  t.key "ctrl+shift+z"
  t.equal({ a.x, a.layer }, { 300, 2 })
end)

t.case("undo = false holds inside another action and inside a drag", function()
  local a = tile(100, { draggable = true })
  pw.action("count", function() a.layer = a.layer + 1 end, { undo = false })
  pw.bind("drag", "tile", "count")
  pw.bind("a", function()
    pw.run "count"
    a.y = 300
  end)
  t.drag(100, 100, 200, 100)
  t.key "a"
  t.ok(pw.undo() and pw.undo())
  t.equal({ a.position, a.layer }, { { 100, 100 }, 2 })
end)

t.case("a modifier can be bound as a key", function()
  local count = 0
  pw.bind("shift", function() count = count + 1 end)
  t.key "shift"
  t.equal({ count, pw.pointer.shift }, { 1, false })
end)

t.case("an action that raises is rolled back, and its error keeps its line", function()
  local a = tile(100)
  pw.action("fail", function()
    a.x = 300
    error "broken"
  end)
  pw.bind("a", "fail")
  t.key "a"
  t.ok(t.errors()[1]:find "actions_test.lua:%d+: broken")
  t.raises(function() pw.run "fail" end, "broken")
  t.equal({ a.x, pw.undo() }, { 100, false })
end)

t.case("change follows an action, an undo and a redo, and its handlers leave no step", function()
  local a, label, seen = tile(100), tile(200), {}
  pw.on("change", function(e)
    seen[#seen + 1], label.layer = e.objects, #seen + 1
  end)
  pw.bind("a", function() a.x = 300 end)
  pw.bind("u", pw.undo)
  t.key "a"
  t.key "a"
  t.key "u"
  pw.redo()
  t.equal({ seen, label.layer }, { { { a }, { a }, { a } }, 3 })
end)

t.case("a script's binding replaces the engine's", function()
  local a, own = tile(100), false
  pw.bind("a", function() a.x = 300 end)
  pw.bind("ctrl+z", function() own = true end)
  t.key "a"
  t.key "ctrl+z"
  t.equal({ own, a.x }, { true, 300 })
end)

t.case("bindings are listed, and F1 shows them until Escape", function()
  pw.window.background = "white"
  pw.action("paint", function() end)
  pw.bind("Shift+left_click", "tile", "paint")
  local list = pw.bindings()
  t.contains(list[#list].source, "actions_test.lua:")
  list[#list].source = nil
  t.equal(list[#list], { gesture = "shift+click", tag = "tile", action = "paint", priority = 0, conditional = false })
  t.key "f1"
  t.ok(t.pixel(640, 360) < 255)
  t.equal(pw.all(), {})
  t.key "escape"
  t.equal(t.pixel(640, 360), 255)
end)

t.case("mistakes name the script's line and the nearest name", function()
  pw.action("paint", function() end)
  t.raises(function() pw.bind("clik", "paint") end, "actions_test.lua:", "'click'")
  t.raises(function() pw.bind("crtl+d", "paint") end, "'ctrl'")
  t.raises(function() pw.bind("click", "tile", "pain") end, "'paint'")
  t.raises(function() pw.bind("click", "paint", { wehn = print }) end, "'when'")
  t.raises(function() pw.bind "click" end, "a name or a function")
  t.raises(function() pw.run "pant" end, "'paint'")
end)

t.case("pw.run makes an event of plain fields", function()
  local box = pw.add {}
  pw.action("nudge", function(e)
    e.object.x = e.by
    e:stop()
  end)
  pw.run("nudge", { object = box, by = 3 })
  t.equal(box.x, 3)
end)

t.case("a script may bind a name before it defines it, but must define it", function()
  local source = 'local pw = require "pickwire"\npw.bind("k", "%s")\npw.action("grow", function() pw.add {} end)'
  t.scene(source:format "grow")
  t.key "k"
  local ok, message = t.edit(source:format "gorw")
  t.equal(ok, false)
  t.contains(message, "main.lua:2: unknown action 'gorw'; did you mean 'grow'?")
  t.key "k"
  t.equal(#pw.all(), 2)
  t.raises(function() pw.bind("j", "gorw") end, "'grow'")
end)

t.case("an option that a metatable supplies, and so was never checked, is not used", function()
  local sly, runs = setmetatable({}, { __index = function() return true end }), 0
  pw.bind("a", function() runs = runs + 1 end, sly)
  pw.on("key_down", function() runs = runs + 1 end, sly)
  t.key "a"
  t.key "f1" -- The list of bindings shows their labels.
  t.equal({ runs, t.errors() }, { 3, {} })
  t.raises(function() pw.record(sly) end, "needs both")
end)
