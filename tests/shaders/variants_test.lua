-- The shaders against Khronos's reference compiler, which is stricter than Mesa. Texts are joined as programs.c does.
-- It takes each feature alone, all together and a seeded sample; `pickwire test FILE -- all` takes every variant.
local pw = require "pickwire"
local t = require "pickwire.test"

local EVERY, SAMPLE = ... == "all", 60
local ROOT, VERSION = pw.files.path "../..", "#version 330 core\n"
local NEEDS = {
  TEXTURE = { "PAINT" },
  SURFACE = { "PAINT", "WIRES" },
  ENCODED = { "COLOR" },
  SHADING = { "COLOR" },
  CLOUD = { "STROKES" },
  LINES = { "STROKES" },
  CUT_OUT = { "TEXTURE" },
  PEELED = { "COLOR" },
}

local function names_in(array)
  local names = {}
  for name in t.read(ROOT .. "/engine/render/programs.c"):match(array .. "%b[] = (%b{})"):gmatch '"([^"]+)"' do
    names[#names + 1] = name
  end
  return names
end

local function read(...)
  local texts = {}
  for i, name in ipairs { ... } do
    texts[i] = t.read(ROOT .. "/shaders/" .. name:gsub("^shaders/", ""))
  end
  return table.concat(texts)
end

local function validate(files)
  local result
  local function done(code, out, err) result = { code = code, output = (out .. err):gsub("/%S*%.%a+\n", "") } end
  pw.spawn({ "glslangValidator", table.unpack(files) }, done)
  repeat
    t.settle()
  until result
  t.equal(result.code, 0, result.output)
end

-- The names that a variant defines, or nil if the renderer never asks for it.
local function variant(pass, features, bits)
  local names, has = { pass }, { [pass] = true }
  for i, name in ipairs(features) do
    if bits >> i - 1 & 1 == 1 then
      names[#names + 1], has[name] = name, true
    end
  end
  for _, name in ipairs(names) do
    for _, needed in ipairs(NEEDS[name] or {}) do
      if not has[needed] then return nil end
    end
  end
  return (has.FACES or has.STROKES or has.GLYPHS) and names or nil
end

local function is_chosen(names, features)
  return EVERY or #names <= 3 or #names >= #features - 1 or math.random(1 << #features) <= SAMPLE
end

for _, pass in ipairs(names_in "pass_names") do
  t.case("the " .. pass .. " pass", function()
    local folder, features, files = t.folder(), names_in "feature_names", {}
    local vertex = "#define VARYING out\n" .. read(table.unpack(names_in "vertex_files"))
    local fragment = "#define VARYING in\n" .. read(table.unpack(names_in "fragment_files"))
    for bits = 1, (1 << #features) - 1 do
      local names = variant(pass, features, bits)
      if names and is_chosen(names, features) then
        local defines = VERSION .. "#define " .. table.concat(names, "\n#define ") .. "\n"
        local stem = folder .. "/" .. table.concat(names, "-")
        files[#files + 1] = t.write(stem .. ".vert", defines .. vertex)
        files[#files + 1] = t.write(stem .. ".frag", defines .. fragment)
      end
    end
    t.ok(#files > 40)
    for first = 1, #files, 200 do
      validate { table.unpack(files, first, math.min(first + 199, #files)) }
    end
  end)
end

t.case("the effects, and a script's shader in both stages", function()
  local folder = t.folder()
  local script = read "user.glsl" .. t.read(ROOT .. "/scripts/examples/waves/waves.glsl")
  local files = {
    t.write(folder .. "/cover.vert", VERSION .. read "cover.vert"),
    t.write(folder .. "/script.vert", VERSION .. "#define USER_VERTEX_STAGE\n" .. script),
    t.write(folder .. "/script.frag", VERSION .. script),
  }
  for _, name in ipairs(names_in "effect_names") do
    local start = ("%s#define %s\n%s"):format(VERSION, name, read "layout.glsl")
    files[#files + 1] = t.write(("%s/%s.vert"):format(folder, name), start .. read "tiles.vert")
    files[#files + 1] = t.write(("%s/%s.frag"):format(folder, name), start .. read("color.glsl", "effects.frag"))
  end
  validate(files)
end)

t.case("the compiler refuses what GLSL 3.30 lacks", function()
  local file = t.write(t.folder() .. "/late.frag", VERSION .. "void main() { float x = fma(1.0, 2.0, 3.0); }")
  t.raises(function() validate { file } end, "fma")
end)
