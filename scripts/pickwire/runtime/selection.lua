-- `pw.selection`: a set of objects, in the order they were selected, with a `selection` event after each change.
local actions = require "pickwire.runtime.actions"
local arguments = require "pickwire.runtime.arguments"
local core = require "pickwire.core"
local dispatch = require "pickwire.runtime.input.dispatch"
local errors = require "pickwire.runtime.errors"
local handlers = require "pickwire.runtime.input.handlers"
local scope = require "pickwire.runtime.scope"

---@class pw.Selection
local Selection = {}

---@type table<pw.Object, integer> Each member's place in `order`.
local members = {}
---@type pw.Object[] Also holds former members, until they outnumber the rest.
local order = {}
---@type (pw.Object|false)[] As the last event had it.
local announced = {}
local announcing = false

---@param a pw.Object[]
---@param b (pw.Object|false)[]
---@return boolean
local function same(a, b)
  for i = 1, math.max(#a, #b) do
    if a[i] ~= b[i] then return false end
  end
  return true
end

---@param list pw.Object[]
local function replace(list)
  members, order = {}, table.move(list, 1, #list, 1, {})
  for i, object in ipairs(list) do
    members[object] = members[object] or i
  end
end

local function announce()
  announcing = false
  if not handlers.exist_in_scene "selection" then
    announced = { false } -- Unlike any list: nobody has been told.
    return
  end
  local list = Selection:list()
  if same(list, announced) then return end
  announced = list
  dispatch.send(dispatch.event("selection", { objects = table.move(list, 1, #list, 1, {}) }))
end

-- After the action, if one is running: how handlers show the selection is nothing to undo.
local function changed()
  if announcing then return end
  announcing = true
  actions.afterwards(announce)
end

local function check_call(self, method)
  if self ~= Selection then errors.raise("call it with a colon: pw.selection:%s(...)", method) end
end

---@param objects pw.Object|pw.Object[]
---@param method string
---@return pw.Object[]
local function as_list(self, objects, method)
  check_call(self, method)
  local list = type(objects) == "table" and objects or { objects or false }
  local what = ("pw.selection:%s: the argument"):format(method)
  for _, object in ipairs(list) do
    if not (method == "remove" and arguments.is_object(object)) then arguments.object(object, what) end
  end
  return list
end

---@return pw.Object[] A new list, oldest first.
function Selection:list()
  check_call(self, "list")
  local list = {}
  for i, object in ipairs(order) do
    if members[object] == i and not object.removed then list[#list + 1] = object end
  end
  if #order > 2 * #list then replace(list) end
  return list
end

---@param object? pw.Object
---@return boolean
function Selection:has(object)
  check_call(self, "has")
  return object ~= nil and members[object] ~= nil and not object.removed
end

---@param objects pw.Object|pw.Object[]
function Selection:set(objects)
  local list = as_list(self, objects, "set")
  if same(list, self:list()) then return end
  replace(list)
  changed()
end

function Selection:clear()
  check_call(self, "clear")
  self:set {}
end

---@param list pw.Object[]
---@param wanted fun(is_member: boolean): boolean
local function update(list, wanted)
  local any = false
  for _, object in ipairs(list) do
    local is_member = members[object] ~= nil
    if wanted(is_member) ~= is_member then
      order[#order + 1], any = object, true
      members[object] = not is_member and #order or nil
    end
  end
  if any then changed() end
end

---@param objects pw.Object|pw.Object[]
function Selection:add(objects)
  update(as_list(self, objects, "add"), function() return true end)
end

---@param objects pw.Object|pw.Object[]
function Selection:remove(objects)
  update(as_list(self, objects, "remove"), function() return false end)
end

---@param objects pw.Object|pw.Object[]
function Selection:toggle(objects)
  update(as_list(self, objects, "toggle"), function(is_member) return not is_member end)
end

local selection = { public = Selection }

-- A frame looks through a large selection only if the scene's count of objects has changed, or after an edit.
local LARGE = 1000
local size, objects_seen = 0, nil

table.insert(actions.edit_hooks, { before = function() end, after = function() objects_seen = nil end })

---Lets go of objects that have been removed.
function selection.prune()
  local objects = size > LARGE and core.stats().objects
  if objects == objects_seen and objects then return end
  local any = false
  size, objects_seen = 0, objects
  for object in pairs(members) do
    if object.removed then
      members[object], any = nil, true
    else
      size = size + 1
    end
  end
  if #order > 2 * size + LARGE then Selection:list() end -- Which drops the former members.
  if any then changed() end
end

-- A reload's run starts with nothing selected, like a cold start. The user's selection comes back afterwards, unless
-- the script now selects something other than it did.
local live, declared = {}, {}

table.insert(scope.run_hooks, {
  begin = function(is_reload)
    if not is_reload then return end
    live, announced = Selection:list(), {}
    replace {}
  end,
  commit = function(is_reload)
    local before = declared
    declared = Selection:list()
    if not is_reload then return end
    if same(before, declared) then replace(live) end
    announced = same(live, Selection:list()) and announced or { false }
    changed()
  end,
  abort = function(is_reload)
    replace(is_reload and live or {})
    announced = is_reload and live or {}
  end,
})

function selection.reset()
  announced, announcing, live, declared, size = {}, false, {}, {}, 0
  replace {}
end

return selection
