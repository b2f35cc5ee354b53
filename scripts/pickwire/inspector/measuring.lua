-- Distances and angles, with the ready-made tool.
local pw = require "pickwire"

local NEXT_MODE = { off = "distance", distance = "angle", angle = "off" }

---@param inspector pw.Inspector
return function(inspector)
  local owner, tool = pw.scope(), nil
  local function stop()
    if tool then tool.stop() end
    tool = nil
  end
  local function next_mode()
    local mode = NEXT_MODE[tool and tool.mode or "off"]
    if mode == "off" then return stop() end
    local info = inspector.model and pw.model_info(inspector.model)
    tool = tool or owner:run(require "pickwire.measure", { keys = false, unit = info and info.unit })
    tool.mode = mode
  end
  local function value() return tool and tool.mode or "off" end
  table.insert(inspector.commands, { key = "m", label = "Measure", run = next_mode, value = value })
  pw.on("inspector:loaded", stop)
end
