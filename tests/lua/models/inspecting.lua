-- Drives the inspector, for its tests.
local pw = require "pickwire"
local t = require "pickwire.test"

local inspecting = {}

---Returns the inspector's state, once it has loaded the file.
function inspecting.open(path)
  t.scene('require("pickwire").state.inspector = require "pickwire.inspector"(...)', path)
  t.settle()
  return pw.state.inspector
end

---What the pointer's card says at a point of the world.
function inspecting.readout_at(point)
  t.move(t.at(point))
  t.key "ctrl+c"
  return pw.clipboard.get()
end

return inspecting
