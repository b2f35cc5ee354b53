local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

-- The square from x = 60 to 260 in the window, as two faces.
local function sheet(source)
  local mesh = pw.mesh.new {
    vertices = { { -100, -100 }, { 100, -100 }, { 100, 100 }, { -100, 100 } },
    faces = { { 1, 2, 3 }, { 1, 3, 4 } },
  }
  mesh:set_vertex_data("T", { 0, 1, 1, 0 })
  mesh:set_vertex_data("flow rate", { { 0, 0, 1 }, { 0, 0, 1 }, { 0, 1, 1 }, { 0, 1, 1 } })
  mesh:set_face_data("part", { 1, 2 })
  return stage.add { mesh = mesh, shader = stage.shader(source) }
end

stage.case("surface reads numbers and vectors, interpolated, and face data", function()
  local object = sheet [[
    in float T, absent; /* in float hidden; */
    smooth in highp vec3 flow_rate;
    in float part;
    float half_of(in float x) { return x / 2.0; }
    vec4 surface(Surface s) { return vec4(T + absent, flow_rate.y, flow_rate.z * half_of(part), 1.0); }]]
  stage.shows(210, 170, { 192, 63, 128 }, 1)
  stage.shows(110, 70, { 64, 191, 255 }, 1)
  object.mesh:set_vertex_data("absent", { 1, 1, 1, 1 })
  stage.shows(110, 70, { 255, 191, 255 }, 1)
end)

stage.case("an integer or a flat input has the nearest vertex's value", function()
  for _, declaration in ipairs { "in int T;", "flat in float T;" } do
    local object = sheet(declaration .. " vec4 surface(Surface s) { return vec4(float(T), 0, 1, 1); }")
    stage.shows(158, 60, "blue")
    stage.shows(161, 60, "magenta")
    object:remove()
  end
end)

stage.case("what the data cuts away is not picked, as the data changes", function()
  local object = sheet "in float T; vec4 surface(Surface s) { if (T > 0.5) discard; return s.color; }"
  t.equal({ stage.picked(150, 120), stage.picked(170, 120) }, { object })
  object.mesh:set_vertex_data("T", { 1, 0, 0, 1 })
  t.equal({ stage.picked(150, 120), stage.picked(170, 120) }, { nil, object })
  t.near(stage.extent(), { 160, 20, 260, 220 }, 1e-9)
end)

stage.case("displace reads data, for faces, wires, lines and points", function()
  local object = sheet "in float T; vec3 displace(vec3 p) { return 0.5 * p + vec3(40.0 * T, 0, 0); }"
  t.near(stage.extent(), { 110, 70, 250, 170 }, 1e-9)
  for _, style in ipairs { "wire", "points" } do
    object:set { style = style, wire_width = 4, point_size = 4 }
    t.near(stage.extent(), { 108, 68, 252, 172 }, 0.51, style)
  end
  object.style = "solid"
  object.mesh:set { faces = {}, lines = { { 1, 3 } } }
  t.near(stage.extent(), { 108, 68, 252, 172 }, 0.51)
end)

stage.case("surface is given the mapped colour", function()
  local object = sheet "vec4 surface(Surface s) { if (s.color.r > 0.5) discard; return s.color.gbra; }"
  object.color_by = { data = "T", map = { "blue", "red" }, bands = 2 }
  stage.shows(100, 120, "lime")
  t.equal({ stage.picked(100, 120), stage.picked(200, 120) }, { object })
end)

stage.case("a declaration that cannot be served is refused with its line", function()
  local body = "\nvec4 surface(Surface s) { return s.color; }"
  t.raises(function() stage.shader("\nin mat3 stress;" .. body) end, "effect.glsl:2:", "a number or a vector")
  t.raises(function() stage.shader("in float T[2];" .. body) end, "effect.glsl:1:", "by its name alone")
  t.raises(function() stage.shader("in float a, b, c, d, e, f, g, h,\ni;" .. body) end, "effect.glsl:2:", "at most 8")
  t.raises(function() stage.shader("flat\nin float T;\noops;" .. body) end, "effect.glsl:3:")
end)
