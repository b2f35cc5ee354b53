-- Calls scripts' code under protection, and reports what goes wrong in it.
local core = require "pickwire.core"
local culprit = require "pickwire.runtime.culprit"
local path = require "pickwire.runtime.path"

---@class pw.Failure
---@field message string
---@field traceback string One line a call, innermost first. May be empty.

local errors = {}

---The failure that the window shows.
---@type pw.Failure?
errors.shown = nil

local MAX_DEPTH, MAX_FRAMES, MAX_KINDS = 200, 12, 1000
local MAX_LIBRARY_DEPTH = 5000 -- Calls between a script and an error, as in writing deeply nested data.

local long_names = {} ---@type table<string, string> By the short forms that Lua puts in messages.
local counts, kinds = {}, 0 ---@type table<string, integer>, integer How often each kind of error has come.
local main_chunks = setmetatable({}, { __mode = "k", __keeps_code = true }) ---@type table<function, true>
local collected = {} ---@type string[]

---Lua cuts a long file name short in its messages. After this call, reports have it whole.
---@param name string
function errors.note_file(name)
  local short = debug.getinfo(load("", "@" .. name) --[[@as function]], "S").short_src
  if short ~= name then long_names[short] = name end
end

---A script's file is compiled as a function inside a chunk. After this call, reports call that the main chunk.
---@param fn function
function errors.note_chunk(fn) main_chunks[fn] = true end

---@param message string
---@return string
local function with_long_names(message)
  return (message:gsub("(%.%.%.[^\n]-)(:%d+:)", function(short, line) return (long_names[short] or short) .. line end))
end

---@param frame debuginfo
---@return string
local function place_of(frame)
  return ("%s:%d"):format(frame.source:match "^@(.*)" or frame.short_src, frame.currentline)
end

---@param frame debuginfo
---@return boolean
local function is_script(frame) return frame.what ~= "C" and not frame.source:find "^=pickwire/" end

---The calls in scripts; or, if no script takes part, those in the library.
---@param thread thread
---@return string[] lines
---@return string? place The innermost line of a script.
local function walk(thread)
  local script, library, place = {}, {}, nil
  for level = 0, MAX_LIBRARY_DEPTH do
    if place and level > MAX_DEPTH then break end
    local frame = debug.getinfo(thread, level, "Slnf")
    local is_own = frame and frame.source == "=pickwire/runtime/errors.lua"
    if not frame or is_own and place then break end -- The traceback ends at the protected call.
    if frame.what ~= "C" and not is_own then
      local named = frame.name and frame.name ~= "?" and ("'%s'"):format(frame.name)
      local what = (frame.what == "main" or main_chunks[frame.func]) and "the main chunk" or named or "a function"
      table.insert(is_script(frame) and script or library, ("%s: in %s"):format(place_of(frame), what))
      place = place or is_script(frame) and place_of(frame) or nil
    end
  end
  local lines = place and script or library
  if #lines > MAX_FRAMES then lines = table.move(lines, 1, MAX_FRAMES, 1, { [MAX_FRAMES + 1] = "..." }) end
  return lines, place
end

---@param value any
---@return string
local function text_of(value)
  local metatable = debug.getmetatable(value)
  if type(value) == "string" or type(value) == "number" then return tostring(value) end
  -- While a script is being stopped, nothing could stop its __tostring.
  if metatable and rawget(metatable, "__tostring") and not core.interrupting() then
    local ok, text = pcall(tostring, value)
    if ok then return text end
  end
  local message = type(value) == "table" and rawget(value, "message")
  return type(message) == "string" and message or ("error raised with a %s value"):format(type(value))
end

local FAILURE = {}

---Makes a failure of an error value, while the stack that raised it still stands.
---@param value any
---@param thread? thread A coroutine that has died of it.
---@return pw.Failure
function errors.describe(value, thread)
  if getmetatable(value) == FAILURE then return value end -- It has been caught, and is raised again.
  local lines, place = walk(thread or coroutine.running())
  if not place and type(value) == "table" then lines = {} end -- The library's own report, complete as it is.
  local message = with_long_names(text_of(value))
  local inside, cause = message:match "^(pickwire/[%w_/]+%.lua:%d+): (.*)"
  if place and inside and not (core.stat(path.absolute(inside:match "[^:]+"))) then
    message = ("%s: %s"):format(place, cause)
    if cause:find "^attempt to" then table.insert(lines, 1, inside .. ": in Pickwire's library") end
  elseif place and not message:find "^[^\n]-:%d+: " then
    message = ("%s: %s"):format(place, message)
  end
  if place and message:sub(1, #place + 2) == place .. ": " then
    cause = message:sub(#place + 3)
    message = ("%s: %s"):format(culprit.find(cause, lines) or place, cause)
  end
  return setmetatable({ message = message, traceback = table.concat(lines, "\n") }, FAILURE)
end

---@param problem pw.Failure|string
---@param traceback? string
---@return pw.Failure
local function as_failure(problem, traceback)
  if type(problem) == "table" then return problem end
  return { message = with_long_names(tostring(problem)), traceback = traceback or "" }
end

local function try_results(ok, ...)
  if ok then return ok, ... end
  return false, as_failure((...)) -- A lack of memory skips the message handler.
end

---Calls `fn`, and returns true and its results, or false and a failure. Reports nothing.
---@param fn function
---@return boolean ok
---@return any ...
function errors.try(fn, ...) return try_results(xpcall(fn, errors.describe, ...)) end

---Prints a failure and shows it in the window.
---@param failure pw.Failure
function errors.show(failure)
  errors.shown = failure
  local calls = failure.traceback == "" and "" or failure.traceback:gsub("[^\n]+", "  %0") .. "\n"
  io.stderr:write(("pickwire: %s\n%s"):format(failure.message, calls))
end

---Messages that differ only in their numbers and addresses are of one kind.
---@param message string
---@return string
local function kind_of(message)
  local place, cause = message:match "^([^\n]-:%d+:)(.*)"
  return (place or "") .. (cause or message):gsub("0x%x+", ""):gsub("%-?%d[%d.e+-]*", "")
end

---Shows a failure and keeps it for `errors.take`, unless one of its kind has come before.
---@param problem pw.Failure|string
---@param traceback? string
function errors.report(problem, traceback)
  local failure = as_failure(problem, traceback)
  local kind = kind_of(failure.message)
  if counts[kind] then
    counts[kind] = counts[kind] + 1
  elseif kinds < MAX_KINDS then
    counts[kind], kinds = 1, kinds + 1
    collected[#collected + 1] = failure.message
    errors.show(failure)
  end
end

local function call_results(ok, ...)
  if ok then return ok, ... end
  local failure = ...
  errors.report(failure)
  return false, failure.message
end

---Calls `fn`, and returns true and its results, or reports its error and returns false and the message.
---@param fn function
---@return boolean ok
---@return any ...
function errors.call(fn, ...) return call_results(errors.try(fn, ...)) end

---Takes the error off the window, and lets every kind be reported again.
---@return fun() silence_again Undoes the latter.
function errors.clear()
  local old_counts, old_kinds = counts, kinds
  errors.shown, counts, kinds = nil, {}, 0
  return function()
    counts, kinds = old_counts, old_kinds
  end
end

---The messages reported since the last call. Errors that came only once can be reported again afterwards.
---@return string[]
function errors.take()
  local messages = collected
  collected, errors.shown = {}, #messages == 0 and errors.shown or nil
  for kind, count in pairs(counts) do
    if count == 1 then
      counts[kind], kinds = nil, kinds - 1
    end
  end
  return messages
end

---Takes a message back that `errors.take` has not returned yet.
---@param message string
function errors.withdraw(message)
  for i = #collected, 1, -1 do
    if collected[i] == message then table.remove(collected, i) end
  end
end

---The "file:line" of the script that called into the library.
---@return string?
function errors.place() return (select(2, walk(coroutine.running()))) end

---Raises an error at the line of the script that called into the library.
---@param format string
---@param ... any
function errors.raise(format, ...)
  local message = select("#", ...) > 0 and format:format(...) or format
  local place = errors.place()
  error(place and ("%s: %s"):format(place, message) or message, 0)
end

---An ending for a message: "; did you mean 'x'?", or nothing if no valid name is near.
---@param name any
---@param valid table A list of names, or a table whose keys are the names.
---@return string
function errors.suggest(name, valid)
  local names = {}
  for key, value in pairs(valid) do
    local candidate = math.type(key) and value or key
    if type(candidate) == "string" then names[#names + 1] = candidate end
  end
  table.sort(names)
  local best = core.nearest_name(tostring(name), names)
  return best and ("; did you mean '%s'?"):format(best) or ""
end

return errors
