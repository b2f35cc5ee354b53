-- New code for the functions that outlive their run: what app/script.lua calls around each run.
--
-- source.lua compiles a file so that its closures can be recognised, and chunks.lua keeps track of those files. At a
-- reload, counterparts.lua finds each function in the saved source and classes.lua each class. plans.lua decides which
-- variables a new closure gets, and update.lua has the core put the new closures wherever the old ones are held.
local chunks = require "pickwire.runtime.code.chunks"
local core = require "pickwire.core"
local environment = require "pickwire.runtime.environment"
local errors = require "pickwire.runtime.errors"

local code = { begin_run = chunks.begin_run, abort_run = chunks.abort_run, reset = chunks.reset }

---For the end of a run. Raises if a file that was loaded at run time no longer compiles, and keeps those files watched.
---@param globals table
function code.check_late_files(globals)
  for file in pairs(chunks.late_files()) do
    local main, problem = environment.compile(file, globals)
    if not main and core.stat(file) == "file" then error { message = problem } end
  end
end

---Call when the last run has ended, so that what it owned is neither updated nor listed.
function code.commit_run()
  local run = chunks.commit_run()
  if chunks.has_old_code(run) then errors.call(require "pickwire.runtime.code.update", run) end
  chunks.settle(run)
end

return code
