-- A made-up warehouse of 50,000 bins, for when there is no file.
local warehouse = {}

local AISLES, BAYS = 200, 250
local GOODS = { "bolts", "hinges", "cable", "paint", "bearings", "filters", "gaskets", "lamps" }

---@param value number
---@return integer
local function percent(value) return math.floor(math.max(0, math.min(100, value))) end

---@param bins live.Bin[]
---@return table data As a file would hold it.
function warehouse.data(bins)
  return { version = 1, title = "Sample warehouse", unit = "% full", range = { 0, 100 }, size = 1, bins = bins }
end

---@return table data
function warehouse.new()
  local bins = {}
  for aisle = 0, AISLES - 1 do
    for bay = 0, BAYS - 1 do
      local swell = math.sin(bay / 31 + math.sin(aisle / 27)) * math.cos(aisle / 22 - bay / 90)
      bins[#bins + 1] = {
        id = ("A%03d-%03d"):format(aisle + 1, bay + 1),
        x = bay + 4 * (bay // 50),
        y = aisle + 3 * (aisle // 20),
        value = percent(46 + 46 * swell + math.random(-7, 7)),
        goods = GOODS[(aisle // 20 + bay // 50) % #GOODS + 1],
      }
    end
  end
  return warehouse.data(bins)
end

---@param bins live.Bin[]
---@return table data The same after a delivery to a few neighbouring bins, or an order from them.
function warehouse.step(bins)
  bins = table.move(bins, 1, #bins, 1, {})
  local first, amount = math.random(#bins - 20), math.random(2) == 1 and 60 or -60
  for i = first, first + math.random(5, 20) do
    local old = bins[i]
    bins[i] = { id = old.id, x = old.x, y = old.y, goods = old.goods, value = percent(old.value + amount) }
  end
  return warehouse.data(bins)
end

return warehouse
