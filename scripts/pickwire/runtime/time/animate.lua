-- Animates properties, with one track for each.
--
-- Undo and reload must see an animation's final value, not a value on the way. So while an action, an undo or a drag
-- runs, the recorded tracks are set to their ends, and afterwards set back. A track stops as soon as anything else has
-- written its property.
local actions = require "pickwire.runtime.actions"
local arguments = require "pickwire.common.arguments"
local clock = require "pickwire.runtime.time.clock"
local core = require "pickwire.core"
local easings = require "pickwire.runtime.time.easing"
local errors = require "pickwire.runtime.errors"
local scope = require "pickwire.runtime.scope"

local animate = {}

---@class pw.Track
---@field object pw.Object
---@field key string
---@field from any
---@field to any
---@field shown any The value for this moment.
---@field written any What the property was last seen to hold.
---@field time number When it started.
---@field seconds number
---@field ease fun(t: number): number?
---@field by_quat boolean A rotation given as a quaternion takes the shortest way; angles each go their whole way.
---@field recorded boolean Whether its end is in an undo step or a declaration.

---@type table<pw.Object, table<string, pw.Track>>
local tracks = {}
---@type pw.Track[] Oldest first, which is the order in which easings are called. Ended ones go at the next step.
local order = {}

---@param track pw.Track
---@return boolean
local function is_running(track) return tracks[track.object] ~= nil and tracks[track.object][track.key] == track end

---@param track pw.Track
local function drop(track)
  if not is_running(track) then return end
  local own = tracks[track.object]
  own[track.key] = nil
  if not next(own) then tracks[track.object] = nil end
end

---@param track pw.Track
---@return boolean
local function holds(track) return not track.object.removed and track.object[track.key] == track.written end

local function assign(object, key, value) object[key] = value end

---@param track pw.Track
---@param value any
local function write(track, value)
  if not holds(track) then return drop(track) end
  local object, key = track.object, track.key
  -- An easing that overshoots may leave a property's range; the property then waits for it to come back.
  if pcall(assign, object, key, value) then track.written = object[key] end
end

---@param visit fun(track: pw.Track) May run an easing, which may start more tracks. Those are not visited.
local function each_track(visit)
  local list = order
  for i = 1, #list do
    if is_running(list[i]) then visit(list[i]) end
  end
end

local function show_ends()
  if scope.loading() then return end
  each_track(function(track)
    if track.recorded then write(track, track.to) end
  end)
end

local function show_present()
  if scope.loading() then return end
  each_track(function(track)
    if track.recorded then write(track, track.shown) end
  end)
end

table.insert(actions.edit_hooks, { before = show_ends, after = show_present })
table.insert(scope.run_hooks, { commit = show_present })

local BLENDS = { ["pw.vec3"] = "lerp", ["pw.color"] = "lerp", ["pw.quat"] = "slerp" }

---@param track pw.Track
---@param t number
---@return any
local function between(track, t)
  local from, to = track.from, track.to
  if type(from) == "number" and type(to) == "number" then return from + (to - from) * t end
  if track.by_quat then
    from, to = core.quat(from), core.quat(to)
  end
  local blend = getmetatable(from) == getmetatable(to) and BLENDS[getmetatable(from)]
  return blend and from[blend](from, to, t) or from
end

---@param props table
---@return string[] keys A position has a track for each axis, so that it can be animated beside `y`, say.
local function keys_of(props)
  local keys = {}
  for key in pairs(props) do
    for _, part in ipairs(key == "position" and { "x", "y", "z" } or { key }) do
      keys[#keys + 1] = part
    end
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

---@param easing? pw.Easing
---@return fun(t: number): number? ease Gives nil once it has reported an error in a script's easing.
local function easing_function(easing)
  if type(easing) ~= "function" then
    return easings[easing or "ease_in_out"] or arguments.unknown("easing", easing, easings) --[[@as function]]
  end
  local function checked(t)
    local share = easing(t)
    if type(share) == "number" and math.abs(share) < 1e6 then return share end
    error(("%s: an easing must return a number near 0 to 1, got %s"):format(arguments.source(easing), share), 0)
  end
  return function(t)
    local ok, share = errors.call(checked, t)
    return ok and share or nil
  end
end

---Changes properties gradually. Those that have no values in between change at the end.
---@param object pw.Object
---@param props table
---@param seconds number
---@param easing? pw.Easing "ease_in_out" by default.
---@return fun() stop Leaves the properties where they are.
function animate.start(object, props, seconds, easing)
  arguments.object(object, "obj:animate: the object")
  arguments.check(props, "table", "obj:animate: the properties")
  arguments.seconds(seconds, "obj:animate: the duration")
  local ease, loading, reloading = easing_function(easing), scope.loading()
  local recorded = loading or scope.declaring() or actions.depth() > 0
  local started = {}
  for _, key in ipairs(keys_of(props)) do
    local old = tracks[object] and tracks[object][key]
    local from = object[key]
    if old and holds(old) then from = old.shown end
    local track = { object = object, key = key, from = from, shown = from, seconds = seconds, ease = ease }
    started[#started + 1], track.by_quat = track, getmetatable(rawget(props, key)) == "pw.quat"
  end
  object:set(props) -- Checks the values, and gives them the form in which they are read.
  for _, track in ipairs(reloading and {} or started) do
    local key = track.key
    track.to, track.written, track.recorded = object[key], object[key], recorded
    tracks[object] = tracks[object] or {}
    tracks[object][key], order[#order + 1] = clock.set(track, 0), track
    if seconds == 0 or track.from == track.to then
      drop(track)
    elseif not recorded then
      write(track, track.from)
    end
  end
  return function()
    for _, track in ipairs(started) do
      drop(track)
    end
  end
end

---@param track pw.Track
local function advance(track)
  local elapsed = clock.now - track.time
  if elapsed + clock.SLACK >= track.seconds then
    write(track, track.to)
    return drop(track)
  end
  local share = track.ease(elapsed / track.seconds)
  if not share then return drop(track) end
  write(track, between(track, share))
  track.shown = track.written
end

function animate.step()
  if not order[1] then return end
  each_track(advance)
  local running = {}
  each_track(function(track) running[#running + 1] = track end)
  order = running
end

---@return boolean
function animate.running() return next(tracks) ~= nil end

function animate.reset()
  tracks, order = {}, {}
end

return animate
