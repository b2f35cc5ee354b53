-- A photo's EXIF orientation counts where it is a picture, and not where a model's uvs point into it.
local helpers = require "helpers"
local pw = require "pickwire"
local t = require "pickwire.test"

local RED, BLUE = { 255, 0, 0 }, { 0, 0, 255 }

local function crc32(bytes)
  local crc = 0xFFFFFFFF
  for i = 1, #bytes do
    crc = crc ~ bytes:byte(i)
    for _ = 1, 8 do
      crc = crc >> 1 ~ (crc & 1) * 0xEDB88320
    end
  end
  return crc ~ 0xFFFFFFFF
end

-- Stored as red and then blue, by a camera that was held upside down.
local function write_photo(folder)
  local png = t.read(helpers.write_image(folder .. "/photo.png"))
  local chunk = "eXIfMM" .. (">I2I4I2I2I2I4I2I2I4"):pack(42, 8, 1, 0x112, 3, 1, 3, 0, 0)
  local whole = (">I4"):pack(#chunk - 4) .. chunk .. (">I4"):pack(crc32(chunk))
  return t.write(folder .. "/photo.png", png:sub(1, 33) .. whole .. png:sub(34))
end

local function check_after_saving(object, expected)
  local folder, names = t.folder(), { "/m.glb", "/m.obj", "/m.ply" }
  for _, name in ipairs(names) do
    pw.save(folder .. name, object)
  end
  helpers.look_at(0, 0, 1)
  for i = 0, #names do
    if i > 0 then object = pw.load(folder .. names[i], { lit = false }) end
    t.near({ helpers.pixel_at { -0.25, 0, 0 }, helpers.pixel_at { 0.25, 0, 0 } }, expected, 16, names[i])
    object:remove()
  end
end

t.case("a texture is upright, and stays so when it is saved", function()
  local photo = write_photo(t.folder())
  check_after_saving(pw.add { mesh = "rect", texture = photo, lit = false }, { BLUE, RED })
end)

t.case("a model's texture is as it is stored", function()
  local folder = t.folder()
  write_photo(folder)
  t.write(folder .. "/m.mtl", "newmtl a\nmap_Kd photo.png\n")
  local square = "v -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\nvt 0 0\nvt 1 0\nf 1/1 2/2 3/2 4/1\n"
  local path = t.write(folder .. "/m.obj", "mtllib m.mtl\nusemtl a\n" .. square)
  check_after_saving(pw.load(path, { lit = false }), { RED, BLUE })
end)
