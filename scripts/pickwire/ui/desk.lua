-- The panes that are open, drawn at the end of every frame that runs. It outlasts reloads: a run's panes end with the
-- run, and the next run's take over their surfaces, with all that the user has scrolled, opened and typed.
local Surface = require "pickwire.ui.surface"
local keyboard = require "pickwire.ui.keyboard"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local tables = require "pickwire.common.tables"
local widget = require "pickwire.ui.widget"

local desk = {}

---A panel, a bar, a menu or a dialog that is on the screen.
---@class pw.ui.Pane
---@field close fun() Takes it away.
---@field closed boolean
---@field package declared pw.ui.Widget
---@field package rank integer
---@field package surface? pw.ui.Surface A modal pane's own.

---The part of the window that docked panes have left, and how far floating ones have filled each corner.
---@class pw.ui.Room
---@field left number
---@field top number
---@field right number
---@field bottom number
---@field floating number[][] The left, top, right and bottom of each floating panel.
---@field [string] number

local LAYERS_A_PANE = 2e4

---Panes take their room in this order, and lie over those before them.
desk.RANKS = { bar = 1, docked = 2, floating = 3, modal = 4, notice = 5 }

---Counts the changes of `pw.selection`.
desk.selections = 0

local home ---@type pw.Scope?
local panes, surfaces, shown = {}, {}, {} ---@type pw.ui.Pane[], table<string, pw.ui.Surface>, pw.ui.Surface[]
local room ---@type pw.ui.Room?
local drawing = false

---@param e {pane: pw.ui.Pane, surface: pw.ui.Surface, layer: number}
local function draw_pane(e)
  local surface, declared, before = e.surface, e.pane.declared, tables.copy(room or {})
  local root = widget.is_visible(declared) and widget.resolve(declared, "", surface) or nil
  surface:begin(e.layer)
  surface.root = root
  if root then root.kind.place(root, room) end
  surface:finish()
  if not surface.unsettled then return end
  surface.unsettled, room = nil, before
  return draw_pane(e)
end

function desk.draw()
  if drawing or not home then return end
  drawing, shown = true, {}
  room = { left = 0, top = 0, right = pw.window.width, bottom = pw.window.height, floating = {} }
  local taken, kept = {}, {}
  for i, pane in ipairs(table.move(panes, 1, #panes, 1, {})) do
    local surface = pane.surface
    if not surface then
      local key = widget.key(pane.declared, taken)
      surface = surfaces[key] or Surface.new(home, desk.draw)
      kept[key] = surface
    end
    shown[i] = surface
    -- As an event, so that an error in one pane is reported like any handler's and spares the others.
    if not pane.closed then
      pw.emit("ui:draw", { pane = pane, surface = surface, layer = layers.PANES + i * LAYERS_A_PANE })
    end
  end
  for key, surface in pairs(surfaces) do
    if not kept[key] then surface:close() end
  end
  surfaces, drawing = kept, false
end

---Tells the engine what docked panes cover.
local function set_margins()
  if not room then return end
  local window = pw.window
  local covered = { margin_left = room.left, margin_top = room.top }
  covered.margin_right, covered.margin_bottom = window.width - room.right, window.height - room.bottom
  for name, points in pairs(covered) do
    if window[name] ~= math.max(0, points) then window[name] = math.max(0, points) end
  end
end

local function end_frame()
  desk.draw()
  set_margins()
  if room then pw.emit("ui:placed", { floating = room.floating }) end
  for _, surface in ipairs(shown) do
    surface.fresh = nil
  end
end

---@return pw.Scope scope It lasts until the next cold start.
function desk.home()
  if home then return home end
  home = pw.scope { lasting = true }
  home:defer(function()
    home, panes, surfaces, shown, room, drawing = nil, {}, {}, {}, nil, false
    keyboard.reset()
  end)
  home:run(pw.on, "ui:draw", draw_pane)
  home:run(pw.on, "before_draw", end_frame, { phase = "last" })
  home:run(pw.on, "reload", desk.draw, { phase = "last" }) -- The very next input must find the new widgets.
  home:run(pw.on, "selection", function() desk.selections = desk.selections + 1 end, { phase = "first" })
  return home
end

---Shows a pane until it is closed, or until the run or the scope that opened it ends.
---@param declared pw.ui.Widget
---@param rank integer
---@return pw.ui.Pane
function desk.open(declared, rank)
  local owner, scope = desk.home(), pw.scope()
  local pane = { declared = declared, rank = rank, closed = false, close = function() scope:close() end }
  local at = #panes + 1
  while at > 1 and panes[at - 1].rank > rank do
    at = at - 1
  end
  table.insert(panes, at, pane)
  if rank == desk.RANKS.modal then
    keyboard.release()
    pane.surface = Surface.new(owner, desk.draw)
    pane.surface.modal, pane.surface.fresh = true, true
    scope:run(pw.modal, pane.surface.group)
  end
  scope:defer(function()
    pane.closed = true
    for i = #panes, 1, -1 do
      if panes[i] == pane then table.remove(panes, i) end
    end
    if pane.surface then pane.surface:close() end
  end)
  return pane
end

---@return pw.ui.Spot[] spots Those of the newest modal pane, or with none those of all panes, the topmost first.
function desk.spots()
  desk.draw()
  local spots = {}
  for i = #shown, 1, -1 do
    table.move(shown[i].spots, 1, #shown[i].spots, #spots + 1, spots)
    if shown[i].modal then break end
  end
  return spots
end

---@param name string
---@return pw.ui.Node? node One with this text or id that can have the keyboard.
function desk.find_stop(name)
  desk.draw()
  for i = #shown, 1, -1 do
    for _, node in ipairs(shown[i].stops) do
      if node.id == name or node.label == name then return node end
    end
    if shown[i].modal then return nil end
  end
end

---@return number x, number y, number width, number height The part of the window that no bar or docked panel covers.
function desk.free_area()
  desk.draw()
  if not room then return 0, 0, pw.window.width, pw.window.height end
  return room.left, room.top, math.max(0, room.right - room.left), math.max(0, room.bottom - room.top)
end

return desk
