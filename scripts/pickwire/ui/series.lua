-- The curves of a plot: reading them from what a script gives, and turning them into lines.
local pw = require "pickwire"

local series = {}

---@class pw.ui.Series
---@field x? pw.Array Without it, the samples are at 1, 2, 3 and so on.
---@field y pw.Array
---@field ascending boolean Whether x never falls.

local FAR = 1e5 -- Points. What lies further outside the plot is drawn there.

---Lists are copied too, so that a later change to them shows as a difference.
---@param numbers any
---@param what string
---@return pw.Array
local function flat(numbers, what)
  local array = pw.array(numbers)
  if #array.shape > 1 then pw.raise("ui.plot: %s must be a flat list of numbers", what) end
  return array
end

---@param y any Numbers; a list of several such; or an Array or a list of vectors, with a series in each column.
---@return pw.Array[]
local function split(y)
  local first, all = y[1], {}
  if type(y) == "table" and (type(first) == "table" or getmetatable(first) == "pw.Array") then
    for i, numbers in ipairs(y) do
      all[i] = flat(numbers, "each series")
    end
    return all
  end
  local array = pw.array(y)
  if #array.shape == 1 then return { array } end
  for k = 1, array.shape[2] do
    all[k] = flat(array:column(k), "each series")
  end
  return all
end

---@param x? pw.Array
---@return boolean
local function is_ascending(x)
  if not x or #x < 2 then return true end
  local steps = x:slice(2) - x:slice(1, -2)
  return #steps:where(">=", 0) == #steps
end

---@param x any
---@param y any
---@param last pw.ui.Series[] What an earlier call returned.
---@return pw.ui.Series[] all The very same list, if no number has changed.
function series.read(x, y, last)
  local all, along = {}, x and flat(x, "x") or nil
  local same_x = last[1] ~= nil and last[1].x == along
  local ascending, same = same_x and last[1].ascending or not same_x and is_ascending(along), same_x
  for i, values in ipairs(y and y[1] and split(y) or {}) do
    if along and #along ~= #values then pw.raise("ui.plot: x has %d numbers, but y has %d", #along, #values) end
    all[i], same = { x = along, y = values, ascending = ascending }, same and last[i] ~= nil and last[i].y == values
  end
  return same and #all == #last and last or all
end

---@param numbers pw.Array
---@return number? low, number? high Of those that are finite.
local function finite_range(numbers)
  local low, high = numbers:range()
  if low == -math.huge or high == math.huge then return (numbers + numbers * 0):range() end
  return low, high
end

---@param all pw.ui.Series[]
---@param axis "x"|"y"
---@return number low, number high Never the same.
function series.range(all, axis)
  local low, high = math.huge, -math.huge
  for _, one in ipairs(all) do
    local least, most = finite_range(one[axis] or pw.array { 1, #one.y })
    low, high = math.min(low, least or low), math.max(high, most or high)
  end
  if low > high then return 0, 1 end
  local spare = high - low > math.abs(high) * 1e-12 and 0 or high == 0 and 1 or math.abs(high) / 10
  return low - spare + 0.0, high + spare + 0.0
end

---@param one pw.ui.Series
---@param i integer
---@return number
function series.x_at(one, i) return one.x and one.x[i] or i end

---The first sample at or after a value of x, or one past the last. For an ascending series.
---@param one pw.ui.Series
---@param x number
---@return integer
local function first_from(one, x)
  local low, high = 1, #one.y + 1
  while low < high do
    local middle = (low + high) // 2
    if series.x_at(one, middle) < x then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

---@param one pw.ui.Series
---@param x number
---@return integer i The sample whose x is nearest.
function series.nearest(one, x)
  if not one.ascending then
    local distances = (one.x - (x + 0.0)) ^ 2
    return distances:where("==", distances:range() or 0)[1] or 1
  end
  local i = math.min(first_from(one, x), #one.y)
  return i > 1 and x - series.x_at(one, i - 1) <= series.x_at(one, i) - x and i - 1 or i
end

---Where a plot's values are drawn, in points from its top left corner.
---@class pw.ui.PlotFrame
---@field width number
---@field height number
---@field left number The values at its edges.
---@field right number
---@field bottom number
---@field top number

---@param frame pw.ui.PlotFrame
---@return number x, number y
function series.place(frame, x, y)
  return (x - frame.left) / (frame.right - frame.left) * frame.width,
    (frame.top - y) / (frame.top - frame.bottom) * frame.height
end

---With many samples to a point of the width, the least and the greatest of each half point look just like them all.
---@param one pw.ui.Series
---@param frame pw.ui.PlotFrame
---@param add fun(x: number, y: number?)
local function trace(one, frame, add)
  local columns = math.ceil(2 * frame.width)
  local function span(first, last)
    for i = math.max(1, first), math.min(last, #one.y) do
      add(series.x_at(one, i), one.y[i])
    end
  end
  if not one.ascending then return span(1, #one.y) end
  local first = first_from(one, frame.left)
  span(first - 1, first - 1)
  for column = 1, columns do
    local after = first_from(one, frame.left + (frame.right - frame.left) * column / columns)
    if after - first > 4 then
      local x, low, high = series.x_at(one, first), finite_range(one.y:slice(first, after - 1))
      add(x, low)
      add(x, high)
      span(after - 1, after - 1)
    else
      span(first, after - 1)
    end
    first = after
  end
  span(first, first + 1)
end

---@param one pw.ui.Series
---@param frame pw.ui.PlotFrame
---@return pw.Mesh? line It has a gap at each NaN.
---@return pw.Mesh? dots For samples that no line reaches.
function series.meshes(one, frame)
  local vertices, lines, dots, run = {}, {}, {}, {}
  local function end_run()
    if #run == 1 then dots[#dots + 1] = table.remove(vertices) end
    if #run > 1 then lines[#lines + 1] = run end
    run = {}
  end
  trace(one, frame, function(x, y)
    if not y or x * 0 ~= 0 or y * 0 ~= 0 then return end_run() end
    x, y = series.place(frame, x, y)
    vertices[#vertices + 1] = { math.max(-FAR, math.min(x, FAR)), math.max(-FAR, math.min(y, FAR)) }
    run[#run + 1] = #vertices
  end)
  end_run()
  return lines[1] and pw.mesh.new { vertices = vertices, lines = lines }, dots[1] and pw.mesh.new { vertices = dots }
end

return series
