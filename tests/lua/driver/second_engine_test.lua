-- A second engine, run from inside the first.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a scene is drawn in an engine of its own, and the first goes on as it was", function()
  local box = pw.add { mesh = "box", color = "red", lit = false }
  t.frame()
  local source = [[
    local pw, core = require "pickwire", require "pickwire.core"
    assert(#pw.all() == 0)
    pw.add { mesh = "sphere", color = (...)[1], lit = false }
    local r, g, b = core.pixel(pw.window.width / 2, pw.window.height / 2)
    return r << 16 | g << 8 | b
  ]]
  assert(core.run_in_new_engine(source, "#123456") == 0x123456)
  box.color = "lime"
  t.frame()
  local x, y = pw.window.width / 2, pw.window.height / 2
  assert(table.concat({ core.pixel(x, y) }, " ") == "0 255 0")
  assert(pw.pick(x, y).object == box and #pw.all() == 1)
end)

t.case("its error is returned, not raised", function()
  local result, message = core.run_in_new_engine "error 'no luck'"
  assert(result == nil and message:find "no luck")
end)
