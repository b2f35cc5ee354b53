-- Fits the model into the part of the window that the inspector's floating panels leave free.
local pw = require "pickwire"

local framing = {}

framing.SUMMARY_WIDTH, framing.COMMANDS_WIDTH = 270, 240 -- Points.
local SUMMARY_HEIGHT, GAP, LEAST_ROOM = 170, 10, 300

---The Fields panel reaches too far down for the model to go below it, so in a narrow window the commands make way.
---@param inspector pw.Inspector
---@return boolean
function framing.shows_commands(inspector)
  local with_fields = framing.SUMMARY_WIDTH + LEAST_ROOM + framing.COMMANDS_WIDTH + GAP
  return not inspector.bare and pw.window.width >= (inspector.fields[1] and with_fields or 640)
end

---@param inspector pw.Inspector
---@param subject pw.Object|pw.Object[]
function framing.fit(inspector, subject)
  local window = pw.window
  local left, top, right = window.margin_left, window.margin_top, window.margin_right
  local free = { margin_right = right + (framing.shows_commands(inspector) and framing.COMMANDS_WIDTH + GAP or 0) }
  if not inspector.bare and window.width - left - free.margin_right - framing.SUMMARY_WIDTH >= LEAST_ROOM then
    free.margin_left = left + framing.SUMMARY_WIDTH + GAP
  elseif not inspector.bare then
    free.margin_top = top + SUMMARY_HEIGHT -- In a narrow window there is more room below the summary than beside it.
  end
  -- The margins go back, because the panels cover only the upper corners, and the axes keep to a lower one.
  window:set(free)
  pw.camera:fit(subject)
  window:set { margin_left = left, margin_top = top, margin_right = right }
  inspector.framed = { subject = subject, position = pw.camera.position }
end

---Fits again when the window changes its shape, unless the user has moved the camera since.
---@param inspector pw.Inspector
function framing.start(inspector)
  pw.on("before_draw", function()
    if inspector.framed and inspector.framed.position ~= pw.camera.position then inspector.framed = nil end
  end)
  pw.on("inspector:loaded", function(e)
    if e.again and inspector.framed then inspector.framed.subject = inspector.model end
  end)
  pw.on("resize", function()
    if inspector.framed then framing.fit(inspector, inspector.framed.subject) end
  end)
end

return framing
