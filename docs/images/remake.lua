-- Renders each picture of the manual from the block of Lua just above it:
--   build/pickwire test docs/images/remake.lua
local pw = require "pickwire"
local t = require "pickwire.test"

local WIDTH, HEIGHT = 760, 240
local FOLDER = pw.files.path "."

for _, page in ipairs { "looks.md", "shaders.md", "ui.md" } do
  local text, shader = t.read(FOLDER .. "/../" .. page), ""
  for language, code, after in text:gmatch "```(%w+)\n(.-)```()" do
    local image = text:match("^%s*!%b[]%(images/([%w-]+%.png)%)", after)
    shader = language == "glsl" and code or shader
    local function render()
      local folder = t.folder()
      t.write(folder .. "/" .. (code:match '"([%w_]+%.glsl)"' or "unused.glsl"), shader)
      t.resize(WIDTH, HEIGHT)
      t.open(t.write(folder .. "/main.lua", code))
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
