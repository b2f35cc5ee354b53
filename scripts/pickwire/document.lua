-- New, Open, Save and Save As for an app that holds work, with the questions and the recovery that keep it from loss.
local Work = require "pickwire.document.work"
local autosave = require "pickwire.document.autosave"
local pw = require "pickwire"
local questions = require "pickwire.document.questions"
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
---@field load fun(path: string): "import"?, string[]? Builds the work in a file. With "import", Save never writes to
---that file. The second result lists what it has left out.
---@field save fun(path: string)
---@field compare? boolean With false, only undo steps count as changes, and `save` is not called to look for others.

---@class pw.Document
---@field new fun()
---@field open fun(path?: string)
---@field save fun()
---@field save_as fun(path?: string)
---@field warn fun(warnings: string[]) Tells what a load into the work has left out, now and before the next save.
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
  compare = "boolean",
}

local work ---@type pw.Work It lasts from one cold start to the next.
local question ---@type pw.ui.Pane? The one about unsaved changes.

---Calls `fn`, and shows its error, if any, as a message to the user.
---@param what string
---@param fn function
---@return boolean ok
---@return any result
local function attempt(what, fn, ...)
  local ok, result = pcall(fn, ...)
  if not ok then questions.problem(what, result) end
  return ok, result
end

---@param path string
---@param go_on? function Called once it is saved.
local function write(path, go_on)
  local ok, warnings = attempt("Could not save " .. path:match "[^/]*$", work.save, work, path)
  if not ok then return end
  questions.tell("Saved " .. work:name(), warnings)
  if go_on then go_on() end
end

---@param go_on? function
local function save_as(go_on)
  questions.where_to_save(work, function(path) write(path, go_on) end)
end

---@param go_on? function
local function save(go_on)
  ui.focus()
  local path = work.path
  if not path then return save_as(go_on) end
  local function here() write(path, go_on) end
  local function elsewhere() save_as(go_on) end
  local function if_whole()
    if work.left_out[1] then return questions.incomplete(work, here, elsewhere) end
    here()
  end
  if work:is_overtaken() then return questions.overtaken(work, if_whole, elsewhere) end
  if_whole()
end

---Calls `go_on` at once if nothing is unsaved; else once the user has saved it or given it up.
---@param go_on function
local function when_safe(go_on)
  ui.focus()
  if not work:check() then return go_on() end
  if question then question.close() end
  question = questions.unsaved(work, go_on, function() save(go_on) end)
end

---@param path string
local function read(path)
  local ok, result = pcall(work.open, work, path)
  if ok then return questions.tell(nil, result) end
  local problem, endings = tostring(result), "." .. table.concat(work:readable_extensions(), ", .")
  if not (work:knows_ending_of(path) or problem:find(" " .. endings, 1, true)) then
    problem = ("%s\n\n%s opens these files: %s"):format(problem, work.app.name, endings)
  end
  questions.problem("Could not open " .. path:match "[^/]*$", problem)
end

---@param version pw.Version
local function restore(version)
  local path, title = work.path, "Could not restore that version"
  local is_read, bytes = attempt(title, pw.read, version.path) -- Now, since a save on the way may push it out.
  if not is_read then return end
  when_safe(function()
    local ok, warnings = attempt(title, work.restore, work, path, bytes)
    if ok then questions.tell("Restored " .. work:name(), warnings) end
  end)
end

---Offers one crash's work after another, until the user takes one. The rest wait for the next start.
---@param slots pw.RecoverySlot[]
---@param home pw.Scope
local function offer(slots, home)
  local slot = table.remove(slots, 1)
  if not slot then return end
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
  questions.recover(work, assert(slot.note), { discard = discard, later = pass, recover = recover })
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
  if work.saved_print == nil then work:remember() end
  local ok, slots = pcall(function() return recovery.abandoned(work:state_folder()) end)
  if ok then offer(slots, home) end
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
    if given_up or not work:check() then return work:drop_copy() end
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
  own.home = home
  home:run(autosave, own, function(problem) questions.problem("Could not keep a recovery copy", problem) end)
  home:run(pw.on, "history:check", function() own:check() end)
  home:run(pw.on, "reload", function() own:recount() end, { phase = "last" })
  home:run(guard_quit)
  home:run(pw.on, "before_draw", function()
    if not begun and apps[1] then
      begun = true
      begin(home)
    end
    local title = ("%s%s - %s"):format(work:name(), pw.history.dirty and "*" or "", work.app.name)
    if pw.window.title ~= title then pw.window.title = title end
  end, { phase = "first" }) -- So that tools draw the work in the frame that opens it.
  return own
end

local commands = {}

function commands.new()
  when_safe(function() attempt("Could not start anew", work.open, work) end)
end

---@param path? string With none, the user chooses.
function commands.open(path)
  path = type(path) == "string" and pw.files.path(path) or nil
  when_safe(function()
    if path then return read(path) end
    questions.what_to_open(work, read)
  end)
end

function commands.save() save() end

---@param path? string With none, the user chooses.
function commands.save_as(path)
  ui.focus()
  if type(path) == "string" then return write(pw.files.path(path)) end
  save_as()
end

function commands.versions()
  ui.focus()
  local ok, versions = attempt("Could not list the earlier versions", work.versions, work)
  if ok then questions.which_version(work, versions, restore) end
end

---@param warnings string[]
function commands.warn(warnings)
  table.move(warnings, 1, #warnings, #work.left_out + 1, work.left_out)
  questions.tell(nil, warnings)
end

local COMMANDS = {
  { text = "New", action = "new", key = "ctrl+n", run = commands.new },
  { text = "Open…", action = "open", key = "ctrl+o", run = commands.open },
  { text = "Save", action = "save", key = "ctrl+s", run = commands.save },
  { text = "Save as…", action = "save as", key = "ctrl+shift+s", run = commands.save_as },
  { text = "Earlier versions…", action = "earlier versions", run = commands.versions },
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
  local document = {
    menu = {},
    new = commands.new,
    open = commands.open,
    save = commands.save,
    save_as = commands.save_as,
    warn = commands.warn,
  }
  for i, command in ipairs(COMMANDS) do
    pw.action(command.action, command.run, { undo = false })
    local label = command.text:gsub("…", "")
    if command.key then pw.bind(command.key, command.action, { priority = -1, label = label }) end
    document.menu[i] = { command.text, command.action }
  end
  pw.on("file_drop", function(e)
    if e.paths[1] then commands.open(e.paths[1]) end
  end, { phase = "last" })
  return setmetatable(document, { __index = function(_, key) return FIELDS[key] and FIELDS[key]() end })
end
