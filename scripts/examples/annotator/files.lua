-- Opens scans, and saves and opens the notes on them: as JSON beside the scan, or as a PLY that holds both.
local fossil = require "fossil"
local landmarks = require "landmarks"
local matching = require "matching"
local points = require "points"
local pw = require "pickwire"
local scan = require "scan"
local ui = require "pickwire.ui"

local files = {}

local FORMAT, VERSION = "pickwire-annotations", 1
local ENTRY_MEMBERS = {
  labels = "id name color area faces points",
  landmarks = "name position face vertex",
  measurements = "kind points value",
}
local LOOK = { tags = { "scan" }, name = "scan" }

---@param path string
---@return string folder With its closing slash.
---@return string name
local function split(path) return path:match "^(.*/)(.*)$" end

---@param measure pw.MeasureTool
function files.clear(measure)
  measure.clear()
  for _, tag in ipairs { "landmark", "scan" } do
    for _, object in ipairs(pw.all(tag)) do
      if not object.removed then object:remove() end
    end
  end
end

---Adds a scan with no notes yet.
---@param path? string With none, the sample.
---@return any data What its file carried.
local function add_scan(path)
  local model = path and pw.load(path, LOOK) or pw.add(LOOK):set { mesh = fossil.mesh(), color = fossil.COLOR }
  local carried = model.data
  model.data = { path = path, labels = {} }
  if path then pw.files.unfollow(path) end -- The notes go by its numbers, so it must not change under them.
  if scan.is_cloud() then
    points.prepare()
  elseif not scan.parts()[1] then
    error(path .. ": it has no faces or points to label", 0)
  end
  if type(carried) ~= "table" or carried.format ~= FORMAT then scan.keep_colors() end
  return carried
end

---@param notes table
---@param key string
---@param restore fun(entry: table)
local function each(notes, key, restore)
  if type(notes[key] or {}) ~= "table" then error(('"%s" must be a list'):format(key), 0) end
  for i, entry in ipairs(notes[key] or {}) do
    local ok, problem = pcall(restore, type(entry) == "table" and entry or {})
    if not ok then error(('entry %d of "%s": %s'):format(i, key, (tostring(problem):gsub("^.-:%d+: ", ""))), 0) end
  end
end

---@param notes table
---@param measure pw.MeasureTool
local function restore(notes, measure)
  local is_cloud = scan.is_cloud()
  local paint = not is_cloud and scan.painter()
  each(notes, "labels", function(entry)
    if not math.type(entry.id) or entry.id == 0 or scan.label(entry.id) then error('it needs an "id" of its own', 0) end
    local label = (is_cloud and points or scan).add_label(entry.id)
    label.name, label.color = tostring(entry.name or label.name), pw.color(entry.color or label.color):hex()
    if paint then paint(entry.faces or {}, label) end
  end)
  if is_cloud then each(notes, "changes", points.apply) end
  each(notes, "landmarks", function(entry)
    if not entry.position then error('it needs a "position"', 0) end
    landmarks.add(entry, entry.name)
  end)
  each(notes, "measurements", function(entry)
    measure.add(scan.model() --[[@as pw.Object]], entry.points)
  end)
end

---@param path string
---@param notes any
local function check_format(path, notes)
  if type(notes) ~= "table" or notes.format ~= FORMAT then error(path .. ": it holds no annotations", 0) end
  if notes.version == VERSION then return end
  error(("%s: it has version %s of the format, and this release reads %d"):format(path, notes.version, VERSION), 0)
end

---Calls `fn`, and puts the file's name before its error.
---@param path string
---@param fn function
---@return any result
local function about_file(path, fn, ...)
  local ok, result = pcall(fn, ...)
  if not ok then error(("%s: %s"):format(path, (tostring(result):gsub("^[^\n]-%.lua:%d+: ", ""))), 0) end
  return result
end

---The scan is looked for where the notes say, and then beside them. After it comes the PLY that it was last saved as.
---@param path string Of the notes.
---@param about table What they say of their scan.
---@return string? file Nil for the sample.
---@return string? copy
local function find_scan(path, about)
  local folder = split(path)
  local function find(file)
    for _, place in ipairs(file and { pw.files.path(file, folder), folder .. file:match "[^/]*$" } or {}) do
      if pw.files.stat(place) then return place end
    end
  end
  local name, copy = pw.json.to_bytes(about.file), find(pw.json.to_bytes(about.copy))
  local file = find(name) or name and copy
  if name and not file then
    error(("%s: its scan, %s, is not there; put it back, or beside the notes"):format(path, name), 0)
  end
  return file, copy
end

---@param notes table
---@return string[] names Of the members that a save would not write again, in order.
local function unknown_members(notes)
  local found, names = {}, {}
  local function look(entry, known)
    for key in pairs(type(entry) == "table" and entry or {}) do
      if not found[key] and not (" %s "):format(known):find((" %s "):format(key), 1, true) then
        found[key], names[#names + 1] = true, tostring(key)
      end
    end
  end
  look(notes, "format version scan geometry labels changes landmarks measurements")
  for list, known in pairs(ENTRY_MEMBERS) do
    each(notes, list, function(entry) look(entry, known) end)
  end
  table.sort(names)
  return names
end

---@param notes table
---@param measure pw.MeasureTool
local function put_on_faces(notes, measure)
  if notes.scan.points then error("it is not for this scan, but for a point cloud", 0) end
  local paint = scan.painter()
  for _, faces in pairs(scan.faces_by_label()) do -- The notes replace any labels that the scan came with.
    paint(faces, nil)
  end
  if matching.fit(notes, function() restore(notes, measure) end) then
    ui.notify "The scan's faces have new numbers. The notes have followed them."
  end
end

---@param notes table
---@param measure pw.MeasureTool
local function put_on_points(notes, measure)
  if notes.scan then points.check_fit(notes) end
  restore(notes, measure)
  points.label_classes(false)
end

---@param path string
---@param measure pw.MeasureTool
---@return nil
---@return string[] warnings
local function open_notes(path, measure)
  local notes = pw.json.decode(pw.read(path), path)
  check_format(path, notes)
  if type(notes.scan) ~= "table" then error(path .. ': it names no "scan"', 0) end
  local file, copy = find_scan(path, notes.scan)
  add_scan(file)
  scan.model().data.copy = copy
  about_file(path, scan.is_cloud() and put_on_points or put_on_faces, notes, measure)
  local unknown = table.concat(unknown_members(notes), '", "')
  return nil, { unknown ~= "" and ('%s: these members are left out: "%s"'):format(path, unknown) or nil }
end

---@param path string
---@param notes? table Those in its header, if this program wrote it.
---@param measure pw.MeasureTool
local function open_mesh(path, notes, measure)
  if notes then
    local loose = table.concat(about_file(path, matching.fit_landmarks, notes.landmarks or {}), ", ")
    if loose ~= "" then
      ui.notify("The faces have been renumbered. Slide these landmarks to number them anew: " .. loose)
    end
    about_file(path, restore, notes, measure)
  end
  local paint, by_label, ids = scan.painter(), scan.faces_by_label(), {}
  for id in pairs(by_label) do
    ids[#ids + 1] = id
  end
  if #ids > scan.MAX_LABELS then error(("%s: it has over %d labels"):format(path, scan.MAX_LABELS), 0) end
  table.sort(ids)
  for _, id in ipairs(ids) do -- Another program's labels have no names or colours yet.
    if not scan.label(id) then paint(by_label[id], scan.add_label(id)) end
  end
  if not notes and not ids[1] then scan.add_label() end
end

---@param path string
---@param measure pw.MeasureTool
---@return "import"? foreign Unless this program wrote it.
local function open_scan(path, measure)
  local notes = add_scan(path)
  local is_ours = type(notes) == "table" and notes.format == FORMAT
  if is_ours then check_format(path, notes) end
  if not scan.is_cloud() then
    open_mesh(path, is_ours and notes or nil, measure)
  elseif is_ours then
    about_file(path, put_on_points, notes, measure)
  else
    about_file(path, points.label_classes, true)
  end
  return not is_ours and "import" or nil
end

---@param path string
---@return boolean
local function is_json(path) return path:lower():find "%.json$" ~= nil end

---@param path string
---@param measure pw.MeasureTool
---@return "import"?
---@return string[]? warnings
function files.open(path, measure) return (is_json(path) and open_notes or open_scan)(path, measure) end

---@param measure pw.MeasureTool
function files.open_sample(measure)
  add_scan()
  restore(fossil.notes(), measure)
end

---@param measure pw.MeasureTool
---@param by_label? table<number, integer[]?> Faces to list.
---@return table
local function notes_of(measure, by_label)
  local is_cloud = scan.is_cloud()
  local notes = { format = FORMAT, version = VERSION, labels = {}, landmarks = {}, measurements = {} }
  local totals = (is_cloud and points or scan).totals()
  for i, label in ipairs(scan.labels()) do
    local entry, total = { id = label.id, name = label.name, color = label.color }, totals[label.id] or {}
    if is_cloud then
      entry.points = total.count or 0
    else
      entry.area, entry.faces = total.area or 0, by_label and (by_label[label.id] or {})
    end
    notes.labels[i] = entry
  end
  for i, mark in ipairs(landmarks.all()) do
    notes.landmarks[i] =
      { name = mark.name, position = mark.position, face = mark.data.face, vertex = mark.data.vertex }
  end
  for i, measurement in ipairs(measure.list()) do
    notes.measurements[i] = { kind = measurement.kind, points = measurement.points, value = measurement.value }
  end
  return notes
end

---@param path string
---@param measure pw.MeasureTool
function files.save(path, measure)
  local model = scan.model() or error("There is no scan to save.", 0)
  if not is_json(path) then
    local options = { data = notes_of(measure) }
    if scan.is_cloud() then
      points.export(path, options)
    else
      pw.save(path, model, options)
    end
    model.data.copy = path -- Later notes can fall back on it, so the user may now delete the scan.
    return
  end
  local function name_of(file) -- What lies beside the notes can move with them.
    return file and pw.json.from_bytes(split(file) == split(path) and select(2, split(file)) or file)
  end
  local is_cloud, file, copy = scan.is_cloud(), model.data.path, model.data.copy
  local notes = notes_of(measure, not is_cloud and scan.faces_by_label() or nil)
  notes.scan =
    { file = name_of(file), copy = file and copy ~= file and name_of(copy) or nil, bounds = { model:bounds() } }
  if is_cloud then
    notes.scan.points, notes.geometry, notes.changes =
      model.mesh.vertex_count, { samples = points.samples() }, points.changes()
  else
    notes.scan.faces, notes.geometry = scan.face_count(), matching.describe(notes)
  end
  pw.write(path, pw.json.encode(notes, { indent = 2 }) .. "\n")
end

return files
