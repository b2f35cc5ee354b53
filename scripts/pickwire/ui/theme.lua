-- The colours and sizes of the interface. Sizes are points.
local card = require "pickwire.tool.card"

return {
  PANEL = card.BACKGROUND:sub(1, 7),
  POPUP = "#1d2128",
  WELL = "#0d0f13",
  LINE = "#2c323c",
  CONTROL = "#282e38",
  HOVER = "#363e4b",
  ROW_HOVER = "#222730",
  CHOSEN = "#4a3a1c",
  MARKED = "#6b4e17",
  SHADE = "#05060899",
  SHADOW = "#00000030",
  TEXT = card.TEXT,
  FAINT = card.FAINT,
  DISABLED = "#5b6472",
  ACCENT = card.ACCENT,
  ACCENT_HOVER = "#ffc45e",
  ON_ACCENT = "#1a1405",
  ERROR = card.ERROR,
  CLEAR = "#00000001", -- For a region over what is already drawn. A wholly transparent one would not be picked.
  SERIES = { card.ACCENT, "#56b4e9", "#3ecf9a", "#ef7fb9", "#f0e442", "#b197fc", "#ff7a59", "#c5ccd6" },

  FONT = card.FONT,
  SMALL_FONT = { font = "sans", font_size = 11 },
  TITLE_FONT = { font = "sans", font_size = 15 },
  HEIGHT = 26, -- Of a control.
  ROW = 24, -- Of a list's row.
  PAD = 12,
  INSET = 8, -- From a control's edge to its text.
  GAP = 6,
  RADIUS = 4,
  WHEEL_STEP = 72, -- How far one step of the wheel scrolls.
}
