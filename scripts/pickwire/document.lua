-- New, Open, Save and Save As for an app that holds work, with the questions and the recovery that keep it from loss.
local Work = require "pickwire.document.work"
local pw = require "pickwire"
local recovery = require "pickwire.document.recovery"
local ui = require "pickwire.ui"
local widget = require "pickwire.ui.widget"

---@class pw.DocumentOptions
---@field name string The app's: for the title, and for its folder of recovery files.
---@field extensions string[] Those that it saves and opens. The first is the usual one, and must keep everything.
---@field imports? string[] Those that it only opens.
---@field path? string A file to open at the start.
---@field sample? fun() Builds work to start with, when there is no `path`.
---@field clear fun() Removes all the work.
---@field load fun(path: string): "import"? Builds the work in a file. With "import", Save never writes to that file.
---@field save fun(path: string)

---@class pw.Document
---@field new fun()
---@field open fun(path?: string)
---@field save fun()
---@field save_as fun(path?: string)
---@field menu pw.ui.MenuItem[] The items of a File menu.
---@field path? string The work's file.
---@field name string That file's name, or "Untitled".
---@field dirty boolean

local OPTIONS = {
  name = "string",
  extensions = "table",
  imports = "table",
  path = "string",
  sample = "callback",
  clear = "callback",
  load = "callback",
  save = "callback",
}
local AUTOSAVE_DELAY = 2 -- Seconds after a change.
local AUTOSAVE_SHARE = 1 / 20 -- Of the time, at most, goes to autosaving.

local work ---@type pw.Work It lasts from one cold start to the next.
local question ---@type pw.ui.Pane? The one about unsaved changes.

---Calls `fn`, and shows its error, if any, as a message to the user.
---@param what string
---@param fn function
---@return boolean ok
local function attempt(what, fn, ...)
  local ok, problem = pcall(fn, ...)
  if ok then return true end
  io.stderr:write(("pickwire: %s: %s\n"):format(what, tostring(problem)))
  ui.alert { (tostring(problem):gsub("^[^\n]-%.lua:%d+: ", "")), title = what }
  return false
end

---@return string? folder
local function folder() return (work.path or work.origin or ""):match "^.*/" end

---@param path string
---@param go_on? function Called once it is saved.
local function write(path, go_on)
  if not attempt("Could not save " .. path:match "[^/]*$", work.save, work, path) then return end
  ui.notify("Saved " .. work:name())
  if go_on then go_on() end
end

---@param go_on? function
local function save_as(go_on)
  local name = work.path and work:name() or work:name():gsub("%.[^.]*$", "") .. "." .. work.app.extensions[1]
  local function on_ok(path) write(path, go_on) end
  ui.choose_file {
    "Save as",
    save = true,
    extensions = work.app.extensions,
    folder = folder(),
    name = name,
    on_ok = on_ok,
    undo = false,
  }
end

---@param go_on? function
local function save(go_on)
  ui.focus()
  local path = work.path
  if not path then return save_as(go_on) end
  if not work:is_overtaken() then return write(path, go_on) end
  ui.dialog {
    title = work:name() .. " has changed on disk",
    "Another program has written to it since you opened it. Saving would replace what that wrote.",
    undo = false,
    buttons = {
      { "Overwrite", function() write(path, go_on) end },
      { "Cancel", cancel = true },
      { "Save as…", function() save_as(go_on) end },
    },
  }
end

---Calls `go_on` at once if nothing is unsaved; else once the user has saved it or given it up.
---@param go_on function
local function when_safe(go_on)
  ui.focus()
  if not pw.history.dirty then return go_on() end
  if question then question.close() end
  question = ui.dialog {
    title = ("Save the changes to %s?"):format(work:name()),
    "If you don't, they will be lost.",
    undo = false,
    buttons = { { "Don't save", go_on }, { "Cancel", cancel = true }, { "Save", function() save(go_on) end } },
  }
end

---@param path string
local function read(path) attempt("Could not open " .. path:match "[^/]*$", work.open, work, path) end

local function choose_and_read()
  local extensions = table.move(work.app.extensions, 1, #work.app.extensions, 1, {})
  table.move(work.app.imports or {}, 1, #(work.app.imports or {}), #extensions + 1, extensions)
  ui.choose_file { extensions = extensions, folder = folder(), on_ok = read, undo = false }
end

---Offers one crash's work after another, until the user takes one. The rest wait for the next start.
---@param slots pw.RecoverySlot[]
---@param home pw.Scope
local function offer(slots, home)
  local slot = table.remove(slots, 1)
  if not slot then return end
  local note = slot.note --[[@as pw.RecoveryNote]]
  local function pass()
    slot.release()
    offer(slots, home)
  end
  local function discard()
    slot:empty()
    pass()
  end
  local function recover()
    if not attempt("Could not recover the work", work.recover, work, slot) then slot.release() end
    for _, other in ipairs(slots) do
      other.release()
    end
  end
  home:defer(slot.release)
  ui.dialog {
    title = "Recover unsaved work?",
    ("%s ended before the changes to %s were saved. A copy from %s has been kept."):format(
      work.app.name,
      (note.path or note.origin or "a new file"):match "[^/]*$",
      os.date("%Y-%m-%d %H:%M", note.time)
    ),
    undo = false,
    buttons = { { "Discard", discard }, { "Later", pass, cancel = true }, { "Recover", recover } },
  }
end

---Runs on the first frame: what it makes is then the user's work, which a reload leaves alone.
---@param home pw.Scope
local function begin(home)
  local path = work.app.path
  if path then path = pw.files.path(path:find "^/" and path or pw.files.working_folder .. "/" .. path) end
  if path and not pw.files.stat(path) and work:can_save_to(path) then
    work.path = path
  elseif path then
    read(path)
  elseif work.app.sample then
    work.app.sample()
    pw.history:clear() -- It may have run actions.
    pw.history:mark_saved()
  end
  local ok, slots = pcall(recovery.abandoned, work.app.name)
  if ok then offer(slots, home) end
end

---@param home pw.Scope
local function keep_copies(home)
  local waiting, warned = false, false
  local function autosave()
    if pw.pointer.dragging then return home:run(pw.after, AUTOSAVE_DELAY, autosave) end
    waiting = false
    local ok, problem = pcall(work.autosave, work)
    if not ok and not warned then attempt("Could not keep a recovery copy", error, problem, 0) end
    warned = not ok
  end
  pw.on("change", function()
    if not waiting then
      home:run(pw.after, math.max(AUTOSAVE_DELAY, work.autosave_seconds / AUTOSAVE_SHARE), autosave)
    end
    waiting = true
  end, { phase = "first" })
end

local function guard_quit()
  local given_up = false
  local function quit_anyway()
    given_up = true
    pw.quit()
    given_up = false
  end
  pw.on("quit", function(e)
    if e.cancelled and not e.forced then return end
    if not e.forced then ui.focus() end
    if given_up or not pw.history.dirty then return work:drop_copy() end
    if e.forced then return work:autosave() end
    e:cancel()
    when_safe(quit_anyway)
  end, { phase = "last" })
end

local apps = {} ---@type pw.DocumentOptions[] Those of the live run, and during a reload those of the new one.

---@return pw.Work
local function start()
  local home, own, begun = pw.scope { lasting = true }, Work.new(), false
  home:defer(function()
    if own.slot then own.slot.release() end
    apps, question = {}, nil
  end)
  home:run(keep_copies, home)
  home:run(guard_quit)
  home:run(pw.on, "before_draw", function()
    if not begun and apps[1] then
      begun = true
      begin(home)
    end
    local title = ("%s%s - %s"):format(work:name(), pw.history.dirty and "*" or "", work.app.name)
    if pw.window.title ~= title then pw.window.title = title end
  end, { phase = "first" }) -- So that tools draw the work in the frame that opens it.
  own.home = home
  return own
end

local commands = {}

function commands.new()
  when_safe(function() attempt("Could not start anew", work.open, work) end)
end

---@param path? string With none, the user chooses.
function commands.open(path)
  path = type(path) == "string" and pw.files.path(path) or nil
  when_safe(path and function() read(path) end or choose_and_read)
end

function commands.save() save() end

---@param path? string With none, the user chooses.
function commands.save_as(path)
  ui.focus()
  if type(path) == "string" then return write(pw.files.path(path)) end
  save_as()
end

local COMMANDS = {
  { text = "New", action = "new", key = "ctrl+n", run = commands.new },
  { text = "Open…", action = "open", key = "ctrl+o", run = commands.open },
  { text = "Save", action = "save", key = "ctrl+s", run = commands.save },
  { text = "Save as…", action = "save as", key = "ctrl+shift+s", run = commands.save_as },
}

local FIELDS = {
  path = function() return work.path end,
  name = function() return work:name() end,
  dirty = function() return pw.history.dirty end,
}

---@param options any
local function check(options)
  widget.check("pickwire.document", OPTIONS, options)
  for _, name in ipairs { "name", "extensions", "clear", "load", "save" } do
    if not options[name] then pw.raise("pickwire.document needs '%s'", name) end
  end
  if type(options.extensions[1]) ~= "string" or options.extensions[1]:find "^%." then
    pw.raise "pickwire.document: 'extensions' must be a list of endings with no dots"
  end
end

---@param options pw.DocumentOptions
---@return pw.Document
return function(options)
  check(options)
  if not work or work.home.closed then work = start() end
  apps[#apps + 1], work.app = options, options
  pw.scope():defer(function()
    for i = #apps, 1, -1 do
      if apps[i] == options then table.remove(apps, i) end
    end
    work.app = apps[#apps] or work.app
  end)
  local document =
    { menu = {}, new = commands.new, open = commands.open, save = commands.save, save_as = commands.save_as }
  for i, command in ipairs(COMMANDS) do
    pw.action(command.action, command.run, { undo = false })
    pw.bind(command.key, command.action, { priority = -1, label = (command.text:gsub("…", "")) })
    document.menu[i] = { command.text, command.action }
  end
  pw.on("file_drop", function(e)
    if e.paths[1] then commands.open(e.paths[1]) end
  end, { phase = "last" })
  return setmetatable(document, { __index = function(_, key) return FIELDS[key] and FIELDS[key]() end })
end
