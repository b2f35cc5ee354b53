-- One frame after the camera has moved, at 1280 x 720.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local function frames_of(make, props)
  return function(size)
    make(size, props)
    scenes.look(0)
    return scenes.orbit
  end
end

-- Not a moving frame, but the one that follows it and puts the layers in order.
local function resting_glass(count)
  pw.window.simplify = true
  scenes.boxes(count, { color = "#80c0ff60" })
  return function() t.frame() end, scenes.orbit
end

local function textured_torus(triangles)
  scenes.torus(triangles, { texture = pw.view { size = { 64, 64 }, tag = "none", background = "tomato" } })
end

local function labels(count)
  for i = 1, count do
    pw.add { text = "label " .. i, position = scenes.anywhere() }
  end
end

local function distinct_meshes(count)
  for i, box in ipairs(scenes.boxes(count)) do
    box.mesh = pw.mesh.cylinder { segments = 8 + i % 9 }
  end
end

-- Screen objects do not follow the camera, so here the drawing itself moves.
local function drawing(count)
  local sheet = pw.add { space = "screen" }
  for i = 1, count do
    local mesh, at = i % 2 == 0 and "rect" or "circle", { 1280 * math.random(), 720 * math.random() }
    pw.add { mesh = mesh, parent = sheet, position = at, scale = 12, style = "solid_wire" }
  end
  return function(round)
    sheet.x = round + 1
    t.frame()
  end
end

local function spiral(count)
  local vertices, line = {}, {}
  for i = 1, count + 1 do
    local angle, radius = 600 * i / count, 50 * math.sin(math.pi * i / count)
    vertices[i], line[i] = { radius * math.cos(angle), 100 * i / count - 50, radius * math.sin(angle) }, i
  end
  pw.add { mesh = pw.mesh.new { vertices = vertices, lines = { line } }, wire_width = 2 }
end

local function with_window(make, setting, props)
  return function(size)
    pw.window[setting] = true
    return frames_of(make, props)(size)
  end
end

-- All four cameras move, so every view is drawn again.
local function four_views(count)
  scenes.boxes(count)
  pw.main_view.area = { 0, 0, 0.5, 0.5 }
  for i = 1, 3 do
    pw.view { area = { i % 2 / 2, i // 2 / 2, 0.5, 0.5 } }
  end
  return function(round)
    scenes.look(round)
    for i, view in ipairs(pw.views()) do
      local turn = pw.quat({ 0, 1, 0 }, 90 * (i - 1))
      view.camera:set { position = turn * pw.camera.position, target = pw.camera.target }
    end
    t.frame()
  end
end

local function under_panel(count)
  local ui = require "pickwire.ui"
  local rows = {}
  for i = 1, 15 do
    rows[i] = ui.button { "Button " .. i }
  end
  ui.panel { "Panel", rows }
  scenes.boxes(count)
end

return function(bench)
  bench("frame: boxes", "objects", 100, 100000, frames_of(scenes.boxes))
  bench("frame: boxes under a panel", "objects", 100, 100000, frames_of(under_panel))
  bench("frame: boxes in four views", "objects", 100, 100000, four_views)
  bench("frame: distinct meshes", "objects", 100, 20000, frames_of(distinct_meshes))
  -- Without `simplify`, a test's frame is the resting picture, which the row after this one times.
  bench("frame: translucent", "objects", 100, 10000, with_window(scenes.boxes, "simplify", { color = "#80c0ff60" }))
  bench("rest: translucent layers in order", "objects", 10, 1000, resting_glass)
  bench("frame: outlined", "objects", 100, 10000, frames_of(scenes.boxes, { outline = true }))
  bench("frame: glowing", "objects", 100, 10000, frames_of(scenes.boxes, { glow = true }))
  bench("frame: 2D shapes with wires", "objects", 100, 10000, drawing)
  bench("frame: labels", "labels", 10, 1000, frames_of(labels))
  bench("frame: a polyline", "segments", 1000, 1000000, frames_of(spiral))
  bench("frame: a polyline, simplified", "segments", 1000, 1000000, with_window(spiral, "simplify"))
  bench("frame: textured, simplified", "triangles", 2000, 500000, with_window(textured_torus, "simplify"))
  bench("frame: a point cloud", "points", 10000, 10000000, frames_of(scenes.cloud))
  bench("frame: a point cloud, thinned", "points", 10000, 10000000, with_window(scenes.cloud, "simplify"))
  bench("frame: depth shading", "points", 10000, 10000000, with_window(scenes.cloud, "depth_shading"))
  for _, style in ipairs { "solid", "solid_wire", "hidden_line", "wire" } do
    bench("frame: " .. style, "triangles", 2000, 2000000, frames_of(scenes.torus, { style = style }))
  end
  bench(
    "frame: feature edges",
    "triangles",
    2000,
    2000000,
    frames_of(scenes.torus, { style = "solid_wire", edges = "feature" })
  )
  bench(
    "frame: clipped",
    "triangles",
    2000,
    2000000,
    frames_of(scenes.torus, { clip = { { point = { 0, 0, 0 }, normal = { 1, 0, 0 } } } })
  )
end
