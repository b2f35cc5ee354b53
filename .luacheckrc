std = "lua54"
max_line_length = 120
self = false
files["scripts/stubs"] = { unused_args = false }
