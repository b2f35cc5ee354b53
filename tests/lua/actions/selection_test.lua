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
