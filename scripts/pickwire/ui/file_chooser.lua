-- A dialog for choosing a file to open, or a name to save under.
local basic = require "pickwire.ui.widgets.basic"
local buttons = require "pickwire.ui.widgets.buttons"
local dialogs = require "pickwire.ui.dialogs"
local fields = require "pickwire.ui.widgets.fields"
local lists = require "pickwire.ui.widgets.list"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"

---@class pw.ui.FileChoice
---@field [1]? string The title.
---@field save? boolean Whether the file may be new. Replacing one needs a confirmation.
---@field extensions? string[] Those to list. The first is added to a new name that has none of them.
---@field folder? string Where it starts: by default where the last choice was made, or else the working folder.
---@field name? string
---@field note? string Something to know before choosing.
---@field on_ok fun(path: string) Gets an absolute path.
---@field on_cancel? function
---@field undo? boolean

local OPTIONS = {
  save = "boolean",
  extensions = "table",
  folder = "string",
  name = "string",
  note = "string",
  on_ok = "callback",
  on_cancel = "callback",
  undo = "boolean",
}

local WIDTH = 620

local last_folder ---@type string?

---@class pw.ui.Chooser
---@field options pw.ui.FileChoice
---@field folder string
---@field name string
---@field entries pw.FileInfo[]
---@field entry? pw.FileInfo
---@field problem? string
---@field hidden? boolean Whether hidden files are listed.
---@field pane pw.ui.Pane
local Chooser = {}
Chooser.__index = Chooser

---@param name string
---@return boolean
function Chooser:is_wanted(name)
  for _, extension in ipairs(self.options.extensions or {}) do
    local ending = "." .. extension:lower():gsub("^%.", "")
    if name:lower():sub(-#ending) == ending then return true end
  end
  return not (self.options.extensions and self.options.extensions[1])
end

---@param typed string
---@return string path
function Chooser:resolve(typed)
  if typed:find "^~%f[/\0]" then typed = (os.getenv "HOME" or "") .. typed:sub(2) end
  local names = {}
  for name in (typed:find "^/" and typed or self.folder .. "/" .. typed):gmatch "[^/]+" do
    if name == ".." then
      names[#names] = nil
    elseif name ~= "." then
      names[#names + 1] = name
    end
  end
  return "/" .. table.concat(names, "/")
end

---Folders come first, and "scan 2" before "scan 10".
---@param entry pw.FileInfo
---@return string
local function sort_key(entry)
  local name = entry.name:lower():gsub("%d+", function(digits) return ("%03d%s"):format(#digits, digits) end)
  return (entry.type == "folder" and "a" or "b") .. name .. "\1" .. entry.name
end

---@param typed string
function Chooser:enter(typed)
  local folder = self:resolve(typed)
  local ok, all = pcall(pw.files.list, folder)
  self.problem = not ok and tostring(all):gsub("^.-:%d+: ", "") or nil
  if not ok then return end
  local entries, keys = {}, {}
  for _, entry in ipairs(all) do
    if
      (self.hidden or not entry.name:find "^%.")
      and (entry.type == "folder" or entry.type == "file" and self:is_wanted(entry.name))
    then
      entries[#entries + 1], keys[entry] = entry, sort_key(entry)
    end
  end
  table.sort(entries, function(a, b) return keys[a] < keys[b] end)
  self.folder, self.entries, self.entry = folder, entries, nil
end

---@param path string
function Chooser:finish(path)
  last_folder = path:match "^(.*)/" .. "/"
  self.pane.close()
  self.options.on_ok(path)
end

---@param path string
function Chooser:accept_new(path)
  if not self:is_wanted(path) then path = path .. "." .. self.options.extensions[1]:gsub("^%.", "") end
  local folder, name = path:match "^(.*/)(.*)"
  local existing, home = pw.files.stat(path), pw.files.stat(folder)
  if not home or home.type ~= "folder" then
    self.problem = ("There is no folder %s"):format(folder)
  elseif existing and existing.type ~= "file" then
    self.problem = ("%s is not a file"):format(name)
  elseif existing then
    local function replace() self:finish(path) end
    dialogs.confirm {
      ("%s exists already. Replace it?"):format(name),
      ok = "Replace",
      on_ok = replace,
      undo = self.options.undo,
    }
  else
    self:finish(path)
  end
end

function Chooser:accept()
  if self.entry and self.entry.type == "folder" then return self:enter(self.entry.path) end
  if self.name == "" then return end
  local path = self:resolve(self.name)
  local existing = pw.files.stat(path)
  if existing and existing.type == "folder" then
    self.name = ""
    return self:enter(path)
  end
  if self.options.save then return self:accept_new(path) end
  if existing and existing.type == "file" then return self:finish(path) end
  self.problem = ("There is no file %s"):format(path)
end

function Chooser:make_folder()
  local function make(name)
    local ok, problem = pcall(pw.files.mkdir, self:resolve(name))
    if ok then return self:enter(name) end
    self.problem = tostring(problem):gsub("^.-:%d+: ", "")
  end
  dialogs.ask { "New folder", ok = "Create", on_ok = make }
end

---@param entry pw.FileInfo
---@return string
local function size_of(entry)
  if entry.type == "folder" then return "" end
  local size, unit, units = entry.size, 1, { "B", "kB", "MB", "GB", "TB" }
  while size >= 999.5 and units[unit + 1] do
    size, unit = size / 1000, unit + 1
  end
  return ((unit > 1 and size < 10) and "%.1f %s" or "%.0f %s"):format(size, units[unit])
end

---@return pw.ui.Widget
function Chooser:listing()
  local note = self.options.note
  local note_height = note and #typeset.wrap(note, WIDTH - 4 * theme.PAD) * typeset.line_height(theme.FONT) or 0
  return lists.list {
    id = self.folder, -- Each folder has a scroll position of its own.
    rows = math.max(3, math.min(12, (pw.window.height - 260 - note_height) // theme.ROW)),
    items = self.entries,
    empty = "Nothing here",
    bind = { self, "entry" },
    detail = size_of,
    color = function(entry) return entry.type == "folder" and theme.ACCENT or theme.DISABLED end,
    undo = self.options.undo,
    on_select = function(entry)
      self.name, self.problem = entry.type == "file" and entry.name or self.name, nil
    end,
    on_activate = function() self:accept() end,
  }
end

---@param options pw.ui.FileChoice
---@return pw.ui.Pane
return function(options)
  options = dialogs.checked("ui.choose_file", OPTIONS, options)
  if not options.on_ok then pw.raise "ui.choose_file needs 'on_ok'" end
  local self = setmetatable({ options = options, folder = "/", name = options.name or "", entries = {} }, Chooser)
  self:enter(options.folder and pw.files.path(options.folder) or last_folder or pw.files.working_folder)
  if self.problem then self:enter(pw.files.working_folder) end
  local verb = options.save and "Save" or "Open"
  local function enter(folder) self:enter(folder) end
  local function on_name()
    self.entry, self.problem = nil, nil
  end
  self.pane = dialogs.dialog {
    basic.row {
      buttons.button { "Up", on_click = function() enter ".." end },
      buttons.button { "Home", on_click = function() enter "~" end },
      fields.text {
        id = "folder",
        grow = true,
        value = function() return self.folder end,
        on_change = enter,
        on_submit = function() end,
      },
      options.save and buttons.button { "New folder", on_click = function() self:make_folder() end },
    },
    function() return self:listing() end,
    basic.row {
      fields.text { "Name", id = "name", grow = true, live = true, bind = { self, "name" }, on_change = on_name },
      buttons.toggle { "Hidden files", bind = { self, "hidden" }, on_change = function() enter "." end },
    },
    options.note and basic.label { options.note, color = theme.ACCENT } or false,
    function() return self.problem and basic.label { self.problem, color = theme.ERROR } end,
    title = options[1] or verb .. " a file",
    width = WIDTH,
    undo = options.undo,
    buttons = { { "Cancel", options.on_cancel, cancel = true }, { verb, function() self:accept() end, stay = true } },
  }
  return self.pane
end
