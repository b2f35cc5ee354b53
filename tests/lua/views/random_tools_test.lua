-- Random input with every tool on, while views come, go and move. Nothing may fail, and nothing may be left behind.
local front_and_top = require "front_and_top"
local pw = require "pickwire"
local t = require "pickwire.test"

local function one_of(list) return list[math.random(#list)] end

local function picture()
  local path = t.folder() .. "/window.png"
  t.frame()
  pw.screenshot(path)
  return t.read(path)
end

for seed = 2, 3 do
  t.case("tools outlast random views, seed " .. seed, function()
    math.randomseed(seed)
    front_and_top(seed % 2 == 0)
    local box = pw.add { mesh = "box", scale = 2, tags = { "exhibit" }, draggable = seed > 2 }
    local tools = {}
    for _, name in ipairs { "select", "gizmo", "grid", "axes", "measure" } do
      tools[name] = require("pickwire." .. name) {}
    end
    local starts, ends = 0, 0
    pw.on("drag_start", function() starts = starts + 1 end, { phase = "first" })
    pw.on("drag_end", function() ends = ends + 1 end, { phase = "first" })
    local function area() return { math.random() / 2, math.random() / 2, one_of { 1e-4, 0.3, 0.5 }, 0.5 } end
    local steps = {
      function(x, y) t.press(x, y, one_of { "left", "left", "shift", "alt", "right" }) end,
      function(x, y) t.release(x, y, one_of { "left", "right" }) end,
      function(x, y) t.move(x, y) end,
      function(x, y) t.click(x, y) end,
      function(x, y) t.wheel(x, y, math.random(-2, 2)) end,
      function(_, _, view) t.press(t.at(box, view)) end,
      function() t.key(one_of { "w", "e", "r", "m", "1", "4", "ctrl+a", "ctrl+z" }) end,
      function() pw.view { area = area(), background = one_of { "transparent", "white" } } end,
      function(_, _, view) return view ~= pw.main_view and view:remove() end,
      function(_, _, view) view:set { visible = math.random(3) > 1, area = area() } end,
      function(_, _, view) view.tag = one_of { "exhibit", "nothing", false, false } or nil end,
    }
    for _ = 1, 150 do
      one_of(steps)(math.random(-20, 820), math.random(-20, 420), one_of(pw.views()))
    end
    t.release(0, 0)
    t.release(0, 0, "right")
    t.equal(t.errors(), {})
    t.ok(starts > 0 and starts == ends)

    for _, tool in pairs(tools) do
      tool.stop()
    end
    box:remove()
    for i, view in ipairs(pw.views()) do
      if i > 1 then view.background = nil end
    end
    local left_behind = picture()
    for _, view in ipairs(pw.views()) do
      view.visible = view:host() ~= nil
    end
    t.ok(left_behind == picture())
  end)
end
