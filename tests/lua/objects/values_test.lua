local pw = require "pickwire"
local t = require "pickwire.test"

local vec3 = pw.vec3

t.case("vectors do arithmetic with vectors, lists and numbers", function()
  local v = vec3(1, 2, 3)
  t.equal(v + vec3(1, 1, 1), { 2, 3, 4 })
  t.equal({ 5, 5 } - v, { 4, 3, -3 })
  t.equal(2 * v, { 2, 4, 6 })
  t.equal(v * { 2, 0, -1 }, { 2, 0, -3 })
  t.equal(v / 2, { 0.5, 1, 1.5 })
  t.equal(-v, { -1, -2, -3 })
  t.ok(v == vec3 { x = 1, y = 2, z = 3 } and v ~= vec3(1, 2) and v ~= pw.color "red")
  t.equal(vec3(3, 4):length(), 5)
  t.equal(v:dot { 4, 5, 6 }, 32)
  t.equal(vec3(1, 0, 0):cross { 0, 1, 0 }, { 0, 0, 1 })
  t.equal(v:distance { 1, 5, 7 }, 5)
  t.equal(vec3(0, 0, -4):normalized(), { 0, 0, -1 })
  t.equal(vec3():normalized(), { 0, 0, 0 })
  t.equal(v:lerp({ 3, 2, 1 }, 0.25), { 1.5, 2, 2.5 })
  t.equal({ v:unpack() }, { 1, 2, 3 })
  t.equal({ table.unpack(v) }, { 1, 2, 3 })
  t.equal("at " .. v, "at pw.vec3(1, 2, 3)")
end)

t.case("values cannot be changed, and say what to do instead", function()
  local object = pw.add {}
  t.raises(function() object.position.y = 1 end, "values_test.lua:29:", "obj.y = ")
  t.raises(function() object.color.a = 0.5 end, "with_alpha")
  t.raises(function() return vec3():lenght() end, "did you mean 'length'")
  t.raises(function() return vec3().length() end, "colon")
end)

t.case("a vector must have two or three finite numbers", function()
  for _, wrong in ipairs { { 1 }, { 1, 2, 3, 4 }, { 1, "2" }, { 0 / 0, 0 }, { 1, math.huge }, { 1e16, 0 }, "1 2" } do
    t.raises(function() pw.add { position = wrong } end, "position")
  end
  t.raises(function() pw.add { position = vec3(1, 0, 0) / 0 } end, "the x of position", "finite")
  t.raises(function() pw.add { position = { 1, nil, 3 } } end, "lacks its y")
  t.equal(#pw.all(), 0)
end)

t.case("colours come as names, hex digits or numbers", function()
  t.equal(pw.color "rebeccapurple", { 0x66 / 255, 0x33 / 255, 0x99 / 255, 1 })
  t.ok(pw.color "Gold" == pw.color "#FFD700" and pw.color "gold" == pw.color(1, 215 / 255, 0))
  t.ok(pw.color "#f80" == pw.color "#ff8800" and pw.color "#f808" == pw.color "#ff880088")
  t.equal(pw.color("transparent").a, 0)
  t.equal(pw.color { 0.1, 0.2, 0.3 }, { 0.1, 0.2, 0.3, 1 })
  t.equal(pw.color("#12345678"):hex(), "#12345678")
  t.equal(pw.color("teal"):hex(), "#008080")
  t.raises(function() pw.color "goold" end, "did you mean 'gold'")
  t.raises(function() pw.color "#12345" end, "#rrggbb")
  t.raises(function() pw.color { 255, 0, 0 } end, "from 0 to 1")
end)

t.case("colour arithmetic stays in range and keeps alpha", function()
  local c = pw.color(0.5, 0.25, 1, 0.5)
  t.equal(c * 2, { 1, 0.5, 1, 0.5 })
  t.equal(c / 2, { 0.25, 0.125, 0.5, 0.5 })
  t.equal(c - "white", { 0, 0, 0, 0.5 })
  t.equal(c + { 0.25, 0, 0.5, 0 }, { 0.75, 0.25, 1, 0.5 })
  t.equal(c * "red", { 0.5, 0, 0, 0.5 })
  t.equal(pw.color("black"):lerp("white", 0.5), { 0.5, 0.5, 0.5, 1 })
  t.equal(c:with_alpha(1), { 0.5, 0.25, 1, 1 })
end)

t.case("quaternions turn as the same Euler angles do", function()
  local quarter = pw.quat({ 0, 0, 1 }, 90)
  t.near(quarter * { 1, 0, 0 }, { 0, 1, 0 })
  t.near(quarter:inverse() * { 0, 1, 0 }, { 1, 0, 0 })
  t.near(pw.quat():slerp(quarter, 0.5):euler(), { 0, 0, 45 })
  t.near(pw.quat({ 1, 0, 0 }, { 0, 3, 0 }):euler(), { 0, 0, 90 })
  t.near(pw.quat({ 0, 1, 0 }, { 0, -1, 0 }) * { 0, 1, 0 }, { 0, -1, 0 })
  local composed = pw.quat({ 0, 0, 1 }, 30) * pw.quat({ 0, 1, 0 }, 20) * pw.quat({ 1, 0, 0 }, 10)
  t.near(pw.add({ rotation = composed }).rotation, { 10, 20, 30 })
  t.near(pw.add({ rotation = { 10, 20, 30 } }):to_world { 1, 2, 3 }, composed * { 1, 2, 3 })
  t.raises(function() pw.quat(0, 0, 0, 0) end, "zeros")
end)

-- The engine reads decimals for Lua. Hexadecimal ones, which it leaves alone, say what they must come to.
t.case("Lua reads decimal numbers exactly", function()
  for text, expected in pairs {
    ["0.1"] = 0x1.999999999999ap-4,
    ["-.5e1"] = -0x5p0,
    ["5."] = 0x5p0,
    [" +2.5 "] = 0x5p-1,
    ["1e23"] = 0x1.52d02c7e14af6p76,
    ["9007199254740993.0"] = 0x1p53,
    ["9007199254740993.001"] = 0x1.0000000000001p53,
    ["18446744073709551616.0"] = 0x1p64,
    ["4.9e-324"] = 0x1p-1074,
    ["1e99999"] = math.huge,
  } do
    t.equal(tonumber(text), expected, text)
  end
  t.equal(1 / tonumber "-0.0", -math.huge)
  for _, text in ipairs { ".", "-", "1e", "1e+", ".e1", "1.2.3", "--1.0", "1.5x" } do
    t.equal(tonumber(text), nil, text)
  end
  for _ = 1, 20000 do
    local number = string.unpack("d", string.pack("j", math.random(960, 1090) << 52 | math.random(0, (1 << 52) - 1)))
    local text = ("%%.%dg"):format(math.random(1, 19)):format(number)
    t.equal(tonumber(text), tonumber(" " .. text), text) -- A blank in front sends it to the C library.
  end
end)
