-- Further engines, which run on other threads while the first goes on.
local background = require "pickwire.runtime.background"
local pw = require "pickwire"
local t = require "pickwire.test"

t.case("scenes are drawn in engines of their own, while the first goes on drawing its own", function()
  local box, results = pw.add { mesh = "box", color = "red", lit = false }, {}
  local source = [[
    local pw, core = require "pickwire", require "pickwire.core"
    assert(#pw.all() == 0)
    pw.add { mesh = "sphere", color = (...)[1], lit = false }
    pw.add { space = "screen", text = "Both use the fonts" }
    local r, g, b = core.pixel(pw.window.width / 2, pw.window.height / 2)
    return r << 16 | g << 8 | b
  ]]
  for i, color in ipairs { "#123456", "#654321" } do
    background.run(source, { color }, function(result) results[i] = result end)
  end
  local x, y, green = pw.window.width / 2, pw.window.height / 2, 0
  while results[1] == nil or results[2] == nil do
    green = 255 - green
    box.color = green > 0 and "lime" or "black"
    t.frame()
    t.equal({ t.pixel(x, y) }, { 0, green, 0 })
  end
  t.equal(results, { 0x123456, 0x654321 })
  t.ok(pw.pick(x, y).object == box and #pw.all() == 1)
end)

t.case("an error is reported, not raised", function()
  local result, message
  background.run("error 'no luck'", {}, function(...)
    result, message = ...
  end)
  t.settle()
  t.ok(result == false and message:find "no luck")
end)

t.case("closing the caller's scope stops work that would never end", function()
  local scope, started, heard = pw.scope(), t.folder() .. "/started", false
  local source = "io.open((...)[1], 'w'):close() while true do pcall(os.clock) end"
  scope:run(background.run, source, { started }, function() heard = true end)
  while not pw.files.stat(started) do
    t.frame()
  end
  scope:close()
  t.settle()
  t.ok(not heard)
end)
