-- The public interface, `require "pickwire"`, put together from the private C module and the runtime's parts.
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"

local pw = {}
package.loaded.pickwire = pw -- The parts, and the tools that they start, are written on this interface.

pw.pick, pw.pick_all, pw.pick_area, pw.raycast = core.pick, core.pick_all, core.pick_area, core.raycast
require("pickwire.runtime.objects").install(pw)
require("pickwire.runtime.host").install(pw)
require("pickwire.runtime.models").install(pw)
require("pickwire.runtime.interaction").install(pw)
require("pickwire.runtime.interaction").at_start(require "pickwire.runtime.devtools")

local HAS_SET = { camera = true, window = true, selection = true, history = false, pointer = false }

-- Those five stand behind `pw`, so that `pw.camera = {...}` raises instead of cutting every tool off from the camera.
local fixed = {}
for name in pairs(HAS_SET) do
  fixed[name], pw[name] = pw[name], nil
end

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
