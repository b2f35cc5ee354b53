local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

local function shown_rows()
  local names = {}
  for _, spot in ipairs(ui.find_all()) do
    if spot.kind == "row" then names[#names + 1] = spot.name end
  end
  return names
end

t.case("a list of 100,000 rows reads only those on the screen, and scrolls by wheel, bar and keys", function()
  local items, state, read = {}, {}, 0
  for i = 1, 100000 do
    items[i] = i
  end
  local function text(i)
    read = read + 1
    return "Row " .. i
  end
  ui.panel { ui.list { "Rows", items = items, text = text, rows = 10, bind = { state, "row" } } }
  local list = ui.find "Rows"
  t.wheel(list.x, list.y, -10)
  u.click "Row 33"
  t.key "down"
  t.equal(state.row, 34)
  t.key "end"
  t.ok(ui.find("Row 100000").value)
  local bar = list.x + list.width / 2 - 6
  t.drag(bar, list.y + list.height / 2 - 16, bar, list.y)
  t.near(tonumber(shown_rows()[1]:match "%d+"), 50000, 20)
  state.row = 777
  t.ok(ui.find "Row 777")
  t.ok(read < 500, read)
end)

t.case("a tree of objects shares the scene's selection, both ways", function()
  local root = pw.add { name = "root" }
  for i = 1, 3 do
    pw.add { name = "leaf " .. i, parent = pw.add { name = "group " .. i, parent = root } }
  end
  ui.panel { side = "left", ui.tree { items = { root }, open = 1, selection = pw.selection } }
  u.click "group 3"
  t.key "shift+up"
  t.key "shift+up"
  t.equal(#pw.selection:list(), 3)
  u.click "group 1"
  u.click("group 3", "shift+left")
  u.click("group 2", "ctrl+left")
  t.equal(pw.selection:list(), { pw.find "group 1", pw.find "group 3" })
  pw.selection:set { pw.find "leaf 2" }
  t.frame()
  t.equal(shown_rows(), { "root", "group 1", "group 2", "leaf 2", "group 3" })
  pw.find("group 1"):remove()
  t.equal(shown_rows(), { "root", "group 2", "leaf 2", "group 3" })
  t.key "up"
  t.key "left"
  t.equal(shown_rows(), { "root", "group 2", "group 3" })
end)

t.case("rows are ticked, activated, dropped on each other and have menus", function()
  local a, b, activated = pw.add { name = "a" }, pw.add { name = "b" }, nil
  ui.panel {
    ui.list {
      items = pw.all,
      checked = function(object) return object.visible end,
      on_check = function(object, on) object.visible = on end,
      on_activate = function(object) activated = object end,
      on_drop = function(object, target) object.parent = target end,
      menu = function(object)
        return { { "Delete", function() object:remove() end } }
      end,
    },
  }
  u.set("a", false)
  u.double_click "b"
  t.drag(ui.find("a").x, ui.find("a").y, ui.find("b").x, ui.find("b").y)
  t.equal({ a.visible, activated, a.parent }, { false, b, b })
  u.click("a", "right")
  u.click "Delete"
  t.equal(shown_rows(), { "b" })
  t.key "ctrl+z"
  t.equal(shown_rows(), { "a", "b" })
end)

t.case("a random tree shows what a plain walk gives, as it is opened, scrolled and changed", function()
  math.randomseed(5)
  local count = 0
  local function grow(depth)
    local items = {}
    for i = 1, depth == 0 and 12 or math.random(0, 5 - depth) do
      count = count + 1
      items[i] = { name = "n" .. count }
      items[i].children = grow(depth + 1)
    end
    return items
  end
  local roots = grow(0)
  local function walk(items, names)
    for _, item in ipairs(items) do
      names[#names + 1] = item.name
      if item.open then walk(item.children, names) end
    end
    return names
  end
  local function close(item)
    item.open = false
    for _, child in ipairs(item.children) do
      close(child)
    end
  end
  ui.panel { ui.tree { "Tree", items = roots, rows = 8 } }
  local tree = ui.find "Tree"
  for _ = 1, 120 do
    local spot = ui.find(shown_rows()[math.random(2, 7)])
    if spot.item.children[1] then
      u.expand(spot.name)
      if spot.item.open then
        close(spot.item)
      else
        spot.item.open = true
      end
    end
    table.insert(roots, math.random(#roots), table.remove(roots))
    local all = walk(roots, {})
    local skipped = math.random(0, #all - 8)
    t.wheel(tree.x, tree.y, 1000)
    t.wheel(tree.x, tree.y, -(skipped * 24 + 4) / 72)
    local first = math.min(skipped, #all - 9) + 1
    t.equal(ui.find("Tree").rows, #all)
    t.equal({ table.unpack(shown_rows(), 1, 8) }, { table.unpack(all, first, first + 7) })
  end
end)
