-- What a glTF load leaves out is said, once, by name.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local t = require "pickwire.test"

local PIXEL = "data:image/png;base64," .. samples.base64 "P6 1 1 255\n\0\255\0"

-- Two nodes show one square. `parts` has more members for the file, its material, its primitive or its attributes.
local function warnings_for(parts)
  local function more(name) return parts[name] and "," .. parts[name] or "" end
  local json = samples.gltf(([[
    "nodes": [{"mesh": 0}, {"mesh": 0}], "images": [{"uri": "%s"}],
    "textures": [{"source": 0}, {"source": 0, "sampler": 0}, {"source": 0, "sampler": 1}],
    "samplers": [{"magFilter": 9729, "minFilter": 9986}, {"name": "pixels", "magFilter": 9728}],
    "materials": [{"doubleSided": true %s}, {"name": "unused", "emissiveFactor": [1, 1, 1]}],
    "meshes": [{"name": "face", "primitives": [{"indices": 1, "material": 0,
      "attributes": {"POSITION": 0, "TEXCOORD_0": 2 %s} %s}]}] %s
  ]]):format(PIXEL, more "material", more "attributes", more "primitive", more "file"))
  helpers.load("m.gltf", (json:gsub('"version": "2.0"', "%0" .. more "asset")))
  return helpers.warnings
end

for _, case in ipairs {
  { "animation clips are left out: 'walk', animations[1]", file = '"animations": [{"name": "walk"}, {}]' },
  { "cameras[3] and 2 more", file = '"cameras": [{}, {}, {}, {}, {}, {}]' },
  { "skins are left out: 'rig'", file = '"skins": [{"name": "rig", "joints": [0]}]' },
  { "morph targets of meshes are left out: 'face'", primitive = '"targets": [{"POSITION": 0}]' },
  {
    "lights are left out: 'sun'",
    file = [["extensionsUsed": ["KHR_lights_punctual"],
      "extensions": {"KHR_lights_punctual": {"lights": [{"name": "sun"}]}}]],
  },
  { "other scenes are left out: 'night'", file = '"scene": 1, "scenes": [{"name": "night"}, {"nodes": [0, 1]}]' },
  { "in no scene are left out: nodes[1]", file = '"scenes": [{"nodes": [0]}]' },
  { "emission (emissiveFactor) of materials is left out: materials[0]", material = '"emissiveFactor": [0, 1, 0]' },
  { "roughness and specular factors", material = '"pbrMetallicRoughness": {"roughnessFactor": 0.2}' },
  { "left out: 'normalTexture'", material = '"normalTexture": {"index": 0}' },
  { "samplers is left out: 'pixels'", material = '"pbrMetallicRoughness": {"baseColorTexture": {"index": 2}}' },
  { "material names are left out: 'oak'", material = '"name": "oak"' },
  { "uv sets are left out: 'TEXCOORD_1'", attributes = '"TEXCOORD_1": 2' },
  { "attributes are left out: '_HEAT', 'COLOR_1'", attributes = '"_HEAT": 1, "COLOR_1": 3' },
  { "supported are left out: 'ACME_fur'", file = '"extensionsUsed": ["KHR_materials_unlit", "ACME_fur"]' },
  { "extras are left out: those of materials", material = '"extras": {"price": 3}' },
  { "copyright notice is left out: '2024 Acme'", asset = '"copyright": "2024 Acme"' },
} do
  t.case(case[1], function()
    local warnings = warnings_for(case)
    t.equal(#warnings, 1)
    t.contains(warnings[1], "m.gltf: ")
    t.contains(warnings[1], case[1])
  end)
end

t.case("defaults, and what changes nothing that shows, are not mentioned", function()
  local material = [["emissiveFactor": [0, 0, 0], "emissiveTexture": {"index": 0}, "name": "", "extras": {},
    "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 1, "baseColorTexture": {"index": 1}}]]
  t.equal(warnings_for { material = material, attributes = '"TANGENT": 3', file = '"animations": []' }, {})
  local unlit = '"normalTexture": {"index": 0}, "extensions": {"KHR_materials_unlit": {}}'
  t.equal(warnings_for { material = unlit }, {})
end)

t.case("a malformed part that is not needed does not stop the load", function()
  t.equal(warnings_for { file = '"cameras": 7, "skins": {"a": 1}', material = '"emissiveFactor": "red"' }, {})
  t.equal(#pw.all(), 3)
end)
