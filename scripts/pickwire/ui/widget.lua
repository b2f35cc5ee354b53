-- A widget is a checked declaration. Each frame it becomes a node, which reads the options as they are then.
local arguments = require "pickwire.common.arguments"
local pw = require "pickwire"
local tables = require "pickwire.common.tables"

local widget = {}

---@type table<string, pw.ui.Kind> By name.
widget.kinds = {}

---A declaration, as a `ui` function returns it.
---@class pw.ui.Widget
---@field package kind pw.ui.Kind
---@field package options table

---How one kind of widget is declared, laid out and drawn.
---@class pw.ui.Kind
---@field name? string
---@field options? table<string, pw.OptionType> Of a list of choices, the first is the default.
---@field defaults? table<string, any>
---@field container? "titled"|"plain" Whether it holds widgets, and whether a string before them is its title.
---@field unlabelled? boolean Its first item is not its text, and is for `check` to judge.
---@field check? fun(options: table): string? Returns what is wrong with a declaration.
---@field expanded? fun(node: pw.ui.Node): boolean Whether what it holds shows.
---@field width? fun(node: pw.ui.Node): number What it needs in a row.
---@field height? fun(node: pw.ui.Node, width: number): number
---@field draw? fun(node: pw.ui.Node, x: number, y: number, width: number, height: number)
---@field [string] any Its answers to the keyboard, and how a pane is placed.

---A widget during one frame. Its options read as fields; one that is a function is called for its value.
---@class pw.ui.Node
---@field kind pw.ui.Kind
---@field options table As declared.
---@field key string The same from frame to frame and over a reload.
---@field parent? pw.ui.Node
---@field surface pw.ui.Surface
---@field depth integer
---@field label string?
---@field enabled boolean
---@field nodes pw.ui.Node[] What it holds.
---@field state table What it keeps between frames.
---@field clip? number[] The left, top, right and bottom of what shows of it.
---@field [string] any

local COMMON = { id = "string", visible = "any", enabled = "any", tooltip = "string", width = "number", grow = "any" }
local Widget = { __name = "pw.ui.Widget" }

---Raises if the named options in a table are not among the valid ones. A function may stand for any value.
---@param name string The function's.
---@param valid table<string, pw.OptionType>
---@param options any
function widget.check(name, valid, options)
  if type(options) ~= "table" then arguments.check(options, "table", name .. ": the options") end
  for key, value in pairs(options) do
    if type(value) == "function" then value = nil end
    if not math.type(key) then arguments.option(key, value, valid, name) end
  end
end

local CONTENT = { string = true, number = true, table = true, ["function"] = true }

---@param kind pw.ui.Kind
---@param options table
---@return string? problem
local function check_listed(kind, options)
  for key, value in pairs(options) do
    if math.type(key) and kind.container then
      if value and not CONTENT[type(value)] then return ("item %d is a %s, not a widget"):format(key, type(value)) end
    elseif math.type(key) and kind.unlabelled then
      if key ~= 1 then return "only its first item comes without a name" end
    elseif math.type(key) and (key ~= 1 or not CONTENT[type(value)] or type(value) == "table") then
      return "only its text comes without a name, as the first item"
    end
  end
  return kind.check and kind.check(options)
end

---Makes the function that declares a kind of widget.
---@generic Options
---@param name pw.ui.`Options` The editor's stubs have a class of each name.
---@param kind pw.ui.Kind
---@return fun(options?: Options|string|function): pw.ui.Widget
function widget.define(name, kind)
  local valid, title = tables.copy(kind.options or {}, tables.copy(COMMON)), "ui." .. name
  kind.name, kind.options, kind.defaults = name, valid, kind.defaults or {}
  widget.kinds[name] = kind
  return function(options)
    if type(options) ~= "table" or getmetatable(options) == Widget then options = { options } end
    widget.check(title, valid, options)
    local problem = check_listed(kind, options)
    if problem then pw.raise("%s: %s", title, problem) end
    return setmetatable({ kind = kind, options = options }, Widget)
  end
end

local function evaluate(value)
  if type(value) == "function" then return (value()) end
  return value
end
widget.evaluate = evaluate

local Node = { __keeps_code = true } -- A reload updates the declarations, from which the next nodes are made.

function Node:__index(name)
  if name == "state" then
    local states = self.surface.states
    states[self.key] = states[self.key] or {}
    return states[self.key]
  end
  local wanted = self.kind.options[name]
  if not wanted then return nil end
  local value = self.options[name]
  if type(wanted) == "table" or not wanted:find "^callback" then value = evaluate(value) end
  if value == nil then value = self.kind.defaults[name] end
  if value == nil and type(wanted) == "table" then value = wanted[1] end
  self[name] = value
  return value
end

---@param option any
---@return boolean on True if the option is absent.
local function is_on(option) return option == nil or evaluate(option) and true or false end

---@param declared pw.ui.Widget
---@return boolean
function widget.is_visible(declared) return is_on(declared.options.visible) end

---A name that tells the widget from its siblings, however many come and go around it.
---@param declared pw.ui.Widget
---@param taken table<string, integer>
---@return string
function widget.key(declared, taken)
  local kind, options = declared.kind, declared.options
  local named = kind.container ~= "plain" and kind.name ~= "label" and type(options[1]) == "string" and options[1]
  local key = options.id or named or kind.name or ""
  taken[key] = (taken[key] or 0) + 1
  return ("%s:%s:%d"):format(kind.name, key, taken[key])
end

---@param text string
local function as_label(text) return setmetatable({ kind = widget.kinds.label, options = { text } }, Widget) end

---@param node pw.ui.Node
---@param content any A widget, text, a list of these, or a function that returns any of them.
---@param taken table<string, integer>
---@param first? integer
local function fill(node, content, taken, first)
  if type(content) == "function" then return fill(node, content(), taken) end
  if not content then return end
  if type(content) ~= "table" then return fill(node, as_label(tostring(content)), taken) end
  if getmetatable(content) == Widget then
    local key = node.key .. "/" .. widget.key(content, taken)
    if not widget.is_visible(content) then return end
    return table.insert(node.nodes, widget.resolve(content, key, node.surface, node))
  end
  local last = 0 -- A nil among the widgets hides none after it.
  for key in pairs(content) do
    last = math.type(key) and math.max(last, key) or last
  end
  for i = first or 1, last do
    fill(node, content[i], taken)
  end
end

---@param declared pw.ui.Widget
---@param key string
---@param surface pw.ui.Surface
---@param parent? pw.ui.Node
---@return pw.ui.Node
function widget.resolve(declared, key, surface, parent)
  local kind, options = declared.kind, declared.options
  local node = setmetatable({ kind = kind, options = options, key = key, surface = surface, parent = parent }, Node)
  node.depth, node.nodes = parent and parent.depth + 1 or 0, {}
  node.enabled = (not parent or parent.enabled) and is_on(options.enabled)
  local titled = kind.container == "titled" and type(options[1]) == "string"
  local label = evaluate((titled or not (kind.container or kind.unlabelled)) and options[1] or options.title)
  node.label = label and tostring(label) or nil
  if kind.container and (not kind.expanded or kind.expanded(node)) then fill(node, options, {}, titled and 2 or 1) end
  return node
end

return widget
