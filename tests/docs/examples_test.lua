-- Every block of Lua in the README and the manual runs, on its own, beside samples of the files that it names.
local pw = require "pickwire"
local t = require "pickwire.test"

local ROOT = pw.files.path "../.."

local SCENE = [[
local pw = require "pickwire"
pw.add { name = "crate", tags = { "crate" }, mesh = "box", color = "peru" }
pw.action("paint", function(e) e.object.color = "gold" end)
pw.bind("click", "crate", "paint")
]]

local TRIANGLE_GLTF = [[{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
  "nodes": [{"name": "body", "mesh": 0}, {"name": "lid", "mesh": 0, "translation": [0, 1, 0]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0,0,0], "max": [1,1,0]}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
  "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}]]

local TEXTS = {
  lua = SCENE,
  txt = "first line\nsecond line\n",
  csv = "x,y,z\n0,0,0\n1,2,3\n",
  off = "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
  gltf = TRIANGLE_GLTF,
}

local function save_model(file)
  local model = pw.add {}
  pw.add { name = "body", parent = model, mesh = "box" }
  pw.add { name = "lid", parent = model, mesh = "cylinder", y = 1 }
  pw.save(file, model)
  model:remove()
end

local function save_image(file)
  pw.screenshot(file .. ".png")
  assert(os.rename(file .. ".png", file)) -- Images are known by their contents.
end

local MAKERS =
  { obj = save_model, stl = save_model, ply = save_model, glb = save_model, png = save_image, jpg = save_image }

function MAKERS.las(file)
  local cloud = pw.add { mesh = pw.mesh.new { vertices = { { 0, 0, 0 }, { 1, 2, 3 } } } }
  pw.save(file, cloud)
  cloud:remove()
end

function MAKERS.pvd(file)
  local vtk = dofile(ROOT .. "/tests/lua/models/vtk_files.lua")
  local step = { points = vtk.SQUARE, Polys = { { 0, 1, 2, 3 } }, PointData = { { "T", "Float32", { 1, 2, 3, 4 } } } }
  t.write(file .. ".vtp", vtk.xml(step))
  t.write(file, vtk.series { { 0, file .. ".vtp" }, { 1, file .. ".vtp" } })
end

local function blocks_of(page)
  local blocks, open, number = {}, nil, 0
  for line in t.read(page):gmatch "([^\n]*)\n?" do
    number = number + 1
    local language = line:match "^%s*```(%w*)"
    if language then
      blocks[#blocks + 1] = open
      open = not open and { language = language, line = number, text = "" } or nil
    elseif open then
      open.text = open.text .. line .. "\n"
    end
  end
  assert(not open, page .. " has a block that never ends")
  return blocks
end

-- The text of the nearest block in a language: before this one if there is any, or else after it.
local function text_near(blocks, index, language)
  local found
  for i, block in ipairs(blocks) do
    if block.language == language and (i < index or not found) then found = block.text end
  end
  return found
end

-- A script that the page has built up so far, from the blocks that start with its name.
local function script_so_far(blocks, index, name)
  local parts = {}
  for i = 1, index - 1 do
    if blocks[i].text:match "^%-%- ([%w_.]+)" == name then parts[#parts + 1] = blocks[i].text end
  end
  return parts[1] and table.concat(parts)
end

local function provide_files(folder, blocks, index)
  for name, extension in blocks[index].text:gmatch "[\"']([%w_][%w_/ -]*%.(%w+))[\"']" do
    local file, kind = folder .. "/" .. name, extension:lower()
    pw.files.mkdir(file:match "(.*)/")
    local text = script_so_far(blocks, index, name) or TEXTS[kind] or text_near(blocks, index, kind)
    if text then t.write(file, text) end
    if MAKERS[kind] then MAKERS[kind](file) end
  end
end

local function run_as_test(file)
  local result
  pw.spawn({ pw.executable, "test", file }, function(code, out, err) result = { code = code, output = out .. err } end)
  repeat
    t.settle()
  until result
  t.equal(result.code, 0, result.output)
end

local pages = { ROOT .. "/README.md" }
local function add_pages(folder)
  for _, entry in ipairs(pw.files.list(folder)) do
    if entry.type == "folder" then add_pages(entry.path) end
    if entry.name:find "%.md$" then pages[#pages + 1] = entry.path end
  end
end
add_pages(ROOT .. "/docs")

for _, page in ipairs(pages) do
  local blocks = blocks_of(page)
  for index, block in ipairs(blocks) do
    local function run()
      local folder = t.folder()
      t.resize(320, 180)
      provide_files(folder, blocks, index)
      local file = t.write(folder .. "/example.lua", block.text)
      if block.text:find "pickwire%.test" then return run_as_test(file) end
      t.open(file)
      t.frame(3)
    end
    if block.language == "lua" then t.case(("%s:%d"):format(page:sub(#ROOT + 2), block.line), run) end
  end
end
