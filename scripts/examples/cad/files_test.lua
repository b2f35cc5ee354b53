-- The editor and other programs' files.
local pw = require "pickwire"
local t = require "pickwire.test"
local u = require "pickwire.ui.test"

local function export(extension)
  local path = t.folder() .. "/plate." .. extension
  u.click "File"
  u.click(("Export %s…"):format(extension:upper()))
  u.choose_file(path)
  return path
end

local function start(path)
  t.open("main.lua", path)
  t.frame(2)
end

t.case("a DXF defines each layer and line type that it names, and every entity has a layer", function()
  start()
  local records = {}
  for code, value in t.read(export "dxf"):gmatch " *(%d+)\r\n(.-)\r\n" do
    if code == "0" then records[#records + 1] = {} end
    records[#records][tonumber(code)] = value
  end
  local defined, layers, section = { LAYER = {}, LTYPE = {} }, {}, nil
  for _, record in ipairs(records) do
    if record[0] == "SECTION" or record[0] == "ENDSEC" then
      section = record[2]
    elseif section == "ENTITIES" then
      layers[record[8] or "none"] = true
    elseif defined[record[0]] then
      defined[record[0]][record[2]] = not record[6] or defined.LTYPE[record[6]]
    end
  end
  t.equal(layers, { ["0"] = true, DIMENSIONS = true })
  t.equal(defined.LAYER, layers)
  t.ok(u.shows "without its fills")
end)

t.case("another program's file is turned away for what it is, and nothing is asked or lost", function()
  start()
  local foreign = {
    [export "dxf"] = "a DXF file",
    [export "svg"] = "an SVG file",
    [t.write(t.folder() .. "/renamed.cad", "999\nmade elsewhere\n0\nSECTION\n")] = "a DXF file",
    [t.write(t.folder() .. "/photo.png", "\137PNG\r\n")] = "not a drawing of this editor",
  }
  t.key "ctrl+a"
  t.key "ctrl+d"
  local count = #pw.all "shape"
  for path, what in pairs(foreign) do
    t.drop_files { path }
    t.ok(u.shows(what) and u.shows "opens only its own .cad" and not u.shows "Don't save", path)
    t.key "escape"
    t.key "ctrl+o"
    u.click "Don't save"
    u.choose_file(path)
    t.ok(u.shows(what), path)
    t.key "escape"
  end
  t.equal({ #pw.all "shape", pw.history.dirty }, { count, true })
end)

t.case("members that the editor does not know are named before a save drops them", function()
  local line = '{"kind":"line","color":"#000000","points":[[0,0],[9,9]],"weight":2}'
  local text = ('{"format":"pickwire-cad","version":1,"author":"me","shapes":[%s]}'):format(line)
  local path = t.write(t.folder() .. "/part.cad", text)
  start(path)
  t.wait(10)
  t.key "ctrl+s"
  t.ok(u.shows '"author", "weight"')
  t.equal(t.read(path), text)
end)
