-- tests/data/rich.laz is the file that cloud_files.RICH describes, compressed.
local clouds = require "cloud_files"
local helpers = require "helpers"
local pw = require "pickwire"
local t = require "pickwire.test"

local FILE = pw.files.path "../../data/rich.laz"

t.case("without LASzip, the error names it", function()
  local command = "PICKWIRE_LASZIP=/no/liblaszip.so '%s' info '%s' 2>&1"
  local output <close> = assert(io.popen(command:format(pw.executable, FILE)))
  t.contains(output:read "a", "rich.laz: LAZ files need the LASzip library")
end)

local ok, problem = pcall(function() pw.load(FILE):remove() end)
if not ok and problem:find "need the LASzip library" then
  return print "The rest is skipped: LASzip is not installed."
end

t.case("it holds what the LAS file does, and is saved as one", function()
  local path = t.folder() .. "/saved.las"
  pw.save(path, pw.load(FILE), { on_warning = error })
  local saved, source = t.read(path), clouds.las(clouds.RICH)
  local first = ("<I4"):unpack(source, 97) + 1
  t.equal({ #saved, saved:byte(105), saved:sub(first) }, { #source, 7, source:sub(first) })
  t.equal(pw.model_info(pw.load(path)).unit, "ft")
end)

t.case("a cut or corrupt file is refused", function()
  local bytes = t.read(FILE)
  helpers.refuses_cuts("m.laz", bytes)
  helpers.refuses("m.laz", bytes:sub(1, 247) .. ("<I8"):pack(5000) .. bytes:sub(256), "LASzip cannot read it")
end)
