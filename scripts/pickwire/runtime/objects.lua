-- The part of the scene's behaviour that is written in Lua: cloning, and the hooks through which the core asks for it.
local arguments = require "pickwire.common.arguments"
local copies = require "pickwire.runtime.kinds.copies"
local core = require "pickwire.core"
local history = require "pickwire.runtime.history"
local live_list = require "pickwire.runtime.live_list"
local reload = require "pickwire.runtime.data.reload"
local tables = require "pickwire.common.tables"
local window = require "pickwire.runtime.window"

---@param original pw.Object
---@param props? pw.Props
---@return pw.Object
function core.object_methods.clone(original, props)
  arguments.object(original, "what is cloned")
  local made, copied_data, instances = {}, {}, core.instances_in(original)
  local originals = instances and copies.family_of(original)
  local done = false -- A limit can be met half way.
  local _ <close> = setmetatable({}, { __close = function() return not done and made[1] and made[1]:remove() end })
  core.copy_family(original, props, made, function(data) return tables.deep_copy(data, copied_data) end)
  if instances and originals then copies.after_clone(instances, originals, made[1], props) end
  done = true
  return made[1]
end

local hooks, revision = core.hooks, nil
hooks.window_changed, hooks.window_resized, hooks.data_read = window.update, window.note_size, history.watch_data
hooks.live_list = live_list
hooks.run_began, hooks.run_aborted = history.begin_run, history.abort_run
function hooks.merge_data(count, declared, live, earlier)
  revision = reload.merge(count, declared, live, earlier)
  return revision.changed, revision.merged
end
function hooks.run_committed()
  history.commit_run(revision --[[@as pw.DataRevision]])
  revision = nil
end
function hooks.scene_reset()
  reload.reset()
  window.note_size() -- The real window keeps its size.
  window.update()
end
window.note_size()
