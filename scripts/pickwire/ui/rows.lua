-- The rows of a tree, without ever listing them: only the open branches are known, so a frame costs what is open and
-- what is on the screen, however many items there are.
local rows = {}

---An item whose children show, or the tree's root.
---@class pw.ui.Branch
---@field item? any
---@field key any Finds the item again when it has moved or been made anew.
---@field index integer Its place among its siblings.
---@field items any[] Its children.
---@field open pw.ui.Branch[] Those of them that are open, in order.
---@field size integer The rows below it.

---@class pw.ui.Row
---@field item any
---@field index integer
---@field depth integer
---@field owner pw.ui.Branch
---@field branch? pw.ui.Branch Its own, if it is open.

---@alias pw.ui.Source {key: (fun(item: any): any), children: (fun(item: any): any[]?)}

local NONE = {}

---@return pw.ui.Branch
function rows.branch(key, index) return { key = key, index = index, items = NONE, open = {}, size = 0 } end

local function by_index(a, b) return a.index < b.index end

---@param branch pw.ui.Branch
---@param source pw.ui.Source
local function find_again(branch, source)
  local places, found = {}, {}
  for i = #branch.items, 1, -1 do
    places[source.key(branch.items[i])] = i
  end
  for _, inner in ipairs(branch.open) do
    inner.index, places[inner.key] = places[inner.key], nil
    found[#found + 1] = inner.index and inner
  end
  table.sort(found, by_index)
  branch.open = found
end

---Brings a branch up to date with its items as they are now.
---@param branch pw.ui.Branch
---@param items any[]
---@param source pw.ui.Source
function rows.refresh(branch, items, source)
  branch.items, branch.size = items, #items
  for _, inner in ipairs(branch.open) do
    local item = items[inner.index]
    if item == nil or item ~= inner.item and source.key(item) ~= inner.key then
      find_again(branch, source)
      break
    end
  end
  for _, inner in ipairs(branch.open) do
    inner.item = items[inner.index]
    local children = source.children(inner.item) or NONE
    if inner.open[1] then
      rows.refresh(inner, children, source)
    else
      inner.items, inner.size = children, #children
    end
    branch.size = branch.size + inner.size
  end
end

---Lists some rows.
---@param branch pw.ui.Branch
---@param skip integer How many come before the first.
---@param count integer
---@param list? pw.ui.Row[]
---@param depth? integer
---@return pw.ui.Row[]
function rows.slice(branch, skip, count, list, depth)
  list, depth = list or {}, depth or 0
  local index, next_open = 1, 1
  while index <= #branch.items and #list < count do
    local inner = branch.open[next_open]
    local passed = math.min(skip, (inner and inner.index or #branch.items + 1) - index)
    index, skip = index + passed, skip - passed
    if index > #branch.items then break end
    local own = inner and inner.index == index and inner or nil
    if skip == 0 then
      list[#list + 1] = { item = branch.items[index], index = index, depth = depth, owner = branch, branch = own }
    end
    skip, index = math.max(0, skip - 1), index + 1
    if own then
      if skip < own.size then rows.slice(own, skip, count, list, depth + 1) end
      skip, next_open = math.max(0, skip - own.size), next_open + 1
    end
  end
  return list
end

---@param owner pw.ui.Branch
---@param index integer
---@param source pw.ui.Source
---@return pw.ui.Branch
local function open(owner, index, source)
  for _, inner in ipairs(owner.open) do
    if inner.index == index then return inner end
  end
  local inner = rows.branch(source.key(owner.items[index]), index)
  table.insert(owner.open, inner)
  table.sort(owner.open, by_index)
  rows.refresh(inner, source.children(owner.items[index]) or NONE, source)
  return inner
end

---@param row pw.ui.Row
---@param source pw.ui.Source
function rows.toggle(row, source)
  if not row.branch then return open(row.owner, row.index, source) end
  for i, inner in ipairs(row.owner.open) do
    if inner == row.branch then return table.remove(row.owner.open, i) end
  end
end

---Opens every item that has children, some levels deep.
---@param branch pw.ui.Branch
---@param levels number
---@param source pw.ui.Source
function rows.open_levels(branch, levels, source)
  for i, item in ipairs(levels >= 1 and branch.items or NONE) do
    local children = source.children(item)
    if children and children[1] ~= nil then
      local inner = rows.branch(source.key(item), i)
      inner.items, branch.open[#branch.open + 1] = children, inner
      rows.open_levels(inner, levels - 1, source)
    end
  end
end

---Opens the way to an item.
---@param branch pw.ui.Branch
---@param way any[] The item's ancestors, the outermost first, and then the item. Those not in the tree are passed.
---@param source pw.ui.Source
---@return integer? row Its number.
function rows.reveal(branch, way, source)
  local row = 0
  for depth, wanted in ipairs(way) do
    local index
    for i = 1, #branch.items do
      if branch.items[i] == wanted then
        index = i
        break
      end
    end
    for _, inner in ipairs(index and branch.open or NONE) do
      row = row + (inner.index < index and inner.size or 0)
    end
    if index and depth == #way then return row + index end
    if index then
      row, branch = row + index, open(branch, index, source)
    end
  end
end

return rows
