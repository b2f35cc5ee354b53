-- A monkey uses the whole interface, rightly and wrongly, from every place where a script's code can run.
-- For a longer run: pickwire test FILE -- ROUNDS [FIRST_SEED] [loose]
-- A run is the same every time. "loose" gives that up, and lets threads and the garbage collector keep their own time.
local calls = require "monkey.calls"
local checks = require "monkey.checks"
local core = require "pickwire.core"
local error_card = require "pickwire.app.devtools.error_card"
local exact = require "monkey.exact"
local pw = require "pickwire"
local t = require "pickwire.test"
local values = require "monkey.values"

local ROUNDS, FIRST_SEED = tonumber(arg[1]) or 3, tonumber(arg[2]) or 1
local STEPS = 2500 -- In a round.
local DEEPEST, MOST_OBJECTS = 4, 60

local kinds, one_of, random = values.kinds, values.one_of, math.random
local steps, depth, allowance = 0, 0, 0 -- The allowance ends chains of handlers that call each other.
local faults

-- A click on a line of the developer tools would start an editor.
function core.spawn() return nil, "the monkey starts no programs" end

-- Being refused is fine. Tripping up the library's own code is not.
local function judge(message)
  message = type(message) == "string" and message:match "[^\n]*" or ""
  if message:find "^pickwire/" or message:find "attempt to" and not message:find "/monkey/" then
    faults[("%s: %s"):format(calls.last, message)] = true
  end
end

local function judge_errors()
  for _, message in ipairs(t.errors()) do
    judge(message)
  end
end

local function use()
  steps, allowance = steps + 1, allowance - 1
  local ok, message = pcall(calls.make)
  exact.note(calls.last, ok)
  if not ok then judge(message) end
end

-- The body of every handler, action, timer, task, finaliser and metamethod.
function values.on_call(event)
  if depth >= DEEPEST or allowance <= 0 then return end
  if type(event) == "table" and rawget(event, "type") then values.remember(event, "event") end
  depth = depth + 1
  local _ <close> = setmetatable({}, { __close = function() depth = math.max(depth - 1, 0) end })
  for _ = 1, random(3) do
    use()
  end
  if random(40) == 1 then collectgarbage() end -- Finalisers run here, inside whatever has called.
  if random(25) == 1 then error "on purpose" end
  return random(2) == 1
end

local function in_finaliser()
  setmetatable({}, { __gc = function() pcall(values.on_call) end })
end

local function in_coroutine()
  local thread = coroutine.create(values.on_call)
  coroutine.resume(thread)
  if random(2) == 1 then coroutine.close(thread) end
end

local SCENE = [[
  local pw = require "pickwire"
  for i = 1, %d do
    pw.add { name = i < 3 and "a" or nil, mesh = "%s", x = i - %d, tags = { "a" }, draggable = true, data = { i } }
  end
  pw.add { name = "b", mesh = pw.mesh.torus { segments = %d, rings = 4 }, y = 1, parent = pw.find "a" }
  for _ = 1, 5 do select(1, ...)() end
]]

local function scene_source() return SCENE:format(random(0, 5), kinds.builtin(), random(3), random(3, 5)) end

local function pointer(action)
  return function() action(kinds.x(), kinds.y(), kinds.how()) end
end

local SURROUNDINGS = {
  pointer(t.press),
  pointer(t.release),
  pointer(t.click),
  pointer(t.double_click),
  function() t.move(kinds.x(), kinds.y()) end,
  function() t.drag(kinds.x(), kinds.y(), kinds.x(), kinds.y(), kinds.how()) end,
  function() t.wheel(kinds.x(), kinds.y(), kinds.number()) end,
  function() t.key(kinds.key()) end,
  function() t.edit(scene_source()) end,
  function() one_of { t.exit, t.blur, t.frame, t.reload, core.refine, collectgarbage }() end,
  function()
    if random(2) == 1 then return t.text(kinds.text()) end
    t.resize(one_of { 0, 1, 33, values.WIDTH, values.WIDTH }, one_of { 0, 7, values.HEIGHT }, one_of { 1, 1, 1.25, 2 })
  end,
}

local function thin_out()
  local objects = pw.all()
  for _ = MOST_OBJECTS, #objects do
    local object = one_of(objects)
    if not object.removed then object:remove() end
  end
  for _, object in ipairs(pw.all()) do
    values.remember(object, "pw.Object")
  end
end

local function step()
  allowance, depth = 12, 0
  local roll = random(100)
  if roll > 6 then return use() end
  if roll > 4 then return in_coroutine() end
  if roll > 2 then return in_finaliser() end
  steps, calls.last = steps + 1, "a frame"
  assert(xpcall(one_of(SURROUNDINGS), debug.traceback))
  thin_out()
  exact.note(calls.last, #pw.all())
  judge_errors()
end

local function open_scene()
  t.scene(scene_source(), values.on_call) -- From here on, paths start in a folder of the test's own.
  t.resize(values.WIDTH, values.HEIGHT, 1)
  t.write("wave.glsl", "uniform float amount;\nvec3 displace(vec3 p) { return p + 0.1 * sin(amount * p.yzx); }")
  t.write("tint.glsl", "vec4 surface(Surface s) { if (s.uv.x > 0.5) discard; return s.color; }")
  t.write("broken.glsl", "vec4 surface(Surface s) { return }")
  t.write("note.txt", "a note")
  pw.screenshot "image.png"
  t.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 1\no p\nf 1 2 3\no q\nf 2 4 3\nl 1 4\n")
end

if arg[3] ~= "loose" then exact.take_charge() end
calls.discover()

for seed = FIRST_SEED, FIRST_SEED + ROUNDS - 1 do
  t.case("seed " .. seed, function()
    if arg[1] then io.stderr:write("seed ", seed, "\n") end -- So that a crash can be found again.
    math.randomseed(seed)
    faults, allowance, values.wildness = {}, 0, ({ 0, 0.02, 0.15 })[seed % 3 + 1]
    if seed % 3 == 0 then values.forget() end -- Otherwise the last round's leftovers are misused too.
    open_scene()
    local last = steps + STEPS
    while steps < last do
      step()
    end
    allowance = 0
    collectgarbage()
    t.resize(values.WIDTH, values.HEIGHT, 1)
    pw.window:set { antialias = false, simplify = false }
    judge_errors()
    error_card.show(nil) -- Its text names folders that differ from run to run.
    exact.note("the picture", table.concat(checks.shortcuts_change_nothing(), " "))
    pw.camera:set { position = { 4, 3, 7 }, target = { 0, 0, 0 }, up = { 0, 1, 0 }, fov = 45, height = 7 }
    checks.picks_equal_the_picture()
    t.equal(faults, {})
  end)
  allowance = 0
end

local never = {}
for name, count in pairs(calls.succeeded) do
  never[#never + 1] = count == 0 and name or nil
end
table.sort(never)
if arg[1] then
  print(("%d steps, trace %s; never called rightly: %s"):format(steps, exact.trace(), table.concat(never, " ")))
end
