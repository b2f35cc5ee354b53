-- The selection, handlers, the ready-made tools and the examples, with many objects.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local EXAMPLES = "../../scripts/examples/"

local function select_nothing() pw.selection:clear() end

---Selects or deselects the boxes one by one, outside any action, so that each change has its event.
local function one_by_one(method)
  return function(size)
    require "pickwire.select" {}
    require "pickwire.gizmo" {}
    local boxes = scenes.boxes(size)
    return function()
      for _, box in ipairs(boxes) do
        pw.selection[method](pw.selection, box)
      end
    end, function() pw.selection:set(method == "add" and {} or boxes) end
  end
end

---A frame of a drag on the handle that lies so many points to the right of the gizmo's middle. The boxes are hidden,
---since other cases time their drawing.
local function gizmo_drag(mode, reach)
  return function(size)
    require "pickwire.gizmo" { mode = mode, size = 100 }
    local boxes = scenes.boxes(size, { visible = false })
    pw.selection:set(boxes)
    local middle = pw.vec3(0, 0, 0)
    for _, box in ipairs(boxes) do
      middle = middle + box.position / size
    end
    pw.camera:set { position = middle + { 0, 0, 170 }, target = middle }
    t.frame()
    t.press(640 + reach, 360)
    assert(pw.pointer.hit, "the press has missed the handle")
    return function(round) t.move(650 + reach + round, 350 - round) end
  end
end

local function open_drawing(size)
  local shapes, path = {}, t.folder() .. "/many.cad"
  for i = 1, size do
    local x, y = i % 100 * 10, i // 100 * 10
    local kind = ({ "circle", "line", "polygon" })[i % 3 + 1]
    local points = { { x, y }, { x + 4, y }, kind == "polygon" and { x + 2, y + 4 } or nil }
    shapes[i] = { kind = kind, color = "#243447", points = points }
  end
  t.write(path, pw.json.encode { format = "pickwire-cad", version = 1, shapes = shapes })
  t.open(EXAMPLES .. "cad/main.lua", path)
  t.frame(2)
  assert(#pw.all "shape" == size)
end

local function open_scene_editor(size)
  t.open(EXAMPLES .. "scene_editor/main.lua")
  t.frame(2)
  t.key "ctrl+n"
  for i, box in ipairs(scenes.boxes(size, { parent = pw.find "Scene", tags = { "item" } })) do
    box.name = "Box " .. i
  end
end

return function(bench)
  bench("select one by one", "objects", 100, 10000, one_by_one "add")
  bench("toggle one by one", "objects", 100, 10000, one_by_one "toggle")
  bench("deselect faces and frame", "objects", 100, 10000, function(size)
    local select, faces = require "pickwire.select" { mode = "face" }, {}
    for i, box in ipairs(scenes.boxes(size)) do
      faces[i] = { object = box, elements = { 1 } }
    end
    return function() t.key "escape" end, function()
      select.set_elements(faces)
      t.frame()
    end
  end)
  bench("gizmo: move", "objects", 100, 100000, gizmo_drag("move", 60))
  bench("gizmo: turn", "objects", 100, 100000, gizmo_drag("turn", 118))
  bench("gizmo: scale", "objects", 100, 100000, gizmo_drag("scale", 60))
  bench("reload with three handlers each", "objects", 100, 100000, function(size)
    local source = [[
      local pw = require "pickwire"
      for i = 1, %d do
        local box = pw.add { mesh = "box", x = i %% 300, y = i // 300 }
        box:on("enter", function() box.outline = true end)
        box:on("leave", function() box.outline = false end)
        box:on("click", function() box.z = %d end)
      end
    ]]
    t.scene(source:format(size, 0))
    return function(round) t.edit(source:format(size, round + 1)) end
  end)
  bench("edit a handler of placed objects, and frame", "objects", 100, 10000, function(size)
    local source = [[
      local pw = require "pickwire"
      pw.action("place", function()
        for i = 1, %d do
          local box = pw.add { mesh = "box", x = i %% 100, y = i // 100, data = { clicks = 0 } }
          box:on("enter", function() box.outline = true end)
          box:on("leave", function() box.outline = false end)
          box:on("click", function() box.data.clicks = box.data.clicks + %d end)
        end
      end)
    ]]
    t.scene(source:format(size, 0))
    pw.run "place"
    return function(round)
      t.edit(source:format(size, round + 1))
      t.frame()
    end
  end)
  bench("scene editor: duplicate all", "objects", 100, 4000, function(size)
    open_scene_editor(size)
    return function() t.key "ctrl+d" end, function()
      pw.undo()
      t.key "ctrl+a"
    end
  end)
  bench("CAD: select all", "shapes", 100, 10000, function(size)
    open_drawing(size)
    return function() t.key "ctrl+a" end, function()
      select_nothing()
      t.frame()
    end
  end)
  bench("CAD: zoom, all selected", "shapes", 100, 10000, function(size)
    open_drawing(size)
    t.key "ctrl+a"
    return function(round) t.wheel(500, 360, round % 2 == 0 and 1 or -1) end
  end)
end
