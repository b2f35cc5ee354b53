-- Handles that move, turn and scale the selected objects: `require "pickwire.gizmo" {}`.
local Frame = require "pickwire.gizmo.frame"
local Handles = require "pickwire.gizmo.handles"
local PerView = require "pickwire.tool.per_view"
local card = require "pickwire.tool.card"
local layers = require "pickwire.tool.layers"
local motions = require "pickwire.gizmo.motions"
local pw = require "pickwire"
local tool = require "pickwire.tool"
local views = require "pickwire.common.views"

local SETTINGS = {
  mode = { "move", "turn", "scale" },
  space = { "world", "local" },
  snap = { type = "boolean", default = false },
  move_step = { type = "size" },
  turn_step = { type = "size", default = 15 },
  scale_step = { type = "size", default = 0.1 },
  size = { type = "size", default = 90 },
  tag = { type = "string" },
  keys = { type = "boolean", default = true },
}

local MODE_KEYS = { { "w", "move", "Move" }, { "e", "turn", "Turn" }, { "r", "scale", "Scale" } }
local MANY = 500
local SHORTEST_STEP = 6 -- Points, for the step that the gizmo chooses itself.

---@class pw.GizmoDrag
---@field handle integer Its index, which is the same in every view's handles.
---@field motion pw.Motion
---@field step number For snapping.
---@field pivot pw.Vec3
---@field last_path number[][] With `last_step`, what the motion was last given and could do.
---@field last_step number

---@class pw.Gizmo
---@field scope pw.Scope
---@field settings table
---@field objects? pw.Object[] Nil when they are to be found afresh.
---@field grips table<pw.Object, pw.Vec3>
---@field kept? {frame: pw.GizmoFrame, place: pw.Vec3}
---@field handles pw.PerView Of pw.Handles.
---@field bindings? pw.Scope
---@field held? pw.GizmoDrag
---@field readout pw.Note
---@field announce fun(text: string)
local Gizmo = {}
Gizmo.__index = Gizmo

---@return boolean
function Gizmo:is_local() return self.settings.space == "local" or self.settings.mode == "scale" end

---@return pw.GizmoFrame?
function Gizmo:frame()
  for _, object in ipairs(self.objects or {}) do
    if object.removed then self.objects = nil end
  end
  if not self.objects then
    local known = self.grips
    self.objects, self.grips = Frame.subjects(pw.selection:list(), self.settings.tag), {}
    for _, object in ipairs(self.objects) do
      self.grips[object] = known[object] or Frame.grip(object)
    end
  end
  return self.objects[1] and Frame.new(self.objects, Frame.pivot_of(self.objects, self.grips), self:is_local())
end

---The frame to show. Finding it takes a look at each object, so for many it is kept until an event calls for a new one,
---or something other than a drag moves the last object.
---@return pw.GizmoFrame?
function Gizmo:shown_frame()
  local kept, objects = self.kept, self.objects
  local last = objects and #objects > MANY and objects[#objects]
  if not last or last.removed then return self:frame() end
  if self.held then
    return Frame.new(objects --[[@as pw.Object[] ]], self.held.pivot, self:is_local())
  end
  local place = last:to_world(self.grips[last])
  if kept and kept.frame.objects == objects and kept.place == place then return kept.frame end
  local frame = self:frame()
  self.kept = frame and { frame = frame, place = place }
  return frame
end

---Whether a view needs handles. Those of screen objects lie over all views, so one set is enough.
---@param view pw.View
---@param frame pw.GizmoFrame
---@return boolean
local function needs_handles(view, frame)
  if frame.on_screen then return view == pw.main_view end
  local objects = views.is_on_screen(view) and frame.objects or {}
  for i = #objects, math.max(1, #objects - MANY), -1 do
    if not objects[i].removed and view:shows(objects[i]) then return true end
  end
  return false
end

function Gizmo:show()
  local frame, held = self:shown_frame(), self.held
  local hit = not pw.pointer.dragging and pw.pointer.hit or nil
  if frame then self.handles:update(function(view) return needs_handles(view, frame) end) end
  for view, handles in pairs(self.handles.copies) do
    local seen = frame and frame:seen_in(view)
    if seen and not seen:is_behind_viewer() then
      handles:show(seen, self.settings.size, held and held.handle or handles:find(hit and hit.object), held ~= nil)
    else
      handles:hide()
    end
  end
end

---@param e pw.Event
---@param handles pw.Handles
---@param view pw.View Theirs.
function Gizmo:grab(e, handles, view)
  local frame, handle, settings = self:frame(), handles:find(e.hit.object), self.settings
  frame = frame and not view.removed and frame:seen_in(view) or nil
  if not (frame and handle) or frame:is_behind_viewer() or e.button ~= "left" then return end
  local step = settings[settings.mode .. "_step"] or (10 ^ math.ceil(math.log(SHORTEST_STEP * frame:point_size(), 10)))
  local motion = motions[settings.mode](frame, handles.list[handle], e.x, e.y, settings.size)
  self.held =
    { handle = handle, motion = motion, step = step, pivot = frame.pivot, last_path = { { e.x, e.y } }, last_step = 0 }
end

---@param e pw.Event
function Gizmo:drag(e)
  local held = self.held
  if not held or e.view and e.view.removed then return end
  local step = self.settings.snap ~= e.ctrl and held.step or 0
  local ok, text, pivot = pcall(held.motion, e.path, step)
  if not ok then -- An object has met the limit of a position or a scale. All go back to the last step, and wait there.
    return held.motion(held.last_path, held.last_step)
  end
  held.pivot, held.last_path, held.last_step = pivot or held.pivot, { e.path[#e.path] }, step
  self.readout.show(text, card.beside_pointer)
end

---@param scope pw.Scope
---@param root pw.Object
---@param view pw.View
---@return pw.Handles
function Gizmo:make_handles(scope, root, view)
  local handles = Handles.new(scope, root, self.settings.mode)
  handles.root:on("drag_start", function(e) self:grab(e, handles, view) end)
  handles.root:on("drag", function(e) self:drag(e) end)
  return handles
end

---The next frame makes them anew, for the mode of that time.
function Gizmo:drop_handles()
  self.held, self.kept = nil, nil
  self.handles:clear()
end

function Gizmo:bind_keys()
  local function is_idle()
    return not self.held and self:shown_frame() and (pw.pointer.view or pw.main_view).camera.controls ~= "fly"
  end
  local function bind(key, label, fn)
    local options = { label = label, when = is_idle, undo = false, priority = -1 }
    pw.bind(key, fn, options)
  end
  for _, choice in ipairs(MODE_KEYS) do
    bind(choice[1], "Move, turn, scale; ctrl snaps", function()
      self.settings.mode = choice[2]
      self:drop_handles()
      self.announce(choice[3])
    end)
  end
  bind("x", "World or local axes", function()
    self.settings.space = self.settings.space == "world" and "local" or "world"
    self.kept = nil
    self.announce(self.settings.space == "world" and "World axes" or "Local axes")
  end)
end

function Gizmo:bind()
  if self.bindings then self.bindings:close() end
  self.bindings = pw.scope()
  if self.settings.keys then self.bindings:run(self.bind_keys, self) end
end

function Gizmo:listen()
  local FIRST = { phase = "first" }
  local function look_again() self.objects = nil end
  pw.on("selection", look_again, FIRST)
  pw.on("change", look_again, FIRST)
  pw.on("reload", function()
    self.objects, self.grips = nil, {}
  end, FIRST)
  pw.on("drag_end", function()
    self.held = nil
    self.readout.hide()
  end, FIRST)
  PerView.each_frame(function() self:show() end)
end

---@class pw.GizmoSettings
---@field mode? "move"|"turn"|"scale"
---@field space? "world"|"local" Whose axes it moves and turns along. Scaling is always along the object's own.
---@field snap? boolean Whether it goes in steps. Holding ctrl does the opposite.
---@field move_step? number By default a power of ten that suits the view.
---@field turn_step? number In degrees.
---@field scale_step? number
---@field size? number The length of an arrow, in points.
---@field tag? string Only selected objects with this tag are moved.
---@field keys? boolean

---@class pw.GizmoTool: pw.Tool, pw.GizmoSettings

---@type fun(settings?: pw.GizmoSettings): pw.GizmoTool
local start = tool("pickwire.gizmo", SETTINGS, function(scope, settings)
  local self = setmetatable({ scope = scope, settings = settings, grips = {} }, Gizmo)
  self.readout, self.announce = card.note(scope, layers.NOTES), card.announcer(scope)
  self.handles = PerView.new(scope, function(...) return self:make_handles(...) end)
  self:bind()
  self:listen()
  return {}, function(name)
    if name == "mode" then self:drop_handles() end
    if name == "keys" then self:bind() end
    self.objects = nil
  end
end)

return start
