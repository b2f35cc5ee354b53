-- Which watched paths a change in the file system may have touched.
--
-- A watch on a file dies when an editor renames another over it, so only folders are watched: the one that holds
-- the file, those that hold the symbolic links on the way to it, and for a missing file the last one that exists.
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local path = require "pickwire.runtime.path"

---@class pw.Followed
---@field path string
---@field whole_folder? boolean If the path is a folder, whatever happens inside it counts too.
---@field route? string[] The names, as absolute paths, whose change can change what `path` leads to.
---@field target? string Where `path` leads now.

---@class pw.Folder
---@field watch? table
---@field names table<string, table<pw.Followed, true>>

local folders = {}

local MAX_LINKS = 40
local ANY = "" -- Stands for every name in a folder.

local watched = {} ---@type table<string, pw.Folder>

---@param file string
---@return string[] parts Last first.
local function parts_of(file)
  local parts = {}
  for part in file:gmatch "[^/]+" do
    table.insert(parts, 1, part)
  end
  return parts
end

---Resolves a path step by step, as the system does.
---@param file string
---@return string target
---@return string[] route
function folders.trace(file)
  local route, at, parts = {}, "/", parts_of(file)
  while #parts > 0 do
    local name = table.remove(parts)
    local next_step = name == ".." and path.folder(at) or name == "." and at or path.join(at, name)
    local link = #route < MAX_LINKS and core.read_link(next_step)
    if link then
      route[#route + 1] = next_step
      local expansion = parts_of(link)
      table.move(expansion, 1, #expansion, #parts + 1, parts)
      if link:sub(1, 1) == "/" then at = "/" end
    else
      at = next_step
      if core.stat(at) ~= "folder" then break end
    end
  end
  route[#route + 1] = at
  return at, route
end

---@param step string
---@param followed pw.Followed
local function subscribe(step, followed)
  local where, name = path.folder(step), path.name(step)
  local folder = watched[where] or { names = {} }
  watched[where] = folder
  if not folder.watch then
    local watch, problem = core.watch_folder(where)
    folder.watch = watch
    if not watch and problem:find "limit" then errors.report(problem) end
  end
  folder.names[name] = folder.names[name] or {}
  folder.names[name][followed] = true
end

---@param step string
---@param followed pw.Followed
local function unsubscribe(step, followed)
  local where, name = path.folder(step), path.name(step)
  local folder = watched[where]
  local set = folder and folder.names[name]
  if not set then return end
  set[followed] = nil
  if not next(set) then folder.names[name] = nil end
  if next(folder.names) then return end
  if folder.watch then folder.watch:stop() end
  watched[where] = nil
end

---Starts to follow a path, or catches up with where it leads now.
---@param followed pw.Followed
---@return boolean moved True if the route is another than before.
function folders.follow(followed)
  local old, kept = followed.route or {}, {}
  local target, route = folders.trace(followed.path)
  if followed.whole_folder and core.stat(target) == "folder" then route[#route + 1] = path.join(target, ANY) end
  for _, step in ipairs(route) do
    subscribe(step, followed)
    kept[step] = true
  end
  for _, step in ipairs(old) do
    if not kept[step] then unsubscribe(step, followed) end
  end
  followed.target, followed.route = target, route
  return table.concat(old, "\0") ~= table.concat(route, "\0")
end

---@param followed pw.Followed
function folders.drop(followed)
  for _, step in ipairs(followed.route) do
    unsubscribe(step, followed)
  end
end

---@param into table
---@param set? table
local function add_all(into, set)
  for member in pairs(set or {}) do
    into[member] = true
  end
end

---@param where string
---@param folder pw.Folder
---@param names string[]
---@param touched table<pw.Followed, true>
local function gather(where, folder, names, touched)
  add_all(touched, folder.names[ANY])
  for _, name in ipairs(names) do
    add_all(touched, folder.names[name])
    if name == path.name(where) and folder.watch then -- The folder itself may be gone: watch whatever has its name.
      folder.watch:stop()
      folder.watch = nil
      for _, set in pairs(folder.names) do
        add_all(touched, set)
      end
    end
  end
end

---What has been touched since the last call. Call `follow` on each.
---@return table<pw.Followed, true>?
function folders.take_touched()
  local touched
  for where, folder in pairs(watched) do
    local names = folder.watch and folder.watch:take()
    if names then
      touched = touched or {}
      gather(where, folder, names, touched)
    end
  end
  return touched
end

---@return boolean
function folders.any() return next(watched) ~= nil end

return folders
