-- What a list or a tree knows of its items: their text, which are selected, and where the keyboard is among them.
local desk = require "pickwire.ui.desk"
local rows = require "pickwire.ui.rows"
local value = require "pickwire.ui.value"

local items = {}

local KEYS = { up = 1, down = 1, left = 1, right = 1, page_up = 1, page_down = 1, home = 1, space = 1 }
KEYS["end"], KEYS["return"] = 1, 1

local function has_fields(item) return type(item) == "table" or getmetatable(item) == "pw.Object" end

---@param node pw.ui.Node
---@return string
function items.text_of(node, item)
  if node.text then return tostring(node.text(item) or "") end
  if getmetatable(item) == "pw.Object" then return not item.removed and item.name or "Object " .. item.id end
  return tostring(type(item) == "table" and (item.text or item.name or item[1]) or item)
end

---@param node pw.ui.Node
---@return pw.ui.Source
local function source_of(node)
  local function key(item) return type(item) == "table" and (item.id or items.text_of(node, item)) or item end
  local function children(item) return node.kind.name == "tree" and has_fields(item) and item.children or nil end
  return { key = node.options.key or key, children = node.children or children }
end

---@param node pw.ui.Node
---@return boolean
function items.is_selected(node, item)
  if node.selected then return node.selected(item) and true or false end
  if node.selection then return node.selection:has(item) end
  return item == node.current
end

---@param node pw.ui.Node
---@param number integer
---@return pw.ui.Row?
function items.row_numbered(node, number)
  if number >= 1 then return rows.slice(node.state.root, number - 1, 1)[1] end
end

---@param node pw.ui.Node
---@param number integer
---@param e pw.Event
function items.select_row(node, number, e)
  local state, selection, row = node.state, node.selection, items.row_numbered(node, number)
  if not row then return end
  if selection and e.shift and state.anchor then
    local range, first, last = {}, math.min(state.anchor, number), math.max(state.anchor, number)
    for i, other in ipairs(rows.slice(state.root, first - 1, last - first + 1)) do
      range[i] = other.item
    end
    selection:set(range)
  elseif selection then
    state.anchor = number
    if e.ctrl then
      selection:toggle(row.item)
    else
      selection:set { row.item }
    end
  elseif node.options.bind or node.on_change then
    value.set(node, row.item)
  end
  state.cursor, state.cursor_item, state.show, state.own_choice = number, row.item, number, true
  value.act(node, node.on_select, row.item, e)
end

---Opens the way to an item, and puts the keyboard's cursor on it.
---@param node pw.ui.Node
local function move_cursor_to(node, item)
  local state, way = node.state, {}
  local parent = node.parent_of or function(inner) return has_fields(inner) and inner.parent or nil end
  state.cursor_item = item
  while item ~= nil and not (getmetatable(item) == "pw.Object" and item.removed) do
    table.insert(way, 1, item)
    item = node.kind.name == "tree" and parent(item) or nil
  end
  state.cursor = rows.reveal(state.root, way, node.source)
  state.anchor = state.cursor
  rows.refresh(state.root, state.root.items, node.source)
end

---Scrolls to the selected item, when something other than the list has selected it.
---@param node pw.ui.Node
local function follow_selection(node)
  local state = node.state
  local sign = node.selection and desk.selections or node.current
  local changed, own = sign ~= state.followed, state.own_choice
  state.followed, state.own_choice = sign, nil
  if own or not changed then return end
  move_cursor_to(node, node.selection and table.remove(node.selection:list()) or node.current)
  state.show = state.cursor
end

---@param node pw.ui.Node
function items.read(node)
  local state = node.state
  node.source, node.current, state.root = source_of(node), value.get(node), state.root or rows.branch()
  rows.refresh(state.root, node.items or {}, node.source)
  if not state.opened and state.root.size > 0 then
    state.opened = true
    rows.open_levels(state.root, node.open or 0, node.source)
    rows.refresh(state.root, state.root.items, node.source)
  end
  follow_selection(node)
end

---@param node pw.ui.Node
---@param row pw.ui.Row
---@return boolean
function items.has_children(node, row)
  if row.branch then return row.branch.size > 0 end
  local children = node.source.children(row.item)
  return children ~= nil and children[1] ~= nil
end

---@param node pw.ui.Node
---@param row pw.ui.Row
function items.activate(node, row)
  if node.on_activate then return value.act(node, node.on_activate, row.item) end
  if items.has_children(node, row) then rows.toggle(row, node.source) end
end

---@param node pw.ui.Node
---@param e pw.Event
---@return boolean used
function items.on_key(node, e)
  local state = node.state
  if not KEYS[e.key] then return false end
  local under = items.row_numbered(node, state.cursor or 0)
  if not under or under.item ~= state.cursor_item then move_cursor_to(node, state.cursor_item) end -- Rows have moved.
  local at, page = state.cursor or 0, node.page
  local to = ({
    up = at - 1,
    down = at + 1,
    page_up = at - page,
    page_down = at + page,
    home = 1,
    ["end"] = math.maxinteger,
  })[e.key]
  local row = items.row_numbered(node, at)
  if to and not e.ctrl then
    items.select_row(node, math.max(1, math.min(to, state.root.size)), e)
  elseif row and e.key == "return" and node.on_activate then
    items.activate(node, row)
  elseif row and e.key == "space" and node.on_check then
    value.act(node, node.on_check, row.item, not node.checked(row.item))
  elseif row and (e.key == "left" or e.key == "right") and node.kind.name == "tree" then
    if items.has_children(node, row) and (e.key == "left") == (row.branch ~= nil) then rows.toggle(row, node.source) end
  else
    return false
  end
  return true
end

return items
