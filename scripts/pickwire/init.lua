-- The public interface, `require "pickwire"`, put together from the private C module and the runtime's parts.
local actions = require "pickwire.runtime.actions"
local animate = require "pickwire.runtime.time.animate"
local arguments = require "pickwire.common.arguments"
local bindings = require "pickwire.runtime.input.bindings"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local files = require "pickwire.runtime.files"
local focus = require "pickwire.runtime.input.focus"
local handlers = require "pickwire.runtime.input.handlers"
local history = require "pickwire.runtime.history"
local host = require "pickwire.runtime.host"
local instances = require "pickwire.runtime.kinds.instances"
local interaction = require "pickwire.runtime.interaction"
local json = require "pickwire.runtime.json"
local keep = require "pickwire.runtime.keep"
local processes = require "pickwire.runtime.processes"
local selection = require "pickwire.runtime.selection"
local tasks = require "pickwire.runtime.time.tasks"
local timers = require "pickwire.runtime.time.timers"
require "pickwire.runtime.objects"

local pw = { state = {} }

---@param module table
---@param names string With spaces between them.
---@param into? table
---@return table into
local function export(module, names, into)
  into = into or {}
  for name in names:gmatch "%S+" do
    into[name] = module[name]
  end
  return into
end

export(
  core,
  "vec3 quat color add find all shader measure_text properties pick pick_all pick_area raycast view views view_at",
  pw
)
export(core, "version executable clock stats", pw)
export(core, "array read_array write_array read_table write_table", pw)
export(core, "color_map color_maps", pw)
export(host, "raise suggest quit screenshot", pw)
export(interaction, "emit run undo redo", pw)
export(files, "read write watch", pw)
pw.mesh = setmetatable(core.mesh, { __index = function(shapes, name) arguments.unknown("shape", name, shapes) end })
pw.on, pw.handlers, pw.bind, pw.bindings = handlers.on, handlers.list, bindings.bind, bindings.list
pw.action, pw.undoable, pw.unrecorded, pw.record = actions.define, actions.undoable, actions.unrecorded, history.record
pw.after, pw.every, pw.task, pw.wait = timers.after, timers.every, tasks.start, tasks.wait
pw.focus, pw.focused, pw.modal = focus.set, focus.get, focus.begin_modal
pw.scope, pw.spawn, pw.resources = interaction.new_scope, processes.spawn, host.find_resources()
pw.files = export(files, "path stat fingerprint list mkdir remove lock state_folder")
pw.files.working_folder = core.working_folder
pw.clipboard = { get = core.clipboard, set = host.set_clipboard }
pw.json = export(json, "encode decode null from_bytes to_bytes")
pw.model_extensions = core.model_extensions
core.object_methods.on, core.object_methods.animate = handlers.on_object, animate.start

pw.kind = instances.define

---Gives `pw.state` defaults, and returns it. An edited default takes effect at a reload, and a run-time change stays.
---@param defaults table
---@return table state
function pw.keep(defaults) return keep.declare(pw.state, defaults) end

-- The modules for model files are compiled when they are first needed, which keeps start-up short.
function pw.load(...) return require("pickwire.runtime.models.load").now(...) end
function pw.load_async(...) return require("pickwire.runtime.models.load").in_background(...) end
function pw.files.unfollow(...) return require("pickwire.runtime.models.follow").stop(...) end
function pw.model_info(...) return require("pickwire.runtime.models.declared").info(...) end
function pw.series(...) return require "pickwire.runtime.models.series"(...) end
function pw.save(...) return require("pickwire.runtime.models.save").save(...) end
function pw.collect_warnings(...) return require("pickwire.runtime.models.warnings").collect(...) end

-- These are not fields of `pw` itself, so that `pw.camera = {...}` raises instead of cutting tools off from the camera.
local fixed = export(core, "camera window main_view")
fixed.selection, fixed.history, fixed.pointer = selection.public, history.public, interaction.pointer
local HAS_SET = { camera = true, window = true, main_view = true, selection = true }

---@return table<string, any>
local function members()
  local all = {}
  for _, part in ipairs { pw, fixed } do
    for name, value in next, part do
      all[name] = value
    end
  end
  return all
end

local function unknown(_, name) errors.raise("pw has no '%s'%s", tostring(name), errors.suggest(name, members())) end

return setmetatable(pw, {
  __index = setmetatable(fixed, { __index = unknown }),
  __newindex = function(_, name, value)
    if name == "state" then
      rawset(pw, name, value)
      return
    end
    local advice = HAS_SET[name] and ("use pw.%s:set{...}"):format(name) or "keep values of your own in pw.state"
    errors.raise("pw.%s cannot be assigned; %s", tostring(name), advice)
  end,
  __pairs = function() return next, members() end,
})
