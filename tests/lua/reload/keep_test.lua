-- `pw.keep`: declared defaults for `pw.state`.
local pw = require "pickwire"
local t = require "pickwire.test"

local function script(defaults, rest)
  return ('local s = require("pickwire").keep { %s }\n%s'):format(defaults, rest or "")
end

t.case("an edited default takes effect, and a run-time change stays", function()
  t.scene(script("snap = 0.5, score = 0, name = 'a'", "assert(s == require('pickwire').state)"))
  pw.state.score, pw.state.name, pw.state.other = 7, nil, true
  t.ok(t.edit(script("snap = 0.25, score = 0, name = 'a', new = 1", "assert(s.snap == 0.25 and s.score == 7)")))
  t.equal(pw.state, { snap = 0.25, score = 7, other = true, new = 1 })
  t.equal(t.notice(), "1 default of pw.keep changed")
  t.edit(script "snap = 0.25, score = 100, name = 'a', new = 1")
  t.equal(pw.state.score, 100)
end)

t.case("tables merge by key, and stay the same tables", function()
  t.scene(script "grid = { size = 1, shown = true }, log = {}, values = require('pickwire').array { 1, 2 }")
  local grid, log = pw.state.grid, pw.state.log
  grid.shown, log[1], pw.state.values[1] = false, "first", 5
  for size = 2, 3 do
    t.edit(
      script(("grid = { size = %d, shown = true }, log = {}, values = require('pickwire').array { 1, 2 }"):format(size))
    )
    t.equal({ grid, log, pw.state.values:list() }, { { size = size, shown = false }, { "first" }, { 5, 2 } })
    t.ok(rawequal(grid, pw.state.grid) and rawequal(log, pw.state.log))
  end
end)

t.case("a default that is no longer declared goes, unless it has been changed", function()
  t.scene(script "a = 1, b = 2, list = { 1 }, mine = { 1 }")
  t.reload()
  pw.state.b, pw.state.mine[2] = 3, 2
  t.edit(script "")
  t.equal(pw.state, { b = 3, mine = { 1, 2 } })
end)

t.case("a value that is in pw.state already stays when it first gets a default", function()
  t.scene 'local pw = require "pickwire"\npw.state.score = pw.state.score or 0'
  pw.state.score = 9
  t.edit(script "score = 0")
  t.equal(pw.state.score, 9)
end)

t.case("several calls share the table", function()
  local second = 'require("pickwire").keep { b = %d }'
  t.scene(script("a = 1", second:format(2)))
  t.edit(script("a = 1", second:format(3)))
  t.equal(pw.state, { a = 1, b = 3 })
end)

t.case("a failed save changes nothing, and its edit takes effect with the next good one", function()
  t.scene(script "snap = 0.5, grid = { size = 1 }")
  t.ok(not t.edit(script("snap = 1, grid = { size = 2 }, new = 1", "error 'no'")))
  t.errors()
  t.equal(pw.state, { snap = 0.5, grid = { size = 1 } })
  t.edit(script "snap = 1, grid = { size = 2 }")
  t.equal(pw.state, { snap = 1, grid = { size = 2 } })
  t.raises(function() pw.keep(3) end, "pw.keep: the defaults")
end)
