-- Turns the many file system events of one save into one call, made once the file is complete.
--
-- Editors save in several steps, such as truncating, writing and renaming. So events are debounced: a file is examined
-- once it has been quiet for a moment, and counts as changed only if its stamp differs from the last one seen.
local core = require "pickwire.core"
local folders = require "pickwire.runtime.folders"

---@class pw.WatchedFile: pw.Followed
---@field watch pw.Watch
---@field stamp string The version last seen.

---A set of files with one reaction to a change in any of them.
---@class pw.Watch
---@field on_change fun(path: string)
---@field for_reload boolean Whether it ignores the program's own writes.
---@field files table<string, pw.WatchedFile>
---@field touched table<pw.WatchedFile, number> When the first event came.
---@field due? number When to look at the touched files.
---@field in_gap? boolean It waits for a file that is empty or missing.
---@field changed? string The path of a change that waits to be delivered.
---@field code_changed? boolean A Lua file is among the changes that wait.
local Watch = {}
Watch.__index = Watch

local watcher = {}

local QUIET = 0.010 -- Seconds without events after which a small file counts as written.
local QUIET_PER_BYTE, MAX_QUIET = 1e-8, 0.25 -- An exporter pauses between the chunks of a large one.
-- A file that never rests, such as a log, is looked at after this long all the same.
local MAX_WAIT, MAX_WAIT_PER_BYTE = 0.25, 1e-6
local GAP = 2 -- How long a file may be empty or missing in the middle of a save.

local watches = {} ---@type pw.Watch[]
local open_files = setmetatable({}, { __mode = "v" }) ---@type table<string, file*> Written through io.open.
local being_written = {} ---@type table<string, true>

---@param file string
---@return string
local function stamp_of(file)
  local _, size, modified = core.stat(file)
  -- Where times are whole seconds, two saves can get one stamp, so the contents count too.
  local coarse = modified and modified % 1 == 0 and size < 1 << 20
  return core.stamp(file) .. (coarse and core.read(file) or "")
end

---@param on_change fun(path: string)
---@param for_reload boolean
---@return pw.Watch
function watcher.new(on_change, for_reload)
  local watch = setmetatable({ on_change = on_change, for_reload = for_reload, files = {}, touched = {} }, Watch)
  watches[#watches + 1] = watch
  return watch
end

---Watches a path from its present version on.
---@param path string
function Watch:add(path)
  local file = self.files[path] or { path = path, watch = self, whole_folder = not self.for_reload }
  folders.follow(file)
  file.stamp = stamp_of(path)
  self.files[path] = file
end

---@param path string
function Watch:remove(path)
  local file = self.files[path]
  folders.drop(file)
  self.files[path], self.touched[file] = nil, nil
end

function Watch:close()
  for path in pairs(self.files) do
    self:remove(path)
  end
  self.due, self.changed = nil, nil
  for i, watch in ipairs(watches) do
    if watch == self then table.remove(watches, i) end
  end
end

---Looks at the touched files, and either finds the outcome or sets a later time to look again.
---@param now number
function Watch:examine(now)
  local stamps = {}
  for file, since in pairs(self.touched) do
    local stamp = stamp_of(file.path)
    local kind, size = core.stat(file.path)
    local in_gap = stamp ~= file.stamp and (not kind or kind == "file" and size == 0) and now < since + GAP
    if folders.follow(file) or in_gap then
      self.due, self.in_gap = in_gap and since + GAP or now + QUIET, in_gap
      return
    end
    if stamp ~= file.stamp or kind == "folder" then stamps[file] = stamp end
  end
  for file, stamp in pairs(stamps) do
    file.stamp, self.changed = stamp, file.path
    self.code_changed = self.code_changed or file.path:lower():find "%.lua$" ~= nil
  end
  self.touched, self.due = {}, nil
end

---Says that the program itself has written a file.
---@param path string
function watcher.wrote(path)
  local target
  for _, watch in ipairs(watches) do
    target = target or watch.for_reload and folders.trace(path)
    for _, file in pairs(watch.for_reload and watch.files or {}) do
      if file.target == target then file.stamp = stamp_of(file.path) end
    end
  end
end

---Says that whatever happens to a file until `handle` is closed is the program's own doing.
---@param path string
---@param handle file*
function watcher.writing(path, handle)
  if #watches == 0 then return end
  open_files[path], being_written[path] = handle, true
end

local function note_open_files()
  for path in pairs(being_written) do
    watcher.wrote(path)
    if io.type(open_files[path]) ~= "file" then being_written[path] = nil end
  end
end

---@param file pw.WatchedFile
---@param now number
local function touch(file, now)
  local watch = file.watch
  local size, since = select(2, core.stat(file.path)) or 0, watch.touched[file] or now
  local quiet = now + math.min(QUIET + size * QUIET_PER_BYTE, MAX_QUIET)
  -- A file that was empty or missing for long is being written only now, so its longest wait starts again.
  if watch.in_gap then since = now end
  folders.follow(file)
  watch.touched[file], watch.in_gap = since, false
  watch.due = math.min(quiet, since + MAX_WAIT + size * MAX_WAIT_PER_BYTE)
end

---Takes in the events that `core.poll` or `core.wait` has collected. It runs no callback.
---@param now number
---@return boolean changed True if `deliver` has something to do.
function watcher.update(now)
  if #watches == 0 then return false end
  note_open_files()
  for file in pairs(folders.take_touched() or {}) do
    touch(file --[[@as pw.WatchedFile]], now)
  end
  local changed = false
  for _, watch in ipairs(watches) do
    if watch.due and watch.due <= now then watch:examine(now) end
    changed = changed or watch.changed ~= nil
  end
  return changed
end

function watcher.deliver()
  for _, watch in ipairs(table.move(watches, 1, #watches, 1, {})) do
    local path = watch.changed
    watch.changed, watch.code_changed = nil, nil
    if path then watch.on_change(path) end
  end
end

---@param now number
---@return number? seconds Until `update` has something to do, if no event comes first.
function watcher.next_wake(now)
  local soonest
  for _, watch in ipairs(watches) do
    local due = watch.changed and now or watch.due
    if due then soonest = math.min(soonest or due, due) end
  end
  return soonest and math.max(soonest - now, 0)
end

watcher.active = folders.any

return watcher
