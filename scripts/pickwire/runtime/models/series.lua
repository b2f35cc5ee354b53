-- `pw.series`: steps a model that was loaded from a time series through its times.
--
-- Showing a step gives the model that step's mesh, and each such mesh knows its step. So the step is no state of its
-- own, and undo and reload have nothing more to keep.
local arguments = require "pickwire.common.arguments"
local cache = require "pickwire.runtime.models.cache"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local tables = require "pickwire.common.tables"
local warnings = require "pickwire.runtime.models.warnings"

---@class pw.Series
---@field times number[] Of each step, ascending.
---@field step integer? The one that shows, from 1; nil once the model has been given some other mesh.
---@field package model pw.Object
---@field package file pw.ModelFile
local Series = {}

---The warnings that each file has given, since most would come again with every step.
local reported = setmetatable({}, { __mode = "k" }) ---@type table<pw.ModelFile, table<string, boolean>?>

---@param message string
---@return string cause The message without the name of its file.
local function cause_of(message) return message:match "^.-%.%a+: (.*)" or message end

---@param file pw.ModelFile
---@param messages string[]
local function report_new(file, messages)
  local seen, new = reported[file] or {}, {}
  reported[file] = seen
  for _, message in ipairs(file.warnings) do
    seen[cause_of(message)] = true
  end
  for _, message in ipairs(messages) do
    if not seen[cause_of(message)] then new[#new + 1] = message end
    seen[cause_of(message)] = true
  end
  warnings.report(new)
end

---A step has one mesh, or a second for single points among its faces.
---@param series pw.Series
---@param step any
---@param what string
---@return pw.Mesh[]
local function read_step(series, step, what)
  if type(step) ~= "number" or step % 1 ~= 0 or step < 1 or step > #series.file.times then
    errors.raise("%s: the step must be a whole number from 1 to %d, not %s", what, #series.file.times, tostring(step))
  end
  local reading = core.read_model(series.file.path, false, false, step)
  local file, by_node, meshes = reading:describe(), reading:meshes(), {}
  reading:close()
  for _, side_file in ipairs(file.side_files) do
    core.depend(side_file)
  end
  if file.problem then errors.raise("%s", file.problem) end
  for node = 1, file.count do
    meshes[#meshes + 1] = by_node[node]
  end
  report_new(series.file, file.warnings)
  return meshes
end

---@param model pw.Object
---@return pw.Object[] parts Those that show a step's meshes.
local function parts_of(model)
  local parts = {}
  for _, object in ipairs { model, table.unpack(model.children) } do
    if object.mesh and core.step_of(object.mesh) then parts[#parts + 1] = object end
  end
  return parts
end

---Reads a step and shows it. The model keeps its properties, such as `color_by`. If that raises, nothing has changed.
---@param step integer
function Series:show(step)
  if step == self.step and step then return end
  local meshes, parts = read_step(self, step, "series:show"), parts_of(self.model)
  parts[1] = parts[1] or self.model
  for i = 1, math.max(#meshes, #parts) do
    if not meshes[i] then
      parts[i]:remove()
    elseif parts[i] then
      parts[i].mesh = meshes[i]
    else
      core.add { parent = self.model, mesh = meshes[i], color_by = parts[1].color_by, warp = parts[1].warp }
    end
  end
end

---Reads a step without showing it.
---@param step integer
---@return pw.Mesh mesh
---@return pw.Mesh? points The single points, if the step has them among faces or lines.
function Series:mesh(step)
  local meshes = read_step(self, step, "series:mesh")
  return meshes[1], meshes[2]
end

local metatable = {
  __name = "pw.Series",
  __index = function(series, key)
    if key ~= "step" then return Series[key] end
    local part = parts_of(series.model)[1]
    return part and core.step_of(part.mesh)
  end,
  __newindex = function(_, key)
    errors.raise("a series' '%s' cannot be set; series:show(step) shows another step", tostring(key))
  end,
}

---@param model pw.Object
---@return pw.Series? series Nothing unless the object is a model that was loaded from a time series.
return function(model)
  arguments.object(model, "pw.series: the model")
  local file = cache.file_of(model)
  if not (file and file.times[1]) then return nil end
  return setmetatable({ model = model, file = file, times = tables.copy(file.times) }, metatable)
end
