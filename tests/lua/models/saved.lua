-- Looks into a saved scene, and changes it, as another program would.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local saved = {}

local File = {}
File.__index = File

function saved.write(root)
  local path = t.folder() .. "/saved.glb"
  pw.save(path, root, { on_warning = error })
  return path
end

function saved.open(path)
  local bytes = t.read(path)
  local text, after = ("<s4"):unpack(bytes:sub(13, 16) .. bytes:sub(21))
  return setmetatable({ json = pw.json.decode(text), binary = bytes:sub(after + 24) }, File)
end

function saved.clear()
  for _, object in ipairs(pw.all()) do
    if not object.removed then object:remove() end
  end
end

-- A node, and its index from 0.
function File:node(name)
  for i, node in ipairs(self.json.nodes) do
    if node.name == name then return node, i - 1 end
  end
end

function File:primitive(node) return self.json.meshes[node.mesh + 1].primitives[1] end

function File:material(node) return self.json.materials[self:primitive(node).material + 1] end

-- Where an accessor's bytes start, and how many values it has.
function File:place(index)
  local accessor = self.json.accessors[index + 1]
  return self.json.bufferViews[accessor.bufferView + 1].byteOffset + 1, accessor.count
end

function File:vectors(index)
  local start, count = self:place(index)
  local vectors = {}
  for i = 1, count do
    local x, y, z = ("<fff"):unpack(self.binary, start + 12 * (i - 1))
    vectors[i] = pw.vec3(x, y, z)
  end
  return vectors
end

function File:overwrite(index, bytes)
  local start = self:place(index)
  self.binary = self.binary:sub(1, start - 1) .. bytes .. self.binary:sub(start + #bytes)
end

function File:map_vectors(index, fn)
  local packed = {}
  for i, vector in ipairs(self:vectors(index)) do
    packed[i] = ("<fff"):pack(fn(vector):unpack())
  end
  self:overwrite(index, table.concat(packed))
end

-- Keeps only the buffer views that glTF itself uses, as most programs do.
function File:repack()
  local views = {}
  for _, list in ipairs { self.json.accessors, self.json.images } do
    for _, user in ipairs(list) do
      table.insert(views, self.json.bufferViews[user.bufferView + 1])
      user.bufferView = #views - 1
    end
  end
  self.json.bufferViews, self.json.asset.generator = views, "Another"
end

-- In place of the scene. Warnings go into helpers.warnings.
function File:load()
  saved.clear()
  return helpers.load("edited.glb", samples.glb(pw.json.encode(self.json), self.binary))
end

return saved
