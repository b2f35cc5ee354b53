-- Opens a file in the background, and again whenever it changes on disk. What is shown stays until its successor has
-- loaded; then "inspector:loaded" is emitted, with `again` if it is the same file.
local pw = require "pickwire"
local targets = require "pickwire.inspector.targets"
local words = require "pickwire.inspector.words"

---@param inspector pw.Inspector
---@param path string
---@param model pw.Object
local function show(inspector, path, model)
  local old, again = inspector.model, inspector.path == path
  inspector.path, inspector.model, inspector.parts, inspector.objects = path, model, targets.parts_of(model)
  pw.window.title = ("%s - Pickwire"):format(words.file_name(path))
  pw.emit("inspector:loaded", { again = again })
  if old then old:remove() end
end

---@param inspector pw.Inspector
---@return fun(path: string) open
return function(inspector)
  local owner, watches = pw.scope(), nil
  local open
  owner:defer(function() -- The model was added at run time, so it would outlast a script that started the inspector.
    if inspector.model and not inspector.model.removed then inspector.model:remove() end
  end)

  ---@param path string
  ---@param files string[]
  local function watch(path, files)
    if watches then watches:close() end
    watches = owner:run(pw.scope)
    for _, file in ipairs(files) do
      watches:run(pw.watch, file, function() open(path) end)
    end
  end

  ---@param path string
  function open(path)
    path = pw.files.path(path)
    if inspector.loading then inspector.loading.job.cancel() end
    if not inspector.model then watch(path, { path }) end
    local warnings = {}
    local function on_done(model, problem, files)
      inspector.loading, inspector.problem = nil, problem
      if model or not inspector.model or inspector.path == path then watch(path, files) end
      if model then
        inspector.warnings = warnings
        show(inspector, path, model)
      else
        io.stderr:write("pickwire: ", problem, "\n")
      end
      pw.emit "inspector:changed"
    end
    local options = { on_warning = function(warning) warnings[#warnings + 1] = warning end }
    inspector.loading = { path = path, job = owner:run(pw.load_async, path, nil, on_done, options) }
    pw.emit "inspector:changed"
  end
  return open
end
