-- Knows which table of the present run stands for a class or a module of an earlier one.
--
-- Any table may turn out to be a metatable, so those that a run leaves in its top-level variables, its modules and its
-- globals are all given names, such as "main.lua Lamp" or "module shapes.Circle". A table that a variable is declared
-- with has only that name. One found later, in a field or a global, has every name that leads to it.
local classes = {}

-- Classes lie near the top. These keep large data from being searched.
local MAX_DEPTH, MAX_LIST, MAX_FIELDS, MAX_QUEUE = 3, 50, 500, 3000

---@class pw.TableNames
---@field [integer] string
---@field run integer
---@field is_declared? boolean
---@field module? string

---The names that one run gives.
---@class pw.Namespace
---@field run integer
---@field tables table<string, table>
---@field modules table<string, table>
---@field lasting table<table, any> Those that are older than the run, as in `pw.state`. They get no names.
---@field instances table<string, table[]> While the script loads: those among them that have a class, by its name.
---@field functions table<function, {holders: table[], keys: any[]}> Each that was found, and where.
local Namespace = {}
Namespace.__index = Namespace
Namespace.__keeps_code = true

local WEAK_VALUES = { __mode = "v" }

---@type table<table, pw.TableNames>
local names_of = setmetatable({}, { __mode = "k", __keeps_code = true })

---@param run integer
---@param state table<table, any> The set of tables in `pw.state`.
---@return pw.Namespace
function classes.new_namespace(run, state)
  local lasting, instances = setmetatable({}, { __mode = "k" }), {}
  for instance in next, state do
    lasting[instance] = true
    local names = names_of[debug.getmetatable(instance)]
    if names and names.is_declared then
      instances[names[1]] = instances[names[1]] or {}
      table.insert(instances[names[1]], instance)
    end
  end
  local self = { run = run, lasting = lasting, instances = instances, functions = {} }
  self.tables, self.modules = setmetatable({}, WEAK_VALUES), setmetatable({}, WEAK_VALUES)
  return setmetatable(self, Namespace)
end

---Many classes set their `__index` as they make an instance, which the new one has not done yet.
---@param old table
---@param new table
local function carry_index(old, new)
  if rawequal(rawget(old, "__index"), old) and rawget(new, "__index") == nil then rawset(new, "__index", new) end
end

---@param self pw.Namespace
---@param name? string Nil if it has none that another run would give it too.
---@param value any
---@return pw.TableNames? names If this is the first time that the run meets it.
local function add_name(self, name, value)
  if type(value) ~= "table" or self.lasting[value] then return nil end
  local is_new = not names_of[value] or names_of[value].run ~= self.run
  if is_new then names_of[value] = { run = self.run } end
  if name then
    self.tables[name] = value
    if not names_of[value].is_declared then table.insert(names_of[value], name) end
  end
  return is_new and names_of[value] or nil
end

---Notes the value that a top-level variable starts with. Instances in `pw.state` take their new class at once, because
---the script may use them while it loads. If it then fails, `pw.state` is put back.
---@param name string
---@param value any
function Namespace:declare(name, value)
  local names = add_name(self, name, value)
  if not names then return end
  names.is_declared = true
  for _, instance in ipairs(self.instances[name] or {}) do
    local old = debug.getmetatable(instance)
    if old then carry_index(old, value) end
    debug.setmetatable(instance, value)
  end
end

---@param name string
---@param value any What `require` gives.
function Namespace:declare_module(name, value)
  self:declare("module " .. name, value)
  if type(value) ~= "table" or self.lasting[value] then return end
  self.modules[name], names_of[value].module = value, name
end

---A value that a run has left somewhere.
---@class pw.FoundValue
---@field value any
---@field name? string
---@field key? any The variable or the field that has it.
---@field holder? table
---@field depth? integer

---@param self pw.Namespace
---@param found pw.FoundValue
local function note_function(self, found)
  local places = self.functions[found.value] or { holders = {}, keys = {} }
  self.functions[found.value] = places
  places.holders[#places.holders + 1], places.keys[#places.keys + 1] = found.holder, found.key
end

---Adds a table's fields to the queue. A place in a list is no name, since an insertion would change it.
---@param found pw.FoundValue
---@param queue pw.FoundValue[]
local function queue_fields(found, queue)
  local count, depth = 0, (found.depth or 0) + 1
  if depth > MAX_DEPTH or rawlen(found.value) > MAX_LIST then return end
  for key, field in next, found.value do
    count = count + 1
    if count > MAX_FIELDS or #queue >= MAX_QUEUE then return end
    if type(field) == "table" or type(field) == "function" then
      local name = found.name and type(key) == "string" and found.name .. "." .. key or nil
      queue[#queue + 1] = { name = name, key = key, value = field, holder = found.value, depth = depth }
    end
  end
end

---Names the tables that some values lead to, nearest first, and notes the functions.
---@param queue pw.FoundValue[] It is used up.
function Namespace:explore(queue)
  local entered = {}
  for _, found in ipairs(queue) do
    local value = found.value
    if type(value) == "function" then note_function(self, found) end
    add_name(self, found.name, value)
    if type(value) == "table" and not self.lasting[value] and not entered[value] then
      entered[value] = true
      queue_fields(found, queue)
    end
  end
end

---Takes back the names that start so. The classes of a module that has failed may be unfinished.
---@param prefix string
function Namespace:forget(prefix)
  for name in pairs(self.tables) do
    if name:sub(1, #prefix) == prefix then self.tables[name] = nil end
  end
end

---@param self pw.Namespace
---@param names pw.TableNames
---@return table? new Nil unless all the names lead to it.
local function find_by_names(self, names)
  local new = self.tables[names[1]]
  for _, name in ipairs(names) do
    if not rawequal(self.tables[name], new) then return nil end
  end
  return new
end

---@param old table
---@param new_holder fun(method: function): table?
---@return table? new The one that has the counterparts of its methods.
local function find_by_methods(old, new_holder)
  local new
  for _, field in next, old do
    local holder = type(field) == "function" and new_holder(field)
    if holder and new and not rawequal(holder, new) then return nil end
    new = holder or new
  end
  return new
end

---What replaces each table of an earlier run, by where it does. A table that is plainly a class is replaced anywhere.
---Any other may hold the user's work, so it is replaced only as a metatable or an `__index`.
---@param previous integer The run that this one replaces.
---@param new_holder fun(method: function): table? The table that has an earlier run's function now.
---@return {anywhere: table<table, table>, prototypes: table<table, table>, modules: table<table, table>}
function Namespace:successors(previous, new_holder)
  local prototypes, modules, taken, renamed = {}, {}, {}, {}
  for old, names in next, names_of do
    if names.run ~= self.run then
      local new = find_by_names(self, names)
      prototypes[old], renamed[#renamed + 1] = new, not new and old or nil
      if new and names.run == previous then taken[new] = true end
      if not self.lasting[old] then modules[old] = self.modules[names.module] end
    end
  end
  for _, old in ipairs(renamed) do
    local new = find_by_methods(old, new_holder)
    prototypes[old] = not taken[new] and new or nil
  end
  local anywhere = {}
  for old, new in next, prototypes do
    carry_index(old, new)
    anywhere[old] = rawget(old, "__index") ~= nil and new or nil
  end
  return { anywhere = anywhere, prototypes = prototypes, modules = modules }
end

return classes
