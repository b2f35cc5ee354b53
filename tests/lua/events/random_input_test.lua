-- Under random input, while handlers add, move and remove things, enter and leave stay paired and each drag ends once.
local pw = require "pickwire"
local t = require "pickwire.test"

local random = math.random
local WIDTH, HEIGHT = 160, 120

local function any(list) return list[random(math.max(1, #list))] end

local function play(seed)
  math.randomseed(seed)
  t.resize(WIDTH, HEIGHT)
  pw.camera.position, pw.camera.target = { 0, 0, 6 }, { 0, 0, 0 }
  local open, opened = {}, { enter = 0, drag_start = 0 }

  local function watch(subscribe, name, opening, closing, per_object)
    local function key(e) return ("%s %s %s"):format(name, opening, per_object and e.object and e.object.id or "") end
    subscribe(opening, function(e)
      t.ok(not open[key(e)], "two in a row: " .. key(e))
      open[key(e)], opened[opening] = true, opened[opening] + 1
    end)
    subscribe(closing, function(e)
      t.ok(open[key(e)], "closed, but never opened: " .. key(e))
      open[key(e)] = nil
    end)
  end

  local function add()
    local object = pw.add {
      mesh = random(5) > 1 and "box" or nil,
      parent = random(3) == 1 and any(pw.all()) or nil,
      position = { random() * 4 - 2, random() * 3 - 1.5, random() },
      scale = 1.2,
      draggable = random(2) == 1,
      tags = { any { "a", "b" } },
    }
    local function subscribe(event_type, fn) object:on(event_type, fn) end
    watch(subscribe, object.id, "enter", "leave")
    if random(2) == 1 then watch(subscribe, object.id, "drag_start", "drag_end") end
  end

  local function meddle(e)
    local object = random(2) == 1 and e.object or any(pw.all())
    if not object or object.removed or #pw.all() < 5 then return add() end
    any {
      add,
      function() object:remove() end,
      function() object.x = random() * 4 - 2 end,
      function() object.visible = random(4) > 1 end,
      function() object.parent = nil end,
      function() object.tags = { any { "a", "b" } } end,
      function() return e.cancel and e:cancel() end,
      pw.undo,
      pw.redo,
    }()
  end

  watch(pw.on, "scene", "enter", "leave", true)
  watch(pw.on, "scene", "drag_start", "drag_end")
  watch(function(event_type, fn) pw.on(event_type, "a", fn) end, "tag", "enter", "leave", true)
  for event_type in ("enter leave move press release click wheel drag_start drag drop drag_end"):gmatch "%S+" do
    local function sometimes(e) return random(8) == 1 and meddle(e) end
    pw.on(event_type, sometimes)
    pw.on(event_type, "b", sometimes)
  end
  pw.bind("click", "a", meddle)
  pw.bind("x", meddle)
  for _ = 1, 8 do
    add()
  end

  local x, y = 0, 0
  local function move()
    x, y = random(-10, WIDTH + 10), random(-10, HEIGHT + 10)
    t.move(x, y)
  end
  local function button() return any { "left", "left", "left", "right" } end
  local inputs = {
    move,
    move,
    move,
    function() t.press(x, y, button()) end,
    function() t.release(x, y, button()) end,
    function() t.click(x, y, button()) end,
    function() t.drag(x, y, random(WIDTH), random(HEIGHT)) end,
    function() t.key(any { "escape", "x", "ctrl+z" }) end,
    function() any { t.exit, t.blur, collectgarbage }() end,
    function()
      pw.camera.position, pw.camera.target = { 0, 0, 6 }, { 0, 0, 0 }
    end,
  }
  for _ = 1, 400 do
    any(inputs)()
  end
  t.release(x, y)
  t.release(x, y, "right")
  t.exit()
  t.equal(open, {})
  t.ok(opened.enter > 20 and opened.drag_start > 20, "the run was too quiet to show anything")
end

for seed = 1, tonumber(arg[1]) or 5 do
  t.case("seed " .. seed, function() play(seed) end)
end
