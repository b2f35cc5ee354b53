-- Copies of unsaved work in the user's state folder. Each running program holds the lock of one numbered folder there.
-- The system frees a lock when its program dies, so work in a folder that can be locked was left by a crash.
local pw = require "pickwire"

local recovery = {}

---@class pw.RecoveryNote
---@field file string The name of the copy, in the note's folder.
---@field path? string The document's own file.
---@field origin? string The file that it was imported from.
---@field stamp? string How that file was.
---@field left_out string[] The warnings of the loads that made the work.
---@field time integer

---@class pw.RecoverySlot
---@field folder string
---@field release fun()
---@field note? pw.RecoveryNote
local Slot = {}
Slot.__index = Slot
recovery.Slot = Slot

local NOTE, LOCK, TRIAL = "note.json", "lock", "trial"

---@param list any
---@param convert fun(item: any): any
---@return any[]
local function converted(list, convert)
  local results = {}
  for _, item in ipairs(type(list) == "table" and list or {}) do
    results[#results + 1] = convert(item)
  end
  return results
end

---@param folder string
---@return pw.RecoveryNote?
local function read_note(folder)
  local ok, note = pcall(function() return pw.json.decode(pw.read(folder .. "/" .. NOTE)) end)
  if not (ok and type(note) == "table" and type(note.file) == "string") then return nil end
  note.path, note.origin = pw.json.to_bytes(note.path), pw.json.to_bytes(note.origin)
  note.time, note.left_out = math.tointeger(note.time) or 0, converted(note.left_out, pw.json.to_bytes)
  return pw.files.stat(folder .. "/" .. note.file) and note
end

---@param folder string
---@return pw.RecoverySlot? slot Nil if a running program has it.
local function claim(folder)
  pw.files.mkdir(folder)
  local release = pw.files.lock(folder .. "/" .. LOCK)
  return release and setmetatable({ folder = folder, release = release, note = read_note(folder) }, Slot)
end

---@param home string The app's state folder.
---@return pw.RecoverySlot slot An empty one.
function recovery.vacant(home)
  for number = 1, math.maxinteger do
    local slot = claim(("%s/recovery/%d"):format(home, number))
    if slot and not slot.note then return slot end
    if slot then slot.release() end
  end
  error "every recovery folder is in use"
end

---@param home string The app's state folder.
---@return pw.RecoverySlot[] slots Those with work that no running program owns, the newest first.
function recovery.abandoned(home)
  local folder, found = home .. "/recovery", {}
  for _, entry in ipairs(pw.files.stat(folder) and pw.files.list(folder) or {}) do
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

---A lock's file stays: another program may have it open.
---@param folder string
local function remove_files(folder)
  for _, entry in ipairs(pw.files.stat(folder) and pw.files.list(folder) or {}) do
    if entry.name ~= LOCK and entry.type == "file" then pw.files.remove(entry.path) end
  end
end

---Writes beside the last copy and only then points the note at it, so a crash halfway leaves the last one whole.
---@param save fun(path: string)
---@param extension string
---@param about {path: string?, origin: string?, stamp: string?, left_out: string[]}
function Slot:keep(save, extension, about)
  local old = self.note and self.note.file
  local file = (old and old:find "^a" and "b." or "a.") .. extension
  pw.files.mkdir(self.folder)
  save(self.folder .. "/" .. file)
  local note = {
    file = file,
    path = about.path and pw.json.from_bytes(about.path),
    origin = about.origin and pw.json.from_bytes(about.origin),
    stamp = about.stamp,
    left_out = converted(about.left_out, pw.json.from_bytes),
    time = os.time(),
  }
  pw.write(self.folder .. "/" .. NOTE, pw.json.encode(note))
  self.note = read_note(self.folder)
  if old and old ~= file then pw.files.remove(self.folder .. "/" .. old) end
end

---Saves the work only to see what that writes, files beside the main one included.
---@param save fun(path: string)
---@param extension string
---@return string fingerprint
function Slot:try(save, extension)
  local folder, prints = self.folder .. "/" .. TRIAL, {}
  pw.files.mkdir(folder)
  remove_files(folder)
  local _ <close> = setmetatable({}, { __close = function() remove_files(folder) end })
  save(("%s/work.%s"):format(folder, extension))
  for _, entry in ipairs(pw.files.list(folder)) do
    if entry.type == "file" then prints[#prints + 1] = pw.files.fingerprint(entry.path) end
  end
  return table.concat(prints, " ")
end

function Slot:empty()
  if not self.note then return end
  self.note = nil
  pw.files.remove(self.folder .. "/" .. NOTE)
  remove_files(self.folder)
end

return recovery
