local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local APP = [[
local pw = require "pickwire"
local ui = require "pickwire.ui"
local function add(name) pw.add { name = name, tags = { "note" } } end
pw.state.document = require "pickwire.document" {
  name = "Notes", extensions = { "notes" }, imports = { "txt" }, path = arg[1],
  clear = function() for _, note in ipairs(pw.all "note") do note:remove() end end,
  load = function(path)
    for name in pw.read(path):gmatch "%S+" do
      if name == "!" then error "the file is damaged" end
      add(name)
    end
  end,
  save = function(path)
    local names = {}
    for i, note in ipairs(pw.all "note") do names[i] = note.name end
    if pw.state.full then
      io.open(path, "w"):close()
      error "the disk is full"
    end
    pw.write(path, table.concat(names, " "))
  end,
}
pw.bind("a", function() add("n" .. #pw.all "note" + 1) end)
ui.toolbar { ui.button { "File", menu = pw.state.document.menu } }
pw.on("quit", function(e) -- Stands in for the program's end.
  pw.state.ended = not e.cancelled
  e:cancel()
end, { phase = "last" })
]]

local function notes()
  local names = {}
  for i, note in ipairs(pw.all "note") do
    names[i] = note.name
  end
  return table.concat(names, " ")
end

local function start(content)
  local file = t.folder() .. "/work.notes"
  if content then t.write(file, content) end
  local script = t.scene(APP, file)
  t.frame()
  return file, script
end

local function crash_and_start(script)
  t.open(script)
  t.frame()
end

t.case("the title shows unsaved changes, and Save As adds the extension", function()
  local folder = t.folder()
  t.scene(APP)
  t.key "a"
  t.equal(pw.window.title, "Untitled* - Notes")
  u.click "File"
  u.click "Save"
  u.choose_file(folder .. "/plan")
  t.equal({ t.read(folder .. "/plan.notes"), pw.window.title }, { "n1", "plan.notes - Notes" })
  t.key "a"
  t.key "ctrl+z"
  t.equal(pw.window.title, "plan.notes - Notes")
end)

t.case("the file named at the start is opened, or made by the first save", function()
  start "x y"
  t.equal({ notes(), pw.history.dirty, pw.history.can_undo }, { "x y", false, false })
  local file = start()
  t.key "a"
  t.key "ctrl+s"
  t.equal(t.read(file), "n1")
end)

t.case("a sample is work like any other, but has no changes to lose", function()
  local with_sample = APP:gsub("path = arg%[1%]", 'sample = function() pw.undoable("s", add, "s") end')
  t.scene(with_sample)
  t.frame()
  t.ok(t.reload())
  t.equal({ notes(), pw.history.dirty }, { "s", false })
  t.key "ctrl+n"
  t.equal(notes(), "")
end)

t.case("New asks first, and each answer does as it says", function()
  local file = start "x"
  t.key "a"
  t.key "ctrl+n"
  t.key "escape"
  t.equal(notes(), "x n2")
  t.key "ctrl+n"
  u.click "Save"
  t.equal({ notes(), t.read(file), pw.window.title }, { "", "x n2", "Untitled - Notes" })
  t.key "a"
  t.drop_files { file }
  u.click "Don't save"
  t.equal(notes(), "x n2")
end)

t.case("a file that cannot be opened costs nothing", function()
  local file = start "x"
  t.key "a"
  t.key "ctrl+o"
  u.click "Don't save"
  u.choose_file(t.write(t.folder() .. "/bad.notes", "p q !"))
  t.ok(u.shows "the file is damaged")
  u.click "OK"
  t.equal({ notes(), pw.state.document.path, pw.history.dirty }, { "x n2", file, true })
  t.key "ctrl+z"
  t.equal(notes(), "x")
end)

t.case("an imported file is never saved over", function()
  start()
  local import = t.write(t.folder() .. "/list.txt", "p")
  t.drop_files { import }
  t.key "a"
  t.key "ctrl+s"
  t.key "return"
  t.equal({ t.read(import), t.read((import:gsub("txt$", "notes"))) }, { "p", "p n2" })
end)

t.case("Save asks before it replaces another program's changes", function()
  local file = start "x"
  t.key "a"
  t.write(file, "theirs")
  t.key "ctrl+s"
  t.equal(t.read(file), "theirs")
  u.click "Overwrite"
  t.equal(t.read(file), "x n2")
end)

t.case("quitting asks, and goes on only once the work is saved or given up", function()
  local file, script = start "x"
  t.key "a"
  t.close()
  t.close()
  u.click "Cancel"
  t.equal({ pw.state.ended, u.names() }, { false, { "File" } })
  t.wait(2.1)
  t.close()
  u.click "Don't save"
  t.equal({ pw.state.ended, t.read(file) }, { true, "x" })
  crash_and_start(script)
  t.equal(u.names(), { "File" })
end)

t.case("a failed save does not quit", function()
  start "x"
  t.key "a"
  pw.state.full = true
  t.close()
  u.click "Save"
  t.ok(u.shows "the disk is full")
  t.equal({ pw.state.ended, pw.history.dirty }, { false, true })
end)

t.case("work is recovered after a crash, and again after a second, until it is saved", function()
  local file, script = start "x"
  t.key "a"
  t.wait(2.1)
  crash_and_start(script)
  u.click "Later"
  for _ = 1, 2 do
    crash_and_start(script)
    u.click "Recover"
    t.equal({ notes(), pw.window.title, t.read(file) }, { "x n2", "work.notes* - Notes", "x" })
  end
  t.key "ctrl+s"
  t.equal(t.read(file), "x n2")
  crash_and_start(script)
  t.equal(u.names(), { "File" })
end)

t.case("an autosave that fails halfway leaves the last copy", function()
  local _, script = start()
  t.key "a"
  t.wait(2.1)
  pw.state.full = true
  t.key "a"
  t.wait(2.1)
  t.ok(u.shows "recovery copy")
  crash_and_start(script)
  u.click "Recover"
  t.equal(notes(), "n1")
end)

t.case("the work of a copy that still runs is neither offered nor overwritten", function()
  local _, script = start()
  t.key "a"
  t.wait(2.1)
  t.scene ""
  local release = pw.files.lock(pw.files.state_folder "Notes" .. "/recovery/1/lock")
  crash_and_start(script)
  t.equal(u.names(), { "File" })
  t.key "a"
  t.key "a"
  t.wait(2.1)
  t.key "ctrl+n"
  u.click "Don't save"
  release()
  crash_and_start(script)
  u.click "Recover"
  t.equal(notes(), "n1")
end)

t.case("a reload keeps the work and its file, and takes the new code", function()
  local file = start "x"
  t.key "a"
  t.ok(t.edit((APP:gsub('names, " "', 'names, ","'))))
  t.ok(not t.edit(APP:gsub('names, " "', 'names, ";"') .. "error 'late'"))
  t.errors()
  t.key "ctrl+s"
  t.equal({ notes(), t.read(file) }, { "x n2", "x,n2" })
end)

local UNRECORDED = {
  ["a plain handler"] = 'pw.on("key_down", function(e) if e.key == "p" then add "p" end end)',
  ["a timer"] = 'pw.bind("p", function() pw.after(0.01, function() add "p" end) end)',
  ["a task"] = 'pw.bind("p", function() pw.task(function() pw.wait(0.01) add "p" end) end)',
  ["an action with no undo"] = 'pw.bind("p", function() add "p" end, { undo = false })',
}

for name, code in pairs(UNRECORDED) do
  local function change()
    local script = t.scene(APP .. code)
    t.frame()
    t.key "p"
    t.frame(3)
    return script
  end

  t.case(("what %s adds is not dropped unasked"):format(name), function()
    for _, leave in ipairs { t.close, function() t.key "ctrl+n" end, function() t.key "ctrl+o" end } do
      change()
      leave()
      t.ok(u.shows "Don't save")
    end
  end)

  t.case(("what %s adds shows in the title, and is recovered"):format(name), function()
    local script = change()
    t.wait(2.1)
    t.equal(pw.window.title, "Untitled* - Notes")
    t.key "p"
    t.wait(2.2)
    crash_and_start(script)
    u.click "Recover"
    t.equal(notes(), "p p")
  end)
end

t.case("what a timer does outside the work is no change", function()
  t.scene(APP .. "local fan = pw.add {} pw.every(0.1, function() fan.x = fan.x + 1 end)")
  t.wait(5)
  t.close()
  t.ok(pw.state.ended)
end)

t.case("with compare = false, only undo steps count", function()
  t.scene(APP:gsub("path = arg%[1%]", "compare = false") .. UNRECORDED["a plain handler"])
  t.frame()
  t.key "p"
  t.close()
  t.ok(pw.state.ended)
end)

t.case("a save during an animation writes where it ends", function()
  local file = t.folder() .. "/work.notes"
  local slide = 'pw.bind("m", function() pw.all("note")[1]:animate({ x = 4 }, 1) end)'
  t.scene(APP:gsub("= note.name", "= note.x") .. slide, file)
  t.frame()
  t.key "a"
  t.key "m"
  t.wait(0.3)
  t.key "ctrl+s"
  t.wait(3)
  t.equal({ tonumber(t.read(file)), pw.history.dirty }, { 4, false })
end)

local function restore_newest()
  u.click "File"
  u.click "Earlier versions…"
  u.click "Restore"
end

t.case("the version that a Save replaces can be restored, and so can the one that this replaces", function()
  local file, script = start "x"
  t.key "a"
  t.key "ctrl+s"
  t.open(script, file)
  t.frame()
  restore_newest()
  t.equal({ notes(), t.read(file), pw.window.title }, { "x", "x", "work.notes - Notes" })
  t.key "a"
  t.key "a"
  restore_newest()
  u.click "Don't save"
  t.equal({ notes(), t.read(file) }, { "x n2", "x n2" })
end)

t.case("a version that cannot be opened leaves the file and the work as they are", function()
  local file = start "x"
  t.write(file, "broken !")
  t.key "ctrl+s"
  u.click "Overwrite"
  restore_newest()
  t.ok(u.shows "the file is damaged")
  t.equal({ notes(), t.read(file) }, { "x", "x" })
end)

t.case("only the last 20 versions of a file are kept, each once", function()
  local file = start "x"
  for _ = 1, 23 do
    t.key "a"
    t.key "ctrl+s"
    t.key "ctrl+s"
  end
  local counts = {}
  for _, entry in ipairs(pw.files.list(pw.files.state_folder "Notes" .. "/versions" .. file)) do
    counts[#counts + 1] = select(2, t.read(entry.path):gsub("%S+", ""))
  end
  table.sort(counts)
  t.equal({ #counts, counts[1], counts[20] }, { 20, 5, 24 })
end)

t.case("a file whose path is not UTF-8 is recovered and saved", function()
  local folder = t.folder() .. "/caf\xe9"
  pw.files.mkdir(folder)
  local file = t.write(folder .. "/\xe9t\xe9.notes", "x")
  local script = t.scene(APP, file)
  t.frame()
  t.key "a"
  t.wait(2.1)
  crash_and_start(script)
  u.click "Recover"
  t.key "ctrl+s"
  t.equal(t.read(file), "x n2")
  t.key "a"
  t.key "ctrl+shift+s"
  t.key "return"
  u.click "Replace"
  t.equal({ t.read(file), #pw.files.list(folder) }, { "x n2 n3", 1 })
end)

t.case(
  "an object that a plain handler adds counts even if no save would hold it, and a transient one does not",
  function()
    for _, transient in ipairs { true, false } do
      t.scene(APP .. ('pw.on("key_down", function() pw.add { transient = %s } end)'):format(transient))
      t.frame()
      t.key "p"
      t.close()
      t.equal(pw.state.ended, transient)
    end
  end
)

t.case("F5 asks about work that a plain handler has just added", function()
  t.scene(APP .. UNRECORDED["a plain handler"])
  t.frame()
  t.key "p"
  t.key "f5"
  t.frame(2)
  t.equal(notes(), "p")
end)

local SLIDER = [[
local box = pw.add { name = "box", mesh = "box", draggable = "x" }
pw.state.document = require "pickwire.document" {
  name = "Slider", extensions = { "x" }, path = arg[1],
  clear = function() box.x = 0 end,
  load = function(path) box.x = tonumber(pw.read(path)) or error "no number" end,
  save = function(path) pw.write(path, ("%.17g"):format(box.x)) end,
}
]]

---@return string file
local function start_dragging()
  local file = t.write(t.folder() .. "/box.x", "0")
  t.scene('local pw = require "pickwire"\n' .. SLIDER, file)
  t.frame()
  t.press(640, 360)
  t.move(760, 360)
  return file
end

t.case("a drag outlasts an undo and a reload, and is then undone to the saved state", function()
  start_dragging()
  t.key "ctrl+z"
  t.ok(t.reload())
  t.release(760, 360)
  t.ok(pw.find("box").x > 0 and pw.history.dirty and pw.undo())
  t.wait(2.1)
  t.equal({ pw.find("box").x, pw.history.dirty }, { 0, false })
end)

t.case("New and quitting ask about a drag that is under way", function()
  for _, leave in ipairs { t.close, function() t.key "ctrl+n" end } do
    start_dragging()
    leave()
    t.ok(u.shows "Don't save")
  end
end)

t.case("cancelling a drag does not put its start into a file that was opened meanwhile", function()
  start_dragging()
  t.key "ctrl+s"
  pw.state.document.open(t.write(t.folder() .. "/other.x", "7"))
  t.frame()
  t.key "return"
  t.key "escape"
  t.equal({ pw.find("box").x, pw.window.title, pw.undo() }, { 7, "other.x - Slider", false })
end)

t.case("a file of another kind is refused with the kinds that the app opens", function()
  start "x"
  t.drop_files { t.write(t.folder() .. "/photo.png", "!") }
  t.ok(u.shows "Notes opens these files: .notes, .txt")
end)
