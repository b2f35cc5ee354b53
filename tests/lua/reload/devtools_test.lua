-- The error card, F5 and the F12 panel.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"

local SCENE = [[
local pw = require "pickwire"
pw.add { name = "crate", tags = { "crate" }, mesh = "box", color = "red", lit = false, data = { weight = 12 } }
pw.on("enter", "crate", function() end)
pw.action("paint", function(e) e.object.color = "lime" end)
pw.bind("click", "crate", "paint")
pw.bind("x", function() pw.state.x = true end)
pw.state.starts = (pw.state.starts or 0) + 1
secret = 41
]]

-- No query lists overlays, so their labels are noted as they are made.
local added = {}
local add = core.add
core.add = function(props)
  local object = add(props)
  added[#added + 1] = props.text and object or nil
  return object
end

local function labels()
  t.frame()
  local found = {}
  for _, object in ipairs(added) do
    if not object.removed then found[#found + 1] = object end
  end
  return found
end

local function on_screen()
  local texts = {}
  for i, label in ipairs(labels()) do
    texts[i] = label.text
  end
  return (table.concat(texts, " "):gsub("%s+", " "))
end

local function click_on(text)
  for _, label in ipairs(labels()) do
    if label.text == text then
      local at = label:to_world { 4, 0, 0 }
      return t.click(at.x, at.y)
    end
  end
  error("nothing says " .. text)
end

local function enter(code)
  t.text(code)
  t.key "return"
end

t.case("an error shows with its source and calls until a good save, and clicks pass through it", function()
  t.scene(SCENE .. 'pw.add { name = "under", mesh = "rect", space = "screen", position = { 100, 680 }, scale = 50 }')
  t.edit(SCENE .. "local function helper()\n  error 'no luck'\nend\nhelper()")
  local text = on_screen()
  t.contains(text, "main.lua:10: no luck")
  t.contains(text, "9 local function helper() 10 error 'no luck' 11 end")
  t.contains(text, "main.lua:12 in the main chunk")
  t.equal(pw.pick(100, 680).object, pw.find "under")
  t.equal(#pw.all(), 2)
  t.edit(SCENE)
  t.equal(on_screen(), "")
end)

t.case("Escape hides an error", function()
  t.scene(SCENE)
  t.edit "error(('long '):rep(5000) .. '\\xff')"
  t.contains(on_screen(), "long long")
  t.key "escape"
  t.equal(on_screen(), "")
end)

t.case("F5 starts afresh", function()
  t.scene(SCENE)
  t.resize(500, 400, 2)
  t.reload()
  pw.find("crate").x = 3
  t.key "f5"
  t.frame()
  t.equal({ pw.state.starts, pw.find("crate").x, #pw.all(), pw.window.width, pw.window.scale }, { 1, 0, 1, 500, 2 })
end)

t.case("F5 asks first if that would lose work", function()
  t.scene(SCENE)
  t.click(640, 360)
  t.key "f5"
  t.contains(on_screen(), "unsaved changes")
  t.key "escape"
  t.equal(on_screen(), "")
  t.equal(pw.find("crate").color, pw.color "lime")
  t.key "f5"
  click_on "Start afresh"
  t.frame()
  t.equal(pw.find("crate").color, pw.color "red")
end)

t.case("F12 shows the hovered object's source, properties and handlers", function()
  t.scene(SCENE)
  t.key "f12"
  t.move(640, 360)
  t.move(5, 700)
  local text = on_screen()
  for _, part in ipairs {
    "made at main.lua:2",
    "data {weight = 12}",
    "on enter main.lua:3",
    "click main.lua:4 paint #crate",
  } do
    t.contains(text, part)
  end
  t.key "f12"
  t.equal(on_screen(), "")
end)

t.case("the console runs in the live scene, as undo steps, and keeps its keys to itself", function()
  t.scene(SCENE)
  t.move(640, 360)
  t.key "f12"
  enter "secret + 1, it.name"
  t.contains(on_screen(), '42, "crate"')
  enter "it.y = 2"
  enter "it.y = 9; error 'stop'"
  t.contains(on_screen(), "stop")
  t.equal(pw.find("crate").y, 2)
  t.key "x"
  t.equal(pw.state.x, nil)
  t.key "ctrl+z"
  t.equal(pw.find("crate").y, 0)

  t.reload()
  t.key "up"
  t.key "up"
  t.key "backspace"
  enter "7"
  t.equal(pw.find("crate").y, 7)
end)

t.case("a line in the console is an action: its animation is undone, and pw.unrecorded is not", function()
  t.scene(SCENE)
  t.move(640, 360)
  t.key "f12"
  local crate = pw.find "crate"
  enter "it:animate({ z = 1 }, 0.1); pw.unrecorded(it.set, it, { layer = 3 })"
  t.settle()
  t.equal({ crate.z, crate.layer }, { 1, 3 })
  t.key "ctrl+z"
  t.equal({ crate.z, crate.layer }, { 0, 3 })
end)

t.case("the panel opens the source in the editor, with no shell between", function()
  local folder = t.folder()
  local file = t.write(folder .. "/a $(b) 'c' LINE/main.lua", SCENE)
  local editor = t.write(folder .. "/my editor.sh", 'printf "%s|" "$@" > "$0.log"')
  local test = t.write(
    folder .. "/open_test.lua",
    'local t = require "pickwire.test"; t.open(...); t.move(640, 360); t.key "f12"; t.key "ctrl+e"; t.settle()'
  )
  local ended
  pw.spawn(
    { "env", ("VISUAL=sh '%s' -w"):format(editor), pw.executable, "test", test, "--", file },
    function(code) ended = code end
  )
  repeat
    t.settle()
  until ended
  t.equal(t.read(editor .. ".log"), ("-w|+2|%s|"):format(file))
end)

local function show_notice() require("pickwire.app.devtools.notice").show(require("pickwire.app.script").report) end

t.case("the notice of a reload says what has changed, and soon goes", function()
  t.scene(SCENE)
  t.edit((SCENE:gsub('"red"', '"blue"'):gsub('"lime"', '"gold"')))
  show_notice()
  t.equal(on_screen(), "Reloaded 1 changed, 1 function edited")
  t.wait(2)
  t.equal(on_screen(), "")
end)

t.case("a notice with a list stays in the window until Escape or an error, and says what it leaves out", function()
  t.resize(480, 360)
  t.scene('local state = require("pickwire").state\n' .. ("state[#state + 1] = function() end\n"):rep(9))
  t.edit ""
  show_notice()
  t.wait(2)
  t.contains(on_screen(), "Not updated, and going on as before: main.lua:2 'state[#state + 1]' is gone")
  t.equal(select(2, on_screen():gsub("is gone", "")) + on_screen():match "and (%d+) more", 9)
  t.key "escape"
  t.equal(on_screen(), "")
  show_notice()
  t.edit "error 'no'"
  t.ok(not on_screen():find "Reloaded")
end)
