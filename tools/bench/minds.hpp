#pragma once

namespace borough::bench {

// A mind in Lua beside the same one in C++.
void lua_beside_cpp();

}  // namespace borough::bench
