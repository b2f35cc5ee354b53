-- What the editor is doing. It is kept in `pw.state`, so even a half-drawn polygon outlasts a reload.
local pw = require "pickwire"

---@class cad.State
---@field tool string
---@field points pw.Vec3[] Those that the tool has been given so far.
---@field typed string The measure that is being typed.
---@field color string For new shapes.
---@field fill string
---@field filled boolean
---@field snap_to_grid boolean
---@field snap_to_shapes boolean
pw.state.editor = pw.state.editor
  or {
    tool = "select",
    points = {},
    typed = "",
    color = "#243447",
    fill = "#cfe0f2",
    filled = false,
    snap_to_grid = true,
    snap_to_shapes = true,
  }

return pw.state.editor --[[@as cad.State]]
