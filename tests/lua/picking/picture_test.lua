-- What you see is what you pick: on random scenes, under every look.
local pw = require "pickwire"
local scenes = require "scenes"
local t = require "pickwire.test"

local stage = scenes.stage
local SEEDS = tonumber((...)) or 8 -- For a longer run: pickwire test FILE -- 200

local function describe(object)
  if not object then return "nothing" end
  local words = {}
  for name, value in pairs(object:properties()) do
    words[#words + 1] = name .. " = " .. tostring(value)
  end
  table.sort(words)
  return table.concat(words, ", ")
end

local function has_bare_wires(object)
  return object and (object.style == "wire" or object.back_style == "wire" or object.back_color ~= nil)
end

-- Bare wires fade on small faces, and then show only as a tint. Such a pixel must change when the wires do.
local function check_tints(object, samples)
  local color = object.wire_color
  object.wire_color = "white"
  t.frame()
  for _, sample in ipairs(samples) do
    t.ok(stage.hex(sample.x, sample.y) ~= sample.color, ("at %g, %g: %s"):format(sample.x, sample.y, describe(object)))
  end
  object.wire_color = color
end

-- Compares picks that were made earlier with the picture that is drawn now.
local function check(objects, samples)
  t.frame()
  local tints = {}
  for _, sample in ipairs(samples) do
    local number, picked = scenes.number_at(sample.x, sample.y), sample.picked
    if number ~= (picked and picked.data) then
      if not has_bare_wires(picked) then
        local seen = number == false and "a blend" or describe(objects[number])
        error(("at %g, %g\n seen: %s\n picked: %s"):format(sample.x, sample.y, seen, describe(picked)))
      end
      sample.color, tints[picked] = stage.hex(sample.x, sample.y), tints[picked] or {}
      table.insert(tints[picked], sample)
    end
  end
  for object, tinted in pairs(tints) do
    check_tints(object, tinted)
  end
end

local function pick_at(x, y) return { x = x, y = y, picked = stage.picked(x, y) } end

local function check_every_pixel(objects)
  local samples, colors, owners = {}, {}, {}
  stage.each_pixel(function(x, y) samples[#samples + 1] = pick_at(x, y) end)
  check(objects, samples)
  pw.window.view = "ids"
  for i, color in ipairs(stage.picture()) do
    local picked = samples[i].picked or "nothing"
    colors[picked], owners[color] = colors[picked] or color, owners[color] or picked
    t.ok(colors[picked] == color and owners[color] == picked, "one colour of the ID view for each object")
  end
end

for seed = 1, SEEDS do
  t.case("picks equal the picture and the ID view, seed " .. seed, function()
    local objects, samples = scenes.random(seed, { count = 40, scale = seed % 4 == 0 and 1.5 or 1 }), {}
    for i = 1, 60 do
      samples[i] = pick_at(scenes.between(0, 160), scenes.between(0, 120))
    end
    check(objects, samples)
    scenes.aim()
    check_every_pixel(objects)
  end)
end

for seed = 1, SEEDS // 3 do
  t.case("a pick straight after an edit equals the next picture, seed " .. seed, function()
    local objects = scenes.random(1000 + seed, { count = 30 })
    for _ = 1, 25 do
      local object, samples = scenes.one_of(objects), {}
      local x, y = t.at(object)
      local edits = { { x = object.x + 0.4 }, { visible = not object.visible }, { rotation = scenes.vector(90) } }
      object:set(scenes.one_of(edits))
      for i = 1, 20 do
        samples[i] = pick_at((x + scenes.between(-15, 15)) % 160, (y + scenes.between(-15, 15)) % 120)
      end
      check(objects, samples)
    end
  end)
end

local function all_picks()
  local picks = {}
  stage.each_pixel(function(x, y) picks[#picks + 1] = (stage.picked(x, y) or {}).data or 0 end)
  return picks
end

for seed = 31, 32 do
  t.case("light, outlines, glows, antialiasing and hidden lines change no pick, seed " .. seed, function()
    local objects = scenes.random(seed, { count = 30 })
    local before = all_picks()
    for _, object in ipairs(objects) do
      object:set { lit = true, outline = math.random() < 0.3, glow = math.random() < 0.3 }
      if object.style == "solid_wire" then object.style = "hidden_line" end
    end
    pw.window.antialias = true
    t.settle()
    stage.same_picture(all_picks(), before)
  end)

  t.case("a filter answers as if all else were absent, and a blocker only hides, seed " .. seed, function()
    local objects = scenes.random(seed, { count = 30, looks = false })
    local expected = all_picks()
    for number = 1, #objects, 3 do
      objects[number].pick = "block"
    end
    for i, number in ipairs(expected) do
      expected[i] = number % 3 == 1 and 0 or number
    end
    stage.same_picture(all_picks(), expected, "blockers")
    local tagged, others = {}, {}
    for number, object in ipairs(objects) do
      object:set { pick = true, tags = { number % 2 == 0 and "even" or "odd" } }
      others[#others + 1] = number % 2 == 1 and object or nil
    end
    stage.each_pixel(function(x, y) tagged[#tagged + 1] = (stage.picked(x, y, { tag = "even" }) or {}).data or 0 end)
    for _, object in ipairs(others) do
      object.visible = false
    end
    stage.same_picture(all_picks(), tagged, "a tag")
  end)
end
