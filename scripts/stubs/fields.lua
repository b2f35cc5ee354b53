---@meta _
-- The properties that show a mesh's named data.

---@alias pw.ColorMap string|pw.ColorLike[]|pw.Array A map's name, or evenly spaced colours.

---@class pw.ColorBy
---@field data string The name of the mesh's data.
---@field on? "vertex"|"face"
---@field map? pw.ColorMap
---@field range? number[] The values at the map's two ends.
---@field component? integer|"x"|"y"|"z"|"w"|"magnitude"
---@field log? boolean
---@field bands? integer How many flat colours the range is cut into.
---@field contours? integer|number[] Into how many steps lines cut the range, or the values that they lie at.
---@field colors? table<integer, pw.ColorLike> By class, in place of a map.

---@class pw.ColorScale
---@field data string
---@field on "vertex"|"face"
---@field map string|pw.Color[]
---@field range number[]
---@field component? integer
---@field log boolean
---@field bands? integer
---@field contours? number[]
---@field colors? table<integer, pw.Color>

---@class pw.Warp
---@field data string The name of a vector in the mesh's vertex data.
---@field scale? number

---Each column has a row for each instance, or is one value for all of them.
---@class pw.Instances
---@field position pw.Vector[]|pw.Array
---@field direction? pw.Vector[]|pw.Array|pw.Vector Where the mesh's +Y points.
---@field rotation? pw.Rotation[]|pw.Array|pw.Rotation
---@field scale? (number|pw.Vector)[]|pw.Array|number|pw.Vector
---@field color? pw.ColorLike[]|pw.Array|pw.ColorLike
