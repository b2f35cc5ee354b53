-- `pickwire new DIR [--from EXAMPLE]`
local command = require "pickwire.runtime.commands.common"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"

local SETTINGS = [[
{
  "runtime.version": "Lua 5.4",
  "workspace.library": [%s],
  "workspace.checkThirdParty": false
}
]]

---@param word string
---@return string
local function for_shell(word)
  if not word:find "[^%w%._/\x80-\xFF-]" then return word end
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

---@alias pw.NewFile [string, string] Its name and its contents.

---@return pw.NewFile[]
local function starter_files()
  return {
    { "main.lua", core.embedded "scripts/pickwire/starter/main.lua" },
    { "main_test.lua", core.embedded "scripts/pickwire/starter/main_test.lua" },
  }
end

---@param name string
---@return string? folder It ends the command if there is none.
local function find_example(name)
  local examples, names = pw.resources .. "/examples", {}
  for _, entry in ipairs(core.stat(examples) and command.attempt(pw.files.list, examples) or {}) do
    if core.stat(entry.path .. "/main.lua") then
      if entry.name == name then return entry.path end
      names[#names + 1] = entry.name
    end
  end
  if not names[1] then command.fail("there are no examples in %s", examples) end
  local suggestion = errors.suggest(name, names)
  command.fail("there is no example '%s'%s\nThe examples: %s", name, suggestion, table.concat(names, ", "))
end

---Only the contents are taken, so the copy of a read-only example can be edited.
---@param name string
---@return pw.NewFile[]
local function example_files(name)
  local files = {}
  for _, entry in ipairs(command.attempt(pw.files.list, find_example(name))) do
    if entry.type == "file" and not entry.name:find "^%." then
      files[#files + 1] = { entry.name, command.attempt(pw.read, entry.path) }
    end
  end
  return files
end

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  local folder = path.absolute(line.operands[1])
  local files = line.options.from and example_files(line.options.from) or starter_files()
  files[#files + 1] = { ".luarc.json", SETTINGS:format(pw.json.encode(pw.resources .. "/stubs")) }
  local function shown(name) return path.shown(path.join(folder, name)) end
  for _, file in ipairs(files) do
    if core.stat(path.join(folder, file[1])) then
      command.fail("'%s' exists already; nothing was written", shown(file[1]))
    end
  end
  command.attempt(pw.files.mkdir, folder)
  local names, steps = {}, { "pickwire " .. for_shell(shown "main.lua") }
  for i, file in ipairs(files) do
    command.attempt(pw.write, path.join(folder, file[1]), file[2])
    names[i] = file[1]
    if file[1]:find "_test%.lua$" then steps[#steps + 1] = "pickwire test " .. for_shell(shown(file[1])) end
  end
  io.stdout:write(
    ("Wrote %s in %s. Next:\n  %s\n"):format(table.concat(names, ", "), path.shown(folder), table.concat(steps, "\n  "))
  )
  return 0
end
