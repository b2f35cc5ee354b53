local pw = require "pickwire"
local t = require "pickwire.test"

-- Every other test leans on these checks, so they are themselves checked with plain Lua.
local function fails(check, ...) assert(not pcall(check, ...), "a check passed that should have failed") end

t.case("the checks fail when they should", function()
  fails(t.ok, false)
  fails(t.equal, { 1, { 2 } }, { 1, { 3 } })
  fails(t.equal, { 1, extra = true }, { 1 })
  fails(t.equal, { 1 }, { 1, 2 })
  fails(t.equal, pw.vec3(1, 2, 3), { 1, 2 })
  fails(t.equal, pw.color "#ff000080", { 1, 0, 0 })
  fails(t.equal, pw.add {}, pw.add {})
  fails(t.equal, "1", 1)
  fails(t.near, 0 / 0, 0, 1)
  fails(t.near, { 1, 2 }, { 1, 2.1 }, 0.01)
  fails(t.contains, "abc", "a.c")
  fails(t.raises, function() end)
  fails(t.raises, function() error "one" end, "two")
  local _, message = pcall(t.equal, { a = "x" }, { 1 }, "a note")
  assert(message:find 'driver_test.lua:%d+: a note: expected {1}, got {a = "x"}', message)
end)

local function run(source)
  local result
  pw.spawn(
    { pw.executable, "test", t.write(t.folder() .. "/a_test.lua", source) },
    function(code, out, err) result = { code = code, out = out, err = err } end
  )
  t.settle()
  return result
end

t.case("a failed case or an uncollected error fails the file, which goes on and counts", function()
  local result = run [[
    local pw, t = require "pickwire", require "pickwire.test"
    t.case("wrong", function() t.equal(1, 2) end)
    t.case("noisy", function() pw.after(0, function() error "stray" end) t.frame() end)
    t.case("right", function() print(t.folder()) end)
  ]]
  t.equal(result.code, 1)
  t.contains(result.out, "a_test.lua: 1 passed, 2 failed")
  t.contains(result.err, "FAILED: wrong")
  t.contains(result.err, "uncollected error")
  t.equal(pw.files.stat(result.out:match "[^\n]+"), nil)
end)

t.case("a case starts cold", function()
  pw.on("update", function() error "left over" end)
  pw.selection:add(pw.add { mesh = "box", scale = 100 })
  t.raises(function() t.clik(1, 1) end, "'click'")
end)

t.case("whatever the one before has left", function()
  t.frame()
  t.equal({ pw.all(), pw.selection:list(), pw.window.width, pw.pointer.inside }, { {}, {}, 1280, false })
end)

t.case("a script that is broken at launch fails the case, unless a reload mends it", function()
  local result = run [[
    local t = require "pickwire.test"
    t.case("left broken", function() t.scene "x = = 1" end)
    t.case("mended", function() t.scene "x = = 1" t.ok(t.edit "x = 1") end)
  ]]
  t.contains(result.out, "1 passed, 1 failed")
  t.contains(result.err, "FAILED: left broken")
end)

t.case("t.open shows a model in the inspector", function()
  t.open(t.write(t.folder() .. "/square.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"))
  t.settle()
  t.equal(pw.stats().triangles, 2)
end)
