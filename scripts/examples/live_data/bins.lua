-- The bins in the scene: one box each, named by its id, with its value as height and colour.
local pw = require "pickwire"

local bins = { group = pw.add {} }

local SCALE = { "#33407f", "#2f7fa6", "#41b796", "#d9d24f", "#f2743a" }
local TALLEST, FLATTEST = 5, 0.15 -- In widths of a bin.

---@class live.Change
---@field id string
---@field from? number Nil for a new bin.
---@field to? number Nil for one that has gone.

---@param feed live.Feed
---@param value number
---@return number share From 0 to 1.
local function share_of(feed, value) return math.max(0, math.min(1, (value - feed.low) / (feed.high - feed.low))) end

---@param share number
---@return pw.Color
local function color_of(share)
  local place = share * (#SCALE - 1)
  local below = math.min(math.floor(place), #SCALE - 2)
  return pw.color(SCALE[below + 1]):lerp(SCALE[below + 2], place - below)
end

---@param feed live.Feed
---@param bin live.Bin
local function place(feed, bin)
  local share = share_of(feed, bin.value)
  local height = feed.size * (FLATTEST + share * (TALLEST - FLATTEST))
  local box = pw.find(bin.id) or pw.add { parent = bins.group, name = bin.id, mesh = "box", tags = { "bin" } }
  box:set { position = { bin.x, height / 2, bin.y }, scale = { feed.size, height, feed.size }, color = color_of(share) }
end

---Brings the scene from one feed to the next, and touches only the boxes that differ.
---@param old live.Feed
---@param new live.Feed
---@param afresh? boolean Touch them all.
---@return live.Change[]
function bins.update(old, new, afresh)
  afresh = afresh or old.low ~= new.low or old.high ~= new.high or old.size ~= new.size
  local changes = {}
  for _, bin in ipairs(new.bins) do
    local was = old.by_id[bin.id]
    local differs = not was or was.value ~= bin.value or was.x ~= bin.x or was.y ~= bin.y
    if differs or afresh then place(new, bin) end
    if differs then changes[#changes + 1] = { id = bin.id, from = was and was.value, to = bin.value } end
  end
  for _, bin in ipairs(old.bins) do
    if not new.by_id[bin.id] then
      pw.find(bin.id):remove()
      changes[#changes + 1] = { id = bin.id, from = bin.value }
    end
  end
  return changes
end

---@param feed live.Feed
---@return {text: string, color: pw.Color, count: integer}[] bands Of values, the highest first.
function bins.legend(feed)
  local bands, step = {}, (feed.high - feed.low) / #SCALE
  for i = 1, #SCALE do
    local top = feed.high - (i - 1) * step
    local text = ("%.4g to %.4g %s"):format(feed.low + (#SCALE - i) * step, top, feed.unit)
    bands[i] = { text = text, color = color_of(share_of(feed, top - step / 2)), count = 0 }
  end
  for _, bin in ipairs(feed.bins) do
    local band = bands[math.max(1, #SCALE - math.floor(share_of(feed, bin.value) * #SCALE))]
    band.count = band.count + 1
  end
  return bands
end

---@param feed live.Feed
---@param bin live.Bin
---@return string
function bins.describe(feed, bin)
  local lines = {}
  for key, value in pairs(bin) do
    local is_extra = key ~= "id" and key ~= "x" and key ~= "y" and key ~= "value" and type(value) ~= "table"
    if is_extra then lines[#lines + 1] = ("%s: %s"):format(key, value) end
  end
  table.sort(lines)
  table.insert(lines, 1, ("%s: %s %s"):format(bin.id, bin.value, feed.unit))
  return table.concat(lines, "\n")
end

return bins
