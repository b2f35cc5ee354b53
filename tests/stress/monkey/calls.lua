-- One random use of the interface. The functions and properties are those of the running program, so a new one is
-- covered without being named here; a line below only helps the monkey get past its checks.
local core = require "pickwire.core"
local pw = require "pickwire"
local values = require "monkey.values"

local one_of, random = values.one_of, math.random

-- The kinds of the arguments, and how often the function is called where that is not 10.
local HINTS = {
  add = "new 150",
  find = "name",
  all = "name",
  pick = "x y pick 4",
  pick_all = "x y pick 2",
  pick_area = "area 4",
  raycast = "vector vector pick",
  view = "view_props 3",
  view_at = "x y 3",
  color_map = "colors index",
  measure_text = "text font",
  shader = "glsl reach 1",
  load = "model props 3",
  load_async = "model props fn 1",
  save = "model object 1",
  screenshot = "image shot 1",
  on = "event fn listening",
  kind = "name props fn",
  keep = "data 2",
  handlers = "object",
  action = "name fn",
  bind = "gesture fn binding",
  run = "name 30",
  undoable = "name fn 60",
  unrecorded = "fn",
  undo = "none 40",
  redo = "none 30",
  record = "record",
  emit = "custom data object",
  focus = "object",
  modal = "object 1",
  after = "seconds fn",
  every = "seconds fn 2",
  task = "fn",
  wait = "seconds",
  vec3 = "number number number",
  quat = "vector number",
  color = "color",
  read = "file 1",
  write = "file text 1",
  read_array = "file 1",
  write_array = "file array 1",
  read_table = "file 1",
  write_table = "file columns 1",
  watch = "file fn 1",
  properties = "none 1",
  raise = "text 1",
  suggest = "name tags 1",
  ["files.*"] = "file 1",
  ["json.encode"] = "data 3",
  ["json.decode"] = "json 3",
  ["clipboard.set"] = "text 1",
  ["array.zeros"] = "index index 1",
  ["array.stack"] = "array array 1",
  ["pw.Array:take"] = "indices 1",
  ["pw.Array:where"] = "comparison number 1",
  ["pw.Array:*"] = "index 1",
  ["mesh.new"] = "description 40",
  ["mesh.*"] = "shape 2",
  ["camera:set"] = "camera",
  ["camera:fit"] = "objects",
  ["camera:ray"] = "x y",
  ["camera:unproject"] = "x y plane",
  ["camera:*"] = "vector",
  ["pw.View:set"] = "view_props 5",
  ["pw.View:*"] = "object 4",
  ["window:set"] = "window 2",
  ["history:*"] = "none 1",
  ["selection:set"] = "objects",
  ["selection:list"] = "index",
  ["selection:*"] = "object",
  ["pw.Object:set"] = "props 100",
  ["pw.Object:clone"] = "props",
  ["pw.Object:remove"] = "none 30",
  ["pw.Object:reparent"] = "object 30",
  ["pw.Object:set_axes"] = "vector vector vector",
  ["pw.Object:has_tag"] = "name",
  ["pw.Object:on"] = "event fn",
  ["pw.Object:animate"] = "motion seconds easing",
  ["pw.Object:*"] = "vector",
  ["pw.Mesh:set"] = "description",
  ["pw.Mesh:set_vertex"] = "index vector 40",
  ["pw.Mesh:set_face_color"] = "indices color 20",
  ["pw.Mesh:set_face_data"] = "name indices number",
  ["pw.Mesh:face_data"] = "name index",
  ["pw.Mesh:set_vertex_data"] = "name indices number",
  ["pw.Mesh:vertex_data"] = "name index",
  ["pw.Mesh:faces_by_data"] = "name",
  ["pw.Mesh:tally"] = "name",
  ["pw.Mesh:flood"] = "index flood",
  ["pw.Mesh:extract"] = "parts",
  ["pw.Mesh:*"] = "index 5",
  ["pw.vec3:*"] = "vector share 2",
  ["pw.quat:*"] = "rotation share 2",
  ["pw.color:with_alpha"] = "share 2",
  ["pw.color:*"] = "color share 2",
  ["scope:add"] = "new 3",
  ["scope:*"] = "fn 3",
  ["event:*"] = "none 5",
}

local OUTSIDE = { quit = true, spawn = true } -- They act beyond the test's own folder and process.
local SINGLETONS = { camera = true, window = true, history = true, selection = true }

local calls = { tried = {}, succeeded = {} }
local menu = {} -- Each entry as many times as its weight.

-- `receiver` gives the value that a method is called on.
local function offer(name, fn, receiver)
  local hint = HINTS[name] or HINTS[name:match "^.*[.:]" and name:match "^.*[.:]" .. "*"] or ""
  local entry = { name = name, fn = fn, receiver = receiver }
  for kind in hint:gmatch "%a+" do
    entry[#entry + 1] = kind
  end
  for _ = 1, tonumber(hint:match "%d+") or 10 do
    menu[#menu + 1] = entry
  end
  calls.tried[name], calls.succeeded[name] = 0, 0
end

local function sorted_names(set)
  local names = {}
  for name in next, set do
    if type(name) == "string" and not name:find "^__" then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

-- A value's methods are named in its table, in its metatable's __index, or in a table that __index closes over.
local function methods_of(value)
  local index = (debug.getmetatable(value) or {}).__index
  local places, methods = { value, index }, {}
  for i = 1, type(index) == "function" and debug.getinfo(index, "u").nups or 0 do
    places[#places + 1] = select(2, debug.getupvalue(index, i))
  end
  for _, place in ipairs(places) do
    for name in next, type(place) == "table" and place or {} do
      local _, found = pcall(function() return value[name] end)
      methods[name] = type(found) == "function" and found or nil
    end
  end
  return methods
end

local function offer_methods(prefix, sample, receiver)
  local methods = methods_of(sample)
  assert(next(methods), "found no method of " .. prefix)
  for _, name in ipairs(sorted_names(methods)) do
    offer(prefix .. ":" .. name, methods[name], receiver or function() return values.recall(prefix) end)
  end
end

local function offer_functions(prefix, functions)
  for _, name in ipairs(sorted_names(functions)) do
    local value = functions[name]
    if SINGLETONS[name] then
      offer_methods(name, value, function() return value end)
    elseif type(value) == "function" and not OUTSIDE[name] then
      offer(prefix .. name, value)
    elseif type(value) == "table" and prefix == "" then
      offer_functions(name .. ".", value)
    end
  end
end

function calls.discover()
  offer_functions("", pw)
  local object, scope = pw.add { mesh = "box" }, pw.scope()
  for _, sample in ipairs { object, object.mesh, pw.vec3(), pw.quat(), pw.color "red", pw.main_view } do
    offer_methods(getmetatable(sample), sample)
  end
  offer_methods("pw.Array", pw.array {}, values.kinds.array) -- Not one of zeros, which may be huge.
  offer_methods("scope", scope)
  offer_methods("event", pw.emit "game:won")
  assert(calls.tried["pw.Object:remove"] and core.object_methods.remove)
  object:remove()
  scope:close()
end

local function keep(name, value)
  if type(value) == "userdata" then
    values.remember(value, getmetatable(value))
  elseif type(value) == "function" then
    values.remember(value, "canceller")
  elseif name == "scope" then
    values.remember(value, "scope")
  end
end

local function call()
  local entry = one_of(menu)
  local arguments, count = {}, 0
  if entry.receiver then
    arguments[1], count = random(40) == 1 and values.anything() or entry.receiver(), 1
  end
  for i = 1, #entry > 0 and #entry or random(0, 3) do
    count = count + 1
    arguments[count] = #entry > 0 and values.make(entry[i]) or values.anything()
  end
  if random(6) == 1 then count = random(0, count + 1) end
  calls.last, calls.tried[entry.name] = entry.name, calls.tried[entry.name] + 1
  keep(entry.name, (entry.fn(table.unpack(arguments, 1, count))))
  calls.succeeded[entry.name] = calls.succeeded[entry.name] + 1
end

local PROPERTIES = { object = pw.properties(), camera = pw.properties "camera", window = pw.properties "window" }

local function any_property()
  local owner = random(8) > 1 and "object" or one_of { "camera", "camera", "window" }
  local property = one_of(PROPERTIES[owner])
  calls.last = owner .. "." .. property.name
  return owner == "object" and (values.kinds.object() or pw.add {}) or pw[owner], property
end

local function assign()
  local owner, property = any_property()
  local roll = random(12)
  if roll == 1 then
    owner[property.name] = values.anything()
  elseif roll <= 3 then
    owner[property.name] = nil
  else
    owner[property.name] = values.for_property(property)
  end
end

local function read()
  local owner, property = any_property()
  keep(nil, owner[property.name])
end

local function look_inside()
  local object = values.kinds.object() or pw.add {}
  calls.last = "an object's fields"
  keep(nil, object.mesh)
  keep(nil, object.children[1])
  if type(object.data) == "table" then rawset(object.data, "count", random(3)) end
  return tostring(object), object.source
end

local function calculate()
  local a, b = values.recall(one_of { "pw.vec3", "pw.quat", "pw.color" }) or pw.vec3(), values.anything()
  calls.last = "arithmetic"
  keep(nil, random(2) == 1 and a * b or random(2) == 1 and a / b or a - b)
end

local function cancel()
  calls.last = "a function that was returned"
  return (values.recall "canceller" or os.time)()
end

local USES = { call, call, call, call, call, call, call, call, assign, assign, assign, assign, read, look_inside }

-- May raise.
function calls.make() (random(25) == 1 and one_of { calculate, cancel } or one_of(USES))() end

return calls
