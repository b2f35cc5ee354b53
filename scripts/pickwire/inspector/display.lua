-- How the model is drawn, and where it is seen from.
local framing = require "pickwire.inspector.framing"
local pw = require "pickwire"
local targets = require "pickwire.inspector.targets"

local BACK_TINT = "#d9625a"

local SETTINGS = {
  { key = "s", name = "style", label = "Style", "solid", "solid_wire", "hidden_line", "wire", "points" },
  { key = "e", name = "edges", label = "Edges", "polygon", "triangle", "feature" },
  { key = "b", name = "back", label = "Back faces", "shown", "tinted", "hidden" },
  { key = "u", name = "up", label = "Up axis", "Y", "Z" },
  { key = "p", name = "projection", label = "Projection", "perspective", "orthographic" },
  { key = "g", name = "grid", label = "Grid", "off", "on" },
  { key = "r", name = "relief", label = "Relief of clouds", "on", "off" },
}

-- From the model towards the camera, when Y is up.
local ASLANT = { 0.55, 0.45, 1 }
local VIEWS = { { "Front", { 0, 0, 1 } }, { "Side", { 1, 0, 0 } }, { "Top", { 0, 1, 1e-4 } } }

local AXES = {
  X = { up = pw.vec3(1, 0, 0), front = pw.vec3(0, 0, 1), ground = "yz" },
  Y = { up = pw.vec3(0, 1, 0), front = pw.vec3(0, 0, 1), ground = "xz" },
  Z = { up = pw.vec3(0, 0, 1), front = pw.vec3(0, -1, 0), ground = "xy" },
}
for _, name in ipairs { "X", "Y", "Z" } do
  local axis = AXES[name]
  AXES["-" .. name] = { up = -axis.up, front = axis.front, ground = axis.ground }
end

---@param model pw.Object
---@return string
local function declared_up(model)
  local up = assert(pw.model_info(model)).up
  for name, axis in pairs(AXES) do
    if axis.up == up then return name end
  end
  return "Y"
end

---@param inspector pw.Inspector
return function(inspector)
  local chosen, declared = {}, "Y"
  local grid = require "pickwire.grid" { visible = false }
  require "pickwire.axes" {}
  local cube = require "pickwire.view_cube" { visible = false }
  pw.on("inspector:changed", function() cube.visible = inspector.model ~= nil and not inspector.bare end)

  local function look_from(direction)
    local x, y, z = table.unpack(direction)
    local up, front = AXES[chosen.up].up, AXES[chosen.up].front
    pw.camera.up = up
    pw.camera.position = pw.camera.target + up:cross(front) * x + up * y + front * z
    if inspector.model then framing.fit(inspector, inspector.model) end
  end

  local function apply()
    local look = { style = chosen.style, edges = chosen.edges, cull = chosen.back == "hidden" and "back" or "none" }
    for _, part in ipairs(inspector.parts) do
      part:set(look)
      part.back_color = chosen.back == "tinted" and BACK_TINT or nil --[[@as any]]
    end
    pw.camera.projection, pw.window.depth_shading = chosen.projection, chosen.relief == "on"
    grid.visible, grid.plane = chosen.grid == "on", AXES[chosen.up].ground
  end

  local function cycle(setting)
    local choices, at = { table.unpack(setting) }, 1
    if setting.name == "up" and declared ~= "Y" and declared ~= "Z" then table.insert(choices, declared) end
    while choices[at] and choices[at] ~= chosen[setting.name] do
      at = at + 1
    end
    chosen[setting.name] = choices[at + 1] or choices[1]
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
      if inspector.model then framing.fit(inspector, parts[1] and parts or inspector.model) end
    end,
  })

  pw.on("inspector:stepped", apply)
  pw.on("inspector:loaded", function(e)
    declared = declared_up(inspector.model)
    if not e.again then chosen.up = declared end
    apply()
    if not e.again then look_from(ASLANT) end
  end)
end
