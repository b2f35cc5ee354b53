-- Reads what is typed while drawing: a number, "x,y" or "length<angle".
local numbers = require "pickwire.tool.numbers"
local pw = require "pickwire"
local shapes = require "shapes"

local typing = {}

---@class cad.Typed
---@field offset? pw.Vec3 From the last point.
---@field number? number
---@field reading string How it has been understood.

---@param text string
---@return number?
local function number_in(text)
  local number = numbers.parse(text, "mm")
  return number and shapes.limited(number)
end

---A comma parts x from y, unless a semicolon or an angle sign does the parting, or the tool asks for one number.
---Then it is a decimal comma.
---@param text string
---@param one_number? boolean
---@return cad.Typed?
function typing.read(text, one_number)
  local first, sign, second = text:match "^(.-)([;<])(.*)$"
  if not first and not one_number then
    first, sign, second = text:match "^([^,]*)(,)([^,]*)$"
    if not first and text:find "," then return nil end
  end
  local a, b = number_in(first or text), number_in(second or "")
  if a and (not sign or sign == ";" and second == "") then return { number = a, reading = shapes.numeral(a) } end
  if not (a and b) then return nil end
  local reading = (sign == "<" and "%s at %s°" or "x %s, y %s"):format(shapes.numeral(a), shapes.numeral(b))
  return { offset = sign == "<" and shapes.polar(a, b) or pw.vec3(a, b), reading = reading }
end

return typing
