-- One version of a script's file: its outline, and the text that is compiled in its place.
--
-- Lua's debug interface cannot tell which version of a file a closure is from, nor tell two on one line apart, nor
-- reach a top-level variable once the file has returned. So the file is compiled with two kinds of addition, neither
-- of which moves a line:
--
--   local count = 0                 local count = 0 ;if __pw_keep then __pw_keep(2, function() return count end) end;
--   function(e) return e.x end      function(e) do return e.x end local _ = __pw_marker1 end
--
-- A marker is a table that leads from a function's last line to its outline. A function's own marker has a higher
-- number than those of the functions inside it, which makes it the last upvalue, and than any other that has ended on
-- the same line. Captured constants lose their `<const>`, so that they are variables like the others.
local core = require "pickwire.core"

---A function of the source, not a closure. engine/lua/code/outline.h explains the fields.
---@class pw.Function
---@field parent? pw.Function
---@field children pw.Function[]
---@field upvalues pw.Variable[]
---@field parameters_at integer A position is the number of bytes before it.
---@field body_at integer
---@field end_at integer
---@field line integer
---@field last_line integer
---@field is_method boolean
---@field has_parameters boolean
---@field repeats boolean
---@field name? string
---@field name_is_call boolean
---@field role integer
---@field context integer
---@field branch integer
---@field text integer
---@field own_text integer
---@field tokens integer
---@field marker integer
---@field identity integer The same in every version of the file that has this function.
---@field is_ambiguous? boolean The next version has functions that could be this one, and none that surely is.

---@class pw.Variable
---@field name string
---@field owner pw.Function
---@field hides integer
---@field is_top_level boolean
---@field is_assigned boolean
---@field declared_at integer
---@field constant_at? integer
---@field constant_end? integer
---@field has_namesake? boolean The file has another top-level variable of its name.

---@class pw.Source
---@field name string The file's, as messages show it.
---@field text string
---@field functions table<integer, pw.Function> The file itself is 0.
---@field variables table<integer, pw.Variable> The file's _ENV is 1.
---@field by_identity table<integer, pw.Function>
---@field markers integer How many it needs.
---@field package edits {at: integer, resume: integer, text: string, order: integer}[] Each replaces `at` to `resume`.
local Source = {}
Source.__index = Source
Source.__keeps_code = true -- It holds none, so a reload need not look through it.

local MARKER, SPARE = "__pw_marker", "__pw_spare"
local KEEP = " ;if __pw_keep then __pw_keep(%d, function() return %s end) end;"

local identities = 0

---@param prefix string
---@param count integer
---@return string list Such as ", a1, a2".
local function numbered(prefix, count)
  local names = {}
  for i = 1, count do
    names[i] = (", %s%d"):format(prefix, i)
  end
  return table.concat(names)
end

---What goes before a function's `end`.
---@param fn pw.Function
---@param spares integer
---@return string
local function ending(fn, spares)
  local mentions = spares > 0 and ("local _ = nil%s "):format(numbered(SPARE, spares)) or ""
  return (" end %slocal _ = %s%d "):format(mentions, MARKER, fn.marker)
end

---@param self pw.Source
---@param at integer
---@param text string
---@param resume? integer
local function add_edit(self, at, text, resume)
  self.edits[#self.edits + 1] = { at = at, resume = resume or at, text = text, order = #self.edits }
end

---@param self pw.Source
---@param fn pw.Function
---@param highest table<integer, integer> The highest marker so far, by last line.
local function mark(self, fn, highest)
  identities = identities + 1
  fn.identity, self.by_identity[identities], fn.marker = identities, fn, 0
  if fn.parent then add_edit(self, fn.body_at, " do ") end
  for _, child in ipairs(fn.children) do
    mark(self, child, highest)
    fn.marker = math.max(fn.marker, child.marker)
  end
  if not fn.parent then return end
  fn.marker = math.max(fn.marker, highest[fn.last_line] or 0) + 1
  highest[fn.last_line] = fn.marker
  add_edit(self, fn.end_at, ending(fn, 0))
end

---@param self pw.Source
local function expose_variables(self)
  local by_name = {}
  for index, variable in pairs(self.variables) do
    if variable.constant_at then
      local line_ends = self.text:sub(variable.constant_at + 1, variable.constant_end):gsub("[^\r\n]", " ")
      add_edit(self, variable.constant_at, line_ends, variable.constant_end)
    end
    if variable.is_top_level then
      local namesake = by_name[variable.name]
      if namesake then
        namesake.has_namesake, variable.has_namesake = true, true
      end
      by_name[variable.name] = variable
      add_edit(self, variable.declared_at, KEEP:format(index, variable.name))
    end
  end
end

---@param name string
---@param text string It must compile.
---@return pw.Source
function Source.new(name, text)
  local self = setmetatable({ name = name, text = text, by_identity = {}, edits = {} }, Source)
  self.functions, self.variables = core.outline(text)
  mark(self, self.functions[0], {})
  self.markers = self.functions[0].marker
  expose_variables(self)
  table.sort(self.edits, function(a, b) return a.at < b.at or a.at == b.at and a.order < b.order end)
  return self
end

---Appends a stretch of the text to a list, with the additions. Those at both its ends are included.
---@param pieces string[]
---@param self pw.Source
---@param from integer
---@param to integer
local function add_text(pieces, self, from, to)
  for _, edit in ipairs(self.edits) do
    if edit.at > to then break end
    if edit.at >= from then
      pieces[#pieces + 1] = self.text:sub(from + 1, edit.at)
      pieces[#pieces + 1] = edit.text
      from = edit.resume
    end
  end
  if from < to then pieces[#pieces + 1] = self.text:sub(from + 1, to) end
end

---Compiles the whole file. This fails only where the additions pass one of Lua's limits.
---@return (fun(environment: table, keep: function?, ...: table): function)? start Takes the markers last.
function Source:compile()
  -- As in any chunk, the first upvalue is _ENV and the last line is the last token's. The last upvalue is no marker.
  local head = "local _ENV, __pw_keep%s, __pw_last = ... return function(...) do local _ = _ENV end do "
  local pieces = { head:format(numbered(MARKER, self.markers)) }
  add_text(pieces, self, 0, self.functions[0].end_at)
  return (load(table.concat(pieces) .. " end local _ = __pw_last end", "@" .. self.name, "t"))
end

---The name of the upvalue in which a closure carries a variable that its code no longer uses.
---@param index integer
---@return string
function Source.spare_name(index) return SPARE .. index end

---Compiles one function by itself, at its own lines. What `start` returns makes a closure of it at each call. They all
---share its upvalues, which have the names of the variables that the function uses.
---@param fn pw.Function
---@param spares integer
---@return (fun(unused: nil, ...: table): fun(): function)? start Takes the markers.
function Source:compile_function(fn, spares)
  local pieces = { ("local _%s = ... local _%s"):format(numbered(MARKER, fn.marker), numbered(SPARE, spares)) }
  for _, variable in ipairs(fn.upvalues) do
    pieces[#pieces + 1] = ", " .. variable.name
  end
  pieces[#pieces + 1] = (" return function() return %sfunction("):format(("\n"):rep(fn.line - 1))
  if fn.is_method then pieces[#pieces + 1] = fn.has_parameters and "self, " or "self " end
  add_text(pieces, self, fn.parameters_at, fn.end_at)
  pieces[#pieces] = ending(fn, spares) -- In place of the usual one.
  return (load(table.concat(pieces) .. "end end", "@" .. self.name, "t"))
end

return Source
