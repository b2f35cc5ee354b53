-- A simulation's results: a Mesh for each step of time, and the fields that those carry.
local pw = require "pickwire"

---@class results.Field
---@field name string
---@field on "vertex"|"face"
---@field is_vector boolean Whether it can warp the mesh, and be shown as arrows.
---@field range? number[] Over all steps, so that a colour means the same in each. Nil if it never varies.
---@field unit? string

---@class results.Results
---@field times number[]
---@field meshes pw.Mesh[]
---@field units table<string, string>
---@field fields results.Field[]
---@field time_unit? string
local Results = {}
Results.__index = Results

---@param values pw.Array
---@return pw.Array sizes The length of each row, or the numbers as they are.
local function magnitudes(values)
  if not values.shape[2] then return values end
  local squares = values:column(1) ^ 2
  for k = 2, values.shape[2] do
    squares = squares + values:column(k) ^ 2
  end
  return squares ^ 0.5
end

---@param name string
---@param on "vertex"|"face"
---@return results.Field
function Results:describe(name, on)
  local low, high, width = math.huge, -math.huge, nil
  for _, mesh in ipairs(self.meshes) do
    local values = mesh[on .. "_data"](mesh, name) or pw.array {}
    local least, most = magnitudes(values):range()
    low, high, width = math.min(low, least or low), math.max(high, most or high), width or values.shape[2]
  end
  local range = high - low > 0 and high - low < math.huge and { low, high } or nil
  local is_vector = on == "vertex" and width == 3 and range ~= nil
  return { name = name, on = on, range = range, unit = self.units[name], is_vector = is_vector }
end

---@return integer number
function Results:first_varying()
  for i, field in ipairs(self.fields) do
    if field.range then return i end
  end
  return 1
end

---@param pattern string For its name, in lower case.
---@return integer number 0 if there is none.
function Results:find_vector(pattern)
  for i, field in ipairs(self.fields) do
    if field.is_vector and field.name:lower():find(pattern) then return i end
  end
  return 0
end

---@param field results.Field
---@param place {vertex: integer, face: integer}
---@return number[] values Its number, or its vector's length, at each step; NaN where a step lacks it.
function Results:history(field, place)
  local values = {}
  for step, mesh in ipairs(self.meshes) do
    local found, value = pcall(mesh[field.on .. "_data"], mesh, field.name, place[field.on])
    values[step] = found and value and magnitudes(pw.array { value })[1] or 0 / 0
  end
  return values
end

---@param path string
local function read(path)
  local model = pw.load(path)
  local series = pw.series(model)
  local results = { times = series and series.times or { 0 }, units = {} }
  results.meshes = { model.mesh or pw.raise("%s has several parts, and this viewer shows one", path) }
  for step = 2, #results.times do
    results.meshes[step] = assert(series):mesh(step)
  end
  model:remove()
  return results
end

---@param path? string With none, a sample is made up.
---@return results.Results
return function(path)
  local results = setmetatable(path and read(path) or require "sample", Results)
  results.fields, results.time_unit = {}, not path and "ms" or nil
  for _, on in ipairs { "vertex", "face" } do
    local first = results.meshes[1]
    for _, name in ipairs(first[on .. "_data_names"](first)) do
      table.insert(results.fields, results:describe(name, on))
    end
  end
  if not results.fields[1] then pw.raise("%s has no data on its vertices or faces", path) end
  return results
end
