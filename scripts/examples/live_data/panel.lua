-- What stands beside the bins: the legend, a search, the latest changes and the command's output.
local pw = require "pickwire"
local ui = require "pickwire.ui"
local warehouse = require "warehouse"

local WARNING = "#ffb02e"
local CLOSE_UP = 60 -- How far away the camera stands, in widths of a bin.

---@param view live.View
---@param id string
local function go_to(view, id)
  local box, camera = pw.find(id), pw.camera
  if not box then return ui.notify(("There is no bin %s"):format(id)) end
  local back = (camera.position - camera.target):normalized() * CLOSE_UP * view.feed.size
  camera:set { position = box.position + back, target = box.position }
  for _, other in ipairs(pw.selection:list()) do
    other.highlight = false
  end
  pw.selection:set(box)
  box.highlight = true
end

---@param change live.Change
---@return string
local function describe(change)
  if not change.to then return "gone" end
  return change.from and ("%.5g → %.5g"):format(change.from, change.to) or "new"
end

---@param view live.View
---@param follow fun(path: string)
local function bind_keys(view, follow)
  pw.action("Open…", function() ui.choose_file { "Follow a file", extensions = { "json" }, on_ok = follow } end)
  pw.action("Save the sample…", function()
    local function save(path)
      pw.write(path, pw.json.encode(warehouse.data(view.feed.bins), { indent = 1 }))
      follow(path)
    end
    ui.choose_file { "Save the sample, and follow it", save = true, extensions = { "json" }, on_ok = save }
  end)
  pw.bind("ctrl+o", "Open…")
  pw.bind("ctrl+f", function() ui.focus "Find" end, { label = "Find a bin" })
  pw.bind("home", function() pw.camera:fit() end, { label = "Show all bins" })
end

---@param view live.View
---@param words string[] The command.
---@param follow fun(path: string)
return function(view, words, follow)
  bind_keys(view, follow)
  ui.panel {
    title = function() return view.feed.title or "Bins" end,
    side = "right",
    function() return view.problem and ui.label { view.problem, color = WARNING } end,
    ui.list {
      items = function() return view.legend end,
      rows = 5,
      color = function(band) return band.color end,
      detail = function(band) return tostring(band.count) end,
    },
    ui.text { "Find", placeholder = "a bin's id", value = "", on_submit = function(id) go_to(view, id) end },
    ui.row {
      ui.button { "Open…", on_click = "Open…" },
      ui.button { "Save the sample…", on_click = "Save the sample…", visible = function() return not view.path end },
    },
    ui.separator {},
    ui.label { words[1] and "A click runs " .. table.concat(words, " ") or "A click copies a bin's id.", faint = true },
    function() return view.output and ui.label { view.output, font = "mono", size = 12 } end,
    ui.separator {},
    "Latest changes",
    ui.list {
      items = function() return view.changes end,
      empty = "None yet",
      text = function(change) return change.id end,
      detail = describe,
      on_select = function(change) go_to(view, change.id) end,
    },
  }
  ui.status {
    function()
      if not view.path then return "Simulated data. Drop a JSON file here to follow it." end
      return (view.updated and "Following " or "Waiting for a good ") .. view.path
    end,
    ui.spacer {},
    function() return view.updated and ("%d bins, as of %s"):format(#view.feed.bins, view.updated) end,
  }
end
