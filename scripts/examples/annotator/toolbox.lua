-- What the pointer does on the scan: the brush, the lasso, the flood fill and placing landmarks. With ctrl, they erase.
local labelling = require "labelling"
local landmarks = require "landmarks"
local pw = require "pickwire"
local scan = require "scan"

local toolbox = { SMALLEST = 2, LARGEST = 120 }

local MEASURING = { distance = "distance", angle = "angle" }
local ARC_STEPS = 12
local LASSO_STEP = 3 -- Points.

---@class annotator.Settings
---@field tool "brush"|"lasso"|"fill"|"landmark"|"distance"|"angle"
---@field label? number The id of the one in hand.
---@field radius number Of the brush, in points.
---@field through boolean Whether the lasso takes hidden faces too.
---@field front_only? boolean Whether the brush and the lasso leave the hidden points of a cloud.
---@field crease number The fill's limits, in degrees.
---@field spread number

pw.state.settings = pw.state.settings or { tool = "brush", radius = 18, through = false, crease = 40, spread = 45 }
local settings = pw.state.settings ---@type annotator.Settings
toolbox.settings = settings

---@return annotator.Label? label The one in hand.
function toolbox.label() return scan.label(settings.label) or scan.labels()[1] end

---@param e pw.Event
---@return annotator.Label? label What the gesture paints with.
local function label_for(e)
  if e.ctrl then return nil end
  return toolbox.label() or labelling.add()
end

---@param area table For `pw.pick_area`.
---@param label? annotator.Label
local function paint_area(area, label)
  -- In a cloud, points hide one another even within one roof or one tree, so by default the tools reach through.
  if scan.is_cloud() then area.through = not settings.front_only end
  labelling.paint_area(area, label)
end

---What the brush covers on its way from one point to the next, so that a quick stroke has no gaps.
---@param from number[]
---@param to number[]
---@return number[][]
local function swept(from, to)
  local outline, heading = {}, math.atan(to[2] - from[2], to[1] - from[1])
  for half, centre in ipairs { to, from } do
    for step = 0, ARC_STEPS do
      local angle = heading + math.pi * (half - 1.5 + step / ARC_STEPS)
      outline[#outline + 1] =
        { centre[1] + settings.radius * math.cos(angle), centre[2] + settings.radius * math.sin(angle) }
    end
  end
  return outline
end

---@param a number[]
---@param b number[]
---@return number
local function distance(a, b) return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2) end

---Binds a gesture of one tool, and the same with ctrl. A cloud has gaps, so there it may start anywhere.
---@param tool string
---@param gesture string
---@param tag? string
---@param label string
---@param fn fun(e: pw.Event)
local function bind_painting(tool, gesture, tag, label, fn)
  local function anywhere() return settings.tool == tool and scan.model() ~= nil and (not tag or scan.is_cloud()) end
  local function on_faces() return settings.tool == tool and not scan.is_cloud() end
  for prefix, text in pairs { [""] = label, ["ctrl+"] = label .. ", erasing" } do
    pw.bind(prefix .. gesture, fn, { when = anywhere, label = text })
    if tag then pw.bind(prefix .. gesture, tag, fn, { when = on_faces, label = text }) end
  end
end

local function start_brush()
  local last = { 0, 0 }
  pw.on("press", function(e) last = { e.x, e.y } end, { phase = "first" })
  bind_painting(
    "brush",
    "click",
    "scan",
    "Dab",
    function(e) paint_area({ circle = { e.x, e.y, settings.radius } }, label_for(e)) end
  )
  bind_painting("brush", "drag", "scan", "Brush", function(e)
    for i, point in ipairs(e.path) do
      if i == #e.path or distance(last, point) > settings.radius then
        paint_area({ lasso = swept(last, point) }, label_for(e))
        last = point
      end
    end
  end)
  local ring = pw.scope()
    :add { space = "screen", mesh = pw.mesh.circle { segments = 48 }, style = "wire", pick = false }
  ring:set { wire_width = 1.5, color = "white", visible = false }
  pw.on("before_draw", function()
    local pointer = pw.pointer
    local can_paint = pointer.hit and not pointer.hit.object.overlay
      or not pointer.hit and pointer.inside and scan.is_cloud()
    ring.visible = settings.tool == "brush" and can_paint
    if ring.visible then ring:set { position = { pointer.x, pointer.y }, scale = 2 * settings.radius } end
  end)
end

local function start_lasso()
  local points, loop = {}, pw.scope():add { space = "screen", color = "white", wire_width = 1.5, pick = false }
  bind_painting("lasso", "drag", nil, "Lasso", function(e)
    points[1] = { e.start_x, e.start_y }
    for _, point in ipairs(e.path) do
      if distance(points[#points], point) >= LASSO_STEP then points[#points + 1] = point end
    end
    local line = { #points }
    for i = 1, #points do
      line[i + 1] = i
    end
    loop.mesh = pw.mesh.new { vertices = points, lines = { line } }
  end)
  pw.on("drag_end", function(e)
    if points[3] and not e.cancelled then paint_area({ lasso = points, through = settings.through }, label_for(e)) end
    points, loop.mesh = {}, nil
  end, { phase = "first" })
end

---@param e pw.Event
local function fill(e)
  local mesh = e.hit.object.mesh
  local limits = { crease = settings.crease, spread = settings.spread, same = scan.COLUMN }
  if e.hit.face then scan.paint(mesh, mesh:flood(e.hit.face, limits), label_for(e)) end
end

local function start_landmarks()
  local function when() return settings.tool == "landmark" end
  pw.bind("click", "scan", function(e)
    if e.hit.vertex then pw.selection:set(landmarks.add(e.hit)) end
  end, { when = when, label = "Place a landmark" })
  pw.bind("click", "landmark", function(e) pw.selection:set(e.object) end, { label = "Select it" })
  pw.bind("shift+click", "landmark", function(e) pw.selection:toggle(e.object) end, { label = "Select it too" })
  pw.bind("drag", "landmark", function(e)
    local hit = pw.pick(e.x, e.y, { tag = "scan" })
    if hit and hit.vertex then landmarks.move(e.object, hit) end
  end, { label = "Slide it over the scan" })
  local lit = {}
  pw.on("selection", function(e)
    for _, mark in ipairs(lit) do
      if not mark.removed then mark.highlight = false end
    end
    lit = e.objects
    for _, mark in ipairs(lit) do
      mark.highlight = true
    end
  end)
end

---@param measure pw.MeasureTool
function toolbox.start(measure)
  start_brush()
  start_lasso()
  bind_painting("fill", "click", "scan", "Fill", fill)
  start_landmarks()
  local group = landmarks.group()
  pw.on("before_draw", function()
    if settings.tool == "fill" and scan.is_cloud() then settings.tool = "lasso" end
    measure.mode, group.pick = MEASURING[settings.tool] or "off", settings.tool == "landmark"
  end, { phase = "first" })
end

return toolbox
