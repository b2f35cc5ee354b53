-- The commands that keys and menus share.
local drawing = require "drawing"
local native = require "files.native"
local pw = require "pickwire"
local shapes = require "shapes"
local sketch = require "sketch"
local snap = require "snap"
local ui = require "pickwire.ui"

local ALL_THE_WAY = 1 << 32

---@param name string
---@param key string
---@param fn fun(selected: pw.Object[])
---@param label? string
local function command(name, key, fn, label)
  pw.action(name, function()
    if not pw.pointer.dragging then fn(pw.selection:list()) end
  end)
  pw.bind(key, name, { label = label or name:gsub("^.", string.upper) })
end

---Adds copies and selects them.
---@param list cad.Shape[]
---@param step pw.Vec3
local function add_copies(list, step)
  for i, shape in ipairs(list) do
    list[i] = shapes.mapped(shape, function(point) return point + step end)
  end
  sketch.choose "select"
  pw.selection:set(drawing.add(list))
end

---@return pw.Vec3
local function aside() return pw.vec3(2, -2) * snap.grid_step() end

command("copy", "ctrl+c", function(selected)
  if selected[1] then pw.clipboard.set(native.encode(drawing.shapes(selected))) end
end)
command("cut", "ctrl+x", function(selected)
  pw.run "copy"
  drawing.remove(selected)
end)
command("paste", "ctrl+v", function()
  local ok, list = pcall(native.decode, pw.clipboard.get() or "", "the clipboard")
  if not (ok and list[1]) then return ui.notify "The clipboard holds no shapes" end
  local pointer = snap.pointer()
  add_copies(list, pointer and snap.nearest(pointer) - list[1].points[1] or aside())
end)
command("duplicate", "ctrl+d", function(selected) add_copies(drawing.shapes(selected), aside()) end)
command("delete", "delete", drawing.remove)
command("select all", "ctrl+a", function()
  sketch.choose "select"
  pw.selection:set(pw.all "shape")
end)
command("select nothing", "escape", function() pw.selection:clear() end)

command("bring to front", "home", function() drawing.raise_selection(ALL_THE_WAY) end)
command("bring forward", "page_up", function() drawing.raise_selection(1) end)
command("send backward", "page_down", function() drawing.raise_selection(-1) end)
command("send to back", "end", function() drawing.raise_selection(-ALL_THE_WAY) end)

for quarter, key in ipairs { "up", "left", "down", "right" } do
  command(
    "nudge " .. key,
    key,
    function()
      drawing.move_selection {
        from = pw.vec3(0, 0),
        to = shapes.polar(snap.grid_step(), 90 * quarter),
        angle = 0,
        factor = 1,
      }
    end,
    "Nudge by the grid"
  )
end

command("fit the view", "f", function() pw.camera:fit() end)
