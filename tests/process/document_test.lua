-- An app with panels and unsaved work, in real windows and processes.
local Display = require "display"
local support = require "support"
local t = require "pickwire.test"

if Display.missing() then return end

local APP = support.PRELUDE
  .. [[
ui = require "pickwire.ui"
local note = pw.add { name = "note", data = { text = "" } }
require "pickwire.document" {
  name = "Note", extensions = { "txt" },
  clear = function() note.data.text = "" end,
  load = function(path) note.data.text = pw.read(path) end,
  save = function(path)
    pw.write(path, note.data.text)
    print("written: " .. note.data.text)
  end,
}
pw.window.width, pw.window.height = 600, 400
ui.panel { ui.text { "Text", bind = { note, "data", "text" } } }
]]

-- The title is set on the first frame, after any offer to recover.
local function start(display, state)
  local app = display:open(APP, state)
  support.eventually(function() return app:ask "return pw.window.title" == "Untitled - Note" end, "the first frame")
  return app
end

local function click(display, app, name)
  local code = ("local spot = ui.find %q; return spot.x // 1, spot.y // 1"):format(name)
  display:run(("xdotool mousemove %d %d click 1"):format(app:ask(code):match "(%S+)%s+(%S+)"))
end

local function expect_text(app, text)
  support.eventually(function() return app:ask "return pw.find('note').data.text" == text end, text)
end

t.case("what is typed outlives a kill, and a second copy leaves it alone until then", function()
  local display <close> = Display.start()
  local state = "XDG_STATE_HOME=" .. t.folder()
  display:run "setxkbmap de"
  do
    local first <close> = start(display, state)
    click(display, first, "Text")
    display:run "xdotool key g r odiaeresis ssharp e ctrl+a ctrl+c End ctrl+v Return"
    expect_text(first, "größegröße")
    first:expect "written: größegröße"
    first:ask "return 'the copy is complete'"
    local second <close> = start(display, state)
    t.equal(second:ask "return ui.find 'Recover'", "nil")
  end
  local third <close> = start(display, state)
  click(display, third, "Recover")
  expect_text(third, "größegröße")
end)
