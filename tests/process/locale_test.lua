-- Numbers in a locale that writes a decimal comma.
local pw = require "pickwire"
local support = require "support"
local t = require "pickwire.test"

local SKIPPED = 77

-- Few systems have such a locale installed, so this compiles one. The compiler warns of all that it leaves out.
local folder = support.project {
  ["comma.txt"] = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n',
  ["number_test.lua"] = [[
local pw = require "pickwire"
assert(os.setlocale("comma", "numeric"))
print(2.5, ("%.1f"):format(2.5), tonumber "2,5", pw.vec3(2.5, 0, 0), pw.json.decode(pw.json.encode { 2.5 })[1])
]],
}
support.run({ "localedef", "--force", "--inputfile=comma.txt", "./comma" }, { folder = folder })
if not pw.files.stat(folder .. "/comma/LC_NUMERIC") then
  print "skipped: needs localedef and its character maps"
  return pw.quit(SKIPPED)
end

t.case("a script's locale does not change how numbers are read or printed", function()
  local _, output = support.run(
    { pw.executable, "test", "number_test.lua" },
    { folder = folder, env = { "LOCPATH=" .. folder } }
  )
  t.contains(output, ("2.5\t2.5\tnil\t%s\t2.5\n"):format(pw.vec3(2.5, 0, 0)))
end)
