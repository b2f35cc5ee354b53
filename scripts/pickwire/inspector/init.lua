-- The model inspector, which `pickwire MODEL` runs. Its modules share one table of state, and whichever of them
-- changes it emits "inspector:changed".
local defects = require "pickwire.inspector.defects"
local display = require "pickwire.inspector.display"
local fields = require "pickwire.inspector.fields"
local file = require "pickwire.inspector.file"
local framing = require "pickwire.inspector.framing"
local measuring = require "pickwire.inspector.measuring"
local panels = require "pickwire.inspector.panels"
local progress = require "pickwire.inspector.progress"
local parts = require "pickwire.inspector.parts"
local pw = require "pickwire"
local readout = require "pickwire.inspector.readout"
local section = require "pickwire.inspector.section"
local targets = require "pickwire.inspector.targets"
local time = require "pickwire.inspector.time"
local visibility = require "pickwire.inspector.visibility"

---@class pw.Inspector
---@field path? string The file that is shown.
---@field model? pw.Object
---@field parts pw.Object[] The model's objects that have a mesh.
---@field objects pw.Object[] All of them, groups too.
---@field fields pw.InspectorField[] The data on its vertices and faces.
---@field field? pw.InspectorField The one that it is coloured by.
---@field series? pw.Series If it has several steps of time.
---@field loading? {path: string, job: pw.Loading}
---@field problem? string Why the last file did not open.
---@field warnings string[]
---@field defects? table<string, integer> Counts, while they are shown.
---@field bare? boolean Whether the panels are hidden.
---@field framed? {subject: pw.Object|pw.Object[], position: pw.Vec3} The last fit, until the camera moves.
---@field commands pw.InspectorCommand[] In the order they are listed.

---@class pw.InspectorCommand
---@field key string
---@field label string
---@field run fun()
---@field value? fun(): string
---@field unlisted? boolean It is no row of the Commands panel, since it has a control of its own.

---@param path? string
---@return pw.Inspector
return function(path)
  local inspector = { parts = {}, objects = {}, fields = {}, warnings = {}, commands = {} } ---@type pw.Inspector
  framing.start(inspector)
  time(inspector)
  display(inspector)
  defects(inspector)
  section(inspector)
  measuring(inspector)
  visibility(inspector)
  readout(inspector)
  panels(inspector)
  fields(inspector)
  parts(inspector)
  progress(inspector)
  targets.start(inspector)
  for _, command in ipairs(inspector.commands) do
    local run = command.run
    function command.run()
      run()
      pw.emit "inspector:changed"
    end
    pw.bind(command.key, command.run, { undo = false, label = command.label })
  end
  local open = file(inspector)
  pw.on("file_drop", function(e)
    if e.paths[1] then open(e.paths[1]) end
  end)
  if path then open(path) end
  return inspector
end
