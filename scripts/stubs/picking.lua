---@meta _
-- What picks take and give.

---@class pw.Hit
---@field view? pw.View The one that it was picked in.
---@field object pw.Object
---@field face integer In the file's own numbers. Nil on a line, a point or a label.
---@field vertex integer The corner nearest the pointer on screen.
---@field edge integer[] The two vertices of the nearest edge.
---@field position pw.Vec3
---@field normal pw.Vec3 Turned to the viewer.
---@field front boolean
---@field uv pw.Vec3
---@field barycentric pw.Vec3
---@field distance number

---@class pw.PickOptions
---@field view? pw.View In place of the one that shows there.
---@field tag? string Objects without it are as if absent.
---@field ignore? pw.Object|pw.Object[]
---@field radius? number Takes the nearest hit within so many points.
---@field reach? number Lines, points and wires are hit from so many points away.
---@field element? string "vertex" or "edge": snaps `position` to the nearest one within `radius`.

---@class pw.AreaOptions
---@field view? pw.View In place of the one at the middle of the area.
---@field rect? pw.Numbers x, y, width, height
---@field circle? pw.Numbers x, y, radius
---@field lasso? pw.Numbers
---@field tag? string
---@field ignore? pw.Object|pw.Object[]
---@field through? boolean Hidden things count too.
---@field inside? boolean Only things wholly in the area count.
---@field element? string "face", "edge" or "vertex"
---@field exact? boolean Only elements that own a pixel count.
---@field array? boolean Each object's `elements` is an Array.

---@class pw.FoundElements
---@field object pw.Object
---@field elements any[] Face or vertex numbers, or edges as pairs of vertices.
