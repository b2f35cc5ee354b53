-- Selects objects, faces, edges or vertices by click, box or lasso: `require "pickwire.select" {}`.
local Area = require "pickwire.select.area"
local Elements = require "pickwire.select.elements"
local card = require "pickwire.tool.card"
local geometry = require "pickwire.common.geometry"
local pw = require "pickwire"
local tool = require "pickwire.tool"

local SETTINGS = {
  mode = { "object", "face", "edge", "vertex" },
  tag = { type = "string" },
  drag = { "camera", "box", "lasso" },
  through = { type = "boolean", default = false },
  inside = { type = "boolean", default = false },
  color = { type = "color", default = card.ACCENT },
  highlight = { type = "boolean", default = true },
  enabled = { type = "boolean", default = true },
  keys = { type = "boolean", default = true },
}

local SNAP_RADIUS, SAME_PLACE = 8, 4 -- Points.
local HOVER_ALPHA = 0.5
local MANY = 200
local MODE_NAMES = { object = "objects", face = "faces", edge = "edges", vertex = "vertices" }

---@class pw.Selector
---@field scope pw.Scope
---@field settings table
---@field chosen? pw.ElementSet Nil in object mode.
---@field hovered? pw.ElementSet
---@field hovered_as? string
---@field lit table<pw.Object, pw.Color|true> The objects that it has highlighted.
---@field has_many? boolean
---@field is_stale? boolean Whether the highlights may be out of date.
---@field last_click? {x: number, y: number, object: pw.Object}
---@field area? pw.Area
---@field area_how? string
---@field bindings? pw.Scope
---@field announce fun(text: string)
local Selector = {}
Selector.__index = Selector

---What a hit on `object` selects: itself or, with a tag set, the nearest of it and its parents that has the tag.
---@param object? pw.Object
---@return pw.Object?
function Selector:selectable(object)
  if geometry.overlay_of(object) then return nil end
  while object and self.settings.tag and not object:has_tag(self.settings.tag) do
    object = object.parent
  end
  return object
end

---@param list pw.Object[]
---@return pw.Object[]
function Selector:selectables(list)
  local objects, seen = {}, {}
  for _, object in ipairs(list) do
    local found = self:selectable(object)
    if found and not seen[found] then
      objects[#objects + 1], seen[found] = found, true
    end
  end
  return objects
end

---@param found table Objects, or in an element mode a pw.ElementList.
---@param how "set"|"add"|"remove"|"toggle"
function Selector:apply(found, how)
  if not self.chosen then return pw.selection[how](pw.selection, found) end
  local cleared = how == "set" and self.chosen:clear()
  self.chosen:apply(found, how == "set" and "add" or how --[[@as "add"]])
  if cleared or found[1] then pw.emit "select:elements" end
end

---@param at pw.Event|pw.Pointer
---@return pw.ElementList
function Selector:element_at(at)
  local mode, view, x, y = self.settings.mode, at.view, assert(at.x), assert(at.y)
  local hit = mode ~= "face" and geometry.snap(view, x, y, mode, SNAP_RADIUS) or geometry.pick(x, y, { view = view })
  if not (hit and hit[mode] and self:selectable(hit.object)) then return {} end
  return { { object = hit.object, elements = { hit[mode] } } }
end

---The object that a click means. Another click on the same spot means the next one behind it.
---@param e pw.Event
---@param may_cycle boolean
---@return pw.Object?
function Selector:object_at(e, may_cycle)
  local hit = e.hit
  if hit and geometry.overlay_of(hit.object) then
    hit = geometry.pick(e.x, e.y, {}) --[[@as pw.Hit]]
  end
  local object, last = self:selectable(hit and hit.object), self.last_click
  local again = last and (e.x - last.x) ^ 2 + (e.y - last.y) ^ 2 <= SAME_PLACE ^ 2 and pw.selection:has(last.object)
  if object and last and again and may_cycle then
    local stack = { object }
    for i, deeper in ipairs(pw.pick_all(e.x, e.y)) do
      stack[i + 1] = deeper.object
    end
    stack = self:selectables(stack)
    for i, candidate in ipairs(stack) do
      if candidate == last.object then object = stack[i % #stack + 1] end
    end
  end
  self.last_click = object and { x = e.x, y = e.y, object = object }
  return object
end

---@param e pw.Event
function Selector:click(e)
  local how = e.ctrl and "toggle" or e.shift and "add" or "set"
  self:apply(self.chosen and self:element_at(e) or { self:object_at(e, how == "set") }, how)
end

---@param e pw.Event
---@param shape "box"|"lasso"
---@param how string
function Selector:drag(e, shape, how)
  if not self.area then
    self.area = Area.new(self.scope:run(pw.scope), shape, e, pw.color(self.settings.color))
    self.area_how = how
  end
  self.area:extend(e.path)
end

---@param e pw.Event
function Selector:end_drag(e)
  local area, settings = self.area, self.settings
  if not area then return end
  self.area = nil
  area:close()
  if e.cancelled then return end
  local element = self.chosen and settings.mode or nil
  local found = area:pick { element = element, through = settings.through, inside = settings.inside }
  local wanted = element and {} or self:selectables(found)
  for _, item in ipairs(element and found or {}) do
    if self:selectable(item.object) then wanted[#wanted + 1] = item end
  end
  self:apply(wanted, self.area_how --[[@as "set"]])
end

---@param objects pw.Object[]
function Selector:highlight(objects)
  local unlit = self.lit
  self.lit, self.is_stale, self.has_many = {}, false, #objects > MANY
  local color = pw.color(self.settings.color)
  for _, object in ipairs(self.settings.highlight and objects or {}) do
    if unlit[object] ~= color then object.highlight = color end
    self.lit[object], unlit[object] = color, nil
  end
  for object in pairs(unlit) do
    if object.removed then
      self.lit[object] = true -- Undo may bring it back, still highlighted.
    else
      object.highlight = false
    end
  end
  setmetatable(self.lit, { __mode = "k" })
end

---Highlighting looks at all that is selected. A script may select very many objects one at a time, so for many it waits
---for the frame.
function Selector:follow_selection()
  if self.has_many then
    self.is_stale = true
  else
    self:highlight(pw.selection:list())
  end
end

function Selector:show_elements()
  local chosen, hovered, pointer = self.chosen, self.hovered, pw.pointer
  if not (chosen and hovered) then return end
  local color = pw.color(self.settings.color)
  if chosen:show(color) then pw.emit "select:elements" end
  local free = self.settings.enabled
    and pointer.inside
    and not pointer.dragging
    and not (pointer.hit and geometry.overlay_of(pointer.hit.object))
  local found = free and self:element_at(pointer) or {}
  local element = found[1] and found[1].elements[1]
  local name = element
    and found[1].object.id .. " " .. (type(element) == "table" and table.concat(element, " ") or element)
  if name ~= self.hovered_as then
    hovered:clear()
    hovered:apply(found, "add")
    self.hovered_as = name
  end
  hovered:show(color)
end

function Selector:enter_mode()
  local mode = self.settings.mode
  self:apply({}, "set")
  if self.hovered then self.hovered:clear() end
  self.chosen = mode ~= "object" and Elements.new(self.scope, mode, 1) or nil
  self.hovered, self.hovered_as = self.chosen and Elements.new(self.scope, mode, HOVER_ALPHA), nil
end

---@param gesture string
---@param label string
---@param fn fun(e: pw.Event)
---@param when? fun(e: pw.Event): any
local function bind(gesture, label, fn, when)
  pw.bind(gesture, fn, { label = label, when = when, undo = false, priority = -1 })
end

---@param e pw.Event
---@return boolean
local function starts_on_nothing_draggable(e)
  local object = e.object
  while object and not object.draggable do
    object = object.parent
  end
  return object == nil
end

function Selector:bind_pointer()
  local function click(e) self:click(e) end
  bind("click", "Select; again for what is behind", click)
  bind("shift+click", "Add to the selection", click)
  bind("ctrl+click", "Select or deselect", click)
  local function bind_area(gesture, label, shape, how, when)
    bind(gesture, label, function(e) self:drag(e, shape, how) end, when)
  end
  local plain = self.settings.drag
  if plain ~= "camera" then bind_area("drag", "Select by " .. plain, plain, "set", starts_on_nothing_draggable) end
  local shape = plain == "lasso" and "lasso" or "box"
  bind_area("shift+drag", "Add by " .. shape, shape, "add")
  bind_area("ctrl+drag", "Deselect by " .. shape, shape, "remove")
  bind_area("alt+drag", "Select by lasso", "lasso", "set")
  bind_area("shift+alt+drag", "Add by lasso", "lasso", "add")
  bind_area("ctrl+alt+drag", "Deselect by lasso", "lasso", "remove")
end

function Selector:bind_keys()
  local function has_any() return self.chosen and not self.chosen:is_empty() or pw.selection:list(1)[1] end
  bind("escape", "Select nothing", function() self:apply({}, "set") end, has_any)
  bind("ctrl+a", "Select all objects", function()
    local visible = {}
    for _, object in ipairs(pw.all(self.settings.tag)) do
      local whole = self.settings.tag or not object.parent
      if whole and object.visible and object.pick == true then visible[#visible + 1] = object end
    end
    pw.selection:set(visible)
  end, function() return not self.chosen end)
  for key, mode in ipairs(SETTINGS.mode) do
    bind(tostring(key), "Select objects, faces, edges, vertices", function()
      if self.settings.mode ~= mode then
        self.settings.mode = mode
        self:enter_mode()
      end
      self.announce("Selecting " .. MODE_NAMES[mode])
    end)
  end
end

function Selector:bind()
  if self.bindings then self.bindings:close() end
  self.bindings = pw.scope()
  if not self.settings.enabled then return end
  self.bindings:run(self.bind_pointer, self)
  if self.settings.keys then self.bindings:run(self.bind_keys, self) end
end

function Selector:listen()
  local function follow() self:follow_selection() end
  pw.on("selection", follow, { phase = "first" })
  pw.on("change", follow, { phase = "first" })
  pw.on("drag_end", function(e) self:end_drag(e) end, { phase = "first" })
  pw.on("before_draw", function() self:show_elements() end)
  pw.on("before_draw", function() -- After handlers that select.
    if self.is_stale then self:highlight(pw.selection:list()) end
  end, { phase = "last" })
  pw.on("click", function(e) -- A click goes through a gizmo, which often covers the very object that it was meant for.
    if self.settings.enabled and e.button == "left" and not e.alt and geometry.overlay_of(e.object) then
      self:click(e)
    end
  end, { phase = "last" })
  self.scope:defer(function() self:highlight {} end)
  follow()
end

---@class pw.SelectSettings
---@field mode? "object"|"face"|"edge"|"vertex"
---@field tag? string Only objects with this tag, or their children, can be selected.
---@field drag? "camera"|"box"|"lasso" What a drag with no modifier does.
---@field through? boolean Whether an area also takes what is hidden.
---@field inside? boolean Whether an area takes only what lies wholly in it.
---@field color? any
---@field keys? boolean
---@field highlight? boolean With false, showing the selected objects is up to the script.
---@field enabled? boolean With false it takes no input, and goes on showing the selection.

---@class pw.SelectTool: pw.Tool, pw.SelectSettings
---@field elements fun(): pw.ElementList The selected faces, edges or vertices.
---@field set_elements fun(list: pw.ElementList)

---@type fun(settings?: pw.SelectSettings): pw.SelectTool
local start = tool("pickwire.select", SETTINGS, function(scope, settings)
  local self =
    setmetatable({ scope = scope, settings = settings, lit = {}, announce = card.announcer(scope) }, Selector)
  if settings.mode ~= "object" then self:enter_mode() end
  self:bind()
  self:listen()
  local functions = {}
  function functions.elements() return self.chosen and self.chosen:list() or {} end
  function functions.set_elements(list)
    if not self.chosen then pw.raise "set_elements needs the mode 'face', 'edge' or 'vertex'" end
    for _, item in ipairs(list) do
      item.object.mesh:extract { [MODE_NAMES[settings.mode]] = item.elements } -- Raises for one that is not there.
    end
    self:apply(list, "set")
  end
  return functions,
    function(name)
      if name == "mode" then self:enter_mode() end
      if name == "drag" or name == "keys" or name == "enabled" then self:bind() end
      if name == "color" or name == "highlight" then self:highlight(pw.selection:list()) end
    end
end)

return start
