-- Shows a hand over what can be clicked or dragged, unless the script has chosen a cursor itself.
local bindings = require "pickwire.runtime.input.bindings"
local core = require "pickwire.core"
local handlers = require "pickwire.runtime.input.handlers"
local hover = require "pickwire.runtime.input.hover"

local cursor = {}

local INVITING = { "click", "double_click", "drag_start", "drag" }
local PLAIN = "arrow"

local shown = PLAIN

---@param link {object: pw.Object, tags: string[]}
---@return boolean
local function invites(link)
  if link.object.removed then return false end
  if link.object.draggable then return true end
  for _, event_type in ipairs(INVITING) do
    if handlers.exist(link.object, link.tags, event_type) or bindings.exist_for(event_type, link.tags) then
      return true
    end
  end
  return false
end

---@return string? name That of the nearest hovered object that has one.
local function own_cursor()
  for _, link in ipairs(hover.route) do
    if not link.object.removed and link.object.cursor ~= "auto" then return link.object.cursor end
  end
end

local held ---@type string? The pressed object's, which it keeps during a drag.

function cursor.refresh()
  if not hover.state.dragging then held = own_cursor() end
  local wanted = held or core.window.cursor
  if not held and wanted == PLAIN then
    if hover.state.dragging then return end
    for _, link in ipairs(hover.route) do
      if invites(link) then wanted = "hand" end
    end
  end
  if wanted == shown then return end
  shown = wanted
  core.set_cursor(wanted)
end

return cursor
