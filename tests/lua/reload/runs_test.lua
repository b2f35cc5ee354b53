-- Each run of a script sees what a cold start would see, and one that fails leaves no trace.
local pw = require "pickwire"
local t = require "pickwire.test"

local PW = 'local pw = require "pickwire"\n'

t.case("globals, modules and changes to the standard library do not carry over", function()
  local source = PW
    .. [[
    assert(counter == nil and _G.counter == nil and table.extra == nil and ("").shout == nil)
    counter, table.extra = 1, true
    function string.shout(s) return s:upper() end
    assert(("a"):shout() == "A" and load "return counter"() == 1)
    local module = require "module"
    module.uses = module.uses + 1
    assert(module.uses == 1 and from_module and package.loaded.module == module)]]
  local folder = t.folder()
  t.write(folder .. "/module.lua", "from_module = true\nreturn { uses = 0 }")
  t.ok(t.open(t.write(folder .. "/main.lua", source)))
  t.equal({ t.reload() }, { true })
  t.equal(rawget(_G, "counter"), nil)
end)

t.case("every run gets the same random numbers, and leaves the test's own alone", function()
  math.randomseed(5)
  local expected = math.random(1 << 40)
  math.randomseed(5)
  t.scene(PW .. "pw.state[#pw.state + 1] = math.random(1 << 40)")
  t.reload()
  t.equal(pw.state[2], pw.state[1])
  t.equal(math.random(1 << 40), expected)
end)

t.case("a run that fails at its last line leaves objects, handlers, globals and pw.state as they were", function()
  t.scene(PW .. [[
    pw.add { name = "kept", mesh = "box" }
    greeting = "old"
    function string.shout(s) return s:upper() end
    pw.state.inner = { list = { 1, 2 } }
    pw.state.inner.cycle = pw.state
    pw.bind("a", function() pw.state.said = greeting:shout() end)]])
  local state, list = pw.state, pw.state.inner.list
  local ok, message = t.edit(PW .. [[
    pw.add { name = "new", mesh = "box" }
    greeting = "new"
    table.insert(pw.state.inner.list, 3)
    setmetatable(pw.state.inner, {})
    pw.state.inner.list, pw.state.added = nil, true
    pw.state = {}
    pw.bind("a", function() pw.state.said = "new" end)
    error "at the end"]])
  t.equal(ok, false)
  t.contains(message, "main.lua:9: at the end")
  t.ok(pw.state == state and state.inner.list == list and state.inner.cycle == state)
  t.equal({ list, state.added, getmetatable(state.inner) }, { { 1, 2 } })
  t.equal(pw.all(), { pw.find "kept" })
  t.key "a"
  t.equal(pw.state.said, "OLD")
end)

t.case("the reload event comes after the merge, and not at the first start", function()
  local source = PW .. 'pw.add { name = "a", x = %d }\npw.on("reload", function() pw.state.x = pw.find("a").x end)'
  t.scene(source:format(1))
  t.equal(pw.state.x, nil)
  t.edit(source:format(2))
  t.equal(pw.state.x, 2)
end)

t.case("a byte order mark, a #! line and CRLF change nothing, line numbers included", function()
  t.scene ""
  local source = "\xEF\xBB\xBF#!/usr/bin/env pickwire\r\n\r\nlocal text = [[a\r\nb]]\r\nerror(text)"
  t.contains(select(2, t.edit(source)), "main.lua:5: a\nb")
  t.contains(select(2, t.edit "\xFF\xFEp\0r\0"), "UTF-16")
end)

t.case("an error names the whole of a long path", function()
  local file = t.write(("%s/%s/main.lua"):format(t.folder(), ("long"):rep(30)), "local x = nil + 1")
  t.open(file)
  t.contains(t.errors()[1], file .. ":1: ")
end)

t.case("any error value makes a message with the script's line", function()
  t.scene ""
  for source, part in pairs {
    ["error()"] = "main.lua:1: error raised with a nil value",
    ["error { message = 'why' }"] = "main.lua:1: why",
    ["error(setmetatable({}, { __tostring = function() return 'told' end }))"] = "main.lua:1: told",
    ["local function f() return 1 + f() end f()"] = "stack overflow",
    ["coroutine.yield()"] = "main.lua:1: attempt to yield",
    ["require 'main'"] = "main.lua:1: module 'main' requires itself",
    ["io.open()"] = "main.lua:1: bad argument",
    ["require('pickwire').ad {}"] = "main.lua:1: pw has no 'ad'; did you mean 'add'?",
    ["require 'pickwire.tset'"] = "did you mean 'pickwire.test'?",
  } do
    t.contains(select(2, t.edit(source)), part)
  end
end)

t.case("a handler that fails in every frame is reported once, and again after a save", function()
  t.scene(PW .. 'pw.on("update", function() error("at " .. pw.clock()) end)')
  t.frame(5)
  t.equal(#t.errors(), 1)
  t.frame(5)
  t.equal(#t.errors(), 0)
  t.reload()
  t.frame(5)
  t.equal(#t.errors(), 1)
end)

t.case("require follows package.path from the script's folder, and loads modules written in C", function()
  local folder = t.folder()
  t.write(folder .. "/lib/deep/init.lua", "return ...")
  t.open(t.write(folder .. "/main.lua", PW .. 'package.path = "lib/?/init.lua"\npw.state.name = require "deep"'))
  t.equal(pw.state.name, "deep")
  if package.searchpath("cjson", package.cpath) then t.equal(require("cjson").encode { 1, 2 }, "[1,2]") end
end)

t.case("coroutines behave as in plain Lua", function()
  local closed
  local step = coroutine.wrap(function(a, b)
    local _ <close> = setmetatable({}, { __close = function() closed = true end })
    error { coroutine.yield(a + b, nil, "x") }
  end)
  t.equal(table.pack(step(1, 2)), { 3, nil, "x", n = 3 })
  t.equal({ pcall(step, "back") }, { false, { "back" } })
  t.ok(closed)
  t.raises(step, "dead coroutine")
  t.raises(function() coroutine.close(coroutine.running()) end, "running coroutine")
  t.equal({ coroutine.close(coroutine.create(print)) }, { true })
end)

t.case("memory is flat over 1,000 reloads, good and bad", function()
  local source = PW
    .. [[
    local mesh = pw.mesh.new { vertices = { { 0, 0 }, { 1, 0 }, { 0, %d } }, faces = { { 1, 2, 3 } } }
    pw.add { name = "n%d", mesh = mesh, data = { 1 } }:on("click", print)
    pw.every(1, print)
    pw.watch("main.lua", function() end)
    pw.bind("a", print)
    assert(%s)]]
  t.resize(16, 16)
  t.scene(source:format(1, 0, true))
  local function kilobytes_after(count)
    for i = 1, count do
      t.edit(source:format(i, i, i % 250 ~= 1))
    end
    t.frame()
    collectgarbage()
    collectgarbage()
    return collectgarbage "count"
  end
  local before = kilobytes_after(100)
  t.ok(kilobytes_after(1000) < before + 30)
end)
