local pw = require "pickwire"
local support = require "support"
local t = require "pickwire.test"

local PW = 'local pw = require "pickwire"\n'
local TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

local function check(expected_code, part, code, output)
  t.equal(code, expected_code, output)
  t.contains(output, part)
end

local function png_size(file) return { (">I4I4"):unpack(t.read(file), 17) } end

t.case("--help and --version", function()
  check(0, "pickwire render SCENE|MODEL", support.pickwire(nil, "--help"))
  check(0, "pickwire render SCENE|MODEL", support.pickwire(nil, "render", "-h"))
  check(0, "pickwire " .. pw.version, support.pickwire(nil, "--version"))
end)

t.case("a wrong command line says what is wrong", function()
  local folder = support.project { ["main.lua"] = "" }
  for words, message in pairs {
    ["rendr"] = "did you mean 'render'?",
    ["--headles main.lua"] = "did you mean '--headless'?",
    ["render main.lua"] = "needs -o",
    ["render main.lua -o"] = "--output needs a value",
    ["render main.lua -o main.lua"] = "should end in .png",
    ["render main.lua -o a.png --size 0x5"] = "WIDTHxHEIGHT",
    ["render main.lua -o a.png --style wires"] = "did you mean 'wire'?",
    ["main.lua --headless --record ./main.lua"] = "would be overwritten",
    ["test"] = "test needs test files",
    ["info a b"] = "takes only a model",
  } do
    local command = {}
    for word in words:gmatch "%S+" do
      command[#command + 1] = word
    end
    check(2, message, support.pickwire(folder, table.unpack(command)))
  end
  check(1, "absent.lua': No such file", support.pickwire(folder, "absent.lua"))
  check(1, "--headless", support.pickwire(folder, "main.lua"))
end)

t.case("a scene gets its arguments, and pw.quit sets the exit code", function()
  local folder =
    support.project { ["main.lua"] = PW .. "print(arg[0], #arg, ...)\npw.after(0.01, function() pw.quit(7) end)" }
  local code, output = support.pickwire(folder, "main.lua", "a b", "--headless", "--fast", "--", "--headless")
  check(7, "main.lua\t3\ta b\t--fast\t--headless", code, output)
end)

t.case("the quit event can keep the program running, unless it is forced", function()
  local folder = support.project {
    ["main.lua"] = PW .. [[
      pw.on("quit", function(e) e:cancel() end)
      pw.after(0, function() pw.quit(3) end)
      pw.after(0.05, function() print "still here"; pw.quit(4, { force = true }) end)]],
  }
  check(4, "still here", support.pickwire(folder, "--headless", "."))
end)

t.case("render draws a scene or a model at the size asked for", function()
  local folder =
    support.project { ["main.lua"] = PW .. "pw.window.width = 99\npw.add { mesh = ... }", ["m.OBJ"] = TRIANGLE }
  local pictures = {}
  for i, words in ipairs { { "main.lua" }, { "main.lua", "--ids" }, { "main.lua", "--style=wire" }, { "m.OBJ" } } do
    local command = { "render", "-o", i .. ".png", "--size", "64x48", table.unpack(words) }
    table.move({ "--", "box" }, 1, 2, #command + 1, command)
    check(0, "", support.pickwire(folder, table.unpack(command)))
    local file = ("%s/%d.png"):format(folder, i)
    t.equal(png_size(file), { 64, 48, 25 })
    t.ok(not pictures[t.read(file)], "each picture is another")
    pictures[t.read(file)] = true
  end
end)

t.case("render waits for a model that loads in the background", function()
  local folder =
    support.project { ["main.lua"] = PW .. 'pw.load_async("m.obj", nil, function() end)', ["m.obj"] = TRIANGLE }
  check(0, "", support.pickwire(folder, "render", "main.lua", "-o", "a.png", "--size", "32x32"))
  check(0, "", support.pickwire(folder, "render", "m.obj", "-o", "b.png", "--size", "32x32"))
  t.ok(t.read(folder .. "/a.png") == t.read(folder .. "/b.png"))
end)

t.case("render writes nothing if the scene fails", function()
  local folder = support.project { ["main.lua"] = PW .. 'pw.add { mesh = "bax" }', ["cut.obj"] = "v 0 0 0\nf 1 2 3\n" }
  check(1, "main.lua:2:", support.pickwire(folder, "render", "main.lua", "-o", "out.png"))
  check(1, "cut.obj", support.pickwire(folder, "render", "cut.obj", "-o", "out.png"))
  t.equal(pw.files.stat(folder .. "/out.png"), nil)
end)

t.case("with no usable OpenGL, the message says what to install", function()
  local folder = support.project { ["main.lua"] = "" }
  local options = { folder = folder, env = { "__EGL_VENDOR_LIBRARY_FILENAMES=" .. folder .. "/none.json" } }
  check(1, "apt install", support.run({ pw.executable, "render", "main.lua", "-o", "out.png" }, options))
  check(1, "apt install", support.run({ pw.executable, "--headless", "main.lua" }, options))
end)

t.case("test fails on any error, runs every file, and keeps their globals apart", function()
  local driver = PW .. 'local t = require "pickwire.test"\n'
  local folder = support.project {
    ["good.lua"] = driver .. 'assert(not leaked and #pw.all() == 0); leaked = pw.add {}; print("good", ...)',
    ["raises.lua"] = "\nerror 'at the top'",
    ["case.lua"] = driver .. 't.case("bad", error); print "went on"',
    ["handler.lua"] = driver .. 'pw.after(0, function() error "in a timer" end); t.frame()',
  }
  check(0, "good\tx\ngood\tx\n", support.pickwire(folder, "test", "good.lua", "good.lua", "--", "x"))
  check(1, "raises.lua:2: at the top", support.pickwire(folder, "test", "raises.lua", "good.lua"))
  check(1, "went on", support.pickwire(folder, "test", "case.lua"))
  check(1, "in a timer", support.pickwire(folder, "test", "handler.lua"))
  check(1, "absent.lua", support.pickwire(folder, "test", "absent.lua"))
  check(1, "no file named", support.pickwire(folder, "test", "."))
end)

t.case("new writes a scene whose test passes, and overwrites nothing", function()
  local folder = t.folder()
  check(0, "pickwire 'my app/main.lua'", support.pickwire(folder, "new", "my app"))
  check(0, "1 passed", support.pickwire(folder, "test", "."))
  local library = pw.json.decode(t.read(folder .. "/my app/.luarc.json"))["workspace.library"][1]
  t.ok(#pw.files.list(library) > 0, "the stubs are there")
  t.write(folder .. "/my app/main.lua", "mine")
  check(1, "exists already", support.pickwire(folder, "new", "my app"))
  t.equal(t.read(folder .. "/my app/main.lua"), "mine")
end)

t.case("new --from copies a whole example that runs, and overwrites nothing", function()
  local folder = t.folder()
  check(0, "pickwire mine/main.lua", support.pickwire(folder, "new", "mine", "--from", "waves"))
  for _, file in ipairs(pw.files.list(pw.resources .. "/examples/waves")) do
    t.equal(t.read(folder .. "/mine/" .. file.name), t.read(file.path))
  end
  check(0, "", support.pickwire(folder, "render", "mine", "-o", "out.png", "--size", "32x32"))
  check(1, "exists already", support.pickwire(folder, "new", "mine", "--from", "cad"))
  t.ok(not pw.files.stat(folder .. "/mine/sample.cad"))
  check(1, "checkers, crates", support.pickwire(folder, "new", "other", "--from", "../stubs"))
  t.ok(not pw.files.stat(folder .. "/other"))
end)

t.case("the copy of every example is whole, with the modules in its subfolders", function()
  local folder = t.folder()
  for _, example in ipairs(pw.files.list(pw.resources .. "/examples")) do
    check(0, "Wrote", support.pickwire(folder, "new", example.name, "--from", example.name))
    local code, output = support.run { "diff", "-r", "-x", ".*", example.path, folder .. "/" .. example.name }
    t.equal({ code, output }, { 0, "" })
  end
end)

t.case("--record replaces an earlier recording, and nothing that was written by hand", function()
  local folder = support.project { ["main.lua"] = PW .. "pw.after(0, pw.quit)", ["helper.lua"] = "return {}" }
  local function record(file) return support.pickwire(folder, "main.lua", "--headless", "--record", file) end
  check(0, "", record "run_test.lua")
  check(0, "", record "run_test.lua")
  local checked = t.read(folder .. "/run_test.lua") .. "t.ok(true)\n"
  t.write(folder .. "/run_test.lua", checked)
  check(1, "would be lost", record "run_test.lua")
  check(1, "would be lost", record "helper.lua")
  t.equal({ t.read(folder .. "/run_test.lua"), t.read(folder .. "/helper.lua") }, { checked, "return {}" })
end)

t.case("an installed copy finds its examples from any folder", function()
  local prefix = t.folder()
  check(0, "pickwire.1", support.run { "cmake", "--install", pw.executable:match "(.*)/", "--prefix", prefix })
  local folder = support.project { ["where.lua"] = PW .. 'print(pw.files.list(pw.resources .. "/examples")[1].path)' }
  local code, output = support.run({ prefix .. "/bin/pickwire", "test", "where.lua" }, { folder = folder })
  check(0, prefix .. "/share/pickwire/examples/", code, output)
end)
