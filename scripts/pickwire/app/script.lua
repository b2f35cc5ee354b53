-- Runs the scene script, and runs it again on a save.
--
-- A reload is a transaction. The new run gets fresh globals, and the core stages the objects that it declares. If it
-- succeeds, they are merged into the live scene and the old run's handlers end. If it raises, everything is put back.
local assets = require "pickwire.runtime.assets"
local bindings = require "pickwire.runtime.input.bindings"
local code = require "pickwire.runtime.code"
local collector = require "pickwire.runtime.collector"
local core = require "pickwire.core"
local dispatch = require "pickwire.runtime.input.dispatch"
local environment = require "pickwire.runtime.environment"
local errors = require "pickwire.runtime.errors"
local findings = require "pickwire.runtime.findings"
local history = require "pickwire.runtime.history"
local insertions = require "pickwire.runtime.insertions"
local instances = require "pickwire.runtime.kinds.instances"
local interaction = require "pickwire.runtime.interaction"
local keep = require "pickwire.runtime.keep"
local orphans = require "pickwire.runtime.kinds.orphans"
local path = require "pickwire.runtime.path"
local processes = require "pickwire.runtime.processes"
local pw = require "pickwire"
local random = require "pickwire.runtime.kinds.random"
local scope = require "pickwire.runtime.scope"
local snapshot = require "pickwire.runtime.data.snapshot"
local watcher = require "pickwire.runtime.watcher"

---@class pw.Scene
---@field name string The script's path, or a module's name.
---@field folder string
---@field main fun(globals: table, ...: any)
---@field arguments table As `table.pack` makes them.
---@field globals? table Those of the last run that succeeded.
---@field watch? pw.Watch

local script = {}

---What the last reload has done, unless it failed.
---@type pw.ReloadReport?
script.report = nil

---What a run does after the script's last line. An error in any of them fails it too.
local LAST_STEPS = { code.check_late_files, instances.update_placed, bindings.check_promised, core.check_camera }

local on_reloaded ---@type fun(report: pw.ReloadReport)?
local home = { folder = core.working_folder, globals = _G } -- The shell's, or the running test file's.
local starters = {} ---@type fun()[]
local scene ---@type pw.Scene?
local read_now ---@type table<string, true>? The files that the run in progress has read.

---@param file string
local function depend(file)
  if not (scene and scene.watch) or read_now and read_now[file] then return end
  if read_now then read_now[file] = true end
  scene.watch:add(file)
end

core.observe_files(function(file) return read_now and depend(file) end, watcher.wrote)

assets.watch_with(function(file)
  if read_now or scene and scene.watch and not scene.watch.files[file] then depend(file) end
end)

---Strings' methods and instances' random numbers are the whole program's, so they follow the globals that are in force.
---@param globals? table The scene's by default.
local function use_globals(globals)
  globals = globals or scene and scene.globals or home.globals
  environment.use_strings(globals, home.globals)
  random.use(globals.math)
end

---@return table
local function lasting_state()
  if type(rawget(pw, "state")) ~= "table" then pw.state = {} end
  return pw.state
end

---One attempt. Returns nothing if the core needs a second run to match the new objects with the old.
---@param current pw.Scene
---@return table? counts
---@return pw.Failure? failure
local function attempt(current)
  local state = lasting_state()
  local restore_state, state_tables = snapshot(state)
  local globals = environment.new(current.folder, depend)
  globals.arg = { [0] = current.name, table.unpack(current.arguments, 1, current.arguments.n) }
  use_globals(globals)
  findings.clear()
  core.begin_declarations()
  scope.begin_run()
  code.begin_run(globals, state_tables)

  local ok, failure = errors.try(current.main, globals, table.unpack(current.arguments, 1, current.arguments.n))
  for _, step in ipairs(LAST_STEPS) do
    if ok then
      ok, failure = errors.try(step, globals)
    end
  end
  local counts = ok and core.commit_declarations()
  if counts then
    current.globals = globals
    scope.commit_run()
    code.commit_run()
    return counts
  end
  core.abort_declarations()
  scope.abort_run()
  code.abort_run()
  restore_state()
  pw.state = state
  use_globals()
  return nil, not ok and failure or nil
end

---@param current pw.Scene
---@return table? counts
---@return pw.Failure? failure
local function run(current)
  if read_now then errors.raise "a script cannot be opened or reloaded while one is loading" end
  local read = {}
  local counts, failure
  local silence_old_errors = errors.clear()
  read_now = read
  insertions.begin_run()
  repeat -- Twice at most.
    counts, failure = attempt(current)
  until counts or failure
  insertions.end_run(counts ~= nil)
  if counts then
    assets.follow_files()
    orphans.list()
  end
  collector.resume()
  read_now = nil
  if not counts then -- The old version stays, and the files of both stay watched.
    silence_old_errors()
    return nil, failure
  end
  for file in pairs(current.watch and current.watch.files or {}) do
    if not read[file] then current.watch:remove(file) end
  end
  return counts
end

---Runs the script again and merges what it declares into the live scene.
---@return boolean ok
---@return string? message
function script.reload()
  if not scene then errors.raise "there is no scene script to reload" end
  ---@cast scene -nil
  local is_first = not scene.globals
  script.report = nil
  local counts, failure = run(scene)
  if failure then
    errors.show(failure)
    return false, failure.message
  end
  if is_first then
    core.frame_scene()
  else
    dispatch.emit "reload"
  end
  script.report = findings.report(counts --[[@as table]])
  if on_reloaded then on_reloaded(script.report) end
  return true
end

---Has `fn` set up part of the program's own behaviour at each cold start.
---@param fn fun()
function script.at_start(fn) starters[#starters + 1] = fn end

---Makes everything as it is at a cold start with no scene.
function script.reset()
  if read_now then errors.raise "the scene cannot be reset while a script is loading" end
  instances.reset() -- These two first, so that what scripts have deferred still finds its objects and its state.
  scope.reset()
  if scene and scene.watch then scene.watch:close() end
  scene, script.report = nil, nil
  core.set_folder(home.folder)
  use_globals()
  errors.clear()
  for key in next, lasting_state() do
    rawset(pw.state, key, nil)
  end
  debug.setmetatable(pw.state, nil)
  keep.reset()
  orphans.reset()
  processes.forget()
  history.reset()
  code.reset()
  core.reset_scene()
  interaction.reset()
  for _, fn in ipairs(starters) do
    scope.new(true):run(fn)
  end
end

---@param new pw.Scene
---@return boolean ok
---@return string? message
local function start(new)
  if scene then -- The window belongs to the user, not to the scene.
    local width, height, scale = pw.window.width, pw.window.height, pw.window.scale
    script.reset()
    core.set_canvas(width, height, scale)
  end
  scene = new
  new.globals, new.watch = nil, on_reloaded and watcher.new(script.reload, true) or nil
  core.set_folder(new.folder)
  local _, failure = run(new)
  if failure then
    errors.report(failure)
    return false, failure.message
  end
  core.frame_scene()
  return true
end

---@param file string
---@return boolean
function script.is_model(file) return (path.extension(file) or "lua") ~= "lua" end

---Starts a scene script, or the inspector on a model, in place of any other. If it fails, it stays open, and a reload
---can mend it.
---@param file string
---@param ... any
---@return boolean ok
---@return string? message
function script.open(file, ...)
  if type(file) ~= "string" then errors.raise("expected the path of a script, got %s", type(file)) end
  file = path.absolute(file, home.folder)
  if script.is_model(file) then return script.open_module("pickwire.inspector", file) end
  local function main(globals, ...)
    local chunk, problem = environment.compile(file, globals)
    return (chunk or error { message = problem })(...)
  end
  return start { name = path.shown(file), folder = path.folder(file), main = main, arguments = table.pack(...) }
end

---Starts a scene that is a built-in module's function.
---@param name string
---@param ... any
---@return boolean ok
---@return string? message
function script.open_module(name, ...)
  local function main(globals, ...) return globals.require(name)(...) end
  return start { name = name, folder = home.folder, main = main, arguments = table.pack(...) }
end

---From now on a save reloads the scene. Tests and single pictures do without.
---@param report fun(report: pw.ReloadReport) Hears what each reload has done.
function script.reload_on_save(report) on_reloaded = report end

---Starts the open scene afresh.
function script.restart()
  if scene then start(scene) end
end

---Sets where `script.open` finds relative paths, and whose globals are in force while no scene is open.
---@param folder string
---@param globals table
function script.set_home(folder, globals) home = { folder = folder, globals = globals } end

---@return table globals The scene's; or, if it has never loaded, an empty script's.
function script.globals() return scene and scene.globals or environment.new(scene and scene.folder or home.folder) end

---@return "code"|"data"? saved What kind of save waits to be reloaded.
function script.pending_save()
  local watch = scene and scene.watch
  return watch and watch.changed and (watch.code_changed and "code" or "data") or nil
end

return script
