-- What a document asks and tells its user. The answers go to the functions that the caller gives.
local theme = require "pickwire.ui.theme"
local ui = require "pickwire.ui"

local questions = {}

local MOST_IN_A_NOTICE, MOST_IN_A_DIALOG = 6, 30

---@param path string
---@return string
local function name_of(path) return path:match "[^/]*$" end

---@param time integer
---@return string
local function moment(time)
  return os.date("%Y-%m-%d %H:%M:%S", time) --[[@as string]]
end

---@param warnings string[] Each starts with a file's path.
---@param most integer
---@return string
local function listed(warnings, most)
  local lines = {}
  for i = 1, math.min(#warnings, most) do
    lines[i] = warnings[i]:gsub("^/.-([^/]*: )", "%1")
  end
  if #warnings > #lines then lines[#lines + 1] = ("…and %d more"):format(#warnings - #lines) end
  return table.concat(lines, "\n")
end

---@param title string
---@param problem any An error.
function questions.problem(title, problem)
  io.stderr:write(("pickwire: %s: %s\n"):format(title, tostring(problem)))
  ui.alert { (tostring(problem):gsub("^[^\n]-%.lua:%d+: ", "")), title = title }
end

---@param news? string
---@param warnings string[]
function questions.tell(news, warnings)
  if warnings[1] then news = (news and news .. "\n" or "") .. listed(warnings, MOST_IN_A_NOTICE) end
  if news then ui.notify(news) end
end

---@param work pw.Work
---@param on_ok fun(path: string)
function questions.where_to_save(work, on_ok)
  ui.notify() -- A long notice of the same warnings would cover the buttons.
  ui.choose_file {
    "Save as",
    save = true,
    extensions = work.app.extensions,
    folder = work:folder(),
    name = work:proposed_name(),
    note = work.left_out[1] and "What was not read will not be saved:\n" .. listed(work.left_out, MOST_IN_A_DIALOG),
    on_ok = on_ok,
    undo = false,
  }
end

---@param work pw.Work
---@param on_ok fun(path: string)
function questions.what_to_open(work, on_ok)
  ui.choose_file { extensions = work:readable_extensions(), folder = work:folder(), on_ok = on_ok, undo = false }
end

---@param work pw.Work
---@param overwrite function
---@param save_as function
function questions.overtaken(work, overwrite, save_as)
  ui.dialog {
    title = work:name() .. " has changed on disk",
    "Another program has written to it since you opened it. Saving would replace what that wrote.",
    undo = false,
    buttons = { { "Overwrite", overwrite }, { "Cancel", cancel = true }, { "Save as…", save_as } },
  }
end

---@param work pw.Work
---@param save function
---@param save_as function
function questions.incomplete(work, save, save_as)
  ui.notify()
  ui.dialog {
    title = ("Save %s without these?"):format(work:name()),
    "What was not read will not be saved:",
    ui.label { listed(work.left_out, MOST_IN_A_DIALOG), color = theme.ACCENT },
    width = 520,
    undo = false,
    buttons = { { "Save anyway", save }, { "Cancel", cancel = true }, { "Save as…", save_as } },
  }
end

---@param work pw.Work
---@param give_up function
---@param save function
---@return pw.ui.Pane
function questions.unsaved(work, give_up, save)
  return ui.dialog {
    title = ("Save the changes to %s?"):format(work:name()),
    "If you don't, they will be lost.",
    undo = false,
    buttons = { { "Don't save", give_up }, { "Cancel", cancel = true }, { "Save", save } },
  }
end

---@param work pw.Work
---@param note pw.RecoveryNote
---@param answers {discard: function, later: function, recover: function}
function questions.recover(work, note, answers)
  ui.dialog {
    title = "Recover unsaved work?",
    ("%s ended before the changes to %s were saved. A copy from %s has been kept."):format(
      work.app.name,
      name_of(note.path or note.origin or "a new file"),
      moment(note.time)
    ),
    undo = false,
    buttons = {
      { "Discard", answers.discard },
      { "Later", answers.later, cancel = true },
      { "Recover", answers.recover },
    },
  }
end

---@param work pw.Work
---@param versions pw.Version[]
---@param restore fun(version: pw.Version)
function questions.which_version(work, versions, restore)
  local choice = { version = versions[1] }
  ui.dialog {
    title = "Earlier versions of " .. work:name(),
    "Restoring one puts it back in the file. The version that is there now then joins this list.",
    ui.list {
      id = "Versions",
      items = versions,
      rows = math.max(3, math.min(#versions, 8)),
      bind = { choice, "version" },
      text = function(version) return "Saved " .. moment(version.written) end,
      detail = function(version) return ("%.1f kB"):format(version.size / 1000) end,
      empty = "No Save has replaced this file yet",
      undo = false,
    },
    width = 440,
    undo = false,
    buttons = {
      { "Cancel", cancel = true },
      { "Restore", function() restore(choice.version) end, enabled = choice.version ~= nil },
    },
  }
end

return questions
