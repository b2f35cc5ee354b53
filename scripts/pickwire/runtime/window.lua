-- Keeps the real window in step with `pw.window`. A title is an order, but a size is only a request: a maximised or
-- tiled window keeps the size that it has.
local core = require "pickwire.core"
local unicode = require "pickwire.runtime.unicode"

local window = {}

---The title of a window that the script has given none.
window.default_title = "Pickwire"

local shown = {} ---@type {title?: string, width?: number, height?: number} What the real window has been told.
local asked = false -- A size has been asked for since the last frame was drawn.
local last_refusal ---@type string?

---Takes `pw.window`'s size as the real window's.
function window.note_size()
  shown.width, shown.height = core.window.width, core.window.height
end

---Passes a change of title or size on to the real window.
function window.update()
  local title, width, height = core.window.title, core.window.width, core.window.height
  if title ~= shown.title then
    core.set_title(unicode.repaired(title or window.default_title) --[[@as string]])
  end
  if width ~= shown.width or height ~= shown.height then
    core.ask_window_size(width, height)
    asked = true
  end
  shown.title, shown.width, shown.height = title, width, height
end

---Call before drawing. After a request, gives `pw.window` the size that the real window has, whatever was asked.
function window.settle_size()
  if not asked then return end
  asked = false
  local width, height, scale = core.window_size()
  if not width then return end
  local refused = math.abs(width - shown.width) >= 1 or math.abs(height - shown.height) >= 1
  local refusal = refused and table.concat({ shown.width, shown.height, width, height }, " ") or nil
  core.set_canvas(width, height, scale)
  -- The script may have laid things out for the size that it asked for, so it is told. It is told only once, or a
  -- handler that answers each resize with the same request would never come to rest.
  if refusal and refusal ~= last_refusal then core.report_window_size() end
  last_refusal = refusal
end

---Shows the window. That is when a tiling window manager gives it a size of its own choosing.
function window.show()
  core.show_window()
  asked = true
  window.settle_size()
end

return window
