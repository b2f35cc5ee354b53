-- `pickwire new DIR [--from EXAMPLE]`
local command = require "pickwire.app.commands.common"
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

---@alias pw.NewFile [string, string] Its path within the new folder, and its contents.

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
---@param folder string?
---@param prefix string What comes before the names of its files.
---@param files pw.NewFile[] To add them to.
---@return pw.NewFile[] files
local function read_files(folder, prefix, files)
  for _, entry in ipairs(command.attempt(pw.files.list, folder)) do
    local name, kind = prefix .. entry.name, not entry.name:find "^%." and entry.type
    if kind == "folder" then read_files(entry.path, name .. "/", files) end
    if kind == "file" then files[#files + 1] = { name, command.attempt(pw.read, entry.path) } end
  end
  return files
end

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  local folder = path.absolute(line.operands[1])
  local files = line.options.from and read_files(find_example(line.options.from), "", {}) or starter_files()
  files[#files + 1] = { ".luarc.json", SETTINGS:format(pw.json.encode(pw.resources .. "/stubs")) }
  local function shown(name) return path.shown(path.join(folder, name)) end
  for _, file in ipairs(files) do
    if core.stat(path.join(folder, file[1])) then
      command.fail("'%s' exists already; nothing was written", shown(file[1]))
    end
  end
  local names, steps = {}, { "pickwire " .. for_shell(shown "main.lua") }
  for i, file in ipairs(files) do
    local target = path.join(folder, file[1])
    command.attempt(pw.files.mkdir, path.folder(target))
    command.attempt(pw.write, target, file[2])
    names[i] = file[1]
    if file[1]:find "_test%.lua$" then steps[#steps + 1] = "pickwire test " .. for_shell(shown(file[1])) end
  end
  io.stdout:write(
    ("Wrote %s in %s. Next:\n  %s\n"):format(table.concat(names, ", "), path.shown(folder), table.concat(steps, "\n  "))
  )
  return 0
end
