-- The work that an app holds: which file it belongs to, and replacing, saving and autosaving it. It asks no questions.
local pw = require "pickwire"
local recovery = require "pickwire.document.recovery"
local versions = require "pickwire.document.versions"

---@class pw.Work
---@field app pw.DocumentOptions As the newest run of the script has declared it.
---@field path? string
---@field origin? string The file that it was imported from.
---@field stamp? string How its file was when last read or written.
---@field slot? pw.RecoverySlot
---@field home pw.Scope It closes at a cold start.
---@field left_out string[] The warnings of the loads that made it, until a save has gone ahead in spite of them.
---@field saved_print? string|false The fingerprint of the work as it was last opened or saved.
---@field saved_count? integer How many lasting objects there were then.
---@field save_seconds number The processor time of the last save into the state folder.
local Work = {}
Work.__index = Work

---@return pw.Work
function Work.new() return setmetatable({ save_seconds = 0, left_out = {} }, Work) end

---@param path string
---@return string?
local function stamp_of(path)
  local file = pw.files.stat(path)
  return file and ("%d %.9f"):format(file.size, file.modified)
end

---@param path string
---@param extensions string[]
---@return boolean
local function ends_in(path, extensions)
  for _, extension in ipairs(extensions) do
    if path:lower():sub(-#extension - 1) == "." .. extension:lower() then return true end
  end
  return false
end

---@return string[]
function Work:readable_extensions()
  local own, imports = self.app.extensions, self.app.imports or {}
  return table.move(imports, 1, #imports, #own + 1, table.move(own, 1, #own, 1, {}))
end

---@param path string
---@return boolean
function Work:can_save_to(path) return ends_in(path, self.app.extensions) end

---@param path string
---@return boolean
function Work:knows_ending_of(path) return ends_in(path, self:readable_extensions()) end

---@return string
function Work:name() return (self.path or self.origin or "Untitled"):match "[^/]*$" end

---@return string?
function Work:folder() return (self.path or self.origin or ""):match "^.*/" end

---@return string name For Save As. It is never that of a file which holds more than the work does.
function Work:proposed_name()
  if self.path and not self.left_out[1] then return self:name() end
  local stem, ending = self:name():gsub("%.[^.]*$", ""), "." .. self.app.extensions[1]
  return ((stem .. ending):lower() == self:name():lower() and stem .. "-edited" or stem) .. ending
end

---@return string
function Work:state_folder() return pw.files.state_folder((self.app.name:gsub("^%.", "_"):gsub("[/%c]", "_"))) end

---@return boolean changed Whether another program has written to its file.
function Work:is_overtaken()
  local stamp = self.path and stamp_of(self.path)
  return stamp ~= nil and stamp ~= self.stamp
end

local function nothing() end

---Clears the work and loads a file, as one undo step, so that an error takes both back. It then counts as unsaved.
---@param path? string
---@return string[] warnings
---@return any result The app's.
function Work:replace(path)
  return pw.unrecorded(function()
    local warnings, result, more = pw.undoable("open", function()
      pw.record { undo = nothing, redo = nothing } -- A step, even if the app's state is all its own.
      self.app.clear()
      local results = table.pack(pw.collect_warnings(path and self.app.load or nothing, path))
      if path then pw.files.unfollow(path) end
      return table.unpack(results, 1, results.n)
    end)
    pw.history:clear()
    pw.selection:clear()
    if type(more) == "table" then table.move(more, 1, #more, #warnings + 1, warnings) end
    return warnings, result
  end)
end

---Has the app write the work. As in any undo step, animations that actions have started stand at their ends.
---@param path string
---@return string[] warnings
function Work:write(path) return (pw.undoable("save", pw.unrecorded, pw.collect_warnings, self.app.save, path)) end

---Writes the work into the state folder.
---@param use fun(slot: pw.RecoverySlot, save: function, extension: string, about: pw.Work): any
---@return any result
function Work:write_aside(use)
  self.slot = self.slot or recovery.vacant(self:state_folder())
  local began = os.clock()
  local result = use(self.slot, function(path) self:write(path) end, self.app.extensions[1], self)
  self.save_seconds = os.clock() - began
  return result
end

---What a save would write now, in short. Handlers and timers change work without making undo steps, and only the app
---knows what belongs to its work, so this is the one way to tell.
---@return string|false fingerprint False if it cannot be saved.
function Work:fingerprint()
  local ok, fingerprint = pcall(self.write_aside, self, recovery.Slot.try)
  return ok and fingerprint
end

---@return integer count Of the objects that are not transient, nor under one that is.
local function count_lasting()
  local count = 0
  for _, object in ipairs(pw.all()) do
    local above = object ---@type pw.Object?
    while above and not above.transient do
      above = above.parent
    end
    if not above then count = count + 1 end
  end
  return count
end

---Notes how the work is now, for `check` to compare with.
function Work:remember()
  if self.app.compare ~= false then
    self.saved_print, self.saved_count = self:fingerprint(), count_lasting()
  end
end

---The objects that a reload declares are the script's, not the user's.
function Work:recount() self.saved_count = count_lasting() end

---Looks for changes that made no undo step.
---@return boolean unsaved
function Work:check()
  if pw.history.dirty or self.saved_print == nil or self.app.compare == false then return pw.history.dirty end
  if count_lasting() ~= self.saved_count or self:fingerprint() ~= self.saved_print then pw.history:mark_unsaved() end
  return pw.history.dirty
end

---Takes the work as it is now for saved.
---@param path? string
function Work:settle_at(path)
  self.path, self.origin, self.stamp, self.left_out = path, nil, path and stamp_of(path), {}
  pw.history:mark_saved()
  self:drop_copy()
  self:remember()
end

---@param path? string With none the work is new.
---@return string[] warnings
function Work:open(path)
  local warnings, kind = self:replace(path)
  local imported = kind == "import" or path and not self:can_save_to(path)
  self:settle_at(not imported and path or nil)
  self.origin = imported and path or nil
  for _, warning in ipairs(warnings) do -- Those about a file that this one only names are nothing that Save can lose.
    if imported or warning:find(path .. ": ", 1, true) == 1 then table.insert(self.left_out, warning) end
  end
  return warnings
end

---A version that cannot be kept must not stand in the way of saving.
---@param path string
---@return string[] warnings
function Work:save(path)
  local is_kept, problem = pcall(function() versions.keep(self:state_folder(), path) end)
  local warnings = self:write(path)
  self:settle_at(path)
  if not is_kept then
    warnings[#warnings + 1] = "The version before could not be kept: " .. tostring(problem):gsub("^.-%.lua:%d+: ", "")
  end
  return warnings
end

---@return pw.Version[]
function Work:versions() return self.path and versions.list(self:state_folder(), self.path) or {} end

---Puts an earlier version back in the work's file, where it finds the files that it names, and opens it.
---@param path string
---@param bytes string
---@return string[] warnings
function Work:restore(path, bytes)
  local present, was_overtaken = pw.files.stat(path) and pw.read(path), self:is_overtaken()
  versions.keep(self:state_folder(), path)
  pw.write(path, bytes)
  local ok, result = pcall(self.open, self, path)
  if ok then return result end
  if present then pw.write(path, present) end
  if not was_overtaken then self.stamp = self.path and stamp_of(self.path) end
  error(result, 0)
end

---Takes over what a crashed program has left. Its copy stays until the work is saved or given up.
---@param slot pw.RecoverySlot
function Work:recover(slot)
  local note = slot.note --[[@as pw.RecoveryNote]]
  self:replace(slot.folder .. "/" .. note.file)
  self:drop_copy()
  if self.slot then self.slot.release() end
  self.slot, self.path, self.origin, self.stamp, self.left_out = slot, note.path, note.origin, note.stamp, note.left_out
end

function Work:drop_copy()
  if self.slot then self.slot:empty() end
end

---Keeps a copy of unsaved work, or drops the copy of work that is saved.
function Work:autosave()
  if not self:check() then return self:drop_copy() end
  self:write_aside(recovery.Slot.keep)
end

return Work
