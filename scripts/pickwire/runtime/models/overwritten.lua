-- Model files that the script loads and the program has since saved over.
--
-- A reload lays what was done at run time over what the script declares. Such a file holds those same changes, so
-- reading it would apply them twice: a moved model would move again, and an added part would be there twice. Until
-- another program changes the file, reloads therefore go on using the model as it was before the save.
local core = require "pickwire.core"
local scope = require "pickwire.runtime.scope"

---@class pw.Overwritten
---@field plain boolean As in the request that loaded it.
---@field stamp? string Of the file as it was loaded.
---@field file? pw.ModelFile As it was before the first save.
---@field written? table<string, {stamp: string?, fingerprint: integer}> The files as the last save left them.

local overwritten = {}

local declared = {} ---@type table<string, pw.Overwritten?> By path: what the script in force has loaded,
local declaring = {} ---@type table<string, pw.Overwritten?> and what the run in progress has.

table.insert(scope.run_hooks, {
  begin = function() declaring = {} end,
  commit = function()
    declared, declaring = declaring, {}
  end,
})

---@param file string
---@return integer
local function fingerprint(file) return core.fingerprint(core.read(file) or "") end

---@param entry pw.Overwritten
---@return boolean
local function is_as_saved(entry)
  for file, version in pairs(entry.written) do
    if core.stamp(file) ~= version.stamp and fingerprint(file) ~= version.fingerprint then return false end
  end
  return true
end

---Call it for each load. Returns what a reload must use in place of the file, if anything.
---@param request pw.ModelRequest
---@return pw.ModelFile?
---@return table<integer, pw.Mesh>? meshes
function overwritten.find(request)
  local is_declared, is_reload = scope.loading()
  if not is_declared then return end
  local entry = declared[request.path]
  if is_reload and entry and entry.written and is_as_saved(entry) then
    declaring[request.path] = entry
    return entry.file, entry.file.reading:meshes(true)
  end
  declaring[request.path] = { plain = request.plain, stamp = request.stamp }
end

---@param file string An absolute path.
function overwritten.before_save(file)
  if scope.loading() then -- A script that writes its own model means to read that.
    declared[file], declaring[file] = nil, nil
  end
  local entry = declared[file]
  if not entry or entry.file or entry.stamp ~= core.stamp(file) then return end
  local reading = core.read_model(file, entry.plain)
  local before = reading:describe() ---@type pw.ModelFile
  before.path, before.reading = file, reading
  entry.file = not before.problem and before or nil
end

---@param file string
---@param materials? string The material file that went beside it.
function overwritten.after_save(file, materials)
  local entry = declared[file]
  if not (entry and entry.file) then return end
  entry.written = {}
  for _, written in ipairs { file, materials } do
    entry.written[written] = { stamp = core.stamp(written), fingerprint = fingerprint(written) }
  end
end

return overwritten
