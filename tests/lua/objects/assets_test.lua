local pw = require "pickwire"
local t = require "pickwire.test"

local function write_picture(path, color)
  pw.window.background = color
  pw.screenshot(path)
  pw.window.background = nil
  return path
end

local function middle()
  t.frame()
  return { t.pixel(32, 32) }
end

local SCREEN = 'mesh = "rect", space = "screen", position = { 32, 32 }, scale = 64'

t.case("a texture is read by its path, and follows its file on reload, in clones too", function()
  t.resize(64, 64)
  local folder = t.folder()
  local path = write_picture(folder .. "/a.png", "red")
  write_picture(folder .. "/blue.png", "blue")
  t.open(t.write(folder .. "/main.lua", ('require("pickwire").add { %s, texture = "a.png" }'):format(SCREEN)))
  t.equal({ pw.all()[1].texture, middle() }, { "a.png", { 255, 0, 0 } })
  pw.all()[1]:clone()
  t.write(path, t.read(folder .. "/blue.png"))
  t.ok(t.reload())
  t.equal(middle(), { 0, 0, 255 })
  t.raises(function() pw.all()[1].texture = "missing.png" end, "assets_test.lua:29:", "missing.png")
end)

t.case("a shader is compiled at once, and once", function()
  local path = t.write(t.folder() .. "/s.glsl", "\239\187\191vec4 surface(Surface s) { return s.color; }\r\n")
  t.ok(pw.shader(path) == pw.shader(path) and pw.shader(path, { reach = 2 }).reach == 2)
  t.write(path, "vec4 surface(Surface s) {\n  return nothing;\n}\n")
  t.raises(function() pw.shader(path) end, "assets_test.lua:36:", "s.glsl:2")
  t.raises(function() pw.add { shader = path } end, "pw.shader(path)")
end)

t.case("uniforms can be set whole or one by one", function()
  t.resize(64, 64)
  local source =
    "uniform vec4 tint; uniform float green;\nvec4 surface(Surface s) { return vec4(tint.r, green, tint.b, 1); }"
  local shader = pw.shader(t.write(t.folder() .. "/s.glsl", source))
  local object = pw.add { mesh = "rect", space = "screen", position = { 32, 32 }, scale = 64, shader = shader }
  object.uniforms = { tint = "red", green = 0 }
  t.equal(middle(), { 255, 0, 0 })
  object.uniforms.green = 1
  t.equal(middle(), { 255, 255, 0 })
  object.uniforms.tint = nil
  t.equal(object:properties().uniforms, { green = 1 })
  t.equal(pw.add({ uniforms = object.uniforms }).uniforms.green, 1)
  t.raises(function() object.uniforms.green = 0 / 0 end, "the uniform green")
  t.raises(function() object.uniforms["a; b"] = 1 end, "a name in GLSL")
end)
