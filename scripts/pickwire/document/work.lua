-- The work that an app holds: which file it belongs to, and replacing, saving and autosaving it. It asks no questions.
local pw = require "pickwire"
local recovery = require "pickwire.document.recovery"

---@class pw.Work
---@field app pw.DocumentOptions As the newest run of the script has declared it.
---@field path? string
---@field origin? string The file that it was imported from.
---@field stamp? string How its file was when last read or written.
---@field slot? pw.RecoverySlot
---@field home pw.Scope It closes at a cold start.
---@field autosave_seconds number How long the last autosave took.
local Work = {}
Work.__index = Work

---@return pw.Work
function Work.new() return setmetatable({ autosave_seconds = 0 }, Work) end

---@param path string
---@return string?
local function stamp_of(path)
  local file = pw.files.stat(path)
  return file and ("%d %.9f"):format(file.size, file.modified)
end

---@param path string
---@return boolean
function Work:can_save_to(path)
  for _, extension in ipairs(self.app.extensions) do
    if path:lower():sub(-#extension - 1) == "." .. extension:lower() then return true end
  end
  return false
end

---@return string
function Work:name() return (self.path or self.origin or "Untitled"):match "[^/]*$" end

---@return boolean changed Whether another program has written to its file.
function Work:is_overtaken()
  local stamp = self.path and stamp_of(self.path)
  return stamp ~= nil and stamp ~= self.stamp
end

local function nothing() end

---Clears the work and loads a file, as one undo step, so that an error takes both back. It then counts as unsaved.
---@param path? string
---@return any result The app's.
function Work:replace(path)
  return pw.unrecorded(function()
    local result = pw.undoable("open", function()
      pw.record { undo = nothing, redo = nothing } -- A step, even if the app's state is all its own.
      self.app.clear()
      return path and self.app.load(path)
    end)
    pw.history:clear()
    pw.selection:clear()
    return result
  end)
end

---@param path? string
function Work:settle_at(path)
  self.path, self.origin, self.stamp = path, nil, path and stamp_of(path)
  pw.history:mark_saved()
  self:drop_copy()
end

---@param path? string With none the work is new.
function Work:open(path)
  local imported = self:replace(path) == "import" or path and not self:can_save_to(path)
  self:settle_at(not imported and path or nil)
  self.origin = imported and path or nil
end

---@param path string
function Work:save(path)
  pw.unrecorded(self.app.save, path)
  self:settle_at(path)
end

---Takes over what a crashed program has left. Its copy stays until the work is saved or given up.
---@param slot pw.RecoverySlot
function Work:recover(slot)
  local note = slot.note --[[@as pw.RecoveryNote]]
  self:replace(slot.folder .. "/" .. note.file)
  self:drop_copy()
  if self.slot then self.slot.release() end
  self.slot, self.path, self.origin, self.stamp = slot, note.path, note.origin, note.stamp
end

function Work:drop_copy()
  if self.slot then self.slot:empty() end
end

---Keeps a copy of unsaved work, or drops the copy of work that is saved.
function Work:autosave()
  if not pw.history.dirty then return self:drop_copy() end
  local began = pw.clock()
  self.slot = self.slot or recovery.vacant(self.app.name)
  self.slot:keep(self.app.save, self.app.extensions[1], { path = self.path, origin = self.origin, stamp = self.stamp })
  self.autosave_seconds = pw.clock() - began
end

return Work
