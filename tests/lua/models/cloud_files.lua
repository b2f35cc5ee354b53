-- Writes LAS and PCD files for the tests.
local clouds = {}

function clouds.vlr(user, id, bytes, is_extended)
  return ("<I2c16I2" .. (is_extended and "I8" or "I2") .. "c32"):pack(0, user, id, #bytes, "") .. bytes
end

-- The description of some extra bytes. With a scale, it has an offset too.
function clouds.extra(name, kind, scale, offset)
  return ("<I2BBc32c76dc16dc16c32"):pack(0, kind, scale and 24 or 0, name, "", scale or 0, "", offset or 0, "", "")
end

local HAS = { [0] = "", "t", "c", "tc", "tw", "tcw", "t", "tc", "tcn", "tw", "tcnw" }

-- Point i has values that follow from i, and differ from field to field.
function clouds.values(format, i)
  local is_new, has = format >= 6, HAS[format]
  local values = {
    intensity = 1000 + i,
    return_number = i % (is_new and 16 or 8),
    number_of_returns = (i + 3) % (is_new and 16 or 8),
    scan_direction_flag = i % 2,
    edge_of_flight_line = i // 2 % 2,
    classification = i * 7 % (is_new and 256 or 32),
    synthetic = i // 3 % 2,
    key_point = i // 4 % 2,
    withheld = i // 5 % 2,
    overlap = is_new and i // 6 % 2 or nil,
    scanner_channel = is_new and i % 4 or nil,
    [is_new and "scan_angle" or "scan_angle_rank"] = -(i % 90),
    user_data = i % 200 + 50,
    point_source_id = 40000 + i % 100,
    gps_time = has:find "t" and 1e9 + i / 8 or nil,
    nir = has:find "n" and 300 + i or nil,
  }
  if has:find "w" then
    values.wavepacket_index, values.wavepacket_offset, values.wavepacket_size = 1, (1 << 40) + i, 64
    values.return_point_wave_location, values.x_t, values.y_t, values.z_t = 0.5, 1, 2, 3
  end
  return values
end

local function record(format, i, steps, color)
  local v = clouds.values(format, i)
  local bytes = ("<i4i4i4I2"):pack(steps[1], steps[2], steps[3], v.intensity)
  local ends, flags =
    v.scan_direction_flag << 6 | v.edge_of_flight_line << 7, v.synthetic | v.key_point << 1 | v.withheld << 2
  if format < 6 then
    local returns = v.return_number | v.number_of_returns << 3 | ends
    bytes = bytes
      .. ("<BBbBI2"):pack(returns, v.classification | flags << 5, v.scan_angle_rank, v.user_data, v.point_source_id)
  else
    flags = flags | v.overlap << 3 | v.scanner_channel << 4 | ends
    bytes = bytes
      .. ("<BBBBi2I2"):pack(
        v.return_number | v.number_of_returns << 4,
        flags,
        v.classification,
        v.user_data,
        v.scan_angle,
        v.point_source_id
      )
  end
  return bytes
    .. (v.gps_time and ("<d"):pack(v.gps_time) or "")
    .. (HAS[format]:find "c" and ("<I2I2I2"):pack(table.unpack(color)) or "")
    .. (v.nir and ("<I2"):pack(v.nir) or "")
    .. (v.x_t and ("<BI8I4ffff"):pack(1, v.wavepacket_offset, 64, 0.5, 1, 2, 3) or "")
end

clouds.OFFSET = { 500000, 5600000, 100 }

-- Takes `format`, `minor`, `count`, `scale`, `steps(i)`, `color(i)`, `extra(i)`, and lists of `vlrs` and `evlrs`.
-- Its bounds and its counts by return are left at zero, as careless programs leave them.
function clouds.las(how)
  local format, records, scale = how.format or 3, {}, how.scale or 0.001
  local minor = how.minor or format >= 6 and 4 or format >= 4 and 3 or 2
  for i = 1, how.count or 20 do
    local steps, color = how.steps and how.steps(i) or { 1001 * i, -333 * i, i }, how.color and how.color(i)
    records[i] = record(format, i, steps, color or { 0xFFFF, 257 * (i % 256), 0 }) .. (how.extra and how.extra(i) or "")
  end
  local size, vlrs, evlrs = minor == 4 and 375 or minor == 3 and 235 or 227, how.vlrs or {}, how.evlrs or {}
  local before, points = table.concat(vlrs) .. (minor == 0 and "\xDD\xCC" or ""), table.concat(records)
  local header = ("<c4c20BBc32c32I2I2I2I4I4BI2I4c20ddd"):pack(
    "LASF",
    "",
    1,
    minor,
    "A scanner",
    "A program",
    1,
    2020,
    size,
    size + #before,
    #vlrs,
    format,
    #records[1],
    format < 6 and #records or 0,
    "",
    scale,
    scale,
    scale
  ) .. ("<dddc48"):pack(clouds.OFFSET[1], clouds.OFFSET[2], clouds.OFFSET[3], "")
  header = header .. ("<I8I8I4I8c120"):pack(0, evlrs[1] and size + #before + #points or 0, #evlrs, #records, "")
  return header:sub(1, size) .. before .. points .. table.concat(evlrs)
end

clouds.WKT =
  'COMPD_CS["a",PROJCS["b",GEOGCS["c",UNIT["degree",0.0174]],UNIT["foot",0.3048]],VERT_CS["d",UNIT["metre",1]]]\0'

-- Extra bytes that are described, and one that is not; a coordinate system; and a record after the points.
clouds.RICH = {
  format = 7,
  vlrs = {
    clouds.vlr("LASF_Projection", 2112, clouds.WKT),
    clouds.vlr("LASF_Spec", 4, clouds.extra("height", 4, 0.01, 5) .. clouds.extra("intensity", 29)),
  },
  evlrs = { clouds.vlr("someone", 1, "their notes", true) },
  extra = function(i) return ("<i2fffB"):pack(-i, i, 2 * i, 3 * i, i) end,
}

-- Three coloured points with padding, a normal and two more fields, in any of PCD's three forms.
function clouds.pcd(form)
  local rows = {
    { 1, 2, 3, 0xFF0000, 0, 0, 1, 7, 0.5, 0.25 },
    { 0 / 0, 0 / 0, 0 / 0, 0, 0, 0, 0, 8, 0, 0 },
    { 4, 5, 6, 0x0000FF, 0, 0, 1, 9, 1.5, 2.5 },
  }
  local header = "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z _ rgb normal_x normal_y normal_z label pair\n"
    .. "SIZE 4 4 4 1 4 4 4 4 2 8\n"
    .. "TYPE F F F U F F F F U F\nCOUNT 1 1 1 4 1 1 1 1 1 2\nWIDTH 3\nHEIGHT 1\n"
    .. "VIEWPOINT 0 0 0 1 0 0 0\nPOINTS 3\nDATA "
  local body = {}
  for i, row in ipairs(rows) do
    body[i] = form == "ascii" and table.concat(row, " ") .. "\n" or ("<fffxxxxI4fffI2dd"):pack(table.unpack(row))
  end
  if form ~= "binary_compressed" then return header .. form .. "\n" .. table.concat(body) end
  local columns = ""
  for _, span in ipairs {
    { 1, 4 },
    { 5, 8 },
    { 9, 12 },
    { 17, 20 },
    { 21, 24 },
    { 25, 28 },
    { 29, 32 },
    { 33, 34 },
    { 35, 50 },
  } do
    for _, row in ipairs(body) do
      columns = columns .. row:sub(table.unpack(span))
    end
  end
  -- LZF can store runs of bytes as they are.
  local packed = columns:gsub("..?.?.?.?.?", function(run) return string.char(#run - 1) .. run end)
  return header .. form .. "\n" .. ("<I4I4"):pack(#packed, #columns) .. packed
end

clouds.PTS = "2\n1 2 3 -2047 255 0 0\n4 5 6 100 0 0 255\n1\n7 8 9 0 0 255 0\n"
clouds.XYZ = '// Units m\n"Y";"X";"Z";"Scan angle";R;G;B\n2,5;1,5;3;-7;255;0;0\n5;4;6;nan;0;0;255\n'

return clouds
