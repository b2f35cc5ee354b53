-- pw.read, pw.write, pw.files, pw.watch, pw.spawn and pw.clipboard.
local pw = require "pickwire"
local t = require "pickwire.test"

local function run(command, options)
  local result
  pw.spawn(command, function(...) result = { ... } end, options)
  t.equal(result, nil, "the callback never comes before pw.spawn returns")
  t.settle()
  return result
end

t.case("any bytes come back as they were written, and relative paths start at the script", function()
  local main = t.scene ""
  pw.write("data.bin", "a\0\xFF\r\n")
  t.equal(t.read(main:gsub("main.lua$", "data.bin")), "a\0\xFF\r\n")
  t.equal(pw.read "./data.bin", "a\0\xFF\r\n")
  pw.write("data.bin", "")
  t.equal(pw.read "data.bin", "")
end)

t.case("a write goes through a link and keeps the file's permissions", function()
  t.scene ""
  run { "sh", "-c", "echo old > real && chmod 640 real && ln -s real link" }
  pw.write("link", "new")
  t.equal(run { "sh", "-c", "cat real; readlink link; ls -l real | cut -c1-10" }, { 0, "newreal\n-rw-r-----\n", "" })
end)

t.case("what cannot be read or written raises, with the path and the cause", function()
  t.scene ""
  run { "mkfifo", "pipe" }
  t.raises(function() pw.read "absent.txt" end, "files_test.lua:", "absent.txt", "No such file")
  t.raises(function() pw.read "." end, "Is a directory")
  t.raises(function() pw.read "pipe" end, "Not a regular file")
  t.raises(function() pw.read "a\0b" end, "zero byte")
  t.raises(function() pw.read(5) end, "must be a string")
  t.raises(function() pw.write("absent/file", "") end, "absent/file", "No such file")
  t.raises(function() pw.write("/dev/full", "text") end, "No space left")
  t.raises(function() pw.write("file", {}) end, "must be a string")
end)

t.case("folders are made, listed and removed", function()
  local root = t.folder()
  pw.files.mkdir(root .. "/b/c")
  pw.files.mkdir(root .. "/b/c")
  pw.write(root .. "/a.txt", "four")
  local a, b, none = table.unpack(pw.files.list(root))
  t.equal({ a.name, a.path, a.type, a.size, b.type, none }, { "a.txt", root .. "/a.txt", "file", 4, "folder" })
  t.near(a.modified, os.time(), 60)
  t.raises(function() pw.files.remove(root .. "/b") end, "not empty")
  t.raises(function() pw.files.mkdir(root .. "/a.txt/x") end, "a.txt")
  t.raises(function() pw.files.list(root .. "/absent") end, "absent")
  t.equal({ pw.files.remove(a.path), pw.files.remove(a.path), pw.files.stat(a.path) }, { true, false })
  t.raises(function() pw.files.state_folder "../up" end, "cannot name a folder")
end)

t.case("pw.watch calls once for each change, from a file's making to its removal, until it is stopped", function()
  local file, calls = t.folder() .. "/later/data.txt", 0
  local stop = pw.watch(file, function(path) calls = calls + (path == file and 1 or 100) end)
  for expected, change in ipairs {
    function() t.write(file, "one") end,
    function() pw.write(file, "two") end,
    function() os.remove(file) end,
  } do
    change()
    t.settle()
    t.equal(calls, expected)
  end
  stop()
  t.write(file, "three")
  t.settle()
  t.equal(calls, 3)
end)

t.case("pw.watch on a folder hears of changes in it, and a reload never doubles it", function()
  local main = t.scene 'local pw = require "pickwire"\npw.watch(".", function() pw.state.n = (pw.state.n or 0) + 1 end)'
  t.reload()
  t.write(main:gsub("main.lua$", "other.txt"), "text")
  t.settle()
  t.equal(pw.state.n, 1)
end)

t.case("pw.spawn gives the code and both streams, and its words reach no shell", function()
  t.equal(run { "sh", "-c", "echo out; echo err >&2; exit 3" }, { 3, "out\n", "err\n" })
  t.equal(run { "printf", "%s|", "$HOME; `x`", "", 7 }, { 0, "$HOME; `x`||7|", "" })
  t.equal(#run({ "head", "-c", "3000000", "/dev/zero" })[2], 3000000)
  t.equal(run({ "pwd" }, { folder = "/" })[2], "/\n")
  local missing = run { "no-such-program" }
  t.equal(missing[1], 127)
  t.contains(missing[3], "no-such-program")
  t.raises(function() pw.spawn "ls -l" end, "list of the program and its arguments")
  t.raises(function() pw.spawn({ "ls" }, nil, { foldr = "." }) end, "did you mean 'folder'?")
end)

t.case("a process can be stopped", function()
  local code
  pw.spawn({ "sleep", "100" }, function(result) code = result end):kill()
  t.settle()
  t.equal(code, 143)
end)

t.case("the clipboard works with no window", function()
  pw.clipboard.set "größe"
  t.equal(pw.clipboard.get(), "größe")
end)

t.case("a relative path can start at another folder", function()
  local folder = t.folder()
  t.equal(pw.files.path("a/b.txt", folder), folder .. "/a/b.txt")
  t.equal(pw.files.path(folder .. "/c.txt", "/elsewhere"), folder .. "/c.txt")
end)
