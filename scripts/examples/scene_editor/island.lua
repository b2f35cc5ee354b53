-- A small scene to start from, for when there is no file.
local make = require("kinds").make
local scene = require "scene"

return function()
  local root = scene.clear()
  make.cylinder { parent = root, name = "Island", color = "#7fae6b", y = 0.1, scale = { 8, 0.2, 8 } }
  make.lighthouse { parent = root, name = "Lighthouse", position = { -1.5, 0.2, -1.2 } }
  make.house { parent = root, name = "House", position = { 1.3, 0.2, 0.6 }, rotation = { 0, -15, 0 } }
  for i, spot in ipairs { { -2.2, 1.7 }, { -1.1, 2.5 }, { 2, -2 } } do
    local position = { spot[1], 0.7 + 0.15 * i, spot[2] }
    make.fir { parent = root, name = "Fir " .. i, position = position, scale = { 0.9, 1 + 0.3 * i, 0.9 } }
  end
end
