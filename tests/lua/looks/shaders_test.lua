local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local SHIFT = "uniform float shift;\nvec3 displace(vec3 p) { return p + vec3(shift, 0, 0); }"
local HOLE = "vec4 surface(Surface s) { if (length(s.position.xy) < 20.0) discard; return s.color; }"

local function showing(expression)
  return stage.shader(("vec4 surface(Surface s) { return vec4(%s, 1.0); }"):format(expression))
end

stage.case("a displaced face is drawn, wired and picked where it went", function()
  local square = stage.add { scale = 40, shader = stage.shader(SHIFT), uniforms = { shift = 2 } }
  t.near(stage.extent(), { 220, 100, 260, 140 }, 1e-9)
  t.equal({ stage.picked(160, 120), stage.picked(240, 120) }, { nil, square })
  t.near(pw.pick(240, 120).position, { 80.5, -0.5, 0 }, 0.01)
  square:set { style = "wire", wire_width = 4, uniforms = { shift = -2 } }
  t.near(stage.extent(), { 58, 98, 102, 142 }, 0.51)
  t.equal({ stage.picked(80, 120), stage.picked(60, 120) }, { nil, square })
end)

stage.case("a hit on a face that moved in depth is on the moved face", function()
  stage.add { shader = stage.shader "vec3 displace(vec3 p) { return p + vec3(0, 0, 0.3 + p.x); }" }
  local hit = pw.pick(180, 120)
  t.near(hit.position, { 20.5, -0.5, 50.5 }, 0.05)
  t.near(hit.normal, { -math.sqrt(0.5), 0, math.sqrt(0.5) }, 0.02)
end)

stage.case("an object that is displaced into view is not culled, with or without a reach", function()
  for _, options in ipairs { {}, { reach = 10 } } do
    local square = stage.add { scale = 40, x = -400, shader = stage.shader(SHIFT, options), uniforms = { shift = 10 } }
    stage.shows(160, 120, "white")
    t.equal(stage.picked(160, 120), square)
    square:remove()
  end
end)

stage.case("a discarded fragment is neither drawn nor picked", function()
  local wall, square = stage.add { z = -10, color = "red" }, stage.add { shader = stage.shader(HOLE) }
  t.near(stage.ink(), 10000 - math.pi * 400, 15)
  t.equal({ stage.picked(160, 120), stage.picked(185, 120) }, { wall, square })
  square:set { mesh = pw.mesh.rect { segments = 2 }, style = "wire", wire_width = 4 }
  stage.shows(160, 120, "red")
  t.equal({ stage.picked(160, 120), stage.picked(160, 90) }, { wall, square })
end)

stage.case("each field of a Surface", function()
  local square = stage.add { color = "#336699", x = 10 }
  for expression, expected in pairs {
    ["s.color.rgb"] = { 0x33, 0x66, 0x99 },
    ["s.position / 255.0"] = { 40.5, 19.5, 0 },
    ["s.normal"] = { 0, 0, 255 },
    ["s.uv, 0.0"] = { 0.805 * 255, 0.695 * 255, 0 },
    ["s.front, !s.front, 0.0"] = { 255, 0, 0 },
    ["vec3(dot(s.barycentric, vec3(0.4)))"] = { 102, 102, 102 },
    ["vec3(s.edge_distance / 255.0)"] = { 19.5, 19.5, 19.5 },
  } do
    square.shader = showing(expression)
    stage.shows(200, 100, expected, 1.1, expression)
  end
  square:set { shader = showing "s.front, !s.front, 0.0", rotation = { 0, 180, 0 } }
  stage.shows(200, 100, "lime")
end)

stage.each_view("edge_distance is in points", function()
  stage.add { shader = showing "vec3(s.edge_distance < 6.0)" }
  t.near(stage.ink(), 100 ^ 2 - 88 ^ 2, 1e-6)
end)

stage.case("objects that share a shader keep their own uniforms, of every type", function()
  local shader = stage.shader [[
    uniform vec3 tint; uniform vec4 paint; uniform int count; uniform bool on; uniform vec2 pair;
    vec4 surface(Surface s) { return on ? paint : vec4(tint * float(count) + vec3(pair, 0), 1); }]]
  stage.add { x = -110, shader = shader, uniforms = { tint = { 0.1, 0.2, 0.4 }, count = 2, pair = { 0.2, 0 } } }
  stage.add { shader = shader, uniforms = { on = true, paint = "gold" } }
  stage.add { x = 110, shader = shader, uniforms = { pair = { 0, 1 } } }
  stage.shows(50, 120, { 102, 102, 204 }, 1)
  stage.shows(160, 120, "gold", 1)
  stage.shows(270, 120, "lime")
end)

stage.case("a shader's alpha blends", function()
  stage.add { shader = stage.shader "vec4 surface(Surface s) { return vec4(1, 0, 0, 0.5); }" }
  stage.add { z = -10, color = "blue" }
  stage.shows(160, 120, { stage.byte(0.5), 0, stage.byte(0.5) }, 1.5)
end)

stage.case("a shader may use any plain name, comments, derivatives and a file as editors save it", function()
  local source = "\xef\xbb\xbf// No displace(p) here: ä\r\nfloat has(float shade) { return shade; }\r\n"
    .. "struct Item { float paint; };\r\nvec3 to_view(vec3 c) { return c; }\r\n"
    .. "vec4 surface(Surface s) { return vec4(to_view(vec3(has(fwidth(s.position.x)))), 1); }"
  stage.add { shader = stage.shader(source), color = "red" }
  stage.shows(160, 120, "white", 1)
end)

stage.case("mistakes name the shader's file and line", function()
  t.raises(function() stage.shader "// one\n\nvec3 displace(vec3 p) { return q; }" end, "effect.glsl:3")
  t.raises(function() stage.shader "vec4 surface(Surface s) {\n  return s.colour;\n}" end, "effect.glsl:2")
  t.raises(function() stage.shader "float x = 1.0;" end, "effect.glsl", "displace", "surface")
  t.raises(function() stage.shader "vec3 surface(vec3 s) { return s; }" end, "effect.glsl")
  t.raises(function() pw.shader "missing.glsl" end, "missing.glsl")
end)

t.case("a broken save changes nothing, and a good one moves picture and picks", function()
  local folder = t.folder()
  local function save(body) t.write(folder .. "/move.glsl", ("vec3 displace(vec3 p) { %s }"):format(body)) end
  save "return p;"
  local scene = 'require("pickwire").add { mesh = "rect", scale = 40, shader = require("pickwire").shader "move.glsl" }'
  t.open(t.write(folder .. "/main.lua", scene))
  stage.open()
  save "return p +;"
  t.contains(select(2, t.reload()), "move.glsl:1")
  t.errors()
  t.equal(pw.pick_all(160, 120)[1].object, pw.all()[1])
  save "return p + vec3(2, 0, 0);"
  t.ok(t.reload())
  t.frame()
  t.equal({ stage.picked(160, 120), stage.picked(240, 120) }, { nil, pw.all()[1] })
  t.ok(t.pixel(240, 120) > 100 and t.pixel(160, 120) == 0)
end)

stage.case("a version line is accepted, and lines still count from the top", function()
  local head = "// A comment.\n#version 330 core\n"
  stage.add { shader = stage.shader(head .. "vec4 surface(Surface s) { return vec4(0, 1, 0, 1); }") }
  stage.shows(160, 120, "lime")
  t.raises(function() stage.shader(head .. "\nvec3 displace(vec3 p) { return q; }") end, "effect.glsl:4")
end)

stage.case("a misspelt uniform is refused with the nearest name, and an unused one is not", function()
  local shader = stage.shader("uniform float spare; // shfit\n" .. SHIFT)
  local square = stage.add { shader = shader, uniforms = { spare = 1 } }
  for _, mistake in ipairs {
    function() stage.add { shader = shader, uniforms = { shfit = 1 } } end,
    function() square.uniforms = { shfit = 1 } end,
    function() square.uniforms.shfit = 1 end,
    function() square:set { x = 5, uniforms = { shfit = 1 } } end,
    function() square:clone { uniforms = { shfit = 1 } } end,
  } do
    t.raises(mistake, "unknown uniform 'shfit'", "'shift'")
  end
  t.equal({ #pw.all(), square.x, square.uniforms.spare }, { 1, 0, 1 })
  square.shader = stage.shader(HOLE)
  t.equal(square:clone().uniforms.spare, 1)
end)

stage.case("a uniform that nothing could fill is refused, not left for the driver to trip over", function()
  for declaration, use in pairs {
    ["uniform samplerCube extra;"] = "texture(extra, s.normal)",
    ["uniform sampler2D extra[2];"] = "texture(extra[1], s.uv)",
    ["uniform Block { vec4 extra; };"] = "extra",
  } do
    local source = ("%s vec4 surface(Surface s) { return %s; }"):format(declaration, use)
    t.raises(function() stage.shader(source) end, ".glsl", "the uniform 'extra'")
  end
end)

for _, style in ipairs { "solid", "hidden_line", "wire", "points" } do
  stage.case("a sampler reads its own object's texture, or black, in the style " .. style, function()
    local white = stage.image(4, function() return 255, 255, 255 end)
    local shader = stage.shader [[
      uniform sampler2D map;
      vec3 displace(vec3 p) { return p + vec3(textureLod(map, vec2(0.5), 0.0).r, 0, 0); }]]
    local square = stage.add { scale = 50, shader = shader, texture = white, style = style, wire_width = 4 }
    local other = stage.add { mesh = "box", scale = 30, position = { -120, 0, 50 } }
    other.texture = stage.image(8, function() return 0, 0, 0 end)
    t.frame()
    t.equal({ stage.picked(134, 95), stage.picked(234, 95) }, { nil, square })
    square.texture, other.texture = nil, white
    t.frame()
    t.equal({ stage.picked(135, 95), stage.picked(234, 95) }, { square, nil })
  end)
end

stage.case("a shader may use any name and any form of statement", function()
  local shader = stage.shader [[
    const float NUDGE = 0.0;
    vec3 to_linear(vec3 c) { return c.grb; }
    vec3 shade(vec3 c, vec3 n) { return to_linear(c); }
    float distance_to_segment(vec2 a, vec2 b) { return NUDGE; }
    vec3 displace(vec3 p) { return p + distance_to_segment(p.xy, p.xy); }
    vec4 surface(Surface s) { if (s.position.x > 20.0) discard; else return vec4(shade(s.color.rgb, s.normal), 1); }]]
  stage.add { shader = shader, color = "red", style = "solid_wire", edges = "feature" }
  stage.shows(160, 120, "lime")
  stage.shows(190, 120, "black")
end)

t.case("the engine's own functions take no name that a shader may use", function()
  local count = 0
  local files = "color.glsl scene.glsl scene.vert scene.frag "
    .. "vertex/faces.glsl vertex/fetch.glsl vertex/glyphs.glsl vertex/strokes.glsl"
  for file in files:gmatch "%S+" do
    for name in t.read(pw.files.path("../../../shaders/" .. file)):gmatch "\n%w+ ([%w_]+)%b()%s*{" do
      assert(name == "main" or name:find "^pw_", name .. " in " .. file)
      count = count + 1
    end
  end
  assert(count > 30)
end)

stage.case("beside a displace, surface may use all that only fragment shaders have", function()
  local shader = stage.shader [[
    uniform sampler2D image;
    vec3 displace(vec3 p) { return p + texture(image, vec2(0.5)).rgb * 0.0; }
    vec4 surface(Surface s) {
      vec4 sum = texture(image, s.uv, 1.0) + textureProj(image, vec3(s.uv, 1.0), 1.0);
      sum += textureOffset(image, s.uv, ivec2(1, 0), 1.0) + textureProjOffset(image, vec4(s.uv, 0, 1), ivec2(1), 1.0);
      return gl_PrimitiveID < 0 ? vec4(0.0) : sum / 4.0;
    }]]
  stage.add { shader = shader, texture = stage.image(4, function() return 0, 255, 0 end) }
  stage.shows(160, 120, "lime", 1)
end)
