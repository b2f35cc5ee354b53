-- Caps on this process's own memory and CPU time, counted from what it uses now.
local caps = {}

local function read(file)
  local stream <close> = assert(io.open(file))
  return stream:read "a"
end

-- The sanitizers map terabytes at the start, and end the program where malloc would return nothing.
caps.possible = not read("/proc/self/maps"):find "lib%w*%.?[at]san"

function caps.set(megabytes, seconds)
  if not caps.possible then return end
  local bytes = read("/proc/self/status"):match "VmSize:%s*(%d+)" * 1024 + (megabytes << 20)
  local time = math.ceil(os.clock() + seconds)
  -- Soft limits, which can be raised again. The shell's parent is this process.
  assert(os.execute(("prlimit --pid $PPID --as=%d: --cpu=%d:"):format(bytes, time)))
end

return caps
