-- The menus and tools along the top, and the prompt along the bottom.
local TOOLS = require "drafting_tools" ---@type cad.Tool[]
local drawing = require "drawing"
local pw = require "pickwire"
local shapes = require "shapes"
local sketch = require "sketch"
local snap = require "snap"
local state = require "state"
local ui = require "pickwire.ui"

local HINT = "Click or drag a box to select. The wheel zooms, a right drag pans, and F1 lists the keys"

local function has_selection() return pw.selection:list(1)[1] ~= nil end

---@param text string Its action has the same name.
local function on_selection(text) return { text, text:lower(), enabled = has_selection } end

local EDIT = {
  { "Undo", pw.undo, undo = false, shortcut = "Ctrl+Z", enabled = function() return pw.history.can_undo end },
  { "Redo", pw.redo, undo = false, shortcut = "Ctrl+Shift+Z", enabled = function() return pw.history.can_redo end },
  "-",
  on_selection "Cut",
  on_selection "Copy",
  { "Paste", "paste" },
  on_selection "Duplicate",
  on_selection "Delete",
  { "Select all", "select all" },
  "-",
  on_selection "Bring to front",
  on_selection "Bring forward",
  on_selection "Send backward",
  on_selection "Send to back",
}

pw.bind("right_click", function(e)
  local shape = e.object and (e.object.parent or e.object) -- A dimension's label stands for the dimension.
  if shape and not pw.selection:has(shape) then pw.selection:set(shape) end
  ui.menu(EDIT)
end, { when = function() return state.tool == "select" end, label = "Edit menu" })

---@param document pw.Document
---@param extension "svg"|"dxf"
local function export_item(document, extension)
  local encode, title = require("files." .. extension), "Export " .. extension:upper()
  local function write(path)
    local text, caveat = encode(drawing.shapes())
    local ok, problem = pcall(pw.write, path, text)
    if ok then return ui.notify("Exported " .. path:match "[^/]*$" .. (caveat and ", " .. caveat or "")) end
    ui.alert { (tostring(problem):gsub("^[^\n]-%.lua:%d+: ", "")), title = "Could not export" }
  end
  local function choose()
    local name, folder = document.name:gsub("%.cad$", "") .. "." .. extension, (document.path or ""):match "^.*/"
    ui.choose_file { title, save = true, extensions = { extension }, folder = folder, name = name, on_ok = write }
  end
  return { title .. "…", choose }
end

---@param document pw.Document
return function(document)
  local file = table.move(document.menu, 1, #document.menu, 1, {})
  table.move({ "-", export_item(document, "svg"), export_item(document, "dxf") }, 1, 3, #file + 1, file)
  local tools = { { "select", "Select", tooltip = "V" } }
  for i, tool in ipairs(TOOLS) do
    tools[i + 1] = { tool.name, (tool.name:gsub("^.", string.upper)), tooltip = tool.key:upper() }
  end
  ui.toolbar {
    ui.button { "File", menu = file },
    ui.button { "Edit", menu = EDIT },
    ui.separator {},
    ui.choice { id = "Tool", items = tools, style = "buttons", bind = { state, "tool" }, on_change = sketch.choose },
    ui.separator {},
    ui.button { "Fit", on_click = "fit the view", tooltip = "F" },
  }
  ui.status {
    function() return sketch.prompt() or HINT end,
    ui.spacer {},
    function() return ("Grid %s mm"):format(shapes.numeral(snap.grid_step(), 6)) end,
  }
end
