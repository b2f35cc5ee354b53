-- DejaVu Sans Mono has 2,048 units an em, 1,233 a character and 2,384 a line.
local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local COLUMN, LINE = 1233 / 2048, 2384 / 2048

local function add_label(props)
  props.font, props.font_size, props.color = "mono", props.font_size or 20, props.color or "white"
  return pw.add(props)
end

stage.each_view("a label fills its box and is hit anywhere in it", function()
  local label = add_label { space = "screen", position = { 40, 60 }, text = "██  █\n█" }
  local right, bottom = 40 + 5 * 20 * COLUMN, 60 + 2 * 20 * LINE
  t.near(stage.extent(), { 40, 60, right, bottom }, 2)
  stage.shows(45, 70, "white")
  stage.shows(76, 70, "black")
  t.equal({ stage.picked(76, 70), stage.picked(right - 1, bottom - 1) }, { label, label })
  t.equal({ stage.picked(right + 2, 70), stage.picked(38, 70), stage.picked(50, bottom + 2) }, {})
end)

stage.case("each alignment puts that point of the box at the position", function()
  local label = add_label { space = "screen", position = { 160, 120 }, text = "████" }
  local names = { "top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right" }
  local width, height = 4 * 20 * COLUMN, 20 * LINE
  for i, name in ipairs(names) do
    label.align = name
    local left, top = 160 - width * ((i - 1) % 3) / 2, 120 - height * ((i - 1) // 3) / 2
    t.near(stage.extent(), { left, top, left + width, top + height }, 2, name)
  end
end)

stage.each_view("text is sharp at any position: the bar of a T is solid, with nothing above it", function()
  add_label { space = "screen", position = { 40.3, 60.6 }, text = "T" }
  local box = stage.extent()
  stage.shows((box[1] + box[3]) / 2, box[2] + 0.1, "white", 12)
end)

t.case("a world label follows its point, keeps its size and hides behind things", function()
  stage.open "perspective"
  local label = add_label { position = { 60, 30, -300 }, text = "██", align = "center" }
  t.near(stage.extent(), { 190 - 20 * COLUMN, 105 - 10 * LINE, 190 + 20 * COLUMN, 105 + 10 * LINE }, 2)
  local hit = pw.pick(195, 108)
  t.equal({ hit.object, hit.face }, { label })
  local wall = stage.add { color = "black", scale = 300 }
  t.equal({ stage.ink(), stage.picked(190, 105) }, { 0, wall })
  label.depth_test = "always"
  t.equal(stage.picked(190, 105), label)
  label.z = 400
  t.equal(stage.ink(), 0)
end)

stage.case("a label takes its colour and its place among layers", function()
  local label =
    add_label { space = "screen", position = { 160, 120 }, text = "█", align = "center", color = "#c86432" }
  stage.shows(160, 120, "#c86432", 1)
  stage.add { space = "screen", position = { 160, 120 }, color = "blue" }
  stage.shows(160, 120, "blue")
  label.layer = 1
  stage.shows(160, 120, "#c86432", 1)
end)

stage.case("labels stay right when their glyphs overflow the atlas", function()
  add_label { space = "screen", position = { 10, 10 }, text = "first" }
  add_label { space = "screen", position = { 10, 40 }, text = "last", layer = 2 }
  local before = stage.picture()
  for i = 1, 40 do
    add_label { space = "screen", text = "@W", font_size = 300 + i, color = "black", layer = i % 2 - 0.5, y = 70 }
  end
  stage.same_picture(stage.picture(), before)
end)

stage.case("empty, broken, huge and endless text is safe", function()
  local label = add_label { space = "screen", text = "" }
  t.equal(stage.ink(), 0)
  label.text = "\xff\0\xc3"
  t.ok(stage.ink() > 50)
  label:set { text = "█", font_size = 2000, align = "center" }
  t.near(stage.ink(), 320 * 240, 1)
  label:set { text = ("long "):rep(100000), font_size = 14, align = "top_left" }
  t.ok(stage.ink() > 100)
end)

t.case("a label on a tilted surface does not sink into it", function()
  stage.open "perspective"
  add_label { text = "████", align = "center" }
  local whole = stage.ink()
  stage.add { color = "red", rotation = { -50, 30, 0 }, scale = 200 }
  t.near(stage.ink(), whole, 1)
end)

stage.each_view("a back colour is a plate under the text, hit where it shows", function()
  local label = add_label { space = "screen", position = { 40, 60 }, text = "█ █", back_color = "blue" }
  local right, bottom = 40 + 3 * 20 * COLUMN + 16, 60 + 20 * LINE + 6
  t.near(stage.extent(), { 40, 60, right, bottom }, 1.5)
  stage.shows(43, 72, "blue")
  stage.shows(54, 72, "white")
  stage.shows(66, 72, "blue")
  t.equal({ stage.picked(right - 2, bottom - 2), stage.picked(right + 2, 70) }, { label })
  label.back_color = nil
  stage.shows(right - 2, bottom - 2, "black")
end)
