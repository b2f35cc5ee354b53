-- The driver for tests: cases, scene scripts, input, pixels, files and checks.
local arguments = require "pickwire.common.arguments"
local core = require "pickwire.core"
local errors = require "pickwire.runtime.errors"
local files = require "pickwire.runtime.files"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local route = require "pickwire.runtime.input.route"
local script = require "pickwire.app.script"
local tables = require "pickwire.common.tables"
local testing = require "pickwire.app.testing"

---@class pw.Test: pw.TestChecks, pw.TestInput
local t = tables.copy(require "pickwire.test.input", tables.copy(require "pickwire.test.assertions"))

local passed, failed = 0, 0
---@type string?, integer One folder holds all that `t.folder` makes, so a run that is killed leaves only that.
local temporary, folders = nil, 0
---@type string?
local scene_file, state_folder, launch_error
---@type integer? The count of frames when the scene was last replaced without one being drawn.
local replaced_at

---@param what string
---@param failure? pw.Failure
---@return boolean ok
local function judge(what, failure)
  local problems = errors.take()
  for i, message in ipairs(problems) do
    problems[i] = "uncollected error: " .. message
  end
  if failure then
    local calls = failure.traceback:find "\n.*\n" and "\n" .. failure.traceback:gsub("[^\n]+", "    %0") or ""
    table.insert(problems, 1, failure.message .. calls)
  end
  if problems[1] then testing.fail(("FAILED: %s\n  %s"):format(what, table.concat(problems, "\n  "))) end
  return problems[1] == nil
end

---Runs `fn` now, with everything as at a cold start with no scene. A failure is reported, and the file goes on.
---@param name string
---@param fn fun()
function t.case(name, fn)
  arguments.check(name, "string", "t.case: the name")
  arguments.check(fn, "function", "t.case: the test")
  judge("before the case '" .. name .. "'")
  script.reset()
  scene_file, state_folder = nil, nil
  local ok, failure = errors.try(fn)
  if judge(name, not ok and failure or nil) then
    passed = passed + 1
  else
    failed = failed + 1
  end
end

---Starts a scene script, or the inspector on a model, as the command line would. If it fails, `t.errors` must collect
---the error or a reload must mend it.
---@param file string
---@param ... string Its arguments.
---@return boolean ok
---@return string? message
function t.open(file, ...)
  arguments.check(file, "string", "t.open: the path")
  local ok, message = script.open(file, ...)
  replaced_at, launch_error = pw.stats().frames, message
  return ok, message
end

---Reloads the scene script as a save would.
---@return boolean ok
---@return string? message
function t.reload()
  replaced_at = pw.stats().frames
  local ok, message = script.reload()
  if ok and launch_error then
    errors.withdraw(launch_error)
    launch_error = nil
  end
  return ok, message
end

---What the notice of the last reload says: what has changed, and then a line for each thing that was not updated.
---@return string? text Nil if there has been no reload, or it failed.
function t.notice() return script.report and require("pickwire.app.devtools.notice").describe(script.report) end

---The colour at a window point in the last frame, from 0 to 255.
---@param x number
---@param y number
---@return integer r, integer g, integer b
function t.pixel(x, y)
  if replaced_at == pw.stats().frames then core.draw() end
  replaced_at = nil
  return core.pixel(x, y)
end

---Returns and clears the messages of errors raised in handlers.
---@return string[]
function t.errors() return errors.take() end

---The window point of a world point, or of the middle of an object's bounds.
---@param where pw.Object|pw.Vec3|number[]
---@param view? pw.View The main one by default.
---@return number x, number y
function t.at(where, view)
  if view ~= nil and getmetatable(view) ~= "pw.View" then errors.raise "t.at: the second argument must be a view" end
  local point = where --[[@as pw.Vec3]]
  if arguments.is_object(where) then
    local object = where --[[@as pw.Object]]
    local low, high = object:bounds()
    point = (low + high) / 2
    if route.from(object).on_screen then return point.x, point.y end
  end
  return (view or pw.main_view).camera:project(point)
end

---Makes an empty folder that is removed when the test file ends.
---@return string path
function t.folder()
  temporary, folders = temporary or assert(core.temporary_folder()), folders + 1
  local folder = path.join(temporary, tostring(folders))
  pw.files.mkdir(folder)
  return folder
end

function files.state_stand_in()
  state_folder = state_folder or t.folder()
  return state_folder
end

---Writes a file as an editor would, with the folders that lead to it.
---@param file string
---@param text string
---@return string file
function t.write(file, text)
  local absolute = core.resolve(file)
  pw.files.mkdir(path.folder(absolute))
  local stream <close> = assert(io.open(absolute, "wb"))
  assert(stream:write(text))
  return absolute
end

---@param file string
---@return string
function t.read(file)
  local stream <close> = assert(io.open(core.resolve(file), "rb"))
  return stream:read "a"
end

---Writes a scene script in a folder of its own, and opens it.
---@param source string
---@param ... string Its arguments.
---@return string path
function t.scene(source, ...)
  scene_file = t.write(t.folder() .. "/main.lua", source)
  t.open(scene_file, ...)
  return scene_file
end

---Gives the script that `t.scene` wrote a new text, and reloads it.
---@param source string
---@return boolean ok
---@return string? message
function t.edit(source)
  if not scene_file then errors.raise "t.edit needs a script that t.scene has written" end
  t.write(scene_file --[[@as string]], source)
  return t.reload()
end

---@param file string
local function remove_tree(file)
  local is_folder = not core.read_link(file) and core.stat(file) == "folder"
  for _, name in ipairs(is_folder and core.list(file) or {}) do
    remove_tree(path.join(file, name))
  end
  os.remove(file)
end

---For `pickwire test`: ends a test file.
---@param file string
function t.finish(file)
  if passed + failed > 0 then print(("%s: %d passed, %d failed"):format(file, passed, failed)) end
  if temporary then remove_tree(temporary) end
  passed, failed, temporary, scene_file, state_folder = 0, 0, nil, nil, nil
end

return setmetatable(t, { __index = function(_, name) arguments.unknown("function of pickwire.test", name, t) end })
