-- Two views side by side, each with 100 points to the unit. The origin shows at (200, 200) from the front, and at
-- (600, 200) from the top. The top view is in the window or, as in a panel, hosted by an overlay on the screen.
local pw = require "pickwire"
local t = require "pickwire.test"

return function(is_hosted)
  t.resize(800, 400)
  pw.main_view.area = { 0, 0, 0.5, 1 }
  pw.camera:set { projection = "orthographic", position = { 0, 0, 10 }, target = { 0, 0, 0 }, height = 4 }
  local top = pw.view(is_hosted and { size = { 10, 10 } } or { area = { 0.5, 0, 0.5, 1 } })
  top.camera:set { projection = "orthographic", position = { 0, 10, 0 }, target = { 0, 0, 0 }, height = 4 }
  top.camera:set { up = { 0, 0, -1 }, controls = "pan" }
  if is_hosted then
    local panel = pw.scope():add { space = "screen", position = { 600, 200 } }
    panel:set { mesh = "rect", scale = { 400, 400, 1 }, layer = 1.1e6, color = "white", texture = top, view = top }
  end
  return pw.main_view, top
end
