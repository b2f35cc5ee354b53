-- Arrays, and the files that they come from.
local pw = require "pickwire"
local t = require "pickwire.test"

local function random_column(rows)
  local list = {}
  for i = 1, rows do
    list[i] = math.random(-999999, 999999) / 10000
  end
  return pw.array(list)
end

return function(bench)
  local function on_rows(name, setup)
    bench(name, "rows", 1000, 1000000, function(rows) return setup(random_column(rows), t.folder()) end)
  end
  on_rows("Array: a * 2 + a", function(a)
    return function() return a * 2 + a end
  end)
  on_rows("Array: where and take", function(a)
    return function() a:take(a:where(">", 0)) end
  end)
  on_rows("Array: undoable write in data", function(a)
    local object = pw.add { data = { a = a } }
    return function(round)
      pw.undoable("write", function() object.data.a[1] = round end)
    end
  end)
  on_rows("Array: cloud from three columns", function(a)
    return function() pw.mesh.new { vertices = pw.array.stack(a, a, a) } end
  end)
  on_rows("read .npy", function(a, folder)
    pw.write_array(folder .. "/a.npy", a)
    return function() pw.read_array(folder .. "/a.npy") end
  end)
  on_rows("write CSV of three columns", function(a, folder)
    return function() pw.write_table(folder .. "/a.csv", { x = a, y = a, z = a }) end
  end)
  on_rows("read CSV of three columns", function(a, folder)
    pw.write_table(folder .. "/a.csv", { x = a, y = a, z = a })
    return function() pw.read_table(folder .. "/a.csv") end
  end)
end
