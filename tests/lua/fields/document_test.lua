-- color_by, warp and instances are undone, cloned, reloaded and saved.
local pw = require "pickwire"
local t = require "pickwire.test"
local stage = dofile(pw.files.path "../looks/stage.lua")

local LOOKS = {
  color_by = { data = "U", component = 1, map = { "red", "blue" }, range = { 0, 1 }, bands = 3, contours = { 0.5 } },
  warp = { data = "U", scale = 0.5 },
  instances = { position = { { -2, 0, 0 }, { 2, 0, 0 } }, direction = { { 1, 1, 0 }, { 0, 1, 0 } }, scale = { 1, 2 } },
}

local function sheet()
  local object = stage.add { name = "sheet", scale = 30 }
  object.mesh:set_vertex_data("U", { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 1, 1, 0 } })
  return object
end

for name, value in pairs(LOOKS) do
  stage.case(name .. " is undone, cloned and saved", function()
    local object = sheet()
    local before = stage.picture()
    pw.undoable("show", function() object[name] = value end)
    local after = stage.picture()
    t.ok(stage.differences(before, after) > 100)
    pw.undo()
    stage.same_picture(stage.picture(), before, "undone")
    pw.redo()
    local copy = object:clone()
    object:remove()
    stage.same_picture(stage.picture(), after, "cloned")
    local file = t.folder() .. "/saved.glb"
    pw.save(file, copy)
    local saved = copy[name]
    copy:remove()
    t.equal(pw.load(file)[name], saved)
    stage.same_picture(stage.picture(), after, "loaded")
  end)
end

stage.case("classes are saved by their numbers, and a file whose mesh has lost the data still loads", function()
  local object, file = sheet(), t.folder() .. "/saved.glb"
  object:set { color_by = { data = "U", colors = { [0] = "red", [-7] = "blue" } }, warp = "U" }
  object.mesh = "box"
  pw.save(file, object)
  t.equal(pw.load(file).color_by, object.color_by)
end)

stage.case("a format that holds only shapes gets every instance, and a warning of the rest", function()
  local object, file, warnings = sheet():set(LOOKS), t.folder() .. "/shape.stl", {}
  pw.save(file, object, { on_warning = function(message) warnings[#warnings + 1] = message end })
  local loaded = pw.load(file)
  t.equal(loaded.mesh.triangle_count, 4)
  t.near({ loaded:bounds() }, { object:set({ warp = { data = "U", scale = 0 } }):bounds() }, 1e-4)
  t.contains(table.concat(warnings), "color_by, warp")
end)

stage.case("the parts of a model share one range, and one without the data keeps its colour", function()
  local group, file = pw.add {}, t.folder() .. "/parts.glb"
  for _, values in ipairs { { 1, 2, 3, 4 }, { 5, 6, 7, 9 }, false } do
    local part = pw.add { mesh = "rect", parent = group }
    if values then part.mesh:set_vertex_data("T", values) end
  end
  pw.save(file, group)
  local parts = pw.load(file, { color_by = "T" }).children
  t.equal(
    { parts[1]:color_scale().range, parts[2]:color_scale().range, parts[3]:color_scale() },
    { { 1, 9 }, { 1, 9 } }
  )
end)

t.case("a reload keeps a change made at run time, until the script's own value changes", function()
  local source = [[
    local pw = require "pickwire"
    local mesh = pw.mesh.rect()
    mesh:set_vertex_data("U", { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } })
    pw.add { name = "sheet", mesh = mesh, color_by = { data = "U", bands = %d }, warp = "U",
             instances = { position = { { 0, 0 }, { %d, 0 } } } }]]
  t.scene(source:format(2, 5))
  local object = pw.find "sheet"
  object:set { color_by = "U", warp = { data = "U", scale = 3 } }
  t.edit(source:format(2, 7))
  t.equal({ object.color_by, object.warp.scale, select(2, object:bounds()) }, { "U", 3, { 10.5, 3.5, 0 } })
  t.edit(source:format(4, 7))
  t.equal(object.color_by.bands, 4)
end)
