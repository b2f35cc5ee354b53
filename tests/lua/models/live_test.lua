-- Models in a running scene: reload, undo and loading in the background.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local function scene_with(name, source)
  local folder = t.folder() .. "/модели 模型 ä"
  local path = t.write(folder .. "/" .. name, samples.files[name])
  local function edit(text) t.write(folder .. "/main.lua", 'local pw = require "pickwire"\n' .. text) end
  edit(source)
  t.ok(t.open(folder .. "/main.lua"))
  return path, edit
end

t.case("a reload keeps the parts and what was done to them", function()
  local _, edit = scene_with("parts.obj", 'pw.load("parts.obj")')
  local lid = pw.find "lid"
  lid.color = "gold"
  lid.mesh:set_face_color(4, "red")
  pw.find("back"):remove()
  edit 'pw.load("parts.obj", { style = "wire" })'
  t.ok(t.reload())
  t.equal(
    { pw.find "lid", lid.style, lid.color, lid.mesh:face_color(4) },
    { lid, "wire", pw.color "gold", pw.color "red" }
  )
  t.equal(pw.find "back", nil)
end)

t.case("a colour added to the script keeps a mesh's edits", function()
  local _, edit = scene_with("little.ply", 'pw.load("little.ply")')
  pw.find("little").mesh:set_face_data("label", 1, 99)
  edit 'pw.load("little.ply", { color = "teal" })'
  t.ok(t.reload())
  t.equal(pw.find("little").mesh:face_data("label", 1), 99)
end)

t.case("a change to the model shows, and a broken one leaves the last good scene", function()
  local path = scene_with("parts.obj", 'pw.load("parts.obj")')
  local lid = pw.find "lid"
  t.write(path, samples.files["parts.obj"]:gsub("v 1 1 1", "v 1 1 5"), nil)
  t.ok(t.reload())
  t.equal({ pw.find "lid", lid.mesh:vertex(7) }, { lid, { 1, 1, 5 } })
  t.write(path, "v 1 2")
  t.contains(select(2, t.reload()), "parts.obj: line 1")
  t.errors()
  t.equal(lid.mesh:vertex(7), { 1, 1, 5 })
end)

t.case("a side file that turns up is read by the next reload", function()
  local path = scene_with("cube.obj", 'pw.load("cube.obj", { lit = false }, { on_warning = function() end })')
  t.write(path:gsub("obj$", "mtl"), "newmtl red\nKd 0 1 0\nnewmtl blue\nKd 0 1 0\n")
  t.ok(t.reload())
  t.equal(pw.find("cube").color, pw.color "#00ff00")
end)

t.case("two loads of one file share no edits", function()
  local path = samples.write "cube.off"
  local first = pw.load(path)
  first.mesh:set_vertex(1, { -1, 0, 0 })
  local second, third = pw.load(path), pw.load(path)
  second.mesh:set_vertex(1, { -2, 0, 0 })
  t.equal({ first.mesh:vertex(1).x, second.mesh:vertex(1).x, third.mesh:vertex(1).x }, { -1, -2, 0 })
end)

t.case("a load is one step to undo", function()
  pw.action("open", function() helpers.load "parts.obj" end)
  pw.run "open"
  local objects = pw.all()
  pw.undo()
  t.equal(pw.all(), {})
  pw.redo()
  t.equal(pw.all(), objects)
end)

t.case("a background load calls back with the model or the problem", function()
  local results, path = {}, samples.write "cube.obj"
  local function note(...) table.insert(results, { ... }) end
  local loading = pw.load_async(path, { x = 2 }, note)
  t.equal({ loading.done, #pw.all() }, { false, 0 })
  t.settle()
  t.equal({ loading.done, loading.progress, results[1][1].x }, { true, 1, 2 })
  t.equal(results[1][3], { path, (path:gsub("obj$", "mtl")) })
  pw.load_async(samples.write("m.obj", "v 1"), nil, note)
  pw.load_async(path, nil, note).cancel()
  t.settle()
  t.equal({ #results, #pw.all(), results[2][1] }, { 2, 1 })
  t.contains(results[2][2], "m.obj: line 1")
end)

t.case("pickwire info prints parts, counts and bounds", function()
  local code, printed
  pw.spawn({ pw.executable, "info", samples.write "parts.obj" }, function(...)
    code, printed = ...
  end)
  t.settle()
  local info = pw.json.decode(printed)
  t.equal({ code, info.faces, info.triangles, #info.parts }, { 0, 4, 6, 5 })
  t.equal(info.bounds, { min = { 0, 0, 0 }, max = { 1, 1, 1 } })
  t.equal({ info.parts[2].name, info.parts[2].parent, info.parts[2].vertices }, { "front", "body", 4 })
end)

t.case("a part keeps its edits while the file gives it the same mesh", function()
  local path = scene_with("parts.obj", 'pw.load("parts.obj")')
  local mesh = pw.find("lid").mesh
  mesh:set_face_color(4, "red")
  for _, bytes in ipairs { samples.files["parts.obj"], "# Exported again.\n" .. samples.files["parts.obj"] } do
    t.write(path, bytes)
    t.ok(t.reload())
    t.equal(pw.find("lid").mesh:face_color(4), pw.color "red")
  end
end)

for _, ending in ipairs { "ply", "obj", "stl", "glb" } do
  t.case("saving over the loaded ." .. ending .. " applies nothing twice", function()
    local path = t.folder() .. "/m." .. ending
    pw.save(path, pw.add { mesh = "box" })
    pw.all()[1]:remove()
    t.scene(('require("pickwire").load(%q, { name = "model", y = 5 })'):format(path))
    local model = pw.find "model"
    model.x = 10
    model.mesh:set { vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }, faces = { { 1, 2, 3 } } }
    pw.add { parent = model, mesh = "box", x = 4 }
    local function check()
      t.ok(t.reload())
      t.equal({ #pw.all(), model:bounds() }, { 2, { 10, 4.5, -0.5 }, { 14.5, 6, 0.5 } })
    end
    for _ = 1, 2 do
      pw.save(path, model, { on_warning = function() end })
      check()
    end
    t.write(path, t.read(path))
    check()
    local again = pw.load(path)
    t.equal({ again:bounds() }, { model:bounds() })
    again:remove()
    local other = t.folder() .. "/other." .. ending
    pw.save(other, pw.add { mesh = "sphere" })
    t.write(path, t.read(other))
    t.ok(t.reload())
    t.ok(model.mesh.triangle_count > 100)
  end)
end

t.case("a texture that was changed at run time stays when its model is written again", function()
  local folder = t.folder()
  local green, red = t.write(folder .. "/green.ppm", "P6 1 1 255\n\0\255\0"), folder .. "/red.ppm"
  t.write(red, "P6 2 1 255\n\255\0\0\255\0\0")
  pw.save(folder .. "/m.glb", pw.add { name = "box", mesh = "box", texture = green })
  pw.find("box"):remove()
  t.scene(('require("pickwire").load %q'):format(folder .. "/m.glb"))
  pw.find("box").texture = red
  local chosen = pw.find("box").texture
  t.write(folder .. "/m.glb", t.read(folder .. "/m.glb"))
  t.ok(t.reload())
  t.equal(pw.find("box").texture, chosen)
end)
