local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local SIDE, EAST, NORTH = 20, 500000, 4100000

-- A survey of 20 x 20 points, row by row. The first row is ground and the rest is unclassified.
local function survey()
  local vertices, classes, intensities = {}, {}, {}
  for i = 0, SIDE * SIDE - 1 do
    vertices[i + 1], classes[i + 1], intensities[i + 1] =
      { EAST + i % SIDE, NORTH + i // SIDE, 0 }, i < SIDE and 2 or 1, i
  end
  return vertices, classes, intensities
end

local function write_cloud(name, column, type, change)
  local vertices, classes, intensities = survey()
  if change then change(vertices) end
  local path, cloud = t.folder() .. "/" .. name, pw.add { mesh = pw.mesh.new { vertices = vertices } }
  cloud.mesh:set_vertex_data("intensity", pw.array(intensities, { type = "u16" }))
  if column then cloud.mesh:set_vertex_data(column, pw.array(classes, { type = type or "u8" })) end
  pw.save(path, cloud)
  cloud:remove()
  return path, path:match "^.*/"
end

local function start(path)
  t.open("main.lua", path)
  t.frame(2)
end

local function at(x, y) return t.at { EAST + x, NORTH + y, 0 } end

-- Around the points from (x1, y1) to (x2, y2).
local function lasso(x1, y1, x2, y2, how)
  t.key "l"
  local corners = { { x1 - 0.5, y1 - 0.5 }, { x2 + 0.5, y1 - 0.5 }, { x2 + 0.5, y2 + 0.5 }, { x1 - 0.5, y2 + 0.5 } }
  for i, corner in ipairs(corners) do
    local x, y = at(corner[1], corner[2])
    local input = i == 1 and t.press or t.move
    input(x, y, how)
    if i == #corners then t.release(x, y, how) end
  end
end

local function cloud() return pw.all("scan")[1] end
local function having(class, column, of)
  return (of or cloud()).mesh:vertex_data(column or "classification"):where("==", class)
end

local function save_as(path)
  t.key "ctrl+shift+s"
  u.choose_file(path)
  return path
end

local function export(key, path)
  t.key(key)
  u.choose_file(path)
  return path
end

local BUILDING = { 103, 104, 105, 123, 124, 125 }

local function label_building()
  u.click "Building"
  lasso(2, 5, 4, 6)
end

t.case("a LAS is labelled by lasso and brush, shows its classes, and is exported with nothing else changed", function()
  local path, folder = write_cloud("survey.las", "classification")
  start(path)
  t.ok(u.shows "Ground" and u.shows "400 points" and not pw.history.dirty)
  label_building()
  u.click "Water"
  t.key "b"
  u.set("Size", 4)
  local from_x, from_y = at(9.5, 10) -- Between two points.
  t.drag(from_x, from_y, at(10, 10))
  t.equal({ having(6), having(9), #having(2) }, { BUILDING, { 211 }, SIDE })
  t.move(at(3, 5))
  t.ok(u.shows "Building   point 104")
  t.equal(cloud():color_scale().colors[6], pw.color "#e8604c")
  local before, after = t.read(path), t.read(export("ctrl+l", folder .. "out.las"))
  local changed = 0
  for i = 1, #before do
    changed = changed + (before:byte(i) == after:byte(i) and 0 or 1)
  end
  t.equal({ #after, changed }, { #before, #BUILDING + 1 })
  t.equal(having(6, nil, pw.load(folder .. "out.las")), BUILDING)
end)

t.case("erasing, renumbering and deleting a class are undone", function()
  start((write_cloud("survey.las", "classification")))
  label_building()
  lasso(2, 5, 4, 5, "ctrl")
  t.equal(having(0), { 103, 104, 105 })
  u.set("Class", 2)
  t.ok(u.shows "Class 2 is already Ground")
  u.set("Class", 64)
  t.equal(having(64), { 123, 124, 125 })
  u.click "Delete label"
  t.equal(#having(0), 6)
  for _ = 1, 3 do
    t.key "ctrl+z"
  end
  t.equal(having(6), BUILDING)
end)

t.case("notes list only the runs of points that have changed, and open again", function()
  local path, folder = write_cloud("survey.las", "classification")
  start(path)
  label_building()
  u.set("Label name", "Shed")
  t.key "p"
  t.click(at(15, 15))
  local notes = pw.json.decode(t.read(save_as(folder .. "notes.json")))
  t.equal(notes.changes, { { class = 6, first = { 103, 123 }, last = { 105, 125 } } })
  t.equal({ notes.scan.points, notes.landmarks[1].vertex }, { 400, 316 })
  start(folder .. "notes.json")
  t.equal({ having(6), #having(2) }, { BUILDING, SIDE })
  t.ok(u.shows "Shed" and u.shows "L1")
end)

t.case("a PLY's classes are found under their usual names, and saved with the labels' names", function()
  for column, type in pairs { class = "u8", scalar_Classification = "f32" } do
    local path, folder = write_cloud("survey.ply", column, type)
    start(path)
    u.click "Class 2"
    u.set("Label name", "Floor")
    lasso(0, 1, 19, 1)
    local las = export("ctrl+l", folder .. "out.las")
    start(export("ctrl+e", folder .. "out.ply"))
    t.ok(u.shows "Floor")
    t.equal({ #having(2, column), cloud().mesh:vertex_data(column).type }, { 2 * SIDE, type })
    t.equal(pw.load(folder .. "out.ply").mesh:vertex_data_names(), { "intensity", column })
    t.equal(#having(2, nil, pw.load(las)), 2 * SIDE)
    pw.history:mark_saved()
  end
end)

t.case("a cloud with no classes and with gaps is labelled in the file's own numbers", function()
  local folder = t.folder()
  local header =
    "ply\nformat ascii 1.0\nelement vertex 5\nproperty double x\nproperty double y\nproperty double z\nend_header\n"
  local rows = ("%d %d 0\nnan nan nan\n" .. ("%d %d 0\n"):rep(3)):format(
    EAST,
    NORTH,
    EAST + 4,
    NORTH + 4,
    EAST + 5,
    NORTH + 4,
    EAST + 9,
    NORTH + 9
  )
  start(t.write(folder .. "/gaps.ply", header .. rows))
  label_building()
  lasso(4, 4, 5, 4)
  save_as(folder .. "/notes.json")
  t.equal(pw.json.decode(t.read(folder .. "/notes.json")).changes, { { class = 6, first = { 3 }, last = { 4 } } })
end)

t.case("work outlasts a reload and a crash, also where an export has replaced the scan and was then undone", function()
  local path = write_cloud("survey.las", "classification")
  start(path)
  lasso(10, 10, 10, 10, "ctrl")
  export("ctrl+l", path)
  u.click "Replace"
  t.key "ctrl+z"
  label_building()
  t.ok(t.reload())
  t.wait(5)
  start()
  u.click "Recover"
  t.equal({ having(6), #having(0) }, { BUILDING, 0 })
end)

t.case("notes are refused for a cloud that has other points, or has them in another order", function()
  local path, folder = write_cloud("survey.las", "classification")
  start(path)
  label_building()
  local notes = t.read(save_as(folder .. "notes.json"))
  local _, other = write_cloud("survey.las", "classification", nil, function(vertices)
    table.sort(vertices, function(a, b) return a[1] + a[2] / 99 < b[1] + b[2] / 99 end)
  end)
  start(t.write(other .. "notes.json", notes))
  t.ok(u.shows "another order" and not cloud())
  start(t.write(folder .. "more.json", (notes:gsub('"points": 400', '"points": 401'))))
  t.ok(u.shows "a cloud of 401 points, and this one has 400")
end)
