-- Each instance has random numbers of its own, so that a tree keeps its random height when its function runs again.
-- It gets a seed from the script's generator, which `core.call_body` sets to that seed while the function runs.
local random = {}

local MOST_SEED = 1 << 31

---By the `math` table that it came with, since a script may put another function there.
local generators = setmetatable({}, { __mode = "k" }) ---@type table<table, function>

random.generator = math.random

---Says whose numbers instances get. Call it before the script has run.
---@param library table The `math` of the script's globals.
function random.use(library)
  generators[library] = generators[library] or library.random
  random.generator = generators[library]
end

---@return integer
function random.new_seed() return random.generator(MOST_SEED) end

return random
