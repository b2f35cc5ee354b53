-- The command line. The program calls the function at the end, and exits with what it returns.
local command = require "pickwire.app.commands.common"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local path = require "pickwire.runtime.path"

---@class pw.CommandLine
---@field command string
---@field operands string[]
---@field options table<string, any> A value, or true.
---@field arguments string[] For the script.

local USAGE = [[
Pickwire runs interactive 3D and 2D scenes that are written in Lua.

Usage:
  pickwire SCENE.lua [ARG...]        run a scene in a window, and reload it on every save
  pickwire MODEL                     inspect a model: OBJ, STL, PLY, OFF, glTF, GLB, 3MF, DAE, FBX,
                                     VTK (.vtk, .vtp, .vtu, .pvd), LAS, LAZ, PCD, XYZ or PTS
  pickwire                           browse the examples
  pickwire new DIR                   write a starter scene, its test and editor settings
  pickwire new DIR --from EXAMPLE    copy one of the examples, to edit it
  pickwire render SCENE|MODEL -o OUT.png [-- ARG...]
                                     draw one picture; needs no display
  pickwire info MODEL                print parts, counts and bounds as JSON
  pickwire test FILE... [-- ARG...]  run test files; needs no display

Options for a scene:
  --headless         run with no window, until pw.quit() or a signal
  --record FILE.lua  write the run's input as a test file that plays it again

Options for render:
  -o, --output FILE  the PNG to write
  --size WxH         its size in pixels (1280x720)
  --style STYLE      solid, wire, solid_wire, hidden_line or points, for every object
  --ids              draw the pick buffer: one colour for each object

  -h, --help         print this text
  --version          print the version

In a window: F1 lists the controls, F5 starts afresh, F12 inspects objects and opens a Lua console.
]]

local FLAG, VALUE = "flag", "value"
local SHORT = { ["-o"] = "--output", ["-h"] = "--help" }
local COMMANDS = {
  run = { options = { headless = FLAG, record = VALUE } },
  render = { operand = "a scene or a model", options = { output = VALUE, size = VALUE, style = VALUE, ids = FLAG } },
  info = { operand = "a model", options = {} },
  new = { operand = "a folder", options = { from = VALUE } },
  test = { operand = "test files", many = true, options = {} },
}

---Takes the option at `words[index]`, if the command has it.
---@param line pw.CommandLine
---@param words string[]
---@param index integer
---@return integer? next_index
local function take_option(line, words, index)
  local name, value = (SHORT[words[index]] or words[index]):match "^%-%-([^=]+)=?(.*)"
  local kind = COMMANDS[line.command].options[name]
  if not kind then return end
  if kind == VALUE and value == "" then
    index = index + 1
    value = words[index] or ""
    if value == "" then command.misuse("--%s needs a value", name) end
  elseif kind == FLAG and value ~= "" then
    command.misuse("--%s takes no value", name)
  end
  line.options[name] = kind == FLAG or value
  return index + 1
end

---@param line pw.CommandLine
---@param word string
local function take_other(line, word)
  local spec = COMMANDS[line.command]
  local long = SHORT[word] or word
  if line.command == "run" and line.operands[1] then
    table.insert(line.arguments, word)
  elseif long == "--help" or long == "--version" then
    line.options[long:sub(3)] = true
  elseif word:find "^%-." then
    local valid = { "--help", "--version" }
    for name in pairs(spec.options) do
      valid[#valid + 1] = "--" .. name
    end
    command.misuse("unknown option '%s'%s", word, errors.suggest(word, valid))
  elseif word == "" then
    command.misuse "a file's name is empty"
  elseif line.operands[1] and not spec.many then
    if line.command ~= "render" then
      command.misuse("%s takes only %s, not '%s' too", line.command, spec.operand, word)
    end
    table.insert(line.arguments, word)
  else
    table.insert(line.operands, word)
  end
end

---@param words string[]
---@return pw.CommandLine
local function parse(words)
  local named = words[1] ~= "run" and COMMANDS[words[1]] and words[1]
  local line = { command = named or "run", operands = {}, options = {}, arguments = {} }
  local index = named and 2 or 1
  while words[index] and words[index] ~= "--" do
    local after_option = take_option(line, words, index)
    if not after_option then take_other(line, words[index]) end
    index = after_option or index + 1
  end
  table.move(words, index + 1, #words, #line.arguments + 1, line.arguments)
  return line
end

---@param line pw.CommandLine
local function check_operands(line)
  local first, wanted = line.operands[1], COMMANDS[line.command].operand
  if wanted and not first then command.misuse("%s needs %s", line.command, wanted) end
  if line.command == "run" and first and first:find "^%a+$" and not core.stat(path.absolute(first)) then
    local suggestion = errors.suggest(first, { "info", "new", "render", "test", "--help", "--version" })
    command.misuse("'%s' is neither a command nor a file%s", first, suggestion)
  end
end

---@param words string[]
---@return integer exit_code
local function run(words)
  local line = parse(words)
  if line.options.help or line.options.version then
    io.stdout:write(line.options.help and USAGE or ("pickwire %s\n"):format(core.version))
    return 0
  end
  check_operands(line)
  core.set_folder(core.working_folder)
  require("pickwire.app.script").at_start(require "pickwire.app.startup")
  return require("pickwire.app.commands." .. line.command)(line)
end

---@param words string[]
---@return integer exit_code
return function(words)
  local ok, result = xpcall(run, debug.traceback, words)
  if ok then return result end
  local failure = type(result) == "table" and result or { message = result, exit_code = 1 }
  io.stderr:write("pickwire: ", failure.message, "\n")
  return failure.exit_code
end
