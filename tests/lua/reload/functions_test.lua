-- Functions and instances that outlive their run take the saved code, or are listed in the notice.
local pw = require "pickwire"
local t = require "pickwire.test"

local PW = 'local pw = require "pickwire" '

-- In these scripts "@" stands for the version. The "a" key runs `body`, which is line 2.
local function script(body, top) return PW .. (top or "") .. ' pw.bind("a", function()\n' .. body .. "\nend)" end
local function version(source, number) return (source:gsub("@", tostring(number))) end

local function start(source)
  t.scene(version(source, 1))
  t.key "a"
end

local function save(source, number) t.equal({ t.edit(version(source, number)) }, { true }) end

local function leftovers()
  local lines = {}
  for line in t.notice():gmatch "not updated: ([^\n]*)" do
    lines[#lines + 1] = line:gsub("^[^:]*/", "")
  end
  return lines
end

local function open_with_module(main, module)
  local folder = t.folder()
  t.write(folder .. "/module.lua", version(module, 1))
  t.ok(t.open(t.write(folder .. "/main.lua", main)))
  t.key "a"
  return folder .. "/module.lua"
end

local SAY = "function() pw.state.said = @ end"
local BOX = 'pw.add { name = "box", mesh = "box", %s }'

local function click_box()
  pw.camera:set { position = { 0, 0, 5 }, target = { 0, 0, 0 } }
  t.frame()
  t.click(t.at(pw.find "box"))
end

for name, case in pairs {
  ["an object's handler"] = { BOX:format "" .. ':on("click", F)', click_box },
  ["a scene-wide handler"] = { 'pw.on("my:event", F)', function() pw.emit "my:event" end },
  ["a timer"] = { "pw.after(1, F)", function() t.wait(1) end },
  ["an interval"] = { "pw.every(1, F)", function() t.wait(1) end },
  ["an action"] = { 'pw.action("go", F)', function() pw.run "go" end },
  ["a binding"] = { 'pw.bind("b", F)', function() t.key "b" end },
  ["a binding's condition"] = { 'pw.bind("b", print, { when = F })', function() t.key "b" end },
  ["a tooltip"] = { BOX:format "tooltip = F", function() pw.find("box").tooltip() end },
  ["data that is a function"] = { BOX:format "data = F", function() pw.find("box").data() end },
  ["a function deep in data"] = { BOX:format "data = { { f = F } }", function() pw.find("box").data[1].f() end },
  ["a function in pw.state"] = { "pw.state.f = F", function() pw.state.f() end },
  ["a key"] = { "pw.state.set = { [F] = true }", function() next(pw.state.set)() end },
  ["a metamethod"] = { "pw.state.f = setmetatable({}, { __call = F })", function() pw.state.f() end },
  ["a helper of a handler"] = { "local g = F pw.state.f = function() g() end", function() pw.state.f() end },
  ["a coroutine that has not started"] = { "pw.state.f = coroutine.wrap(F)", function() pw.state.f() end },
  ["a handler in a lasting scope"] = {
    'pw.scope { lasting = true }:run(pw.on, "my:event", F)',
    function() pw.emit "my:event" end,
  },
} do
  t.case(name .. " takes the new code", function()
    local source = script((case[1]:gsub("%f[%w]F%f[%W]", SAY)))
    start(source)
    for number = 2, 3 do
      save(source, number)
      t.equal(t.notice(), "1 function edited")
    end
    case[2]()
    t.equal(pw.state.said, 3)
  end)
end

t.case("so do the handlers, tooltip and data of an object that only undo holds", function()
  local source = script(BOX:format "tooltip = function() return @ end, data = { f = function() return @ end }" .. [[
    :on("click", function() pw.state.said = @ end)]])
  start(source)
  pw.undo()
  save(source, 2)
  pw.redo()
  click_box()
  t.equal({ pw.state.said, pw.find("box").tooltip(), pw.find("box").data.f() }, { 2, 2, 2 })
end)

t.case("and the functions that an instance of a kind was given, or has had since", function()
  local source = script(
    [[local box = lamp { name = "box", tooltip = function() return @ end, data = { f = function() return @ end } }
      box:on("click", function() pw.state.said = @ end) box.data.g = function() return @ end]],
    'local lamp = pw.kind("lamp", { mesh = "box", data = { h = function() return @ end } }, function() end)'
  )
  local function expect(number, box)
    t.equal({ box.tooltip(), box.data.f(), box.data.g(), box.data.h() }, { number, number, number, number })
  end
  start(source)
  local box = pw.find "box"
  save(source, 2)
  expect(2, box)
  pw.undo()
  save(source, 3)
  pw.redo()
  expect(3, box)
  click_box()
  t.equal(pw.state.said, 3)
  local copy = box:clone()
  expect(3, copy)
  save(source, 4)
  pw.undoable("remove", copy.remove, copy)
  pw.undo()
  expect(4, box)
  expect(4, copy)
end)

t.case("top-level variables and globals are the new run's, and those of the call keep their values", function()
  local source = script(
    [[local own, step <const> = 0, @
      pw.state.bump = function() own, shared, global = own + step, shared + 1, global + 1 end
      pw.state.read = function() return { own, shared, global, FACTOR, hidden } end]],
    [[local FACTOR <const> = @ local shared = 10 * @ global = 100 * @
      pw.action("see", function() pw.state.seen = shared end) local hidden = "outer" do local hidden = "inner" end]]
  )
  start(source)
  pw.state.bump()
  save(source, 2)
  pw.state.bump()
  pw.run "see"
  t.equal({ pw.state.read(), pw.state.seen }, { { 2, 21, 201, 2, "outer" }, 21 })
end)

t.case("a save that changes only a comment leaves no dead copy of the variables", function()
  local source =
    script("pw.state.bump = function() n = n + 1 end", 'local n = 0 pw.action("n", function() return n end)')
  start(source)
  save("-- A comment.\n" .. source, 2)
  pw.state.bump()
  t.equal({ pw.run "n", t.notice() }, { 1, "no object changed" })
end)

t.case("new code can use top-level variables that are new, and errors name its new line", function()
  start(script "pw.state.f = function() end")
  save("\n\n" .. script("pw.state.f = function()\nerror(word) end", 'local word = "new"'), 2)
  t.raises(pw.state.f, "main.lua:5: new")
end)

t.case("a loop's variables keep their values, at the top level too", function()
  local source = PW .. "for i = 1, 2 do local k = i * @ pw.state[i] = pw.state[i] or function() return k, @ end end"
  t.scene(version(source, 1))
  save(source, 5)
  t.equal({ { pw.state[1]() }, { pw.state[2]() } }, { { 1, 5 }, { 2, 5 } })
end)

t.case("a function that is held in two places is still one, and a top-level one equals the script's", function()
  local source = script(
    "local f = function() return @ end pw.state.a, pw.state.b, pw.state.tool = f, { f }, brush",
    'local function brush() return @ end pw.action("is_brush", function() return pw.state.tool == brush end)'
  )
  start(source)
  save(source, 2)
  t.ok(pw.state.a == pw.state.b[1] and pw.run "is_brush")
end)

t.case("a kept function that the new run has registered takes the new code there too", function()
  local source = script("pw.state.f = " .. SAY, BOX:format "" .. ':on("click", pw.state.f or print)')
  start(source)
  save(source, 2)
  click_box()
  t.equal(pw.state.said, 2)
end)

t.case("a line can be commented out and brought back, with the variable that only it uses", function()
  local source = script "local price = 5 pw.state.f = function() LINE return @ end"
  start((source:gsub("LINE", "pw.state.said = price")))
  save(source:gsub("LINE", ""), 2)
  save(source:gsub("LINE", ""), 3)
  save(source:gsub("LINE", "pw.state.said = price + 1"), 4)
  t.equal({ pw.state.f(), pw.state.said, leftovers() }, { 4, 6, {} })
end)

t.case("a record keeps its code and its variables, though a handler shares them", function()
  local source = script(
    [[local function log() table.insert(pw.state.log, @ .. word) end
      pw.state.log, pw.state.f = {}, function() log() end
      pw.record { undo = function() log() end, redo = log }]],
    'local word = "w@"'
  )
  start(source)
  save(source, 2)
  pw.state.f()
  pw.undo()
  pw.redo()
  t.equal(pw.state.log, { "2w2", "1w1", "1w1" })
  save(script "pw.state.f = function() end", 3)
  t.equal(leftovers(), {})
end)

t.case("a save that fails changes no function, and the next good one does", function()
  local source = script("pw.state.f = function() return @, top end", "local top = @")
  start(source)
  local before = pw.state.f
  t.ok(not t.edit(version(source, 2) .. " error 'no'"))
  t.equal({ pw.state.f == before, pw.state.f() }, { true, 1, 1 })
  t.equal(t.notice(), nil)
  save(source, 3)
  t.equal({ t.notice(), pw.state.f() }, { "1 function edited", 3, 3 })
end)

-- What cannot be updated.

t.case("a function that is gone goes on and is listed, until it is back", function()
  local source = script 'local box = pw.add {}\nbox:on("my:event", function() pw.state.said = @ end)'
  start(source)
  t.key "a"
  for _ = 1, 2 do
    save(script "", 2)
    t.equal(leftovers(), { 'main.lua:3: the function in box:on("my:event", ...) is gone (2 of them)' })
  end
  pw.emit("my:event", {}, pw.all()[1])
  t.equal(pw.state.said, 1)
  save(source, 1)
  save(source, 3)
  pw.emit("my:event", {}, pw.all()[1])
  t.equal({ pw.state.said, leftovers() }, { 3, {} })
end)

t.case("so is one that needs a variable that it never held, even if the name is the same", function()
  start(script "local a, b = 1, 2 pw.state.f = function() return a end")
  save(script "local a, b = 1, 2\npw.state.f = function() return a + b end", 2)
  t.equal({ pw.state.f(), leftovers() }, { 1, { "main.lua:3: 'pw.state.f' now needs 'b', which it never held" } })
  save(script "local a, b = 1, 2 local a = a * 10 pw.state.f = function() return a + 1 end", 2)
  t.equal({ pw.state.f(), leftovers() }, { 1, { "main.lua:2: 'pw.state.f' now needs 'a', which it never held" } })
  save(script "local a, b = 1, 2 pw.state.f = function() return a + 1 end", 2)
  t.equal({ pw.state.f(), leftovers() }, { 2, {} })
end)

t.case("a top-level variable that the new run has skipped is not made up", function()
  local source = PW .. "if @ == 1 then local n = 7 pw.state.f = function() return n + @ end end"
  t.scene(version(source, 1))
  save(source, 2)
  t.equal(pw.state.f(), 8)
  t.contains(t.notice(), "now needs 'n', which this run has not declared")
end)

for name, keep in pairs { variable = "local inner", global = "inner", field = "local saved = {} saved.inner" } do
  t.case("a function that wraps its last version, held in a " .. name .. ", does not come to call itself", function()
    local call = keep:match "[%w.]+$"
    local source = PW .. keep .. " = pw.state.f or tostring pw.state.f = function() return @ .. " .. call .. "'' end"
    t.scene(version(source, 1))
    save(source, 2)
    t.equal(pw.state.f(), "21")
    t.contains(t.notice(), "wraps its own last version")
  end)
end

t.case("a kept function that has always called itself is updated", function()
  local source = PW .. "local f f = pw.state.f or function(n) return n > 0 and f(n - 1) or @ end pw.state.f = f"
  t.scene(version(source, 1))
  save(source, 2)
  t.equal({ pw.state.f(3), leftovers() }, { 2, {} })
end)

t.case("a waiting task is listed at its line, and one that the script starts, or that has ended, is not", function()
  local source = script(
    "pw.state.cancel = pw.task(function()\npw.wait(1) pw.state.said = @ end)",
    "pw.task(function() pw.wait(9) end)"
  )
  start(source)
  save("\n" .. source, 2)
  t.equal(leftovers(), { "main.lua:4: a task is waiting here, in its old code" })
  t.wait(1)
  t.equal(pw.state.said, 1)
  t.key "a"
  pw.state.cancel()
  save(source, 3)
  t.equal(leftovers(), {})
end)

t.case("what can never run again is not listed", function()
  start(script [[
    local box = pw.add { tooltip = function() return box end }
    box:on("click", function() return box end)
    pw.on("my:event", print) pw.on("my:event", print)
    pw.state.stops = { pw.on("my:event", function() end), pw.after(1, function() end) }]])
  pw.state.stops[1]()
  pw.state.stops[2]()
  pw.undo()
  pw.history:clear()
  save(script "", 2)
  t.equal(leftovers(), {})
end)

t.case("nor is anything that the last run had set up, though the user has been using it", function()
  t.scene(PW .. [[
    local box = pw.add { name = "box", mesh = "box", tags = { "box" }, tooltip = function() return "tip" end }
    box.data = { f = function() end }
    box:on("click", function() box.data.clicks = 1 end)
    box:animate({ y = 0.1 }, 0.1, function(x) return x end)
    pw.kind("lamp", { tooltip = function() end }, function(self) self:on("click", function() end) end) { x = 3 }
    pw.on("press", "box", function() end)
    pw.bind("click", "box", function() box.color = "red" end, { when = function() return true end })
    pw.action("go", function() end)
    pw.every(0.1, function() end)
    pw.task(function() pw.wait "my:event" end)
    pw.watch("data.txt", function() end)
    pw.scope():defer(function() end)]])
  click_box()
  t.wait(0.5)
  save(PW .. BOX:format "", 2)
  t.equal(leftovers(), {})
end)

t.case("a widget that the script no longer declares is not listed, and one made at run time is updated", function()
  local ui = require "pickwire.ui.test"
  local panel = 'ui.panel { "%s", ui.button { "%s", on_click = function() pw.state.said = @ end } }'
  local top = 'local ui = require "pickwire.ui" '
  start(script(panel:format("Late", "Say"), top .. panel:format("Declared", "Gone")))
  ui.click "Gone"
  save(script(panel:format("Late", "Say"), top), 2)
  t.equal(leftovers(), {})
  ui.click "Say"
  t.equal(pw.state.said, 2)
end)

-- Classes.

local LAMP = [[
  local Lamp = {} Lamp.__index = Lamp
  function Lamp:watts() return self.base * @ end]]

t.case("an instance in data or pw.state gets the new class, and keeps its fields", function()
  local source =
    script(BOX:format "data = setmetatable({ base = 10 }, Lamp)" .. " pw.state.class = Lamp", LAMP .. " MORE")
  start((source:gsub("MORE", "")))
  save(source:gsub("MORE", "function Lamp:is_lamp() return getmetatable(self) == Lamp end"), 2)
  local lamp = pw.find("box").data
  t.equal({ lamp:watts(), lamp:is_lamp(), getmetatable(lamp) == pw.state.class }, { 20, true, true })
end)

for name, case in pairs {
  ["a global"] = { "Lamp = { k = @ } Lamp.__index = Lamp", "setmetatable({}, Lamp)" },
  ["a field"] = { "local all = { lamp = { __index = { k = @ } } }", "setmetatable({}, all.lamp)" },
  ["only an __index"] = { "local Lamp = { k = @ }", "setmetatable({}, { __index = Lamp })" },
  ["one that sets its __index late"] = {
    "local Lamp = { k = @ } function Lamp:new() self.__index = self return setmetatable({}, self) end",
    "Lamp:new()",
  },
  ["a subclass"] = {
    "local Base = { k = @ } Base.__index = Base local Lamp = setmetatable({}, Base) Lamp.__index = Lamp",
    "setmetatable({}, Lamp)",
  },
  ["in a list"] = {
    "local all = { { k = @, describe = function() end } } all[1].__index = all[1]",
    "setmetatable({}, all[1])",
  },
  ["beside much data"] = {
    "for i = 1, 40 do local list = {} _G['list' .. i] = list for j = 1, 500 do list[j] = {} end end \z
     all = { shapes = { lamp = { __index = { k = @ } } } }",
    "setmetatable({}, all.shapes.lamp)",
  },
  ["renamed"] = {
    "local L@ = { k = @ } L@.__index = L@ function L@:describe() return 'a lamp' end",
    "setmetatable({}, L@)",
  },
} do
  t.case("the class may be " .. name, function()
    local source = script("pw.state.lamp = " .. case[2], case[1])
    start(source)
    for number = 2, 3 do
      save(source, number)
      t.equal({ pw.state.lamp.k, leftovers() }, { number, {} })
    end
  end)
end

t.case("an instance stays of its class when the script chooses another for new ones", function()
  local top = "local all = { { __index = { k = 'a' } } } local A, B = all[1], { __index = { k = 'b' } } local Chosen = "
  start(script("pw.state.made = setmetatable({}, Chosen)", top .. "A"))
  save(script("pw.state.made = setmetatable({}, Chosen)", top .. "B"), 2)
  t.equal(pw.state.made.k, "a")
end)

for name, class in pairs { ["local"] = LAMP, global = LAMP:gsub("local ", "") } do
  t.case("a kept instance has its new " .. name .. " class while the script loads, unless that fails", function()
    local keep = " pw.state.lamp = pw.state.lamp or setmetatable({ base = 10 }, Lamp) "
    t.scene(version(PW .. class .. keep, 1))
    local calling = PW .. class .. " function Lamp:twice() return 2 * self:watts() end" .. keep
    t.ok(not t.edit(version(calling .. "error 'no'", 2)))
    t.equal({ pw.state.lamp:watts(), pw.state.lamp.twice }, { 10 })
    save(calling .. "pw.state.said = pw.state.lamp:twice()", 3)
    t.equal(pw.state.said, 60)
  end)
end

t.case("a top-level table that is no class keeps the work in it, and its functions take the new code", function()
  local source = PW .. "local game = { score = 0, f = function() return @ end } pw.state.game = pw.state.game or game"
  t.scene(version(source, 1))
  pw.state.game.score = 5
  save(source, 2)
  t.equal({ pw.state.game.score, pw.state.game.f() }, { 5, 2 })
end)

-- Other files.

local MODULE = [[
  local M, step = {}, @
  M.__index = M
  function M:size() return 10 * step end
  function M.make() return setmetatable({ f = function() return step + @ end }, M) end
  return M]]

for name, main in pairs {
  ["while the script loads"] = script("pw.state.made = module.make()", 'local module = require "module"'),
  ["at run time"] = script 'pw.state.made = require("module").make()',
  ["with dofile"] = script("pw.state.made = module.make()", 'local module = dofile(pw.files.path "module.lua")'),
} do
  t.case("functions and classes follow a file that is loaded " .. name, function()
    local file = open_with_module(main, MODULE)
    for number = 2, 3 do
      t.write(file, version(MODULE, number))
      t.ok(t.reload())
      t.equal({ pw.state.made.f(), pw.state.made:size(), t.notice() }, { 2 * number, 10 * number, "1 function edited" })
    end
    t.write(file, "return (")
    t.contains(select(2, t.reload()), "module.lua:1:")
    t.equal(pw.state.made.f(), 6)
  end)
end

t.case("a module from run time that now raises is reported, and its functions stay until it is mended", function()
  local file = open_with_module(script 'pw.state.made = require("module").make()', MODULE)
  t.write(file, version(MODULE:gsub("return M$", "error 'no'"), 2))
  t.reload()
  t.contains(t.errors()[1], "module.lua:5: no")
  t.contains(leftovers()[1], "is in a module that has failed to load")
  t.equal({ pw.state.made.f(), pw.state.made:size() }, { 2, 10 })
  t.write(file, version(MODULE, 3))
  t.reload()
  t.equal({ pw.state.made.f(), pw.state.made:size(), leftovers() }, { 6, 30, {} })
end)

t.case("a module that a call holds is the new run's", function()
  local main = script 'local module = require "module" pw.state.f = function() return module.k end'
  t.write(open_with_module('require "module" ' .. main, "return { k = @ }"), "return { k = 2 }")
  t.ok(t.reload())
  t.equal(pw.state.f(), 2)
end)

t.case("a module that adds objects at run time is not run again by a save, and the notice says so", function()
  local module = PW .. "local k = @ pw.add {} pw.state.f = function() return k, @ end"
  t.write(open_with_module(script 'require "module"', module), version(module, 2))
  for _ = 1, 2 do
    t.ok(t.reload())
    t.equal({ #pw.all(), pw.state.f() }, { 1, 1, 2 })
    t.equal(leftovers(), { "module.lua:1: the file was not run again, so its variables keep their values" })
  end
end)

t.case("a file that is run at each input is like a function: each run keeps its variables", function()
  local module = PW .. "local n = #pw.state + 1 pw.state[n] = function() return n, @ end"
  local file = open_with_module(script 'dofile(pw.files.path "module.lua")', module)
  t.key "a"
  t.write(file, version(module, 5))
  t.ok(t.reload())
  t.equal({ { pw.state[1]() }, { pw.state[2]() }, leftovers() }, { { 1, 5 }, { 2, 5 }, {} })
  os.remove(file)
  t.ok(t.reload())
  t.equal(leftovers(), { "module.lua:1: 'pw.state[n]' is gone (2 of them)" })
end)

t.case("a file with an environment of its own keeps that", function()
  local main = script("pw.state.f = make()", 'local make = loadfile(pw.files.path "module.lua", "t", { k = 7 })()')
  local module = "return function() return function() return k, pw, @ end end"
  t.write(open_with_module(main, module), version(module, 2))
  t.ok(t.reload())
  t.equal({ pw.state.f() }, { 7, nil, 2 })
end)

t.case("no earlier version of the script stays in memory", function()
  local body = "local spare = 1 pw.state.f = function() return LINE, ballast end pw.state.lamp = setmetatable({}, Lamp)"
  local source = script(body, LAMP .. " local ballast = '@" .. ("x"):rep(20000) .. "'")
  start((source:gsub("LINE", "spare")))
  local function kilobytes_after(saves)
    for number = 1, saves do
      save(source:gsub("LINE", number % 2 == 0 and "spare" or "@"), number)
    end
    for _ = 1, 4 do
      collectgarbage()
    end
    return collectgarbage "count"
  end
  local before = kilobytes_after(10)
  t.ok(kilobytes_after(40) < before + 100) -- Each version has over 40.
end)
