-- `pickwire new DIR`
local command = require "pickwire.runtime.commands.common"
local core = require "pickwire.core"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"

local SETTINGS = [[
{
  "runtime.version": "Lua 5.4",
  "workspace.library": [%s],
  "workspace.checkThirdParty": false
}
]]

local NEXT_STEPS = [[
Wrote main.lua, main_test.lua and .luarc.json in %s. Next:
  pickwire %s
  pickwire test %s
]]

---@param word string
---@return string
local function for_shell(word)
  if not word:find "[^%w%._/\x80-\xFF-]" then return word end
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  local folder = path.absolute(line.operands[1])
  local files = {
    { "main.lua", core.embedded "scripts/pickwire/starter/main.lua" },
    { "main_test.lua", core.embedded "scripts/pickwire/starter/main_test.lua" },
    { ".luarc.json", SETTINGS:format(pw.json.encode(pw.resources .. "/stubs")) },
  }
  local function shown(name) return path.shown(path.join(folder, name)) end
  for _, file in ipairs(files) do
    if core.stat(path.join(folder, file[1])) then
      command.fail("'%s' exists already; nothing was written", shown(file[1]))
    end
  end
  command.attempt(pw.files.mkdir, folder)
  for _, file in ipairs(files) do
    command.attempt(pw.write, path.join(folder, file[1]), file[2])
  end
  io.stdout:write(NEXT_STEPS:format(path.shown(folder), for_shell(shown "main.lua"), for_shell(shown "main_test.lua")))
  return 0
end
