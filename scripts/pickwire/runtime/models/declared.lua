-- `pw.model_info`: the unit and the up axis that a model's file declares.
local arguments = require "pickwire.common.arguments"
local cache = require "pickwire.runtime.models.cache"
local core = require "pickwire.core"
local path = require "pickwire.runtime.path"

local declared = {}

local METERS = { ["µm"] = 1e-6, mm = 1e-3, cm = 0.01, dm = 0.1, m = 1, km = 1000 }
METERS.inch, METERS.ft, METERS.yd, METERS.mi = 0.0254, 0.3048, 0.9144, 1609.344

---@class pw.ModelInfo
---@field unit? string Such as "mm" or "inch". One that has no name reads "× 0.3 m".
---@field meters_per_unit? number
---@field up pw.Vec3 As `pw.camera.up` takes it.

---@param meters number Files often hold it as a float, so it is compared loosely.
---@return string name
---@return number meters
local function name_unit(meters)
  for name, exact in pairs(METERS) do
    if math.abs(meters / exact - 1) < 1e-6 then return name, exact end
  end
  return ("× %.6g m"):format(meters), meters
end

---@param model pw.Object
---@return pw.ModelInfo? info Nothing for an object that no load returned.
function declared.info(model)
  arguments.object(model, "pw.model_info: the model")
  local file = cache.file_of(model)
  if not file then return nil end
  -- STL declares no axis, but its files are made for 3D printers.
  local up = file.up or path.extension(file.path) == "stl" and core.vec3(0, 0, 1) or core.vec3(0, 1, 0)
  local info = { up = up }
  if file.meters_per_unit then
    info.unit, info.meters_per_unit = name_unit(file.meters_per_unit)
  end
  return info
end

-- What other programs take a file's unit and up axis to be.
local ASSUMED = { glb = "unit m, Y up", stl = "unit mm, Z up" }
-- glTF declares nothing of its own, and the other formats declare by comments, which the writers look after.
local HAS_OWN_DECLARATION = { ["3mf"] = true, dae = true, fbx = true }

---The declarations of the loaded models among `objects` that a saved file would lose.
---@param objects pw.Object[]
---@param extension? string The saved file's.
---@return string[]
function declared.lost_in(objects, extension)
  local lost, seen = {}, { [ASSUMED[extension] or ""] = true }
  for _, object in ipairs(objects) do
    local file = cache.file_of(object)
    local info = file and HAS_OWN_DECLARATION[path.extension(file.path)] and declared.info(object)
    if info then
      local up = info.up
      local axis = (up.x + up.y + up.z < 0 and "-" or "") .. (up.x ~= 0 and "X" or up.y ~= 0 and "Y" or "Z")
      local text = ("unit %s, %s up"):format(info.unit or "unknown", axis)
      if not seen[text] then lost[#lost + 1] = text end
      seen[text] = true
    end
  end
  return lost
end

return declared
