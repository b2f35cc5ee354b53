-- A view in a panel. The engine does the work: an off-screen view takes the place of the screen object that has it as
-- both its texture and its view, and gets the input there.
local arguments = require "pickwire.common.arguments"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"
local widget = require "pickwire.ui.widget"

local USUAL_SIZE = { 320, 200 }

---The main view and one with an `area` have a place in the window, and stay there. Any other belongs to the panel: it
---gets a size if it has none, or it would cover the window whenever the widget is out of sight.
---@param view pw.View
---@return boolean taken
local function take(view)
  if view == pw.main_view or view.area then return false end
  if not view.size then view.size = USUAL_SIZE end
  return true
end

---@param node pw.ui.Node
---@return pw.View? view Nil if there is none now.
local function view_of(node)
  local view = widget.evaluate(node.options[1])
  if view and not arguments.is_view(view) then
    pw.raise("ui.view: its function returned a %s, not a view", type(view))
  end
  return view and not view.removed and view or nil
end

---@param view? pw.View
---@return number width, number height The size that it asks for.
local function size_of(view)
  if not view or take(view) then
    local size = view and view.size or USUAL_SIZE
    return size[1], size[2]
  end
  local _, _, width, height = view:rect()
  return math.max(1, width), math.max(1, height)
end

return widget.define("view", {
  unlabelled = true,
  options = { height = "number" },
  check = function(options)
    local view = options[1]
    if type(view) == "function" then return nil end
    if not arguments.is_view(view) then return "its first item must be a view, or a function that returns one" end
    if not view.removed then take(view) end -- Now, since a folded section draws nothing.
  end,
  width = function(node) return math.min((size_of(view_of(node))), USUAL_SIZE[1]) end,
  height = function(node, width)
    local wide, high = size_of(view_of(node))
    return node.height or width * high // wide
  end,
  draw = function(node, x, y, width, height)
    local view = view_of(node)
    paint.region(node, "well", x, y, width, height, theme.WELL)
    paint.name(node, nil, x, y, width, height, { value = view })
    if not view then return end
    if take(view) then return paint.view(node, view, x, y, width, height, node.enabled and view.visible) end
    local wide, high = size_of(view)
    local fit = math.min(width / wide, height / high)
    paint.view(node, view, x + (width - wide * fit) / 2, y + (height - high * fit) / 2, wide * fit, high * fit, false)
  end,
})
