local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

t.case("a menu is used by pointer or keys, stays in the window, and closes at a press outside", function()
  local log = {}
  local function note(text)
    return function() log[#log + 1] = text end
  end
  pw.action("act", note "act")
  pw.on("press", note "scene")
  local items = {
    { "Off", note "off", enabled = false },
    "-",
    false,
    { "Act", "act" },
    { "More", items = { { "Deep", note "deep" } } },
  }
  t.move(1275, 715)
  ui.menu(items)
  t.click(ui.find("Off").x, ui.find("Off").y)
  u.click "More"
  local deep = ui.find "Deep"
  t.ok(deep.x + deep.width / 2 <= 1280 and deep.y + deep.height / 2 <= 720)
  u.click "Deep"
  ui.menu(items)
  t.key "down"
  t.key "return"
  ui.menu(items)
  for key in ("up right return"):gmatch "%S+" do
    t.key(key)
  end
  ui.menu(items)
  t.click(100, 100)
  t.equal({ log, u.names() }, { { "deep", "act", "deep" }, {} })
end)

t.case("a question keeps input from the scene, and its answer is an undo step", function()
  local box, cancelled = pw.add { mesh = "box" }, 0
  pw.bind("x", function()
    ui.confirm { "Sure?", on_ok = function() box:remove() end, on_cancel = function() cancelled = cancelled + 1 end }
  end)
  t.key "x"
  t.key "x"
  t.click(20, 20)
  t.key "escape"
  t.equal({ cancelled, box.removed, u.names() }, { 1, false, {} })
  t.key "x"
  t.key "return"
  t.ok(box.removed)
  t.key "ctrl+z"
  t.ok(not box.removed)
end)

t.case("ask takes what is typed straight after its key, but not that key's own letter", function()
  local answer
  local function validate(text) return #text < 3 and "Too short" or nil end
  pw.bind("r", function()
    ui.ask { "Name", value = "old", validate = validate, on_ok = function(text) answer = text end }
  end)
  t.type "rab"
  t.key "return"
  t.ok(u.shows "Too short")
  t.type "c"
  t.key "return"
  t.equal(answer, "abc")
  ui.ask { "Length", value = 1, on_ok = function(number) answer = number end }
  u.answer "3 * 4"
  t.equal({ answer, u.names() }, { 12, {} })
end)

t.case("a click on OK does not pass the old number off for one that was refused", function()
  local answers = {}
  local function ask()
    ui.ask { "Length", value = 1, on_ok = function(number) answers[#answers + 1] = number end }
    t.frame()
    t.type "2;5"
  end
  ask()
  u.click "OK"
  t.equal(answers, {})
  t.contains(ui.find("answer").problem, "not a number")
  t.key "backspace"
  t.key "backspace"
  t.type ".5"
  u.click "OK"
  ask()
  u.click "Cancel"
  t.equal({ answers, u.names() }, { { 2.5 }, {} })
end)

local function sample_folder()
  local folder = t.folder()
  for name in ("scan10.obj scan2.OBJ notes.txt .hidden.obj zone/inner.obj"):gmatch "%S+" do
    t.write(folder .. "/" .. name, "x")
  end
  return folder
end

t.case("the file chooser lists, enters folders and opens", function()
  local folder, chosen = sample_folder(), nil
  ui.choose_file { folder = folder, extensions = { "obj" }, on_ok = function(path) chosen = path end }
  t.contains(table.concat(u.names(), " "), "zone scan2.OBJ scan10.obj name")
  u.choose_file "missing.obj"
  t.ok(u.shows "There is no file")
  u.set("folder", folder .. "/nowhere")
  t.ok(u.shows "cannot list")
  u.click "Hidden files"
  t.ok(ui.find ".hidden.obj")
  u.double_click "zone"
  u.click "Up"
  u.choose_file "zone"
  u.double_click "inner.obj"
  t.equal({ chosen, u.names() }, { folder .. "/zone/inner.obj", {} })
end)

t.case("saving asks before it replaces a file, also one that the added extension names", function()
  local folder, chosen = sample_folder(), {}
  local options =
    { folder = folder, save = true, extensions = { "obj" }, on_ok = function(path) table.insert(chosen, path) end }
  ui.choose_file(options)
  u.choose_file "scan10"
  u.click "Cancel"
  t.equal(chosen, {})
  u.click "Save"
  u.click "Replace"
  ui.choose_file(options)
  u.click "New folder"
  u.answer "made"
  u.choose_file "v1.2"
  t.equal(chosen, { folder .. "/scan10.obj", folder .. "/made/v1.2.obj" })
end)

t.case("a notice replaces the last, lets the pointer through, and goes by itself", function()
  ui.notify "First"
  ui.notify "Second"
  t.equal({ u.names(), pw.pick(ui.find("Second").x, ui.find("Second").y) }, { { "Second" } })
  t.wait(2)
  t.equal(u.names(), {})
end)
