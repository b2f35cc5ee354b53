-- Finds the tags that objects have and the script no longer names, as after a tag has been renamed.
--
-- A script names a tag by handling it, or by spelling it out anywhere, as in `pw.all "crate"`. A tag that has lost its
-- handlers in the save that gave some to a new one counts as renamed, even if the word is still there for another use.
local bindings = require "pickwire.runtime.input.bindings"
local core = require "pickwire.core"
local findings = require "pickwire.runtime.findings"
local handlers = require "pickwire.runtime.input.handlers"
local insertions = require "pickwire.runtime.insertions"

local orphans = {}

local handled = {} ---@type table<string, true> By the last run.
local texts = {} ---@type table<string, string> Of its files.
local listed = {} ---@type table<string, {place: string?, is_renamed: boolean}> They stay so until they are named again.

---@param sources table<string, string>
---@param tag string
---@return string? place The "file:line" that spells it out.
local function find_spelled(sources, tag)
  for name, text in pairs(sources) do
    local at = text:find('"' .. tag .. '"', 1, true) or text:find("'" .. tag .. "'", 1, true)
    if at then return ("%s:%d"):format(name:sub(2), select(2, text:sub(1, at):gsub("\n", "")) + 1) end
  end
end

---@return table<string, true>
local function handled_tags()
  local tags = {}
  for _, shelves in ipairs { handlers.of_tag, bindings.shelves() } do
    for _, by_tag in pairs(shelves) do
      for tag in pairs(by_tag) do
        if type(tag) == "string" then tags[tag] = true end
      end
    end
  end
  return tags
end

---Call after each good run.
function orphans.list()
  local now_handled, now_texts, any_new = handled_tags(), insertions.sources(), false
  for tag in pairs(now_handled) do
    any_new = any_new or not handled[tag]
  end
  local before = listed
  listed = {}
  for tag, count in pairs(next(texts) and core.count_placed_tags() or {}) do
    local place, known = find_spelled(texts, tag), before[tag]
    local is_renamed = known and known.is_renamed or handled[tag] and any_new or false
    if
      not now_handled[tag]
      and (known or place or handled[tag])
      and (is_renamed or not find_spelled(now_texts, tag))
    then
      listed[tag] = { place = known and known.place or place, is_renamed = is_renamed }
      local text = find_spelled(now_texts, tag) and "nothing handles the tag '%s' any more"
        or "the script no longer names the tag '%s'"
      findings.left(listed[tag].place, text:format(tag), count)
    end
  end
  handled, texts = now_handled, now_texts
end

function orphans.reset()
  handled, texts, listed = {}, {}, {}
end

return orphans
