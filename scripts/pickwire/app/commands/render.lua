-- `pickwire render SCENE|MODEL -o OUT.png`
local command = require "pickwire.app.commands.common"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local interaction = require "pickwire.runtime.interaction"
local loop = require "pickwire.runtime.loop"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local quit = require "pickwire.runtime.quit"
local script = require "pickwire.app.script"

local PICTURES = { png = true, jpg = true, jpeg = true }

local function property(kind, name)
  for _, description in ipairs(pw.properties(kind)) do
    if description.name == name then return description end
  end
end

---@param size string
---@return integer width
---@return integer height
local function parse_size(size)
  local across, down = size:match "^(%d+)[xX](%d+)$"
  local width, height = math.tointeger(tonumber(across)) or 0, math.tointeger(tonumber(down)) or 0
  local most = property("window", "width").max
  if math.min(width, height) < 1 or math.max(width, height) > most then
    command.misuse("--size takes WIDTHxHEIGHT, each from 1 to %d, not '%s'", most, size)
  end
  return width, height
end

---@param style string
local function check_style(style)
  local styles = property("object", "style").choices or {}
  for _, choice in ipairs(styles) do
    if choice == style then return end
  end
  command.misuse("unknown style '%s'%s", style, errors.suggest(style, styles))
end

---@param file string
---@param line pw.CommandLine
local function open(file, line)
  if script.is_model(file) then
    command.attempt(function() pw.camera.up = assert(pw.model_info(pw.load(file))).up end)
  else
    script.open(file, table.unpack(line.arguments))
  end
  while loop.is_held() and loop.busy() do -- A model that loads in the background belongs in the picture.
    command.attempt(interaction.step, 0.01)
  end
  local style = line.options.style
  for _, object in ipairs(style and pw.all() or {}) do
    object.style = style
  end
end

---@param line pw.CommandLine
---@return integer exit_code
return function(line)
  local options, width, height = line.options, nil, nil
  if not options.output then command.misuse "render needs -o OUT.png" end
  if not PICTURES[path.extension(options.output) or "png"] then
    command.misuse("render writes pictures, so '%s' should end in .png or .jpg", options.output)
  end
  if options.style then check_style(options.style) end
  if options.size then
    width, height = parse_size(options.size)
  end
  local file = command.find_input(line.operands[1])

  core.open_headless_soon()
  script.reset()
  if width and height then core.set_canvas(width, height, 1) end
  open(file, line)
  command.start_graphics()
  if width and height then core.set_canvas(width, height, 1) end -- The command line wins over the script.
  core.frame_scene()
  if not errors.shown then command.attempt(loop.frame, 0) end
  if errors.shown then return 1 end
  command.attempt(core.screenshot, path.absolute(options.output), options.ids or false)
  return quit.exit_code or 0
end
