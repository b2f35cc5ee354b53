-- Drives widgets by name in tests, through the input that a user would give.
local pw = require "pickwire"
local t = require "pickwire.test"
local theme = require "pickwire.ui.theme"
local ui = require "pickwire.ui"

local drive = {}

---@param name string
---@param kind? string
---@return pw.ui.Spot
local function find(name, kind)
  local spot = ui.find(name, kind)
  if not spot then
    local names = table.concat(drive.names(), ", ")
    pw.raise("no %s '%s' is on the screen; there are: %s", kind or "widget", name, names)
  end
  return spot --[[@as pw.ui.Spot]]
end

---Finds a widget, and turns the wheel until it shows.
---@param name string
---@param kind? string
---@return pw.ui.Spot
local function reach(name, kind)
  local spot = find(name, kind)
  local clip = spot.clip
  if clip and (spot.y < clip[2] + 2 or spot.y > clip[4] - 2) then
    local middle = (clip[2] + clip[4]) / 2
    t.wheel(clip[1] + 2, middle, (middle - spot.y) / theme.WHEEL_STEP)
    spot = find(name, kind)
  end
  if not spot.enabled then pw.raise("'%s' is disabled", name) end
  return spot
end

---The names of all that is on the screen; while a menu or a dialog is open, of what is in that.
---@return string[]
function drive.names()
  local names = {}
  for _, spot in ipairs(ui.find_all()) do
    names[#names + 1] = spot.id or spot.name
  end
  return names
end

---Whether some text on the screen holds `part`.
---@param part string
---@return boolean
function drive.shows(part)
  for _, spot in ipairs(ui.find_all()) do
    if (spot.name or ""):find(part, 1, true) or type(spot.value) == "string" and spot.value:find(part, 1, true) then
      return true
    end
  end
  return false
end

---The value that a widget shows.
---@param name string
---@return any
function drive.value(name) return find(name).value end

local TWO_CLICKS_APART = 0.45 -- Seconds.
local last_click ---@type string?

---Clicks a button, a toggle, an option, a row or a menu's item.
---@param name string
---@param how? string Such as "right" or "ctrl+left".
function drive.click(name, how)
  local spot = reach(name)
  if last_click == name and spot.kind == "row" then t.wait(TWO_CLICKS_APART) end
  last_click = name
  t.click(spot.x, spot.y, how)
end

---@param name string
function drive.double_click(name)
  local spot = reach(name)
  t.wait(TWO_CLICKS_APART)
  t.double_click(spot.x, spot.y)
end

---Opens or closes a row of a tree.
---@param name string
function drive.expand(name)
  local spot = reach(name, "row")
  t.click(spot.arrow, spot.y)
end

---@param spot pw.ui.Spot
---@param text any
local function type_into(spot, text)
  t.click(spot.x, spot.y)
  t.key "ctrl+a"
  t.key "backspace"
  t.text(math.type(text) == "float" and ("%.17g"):format(text) or tostring(text))
  t.key "return"
end

---@type table<string, fun(spot: pw.ui.Spot, wanted: any)>
local SETTERS = { text = type_into, number = type_into }

function SETTERS.toggle(spot, wanted)
  if spot.value ~= wanted then t.click(spot.x, spot.y) end
end
SETTERS.section = SETTERS.toggle

function SETTERS.row(spot, wanted)
  if spot.checked ~= wanted then t.click(spot.tick, spot.y) end
end

function SETTERS.slider(spot, wanted)
  t.click(spot.x + spot.width * ((wanted - spot.min) / (spot.max - spot.min) - 0.5), spot.y)
end

function SETTERS.plot(spot, wanted)
  local low, high = spot.x_range[1], spot.x_range[2]
  t.click(spot.x + (spot.width - 2) * ((wanted - low) / (high - low) - 0.5), spot.y)
end

function SETTERS.choice(spot, wanted)
  for _, option in ipairs(spot.options) do
    if option.value == wanted or option.text == wanted then
      t.click(option.x or spot.x, spot.y)
      if not option.x then drive.click(option.text) end
      return
    end
  end
  pw.raise("'%s' has no option '%s'", spot.id or spot.name, tostring(wanted))
end

function SETTERS.color(spot, wanted)
  t.click(spot.x, spot.y)
  type_into(reach "Hex", pw.color(wanted):hex())
end

function SETTERS.vector(spot, wanted)
  for axis = 1, spot.size do
    type_into(reach(("%s %s"):format(spot.id or spot.name, ("xyz"):sub(axis, axis))), wanted[axis])
  end
end

---Gives a widget a value as a user would: by a click, or by typing it and Return. For a row it sets the tick.
---@param name string
---@param wanted any
function drive.set(name, wanted)
  for _, spot in ipairs(ui.find_all(name)) do
    if SETTERS[spot.kind] then return SETTERS[spot.kind](reach(name, spot.kind), wanted) end
  end
  pw.raise("'%s' is a %s, which takes no value", name, find(name).kind)
end

---Answers the open `ui.ask`.
---@param answer string|number
function drive.answer(answer) drive.set("answer", answer) end

---Answers the open file chooser.
---@param path string
function drive.choose_file(path) drive.set("name", path) end

return drive
