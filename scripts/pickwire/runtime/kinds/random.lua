-- Gives each instance random numbers of its own, so that a tree keeps its random height when its function runs again.
--
-- Lua keeps a generator's state in the one upvalue of `math.random` and `math.randomseed`. While a kind's function
-- runs, the script's two functions are given a spare state, which is seeded with the instance's number.
local core = require "pickwire.core"

local random = {}

local MOST_SEED = 1 << 31

---@class pw.Generator
---@field random function
---@field randomseed function

---By the `math` table that they came with, since a script may put other functions there.
local generators = setmetatable({}, { __mode = "k" }) ---@type table<table, pw.Generator>
local own = { random = math.random, randomseed = math.randomseed } ---@type pw.Generator
local spares, depth = {}, 0 ---@type pw.Generator[], integer One for each level of nesting.
local set_aside = {} ---@type userdata[]

---Says whose numbers instances get. Call it before the script has run.
---@param library table The `math` of the script's globals.
function random.use(library)
  generators[library] = generators[library] or { random = library.random, randomseed = library.randomseed }
  own = generators[library]
end

---@return integer seed For a new instance.
function random.new_seed() return own.random(MOST_SEED) end

---@param state userdata
local function install(state)
  debug.setupvalue(own.random, 1, state)
  debug.setupvalue(own.randomseed, 1, state)
end

---@param seed integer
function random.enter(seed)
  depth = depth + 1
  spares[depth] = spares[depth] or core.new_math()
  spares[depth].randomseed(seed)
  set_aside[depth] = select(2, debug.getupvalue(own.random, 1))
  install(select(2, debug.getupvalue(spares[depth].random, 1)))
end

function random.leave()
  install(set_aside[depth])
  set_aside[depth], depth = nil, depth - 1
end

return random
