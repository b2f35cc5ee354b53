local pw = require "pickwire"
local t = require "pickwire.test"

local function open()
  t.resize(640, 360)
  t.open "main.lua"
  t.frame()
end

local function state_of(name) return pw.find("state").text:match(name .. " +(%S+)") end

t.case("every switch on screen steps forwards and back", function()
  open()
  local before, count = pw.find("state").text, 0
  for key, name, value in before:gmatch "(%u)  (%S+) +(%S+)" do
    t.key(key:lower())
    t.ok(state_of("  " .. name) ~= value, name)
    t.key("shift+" .. key:lower())
    count = count + 1
  end
  t.equal({ count, pw.find("state").text }, { 20, before })
end)

t.case("a switch changes the shapes, survives a reload and can be undone", function()
  open()
  t.key "s"
  t.reload()
  t.frame()
  t.equal({ pw.find("ball").style, state_of "style" }, { "hidden_line", "hidden_line" })
  t.key "ctrl+z"
  t.equal({ pw.find("ball").style, state_of "style" }, { "solid_wire", "solid_wire" })
end)

t.case("the panel names what the pointer is over, until it is culled", function()
  open()
  t.move(t.at(pw.find "ball"))
  t.contains(pw.find("state").text, "ball: face")
  t.key "shift+c"
  t.frame()
  t.ok(not pw.find("state").text:find "ball")
end)
