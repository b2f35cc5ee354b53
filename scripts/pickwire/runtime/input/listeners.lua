-- Lists of handlers and bindings that may change while they are being walked.
local scope = require "pickwire.runtime.scope"

local listeners = {}

---@class pw.Listener: pw.Owned
---@field fn function
---@field shelf table<any, pw.Listeners>
---@field key any

---Oldest first. A walk reads the length once and skips what is `off`; a list is never changed but at its end.
---@class pw.Listeners
---@field [integer] any
---@field stopped integer

---@param listener pw.Listener
local function stop(listener)
  if listener.stopped then return end
  listener.stopped, listener.off = true, true
  local list = listener.shelf[listener.key]
  list.stopped = list.stopped + 1
  if 2 * list.stopped < #list then return end
  local kept = { stopped = 0 }
  for _, other in ipairs(list) do
    if not other.stopped then kept[#kept + 1] = other end
  end
  listener.shelf[listener.key] = kept[1] and kept
end

---Appends `listener` to the list at `shelf[key]`, which is nil while nothing listens.
---@param shelf table<any, pw.Listeners>
---@param key any
---@param listener table
---@return fun() unsubscribe
function listeners.add(shelf, key, listener)
  local list = shelf[key] or { stopped = 0 }
  shelf[key] = list
  list[#list + 1] = listener
  listener.shelf, listener.key, listener.stop = shelf, key, stop
  scope.adopt(listener)
  return function() stop(listener) end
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
