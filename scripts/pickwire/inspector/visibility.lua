-- Hiding and isolating parts. What is hidden is remembered by name, so it stays hidden when the file is read again.
local pw = require "pickwire"
local targets = require "pickwire.inspector.targets"

---A key for each part that its successor in the file's next version will have too.
---@param parts pw.Object[]
---@return string[]
local function keys_of(parts)
  local keys, seen = {}, {}
  for i, part in ipairs(parts) do
    local name = ("%s\0%s"):format(part.parent and part.parent.name or "", part.name or "")
    seen[name] = (seen[name] or 0) + 1
    keys[i] = name .. "\0" .. seen[name]
  end
  return keys
end

---@param inspector pw.Inspector
return function(inspector)
  local shown_parts = {} -- With their groups, which the tree can hide.

  local function show_all()
    for _, object in ipairs(pw.all()) do
      object.visible = true
    end
  end

  local function hide()
    for _, part in ipairs(targets.list()) do
      part.visible = false
    end
    pw.selection:clear()
  end

  local function isolate()
    local kept = {}
    local chosen = targets.list()
    for _, target in ipairs(chosen) do -- A group that is chosen in the tree stands for all that is in it.
      local part, children = target, target.children ---@type pw.Object?, pw.Object[]
      table.move(children, 1, #children, #chosen + 1, chosen)
      while part and not kept[part] do
        kept[part], part = true, part.parent
      end
    end
    if not next(kept) then return end
    for _, other in ipairs(inspector.parts) do
      other.visible = kept[other] or false
    end
  end

  local function count_hidden()
    local count = 0
    for _, part in ipairs(inspector.objects) do
      count = count + (part.visible and 0 or 1)
    end
    return count > 0 and ("%d hidden"):format(count) or ""
  end

  table.insert(inspector.commands, { key = "h", label = "Hide part", run = hide })
  table.insert(inspector.commands, { key = "i", label = "Isolate part", run = isolate })
  table.insert(inspector.commands, { key = "a", label = "Show all", run = show_all, value = count_hidden })

  pw.on("inspector:stepped", function() shown_parts = inspector.objects end)
  pw.on("inspector:loaded", function(e)
    local hidden = {}
    for i, key in ipairs(e.again and keys_of(shown_parts) or {}) do
      hidden[key] = not shown_parts[i].visible or nil
    end
    shown_parts = inspector.objects
    for i, key in ipairs(next(hidden) and keys_of(shown_parts) or {}) do
      if hidden[key] then shown_parts[i].visible = false end
    end
  end)
end
