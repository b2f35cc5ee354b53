-- Wherever angles are worked out from a rotation, they come out as a person would write them.
local pw = require "pickwire"
local t = require "pickwire.test"

local function corner(object) return object:to_world { 1, 2, 3 } end

local function any(reach)
  return { reach * (2 * math.random() - 1), reach * (2 * math.random() - 1), reach * (2 * math.random() - 1) }
end

t.case("a turn about one axis reads back as exactly that", function()
  for axis = 1, 3 do
    for degrees = -165, 180, 15 do
      local unit, angles = { 0, 0, 0 }, { 0, 0, 0 }
      unit[axis], angles[axis] = 1, degrees
      t.equal(
        { pw.quat(unit, degrees):euler(), pw.add({ rotation = pw.quat(unit, degrees) }).rotation },
        { angles, angles }
      )
    end
  end
end)

t.case("euler gives the angles nearest to those that it is shown", function()
  math.randomseed(3)
  for _ = 1, 300 do
    local angles = pw.vec3(any(700))
    t.near(pw.quat(angles):euler(angles + any(5)), angles, 1e-6)
  end
  t.equal(pw.quat({ 10, 90, 30 }):euler { 0, 80, 30 }, { 10, 90, 30 })
  t.equal(pw.quat({ 0, 1, 0 }, 10):euler { 0, 350, 0 }, { 0, 370, 0 })
end)

t.case("an animation by quaternion about Y changes only Y", function()
  local box = pw.add {}
  box:animate({ rotation = pw.quat({ 0, 1, 0 }, 170) }, 0.5)
  for _ = 1, 40 do
    t.frame()
    t.equal({ box.rotation.x, box.rotation.z }, { 0, 0 })
  end
  t.equal(box.rotation.y, 170)
end)

t.case("a turn about Y is one still after saving and loading", function()
  local path = t.folder() .. "/turned.glb"
  pw.save(path, pw.add { name = "turned", mesh = "box", rotation = { 0, 135, 0 } })
  t.near(pw.load(path).rotation, { 0, 135, 0 }, 1e-4)
end)

t.case("reparenting keeps the angles and the mirrored axis where it can", function()
  math.randomseed(4)
  local group = pw.add { position = { 1, 2, 3 } }
  for _ = 1, 200 do
    local rotation, scale = any(400), any(3)
    local object = pw.add({ rotation = rotation, scale = scale }):reparent(group)
    t.near(object.rotation, rotation, 1e-6)
    t.equal({ object.scale, object.shear }, { scale, { 0, 0, 0 } })
  end
  local turned = pw.add({ parent = pw.add { rotation = { 0, 60, 0 } }, rotation = { 0, 300, 0 } }):reparent(nil)
  t.equal(turned.rotation, { 0, 360, 0 })
  t.equal(pw.add({ parent = pw.add { scale = { 1, -1, 1 } } }):reparent(nil):properties(), { scale = { 1, -1, 1 } })
end)

t.case("what is squashed to a sheet or a line keeps its place when it is reparented", function()
  math.randomseed(5)
  for _, scale in ipairs { { 0, 2, 0 }, { 0, 0, -2 }, { 2, 0, 0 }, { 1, -1, 0 }, { 0, 0, 0 } } do
    for _ = 1, 20 do
      local object = pw.add { rotation = any(180), scale = scale }
      local before = corner(object)
      t.near(corner(object:reparent(pw.add { rotation = any(180), scale = any(2) })), before, 1e-6)
    end
  end
end)

t.case("an object can be given any axes in the world, and stays where it is", function()
  math.randomseed(6)
  for _ = 1, 100 do
    local object = pw.add { parent = pw.add { rotation = any(180), scale = { 1, -2, 3 }, position = any(5) }, x = 1 }
    local origin, x, y, z = object:to_world { 0, 0, 0 }, pw.vec3(any(2)), pw.vec3(any(2)), pw.vec3(any(2))
    object:set_axes(x, y, z)
    t.near({ corner(object), object:axes() }, { origin + x + y * 2 + z * 3, x, y, z }, 1e-6)
  end
  t.raises(
    function() pw.add({ parent = pw.add { scale = 0 } }):set_axes({ 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }) end,
    "scale of 0"
  )
end)
