-- The kinds of defect, as the marks on the model and their legend show them.

---@class pw.DefectKind
---@field name string In the result of `mesh:defects()`.
---@field elements "edges"|"faces"
---@field noun string
---@field color string

---@type pw.DefectKind[]
return {
  { name = "borders", elements = "edges", noun = "open edge", color = "#35d0ff" },
  { name = "non_manifold", elements = "edges", noun = "non-manifold edge", color = "#ff4fd8" },
  { name = "flipped", elements = "faces", noun = "flipped face", color = "#ff5a47" },
}
