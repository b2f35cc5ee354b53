-- What the ready-made tools share: one line switches a tool on, and it keeps its state while a reload repeats the line.
local arguments = require "pickwire.common.arguments"
local merge = require "pickwire.common.merge"
local pw = require "pickwire"

---A setting's choices, the first being the default; or its type and default.
---@alias pw.Setting string[]|{type: "boolean"|"string"|"color"|"size", default: any}

---A tool that is on. Its settings are its fields.
---@class pw.Tool
---@field stop fun() Switches it off.

---Sets a tool up. Returns its functions, and a function that hears the name of each setting that changes.
---@alias pw.ToolStart fun(scope: pw.Scope, settings: table): table, fun(name: string)?

---@class pw.RunningTool
---@field scope pw.Scope
---@field values table
---@field calls table[] The options of each call that keeps it on, oldest first.
---@field handle table

---@type table<string, pw.RunningTool>
local running = {}

---@param setting pw.Setting
local function or_default(setting, value)
  if value ~= nil then return value end
  return setting[1] or setting.default
end

---@param name string
---@param settings table<string, pw.Setting>
---@param types table<string, pw.OptionType>
---@param start pw.ToolStart
---@param options table
---@return pw.RunningTool
local function launch(name, settings, types, start, options)
  local tool = { scope = pw.scope { lasting = true }, values = {}, calls = {} }
  for key, setting in pairs(settings) do
    tool.values[key] = or_default(setting, options[key])
  end
  tool.scope:defer(function()
    if running[name] == tool then running[name] = nil end
  end)
  local methods, on_change = tool.scope:run(start, tool.scope, tool.values)
  function methods.stop() tool.scope:close() end
  tool.handle = setmetatable(methods, {
    __index = function(_, key)
      arguments.option(key, nil, types, name)
      return tool.values[key]
    end,
    __newindex = function(_, key, value)
      arguments.option(key, value, types, name)
      value = or_default(settings[key], value)
      if value == tool.values[key] then return end
      tool.values[key] = value
      if on_change and not tool.scope.closed then tool.scope:run(on_change, key) end
    end,
  })
  return tool
end

---Goes from the options of one call to those of another. A setting that is the same in both keeps its live value.
---@param tool pw.RunningTool
---@param settings table<string, pw.Setting>
local function redeclare(tool, settings, old, new)
  for key in pairs(settings) do
    local value, redeclared = merge.value(old[key], new[key], tool.values[key])
    if redeclared then tool.handle[key] = value end
  end
end

---Makes the function that switches a tool on. The tool runs for as long as the owner of any call to it lasts.
---@param name string
---@param settings table<string, pw.Setting>
---@param start pw.ToolStart
---@return fun(options?: table): any
return function(name, settings, start)
  local types = {}
  for key, setting in pairs(settings) do
    types[key] = setting.type or setting
  end
  return function(options)
    local call = arguments.options(options or {}, types, name)
    local tool = running[name] or launch(name, settings, types, start, call)
    local calls = tool.calls
    redeclare(tool, settings, calls[#calls] or call, call)
    running[name], calls[#calls + 1] = tool, call
    pw.scope():defer(function()
      local newest = calls[#calls]
      for i = #calls, 1, -1 do
        if calls[i] == call then table.remove(calls, i) end
      end
      if not calls[1] then return tool.scope:close() end
      redeclare(tool, settings, newest, calls[#calls])
    end)
    return tool.handle
  end
end
