-- A flat view in which one world unit is 100 points and the origin is at (640, 360), and a log of events.
local pw = require "pickwire"

local stage = {}

function stage.look(controls)
  local camera = pw.camera
  camera.projection, camera.height, camera.controls = "orthographic", 7.2, controls or false
  camera.position, camera.target = { 0, 0, 10 }, { 0, 0, 0 }
end

function stage.box(name, x, y, props)
  props = props or {}
  props.name, props.mesh, props.position = name, props.mesh or "box", { x or 0, y or 0, props.z or 0 }
  props.z = nil
  return pw.add(props)
end

-- Returns a function that gives the lines "TYPE NAME" of the events since its last call.
function stage.log(types, subscribe)
  local lines = {}
  for event_type in types:gmatch "%S+" do
    (subscribe or pw.on)(
      event_type,
      function(e) lines[#lines + 1] = e.type .. (e.object and " " .. e.object.name or "") end
    )
  end
  return function()
    local taken = table.concat(lines, ", ")
    lines = {}
    return taken
  end
end

function stage.log_of(object, types)
  return stage.log(types, function(event_type, fn) object:on(event_type, fn) end)
end

return stage
