-- A set of faces, edges or vertices, on any number of objects, and the marks that show it.
local pw = require "pickwire"

---@alias pw.Element integer|integer[] A face's or vertex's number, or an edge's two vertex numbers.
---@alias pw.ElementList {object: pw.Object, elements: pw.Element[]}[]

---The elements within one range of numbers. Each has a mark of its own, so a click remakes little of a large selection.
---@class pw.ElementBlock
---@field keys table<integer, true>
---@field scope? pw.Scope Holds the mark.
---@field mark? pw.Object

---@class pw.ElementPart
---@field mesh pw.Mesh The one that the numbers belong to.
---@field version integer Of the mesh, when the marks were made.
---@field data_version? integer The same, if the object is warped by its data.
---@field blocks table<integer, pw.ElementBlock>
---@field stale table<pw.ElementBlock, true> Those whose marks are out of date.
---@field color? pw.Color Of the marks.

---@class pw.ElementSet
---@field kind "face"|"edge"|"vertex"
---@field private scope pw.Scope
---@field private alpha number
---@field private parts table<pw.Object, pw.ElementPart>
local Elements = {}
Elements.__index = Elements

local PLURAL = { face = "faces", edge = "edges", vertex = "vertices" }
local FACE_ALPHA = 0.7
local BLOCK_BITS = 14

---@param scope pw.Scope
---@param kind "face"|"edge"|"vertex"
---@param alpha number How strongly the marks show.
---@return pw.ElementSet
function Elements.new(scope, kind, alpha)
  return setmetatable({ scope = scope, kind = kind, alpha = alpha, parts = {} }, Elements)
end

---@param part pw.ElementPart
---@param number integer
local function drop_block(part, number)
  local block = part.blocks[number]
  if block.scope then block.scope:close() end
  part.blocks[number], part.stale[block] = nil, nil
end

---@param object pw.Object
function Elements:forget(object)
  local part = self.parts[object]
  for number in pairs(part.blocks) do
    drop_block(part, number)
  end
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

---@param part pw.ElementPart
---@param elements pw.Element[]
---@param how "add"|"remove"|"toggle"
local function change(part, elements, how)
  local blocks, stale = part.blocks, part.stale
  for _, element in ipairs(elements) do
    local key, low = element, element
    if type(element) ~= "number" then
      low = math.min(element[1], element[2])
      key = low << 32 | element[1] + element[2] - low
    end
    local block = blocks[low >> BLOCK_BITS] or { keys = {} }
    blocks[low >> BLOCK_BITS], stale[block] = block, true
    block.keys[key] = (how == "add" or how == "toggle" and not block.keys[key]) or nil
  end
  for number, block in pairs(blocks) do
    if stale[block] and not next(block.keys) then drop_block(part, number) end
  end
end

---@param list pw.ElementList
---@param how "add"|"remove"|"toggle"
function Elements:apply(list, how)
  for _, item in ipairs(list) do
    local object, mesh = item.object, item.object.mesh
    if mesh then
      self.parts[object] = self.parts[object] or { mesh = mesh, version = mesh.version, blocks = {}, stale = {} }
      change(self.parts[object], item.elements, how)
      if not next(self.parts[object].blocks) then self:forget(object) end
    end
  end
end

---@param blocks table<any, pw.ElementBlock>
---@param sorted? boolean
---@return pw.Element[]
function Elements:elements_of(blocks, sorted)
  local elements, count = {}, 0
  for _, block in pairs(blocks) do
    for key in pairs(block.keys) do
      count = count + 1
      elements[count] = key
    end
  end
  if sorted then table.sort(elements) end
  for i = 1, self.kind == "edge" and count or 0 do
    elements[i] = { elements[i] >> 32, elements[i] & 0xffffffff }
  end
  return elements
end

---@return pw.ElementList In the order the objects were made, each with its elements in order.
function Elements:list()
  local list = {}
  for object, part in pairs(self.parts) do
    if not object.removed then list[#list + 1] = { object = object, elements = self:elements_of(part.blocks, true) } end
  end
  table.sort(list, function(a, b) return a.object.id < b.object.id end)
  return list
end

---@return boolean
function Elements:is_empty() return next(self.parts) == nil end

---Notes which marks an edit has put out of date. Numbers carry over to another Mesh of the same size, as when a model
---has been saved again.
---@param part pw.ElementPart
---@param object pw.Object
---@return boolean kept
local function follow_mesh(part, object)
  local mesh = object.mesh
  if not mesh or mesh.vertex_count ~= part.mesh.vertex_count or mesh.face_count ~= part.mesh.face_count then
    return false
  end
  local data_version = object.warp and mesh.data_version
  local edited = mesh ~= part.mesh or mesh.version ~= part.version or data_version ~= part.data_version
  for _, block in pairs(part.blocks) do
    if edited or block.mark and block.mark.removed then part.stale[block] = true end
  end
  part.mesh, part.version, part.data_version = mesh, mesh.version, data_version
  return true
end

---Has the marks drawn where the object draws its mesh: warped, and on each instance.
---@param object pw.Object
---@param part pw.ElementPart
local function place_marks(object, part)
  local rows = object.instances --[[@as pw.Instances?]]
  local instances = rows
    and { position = rows.position, direction = rows.direction, rotation = rows.rotation, scale = rows.scale }
  for _, block in pairs(part.blocks) do
    local mark = block.mark --[[@as any]]
    mark.instances = instances
    -- It is refused if the mesh has lost those vectors, and the object is then at rest too.
    if not pcall(function() mark.warp = object.warp end) then mark.warp = nil end
  end
end

---@param object pw.Object
---@param part pw.ElementPart
---@param color pw.Color
---@return boolean ok False if an edit has taken some of the elements from the mesh.
function Elements:draw(object, part, color)
  for block in pairs(part.stale) do
    local ok, mesh = pcall(part.mesh.extract, part.mesh, { [PLURAL[self.kind]] = self:elements_of { block } })
    if not ok then return false end
    if not block.mark or block.mark.removed then
      block.scope = block.scope or self.scope:run(pw.scope)
      block.mark = block.scope:add { parent = object, pick = false, lit = false, wire_width = 2.5, point_size = 8 }
    end
    block.mark:set { layer = object.layer + 1, cull = object.cull, winding = object.winding }
    block.mark:set { mesh = mesh, color = color }
    part.stale[block] = nil
  end
  for _, block in pairs(color ~= part.color and part.blocks or {}) do
    block.mark.color = color
  end
  part.color = color
  place_marks(object, part)
  return true
end

---Brings the marks up to date, and lets go of elements that are no more.
---@param color pw.Color
---@return boolean changed Whether it let go of any.
function Elements:show(color)
  local changed = false
  color = color:with_alpha(self.alpha * (self.kind == "face" and FACE_ALPHA or 1))
  for object, part in pairs(self.parts) do
    if object.removed or not (follow_mesh(part, object) and self:draw(object, part, color)) then
      changed = true
      self:forget(object)
    end
  end
  return changed
end

return Elements
