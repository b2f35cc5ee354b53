-- What a pane has on the screen and keeps between frames, and the way from its objects' events to its widgets.
local keyboard = require "pickwire.ui.keyboard"
local paint = require "pickwire.ui.paint"
local pw = require "pickwire"
local theme = require "pickwire.ui.theme"

---@class pw.ui.Surface
---@field scope pw.Scope
---@field group pw.Object The parent of its objects.
---@field frame integer
---@field layer number
---@field root? pw.ui.Node As last drawn.
---@field parts table<string, table<any, pw.ui.Part>> By node.
---@field regions table<pw.Object, pw.ui.Part>
---@field states table<string, table> By node.
---@field spots pw.ui.Spot[]
---@field stops pw.ui.Node[] Those that can have the keyboard, in order.
---@field scrollers {area: number[], by: fun(points: number)}[] The outermost first.
---@field reveal? string The key of a node to scroll to.
---@field revealed? number[] Its top and bottom.
---@field unsettled? boolean Drawing it has changed how it should look, so it is drawn once more.
---@field modal? boolean
---@field fresh? boolean Opened during this frame, perhaps by a key whose text is still to come.
local Surface = {}
Surface.__index = Surface
Surface.__keeps_code = true -- It has the widgets as last drawn, and is drawn afresh after a reload.

local POINTER_EVENTS = { "press", "click", "double_click", "drag_start", "drag", "drag_end" }

---@param self pw.ui.Surface
---@param e pw.Event
local function on_pointer(self, e)
  local hit = e.start_hit or e.hit
  local part = hit and self.regions[hit.object]
  local name = e.button == "left" and e.type or e.button .. "_" .. e.type
  local handler = part and part.handlers and part.handlers[name]
  if e.type == "press" and not (part and part.handlers and part.handlers.keeps_keyboard) then
    -- A dialog's field that refuses its text goes on showing why, or OK would pass the old value off as the new one.
    if not self.modal or keyboard.commit() then keyboard.release() end
  end
  if handler then handler(e) end
end

---@param self pw.ui.Surface
---@param e pw.Event
local function on_wheel(self, e)
  for i = #self.scrollers, 1, -1 do
    local area = self.scrollers[i].area
    if e.x >= area[1] and e.y >= area[2] and e.x < area[3] and e.y < area[4] then
      return self.scrollers[i].by(-e.dy * theme.WHEEL_STEP)
    end
  end
end

---@param self pw.ui.Surface
---@param e pw.Event
local function on_key(self, e)
  if e.type == "text" and self.fresh then return e:stop() end
  self.fresh = nil
  local root = self.root
  if keyboard.deliver(self, e, self.modal or false) then return e:stop() end
  if not self.modal then return end
  e:stop()
  if root and e.key then root.kind.key(root, e) end
end

---@param owner pw.Scope
---@param redraw fun() Called around events, since several may come in one frame and each must find things in place.
---@return pw.ui.Surface
function Surface.new(owner, redraw)
  local self = setmetatable({ scope = owner:run(pw.scope), frame = 0, layer = 0, parts = {}, states = {} }, Surface)
  self.group, self.regions = self.scope:add { space = "screen" }, {}
  self:begin(0)
  local function listen(event_type, handler)
    self.scope:run(self.group.on, self.group, event_type, function(e)
      if not self.root then redraw() end
      handler(self, e)
      if e.type == "click" or e.type == "key_down" and e.stopped then redraw() end
    end)
  end
  for _, event_type in ipairs(POINTER_EVENTS) do
    listen(event_type, on_pointer)
  end
  listen("wheel", on_wheel)
  listen("key_down", on_key)
  listen("text", on_key)
  listen("blur", keyboard.release)
  listen("dismiss", function() return self.root and self.root.kind.dismiss and self.root.kind.dismiss(self.root) end)
  return self
end

---@param layer number
function Surface:begin(layer)
  self.frame, self.layer, self.spots, self.stops, self.scrollers = self.frame + 1, layer, {}, {}, {}
end

function Surface:finish()
  paint.sweep(self)
  keyboard.check(self)
end

function Surface:close()
  self:begin(0)
  keyboard.check(self)
  self.scope:close()
end

return Surface
