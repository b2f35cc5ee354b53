-- Round numbers to mark along an axis, and measured values as they are written beside it.
local numbers = require "pickwire.tool.numbers"

local ticks = {}

---@class pw.Tick
---@field value number
---@field text string

---A value with so many significant digits, and with an exponent only if it would otherwise need many zeros.
---@param value number
---@param digits integer
---@return string
function ticks.write(value, digits)
  local size = math.abs(value)
  if value ~= value then return "NaN" end
  if math.type(value) == "integer" or size == math.huge then return tostring(value) end
  if size == 0 or size >= 1e-3 and size < 10 ^ math.max(6, digits + 3) then
    return numbers.format(value, numbers.decimals_for(size, digits))
  end
  local mantissa, exponent = ("%%.%de"):format(digits - 1):format(value):match "(.*)e(.*)"
  return ("%se%d"):format(mantissa:find "%." and mantissa:gsub("%.?0*$", "") or mantissa, tonumber(exponent))
end

---How many significant digits tell values in this range from each other, when they are `step` apart.
---@param low number
---@param high number
---@param step number
---@return integer
function ticks.digits(low, high, step)
  local size = math.max(math.abs(low), math.abs(high))
  if not (step > 0 and size > 0 and size < math.huge) then return 6 end
  return math.max(1, math.min(15, math.floor(math.log(size, 10)) - math.floor(math.log(step, 10) + 1e-9) + 1))
end

---The multiples of 1, 2 or 5 times a power of ten that lie in a range (Heckbert's "nice numbers").
---@param low number
---@param high number
---@param most number At most so many steps fit.
---@return pw.Tick[]
function ticks.linear(low, high, most)
  local rough = (high - low) / math.max(1, most)
  if not (rough > math.max(math.abs(low), math.abs(high)) * 1e-14 and rough < math.huge) then return {} end
  local power, found = 10 ^ math.floor(math.log(rough, 10)), {}
  local step = power * (rough <= power and 1 or rough <= 2 * power and 2 or rough <= 5 * power and 5 or 10)
  for i = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) do
    found[#found + 1] = { value = i * step, text = ticks.write(i * step, ticks.digits(low, high, step)) }
  end
  return found
end

---Powers of ten, or for a range with hardly any, the same as `ticks.linear`.
---@param low number Above 0.
---@param high number
---@param most number
---@return pw.Tick[]
function ticks.logarithmic(low, high, most)
  local first, last, found = math.ceil(math.log(low, 10)), math.floor(math.log(high, 10)), {}
  if last <= first then return ticks.linear(low, high, most) end
  for exponent = first, last, math.ceil((last - first) / math.max(1, most)) do
    found[#found + 1] = { value = 10.0 ^ exponent, text = ticks.write(10.0 ^ exponent, 1) }
  end
  return found
end

return ticks
