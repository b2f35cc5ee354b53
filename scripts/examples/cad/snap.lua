-- Finds the exact point that the pointer means. A pick names the few shapes nearby, and geometry does the rest.
local pw = require "pickwire"
local shapes = require "shapes"
local state = require "state"

local snap = {}

local grid = require "pickwire.grid" { plane = "xy" }
snap.grid_step = grid.step

local REACH = 10 -- Window points.
local MOST_CURVES = 40 -- That are crossed with each other. More in one spot are a blot, with no crossing to aim at.
local RANKS = { vertex = 1, centre = 1, midpoint = 2, quadrant = 2, crossing = 2, edge = 3 }

---An edge from `a` to `b`, or a circle around `a`.
---@alias cad.Curve {a: pw.Vec3, b: pw.Vec3?, radius: number?}

---@return number millimetres
function snap.reach() return REACH * pw.camera.height / pw.window.height end

---@param curve cad.Curve
---@param point pw.Vec3
---@return pw.Vec3
local function nearest_on(curve, point)
  if curve.radius then return curve.a + shapes.polar(curve.radius, shapes.angle(point - curve.a)) end
  local step = curve.b - curve.a
  return curve.a + step * math.max(0, math.min(1, (point - curve.a):dot(step) / math.max(step:dot(step), 1e-300)))
end

---Where two curves would cross if edges had no ends.
---@param one cad.Curve
---@param other cad.Curve
---@return pw.Vec3[]
local function crossings(one, other)
  if one.radius and not other.radius then return crossings(other, one) end
  local origin, along = one.a, ((one.b or other.a) - one.a):normalized()
  if not other.radius then
    local step = other.b - other.a
    local slant = along:cross(step).z
    return math.abs(slant) > 1e-12 and { origin + along * ((other.a - origin):cross(step).z / slant) } or {}
  end
  if one.radius then -- Two circles cross where one of them crosses their common chord.
    local gap = one.a:distance(other.a)
    if gap == 0 then return {} end
    origin = origin + along * ((gap ^ 2 + one.radius ^ 2 - other.radius ^ 2) / (2 * gap))
    along = pw.vec3(-along.y, along.x)
  end
  local foot = origin + along * (other.a - origin):dot(along)
  local half = other.radius ^ 2 - foot:distance(other.a) ^ 2
  return half >= 0 and { foot + along * math.sqrt(half), foot - along * math.sqrt(half) } or {}
end

---@param shape cad.Shape
---@param offer fun(point: pw.Vec3, kind: string)
---@return cad.Curve[]
local function offer_features(shape, offer)
  local curves = {}
  if shape.kind == "circle" then
    offer(shape.points[1], "centre")
    for _, point in ipairs(shapes.rim(shape, 4)) do
      offer(point, "quadrant")
    end
    curves[1] = { a = shape.points[1], radius = shapes.span(shape) }
  end
  for i, edge in ipairs(shapes.edges(shape)) do
    offer(edge[1], "vertex")
    offer(edge[2], "vertex")
    offer(edge[1]:lerp(edge[2], 0.5), "midpoint")
    curves[i] = { a = edge[1], b = edge[2] }
  end
  return curves
end

---@param curves cad.Curve[]
---@param offer fun(point: pw.Vec3, kind: string)
local function offer_crossings(curves, offer)
  for i = 2, #curves <= MOST_CURVES and #curves or 0 do
    for j = 1, i - 1 do
      for _, point in ipairs(crossings(curves[i], curves[j])) do
        local miss = nearest_on(curves[i], point):distance(point) + nearest_on(curves[j], point):distance(point)
        if miss < 1e-6 then offer(point, "crossing") end
      end
    end
  end
end

---@param point pw.Vec3
---@return pw.Vec3
local function on_grid(point)
  if not state.snap_to_grid then return point end
  local step = grid.step()
  return pw.vec3(math.floor(point.x / step + 0.5), math.floor(point.y / step + 0.5)) * step
end

---@param point pw.Vec3
---@param ignore? pw.Object[]
---@return pw.Vec3?, string?
local function on_shapes(point, ignore)
  local reach, near = snap.reach(), {}
  local best, best_kind, best_score = nil, nil, math.huge
  local function offer(candidate, kind)
    local distance = candidate:distance(point) / reach
    if distance <= 1 and RANKS[kind] + distance < best_score then
      best, best_kind, best_score = candidate, kind, RANKS[kind] + distance
    end
  end
  local x, y = pw.camera:project(point)
  for _, object in ipairs(pw.pick_area { circle = { x, y, REACH }, tag = "shape", through = true, ignore = ignore }) do
    for _, curve in ipairs(object.data and offer_features(object.data, offer) or {}) do
      if nearest_on(curve, point):distance(point) <= reach then near[#near + 1] = curve end
    end
  end
  offer_crossings(near, offer)
  for _, curve in ipairs(near) do
    offer(nearest_on(curve, on_grid(point)), "edge")
  end
  return best, best_kind
end

---@param x number In the window.
---@param y number
---@return pw.Vec3
function snap.free(x, y) return assert(pw.camera:unproject(x, y, "xy")) end

---@return pw.Vec3? point Under the pointer, unless that is on a panel or outside the window.
function snap.pointer()
  local pointer, hit = pw.pointer, pw.pointer.hit
  if pointer.inside and not (hit and hit.object.space == "screen") then return snap.free(pointer.x, pointer.y) end
end

---@param point pw.Vec3
---@param ignore? pw.Object[] Shapes not to snap to.
---@return pw.Vec3 point
---@return string? kind What of a shape it lies on.
function snap.nearest(point, ignore)
  local found, kind
  if state.snap_to_shapes then
    found, kind = on_shapes(point, ignore)
  end
  return shapes.tidy(found or on_grid(point)), kind
end

---The same, unless ctrl is down.
---@param point pw.Vec3
---@param ignore? pw.Object[]
---@return pw.Vec3, string?
function snap.point(point, ignore)
  if pw.pointer.ctrl then return shapes.tidy(point) end
  return snap.nearest(point, ignore)
end

return snap
