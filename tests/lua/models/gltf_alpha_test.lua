-- Alpha means in Pickwire what it means in glTF, both ways.
local helpers = require "helpers"
local pw = require "pickwire"
local samples = require "samples"
local saved = require "saved"
local t = require "pickwire.test"

local RED, BLUE = { 255, 0, 0 }, { 0, 0, 255 }

-- A red triangle for each entry, side by side in one mesh: its vertices' alpha, its factor's, the mode and the cutoff.
local function shown(entries)
  local binary, accessors, primitives, materials = "", {}, {}, {}
  for i, entry in ipairs(entries) do
    for k, kind in ipairs { "VEC3", "VEC4" } do
      local offset = #binary + 36 * (k - 1)
      table.insert(accessors, { bufferView = 0, byteOffset = offset, componentType = 5126, count = 3, type = kind })
    end
    binary = binary .. ("<fffffffff"):pack(i, 0, 0, i + 1, 0, 0, i, 1, 0) .. ("<ffff"):pack(1, 0, 0, entry[1]):rep(3)
    local base = { baseColorFactor = { 1, 1, 1, entry[2] or 1 } }
    materials[i] = { pbrMetallicRoughness = base, alphaMode = entry[3], alphaCutoff = entry[4] }
    primitives[i] = { attributes = { POSITION = 2 * i - 2, COLOR_0 = 2 * i - 1 }, material = entry[2] and i - 1 }
  end
  local json = pw.json.encode {
    asset = { version = "2.0" },
    buffers = { { byteLength = #binary } },
    bufferViews = { { buffer = 0, byteLength = #binary } },
    accessors = accessors,
    materials = materials,
    meshes = { { primitives = primitives } },
  }
  helpers.load("m.glb", samples.glb(json, binary), { lit = false })
  pw.window.background = "#0000ff"
  helpers.look_at(#entries / 2 + 1, 0.5, 6)
  local pixels = {}
  for i in ipairs(entries) do
    pixels[i] = helpers.pixel_at { i + 0.25, 0.25, 0 }
  end
  return pixels
end

t.case("MASK tests the product of the alphas, and draws what passes opaque", function()
  local entries = { { 1, 0.4, "MASK" }, { 1, 0.6, "MASK" }, { 0.8, 0.6, "MASK" }, { 0.8, 0.7, "MASK" } }
  t.equal(shown(entries), { BLUE, RED, BLUE, RED })
end)

t.case("a cutoff of 0 keeps all, and one above 1 nothing", function()
  local entries = { { 0, 0, "MASK", 0 }, { 1, 1, "MASK", 1.5 }, { 1, 0.3, "MASK", 0.3 } }
  t.equal(shown(entries), { RED, BLUE, RED })
end)

t.case(
  "OPAQUE, and having no material, ignore all alpha",
  function() t.equal(shown { { 0.2, 0.1, "OPAQUE" }, { 0, 0.5 }, { 0.2 } }, { RED, RED, RED }) end
)

t.case("a saved material's alpha mode shows what Pickwire shows", function()
  local function mode_of(props)
    props.mesh = props.mesh or "box"
    local material = saved.open(saved.write(pw.add(props))).json.materials[1]
    return { material.alphaMode or "OPAQUE", material.alphaCutoff }
  end
  local faint = pw.mesh.new { vertices = { { 0, 0 } }, colors = { "#ff000080" } }
  t.equal(mode_of {}, { "OPAQUE" })
  t.equal(mode_of { mesh = faint }, { "BLEND" })
  t.equal(mode_of { mesh = faint, alpha_mode = "opaque" }, { "OPAQUE" })
  t.equal(mode_of { mesh = faint, alpha_mode = "mask", alpha_cutoff = 0.25 }, { "MASK", 0.25 })
  t.equal(mode_of { color = "#ff000040", alpha_mode = "mask" }, { "BLEND" })
  t.equal(mode_of { color = "#ff000040", alpha_mode = "opaque" }, { "BLEND" })
end)
