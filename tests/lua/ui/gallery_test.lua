local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

local RED_OVER_BLUE = [[
local pw = require "pickwire"
pw.window.background = "blue"
pw.add { mesh = "rect", space = "screen", position = { 640, 180 }, scale = { 1280, 360, 1 }, color = "red" }
]]

local function examples()
  local folder = t.folder()
  t.write(
    folder .. "/flag/main.lua",
    "-- The flag: red over blue, in a comment that\n-- takes two lines. More.\n" .. RED_OVER_BLUE
  )
  t.write(folder .. "/bad_one/main.lua", "error 'no picture'")
  t.write(folder .. "/empty/notes.txt", "")
  return folder
end

local function open(folder) t.scene('require "pickwire.gallery"(...)', folder) end

t.case("each example has a tile with its line and its picture, which is kept until the example changes", function()
  local folder = examples()
  open(folder)
  t.settle()
  local flag = ui.find "The flag"
  t.equal(flag.value, "Red over blue, in a comment that takes two lines.")
  local top = flag.y - flag.height / 2
  t.equal({ { t.pixel(flag.x, top + 30) }, { t.pixel(flag.x, top + 140) } }, { { 255, 0, 0 }, { 0, 0, 255 } })
  t.equal({ ui.find("Bad one").picture, ui.find "Empty" }, {})
  open(folder)
  t.equal(ui.find("The flag").picture, flag.picture)
  t.settle()
  t.write(folder .. "/flag/more.lua", "")
  open(folder)
  t.equal({ ui.find("The flag").picture, pw.files.stat(flag.picture) }, {})
  t.settle()
end)

t.case("a click starts the example", function()
  local folder, spawn, started = examples(), pw.spawn, nil
  open(folder)
  t.settle()
  pw.spawn = function(command) started = command end
  u.click "The flag"
  pw.spawn = spawn
  t.equal(started, { pw.executable, folder .. "/flag/main.lua" })
end)

t.case("the gallery says how to get a copy that can be edited", function()
  open(examples())
  t.settle()
  t.ok(u.shows "pickwire new DIR --from EXAMPLE")
end)
