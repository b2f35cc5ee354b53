---@meta pickwire
-- The public interface, for editors. What is written in Lua takes its types and its help from its own source.

---@class pw
---@field mesh pw.MeshMakers
---@field array pw.ArrayMakers
---@field camera pw.Camera
---@field main_view pw.View
---@field window pw.Window
---@field history pw.History
---@field selection pw.Selection
---@field pointer pw.Pointer
---@field state table Lasts across reloads.
---@field version string
---@field executable string The path of the running program.
---@field resources string The folder with the examples and these stubs.
local pw = {}

-- Values

---@param x number
---@param y number
---@param z? number
---@return pw.Vec3
---@overload fun(vector?: pw.Vector): pw.Vec3
function pw.vec3(x, y, z) end

---A rotation: about an axis, from one direction to another, from Euler degrees or from its four numbers.
---@param axis pw.Vector
---@param degrees number
---@return pw.Quat
---@overload fun(from: pw.Vector, to: pw.Vector): pw.Quat
---@overload fun(rotation?: pw.Rotation): pw.Quat
---@overload fun(x: number, y: number, z: number, w: number): pw.Quat
function pw.quat(axis, degrees) end

---@param color pw.ColorLike
---@return pw.Color
---@overload fun(r: number, g: number, b: number, a?: number): pw.Color
function pw.color(color) end

---Reads a NumPy .npy file.
---@param path string
---@return pw.Array
function pw.read_array(path) end

---@param path string
---@param array pw.Numbers
function pw.write_array(path, array) end

---Reads a CSV file or the like.
---@param path string
---@param options? pw.TableOptions
---@return table<string, any> columns By name: Arrays for numbers, and lists for text.
---@return string[] names In the file's order.
---@return string[] notes The lines around the table, such as a title and units.
function pw.read_table(path, options) end

---Writes CSV, or with the ending .tsv, tab-separated text.
---@param path string
---@param columns table<string, pw.Array|any[]>
---@param names? string[] Which to write, in order. By default all, in alphabetical order.
function pw.write_table(path, columns, names) end

-- Objects and meshes

---Makes an object.
---@param props? pw.Props
---@return pw.Object
function pw.add(props) end

---The oldest object of that name, or nil.
---@param name string
---@return pw.Object
function pw.find(name) end

---All objects, or those with the tag, oldest first.
---@param tag? string
---@return pw.Object[]
function pw.all(tag) end

---So many evenly spaced colours of a map, from its low end to its high end.
---@param map pw.ColorMap
---@param count integer
---@return pw.Color[]
function pw.color_map(map, count) end

---@return string[] names
function pw.color_maps() end

---Describes the properties of objects, of the camera or of the window.
---@param of? "object"|"camera"|"window"
---@return pw.Property[]
function pw.properties(of) end

---The size of a label, in points.
---@param text string
---@param options? {font_size?: number, font?: string}
---@return number width
---@return number height
function pw.measure_text(text, options) end

---Reads and compiles a GLSL file that defines `displace`, `surface` or both.
---@param path string
---@param options? {reach?: number} How far `displace` moves a vertex at most.
---@return pw.Shader
function pw.shader(path, options) end

pw.load = require("pickwire.runtime.models.load").now
pw.load_async = require("pickwire.runtime.models.load").in_background
pw.model_info = require("pickwire.runtime.models.declared").info
pw.series = require "pickwire.runtime.models.series"
pw.model_extensions = require("pickwire.core").model_extensions
pw.save = require("pickwire.runtime.models.save").save
pw.collect_warnings = require("pickwire.runtime.models.warnings").collect

-- Picking

---What the picture shows at a window point.
---@param x number
---@param y number
---@param options? pw.PickOptions
---@return pw.Hit?
function pw.pick(x, y, options) end

---A Hit for each object at a window point, nearest first.
---@param x number
---@param y number
---@param options? pw.PickOptions
---@return pw.Hit[]
function pw.pick_all(x, y, options) end

---The objects that show in an area or, with `element`, a list of their elements.
---@param options pw.AreaOptions
---@return any[] found Each a pw.Object, or a pw.FoundElements.
function pw.pick_area(options) end

---The nearest Hit on a face along a ray in the world.
---@param origin pw.Vector
---@param direction pw.Vector
---@param options? pw.PickOptions
---@return pw.Hit?
function pw.raycast(origin, direction, options) end

---Adds a view of the scene, with a camera of its own.
---@param props? table Its properties, and as `camera` a table of its camera's.
---@return pw.View
function pw.view(props) end

---All the views, from the bottom up.
---@return pw.View[]
function pw.views() end

---The view that shows at a window point.
---@param x number
---@param y number
---@return pw.View?
function pw.view_at(x, y) end

-- Events and actions

pw.on = require("pickwire.runtime.input.handlers").on
pw.handlers = require("pickwire.runtime.input.handlers").list
pw.kind = require("pickwire.runtime.kinds.instances").define

---Gives `pw.state` defaults, and returns it. An edited default takes effect at a reload, and a run-time change stays.
---@generic T: table
---@param defaults T
---@return T state
function pw.keep(defaults) end

pw.action = require("pickwire.runtime.actions").define
pw.bind = require("pickwire.runtime.input.bindings").bind
pw.bindings = require("pickwire.runtime.input.bindings").list
pw.focus = require("pickwire.runtime.input.focus").set
pw.focused = require("pickwire.runtime.input.focus").get
pw.modal = require("pickwire.runtime.input.focus").begin_modal
pw.undo = require("pickwire.runtime.history").undo
pw.redo = require("pickwire.runtime.history").redo
pw.record = require("pickwire.runtime.history").record

---Runs a named action.
---@param name string
---@param e? table What the action gets as its event.
---@return any ...
function pw.run(name, e) end

pw.raise = require("pickwire.runtime.errors").raise
pw.suggest = require("pickwire.runtime.errors").suggest
pw.undoable = require("pickwire.runtime.actions").undoable
pw.unrecorded = require("pickwire.runtime.actions").unrecorded

---Sends an event of the script's own, whose name has a colon.
---@param event_type string
---@param fields? table
---@param object? pw.Object
---@return pw.Event
function pw.emit(event_type, fields, object) end

---A scope for a tool: what is set up in it ends with it.
---@param options? {lasting?: boolean}
---@return pw.Scope
function pw.scope(options) end

-- Time

pw.after = require("pickwire.runtime.time.timers").after
pw.every = require("pickwire.runtime.time.timers").every
pw.task = require("pickwire.runtime.time.tasks").start
pw.wait = require("pickwire.runtime.time.tasks").wait

---@return number seconds Monotonic.
function pw.clock() end

-- Files and the program

pw.read = require("pickwire.runtime.files").read
pw.write = require("pickwire.runtime.files").write
pw.watch = require("pickwire.runtime.files").watch
pw.spawn = require("pickwire.runtime.processes").spawn

pw.json = {}
pw.json.encode = require("pickwire.runtime.json").encode
pw.json.decode = require("pickwire.runtime.json").decode
pw.json.from_bytes = require("pickwire.runtime.json").from_bytes
pw.json.to_bytes = require("pickwire.runtime.json").to_bytes
pw.json.null = require("pickwire.runtime.json").null

pw.files = {}
pw.files.stat = require("pickwire.runtime.files").stat
pw.files.list = require("pickwire.runtime.files").list
pw.files.mkdir = require("pickwire.runtime.files").mkdir
pw.files.lock = require("pickwire.runtime.files").lock
pw.files.path = require("pickwire.runtime.files").path
pw.files.remove = require("pickwire.runtime.files").remove
pw.files.fingerprint = require("pickwire.runtime.files").fingerprint
pw.files.unfollow = require("pickwire.runtime.models.follow").stop
pw.files.state_folder = require("pickwire.runtime.files").state_folder

---The folder in which the program was started.
pw.files.working_folder = ""

pw.clipboard = {}

---@return string
function pw.clipboard.get() end

---@param text string
function pw.clipboard.set(text) end

---Writes the picture as a PNG or a JPEG, by the name's ending; or the pick buffer, as a PNG.
---@param path string
---@param options? {ids?: boolean, view?: pw.View}
function pw.screenshot(path, options) end

---@class pw.Stats
---@field objects integer
---@field triangles integer
---@field frames integer Drawn so far. The five counts below are of the last one.
---@field triangles_drawn integer
---@field gl_calls integer
---@field uploaded_bytes integer
---@field vertices integer
---@field waits integer How often it waited for the driver to finish drawing.
---@field driver? string
---@field path? "software"|"hardware"

---@return pw.Stats
function pw.stats() end

---Ends the program, unless a `quit` handler objects.
---@param code? integer
---@param options? {force?: boolean}
function pw.quit(code, options) end

return pw
