-- The editor stubs and the manual's tables describe the engine as it is.
-- After a change to a property table, `pickwire test tests/lua/reference/reference_test.lua -- update` rewrites them.
local core = require "pickwire.core"
local pw = require "pickwire"
local t = require "pickwire.test"

local generated = dofile(pw.files.path "generated.lua")
local root = pw.files.path "../../.."

local function expect_current(file, text)
  if arg[1] == "update" then t.write(file, text) end
  t.ok(t.read(file) == text, file .. " is out of date: run this test with `-- update`")
end

t.case("the properties in the stubs and the manual are current", function()
  expect_current(root .. "/scripts/stubs/properties.lua", generated.stubs())
  expect_current(root .. "/scripts/stubs/widgets.lua", generated.widgets())
  for page, tables in pairs { objects = 1, camera = 2, views = 1 } do
    local file = ("%s/docs/%s.md"):format(root, page)
    local text, found = t.read(file):gsub(
      "(<!%-%- (%a+) properties %-%->\n).-(<!%-%- end %-%->)",
      function(open, of, close) return open .. "\n" .. generated.table(of) .. "\n" .. close end
    )
    t.equal(found, tables, file)
    expect_current(file, text)
  end
end)

local stubs = ""
for _, file in ipairs(pw.files.list(root .. "/scripts/stubs")) do
  stubs = stubs .. t.read(root .. "/scripts/stubs/" .. file.name) .. "\n"
end

local function declared_fields(class)
  local fields = {}
  for name in stubs:match("%-%-%-@class " .. class:gsub("%.", "%%.") .. "%f[:\n](.-)\n\n"):gmatch "@field ([%w_]+)" do
    fields[name] = true
  end
  return fields
end

local function expect_same_keys(declared, live, what)
  for name in pairs(live) do
    t.ok(declared[name], ("the stubs lack %s%s"):format(what, name))
  end
  for name in pairs(declared) do
    t.ok(live[name] ~= nil, ("the stubs have %s%s, and the engine does not"):format(what, name))
  end
end

t.case("the stubs have all that is in pw and in pickwire.core, and no more", function()
  local declared = declared_fields "pw"
  local outline = assert(load(t.read(root .. "/scripts/stubs/pickwire.lua")))()
  for name, value in pairs(outline) do
    declared[name] = true
    if type(value) == "table" then expect_same_keys(value, pw[name], ("pw.%s."):format(name)) end
  end
  expect_same_keys(declared, pw, "pw.")
  expect_same_keys(declared_fields "pw.MeshMakers", pw.mesh, "pw.mesh.")
  expect_same_keys(declared_fields "pw.Core", core, "core.")
end)

t.case("the stubs' classes have the engine's fields and methods", function()
  local object = pw.add { mesh = "box", instances = { position = { { 0, 0, 0 } } } }
  for class, value in pairs {
    ["pw.Object"] = object,
    ["pw.Mesh"] = object.mesh,
    ["pw.Vec3"] = pw.vec3(),
    ["pw.Quat"] = pw.quat(),
    ["pw.Color"] = pw.color "red",
    ["pw.Camera"] = pw.camera,
    ["pw.Window"] = pw.window,
    ["pw.View"] = pw.main_view,
    ["pw.History"] = pw.history,
  } do
    local declared = declared_fields(class)
    for name in pairs(declared) do
      local _ = value[name] -- An unknown one raises.
    end
    -- The engine keeps each type's names in tables, which are upvalues of its __index.
    for i = 1, type(value) == "table" and 1 or 2 do
      local _, names = debug.getupvalue(debug.getmetatable(value).__index, i)
      for name, entry in pairs(type(names) == "table" and names or {}) do
        t.ok(type(entry) ~= "function" or declared[name], ("the stubs lack %s.%s"):format(class, name))
      end
    end
  end
  expect_same_keys(declared_fields "pw.Hit", pw.pick(640, 360), "Hit.")
end)
