-- Checks for tests. Each raises at the test's line and says what it got.
local errors = require "pickwire.runtime.errors"
local show = require "pickwire.app.show"

---@class pw.TestChecks
local assertions = {}

---A vector, colour or quaternion as a list of its numbers.
---@param value any
---@return number[]?
local function components(value)
  local kind = getmetatable(value)
  return (kind == "pw.vec3" or kind == "pw.color" or kind == "pw.quat") and { value:unpack() } or nil
end

---@param got any
---@param want any
---@param tolerance number
---@param compared table<table, table> The pairs under comparison, for tables that contain themselves.
---@return boolean
local function matches(got, want, tolerance, compared)
  if got == want then return true end
  if type(got) == "number" and type(want) == "number" then return math.abs(got - want) <= tolerance end
  if getmetatable(got) == "pw.Array" then return matches(got:list(), want, tolerance, compared) end
  if getmetatable(want) == "pw.Array" then return matches(got, want:list(), tolerance, compared) end
  local got_parts, want_parts = components(got), components(want)
  if got_parts and type(want) == "table" and #want == #got_parts - 1 then
    -- As everywhere, a vector may leave out a z of 0, and a colour an alpha of 1.
    want = table.move(want, 1, #want, 1, { [#got_parts] = #got_parts - 3 })
  end
  got, want = got_parts or got, want_parts or want
  if type(got) ~= "table" or type(want) ~= "table" then return false end
  if compared[got] == want then return true end
  compared[got] = want
  for key, item in pairs(want) do
    if not matches(got[key], item, tolerance, compared) then return false end
  end
  for key in pairs(got) do
    if want[key] == nil then return false end
  end
  return true
end

---@param note any
---@param format string
local function fail(note, format, ...)
  local prefix = note and tostring(note) .. ": " or ""
  errors.raise("%s%s", prefix, format:format(...))
end

---@generic T
---@param value T Fails if it is false or nil.
---@param note? string
---@return T
function assertions.ok(value, note)
  if not value then fail(note, "expected a true value, got %s", tostring(value)) end
  return value
end

---Tables are compared by their contents, and vectors, colours and Arrays equal lists of their numbers.
---@param got any
---@param want any
---@param note? string
function assertions.equal(got, want, note)
  if not matches(got, want, 0, {}) then fail(note, "expected %s, got %s", show(want, true), show(got, true)) end
end

---As `t.equal`, but each number may be off by the tolerance.
---@param got any
---@param want any
---@param tolerance? number|string 1e-6 by default.
---@param note? string
function assertions.near(got, want, tolerance, note)
  if type(tolerance) == "string" then return assertions.near(got, want, nil, tolerance) end
  tolerance = tolerance or 1e-6
  if not matches(got, want, tolerance, {}) then
    fail(note, "expected %s within %g, got %s", show(want, true), tolerance, show(got, true))
  end
end

---@param text string
---@param part string Plain text, not a pattern.
---@param note? string
function assertions.contains(text, part, note)
  if type(text) ~= "string" or not text:find(part, 1, true) then
    fail(note, "expected text with %s in it, got %s", show(part, true), show(text, true))
  end
end

---@param fn function Fails unless it raises an error.
---@param ... string Plain texts that the message must contain.
---@return string message
function assertions.raises(fn, ...)
  local ok, problem = pcall(fn)
  if ok then fail(nil, "expected an error, but none was raised") end
  for _, part in ipairs { ... } do
    assertions.contains(tostring(problem), part, "the error")
  end
  return tostring(problem)
end

return assertions
