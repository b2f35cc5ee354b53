-- How the model is drawn, and where it is seen from.
local pw = require "pickwire"
local targets = require "pickwire.inspector.targets"

local BACK_TINT = "#d9625a"
local Z_UP = { stl = true, ["3mf"] = true } -- As 3D printers have it.

local SETTINGS = {
  { key = "s", name = "style", label = "Style", "solid", "solid_wire", "hidden_line", "wire", "points" },
  { key = "e", name = "edges", label = "Edges", "polygon", "triangle", "feature" },
  { key = "b", name = "back", label = "Back faces", "shown", "tinted", "hidden" },
  { key = "u", name = "up", label = "Up axis", "Y", "Z" },
  { key = "p", name = "projection", label = "Projection", "perspective", "orthographic" },
  { key = "g", name = "grid", label = "Grid", "off", "on" },
}

-- From the model towards the camera, when Y is up.
local ASLANT = { 0.55, 0.45, 1 }
local VIEWS = { { "Front", { 0, 0, 1 } }, { "Side", { 1, 0, 0 } }, { "Top", { 0, 1, 1e-4 } } }

---@param inspector pw.Inspector
return function(inspector)
  local chosen = {}
  local grid = require "pickwire.grid" { visible = false }
  require "pickwire.axes" {}

  local function look_from(direction)
    local x, y, z = table.unpack(direction)
    pw.camera.up = chosen.up == "Z" and { 0, 0, 1 } or { 0, 1, 0 }
    pw.camera.position = pw.camera.target + (chosen.up == "Z" and pw.vec3(x, -z, y) or pw.vec3(x, y, z))
    if inspector.model then pw.camera:fit(inspector.model) end
  end

  local function apply()
    local look = { style = chosen.style, edges = chosen.edges, cull = chosen.back == "hidden" and "back" or "none" }
    for _, part in ipairs(inspector.parts) do
      part:set(look)
      part.back_color = chosen.back == "tinted" and BACK_TINT or nil --[[@as any]]
    end
    pw.camera.projection = chosen.projection
    grid.visible, grid.plane = chosen.grid == "on", chosen.up == "Z" and "xy" or "xz"
  end

  local function cycle(setting)
    local at = 1
    while setting[at] ~= chosen[setting.name] do
      at = at + 1
    end
    chosen[setting.name] = setting[at % #setting + 1]
    if setting.name == "edges" and (chosen.style == "solid" or chosen.style == "points") then
      chosen.style = "solid_wire"
    end
    apply()
    if setting.name == "up" then look_from(ASLANT) end
  end

  for _, setting in ipairs(SETTINGS) do
    chosen[setting.name] = setting[1]
    table.insert(inspector.commands, {
      key = setting.key,
      label = setting.label,
      run = function() cycle(setting) end,
      value = function() return (chosen[setting.name]:gsub("_", " ")) end,
    })
  end
  for i, view in ipairs(VIEWS) do
    table.insert(
      inspector.commands,
      { key = tostring(i), label = view[1] .. " view", run = function() look_from(view[2]) end }
    )
  end
  table.insert(inspector.commands, {
    key = "f",
    label = "Fit",
    run = function()
      local parts = targets.list()
      if inspector.model then pw.camera:fit(parts[1] and parts or inspector.model) end
    end,
  })

  pw.on("inspector:loaded", function(e)
    if not e.again then chosen.up = Z_UP[inspector.path:match("[^.]*$"):lower()] and "Z" or "Y" end
    apply()
    if not e.again then look_from(ASLANT) end
  end)
end
