-- What bare `pickwire` opens: a tile for each example, whose picture the program renders once and keeps.
local background = require "pickwire.runtime.background"
local pw = require "pickwire"
local ui = require "pickwire.ui"

---@class pw.Example
---@field name string Its folder's.
---@field script string
---@field title string
---@field text string
---@field size integer Of its files together.
---@field stamp string Changes when it or the program does.
---@field picture? string

local RENDERS_AT_ONCE = 2
local LEADING_SENTENCES = "^(" .. ("."):rep(30) .. ".-%.) " -- As few as make a line.

-- What `pickwire render` does, for an engine in the background. With a state folder of its own, an app shows no offer
-- to recover the user's work.
local RENDER = [[
  local script, picture, state_folder = table.unpack((...))
  require("pickwire.runtime.files").state_stand_in = function() return state_folder end
  function os.exit() error "the example has ended before its picture was drawn" end
  return require "pickwire.app.cli" { "render", script, "-o", picture }
]]

---A script's opening comment is "Title: what it is.", or only the second half.
---@param name string
---@param source string
---@return string title, string text
local function describe(name, source)
  local lines = {}
  for line in source:gsub("^\xEF\xBB\xBF", ""):gmatch "([^\r\n]*)\r?\n" do
    if not line:find "^%-%- " then break end
    lines[#lines + 1] = line:sub(4)
  end
  local comment = table.concat(lines, " ")
  local title, text = comment:match "^([^:.,]+): (.*)"
  if not title or #title > 24 then
    title, text = name:gsub("_", " "), comment
  end
  return title:gsub("^%l", string.upper), ((text:match(LEADING_SENTENCES) or text):gsub("^%l", string.upper))
end

---@param folder pw.FileInfo
---@return pw.Example
local function read_example(folder)
  local example = { name = folder.name, script = folder.path .. "/main.lua", size = 0 }
  local newest = pw.files.stat(pw.executable).modified
  for _, file in ipairs(pw.files.list(folder.path)) do
    newest = math.max(newest, file.modified)
    example.size = example.size + (file.name:find "%.lua$" and not file.name:find "_test" and file.size or 0)
  end
  example.title, example.text = describe(folder.name, pw.read(example.script))
  example.stamp = ("%.0f"):format(newest * 1000)
  return example
end

---@param folder string
---@return pw.Example[] examples The shortest first.
local function find_examples(folder)
  local examples = {}
  for _, entry in ipairs(pw.files.stat(folder) and pw.files.list(folder) or {}) do
    if pw.files.stat(entry.path .. "/main.lua") then examples[#examples + 1] = read_example(entry) end
  end
  table.sort(examples, function(a, b) return a.size < b.size or a.size == b.size and a.name < b.name end)
  return examples
end

---Gives each example its picture: at once if it has been kept, else as soon as it is rendered.
---@param examples pw.Example[]
---@param folder string
local function fetch_pictures(examples, folder)
  local waiting, current, owner = {}, {}, pw.scope()
  for _, example in ipairs(examples) do
    local file = ("%s/%s-%s.png"):format(folder, example.name, example.stamp)
    current[file], example.picture = true, pw.files.stat(file) and file
    if not example.picture then waiting[#waiting + 1] = { example = example, file = file } end
  end
  for _, entry in ipairs(pw.files.list(folder)) do
    if entry.name:find "%-%d+%.png$" and not current[entry.path] then pw.files.remove(entry.path) end
  end
  local function render_next()
    local job = table.remove(waiting, 1)
    if not job then return end
    owner:run(background.run, RENDER, { job.example.script, job.file, folder }, function(code)
      job.example.picture = code == 0 and job.file or nil
      render_next()
    end)
  end
  for _ = 1, RENDERS_AT_ONCE do
    render_next()
  end
end

---@param example pw.Example
---@return pw.ui.Widget
local function tile(example)
  local function open()
    ui.notify(("Opening %s in a new window"):format(example.title))
    pw.spawn({ pw.executable, example.script }, function(code)
      if code ~= 0 then ui.notify(("It ended with an error. To see why, run: pickwire %s"):format(example.script)) end
    end, { detached = true, folder = pw.files.working_folder })
  end
  local copy = ("pickwire new my_%s --from %s"):format(example.name, example.name)
  return ui.tile {
    example.title,
    text = example.text,
    picture = function() return example.picture end,
    tooltip = "To edit a copy:  " .. copy,
    on_click = open,
    menu = {
      { "Open", open },
      { "Copy the command that copies it", function() pw.clipboard.set(copy) end },
      { "Copy the script's path", function() pw.clipboard.set(example.script) end },
    },
  }
end

---@param folder? string Where the examples are; by default, those that come with the program.
return function(folder)
  folder = folder or pw.resources .. "/examples"
  local examples, tiles = find_examples(folder), {}
  for i, example in ipairs(examples) do
    tiles[i] = tile(example)
  end
  local has_folder, pictures = pcall(pw.files.state_folder, "gallery")
  if has_folder then fetch_pictures(examples, pictures) end

  pw.window.title, pw.camera.controls = "Pickwire", false
  ui.panel {
    side = "center",
    margin = 28,
    ui.label { "Pickwire", size = 28 },
    ui.label {
      "Click an example to run it. To edit one while it runs, make a copy:  pickwire new DIR --from EXAMPLE",
      faint = true,
    },
    ui.spacer { height = 8, grow = false },
    tiles[1] and ui.grid { tiles, cell = 270 } or ("There are no examples in %s."):format(folder),
  }
  ui.status {
    "Start your own:  pickwire new my_scene",
    ui.separator(),
    "Inspect a model:  pickwire part.stl",
    ui.spacer(),
    pw.version,
  }
end
