#include "sim/city/city.hpp"
#include "tools/cli/program.hpp"

int main(int argc, char** argv) {
    return borough::cli::run_program({[] { return borough::city_registry(); }}, argc, argv);
}
