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

return setmetatable(pw, {
  __index = function(_, name) errors.raise("pw has no '%s'%s", tostring(name), errors.suggest(name, pw)) end,
})
