-- The rarely set properties lie in a block that objects share until one of them changes it.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"

t.case("a clone and its original change apart", function()
  local original = pw.add { text = "a", font_size = 20, tooltip = "first", glow = true }
  local copy = original:clone()
  copy.font_size, original.tooltip = 30, "second"
  assert(original.font_size == 20 and copy.font_size == 30)
  assert(original.tooltip == "second" and copy.tooltip == "first")
  original:remove()
  collectgarbage()
  assert(copy.glow == true and copy.tooltip == "first" and pw.add({}).font_size == 14)
end)

t.case("a change repaints only if drawing reads the property", function()
  local label = pw.add { text = "label", space = "screen", position = { 100, 100 } }
  core.draw()
  for _, change in ipairs { { font_size = 30 }, { font = "mono" }, { align = "center" }, { back_color = "red" } } do
    label:set(change)
    assert(core.draw(), next(change))
  end
  label:set { tooltip = "hello", name = "label", cursor = "hand", draggable = true, data = {} }
  assert(not core.draw())
end)
