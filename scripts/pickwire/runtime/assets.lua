-- The files of the models, textures and shaders that are loaded at run time. A change to one reloads the script, and
-- the reload brings the objects that use it up to date.
local core = require "pickwire.core"
local findings = require "pickwire.runtime.findings"

local assets = {}

local watch ---@type fun(file: string)?

---@param fn fun(file: string) How the program has a change to a file reload the script.
function assets.watch_with(fn) watch = fn end

---@param file string
function assets.watch(file)
  if watch then watch(file) end
end

core.hooks.asset_used = assets.watch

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
