-- Finds, for the functions of one version of a file, the same functions in another.
--
-- A function is looked for among the children of its parent's counterpart, by its place there: its role (what it is
-- assigned or passed to) and its context. Where the place does not settle it, its text does, and last its order. Each
-- rule pairs functions only if it leaves no choice, because wrong code is worse than old code.
local counterparts = {}

local MAX_COMPARED = 50 -- Each of so many edited functions in one place is compared with each.
local DISTINCTIVE_TOKENS = 12 -- A shorter function may well be written twice by chance.

---@class pw.Matching
---@field before pw.Source
---@field after pw.Source
---@field partner table<pw.Function, pw.Function> Both ways.

---@alias pw.FunctionKey fun(fn: pw.Function): any Nil leaves the function out.

---@param fn pw.Function
local function role(fn) return fn.role end

---@param fn pw.Function
local function text(fn) return fn.text end

---@param fn pw.Function
local function place(fn) return string.pack("jj", fn.role, fn.context) end

---@param fn pw.Function
local function place_and_text(fn) return string.pack("jjj", fn.role, fn.context, fn.text) end

---@param fn pw.Function
local function role_and_text(fn) return string.pack("jj", fn.role, fn.text) end

---@param fn pw.Function
local function distinctive_text(fn) return fn.tokens >= DISTINCTIVE_TOKENS and fn.text or nil end

---@param functions pw.Function[]
---@param key pw.FunctionKey
---@param leave_out? table<pw.Function, any>
---@return table<any, pw.Function[]>
local function group(functions, key, leave_out)
  local groups = {}
  for _, fn in ipairs(functions) do
    local value = not (leave_out and leave_out[fn]) and key(fn)
    if value then
      groups[value] = groups[value] or {}
      table.insert(groups[value], fn)
    end
  end
  return groups
end

---@param self pw.Matching
---@param old pw.Function
---@param new pw.Function
local function pair(self, old, new)
  self.partner[old], self.partner[new] = new, old
end

---Pairs the free functions that have the same key, in their order, where both versions have equally many.
---@param self pw.Matching
---@param olds pw.Function[]
---@param news pw.Function[]
---@param key pw.FunctionKey
---@param most number How many may share a key.
local function pair_by(self, olds, news, key, most)
  local new_groups = group(news, key, self.partner)
  for value, old in pairs(group(olds, key, self.partner)) do
    local new = new_groups[value]
    for i = 1, new and #new == #old and #old <= most and #old or 0 do
      pair(self, old[i], new[i])
    end
  end
end

---@param source pw.Source
---@param fn pw.Function
---@return table<string, integer> counts
local function words_of(source, fn)
  local counts = {}
  for word in source.text:sub(fn.parameters_at + 1, fn.end_at):gmatch "[%w_]+" do
    counts[word] = (counts[word] or 0) + 1
  end
  return counts
end

---@param a table<string, integer>
---@param b table<string, integer>
---@return integer words How many of them the two have in common.
local function shared_words(a, b)
  local shared = 0
  for word, count in pairs(a) do
    shared = shared + math.min(count, b[word] or 0)
  end
  return shared
end

---Whether two lists of edited functions could be in different orders: two would be more alike if exchanged.
---@param self pw.Matching
---@param olds pw.Function[]
---@param news pw.Function[]
---@return boolean
local function may_be_reordered(self, olds, news)
  if #olds > MAX_COMPARED then return true end
  local old_words, new_words, in_order = {}, {}, {}
  for i = 1, #olds > 1 and #olds or 0 do
    old_words[i], new_words[i] = words_of(self.before, olds[i]), words_of(self.after, news[i])
    in_order[i] = shared_words(old_words[i], new_words[i])
  end
  for i = 1, #in_order do
    for j = i + 1, #in_order do
      local exchanged = shared_words(old_words[i], new_words[j]) + shared_words(old_words[j], new_words[i])
      if exchanged > in_order[i] + in_order[j] then return true end
    end
  end
  return false
end

---Pairs what is still free in two rows, if the rows are alike but for edits of those functions.
---@param self pw.Matching
---@param olds pw.Function[]
---@param news? pw.Function[]
local function pair_in_order(self, olds, news)
  if not news or #news ~= #olds then return end
  local edited, edits = {}, {}
  for i, old in ipairs(olds) do
    local new = news[i]
    if self.partner[old] ~= new then
      local in_other_branch = old.branch ~= new.branch and old.branch ~= 0 and new.branch ~= 0
      if self.partner[old] or self.partner[new] or in_other_branch then return end
      edited[#edited + 1], edits[#edits + 1] = old, new
    end
  end
  for i = 1, may_be_reordered(self, edited, edits) and 0 or #edited do
    pair(self, edited[i], edits[i])
  end
end

---@param functions? pw.Function[]
---@return boolean
local function share_context(functions)
  return functions ~= nil and #functions == #group(functions, place)[place(functions[1])]
end

---@param self pw.Matching
---@param olds pw.Function[]
---@param news pw.Function[]
local function pair_siblings(self, olds, news)
  pair_by(self, olds, news, place, 1)
  pair_by(self, olds, news, place_and_text, math.huge)
  pair_by(self, olds, news, role_and_text, 1)
  local in_place = group(news, place)
  for value, row in pairs(group(olds, place)) do
    pair_in_order(self, row, in_place[value])
  end
  -- The context may have been edited too. That is safe to ignore where it never told these functions apart.
  local in_role = group(news, role)
  for value, row in pairs(group(olds, role)) do
    if share_context(row) and share_context(in_role[value]) then pair_in_order(self, row, in_role[value]) end
  end
  pair_by(self, olds, news, text, 1) -- Renamed.
end

---@param self pw.Matching
---@param old pw.Function It has its partner.
local function pair_descendants(self, old)
  if not old.children[1] then return end
  pair_siblings(self, old.children, self.partner[old].children)
  for _, child in ipairs(old.children) do
    if self.partner[child] and self.partner[child].parent == self.partner[old] then pair_descendants(self, child) end
  end
end

---Pairs the functions that have moved to another parent, or whose parent is gone. Their text must be the same.
---@param self pw.Matching
---@param key pw.FunctionKey
local function pair_moved(self, key)
  local olds, news = group(self.before.functions, key, self.partner), group(self.after.functions, key, self.partner)
  for _, old in ipairs(self.before.functions) do -- Parents come before their children.
    local value = not self.partner[old] and key(old)
    local new = value and #olds[value] == 1 and news[value] and #news[value] == 1 and news[value][1]
    if new and not self.partner[new] then
      pair(self, old, new)
      pair_descendants(self, old)
    end
  end
end

---@param before pw.Source
---@param after pw.Source
---@return table<pw.Function, pw.Function> partner Both ways.
local function compare(before, after)
  local self = { before = before, after = after, partner = {} }
  pair(self, before.functions[0], after.functions[0])
  pair_descendants(self, before.functions[0])
  pair_moved(self, role_and_text)
  pair_moved(self, distinctive_text)
  return self.partner
end

---Gives the functions of a file's next version the identities of their counterparts.
---@param before pw.Source
---@param after pw.Source
---@return {added: integer, edited: integer, ambiguous: pw.Function[]} changes The last are those of `before` that have
---no counterpart, but could be one of the added ones.
function counterparts.inherit(before, after)
  local partner, free_roles = compare(before, after), {}
  local changes = { added = 0, edited = 0, ambiguous = {} }
  after.by_identity = {}
  for index = 0, #after.functions do
    local new = after.functions[index]
    local old = partner[new]
    new.identity = old and old.identity or new.identity
    after.by_identity[new.identity] = new
    if not old then
      changes.added, free_roles[new.role] = changes.added + 1, true
    elseif index > 0 and old.own_text ~= new.own_text then
      changes.edited = changes.edited + 1
    end
  end
  for _, old in ipairs(before.functions) do
    if not partner[old] and free_roles[old.role] then table.insert(changes.ambiguous, old) end
  end
  return changes
end

---@type table<pw.Source, {after: pw.Source, partner: table<pw.Function, pw.Function>}>
local comparisons = setmetatable({}, { __mode = "k", __keeps_code = true })

---@param fn pw.Function
---@return boolean
local function has_own_name(fn)
  return fn.name ~= nil and not fn.name_is_call and #group(fn.parent.children, role)[fn.role] == 1
end

---What a function of any earlier version is now.
---@param fn pw.Function
---@param before pw.Source
---@param after pw.Source
---@return pw.Function?
function counterparts.of(fn, before, after)
  if after.by_identity[fn.identity] then return after.by_identity[fn.identity] end
  -- One save may have lost the function, and a later one brought it back. Over such a gap only the same text or the
  -- same name is sure: another function may well have been written where the old one was.
  if not (comparisons[before] and comparisons[before].after == after) then
    comparisons[before] = { after = after, partner = compare(before, after) }
  end
  local new = comparisons[before].partner[fn]
  if not new or before.by_identity[new.identity] then return nil end
  return (new.text == fn.text or not fn.is_ambiguous and has_own_name(fn) and has_own_name(new)) and new or nil
end

return counterparts
