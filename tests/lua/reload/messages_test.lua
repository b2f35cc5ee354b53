-- Where an error points, and what it suggests.
local pw = require "pickwire"
local t = require "pickwire.test"

local function line_blamed(source)
  t.scene 'local pw = require "pickwire"'
  local ok, problem = t.edit('local pw = require "pickwire"\n' .. source)
  t.equal(ok, false)
  return tonumber(problem:match "main.lua:(%d+):")
end

for name, sample in pairs {
  ["further down in the table"] = {
    5,
    'pw.add {\n mesh = "box", -- not "tomatoe"\n name = ")",\n color = "tomatoe",\n}',
  },
  ["in the call that led there"] = {
    6,
    'local function crate(color)\n pw.add { color = color }\nend\ncrate "red"\ncrate "tomatoe"',
  },
  ["in a palette"] = { 2, 'local palette = { "red", "tomatoe" }\n\npw.add { color = palette[2] }' },
  ["a property's name"] = { 4, 'pw.add {\n mesh = "box",\n colr = "red",\n}' },
  ["a property's value"] = { 4, 'pw.add {\n mesh = "box",\n opacity = "half",\n}' },
  ["or at the call, if that is not known"] = {
    4,
    'local a = "tomatoe"\nlocal b = "tomatoe"\npw.add { color = a or b }',
  },
} do
  t.case("an error points at the word: " .. name, function() t.equal(line_blamed(sample[2]), sample[1]) end)
end

t.case("only near names are suggested", function()
  local names = { "color", "cursor", "line_width", "mesh", "position", "rotation", "scale", "x" }
  local near =
    { colour = "color", Mesh = "mesh", pos = "position", rotate = "rotation", sacle = "scale", width = "line_width" }
  for name, meant in pairs(near) do
    t.equal(pw.suggest(name, names), ("; did you mean '%s'?"):format(meant))
  end
  for _, name in ipairs { "metallic", "fullscreen", "shade", "w", "sit", "" } do
    t.equal(pw.suggest(name, names), "", name)
  end
  local _, problem = pcall(pw.window.set, pw.window, { fullscreen = true })
  t.ok(problem:find "unknown property 'fullscreen'" and not problem:find "did you mean", problem)
end)
