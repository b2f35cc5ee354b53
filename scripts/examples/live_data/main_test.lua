local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local VERSION_1 = [[{"version": 1, "title": "Shed", "unit": "kg", "range": [0, 10], "size": 1, "bins": [
  {"id": "a", "x": 0, "y": 0, "value": 1, "note": "$(touch pwned); two words"},
  {"id": "b", "x": 3, "y": 0, "value": 5, "note": "--force"},
  {"id": 3, "x": 6, "y": 0, "value": 10}
]}]]

local function start(...)
  local path = t.folder() .. "/bins.json"
  t.write(path, VERSION_1)
  t.open("main.lua", path, ...)
  t.frame(2)
  return path
end

-- Changes on disk are noticed in real time.
local function write_and_await(path, text, shown)
  t.write(path, text)
  local deadline = pw.clock() + 20
  while not u.shows(shown) do
    t.ok(pw.clock() < deadline, "it never showed " .. shown)
    t.frame()
  end
end

t.case("a file of version 1 is followed, and only what changed is touched", function()
  local path = start()
  local a, b, third = pw.find "a", pw.find "b", pw.find "3"
  t.near({ third.position, third.scale }, { { 6, 2.5, 0 }, { 1, 5, 1 } })
  a.color = "red" -- It would lose this if it were touched.
  local edited = VERSION_1:gsub('"value": 5', '"value": 10'):gsub('"id": 3', '"id": "new"'):gsub("Shed", "Barn")
  write_and_await(path, edited, "Barn")
  t.equal({ a.color, b.scale.y, third.removed, pw.find("new").x }, { pw.color "red", 5, true, 6 })
  t.ok(t.reload())
  t.frame(2)
  t.equal(pw.all "bin", { a, b, pw.find "new" })
  write_and_await(path, VERSION_1, "Shed")
end)

t.case("a half-written or bad file is named, and loses nothing", function()
  local path = start()
  local before = pw.all "bin"
  local lowered = VERSION_1:gsub('"value": 5', '"value": 0')
  for _, fault in ipairs {
    { lowered:sub(1, 200), "bins.json: line 3" },
    { lowered:gsub('"value": 10', '"value": null'), 'bin 3 ("3") needs a number' },
    { lowered:gsub('"id": 3', '"id": "a"'), "as an earlier one does" },
    { lowered:gsub('"version": 1', '"version": 2'), "not 2" },
    { "[]", 'a list of "bins"' },
  } do
    write_and_await(path, fault[1], fault[#fault])
    t.equal(pw.all "bin", before)
    t.near(pw.find("b").scale.y, 2.575)
    t.ok(not u.shows ".lua")
  end
  write_and_await(path, (lowered:gsub("Shed", "Mended")), "Mended")
  t.near(pw.find("b").scale.y, 0.15)
  t.ok(not u.shows "bins.json: ")
end)

t.case("a click runs the user's command, with the bin's text as plain arguments", function()
  start("printf", "<%s>", "{note}", "id={id}")
  t.click(t.at(pw.find "a"))
  t.settle()
  t.ok(u.shows "a: <$(touch pwned); two words><id=a>")
  t.click(t.at(pw.find "b"))
  t.ok(u.shows '"--force" would be taken for an option')
  t.click(t.at(pw.find "3"))
  t.ok(u.shows 'no text or number "note"')
end)

t.case("a bin never names the program", function()
  write_and_await(start "{note}", (VERSION_1:gsub("Shed", "Barn"):gsub("%$%(.-words", "true")), "Barn")
  t.click(t.at(pw.find "a"))
  t.settle()
  t.ok(u.shows "failed with code 127")
end)

t.case("with no command, a click copies the id; a tooltip has the bin's members", function()
  start()
  t.click(t.at(pw.find "b"))
  t.equal(pw.clipboard.get(), "b")
  local hit = pw.pointer.hit
  t.equal(hit.object.parent.tooltip(hit), "b: 5 kg\nnote: --force")
end)

t.case("the sample changes by itself, and is saved as a file to follow", function()
  local path = t.folder() .. "/sample.json"
  t.open "main.lua"
  t.wait(2.2)
  t.ok(u.shows "50000 bins" and not u.shows "None yet")
  u.click "Save the sample…"
  u.choose_file(path)
  t.ok(u.shows("Following " .. path))
  t.equal(#pw.json.decode(t.read(path)).bins, 50000)
end)
