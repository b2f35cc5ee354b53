-- Reads a file of bins, and checks all of it before any of it is shown.
local pw = require "pickwire"

local feed = { VERSION = 1 }

local MAX_BINS, MAX_BYTES, MAX_NUMBER = 1000000, 128 << 20, 1e12

---Any other members are shown in the tooltip, and can be handed to the command.
---@class live.Bin: {[string]: any}
---@field id string
---@field x number Its place on the floor plan.
---@field y number
---@field value number

---@class live.Feed
---@field title? string
---@field unit string
---@field size number The width of a bin.
---@field low number The value at each end of the colour scale.
---@field high number
---@field bins live.Bin[]
---@field by_id table<string, live.Bin?>

---@param value any
---@return boolean
local function is_number(value) return type(value) == "number" and math.abs(value) <= MAX_NUMBER end

---@param bin any
---@param by_id table<string, live.Bin?> The bins before it.
---@return string? problem
local function check_bin(bin, by_id)
  if type(bin) ~= "table" then return "is not an object" end
  if math.type(bin.id) and math.tointeger(bin.id) then bin.id = ("%d"):format(bin.id) end
  if type(bin.id) ~= "string" or bin.id == "" or bin.id:find "%c" then
    return 'needs an "id": text or a whole number'
  end
  if by_id[bin.id] then return ('has the id "%s", as an earlier one does'):format(bin.id) end
  local bad = not is_number(bin.x) and "x" or not is_number(bin.y) and "y" or not is_number(bin.value) and "value"
  return bad and ('("%s") needs a number of at most %g as its "%s"'):format(bin.id, MAX_NUMBER, bad) or nil
end

---@param data any
---@return string? problem
local function check_top(data)
  if type(data) ~= "table" or type(data.bins) ~= "table" or next(data.bins) and not data.bins[1] then
    return 'expected an object with a list of "bins"'
  end
  local range = data.range or { 0, 1 }
  if (data.version or 1) ~= feed.VERSION then
    return ("this viewer reads version 1, not %s"):format(pw.json.encode(data.version))
  end
  if #data.bins > MAX_BINS then return ("there are over %d bins"):format(MAX_BINS) end
  if data.size and not (is_number(data.size) and data.size > 0) then return '"size" must be a number above 0' end
  if not (type(range) == "table" and is_number(range[1]) and is_number(range[2]) and range[1] < range[2]) then
    return '"range" must be two numbers, the lower first'
  end
end

---@param data any As it was decoded.
---@param name string For errors.
---@return live.Feed
function feed.check(data, name)
  local problem = check_top(data)
  if problem then error(("%s: %s"):format(name, problem), 0) end
  local by_id, low, high = {}, math.huge, -math.huge
  for i, bin in ipairs(data.bins) do
    problem = check_bin(bin, by_id)
    if problem then error(("%s: bin %d %s"):format(name, i, problem), 0) end
    by_id[bin.id], low, high = bin, math.min(low, bin.value), math.max(high, bin.value)
  end
  local range = data.range or low < high and { low, high } or low == high and { low, low + 1 } or { 0, 1 }
  return {
    title = data.title and tostring(data.title),
    unit = tostring(data.unit or ""),
    size = data.size or 0.8,
    low = range[1],
    high = range[2],
    bins = data.bins,
    by_id = by_id,
  }
end

---@param path string
---@return live.Feed
function feed.read(path)
  local entry = pw.files.stat(path)
  if not entry or entry.type ~= "file" then error(path .. ": there is no such file", 0) end
  if entry.size > MAX_BYTES then error(("%s: it is over %d MB"):format(path, MAX_BYTES >> 20), 0) end
  return feed.check(pw.json.decode(pw.read(path), path), path)
end

return feed
