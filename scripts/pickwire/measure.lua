-- Measures distances and angles between clicked points, snapped to vertices and edges: `require "pickwire.measure" {}`.
local Drawing = require "pickwire.measure.drawing"
local PerView = require "pickwire.tool.per_view"
local card = require "pickwire.tool.card"
local geometry = require "pickwire.common.geometry"
local pw = require "pickwire"
local saved = require "pickwire.measure.saved"
local tool = require "pickwire.tool"
local views = require "pickwire.common.views"

local SETTINGS = {
  mode = { "distance", "angle", "off" },
  snap = { type = "boolean", default = true },
  unit = { type = "string", default = "" },
  scale = { type = "size", default = 1 },
  color = { type = "color", default = "#4fd8e8" },
  keys = { type = "boolean", default = true },
}

local POINTS = { distance = 2, angle = 3 }
local NEXT_MODE = { distance = "angle", angle = "off", off = "distance" }
local HINTS = {
  distance = "Distance: click two points",
  angle = "Angle: click three points, the corner second",
  off = "Not measuring",
}
local VERTEX_RADIUS, EDGE_RADIUS = 10, 6 -- Points.
local PRIORITY = -0.5 -- While it measures, clicks do not select.

---A point that stays on its object when that moves.
---@class pw.Anchor
---@field object pw.Object
---@field point? pw.Vec3 In the object's space.
---@field fixed pw.Vec3 Where in the world it was clicked.
---@field snapped? "vertex"|"edge"

---@class pw.Measurement
---@field kind "distance"|"angle"
---@field points pw.Vec3[] In the world. An angle's corner is the second.
---@field value number Degrees, or world units times the tool's `scale`.
---@field text string

---@class pw.Measurer
---@field scope pw.Scope
---@field settings table
---@field done pw.Anchor[][]
---@field pending pw.Anchor[]
---@field sheets pw.PerView For each view, `{scope, root, drawings}`.
---@field loaded table<pw.Object, table<string, true>> The measurements that files have brought, by their first object.
---@field bindings? pw.Scope
---@field announce fun(text: string)
local Measurer = {}
Measurer.__index = Measurer

---@param object pw.Object
---@param position pw.Vec3 In the world.
---@param snapped? "vertex"|"edge"
---@return pw.Anchor
local function anchor_on(object, position, snapped)
  local ok, point = pcall(object.to_local, object, position)
  -- A flat shape may be scaled to no thickness, and then has no space of its own to keep the point in.
  return { object = object, point = ok and point or nil, fixed = position, snapped = snapped }
end

---@param at pw.Event|pw.Pointer
---@return pw.Anchor?
function Measurer:anchor_at(at)
  local snaps, view, x, y = self.settings.snap ~= at.ctrl, at.view, assert(at.x), assert(at.y)
  local vertex = snaps and geometry.snap(view, x, y, "vertex", VERTEX_RADIUS)
  local edge = snaps and not vertex and geometry.snap(view, x, y, "edge", EDGE_RADIUS)
  local hit = vertex or edge or geometry.pick(x, y, { view = view })
  if not hit or geometry.is_on_screen(hit.object) then return nil end
  return anchor_on(hit.object, hit.position, vertex and "vertex" or edge and "edge" or nil)
end

---@param anchors pw.Anchor[]
---@return pw.Vec3[]? points Nil while one of their objects is removed.
local function locate(anchors)
  local points = {}
  for i, anchor in ipairs(anchors) do
    if anchor.object.removed then return nil end
    points[i] = anchor.point and anchor.object:to_world(anchor.point) or anchor.fixed
  end
  return points
end

---@param points pw.Vec3[] Two or three.
---@return pw.Measurement
function Measurer:evaluate(points)
  local a, b = points[1] - points[2], points[3] and points[3] - points[2]
  if b then
    local degrees = math.deg(math.atan(a:cross(b):length(), a:dot(b)))
    return { kind = "angle", points = points, value = degrees, text = ("%.1f°"):format(degrees) }
  end
  local length, unit = a:length() * self.settings.scale, self.settings.unit
  local text = (length < 1000 and "%.4g" or "%.1f"):format(length) .. (unit == "" and "" or " " .. unit)
  return { kind = "distance", points = points, value = length, text = text }
end

---@return pw.Measurement[]
function Measurer:list()
  local list = {}
  for _, anchors in ipairs(self.done) do
    local points = locate(anchors)
    list[#list + 1] = points and self:evaluate(points)
  end
  return list
end

---Replaces the finished measurements, as an undo step of their own or as part of the action that is running.
---@param done pw.Anchor[][]
function Measurer:set_done(done) pw.run("measure:set", { done = done }) end

---@param anchors pw.Anchor[]
function Measurer:append(anchors)
  local done = self.done -- Changed in place, so that adding many does not copy the list for each.
  local function add() done[#done + 1] = anchors end
  pw.undoable("measure:set", function()
    add()
    pw.record { undo = function() done[#done] = nil end, redo = add }
  end)
end

---@param e pw.Event
function Measurer:save(e)
  for _, anchors in ipairs(self.done) do
    local points = locate(anchors)
    if points then saved.add(e, anchors, self:evaluate(points), self.settings.color) end
  end
end

---Takes over the measurements of the saved scenes that have been loaded. Each reload loads a script's scene again, onto
---the same objects, and then they are known already. Undoing a load removes their objects, and so hides them.
function Measurer:adopt()
  for _, anchors in ipairs(saved.take()) do
    local known, places = self.loaded[anchors[1].object] or {}, {}
    for i, anchor in ipairs(anchors) do
      places[i] = ("%a %a %a"):format((anchor.point or anchor.fixed):unpack())
    end
    local key = table.concat(places, ",")
    if not known[key] then self.done[#self.done + 1] = anchors end
    self.loaded[anchors[1].object], known[key] = known, true
  end
end

---@param object pw.Object
---@param points pw.Vector[]
function Measurer:add(object, points)
  if getmetatable(object) ~= "pw.Object" or type(points) ~= "table" or #points < 2 or #points > 3 then
    pw.raise "measure.add takes an object and a list of two or three points"
  end
  local anchors = {}
  for i, point in ipairs(points) do
    anchors[i] = anchor_on(object, pw.vec3(point))
  end
  self:append(anchors)
end

---@param place integer In what `list` returns, which leaves out those on removed objects.
function Measurer:remove(place)
  local kept, shown = {}, 0
  for _, anchors in ipairs(self.done) do
    local is_shown = locate(anchors) ~= nil
    if is_shown then shown = shown + 1 end
    if not is_shown or shown ~= place then kept[#kept + 1] = anchors end
  end
  if #kept == #self.done then pw.raise("measure.remove: there is no measurement %s", place) end
  self:set_done(kept)
end

---@param e pw.Event
function Measurer:click(e)
  local pending = locate(self.pending) and self.pending or {}
  pending[#pending + 1] = self:anchor_at(e)
  self.pending = pending
  if #pending < POINTS[self.settings.mode] then return end
  self.pending = {}
  self:append(pending)
  pw.emit("measure:done", self:evaluate(locate(pending) --[[@as pw.Vec3[] ]]))
end

---A measurement to draw.
---@class pw.MeasureItem
---@field anchors pw.Anchor[]
---@field points pw.Vec3[]
---@field text? string
---@field snapped? "vertex"|"edge"

---The measurement under way, as far as the pointer.
---@return pw.MeasureItem?
function Measurer:preview()
  local pointer, points = pw.pointer, locate(self.pending) or {}
  local anchors = table.move(self.pending, 1, #points, 1, {})
  local covered = pointer.hit and geometry.is_on_screen(pointer.hit.object)
  local follows = self.settings.mode ~= "off" and pointer.inside and not pointer.dragging and not covered
  local anchor = follows and self:anchor_at(pointer) or nil
  anchors[#anchors + 1], points[#points + 1] = anchor, anchor and anchor.fixed
  local text = #points == POINTS[self.settings.mode] and self:evaluate(points).text or nil
  return points[1] and { anchors = anchors, points = points, text = text, snapped = anchor and anchor.snapped }
end

---@param view pw.View
---@param items pw.MeasureItem[]
---@return pw.MeasureItem[] items Those whose objects all show in the view.
local function shown_in(view, items)
  local shown = {}
  for _, item in ipairs(views.is_on_screen(view) and items or {}) do
    local shows = true
    for _, anchor in ipairs(item.anchors) do
      shows = shows and view:shows(anchor.object)
    end
    if shows then shown[#shown + 1] = item end
  end
  return shown
end

function Measurer:show()
  local items, items_of = {}, {}
  for _, anchors in ipairs(self.done) do
    local points = locate(anchors)
    items[#items + 1] = points and { anchors = anchors, points = points, text = self:evaluate(points).text }
  end
  items[#items + 1] = self:preview()
  local function has_any(view)
    items_of[view] = items_of[view] or shown_in(view, items)
    return items_of[view][1]
  end
  for view, sheet in pairs(self.sheets:update(has_any)) do
    local drawings = sheet.drawings
    for i, item in ipairs(items_of[view]) do
      drawings[i] = drawings[i] or Drawing.new(sheet.scope:run(pw.scope), sheet.root, view)
      drawings[i]:show(item.points, item.text, self.settings.color, view == pw.pointer.view and item.snapped or nil)
    end
    while #drawings > #items_of[view] do
      table.remove(drawings):close()
    end
  end
end

---@param gesture string
---@param label string
---@param fn fun(e: pw.Event)
---@param when? fun(): any
local function bind(gesture, label, fn, when)
  pw.bind(gesture, fn, { label = label, when = when, undo = false, priority = PRIORITY })
end

function Measurer:bind_all()
  if self.settings.mode ~= "off" then
    local function click(e) self:click(e) end
    bind("click", "Measure from here", click)
    bind("ctrl+click", self.settings.snap and "The same, with no snapping" or "The same, snapped", click)
    bind(
      "escape",
      "Start the measurement again",
      function() self.pending = {} end,
      function() return self.pending[1] end
    )
  end
  if not self.settings.keys then return end
  bind("m", "Measure distances, angles, nothing", function()
    self.settings.mode = NEXT_MODE[self.settings.mode]
    self.scope:run(self.restart, self)
    self.announce(HINTS[self.settings.mode])
  end)
  bind("shift+m", "Clear the measurements", function() self:set_done {} end, function() return self.done[1] end)
end

function Measurer:restart()
  if self.bindings then self.bindings:close() end
  self.bindings, self.pending = pw.scope(), {}
  self.bindings:run(self.bind_all, self)
end

---@class pw.MeasureSettings
---@field mode? "distance"|"angle"|"off" When off, it leaves clicks alone and goes on showing its measurements.
---@field snap? boolean Holding ctrl does the opposite.
---@field unit? string Written after lengths.
---@field scale? number Units in one of the world's.
---@field color? any
---@field keys? boolean

---@class pw.MeasureTool: pw.Tool, pw.MeasureSettings
---@field list fun(): pw.Measurement[] The finished measurements, as they are now.
---@field add fun(object: pw.Object, points: pw.Vector[]) Two or three points in the world, which stay on the object.
---@field remove fun(place: integer) By its place in `list()`.
---@field clear fun()

---@type fun(settings?: pw.MeasureSettings): pw.MeasureTool
local start = tool("pickwire.measure", SETTINGS, function(scope, settings)
  local self = { scope = scope, settings = settings, done = {}, announce = card.announcer(scope) }
  self.sheets = PerView.new(scope, function(own, root) return { scope = own, root = root, drawings = {} } end)
  self.loaded = setmetatable({}, { __mode = "k" })
  setmetatable(self, Measurer):restart()
  self:adopt()
  pw.on("scene:loaded", function() self:adopt() end)
  pw.on("scene:saving", function(e) self:save(e) end)
  pw.action("measure:set", function(e)
    local before, after = self.done, e.done
    self.done = after
    pw.record { undo = function() self.done = before end, redo = function() self.done = after end }
  end)
  PerView.each_frame(function() self:show() end)
  pw.on("click", function(e) -- Another tool's handle is no reason to miss a point.
    if settings.mode == "off" or e.button ~= "left" or not e.object or geometry.is_on_screen(e.object) then return end
    if not geometry.overlay_of(e.object) then return end
    self:click(e)
    e:stop()
  end, { phase = "first" })
  local functions = { list = function() return self:list() end }
  function functions.add(object, points) return self:add(object, points) end
  function functions.remove(place) return self:remove(place) end
  function functions.clear()
    self.pending = {}
    if self.done[1] then self:set_done {} end
  end
  return functions,
    function(name)
      if name == "mode" or name == "keys" or name == "snap" then self:restart() end
    end
end)

return start
