-- A bar in the middle of the window while a file is read.
local card = require "pickwire.tool.card"
local layers = require "pickwire.tool.layers"
local pw = require "pickwire"
local words = require "pickwire.inspector.words"

local WIDTH, HEIGHT, PAD, BAR_Y, BAR_HEIGHT = 320, 52, 12, 38, 4
local LENGTH = WIDTH - 2 * PAD
local QUIET_SECONDS = 0.15 -- A load that is over by then shows no bar, which would only flicker.

---Where the bar's filled part starts and ends, from 0 to 1. With no progress to show, it sweeps to and fro.
---@param progress number
---@param seconds number
---@return number, number
local function filled(progress, seconds)
  if progress > 0 and progress < 1 then return 0, progress end
  local start = 0.4 - 0.4 * math.cos(3 * seconds)
  return start, start + 0.2
end

---@param inspector pw.Inspector
return function(inspector)
  local scope, loading, since = pw.scope(), nil, 0
  local back = card.new(scope, layers.PROGRESS, false)
  back:set { mesh = card.shape(WIDTH, HEIGHT), visible = false }
  local label = card.label(scope, back, { position = { PAD, 10 } })
  local track = scope:add { parent = back, mesh = "rect", layer = layers.PROGRESS + 1, color = "#ffffff22" }
  track:set { position = { WIDTH / 2, BAR_Y }, scale = { LENGTH, BAR_HEIGHT, 1 } }
  local bar = scope:add { parent = back, mesh = "rect", layer = layers.PROGRESS + 2, color = card.ACCENT }

  pw.on("before_draw", function()
    if loading ~= inspector.loading then
      loading, since = inspector.loading, pw.clock()
    end
    local visible = loading ~= nil and pw.clock() - since > QUIET_SECONDS
    if back.visible ~= visible then back.visible = visible end
    if not loading or not visible then return end
    local from, to = filled(loading.job.progress, pw.clock() - since)
    back.position = { (pw.window.width - WIDTH) // 2, (pw.window.height - HEIGHT) // 2 }
    label.text = "Reading " .. words.clipped(words.file_name(loading.path), 30)
    bar:set { position = { PAD + LENGTH * (from + to) / 2, BAR_Y }, scale = { LENGTH * (to - from), BAR_HEIGHT, 1 } }
  end)
end
