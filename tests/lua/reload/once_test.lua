-- How often a reload runs the script, since what it does outside the program cannot be taken back.
local pw = require "pickwire"
local t = require "pickwire.test"

local HEAD = 'local pw = require "pickwire"\nselect(1, ...)()\n'
local runs

local function open(source)
  runs = 0
  t.scene(HEAD .. source, function() runs = runs + 1 end)
  return pw.all()
end

local function edit(source)
  runs = 0
  assert(t.edit(HEAD .. source))
  return pw.all()
end

t.case("a line inserted before unnamed objects takes one run", function()
  local old = open "pw.add { x = 1 }\npw.add { x = 2 }\n"
  local new = edit "pw.add { x = 0 }\npw.add { x = 1 }\npw.add { x = 1.5 }\npw.add { x = 2 }\n"
  t.equal({ runs, new[2], new[4], new[1].x, new[3].x }, { 1, old[1], old[2], 0, 1.5 })
end)

t.case("so does a block that begins like the next one", function()
  local function block(x) return ("pw.add {\n  x = %d,\n}\n"):format(x) end
  local old = open(block(1) .. block(2))
  local new = edit(block(0) .. block(1) .. block(3) .. block(2))
  t.equal({ runs, new[2], new[4] }, { 1, old[1], old[2] })
end)

t.case("so does a new call of the script's own function, beside an edit elsewhere", function()
  local source = "local function crate(x) pw.add { x = x } end\n%scrate(1)\ncrate(2)\npw.add { y = %d }\n"
  local old = open(source:format("", 1))
  local new = edit(source:format("crate(0)\n", 2))
  t.equal({ runs, #new, new[2], new[3], new[4], new[4].y }, { 1, 4, old[1], old[2], old[3], 2 })
end)

t.case("a property inserted into a call is an edit of that object", function()
  local old = open "pw.add {\n  x = 1,\n}\npw.add { x = 2 }\n"
  local new = edit "pw.add {\n  x = 1,\n  y = 5,\n}\npw.add { x = 2 }\n"
  t.equal({ runs, new, new[1].y }, { 1, old, 5 })
end)

t.case("an inserted line still matches by order when the old object does not come", function()
  local old = open "local off = false\nif not off then pw.add { x = 1 } end\n"
  local new = edit "local off = false\noff = pw.add { x = 7 }\nif not off then pw.add { x = 1 } end\n"
  t.equal({ new, new[1].x }, { old, 7 })
end)

t.case("new items ahead of old ones in a loop take two runs, however many generations have them", function()
  local source = [[
    local function grow(parent, depth)
      for _, x in ipairs { %s } do
        local child = pw.add { parent = parent, x = x }
        if x == 2 and depth < 6 then grow(child, depth + 1) end
      end
    end
    grow(nil, 1)]]
  local old, kept = open(source:format "1, 2"), {}
  for _, object in ipairs(edit(source:format "8, 9, 1, 2")) do
    if object.x < 8 then kept[#kept + 1] = object end
  end
  t.equal({ runs, kept, #pw.all() }, { 2, old, 24 })
end)

-- For each new object, the place of the old one that it is, or 0.
local function matches(before, after, separator)
  local function source(xs)
    local lines = {}
    for i, x in ipairs(xs) do
      lines[i] = ("pw.add { x = %d }"):format(x)
    end
    return table.concat(lines, separator)
  end
  local places, found = {}, {}
  for i, object in ipairs(open(source(before))) do
    places[object] = i
  end
  for i, object in ipairs(edit(source(after))) do
    found[i] = places[object] or 0
  end
  assert(runs <= 2)
  return found
end

for seed = 1, 4 do
  t.case("how a script is broken into lines never changes what matches, seed " .. seed, function()
    math.randomseed(seed)
    for _ = 1, 25 do
      local before, after = {}, {}
      for x = 1, math.random(6) do
        before[x] = x
        if math.random(3) == 1 then after[#after + 1] = 10 + x end
        if math.random(6) > 1 then after[#after + 1] = math.random(5) == 1 and 20 + x or x end
      end
      t.equal(matches(before, after, "\n"), matches(before, after, " "), table.concat(after, " "))
    end
  end)
end
