-- Random values of each kind that the interface takes. No string here is a path that leads out of the script's folder.
local pw = require "pickwire"

local random = math.random

-- `wildness` is the chance that a number is extreme. `on_call` is what the functions made here do.
local values = { WIDTH = 96, HEIGHT = 64, wildness = 0, on_call = nil }

local KEPT = 24 -- Of each type.
local seen = {}

local function one_of(list) return list[random(#list)] end
values.one_of = one_of

-- Keeps what the interface has returned, for later calls. Objects stay here after they are removed.
function values.remember(value, as)
  local list = seen[as] or {}
  seen[as], list[#list < KEPT and #list + 1 or random(KEPT)] = list, value
end

function values.forget() seen = {} end

local function recall(as) return seen[as] and one_of(seen[as]) end
values.recall = recall

local function list_of(make, least, most)
  local list = {}
  for i = 1, random(least, most) do
    list[i] = make()
  end
  return list
end

local EXTREMES = { 0, -0.0, -1, 1e-300, 1e-40, 1e-20, 1e-9, 1e4, 1e7, -1e7, 1 << 31, 1 << 32, 1e12, 1e15, -1e15 }
local REFUSED = { 0 / 0, math.huge, -math.huge, 1e300, math.maxinteger, math.mininteger }

local function between(low, high)
  return random() < values.wildness and one_of(EXTREMES) or low + (high - low) * random()
end

local kinds = {}
values.kinds = kinds

local function choice(...)
  local list = { ... }
  return function() return one_of(list) end
end

-- A table with some of these keys, each with a value of the kind that is named.
local function some_of(shape)
  return function()
    local made = {}
    for entry in shape:gmatch "%S+" do
      local key, kind = entry:match "(.*):(.*)"
      if random(3) == 1 then made[key] = values.make(kind) end
    end
    return made
  end
end

function kinds.number() return random(4) == 1 and random(-2, 2) or between(-3, 3) end
function kinds.size() return between(0, 12) end
function kinds.share() return between(0, 1) end
function kinds.seconds() return between(0, 0.1) end
function kinds.index() return random(random(4) == 1 and 40 or 4) end
function kinds.indices() return random(2) == 1 and kinds.index() or list_of(kinds.index, 0, 5) end
function kinds.edges() return { { kinds.index(), kinds.index() } } end
function kinds.x() return between(-4, values.WIDTH + 4) end
function kinds.y() return between(-4, values.HEIGHT + 4) end
function kinds.boolean() return random(2) == 1 end
function kinds.none() return nil end
function kinds.vector() return random(8) == 1 and recall "pw.vec3" or list_of(kinds.number, 2, 3) end
function kinds.plane() return { point = kinds.vector(), normal = kinds.vector() } end
function kinds.rotation() return random(4) == 1 and recall "pw.quat" or { between(-180, 180), 90 * random(4), 30 } end
function kinds.color() return { random(), random(), random(), one_of { 1, 1, 1, 1, 0.5, 0 } } end
function kinds.object() return recall "pw.Object" end
function kinds.objects() return list_of(kinds.object, 0, 3) end
function kinds.shader() return recall "pw.Shader" end
function kinds.tags() return list_of(kinds.name, 0, 3) end
function kinds.clip() return list_of(kinds.plane, 0, random(7)) end
function kinds.uniforms() return { amount = kinds.number() } end
function kinds.color_by()
  local way = one_of { {}, { bands = 3, contours = 3 }, { log = true }, { colors = { "red" } }, { range = { 0, 1 } } }
  way.data = kinds.name()
  return way
end
function kinds.colors() return list_of(kinds.color, 1, 3) end
function kinds.warp() return { data = kinds.name(), scale = kinds.number() } end
function kinds.instances()
  local position = list_of(function() return list_of(kinds.number, 3, 3) end, 0, 4)
  return { position = position, direction = one_of { position, kinds.vector() }, color = kinds.color() }
end
function kinds.data() return { count = random(3), inner = { kinds.number() }, friend = kinds.object() } end
function kinds.rect() return { kinds.x(), kinds.y(), kinds.x(), kinds.y() } end
function kinds.circle() return { kinds.x(), kinds.y(), kinds.y() } end
function kinds.point() return { kinds.x(), kinds.y() } end
function kinds.record() return { undo = kinds.fn(), redo = kinds.fn() } end

function kinds.columns() return { a = kinds.array(), b = random(4) == 1 and kinds.tags() or nil } end

function kinds.array()
  local rows = random(3) == 1 and list_of(kinds.color, 0, 4) or list_of(kinds.index, 0, 4)
  return pw.array(rows, { type = type(rows[1]) == "number" and one_of { "u8", "i64", "f64" } or "f32" })
end

function kinds.fn()
  return function(...) return values.on_call(...) end
end

kinds.comparison = choice("==", "<", ">=")
kinds.name = choice("a", "b", "c")
kinds.text = choice("", "Label", "two\nlines\t", "é中\u{1F600}e\u{301}", "\xff\xc3", "zero\0byte", ("wide "):rep(60))
kinds.json = choice("[1, null, {}]", '{"a": "\\ud83d"}', "[", ("["):rep(3000))
kinds.model = choice("a.obj", "b.glb", "c.ply", "d.stl")
kinds.image = choice("image.png", "shot.png")
kinds.glsl = choice("wave.glsl", "tint.glsl", "broken.glsl")
kinds.file = choice("note.txt", "folder", "folder/note.txt", "missing/note.txt")
kinds.element = choice("instance", "face", "edge", "vertex")
kinds.builtin = choice("box", "box", "rect", "plane", "circle", "cone", "cylinder", "sphere", "arrow")
kinds.easing = choice("linear", "in_out")
kinds.phase = choice("first", "last")
kinds.custom = choice "game:won"
kinds.how = choice("left", "left", "left", "right", "middle", "ctrl+left", "shift+left")
kinds.key = choice("a", "delete", "escape", "return", "tab", "ctrl+z", "ctrl+z", "ctrl+shift+z", "left", "w", "f1")
kinds.gesture = choice("click", "right_click", "drag", "shift+drag", "wheel", "a", "delete", "double_click")

local EVENTS = {}
for name in
  ([[enter leave move press release click double_click wheel drag_start drag drag_end drop key_down key_up text resize
    file_drop update before_draw change reload selection game:won]]):gmatch "%S+"
do
  EVENTS[#EVENTS + 1] = name
end
function kinds.event() return one_of(EVENTS) end

kinds.pick = some_of "tag:name ignore:objects radius:size reach:size element:element"
kinds.shape = some_of "segments:index rings:index"
kinds.parts = some_of "faces:indices edges:edges vertices:indices"
kinds.flood = some_of "crease:size spread:size same:name"
kinds.reach = choice({}, { reach = 0.1 }, { reach = 3 }, { reach = 1e15 })
kinds.font = some_of "font_size:size"
kinds.binding = some_of "when:fn undo:boolean priority:index label:text"
kinds.listening = some_of "phase:phase"
kinds.shot = some_of "ids:boolean"

local area_options =
  some_of "tag:name ignore:objects through:boolean inside:boolean element:element exact:boolean array:boolean"

function kinds.area()
  local area, shape = area_options(), one_of { "rect", "circle", "lasso" }
  area[shape] = shape == "lasso" and list_of(kinds.point, 2, 7) or kinds[shape]()
  return area
end

function kinds.mesh() return random(2) == 1 and recall "pw.Mesh" or kinds.builtin() end

-- Faces here repeat vertices, cross themselves and have no area.
function kinds.description()
  local count = random(0, 9)
  local function each(make) return random(4) == 1 and list_of(make, count, count) or nil end
  local function lists(least)
    return list_of(function()
      return list_of(function() return random(math.max(count, 1)) end, least, 7)
    end, 0, 5)
  end
  return {
    vertices = list_of(kinds.vector, count, count),
    faces = random(4) > 1 and lists(3) or nil,
    lines = random(3) == 1 and lists(2) or nil,
    normals = each(kinds.vector),
    uvs = each(kinds.vector),
    colors = each(kinds.color),
  }
end

local KIND_OF_PROPERTY = { name = "name", parent = "object", texture = "image", layer = "number", string = "text" }

-- A value that suits one of the descriptions that pw.properties gives.
function values.for_property(property)
  if property.choices then return one_of(property.choices) end
  if property.name == "width" or property.name == "height" then return random(values.HEIGHT) end
  if property.name == "texture" and random(4) == 1 then return kinds.view() end
  if property.min and property.max then
    if random() < 4 * values.wildness then return one_of { property.min, property.max } end
    return property.min + random() * math.min(property.max - property.min, property.max > 180 and 16 or 180)
  end
  for _, kind in ipairs { property.name, property.type } do
    kind = KIND_OF_PROPERTY[kind] or kind
    if kinds[kind] and #property.name > 1 then return kinds[kind]() end
  end
  return property.type == "number" and kinds.number() or one_of { kinds.boolean, kinds.color, kinds.vector }()
end

local function patch_of(owner, most)
  local properties = pw.properties(owner)
  return function()
    local patch = {}
    for _ = 1, random(0, most) do
      local property = one_of(properties)
      patch[property.name] = values.for_property(property)
    end
    return patch
  end
end

kinds.props, kinds.camera, kinds.window = patch_of("object", 4), patch_of("camera", 2), patch_of("window", 2)

function kinds.view() return one_of(pw.views()) end

local function area() return { random() / 2, random() / 2, random(), random() } end
local function size() return { random(40), random(40) } end
local function style() return one_of { "solid", "wire", "solid_wire", "hidden_line", "points" } end
local VIEW_VALUES = { area, size, style, kinds.color, kinds.name, kinds.boolean, kinds.camera }

function kinds.view_props()
  local props = {}
  for i, name in ipairs { "area", "size", "style", "background", "tag", "visible", "camera" } do
    if random(3) == 1 then props[name] = VIEW_VALUES[i]() end
  end
  return props
end

function kinds.new()
  local props = kinds.props()
  props.mesh, props.position = props.mesh or kinds.mesh(), props.position or kinds.vector()
  props.tags = props.tags or kinds.tags()
  if props.space == "screen" then
    props.position, props.scale = kinds.point(), 3 * kinds.size()
  end
  return props
end

kinds.motion = some_of "position:vector color:color scale:number rotation:rotation x:number"

local NAMES = {}
for name in pairs(kinds) do
  NAMES[#NAMES + 1] = name
end
table.sort(NAMES)

local function meddler()
  local function meddle() return values.on_call() end
  local function length() return meddle() and 1 or 0 end
  local function name() return tostring((meddle())) end
  return setmetatable({}, { __index = meddle, __len = length, __tostring = name, __call = meddle })
end

local function cycle()
  local made = {}
  made[1], made.parent = made, made
  return made
end

local ODDITIES = {
  function() return one_of(REFUSED) end,
  function() return values.wildness > 0 and one_of(EXTREMES) or 0 end,
  function() return { one_of(REFUSED), 1, one_of(EXTREMES) } end,
  function() return { [1] = 1, [3] = 3, [true] = 1 } end,
  function() return coroutine.create(print) end,
  function() return io.stdin end,
  function() return recall(one_of { "pw.Mesh", "pw.color", "pw.Image", "scope", "event" }) end,
  meddler,
  cycle,
}

function values.anything() return (random(3) == 1 and one_of(ODDITIES) or kinds[one_of(NAMES)])() end

-- Mostly a value of the kind.
function values.make(kind)
  if random(25) == 1 then return values.anything() end
  return (kinds[kind] or error("no kind " .. kind))()
end

return values
