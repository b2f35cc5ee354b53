-- The toolbar, the outliner and the properties of what is selected.
local layout = require "layout"
local pw = require "pickwire"
local scene = require "scene"
local ui = require "pickwire.ui"

local workspace = {}

local STYLES =
  { { "solid", "Solid" }, { "solid_wire", "With edges" }, { "hidden_line", "Hidden line" }, { "wire", "Wire" } }

workspace.EDIT_MENU = {
  { "Duplicate", "duplicate" },
  { "Delete", "delete" },
  "-",
  { "Group", "group" },
  { "Ungroup", "ungroup" },
  "-",
  { "Frame", "frame" },
}

---@param file_menu table
---@param add_menu table
---@param gizmo pw.GizmoTool
function workspace.toolbar(file_menu, add_menu, gizmo)
  local modes =
    { { "move", "Move", tooltip = "W" }, { "turn", "Turn", tooltip = "E" }, { "scale", "Scale", tooltip = "R" } }
  ui.toolbar {
    ui.button { "File", menu = file_menu },
    ui.button { "Edit", menu = workspace.EDIT_MENU },
    ui.button { "Add", menu = add_menu },
    ui.separator {},
    ui.button { "Undo", on_click = pw.undo, enabled = function() return pw.history.can_undo end },
    ui.button { "Redo", on_click = pw.redo, enabled = function() return pw.history.can_redo end },
    ui.separator {},
    ui.choice { id = "Gizmo", bind = { gizmo, "mode" }, items = modes, style = "buttons" },
    ui.choice { id = "Axes", bind = { gizmo, "space" }, items = { { "world", "World" }, { "local", "Local" } } },
    ui.toggle { "Snap", bind = { gizmo, "snap" } },
    ui.separator {},
    ui.toggle { "Four views", value = layout.is_split, on_change = layout.split, tooltip = "Q" },
  }
end

function workspace.outliner()
  ui.panel {
    "Outliner",
    side = "left",
    width = 220,
    ui.tree {
      items = function() return scene.root() and scene.root().children or {} end,
      empty = "Nothing yet",
      text = function(object) return object.name or "(no name)" end,
      selection = pw.selection,
      checked = function(object) return object.visible end,
      on_check = function(object, on) object.visible = on end,
      on_activate = function(object) layout.frame(object) end,
      on_drop = function(object, target)
        for _, moved in ipairs(pw.selection:has(object) and scene.selected() or { object }) do
          scene.move_into(moved, target)
        end
      end,
      menu = function() return workspace.EDIT_MENU end,
    },
  }
end

function workspace.properties()
  local parts ---@type pw.Object[]? A model may have very many, so they are listed once for each change.
  local function selected_parts()
    parts = parts or scene.selected_parts()
    return parts
  end
  pw.on("selection", function() parts = nil end)
  pw.on("change", function() parts = nil end)

  local fields = {
    ui.text { "Name", bind = { pw.selection, "name" } },
    ui.section {
      "Place",
      ui.vector { "Position", bind = { pw.selection, "position" }, step = 0.05 },
      ui.vector { "Rotation", bind = { pw.selection, "rotation" }, decimals = 1 },
      ui.vector { "Scale", bind = { pw.selection, "scale" }, step = 0.05 },
      ui.vector { "Shear", bind = { pw.selection, "shear" }, step = 0.05 },
    },
    ui.section {
      "Look",
      ui.color { "Colour", bind = { selected_parts, "color" }, alpha = true },
      ui.choice { "Style", bind = { selected_parts, "style" }, items = STYLES },
      ui.slider { "Smoothing", bind = { selected_parts, "crease_angle" }, max = 180, step = 1, unit = "°" },
      ui.toggle { "Lit", bind = { selected_parts, "lit" } },
    },
  }
  local nothing = ui.label { "Click something to select it.", faint = true }
  ui.panel { "Properties", side = "right", function() return pw.selection:list(1)[1] and fields or nothing end }
end

function workspace.status()
  ui.status {
    "Right-click to add something there, or drop a model. Shift+drag selects. F1 lists the keys.",
    ui.spacer {},
    function() return ("%d triangles"):format(pw.stats().triangles) end,
  }
end

return workspace
