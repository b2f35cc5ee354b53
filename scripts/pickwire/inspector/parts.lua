-- The tree of a model's parts: a click chooses one, its tick hides it, and a double click fits it in the window.
local framing = require "pickwire.inspector.framing"
local pw = require "pickwire"
local ui = require "pickwire.ui"
local words = require "pickwire.inspector.words"

local FEWEST_ROWS, MOST_ROWS, ROW, OTHER_PANELS = 3, 16, 24, 400

---@param part pw.Object
---@return string
local function faces_of(part) return part.mesh and words.count(part.mesh.face_count) or "" end

---@param inspector pw.Inspector
return function(inspector)
  local children, count = {}, 0 -- Listed once a file, since a model may have a great many.
  local function list_children()
    children, count = {}, #inspector.objects
    for _, object in ipairs(inspector.objects) do
      local own = object.children
      children[object] = own[1] and own
    end
  end
  pw.on("inspector:loaded", list_children)
  pw.on("inspector:stepped", list_children)

  local function show(part, visible)
    part.visible = visible
    pw.emit "inspector:changed"
  end

  ui.panel {
    "Parts",
    side = "top_left",
    margin = 6,
    visible = function() return not inspector.bare and #inspector.parts > 1 end,
    function()
      local more_lines = 2 * math.min(#inspector.warnings, 4)
        + (inspector.problem and 3 or 0)
        + (inspector.defects and 3 or 0)
        + (inspector.fields[1] and 12 or 0)
      return ui.tree {
        id = inspector.path,
        items = { inspector.model },
        children = function(part) return children[part] end,
        key = function(part) return part.name or "" end,
        text = function(part) return part.name or part.mesh and "(part)" or "(group)" end,
        detail = faces_of,
        open = count <= MOST_ROWS and count or 1,
        rows = math.max(FEWEST_ROWS, math.min(count, MOST_ROWS, (pw.window.height - OTHER_PANELS) // ROW - more_lines)),
        selection = pw.selection,
        checked = function(part) return part.visible end,
        on_check = show,
        on_activate = function(part) framing.fit(inspector, part) end,
        undo = false,
      }
    end,
  }
end
