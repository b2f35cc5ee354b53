-- Instances in a clone and in a saved file.
--
-- Both copy plain objects first. A description then says which of the copies are the parts of an instance, and which of
-- their properties had changed since they were declared. With that the kind's function runs for the copy, as on a save:
-- it sets up the copy's handlers, and whatever had not changed is as the script declares it now.
local arguments = require "pickwire.common.arguments"
local build = require "pickwire.runtime.kinds.build"
local core = require "pickwire.core"
local data = require "pickwire.runtime.kinds.data"
local definitions = require "pickwire.runtime.kinds.definitions"
local errors = require "pickwire.runtime.errors"
local random = require "pickwire.runtime.kinds.random"
local records = require "pickwire.runtime.kinds.records"

---@class pw.PartDescription
---@field object? pw.Object Nil if it has been removed.
---@field left_out? boolean It is not among the copies, and is made afresh.
---@field name? string
---@field parent? integer
---@field inner? integer
---@field changed? string[] Its properties that had changed.
---@field unchanged? any[] The keys of its data that had not.

---This is saved in files, so add to it and change nothing.
---@class pw.InstanceDescription
---@field parts pw.PartDescription[] The instance is the first.
---@field seed? integer
---@field given string[] The properties that the instance was made with...
---@field given_data string[] ...and the keys of its data.
---@field pose table<string, any> Their values, for those that place it: a function may well go on from these.

local copies = {}

local NONE = {}
local MOST_COORDINATE = 1e15
local POSE = { position = true, x = true, y = true, z = true, rotation = true, scale = true }
local is_property = {}
for _, property in ipairs(core.properties()) do
  is_property[property.name] = property.saved or POSE[property.name] or nil
end

---@param set table
---@return string[]
local function sorted_keys(set)
  local keys = {}
  for key in next, set do
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys
end

---@param object pw.Object
---@param copy_of fun(original: pw.Object): pw.Object?
---@param covered table<pw.Object, true> Gets the parts.
---@return pw.InstanceDescription
local function describe(object, copy_of, covered)
  local record, outermost = records.of[object] or NONE, records.of[core.outermost_instance(object)] or NONE
  -- The parts of a model that has been given a kind are not that kind's to remove.
  local parts = record.model and object.kind and {} or core.describe_parts(object)
  local given, pose = record.given or NONE, {}
  for _, part in ipairs(parts) do
    local original = part.object
    if original then
      covered[original], part.unchanged = true, outermost.data and data.unchanged_keys(outermost.data, original)
      part.object = copy_of(original)
      part.left_out = not part.object or nil
    end
  end
  for name in next, POSE do
    pose[name] = given[name]
  end
  local given_data = sorted_keys(type(given.data) == "table" and given.data or NONE)
  return { parts = parts, seed = record.seed, given = sorted_keys(given), given_data = given_data, pose = pose }
end

---Describes the instances among some objects, but not those that another of them has made.
---@param instances pw.Object[] Parents first.
---@param copy_of fun(original: pw.Object): pw.Object?
---@return table<pw.Object, pw.InstanceDescription>
function copies.describe(instances, copy_of)
  local descriptions, covered = {}, {}
  for _, object in ipairs(instances) do
    if not covered[object] then descriptions[object] = describe(object, copy_of, covered) end
  end
  return descriptions
end

---@param value any
---@return table
local function table_or_none(value) return type(value) == "table" and value or NONE end

---@param name string
---@param value any From a file.
---@return boolean
local function fits_pose(name, value)
  if not POSE[name] or value == nil then return false end
  if type(value) == "number" then return name ~= "position" and math.abs(value) < MOST_COORDINATE end
  if getmetatable(value) == "pw.quat" then return name == "rotation" end
  local is_vector, vector = pcall(core.vec3, value)
  return #name > 1 and is_vector and vector:length() < MOST_COORDINATE
end

---What a copy counts as made with: its own values of what the original was made with.
---@param object pw.Object
---@param description pw.InstanceDescription
---@return table given
local function given_to(object, description)
  local given, pose, live = {}, table_or_none(description.pose), object.data
  for _, name in ipairs(table_or_none(description.given)) do
    if is_property[name] and name ~= "mesh" then
      given[name] = fits_pose(name, pose[name]) and pose[name] or object[name]
    end
    if name == "mesh" then given.mesh = object:properties().mesh end
  end
  if type(given.data) == "table" then
    given.data = {}
    for _, key in ipairs(table_or_none(description.given_data)) do
      given.data[key] = rawget(live, key)
    end
  end
  return build.keep_given(given)
end

---The parts of a description, in the form that the core takes. A file may hold anything here.
---@param object pw.Object
---@param description pw.InstanceDescription
---@param taken table<pw.Object, true> The objects that are parts already.
---@param given table
---@return table[] parts
---@return table<pw.Object, any[]?> unchanged
local function checked_parts(object, description, taken, given)
  local parts, unchanged = {}, {}
  for i, part in ipairs(table_or_none(description.parts)) do
    part = data.shallow_copy(table_or_none(part))
    if i == 1 then
      part.object, part.changed = object, data.shallow_copy(table_or_none(part.changed))
      table.insert(part.changed, "parent")
      for name in next, given do
        if not POSE[name] then table.insert(part.changed, name) end
      end
    end
    if arguments.is_object(part.object) and not taken[part.object] then
      taken[part.object], unchanged[part.object] = true, table_or_none(part.unchanged)
    else
      part.object = nil
    end
    parts[i] = part
  end
  return parts, unchanged
end

---Takes plain objects for an instance and its parts, without running anything.
---@param object pw.Object
---@param description? pw.InstanceDescription With none, all under the object may be its parts, and stay as they are.
---@param taken? table<pw.Object, true>
---@return pw.Instance
---@return any assembly
function copies.assume(object, description, taken)
  description = table_or_none(description)
  local given = given_to(object, description)
  local parts, unchanged = checked_parts(object, description, taken or {}, given)
  local seed = math.tointeger(description.seed) or random.new_seed()
  local record = { object = object, given = given, seed = seed, data = data.new_base({}, unchanged) }
  local assembly = core.assume_parts(object, parts)
  records.put(record)
  return record, assembly
end

---@param object pw.Object
---@return pw.Object[] family It and all under it, in an order that its clone's has too.
function copies.family_of(object)
  local family = { object }
  for _, member in ipairs(family) do
    local children = member.children
    table.move(children, 1, #children, #family + 1, family)
  end
  return family
end

---Has properties count as changed, so that the part keeps the values that it has.
---@param part any From a description, which a file may have filled with anything.
---@param names table<string, any>
function copies.mark_changed(part, names)
  if type(part) ~= "table" then return end
  part.changed = type(part.changed) == "table" and part.changed or {}
  for _, name in ipairs(sorted_keys(names)) do
    table.insert(part.changed, name)
  end
  if names.data ~= nil then part.unchanged = nil end
end

---@param description pw.InstanceDescription
---@param props table Those given to `clone` or `pw.load`, which count as given to the copy.
local function add_given(description, props)
  local pose, given =
    data.shallow_copy(table_or_none(description.pose)), data.shallow_copy(table_or_none(description.given))
  if props.position ~= nil then
    pose.x, pose.y, pose.z = nil, nil, nil
  end
  for name in next, props do
    pose[name], given[#given + 1] = nil, name
  end
  description.pose, description.given = pose, given
  copies.mark_changed(table_or_none(description.parts)[1], props)
  if props.data ~= nil then description.given_data = sorted_keys(table_or_none(props.data)) end
end

---Makes the copies of instances in a clone instances too.
---@param instances pw.Object[] Among the originals.
---@param originals pw.Object[] Their whole family.
---@param clone pw.Object
---@param props? table
function copies.after_clone(instances, originals, clone, props)
  local copy_of = {}
  for i, copy in ipairs(copies.family_of(clone)) do
    copy_of[originals[i]] = copy
  end
  local descriptions = copies.describe(instances, function(original) return copy_of[original] end)
  if props and descriptions[originals[1]] then add_given(descriptions[originals[1]], props) end
  for _, original in ipairs(instances) do
    local copy, known = copy_of[original], records.of[original] or NONE
    if copy and descriptions[original] and not (known.model and build.is_running()) then
      local record, assembly = copies.assume(copy, descriptions[original])
      local kind = definitions.find(copy.kind) or copy.kind == original.kind and known.kind
      record.model = not copy.kind and known.model or nil
      if kind then build.again(record, kind, assembly) end
    end
  end
  if not build.is_running() then records.commit() end
end

---Makes the instances in a loaded file instances again, as far as the script has declared their kinds. If a function
---fails, that is reported, and its instance stays as the file has it.
---@param objects pw.Object[] Those that have a kind, parents first.
---@param descriptions table<pw.Object, pw.InstanceDescription?>
---@param how {root: pw.Object, props: table, look: table, is_edited: boolean} What the load gave the root and parts.
function copies.after_load(objects, descriptions, how)
  local taken, assumed = {}, {}
  for _, object in ipairs(objects) do
    if not taken[object] then
      local description = type(descriptions[object]) == "table" and descriptions[object] or {}
      for _, part in ipairs(table_or_none(description.parts)) do
        -- If another program has written the file, any value may have been changed on purpose.
        copies.mark_changed(part, how.is_edited and is_property or how.look)
      end
      if object == how.root then add_given(description, how.props) end
      assumed[#assumed + 1] = { copies.assume(object, description, taken) }
    end
  end
  for _, entry in ipairs(assumed) do
    local object = entry[1].object
    local kind = not object.removed and definitions.find(object.kind)
    if kind then errors.call(build.again, entry[1], kind, entry[2]) end
  end
  if not build.is_running() then records.commit() end
end

return copies
