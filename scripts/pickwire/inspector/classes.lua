-- Data of a few different whole numbers, such as labels or materials, is shown as classes, each in a colour of its own.
local MOST_CLASSES, WIDEST_SPAN = 16, 1000

-- stylua: ignore
local PALETTE = {
  "#9aa3b0", "#4d8dff", "#ff9f43", "#51cf66", "#ef5b5b", "#b197fc", "#22b8cf", "#ffd43b",
  "#ef7fb9", "#a9744f", "#b5e04a", "#2f6f8f", "#ffc9a3", "#7048a8", "#1f8a5b", "#eceff4",
}

-- The standard classes of lidar points, from the ASPRS's LAS specification.
local LIDAR = {
  [0] = { "Never classified", "#7d8591" },
  [1] = { "Unclassified", "#b8bec8" },
  [2] = { "Ground", "#a9744f" },
  [3] = { "Low vegetation", "#b5e04a" },
  [4] = { "Medium vegetation", "#51cf66" },
  [5] = { "High vegetation", "#1f8a5b" },
  [6] = { "Building", "#ef5b5b" },
  [7] = { "Low noise", "#ef7fb9" },
  [9] = { "Water", "#4d8dff" },
  [10] = { "Rail", "#b197fc" },
  [11] = { "Road", "#565e6b" },
  [13] = { "Guard wire", "#ffc9a3" },
  [14] = { "Conductor", "#ffd43b" },
  [15] = { "Tower", "#ff9f43" },
  [16] = { "Insulator", "#22b8cf" },
  [17] = { "Bridge deck", "#7048a8" },
  [18] = { "High noise", "#c2418f" },
}

---@param arrays pw.Array[]
---@return integer[]? classes In ascending order. Nil if the numbers are not whole, or too many.
local function find_classes(arrays, most)
  local seen, classes = {}, {}
  for _, values in ipairs(arrays) do
    if values.shape[2] or values.type:find "f" then return nil end
    local low, high = values:range()
    if low and high + 0.0 - low > WIDEST_SPAN then return nil end
    for class in pairs(values:counts()) do
      if not seen[class] then classes[#classes + 1] = class end
      seen[class] = true
    end
  end
  table.sort(classes)
  return classes[1] and #classes <= most and math.max(-classes[1], classes[#classes]) < 1 << 24 and classes or nil
end

---@param name string The data's.
---@param arrays pw.Array[] Its values, in each part that has it.
---@return table<integer, string>? colors Nil if it is better shown through a colour map.
---@return table<integer, string>? names
return function(name, arrays)
  local is_lidar = name:lower() == "classification"
  local classes = find_classes(arrays, is_lidar and 256 or MOST_CLASSES)
  if not classes then return nil end
  -- Where it can, a class goes by its own number, and so keeps its colour from one file or step to the next.
  local by_number, colors, names = classes[#classes] - classes[1] < #PALETTE, {}, {}
  for i, class in ipairs(classes) do
    local standard = is_lidar and LIDAR[class] or {}
    names[class], colors[class] = standard[1], standard[2] or PALETTE[(by_number and class or i - 1) % #PALETTE + 1]
  end
  return colors, names
end
