// A scripted run must give the hash in pin.txt, on every processor. --write pins the one that it gives.

#include <cstdio>
#include <fstream>
#include <sstream>

#include "game-sdk/lua/loader.hpp"
#include "sim/state/digest.hpp"
#include "sim/world/checkpoint.hpp"
#include "sim/world/scripts.hpp"
#include "sim/world/step.hpp"

namespace {

using namespace borough;

std::string pinned_file(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(BOROUGH_PINS_DIR "/" + name, std::ios::binary).rdbuf();
    return text.str();
}

std::string scripted_hash() {
    std::vector<std::string> errors;
    const Registry program = lua::stock_registry([&](bool, const std::string& line) { errors.push_back(line); });
    const Setup setup{.commands = {script_command({"pinned.lua", pinned_file("pinned.lua"), true})}};
    const std::string map = pinned_file("../town.map");
    World world(*registry_for(program, setup).or_throw(), Map::decode({map.begin(), map.end()}).or_throw());
    for (const SetupProblem& found : set_up(world, setup)) throw BadInput(found.problem.message);
    const TickInputs none;
    while (world.tick() < 600) step(world, none);
    for (const std::string& error : errors) {
        if (error.find("budget") == std::string::npos) throw BadInput(error);
    }
    return hash_text(hash_of(world)) + "\n";
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const std::string made = scripted_hash();
        std::fputs(made.c_str(), stdout);
        if (argc == 2 && std::string_view(argv[1]) == "--write") std::ofstream(BOROUGH_PINS_DIR "/pin.txt") << made;
        if (made == pinned_file("pin.txt")) return 0;
        std::fputs("that is not the hash in pin.txt\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 1;
}
