-- Compiles the files of a scene, and keeps what a later reload needs to know about the code that each run has loaded.
local Source = require "pickwire.runtime.code.source"
local classes = require "pickwire.runtime.code.classes"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local findings = require "pickwire.runtime.findings"
local scope = require "pickwire.runtime.scope"

local chunks = {}

---One loading of a file. Its closures lead to it through their markers.
---@class pw.Chunk
---@field source pw.Source
---@field file string
---@field run integer
---@field markers pw.Marker[]
---@field environment? table Unless it is the run's globals.
---@field module? string The name by which it was required.
---@field is_late? boolean It was loaded after the script had finished loading.
---@field has_effects? boolean Loading it has added objects, or set up handlers or timers.
---@field has_run? boolean It has top-level variables of its own.
---@field text_that_ran? integer If it has not: a hash of the top-level code that gave its variables their values.
---@field is_call? boolean It was run like a function, so its top-level variables are those of one call.
---@field cells? table<pw.Variable, function> A closure over each top-level variable, until the run is settled.
---@field repeated table<pw.Variable, true> The variables that a `goto` has declared twice.

---@class pw.Marker
---@field [integer] pw.Function By its last line.
---@field chunk pw.Chunk
---@field spares? pw.HeldVariable[]

---@class pw.Run
---@field number integer
---@field previous? integer The number of the run that it replaces.
---@field globals table
---@field is_loading boolean
---@field is_settled? boolean
---@field sources table<string, pw.Source> By file, like the next two.
---@field chunks table<string, pw.Chunk>
---@field late table<string, true>
---@field namespace pw.Namespace
---@field unexplored pw.Chunk[]
---@field on_commit fun()[]

local MARKER = { __keeps_code = true }

local live, loading ---@type pw.Run?, pw.Run?
local runs, first_run = 0, 1 -- Those before the first were another scene's.
local latest = {} ---@type table<string, pw.Source> By file.
---@type table<table, integer> The globals of each run, for as long as anything uses them.
local run_of = setmetatable({}, { __mode = "k", __keeps_code = true })

---@param globals table
---@return pw.Run?
local function find_run(globals)
  local run = loading or live
  return run and run.globals == globals and run or nil
end

---The outline of a file's text. Its functions have the identities of their counterparts in the last version that ran.
---@param run pw.Run
---@param file string
---@param name string
---@param text string
---@return pw.Source
function chunks.source(run, file, name, text)
  local before = run.sources[file] or latest[file]
  if before and before.text == text then return before end
  local source = Source.new(name, text)
  local changes = { added = run.is_loading and run.previous and #source.functions or 0, edited = 0, ambiguous = {} }
  if before then changes = require("pickwire.runtime.code.counterparts").inherit(before, source) end
  local function commit()
    latest[file] = source
    findings.updated(changes.added, "function added", "functions added")
    findings.updated(changes.edited, "function edited", "functions edited")
    for _, fn in ipairs(changes.ambiguous) do
      fn.is_ambiguous = true
    end
  end
  run.sources[file] = source
  if run.is_loading then
    table.insert(run.on_commit, commit)
  else
    commit()
  end
  return source
end

---@param chunk pw.Chunk
---@param spares? pw.HeldVariable[]
---@return pw.Marker
function chunks.new_marker(chunk, spares) return setmetatable({ chunk = chunk, spares = spares }, MARKER) end

---@param run pw.Run
---@param file string
---@param source pw.Source
---@return pw.Chunk
function chunks.new(run, file, source)
  local chunk = { source = source, file = file, run = run.number, markers = {}, repeated = {} }
  for i = 1, source.markers do
    chunk.markers[i] = chunks.new_marker(chunk)
  end
  for _, fn in ipairs(source.functions) do
    chunk.markers[fn.marker][fn.last_line] = fn
  end
  return chunk
end

---Which function of which file a closure is.
---@param closure function
---@return pw.Function? fn Nil unless it is a script's.
---@return pw.Marker marker
function chunks.identify(closure)
  local info = debug.getinfo(closure, "Su")
  local _, marker = debug.getupvalue(closure, info.nups)
  return debug.getmetatable(marker) == MARKER and marker[info.lastlinedefined] or nil, marker
end

---@param chunk pw.Chunk
---@param variable pw.Variable
---@return string? name One that the next run will give it too.
local function name_of(chunk, variable)
  return not variable.has_namesake and ("%s %s"):format(chunk.file, variable.name) or nil
end

---@param getter function
---@return any value
local function read(getter)
  local ok, value = pcall(getter) -- A script may have made it an error to read a global that is nil.
  return ok and value or nil
end

---Notes that a file has started to run. Unless it is a module, its top-level variables are the run's only if it runs
---just once, and while the script loads.
---@param run pw.Run
---@param chunk pw.Chunk
local function note_start(run, chunk)
  local earlier = run.chunks[chunk.file]
  chunk.is_late = not run.is_loading
  chunk.is_call = not chunk.module and (chunk.is_late or earlier ~= nil)
  if chunk.is_late then run.late[chunk.file] = true end
  if chunk.is_call then
    chunk.cells = nil
    if earlier and not earlier.module and not chunk.is_late then earlier.is_call = true end
  else
    chunk.cells, chunk.has_run = {}, true
    run.chunks[chunk.file], run.unexplored[#run.unexplored + 1] = chunk, chunk
  end
end

---What a file calls for each top-level variable, as it declares it. The first is always its _ENV.
---@param chunk pw.Chunk
---@return fun(index: integer, getter: function)
local function keeper(chunk)
  return function(index, getter)
    local run, variable = loading or live, chunk.source.variables[index]
    if index == 1 and run and run.number == chunk.run then note_start(run, chunk) end
    if not (run and chunk.cells) then return end
    chunk.repeated[variable], chunk.cells[variable] = chunk.cells[variable] and true, getter
    local name = index > 1 and name_of(chunk, variable)
    if name then run.namespace:declare(name, read(getter)) end
  end
end

---Like `load`. If the globals are a scene's, the functions in the file can take new code later.
---@param text string
---@param how {file: string, name: string, globals: table, environment: any, mode: string?, module: string?}
---@return function? main
---@return string? problem
function chunks.load(text, how)
  local plain, problem = load(text, "@" .. how.name, how.mode, how.environment)
  local run = find_run(how.globals)
  if not (plain and run) or text:byte() == 27 then return plain, problem end -- 27 starts a binary chunk.
  local is_data = not (latest[how.file] or text:find("function", 1, true) or text:find("setmetatable", 1, true))
  if is_data then return plain end
  local is_edited = latest[how.file] and latest[how.file].text ~= text
  local source = chunks.source(run, how.file, how.name, text)
  local start = source:compile()
  if not start then
    if is_edited then findings.left(how.name .. ":1", "its functions are too many to a line, or nested too deeply") end
    return plain
  end
  local chunk = chunks.new(run, how.file, source)
  chunk.module, chunk.environment = how.module, how.environment ~= how.globals and how.environment or nil
  local main = start(how.environment, keeper(chunk), table.unpack(chunk.markers))
  errors.note_chunk(main)
  return main
end

---Names the classes in the files that have been run since the last call.
---@param run pw.Run
---@param roots pw.FoundValue[] Other values to start from.
local function explore(run, roots)
  for _, chunk in ipairs(run.unexplored) do
    for variable, getter in pairs(chunk.cells or {}) do
      if variable.name ~= "_ENV" and not chunk.is_call then
        local name = name_of(chunk, variable)
        roots[#roots + 1] = { name = name and name .. " at the end", key = variable.name, value = read(getter) }
      end
    end
  end
  run.unexplored = {}
  run.namespace:explore(roots)
end

---Lets go of the top-level variables, so that those which no function uses can be collected.
---@param run pw.Run
function chunks.settle(run)
  for _, chunk in pairs(run.chunks) do
    chunk.cells = nil
  end
  run.namespace.functions, run.is_settled = {}, true
end

---@return integer count It grows with each object, handler, binding, action, timer and task.
local function effects() return #core.all() + scope.adoptions end

-- A module that raises counts as not run.
local ATTEMPT = {
  __close = function(attempt)
    local chunk = attempt.run.chunks[attempt.file]
    if not chunk then return end
    attempt.run.chunks[chunk.file], chunk.cells = nil, nil
    attempt.run.namespace:forget(chunk.file .. " ")
  end,
}

---Runs a module for `require`.
---@param globals table
---@param name string
---@param open function
---@param origin any
---@return any module
function chunks.open_module(globals, name, open, origin)
  local run = find_run(globals)
  if not run then return (open(name, origin)) end
  local effects_before = not run.is_loading and effects()
  local attempt <close> = setmetatable({ run = run, file = origin }, ATTEMPT)
  local module = open(name, origin)
  attempt.file = nil
  local chunk = run.chunks[origin]
  if chunk and effects_before then chunk.has_effects = effects() > effects_before end
  if type(module) == "table" and (name .. "."):find "^pickwire%." then run.namespace.lasting[module] = true end
  run.namespace:declare_module(name, module)
  if not run.is_loading then
    run.unexplored = { chunk }
    explore(run, { { name = "module " .. name, value = module } })
    if chunk and run.is_settled then chunk.cells = nil end
  end
  return module
end

---@param globals table
---@param lasting table<table, any> The set of tables in `pw.state`.
function chunks.begin_run(globals, lasting)
  runs = runs + 1
  run_of[globals] = runs
  local run = { number = runs, previous = live and live.number, globals = globals, is_loading = true }
  run.namespace = classes.new_namespace(runs, lasting)
  run.sources, run.chunks, run.late, run.unexplored, run.on_commit = {}, {}, {}, {}, {}
  loading = run
end

function chunks.abort_run() loading = nil end

---@return pw.Run
function chunks.commit_run()
  local run = loading --[[@as pw.Run]]
  live, loading, run.is_loading = run, nil, false
  for _, commit in ipairs(run.on_commit) do
    commit()
  end
  run.on_commit, run.namespace.instances = {}, {}
  local roots = {}
  for name, value in next, run.globals do
    if type(name) == "string" and rawget(_G, name) == nil then
      roots[#roots + 1] = { name = "global " .. name, key = name, value = value }
    end
  end
  for name, module in pairs(run.namespace.modules) do
    roots[#roots + 1] = { name = "module " .. name, value = module }
  end
  explore(run, roots)
  return run
end

---@return table<string, true> files Those that the live run has loaded at run time.
function chunks.late_files() return live and live.late or {} end

---@param chunk pw.Chunk
---@return boolean
function chunks.is_of_this_scene(chunk) return chunk.run >= first_run end

---@param run pw.Run
---@return boolean Whether any code of the scene's other runs may still be held somewhere.
function chunks.has_old_code(run) return run.previous ~= nil and next(latest) ~= nil end

---@param run pw.Run
---@return table<table, table> successors The run's globals, by those of each other run.
function chunks.old_globals(run)
  local successors = {}
  for globals, number in next, run_of do
    successors[globals] = number ~= run.number and number >= first_run and run.globals or nil
  end
  return successors
end

function chunks.reset()
  live, loading, latest, first_run = nil, nil, {}, runs + 1
end

return chunks
