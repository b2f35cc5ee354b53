-- Stands in for the parts that are not built yet, so that those that are can run. It goes when the last has come.
local core = require "pickwire.core"

local function nothing() end

for name in
  ("begin_declarations abort_declarations reset_scene frame_scene set_canvas draw refine refining undeclared pin"):gmatch "%S+"
do
  core[name] = core[name] or nothing
end
core.object_methods = core.object_methods or {}
core.background_busy = core.background_busy or nothing
core.commit_declarations = core.commit_declarations or function() return { added = 0, changed = 0, removed = 0 } end

for name, module in pairs {
  objects = { install = function(pw) pw.window, pw.camera = { width = 1280, height = 720, scale = 1, cursor = "arrow" }, {} end },
  history = {},
  interaction = {},
  scope = { own = function() return nothing end },
} do
  if not core.embedded(("scripts/pickwire/runtime/%s.lua"):format(name)) then
    package.loaded["pickwire.runtime." .. name] = setmetatable(module, { __index = function() return nothing end })
  end
end
