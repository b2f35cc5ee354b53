-- Fields to type in: text, a number, or the components of a vector.
local Editor = require "pickwire.ui.editor"
local keyboard = require "pickwire.ui.keyboard"
local layout = require "pickwire.ui.layout"
local numbers = require "pickwire.tool.numbers"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local tables = require "pickwire.common.tables"
local theme = require "pickwire.ui.theme"
local typeset = require "pickwire.tool.typeset"
local value = require "pickwire.ui.value"
local widget = require "pickwire.ui.widget"

local fields = {}

local HEIGHT, INSET = theme.HEIGHT, theme.INSET - 1
local SCRUB = 4 -- Points of a drag for each step of a number.

---Hands what has been typed to the app.
---@param node pw.ui.Node
---@return boolean accepted
local function commit(node)
  local state = node.state
  local editor = state.editor
  if not (editor and editor.edited) then return true end
  local new
  new, state.problem = node.kind.parse(node, editor.text)
  if state.problem then return false end
  editor.original, editor.edited = editor.text, false
  value.set(node, new)
  return true
end

---@param node pw.ui.Node
local function after_edit(node)
  node.state.problem = nil
  if node.live then commit(node) end
  return true
end

---@param node pw.ui.Node
---@param e pw.Event
---@return boolean used
local function on_key(node, e)
  local editor, modal = node.state.editor, node.surface.modal
  if e.key == "return" then
    if not commit(node) then return true end
    if not modal then keyboard.release() end
    value.act(node, node.on_submit, value.get(node))
    return not modal or node.on_submit ~= nil
  elseif e.key == "escape" then
    editor.text, editor.edited = editor.original, false
    editor:move(#editor.text)
    return false
  elseif editor:key(e) or node.kind.nudge and node.kind.nudge(node, e) then
    return after_edit(node)
  end
  -- Shortcuts such as ctrl+s reach the app, which then finds what has been typed. Letters never do.
  local is_shortcut = e.key ~= "ctrl" and e.ctrl and not e.alt or e.key ~= "super" and e.super or e.key:find "^f%d+$"
  if is_shortcut then commit(node) end
  return not is_shortcut and not modal
end

---@param node pw.ui.Node
---@param left number Where the text starts.
---@return table handlers
local function editing(node, left)
  local function place_at(x)
    local editor = node.state.editor
    local along = x - left + editor.shift
    local before = typeset.fitting(editor.text, along)
    local after = editor:beyond(before, 1)
    local middle = (typeset.width(editor.text:sub(1, before)) + typeset.width(editor.text:sub(1, after))) / 2
    return along > middle and after or before
  end
  return {
    keeps_keyboard = true,
    cursor = "text",
    press = function(e)
      keyboard.take(node)
      node.state.editor:move(place_at(e.x), e.shift)
    end,
    drag = function(e) return node.state.editor and node.state.editor:move(place_at(e.x), true) end,
    double_click = function(e) return node.state.editor and node.state.editor:select_word(place_at(e.x)) end,
  }
end

---@param node pw.ui.Node
---@param editor pw.ui.Editor
local function draw_editor(node, editor, x, y, width)
  local function along(bytes) return typeset.width(editor.text:sub(1, bytes)) end
  local caret, from, to = along(editor.caret), editor:range()
  local wide, high = pw.measure_text(editor.text, theme.FONT)
  editor.shift = math.max(0, caret - width, math.min(editor.shift, caret, wide - width))
  local left, outer = x - editor.shift, node.clip
  node.clip = paint.within(outer, x - 1, y, width + 3, HEIGHT)
  paint.box(node, left + along(from), y + 4, along(to) - along(from), HEIGHT - 8, theme.MARKED)
  paint.whole_text(node, editor.text, left, y + (HEIGHT - high) / 2, wide, high, theme.TEXT, theme.FONT)
  paint.box(node, left + caret, y + 5, 1, HEIGHT - 10, theme.ACCENT)
  node.clip = outer
end

---Shows why what was typed has not been taken, in a note over the field's neighbours.
---@param node pw.ui.Node
---@param problem string
local function draw_problem(node, problem, x, y)
  local depth, clip, width = node.depth, node.clip, math.ceil(typeset.width(problem)) + 2 * INSET
  x, y = math.min(x, pw.window.width - width - 4), y + (y + 2 * HEIGHT < pw.window.height and HEIGHT + 2 or -HEIGHT)
  node.depth, node.clip = depth + 5, nil
  paint.box(node, x, y, width, HEIGHT - 2, theme.ERROR, theme.RADIUS)
  paint.text(node, problem, x + INSET, y, width, HEIGHT - 2, theme.ON_ACCENT)
  node.depth, node.clip = depth, clip
end

---@param node pw.ui.Node
local function draw(node, x, y, width)
  local current, state = value.get(node), node.state
  x, width = layout.label(node, x, y, width)
  keyboard.offer(node)
  local text, editor = node.kind.show(node, current), state.editor
  if editor and text ~= state.shown and not editor.edited and editor.text ~= text then
    editor = Editor.new(text) -- The app has changed the value, and the user has not.
    state.editor = editor
  end
  state.shown = text
  local handlers = not editor and node.kind.idle and node.kind.idle(node) or editing(node, x + INSET)
  local edge = editor and theme.ACCENT or paint.is_hovered(node, "field") and theme.DISABLED or theme.LINE
  paint.region(node, "field", x, y, width, HEIGHT, state.problem and theme.ERROR or edge, theme.RADIUS, handlers)
  paint.box(node, x + 1, y + 1, width - 2, HEIGHT - 2, node.enabled and theme.WELL or node.ground, theme.RADIUS - 1)
  local inner = width - 2 * INSET - (node.unit and typeset.width(node.unit) + 3 or 0)
  local empty = (editor and editor.text or text) == ""
  paint.text(node, node.unit, x, y, width - INSET, HEIGHT, theme.DISABLED, 1)
  paint.text(node, empty and node.placeholder or nil, x + INSET, y, inner, HEIGHT, theme.DISABLED)
  paint.name(
    node,
    node.label or node.placeholder,
    x,
    y,
    width,
    HEIGHT,
    { value = current, text = editor and editor.text or text, problem = state.problem }
  )
  if not editor then
    return paint.text(node, text, x + INSET, y, inner, HEIGHT, node.enabled and theme.TEXT or theme.DISABLED)
  end
  draw_editor(node, editor, x + INSET, y, inner)
  if state.problem then draw_problem(node, state.problem, x, y) end
end

---Completes a kind of field, which has `show` and `parse` to turn its value into text and back.
---@generic Options
---@param name pw.ui.`Options`
---@param kind pw.ui.Kind
---@return fun(options: Options): pw.ui.Widget
function fields.define(name, kind)
  local options = value.options(kind.options or {})
  options.placeholder, options.on_submit, options.live = "string", "callback", "boolean"
  kind.options, kind.check, kind.draw, kind.key, kind.is_field = options, value.check, draw, on_key, true
  kind.commit = commit
  function kind.width(node) return layout.label_width(node) + kind.usual_width end
  function kind.focus(node) node.state.editor = Editor.new(kind.show(node, value.get(node))) end
  function kind.blur(node)
    local state = node.state
    local _ <close> = setmetatable({}, {
      __close = function()
        state.editor, state.problem = nil, nil
      end,
    })
    commit(node)
  end
  function kind.type(node, e)
    node.state.editor:insert(e.text, true)
    return after_edit(node)
  end
  return widget.define(name, kind)
end

---A line of text. The value changes at Return or when the field is left; with `live`, at every key.
fields.text = fields.define("text", {
  usual_width = 160,
  options = { validate = "callback" },
  show = function(_, current) return current == nil and "" or tostring(current) end,
  parse = function(node, text) return text, node.validate and node.validate(text) or nil end,
})

---@param node pw.ui.Node
---@param from any
---@param steps number
local function step_from(node, from, steps)
  local step = node.step or 1
  value.set(node, numbers.fit(tonumber(("%.14g"):format((from or 0) + steps * step)) or 0, node.min, node.max))
end

local NUMBER = { min = "number", max = "number", step = "number", decimals = "number", unit = "string" }

---A number or a sum to type. A sideways drag and the up and down keys change it by `step`.
fields.number = fields.define("number", {
  usual_width = 72,
  options = tables.copy(NUMBER, {}),
  show = function(node, current)
    if not math.type(current) then return "" end
    local decimals = node.decimals or math.max(3, numbers.decimals(node.step or 1))
    local text = numbers.format(current, decimals)
    return text == "0" and not node.decimals and math.abs(current) > 1e-9 and ("%.3g"):format(current) or text
  end,
  parse = function(node, text)
    local number, problem = numbers.parse(text, node.unit)
    return number and numbers.fit(number, node.min, node.max, node.decimals == 0 and 1 or nil), problem
  end,
  nudge = function(node, e)
    if e.key ~= "up" and e.key ~= "down" or not commit(node) then return false end
    step_from(node, value.get(node), (e.key == "up" and 1 or -1) * (e.shift and 10 or 1))
    node.kind.focus(node)
    return true
  end,
  idle = function(node)
    local handlers = value.dragging(
      node,
      function(e) step_from(node, node.state.before, (e.x - e.start_x) / SCRUB // 1) end
    )
    handlers.click, handlers.cursor = function() keyboard.take(node) end, "resize_x"
    return handlers
  end,
})

---@param vector any
---@return number[]
local function components(vector)
  if math.type(vector) then return { vector, vector, vector } end
  return vector and { vector[1], vector[2], vector[3] or 0 } or {}
end

---The number field for one axis of a vector. Each of several bound objects keeps its other components.
---@param node pw.ui.Node
---@param axis integer
---@return pw.ui.Node
local function axis_field(node, axis)
  local options = { id = ("%s %s"):format(node.id or node.label or "vector", ("xyz"):sub(axis, axis)) }
  for name in pairs(NUMBER) do
    options[name] = node[name]
  end
  function options.value() return components(value.get(node))[axis] end
  function options.on_change(number)
    local function changed(vector)
      local list = components(vector or 0)
      list[axis] = number
      return pw.vec3(list)
    end
    value.set(node, changed(value.get(node)), changed)
  end
  local field = widget.resolve(fields.number(options), node.key .. axis, node.surface, node)
  field.tooltip, field.step_name, field.stands_for_several = node.tooltip, node.label, true
  return field
end

---A number field for each of the three components of a vector; or, with `size = 2`, for two.
fields.vector = widget.define("vector", {
  options = value.options(tables.copy(NUMBER, { size = "number" })),
  defaults = { size = 3 },
  check = value.check,
  width = function(node) return layout.label_width(node) + 60 * node.size end,
  draw = function(node, x, y, width)
    local current = value.get(node)
    x, width = layout.label(node, x, y, width)
    local each = (width + 3) / node.size
    paint.name(node, node.label, x, y, width, HEIGHT, { value = current, size = node.size })
    for axis = 1, node.size do
      layout.draw(axis_field(node, axis), x + (axis - 1) * each, y, each - 3, HEIGHT, node.clip)
    end
  end,
})

return fields
