-- Labels on a point cloud. A point's label is its class, a whole number in the vertex data, and `color_by` shows it.
local pw = require "pickwire"
local scan = require "scan"

local points = { ELEMENT = "vertex", MAX_LABELS = 1000 }

local LIDAR_COLUMN = "classification"
local COLUMNS = { LIDAR_COLUMN, "class", "label", "scalar_classification", "scalar_class", "scalar_label" }

-- Vertex data: the classes that the scan's file has, so that notes need list only the points that differ.
local AS_IN_FILE = "class_as_in_file"
local UNKNOWN = -1 << 31 -- In its place where the files that hold this scan disagree. It equals no class.

local ROWS_AT_ONCE, SAMPLES = 1 << 20, 32
local TOLERANCE = 1e-4 -- Of the scan's size.

-- The standard classes of LAS, as the ASPRS numbers them. Those that are offered from the start are marked.
local UNCLASSIFIED = 1
local LIDAR_CLASSES = {
  [UNCLASSIFIED] = { "Unclassified", "#ccccd1" },
  [2] = { "Ground", "#b98a5a", true },
  [3] = { "Low vegetation", "#b5e07a", true },
  [4] = { "Medium vegetation", "#6cc75c", true },
  [5] = { "High vegetation", "#2f9152", true },
  [6] = { "Building", "#e8604c", true },
  [7] = { "Low noise", "#f07cc0", true },
  [9] = { "Water", "#4aa3f0", true },
  [10] = { "Rail", "#b07cf0" },
  [11] = { "Road surface", "#7d8796" },
  [13] = { "Wire guard", "#f5e663" },
  [14] = { "Wire conductor", "#f2b134" },
  [15] = { "Transmission tower", "#e08a2e" },
  [16] = { "Wire connector", "#c4d64a" },
  [17] = { "Bridge deck", "#3fd0c9" },
  [18] = { "High noise", "#d24be0" },
}

---@return pw.Object
local function model() return assert(scan.model()) end

---@return pw.Mesh
local function mesh()
  return model().mesh --[[@as pw.Mesh]]
end

---@return string
local function column() return model().data.column end

---Raises for floats that are not whole.
---@param values pw.Array
---@return pw.Array
local function whole(values) return values.type:find "^f" and pw.array(values, { type = "i32" }) or values end

---@return pw.Array classes In a whole type, even where the file has them as floats.
local function classes() return whole(mesh():vertex_data(column())) end

---@return table<integer, {count: integer}?> totals By label.
function points.totals()
  local totals = {}
  for class, count in pairs(classes():counts()) do
    totals[class] = { count = count }
  end
  return totals
end

---Unclassified points keep their own colours, as those with no label do.
---@param label annotator.Label
---@return boolean
local function is_shown(label) return not (column() == LIDAR_COLUMN and label.id == UNCLASSIFIED) end

---@return number? id Of the first label that can be seen to paint.
function points.first_shown()
  for _, label in ipairs(scan.labels()) do
    if is_shown(label) then return label.id end
  end
end

---Shows the labels' colours.
---@param hidden? boolean Whether to show only the points' own colours. By default that stays as it is.
function points.show(hidden)
  local data, colors = model().data, {}
  if hidden ~= nil then data.hidden = hidden end
  for _, label in ipairs(data.labels) do
    colors[label.id] = is_shown(label) and label.color or nil
  end
  local object = model() --[[@as table]]
  object.color_by = not data.hidden and next(colors) and { data = data.column, colors = colors } or nil
end

---@param first integer
---@return integer
local function free_id(first) return scan.label(first) and free_id(first + 1) or first end

---@param id? integer By default the lowest that is free.
---@return annotator.Label
function points.add_label(id)
  local is_lidar = column() == LIDAR_COLUMN
  id = id or free_id(is_lidar and UNCLASSIFIED + 1 or 1)
  if math.type(id) ~= "integer" then error("a class must be a whole number", 0) end
  if scan.labels()[points.MAX_LABELS] then error(("there are over %d classes"):format(points.MAX_LABELS), 0) end
  local label, standard = scan.add_label(id), is_lidar and LIDAR_CLASSES[id]
  label.name, label.color = standard and standard[1] or "Class " .. id, standard and standard[2] or label.color
  return label
end

---@param name string
---@return boolean
local function holds_classes(name)
  local values = mesh():vertex_data(name)
  return not values.shape[2] and (pcall(whole, values))
end

---Finds the classes that a cloud has come with, or gives it none under a name that is free.
function points.prepare()
  local names, found = {}, nil
  for _, name in ipairs(mesh():vertex_data_names()) do
    names[name:lower()] = name
  end
  for _, known in ipairs(COLUMNS) do
    found = found or names[known] and holds_classes(names[known]) and names[known]
  end
  for _, known in ipairs(found and {} or COLUMNS) do
    found = found or not names[known] and known
  end
  if not found then error("it has no property of whole numbers that could hold classes", 0) end
  model().data.column, model().point_size = found, mesh().vertex_count > 500000 and 2 or 4
  if not mesh():vertex_data(found) then mesh():set_vertex_data(found, pw.array.zeros(mesh().vertex_count, "u8")) end
  mesh():set_vertex_data(AS_IN_FILE, classes())
end

---Gives each class that points have a label, if it has none yet.
---@param offers boolean Whether to add the usual classes of lidar too.
function points.label_classes(offers)
  local wanted, ids = points.totals(), {}
  for id, standard in pairs(offers and column() == LIDAR_COLUMN and LIDAR_CLASSES or {}) do
    wanted[id] = wanted[id] or standard[3] and { count = 0 }
  end
  for id in pairs(wanted) do
    ids[#ids + 1] = id ~= 0 and not scan.label(id) and id or nil
  end
  table.sort(ids)
  for _, id in ipairs(ids) do
    points.add_label(id)
  end
  if offers and not scan.labels()[1] then points.add_label() end
  points.show()
end

---@param of pw.Mesh
---@param vertices integer[]|pw.Array
---@param label? annotator.Label Nil takes their label away.
function points.paint(of, vertices, label)
  of:set_vertex_data(column(), vertices, label and label.id or 0)
  if model().data.hidden then points.show(false) end
end

---Gives all the points that have one label another, or none.
---@param id integer
---@param label? annotator.Label
function points.repaint(id, label)
  if label and label.id == id then return end
  points.paint(mesh(), mesh():vertex_numbers({ array = true }):take(classes():where("==", id)), label)
end

---@param hit pw.Hit
---@return annotator.Label?
function points.label_at(hit) return (scan.label(hit:data(column()))) end

---@param now pw.Array The classes.
---@return pw.Array? rows Those whose class is not the file's.
local function changed_rows(now)
  local before, pieces = mesh():vertex_data(AS_IN_FILE), {}
  for first = 1, #now, ROWS_AT_ONCE do -- In pieces, since a difference takes eight bytes for each point.
    local last = math.min(first + ROWS_AT_ONCE - 1, #now)
    local rows = (now:slice(first, last) - before:slice(first, last)):where("~=", 0)
    pieces[#pieces + 1] = pw.array(rows + (first - 1), { type = "u32" }):bytes()
  end
  local bytes = table.concat(pieces)
  return bytes ~= "" and pw.array(bytes, { type = "u32" }) or nil
end

---@param numbers pw.Array Ascending.
---@return pw.Array first Where each run of consecutive numbers starts.
---@return pw.Array last
local function runs_of(numbers)
  local count = #numbers
  local ends = count > 1 and (numbers:slice(2) - numbers:slice(1, count - 1)):where("~=", 1) or pw.array.zeros(0, "u32")
  local starts = pw.array(ends + 1, { type = "u32" })
  return numbers:take(pw.array(("<I4"):pack(1) .. starts:bytes(), { type = "u32" })),
    numbers:take(pw.array(ends:bytes() .. ("<I4"):pack(count), { type = "u32" }))
end

---@return {class: integer, first: pw.Array, last: pw.Array}[] changes The runs of points given each class.
function points.changes()
  local now, changes = classes(), {}
  local rows = changed_rows(now)
  if not rows then return changes end
  local numbers, given = mesh():vertex_numbers({ array = true }):take(rows), now:take(rows)
  for class in pairs(given:counts()) do
    local first, last = runs_of(numbers:take(given:where("==", class)))
    changes[#changes + 1] = { class = class, first = first, last = last }
  end
  table.sort(changes, function(a, b) return a.class < b.class end)
  return changes
end

---@param change table One of the notes' `changes`.
function points.apply(change)
  local first, last, batch = change.first, change.last, {}
  if math.type(change.class) ~= "integer" or type(first) ~= "table" or type(last) ~= "table" or #first ~= #last then
    error('it needs a "class", and as many numbers in "first" as in "last"', 0)
  end
  for run = 1, #first do
    for vertex = first[run], last[run] do
      batch[#batch + 1] = vertex
      if #batch == ROWS_AT_ONCE then
        mesh():set_vertex_data(column(), batch, change.class)
        batch = {}
      end
    end
  end
  mesh():set_vertex_data(column(), batch, change.class)
end

---@return {vertex: integer, position: pw.Vec3}[] samples By which notes know the cloud again.
function points.samples()
  local numbers, samples = mesh():vertex_numbers { array = true }, {}
  local count = math.min(#numbers, SAMPLES)
  for i = 1, count do
    local vertex = numbers[i * #numbers // count]
    samples[i] = { vertex = vertex, position = mesh():vertex(vertex) }
  end
  return samples
end

---Raises if the notes' numbers would mean other points in the open cloud.
---@param notes table
function points.check_fit(notes)
  local function refuse(difference) error(("it is not for this scan, but for %s"):format(difference), 0) end
  local count, low, high = mesh().vertex_count, model():bounds()
  if notes.scan.points ~= count then
    refuse(("a cloud of %s points, and this one has %d"):format(notes.scan.points or "no", count))
  end
  for _, sample in ipairs(notes.geometry and notes.geometry.samples or {}) do
    local ok, position = pcall(mesh().vertex, mesh(), sample.vertex)
    if not ok or position:distance(sample.position) > TOLERANCE * low:distance(high) then
      refuse "a cloud whose points lie elsewhere, or come in another order"
    end
  end
end

---Writes the cloud with its classes. LAS has a place of its own for those, whatever they were called.
---@param path string
---@param options? pw.SaveOptions
function points.export(path, options)
  local copy = model():clone { transient = true, tags = {} }
  copy.data, copy.color_by = nil, nil
  local _ <close> = setmetatable({}, { __close = function() copy:remove() end })
  local of = copy.mesh --[[@as pw.Mesh]]
  of:set_vertex_data(AS_IN_FILE, false)
  if path:lower():find "%.las$" and not of:vertex_data(LIDAR_COLUMN) then
    of:set_vertex_data(LIDAR_COLUMN, classes())
    of:set_vertex_data(column(), false)
  end
  pw.save(path, copy, options)
  -- Notes may come to be opened on this file in place of the scan. So from now on they list these points, even if an
  -- undo gives them their first class back.
  local rows = changed_rows(classes())
  if rows then mesh():set_vertex_data(AS_IN_FILE, mesh():vertex_numbers({ array = true }):take(rows), UNKNOWN) end
end

return points
