local pw = require "pickwire"
local stage = require "stage"
local t = require "pickwire.test"

local function widget(name, x, parent)
  return pw.add { name = name, parent = parent, space = "screen", mesh = "rect", position = { x, 100 }, scale = 50 }
end

t.case("the focused object has keys and text before bindings do", function()
  local field, typed, fired = widget("field", 100), "", 0
  local log = stage.log_of(field, "focus blur")
  field:on("press", function() pw.focus(field) end)
  field:on("key_down", function(e) e:stop() end)
  field:on("text", function(e) typed = typed .. e.text end)
  pw.bind("d", function() fired = fired + 1 end)
  t.click(100, 100)
  t.move(500, 500)
  t.type "add"
  t.equal({ typed, fired, pw.focused() }, { "add", 0, field })
  t.click(500, 500)
  t.type "d"
  t.equal({ typed, fired, log() }, { "add", 1, "focus field, blur field" })
end)

t.case("a removed object loses the focus", function()
  local field = widget("field", 100)
  local log = stage.log_of(field, "blur")
  pw.focus(field)
  field:remove()
  t.frame()
  t.equal({ log(), pw.focused() }, { "blur field" })
end)

t.case("a modal object takes all input, and the press that dismisses it does nothing else", function()
  stage.look "orbit"
  stage.box "cube"
  local menu = widget("menu", 100)
  local scene, own = stage.log "enter press release click key_down", stage.log_of(menu, "click key_down dismiss")
  local release = pw.modal(menu)
  t.wheel(640, 360, 1)
  t.drag(640, 360, 700, 360)
  t.key "a"
  t.click(100, 100)
  t.equal({ scene(), own() }, { "", "dismiss menu, key_down menu, click menu" })
  t.equal({ pw.camera.height, pw.camera.position }, { 7.2, { 0, 0, 10 } })
  menu:on("dismiss", release)
  t.click(640, 360)
  t.equal(scene(), "enter cube")
  t.click(640, 360)
  t.equal(scene(), "press cube, release cube, click cube")
end)

t.case("keys that are held are let go when the window loses the focus", function()
  local log = stage.log "key_down key_up"
  t.key_down "w"
  t.blur()
  t.key_up "w"
  t.equal(log(), "key_down, key_up")
end)

t.case("held keys are let go in the same order every time", function()
  local released = ""
  pw.on("key_up", function(e) released = released .. e.key end)
  for key in ("wasdqe"):gmatch "." do
    t.key_down(key)
  end
  t.blur()
  t.equal(released, "adeqsw")
end)
