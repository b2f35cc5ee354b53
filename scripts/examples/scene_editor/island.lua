-- A small scene to start from, for when there is no file.
local pw = require "pickwire"
local scene = require "scene"

---@param parent pw.Object
---@param name string
---@param mesh string
---@param color string
---@param position number[]
---@param scale number|number[]
---@return pw.Object
local function shape(parent, name, mesh, color, position, scale)
  return pw.add {
    parent = parent,
    name = name,
    mesh = mesh,
    color = color,
    position = position,
    scale = scale,
    tags = { scene.TAG },
  }
end

return function()
  local root = scene.clear()
  shape(root, "Island", "cylinder", "#7fae6b", { 0, 0.1, 0 }, { 8, 0.2, 8 })

  local tower = pw.add { parent = root, name = "Lighthouse", position = { -1.5, 0.2, -1.2 } }
  for level = 1, 4 do
    local width, color = 1.45 - 0.13 * level, level % 2 == 0 and "#d9574a" or "#f0ece2"
    shape(tower, "Storey " .. level, "cylinder", color, { 0, 0.7 * level - 0.35, 0 }, { width, 0.7, width })
  end
  shape(tower, "Gallery", "torus", "#46505e", { 0, 2.85, 0 }, { 1.3, 0.6, 1.3 })
  shape(tower, "Lamp", "sphere", "#ffe08a", { 0, 3.15, 0 }, 0.65).lit = false
  shape(tower, "Cap", "cone", "#46505e", { 0, 3.6, 0 }, { 1, 0.5, 1 })

  local house = pw.add { parent = root, name = "House", position = { 1.3, 0.2, 0.6 }, rotation = { 0, -15, 0 } }
  shape(house, "Walls", "box", "#f0ece2", { 0, 0.55, 0 }, { 2, 1.1, 1.4 })
  shape(house, "Roof", "box", "#b5654d", { 0, 1.18, 0 }, { 2.3, 0.16, 1.7 })
  shape(house, "Door", "box", "#4a78a8", { 0.4, 0.38, 0.71 }, { 0.4, 0.76, 0.04 })

  for i, spot in ipairs { { -2.2, 1.7 }, { -1.1, 2.5 }, { 2, -2 } } do
    shape(root, "Fir " .. i, "cone", "#3f7d55", { spot[1], 0.7 + 0.15 * i, spot[2] }, { 0.9, 1 + 0.3 * i, 0.9 })
  end
end
