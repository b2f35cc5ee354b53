-- Renders each picture of the manual from the block of Lua just above it:
--   build/pickwire test docs/images/remake.lua
local pw = require "pickwire"
local t = require "pickwire.test"

local WIDTH, HEIGHTS =
  760, { ["fields.md"] = 240, ["looks.md"] = 240, ["point-clouds.md"] = 240, ["shaders.md"] = 240, ["ui.md"] = 240, ["views.md"] = 280, ["tutorial.md"] = 380 }
local FOLDER = pw.files.path "."

for page, height in pairs(HEIGHTS) do
  local text, shader, script = t.read(FOLDER .. "/../" .. page), "", ""
  for language, code, after in text:gmatch "```(%w+)\n(.-)```()" do
    local image = text:match("^%s*!%b[]%(images/([%w-]+%.png)%)", after)
    shader = language == "glsl" and code or shader
    local continues = code:find "^%-%- main%.lua" -- The tutorial builds one script up.
    script = continues and script .. code or script
    local function render()
      local folder = t.folder()
      t.write(folder .. "/" .. (code:match '"([%w_]+%.glsl)"' or "unused.glsl"), shader)
      t.resize(WIDTH, height)
      t.open(t.write(folder .. "/main.lua", continues and script or code))
      if continues then t.click(t.at(pw.find "sofa")) end
      pw.window.antialias = true
      t.settle()
      pw.screenshot(FOLDER .. "/" .. image)
    end
    if image then t.case(image, render) end
  end
end

t.case("cad.png", function()
  t.open(pw.resources .. "/examples/cad/main.lua")
  pw.window.antialias = true
  t.settle()
  pw.screenshot(FOLDER .. "/cad.png")
end)

t.case("crates.png", function()
  t.resize(WIDTH, 300)
  t.open(pw.resources .. "/examples/crates/main.lua")
  pw.window.antialias = true
  pw.camera:set { fov = 24, position = { 5.2, 3.6, 8.4 }, target = { 1.7, -0.15, 0.8 } }
  local crates = pw.all "crate"
  for _, i in ipairs { 1, 6 } do
    t.click(t.at(crates[i]:to_world { 0, 0.5, 0 }))
  end
  t.move(t.at(crates[5]))
  t.settle()
  pw.screenshot(FOLDER .. "/crates.png")
end)

t.case("scene-editor-views.png", function()
  t.resize(1100, 640)
  t.open(pw.resources .. "/examples/scene_editor/main.lua")
  pw.window.antialias = true
  t.frame(2)
  pw.selection:set(pw.find "House")
  t.key "q"
  t.settle()
  pw.screenshot(FOLDER .. "/scene-editor-views.png")
end)

t.case("results.png", function()
  t.resize(1000, 520)
  t.open(pw.resources .. "/examples/results/main.lua")
  pw.window.antialias = true
  t.click(t.at(pw.find "part"))
  t.exit()
  t.settle()
  pw.screenshot(FOLDER .. "/results.png")
end)
