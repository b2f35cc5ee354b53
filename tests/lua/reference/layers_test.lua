-- The built-in modules depend one way: core, common, runtime, pw, tools, app. No `require` goes up or closes a cycle.
local core = require "pickwire.core"
local t = require "pickwire.test"

local LAYERS = { "core", "common", "runtime", "pw", "tools", "app" }
local RANKS = { core = 1, common = 2, runtime = 3, [""] = 4, app = 6, gallery = 6, test = 6, starter = 6 }
local RUNTIME, TOOLS, APP = 3, 5, 6

local function rank(name)
  if name == "pickwire.ui.test" then return APP end
  return RANKS[name:match "^pickwire%.?([^.]*)"] or TOOLS
end

---The modules that a source requires, anywhere in it. `require("prefix." .. name)` stands for all with that prefix.
local function required(source, sources)
  local names = {}
  for name in source:gsub("%-%-[^\n]*", ""):gmatch "require[%s(,]*[\"'](pickwire[%w_.]*)" do
    for other in pairs(name:find "%.$" and sources or { [name] = true }) do
      if other:sub(1, #name) == name then names[#names + 1] = other end
    end
  end
  return names
end

local function faults_in(sources)
  local faults, done, trail = {}, {}, {}
  local function visit(name)
    if trail[name] then return table.insert(faults, "cycle: " .. table.concat(trail, " > ", trail[name])) end
    if done[name] then return end
    trail[#trail + 1], trail[name] = name, #trail + 1
    for _, other in ipairs(required(sources[name] or "", sources)) do
      local from, to = rank(name), rank(other)
      -- A tool uses nothing of the engine that a script could not, other than the plain functions in common/.
      if to > from or from == TOOLS and (to == RUNTIME or other == "pickwire.core") then
        faults[#faults + 1] = ("%s (%s) requires %s (%s)"):format(name, LAYERS[from], other, LAYERS[to])
      end
      visit(other)
    end
    trail[#trail], trail[name], done[name] = nil, nil, true
  end
  for name in pairs(sources) do
    visit(name)
  end
  return faults
end

t.case("the built-in modules depend one way", function()
  local sources = {}
  for _, file in ipairs(core.embedded_files()) do
    local name = file:gsub("/init%.lua$", ".lua"):match "^scripts/(pickwire.*)%.lua$"
    if name then sources[name:gsub("/", ".")] = core.embedded(file) end
  end
  t.ok(#required(sources.pickwire, sources) > 10)
  t.equal(faults_in(sources), {})
end)

t.case("an upward require and a cycle are found, inside functions too", function()
  local lazy = "return function() return require(%s) end"
  local upward = faults_in { ["pickwire.runtime.a"] = lazy:format "'pickwire'" }
  t.equal(upward, { "pickwire.runtime.a (runtime) requires pickwire (pw)" })
  t.equal(#faults_in { ["pickwire.a"] = 'require "pickwire.runtime.a"' }, 1)
  local cycle =
    faults_in { ["pickwire.a"] = lazy:format "'pickwire.b.' .. c", ["pickwire.b.c"] = "require 'pickwire.a'" }
  t.ok(#cycle == 1 and cycle[1]:find "^cycle: ")
end)
