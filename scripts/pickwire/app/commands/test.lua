-- `pickwire test FILE...`
local command = require "pickwire.app.commands.common"
local core = require "pickwire.core"
local environment = require "pickwire.runtime.environment"
local errors = require "pickwire.runtime.errors"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local quit = require "pickwire.runtime.quit"
local script = require "pickwire.app.script"
local testing = require "pickwire.app.testing"

---@param file string
---@param arguments string[]
---@return integer exit_code
local function run_file(file, arguments)
  local name, folder = path.shown(file), path.folder(file)
  local globals = environment.new(folder)
  globals.arg = { [0] = name, table.unpack(arguments) }
  testing.failures, quit.exit_code = 0, nil
  script.set_home(folder, globals)
  script.reset()

  local chunk, problem = environment.compile(file, globals)
  local ok, failure = false, { message = problem, traceback = "" }
  if chunk then
    ok, failure = errors.try(chunk, table.unpack(arguments))
  end
  if not ok then errors.show(failure) end
  local uncollected = #errors.take()
  if uncollected > 0 then
    testing.fail(("%s: %d error(s) that t.errors() did not collect"):format(name, uncollected))
  end
  local driver = package.loaded["pickwire.test"]
  if driver then driver.finish(name) end
  return (not ok or testing.failures > 0) and 1 or quit.exit_code or 0
end

---A folder stands for all the files named *_test.lua under it.
---@param file string
---@param found string[]
local function add_tests(file, found)
  if core.stat(file) ~= "folder" then return table.insert(found, file) end
  for _, entry in ipairs(pw.files.list(file)) do
    local inner = entry.type == "folder" and not entry.name:find "^%." and not core.read_link(entry.path)
    if inner or entry.name:find "_test%.lua$" then add_tests(entry.path, found) end
  end
end

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  local exit_code, files = 0, {}
  for _, operand in ipairs(line.operands) do
    local before = #files
    command.attempt(add_tests, path.absolute(operand), files)
    if #files == before then command.fail("there is no file named *_test.lua in '%s'", operand) end
  end
  core.open_headless_soon()
  script.at_start(function() pw.window.antialias = false end)
  for _, file in ipairs(files) do
    local code = run_file(file, line.arguments)
    if code ~= 0 then exit_code = code end
  end
  return exit_code
end
