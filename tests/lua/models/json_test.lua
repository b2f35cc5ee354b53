local pw = require "pickwire"
local t = require "pickwire.test"

local encode, decode = pw.json.encode, pw.json.decode

t.case("encoding is compact, in the order of the keys, with short numbers", function()
  local value = { b = { 1, 2.0, 0.1, true }, a = 'say "hi"\n\1é', [3] = pw.vec3(1, 2, 3), c = {} }
  t.equal(encode(value), '{"3":[1.0,2.0,3.0],"a":"say \\"hi\\"\\n\\u0001é","b":[1,2.0,0.1,true],"c":[]}')
  t.equal(
    encode({ a = { 1, 2 }, b = { { c = 1 } } }, { indent = 1 }),
    '{\n "a": [1, 2],\n "b": [\n  {\n   "c": 1\n  }\n ]\n}'
  )
end)

t.case("values come back exactly", function()
  math.randomseed(4)
  local values = { math.maxinteger, math.mininteger, 5e-324, 1.7976931348623157e308, 1e22, "\0", "😀" }
  for i = #values + 1, 2000 do
    values[i] = (math.random() - 0.5) * 10 ^ math.random(-25, 25)
  end
  t.equal(decode(encode(values)), values)
  t.equal({ math.type(decode "1"), math.type(decode "1.0"), decode '"\\ud83d\\ude00"' }, { "integer", "float", "😀" })
end)

t.case("null, empty objects and a BOM", function()
  t.equal(encode(decode '\239\187\191 {"a": null, "b": [null, {}, []]}\r\n'), '{"b":[null,{},[]]}')
  t.ok(decode("[null]")[1] == pw.json.null and decode "null" == nil)
end)

t.case("errors name the place and the cause", function()
  local cycle = {}
  cycle[1] = cycle
  t.raises(function() decode('{\n"a": 1,\n}', "bins.json") end, "json_test.lua:", "bins.json: line 3", "not valid")
  t.raises(function() decode(("["):rep(100000)) end, "depth")
  t.raises(function() decode "\255\254[\0]\0" end, "UTF-16")
  t.raises(function() encode { list = { 1, print } } end, "value.list[2] is a function")
  t.raises(function() encode { 0 / 0 } end, "value[1] is not a finite number")
  t.raises(function() encode(cycle) end, "contains itself")
  t.raises(function() encode { [true] = 1 } end, "boolean as a key")
  t.raises(function() encode "\255" end, "not UTF-8")
end)

t.case("tables of every kind, and what is refused in them", function()
  local tags, gap = pw.add({ tags = { "a", "b" } }).tags, { 1, 2, 3 }
  gap[2] = nil
  t.equal(encode { tags, gap, -0.0, pw.color(0.1, 0.2, 0.3) }, '[["a","b"],{"1":1,"3":3},-0.0,[0.1,0.2,0.3,1.0]]')
  t.raises(function() encode { a = { [1] = 1, ["1"] = 2 } } end, "value.a has the key 1 both")
  t.raises(function() encode { { [1.5] = 1 } } end, "value[1] has a float as a key")
  t.raises(function() encode { ["a b"] = { { pw.add {} } } } end, "value[a b][1][1] is a pw.Object")
  t.raises(function()
    encode(setmetatable({}, { __pairs = function() error "mine" end }))
  end, "mine")
  local deep = {}
  for _ = 2, 1000 do
    deep = { deep }
  end
  t.equal(encode(deep), ("["):rep(1000) .. ("]"):rep(1000))
  t.raises(function() encode { deep } end, "nested over 1000 deep")
end)

t.case("a table that is emptied while it is being written does no harm", function()
  local outer = {}
  local function empty()
    for key in pairs(outer) do
      outer[key] = nil
    end
    collectgarbage()
    return next, {}
  end
  outer.a, outer[("z"):rep(50)] = setmetatable({}, { __pairs = empty }), 1
  t.equal(encode(outer), ('{"a":[],"%s":null}'):format(("z"):rep(50)))
end)
