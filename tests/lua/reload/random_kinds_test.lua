-- Random work on instances of random nested kinds, between random edits of those kinds. Whatever has happened, a save
-- that edits nothing and a save that fails must change nothing, and a clone and a saved file must equal the original.
-- usage: pickwire test random_kinds_test.lua [-- SEEDS]
local pw = require "pickwire"
local t = require "pickwire.test"

local random = math.random
local function one_of(list) return list[random(#list)] end

local COLORS, KINDS = { "red", "teal", "gold" }, { "a", "b", "c" }

---One line of a kind's function. A kind only makes those before it.
local function random_line(level, number)
  local name = random(4) > 1 and ("name = 'p%d', "):format(number) or ""
  local common = ("%sparent = %s, x = %d, color = %q"):format(name, one_of { "self", "last" }, number, one_of(COLORS))
  return one_of {
    ("last = pw.add { %s, mesh = %q }"):format(common, one_of { "box", "cone" }),
    ("last = pw.add { %s, data = { n = %d, list = { 1 } } }"):format(common, random(3)),
    ("last = pw.add { %s, mesh = pw.mesh.%s {} }"):format(common, one_of { "box", "cone" }),
    level > 1 and ("last = make.%s { %s }"):format(KINDS[random(level - 1)], common) or "self.y = self.y + 1",
    ("self.data.mark = %d"):format(random(2)),
    "pw.add({ parent = self, name = 'spare' }):remove()",
  }
end

local function source_of(kinds, fails)
  local lines = { 'local pw = require "pickwire"', "local make = {}", "pw.state.make = make" }
  for level, kind in ipairs(kinds) do
    local head = "make.%s = pw.kind(%q, { layer = %d, data = { hits = 0 } }, function(self)"
    lines[#lines + 1] = head:format(KINDS[level], KINDS[level], kind.layer)
    lines[#lines + 1] =
      "local last = self self:on('kind:hit', function(e) e:stop() self.data.hits = self.data.hits + 1 end)"
    table.move(kind, 1, #kind, #lines + 1, lines)
    lines[#lines + 1] = "end)"
  end
  lines[#lines + 1] = "make.c { name = 'declared' }"
  lines[#lines + 1] = fails and "pw.bind('k', 'no such action')" or ""
  return table.concat(lines, "\n")
end

local function text_of(value)
  if type(value) ~= "table" then return tostring(value) end
  local entries = {}
  for key, item in pairs(value) do
    entries[#entries + 1] = key .. "=" .. text_of(item)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

local function describe(object)
  local children = {}
  for i, child in ipairs(object.children) do
    children[i] = describe(child)
  end
  table.sort(children)
  local face = object.mesh and object.mesh:face_color(1)
  return text_of {
    name = object.name,
    kind = object.kind,
    position = object.position,
    color = object.color,
    layer = object.layer,
    data = object.data,
    mesh = object.mesh and tostring(face),
    handlers = #pw.handlers(object),
    children = children,
  }
end

local function describe_scene()
  local tops = {}
  for _, object in ipairs(pw.all()) do
    if not object.parent then tops[#tops + 1] = object.id .. describe(object) end
  end
  table.sort(tops)
  return table.concat(tops, "\n")
end

local WORK = {
  function() pw.state.make[one_of(KINDS)] { z = random(9) } end,
  function(object) pw.state.make[one_of(KINDS)] { parent = object } end,
  function(object) pw.add { parent = object, name = "mine" } end,
  function(object) object.color = one_of(COLORS) end,
  function(object) object.z = random(9) end,
  function(object) object:remove() end,
  function(object) return #pw.all() < 60 and object:clone() end,
  function(object) object.parent = nil end,
  function(object) return object.mesh and object.mesh:set_face_color(1, one_of(COLORS)) end,
  function(object) return object.data and object.data.list and table.insert(object.data.list, 2) end,
  function(object) pw.emit("kind:hit", nil, object) end,
}

local function edit_randomly(kinds, counter)
  local level = random(#kinds)
  local kind, copy = kinds[level], table.move(kinds, 1, #kinds, 1, {})
  kind = table.move(kind, 1, #kind, 1, { layer = random(4) == 1 and random(3) or kind.layer })
  if #kind > 0 and random(2) == 1 then table.remove(kind, random(#kind)) end
  if #kind < 4 then table.insert(kind, random(#kind + 1), (random_line(level, counter))) end
  copy[level] = kind
  return copy
end

---A part that has been moved out of an instance is made afresh in a copy, so such a copy has more.
local function is_whole(object)
  local core = require "pickwire.core"
  for _, instance in ipairs(core.instances_in(object) or {}) do
    for _, part in ipairs(core.describe_parts(instance)) do
      local above = part.object
      while above and above ~= object do
        above = above.parent
      end
      if part.object and not above then return false end
    end
  end
  return true
end

local function expect(actual, expected, what)
  local at = 1
  while at <= #expected and actual:byte(at) == expected:byte(at) do
    at = at + 1
  end
  at = math.max(at - 150, 1)
  t.equal(actual:sub(at, at + 300), expected:sub(at, at + 300), what)
end

local function check_copies(object, folder)
  local expected = describe(object)
  local copy = object:clone()
  expect(describe(copy), expected, "a clone")
  copy:remove()
  pw.save(folder .. "/copy.glb", object)
  copy = pw.load(folder .. "/copy.glb")
  t.near(copy.position, object:to_world { 0, 0, 0 })
  copy.position = object.position
  expect(describe(copy), expected, "a saved file")
  copy:remove()
end

for seed = 1, tonumber(arg[1]) or 12 do
  t.case("seed " .. seed, function()
    math.randomseed(seed)
    local kinds, folder = { { layer = 0 }, { layer = 0 }, { layer = 0 } }, t.folder()
    for counter = 1, 6 do
      kinds = edit_randomly(kinds, counter)
    end
    t.scene(source_of(kinds))
    for round = 7, 18 do
      for _ = 1, 6 do
        local object, choice = one_of { pw.add, table.unpack(pw.all()) }, random(#WORK + 3)
        if WORK[choice] then
          pw.undoable("work", object == pw.add and WORK[1] or WORK[choice], object)
        else
          one_of { pw.undo, pw.undo, pw.redo }()
        end
      end
      local before = describe_scene()
      t.ok(not t.edit(source_of(edit_randomly(kinds, round), true)))
      t.equal(#t.errors(), 0)
      expect(describe_scene(), before, "a failed save")
      t.ok(t.edit(source_of(kinds)))
      expect(describe_scene(), before, "a save that edits nothing")
      kinds = edit_randomly(kinds, round)
      t.ok(t.edit(source_of(kinds)))
      local object = one_of { false, table.unpack(pw.all()) }
      if object and is_whole(object) then check_copies(object, folder) end
    end
  end)
end
