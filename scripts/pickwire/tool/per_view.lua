-- Keeps a copy of a tool's objects for each view that needs one, since handles, grids and labels depend on the camera.
local pw = require "pickwire"

---@class pw.PerView
---@field copies table<pw.View, any> What `make` returned for each view.
---@field private scope pw.Scope
---@field private make fun(scope: pw.Scope, root: pw.Object, view: pw.View): any
---@field private homes table<pw.View, {scope: pw.Scope, root: pw.Object}>
local PerView = {}
PerView.__index = PerView

---@param scope pw.Scope The tool's.
---@param make fun(scope: pw.Scope, root: pw.Object, view: pw.View): any What it puts under `root` shows in that view.
---@return pw.PerView
function PerView.new(scope, make)
  local self = { scope = scope, make = make, copies = {}, homes = {} }
  return setmetatable(self, PerView)
end

---Has `fn` called before each frame, after every script and panel has had its chance to move a view or a camera.
---@param fn fun()
function PerView.each_frame(fn) pw.on("views:placed", fn) end

---@param view pw.View
---@private
function PerView:drop(view)
  self.homes[view].scope:close()
  self.homes[view], self.copies[view] = nil, nil
end

function PerView:clear()
  for view in pairs(self.homes) do
    self:drop(view)
  end
end

---Makes the copies that are lacking, and takes away those that are no longer wanted.
---@param is_wanted fun(view: pw.View): any
---@return table<pw.View, any> copies
function PerView:update(is_wanted)
  for view in pairs(self.homes) do
    if view.removed or not is_wanted(view) then self:drop(view) end
  end
  local all = pw.views()
  for _, view in ipairs(all) do
    if not self.homes[view] and is_wanted(view) then
      local scope = self.scope:run(pw.scope)
      self.homes[view] = { scope = scope, root = scope:add {} }
      self.copies[view] = scope:run(self.make, scope, self.homes[view].root, view)
    end
    -- A scene draws faster while no object is confined to a view, and a lone view that shows all has no need of it.
    local home, confined_to = self.homes[view], (all[2] or view.tag) and view or nil
    if home and home.root.view ~= confined_to then home.root.view = confined_to end
  end
  return self.copies
end

return PerView
