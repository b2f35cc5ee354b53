-- Which function of the saved source is the same as one made earlier, and that scripts compile as plain Lua does.
local pw = require "pickwire"
local t = require "pickwire.test"

-- In the cases, <a1> is a function that returns "a1", and `keep` puts its last argument, or all in that, in pw.state.
local HEAD = [[
local pw = require "pickwire"
local function keep(...)
  local last = select(-1, ...)
  if type(last) == "function" then table.insert(pw.state, last) return end
  for _, item in ipairs(last.run and { last.run } or last) do keep(item) end
end
]]

local function script(code)
  code = code:gsub("<(%a)(%d)>", 'function() local %1, %1%1 = "%1", %2 return %1 .. %1%1 end')
  return HEAD .. 'pw.action("make", function(mode)\n' .. code .. "\nend)"
end

---What each kept function returns. The notice must list exactly those that are expected with a "!".
local function check(expected)
  local results, listed = {}, 0
  for i, fn in ipairs(pw.state) do
    results[i] = fn()
  end
  for line in t.notice():gmatch "not updated[^\n]*" do
    listed = listed + (line:match "(%d+) of them" or 1)
  end
  t.equal({ table.concat(results, " "), listed }, { expected:gsub("!", "") })
end

-- Each has the first source, and then for each save its source and what the functions of the first then return.
for name, case in pairs {
  ["several on one line"] = { "keep(<a1>) keep(<b1>) keep(<c1>)", "keep(<a2>) keep(<b1>) keep(<c3>)", "a2 b1 c3" },
  ["twins on one line"] = {
    "keep(<a1>) keep(<a1>)",
    "keep(<a1>) keep(<a2>)",
    "a1 a2",
    "keep(<a3>) keep(<a2>)",
    "a3 a2",
  },
  ["one inserted ahead"] = { "keep(<a1>)", "keep(<n1>) keep(<a1>)", "a1", "keep(<n2>) keep(<a2>)", "a2" },
  ["one inserted into a list"] = { "keep { <a1>, <b1> }", "keep { <n1>, <a1>, <b1> }", "a1 b1" },
  ["inserted and edited, in different places"] = { 'keep("a", <a1>)', 'keep("n", <n1>) keep("a", <a2>)', "a2" },
  ["inserted and edited, in one place"] = { "keep(<a1>)", "keep(<n1>) keep(<a2>)", "a1!", "keep(<n1>)", "a1!" },
  ["swapped, then edited"] = {
    "keep(<a1>) keep(<b1>)",
    "keep(<b1>) keep(<a1>)",
    "a1 b1",
    "keep(<b2>) keep(<a3>)",
    "a3 b2",
  },
  ["swapped and edited, in one place"] = { "keep(<a1>) keep(<b1>)", "keep(<b2>) keep(<a2>)", "a1! b1!" },
  ["swapped and edited, with their names"] = {
    'keep("a", <a1>) keep("b", <b1>)',
    'keep("b", <b2>)\nkeep("a", <a2>)',
    "a2 b2",
  },
  ["swapped and edited, with their labels"] = {
    'keep { { run = <a1>, label = "Cut" }, { run = <b1>, label = "Copy" } }',
    'keep { { run = <b2>, label = "Copy" }, { run = <a2>, label = "Cut" } }',
    "a2 b2",
  },
  ["swapped and edited, with their objects"] = {
    'do local o = { "a", keep = keep } o:keep(<a1>) end do local o = { "b", keep = keep } o:keep(<b1>) end',
    'do local o = { "b", keep = keep } o:keep(<b2>) end do local o = { "a", keep = keep } o:keep(<a2>) end',
    "a2 b2",
  },
  ["bodies exchanged between places"] = {
    'keep("a", <a1>) keep("b", <b1>)',
    'keep("a", <b1>) keep("b", <a1>)',
    "b1 a1",
  },
  ["one deleted and another appended"] = { "keep(<a1>) keep(<b1>)", "keep(<b1>) keep(<n1>)", "a1! b1" },
  ["one deleted, and another put there later"] = {
    "keep(<a1>) keep(<b1>)",
    "keep(<b1>)",
    "a1! b1",
    "keep(<n1>) keep(<b1>)",
    "a1! b1",
    "keep(<a1>) keep(<b2>)",
    "a1 b2",
  },
  ["the only one deleted, and another put there later"] = { "keep(<a1>)", "", "a1!", "keep(<n1>)", "a1!" },
  ["deleted, and written again under its name"] = { "local f = <a1> keep(f)", "", "a1!", "local f = <a2>", "a2" },
  ["replaced by one in another place"] = { 'keep("a", <a1>)', 'keep("n", <n1>)', "a1!" },
  ["a new branch ahead"] = {
    'if mode == "x" then keep(<x1>) else keep(<a1>) end',
    'if mode == "n" then keep(<n1>) elseif mode == "x" then keep(<x1>) else keep(<a1>) end',
    "a1",
  },
  ["a branch for something else"] = {
    'if mode ~= "a" then keep(<a1>) end',
    'if mode ~= "n" then keep(<n1>) end',
    "a1!",
  },
  ["edited with what is around it"] = { "if 1 < 2 then keep(1, <a1>) end", "if 1 < 3 then keep(2, <a2>) end", "a2" },
  ["renamed, then edited"] = {
    "local f = <a1> keep(f)",
    "local g = <a1> keep(g)",
    "a1",
    "local function g() return 'a2' end keep(g)",
    "a2",
  },
  ["moved to another function, then edited"] = {
    "keep(<a1>)",
    "local function helper() keep(<a1>) end helper()",
    "a1",
    "local function helper() keep(<a2>) end helper()",
    "a2",
  },
  ["edited in a function that has another name"] = {
    "local function lamp() keep(<a1>) end lamp()",
    "local function chair() keep(<n1>) end chair()",
    "a1!",
  },
  ["inside one another on one line"] = {
    "keep(function() return (<a1>)() .. (function() return '+' end)() end)",
    "keep(function() return (<a2>)() .. (function() return '+' end)() end)",
    "a2+",
  },
} do
  t.case(name, function()
    t.scene(script(case[1]))
    pw.run "make"
    for i = 2, #case, 2 do
      t.equal({ t.edit(script(case[i])) }, { true })
      check(case[i + 1])
    end
  end)
end

-- It returns a list of results. Each line has something that could mislead a reader of Lua.
local AWKWARD = [==[
local up <const>, other <close> = "up", nil --[=[ function( ]] end ]=] local x = 0x1p-1 + 1e-1 + .4 -- end
local text = "\"function() \z
  end\\" .. '\
--' .. [[
end ]=] ]]
local object = { end_ = 1, ["function"] = function(...) return select("#", ...) end; x = x == x }
function object:method() return self == object end
function object.method2(self, ...) local x <const> = ... return function() return x, up end end
local function loop(n) for i = 1, n do if i % 2 == 0 then goto continue end n = n + i ::continue:: end return n; end
local count = 0 repeat local done = count > 1; count = count + 1 until (function() return done end)()
local function sandbox(_ENV) return function() return name end end
local again = 0 ::again:: local seen = again again = again + 1 if again < 3 then goto again end
local empty, line = function()end, function()return debug.getinfo(1, "l").currentline end;(print)()
local x = x // 1 | 2 >> 1 ~ ~0
return function() return { text, object["function"](1, 2), object:method(), object:method2(5)(), loop(3), count,
  sandbox { name = "inner" }(), seen, line(), x, other, empty(), -x ^ 2, #text, VERSION } end -- No newline follows.]==]

for name, ending in pairs { LF = "\n", CRLF = "\r\n", CR = "\r" } do
  t.case("awkward source with " .. name .. " does what it does in plain Lua, before and after a save", function()
    local folder, source = t.folder(), AWKWARD:gsub("\n", ending):gsub("%(print%)", "(os.clock)")
    local function plain(number) return assert(load((source:gsub("VERSION", number))))()() end
    t.write(folder .. "/awkward.lua", (source:gsub("VERSION", 1)))
    local main =
      'local pw, f = require "pickwire", require "awkward" pw.state.f = pw.state.f or function() return f() end'
    t.open(t.write(folder .. "/main.lua", main .. " pw.state.g = pw.state.g or f"))
    t.equal(pw.state.f(), plain(1))
    t.write(folder .. "/awkward.lua", (source:gsub("VERSION", 2)))
    t.ok(t.reload())
    t.equal({ pw.state.f(), pw.state.g(), t.notice() }, { plain(2), plain(2), "1 function edited" })
  end)
end

t.case("a script at Lua's limit of 200 variables is updated like any other", function()
  local function source(number)
    return ("local v = %d\n"):format(number):rep(199)
      .. 'local state = require("pickwire").state state.f = state.f or function() return v end'
  end
  t.scene(source(1))
  t.ok(t.edit(source(2)))
  t.equal(pw.state.f(), 2)
end)

t.case("a line with hundreds of functions runs, and the notice says that they are not followed", function()
  local function source(number)
    return ('require("pickwire").state.all = { %s }'):format(("function() return %d end,"):format(number):rep(300))
  end
  t.scene(source(1))
  t.ok(t.edit(source(2)))
  t.equal(pw.state.all[300](), 2)
  t.contains(t.notice(), "main.lua:1: its functions are too many to a line")
end)

t.case("a script ends on its last line of code, as it does in plain Lua", function()
  local source =
    "local f = function() end\nlocal _ <close> = setmetatable({}, { __close = function() error('', 2) end })"
  t.scene ""
  t.contains(select(2, t.edit(source .. "\n\n-- The end.")), "main.lua:2:")
end)

t.case("a script that forbids reading unset globals can still set one to nil", function()
  t.scene "setmetatable(_G, { __index = function(_, name) error(name) end }) unset = nil"
  t.equal({ t.reload() }, { true })
end)

t.case("a chunk from loadfile can be run twice, given another environment and dumped", function()
  t.scene [[
    local pw = require "pickwire"
    pw.write("part.lua", "local n = ... return function() return n, name end")
    local chunk = loadfile(pw.files.path "part.lua")
    local first, copy = chunk(1), load(string.dump(chunk), "", "b", { name = "copy" })
    debug.setupvalue(chunk, 1, { name = "set" })
    pw.state.results = { first(), { chunk(2)() }, { copy(3)() } }]]
  t.equal(pw.state.results, { 1, { 2, "set" }, { 3, "copy" } })
end)
