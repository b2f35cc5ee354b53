-- The versions of files that a Save has replaced. They lie in the app's state folder, under `versions/` and then the
-- file's own path, so that a person can find them too.
local pw = require "pickwire"

local versions = {}

local MAX_FOR_A_FILE, MAX_COUNT, MAX_BYTES = 20, 500, 512 << 20

---@class pw.Version
---@field path string Of the copy.
---@field size integer
---@field kept integer The order in which an app's versions were kept.
---@field written integer When the file got these contents, like `os.time`.

---@param folder string
---@param found pw.Version[] Gets those in the folder and below it.
---@return pw.Version[] found
local function gather(folder, found)
  for _, entry in ipairs(pw.files.stat(folder) and pw.files.list(folder) or {}) do
    local kept, written = entry.name:match "^(%d+)%-(%d+)"
    if entry.type == "folder" then
      gather(entry.path, found)
    elseif kept then
      found[#found + 1] =
        { path = entry.path, size = entry.size, kept = tonumber(kept, 10), written = tonumber(written, 10) }
    end
  end
  return found
end

---@param folder string
---@return pw.Version[]
local function newest_first(folder)
  local found = gather(folder, {})
  table.sort(found, function(a, b) return a.kept > b.kept end)
  return found
end

---Removes a version, and the folders that are then empty.
---@param root string
---@param path string
local function remove(root, path)
  repeat
    pw.files.remove(path)
    path = path:match "^(.*)/"
  until #path <= #root or pw.files.list(path)[1]
end

---The newest always stays, however large it is.
---@param root string
local function prune(root)
  local count, bytes, counts = 0, 0, {}
  for _, version in ipairs(newest_first(root)) do
    local file = version.path:match "^(.*)/"
    counts[file] = (counts[file] or 0) + 1
    if count == 0 or counts[file] <= MAX_FOR_A_FILE and count < MAX_COUNT and bytes + version.size <= MAX_BYTES then
      count, bytes = count + 1, bytes + version.size
    else
      remove(root, version.path)
    end
  end
end

---@param home string The app's state folder.
---@param path string
---@return pw.Version[] versions The newest first.
function versions.list(home, path) return newest_first(home .. "/versions" .. path) end

---Copies a file that is about to be replaced, if there is one.
---@param home string
---@param path string
function versions.keep(home, path)
  local file, root = pw.files.stat(path), home .. "/versions"
  if not (file and file.type == "file") then return end
  local bytes, last = pw.read(path), versions.list(home, path)[1]
  if last and last.size == #bytes and pw.read(last.path) == bytes then return end
  local newest = newest_first(root)[1]
  local name = ("%d-%d%s"):format(
    newest and newest.kept + 1 or 1,
    math.max(0, math.floor(file.modified)),
    file.name:match "%.%w+$" or ""
  )
  pw.files.mkdir(root .. path)
  pw.write(("%s%s/%s"):format(root, path, name), bytes)
  prune(root)
end

return versions
