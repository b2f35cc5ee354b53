-- The link between a widget and the app's state: reading it, and changing it as an undo step.
local pw = require "pickwire"
local widget = require "pickwire.ui.widget"

local value = {}

---Adds the options that every widget with a value has.
---@param options table
---@return table
function value.options(options)
  options.bind, options.value, options.on_change, options.undo = "table", "any", "callback", "boolean"
  return options
end

---@param options table
---@return string? problem
function value.check(options)
  local bind = options.bind
  if bind == nil and options.value == nil and not options.on_change then
    return "it needs 'bind = { holder, key }', or 'value' and 'on_change'"
  end
  if bind ~= nil and (type(bind) ~= "table" or bind[1] == nil or bind[2] == nil) then
    return "'bind' must be a holder and a key, as in { box, \"color\" }"
  end
end

---@param bind table
---@param limit? integer
---@return table[] holders The tables or objects whose field is bound.
local function holders(bind, limit)
  local start, found = widget.evaluate(bind[1]), {}
  if start == pw.selection then
    start = pw.selection:list(#bind == 2 and limit or nil) -- With a longer path, not every object need have the field.
  elseif type(start) ~= "table" or getmetatable(rawget(start, 1)) ~= "pw.Object" or math.type(bind[2]) then
    start = { start }
  end
  for _, holder in ipairs(start) do
    for i = 2, #bind do
      if not holder or getmetatable(holder) == "pw.Object" and holder.removed then break end
      if i == #bind then
        found[#found + 1] = holder
      else
        holder = holder[bind[i]]
      end
    end
    if #found == limit then break end
  end
  return found
end

---Reads the value as it is now. A widget that is bound to nothing is disabled.
---@param node pw.ui.Node
---@return any
function value.get(node)
  local bind = node.options.bind
  if not bind then return widget.evaluate(node.options.value) end
  local holder = holders(bind, 1)[1]
  if holder then return holder[bind[#bind]] end
  node.enabled = false
end

---Runs a widget's callback, or the action that it names, as one undo step.
---@param node {label: string?, step_name: string?, undo: boolean?}
---@param callback function|string|nil
function value.act(node, callback, ...)
  if not callback then return end
  if type(callback) == "string" then return pw.run(callback) end
  if node.undo == false then return pw.unrecorded(callback, ...) end
  return pw.undoable(node.step_name or node.label or "edit", callback, ...)
end

---@param node pw.ui.Node
---@param holder table
---@param key any
local function record(node, holder, key, new)
  local old = holder[key]
  local function put(which)
    holder[key] = which
    if node.on_change then node.on_change(which) end
  end
  pw.record { undo = function() put(old) end, redo = function() put(new) end }
end

---@param node pw.ui.Node
---@param new any
---@param merge? fun(old: any): any Gives each holder its own new value.
---@param recorded? boolean Whether the fields of plain tables are undone too.
local function write(node, new, merge, recorded)
  local bind = node.options.bind
  local changed = not bind and (node.stands_for_several or value.get(node) ~= new)
  for _, holder in ipairs(bind and holders(bind) or {}) do
    local key, own = bind[#bind], new
    if merge then own = merge(holder[key]) end
    if holder[key] ~= own then
      if recorded and type(holder) == "table" then record(node, holder, key, own) end
      holder[key], changed = own, true
    end
  end
  if changed and node.on_change then node.on_change(new) end
end

---@param node pw.ui.Node
---@param new any
---@param merge? fun(old: any): any
function value.set(node, new, merge) value.act(node, write, node, new, merge, node.undo) end

---Handlers for a region that is dragged to change the value. Escape puts the value back.
---@param node pw.ui.Node
---@param follow fun(e: pw.Event)
---@return table
function value.dragging(node, follow)
  local state = node.state
  return {
    drag_start = function() state.before = value.get(node) end,
    drag = follow,
    drag_end = function(e)
      if e.cancelled and value.get(node) ~= state.before then write(node, state.before) end
    end,
  }
end

return value
