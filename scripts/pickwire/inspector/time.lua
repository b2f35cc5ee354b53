-- Steps through a time series, by keys and by a bar along the top. After each step "inspector:stepped" is emitted.
local pw = require "pickwire"
local targets = require "pickwire.inspector.targets"
local ticks = require "pickwire.tool.ticks"
local ui = require "pickwire.ui"

local SECONDS_A_STEP = 0.1

---@param inspector pw.Inspector
return function(inspector)
  local owner, step, stop_playing, bar = pw.scope(), 1, nil, nil

  ---A step whose file does not load is reported, and the last good one stays in view.
  ---@param series pw.Series
  ---@param wanted integer
  ---@return boolean loaded
  local function load_step(series, wanted)
    step = math.max(1, math.min(wanted, #series.times))
    local ok, problem = pcall(series.show, series, step)
    inspector.problem = not ok and tostring(problem):gsub("^.-%.lua:%d+: ", "") or nil
    inspector.parts, inspector.objects = targets.parts_of(inspector.model) -- A step may have other parts.
    return ok
  end

  ---@param wanted integer
  local function show(wanted)
    if inspector.series and load_step(inspector.series, wanted) then pw.emit "inspector:stepped" end
    pw.emit "inspector:changed"
  end

  local function back() show(step - 1) end
  local function onward() show(step + 1) end

  local function play_or_pause()
    local stop, series = stop_playing, inspector.series
    stop_playing = not stop
        and series
        and owner:run(pw.every, SECONDS_A_STEP, function() show(step % #inspector.series.times + 1) end)
      or nil
    if stop then stop() end
  end

  ---@param series pw.Series
  ---@return pw.ui.Pane
  local function add_bar(series)
    local times = series.times
    local function reading(at) return ("%s  (%d of %d)"):format(ticks.write(times[at], 6), at, #times) end
    local function play_text() return stop_playing and "Pause" or "Play" end
    return ui.toolbar {
      visible = function() return not inspector.bare end,
      ui.button { play_text, width = 64, on_click = play_or_pause, tooltip = "Space", undo = false },
      ui.button { "‹", id = "Step back", on_click = back, tooltip = "The step before (comma)", undo = false },
      ui.button { "›", id = "Step on", on_click = onward, tooltip = "The next step (full stop)", undo = false },
      ui.slider {
        "Time",
        grow = true,
        min = 1,
        max = #times,
        step = 1,
        format = reading,
        value = function() return step end,
        on_change = show,
        undo = false,
      },
    }
  end

  pw.on("inspector:loaded", function(e)
    local series = pw.series(inspector.model)
    series = series and #series.times > 1 and series or nil
    if stop_playing and not (e.again and series) then play_or_pause() end
    if bar then bar.close() end
    inspector.series, bar, step = series, series and owner:run(add_bar, series), e.again and step or 1
    if series and step > 1 then load_step(series, step) end
  end, { phase = "first" })

  table.insert(inspector.commands, { key = ",", label = "Step back", run = back, unlisted = true })
  table.insert(inspector.commands, { key = ".", label = "Step on", run = onward, unlisted = true })
  table.insert(inspector.commands, { key = "space", label = "Play or pause", run = play_or_pause, unlisted = true })
end
