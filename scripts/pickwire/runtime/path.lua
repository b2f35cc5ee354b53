-- File paths as text. Nothing here touches the disk.
local core = require "pickwire.core"

local path = {}

---@param file string An absolute path.
---@return string
function path.folder(file) return file:match "^(.+)/" or "/" end

---@param file string
---@return string
function path.name(file) return file:match "[^/]*$" end

---@param file string
---@return string? extension In lower case, without the dot.
function path.extension(file)
  local extension = file:match "[^/]%.([^./]+)$"
  return extension and extension:lower()
end

---@param folder string
---@param name string
---@return string
function path.join(folder, name) return (folder == "/" and folder or folder .. "/") .. name end

---@param file string
---@param folder? string Where a relative path starts; the working folder unless given.
---@return string
function path.absolute(file, folder)
  return core.resolve(file:sub(1, 1) == "/" and file or path.join(folder or core.working_folder, file))
end

---The path as messages give it: relative if it lies in the working folder.
---@param file string An absolute path.
---@return string
function path.shown(file)
  local prefix = path.join(core.working_folder, "")
  return file:sub(1, #prefix) == prefix and file:sub(#prefix + 1) or file
end

return path
