-- The part of `pw` that deals with model files and JSON.
local models = {}

---A function whose module is only compiled when it is first called, which keeps start-up short.
---@param module string
---@param name string
---@return function
local function lazy(module, name)
  return function(...) return require("pickwire.runtime." .. module)[name](...) end
end

---@param pw table
function models.install(pw)
  local json = require "pickwire.runtime.json"
  pw.json = {
    encode = json.encode,
    decode = json.decode,
    null = json.null,
    from_bytes = json.from_bytes,
    to_bytes = json.to_bytes,
  }
  pw.load, pw.load_async = lazy("models.load", "now"), lazy("models.load", "in_background")
  pw.model_info = lazy("models.declared", "info")
  pw.save = lazy("models.save", "save")
  pw.collect_warnings = lazy("models.warnings", "collect")
end

return models
