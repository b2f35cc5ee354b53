-- Who owns each handler, action, binding, timer and task. A script's run owns what it sets up while loading, and the
-- next good run ends all of that. What is set up later has no owner, unless a scope of a tool's own is running.
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local tables = require "pickwire.common.tables"

local scope = {}

---How many handlers, actions, bindings, timers and tasks have been set up, with an owner or without.
scope.adoptions = 0

---Something that a scope can end.
---@class pw.Owned
---@field stop fun(self: any)
---@field off? boolean Stopped, or hidden from the run that is about to replace its owner.
---@field stopped? boolean

---What a scope does as it closes. They form a doubly linked list, so that dropping one takes no search.
---@class pw.Ending
---@field fn function
---@field inner? pw.Scope The scope that `fn` closes.
---@field older? pw.Ending
---@field newer? pw.Ending

---@class pw.Scope
---@field closed boolean
---@field package declares? boolean What is added in it is declared, by a run of the script or of a kind's function.
---@field package first? pw.Owned Most instances' scopes own one thing, and need no list.
---@field package owned? table<integer, pw.Owned> The rest. Weak, so that an object's handlers go with the object.
---@field package adopted? integer How many of those it has been given. In that order a reload walks them much faster.
---@field package newest? pw.Ending The last of its inner scopes and clean-ups.
local Scope = {}
Scope.__index = Scope

---@type pw.Scope?, pw.Scope?, pw.Scope?, pw.Scope
local current, live_run, new_run, lasting

local NONE, WEAK = {}, { __mode = "v" }

---@param declares? boolean
---@return pw.Scope
local function new_scope(declares) return setmetatable({ closed = false, declares = declares, first = nil }, Scope) end

---@param owner pw.Scope
---@param hidden boolean
local function hide(owner, hidden)
  if owner.first then owner.first.off = hidden or owner.first.stopped end
  for _, item in pairs(owner.owned or NONE) do
    item.off = hidden or item.stopped
  end
  local ending = owner.newest
  while ending do
    if ending.inner then hide(ending.inner, hidden) end
    ending = ending.older
  end
end

---Takes an ending off its owner's list, unless that has been done.
---@param owner pw.Scope
---@param ending pw.Ending
local function unlink(owner, ending)
  local older, newer = ending.older, ending.newer
  if older then older.newer = newer end
  if newer then newer.older = older end
  if owner.newest == ending then owner.newest = older end
  ending.older, ending.newer = nil, nil
end

---@param owner pw.Scope
---@param fn function
---@param inner? pw.Scope
---@return fun() forget
local function add_ending(owner, fn, inner)
  local ending = { fn = fn, inner = inner, older = owner.newest, newer = nil }
  if owner.newest then owner.newest.newer = ending end
  owner.newest = ending
  return function() unlink(owner, ending) end
end

---@param owner pw.Scope?
local function enter(owner)
  current = owner
  core.undeclared(owner ~= nil and not owner.declares) -- A scope's overlays end with it, not with the run.
end

local function check_self(self)
  if getmetatable(self) ~= Scope then errors.raise "call a scope's methods with a colon, as in scope:close()" end
end

local function check_open(self)
  check_self(self)
  if self.closed then errors.raise "this scope is closed" end
end

---Calls `fn` now. The handlers, actions, bindings, timers, tasks and scopes that it sets up end with this scope.
---@param fn function
---@return any ... What `fn` returns.
function Scope:run(fn, ...)
  check_open(self)
  arguments.check(fn, "function", "scope:run: what to call")
  local outer = current
  local _ <close> = setmetatable({}, { __close = function() enter(outer) end })
  enter(self)
  return fn(...)
end

---Has `fn` called when the scope closes; the newest goes first.
---@param fn fun()
function Scope:defer(fn)
  check_open(self)
  arguments.check(fn, "function", "scope:defer: what to call")
  add_ending(self, fn)
end

---Adds an overlay object that is removed when the scope closes.
---@param props table As for `pw.add`.
---@return pw.Object
function Scope:add(props)
  check_open(self)
  arguments.check(props, "table", "scope:add: the properties")
  local object = self:run(core.add, tables.copy(props, { overlay = true }))
  add_ending(self, function()
    if not object.removed then object:remove() end
  end)
  return object
end

---Ends all that the scope owns. Closing it again does nothing.
function Scope:close()
  check_self(self)
  if self.closed then return end
  self.closed = true
  if self.first then self.first:stop() end
  self.first = nil
  for _, item in next, self.owned or NONE do
    item:stop()
  end
  while self.newest do
    local ending = self.newest --[[@as pw.Ending]]
    unlink(self, ending)
    errors.call(ending.fn)
  end
end

---A scope that closes with the present owner. A lasting one outlives reloads, and closes at the next cold start.
---@param is_lasting? boolean
---@return pw.Scope
function scope.new(is_lasting)
  local inner = new_scope()
  local outer = not is_lasting and current or lasting
  local forget = add_ending(outer, function() inner:close() end, inner)
  add_ending(inner, forget)
  return inner
end

---A scope for one run of a kind's function. No other scope closes it.
---@return pw.Scope
function scope.of_instance() return new_scope(true) end

---@return pw.Scope?
function scope.current() return current end

---For coroutines, which may yield inside `Scope:run`.
---@param owner pw.Scope?
function scope.restore(owner) enter(owner) end

---@param item pw.Owned
---@param owner? pw.Scope The present owner if absent.
function scope.adopt(item, owner)
  scope.adoptions = scope.adoptions + 1
  owner = owner or current
  if not owner then return end
  if owner.closed then return item:stop() end
  if not owner.first then
    owner.first = item
    return
  end
  owner.owned, owner.adopted = owner.owned or setmetatable({}, WEAK), (owner.adopted or 0) + 1
  owner.owned[owner.adopted] = item
end

---Has `stop` called when the present owner ends, if there is one.
---@param stop fun()
---@return fun() forget
function scope.own(stop)
  return current and add_ending(current, stop) or function() end
end

---What other modules do around a run of the script. `is_reload` is false for the first good run.
---@type {begin?: fun(is_reload: boolean), commit?: fun(is_reload: boolean), abort?: fun(is_reload: boolean)}[]
scope.run_hooks = {}

local function call_hooks(name, is_reload)
  for _, hooks in ipairs(scope.run_hooks) do
    if hooks[name] then hooks[name](is_reload) end
  end
end

---@return boolean loading Whether the script's own code is running from its top.
---@return boolean reloading Whether that run is to replace another.
function scope.loading() return new_run ~= nil, new_run ~= nil and live_run ~= nil end

---@return boolean declaring Whether the script or a kind's function is running, and not a tool within it.
function scope.declaring() return current ~= nil and current.declares == true end

function scope.begin_run()
  if live_run then hide(live_run, true) end
  new_run = new_scope(true)
  current = new_run
  call_hooks("begin", live_run ~= nil)
end

function scope.commit_run()
  local old_run = live_run
  live_run, new_run, current = new_run, nil, nil
  if old_run then old_run:close() end
  call_hooks("commit", old_run ~= nil)
end

function scope.abort_run()
  local failed_run = new_run
  new_run, current = nil, nil
  if failed_run then failed_run:close() end
  if live_run then hide(live_run, false) end
  call_hooks("abort", live_run ~= nil)
end

---Closes every scope.
function scope.reset()
  local old_run, old_lasting = live_run, lasting
  current, live_run, new_run, lasting = nil, nil, nil, new_scope()
  if old_run then old_run:close() end
  if old_lasting then old_lasting:close() end
end

scope.reset()

return scope
