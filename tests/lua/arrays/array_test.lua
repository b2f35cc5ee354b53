-- pw.array: making Arrays, indexing, arithmetic and methods.
local pw = require "pickwire"
local t = require "pickwire.test"

local NAN = 0 / 0
local PACKED = { f64 = "d", f32 = "f", i64 = "i8", i32 = "i4", u32 = "I4", i16 = "i2", u16 = "I2", i8 = "b", u8 = "B" }

t.case("lists, vectors, colours and Arrays make Arrays", function()
  local flat = pw.array { 1, 2.5, 3 }
  t.equal({ #flat, flat.shape, flat.type, flat:list() }, { 3, { 3 }, "f64", { 1, 2.5, 3 } })
  local mixed = pw.array { { 1, 2, 3 }, pw.vec3(4, 5, 6), flat }
  t.equal(mixed:list(), { { 1, 2, 3 }, { 4, 5, 6 }, { 1, 2.5, 3 } })
  t.equal(pw.array({ pw.color "red" }):list(), { { 1, 0, 0, 1 } })
  t.equal(pw.array({ 1, 2, 3, 4, 5, 6 }, { shape = { 3, 2 } }):list(), { { 1, 2 }, { 3, 4 }, { 5, 6 } })
  t.equal(pw.array({}).shape, { 0 })
  t.equal({ pw.array.zeros(2):list(), pw.array.zeros(1, 2):list() }, { { 0, 0 }, { { 0, 0 } } })
  t.equal({ pw.array.zeros(2, "u8").type, pw.array.zeros(2, 3, "f32").type }, { "u8", "f32" })
  t.equal(tostring(pw.array({ 0.1, 2 }, { type = "f32" })), "pw.Array(2 f32: 0.1, 2)")
end)

t.case("every type goes to bytes and back", function()
  for type, code in pairs(PACKED) do
    local bytes = ("<" .. code:rep(3)):pack(0, 7, 127)
    local array = pw.array(bytes, { type = type })
    t.equal(array:list(), { 0, 7, 127 }, type)
    t.equal(math.type(array[2]), type:find "f" and "float" or "integer", type)
    t.equal(pw.array({ 0, 7, 127 }, { type = type }):bytes(), bytes, type)
  end
end)

t.case("64-bit integers stay exact", function()
  local big = (1 << 62) + 1
  local array = pw.array({ big, big + 1 }, { type = "i64" })
  t.equal({ array[1], (array + 1)[2], array:range() }, { big, big + 2, big, big + 1 })
  t.equal(array:where("==", big + 1), { 2 })
  t.equal((array - big):sum(), 1)
  t.ok(array ~= pw.array({ big, big }, { type = "i64" }))
end)

t.case("what does not fit is refused by name", function()
  t.raises(function() pw.array { { 1, 2 }, { 3 } } end, "the list[2] has 1 entries, but the first has 2")
  t.raises(function() pw.array { { 1, 2 }, { 3, "4" } } end, "the list[2][2] must be a number, not '4'")
  t.raises(function() pw.array { { 1, 2 }, 3 } end, "the list[2] must be a list")
  t.raises(function() pw.array { { x = 1, y = 2 } } end, "no other keys")
  t.raises(function() pw.array({ 1, 256 }, { type = "u8" }) end, "[2] must be a whole number from 0 to 255")
  t.raises(function() pw.array(pw.array { { 1, 0.5 } }, { type = "i32" }) end, "[1][2] must be a whole number")
  t.raises(function() pw.array({ 1 }, { type = "f16" }) end, "unknown type 'f16'")
  t.raises(function() pw.array({ 1, 2, 3 }, { shape = { 2, 2 } }) end, "2 x 2 needs 4 numbers, but there are 3")
  t.raises(function() pw.array("12345", { type = "f32" }) end, "5 bytes")
  t.raises(function() pw.array.zeros(1 << 31, 1 << 31) end, "at most")
  t.raises(function() return pw.array({ 1 }).shap end, "did you mean 'shape'")
  local loop = {}
  loop[1] = loop
  t.raises(function() pw.array(loop) end, "dimensions")
end)

t.case("rows and slices share the memory, and copies do not", function()
  local grid = pw.array { { 1, 2 }, { 3, 4 }, { 5, 6 } }
  local row, tail, copy, column = grid[2], grid:slice(2), pw.array(grid), grid:column(1)
  row[1], grid[3] = 30, { 50, 60 }
  t.equal(grid, { { 1, 2 }, { 30, 4 }, { 50, 60 } })
  t.equal(tail, { { 30, 4 }, { 50, 60 } })
  t.equal({ copy, column }, { { { 1, 2 }, { 3, 4 }, { 5, 6 } }, { 1, 3, 5 } })
  grid[2] = 0
  grid = nil -- luacheck: ignore
  collectgarbage()
  t.equal(row, { 0, 0 })
end)

t.case("past the ends, reading gives nil and writing is refused", function()
  local array, seen = pw.array({ 5, 6 }, { type = "u8" }), {}
  t.equal({ array[0], array[3], array[1.5] }, {})
  for i, number in ipairs(array) do
    seen[i] = number
  end
  for i, number in pairs(array) do
    seen[i] = seen[i] + number
  end
  t.equal(seen, { 10, 12 })
  t.raises(function() array[3] = 1 end, "from 1 to 2, not 3")
  t.raises(function() array[1] = -1 end, "from 0 to 255")
  local grid = pw.array { { 1, 2 } }
  t.raises(function() grid[1] = { 7, 8, 9 } end, "has 2 numbers, not 3")
  t.raises(function() grid[1] = { 7, "x" } end, "the row[2]")
  t.equal({ array, grid }, { { 5, 6 }, { { 1, 2 } } })
end)

t.case("arithmetic spreads a number, a row or a column", function()
  local points = pw.array { { 1, 2, 3 }, { 4, 5, 6 } }
  t.equal(points * 2 - 1, { { 1, 3, 5 }, { 7, 9, 11 } })
  t.equal(12 / points[1], { 12, 6, 4 })
  t.equal(points + pw.vec3(10, 20, 30), { { 11, 22, 33 }, { 14, 25, 36 } })
  t.equal({ 10, 20, 30 } - points, { { 9, 18, 27 }, { 6, 15, 24 } })
  t.equal(points * pw.array { 1, -1 }, { { 1, 2, 3 }, { -4, -5, -6 } })
  t.equal((points ^ 2) ^ 0.5, -(-points))
  t.raises(function() return points + pw.array.zeros(4) end, "2 x 3 and of 4 do not go together")
  t.raises(function() return points + true end, "the other operand")
end)

t.case("whole numbers widen, and f32 stays f32", function()
  local bytes, floats = pw.array({ 200, 1 }, { type = "u8" }), pw.array({ 1, 2 }, { type = "f32" })
  t.equal({ bytes + bytes, bytes - 2, bytes / 2 }, { { 400, 2 }, { 198, -1 }, { 100, 0.5 } })
  t.equal({ (bytes + 1).type, (bytes * 0.5).type, (floats * 0.5).type }, { "i64", "f64", "f32" })
end)

t.case("long Arrays agree with Lua's own arithmetic", function()
  math.randomseed(1)
  local rows, weights, sum, large = {}, {}, 0, {}
  for i = 1, 2500 do
    rows[i], weights[i] = { math.random(-99, 99), math.random(-99, 99), math.random(-99, 99) }, math.random(1, 9)
    sum = sum + (rows[i][1] + rows[i][2] + rows[i][3] + 6) * weights[i]
    large[#large + 1] = rows[i][2] >= 90 and i or nil
  end
  for _, type in ipairs { "i8", "i32", "i64", "f32", "f64" } do
    local array = pw.array(rows, { type = type })
    local shifted = array + pw.array({ 1, 2, 3 }, { type = type })
    t.equal((shifted * pw.array(weights, { type = type })):sum(), sum, type)
    t.equal(array:column(2):where(">=", 90), large, type)
    t.equal((array + 5 - array):sum(), 5 * 7500, type)
    t.ok(array == pw.array(rows))
  end
end)

t.case("range and sum pass over NaN, and where finds it", function()
  local array = pw.array { NAN, 4, -1, NAN, 2 }
  t.equal({ array:sum(), array:range() }, { 5, -1, 4 })
  t.equal(pw.array({ NAN }):range(), nil)
  t.equal(pw.array.zeros(0, "u8"):range(), nil)
  for op, rows in pairs {
    ["=="] = { 5 },
    ["~="] = { 1, 2, 3, 4 },
    ["<"] = { 3 },
    ["<="] = { 3, 5 },
    [">"] = { 2 },
    [">="] = { 2, 5 },
  } do
    t.equal(array:where(op, 2), rows, op)
  end
  t.equal({ array:where("==", NAN), array:where("~=", NAN) }, { { 1, 4 }, { 2, 3, 5 } })
  t.equal(pw.array({ 0.1, 0.2 }, { type = "f32" }):where("==", 0.1), { 1 })
  t.raises(function() pw.array.zeros(2, 3):where("==", 0) end, "a:column(k)")
end)

t.case("slice, column, take and stack", function()
  local steps = pw.array({ 1, 2, 3, 4, 5, 6, 7, 8 }, { shape = { 2, 2, 2 } })
  t.equal({ steps[2][1][2], steps:column(2) }, { 6, { { 3, 4 }, { 7, 8 } } })
  local x = pw.array { 10, 20, 30 }
  t.equal({ x:slice(2, 2), x:slice(-2), x:slice(4, 3), x:slice(1, -2) }, { { 20 }, { 20, 30 }, {}, { 10, 20 } })
  t.raises(function() x:slice(2, 4) end, "no rows 2 to 4")
  t.equal({ x:take { 3, 3, 1 }, x:take(x:where(">", 15)), x:take {} }, { { 30, 30, 10 }, { 20, 30 }, {} })
  t.raises(function() x:take { 0 } end, "no row 0")
  t.raises(function() x:take { 1.5 } end, "whole number")
  local both = pw.array.stack(x, pw.array({ 1, 2, 3 }, { type = "u8" }))
  t.equal(pw.array.stack(both, { 7, 8, 9 }), { { 10, 1, 7 }, { 20, 2, 8 }, { 30, 3, 9 } })
  t.raises(function() pw.array.stack(x, { 1 }) end, "the first is 3 and number 2 is 1")
end)

t.case("counts", function()
  t.equal(pw.array({ 2, -1, 2, 300, 0, 300, 2 }, { type = "i16" }):counts(), { [-1] = 1, [0] = 1, [2] = 3, [300] = 2 })
  t.equal(pw.array({ 7, 7 }):counts(), { [7] = 2 })
  t.raises(function() pw.array({ 0.5 }):counts() end, "whole number")
end)

t.case("the collector knows of the memory behind Arrays", function()
  local alive, most = setmetatable({}, { __mode = "v" }), 0
  for i = 1, 100 do
    alive[i] = pw.array.zeros(1 << 20)
    local count = 0
    for _ in pairs(alive) do
      count = count + 1
    end
    most = math.max(most, count)
  end
  t.ok(most < 20, most)
end)
