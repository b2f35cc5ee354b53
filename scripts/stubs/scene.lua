---@meta _
-- Objects, meshes, the camera and the history. Their properties are in properties.lua.

---@alias pw.MeshName "box"|"sphere"|"cylinder"|"cone"|"torus"|"plane"|"rect"|"circle"|"arrow"

---@class pw.Plane
---@field point pw.Vector
---@field normal pw.Vector

---@class pw.Object: pw.ObjectProperties
---@field id integer Never used for another object.
---@field removed boolean
---@field children pw.Object[] Oldest first.
---@field source string The `file:line` that made it.
---@field set fun(self: pw.Object, props: pw.Props): pw.Object Changes all of them or, on an error, none.
---@field remove fun(self: pw.Object) With its children.
---@field clone fun(self: pw.Object, props?: pw.Props): pw.Object With its children and a copy of its data.
---@field reparent fun(self: pw.Object, parent: pw.Object?): pw.Object It stays where it is in the world.
---@field axes fun(self: pw.Object): pw.Vec3, pw.Vec3, pw.Vec3 Its X, Y and Z in the world, each one of its units long.
---@field set_axes fun(self: pw.Object, x: pw.Vector, y: pw.Vector, z: pw.Vector): pw.Object Its position stays.
---@field bounds fun(self: pw.Object): pw.Vec3, pw.Vec3 The least and the greatest corner in the world.
---@field to_world fun(self: pw.Object, point: pw.Vector): pw.Vec3
---@field to_local fun(self: pw.Object, point: pw.Vector): pw.Vec3
---@field color_scale fun(self: pw.Object): pw.ColorScale? Its `color_by` as it is drawn.
---@field has_tag fun(self: pw.Object, tag: string): boolean
---@field properties fun(self: pw.Object): table Those that are not at their defaults, as pw.add takes them.
---@field on fun(self: pw.Object, event_type: pw.ObjectEventName, fn: fun(e: pw.Event), options?: table): fun()
---@field animate fun(self: pw.Object, props: pw.Props, seconds: number, easing?: pw.Easing): fun()

---@class pw.Property
---@field name string
---@field type string
---@field doc string
---@field default any
---@field choices? (string|boolean)[]
---@field min? number
---@field max? number
---@field inherited boolean It covers an object's children too.
---@field saved boolean
---@field from_files boolean A model file may set it.
---@field for_parts boolean pw.load gives it to every part of a model.
---@field read_only boolean

---@class pw.MeshDescription
---@field vertices? pw.Vector[]
---@field faces? integer[][] Polygons.
---@field lines? integer[][] Polylines.
---@field normals? pw.Vector[]|false One for each vertex, or for each face corner.
---@field uvs? pw.Vector[]|false
---@field colors? pw.ColorLike[]|false

---@alias pw.ShapeOptions {segments?: integer, rings?: integer, thickness?: number}

---@class pw.MeshMakers
---@field new fun(description: pw.MeshDescription): pw.Mesh
---@field box fun(options?: pw.ShapeOptions): pw.Mesh
---@field sphere fun(options?: pw.ShapeOptions): pw.Mesh
---@field cylinder fun(options?: pw.ShapeOptions): pw.Mesh
---@field cone fun(options?: pw.ShapeOptions): pw.Mesh
---@field arrow fun(options?: pw.ShapeOptions): pw.Mesh
---@field torus fun(options?: pw.ShapeOptions): pw.Mesh
---@field plane fun(options?: pw.ShapeOptions): pw.Mesh
---@field rect fun(options?: pw.ShapeOptions): pw.Mesh
---@field circle fun(options?: pw.ShapeOptions): pw.Mesh

---@alias pw.DataValue number|number[]|pw.Vec3|pw.Array

---@class pw.Extraction One of the three lists.
---@field faces? integer[]|pw.Array
---@field edges? integer[][]|pw.Array
---@field vertices? integer[]|pw.Array
---@field colors? boolean Keeps the vertex colours.

---@class pw.Mesh
---@field vertex_count integer
---@field face_count integer
---@field triangle_count integer
---@field line_count integer
---@field version integer Changes whenever the shape does.
---@field data_version integer Changes whenever any of its named data does.
---@field vertex fun(self: pw.Mesh, vertex: integer): pw.Vec3
---@field face fun(self: pw.Mesh, face: integer, k?: integer): integer[] Its vertices; of a cell's `k`th face.
---@field line fun(self: pw.Mesh, line: integer): integer[] Its vertices.
---@field vertex_numbers fun(self: pw.Mesh, options?: {array?: boolean}): integer[]|pw.Array
---@field face_numbers fun(self: pw.Mesh, options?: {array?: boolean}): integer[]|pw.Array
---@field faces_around fun(self: pw.Mesh, vertex: integer): integer[]
---@field neighbours fun(self: pw.Mesh, face: integer): integer[] The faces that share an edge with it.
---@field face_normal fun(self: pw.Mesh, face: integer, k?: integer): pw.Vec3
---@field set_vertex fun(self: pw.Mesh, vertex: integer, position: pw.Vector)
---@field set fun(self: pw.Mesh, description: pw.MeshDescription): pw.Mesh Replaces the lists that are given.
---@field face_color fun(self: pw.Mesh, face: integer): pw.Color?
---@field set_face_color fun(self: pw.Mesh, faces: integer|integer[]|pw.Array, color: pw.ColorLike?)
---@field vertex_data fun(self: pw.Mesh, name: string, vertex?: integer): any An Array, or one vertex's value; or nil.
---@field set_vertex_data fun(self: pw.Mesh, name: string, rows: pw.Array|table|integer|false, value?: pw.DataValue)
---@field vertex_data_names fun(self: pw.Mesh): string[]
---@field face_data fun(self: pw.Mesh, name: string, face?: integer): any An Array, or one face's value; or nil.
---@field set_face_data fun(self: pw.Mesh, name: string, rows: pw.Array|table|integer|false, value?: pw.DataValue)
---@field face_data_names fun(self: pw.Mesh): string[]
---@field faces_by_data fun(self: pw.Mesh, name: string): table<number, integer[]> The faces with each value but 0.
---@field tally fun(self: pw.Mesh, name: string): table<number, {faces: integer, area: number}?> For each value but 0.
---@field fingerprint fun(self: pw.Mesh, face?: integer): integer Of where the corners of a face, or of all, lie.
---@field flood fun(self: pw.Mesh, face: integer, limits?: {crease?: number, spread?: number, same?: string}): integer[]
---@field extract fun(self: pw.Mesh, elements: pw.Extraction): pw.Mesh
---@field defects fun(self: pw.Mesh): {borders: integer[][], non_manifold: integer[][], flipped: integer[]}

---@class pw.Shader
---@field path string
---@field reach? number

---@class pw.Image
---@field width integer
---@field height integer
---@field path? string

---@class pw.View: pw.ViewProperties
---@field camera pw.Camera
---@field set fun(self: pw.View, props: table)
---@field remove fun(self: pw.View)
---@field rect fun(self: pw.View): number, number, number, number Left, top, width and height in window points.
---@field host fun(self: pw.View): pw.Object? The screen object that is a window onto it.
---@field shows fun(self: pw.View, object: pw.Object): boolean Whether its tag and the object's view let it.

---@class pw.Camera: pw.CameraProperties
---@field view pw.View
---@field set fun(self: pw.Camera, props: table)
---@field fit fun(self: pw.Camera, objects?: pw.Object|pw.Object[]) Moves so that they fill the window.
---@field project fun(self: pw.Camera, point: pw.Vector): number, number The window point of a world point.
---@field depth fun(self: pw.Camera, point: pw.Vector): number How far in front of the camera it is.
---@field depth_range fun(self: pw.Camera): number?, number? The least and the greatest depth of the scene.
---@field back_off fun(self: pw.Camera) Takes an orthographic camera out of the scene.
---@field ray fun(self: pw.Camera, x: number, y: number): pw.Vec3, pw.Vec3 An origin and a direction.
---@field unproject fun(self: pw.Camera, x: number, y: number, plane?: pw.Plane|"xy"|"xz"|"yz"): pw.Vec3?

---@class pw.Window: pw.WindowProperties
---@field set fun(self: pw.Window, props: table)

---@class pw.History
---@field dirty boolean There are changes since `mark_saved`.
---@field can_undo boolean
---@field can_redo boolean
---@field undo_label? string The name of the action that would be undone.
---@field redo_label? string
---@field max_steps integer
---@field max_bytes integer
---@field mark_saved fun(self: pw.History)
---@field mark_unsaved fun(self: pw.History) For a change that made no step.
---@field clear fun(self: pw.History)
