-- Results viewer: a simulation's fields with contours, warp and arrows, through time. A click plots that point.
-- usage: pickwire main.lua [FILE], for a VTK file or a .pvd series
local pw = require "pickwire"
local ui = require "pickwire.ui"

local results = require "results"(arg[1] and pw.files.path(arg[1], pw.files.working_folder))
local fields, times = results.fields, results.times

-- What is shown. Fields go by their numbers, and 0 is none.
local view = pw.keep {
  step = 1,
  field = results:first_varying(),
  contours = true,
  warp = results:find_vector "^disp",
  arrows = results:find_vector "^vel",
}

local part = pw.add { name = "part", mesh = results.meshes[1] }
local arrows = pw.add { name = "arrows", mesh = pw.mesh.arrow { segments = 8 }, color = "white", pick = false }
local probe = pw.add { name = "probe", mesh = "sphere", fixed_size = true, scale = 11, color = "#ff4d6d" }
probe:set { lit = false, pick = false }
local low, high = part:bounds()
local size, history = (high - low):length(), {}

---The factor at which a field's longest vector is a tenth of the model's size.
local function natural_scale(field) return field and tonumber(("%.2g"):format(0.1 * size / field.range[2])) or 1 end

local function warp_scale() return view.warp_scale or natural_scale(fields[view.warp]) end

local function warped(vertex)
  local shift = part.warp and part.mesh:vertex_data(part.warp.data, vertex)
  return part.mesh:vertex(vertex) + (shift or pw.vec3()) * warp_scale()
end

---One arrow in each cell of a grid, so that they are evenly spread however fine the mesh is.
local function arrows_of(field)
  local numbers, taken, rows = part.mesh:vertex_numbers(), {}, { position = {}, direction = {}, scale = {} }
  for i = 1, #numbers, #numbers // 5000 + 1 do
    local x, y, z = (part.mesh:vertex(numbers[i]) * (18 / size)):unpack()
    local cell, n = ("%g %g %g"):format(x // 1, y // 1, z // 1), #rows.position + 1
    if not taken[cell] then
      local vector = part.mesh:vertex_data(field.name, numbers[i])
      taken[cell], rows.position[n], rows.direction[n] = true, warped(numbers[i]), vector
      rows.scale[n] = vector:length() * natural_scale(field)
    end
  end
  return rows
end

local function show()
  local field, warp, bands = fields[view.field], fields[view.warp], view.contours and 12 or nil
  part.mesh = results.meshes[view.step]
  part.color_by = { data = field.name, on = field.on, range = field.range, bands = bands, contours = bands }
  part.warp = warp and { data = warp.name, scale = warp_scale() }
  arrows.visible, arrows.instances = view.arrows > 0, fields[view.arrows] and arrows_of(fields[view.arrows])
  history = view.place and results:history(field, view.place) or {}
  local value = history[view.step]
  probe.visible = value ~= nil and value == value -- Another step may lack that vertex.
  if probe.visible then probe.position = warped(view.place.vertex) end
end

local function set(key, value)
  view[key] = value
  if key == "warp" then view.warp_scale = nil end
  show()
end

---Ties a control to a key of `view`. Looking is not editing, so it leaves no undo step.
local function control(widget, key, options)
  options.value = options.value or function() return view[key] end
  options.on_change, options.undo = function(value) set(key, value) end, false
  return widget(options)
end

local every_field, vectors = {}, { { 0, "None" } }
for i, field in ipairs(fields) do
  every_field[i] = { i, field.name .. (field.on == "face" and " (cells)" or "") }
  if field.is_vector then vectors[#vectors + 1] = every_field[i] end
end

local function unit() return fields[view.field].unit end
local function time_text(step) return ("%.4g %s"):format(times[step], results.time_unit or "") end
local function place_text() return view.place and ("Point %d"):format(view.place.vertex) or "Point" end

ui.panel {
  arg[1] and arg[1]:match "[^/]*$" or "A ringing plate",
  side = "left",
  width = 300,
  control(ui.choice, "field", { "Field", items = every_field, style = "menu" }),
  control(ui.toggle, "contours", { "Contours" }),
  control(ui.choice, "arrows", { "Arrows", items = vectors, style = "menu" }),
  control(ui.choice, "warp", { "Warp", items = vectors, style = "menu" }),
  control(ui.slider, "warp_scale", {
    "Scale",
    value = warp_scale,
    max = function() return 3 * natural_scale(fields[view.warp]) end,
    enabled = function() return view.warp > 0 end,
  }),
  ui.separator(),
  #times == 1 and ui.label {
    place_text,
    id = "value",
    value = function() return history[1] and ("%.6g"):format(history[1]) or "Click the model" end,
  },
  #times > 1 and {
    control(ui.slider, "step", { "Time", min = 1, max = #times, step = 1, format = time_text }),
    control(ui.toggle, "playing", { "Play" }),
    ui.separator(),
    ui.plot {
      place_text,
      id = "history",
      x = times,
      y = function() return history end,
      marker = function() return times[view.step] end,
      on_pick = function(_, step) set("step", step) end,
      undo = false,
      unit = unit,
      x_unit = results.time_unit,
      height = 190,
      empty = "Click the model",
    },
  },
}
require "pickwire.legend" { object = part, unit = unit, side = "top_right" }

local function choose(e) set("place", e.object == part and { vertex = e.hit.vertex, face = e.hit.face } or nil) end
pw.bind("click", choose, { undo = false, label = "Plot a point" })
pw.bind("space", function() view.playing = not view.playing end, { undo = false, label = "Play or pause" })
pw.every(1 / 20, function()
  if view.playing then set("step", view.step % #times + 1) end
end)

show()
pw.window.title = "Results"
pw.camera:set { position = { 0.6, 1.2, 1.5 }, target = { 0, 0, 0 } }
pw.camera:fit(part)
