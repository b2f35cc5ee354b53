-- What can be put in a scene. Edit a kind and save, and every instance follows, but for what has been changed in it.
local pw = require "pickwire"

local kinds = {
  TAG = "item", -- What a click selects: a shape, or a whole model.
  SHAPES = { "box", "sphere", "cylinder", "cone", "torus", "plane" },
  PIECES = { "fir", "house", "lighthouse" }, -- These have colours of their own.
}

---@type table<string, fun(props?: pw.Props): pw.Object>
local make = {}
kinds.make = make

for _, shape in ipairs(kinds.SHAPES) do
  make[shape] = pw.kind(shape, { mesh = shape, tags = { kinds.TAG } })
end

make.fir = pw.kind("fir", { mesh = "cone", color = "#3f7d55", scale = { 0.9, 1.6, 0.9 }, tags = { kinds.TAG } })

---@param parent pw.Object
---@param name string
---@param shape string
---@param color string
---@param position number[]
---@param scale number|number[]
---@return pw.Object
local function part(parent, name, shape, color, position, scale)
  return make[shape] { parent = parent, name = name, color = color, position = position, scale = scale }
end

make.house = pw.kind("house", function(self)
  part(self, "Walls", "box", "#f0ece2", { 0, 0.55, 0 }, { 2, 1.1, 1.4 })
  part(self, "Roof", "box", "#b5654d", { 0, 1.18, 0 }, { 2.3, 0.16, 1.7 })
  part(self, "Door", "box", "#4a78a8", { 0.4, 0.38, 0.71 }, { 0.4, 0.76, 0.04 })
end)

make.lighthouse = pw.kind("lighthouse", function(self)
  for level = 1, 4 do
    local width, color = 1.45 - 0.13 * level, level % 2 == 0 and "#d9574a" or "#f0ece2"
    part(self, "Storey " .. level, "cylinder", color, { 0, 0.7 * level - 0.35, 0 }, { width, 0.7, width })
  end
  part(self, "Gallery", "torus", "#46505e", { 0, 2.85, 0 }, { 1.3, 0.6, 1.3 })
  part(self, "Lamp", "sphere", "#ffe08a", { 0, 3.15, 0 }, 0.65).lit = false
  part(self, "Cap", "cone", "#46505e", { 0, 3.6, 0 }, { 1, 0.5, 1 })
end)

return kinds
