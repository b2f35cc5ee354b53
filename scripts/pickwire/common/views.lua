-- What input and tools need to know about views.
local core = require "pickwire.core"

local views = {}

---Whether the user can see a view and point into it: it is in the window, or a screen object hosts it.
---@param view pw.View
---@return boolean
function views.is_on_screen(view)
  return not view.removed and view.visible and (view.area ~= nil or view.size == nil or view:host() ~= nil)
end

---Whether a view is one to work in, which gets guides such as the grid. One with a tag is a picture of something.
---@param view pw.View
---@return boolean
function views.shows_scene(view) return views.is_on_screen(view) and not view.tag end

---Where a point of the world shows in a view.
---@param view pw.View
---@param point pw.Vec3
---@return number? x Nil if it is behind the camera, outside the view, or under another view.
---@return number y
function views.locate(view, point)
  local camera = view.camera
  if camera.projection == "perspective" and camera:depth(point) <= 0 then return nil, 0 end
  local x, y = camera:project(point)
  local left, top, width, height = view:rect()
  local is_inside = x >= left and x < left + width and y >= top and y < top + height
  return is_inside and core.view_at(x, y) == view and x or nil, y
end

---The layer for a screen object that belongs over a view: its usual one, unless the view's host would cover that.
---@param view? pw.View
---@param usual number
---@return number
function views.layer_over(view, usual)
  local host = view and view:host()
  return host and math.max(usual, host.layer + 1) or usual
end

return views
