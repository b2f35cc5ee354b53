-- A set of faces, edges or vertices, on any number of objects, and the marks that show it.
local pw = require "pickwire"

---@alias pw.Element integer|integer[] A face's or vertex's number, or an edge's two vertex numbers.
---@alias pw.ElementList {object: pw.Object, elements: pw.Element[]}[]

---@class pw.ElementPart
---@field keys table<integer, true>
---@field mesh pw.Mesh The one that the numbers belong to.
---@field scope? pw.Scope Holds the mark.
---@field mark? pw.Object
---@field version? integer Of the mesh, when the mark was made.

---@class pw.ElementSet
---@field kind "face"|"edge"|"vertex"
---@field private scope pw.Scope
---@field private alpha number
---@field private parts table<pw.Object, pw.ElementPart>
local Elements = {}
Elements.__index = Elements

local PLURAL = { face = "faces", edge = "edges", vertex = "vertices" }
local FACE_ALPHA = 0.7

---@param element pw.Element
---@return integer
local function key_of(element)
  if type(element) ~= "table" then return element end
  return math.min(element[1], element[2]) << 32 | math.max(element[1], element[2])
end

---@param scope pw.Scope
---@param kind "face"|"edge"|"vertex"
---@param alpha number How strongly the marks show.
---@return pw.ElementSet
function Elements.new(scope, kind, alpha)
  return setmetatable({ scope = scope, kind = kind, alpha = alpha, parts = {} }, Elements)
end

---@param object pw.Object
function Elements:forget(object)
  local part = self.parts[object]
  if part.scope then part.scope:close() end
  self.parts[object] = nil
end

---@return boolean changed
function Elements:clear()
  local any = next(self.parts) ~= nil
  for object in pairs(self.parts) do
    self:forget(object)
  end
  return any
end

---@param list pw.ElementList
---@param how "add"|"remove"|"toggle"
function Elements:apply(list, how)
  for _, item in ipairs(list) do
    local part = self.parts[item.object] or { keys = {}, mesh = item.object.mesh }
    local keys = part.keys
    for _, element in ipairs(item.elements) do
      local key = key_of(element)
      keys[key] = (how == "add" or how == "toggle" and not keys[key]) or nil
    end
    self.parts[item.object], part.version = part, nil
    if not next(keys) or not part.mesh then self:forget(item.object) end
  end
end

---@param part pw.ElementPart
---@param sorted? boolean
---@return pw.Element[]
function Elements:elements_of(part, sorted)
  local elements = {}
  for key in pairs(part.keys) do
    elements[#elements + 1] = key
  end
  if sorted then table.sort(elements) end
  for i = 1, self.kind == "edge" and #elements or 0 do
    elements[i] = { elements[i] >> 32, elements[i] & 0xffffffff }
  end
  return elements
end

---@return pw.ElementList In the order the objects were made, each with its elements in order.
function Elements:list()
  local list = {}
  for object, part in pairs(self.parts) do
    if not object.removed then list[#list + 1] = { object = object, elements = self:elements_of(part, true) } end
  end
  table.sort(list, function(a, b) return a.object.id < b.object.id end)
  return list
end

---@return boolean
function Elements:is_empty() return next(self.parts) == nil end

---@param object pw.Object
---@param part pw.ElementPart
---@return boolean ok False if an edit has taken some of the elements from the mesh.
function Elements:draw(object, part)
  local ok, mesh = pcall(part.mesh.extract, part.mesh, { [PLURAL[self.kind]] = self:elements_of(part) })
  if not ok then return false end
  if not part.mark or part.mark.removed then
    part.scope = part.scope or self.scope:run(pw.scope)
    part.mark = part.scope:add { parent = object, pick = false, lit = false, wire_width = 2.5, point_size = 8 }
  end
  part.mark:set { mesh = mesh, layer = object.layer + 1, cull = object.cull, winding = object.winding }
  part.version = part.mesh.version
  return true
end

---Numbers carry over to another Mesh of the same size, as when a model has been saved again.
---@param part pw.ElementPart
---@param mesh? pw.Mesh
---@return boolean kept
local function follow_mesh(part, mesh)
  if mesh == part.mesh then return true end
  if not mesh or mesh.vertex_count ~= part.mesh.vertex_count or mesh.face_count ~= part.mesh.face_count then
    return false
  end
  part.mesh, part.version = mesh, nil
  return true
end

---Brings the marks up to date, and lets go of elements that are no more.
---@param color pw.Color
---@return boolean changed Whether it let go of any.
function Elements:show(color)
  local changed = false
  color = color:with_alpha(self.alpha * (self.kind == "face" and FACE_ALPHA or 1))
  for object, part in pairs(self.parts) do
    local present = not object.removed and follow_mesh(part, object.mesh)
    local current = present and part.version == part.mesh.version and not part.mark.removed
    if current or present and self:draw(object, part) then
      if part.mark.color ~= color then part.mark.color = color end
    else
      changed = true
      self:forget(object)
    end
  end
  return changed
end

return Elements
