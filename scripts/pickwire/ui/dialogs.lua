-- Dialogs: panes in the middle of the window that keep all input until they are answered.
local basic = require "pickwire.ui.widgets.basic"
local buttons = require "pickwire.ui.widgets.buttons"
local desk = require "pickwire.ui.desk"
local fields = require "pickwire.ui.widgets.fields"
local keyboard = require "pickwire.ui.keyboard"
local layout = require "pickwire.ui.layout"
local paint = require "pickwire.ui.paint"
local panes = require "pickwire.ui.panes"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local dialogs = {}

---A button that closes its dialog. Return presses the last one, and Escape the one that is marked `cancel`.
---@class pw.ui.Answer
---@field [1] string
---@field [2] function|string|nil
---@field cancel? boolean
---@field enabled? any
---@field stay? boolean It leaves the dialog open.

local MARGIN, TITLE = 18, 30
local ANSWER = { cancel = "boolean", enabled = "any", stay = "boolean" }
local OPTIONS = { title = "string", width = "number", buttons = "table", undo = "boolean" }

---The first field gets the keyboard as the dialog opens.
---@param surface pw.ui.Surface
local function focus_first_field(surface)
  local first
  for _, node in ipairs(surface.stops) do
    if node.kind.is_field and (not first or node.id == "name") then first = node end
  end
  if not first then return end
  keyboard.take(first)
  surface.unsettled = true
end

local dialog_widget = widget.define("dialog", {
  container = "plain",
  options = { title = "string", on_key = "callback" },
  place = function(node)
    local window, title = pw.window, node.label and TITLE or 0
    local width = math.min(node.width, window.width - 2 * theme.PAD)
    local content = layout.column_height(node.nodes, width - 2 * MARGIN) + 2 * MARGIN
    local height = math.min(title + content, window.height - 2 * theme.PAD)
    local x, y = (window.width - width) // 2, (window.height - height) * 0.4 // 1
    paint.region(node, "shade", 0, 0, window.width, window.height, theme.SHADE, 0, { keeps_keyboard = true })
    panes.card(node, x, y, width, height, theme.POPUP)
    paint.text(
      node,
      node.label,
      x + MARGIN,
      y + MARGIN - 4,
      width - 2 * MARGIN,
      TITLE - 4,
      theme.TEXT,
      0,
      theme.TITLE_FONT
    )
    paint.name(node, node.label, x, y, width, height)
    layout.scrolling_column(node, x, y + title, width, height - title, MARGIN)
    if node.state.started then return end
    node.state.started = true
    focus_first_field(node.surface)
  end,
  key = function(node, e) node.on_key(e) end,
})

---@param name string
---@param valid table
---@param options any
---@return table options
local function checked(name, valid, options)
  if type(options) == "string" then options = { options } end
  widget.check(name, valid, options)
  return options
end
dialogs.checked = checked

---Opens a dialog with a title, any widgets, and a row of `buttons`.
---@param options table
---@return pw.ui.Pane
function dialogs.dialog(options)
  options = checked("ui.dialog", OPTIONS, options)
  local titled = type(options[1]) == "string" and not options.title
  local answers = options.buttons or { { "Close", cancel = true } }
  local pane ---@type pw.ui.Pane
  local title = titled and options[1] or options.title
  local function press(answer)
    if not answer or answer.enabled ~= nil and not widget.evaluate(answer.enabled) then return end
    if not (keyboard.commit() or answer.cancel) then return end
    if not answer.stay then pane.close() end
    value.act({ label = type(title) == "string" and title or answer[1], undo = options.undo }, answer[2])
  end
  local row, escape = { basic.spacer() }, nil
  for i, answer in ipairs(answers) do
    checked("a dialog's button", ANSWER, answer)
    escape = answer.cancel and answer or escape
    row[i + 1] = buttons.button {
      answer[1],
      width = math.max(80, math.ceil(typeset.width(answer[1])) + 2 * theme.PAD),
      primary = i == #answers,
      enabled = answer.enabled,
      undo = false,
      on_click = function() press(answer) end,
    }
  end
  local function on_key(e)
    if e.key == "escape" then press(escape or { "" }) end
    if e.key == "return" and not e.repeated then press(answers[#answers]) end
  end
  local content = {}
  for key, item in pairs(options) do
    if math.type(key) and not (titled and key == 1) then content[key] = item end
  end
  local footer = { basic.spacer { height = 4, grow = false }, basic.row(row) }
  pane = desk.open(
    dialog_widget { content, footer, title = title, width = options.width or 400, on_key = on_key },
    desk.RANKS.modal
  )
  return pane
end

---Shows a message until it is dismissed.
---@param options string|{[1]: string, title?: string, on_close?: function}
---@return pw.ui.Pane
function dialogs.alert(options)
  options = checked("ui.alert", { title = "string", on_close = "callback" }, options)
  return dialogs.dialog {
    basic.label(options[1]),
    title = options.title,
    buttons = { { "OK", options.on_close, cancel = true } },
  }
end

local CONFIRM = { title = "string", ok = "string", on_ok = "callback|string", on_cancel = "callback", undo = "boolean" }

---Asks a question that is answered with OK or Cancel.
---@param options {[1]: string, title?: string, ok?: string, on_ok?: function|string, [string]: any}
---@return pw.ui.Pane
function dialogs.confirm(options)
  options = checked("ui.confirm", CONFIRM, options)
  local answers = { { "Cancel", options.on_cancel, cancel = true }, { options.ok or "OK", options.on_ok } }
  return dialogs.dialog { basic.label(options[1]), title = options.title, buttons = answers, undo = options.undo }
end

local ASK = {
  ok = "string",
  on_ok = "callback",
  on_cancel = "callback",
  value = "string|number",
  validate = "callback",
  unit = "string",
  undo = "boolean",
}

---Asks for a line of text; or, if `value` is a number, for a number.
---@param options {[1]: string, value?: string|number, on_ok?: fun(answer: any), [string]: any}
---@return pw.ui.Pane
function dialogs.ask(options)
  options = checked("ui.ask", ASK, options)
  local typed, problem = { answer = options.value or "" }, nil
  local pane ---@type pw.ui.Pane
  local field = { id = "answer", bind = { typed, "answer" }, on_change = function() problem = nil end }
  field.unit = math.type(typed.answer) and options.unit or nil
  local function accept()
    problem = options.validate and options.validate(typed.answer)
    if problem then return end
    pane.close()
    if options.on_ok then options.on_ok(typed.answer) end
  end
  pane = dialogs.dialog {
    (math.type(typed.answer) and fields.number or fields.text)(field),
    function() return problem and basic.label { problem, color = theme.ERROR } end,
    title = options[1],
    buttons = { { "Cancel", options.on_cancel, cancel = true }, { options.ok or "OK", accept, stay = true } },
    undo = options.undo,
  }
  return pane
end

return dialogs
