-- Files from other programs, where a checkout has a folder of them beside it.
local pw = require "pickwire"
local t = require "pickwire.test"

local FOLDER = pw.files.path "../../../../shared/models"
local QUIET = { on_warning = function() end }
if not pw.files.stat(FOLDER .. "/expected.tsv") then return pw.quit(77) end

-- These files have cameras and the like, but none lacks a texture or has a stray line.
local function allow_left_out(warning) t.contains(warning, "are left out") end

for name, triangles, box in t.read(FOLDER .. "/expected.tsv"):gmatch "\n(%S+)\t(%d+)\t([^\n]+)" do
  local numbers = {}
  for number in box:gmatch "%S+" do
    numbers[#numbers + 1] = tonumber(number)
  end
  local min, max = pw.vec3(table.unpack(numbers, 1, 3)), pw.vec3(table.unpack(numbers, 4, 6))

  local function check(path)
    local model = pw.load(path, nil, { on_warning = allow_left_out })
    t.equal(pw.stats().triangles, tonumber(triangles), path)
    t.near({ model:bounds() }, { min, max }, 1e-5 * (max - min):length(), path)
    return model
  end

  t.case(name .. " has its counts and bounds, also after saving in each format", function()
    local folder, endings = t.folder(), { ".glb", ".obj", ".ply", triangles ~= "0" and ".stl" or nil }
    local model = check(FOLDER .. "/" .. name)
    for _, ending in ipairs(endings) do
      pw.save(folder .. "/copy" .. ending, model)
    end
    for _, ending in ipairs(endings) do
      model:remove()
      model = check(folder .. "/copy" .. ending)
    end
  end)

  t.case(name .. " is refused when it is cut off", function()
    local bytes, folder = t.read(FOLDER .. "/" .. name), t.folder()
    for tenths = 1, 9, 2 do
      local path = t.write(folder .. "/" .. name, bytes:sub(1, #bytes * tenths // 10))
      local ok, result = pcall(pw.load, path, nil, QUIET)
      t.ok(not ok and result:find(name, 1, true) or name:find "%.obj$", ("%d tenths"):format(tenths))
    end
  end)
end
