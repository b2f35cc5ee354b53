-- Random scripts under random edits.
local pw = require "pickwire"
local t = require "pickwire.test"

local random_edit = dofile(pw.files.path "../objects/edits.lua")
local state = dofile(pw.files.path "../objects/state.lua")

local random = math.random
local function any(list) return list[random(#list)] end

-- Lua source for the values that a line may give each property.
local VALUES = {
  x = { "0", "1", "2", "-1" },
  y = { "0", "1", "-2" },
  color = { '"red"', '"teal"', '"gold"' },
  style = { '"solid"', '"solid_wire"' },
  scale = { "1", "2" },
  tags = { '{ "a" }', '{ "a", "b" }' },
}
local RICH_VALUES = setmetatable({
  name = { '"a"', '"b"', '"c"' },
  mesh = { '"box"', '"rect"', "pw.mesh.box {}", "shared" },
  data = { "{ n = 1 }", "{ n = 2, list = { 1 } }", "{ list = { 1, 2 }, f = function() end }", "7" },
  parent = { "o[1]", "o[2]", "o[#o]" },
  after = {
    "it.z = 1",
    'if it.mesh then it.mesh:set_face_color(1, "blue") end',
    "if it.mesh then it.mesh:set_vertex(1, { 1, 1, 1 }) end",
    "pcall(it.set, o[1] or it, { parent = it })",
    "it:clone { y = 3 }",
    "it = pw.load(MODEL, { parent = it })",
    'it = pw.load(MODEL, { x = 1 }); it.mesh:set_face_color(2, "blue")',
    "it:remove(); it = nil",
  },
}, { __index = VALUES })
local KEYS = { "x", "y", "color", "style", "scale", "tags", "name", "mesh", "mesh", "data", "parent", "after", "after" }

local model = t.write(t.folder() .. "/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\n")

local function source_of(lines)
  local text = { 'local pw = require "pickwire"; local o, shared, it = {}, pw.mesh.plane {}' }
  for _, line in ipairs(lines) do
    local fields = {}
    for key, value in pairs(line) do
      fields[#fields + 1] = key ~= "after" and ("%s = %s"):format(key, value) or nil
    end
    text[#text + 1] = ("it = pw.add { %s }; %s; o[#o + 1] = it"):format(table.concat(fields, ", "), line.after or "")
  end
  return (table.concat(text, "\n"):gsub("MODEL", ("%q"):format(model)))
end

local function change(line)
  local key = any(KEYS)
  line[key] = random(5) > 1 and any(RICH_VALUES[key]) or nil
end

local function mutate(lines)
  local choice = random(#lines > 0 and 5 or 1)
  if choice == 1 or choice == 2 and #lines < 6 then
    local line = { mesh = '"box"' }
    for _ = 1, random(0, 5) do
      change(line)
    end
    table.insert(lines, random(#lines + 1), line)
  elseif choice == 2 then
    table.remove(lines, random(#lines))
  elseif choice == 3 then
    local line = table.remove(lines, random(#lines))
    table.insert(lines, random(#lines + 1), line)
  else
    change(any(lines))
  end
  return source_of(lines)
end

local function picture()
  t.frame()
  local pixels = {}
  for i = 0, 48 * 32 - 1 do
    pixels[i + 1] = string.char(t.pixel(i % 48, i // 48))
  end
  return table.concat(pixels)
end

local function expect_state(expected, identities, note)
  local found = state(identities)
  for i = 1, math.max(#found, #expected) do
    t.equal(found[i], expected[i], ("%s\nobject %d"):format(note, i))
  end
end

local SEEDS = tonumber(arg[1]) or 4

for seed = 1, SEEDS do
  t.case("a reloaded scene equals a cold start, seed " .. seed, function()
    math.randomseed(seed)
    t.resize(48, 32)
    t.scene ""
    local lines, reloaded = {}, {}
    for i = 1, 25 do
      for _ = 1, random(3) do
        mutate(lines)
      end
      assert(t.edit(source_of(lines)))
      reloaded[i] = { source = source_of(lines), state = state(), picture = picture() }
    end
    for _, expected in ipairs(reloaded) do
      t.scene(expected.source)
      pw.window.antialias = false
      expect_state(expected.state, false, expected.source)
      t.ok(expected.picture == picture(), expected.source)
    end
  end)

  t.case("run-time changes survive what the edit does not touch, seed " .. seed, function()
    math.randomseed(seed)
    local lines, expected = {}, {} -- By line and property, as Lua source.
    for i = 1, 5 do
      lines[i], expected[i] = { name = ('"n%d"'):format(i) }, {}
    end
    t.scene(source_of(lines))
    local objects, reference = pw.all(), pw.add { overlay = true }
    local function value_of(source) return load("return " .. tostring(source))() end
    local function normal(key, source)
      reference[key] = value_of(source)
      return key == "tags" and table.concat(reference.tags) or reference[key]
    end
    for _ = 1, 150 do
      local i, key = random(5), KEYS[random(6)]
      local value = random(6) > 1 and any(VALUES[key]) or nil
      if random(2) == 1 then
        objects[i][key], expected[i][key] = value_of(value), value
      else
        if normal(key, value) ~= normal(key, lines[i][key]) then expected[i][key] = value end
        lines[i][key] = value
        assert(t.edit(source_of(lines)))
      end
      t.equal(pw.all(), objects)
      for line, object in ipairs(objects) do
        for name in pairs(VALUES) do
          t.equal(
            name == "tags" and table.concat(object.tags) or object[name],
            normal(name, expected[line][name]),
            name
          )
        end
      end
    end
  end)

  t.case("a failed run, and one that changes nothing, leave no trace, seed " .. seed, function()
    math.randomseed(seed)
    t.scene ""
    pw.action("edit", random_edit)
    local lines = {}
    for _ = 1, 40 do
      local source = mutate(lines)
      assert(t.edit(source))
      for _ = 1, random(4) do
        any { pw.undo, pw.redo, random_edit, function() pw.run "edit" end, function() pw.run "edit" end }()
      end
      local before = state(true)
      t.ok(not t.edit(mutate(lines) .. '\nerror("", 0)'))
      expect_state(before, true, "after a failed run")
      assert(t.edit(source))
      expect_state(before, true, source)
    end
  end)
end
