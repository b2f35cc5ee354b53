-- F12: from the picture to the source. Shows the object under the pointer, and a console.
local console = require "pickwire.app.devtools.console"
local editor = require "pickwire.app.devtools.editor"
local layers = require "pickwire.tool.layers"
local path = require "pickwire.runtime.path"
local pw = require "pickwire"
local show = require "pickwire.app.show"
local text_card = require "pickwire.app.devtools.text_card"

local MAX_COLUMNS, MAX_CONSOLE_ROWS, NAME_COLUMNS = 54, 10, 14
local colors = text_card.colors

local panel ---@type pw.Card?
local subject ---@type pw.Object? The last object that the pointer was on.
local pinned = false

---@param place string
local function open_in_editor(place)
  editor.open(place, function(message) console.say(message, colors.red) end)
end

---@param name string
---@return string[]
local function name_span(name) return { ("%-" .. NAME_COLUMNS - 1 .. "s "):format(name), colors.dim } end

---@param name string
---@param place? string As "file:line".
---@param note? string
---@return pw.CardRow
local function link_row(name, place, note)
  return {
    name_span(name),
    { place and path.name(place) .. "  " or "", colors.blue },
    { note or "", colors.dim },
    on_click = place and function() open_in_editor(place) end,
  }
end

---@param object pw.Object
---@return pw.CardRow[]
local function property_rows(object)
  local rows, values = {}, object:properties()
  values.position = object.position
  for _, property in ipairs(pw.properties()) do
    local value = values[property.name]
    if value ~= nil and property.name ~= "name" then
      rows[#rows + 1] = { name_span(property.name), { show(value), colors.text }, gap = #rows == 0 }
    end
  end
  return rows
end

---@param object pw.Object
---@return pw.CardRow[]
local function handler_rows(object)
  local rows = {}
  for _, handler in ipairs(pw.handlers(object)) do
    rows[#rows + 1] = link_row("on " .. handler.type, handler.source, handler.tag and "#" .. handler.tag)
  end
  for _, binding in ipairs(pw.bindings()) do
    if binding.tag and object:has_tag(binding.tag) then
      local note = ("%s#%s"):format(binding.action and binding.action .. "  " or "", binding.tag)
      rows[#rows + 1] = link_row(binding.gesture, binding.source, note)
    end
  end
  if rows[1] then rows[1].gap = true end
  return rows
end

---@param most integer
---@return pw.CardRow[]
local function object_rows(most)
  if not subject then return { { { "Point at an object to inspect it.", colors.dim } } } end
  local title = { { subject.name or "unnamed", colors.yellow }, { ("  id %s"):format(subject.id), colors.dim } }
  local rows = { title, link_row("made at", subject.source) }
  for _, part in ipairs { property_rows(subject), handler_rows(subject) } do
    table.move(part, 1, #part, #rows + 1, rows)
  end
  if #rows <= most then return rows end
  return table.move(rows, 1, math.max(most - 1, 1), 1, { [math.max(most, 2)] = { { "…", colors.dim } } })
end

---@param open pw.Card
local function draw(open)
  local hit = pw.pointer.hit
  if hit and not pinned and not hit.object.overlay then subject = hit.object end
  if subject and subject.removed then
    subject, pinned = nil, false
  end
  local columns, most = text_card.room(0.6, 0.85)
  columns = math.min(columns, MAX_COLUMNS)
  local prompt = console.rows(columns, math.min(MAX_CONSOLE_ROWS, most // 3 + 1), pw.focused() == open.root)
  local rows = object_rows(most - #prompt - 1)
  table.move(prompt, 1, #prompt, #rows + 1, rows)
  rows[#rows + 1] = {
    { "ctrl+e ", colors.blue },
    { "edit the source   ", colors.dim },
    { "ctrl+p ", colors.blue },
    { pinned and "unpin   " or "pin   ", pinned and colors.yellow or colors.dim },
    { "F12 ", colors.blue },
    { "close", colors.dim },
    gap = true,
  }
  open:draw { rows = rows, columns = columns, anchor = { 1, 0 }, accent = colors.blue }
end

---@param open pw.Card
---@param e pw.Event
local function on_key(open, e)
  local key = (e.ctrl and "ctrl+" or "") .. e.key
  if key == "escape" then
    open:close()
  elseif key == "ctrl+e" then
    if subject and subject.source then open_in_editor(subject.source) end
  elseif key == "ctrl+p" then
    pinned = subject ~= nil and not pinned
  elseif not console.press(key, subject) and (e.ctrl or key:find "^f%d") then
    return -- Undo and the function keys still reach the scene.
  end
  e:stop()
end

---Opens the panel, or closes it.
return function()
  if panel and panel:is_open() then return panel:close() end
  local open = text_card.new(layers.CONSOLE, true)
  panel, subject, pinned = open, nil, false
  open.scope:run(function()
    pw.on("before_draw", function() draw(open) end)
    open.root:on("press", function() pw.focus(open.root) end)
    open.root:on("key_down", function(e) on_key(open, e) end)
    open.root:on("text", function(e)
      console.type(e.text)
      e:stop()
    end)
  end)
  pw.focus(open.root)
end
