-- Collects what a reload has to tell the user: what it has updated, and what it has had to leave as it was.
local findings = {}

---Something that a reload could not update.
---@class pw.Leftover
---@field place? string The "file:line" that it comes from.
---@field text string
---@field count integer How many there are of it.

---@class pw.ReloadReport
---@field changes string[] Such as "2 added".
---@field leftovers pw.Leftover[] In the order of their places.

local updates ---@type {count: integer, one: string, many: string}[]
local leftovers ---@type table<string, pw.Leftover>

function findings.clear()
  updates, leftovers = {}, {}
end

---Notes a change other than to the declared objects. Calls with the same words add up.
---@param count integer
---@param one string Such as "model read again".
---@param many string
function findings.updated(count, one, many)
  for _, update in ipairs(updates) do
    if update.one == one then
      update.count = update.count + count
      return
    end
  end
  if count > 0 then updates[#updates + 1] = { count = count, one = one, many = many } end
end

---Notes something that goes on as it was. Calls with the same place and text add up.
---@param place? string
---@param text string
---@param count? integer
function findings.left(place, text, count)
  local key = ("%s\0%s"):format(place, text)
  leftovers[key] = leftovers[key] or { place = place, text = text, count = 0 }
  leftovers[key].count = leftovers[key].count + (count or 1)
end

---@param leftover pw.Leftover
---@return string
local function sort_key(leftover)
  local file, line = (leftover.place or ""):match "^(.*):(%d+)$"
  return ("%s %09d %s"):format(file or "", line or 0, leftover.text)
end

---@param counts table<"added"|"changed"|"removed", integer> Of the declared objects.
---@return pw.ReloadReport
function findings.report(counts)
  local report = { changes = {}, leftovers = {} }
  for _, what in ipairs { "added", "changed", "removed" } do
    if counts[what] > 0 then table.insert(report.changes, ("%d %s"):format(counts[what], what)) end
  end
  for _, update in ipairs(updates) do
    table.insert(report.changes, ("%d %s"):format(update.count, update.count == 1 and update.one or update.many))
  end
  for _, leftover in pairs(leftovers) do
    table.insert(report.leftovers, leftover)
  end
  table.sort(report.leftovers, function(a, b) return sort_key(a) < sort_key(b) end)
  return report
end

findings.clear()

return findings
