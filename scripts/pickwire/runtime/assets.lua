-- The files of the models, textures and shaders that are loaded at run time. A change to one reloads the script, and
-- the reload brings the objects that use it up to date.
local core = require "pickwire.core"
local findings = require "pickwire.runtime.findings"

local assets = {}

---Has a change to the file reload the script. The program puts its own function here.
---@type fun(file: string)
assets.watch = function() end

function core.hooks.asset_used(file) assets.watch(file) end

---After a good run: reads the textures and shaders again that objects have and that have changed.
function assets.follow_files()
  for _, key in ipairs(core.used_assets()) do
    local file, outcome = core.follow_asset(key)
    if file then assets.watch(file) end
    if type(outcome) == "string" then findings.left(nil, outcome) end
    if outcome == true then findings.updated(1, "texture or shader read again", "textures or shaders read again") end
  end
end

return assets
