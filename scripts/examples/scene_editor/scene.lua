-- The scene being edited, and the commands that change it. All of it lies under one root, which is what is saved.
local kinds = require "kinds"
local pw = require "pickwire"

local scene = { TAG = kinds.TAG }

local ROOT = "pickwire-scene"
local COLORS = { "#d9a066", "#6fa8dc", "#8fc98a", "#d98f8f", "#b08fd9", "#e6cf6a" }

---@return pw.Object? root Nil before the first frame.
function scene.root() return pw.all(ROOT)[1] end

---@return pw.Object root A new and empty one, in place of the old.
function scene.clear()
  for _, root in ipairs(pw.all(ROOT)) do
    root:remove()
  end
  return pw.add { name = "Scene", tags = { ROOT } }
end

---@return pw.Object
local function root() return scene.root() or scene.clear() end

---@param name string
---@param reached? table<string, integer> How far each stem has been counted, so that naming many counts only once.
---@return string name The same, or with the first number that no object has.
local function free_name(name, reached)
  local stem = name:gsub(" %d+$", "")
  reached = reached or {}
  while pw.find(name) do
    reached[stem] = (reached[stem] or 1) + 1
    name = ("%s %d"):format(stem, reached[stem])
  end
  return name
end

---@param object pw.Object
---@param unwanted string
---@return string[]
local function tags_without(object, unwanted)
  local tags = {}
  for _, tag in ipairs(object.tags) do
    if tag ~= unwanted then tags[#tags + 1] = tag end
  end
  return tags
end

---A file may hold scenes that were saved here, at any depth. Their roots become plain groups.
---@param own pw.Object The one that stays the root.
local function make_only_root(own)
  for _, other in ipairs(pw.all(ROOT)) do
    if other ~= own then other.tags = tags_without(other, ROOT) end
  end
end

---@param model pw.Object
---@param name string For one that has none.
---@return pw.Object
local function adopt(model, name)
  name, model.name = model.name or name, nil
  return model:set {
    parent = root(),
    name = free_name(name),
    tags = { scene.TAG, table.unpack(tags_without(model, scene.TAG)) },
  }
end

---@param path string
---@return "import"? foreign For any model but a scene that was saved here.
function scene.open(path)
  local empty, model = root(), pw.load(path)
  local is_ours = model:has_tag(ROOT)
  make_only_root(is_ours and model or empty)
  if is_ours then return empty:remove() end
  adopt(model, "Model")
  return "import"
end

---@param path string
function scene.save(path) pw.save(path, root()) end

---Stands an object on a spot, by the middle of its underside.
---@param object pw.Object Directly under the root.
---@param spot pw.Vector
---@return pw.Object
function scene.stand(object, spot)
  local low, high = object:bounds()
  object.position = object.position + spot - pw.vec3((low.x + high.x) / 2, low.y, (low.z + high.z) / 2)
  return object
end

---@param kind string
---@param spot pw.Vector
---@param color? string
---@return pw.Object
function scene.add(kind, spot, color)
  local name = free_name((kind:gsub("^.", string.upper)))
  return scene.stand(kinds.make[kind] { parent = root(), name = name, color = color }, spot)
end

---@return string color Another for each shape that is added.
function scene.next_color() return COLORS[#root().children % #COLORS + 1] end

---@param path string
---@param spot pw.Vector
---@return pw.Object
function scene.add_model(path, spot)
  local name = path:match("[^/]*$"):gsub("%.[^.]*$", "")
  local own, model = root(), pw.load(path, { name = name })
  make_only_root(own)
  return scene.stand(adopt(model, name), spot)
end

---@param object pw.Object
---@param test fun(object: pw.Object): boolean
---@return boolean
local function is_under(object, test)
  return object.parent ~= nil and (test(object.parent) or is_under(object.parent, test))
end

---@return pw.Object[] objects The selected ones that are not inside another selected one.
function scene.selected()
  local tops = {}
  for _, object in ipairs(pw.selection:list()) do
    if not is_under(object, function(above) return pw.selection:has(above) end) then tops[#tops + 1] = object end
  end
  return tops
end

---@param all pw.Object[] What is inside them is added to it.
---@return pw.Object[] parts Those that have a mesh.
local function parts_of(all)
  local parts = {}
  for _, object in ipairs(all) do
    local children = object.children
    table.move(children, 1, #children, #all + 1, all)
    if object.mesh then parts[#parts + 1] = object end
  end
  return parts
end

function scene.delete()
  for _, object in ipairs(scene.selected()) do
    object:remove()
  end
end

function scene.duplicate()
  local copies, reached = {}, {}
  for i, object in ipairs(scene.selected()) do
    local low, high = object:bounds()
    local beside = object.parent:to_local(object:to_world { 0, 0, 0 } + { 1.1 * (high.x - low.x), 0, 0 })
    copies[i] = object:clone { name = object.name and free_name(object.name, reached), position = beside }
  end
  pw.selection:set(copies)
end

function scene.group()
  local members, middle = scene.selected(), pw.vec3(0, 0, 0)
  if not members[1] then return end
  for _, member in ipairs(members) do
    middle = middle + member:to_world { 0, 0, 0 } / #members
  end
  local group = pw.add({ name = free_name "Group", position = middle }):reparent(members[1].parent)
  for _, member in ipairs(members) do
    scene.move_into(member, group)
  end
  pw.selection:set(group)
end

function scene.ungroup()
  local freed = {}
  for _, group in ipairs(scene.selected()) do
    for _, member in ipairs(group.mesh and {} or group.children) do
      freed[#freed + 1] = scene.move_into(member, group.parent)
    end
    if not group.mesh then group:remove() end
  end
  if freed[1] then pw.selection:set(freed) end
end

---Moves an object in the tree, and leaves it where it is in the world.
---@param object pw.Object
---@param target? pw.Object A group; a shape stands for the group that it is in, and nil for the root.
---@return pw.Object
function scene.move_into(object, target)
  local group = target and target.mesh and target.parent or target or root()
  if group == object or is_under(group, function(above) return above == object end) then return object end
  object:reparent(group)
  local function is_item(other) return other:has_tag(scene.TAG) end
  for _, part in ipairs(parts_of { object }) do -- Those that have come out of a model must still take clicks.
    if not is_item(part) and not is_under(part, is_item) then part.tags = { scene.TAG, table.unpack(part.tags) } end
  end
  return object
end

---@return pw.Object[]
function scene.selected_parts() return parts_of(scene.selected()) end

return scene
