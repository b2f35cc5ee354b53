-- Named points on the scan: a dot each, with its name beside it.
local pw = require "pickwire"

local landmarks = {}

local GROUP = "landmarks"

---@class annotator.Spot
---@field position pw.Vector
---@field face? integer The one that it lies on; none in a cloud.
---@field vertex integer That face's nearest corner, or the cloud's point.

---Declares the group that holds them.
---@return pw.Object
function landmarks.group() return pw.add { name = GROUP, tags = { GROUP } } end

---@return pw.Object[]
function landmarks.all() return pw.all "landmark" end

---@param object pw.Object
---@return boolean
function landmarks.owns(object)
  return object:has_tag "landmark" or object.parent ~= nil and landmarks.owns(object.parent)
end

---@param mark pw.Object
---@param spot annotator.Spot|pw.Hit
function landmarks.move(mark, spot)
  mark:set { position = spot.position, data = { face = spot.face, vertex = spot.vertex } }
end

---@param mark pw.Object
---@param name string
function landmarks.rename(mark, name)
  mark.name, mark.children[1].text = name, name
end

---@return string
local function free_name()
  local number = #landmarks.all() + 1
  while pw.find("L" .. number) do
    number = number + 1
  end
  return "L" .. number
end

---@param spot annotator.Spot|pw.Hit
---@param name? string
---@return pw.Object
function landmarks.add(spot, name)
  name = name or free_name()
  local mark =
    pw.add { parent = pw.all(GROUP)[1], mesh = "sphere", fixed_size = true, scale = 13, tags = { "landmark" } }
  mark.color = "#ff4f8b"
  pw.add { parent = mark, y = 1, align = "bottom", color = "white", back_color = "#12151a", font_size = 13 }
  landmarks.rename(mark, name)
  landmarks.move(mark, spot)
  return mark
end

return landmarks
