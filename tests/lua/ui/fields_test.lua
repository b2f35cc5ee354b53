local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"
local ui = require "pickwire.ui"

local function keys(list)
  for key in list:gmatch "%S+" do
    t.key(key)
  end
end

local function edit(text, options)
  local state = { text = text }
  options = options or {}
  options[1], options.bind = "Field", { state, "text" }
  ui.panel { ui.text(options), width = 400 }
  ui.focus "Field"
  return state
end

local function typed() return ui.find("Field").text end

t.case("the caret moves and deletes by whole characters and words", function()
  edit "größe 日本 e\u{301}"
  keys "end backspace backspace left backspace"
  t.equal(typed(), "größe 本")
  keys "home right right delete ctrl+right"
  t.text "!"
  t.equal(typed(), "grße! 本")
  keys "end ctrl+backspace shift+home"
  t.text "x"
  t.equal(typed(), "x")
end)

t.case("the clipboard, and the field's own undo", function()
  local state = edit "one two"
  keys "end ctrl+shift+left ctrl+x home ctrl+v"
  t.equal({ typed(), pw.clipboard.get() }, { "twoone ", "two" })
  pw.clipboard.set "a\r\nb\tc\xff\r\n"
  keys "ctrl+a ctrl+v"
  t.equal(typed(), "a b c\u{FFFD}")
  keys "ctrl+z ctrl+z ctrl+shift+z return"
  t.equal(state.text, "twoone ")
end)

t.case("the pointer places the caret, and selects by a drag or a double click", function()
  edit "alpha beta gamma"
  local spot = ui.find "Field"
  local function at(text) return spot.x - spot.width / 2 + 7 + pw.measure_text(text, { font_size = 13 }), spot.y end
  t.click(at "al")
  t.text "-"
  t.double_click(at "al-pha be")
  t.text "B"
  t.equal(typed(), "al-pha B gamma")
  t.press(at "al-pha B ga")
  t.move(at "a")
  t.release(at "a")
  keys "delete"
  t.equal(typed(), "amma")
end)

t.case("Return and leaving set the value, Escape does not, and live sets it at each key", function()
  local state = edit "old"
  t.type "new"
  t.equal(state.text, "old")
  keys "escape"
  t.equal({ state.text, typed() }, { "old", "old" })
  ui.focus "Field"
  t.type "left"
  t.click(100, 400)
  t.equal(state.text, "left")
  ui.panel { ui.text { "Live", bind = { state, "live" }, live = true } }
  u.click "Live"
  t.type "ab"
  t.equal(state.live, "ab")
end)

t.case("letters stay in the field, and a shortcut finds what has been typed", function()
  local state, seen = edit "", {}
  pw.bind("d", function() seen.d = true end)
  pw.bind("delete", function() seen.delete = true end)
  pw.bind("ctrl+s", function() seen.saved = state.text end)
  t.type "add"
  keys "delete ctrl+s"
  t.equal(seen, { saved = "add" })
end)

t.case("what is typed goes to the object that was selected, when a click selects another", function()
  local a, b = pw.add { name = "a" }, pw.add { name = "b", mesh = "box" }
  pw.selection:set { a }
  pw.on("press", function(e) pw.selection:set { e.object } end)
  ui.panel { ui.text { "Field", bind = { pw.selection, "name" } } }
  ui.focus "Field"
  t.type "renamed"
  t.click(t.at(b))
  t.equal({ a.name, b.name, typed() }, { "renamed", "b", "b" })
end)

t.case("text that is refused stays in the field, with the reason", function()
  local state = edit("a", { validate = function(text) return text == "" and "It needs a name" or nil end })
  keys "delete return"
  t.equal({ state.text, ui.find("Field").problem }, { "a", "It needs a name" })
end)

t.case("a number field reads numbers as people type them", function()
  local state = { n = 1 / 3 }
  ui.panel { ui.number { "Field", bind = { state, "n" }, unit = "mm", min = -1000, max = 1e20, step = 0.1 } }
  u.click "Field"
  keys "return"
  t.equal(state.n, 1 / 3, "looking does not round")
  u.set("Field", "0.333")
  t.equal(state.n, 0.333, "typing what is shown does")
  local read = {
    [" 2.5 "] = 2.5,
    ["+.5"] = 0.5,
    ["1e-3"] = 0.001,
    ["5--3"] = 8,
    ["2*(3+1/2) MM"] = 7,
    ["−4"] = -4,
    ["-5000"] = -1000,
    ["4000000000*4000000000"] = 1.6e19,
  }
  for text, number in pairs(read) do
    u.set("Field", text)
    t.equal(state.n, number, text)
  end
  u.set("Field", 1)
  for _, text in ipairs { "", "1/0", "2 3", "(1", "1.2.3", "3 in", "os.exit()", ("("):rep(5000) } do
    u.set("Field", text)
    t.ok(state.n == 1 and ui.find("Field").problem, text)
  end
  keys "escape"
  u.click "Field"
  keys "up up shift+up down return"
  t.equal(state.n, 2.1)
  local spot = ui.find "Field"
  t.drag(spot.x, spot.y, spot.x - 40, spot.y)
  t.equal(state.n, 1.1)
end)

t.case("numbers are read as people write them, and one that could be read in two ways is refused", function()
  local state = { size = 0 }
  ui.panel { ui.number { "Size", bind = { state, "size" }, unit = "mm" } }
  local function enter(text)
    state.size = 7
    ui.focus "Size"
    t.key "ctrl+a"
    t.text(text)
    t.key "return"
    local problem = ui.find("Size").problem
    t.key "escape"
    return state.size, problem
  end
  -- stylua: ignore
  local read = {
    ["2,5"] = 2.5, [",5"] = 0.5, ["-0,125"] = -0.125, ["1234,567"] = 1234.567, ["1.234"] = 1.234, ["2,5 mm"] = 2.5,
    ["1,234.5"] = 1234.5, ["1.234,5"] = 1234.5, ["1 234,5"] = 1234.5, ["1\u{202F}234,567"] = 1234.567,
    ["1'234.5"] = 1234.5, ["1,234,567"] = 1234567, ["1.234.567"] = 1234567, ["12 000"] = 12000, ["1,5e3"] = 1500,
    ["1,5 * (2,5 + 0.5)"] = 4.5, ["3,"] = 3,
  }
  for text, number in pairs(read) do
    t.equal({ enter(text) }, { number }, text)
  end
  t.equal({ enter "1,250" }, { 7, "Write 1250 or 1.250" })
  for _, text in ipairs { "1,2,3", "1,23.4", "1.2.3", "1,234,5", "1.234,567.8", "2 5", "1, 5", ",", "0,123,456" } do
    t.equal({ enter(text) }, { 7, "This is not a number" }, text)
  end
end)
