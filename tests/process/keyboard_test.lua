-- Keys in a real window, on several layouts. They are pressed by their X key codes, that is, by their places.
local Display = require "display"
local support = require "support"
local t = require "pickwire.test"

if Display.missing() then return end

-- The zero keeps xdotool from taking 9 for the digit.
-- stylua: ignore
local CODES = {
  escape = "09", ["1"] = 10, ["6"] = 15, ["7"] = 16, ["8"] = 17, ["="] = 21, tab = 23, q = 24, w = 25, y = 29,
  ["["] = 34, ["]"] = 35, ctrl = 37, a = 38, d = 40, [";"] = 47, ["`"] = 49, shift = 50, z = 52, ["/"] = 61,
  caps = 66, f9 = 75, num_lock = 77, pad7 = 79, pad_minus = 82, pad4 = 83, pad_point = 91,
  pad_enter = 104, right_alt = 108, super = 133,
}

local SCENE = support.PRELUDE
  .. [[
pw.window:set { width = 200, height = 200, background = "red" }
pw.camera:set { position = { 0, 0, 10 }, target = { 0, 0, 0 } }
local fired, typed, down = {}, "", {}
local keys = "escape tab return home left delete - + [ ] , . / ; @ ^ ü 1 6 7 8 a d q w y z shift+1 shift+a shift+tab"
for key in (keys .. " ctrl+z ctrl+a ctrl+1 ctrl+shift+z alt+d super+d"):gmatch "%S+" do
  pw.bind(key, function() fired[#fired + 1] = key end, { when = function() return pw.camera.controls ~= "fly" end })
end
pw.on("text", function(e) typed = typed .. e.text end)
pw.on("key_down", function(e) down[e.key] = true end, { phase = "first" })
pw.on("key_up", function(e)
  down[e.key] = nil
  if e.key ~= "f9" then return end
  print(("fired <%s> typed <%s> down <%s>"):format(table.concat(fired, " "), typed, next(down) or ""))
  fired, typed = {}, ""
end, { phase = "first" })
]]

-- "ctrl z" holds the first key while it presses the second, and lets go of them in the same order.
local function chord(keys)
  local codes = keys:gsub("%S+", CODES)
  return ("xdotool keydown --delay 0 %s keyup --delay 0 %s"):format(codes, codes)
end

-- Each row is a chord, the bindings that it fires and, if that matters, the text that it types.
local LAYOUTS = {
  {
    "us",
    { "super d", "super+d", "" },
    { "right_alt d", "alt+d" },
    { "shift =", "+", "+" },
    { "shift 1", "shift+1" },
    { "shift a", "shift+a" },
    { "shift tab", "shift+tab" },
    { "pad7", "home", "" },
    { "pad4", "left" },
    { "pad_point", "delete" },
    { "pad_enter", "return" },
    { "num_lock", "" },
    { "pad7", "7", "7" },
    { "pad_point", ".", "." },
    { "pad_minus", "-" },
  },
  {
    "de",
    { "pad_point", ",", "," },
    { "num_lock", "" },
    { "ctrl y", "ctrl+z" },
    { "right_alt 8", "[", "[" },
    { "right_alt q", "@", "@" },
    { "8", "8" },
    { "shift 7", "/" },
    { "]", "+" },
    { "[", "ü" },
  },
  {
    "fr",
    { "6", "-", "-" },
    { "shift 6", "6", "6" },
    { "shift 1", "1" },
    { "ctrl shift 1", "ctrl+1" },
    { "ctrl w", "ctrl+z" },
    { "q", "a" },
  },
  { "ru", { "ctrl z", "ctrl+z" }, { "ctrl shift z", "ctrl+shift+z" }, { "d", "d", "в" }, { "[", "[" }, { "/", "." } },
  { "ru,fr", { "ctrl w", "ctrl+z" } },
  { "il", { "w", "w" } },
  { "us -variant dvorak", { "ctrl /", "ctrl+z" }, { "w", "," }, { "z", ";" } },
  { "us -variant '' -option caps:escape", { "caps", "escape" }, { "escape", "escape" } },
  { "us -option '' -option ctrl:swapcaps", { "caps z", "ctrl+z" } },
  { "de -option ''", { "`", "^" } },
}

local function open(display)
  display:run "xdotool key 50" -- The first key from xdotool resets the server's layout.
  local scene = display:open(SCENE)
  display:expect_pixel(100, 100, "#ff0000")
  display:run "xdotool mousemove 100 100"
  return scene
end

t.case("keys mean what the layout makes them, though it changes while the program runs", function()
  local display <close> = Display.start()
  local scene <close> = open(display)
  for _, layout in ipairs(LAYOUTS) do
    display:run("setxkbmap " .. layout[1])
    for _, row in ipairs { table.unpack(layout, 2) } do
      display:run(chord(row[1]) .. "; " .. chord "f9")
      local fired, typed, down = scene:expect("fired (<[^\n]*)\n"):match "<(.-)> typed <(.-)> down <(.-)>"
      t.equal({ fired, row[3] and typed or false, down }, { row[2], row[3] or false, "" }, layout[1] .. ": " .. row[1])
    end
  end
end)

t.case("flying goes by the keys' places", function()
  local display <close> = Display.start()
  local scene <close> = open(display)
  scene:ask "pw.camera.controls = 'fly'"
  for _, layout in ipairs { "fr", "ru", "us -variant dvorak" } do
    display:run("setxkbmap " .. layout)
    for key, moved in pairs { w = "target.z < 0 and target.x == 0", a = "target.x < 0 and target.z == 0" } do
      scene:ask "pw.camera:set { position = { 0, 0, 10 }, target = { 0, 0, 0 } }"
      display:run("xdotool keydown " .. CODES[key])
      support.eventually(
        function() return scene:ask("local target = pw.camera.target; return " .. moved) == "true" end,
        moved
      )
      display:run(("xdotool keyup %d; %s"):format(CODES[key], chord "f9"))
      scene:expect "fired"
    end
  end
end)
