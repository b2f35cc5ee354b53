-- The handlers that objects have of their own. A large scene has several on each of very many objects, and a reload
-- replaces them all. So those that one owner gives an object in a row are kept together, as one listener.
local listeners = require "pickwire.runtime.input.listeners"
local scope = require "pickwire.runtime.scope"

local object_handlers = {}

---Each handler takes two places: its event's type and its function. Both are false once it has been removed.
---@class pw.HandlerGroup: pw.Listener
---@field [integer] any
---@field owner pw.Scope|false

local MAX_PLACES = 16 -- A group that is full can end, once it is empty, so handlers that come and go leave nothing.

local getuservalue = debug.getuservalue --[[@as fun(object: pw.Object, index: integer): pw.Listeners?]]

-- An object's groups are in its user value. A table with weak keys would do too, but the collector and a reload would
-- go through it in random order, which takes several times as long.
---@type table<pw.Object, pw.Listeners>
local shelf = setmetatable({}, {
  __index = function(_, object) return (getuservalue(object, 1)) end,
  __newindex = function(_, object, groups) debug.setuservalue(object, groups, 1) end,
})

---@param group pw.HandlerGroup
---@param place integer
local function remove(group, place)
  group[place], group[place + 1] = false, false
  for other = 1, #group, 2 do
    if group[other] then return end
  end
  group:stop()
end

---@param object pw.Object
---@param event_type string
---@param fn function
---@return fun() unsubscribe
function object_handlers.add(object, event_type, fn)
  local groups, owner = getuservalue(object, 1), scope.current() or false
  local group = groups and groups[#groups]
  if group and group.owner == owner and not group.off and #group < MAX_PLACES then
    scope.adoptions = scope.adoptions + 1
  else
    -- With room for three handlers and for all its fields, so that it seldom grows.
    group = { nil, nil, nil, nil, nil, nil, owner = owner, shelf = false, key = false, off = false }
    listeners.insert(shelf, object, group)
  end
  local place = #group + 1
  group[place], group[place + 1] = event_type, fn
  return function() remove(group, place) end
end

local function nothing() end

---Steps through an object's handlers, oldest first. One that is added meanwhile is left out, as is one that is removed.
---@param object pw.Object
---@param event_type? string Any if absent.
---@return fun(): function?, string?
function object_handlers.each(object, event_type)
  local groups = getuservalue(object, 1)
  if not groups then return nothing end
  local last, last_size, index, place = #groups, #groups[#groups], 1, -1
  return function()
    while index <= last do
      local group = groups[index]
      place = place + 2
      if group.off or place > (index == last and last_size or #group) then
        index, place = index + 1, -1
      elseif group[place] and group[place] == (event_type or group[place]) then
        return group[place + 1], group[place]
      end
    end
  end
end

return object_handlers
