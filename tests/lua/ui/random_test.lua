-- Random input, resizes and reloads raise no error, and undo then brings back the scene. ARGS: how many seeds.
local pw = require "pickwire"
local t = require "pickwire.test"
local ui = require "pickwire.ui"

local SCENE = [[
local pw = require "pickwire"
local ui = require "pickwire.ui"
local root = pw.add { name = "root" }
for i = 1, 30 do pw.add { name = "part " .. i, parent = root, position = { i, 0, 0 } } end
local function bound(key) return { pw.selection, key } end
local function delete()
  for _, object in ipairs(pw.selection:list()) do
    if not object.removed and object ~= root then object:remove() end
  end
end
local function sure() ui.confirm { "Sure?", on_ok = delete } end
local function rename() ui.ask { "Name", on_ok = function(name) root.name = name end } end
local items = { { "Delete", sure }, "-", { "More", items = { { "Rename", rename }, { "Undo", pw.undo } } } }
ui.toolbar { ui.button { "Edit", menu = items }, ui.button { "Delete", on_click = delete } }
ui.panel { side = "left", ui.tree {
  items = { root }, open = 1, rows = 4, selection = pw.selection, menu = function() return items end,
  checked = function(object) return object.visible end, on_check = function(object, on) object.visible = on end,
} }
ui.panel {
  "Look", ui.text { "Name", bind = bound "name" }, ui.vector { "At", bind = bound "position", min = -99, max = 99 },
  ui.slider { "Y", bind = bound "y" }, ui.color { "Colour", bind = bound "color", alpha = true },
  ui.toggle { "Lit", bind = bound "lit" },
  ui.choice { "Style", bind = bound "style", items = { "solid", "wire", "solid_wire", "hidden_line" } },
}
]]

local KEYS = {}
for key in ("tab shift+tab return escape up down left right end space backspace ctrl+z ctrl+v ctrl+x"):gmatch "%S+" do
  KEYS[#KEYS + 1] = key
end

local function any(list) return list[math.random(#list)] end

local function somewhere()
  local spots = ui.find_all()
  local spot = spots[1] and any(spots) or { x = 1, y = 1, width = 0, height = 0 }
  return spot.x + (math.random() - 0.5) * spot.width, spot.y + (math.random() - 0.5) * spot.height
end

local MOVES = {
  function(x, y) t.click(x, y) end,
  function(x, y) t.click(x, y, any { "left", "right", "shift+left", "ctrl+left" }) end,
  function(x, y) t.double_click(x, y) end,
  function(x, y) t.drag(x, y, somewhere()) end,
  function(x, y) any { t.press, t.release, t.move }(x, y) end,
  function(x, y) t.wheel(x, y, math.random(-3, 3)) end,
  function() t.key(any(KEYS)) end,
  function() t.key(any(KEYS)) end,
  function() t.text(any { "1", "é", "-", " ", "#" }) end,
  function()
    if math.random(2) == 1 then return t.reload() end
    t.resize(any { 1, 200, 640, 640 }, any { 30, 400, 400 }, any { 1, 1.5 })
  end,
}

local function snapshot()
  local all = {}
  for i, object in ipairs(pw.all()) do
    all[i] = { object.name, object.position, object.color, object.style, object.lit, object.visible }
  end
  return all
end

for seed = 1, tonumber(arg[1]) or 2 do
  t.case("seed " .. seed, function()
    math.randomseed(seed)
    t.resize(640, 400)
    t.scene(SCENE)
    local before = snapshot()
    for _ = 1, 250 do
      any(MOVES)(somewhere())
    end
    t.blur()
    repeat
    until not pw.undo()
    t.equal(snapshot(), before)
  end)
end
