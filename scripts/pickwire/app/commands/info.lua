-- `pickwire info MODEL`
local command = require "pickwire.app.commands.common"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local unicode = require "pickwire.runtime.unicode"

---A number that is held as a float gets the digits that the file had: 548.8, not 548.7999877929688.
---@param number number
---@return number
local function tidy(number)
  for digits = 6, 9 do
    local short = tonumber(("%." .. digits .. "g"):format(number)) or number
    if ("f"):unpack(("f"):pack(short)) == number then return short end
  end
  return number
end

---@param object pw.Object
---@return table?
local function bounds_of(object)
  local min, max = object:bounds()
  if not (min and max) then return nil end -- An empty step of a series has none.
  return { min = { tidy(min.x), tidy(min.y), tidy(min.z) }, max = { tidy(max.x), tidy(max.y), tidy(max.z) } }
end

---@param mesh pw.Mesh
---@param domain "vertex"|"face"
---@return table[]? arrays Nothing if the mesh has no such data.
local function describe_data(mesh, domain)
  local arrays = {}
  for i, name in ipairs(mesh[domain .. "_data_names"](mesh)) do
    local values = mesh[domain .. "_data"](mesh, name)
    arrays[i] = { name = unicode.repaired(name), type = values.type, components = values.shape[2] or 1 }
  end
  return arrays[1] and arrays
end

---@param object pw.Object
---@param mesh pw.Mesh
---@return table
local function describe_part(object, mesh)
  return {
    name = unicode.repaired(object.name),
    parent = object.parent and unicode.repaired(object.parent.name),
    vertices = mesh.vertex_count,
    faces = mesh.face_count,
    triangles = mesh.triangle_count,
    bounds = bounds_of(object),
    vertex_data = describe_data(mesh, "vertex"),
    face_data = describe_data(mesh, "face"),
  }
end

---@param file string An absolute path.
local function describe(file)
  local warnings = {}
  local model =
    pw.load(file, nil, { on_warning = function(message) warnings[#warnings + 1] = unicode.repaired(message) end })
  local info =
    { file = unicode.repaired(path.shown(file)), format = path.extension(file), parts = {}, warnings = warnings }
  info.vertices, info.faces, info.triangles, info.bounds = 0, 0, 0, bounds_of(model)
  local declared = assert(pw.model_info(model))
  info.unit, info.meters_per_unit, info.up = declared.unit, declared.meters_per_unit, { declared.up:unpack() }
  local series = pw.series(model)
  info.times = series and series.times
  for _, object in ipairs(pw.all()) do
    if object.mesh then
      local part = describe_part(object, object.mesh)
      table.insert(info.parts, part)
      for _, count in ipairs { "vertices", "faces", "triangles" } do
        info[count] = info[count] + part[count]
      end
    end
  end
  io.stdout:write(pw.json.encode(info, { indent = 2 }), "\n")
end

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  command.attempt(describe, command.find_input(line.operands[1]))
  local written, problem = io.stdout:flush()
  if not written then command.fail("cannot write the output: %s", problem) end
  return 0
end
