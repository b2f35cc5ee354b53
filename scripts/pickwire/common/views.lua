-- What input and tools need to know about views.
local views = {}

---Whether the user can see a view and point into it: it is in the window, or a screen object hosts it.
---@param view pw.View
---@return boolean
function views.is_on_screen(view)
  return not view.removed and view.visible and (view.area ~= nil or view.size == nil or view:host() ~= nil)
end

return views
