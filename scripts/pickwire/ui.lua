-- Panels, widgets, menus and dialogs, made of overlay objects. A declaration is read again on every frame that runs, so
-- what it shows follows the app's state.
local basic = require "pickwire.ui.widgets.basic"
local buttons = require "pickwire.ui.widgets.buttons"
local desk = require "pickwire.ui.desk"
local dialogs = require "pickwire.ui.dialogs"
local fields = require "pickwire.ui.widgets.fields"
local keyboard = require "pickwire.ui.keyboard"
local lists = require "pickwire.ui.widgets.list"
local menu = require "pickwire.ui.menu"
local panes = require "pickwire.ui.panes"
local pw = require "pickwire"
local tiles = require "pickwire.ui.widgets.tiles"

local ui = {
  panel = panes.panel,
  toolbar = panes.toolbar,
  status = panes.status,
  notify = require "pickwire.ui.notice",
  free_area = desk.free_area,

  row = basic.row,
  column = basic.column,
  section = basic.section,
  separator = basic.separator,
  spacer = basic.spacer,
  label = basic.label,
  progress = basic.progress,
  button = buttons.button,
  toggle = buttons.toggle,
  choice = buttons.choice,
  slider = require "pickwire.ui.widgets.slider",
  text = fields.text,
  number = fields.number,
  vector = fields.vector,
  color = require "pickwire.ui.widgets.color",
  list = lists.list,
  tree = lists.tree,
  tile = tiles.tile,
  grid = tiles.grid,
  view = require "pickwire.ui.widgets.view",
  plot = require "pickwire.ui.widgets.plot",
  legend = require("pickwire.ui.widgets.legend").widget,

  menu = menu.open,
  dialog = dialogs.dialog,
  alert = dialogs.alert,
  confirm = dialogs.confirm,
  ask = dialogs.ask,
  choose_file = require "pickwire.ui.file_chooser",
}

---What is on the screen under a name, or under any. While a menu or a dialog is open, only that is searched.
---@param name? string A widget's text or `id`, or the text of an option, a row or a menu's item.
---@return pw.ui.Spot[]
function ui.find_all(name)
  local found = {}
  for _, spot in ipairs(desk.spots()) do
    if not name or spot.name == name or spot.id == name then found[#found + 1] = spot end
  end
  return found
end

local PASSIVE = { label = true, panel = true, dialog = true, section = true }

---The first that `ui.find_all` finds; but a control rather than a title or a label with the same text.
---@param name string
---@param kind? string Such as "button" or "row".
---@return pw.ui.Spot?
function ui.find(name, kind)
  local passive
  for _, spot in ipairs(ui.find_all(name)) do
    if spot.kind == kind or not kind and not PASSIVE[spot.kind] then return spot end
    passive = passive or not kind and spot or nil
  end
  return passive
end

---Gives the keyboard to the widget with this text or `id`. With no name it takes the keyboard away, and so hands what
---has been typed to the app.
---@param name? string
---@return boolean found
function ui.focus(name)
  local node = name and desk.find_stop(name)
  if node then keyboard.take(node, true) end
  if not name then keyboard.release() end
  return node ~= nil
end

return setmetatable(ui, {
  __index = function(_, name) pw.raise("pickwire.ui has no '%s'%s", tostring(name), pw.suggest(name, ui)) end,
})
