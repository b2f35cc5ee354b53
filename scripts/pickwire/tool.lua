-- What the ready-made tools share: one line switches a tool on, and it keeps its state while a reload repeats the line.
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

local TYPES = {
  boolean = { name = "true or false", test = function(value) return type(value) == "boolean" end },
  string = { name = "a string", test = function(value) return type(value) == "string" end },
  color = { name = "a colour", test = function(value) return pcall(pw.color, value) end },
  size = {
    name = "a number above 0",
    test = function(value) return math.type(value) and value > 0 and value < 1e15 end,
  },
}

---@param names table A list of names, or a table whose keys are the names.
---@return string
local function listed(names)
  local list = {}
  for key, name in pairs(names) do
    list[#list + 1] = math.type(key) and name or key
  end
  table.sort(list)
  return "'" .. table.concat(list, "', '") .. "'"
end

---@param name string
---@param settings table<string, pw.Setting>
---@return string? problem
local function check(name, settings, key, value)
  local setting = settings[key]
  if not setting then return ("%s has no setting '%s'; it has %s"):format(name, tostring(key), listed(settings)) end
  if value == nil then return nil end
  local kind = TYPES[setting.type]
  if kind and kind.test(value) then return nil end
  if kind then return ("%s: '%s' must be %s, got %s"):format(name, key, kind.name, tostring(value)) end
  for _, choice in ipairs(setting) do
    if value == choice then return nil end
  end
  return ("%s: '%s' must be one of %s, got '%s'"):format(name, key, listed(setting), tostring(value))
end

---@param setting pw.Setting
local function or_default(setting, value)
  if value ~= nil then return value end
  return setting[1] or setting.default
end

---@param name string
---@param settings table<string, pw.Setting>
---@param start pw.ToolStart
---@param options table
---@return pw.RunningTool
local function launch(name, settings, start, options)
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
      if not settings[key] then pw.raise("%s", check(name, settings, key)) end
      return tool.values[key]
    end,
    __newindex = function(_, key, value)
      local problem = check(name, settings, key, value)
      if problem then pw.raise("%s", problem) end
      value = or_default(settings[key], value)
      if value == tool.values[key] then return end
      tool.values[key] = value
      if on_change and not tool.scope.closed then tool.scope:run(on_change, key) end
    end,
  })
  return tool
end

---As a reload does for objects: what the script has changed takes the new value, and all else stays as it is.
---@param tool pw.RunningTool
---@param settings table<string, pw.Setting>
local function merge(tool, settings, old, new)
  for key in pairs(settings) do
    if old[key] ~= new[key] then tool.handle[key] = new[key] end
  end
end

---Makes the function that switches a tool on. The tool runs for as long as the owner of any call to it lasts.
---@param name string
---@param settings table<string, pw.Setting>
---@param start pw.ToolStart
---@return fun(options?: table): any
return function(name, settings, start)
  return function(options)
    if type(options or {}) ~= "table" then pw.raise("%s takes a table of settings", name) end
    local call = {}
    for key, value in pairs(options or {}) do
      local problem = check(name, settings, key, value)
      if problem then pw.raise("%s", problem) end
      call[key] = value
    end
    local tool = running[name] or launch(name, settings, start, call)
    local calls = tool.calls
    merge(tool, settings, calls[#calls] or call, call)
    running[name], calls[#calls + 1] = tool, call
    pw.scope():defer(function()
      local newest = calls[#calls]
      for i = #calls, 1, -1 do
        if calls[i] == call then table.remove(calls, i) end
      end
      if not calls[1] then return tool.scope:close() end
      merge(tool, settings, newest, calls[#calls])
    end)
    return tool.handle
  end
end
