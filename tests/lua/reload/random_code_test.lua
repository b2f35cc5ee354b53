-- Random inputs and saves against a model of one rule: after any save, the next input runs the new code on every
-- object, and past results stay.
-- usage: pickwire test tests/lua/reload/random_code_test.lua [-- ROUNDS [FIRST_SEED]]
--
-- The model is the script as a list of makers, each a list of handlers, and a list of the objects that they have made.
-- It knows a handler by its table, and never looks at the source. A maker is a plain function, one in a module, or a
-- kind, which may have an instance of another kind as its part.
local pw = require "pickwire"
local t = require "pickwire.test"

local ROUNDS, FIRST_SEED, STEPS = tonumber(arg[1] or 12), tonumber(arg[2] or 1), 45
local random = math.random

local function any(list) return list[random(#list)] end

local function shuffle(list)
  for i = #list, 2, -1 do
    local j = random(i)
    list[i], list[j] = list[j], list[i]
  end
end

-- The script.

local EVENTS = { "my:poke", "my:poke", "my:poke", "my:prod", "my:push" }

local function new_handler(model)
  model.handlers = model.handlers + 1
  return { name = "h" .. model.handlers, event = any(EVENTS), version = 1, gap = any { " ", " ", "\n" } }
end

local function new_model()
  local model = { handlers = 0, step = 1, rate = 1, blank_lines = 0, makers = {}, objects = {}, undone = {}, calls = 0 }
  for i, form in ipairs { "plain", "plain", "module", "kind", "kind", "kind" } do
    local maker = { name = "m" .. i, form = form, part = i > 4 and model.makers[i - 1] or nil, version = 1 }
    for j = 1, random(3) do
      maker[j] = new_handler(model)
    end
    model.makers[i] = maker
  end
  return model
end

-- A handler reports its own code, a top-level constant, a top-level counter that they all share, a method of the
-- object's data and, except in a kind, a variable of the call that made it.
local HANDLER = 'self:on("%s", function() shared.calls, own = shared.calls + 1, own + 1 '
  .. 'log(self, "%s", %d, STEP, shared.calls, self.data.meter:rate(), %s) end)'

local function maker_source(maker)
  local text = "local own = 0 self.data.meter = Meter.new() "
  for _, handler in ipairs(maker) do
    local own = maker.form == "kind" and "0" or "own"
    text = text .. HANDLER:format(handler.event, handler.name, handler.version, own) .. handler.gap
  end
  if maker.form == "kind" then
    local part = maker.part and ('kinds.%s { parent = self, name = "part" }'):format(maker.part.name) or ""
    local head = 'kinds.%s = pw.kind("%s", { data = { edition = %d } }, function(self) %s %s end)'
    return head:format(maker.name, maker.name, maker.version, text, part)
  end
  local body = "local self = pw.add { data = {}, tooltip = function() return %d end } %s return self end"
  return ("function makers.%s() " .. body):format(maker.name, maker.version, text)
end

local HEAD = [[
local pw, common = require "pickwire", require "common"
local STEP <const>, shared, Meter, log = %d, common.shared, common.Meter, common.log
local makers, kinds = common.makers, common.makers
]]

local COMMON = [[
local pw = require "pickwire"
local Meter = {}
Meter.__index = Meter
function Meter.new() return setmetatable({}, Meter) end
function Meter:rate() return %d end
local function log(object, name, version, ...)
  table.insert(pw.state.log, table.concat({ object.id, name, version, ... }, " "))
  object.x = object.x + version
end
return { Meter = Meter, log = log, shared = { calls = 0 }, makers = {} }
]]

local function write(model, folder, ending)
  local main, module = { ("\n"):rep(model.blank_lines), HEAD:format(model.step) }, { HEAD:format(model.step) }
  for _, maker in ipairs(model.makers) do
    table.insert(maker.form == "module" and module or main, maker_source(maker) .. (#maker % 2 == 0 and "\n" or " "))
  end
  main[#main + 1] = 'require "module" pw.action("place", function() return makers[pw.state.choice] {} end) '
  t.write(folder .. "/common.lua", COMMON:format(model.rate))
  t.write(folder .. "/module.lua", table.concat(module))
  return t.write(folder .. "/main.lua", table.concat(main) .. (ending or ""))
end

-- The objects.

local function record(object, maker)
  local handlers = maker.form ~= "kind" and table.move(maker, 1, #maker, 1, {}) or nil
  local part = maker.part and record(object.children[1], maker.part)
  return { object = object, id = object.id, maker = maker, handlers = handlers, own = 0, x = 0, part = part }
end

---Sends an event to one object, and adds what should happen to `expected`. It bubbles to the object's parents.
local function expect(model, entry, event, expected)
  for _, handler in ipairs(entry.handlers or entry.maker) do
    if handler.event == event then
      local run = handler.last_run or model -- One that is gone goes on with its old code and its run's variables.
      run.calls, entry.own, entry.x = run.calls + 1, entry.own + 1, entry.x + handler.version
      local own = entry.handlers and entry.own or 0
      local line = { entry.id, handler.name, handler.version, run.step, run.calls, model.rate, own }
      expected[#expected + 1] = table.concat(line, " ")
    end
  end
end

local function poke(model, entry, parents)
  local event, expected, chain = any(EVENTS), {}, { entry, table.unpack(parents) }
  for _, listener in ipairs(chain) do
    expect(model, listener, event, expected)
  end
  pw.state.log = {}
  pw.emit(event, {}, entry.object)
  t.equal(pw.state.log, expected)
  t.equal(entry.object.x, entry.x)
  t.equal(entry.handlers and entry.object.tooltip() or entry.object.data.edition, entry.maker.version)
  if entry.part then poke(model, entry.part, chain) end
end

local function place(model)
  local maker = any(model.makers)
  pw.state.choice = maker.name
  model.undone = {}
  table.insert(model.objects, record(pw.run "place", maker))
end

local function undo(model)
  t.equal(pw.undo(), #model.objects > 0)
  model.undone[#model.undone + 1] = table.remove(model.objects)
end

local function redo(model)
  t.equal(pw.redo(), #model.undone > 0)
  model.objects[#model.objects + 1] = table.remove(model.undone)
end

-- The edits. Where a maker has several handlers of one event, a save changes either their order or their code. Doing
-- both leaves no sure counterparts, which counterparts_test.lua covers.

local EDITS = {
  function(model, maker) table.insert(maker, random(#maker + 1), new_handler(model)) end,
  function(_, maker) shuffle(maker) end,
  function(model, maker)
    if #maker > 1 then table.remove(maker, random(#maker)).last_run = model.run end
  end,
  function(_, maker)
    for _, handler in ipairs(maker) do
      handler.version = handler.version + random(0, 1)
    end
  end,
  function(_, maker)
    for _, handler in ipairs(maker) do
      handler.gap = any { " ", "\n", " -- A comment.\n\n" }
    end
  end,
}

local function count_events(maker)
  local counts = {}
  for _, handler in ipairs(maker) do
    counts[handler.event] = (counts[handler.event] or 0) + 1
  end
  return counts
end

local function edit(model, maker)
  local before = count_events(maker)
  any(EDITS)(model, maker)
  local after = count_events(maker)
  for _, handler in ipairs(maker) do
    if before[handler.event] == 1 and after[handler.event] == 1 then handler.version = handler.version + 1 end
  end
end

local function count_gone(model)
  local count = 0
  for _, list in ipairs { model.objects, model.undone } do
    for _, entry in ipairs(list) do
      for _, handler in ipairs(entry.handlers or {}) do
        count = count + (handler.last_run and 1 or 0)
      end
    end
  end
  return count
end

local function save(model, folder)
  model.run = { step = model.step, calls = model.calls }
  for _, maker in ipairs(model.makers) do
    if random(2) == 1 then edit(model, maker) end
    maker.version = maker.version + random(0, 1)
  end
  if random(3) == 1 then shuffle(model.makers) end
  model.step, model.rate, model.blank_lines, model.calls = random(9), random(9), random(0, 3), 0
  write(model, folder)
  t.equal({ t.reload() }, { true })
  local listed = 0
  for line in t.notice():gmatch "not updated[^\n]*" do
    t.ok(line:find "is gone" or line:find "no sure match", line)
    listed = listed + (line:match "(%d+) of them" or 1)
  end
  t.equal(listed, count_gone(model))
end

local function save_broken(model, folder)
  write(setmetatable({ step = 0, rate = 0 }, { __index = model }), folder, "error()")
  t.ok(not t.reload())
end

for seed = FIRST_SEED, FIRST_SEED + ROUNDS - 1 do
  t.case("seed " .. seed, function()
    math.randomseed(seed)
    local model, folder = new_model(), t.folder()
    t.ok(t.open(write(model, folder)))
    for _ = 1, STEPS do
      local is_broken = random(30) == 1
      local act = is_broken and save_broken or any { place, place, place, undo, undo, redo, redo, save, save }
      act(model, folder)
      for _, entry in ipairs(model.objects) do
        poke(model, entry, {})
      end
    end
  end)
end
