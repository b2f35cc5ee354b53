-- Picking by brute force: a ray against every face, with no tree and no GPU. Faces must be flat and convex.
local pw = require "pickwire"

local reference = {}

local function face_of(object, number, origin)
  local face = { object = object, number = number, vertices = object.mesh:face(number), points = {}, sides = {} }
  local points, normal = face.points, pw.vec3(0, 0, 0)
  for k, vertex in ipairs(face.vertices) do
    points[k] = object:to_world(object.mesh:vertex(vertex)) - origin
  end
  for k = 3, #points do
    normal = normal + (points[k - 1] - points[1]):cross(points[k] - points[1])
  end
  face.normal = normal:normalized()
  for k, point in ipairs(points) do
    face.sides[k] = face.normal:cross(points[k % #points + 1] - point):normalized()
  end
  local scale = object.scale
  face.outward = face.normal * (scale.x * scale.y * scale.z < 0 and -1 or 1)
  return face
end

-- All faces of the objects, measured from `origin` so that sums stay exact far away.
function reference.new(objects, origin)
  local self = setmetatable({ origin = origin or pw.vec3(0, 0, 0), faces = {} }, { __index = reference })
  for _, object in ipairs(objects) do
    for number = 1, object.mesh.face_count do
      table.insert(self.faces, face_of(object, number, self.origin))
    end
  end
  return self
end

-- How far inside the face a point of its plane is.
local function margin_of(face, point)
  local least = math.huge
  for k, side in ipairs(face.sides) do
    least = math.min(least, side:dot(point - face.points[k]))
    if least < -0.1 then break end
  end
  return least
end

-- Every crossing of a ray, nearest first; and whether rounding could change that list, by a `slack` in world units.
function reference:cast(start, direction, slack)
  local from, hits, doubtful = start - self.origin, {}, false
  for _, face in ipairs(self.faces) do
    local facing = face.normal:dot(direction)
    local distance = face.normal:dot(face.points[1] - from) / facing
    local margin = distance > 0 and distance < 1e9 and margin_of(face, from + direction * distance) or -1
    doubtful = doubtful or margin > -0.1 and math.abs(margin * facing) < slack
    if margin >= 0 then
      local hit = { object = face.object, face = face.number, distance = distance, shape = face }
      hit.position, hit.normal = start + direction * distance, face.normal * (facing > 0 and -1 or 1)
      hit.front = face.outward:dot(direction) < 0
      hits[#hits + 1] = hit
    end
  end
  table.sort(hits, function(a, b) return a.distance < b.distance end)
  for i = 2, #hits do
    doubtful = doubtful or hits[i].distance - hits[i - 1].distance < 5 * slack
  end
  return hits, doubtful
end

function reference:at_pixel(x, y)
  local start, direction = pw.camera:ray(x, y)
  return self:cast(start, direction, 0.002)
end

-- Whether a world point can be seen; nil if it is too close to call.
function reference:sees(point)
  local start, direction = pw.camera:ray(pw.camera:project(point))
  local distance, from = (point - start):dot(direction), start - self.origin
  local verdict = true
  for _, face in ipairs(self.faces) do
    local facing = face.normal:dot(direction)
    local along = face.normal:dot(face.points[1] - from) / facing
    local margin = along > 0 and along < distance - 1e-5 and margin_of(face, from + direction * along) or -1
    if margin * math.abs(facing) > 0.1 and along < distance - 0.3 then return false end
    if margin > -0.1 then verdict = nil end
  end
  return verdict
end

function reference.on_screen(point)
  local x, y = pw.camera:project(point)
  return pw.vec3(x, y, 0)
end

function reference.distance_to_segment(p, a, b)
  local along = b - a
  return p:distance(a + along * math.max(0, math.min((p - a):dot(along) / math.max(along:dot(along), 1e-30), 1)))
end

return reference
