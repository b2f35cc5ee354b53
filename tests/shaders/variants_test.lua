-- The shaders against Khronos's reference compiler, which is stricter than Mesa. Texts are joined as programs.c does.
-- It takes each feature alone, all together and a seeded sample; `pickwire test FILE -- COUNT` takes a larger one.
local pw = require "pickwire"
local t = require "pickwire.test"

local SAMPLE = tonumber(... or 30)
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
  DISCRETE = { "MAPPED" },
  MAP_OPTIONS = { "MAPPED" },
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

-- The names that a variant defines: the wanted features that its pass can have, and all that those need.
local function variant(pass, features, is_wanted)
  local names, has = { pass }, { [pass] = true }
  local function add(name)
    for _, needed in ipairs(NEEDS[name] or {}) do
      if needed == "COLOR" and pass ~= needed then return end
      add(needed)
    end
    if not has[name] then
      names[#names + 1], has[name] = name, true
    end
  end
  for i, name in ipairs(features) do
    if is_wanted(i) then add(name) end
  end
  if not (has.STROKES or has.GLYPHS) then add "FACES" end
  return names
end

local function variants(pass, features)
  local list = { variant(pass, features, function() return true end) }
  for chosen = 1, #features do
    list[#list + 1] = variant(pass, features, function(i) return i == chosen end)
    list[#list + 1] = variant(pass, features, function(i) return i ~= chosen end)
  end
  for _ = 1, SAMPLE do
    local share = math.random()
    list[#list + 1] = variant(pass, features, function() return math.random() < share end)
  end
  return list
end

for _, pass in ipairs(names_in "pass_names") do
  t.case("the " .. pass .. " pass", function()
    local folder, features, files = t.folder(), names_in "feature_names", {}
    local vertex = "#define VARYING out\n" .. read(table.unpack(names_in "vertex_files"))
    local fragment = "#define VARYING in\n" .. read(table.unpack(names_in "fragment_files"))
    for _, names in ipairs(variants(pass, features)) do
      local defines = VERSION .. "#define " .. table.concat(names, "\n#define ") .. "\n"
      -- The compiler knows what the extensions for sample shading add only as part of GLSL 4.00.
      if defines:find "SAMPLES" then defines = defines:gsub("330", "400") end
      local stem = folder .. "/" .. table.concat(names, "-")
      files[#files + 1] = t.write(stem .. ".vert", defines .. vertex)
      files[#files + 1] = t.write(stem .. ".frag", defines .. fragment)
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
