-- The X server goes away under a running program.
local Display = require "display"
local desktop = require "desktop"

if Display.missing() then return end

desktop.lost_display_cases(Display.start, function(display) return display.server end)
