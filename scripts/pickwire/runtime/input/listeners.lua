-- Lists of handlers and bindings that may change while they are being walked.
local scope = require "pickwire.runtime.scope"

local listeners = {}

---A handler, an action, a binding or a group of an object's handlers. A large scene has very many, so to save memory
---its methods are in a metatable.
---@class pw.Listener: pw.Owned
---@field fn function
---@field action? any
---@field when? function
---@field shelf table<any, pw.Listeners>
---@field key any

---Oldest first. Removing a listener only marks it `off`. Once half are marked, a new list replaces this one, so a
---walk that is under way, and has read the length once, is not disturbed.
---@class pw.Listeners
---@field [integer] any
---@field stopped? integer

local LIVE, STOPPED = { stopped = false }, { stopped = true, stop = function() end, __keeps_code = true }
LIVE.__index, STOPPED.__index = LIVE, STOPPED

---@param listener pw.Listener
function LIVE.stop(listener)
  setmetatable(listener, STOPPED).off = true
  listener.fn, listener.action, listener.when = nil, nil, nil -- They would keep their whole run in memory.
  local list = listener.shelf[listener.key]
  local stopped = (list.stopped or 0) + 1
  if 2 * stopped < #list then
    list.stopped = stopped
    return
  end
  local kept
  for i = 1, #list do
    local other = list[i]
    if kept and not other.stopped then kept[#kept + 1] = other end
    kept = kept or not other.stopped and { other } or nil
  end
  listener.shelf[listener.key] = kept
end

---Appends `listener` to the list at `shelf[key]`, which is nil while nothing listens.
---@param shelf table<any, pw.Listeners>
---@param key any
---@param listener table
function listeners.insert(shelf, key, listener)
  local list = shelf[key]
  if list then
    list[#list + 1] = listener
  else
    shelf[key] = { listener }
  end
  listener.shelf, listener.key = shelf, key
  scope.adopt(setmetatable(listener, LIVE))
end

---The same, for a listener that a script can stop.
---@param shelf table<any, pw.Listeners>
---@param key any
---@param listener table
---@return fun() unsubscribe
function listeners.add(shelf, key, listener)
  listeners.insert(shelf, key, listener)
  return function() listener:stop() end
end

---The table at `parent[key]`, made on first use.
---@param parent table
---@param key any
---@return table
function listeners.shelf(parent, key)
  local shelf = parent[key] or {}
  parent[key] = shelf
  return shelf
end

return listeners
