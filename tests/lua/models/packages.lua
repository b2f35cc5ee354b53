-- Makes 3MF packages for the tests, the benchmarks and the fuzzer's seeds.
local t = require "pickwire.test"

local packages = {}

-- A gzip file ends in just what ZIP wants: the deflated bytes, their checksum and their size.
local function deflate(bytes)
  local path = t.write(t.folder() .. "/part", bytes)
  assert(os.execute(("gzip -n '%s'"):format(path)))
  local packed = t.read(path .. ".gz")
  return packed:sub(11, -9), ("<I4"):unpack(packed, #packed - 7)
end

-- `parts` has each part's bytes by its name. `stated_sizes` may have false sizes for some.
function packages.zip(parts, stated_sizes)
  local names, entries, directory, offset = {}, {}, {}, 0
  for name in pairs(parts) do
    names[#names + 1] = name
  end
  table.sort(names)
  for i, name in ipairs(names) do
    local packed, checksum = deflate(parts[name])
    local size = stated_sizes and stated_sizes[name] or #parts[name]
    local fields = ("<I2I2I2I4I4I4I4I2I2"):pack(20, 0x800, 8, 0x210000, checksum, #packed, size, #name, 0)
    entries[i] = "PK\3\4" .. fields .. name .. packed
    directory[i] = "PK\1\2\20\0" .. fields .. ("<I2I2I2I4I4"):pack(0, 0, 0, 0, offset) .. name
    offset = offset + #entries[i]
  end
  local listing = table.concat(directory)
  local ending = "PK\5\6" .. ("<I4I2I2I4I4I2"):pack(0, #names, #names, #listing, offset, 0)
  return table.concat(entries) .. listing .. ending
end

-- The resources start on line 3.
function packages.model(resources, build, attributes)
  return table.concat {
    '<?xml version="1.0" encoding="UTF-8"?>\n',
    '<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"',
    ' xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"',
    ' xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"',
    ' xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02" ',
    attributes or "",
    "><resources>\n",
    resources,
    "</resources>\n<build>",
    build or '<item objectid="1"/>',
    "</build></model>",
  }
end

-- The parts of a package whose root is `model`, added to `parts`.
function packages.parts(model, parts)
  parts = parts or {}
  parts["3D/root.model"] = model
  parts["_rels/.rels"] = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    .. '<Relationship Id="r" Target="/3D/root.model"'
    .. ' Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
  return parts
end

-- A row of unit squares along X, from the origin. Each argument has more attributes for the two triangles of one.
function packages.squares(...)
  local vertices, triangles = {}, {}
  for i, attributes in ipairs { ... } do
    for _, corner in ipairs { { -1, 0 }, { 0, 0 }, { 0, 1 }, { -1, 1 } } do
      vertices[#vertices + 1] = ('<vertex x="%d" y="%d" z="0"/>'):format(i + corner[1], corner[2])
    end
    for half = 1, 2 do
      local first, more = 4 * i - 4, type(attributes) == "table" and attributes[half] or attributes
      local triangle = '<triangle v1="%d" v2="%d" v3="%d" %s/>'
      triangles[#triangles + 1] = triangle:format(first, first + half, first + half + 1, more)
    end
  end
  local mesh = "<mesh><vertices>%s</vertices><triangles>%s</triangles></mesh>"
  return mesh:format(table.concat(vertices), table.concat(triangles))
end

local squares = packages.squares

-- One square for each way of colouring: see 3mf_test.lua for what they come to.
packages.colored = packages.parts(
  packages.model(
    [[
<basematerials id="2"><base name="r" displaycolor="#FF0000"/><base name="b" displaycolor="#0000ffFF"/></basematerials>
<m:colorgroup id="3"><m:color color="#00FF00"/><m:color color="#00FF0080"/><m:color color="#FFFF00"/></m:colorgroup>
<m:compositematerials id="4" matid="2" matindices="0 1"><m:composite values="3 1"/></m:compositematerials>
<m:multiproperties id="5" pids="2 3"><m:multi pindices="0 1"/></m:multiproperties>
<m:multiproperties id="6" pids="3 2" blendmethods="multiply"><m:multi pindices="2"/></m:multiproperties>
<object id="1" pid="2" pindex="0">]]
      .. squares("", 'p1="1"', 'pid="3" p1="0"', 'pid="4" p1="0"', 'pid="5" p1="0"', 'pid="6" p1="0"', "")
      .. "</object>"
  )
)

-- The texture is the part 3D/a b.png, which is left to the caller.
packages.textured = packages.parts(
  packages.model(
    [[
<m:texture2d id="2" path="/3D/a%20b.PNG" contenttype="image/png" tilestyleu="clamp"/>
<m:texture2dgroup id="3" texid="2"><m:tex2coord u="-1" v="0"/><m:tex2coord u="2" v="0"/></m:texture2dgroup>
<m:colorgroup id="4"><m:color color="#00FF00"/></m:colorgroup>
<object id="1" name="tile">]]
      .. squares('pid="4" p1="0"', { 'pid="3" p1="0" p2="1" p3="1"', 'pid="3" p1="0" p2="1" p3="0"' })
      .. "</object>"
  )
)

packages.bambu = packages.parts(
  packages.model(
    [[<object id="9"><components><component p:path="/3D/Objects/o.model" objectid="1"/>
    <component p:path="/3D/Objects/o.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 1 0 0"/>
    <component p:path="/3D/Objects/o.model" objectid="2"/></components></object>]],
    '<item objectid="9"/>',
    'requiredextensions="p"'
  ),
  {
    ["3D/Objects/o.model"] = packages.model(
      ('<object id="1">%s</object><object id="2" type="other">%s</object>'):format(
        squares 'paint_color="8"',
        squares("", "", "")
      ),
      ""
    ),
    ["Metadata/model_settings.config"] = [[<config><object id="9">
      <metadata key="name" value="Box &amp; lid"/><metadata key="extruder" value="2"/>
      <part id="1" subtype="normal_part"><metadata key="name" value="box"/></part>
      <part id="1" subtype="normal_part"><metadata key="name" value="lid"/><metadata key="extruder" value="1"/></part>
      <part id="2" subtype="modifier_part"><metadata key="name" value="dense"/></part>
      </object><plate><metadata key="plater_id" value="1"/></plate></config>]],
    ["Metadata/project_settings.config"] = '{"filament_colour": ["#FF0000", "#0000FF"]}',
  }
)

packages.prusa = packages.parts(packages.model('<object id="1">' .. squares("", "", "") .. "</object>"), {
  ["Metadata/Slic3r_PE_model.config"] = [[<config><object id="1"><metadata type="object" key="name" value="Hinge"/>
    <volume firstid="0" lastid="1"><metadata type="volume" key="name" value="leaf"/></volume>
    <volume firstid="2" lastid="3"><metadata key="volume_type" value="SupportBlocker"/></volume>
    <volume firstid="4" lastid="5"><metadata key="name" value="pin"/><metadata key="extruder" value="2"/></volume>
    </object></config>]],
  ["Metadata/Slic3r_PE.config"] = '; extruder_colour = "";#00FF00\r\n; filament_colour = #FF0000;#0000FF\r\n',
})

return packages
