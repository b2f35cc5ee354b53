-- The globals of one run of a script: its own standard library, its own modules and its own random numbers.
-- Nothing of an earlier run shows through, and a run that fails leaves the one before it untouched.
local chunks = require "pickwire.runtime.code.chunks"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local insertions = require "pickwire.runtime.insertions"
local path = require "pickwire.runtime.path"
local tables = require "pickwire.common.tables"
local watcher = require "pickwire.runtime.watcher"

local environment = {}

local LIBRARIES = { "coroutine", "debug", "io", "os", "string", "table", "utf8" }
local SEED = 1
-- All runs share one instance of these parts of the library, so what they hold outlasts a reload.
local SHARED = { app = true, common = true, document = true, runtime = true, test = true, ui = true }

---The text of a script's file, as Lua is to compile it.
---@param file string An absolute path.
---@return string? text
---@return string? problem
function environment.read(file)
  core.depend(file)
  local text, problem = core.read(file)
  if not text then return nil, problem end
  if text:find "^\xFF\xFE" or text:find "^\xFE\xFF" then
    return nil, ("%s:1: the file is in UTF-16; save it as UTF-8"):format(path.shown(file))
  end
  return (text:gsub("^\xEF\xBB\xBF", "", 1):gsub("^#[^\n]*", "", 1))
end

---Compiles a file of a script's.
---@param file string An absolute path.
---@param globals table
---@param options? {mode?: string, module?: string, environment?: any} The environment is the globals if absent.
---@return function? chunk
---@return string? problem
local function compile(file, globals, options)
  local how =
    tables.copy(options or {}, { file = file, name = path.shown(file), globals = globals, environment = globals })
  errors.note_file(how.name)
  local text, problem = environment.read(file)
  if not text then return nil, problem end
  insertions.note("@" .. how.name, text)
  return chunks.load(text, how)
end
environment.compile = compile

---@param globals table
local function add_loaders(globals)
  function globals.load(chunk, name, mode, ...)
    if select("#", ...) > 0 then return load(chunk, name, mode, ...) end
    return load(chunk, name, mode, globals)
  end
  function globals.loadfile(file, mode, ...)
    local chosen = select("#", ...) > 0 and ... or globals
    if type(file) ~= "string" or file == "" then return loadfile(file, mode, chosen) end
    return compile(path.absolute(file), globals, { mode = mode, environment = chosen })
  end
  function globals.dofile(file)
    local chunk, problem = globals.loadfile(file)
    return (chunk or error(problem, 0))()
  end
end

---@param file any
---@return string?
local function absolute(file) return type(file) == "string" and file:find "^[^\0]+$" and path.absolute(file) or nil end

---@param note fun(path: string)
---@param file any Ignored unless it is a path.
local function tell(note, file)
  local full = absolute(file)
  if full then note(full) end
end

-- Lua's own file functions take part in reloading, as `pw.read` and `pw.write` do.
local tracked = { io = {}, os = {} }

function tracked.io.open(file, mode)
  local full, reading = absolute(file), mode == nil or mode == "r" or mode == "rb"
  if full and reading then core.depend(full) end
  local handle, problem, code = io.open(file, mode)
  if not handle then return nil, problem, code end
  if full and not reading then watcher.writing(full, handle) end
  return handle
end

function tracked.io.lines(...)
  tell(core.depend, ...)
  return io.lines(...)
end

function tracked.io.input(...)
  tell(core.depend, ...)
  return io.input(...)
end

function tracked.io.output(...)
  local handle = io.output(...)
  if handle and absolute(...) then watcher.writing(path.absolute(...), handle) end
  return handle
end

for _, name in ipairs { "remove", "rename" } do
  tracked.os[name] = function(...)
    local ok, problem, code = os[name](...)
    if not ok then return nil, problem, code end
    for _, file in ipairs { ... } do
      tell(core.wrote, file)
    end
    return true
  end
end

-- Numbers are read and written with a point whatever the locale, or a file saved here would not open elsewhere.
function tracked.os.setlocale(locale, category)
  local name = os.setlocale(locale, category)
  os.setlocale("C", "numeric")
  return name
end

-- An interrupt raises from inside a hook, where nothing could stop a message handler that never returns.
local function safe_xpcall(fn, handler, ...)
  if type(handler) ~= "function" or handler == debug.traceback then return xpcall(fn, handler, ...) end
  return xpcall(fn, function(problem)
    if core.interrupting() then return problem end
    return handler(problem)
  end, ...)
end

---@param name string
---@return boolean
local function is_shared(name)
  local part = name:match "^pickwire%.([^.]+)"
  return name == "pickwire" or part ~= nil and (SHARED[part] or package.loaded[name] ~= nil)
end

---The engine's modules are shared. Each run has its own instance of a ready-made tool, as of any other module.
---@param globals table
---@param name string
---@return function?
local function search_built_in(globals, name)
  if is_shared(name) then
    return function() return require(name) end
  end
  local chunk = core.search_embedded(name)
  if chunk then debug.setupvalue(chunk, 1, globals) end
  return chunk
end

---@param templates string
---@param folder string
---@param name string
---@return string? file
---@return string[] missed
local function find(templates, folder, name)
  local stem, missed = name:gsub("%.", "/"), {}
  for template in templates:gmatch "[^;]+" do
    local file = path.absolute(template:gsub("%?", function() return stem end), folder)
    if core.stat(file) == "file" then return file, missed end
    missed[#missed + 1] = file
  end
  return nil, missed
end

---@param globals table
---@param folder string
---@param on_module fun(file: string)
---@return function[]
local function searchers_for(globals, folder, on_module)
  local own = globals.package
  local function search_lua(name)
    local file, missed = find(own.path, folder, name)
    for _, candidate in ipairs(missed) do -- Creating one of these changes what the script gets.
      if candidate:sub(1, #folder) == folder then on_module(candidate) end
    end
    if not file then return end
    on_module(file)
    local chunk, problem = compile(file, globals, { module = name })
    return chunk or error(problem, 0), file
  end
  local function search_c(name)
    local file = find(own.cpath, folder, name) or find(own.cpath, folder, name:match "^[^.]*")
    if not file then return end
    local open, problem, stage = package.loadlib(file, "luaopen_" .. name:match("^[^-]*"):gsub("%.", "_"))
    if not open and stage == "open" then errors.raise("cannot load module '%s': %s", name, problem) end
    return open, file
  end
  return {
    function(name) return own.preload[name] end,
    function(name) return search_built_in(globals, name) end,
    search_lua,
    search_c,
  }
end

---@param name string
---@param folder string
local function raise_missing(name, folder)
  if not name:find "^pickw" then
    errors.raise(
      "module '%s' not found: there is no %s.lua in %s or on package.path",
      name,
      name:gsub("%.", "/"),
      folder
    )
  end
  local names = { "pickwire" }
  for _, file in ipairs(core.embedded_files()) do
    local tool = file:match "^scripts/pickwire/([%w_]+)%.lua$" or file:match "^scripts/pickwire/([%w_]+)/init%.lua$"
    if tool and tool ~= "init" then names[#names + 1] = "pickwire." .. tool end
  end
  errors.raise("module '%s' not found%s", name, errors.suggest(name, names))
end

---@param globals table
---@param folder string
---@param on_module fun(file: string)
local function add_require(globals, folder, on_module)
  local own = tables.copy(package)
  local loaded = { _G = globals, math = globals.math } ---@type table<string, any>
  globals.package, loaded.package = own, own
  for _, name in ipairs(LIBRARIES) do
    loaded[name] = globals[name]
  end
  own.loaded, own.preload = loaded, {}
  own.path = "./?.lua;./?/init.lua;" .. package.path:gsub(";%./%?[^;]*", "")
  own.searchers = searchers_for(globals, folder, on_module)

  local loading = {}
  function globals.require(name)
    if type(name) ~= "string" then errors.raise("require takes a module's name, not a %s", type(name)) end
    if loaded[name] then return loaded[name] end
    for _, search in ipairs(own.searchers) do
      local open, origin = search(name)
      if type(open) == "function" then
        if loading[name] then errors.raise("module '%s' requires itself, directly or through others", name) end
        loading[name] = true
        local _ <close> = setmetatable({}, { __close = function() loading[name] = nil end })
        local module = chunks.open_module(globals, name, open, origin)
        if module ~= nil then loaded[name] = module end
        if loaded[name] == nil then loaded[name] = true end
        return loaded[name], origin
      end
    end
    raise_missing(name, folder)
  end
end

---@param folder string Where `require` looks first.
---@param on_module? fun(file: string) Hears of each file that `require` reads or would have read.
---@return table globals
function environment.new(folder, on_module)
  local globals = tables.copy(_G)
  globals._G, globals.xpcall = globals, safe_xpcall
  for _, name in ipairs(LIBRARIES) do
    globals[name] = tables.copy(tracked[name] or {}, tables.copy(_G[name]))
  end
  globals.math = core.new_math()
  globals.math.randomseed(SEED)
  add_loaders(globals)
  add_require(globals, folder, on_module or function() end)
  return globals
end

---Strings have one metatable for the whole program. This makes their methods those of `globals.string`.
---@param globals table
---@param fallback? table Other globals, whose additions to `string` stay usable.
function environment.use_strings(globals, fallback)
  if fallback and fallback ~= globals then setmetatable(globals.string, { __index = fallback.string }) end
  getmetatable("").__index = globals.string
end

return environment
