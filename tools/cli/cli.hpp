#pragma once

namespace borough {
class Registry;
}

namespace borough::cli {

// The whole command line, for the worlds of this registry.
int run_program(const Registry& registry, int argc, const char* const* argv);

}  // namespace borough::cli
