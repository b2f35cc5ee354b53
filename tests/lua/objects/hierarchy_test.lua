-- What objects take from their ancestors: transforms and clip planes.
local pw = require "pickwire"
local t = require "pickwire.test"

local function corners(object)
  return {
    object:to_world { 0, 0, 0 },
    object:to_world { 1, 0, 0 },
    object:to_world { 0, 1, 0 },
    object:to_world { 0, 0, 1 },
  }
end

t.case("shear comes before scale", function()
  local object = pw.add { shear = { 2, 3, 5 }, scale = { 10, 100, 1 } }
  t.equal(corners(object), { { 0, 0, 0 }, { 10, 0, 0 }, { 20, 100, 0 }, { 30, 500, 1 } })
end)

t.case("reparent keeps the shape under any stretch, mirror or squash", function()
  math.randomseed(7)
  local function vector(size)
    return { (math.random() - 0.5) * size, (math.random() - 0.5) * size, (math.random() - 0.5) * size }
  end
  local function add(parent)
    return pw.add { parent = parent, position = vector(9), rotation = vector(360), scale = vector(4) }
  end
  for round = 1, 200 do
    local from, to = add(add()), round % 3 > 0 and add(add()) or nil
    if round % 5 == 0 then from.scale = from.scale * { 1, 1, 0 } end
    local object = add(from)
    local before = corners(object)
    t.near(corners(object:reparent(to)), before, 1e-6)
  end
end)

t.case("reparent adds no shear where none is needed", function()
  local object = pw.add { rotation = { 10, 20, 30 }, scale = { 1, 2, 3 } }
  object:reparent(pw.add { rotation = { 50, 60, 70 }, scale = 3 })
  t.equal(object.shear, { 0, 0, 0 })
end)

t.case("reparent leaves alone what a parent does not hand down", function()
  local parent = pw.add { position = { 5, 6, 7 }, rotation = 90, scale = { 2, 3, 4 } }
  local handle, badge = pw.add { fixed_size = true, x = 1, scale = 20 }, pw.add { space = "screen", x = 30 }
  for _, object in ipairs { handle, badge } do
    local before = corners(object)
    t.near(corners(object:reparent(parent)), before)
  end
  t.near({ handle.scale, badge.position }, { { 20, 20, 20 }, { 30, 0, 0 } })
end)

t.case("every way to give a family a nineteenth clip plane is refused, and changes nothing", function()
  local plane = { point = { 0, 0, 0 }, normal = { 1, 0, 0 } }
  local one, six = { plane }, { plane, plane, plane, plane, plane, plane }
  local top = pw.add {}
  local middle = pw.add { parent = pw.add { parent = top, clip = six }, clip = six }
  local bottom = pw.add { parent = pw.add { parent = middle, clip = six } }
  local other = pw.add { clip = one }
  for _, attempt in ipairs {
    function() pw.add { parent = bottom, clip = one } end,
    function() bottom.clip = one end,
    function() top.clip = one end,
    function() top:set { name = "changed", clip = one } end,
    function() top.parent = other end,
    function() other:set { parent = bottom } end,
    function() other:reparent(bottom) end,
    function() middle:clone { parent = middle } end,
  } do
    t.raises(attempt, "hierarchy_test.lua", "18 clip planes")
  end
  t.equal({ #pw.all(), top.name, top.clip, top.parent, bottom.clip, other.parent }, { 6 })
  other:set { parent = bottom, clip = {} }
  t.frame()
end)

t.case("thousands of objects moved with their ancestors, in any order, are where those put them", function()
  local root = pw.add {}
  local groups, boxes = {}, {}
  for i = 1, 3000 do
    groups[i % 7] = groups[i % 7] or pw.add { parent = root }
    boxes[i] = pw.add { parent = groups[i % 7], mesh = "box", x = 2 * i }
  end
  t.frame()
  for i, box in ipairs(boxes) do
    box.z = i % 2
  end
  local rider = pw.add { parent = boxes[5], mesh = "box", z = 50 }
  groups[5].y, root.y = 10, 100
  for i, box in ipairs(boxes) do
    local hit = pw.raycast({ 2 * i, 500, i % 2 }, { 0, -1, 0 })
    t.near({ hit.object == box, hit.position.y }, { true, i % 7 == 5 and 110.5 or 100.5 })
  end
  t.equal({ pw.raycast({ 10, 500, 51 }, { 0, -1, 0 }).object, pw.stats().objects }, { rider, 3009 })
end)

t.case("the limit on ancestors covers the descendants of what is moved", function()
  local function chain(length)
    local top = pw.add {}
    local bottom = top
    for _ = 2, length do
      pw.add { parent = bottom }
      bottom = pw.add { parent = bottom }
    end
    return top, bottom
  end
  local _, foot = chain(5001)
  local head = chain(5001)
  t.raises(function() head.parent = foot end, "10000 ancestors")
  head.parent = foot.parent
  t.equal(head.parent, foot.parent)
end)
