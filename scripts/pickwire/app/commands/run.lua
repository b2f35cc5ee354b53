-- `pickwire`, `pickwire SCENE` and `pickwire MODEL`, in a window or with --headless.
local command = require "pickwire.app.commands.common"
local core = require "pickwire.core"
local loop = require "pickwire.runtime.loop"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local script = require "pickwire.app.script"
local stall = require "pickwire.app.stall"
local window = require "pickwire.runtime.window"

local HEADLESS_RATE = 60

---@return number rate The display's.
local function open_window()
  local rate, problem = core.open_window(pw.window.width, pw.window.height)
  if not rate then command.fail("%s", problem) end
  core.set_canvas(core.window_size())
  return rate --[[@as number]]
end

---@param file string
---@return string
local function title_for(file)
  local name = path.name(file)
  return ("%s - Pickwire"):format(name == "main.lua" and path.name(path.folder(file)) or name)
end

---@param report pw.ReloadReport
local function print_notice(report)
  io.stderr:write(("pickwire: reloaded: %s\n"):format(require("pickwire.app.devtools.notice").describe(report)))
end

---A frame later, so that the new picture does not wait for the notice's font and shaders.
---@param report pw.ReloadReport
local function show_notice(report)
  if report.leftovers[1] then print_notice(report) end
  loop.defer(function() require("pickwire.app.devtools.notice").show(report) end)
end

---@param file? string
---@param arguments string[]
local function open(file, arguments)
  if not file then
    script.open_module "pickwire.gallery"
  else
    script.open(file, table.unpack(arguments))
  end
end

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  local file = line.operands[1] and command.find_input(line.operands[1])
  local recording = line.options.record and path.absolute(line.options.record)
  if recording and (not file or script.is_model(file)) then command.misuse "--record needs a scene script" end
  if recording then command.protect_input(file, recording) end

  script.reset()
  local rate = line.options.headless and HEADLESS_RATE or open_window()
  command.start_graphics()
  if file then
    window.default_title = title_for(file)
    core.set_title(window.default_title)
  end
  if recording then command.attempt(require("pickwire.app.record").start, recording, file, line.arguments) end

  script.reload_on_save(line.options.headless and print_notice or show_notice)
  core.catch_signals()
  core.allow_interrupts(stall)
  loop.frame_start = core.clock()
  open(file, line.arguments)
  window.show()
  local exit_code = loop.run(rate, not line.options.headless)
  if recording then command.attempt(require("pickwire.app.record").stop) end
  if core.display_lost() then command.fail "the connection to the display was lost" end
  return exit_code
end
