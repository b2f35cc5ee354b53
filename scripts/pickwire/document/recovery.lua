-- Copies of unsaved work in the user's state folder. Each running program holds the lock of one numbered folder there.
-- The system frees a lock when its program dies, so work in a folder that can be locked was left by a crash.
local pw = require "pickwire"

local recovery = {}

---@class pw.RecoveryNote
---@field file string The name of the copy, in the note's folder.
---@field path? string The document's own file.
---@field origin? string The file that it was imported from.
---@field stamp? string How that file was.
---@field time integer

---@class pw.RecoverySlot
---@field folder string
---@field release fun()
---@field note? pw.RecoveryNote
local Slot = {}
Slot.__index = Slot

local NOTE, LOCK = "note.json", "lock"

---@param folder string
---@return pw.RecoveryNote?
local function read_note(folder)
  local ok, note = pcall(function() return pw.json.decode(pw.read(folder .. "/" .. NOTE)) end)
  if not (ok and type(note) == "table" and type(note.file) == "string") then return nil end
  note.path, note.time = type(note.path) == "string" and note.path or nil, math.tointeger(note.time) or 0
  note.origin = type(note.origin) == "string" and note.origin or nil
  return pw.files.stat(folder .. "/" .. note.file) and note
end

---@param folder string
---@return pw.RecoverySlot? slot Nil if a running program has it.
local function claim(folder)
  pw.files.mkdir(folder)
  local release = pw.files.lock(folder .. "/" .. LOCK)
  return release and setmetatable({ folder = folder, release = release, note = read_note(folder) }, Slot)
end

---@param app string
---@return string
local function home_of(app) return pw.files.state_folder((app:gsub("^%.", "_"):gsub("[/%c]", "_"))) .. "/recovery" end

---@param app string
---@return pw.RecoverySlot slot An empty one.
function recovery.vacant(app)
  for number = 1, math.maxinteger do
    local slot = claim(("%s/%d"):format(home_of(app), number))
    if slot and not slot.note then return slot end
    if slot then slot.release() end
  end
  error "every recovery folder is in use"
end

---@param app string
---@return pw.RecoverySlot[] slots Those with work that no running program owns, the newest first.
function recovery.abandoned(app)
  local home, found = home_of(app), {}
  for _, entry in ipairs(pw.files.stat(home) and pw.files.list(home) or {}) do
    local slot = pw.files.stat(entry.path .. "/" .. NOTE) and claim(entry.path)
    if slot and slot.note then
      found[#found + 1] = slot
    elseif slot then
      slot.release()
    end
  end
  table.sort(found, function(a, b) return a.note.time > b.note.time end)
  return found
end

---Writes beside the last copy and only then points the note at it, so a crash halfway leaves the last one whole.
---@param save fun(path: string)
---@param extension string
---@param about {path: string?, origin: string?, stamp: string?}
function Slot:keep(save, extension, about)
  local old = self.note and self.note.file
  local file = (old and old:find "^a" and "b." or "a.") .. extension
  local note = { file = file, path = about.path, origin = about.origin, stamp = about.stamp, time = os.time() }
  save(self.folder .. "/" .. note.file)
  pw.write(self.folder .. "/" .. NOTE, pw.json.encode(note))
  self.note = note
  if old then pw.files.remove(self.folder .. "/" .. old) end
end

---The lock's file stays: another program may have it open.
function Slot:empty()
  if not self.note then return end
  self.note = nil
  pw.files.remove(self.folder .. "/" .. NOTE)
  for _, entry in ipairs(pw.files.stat(self.folder) and pw.files.list(self.folder) or {}) do
    if entry.name ~= LOCK and entry.type == "file" then pw.files.remove(entry.path) end
  end
end

return recovery
