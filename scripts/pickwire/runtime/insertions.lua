-- Finds the lines that a save has inserted into a script. The reload takes an unnamed object from such a line to be
-- new, and not an edit of the next one, which spares it a second run. A wrong answer only costs that run.
--
-- Lines that occur once in both texts serve as anchors, and the stretches between them are compared from both ends.
local core = require "pickwire.core"

local insertions = {}

local last_run = {} ---@type table<string, string> The text of each chunk, by its name.
local this_run ---@type table<string, string>?

---@param text string
---@return string[] lines Without their indentation.
---@return table<string, integer|false> places Of those that occur only once.
local function split(text)
  local lines, places = {}, {}
  for line in text:gmatch "[ \t]*([^\n]*)\n?" do
    lines[#lines + 1] = line
    places[line] = places[line] == nil and #lines
  end
  return lines, places
end

---@param before string
---@param after string
---@return table<integer, true> lines
local function compare(before, after)
  local old, old_places = split(before)
  local new, new_places = split(after)
  local inserted, old_start, new_start = {}, 0, 0
  -- Compares the stretch between two anchors. Where lines repeat, it marks each that could be an inserted one.
  local function stretch(old_end, new_end)
    local kept, added = old_end - old_start - 1, (new_end - new_start) - (old_end - old_start)
    local head, tail = 0, 0
    while added > 0 and head < kept and old[old_start + head + 1] == new[new_start + head + 1] do
      head = head + 1
    end
    while added > 0 and tail < kept and old[old_end - tail - 1] == new[new_end - tail - 1] do
      tail = tail + 1
    end
    for line = new_start + kept - tail + 1, added > 0 and head + tail >= kept and new_start + head + added or 0 do
      inserted[line] = true
    end
    old_start, new_start = old_end, new_end
  end
  for place, line in ipairs(old) do
    if old_places[line] and (new_places[line] or 0) > new_start then stretch(place, new_places[line]) end
  end
  stretch(#old + 1, #new + 1)
  return inserted
end

function insertions.begin_run() this_run = {} end

---@param chunk_name string
---@param text string
function insertions.note(chunk_name, text)
  if not this_run then return end
  local before = last_run[chunk_name]
  this_run[chunk_name] = text
  core.inserted_lines[chunk_name] = before and before ~= text and compare(before, text) or nil
end

---@return table<string, string> texts Of the last good run, by the names of its chunks.
function insertions.sources() return last_run end

---@param succeeded boolean
function insertions.end_run(succeeded)
  last_run, this_run = succeeded and this_run or last_run, nil
  for chunk_name in pairs(core.inserted_lines) do
    core.inserted_lines[chunk_name] = nil
  end
end

return insertions
