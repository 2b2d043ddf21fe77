std = "lua54"
max_line_length = 120
read_globals = { "game", "vec", "test" }
files["game-sdk/lua/library.lua"] = { globals = { "assert", "pairs", "string", "table" } }
files["game-sdk/lua/annotations"] = { globals = { "game", "vec", "test" }, unused = false, unused_args = false }
