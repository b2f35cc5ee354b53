-- pw.read_array and pw.write_array. The files here are put together as numpy.lib.format describes them.
local pw = require "pickwire"
local t = require "pickwire.test"

local path = t.folder() .. "/a.npy"

local function npy(descr, shape, bytes, version, fortran)
  local header = ("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }"):format(descr, fortran or "False", shape)
  local length = (version or 1) == 1 and 2 or 4
  header = header .. (" "):rep(63 - (8 + length + #header) % 64) .. "\n"
  return "\x93NUMPY" .. ("<BBs" .. length):pack(version or 1, 0, header) .. bytes
end

local function read(bytes)
  t.write(path, bytes)
  return pw.read_array(path)
end

local function refuses(bytes, ...)
  t.raises(function() read(bytes) end, "a.npy: ", ...)
end

local TYPES = {
  i8 = { "i1", "b" },
  u8 = { "u1", "B" },
  i16 = { "i2", "i2" },
  u16 = { "u2", "I2" },
  i32 = { "i4", "i4" },
  u32 = { "u4", "I4" },
  i64 = { "i8", "i8" },
  f32 = { "f4", "f" },
  f64 = { "f8", "d" },
}

t.case("every type, in both byte orders and all three versions", function()
  for type, codes in pairs(TYPES) do
    for _, order in ipairs { "<", ">" } do
      for version = 1, 3 do
        local array = read(npy(order .. codes[1], "2, 2", (order .. codes[2]:rep(4)):pack(1, 2, 3, 127), version))
        t.equal({ array.type, array:list() }, { type, { { 1, 2 }, { 3, 127 } } })
      end
    end
  end
end)

t.case("booleans, half floats and unsigned 64-bit integers are converted", function()
  t.equal(read(npy("|b1", "2,", "\1\0")), { 1, 0 })
  local halves = read(npy(">f2", "5,", (">I2I2I2I2I2"):pack(0x3C00, 0xC100, 0x0001, 0x7BFF, 0xFC00)))
  t.equal({ halves.type, halves }, { "f32", { 1, -2.5, 2 ^ -24, 65504, -math.huge } })
  t.equal(read(npy("<u8", "1,", ("<I8"):pack(math.maxinteger)))[1], math.maxinteger)
  refuses(npy("<u8", "2,", ("<I8I8"):pack(1, -1)), "number 2 is too large")
end)

t.case("Fortran's order, and odd shapes", function()
  local array = read(npy("|u1", "2, 3, 2", string.char(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12), 1, "True"))
  t.equal(array, { { { 1, 7 }, { 3, 9 }, { 5, 11 } }, { { 2, 8 }, { 4, 10 }, { 6, 12 } } })
  t.equal(read(npy("|u1", "", "\7")), { 7 })
  t.equal(read(npy("|u1", "1L, 1L", "\7")).shape, { 1, 1 })
  t.equal(read(npy("<f8", "0, 3", "", 1, "True")).shape, { 0, 3 })
end)

t.case("what is written is what NumPy writes", function()
  for type, codes in pairs(TYPES) do
    pw.write_array(path, pw.array({ { 9, 9 }, { 1, 127 } }, { type = type })[2])
    local descr = (codes[1]:find "1" and "|" or "<") .. codes[1]
    t.equal(t.read(path), npy(descr, "2,", ("<" .. codes[2]:rep(2)):pack(1, 127)), type)
  end
  pw.write_array(path, { pw.vec3(1, 2, 3) })
  t.equal(t.read(path), npy("<f8", "1, 3", ("<ddd"):pack(1, 2, 3)))
end)

t.case("a file cut at any byte is refused", function()
  for version = 1, 2 do
    local whole = npy("<f4", "2, 2", ("<ffff"):pack(1, 2, 3, 4), version)
    for size = 0, #whole - 1 do
      refuses(whole:sub(1, size), "cut off")
    end
  end
end)

t.case("other files are refused with the cause", function()
  refuses("x,y\n1,2\n", "not a NumPy")
  refuses("PK\3\4....", "numpy.savez")
  refuses(npy("<c16", "1,", ("\0"):rep(16)), "'<c16'")
  refuses(npy("|O", "1,", "pickle"), "'|O'")
  refuses((npy("|u1", "1,", "\1"):gsub("'|u1'", "[('x'")), "named fields")
  refuses(npy("|u1", "1,", "\1", 4), "version 4")
  refuses(npy("|u1", "1,", "\1\2"), "1 bytes follow")
  refuses(npy("|u1", "-1,", ""), "shape")
  refuses(npy("|u1", ("1, "):rep(9), "\1"), "more than 8 dimensions")
  refuses(npy("|u1", "65536, 65536", ""), "more than 4294967295 numbers")
  refuses(npy("<f8", "4000000000,", ""), "cut off")
end)

t.case("a path starts at the folder of the script, and a reload reads the file again", function()
  local folder = t.folder()
  pw.write_array(folder .. "/x.npy", { 1 })
  t.write(folder .. "/main.lua", 'local pw = require "pickwire"\npw.add { name = "a", x = pw.read_array("x.npy")[1] }')
  t.open(folder .. "/main.lua")
  pw.write_array(folder .. "/x.npy", { 2 })
  t.ok(t.reload())
  t.equal(pw.find("a").x, 2)
end)
