-- Each kind of pick, straight after the camera has moved.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local X, Y, AREA = 420, 360, { 340, 160, 400, 400 }
local LASSO = { { 340, 160 }, { 740, 200 }, { 500, 360 }, { 740, 560 }, { 340, 520 } }

local function after_a_move(make, query)
  return function(size)
    make(size)
    return function(round)
      scenes.look(round + 1)
      query()
    end
  end
end

local function area(options)
  return function() pw.pick_area(options) end
end

return function(bench)
  local function on_boxes(name, query) bench(name, "objects", 100, 100000, after_a_move(scenes.boxes, query)) end
  local function on_mesh(name, query) bench(name, "triangles", 2000, 2000000, after_a_move(scenes.torus, query)) end
  on_boxes("pick", function() pw.pick(X + 200, Y) end)
  on_boxes("pick_all", function() pw.pick_all(X + 200, Y) end)
  on_boxes("raycast", function() pw.raycast(pw.camera:ray(X + 200, Y)) end)
  on_boxes("lasso", area { lasso = LASSO })
  on_boxes("box, through", area { rect = AREA, through = true })
  on_boxes("box, inside", area { rect = AREA, inside = true })
  on_mesh("pick a face", function() pw.pick(X, Y) end)
  on_mesh("snap to a vertex", function() pw.pick(X, Y, { radius = 10, element = "vertex" }) end)
  for _, element in ipairs { "face", "edge", "vertex" } do
    on_mesh("box of each " .. element, area { rect = AREA, element = element })
  end
  local function on_cloud(name, query) bench(name, "points", 10000, 10000000, after_a_move(scenes.cloud, query)) end
  on_cloud("pick a point", function() pw.pick(X + 200, Y, { radius = 4 }) end)
  on_cloud("lasso of points, through", area { lasso = LASSO, element = "vertex", through = true, array = true })
  on_cloud("brush of points", area { circle = { X + 200, Y, 20 }, element = "vertex", array = true })
  bench("label points and frame", "points", 10000, 10000000, function(size)
    local cloud = scenes.cloud(size)
    cloud.mesh:set_vertex_data("class", pw.array.zeros(size, "u8"))
    cloud.color_by = { data = "class", colors = { [1] = "red", [2] = "blue" } }
    scenes.look(0)
    local points = pw.pick_area({ lasso = LASSO, element = "vertex", through = true, array = true })[1].elements
    return function(round)
      cloud.mesh:set_vertex_data("class", points, 1 + round % 2)
      t.frame()
    end
  end)
  bench("brush: pick, paint and frame", "triangles", 2000, 2000000, function(size)
    local mesh = scenes.torus(size).mesh
    return function(round)
      local under = pw.pick_area({ circle = { X, Y - 40 + 4 * round, 20 }, element = "face" })[1]
      mesh:set_face_color(under.elements, round % 2 == 0 and "red" or "blue")
      t.frame()
    end
  end)
end
