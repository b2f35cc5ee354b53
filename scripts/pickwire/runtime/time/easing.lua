-- How an animation's progress follows its time. Each takes 0 to 0 and 1 to 1.
local OVERSHOOT = 1.7

---@alias pw.Easing "linear"|"ease_in"|"ease_out"|"ease_in_out"|"overshoot"|"bounce"|fun(t: number): number

---@type table<string, fun(t: number): number>
return {
  linear = function(t) return t end,
  ease_in = function(t) return t * t end,
  ease_out = function(t) return t * (2 - t) end,
  ease_in_out = function(t) return t * t * (3 - 2 * t) end,
  overshoot = function(t) return 1 + (t - 1) ^ 2 * ((OVERSHOOT + 1) * (t - 1) + OVERSHOOT) end,
  bounce = function(t) return 1 - math.abs(math.cos(2.5 * math.pi * t ^ 1.5)) * (1 - t) ^ 2 end,
}
