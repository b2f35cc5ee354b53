local pw = require "pickwire"
local t = require "pickwire.test"

t.case("the selection is a set in the order of selecting, with an event for each change", function()
  local a, b, c = pw.add {}, pw.add {}, pw.add {}
  local seen, selection = {}, pw.selection
  pw.on("selection", function(e) seen[#seen + 1] = e.objects end)
  selection:set { b, a, b }
  selection:set { b, a }
  selection:add(c)
  selection:add(c)
  selection:toggle(b)
  selection:remove { a, b }
  t.equal({ selection:has(c), selection:has(a), selection:has(nil) }, { true, false, false })
  selection:clear()
  selection:clear()
  t.equal(seen, { { b, a }, { b, a, c }, { a, c }, { c }, {} })
end)

t.case("a removed object leaves it", function()
  local a, b, seen = pw.add {}, pw.add {}, nil
  pw.selection:set { a, b }
  pw.on("selection", function(e) seen = e.objects end)
  a:remove()
  t.equal({ pw.selection:list(), pw.selection:has(a) }, { { b }, false })
  t.frame()
  t.equal(seen, { b })
  t.raises(function() pw.selection:add(a) end, "removed")
end)

t.case("what its handlers do is no part of the action that selected", function()
  local a = pw.add {}
  pw.on("selection", function() a.outline = pw.selection:has(a) end)
  pw.bind("a", function() pw.selection:add(a) end)
  t.key "a"
  t.equal({ a.outline, pw.undo() }, { true, false })
end)

t.case("mistakes are named", function()
  t.raises(function() pw.selection.clear() end, "colon")
  t.raises(function() pw.selection:add(nil) end, "must be an object")
  t.raises(function() pw.selection:set { 1 } end, "must be an object")
end)

t.case("a large selection notices a removal too", function()
  local objects, count = {}, nil
  for i = 1, 3000 do
    objects[i] = pw.add {}
  end
  pw.selection:set(objects)
  pw.on("selection", function(e) count = #e.objects end)
  t.frame(3)
  objects[7]:remove()
  t.frame()
  t.equal(count, 2999)
end)

t.case("a list can be cut short", function()
  local a, b, c = pw.add {}, pw.add {}, pw.add {}
  pw.selection:set { a, b, c }
  a:remove()
  t.equal({ pw.selection:list(1), pw.selection:list(0), pw.selection:list(5) }, { { b }, {}, { b, c } })
  t.raises(function() pw.selection:list(-1) end, "whole number")
end)

t.case("each event keeps the selection of its time, and a change that comes to nothing has none", function()
  math.randomseed(8)
  local objects, model, events, expected = {}, {}, {}, {}
  for i = 1, 6 do
    objects[i] = pw.add {}
  end
  pw.on("selection", function(e) events[#events + 1] = e end)
  local function change()
    local object, how = objects[math.random(6)], ({ "add", "remove", "toggle", "toggle", "set" })[math.random(5)]
    local others = {}
    for _, other in ipairs(model) do
      others[#others + 1] = other ~= object and other or nil
    end
    local is_member = #others < #model
    if how == "set" then
      model = { object }
    elseif is_member and how ~= "add" then
      model = others
    elseif not is_member and how ~= "remove" then
      model = table.move(others, 1, #others, 1, { [#others + 1] = object })
    end
    pw.selection[how](pw.selection, object)
  end
  local function ids(list)
    local text = ""
    for _, object in ipairs(list) do
      text = text .. " " .. object.id
    end
    return text
  end
  for _ = 1, 1000 do
    local before = ids(model)
    pw.undoable("select", function()
      for _ = 1, math.random(3) do
        change()
      end
    end)
    if ids(model) ~= before then expected[#expected + 1] = ids(model) end
  end
  for i, e in ipairs(events) do
    events[i] = ids(e.objects)
  end
  t.equal(events, expected)
end)
