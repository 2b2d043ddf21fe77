#include "game-sdk/host/script_tests.hpp"
#include "game-sdk/lua/loader.hpp"
#include "tools/cli/program.hpp"

int main(int argc, char** argv) {
    using namespace borough;
    return cli::run_program({[] { return lua::stock_registry(lua::log_from_script); }}, argc, argv);
}
