-- Random scenes in several views: shortcuts change no pixel, and picks equal the picture.
local core = require "pickwire.core"
local pw = require "pickwire"
local scenes = dofile(pw.files.path "../picking/scenes.lua")
local t = require "pickwire.test"

local stage, between, one_of, vector = scenes.stage, scenes.between, scenes.one_of, scenes.vector
local SEEDS = tonumber((...)) or 3 -- For a longer run: pickwire test FILE -- 200
local TAGS = { "a", "b", "c" }

local function any_area()
  local left, top = between(0, 0.6), between(0, 0.6)
  return { left, top, between(0.3, 1 - left), between(0.3, 1 - top) }
end

local function aim(view)
  local target = vector(1)
  view.camera:set { projection = one_of(stage.PROJECTIONS), height = between(4, 9), target = target }
  view.camera.position = target + vector(1):normalized() * between(3, 9)
end

local function build(seed, backgrounds, styles, looks)
  local objects = scenes.random(seed, { count = 30, scale = seed % 2 == 0 and 1.5 or 1, looks = looks })
  pw.main_view.area = { 0, 0, between(0.5, 1), 1 }
  for _ = 1, 3 do
    local view =
      pw.view { area = any_area(), background = one_of(backgrounds), style = styles[math.random(#styles + 2)] }
    view.tag = TAGS[math.random(#TAGS + 2)]
    aim(view)
  end
  for _, object in ipairs(objects) do
    object:set { tags = { one_of(TAGS), one_of(TAGS) }, view = math.random() < 0.1 and one_of(pw.views()) or nil }
  end
  return objects
end

local EDITS = {
  function(object) object.position = object.position + vector(0.5) end,
  function(object) object.visible = not object.visible end,
  function(object) object.tags = { one_of(TAGS) } end,
  function(object, view) object.view = not object.view and view or nil end,
  function(_, view) aim(view) end,
  function(_, view) view.area = any_area() end,
  function(_, view) view.visible = not view.visible end,
  function(_, view) view.tag = TAGS[math.random(#TAGS + 1)] end,
}
local LOOK_EDITS = {
  function(object) object.outline = not object.outline end,
  function(object) object.color = object.color:with_alpha(0.5) end,
  function(object, view) object.texture = view end,
  table.unpack(EDITS),
}

for seed = 1, SEEDS do
  local pictures = {}
  for _, plainly in ipairs { true, false } do
    t.case(("several views, seed %d, %s"):format(seed, plainly and "plain" or "quick"), function()
      core.draw_plainly(plainly)
      pw.window.simplify = false
      local objects = build(seed, { "navy", "transparent", "#ff000040" }, { "wire", "hidden_line", "solid" })
      for frame = 1, 14 do
        local picture = stage.picture()
        pictures[frame] = pictures[frame] or picture
        stage.same_picture(picture, pictures[frame], "frame " .. frame, 1)
        one_of(LOOK_EDITS)(one_of(objects), one_of(pw.views()))
      end
    end)
  end

  t.case("picks equal the picture in several views, seed " .. seed, function()
    local objects, hits = build(100 + seed, { "black", "transparent" }, { "solid", "solid_wire", "points" }, false), 0
    pw.add { space = "screen", mesh = "circle", position = { 80, 60 }, scale = 30, color = objects[1].color, data = 1 }
    for _ = 1, 8 do
      one_of(EDITS)(one_of(objects), one_of(pw.views()))
      local picks = {}
      for i = 1, 150 do
        local x, y = between(0, 160), between(0, 120)
        picks[i] = { x, y, (stage.picked(x, y) or {}).data }
      end
      t.frame()
      for _, pick in ipairs(picks) do
        hits = hits + (pick[3] and 1 or 0)
        t.equal(scenes.number_at(pick[1], pick[2]), pick[3], ("at %g, %g"):format(pick[1], pick[2]))
      end
    end
    t.ok(hits > 100)
  end)
end
