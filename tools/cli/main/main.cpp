#include "sim/city/city.hpp"
#include "tools/cli/cli.hpp"

int main(int argc, char** argv) { return borough::cli::run_program(borough::city_registry(), argc, argv); }
