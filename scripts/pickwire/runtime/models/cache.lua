-- Caches model files, so that a reload or a second load of an unchanged file reads nothing. An entry lasts as long as
-- any object made from it. It does not own the geometry, because the first edit of a mesh would then have to copy it.
local core = require "pickwire.core"

---@class pw.ModelFile
---@field reading any Has the nodes, parents first.
---@field count integer Of those.
---@field rooted boolean The first node is the model itself.
---@field saved boolean
---@field may_have_kinds boolean
---@field edited boolean Another program may have changed the saved scene.
---@field tables? string The JSON list of the tables that a saved scene's data share.
---@field meters_per_unit? number
---@field up? pw.Vec3
---@field times number[] Those of the steps, if the file is a time series.
---@field path string
---@field problem? string Why it could not be read.
---@field warnings string[]
---@field side_files string[]
---@field stamps table<string, string?> Of the file and its side files.

---@class pw.ModelRequest
---@field path string
---@field plain boolean The materials' colours are not wanted.
---@field key string
---@field stamp string? From before the reading began.

local cache = {}

---The names of the shaders that loaded objects were not given. A save writes them again.
cache.unapplied_shaders = setmetatable({}, { __mode = "k" }) ---@type table<pw.Object, string?>

local files = setmetatable({}, { __mode = "v" }) ---@type table<string, pw.ModelFile?>
local users = setmetatable({}, { __mode = "k" }) ---@type table<pw.Object, pw.ModelFile>

---@param file string An absolute path.
---@param plain boolean
---@return pw.ModelRequest
function cache.request(file, plain)
  return { path = file, plain = plain, key = (plain and "plain:" or "") .. file, stamp = core.stamp(file) }
end

---@param request pw.ModelRequest
---@return pw.ModelFile?
---@return table<integer, pw.Mesh>? meshes
function cache.find(request)
  local file = files[request.key]
  if not file or file.stamps[request.path] ~= request.stamp then return end
  for _, side_file in ipairs(file.side_files) do
    if file.stamps[side_file] ~= core.stamp(side_file) then return end
  end
  local meshes = file.reading:meshes()
  return meshes and file, meshes
end

---Takes what a finished reading found.
---@param request pw.ModelRequest
---@param reading any
---@return pw.ModelFile
---@return table<integer, pw.Mesh>? meshes
function cache.take(request, reading)
  local file = reading:describe() ---@type pw.ModelFile
  file.path, file.stamps, file.reading = request.path, { [request.path] = request.stamp }, reading
  for _, side_file in ipairs(file.side_files) do
    file.stamps[side_file] = core.stamp(side_file)
  end
  local meshes = reading:meshes()
  if not file.problem then files[request.key] = file end
  return file, meshes
end

---Reads a file, unless it is known as it is now.
---@param request pw.ModelRequest
---@return pw.ModelFile
---@return table<integer, pw.Mesh>? meshes
function cache.read(request)
  local file, meshes = cache.find(request)
  if file then return file, meshes end
  return cache.take(request, core.read_model(request.path, request.plain))
end

---@param file pw.ModelFile
---@param user pw.Object
function cache.keep(file, user) users[user] = file end

---@param user pw.Object
---@return pw.ModelFile?
function cache.file_of(user) return users[user] end

return cache
