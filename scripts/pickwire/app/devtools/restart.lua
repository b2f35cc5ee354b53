-- F5: starts the scene afresh, after asking if that would lose work.
local text_card = require "pickwire.app.devtools.text_card"
local layers = require "pickwire.tool.layers"
local loop = require "pickwire.runtime.loop"
local pw = require "pickwire"
local script = require "pickwire.app.script"

local colors = text_card.colors

---@return pw.CardRow
local function choice(key, meaning, on_click)
  return { { key, colors.yellow }, { meaning, colors.text }, on_click = on_click, fill = colors.field, gap = true }
end

local function ask()
  local question = text_card.new(layers.QUESTION, true)
  local function keep() question:close() end
  local function restart()
    question:close()
    loop.defer(script.restart)
  end
  local layout = {
    rows = {
      { { "Start afresh? Your unsaved changes will be lost.", colors.text } },
      choice("Return  ", "Start afresh", restart),
      choice("Escape  ", "Keep working", keep),
    },
    columns = 48,
    anchor = { 0.5, 0.4 },
    accent = colors.yellow,
  }
  question.scope:run(function()
    pw.modal(question.root)
    pw.on("before_draw", function() question:draw(layout) end)
    question.root:on("dismiss", keep)
    question.root:on("key_down", function(e)
      e:stop()
      if e.ctrl or e.alt or e.super then return end
      if e.key == "escape" or e.key == "n" then keep() end
      if (e.key == "return" or e.key == "y" or e.key == "f5") and not e.repeated then restart() end
    end)
  end)
end

return function()
  pw.emit "history:check" -- Those who know of changes that made no undo step mark the history as unsaved.
  if pw.history.dirty then return ask() end
  loop.defer(script.restart)
end
