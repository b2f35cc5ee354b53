-- Numbers as users type and read them.
local numbers = {}

local LONGEST = 200 -- Characters of a sum; this also bounds how deep it nests.

local sum

---@param text string
---@param at integer
---@return number? result
---@return integer at
local function factor(text, at)
  local sign, after = text:match("^%s*([-+(])()", at)
  if sign == "(" then
    local inner, close = sum(text, after)
    local past = text:match("^%s*%)()", close)
    return past and inner, past or close
  elseif sign then
    local inner, past = factor(text, after)
    return inner and (sign == "-" and -inner or inner), past
  end
  local digits, past = text:match("^%s*([%d.]+[eE][-+]?%d+)()", at)
  if not digits then
    digits, past = text:match("^%s*([%d.]+)()", at)
  end
  local number = tonumber(digits or "")
  return number and number + 0.0, past or at
end

local OPERATORS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
}

---@param operand fun(text: string, at: integer): number?, integer
---@param pattern string Its operators.
---@return fun(text: string, at: integer): number?, integer
local function chain(operand, pattern)
  return function(text, from)
    local result, at = operand(text, from)
    while result do
      local operator, after = text:match(pattern, at)
      if not operator then break end
      local other
      other, at = operand(text, after)
      result = other and OPERATORS[operator](result, other)
    end
    return result, at
  end
end

sum = chain(chain(factor, "^%s*([*/])()"), "^%s*([-+])()")

-- What other keyboards and programs write for a minus, a space or an apostrophe.
local PLAIN = { ["\u{2212}"] = "-", ["\u{A0}"] = " ", ["\u{2009}"] = " ", ["\u{202F}"] = " ", ["\u{2019}"] = "'" }

---The digits of a whole number whose thousands are set apart by one kind of mark.
---@param text string
---@return string? digits
---@return string? mark
local function ungrouped(text)
  local mark, groups = text:match "^[1-9]%d?%d?(%D)", text:match "^%d+(.*)"
  if not mark or groups:gsub(mark:gsub("%p", "%%%0") .. "%d%d%d", "") ~= "" then return nil end
  return (text:gsub("%D", "")), mark
end

---Writes a number as Lua does, whether its decimals follow a point or a comma, and its thousands are marked or not.
---@param written string
---@return string? plain Nil if it is malformed.
---@return string? problem
local function plain_number(written)
  local whole, mark, decimals = written:match "^(.*)([.,])(%d*)$"
  local digits = ungrouped(written)
  if whole and not whole:find "%D" then
    local plain = whole .. "." .. decimals
    -- Half the world reads "1,250" as a thousand times what the other half does, so any guess would be wrong for many.
    if mark == "," and digits then return nil, ("Write %s or %s"):format(digits, plain) end
    return plain
  end
  if digits or not whole then return digits end
  local thousands, group_mark = ungrouped(whole)
  return thousands and group_mark ~= mark and thousands .. "." .. decimals or nil
end

---Reads a number, or a sum such as "25.4 * (3 + 1/8)". Decimals may follow a point or a comma.
---@param text string
---@param unit? string It may follow the number.
---@return number? number Nil unless it is finite.
---@return string? problem
function numbers.parse(text, unit)
  local problem
  text = text:gsub(utf8.charpattern, PLAIN):gsub("[%d.,][%d.,' ]*", function(run)
    local written, spaces = run:sub(1, LONGEST):match "^(.-)( *)$"
    local plain, doubt = plain_number(written)
    problem = problem or doubt
    return plain and #run <= LONGEST and plain .. spaces
  end)
  if problem then return nil, problem end
  local result, at = sum(text:sub(1, LONGEST), 1)
  local rest = text:sub(at):match "^%s*(.-)%s*$"
  if result and result * 0 == 0 and (rest == "" or rest:lower() == (unit or ""):lower()) then return result end
  return nil, "This is not a number"
end

---@param number number
---@param decimals integer
---@param padded? boolean Whether zeros at the end stay.
---@return string
function numbers.format(number, decimals, padded)
  local text = ("%%.%df"):format(decimals):format(number)
  if not padded and text:find(".", 1, true) then text = text:gsub("%.?0*$", "") end
  return (text:gsub("^%-([0.]+)$", "%1"))
end

---@param step number
---@return integer decimals How many it takes to write the step.
function numbers.decimals(step)
  for decimals = 0, 11 do
    if math.abs(tonumber(numbers.format(step, decimals)) - step) <= step * 1e-9 then return decimals end
  end
  return 12
end

---Brings a number into a range, and onto the steps from its start. A whole number comes back as an integer.
---@param number number
---@param min? number
---@param max? number
---@param step? number
---@return number
function numbers.fit(number, min, max, step)
  if step and step > 0 then
    local from = min or 0
    number = tonumber(("%.14g"):format(from + (((number - from) / step + 0.5) // 1) * step)) --[[@as number]]
    if math.abs(number) < step * 1e-9 then number = 0 end
  end
  number = math.max(min or -math.huge, math.min(number, max or math.huge))
  return math.abs(number) < 2 ^ 31 and math.tointeger(number) or number
end

---How many decimals show so many digits of a size.
---@param size number
---@param digits integer
---@return integer
function numbers.decimals_for(size, digits)
  return size > 0 and math.max(0, math.min(15, digits - 1 - math.floor(math.log(size, 10)))) or 0
end

return numbers
