local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local SIDE = 20

-- A floor of 20 x 20 unit squares whose last 5 columns rise at 45 degrees, as an OBJ of two parts, row by row.
local function write_ramp()
  local lines = {}
  for z = 0, SIDE do
    for x = 0, SIDE do
      lines[#lines + 1] = ("v %d %d %d"):format(x, math.max(0, x - 15), z)
    end
  end
  for cell = 0, SIDE * SIDE - 1 do
    local corner = cell // SIDE * (SIDE + 1) + cell % SIDE + 1
    if cell % 200 == 0 then lines[#lines + 1] = "o half" .. cell end
    lines[#lines + 1] = ("f %d %d %d %d"):format(corner, corner + SIDE + 1, corner + SIDE + 2, corner + 1)
  end
  local folder = t.folder()
  t.write(folder .. "/ramp.obj", table.concat(lines, "\n") .. "\n")
  return folder
end

local function faces_in(x1, z1, x2, z2)
  local faces = {}
  for z = z1, z2 - 1 do
    for x = x1, x2 - 1 do
      faces[#faces + 1] = z * SIDE + x + 1
    end
  end
  return faces
end

local function at(x, z) return t.at { x, math.max(0, x - 15), z } end

local function stroke(points, how)
  for i, point in ipairs(points) do
    local x, y = at(point[1], point[2])
    local input = i == 1 and t.press or t.move
    input(x, y, how)
    if i == #points then t.release(x, y, how) end
  end
end

local function start(path)
  t.open("main.lua", path)
  t.frame(2)
end

local function save_as(path)
  t.key "ctrl+shift+s"
  u.choose_file(path)
end

local function saved_notes(folder)
  local path = ("%s/notes-%d.json"):format(folder, #pw.files.list(folder))
  save_as(path)
  return pw.json.decode(t.read(path)), path
end

local function annotate(folder)
  start(folder .. "/ramp.obj")
  u.set("Size", 3)
  u.set("Label name", "Seam, 100% «worn»")
  stroke { { 2.5, 7.5 }, { 2.5, 12.5 } } -- From one part into the other.
  u.click "New label"
  u.set("Tool", "lasso")
  stroke { { 6.3, 12.3 }, { 8.7, 12.3 }, { 8.7, 14.7 }, { 6.3, 14.7 } }
  u.click "New label"
  t.key "f"
  t.click(at(17.5, 15.5))
  t.key "p"
  t.click(at(11.2, 3.1))
  u.set("Landmark name", "Tip")
  t.key "d"
  t.click(at(5, 2))
  t.click(at(8, 6))
end

local function check(notes)
  t.equal(notes.labels[1].name, "Seam, 100% «worn»")
  t.equal(notes.labels[1].faces, faces_in(2, 7, 3, 13))
  t.equal(notes.labels[2].faces, faces_in(6, 12, 9, 15))
  t.equal(notes.labels[3].faces, faces_in(15, 10, 20, 20))
  t.near(notes.labels[3].area, 50 * math.sqrt(2))
  local mark = notes.landmarks[1]
  t.equal({ mark.name, mark.face, mark.vertex }, { "Tip", 3 * SIDE + 12, 3 * (SIDE + 1) + 12 })
  t.near(mark.position, { 11.2, 0, 3.1 }, 0.1)
  t.near(notes.measurements[1].value, 5)
end

t.case("every tool's work is saved in the file's own numbers, and opens again as JSON and as PLY", function()
  local folder = write_ramp()
  annotate(folder)
  local notes, path = saved_notes(folder)
  check(notes)
  t.equal(notes.scan, { file = "ramp.obj", faces = 400, bounds = { { 0, 0, 0 }, { 20, 5, 20 } } })
  start(path)
  check(saved_notes(folder))
  t.key "ctrl+e"
  u.choose_file(folder .. "/out.ply")
  pw.files.remove(folder .. "/ramp.obj")
  start(folder .. "/out.ply")
  check(saved_notes(folder))
  t.equal(pw.load(folder .. "/out.ply").mesh:faces_by_data("label")[2], faces_in(6, 12, 9, 15))
end)

t.case("ctrl erases, and each stroke is undone as a whole", function()
  local folder = write_ramp()
  start(folder .. "/ramp.obj")
  u.set("Size", 3)
  stroke { { 1.5, 4.5 }, { 4.5, 4.5 }, { 8.5, 4.5 } }
  stroke({ { 1.5, 4.5 }, { 3.5, 4.5 } }, "ctrl")
  t.equal(saved_notes(folder).labels[1].faces, faces_in(4, 4, 9, 5))
  u.click "Delete label"
  t.equal(saved_notes(folder).labels, {})
  t.key "ctrl+z"
  t.key "ctrl+z"
  t.equal(saved_notes(folder).labels[1].faces, faces_in(1, 4, 9, 5))
  t.key "ctrl+z"
  t.equal(saved_notes(folder).labels[1].faces, {})
end)

t.case("landmarks slide over the scan, and are measured between", function()
  local folder = write_ramp()
  start(folder .. "/ramp.obj")
  u.set("Tool", "landmark")
  t.click(at(2.1, 12.1))
  t.click(at(9, 9))
  stroke { { 9, 9 }, { 8, 12 }, { 5.1, 16.1 } }
  u.click "L1"
  u.click("L2", "ctrl+left")
  u.click "Measure between them"
  local notes = saved_notes(folder)
  t.equal(notes.landmarks[2].vertex, 16 * (SIDE + 1) + 6)
  t.near(notes.measurements[1].value, 5, 0.1)
  t.key "delete"
  t.equal(saved_notes(folder).landmarks, {})
end)

t.case("unsaved work outlasts a reload, a request to quit and a crash", function()
  local folder = write_ramp()
  annotate(folder)
  t.ok(t.reload())
  t.close()
  u.click "Cancel"
  t.wait(5)
  start()
  t.ok(u.shows "the changes to ramp.obj")
  u.click "Recover"
  check(saved_notes(folder))
end)

t.case("the sample is saved and opened like any scan", function()
  start()
  t.ok(u.shows "Body chamber" and not pw.history.dirty)
  local notes, path = saved_notes(t.folder())
  t.equal({ notes.scan.faces, notes.scan.file }, { 150000 })
  start(path)
  t.equal(saved_notes(t.folder()).landmarks, notes.landmarks)
end)

local VERSION_1_JSON = [==[{
  "format": "pickwire-annotations", "version": 1,
  "scan": {"file": "/moved/away/ramp.obj", "faces": 400, "bounds": [[0, 0, 0], [20, 5, 20]]},
  "labels": [{"id": 7, "name": "Crack", "color": "#ff0000", "area": 2.0, "faces": [1, 201]}],
  "landmarks": [{"name": "Corner", "position": [0.0, 0.0, 0.0], "face": 1, "vertex": 1}],
  "measurements": [{"kind": "angle", "points": [[1, 0, 0], [0, 0, 0], [0, 0, 1]], "value": 90.0}]
}]==]

local PLY = [[
ply
format ascii 1.0
%s
element vertex 4
property float x
property float y
property float z
element face 2
property list uchar int vertex_indices
property int label
end_header
0 0 0
0 0 1
1 0 1
1 0 0
3 0 1 2 0
3 0 2 3 7
]]
local VERSION_1_COMMENTS = [[
comment pickwire_data {"format":"pickwire-annotations","labels":[{"area":0.5,"color":"#ff0000","id":7,"name":"Deep%20cr
comment pickwire_data ack"}],"landmarks":[],"measurements":[],"version":1}]]

t.case("files of version 1 open, and so do another program's labels", function()
  local folder = write_ramp()
  t.write(folder .. "/old.json", VERSION_1_JSON)
  start(folder .. "/old.json")
  local notes, old = saved_notes(folder), pw.json.decode(VERSION_1_JSON)
  t.equal({ notes.labels, notes.landmarks, notes.measurements }, { old.labels, old.landmarks, old.measurements })
  for comments, name in pairs { [VERSION_1_COMMENTS] = "Deep crack", ["comment from elsewhere"] = "Label 7" } do
    t.write(folder .. "/old.ply", PLY:format(comments))
    start(folder .. "/old.ply")
    local label = saved_notes(folder).labels[1]
    t.equal({ label.id, label.name, label.faces }, { 7, name, { 2 } })
  end
end)

t.case("notes that do not fit are refused by name, and the open work stays", function()
  local folder = write_ramp()
  annotate(folder)
  saved_notes(folder)
  for _, fault in ipairs {
    { '"version": 1', '"version": 2', "version 2" },
    { '"faces": 400', '"faces": 399', "399 faces" },
    { "20, 5, 20", "20, 6, 20", "other bounds" },
    { "201%]", "401]", "no face 401" },
    { "ramp.obj", "gone.obj", "gone.obj, is not there" },
  } do
    t.write(folder .. "/bad.json", (VERSION_1_JSON:gsub(fault[1], fault[2])))
    t.drop_files { folder .. "/bad.json" }
    t.ok(u.shows(fault[3]) and u.shows "bad.json", fault[3])
    t.key "return"
  end
  check(saved_notes(folder))
end)

t.case("erasing a label brings back the face's own colour, also after an export", function()
  local folder = t.folder()
  local channels = "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header"
  local colored = PLY:format("comment in colour"):gsub("end_header", channels)
  t.write(folder .. "/scan.ply", (colored:gsub("2 0\n", "2 0 200 10 20\n"):gsub("3 7\n", "3 7 30 40 250\n")))
  local own = { "#c80a14", "#1e28fa" }
  local function colors(model) return { model.mesh:face_color(1):hex(), model.mesh:face_color(2):hex() } end
  local function export(name)
    t.key "ctrl+e"
    u.choose_file(folder .. name)
  end
  local function fill(how)
    t.key "f"
    local x, y = t.at { 0.2, 0, 0.7 }
    t.click(x, y, how)
  end
  start(folder .. "/scan.ply")
  fill "ctrl" -- On a face that has no label.
  t.equal(colors(pw.find "scan")[1], own[1])
  fill()
  t.equal(colors(pw.find "scan")[1], "#e8604c")
  export "/labelled.ply"
  u.click "Delete label"
  t.equal(colors(pw.find "scan"), own)
  t.key "ctrl+z"
  fill "ctrl"
  t.equal(colors(pw.find "scan")[1], own[1])
  save_as(folder .. "/notes.json")
  start(folder .. "/labelled.ply")
  u.click "Delete label"
  export "/erased.ply"
  t.equal(colors(pw.load(folder .. "/erased.ply")), own)
end)

t.case("an OBJ's material colours outlast labels and an export", function()
  local folder = t.folder()
  t.write(folder .. "/scan.mtl", "newmtl a\nKd 0 0 1\nnewmtl b\nKd 0 1 0\n")
  local faces = "usemtl a\nf 1 3 2\nusemtl b\nf 2 3 4\n"
  t.write(folder .. "/scan.obj", "mtllib scan.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nv 1 0 1\n" .. faces)
  local function color()
    t.move(1, 1)
    t.frame()
    return { t.pixel(t.at { 0.3, 0, 0.3 }) }
  end
  start(folder .. "/scan.obj")
  local own = color()
  t.key "f"
  t.click(t.at { 0.3, 0, 0.3 })
  t.ok(color()[1] > own[1] + 50)
  t.key "ctrl+e"
  u.choose_file(folder .. "/labelled.ply")
  start(folder .. "/labelled.ply")
  u.click "Delete label"
  t.near(color(), own, 2)
end)

---Writes the ramp again, as another program might.
local function rewrite_ramp(folder, change)
  local vertices, faces = {}, {}
  for kind, rest in t.read(folder .. "/ramp.obj"):gmatch "%f[%w]([vf]) ([^\n]*)" do
    local numbers = {}
    for word in rest:gmatch "%S+" do
      numbers[#numbers + 1] = tonumber(word)
    end
    table.insert(kind == "v" and vertices or faces, numbers)
  end
  change(vertices, faces)
  local lines = {}
  for _, list in ipairs { vertices, faces } do
    for _, numbers in ipairs(list) do
      lines[#lines + 1] = (list == vertices and "v " or "f ") .. table.concat(numbers, " ")
    end
  end
  t.write(folder .. "/ramp.obj", table.concat(lines, "\n") .. "\n")
end

local function reverse(list)
  for i = 1, #list // 2 do
    list[i], list[#list + 1 - i] = list[#list + 1 - i], list[i]
  end
end

local function round_off(vertices)
  for _, vertex in ipairs(vertices) do
    vertex[1] = vertex[1] + 1e-5
  end
end

local function annotated_and_rewritten(change)
  local folder = write_ramp()
  annotate(folder)
  local _, path = saved_notes(folder)
  rewrite_ramp(folder, change)
  start(path)
  return folder
end

t.case("notes follow their faces and vertices when the scan is renumbered", function()
  local folder = annotated_and_rewritten(function(vertices, faces)
    reverse(vertices)
    reverse(faces)
    for _, face in ipairs(faces) do
      table.insert(face, table.remove(face, 1))
      for i, vertex in ipairs(face) do
        face[i] = #vertices + 1 - vertex
      end
    end
  end)
  local notes = saved_notes(folder)
  for _, label in ipairs(notes.labels) do
    reverse(label.faces)
    for i, face in ipairs(label.faces) do
      label.faces[i] = 401 - face
    end
  end
  local mark = notes.landmarks[1]
  mark.face, mark.vertex = 401 - mark.face, 442 - mark.vertex
  check(notes)
end)

t.case("notes fit a scan that has only been rounded, and none whose labelled faces cannot be found", function()
  check(saved_notes(annotated_and_rewritten(round_off)))
  for _, change in ipairs {
    function(vertices, faces)
      round_off(vertices)
      faces[143], faces[1] = faces[1], faces[143] -- The two have the same area.
    end,
    function(vertices) vertices[7 * (SIDE + 1) + 3][2] = 3 end,
  } do
    annotated_and_rewritten(change)
    t.ok(u.shows 'the faces of "Seam, 100% «worn»" lie elsewhere' and not pw.find "scan")
  end
end)

t.case("notes of version 1 are refused where their areas or landmarks show that the faces were reordered", function()
  for cause, swap in pairs { ['"Crack" lie elsewhere'] = { 201, 220 }, ['"Corner" lies elsewhere'] = { 1, 5 } } do
    local folder = write_ramp()
    rewrite_ramp(folder, function(_, faces)
      faces[swap[1]], faces[swap[2]] = faces[swap[2]], faces[swap[1]]
    end)
    start(t.write(folder .. "/old.json", VERSION_1_JSON))
    t.ok(u.shows(cause), cause)
  end
end)

t.case("work is recovered from an exported PLY once the scan has been deleted", function()
  local folder = write_ramp()
  annotate(folder)
  t.key "ctrl+e"
  u.choose_file(folder .. "/labelled.ply")
  pw.files.remove(folder .. "/ramp.obj")
  u.click "New label"
  t.wait(5)
  start()
  u.click "Recover"
  t.equal(pw.window.title, "labelled.ply* - Annotator")
  local notes = saved_notes(folder)
  check(notes)
  t.equal({ #notes.labels, notes.scan.file }, { 4, "labelled.ply" })
end)

t.case("a scan whose path is not UTF-8 is named by notes and recovery copies", function()
  local folder = write_ramp() .. "/caf\xe9"
  pw.files.mkdir(folder)
  start(t.write(folder .. "/\xe9.obj", t.read(folder .. "/../ramp.obj")))
  u.click "New label"
  t.wait(5)
  start()
  u.click "Recover"
  t.key "ctrl+s"
  t.key "return"
  start(folder .. "/\xe9.json")
  t.ok(u.shows "Label 2")
end)

t.case("what a scan's load leaves out shows in the window", function()
  local folder = write_ramp()
  start(t.write(folder .. "/bare.obj", "mtllib gone.mtl\nusemtl stone\n" .. t.read(folder .. "/ramp.obj")))
  t.ok(u.shows "gone.mtl")
end)

t.case("a landmark in a PLY whose faces have been renumbered keeps its place, and no wrong number", function()
  local folder = t.folder()
  local data = '{"format":"pickwire-annotations","version":1,"landmarks":[{"name":"Tip","position":[1,0,0],"face":9}]}'
  start(t.write(folder .. "/cut.ply", PLY:format("comment pickwire_data " .. data)))
  t.ok(u.shows "number them anew: Tip")
  t.equal(saved_notes(folder).landmarks, { { name = "Tip", position = { 1, 0, 0 } } })
end)

t.case("members of the notes that the annotator does not know are named before a save drops them", function()
  start(t.write(write_ramp() .. "/more.json", (VERSION_1_JSON:gsub('"id": 7', '"id": 7, "depth": 3'))))
  t.key "ctrl+s"
  t.ok(u.shows "Save anyway" and u.shows '"depth"')
end)
